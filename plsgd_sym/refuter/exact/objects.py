"""The functions, sets, maps and sequences that instances are made of."""

from __future__ import annotations

from dataclasses import dataclass

from plsgd_sym.refuter.exact.failures import Beyond
from plsgd_sym.refuter.exact.nodes import Quality
from plsgd_sym.refuter.exact.numbers import (
    ONE,
    ZERO,
    Number,
    Value,
    Varying,
    Vector,
    dot,
    larger,
    root,
    sign,
    smaller,
    where_positive,
)
from plsgd_sym.refuter.exact.piecewise import NOTHING, Piecewise

_ABSOLUTE = Piecewise([(ZERO, -ONE, ZERO), (ZERO, ONE, ZERO)], [ZERO])


class Separable(Varying):
    """A sum of one piecewise quadratic for each coordinate.

    It is a number too: evaluating a formula at the point `identity(d)` gives the function that the formula defines.
    Its linear and constant terms may depend on a symbolic state; its knots and curvatures never do.
    """

    __slots__ = ("parts",)

    def __init__(self, parts: list[Piecewise]) -> None:
        self.parts = parts

    @staticmethod
    def identity(dimension: int) -> Vector:
        line = Piecewise([(ZERO, ONE, ZERO)])
        return tuple(Separable([line if c == axis else NOTHING for c in range(dimension)]) for axis in range(dimension))

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Separable):
            return Separable([p.plus(q) for p, q in zip(self.parts, other.parts, strict=True)])
        return Separable([self.parts[0].plus(Piecewise([(ZERO, ZERO, other)])), *self.parts[1:]])

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Separable):
            _, slope, offset = self._as_line()
            axis, other_slope, other_offset = other._as_line()
            if not sign(slope) or not sign(other_slope):
                return self * other_offset if sign(slope) else other * offset
            if axis != self._as_line()[0]:
                raise Beyond
            piece = (2 * slope * other_slope, slope * other_offset + offset * other_slope, offset * other_offset)
            return self._on_axis(axis, Piecewise([piece]))
        if isinstance(other, Varying) and not self._is_affine():
            raise Beyond
        return Separable([part.times(other) for part in self.parts])

    def __abs__(self) -> Number:
        return self.inside(_ABSOLUTE)

    def inverse(self) -> Number:
        raise Beyond

    def _is_affine(self) -> bool:
        return not any(part.knots or sign(part.pieces[0][0]) for part in self.parts)

    def _as_line(self) -> tuple[int, Number, Number]:
        """Axis, slope and offset of a function that is affine in one coordinate."""
        if not self._is_affine():
            raise Beyond
        axes = [axis for axis, part in enumerate(self.parts) if sign(part.pieces[0][1])] or [0]
        if len(axes) > 1:
            raise Beyond
        return axes[0], self.parts[axes[0]].pieces[0][1], sum([part.pieces[0][2] for part in self.parts], ZERO)

    def _on_axis(self, axis: int, part: Piecewise) -> Separable:
        return Separable([part if c == axis else NOTHING for c in range(len(self.parts))])

    def inside(self, outer: Piecewise) -> Separable:
        axis, slope, offset = self._as_line()
        if outer.knots and isinstance(offset, Varying):
            raise Beyond
        return self._on_axis(axis, outer.after(slope, offset))

    def value(self, x: Vector) -> Number:
        total = None
        for part, coordinate in zip(self.parts, x, strict=True):
            term = coordinate.inside(part) if type(coordinate) is Separable else part.value(coordinate)
            total = term if total is None else total + term
        return total

    def gradient(self, x: Vector) -> Vector:
        for part in self.parts:
            if not part.differentiable:
                raise Beyond
        return tuple([part.left_slope(coordinate) for part, coordinate in zip(self.parts, x, strict=True)])

    def subgradient(self, x: Vector, share: Number) -> Vector:
        """For a convex function. At a kink, `share` of the way from the slope on the left to that on the right."""
        pairs = zip(self.parts, x, strict=True)
        return tuple([(1 - share) * part.left_slope(c) + share * part.right_slope(c) for part, c in pairs])

    def minimizer(self, box: Box | None, share: Number) -> Vector:
        sides = box.sides if box else [(None, None)] * len(self.parts)
        return tuple([part.minimizer(*side, share) for part, side in zip(self.parts, sides, strict=True)])

    def prox(self, step: Number, x: Vector) -> Vector:
        return tuple([part.prox(step, c) for part, c in zip(self.parts, x, strict=True)])

    def measure(self, quality: Quality, exact: bool) -> Number:
        match quality:
            case "smoothness":
                return max(part.smoothness for part in self.parts)
            case "convexity":
                return min(part.convexity for part in self.parts)
            case "pl":
                return min(part.pl_constant for part in self.parts)
            case "steepness":
                return root(sum([part.steepness * part.steepness for part in self.parts], ZERO), exact)
            case "differentiable":
                return ZERO if all(part.differentiable for part in self.parts) else -ONE

    def infimum(self) -> Number:
        return sum([part.infimum for part in self.parts], ZERO)


@dataclass(frozen=True)
class Box:
    """A product of closed intervals, none of them empty; None is an infinite end."""

    sides: list[tuple[Number | None, Number | None]]

    def project(self, x: Vector) -> Vector:
        point = []
        for (low, high), coordinate in zip(self.sides, x, strict=True):
            raised = coordinate if low is None else larger(low, coordinate)
            point.append(raised if high is None else smaller(high, raised))
        return tuple(point)

    def vertex(self, cost: Vector) -> Vector:
        if any(low is None or high is None for low, high in self.sides):
            raise Beyond
        return tuple([where_positive(c, low, high) for c, (low, high) in zip(cost, self.sides, strict=True)])


@dataclass(frozen=True)
class Operator:
    """x ↦ matrix·(x − centre), plus the gradient of `bend` if there is one."""

    matrix: list[Vector]
    centre: Vector
    bend: Separable | None = None

    def apply(self, x: Vector) -> Vector:
        shifted = tuple([a - b for a, b in zip(x, self.centre, strict=True)])
        image = tuple([dot(row, shifted) for row in self.matrix])
        return tuple([a + b for a, b in zip(image, self.bend.gradient(x), strict=True)]) if self.bend else image


@dataclass(frozen=True)
class Table:
    """A sequence or family that is constant in each index before `first` and from `first + length - 1` on."""

    entries: list[Value]
    first: int
    length: int

    def position(self, index: tuple[int, ...]) -> int:
        position = 0
        for i in index:
            position = position * self.length + min(max(i - self.first, 0), self.length - 1)
        return position

    def at(self, index: tuple[int, ...]) -> Value:
        return self.entries[self.position(index)]
