"""Operations on normal forms that only the search needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container
from functools import reduce

from gmpy2 import mpq

from plsgd_sym.kernel import ONE, ZERO, Atom, Monomial, Poly, Scalar
from plsgd_sym.terms import tree as t


def of_monomial(monomial: Monomial) -> Scalar:
    return Scalar({monomial: mpq(1)})


def coefficients(value: Scalar, base: Atom) -> dict[int, Scalar]:
    """`value` by powers of an atom that is not in its denominator."""
    return {dict(row).get(base, 0): part for row, part in rows(value, value.atoms - {base}).items()}


def rows(value: Scalar, parameters: Container[Atom]) -> dict[Monomial, Scalar]:
    """The coefficient, a function of the parameters, of each product of the other atoms."""
    return {row: Scalar.reduced(poly, value.below) for row, poly in numerators(value, parameters).items()}


def numerators(value: Scalar, parameters: Container[Atom]) -> dict[Monomial, Poly]:
    found: dict[Monomial, Poly] = defaultdict(dict)
    for monomial, c in value.terms.items():
        row, rest = split(monomial, parameters)
        found[row][rest] = c
    return found


def split(monomial: Monomial, parameters: Container[Atom]) -> tuple[Monomial, Monomial]:
    """The powers of the other atoms, and those of the parameters."""
    row: Monomial = ()
    rest: Monomial = ()
    for power in monomial:
        if power[0] in parameters:
            rest += (power,)
        else:
            row += (power,)
    return row, rest


def in_denominator(value: Scalar) -> set[Atom]:
    below = {base for factor in value.below for monomial, _ in factor for base, _ in monomial}
    return below | {base for monomial in value.terms for base, exponent in monomial if exponent < 0}


def divided(value: Scalar, divisor: Scalar, base: Atom) -> tuple[Scalar, Scalar]:
    """Quotient and remainder as polynomials in one atom."""
    degree, lead = max(coefficients(divisor, base).items(), key=lambda item: item[0])
    quotient = ZERO
    for _ in range(32):
        top, coefficient = max(coefficients(value, base).items(), key=lambda item: item[0], default=(-1, ZERO))
        if top < degree:
            break
        term = coefficient / lead * Scalar.of(base) ** (top - degree)
        quotient, value = quotient + term, value - term * divisor
    return quotient, value


def cleared(value: Scalar) -> Scalar:
    """The numerator, without negative powers."""
    lowest = {base: min(dict(m).get(base, 0) for m in value.terms) for base in sorted(in_denominator(value))}
    return Scalar(value.terms) * of_monomial(tuple((base, -e) for base, e in lowest.items() if e < 0))


def by_sign(value: Scalar) -> tuple[Scalar, Scalar]:
    """The terms with a plus sign, and the negative of the others."""
    plus = Scalar.reduced({m: c for m, c in value.terms.items() if c > 0}, value.below)
    return plus, plus - value


def tidy(value: Scalar) -> t.Expr:
    """A factored tree, as a person would write a multiplier."""
    if len(value.terms) > 24 or not value:
        return value.tree
    scale, factors = value.factors
    for place, (factor, exponent) in enumerate(factors):
        if scale < 0 and exponent % 2 and len({c > 0 for c in factor.terms.values()}) == 2:
            scale, factors = -scale, [*factors[:place], (-factor, exponent), *factors[place + 1 :]]
    top, bottom = (
        [f.tree if abs(e) == 1 else t.Pow(f.tree, t.number(abs(e))) for f, e in factors if e * side > 0]
        for side in (1, -1)
    )
    top = [t.number(abs(int(scale.numerator)))] * (abs(scale.numerator) != 1 or not top) + top
    bottom = [t.number(int(scale.denominator))] * (scale.denominator != 1) + bottom
    size = reduce(t.Mul, top) / reduce(t.Mul, bottom) if bottom else reduce(t.Mul, top)
    return -size if scale < 0 else size


def size(value: Scalar) -> int:
    return 0 if value == ONE else len(value.terms) + sum(map(len, value.below))
