"""Sparse Laurent polynomials over the rationals, in atoms that appear as a proof goes on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import gcd, inf, lcm
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from plsgd_sym.kernel.rules import TooLarge
from plsgd_sym.terms.tree import Cases, Expr

if TYPE_CHECKING:
    from plsgd_sym.kernel.algebra import Scalar

MAX_PRODUCT_TERMS = 50_000
MAX_ATOM_LENGTH = 200_000


class Atom(str):
    """A canonical tree that the algebra does not look into. It is its tree's key, so it sorts the same in every run."""

    tree: Expr
    # A root's radicand, which replaces its square.
    square: Scalar | None = None
    # It is 0 or 1, and so equals its powers.
    is_indicator: bool = False


Rational = Any  # gmpy2.mpq
Monomial = tuple[tuple[Atom, int], ...]
Poly = dict[Monomial, Rational]
# A polynomial as a key: with coprime integer coefficients, the first positive, and no monomial factor.
Factor = tuple[tuple[Monomial, Rational], ...]
# One with its atoms left out: for each term, the exponents of the atoms in their order, and the coefficient.
Shape = tuple[tuple[tuple[int, ...], int], ...]


class OutOfBudget(Exception):
    """Not a rejection, so that nothing catches it on the way and remembers half a result."""


class Workspace:
    """The atoms of one computation, and a count of its work. `divisors` proposes factors, which are then checked."""

    def __init__(self, divisors: Callable[[Shape], Sequence[Shape]], budget: float = inf) -> None:
        self.divisors, self.budget = divisors, budget
        # In about the cost of multiplying two terms.
        self.work = 0
        self.atoms: dict[str, Atom] = {}
        self.products: dict[tuple[Monomial, Monomial], Monomial] = {}
        self.factorisations: dict[Factor, list[Factor]] = {}

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.budget:
            raise OutOfBudget

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _WORKSPACE.set(self)
        try:
            yield
        finally:
            _WORKSPACE.reset(token)


_WORKSPACE: ContextVar[Workspace] = ContextVar("workspace")
workspace = _WORKSPACE.get


def atom(tree: Expr) -> Atom:
    atoms, key = workspace().atoms, tree.key
    if (made := atoms.get(key)) is None:
        if len(key) > MAX_ATOM_LENGTH:
            raise TooLarge("a term is too large once its definitions are written out")
        made = atoms[key] = Atom(key)
        made.tree, made.is_indicator = tree, isinstance(tree, Cases)
    return made


def times(a: Monomial, b: Monomial) -> Monomial:
    products = workspace().products
    if (found := products.get((a, b))) is None:
        exponents = dict(a)
        for base, exponent in b:
            exponent += exponents.get(base, 0)
            exponents[base] = 1 if exponent > 1 and base.is_indicator else exponent
        found = products[a, b] = tuple(sorted([item for item in exponents.items() if item[1]]))
    return found


def inverse(monomial: Monomial) -> Monomial:
    return tuple([(base, -exponent) for base, exponent in monomial])


def add_into(total: Poly, terms: Iterable[tuple[Monomial, Rational]]) -> Poly:
    for monomial, coefficient in terms:
        if value := total.get(monomial, 0) + coefficient:
            total[monomial] = value
        else:
            total.pop(monomial, None)
    return total


def multiply(a: Poly, b: Poly) -> Poly:
    if len(a) * len(b) > MAX_PRODUCT_TERMS:
        raise TooLarge("an expression has too many terms once it is expanded")
    workspace().spend(2 + len(a) * len(b))
    if len(a) == len(b) == 1:
        [(m, c)], [(n, d)] = a.items(), b.items()
        return {times(m, n) if m and n else m or n: product} if (product := c * d) else {}
    return add_into({}, [(times(m, n) if m and n else m or n, c * d) for m, c in a.items() for n, d in b.items()])


def atoms_of(monomials: Iterable[Monomial]) -> set[Atom]:
    return {base for monomial in monomials for base, _ in monomial}


def divide(poly: Poly, factor: Factor) -> Poly | None:
    """The quotient, if the division leaves nothing over."""
    if len(poly) < 2:
        return None
    order = sorted(atoms_of(monomial for monomial, _ in factor))
    ranks: dict[Monomial, list[int]] = {}

    def rank(monomial: Monomial) -> list[int]:
        if monomial not in ranks:
            exponents = dict(monomial)
            ranks[monomial] = [exponents.get(base, 0) for base in order]
        return ranks[monomial]

    floor = [min(column) for column in zip(*map(rank, poly), strict=True)]
    lead, scale = max(factor, key=lambda term: rank(term[0]))
    rest: Poly = dict(poly)
    quotient: Poly = {}
    while rest:
        workspace().spend(4 + len(rest) // 4)
        top = max(rest, key=rank)
        step, ratio = times(top, inverse(lead)), rest[top] / scale
        if any(exponent < least for exponent, least in zip(rank(step), floor, strict=True)):
            return None
        add_into(quotient, [(step, ratio)])
        add_into(rest, [(times(step, monomial), -ratio * c) for monomial, c in factor])
    return quotient


def primitive(poly: Poly) -> tuple[Rational, Monomial, Factor]:
    """A number, a monomial and a `Factor` whose product is `poly`."""
    rows = [dict(monomial) for monomial in poly]
    lowest = ((base, min(row.get(base, 0) for row in rows)) for base in sorted(atoms_of(poly)))
    content = tuple(item for item in lowest if item[1])
    terms = sorted((times(m, inverse(content)), c) for m, c in poly.items())
    scale = mpq(gcd(*(int(c.numerator) for _, c in terms)), lcm(*(int(c.denominator) for _, c in terms)))
    scale = scale if terms[0][1] > 0 else -scale
    return scale, content, tuple((m, c / scale) for m, c in terms)


def factorise(poly: Poly) -> tuple[Rational, Monomial, dict[Factor, int]]:
    """A number, a monomial and powers whose product is `poly`. Each proposed divisor is checked, by division."""
    scale, monomial, rest = primitive(poly)
    powers: dict[Factor, int] = {}
    for divisor in _proposed(rest):
        while quotient := divide(dict(rest), divisor):
            ratio, content, rest = primitive(quotient)
            scale, monomial = scale * ratio, times(monomial, content)
            powers[divisor] = powers.get(divisor, 0) + 1
    if len(rest) > 1:
        powers[rest] = powers.get(rest, 0) + 1
    return scale, monomial, powers


def _proposed(poly: Factor) -> list[Factor]:
    known = workspace().factorisations
    if len(poly) > 1 and poly not in known:
        atoms = sorted(atoms_of(monomial for monomial, _ in poly))
        shape = tuple((tuple(dict(m).get(base, 0) for base in atoms), int(c)) for m, c in poly)
        parts = (
            add_into({}, [(tuple((a, e) for a, e in zip(atoms, row, strict=True) if e), mpq(c)) for row, c in part])
            for part in ([] if any(base.is_indicator for base in atoms) else workspace().divisors(shape))
        )
        known[poly] = [primitive(part)[2] for part in parts if len(part) > 1]
    return known.get(poly, [])
