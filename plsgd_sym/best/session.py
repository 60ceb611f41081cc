"""One bounded search under fixed hypotheses, and how its formulas are written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

import numpy as np

from plsgd_sym.best import tuning
from plsgd_sym.best.signs import RegionSigns
from plsgd_sym.kernel import ZERO, Atom, OutOfBudget, Rejected, Scalar
from plsgd_sym.prover.evident.frame import Policy
from plsgd_sym.prover.evident.scope import Scope
from plsgd_sym.prover.polynomials import coefficients, size
from plsgd_sym.prover.prover import lookback, searching
from plsgd_sym.prover.state import Failed
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Assumption, Context
from plsgd_sym.terms.tree import Expr, Prop, Rel, Var
from plsgd_sym.terms.walk import free


@contextmanager
def session(statement: Prop, context: Context, hints: tuple[Expr, ...] = ()) -> Iterator[RegionSigns]:
    """However the search comes to nothing, it raises `Failed`. No normal form may outlive it."""
    scope = Scope(context)
    try:
        with searching(scope, Policy(lookback=lookback(scope, statement)), tuning.BUDGET, hints) as (search, frame):
            yield RegionSigns(search, frame)
    except (OutOfBudget, Rejected, RecursionError, OverflowError, np.linalg.LinAlgError) as error:
        raise Failed from error


def under(context: Context, conditions: Iterable[Prop]) -> Context:
    return (*context, *(Assumption((), x) for x in conditions))


def signed_sum(parts: Sequence[tuple[bool, Expr]]) -> Expr:
    """Each term comes with whether it is subtracted."""
    whole = (-parts[0][1] if parts[0][0] else parts[0][1]) if parts else t.ZERO
    for is_negative, term in parts[1:]:
        whole = whole - term if is_negative else whole + term
    return whole


def written(signs: RegionSigns, value: Scalar) -> Expr:
    """Factored, with each factor the way round in which it is positive."""
    if not value:
        return t.ZERO
    scale, factors = value.factors
    sides: tuple[list[Expr], list[Expr]] = [], []
    for place, (factor, exponent) in enumerate(factors):
        if signs.looks(factor, "<="):
            factors, scale = _turned(factors, place), -scale if exponent % 2 else scale
    # 1 − γL reads better than −(γL − 1).
    mixed = [n for n, (factor, e) in enumerate(factors) if e % 2 and len({c > 0 for c in factor.terms.values()}) > 1]
    if scale < 0 and mixed:
        factors, scale = _turned(factors, min(mixed, key=lambda n: signs.looks(factors[n][0], ">="))), -scale
    for factor, exponent in factors:
        tree = _by_degree(factor)
        sides[exponent < 0].append(tree if abs(exponent) == 1 else t.Pow(tree, t.number(abs(exponent))))
    top, bottom = (
        [t.number(abs(int(number)))] * (abs(number) != 1) + side
        for number, side in zip((scale.numerator, scale.denominator), sides, strict=True)
    )
    whole = reduce(t.Mul, top or [t.ONE])
    whole = whole / reduce(t.Mul, bottom) if bottom else whole
    return -whole if scale < 0 else whole


def _turned(factors: list[tuple[Scalar, int]], place: int) -> list[tuple[Scalar, int]]:
    return [(-factor if n == place else factor, exponent) for n, (factor, exponent) in enumerate(factors)]


def _by_degree(polynomial: Scalar) -> Expr:
    """`1 − 2γμ + γ²L²`, starting with a term that is added."""
    terms = sorted(polynomial.terms.items(), key=lambda term: (sum(e for _, e in term[0]), term[0]))
    terms.insert(0, terms.pop(next((place for place, (_, c) in enumerate(terms) if c > 0), 0)))
    rest = [(c < 0, Scalar({monomial: abs(c)}).tree) for monomial, c in terms[1:]]
    return signed_sum([(False, Scalar(dict(terms[:1])).tree), *rest])


def solved(signs: RegionSigns, value: Scalar) -> tuple[Var, Scalar, bool] | None:
    """Where the value is zero, as a parameter and its formula, and whether the value rises with that parameter.

    It is solved for a step size rather than for the constant of a class.
    """
    of_classes = frozenset().union(*(free(x.constant) for x in signs.frame.scope.properties if x.constant))
    options: list[tuple[bool, int, Atom, Scalar, bool]] = []
    for base in value.atoms if not value.below else ():
        powers = coefficients(value, base)
        is_plain = isinstance(base.tree, Var) and base.tree.sort is t.Sort.REAL and not base.tree.index
        if is_plain and set(powers) <= {0, 1} and signs.frame.has_sign(powers[1], "!="):
            root = -powers.get(0, ZERO) / powers[1]
            if base.tree not in free(root.tree):
                options.append((base.tree in of_classes, size(root), base, root, signs.looks(powers[1], ">")))
    if not options:
        return None
    *_, base, root, rises = min(sorted(options, key=lambda x: x[2], reverse=True), key=lambda x: x[:2])
    assert isinstance(base.tree, Var)
    return base.tree, root, rises


def condition(signs: RegionSigns, value: Scalar, strict: bool = False) -> Rel:
    """That the value is not negative, or positive, as a limit on one parameter if it can be."""
    if limit := solved(signs, value):
        parameter, root, rises = limit
        return Rel((">" if strict else ">=") if rises else ("<" if strict else "<="), parameter, written(signs, root))
    return Rel(">" if strict else ">=", _by_degree(value) if not value.below else value.tree, t.ZERO)
