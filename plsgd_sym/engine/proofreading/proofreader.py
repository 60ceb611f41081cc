"""Looks for a misprint in each formula that no judge has settled, and of which nothing has been found."""

from collections.abc import Callable, Iterator

from plsgd_sym.engine.board import Board
from plsgd_sym.engine.proofreading import shapes
from plsgd_sym.engine.proofreading.letters import Letters
from plsgd_sym.engine.proofreading.marks import Marks
from plsgd_sym.engine.proofreading.pages import Misprint, Pages, Row
from plsgd_sym.engine.proofreading.twins import Twins
from plsgd_sym.result import Finding

Sign = Callable[[Row], Iterator[Misprint]]


def misprints(board: Board) -> Iterator[Finding]:
    """A formula that repeats a misprint is told of it once."""
    pages = Pages(board.steps, board.reading.outline.passages)
    letters, twins = Letters(pages), Twins(pages)
    of_any_formula: list[Sign] = [letters.idle_index, letters.idle_variable]
    of_claims: list[Sign] = [
        *of_any_formula,
        letters.escaped_index,
        letters.stray_index,
        shapes.bounded_minimizer,
        shapes.lone_operand,
        twins.flicker,
        twins.lone_letter,
    ]
    signs = {"assumed": of_any_formula, "open": of_claims, "unread": of_claims}
    accused = {x.claim for x in board.findings if x.severity == "error" or x.code == "does-not-follow"}
    told = set[tuple[int, Marks]]()
    for row in pages.rows:
        step = row.step
        is_checked = not step.set_aside or bool(step.excuse) or step.claim.role != "claim"
        if not is_checked or step.mended or step.claim in accused:
            continue
        misprint = next((x for sign in signs.get(step.verdict, ()) for x in sign(row)), None)
        if misprint and (key := (id(step.claim.formula), misprint.marks)) not in told:
            told.add(key)
            headline = (f"perhaps a misprint: {misprint.text}",)
            yield Finding("does-not-follow", "warning", headline, row.span_of(misprint.marks), claim=step.claim)
