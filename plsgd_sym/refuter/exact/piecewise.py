"""Continuous piecewise quadratics of one variable, with their exact minima and class constants."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from gmpy2 import mpq

from plsgd_sym.refuter.exact.failures import Beyond
from plsgd_sym.refuter.exact.numbers import HALF, ZERO, Number, Varying, larger, sign, smaller, where_positive

# (a, b, c) is a·x²/2 + b·x + c.
Piece = tuple[Number, Number, Number]
# A constant function is PL with every constant, so any number is a valid bound.
_PL_OF_A_CONSTANT = mpq(100)


def _value(piece: Piece, x: Number) -> Number:
    return (HALF * piece[0] * x + piece[1]) * x + piece[2]


class Piecewise:
    """`pieces[j]` holds between `knots[j - 1]` and `knots[j]`; neighbours agree at their knot."""

    def __init__(self, pieces: list[Piece], knots: list[Number] | None = None) -> None:
        self.pieces, self.knots = pieces, knots or []

    @staticmethod
    def bent(curvature: Number, bends: list[tuple[Number, Number, Number]]) -> Piecewise:
        """Starts with `curvature`; each bend, in order, is a knot, the next curvature and a jump of the slope."""
        pieces = [(curvature, ZERO, ZERO)]
        for knot, a, jump in bends:
            b = (pieces[-1][0] - a) * knot + pieces[-1][1] + jump
            pieces.append((a, b, _value(pieces[-1], knot) - _value((a, b, ZERO), knot)))
        return Piecewise(pieces, [bend[0] for bend in bends])

    def spans(self) -> Iterator[tuple[Piece, Number | None, Number | None]]:
        return zip(self.pieces, [None, *self.knots], [*self.knots, None], strict=True)

    def _by_cases(self, x: Number, values: list[Number]) -> Number:
        result = values[0]
        for knot, value in zip(self.knots, values[1:], strict=True):
            result = where_positive(x - knot, value, result)
        return result

    def value(self, x: Number) -> Number:
        if not self.knots:
            return _value(self.pieces[0], x)
        if isinstance(x, Varying):
            return self._by_cases(x, [_value(piece, x) for piece in self.pieces])
        return _value(self.pieces[bisect_left(self.knots, x)], x)

    def left_slope(self, x: Number) -> Number:
        if self.knots and isinstance(x, Varying):
            return self._by_cases(x, [a * x + b for a, b, _ in self.pieces])
        a, b, _ = self.pieces[bisect_left(self.knots, x)]
        return a * x + b

    def right_slope(self, x: Number) -> Number:
        if self.differentiable:
            return self.left_slope(x)
        if isinstance(x, Varying):
            return -self.after(-1, ZERO).left_slope(-x)
        a, b, _ = self.pieces[bisect_right(self.knots, x)]
        return a * x + b

    def after(self, scale: Number, shift: Number) -> Piecewise:
        """x ↦ self(scale·x + shift)."""
        if not sign(scale):
            return Piecewise([(ZERO, ZERO, self.value(shift))])
        pieces = [(p[0] * scale * scale, (p[0] * shift + p[1]) * scale, _value(p, shift)) for p in self.pieces]
        knots = [(knot - shift) / scale for knot in self.knots]
        return Piecewise(pieces, knots) if scale > 0 else Piecewise(pieces[::-1], knots[::-1])

    def times(self, factor: Number) -> Piecewise:
        return Piecewise([(a * factor, b * factor, c * factor) for a, b, c in self.pieces], self.knots)

    def plus(self, other: Piecewise) -> Piecewise:
        pieces: list[Piece] = []
        knots: list[Number] = []
        i = j = 0
        while True:
            p, q = self.pieces[i], other.pieces[j]
            pieces.append((p[0] + q[0], p[1] + q[1], p[2] + q[2]))
            if i == len(self.knots) and j == len(other.knots):
                return Piecewise(pieces, knots)
            order = 1 if i == len(self.knots) else -1 if j == len(other.knots) else sign(self.knots[i] - other.knots[j])
            knots.append(self.knots[i] if order <= 0 else other.knots[j])
            i, j = i + (order <= 0), j + (order >= 0)

    @cached_property
    def _jumps(self) -> list[int]:
        pairs = zip(self.knots, self.pieces, self.pieces[1:], strict=False)
        return [sign((q[0] - p[0]) * knot + q[1] - p[1]) for knot, p, q in pairs]

    @cached_property
    def differentiable(self) -> bool:
        return not any(self._jumps)

    def minimizers(self, low: Number | None = None, high: Number | None = None) -> list[Number]:
        """Some points of least value on an interval, in order; a flat stretch gives more than one."""
        points = []
        for (a, b, _), start, end in self.spans():
            start = low if start is None else start if low is None else larger(start, low)
            end = high if end is None else end if high is None else smaller(end, high)
            if start is not None and end is not None and start > end:
                continue
            if (start is None and (sign(a) or -sign(b)) < 0) or (end is None and (sign(a) or sign(b)) < 0):
                raise Beyond
            inner = -b / a if a > 0 else ZERO
            points += [point for point in (start, end) if point is not None]
            if (start is None or start < inner) and (end is None or inner < end):
                points.append(inner)
        values = [self.value(point) for point in points]
        least = min(values)
        return sorted(point for point, value in zip(points, values, strict=True) if not sign(value - least))

    def minimizer(self, low: Number | None, high: Number | None, share: Number) -> Number:
        """`share`, between 0 and 1, chooses among several. A symbolic slope needs a line or strong convexity."""
        a, b, _ = self.pieces[0]
        if not isinstance(b, Varying):
            points = self.minimizers(low, high)
            return points[int(share * (len(points) - 1))]
        if not self.knots and not sign(a) and low is not None and high is not None:
            return where_positive(b, low, where_positive(-b, high, NOTHING.minimizer(low, high, share)))
        if self.convexity <= 0:
            raise Beyond
        point = self._least_of([-slope / curvature for curvature, slope, _ in self.pieces])
        point = point if low is None else larger(low, point)
        return point if high is None else smaller(high, point)

    def _least_of(self, vertices: list[Number]) -> Number:
        """Where a strongly convex function with these knots is least, given the vertex of each piece."""
        result = vertices[0]
        for knot, vertex in zip(self.knots, vertices[1:], strict=True):
            result = where_positive(result - knot, larger(knot, vertex), result)
        return result

    @cached_property
    def infimum(self) -> Number:
        return self.value(self.minimizers()[0])

    @cached_property
    def smoothness(self) -> Number:
        if not self.differentiable:
            raise Beyond
        return max(abs(piece[0]) for piece in self.pieces)

    @cached_property
    def convexity(self) -> Number:
        """The largest constant of strong convexity, negative if the function is only weakly convex."""
        if -1 in self._jumps:
            raise Beyond
        return min(piece[0] for piece in self.pieces)

    @cached_property
    def steepness(self) -> Number:
        if sign(self.pieces[0][0]) or sign(self.pieces[-1][0]):
            raise Beyond
        slopes = [slope(knot) for knot in self.knots for slope in (self.left_slope, self.right_slope)]
        return max(map(abs, [self.pieces[0][1], *slopes]))

    @cached_property
    def pl_constant(self) -> Number:
        """On a piece, slope²/(2·gap) is monotone in the gap, so it is least at an end, a vertex or infinity."""
        if not self.differentiable:
            raise Beyond
        ratios = []
        for (a, b, c), start, end in self.spans():
            points = [point for point in (start, end) if point is not None]
            if len(points) < 2 and (sign(a) or sign(b) or sign(c - self.infimum)):
                ratios.append(a)
            if sign(a) and (start is None or start < -b / a) and (end is None or -b / a < end):
                points.append(-b / a)
            for x in points:
                if sign(gap := _value((a, b, c), x) - self.infimum):
                    ratios.append(HALF * (a * x + b) * (a * x + b) / gap)
        return min(ratios, default=_PL_OF_A_CONSTANT)

    def prox(self, step: Number, x: Number) -> Number:
        """For a convex function and a positive step: the z with x - z in step·∂f(z)."""
        if self.convexity < 0:
            raise Beyond
        return self._least_of([(x - step * b) / (1 + step * a) for a, b, _ in self.pieces])


NOTHING = Piecewise([(ZERO, ZERO, ZERO)])
