"""Decides a claim that directives pin down: by a proof from them and from proved lines, or by a counterexample."""

from dataclasses import replace

from plsgd_sym.engine.board import Board
from plsgd_sym.engine.printed import as_printed
from plsgd_sym.engine.screening import screen_hypotheses
from plsgd_sym.engine.step import Step
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.repair.terms import has_rate


def decide(board: Board, step: Step, is_wary: bool) -> None:
    """Asks first the judge that is likelier to answer. Until a claim has failed, that is the prover."""
    if (context := as_printed(step.claim)) is not step.context:
        step.claim = replace(step.claim, context=context)
    if step.claim.supposed:
        # What the directives give by themselves is not made to rest on the text.
        if prove(board, step, Effort.DIRECT) or (not looks_false(board, step) and prove(board, step, Effort.FULL)):
            return
        step.claim = replace(step.claim, context=tuple(dict.fromkeys([*step.context, *step.claim.supposed])))
        screen_hypotheses(board, [step], is_reported=False)
        if not step.is_checked:
            return
    if is_wary and looks_false(board, step) and refute(board, step):
        return
    if has_rate(step.statement) and not step.claim.continues and step not in board.outline.proof_end:
        # It will need induction, and a full search includes the direct one.
        _ = prove(board, step, Effort.FULL) or refute(board, step)
    # A full search that fails costs far more than a look at the stored instances.
    elif not prove(board, step, Effort.DIRECT) and not (looks_false(board, step) and refute(board, step)):
        _ = prove(board, step, Effort.FULL) or refute(board, step)


def prove(board: Board, step: Step, effort: Effort, later: bool = False) -> bool:
    """`later` offers the claims after it as lemmas too."""
    outcome = board.attempt(step, step.statement, effort, later=later)
    if isinstance(outcome, Proved):
        step.proof = outcome
    else:
        step.stuck = outcome
    return step.proof is not None


def refute(board: Board, step: Step) -> bool:
    """Looks for a counterexample. The claim must fail in every reading."""
    found = []
    for statement in dict.fromkeys(step.claim.readings):
        if (counterexample := board.refuter.refute(statement, step.context)) is None:
            return False
        found.append(counterexample)
    step.counterexample = found[0]
    return True


def looks_false(board: Board, step: Step) -> bool:
    return all(board.refuter.fails_quickly(statement, step.context) for statement in step.claim.readings)
