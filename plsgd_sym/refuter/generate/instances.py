"""Exact instances of a context, for testing the other judge."""

from __future__ import annotations

from fractions import Fraction

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.establish import meets
from plsgd_sym.refuter.exact.failures import NoValue, SideConditionFails
from plsgd_sym.refuter.exact.numbers import fraction
from plsgd_sym.refuter.exact.requirements import Requirement, flattened
from plsgd_sym.refuter.exact.translation import context_of, translated
from plsgd_sym.refuter.exact.world import value_in
from plsgd_sym.refuter.generate.build import Candidate
from plsgd_sym.refuter.generate.choices import Genome
from plsgd_sym.refuter.generate.stock import Stock, established
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Expr, Prop
from plsgd_sym.terms.walk import symbols


class Instance:
    """Meets every hypothesis of its context. Any other symbol gets a seeded value, the same in every call."""

    def __init__(self, candidate: Candidate, context: Context) -> None:
        self._candidate, self._context = candidate, context
        self.dimension = candidate.dimension

    def holds(self, prop: Prop) -> bool | None:
        """On every path. False where a term is undefined, and None if the evaluator cannot tell."""
        taken = frozenset().union(*map(symbols, self._candidate.plan.theory.context))
        _, premises, conclusion = flattened(translated(prop, self._context), taken)
        try:
            world = self._candidate.world
            if all(meets(world, Requirement(premise), {}, tuning.INSTANCE_FUEL) for premise in premises):
                return meets(world, Requirement(conclusion), {}, tuning.INSTANCE_FUEL)
        except SideConditionFails:
            return None if premises else False
        except (NoValue, RecursionError):
            return None
        return True

    def values(self, expr: Expr) -> list[Fraction | tuple[Fraction, ...]] | None:
        """One for each path of the draws that it reads; None unless all are rational."""
        try:
            values = value_in(self._candidate.world, translated(expr, self._context), {}, tuning.INSTANCE_FUEL)
        except NoValue:
            return None
        if not all(type(c) is mpq for value in values for c in (value if type(value) is tuple else (value,))):
            return None
        return [tuple(map(fraction, value)) if type(value) is tuple else fraction(value) for value in values]


def instances(context: Context, count: int = 10, seed: int = 0) -> list[Instance]:
    """Fewer, or none, if the hypotheses are hard to meet."""
    try:
        stock = Stock(context_of(context))
    except NoValue:
        return []
    found: list[Instance] = []
    for attempt in range(1, tuning.ATTEMPTS_PER_INSTANCE * count + 1):
        candidate = stock.build(Genome(seed * 1_000_003 + attempt, stock.namer), exact=True)
        if candidate and candidate.passes_more_probes() and established(candidate):
            found.append(Instance(candidate, context))
        if len(found) == count:
            break
    return found
