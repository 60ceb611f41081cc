"""Polynomials in real atoms, for evaluating a hypothesis with its variables left symbolic.

An atom is a variable, or names a value that is no polynomial: a case distinction, a root, an inverse. Where such a
value is undefined the atom is some real number of its stated sign, so the atoms can always be given values.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from gmpy2 import mpq

from plsgd_sym.refuter.exact.failures import Beyond
from plsgd_sym.refuter.exact.numbers import (
    ONE,
    ZERO,
    Extended,
    Interval,
    Number,
    Surd,
    Varying,
    root,
    sign,
    whole_power,
)

Monomial = tuple[int, ...]
Kind = Literal["variable", "index", "state", "cases", "sqrt", "inverse", "between"]
# What is known of a sign.
ANY, NOT_NEGATIVE, POSITIVE = 0, 1, 2
_MAX_PRODUCT = 20_000
_MAX_DEGREE = 24


@dataclass(frozen=True)
class Indeterminate:
    kind: Kind
    args: tuple[Number, ...] = ()
    known: int = ANY


class Algebra:
    def __init__(self) -> None:
        self.atoms: list[Indeterminate] = []
        self._named: dict[Hashable, Poly] = {}

    def atom(self, atom: Indeterminate, name: Hashable = None) -> Poly:
        """A new atom, or the one that was given this name before."""
        if name is None or name not in self._named:
            self.atoms.append(atom)
            self._named[name] = Poly(self, {(len(self.atoms) - 1,): ONE})
        return self._named[name]

    def lift(self, x: Number) -> Number:
        """A rational or a polynomial."""
        if isinstance(x, Surd):
            radicand = self.lift(x.r)
            radical = self.atom(Indeterminate("sqrt", (radicand,), POSITIVE), ("surd", radicand))
            return self.lift(x.a) + self.lift(x.b) * radical
        if isinstance(x, Interval):
            return self.atom(Indeterminate("between", (x.low, x.high), POSITIVE if x.low > 0 else ANY), x)
        if isinstance(x, Extended) and not isinstance(x, Poly):
            raise Beyond
        return x if isinstance(x, Poly) else mpq(x)

    def of(self, terms: dict[Monomial, Number]) -> Number:
        terms = {monomial: c for monomial, c in terms.items() if c}
        return Poly(self, terms) if any(terms) else terms.get((), ZERO)


class Poly(Varying):
    """Not constant. Equal polynomials compare equal, so they can be keys."""

    __slots__ = ("algebra", "terms")

    def __init__(self, algebra: Algebra, terms: dict[Monomial, Number]) -> None:
        self.algebra, self.terms = algebra, terms

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    @property
    def constant(self) -> Number:
        return self.terms.get((), ZERO)

    def atoms(self) -> list[int]:
        return sorted({atom for monomial in self.terms for atom in monomial})

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Varying) and not isinstance(other, Poly):
            return other + self
        other = self.algebra.lift(other)
        terms = dict(self.terms)
        for monomial, c in other.terms.items() if isinstance(other, Poly) else [((), other)]:
            terms[monomial] = terms.get(monomial, ZERO) + c
        return self.algebra.of(terms)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Varying) and not isinstance(other, Poly):
            return other * self
        other = self.algebra.lift(other)
        if not isinstance(other, Poly):
            return self.algebra.of({monomial: c * other for monomial, c in self.terms.items()})
        degree = max(map(len, self.terms)) + max(map(len, other.terms))
        if len(self.terms) * len(other.terms) > _MAX_PRODUCT or degree > _MAX_DEGREE:
            raise Beyond
        return _without_squared_roots(_multiplied_out(self, other))

    def by_powers(self, atom: int) -> list[Number]:
        """Its coefficients as a polynomial in one atom, from the constant one up."""
        powers: list[dict[Monomial, Number]] = [{} for _ in range(1 + max(m.count(atom) for m in self.terms))]
        for monomial, c in self.terms.items():
            powers[monomial.count(atom)][tuple(a for a in monomial if a != atom)] = c
        return [self.algebra.of(terms) for terms in powers]

    def _normalised(self) -> tuple[Number, Poly]:
        """Multiples of one polynomial share their atoms."""
        factor = self.terms[max(self.terms)]
        return factor, self * (1 / factor)

    def inverse(self) -> Number:
        factor, unit = self._normalised()
        known = POSITIVE if evident_sign(unit) == POSITIVE else ANY
        return self.algebra.atom(Indeterminate("inverse", (unit,), known), ("inverse", unit)) * (1 / factor)

    def __abs__(self) -> Number:
        factor, unit = self._normalised()
        if not evident_sign(unit):
            unit = self.algebra.atom(Indeterminate("cases", (unit, unit, -unit), NOT_NEGATIVE), ("abs", unit))
        return unit * abs(factor)

    def where_positive(self, then: Number, otherwise: Number) -> Number:
        if evident_sign(self) == POSITIVE:
            return then
        if evident_sign(-self):
            return otherwise
        args = (self, self.algebra.lift(then), self.algebra.lift(otherwise))
        return args[1] if args[1] == args[2] else self.algebra.atom(Indeterminate("cases", args), args)

    def call(self, name: str) -> Number:
        if name == "sqrt":
            factor, unit = self._normalised()
            outside = root(abs(factor), exact=True)
            inside, outside = (unit * sign(factor), outside) if type(outside) is mpq else (self, ONE)
            known = max(evident_sign(inside), NOT_NEGATIVE)
            return self.algebra.atom(Indeterminate("sqrt", (inside,), known), (name, inside)) * outside
        known = POSITIVE if name == "exp" else evident_sign(self - 1)
        return self.algebra.atom(Indeterminate("variable", (), known), (name, self))

    def as_exponent_of(self, base: Number) -> Number:
        """Powers of a rational by a shifted index share one atom."""
        shift, atoms = self.constant, self.algebra.atoms
        is_index = all(c > 0 and len(m) == 1 and atoms[m[0]].kind == "index" for m, c in self.terms.items() if m)
        if type(base) is not mpq or base <= 0 or not is_index or shift.denominator != 1:
            return self.algebra.atom(Indeterminate("variable"), ("power", base, self))
        if base == 1:
            return ONE
        rest = Indeterminate("between", (ZERO, ONE) if base < 1 else (ONE, None), POSITIVE)
        return self.algebra.atom(rest, ("power", base, self - shift)) * whole_power(base, int(shift), exact=True)


def _multiplied_out(left: Poly, right: Poly) -> Number:
    terms: dict[Monomial, Number] = {}
    for first, a in left.terms.items():
        for second, b in right.terms.items():
            monomial = tuple(sorted(first + second))
            terms[monomial] = terms.get(monomial, ZERO) + a * b
    return left.algebra.of(terms)


def _without_squared_roots(x: Number) -> Number:
    for number in reversed(x.atoms()) if isinstance(x, Poly) else ():
        atom = x.algebra.atoms[number]
        if atom.kind == "sqrt" and len(powers := x.by_powers(number)) > 2 and evident_sign(atom.args[0]):
            radical, total = Poly(x.algebra, {(number,): ONE}), ZERO
            for n, coefficient in enumerate(powers):
                term = coefficient * whole_power(atom.args[0], n // 2, exact=True)
                total += term * radical if n % 2 else term
            return total
    return x


def evident_sign(x: Number) -> int:
    """`POSITIVE`, `NOT_NEGATIVE` or `ANY`, from the signs of its terms or as a quadratic form."""
    if not isinstance(x, Poly):
        return sign(x) + 1
    return _termwise_sign(x) or _quadratic_sign(x) or evident_sign_cleared(x)


def _termwise_sign(x: Poly) -> int:
    atoms, best = x.algebra.atoms, NOT_NEGATIVE
    for monomial, c in x.terms.items():
        if c < 0 or any(not atoms[a].known and monomial.count(a) % 2 for a in monomial):
            return ANY
        if all(atoms[a].known == POSITIVE for a in monomial):
            best = POSITIVE
    return best


def _quadratic_sign(x: Number) -> int:
    """Completes one square after another."""
    if max(map(len, x.terms)) != 2:
        return ANY
    while isinstance(x, Poly):
        squared = [m[0] for m in x.terms if len(m) == 2 and m[0] == m[1]]
        if not squared:
            return _termwise_sign(x)
        constant, linear, leading = x.by_powers(min(squared))
        if leading < 0:
            return ANY
        x = constant + _plain_square(linear) * (-1 / (4 * leading))
    return sign(x) + 1


def _plain_square(x: Number) -> Number:
    """The square, with roots left as they are so that the degree stays 2."""
    return _multiplied_out(x, x) if isinstance(x, Poly) else x * x


def cleared(x: Number) -> Number:
    """A positive multiple of x without the inverses of positive polynomials."""
    for number in reversed(x.atoms()) if isinstance(x, Poly) else ():
        atom = x.algebra.atoms[number]
        if atom.kind == "inverse" and atom.known == POSITIVE:
            total = ZERO
            for coefficient in x.by_powers(number):
                total = total * atom.args[0] + coefficient
            return cleared(total)
    return x


def evident_sign_cleared(x: Poly) -> int:
    whole = cleared(x)
    return ANY if whole is x else evident_sign(whole)
