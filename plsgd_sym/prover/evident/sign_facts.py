"""Signs together with the facts that show them, and their arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from plsgd_sym.kernel import (
    ALLOWED,
    ProofStep,
    Signs,
    signs_of_power,
    signs_of_product,
    signs_of_sum,
)
from plsgd_sym.prover.evident.memory import Proof
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import ZERO, Expr, Rel

POSITIVE, NEGATIVE, NULL, NONNEGATIVE, NONZERO = (ALLOWED[op] for op in (">", "<", "=", ">=", "!="))
ANY = Signs({-1, 0, 1})
OPS: dict[Signs, tuple[t.Op, ...]] = {signs: (op,) for op, signs in ALLOWED.items()} | {ANY: (), Signs(): (">", "<")}
Facts = Callable[[], Iterable[tuple[Rel, ProofStep | None]]]


class Sign(NamedTuple):
    """The signs that a term may have, and facts about it or its parts that say so."""

    signs: Signs
    facts: tuple[Facts, ...] = ()

    def __and__(self, other: Sign) -> Sign:
        """The other's facts count only if they say something new."""
        return self if self.signs <= other.signs else Sign(self.signs & other.signs, self.facts + other.facts)


UNKNOWN = Sign(ANY)


def by_signs(goal: Rel, facts: tuple[Facts, ...]) -> ProofStep:
    listed = dict(fact for part in facts for fact in part())
    return ProofStep("by_signs", (goal, tuple(listed)), tuple(listed.values()))


def about_equal(tree: Callable[[], Expr], shown: Callable[[], Expr], sign: Sign) -> Sign:
    """The sign of `shown`, as a fact about the equal term `tree`."""

    def facts() -> Iterator[tuple[Rel, ProofStep]]:
        for op in OPS[sign.signs]:
            yield Rel(op, tree(), ZERO), by_signs(Rel(op, shown(), ZERO), sign.facts)

    return Sign(sign.signs, (facts,))


def of_fact(op: t.Op, tree: Expr, proof: Proof) -> Sign:
    return Sign(ALLOWED[op], (lambda: [(Rel(op, tree, ZERO), proof())],))


def combined(operation: Callable[[Signs, Signs], Signs], a: Sign, b: Sign) -> Sign:
    return Sign(operation(a.signs, b.signs), a.facts + b.facts)


product_of, sum_of = partial(combined, cache(signs_of_product)), partial(combined, cache(signs_of_sum))


@lru_cache(maxsize=1 << 10)
def times_power(signs: Signs, of_base: Signs, exponent: int) -> Signs:
    return signs_of_product(signs, of_base if exponent == 1 else signs_of_power(of_base, exponent))


def power_of(sign: Sign, exponent: int) -> Sign:
    return Sign(signs_of_power(sign.signs, exponent), sign.facts)
