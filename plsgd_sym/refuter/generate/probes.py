"""Tests a requirement at a few values of its variables. This filters candidates; it establishes nothing."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.chance import Draw, Outcomes
from plsgd_sym.refuter.exact.establish import meets
from plsgd_sym.refuter.exact.evaluate import Env
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import Number
from plsgd_sym.refuter.exact.objects import Operator, Separable, Table
from plsgd_sym.refuter.exact.requirements import Requirement
from plsgd_sym.refuter.exact.world import World
from plsgd_sym.terms import tree as t

# Each row gives the first, second, ... bound point; near and far, since a class constant may bind in either place.
_PLACES = [
    [mpq(x) for x in row]
    for row in (("1", "-2", "3"), ("90", "0", "-1"), ("-70", "-90", "5"), ("1/8", "-1/8", "0"), ("-1", "1/2", "2"))
]


_DISTANT = [mpq(10**9), mpq(10**9 + 1), mpq(1, 10**6), mpq(0), mpq(-1, 10**6), mpq(-(10**9))]


def failing_probe(world: World, requirement: Requirement, depth: int) -> Env | None:
    """Where it fails. Running out of fuel after the first probe is no failure."""
    envs = probes(requirement, world.dimension, depth)
    if requirement.points and (places := knots(world)):
        envs = envs + _through(requirement, world.dimension, envs[0], places)
    return _first_failure(world, requirement, envs)


def survives_distant_points(world: World, requirement: Requirement) -> bool:
    envs = _through(requirement, world.dimension, probes(requirement, world.dimension, 1)[0], _DISTANT)
    return _first_failure(world, requirement, envs) is None


class _Path(Outcomes):
    """A single path, on which each draw falls by a rule."""

    __slots__ = ("stride",)

    def __init__(self, stride: int) -> None:
        super().__init__()
        self.stride = stride

    def first_outcome(self, draw: Draw) -> int:
        return -(1 + self.stride * len(self.made) // 2) % draw.size if self.stride else 0


def survives_long_paths(world: World, requirement: Requirement) -> bool:
    """Follows two paths far, where `failing_probe` follows all for a few steps."""
    premises, conclusion = requirement.comparisons
    envs = (
        probes(requirement, world.dimension, tuning.LONG_PATH)
        if len(requirement.naturals) == 1 and not requirement.points
        else []
    )
    for stride in (0, 1) if world.laws.draws else (0,):
        world.fuel, world.frame = 4 * tuning.PROBE_FUEL, _Path(stride)
        try:
            if not all(conclusion.holds(world, env) for env in envs if all(p.holds(world, env) for p in premises)):
                return False
        except (NoValue, RecursionError):
            return world.fuel < 0
    return True


def _first_failure(world: World, requirement: Requirement, envs: list[Env]) -> Env | None:
    for number, env in enumerate(envs):
        try:
            if not meets(world, requirement, env):
                return env
        except (NoValue, RecursionError):
            return None if number and world.fuel < 0 else env
    return None


def knots(world: World) -> list[Number]:
    members = [x for value in world.chosen.values() for x in (value.entries if type(value) is Table else [value])]
    functions = [x.bend if type(x) is Operator else x for x in members]
    return sorted({knot for x in functions if type(x) is Separable for part in x.parts for knot in part.knots})[:6]


def _through(requirement: Requirement, dimension: int, indices: Env, places: list[Number]) -> list[Env]:
    """The first point at each place in turn, and the others at the places after it."""
    envs = []
    for start in range(len(places)):
        env = dict(indices)
        for position, var in enumerate(requirement.points, start):
            x = places[position % len(places)]
            env[var.name] = (x,) * dimension if var.sort is t.Sort.VECTOR else x
        envs.append(env)
    return envs


@lru_cache(maxsize=1 << 12)
def probes(requirement: Requirement, dimension: int, depth: int) -> list[Env]:
    names = [var.name for var, _ in requirement.naturals]
    counts = [depth if position == 0 else 2 for position in range(len(names))]
    ranges = [range(first, first + count) for (_, first), count in zip(requirement.naturals, counts, strict=True)]
    indices = [dict(zip(names, map(mpq, values), strict=True)) for values in product(*ranges)]
    return [index | points for index in indices for points in _points(requirement.points, dimension)]


def _points(points: tuple[t.Var, ...], dimension: int) -> list[Env]:
    found: list[Env] = []
    for number, row in enumerate(_PLACES):
        # Along each axis alone, and along none.
        for axis in [*range(dimension), None] if dimension > 1 and number < 2 else [None]:
            env = {}
            for position, var in enumerate(points):
                x = row[position % len(row)]
                vector = tuple(
                    x * (c == axis) if axis is not None else row[(position + c) % 3] for c in range(dimension)
                )
                env[var.name] = vector if var.sort is t.Sort.VECTOR else x
            found.append(env)
    return found if points else [{}]
