"""Dimensional analysis: when a function or its argument is rescaled, all terms of a correct line change alike.

No units are given. Each symbol has an unknown dimension, and the other lines of the argument say how those are tied.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_integrated_over, relation, terms
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Expr, Fn, Node, Sort, Var
from plsgd_sym.terms.walk import children

# What an unknown dimension is of, and its name.
Base = tuple[str, str]
# The exponent of each. As a tie, it says that their product has no dimension.
Dimension = dict[Base, float]

_SCALED = ("value", "argument")
# By class: the power of the argument by which the value is divided, in the dimension of the constant.
_ORDER = {"smooth": 2, "strongly convex": 2, "PL": 2, "Lipschitz": 1}
_TOLERANCE = 1e-7


class Scalings:
    """The ways to rescale the symbols that leave some ties as they are."""

    def __init__(self, ties: Sequence[Dimension]) -> None:
        self._bases = {base: place for place, base in enumerate(dict.fromkeys(x for tie in ties for x in tie))}
        self._ways = _null_space(_matrix(ties, self._bases))
        self._scaled = [place for base, place in self._bases.items() if base[0] in _SCALED]
        self.freedom = _rank(self._ways[self._scaled])

    def are_broken_by(self, ties: Sequence[Dimension]) -> bool:
        """Whether fewer ways are left to rescale functions and points. A new symbol takes any dimension."""
        new = dict.fromkeys(x for tie in ties for x in tie if x not in self._bases)
        known = len(self._bases)
        rows = _matrix(ties, self._bases | {base: known + place for place, base in enumerate(new)})
        left = _null_space(np.hstack([rows[:, :known] @ self._ways, rows[:, known:]]))
        return _rank(self._ways[self._scaled] @ left[: self._ways.shape[1]]) < self.freedom


def _matrix(ties: Sequence[Dimension], places: dict[Base, int]) -> np.ndarray:
    rows = np.zeros((len(ties), len(places)))
    for row, tie in zip(rows, ties, strict=True):
        row[[places[base] for base in tie]] = list(tie.values())
    return rows


def _null_space(rows: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(rows.T @ rows)
    return np.asarray(vectors[:, values < _TOLERANCE])


def _rank(matrix: np.ndarray) -> int:
    return int(np.linalg.matrix_rank(matrix, _TOLERANCE * 100)) if matrix.size else 0


def between(sides: Iterable[Expr]) -> list[Dimension]:
    """The ties within these terms, and those that let them be compared."""
    measured = [_measured(side) for side in sides]
    return [*(tie for _, own in measured for tie in own), *_alike(dimension for dimension, _ in measured)]


@kept
def stated_by(stated: h.Hypothesis) -> list[Dimension]:
    match stated:
        case h.Property(_, fn, kind, constant) if constant and kind in _ORDER:
            return list(_alike([_measured(constant)[0], _derivative(fn, _ORDER[kind])]))
        case h.Minimizer(_, point, fn):
            return _measured(t.Apply(fn, point))[1]
        case h.Subgradient(_, vector, fn, at):
            return between([vector, t.Grad(fn, at)])
    return between([rel.left, rel.right]) if (rel := relation(stated.says)) else []


def _alike(dimensions: Iterable[Dimension | None]) -> Iterator[Dimension]:
    pairs = pairwise(x for x in dimensions if x is not None)
    return filter(None, (_times(a, b, -1) for a, b in pairs))


def _times(a: Dimension | None, b: Dimension | None, power: float = 1) -> Dimension | None:
    if a is None or b is None:
        return None
    return {base: sum_ for base in a | b if (sum_ := a.get(base, 0) + power * b.get(base, 0))}


def _derivative(fn: Fn, order: int) -> Dimension:
    return {("value", fn.name): 1, **({("argument", fn.name): -order} if order else {})}


@kept
def _measured(expr: Expr) -> tuple[Dimension | None, list[Dimension]]:
    """Its dimension, which for zero and for what is not understood is any; and the ties that its parts need."""
    is_sum = isinstance(expr, t.Add | t.Sub | t.Neg)
    operands = terms(expr) if is_sum else () if isinstance(expr, Var) else children(expr)
    inside = [_measured(x) for x in operands if isinstance(x, Expr)]
    parts = [dimension for dimension, _ in inside]
    dimension, alike = (_first(parts), parts) if is_sum else _combined(expr, parts)
    return dimension, [*(tie for _, own in inside for tie in own), *_alike(alike)]


def _first(parts: Sequence[Dimension | None]) -> Dimension | None:
    return next((x for x in parts if x is not None), None)


def _combined(expr: Node, parts: list[Dimension | None]) -> tuple[Dimension | None, Sequence[Dimension | None]]:
    """From the dimensions of its operands: its own, and those that must be alike."""
    match expr:
        case t.Num(value):
            return {} if value else None, ()
        case t.Identity() | Var(sort=Sort.NATURAL):
            return {}, ()
        case Var():
            base = "vector" if expr.sort is Sort.VECTOR else "parameter", expr.name
            return {} if is_integrated_over(expr) else {base: 1}, ()
        case t.Mul() | t.Inner() | t.Operation("outer"):
            return reduce(_times, parts), ()
        case t.Div():
            return _times(parts[0], parts[1], -1), ()
        case t.Pow(_, t.Num(power)):
            return _times({}, parts[0], float(power)), ()
        case t.Pow(_, t.Neg(t.Num(power))):
            return _times({}, parts[0], -float(power)), ()
        case t.Pow(_, t.Div(t.Num(above), t.Num(below))) if below:
            return _times({}, parts[0], float(above / below)), ()
        case t.Call("sqrt"):
            return _times({}, parts[0], 0.5), ()
        case t.Operation("weighted norm"):
            return _times(parts[0], parts[1], 0.5), ()
        case t.Pow() | t.Call("exp") | t.Big("prod"):
            return {}, [{}, *parts]
        case t.Call("log"):
            return {}, ()
        case t.Call() | t.Cases():
            return _first(parts), parts
        case t.Norm() | t.OtherNorm() | t.Expect() | t.Operation() | t.Proj():
            return parts[0], ()
        case t.Big() | t.InfOver() | t.Prox():
            return parts[-1], ()
        case t.Inf(fn):
            return _derivative(fn, 0), ()
        case t.Apply(fn) | t.MapApply(fn) | t.Grad(fn) | t.Jacobian(fn):
            order = 1 + expr.of_gradient if isinstance(expr, t.Jacobian) else int(isinstance(expr, t.Grad))
            return _derivative(fn, order), [{("argument", fn.name): 1}, parts[0]]
    return None, ()
