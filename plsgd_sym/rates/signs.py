"""Asks the prover about inequalities between parameters, and puts them in the form that an author would write."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy

from plsgd_sym.engine import judging
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.rates.algebra import SympyBridge, slack
from plsgd_sym.rates.setting import setting_of
from plsgd_sym.terms.hypotheses import Assumption, Context
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import ZERO, Expr, Op, Prop, Rel, Var
from plsgd_sym.terms.walk import symbol


def assumed(relations: Iterable[Rel]) -> Context:
    """As directives would state them: a condition on `γ_k` holds for every k."""
    return tuple(Assumption(tuple(index_letters(relation)), relation) for relation in relations)


def subject_of(relation: Rel, context: Context) -> Var | None:
    """The parameter that a condition is thought of as limiting."""
    algebra = SympyBridge()
    occurring = [x for x in algebra.unknowns(algebra.of(relation.left - relation.right)) if isinstance(x, Var)]
    step = setting_of(context).step_size
    steps = [var for var in occurring if step and symbol(var) == symbol(step)]
    alone = [side for side in (relation.left, relation.right) if isinstance(side, Var)]
    return next(iter([*steps, *alone, *occurring]), None)


def proof_of(
    statement: Prop,
    context: Context,
    lemmas: Sequence[Theorem] = (),
    hints: tuple[Expr, ...] = (),
    effort: Effort = Effort.FULL,
) -> Proved | None:
    """For a caller that has no use for why a search failed."""
    outcome = judging.prove(statement, context, lemmas, hints, effort)
    return outcome if isinstance(outcome, Proved) else None


class Signs:
    def __init__(self) -> None:
        self._answers: dict[tuple[Prop, Context, Effort], Proved | None] = {}

    def proof(self, statement: Prop, context: Context, effort: Effort = Effort.ALGEBRA) -> Proved | None:
        question = statement, context, effort
        if question not in self._answers:
            self._answers[question] = proof_of(statement, context, effort=effort)
        return self._answers[question]

    def imply(self, premises: Sequence[Rel], conclusions: Sequence[Rel], context: Context) -> bool:
        return all(self.proof(conclusion, (*context, *assumed(premises))) for conclusion in conclusions)

    def solved(self, relation: Rel, subject: Var | None, context: Context) -> Rel:
        """`ε(η − M²ε)/2 ≥ 0` becomes `ε ≤ η/M²`, where the context gives the signs that this takes."""
        if relation.op in ("=", "!="):
            return relation
        algebra = SympyBridge()
        is_strict = relation.op in ("<", ">")
        below: Op = "<" if is_strict else "<="
        above: Op = ">" if is_strict else ">="
        sign, factors = sympy.factor(algebra.of(slack(relation))).as_coeff_mul()
        rest = sympy.sign(sign)
        for factor in factors:
            rest *= self._sign(factor, algebra, context) or factor
        if subject and rest.has(unknown := algebra.of(subject)):
            slope = sympy.cancel(rest.diff(unknown))
            if not slope.has(unknown) and (direction := self._sign(slope, algebra, context)):
                limit = algebra.tidy(sympy.cancel(unknown - rest / slope))
                return Rel(above if direction > 0 else below, subject, limit)
        terms = sympy.Add.make_args(sympy.expand(rest))
        small = -sympy.Add(*(term for term in terms if term.could_extract_minus_sign()))
        return Rel(below, algebra.tidy(small), algebra.tidy(sympy.expand(rest + small)))

    def _sign(self, value: Any, algebra: SympyBridge, context: Context) -> int:
        """1 or −1 if it is proved positive or negative, else 0."""
        return next((s for s in (1, -1) if self.proof(Rel(">", algebra.tree(s * value), ZERO), context)), 0)
