"""Undoes "we may assume that inf f = 0".

A proof that assumes it says nothing of other functions, but its steps usually hold for `f - inf f`. Proved in that
form, they lead to the theorem with its `- inf f` put back.
"""

from plsgd_sym.engine import tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.step import Step
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Assumption, Context
from plsgd_sym.terms.tree import Fn, N
from plsgd_sym.terms.walk import map_children


def shifted_steps(board: Board, statement: Step, adding: Context) -> list[Theorem]:
    """The last steps of the statement's proof, without the assumption; the latest first."""
    end = board.outline.proof_end.get(statement, statement)
    normalised = [
        (step, fn) for step in board.steps[statement.position + 1 : end.position] if (fn := _normalised(step))
    ]
    found: list[Theorem] = []
    for step, fn in normalised[-tuning.SHIFTED_LINES :]:
        if Assumption((), t.Rel("=", t.Inf(fn), t.ZERO)) not in statement.context:
            outcome = board.attempt(statement, _shifted(step.current, fn), Effort.DIRECT, adding=adding, first=found)
            if isinstance(outcome, Proved):
                found.insert(0, outcome.theorem)
    return found


def _normalised(step: Step) -> Fn | None:
    proof = step.mended_proof or step.proof
    for hypothesis in proof.theorem.hypotheses if proof else ():
        match hypothesis:
            case Assumption((), t.Rel("=", t.Inf(fn), zero)) if zero == t.ZERO:
                return fn
    return None


def _shifted(node: N, fn: Fn) -> N:
    if isinstance(node, t.Apply) and node.fn == fn:
        return t.Sub(node, t.Inf(fn))  # type: ignore[return-value]
    return map_children(node, lambda child: _shifted(child, fn))
