"""What a certificate takes as evident and a person would say: why a sign is right, why a function is in a class."""

from collections.abc import Iterator, Sequence

from plsgd_sym.kernel import ProofStep, Theorem
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.rates.setting import is_only_a_sign
from plsgd_sym.rates.signs import proof_of
from plsgd_sym.rates.steps import own_part
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, ordered
from plsgd_sym.terms.hypotheses import Assumption, Definition, Hypothesis, Property
from plsgd_sym.terms.tree import Expr, Prop, Rel
from plsgd_sym.terms.walk import free, symbol
from plsgd_sym.theory.classes import CLASSES, INEQUALITIES


class Grounds:
    def __init__(self, proof: Proved) -> None:
        self._context = proof.theorem.hypotheses
        self._remarks = [lemma for lemma in proof.lemmas if is_about_parameters(lemma.statement)]
        self._own = own_part(proof)
        # The limits on parameters that the step uses itself, and not through another.
        self.limits = [x for x in self._own.hypotheses if x in self._context and _is_limit(x)]

    def of_sign(self, value: Expr, cases: Sequence[Prop]) -> list[Hypothesis]:
        """The limits that keep it from being negative. Empty if its form does, or nothing was found."""
        if not (differences := list(filter(is_about_parameters, found(t.Sub, value)))):
            return []
        context = (*self._context, *(Assumption((), case) for case in cases))
        effort = Effort.LEMMAS if self._remarks else Effort.ALGEBRA
        proof = proof_of(Rel(">=", value, t.ZERO), context, self._remarks, effort=effort)
        used = proof.theorem.hypotheses if proof else ()
        limits = list(filter(_is_limit, used))
        # `γμ ≤ 1` follows from `γ ≤ 1/L` because of what μ and L are.
        unlimited = {name for term in differences for name in free(term)}.difference(*map(free, limits))
        classes = [x for x in used if isinstance(x, Property) and x.constant]
        constants = {x.constant for x in classes}
        is_of_classes = not unlimited.isdisjoint(constants) if limits else unlimited <= constants
        return [*limits, *classes] if is_of_classes else limits

    def inherited(self) -> Iterator[tuple[t.InClass, list[Hypothesis]]]:
        """Each class that the step uses of a function which has it only through its definition."""
        defined = {symbol(x.named) for x in self._own.hypotheses if isinstance(x, Definition)}
        stated = {symbol(x.fn) for x in self._own.hypotheses if isinstance(x, Property) and x.kind in _WITH_INEQUALITY}
        kinds = {(symbol(x.fn), x.kind) for x in self._own.hypotheses if isinstance(x, Property)}
        for claim in dict.fromkeys(_classes_used(self._own)):
            name = symbol(claim.fn)
            inherits = name in defined and (name, claim.kind) not in kinds and (claim.constant or name not in stated)
            if inherits and (proof := proof_of(claim, self._context, effort=Effort.ALGEBRA)):
                yield claim, [x for x in proof.theorem.hypotheses if not x.implicit]


_WITH_INEQUALITY = {kind for kind, entry in CLASSES.items() if entry.definition}


def _is_limit(stated: Hypothesis) -> bool:
    """`γ ≤ 1/L`, but not `γ > 0`, which goes without saying."""
    relation = stated.statement if isinstance(stated, Assumption) and not stated.implicit else None
    if not isinstance(relation, Rel) or not ordered(relation):
        return False
    return is_about_parameters(relation) and not is_only_a_sign(relation)


def _classes_used(theorem: Theorem) -> Iterator[t.InClass]:
    pending: list[ProofStep | None] = [theorem.proof, *theorem.notes.steps.values()]
    while pending:
        if not (step := pending.pop()):
            continue
        pending += step.proofs
        if step.rule == "inequality":
            name, fn, constants = step.args[0], step.args[1], iter(step.args[2])
            for kind in INEQUALITIES[name].classes:
                constant = next(constants, None) if CLASSES[kind].constant else None
                if kind in _WITH_INEQUALITY:
                    yield t.InClass(fn, kind, constant)
