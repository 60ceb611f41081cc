"""Separable quadratics, whose classes, constants and minimizers are known exactly."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from benchmarks.models.chance import NoValue
from benchmarks.models.story import Story
from benchmarks.models.terms import REAL, VECTOR, Symbol
from benchmarks.models.values import Number, Vector


@dataclass(frozen=True)
class Quadratic:
    curvature: Vector
    slope: Vector
    offset: Number

    def __add__(self, other: Quadratic) -> Quadratic:
        return Quadratic(self.curvature + other.curvature, self.slope + other.slope, self.offset + other.offset)

    def __rmul__(self, factor: Number) -> Quadratic:
        return Quadratic(factor * self.curvature, factor * self.slope, factor * self.offset)

    def __call__(self, x: Vector) -> Number:
        return Fraction(1, 2) * (self.gradient(x) + self.slope).dot(x) + self.offset

    def gradient(self, x: Vector) -> Vector:
        return Vector(self.curvature.first * x.first, self.curvature.second * x.second) + self.slope

    @property
    def smoothness(self) -> Number:
        return max(map(abs, self.curvature))

    @property
    def convexity(self) -> Number:
        return min(self.curvature)

    @property
    def minimizer(self) -> Vector:
        if self.convexity <= 0:
            raise NoValue
        return Vector(*(Fraction(-b) / a for a, b in zip(self.curvature, self.slope, strict=True)))


def quadratic(story: Story, is_convex: bool = True) -> Quadratic:
    curvature = Vector(story.pick(1, 2, 4) * (1 if is_convex else -1), story.pick(1, 2, 3))
    return Quadratic(curvature, story.arbitrary(VECTOR), story.arbitrary(REAL))


@dataclass(frozen=True)
class Function:
    """The symbols of a function or a family. The index, if any, is the first part of each."""

    name: Symbol
    at: Symbol
    gradient: Symbol
    least: Symbol


def function(story: Story, name: str, member: Callable[..., Quadratic]) -> Function:
    """`name` is `f`, or `f_{#0}` for a family."""
    point = "(#1)" if "#" in name else "(#0)"
    return Function(
        Symbol(name, REAL),
        story.fixed(name + point, REAL, lambda *parts: member(*parts[:-1])(parts[-1])),
        story.fixed(rf"\nabla {name}{point}", VECTOR, lambda *parts: member(*parts[:-1]).gradient(parts[-1])),
        story.fixed(
            story.pick(rf"\inf_{{\upsilon}} {name}(\upsilon)", rf"\inf {name}"),
            REAL,
            lambda *i: member(*i)(member(*i).minimizer),
        ),
    )
