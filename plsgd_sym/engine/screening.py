"""Claims that no judge is asked about: those beyond both, and those under hypotheses that cannot hold."""

from collections.abc import Sequence

from plsgd_sym.engine import judging
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.step import Step
from plsgd_sym.result import Finding
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Opaque, OpaqueProp
from plsgd_sym.terms.walk import of_two_sorts, subtrees


def screen(board: Board, steps: Sequence[Step]) -> None:
    for step in (step for step in steps if step.is_checked):
        if opaque := next((n for n in subtrees(step.statement) if isinstance(n, Opaque | OpaqueProp)), None):
            step.leave_open((f"it involves {opaque.what}, which plsgd reads but can neither prove nor refute",))
        elif mixed := of_two_sorts([step.statement, *step.context]):
            step.leave_open((mixed, " has two sorts in this claim and its hypotheses"))
    screen_hypotheses(board, [step for step in steps if step.is_checked and step.claim.is_pinned])


def screen_hypotheses(board: Board, steps: list[Step], is_reported: bool = True) -> None:
    clashes: dict[Context, list[Step]] = {}
    unsettled: dict[Context, Step] = {}
    for step in steps:
        with board.guarding(step):
            found = judging.consistency(step.context)
            if found.clash:
                _leave_open(step, clash := _own(step, found.clash))
                if not any(h.implicit or h.guessed for h in clash):
                    clashes.setdefault(clash, []).append(step)
            elif found.unsettled and not board.refuter.satisfiable(found.unsettled):
                unsettled.setdefault(_own(step, found.unsettled), step)
    board.findings += [_finding(clash, steps) for clash, steps in clashes.items() if is_reported]
    board.findings += [_question(conditions, step) for conditions, step in unsettled.items()]


def _own(step: Step, some: Context) -> Context:
    """Equal hypotheses may differ in where they came from."""
    spans = {h.span for h in some if h not in step.context}
    return tuple(h for h in dict.fromkeys(step.context) if h in some or (h.span and h.span in spans))


def _leave_open(step: Step, clash: Context) -> None:
    if any(h.guessed for h in clash):
        opening = "the hypotheses guessed from the text contradict each other: "
    elif any(h.implicit for h in clash):
        opening = "what its notation presupposes contradicts the hypotheses: "
    else:
        opening = "the hypotheses in force contradict each other: "
    step.leave_open((opening, *listed([describe(h) for h in clash])))


def _finding(clash: Context, steps: list[Step]) -> Finding:
    spans = [h.span for h in clash if h.span]
    return Finding(
        "contradictory-hypotheses",
        "error",
        ("these hypotheses cannot all hold: ", *listed([describe(h) for h in clash])),
        spans[-1] if spans else steps[0].claim.sign,
        ("this contradicts the others",) if len(spans) > 1 else (),
        help=("anything would follow from them, so nothing is proved while they are in force",),
    )


def _question(conditions: Context, step: Step) -> Finding:
    spans = [h.span for h in conditions if h.span]
    return Finding(
        "unsettled-hypotheses",
        "warning",
        ("it was not settled whether these can all hold: ", *listed([describe(h) for h in conditions])),
        spans[-1] if spans else step.claim.sign,
        help=("no values that meet them were found; if there are none, what is proved from them says nothing",),
    )
