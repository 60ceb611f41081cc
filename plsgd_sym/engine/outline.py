"""Which claims announce what a later proof shows, and so are best checked after it."""

from collections.abc import Sequence

from plsgd_sym.engine import tuning
from plsgd_sym.engine.step import Step
from plsgd_sym.source.document import Begin, Document, End, Formula, Heading
from plsgd_sym.terms.habits import terms
from plsgd_sym.terms.tree import Expr, Prop, Rel
from plsgd_sym.terms.walk import size


class ProofOrder:
    def __init__(self, document: Document, steps: Sequence[Step]) -> None:
        self.steps = steps
        # For each claim that announces a result: the last claim of its proof.
        self.proof_end: dict[Step, Step] = _restated(steps) | _proof_ends(document, steps)

    def in_working_order(self) -> list[Step]:
        def turn(step: Step) -> tuple[int, bool, int]:
            return self.proof_end.get(step, step).position, step in self.proof_end, step.position

        return sorted(self.steps, key=turn)

    def announces(self, statement: Step, step: Step) -> bool:
        """Whether `step` is part of the proof of `statement`."""
        end = self.proof_end.get(statement)
        return end is not None and step not in self.proof_end and statement.position < step.position <= end.position


def _proof_ends(document: Document, steps: Sequence[Step]) -> dict[Step, Step]:
    by_formula = {id(step.claim.formula): step.siblings for step in steps}
    ends: dict[Step, Step] = {}
    announced: list[Step] = []
    proofs: list[list[Step]] = []
    in_statement = False
    for item in document.items:
        match item:
            case Begin(kind="proof"):
                proofs.append(announced)
                announced, in_statement = [], False
            case End(kind="proof") if proofs:
                proofs.pop()
            case Begin() | Heading():
                announced, in_statement = [], isinstance(item, Begin)
            case End():
                in_statement = False
            case Formula() if links := by_formula.get(id(item)):
                if in_statement:
                    announced += links
                ends.update((statement, links[-1]) for statements in proofs for statement in statements)
    return ends


def _restated(steps: Sequence[Step]) -> dict[Step, Step]:
    """In a text without theorem blocks, a result is known by its bound, at which a later line arrives."""
    first: dict[Expr, Step] = {}
    ends: dict[Step, Step] = {}
    for step in steps:
        if step.claim.role != "claim" or not isinstance(statement := step.statement, Rel):
            continue
        if earlier := first.get(statement.right):
            if earlier.siblings is not step.siblings and _same_quantity(earlier.statement, statement):
                ends.setdefault(earlier, step)
        elif len(step.siblings) == 1 and size(statement.right) >= tuning.DISTINCTIVE_SIZE:
            first[statement.right] = step
    return ends


def _same_quantity(announced: Prop, reached: Rel) -> bool:
    """The proof may have dropped a term on the way, as by taking the least value to be 0."""
    return isinstance(announced, Rel) and set(terms(reached.left)) <= set(terms(announced.left))
