"""Checks one version of a document after another, and tells each verdict as soon as it is known.

What is new is examined first, in small passes of its own. The whole check that follows finds their answers in the
checker, and has the last word.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.read import read
from plsgd_sym.cancellation import cancellable
from plsgd_sym.engine import tuning
from plsgd_sym.engine.checker import Checker
from plsgd_sym.engine.pipeline import Examination
from plsgd_sym.engine.remarks import problems
from plsgd_sym.engine.results import claim_results
from plsgd_sym.engine.step import Step
from plsgd_sym.options import Options
from plsgd_sym.repair.rereading import Rereader
from plsgd_sym.result import ClaimResult, Finding, Result
from plsgd_sym.source.files import real_path
from plsgd_sym.source.load import load
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Prop

Content = tuple[tuple[Prop, ...], Context]


@dataclass(frozen=True)
class Cursor:
    """Where the author is at work: a file by its real path, and offsets into its text."""

    path: Path
    start: int
    end: int


@dataclass(frozen=True)
class Listener:
    """Each is given a `Result` of only some claims, whose findings have no fix yet."""

    # Once the document is read: what needs no judge, and the claims that the last version did not have.
    on_reading: Callable[[Result, Sequence[Claim]], None]
    on_verdicts: Callable[[Result], None]


class Revisions:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self._known: dict[Content, ClaimResult] = {}

    def check(self, path: Path, options: Options, place: Cursor | None, listener: Listener) -> Result:
        """As `check_document`."""
        with cancellable(self.checker.cancelled):
            source = Rereader(path, options, {}, read(load(path, options)))
            whole = Examination(source, self.checker, repair=True)
            steps = whole.board.steps
            new = [x for x in steps if x.claim.role == "claim" and _content(x.claim) not in self._known]
            plain = [step for step in steps if step.claim.role not in ("claim", "supposed")]
            listener.on_reading(_partial(whole, plain, list(problems(whole.board, set()))), [x.claim for x in new])
            order = {step.position: number for number, step in enumerate(whole.board.outline.in_working_order())}
            for part in _parts(new, place):
                self._preview(Examination(source, self.checker, repair=False), part, order, listener)
            tell = partial(self._tell, whole, listener)
            whole.decide(steps, tell)
            whole.doubt()
            tell(steps)
            result = whole.result(steps, whole.findings())
        self._known = dict(zip(map(_content, source.reading.claims), result.claims, strict=True))
        self.checker.finish_version()
        return result

    def _preview(self, examination: Examination, part: Sequence[int], order: dict[int, int], to: Listener) -> None:
        """Examines a few claims, with the proofs that the others last had. A theorem stays one whatever is edited."""
        board, chosen = examination.board, set(part)
        turn, lacks_lemmas = min(order[position] for position in part), False
        for step in (x for x in board.steps if x.position not in chosen and x.claim.readings):
            if step.claim.is_pinned and order[step.position] > turn:
                continue
            known = self._known.get(_content(step.claim))
            lacks_lemmas |= not known and step.claim.is_pinned and step.claim.role == "claim"
            if known and known.proof and known.verdict == "proved":
                step.proof = known.proof
            elif known and step.claim.is_pinned:
                step.mended_proof = known.mended_proof
        steps = [board.steps[position] for position in part]
        examination.is_hasty = True
        examination.decide(steps, partial(self._tell, examination, to))
        examination.doubt()

        def is_sure(step: Step) -> bool:
            if step.claim.is_pinned and lacks_lemmas:
                return False
            followed = examination.referee.followed.get(step)
            links = (link for line in followed.lines for link in line.links) if followed else ()
            return all(link.proof or link.position in chosen for link in links)

        self._tell(examination, to, [step for step in steps if step.proof or step.refuted or is_sure(step)])

    def _tell(self, examination: Examination, to: Listener, steps: Sequence[Step]) -> None:
        if judged := [step for step in steps if step.claim.role in ("claim", "supposed")]:
            subjects = set(judged)
            slips = (x for x in (*examination.slips.found, *examination.doubted) if x.subject in subjects)
            result = _partial(examination, judged, [replace(slip.finding(), fix=None, help=()) for slip in slips])
            for step, outcome in zip(judged, result.claims, strict=True):
                self._known[_content(examination.board.reading.claims[step.position])] = outcome
            to.on_verdicts(result)


def _content(claim: Claim) -> Content:
    return claim.readings, claim.context


def _partial(examination: Examination, steps: Sequence[Step], findings: Sequence[Finding]) -> Result:
    board = examination.board
    return Result(examination.path, board.reading, claim_results(board, steps), tuple(findings))


def _parts(new: Sequence[Step], place: Cursor | None) -> Iterator[list[int]]:
    """The edited formula; then ever more of the claims that no directive pins down, from there on.

    The whole check takes pinned claims one by one, so it tells of them in time. Of the others it tells only at its end.
    """
    formulas = [list(links) for _, links in groupby(new, key=lambda step: id(step.siblings))]
    spans = [links[0].claim.formula.span for links in formulas]
    here = {name for name in {span.file.path for span in spans} if place and real_path(name) == place.path}
    first = next((n for n, x in enumerate(spans) if place and x.file.path in here and x.end >= place.start), 0)
    formulas = formulas[first:] + formulas[:first]
    if place and any(x.file.path in here and x.start <= place.end and place.start <= x.end for x in spans[first:][:1]):
        yield _positions(formulas.pop(0))
    part: list[int] = []
    size = tuning.FIRST_PART
    for links in (links for links in formulas if not any(step.claim.is_pinned for step in links)):
        if len(part) >= size:
            yield sorted(part)
            part, size = [], 2 * size
        part += _positions(links)


def _positions(links: Sequence[Step]) -> list[int]:
    """Without directives, a link is doubted on the evidence of the rest of its chain."""
    return [step.position for step in links[0].siblings if step in links or not step.claim.is_pinned]
