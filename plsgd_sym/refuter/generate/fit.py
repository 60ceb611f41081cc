"""Finds a value of one unknown that meets given requirements, on their boundary if so asked.

Each requirement is modelled, from a few evaluations, as a quadratic in the unknown. The models only suggest values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import gmpy2
from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.chance import Outcomes
from plsgd_sym.refuter.exact.evaluate import Env
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import HALF, ONE, ZERO, Number, estimate, fraction, root, sign
from plsgd_sym.refuter.exact.relations import ACCEPTS
from plsgd_sym.refuter.exact.requirements import Requirement
from plsgd_sym.refuter.exact.world import World
from plsgd_sym.refuter.generate.choices import Share
from plsgd_sym.refuter.generate.probes import failing_probe, probes

_JUST_INSIDE = mpq(15, 16)
_LADDER = [mpq(x) for x in ("1/4", "4", "1/32", "32", "1/1024", "1024")]


class _Model(NamedTuple):
    """`0 op a·t² + b·t + c`, for t ≥ 0."""

    op: str
    a: Number
    b: Number
    c: Number

    def accepts(self, t: Number) -> bool:
        return ACCEPTS[self.op](sign((self.a * t + self.b) * t + self.c))

    def roots(self) -> list[Number]:
        if not self.a:
            return [-self.c / self.b] if self.b else []
        if (discriminant := self.b * self.b - 4 * self.a * self.c) < 0:
            return []
        radical = root(discriminant, exact=False)
        return [_rational((side * radical - self.b) / (2 * self.a)) for side in (-1, 1)]


def _rational(x: Number) -> Number:
    """The number itself, or a short fraction near an irrational one, the same in estimates and in exact work."""
    if type(x) is mpq:
        return x
    x = estimate(x)
    if not gmpy2.is_finite(x) or abs(gmpy2.get_exp(x)) > tuning.MOST_BINARY_DIGITS:
        raise NoValue
    scale = mpq(2) ** (-gmpy2.get_exp(x) if 1e-12 < abs(x) < 0.5 else 0)
    return mpq(fraction(mpq(x) * scale).limit_denominator(64)) / scale


class Ray:
    """Values `direction·t` of an unknown, for t ≥ 0; `place` puts one into the world."""

    def __init__(
        self,
        world: World,
        place: Callable[[Number], None],
        owned: list[Requirement],
        slopes: Mapping[Requirement, int],
        depth: Callable[[Requirement], int],
        direction: int,
    ) -> None:
        self.world, self.place, self.owned, self.slopes = world, place, owned, slopes
        self.depth, self.direction = depth, direction
        self.models: list[_Model] = []
        self.evaluations = 0
        # Where nothing bounds the unknown, a share is one of this.
        self.unit = ONE

    def solve(self, wish: Number | Share, whole: bool = False) -> bool:
        for requirement in self.owned:
            if requirement in self.slopes or isinstance(wish, Share):
                self._learn(requirement, probes(requirement, self.world.dimension, 1)[0])
        tried: list[Number] = []
        while len(tried) < tuning.VALUES_TRIED:
            suggested = (mpq(rounded(t)) for t in self._suggestions(wish) for rounded in (gmpy2.floor, gmpy2.ceil))
            candidates = suggested if whole else self._suggestions(wish)
            t = next((t for t in candidates if t not in tried and all(m.accepts(t) for m in self.models)), None)
            if t is None:
                return False
            tried.append(t)
            self.place(self.direction * t)
            for requirement in self.owned:
                self.evaluations += 1
                if (env := failing_probe(self.world, requirement, self.depth(requirement))) is not None:
                    self._learn(requirement, env)
                    break
            else:
                return True
        return False

    def _gap(self, requirement: Requirement, env: Env, t: Number) -> Number:
        self.place(self.direction * t)
        self.evaluations += 1
        world, comparison = self.world, requirement.comparisons[1]
        world.fuel = tuning.PROBE_FUEL
        sides = [pair for pair, _ in world.on_paths(lambda: comparison.sides(world, env), Outcomes())]
        if type(sides[0][0]) is tuple:
            return sum([(n + 1) * (b - a) for n, (a, b) in enumerate(zip(*sides[0], strict=True))], ZERO)
        return min(high - low for low, high in sides)

    def _learn(self, requirement: Requirement, env: Env) -> None:
        op = requirement.comparisons[1].op
        try:
            if requirement in self.slopes:
                slope = self.slopes[requirement] * self.direction
                self.models.append(_Model(op, ZERO, mpq(slope), _rational(self._gap(requirement, env, ZERO))))
            elif op != "!=" and (curve := self._curve(requirement, env)):
                self.models.append(_Model(op, *curve))
        except (NoValue, RecursionError):
            pass

    def _curve(self, requirement: Requirement, env: Env) -> tuple[Number, Number, Number] | None:
        gaps = [self._gap(requirement, env, mpq(t)) for t in (1, 2, 3)]
        for power in range(3):
            p, q, r = (gap * t**power for t, gap in enumerate(gaps[:3], 1))
            size = abs(p) + abs(q) + abs(r)
            if _vanishes(p - 2 * q + r, size):
                return (
                    (ZERO, mpq(sign(q - p)), _rational((2 * p - q) / abs(q - p)))
                    if sign(q - p)
                    else (ZERO, ZERO, mpq(sign(p)))
                )
            gaps += [self._gap(requirement, env, mpq(4))] if len(gaps) == 3 else []
            if _vanishes(gaps[3] * 4**power - 3 * r + 3 * q - p, size):
                a = (p - 2 * q + r) / 2
                return mpq(sign(a)), _rational((q - p - 3 * a) / abs(a)), _rational((2 * p - q + 2 * a) / abs(a))
        return None

    def _suggestions(self, wish: Number | Share) -> Iterator[Number]:
        if not isinstance(wish, Share):
            yield wish
        ends = sorted({ZERO, *(t for model in self.models for t in model.roots() if t > 0)})
        cells = [(low, high) for low, high in pairwise([*ends, None])]
        cells = [cell for cell in cells if all(model.accepts(_within(*cell, HALF)) for model in self.models)]
        if cells:
            low, high = cells[0][0], cells[-1][1]
            share = wish.of_range if isinstance(wish, Share) else ZERO if high and wish < low else ONE
            yield _within(low, high, share) * (ONE if low or high else self.unit)
            yield _within(
                low, high, HALF if not isinstance(wish, Share) else _JUST_INSIDE if share else 1 - _JUST_INSIDE
            )
            yield from (_within(*cell, HALF) for cell in cells)
        yield from ends[1:]
        for factor in _LADDER if cells else ():
            yield _within(low, high, factor) if factor < 1 else low + factor
        yield ZERO


def _within(low: Number, high: Number | None, share: Number) -> Number:
    if high is not None:
        return low + share * (high - low)
    return (low or ONE) / share if share else low


def _vanishes(x: Number, size: Number) -> bool:
    return not x if type(x) is mpq else bool(abs(estimate(x)) <= 1e-9 * estimate(size))
