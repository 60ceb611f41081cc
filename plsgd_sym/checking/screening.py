"""Claims that no judge is asked about: those beyond both, and those under hypotheses that cannot hold."""

from plsgd_sym.checking.board import Board
from plsgd_sym.checking.step import Step
from plsgd_sym.repair.wording import listed
from plsgd_sym.result import Finding
from plsgd_sym.syntax.hypotheses import Context
from plsgd_sym.syntax.phrases import describe
from plsgd_sym.syntax.tree import Opaque, OpaqueProp
from plsgd_sym.syntax.walk import subtrees


def screen(board: Board) -> None:
    clashes: dict[Context, Context] = {}
    affected: dict[Context, list[Step]] = {}
    for step in board.steps:
        if not step.is_checked:
            continue
        if opaque := next((n for n in subtrees(step.statement) if isinstance(n, Opaque | OpaqueProp)), None):
            step.leave_open((f"it involves {opaque.what}, which plsgd reads but can neither prove nor refute",))
            continue
        with board.guarding(step):
            if step.context not in clashes:
                clashes[step.context] = board.prover.contradiction(step.context)
            if clashes[step.context]:
                # Equal hypotheses may differ in where they came from, so take this claim's own.
                clash = tuple(h for h in dict.fromkeys(step.context) if h in clashes[step.context])
                _leave_open(step, clash)
                if not any(h.implicit or h.guessed for h in clash):
                    affected.setdefault(clash, []).append(step)
    board.findings += [_finding(clash, steps) for clash, steps in affected.items()]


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
