"""What may be called an error when the hypotheses were guessed from the prose.

A counterexample then shows only that the claim does not follow from what was guessed. So a failure is a question,
unless a small proved edit fits it well and no hypothesis that may have been missed would explain it.
"""

import re
from functools import lru_cache

from plsgd_sym.checking.board import Board
from plsgd_sym.checking.mending import Mender, Supplement
from plsgd_sym.checking.step import Step
from plsgd_sym.checking.strays import why_open
from plsgd_sym.repair.changes import Kind, relation
from plsgd_sym.repair.search import Mend
from plsgd_sym.repair.terms import is_coefficient
from plsgd_sym.source.document import Formula, Prose
from plsgd_sym.syntax import tree as t
from plsgd_sym.syntax.hypotheses import Property
from plsgd_sym.syntax.phrases import describe
from plsgd_sym.syntax.tree import Text

_SUPPOSING = re.compile(
    r"\b(if|iff|when|whenever|until|while|unless|provided|suppos\w+|assum\w+|let|where|with|such that|satisf\w+|"
    r"want|wish|need|goal|requir\w+|ensure|defin\w+|denot\w+|set|setting|choos\w+|pick\w*|for)\b(\W+\w+){0,3}\W*$",
    re.IGNORECASE,
)
_SUPPOSING_BLOCKS = ("definition", "assumption", "algorithm", "example", "exercise")
# Edits that change what a formula is about, so that they make many an unrelated claim true.
_SWEEPING = (Kind.RELATION, Kind.TERM, Kind.EXTRA_TERM, Kind.EXCHANGE)


def not_a_fact(board: Board, step: Step) -> Text:
    """Why the formula may not be meant as a claim at all. It is then proved if that is easy, but never refuted."""
    rel, block = relation(step.statement), step.claim.block
    if block and block.kind in _SUPPOSING_BLOCKS:
        return (f"it stands in {'an' if block.kind[0] in 'ae' else 'a'} {block.kind}; is it meant to be assumed?",)
    is_first = not step.claim.continues
    if rel and is_first and rel.op == "=" and isinstance(rel.left, t.Var) and not rel.left.index:
        return ("is this the definition of ", rel.left, "?")
    if rel and not step.claim.formula.display and is_coefficient(rel) and isinstance(rel.left, t.Var | t.Num):
        return ("is this a condition on the parameters?",)
    if is_first and not step.claim.formula.display and _SUPPOSING.search(_leads(board)[id(step.claim.formula)]):
        return ("is this a hypothesis, a goal or a test rather than a fact?",)
    return ()


def doubt(board: Board, step: Step, remedy: Mend | Supplement | None, mender: Mender) -> Text:
    """The question to ask about a claim that fails; empty if the evidence is strong enough for an error."""
    if mender.undeclared:
        return () if isinstance(remedy, Mend) and _is_convincing(step, remedy) else why_open(step)
    if supplement := mender.hypothesis():
        return _question(supplement)
    if isinstance(remedy, Mend) and _is_convincing(step, remedy):
        return ()
    return ("it does not follow from the hypotheses that were guessed; is a definition or a hypothesis missing?",)


def _is_convincing(step: Step, mend: Mend) -> bool:
    candidate = mend.candidate
    kind = candidate.changes[0].kind
    if len(candidate.changes) > 1 or kind in _SWEEPING or candidate.next_link_holds is False:
        return False
    is_pinned = candidate.fits or candidate.next_link_holds
    return candidate.is_tight and (
        bool(is_pinned) or kind in (Kind.EXPECTATION, Kind.EXPONENT, Kind.INDEX, Kind.SYMBOL)
    )


def _question(supplement: Supplement) -> Text:
    words = describe(supplement.hypothesis)
    if isinstance(supplement.hypothesis, Property):
        return ("is ", *(" " if part == " is " else part for part in words), " here? It is proved if so")
    return ("does ", *words, " hold here? It is proved if so")


@lru_cache(maxsize=1)
def _leads(board: Board) -> dict[int, str]:
    """The words just before each formula."""
    leads, words = {}, ""
    for item in board.reading.document.items:
        if isinstance(item, Formula):
            leads[id(item)], words = words, ""
        elif isinstance(item, Prose):
            words = item.text[-80:]
    return leads
