"""Builds a candidate instance from genes, fitting each choice to the requirements that it completes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.matrices import identity
from plsgd_sym.refuter.exact.nodes import Measure
from plsgd_sym.refuter.exact.numbers import ONE, ZERO, Number, Value, estimate
from plsgd_sym.refuter.exact.objects import Operator, Separable, Table
from plsgd_sym.refuter.exact.requirements import Requirement
from plsgd_sym.refuter.exact.world import World, value_in
from plsgd_sym.refuter.generate import shapes
from plsgd_sym.refuter.generate.choices import Gene, Genome, Pool, Share, numbers
from plsgd_sym.refuter.generate.designs import AXIS, SIDE, WEIGHT, role_of
from plsgd_sym.refuter.generate.fit import Ray
from plsgd_sym.refuter.generate.plan import FITTED, Plan, PlanStep
from plsgd_sym.refuter.generate.probes import failing_probe, survives_distant_points
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import Symbol, symbol

DIMENSION = ("", "dimension")
_TIED = "1 1 2 1/2 @1/2 @1/2 @1 @1 @1 @1 @1 @1 @1 @1 3 4 1/4 0 @3/4 @1/4 10 1/10 @0 @9/10 @1/20"
_UNTIED = "1 1 2 2 1/2 1/2 1/2 3 4 1/4 1/4 3/4 0 10 1/10 @1/2 @1 @0"
_NEGATIVE = " -1 -1 -2 -1/2 -1/2 -3 -1/4 -10"
# By whether a number is tied to other symbols, and whether it is never negative.
_NUMBERS = {
    (True, True): numbers(_TIED, tight="@1"),
    (True, False): numbers(_TIED + _NEGATIVE, tight="@1"),
    (False, True): numbers(_UNTIED),
    (False, False): numbers(_UNTIED + _NEGATIVE),
}
_UNITS = numbers("1 2 1/2 4 4 1/4 1/4 9 1/9")
_SIZES = numbers("0 1 -1 1/2 -1/2 @1 @1 @1 @1 @-1 @-1 @-1 @-1 @1/2 2 -2 4 -10 @9/10", tight="@1 @-1")
_NATURALS = numbers("0 0 1 1 1 2 2 2 2 3 3 4 5 8", scales=False)
_COUNTS = numbers("1 2 2 2 2 2 2 3 3 4", scales=False)
_LOOSENESS = numbers("1 1 1 2 4", scales=False, tight="1")
_KNOBS = {
    "share": numbers("0 1 1/2", scales=False),
    "profile": numbers("1 1 1 1 1 0 0 1/2 1/2 1/4", scales=False, tight="1"),
    "slack": numbers("0 0 0 0 1 1 2 1/2 1/4 10", tight="0"),
    "rate": numbers("1/2 1/2 1 2 1/4 3/4 9/10", scales=False),
    WEIGHT: numbers("1 1 1 2 2 3 4", scales=False),
    "direction": numbers("1 1 1 1 0 -1", scales=False),
}
_DIMENSIONS = Pool([1, 1, 1, 1, 1, 2, 2, 2, 3], tight=[1, 1, 1, 2])
_ORDERS = Pool([0] * 8 + [1, 1, 2, 3, 4, 5], tight=[0, 0, 0, 0, 1])
_LENGTHS = Pool([1, 2, 2, 3, 3, 4, 4])
_SHORT = Pool([1, 1, 1, 2, 2, 3])
_MEMBERS = Pool([1, 2, 2, 3, 3])


class Candidate:
    """A world that has passed some probes of every requirement, once `fit` has returned True."""

    def __init__(self, plan: Plan, genome: Genome, exact: bool) -> None:
        self.plan, self.genome = plan, genome
        self.dimension: int = genome(DIMENSION, _DIMENSIONS)
        self.world = World(plan.theory.laws, self.dimension, {}, self._unconstrained, exact)
        self.extras: dict[tuple[Symbol, str], Value] = {}
        self.work = 0
        # The genes that the hypotheses needed, as against those of symbols that only a claim mentions.
        self.built_from: dict[Gene, Pool] = {}

    def fit(self) -> bool:
        steps = self.plan.steps(self.genome(("", "order"), _ORDERS))
        self.world.chosen.update({symbol(step.named): ZERO for step in steps if role_of(step.named.name) in FITTED})
        return self._meets(self.plan.closed) and all(map(self._take, steps))

    def passes_more_probes(self) -> bool:
        """Follows the iteration further, and tries points at the knots of functions and far away."""
        world, depth = self.world, 3 if self.plan.theory.draws else 12
        return all(failing_probe(world, r, depth) is None for r in self.plan.quantified) and all(
            survives_distant_points(world, r) for r in self.plan.theory.requirements if r.points
        )

    def _depth(self, requirement: Requirement) -> int:
        return 2 if requirement in self.plan.stepwise else 1 + tuning.MOST_MEMBERS

    def _meets(self, requirements: list[Requirement]) -> bool:
        self.work += len(requirements)
        return all(failing_probe(self.world, r, self._depth(r)) is None for r in requirements)

    def _solve(self, step: PlanStep, value: Callable[[Number], Value], wish: Any, slopes: bool = False) -> bool:
        key = symbol(step.named)
        is_natural = step.is_number and isinstance(step.named, t.Var) and step.named.sort is t.Sort.NATURAL
        size = wish.of_range if isinstance(wish, Share) else wish
        first = -1 if size < 0 else 1
        for direction in (1,) if is_natural or step.never_negative else (first, -first):
            line = Ray(
                self.world,
                lambda x: self.world.assign(key, value(x)),
                step.owned,
                step.slopes if slopes else {},
                self._depth,
                direction,
            )
            if slopes and isinstance(wish, Share) and not is_natural:
                line.unit = self.genome((step.named.name, "unit"), _UNITS)
            solved = line.solve(Share(abs(size)) if isinstance(wish, Share) else abs(size), is_natural)
            self.work += line.evaluations
            if solved:
                return True
        return False

    def _take(self, step: PlanStep) -> bool:
        named, key = step.named, symbol(step.named)
        if step.is_number and role_of(named.name) not in _KNOBS:
            assert isinstance(named, t.Var)
            pool = _SIZES if role_of(named.name) else _NUMBERS[step.is_tied, step.never_negative]
            if named.sort is t.Sort.NATURAL:
                pool = _COUNTS if key in self.plan.counts else _NATURALS
            return self._solve(step, lambda x: x, self.genome((named.name, "value"), pool), slopes=True)
        for attempt in range(tuning.REDRAWS if self.genome.is_fresh else 1):
            if attempt:
                self.genome.draw_again(named.name)
            self.world.assign(key, drawn := self._draw(named, step.kind))
            if self._meets(step.owned) or self._adjust(step, drawn):
                return True
        return False

    def _adjust(self, step: PlanStep, drawn: Value) -> bool:
        """Moves what was drawn, along one line after another, until it fits."""
        is_natural = isinstance(step.named, t.Var) and step.named.sort is t.Sort.NATURAL
        if step in self.plan.rigid or role_of(step.named.name) or is_natural:
            return False
        first = drawn.entries[0] if isinstance(drawn, Table) else drawn
        if type(first) is tuple:
            axes = [tuple(mpq(c == axis) for c in range(self.dimension)) for axis in range(self.dimension)]
            origin, *landmarks = shapes.landmarks(self.world)
            for point in (*landmarks, *(axes if self.dimension > 1 else ()), origin):
                self.world.assign(symbol(step.named), _with_first(drawn, point))
                if self._meets(step.owned):
                    return True
        return any(self._solve(step, line, Share(ONE)) for line in _lines(drawn))

    def _unconstrained(self, named: t.Var | t.Fn, kind: str) -> Value:
        key = symbol(named), named.sort if isinstance(named, t.Var) else self.plan.kinds.get(symbol(named), kind)
        if key not in self.extras:
            self.extras[key] = self._draw(named, key[1])
        return self.extras[key]

    def _draw(self, named: t.Var | t.Fn, kind: str) -> Value:
        arity = len(named.index)
        if not arity:
            return self._draw_one(named, kind, (named.name,))
        if symbol(named) in self.plan.member_constants:
            return self._best_constants(named.name, *self.plan.member_constants[symbol(named)])
        if role_of(named.name) == AXIS:
            return Table([*identity(self.dimension)], 1, self.dimension)
        if role_of(named.name) == SIDE:
            return Table([-ONE, ONE], 0, 2)
        first, length = self._extent(named)
        length = length if arity <= 3 else 1
        entries = [self._draw_one(named, kind, (named.name, arity, n)) for n in range(length**arity)]
        return Table(entries, first, length)

    def _best_constants(self, name: str, index: t.Var, best: Measure) -> Table:
        first, length = self._extent(best.fn)
        entries = []
        for n in range(length):
            try:
                [value, *_] = value_in(self.world, best, {index.name: mpq(first + n)}, tuning.PROBE_FUEL)
            except NoValue:
                value = ONE
            looseness = self.genome((name, n, "looseness"), _LOOSENESS)
            value = value if type(value) is mpq and value > 0 else mpq(int(estimate(abs(value))) + 1)
            entries.append(value * looseness if best.quality in ("smoothness", "steepness") else value / looseness)
        return Table(entries, first, length)

    def _extent(self, named: t.Var | t.Fn) -> tuple[int, int]:
        key, theory = symbol(named), self.plan.theory
        floor = theory.laws.floors.get(key, 0)
        if isinstance(named, t.Fn) or role_of(named.name) == WEIGHT:
            counts = [int(self.world.chosen[count]) for count in self.plan.counts if count in self.world.chosen]
            members = max(counts) if counts else self.genome((named.name, "length"), _MEMBERS)
            return self.plan.first_member, max(min(members, tuning.MOST_MEMBERS if key[1] == 1 else 2), 1)
        starts = [rule.slots[0].first for rule in theory.rules.get(key, ()) if key[1] == 1 and rule.slots[0].var]
        if starts:
            return floor, min(max(starts[0] - floor, 1), 4)
        is_short = key[1] > 1 or role_of(named.name)
        return floor, self.genome((named.name, "length"), _SHORT if is_short else _LENGTHS)

    def _draw_one(self, named: t.Var | t.Fn, kind: str, gene: Gene) -> Value:
        genome, dimension = self.genome, self.dimension
        if isinstance(named, t.Var):
            pool = _KNOBS.get(role_of(named.name), _NATURALS if named.sort is t.Sort.NATURAL else shapes.POINTS)
            if named.sort is t.Sort.VECTOR:
                return tuple([genome((*gene, axis), pool) for axis in range(dimension)])
            return genome((*gene, "number"), pool)
        if kind == "closed convex set":
            return shapes.draw_box(genome, gene, dimension)
        if kind in ("map", "linear map"):
            return shapes.draw_operator(genome, gene, dimension, kind == "linear map")
        classes = (
            table.get(symbol(named), frozenset()) for table in (self.plan.needed_classes, self.plan.favoured_classes)
        )
        return shapes.draw_function(genome, gene, dimension, shapes.shape_pool(*classes))


def _with_first(drawn: Value, value: Value) -> Value:
    return replace(drawn, entries=[value, *drawn.entries[1:]]) if isinstance(drawn, Table) else value


def _lines(drawn: Value) -> Iterator[Callable[[Number], Value]]:
    """Families of values like the one drawn, each with one parameter."""
    if isinstance(drawn, Table):
        if not isinstance(drawn.entries[0], Separable | Operator):
            for line in _lines(drawn.entries[0]) if drawn.length > 1 else ():
                yield lambda x, line=line: _with_first(drawn, line(x))  # type: ignore[misc]
        for lines in zip(*map(_lines, drawn.entries), strict=True):
            yield lambda x, lines=lines: replace(drawn, entries=[line(x) for line in lines])  # type: ignore[misc]
    elif isinstance(drawn, Separable):
        yield lambda x: drawn + x
        yield lambda x: drawn * x
    elif isinstance(drawn, Operator):
        rows = list(enumerate(drawn.matrix))
        yield lambda x: replace(drawn, matrix=[tuple(a * x for a in row) for _, row in rows])
        yield lambda x: replace(drawn, matrix=[tuple(a + x * (i == j) for j, a in enumerate(row)) for i, row in rows])
    elif type(drawn) is tuple:
        for axis in range(len(drawn)):
            yield lambda x, axis=axis: (*drawn[:axis], x, *drawn[axis + 1 :])  # type: ignore[misc]
        yield lambda x: tuple(c * x for c in drawn)
    elif type(drawn) is mpq:
        yield lambda x: x
