"""The one place that touches the checker. Each function gives the verdicts on the claims of some lines of a text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import plsgd_sym
from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.read import read
from plsgd_sym.engine import judging
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.prover.tuning import BUDGETS
from plsgd_sym.refuter.refute import Refuter
from plsgd_sym.source.load import load_text
from plsgd_sym.terms.tree import Opaque, OpaqueProp
from plsgd_sym.terms.walk import subtrees

# A proof from a wrong context is short, while a search that fails spends all that it is given.
QUICK_BUDGET = 40
DIRECT_BUDGET = 150
DEEP_BUDGET = 500


class Answer(NamedTuple):
    # A verdict; or `contradictory` if the hypotheses are said to be.
    verdict: str
    # The lines on which a conditional claim rests.
    rests_on: tuple[int, ...] = ()


def prove_quickly(text: str, lines: Sequence[int]) -> list[Answer]:
    return _prove(text, lines, Effort.DIRECT, QUICK_BUDGET)


def prove_directly(text: str, lines: Sequence[int]) -> list[Answer]:
    return _prove(text, lines, Effort.DIRECT, DIRECT_BUDGET)


def prove_deeply(text: str, lines: Sequence[int]) -> list[Answer]:
    return _prove(text, lines, Effort.FULL, DEEP_BUDGET)


def _prove(text: str, lines: Sequence[int], effort: Effort, budget: int) -> list[Answer]:
    def verdict(claim: Claim) -> str:
        if any(isinstance(x, Opaque | OpaqueProp) for reading in claim.readings for x in subtrees(reading)):
            return "unread"
        outcomes = (judging.prove(reading, claim.context, effort=effort) for reading in claim.readings)
        return "proved" if any(isinstance(outcome, Proved) for outcome in outcomes) else "open"

    with patch.dict(BUDGETS, {effort: budget}):
        return _ask(text, lines, verdict)


def refute(text: str, lines: Sequence[int]) -> list[Answer]:
    refuter = Refuter()

    def verdict(claim: Claim) -> str:
        context = (*claim.context, *claim.supposed)
        return "refuted" if all(refuter.refute(reading, context) for reading in claim.readings) else "open"

    return _ask(text, lines, verdict)


def _ask(text: str, lines: Sequence[int], verdict: Callable[[Claim], str]) -> list[Answer]:
    reading = read(load_text(text))
    on_lines = ([x for x in reading.claims if x.sign.line == line and x.role == "claim"] for line in lines)
    # Without one of its directives, a document no longer says what is random.
    return [Answer(verdict(found[0]) if len(found) == 1 and not reading.problems else "unread") for found in on_lines]


def check(text: str, lines: Sequence[int]) -> list[Answer]:
    """The public function, with its lemmas, conditional proofs and repairs."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "document.tex")).write_text(text)
        result = plsgd_sym.check(path)
    if result.crashes:
        raise result.crashes[0]
    if any(finding.code == "contradictory-hypotheses" and finding.severity == "error" for finding in result.findings):
        return [Answer("contradictory")] * len(lines)
    answers = []
    for line in lines:
        found = [x for x in result.claims if x.line == line and x.verdict != "assumed"]
        if len(found) == 1 and not result.reading.problems:
            answers.append(Answer(found[0].verdict, tuple(claim.sign.line for claim in found[0].depends_on)))
        else:
            answers.append(Answer("unread"))
    return answers
