"""Seeded floating-point runs of a candidate's iteration. They illustrate; they decide nothing."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from gmpy2 import mpfr, mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.chance import Key
from plsgd_sym.refuter.exact.evaluate import Code, Env
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import Number, Value, bits, dot
from plsgd_sym.refuter.exact.world import Index, World, average
from plsgd_sym.terms.walk import Symbol, is_vector


@lru_cache(maxsize=1 << 16)
def _outcome(seed: int, name: str, index: Index) -> float:
    return Random(f"{seed} {name} {index}").random()


class Trajectory(World):
    """Follows one path. `E` is the mean over `fellows`; a conditional mean is estimated by the value on the path."""

    def __init__(self, world: World, chosen: dict[Symbol, Value], seed: int) -> None:
        super().__init__(world.laws, world.dimension, dict(chosen), world.choose, exact=False)
        self.seed = seed
        self.fellows = [self]
        self.means: dict[Any, Value] = {}

    def alone(self) -> Trajectory:
        """From now on `E` is the value on this path. Only the points of the path are not computed again."""
        self.fellows, self.means = [self], {}
        points = {key for key, rules in self.laws.rules.items() if all(is_vector(rule.target) for rule in rules)}
        self.memory.keep(lambda entry: entry[0] in points)
        return self

    def bounded(self, value: Value) -> Value:
        if type(value) is tuple:
            return tuple(map(self.bounded, value))
        if abs(value) > tuning.DIVERGED:
            raise OverflowError
        if type(value) is mpq and bits(value) <= tuning.EXACT_BITS_IN_A_RUN:
            return value
        return mpfr(float(value))

    def drawn(self, key: Symbol, index: Index) -> Number:
        low, high = self.range_of(key, index)
        share = _outcome(self.seed, key[0], index)
        if chances := self.chances_of(key, index):
            totals = accumulate(chance for _, chance in chances)
            return mpq(next(value for (value, _), total in zip(chances, totals, strict=True) if share < total))
        return mpq(low + int(share * (high - low + 1)))

    def mean(self, body: Code, step: Any, env: Env) -> Value:
        if step is not None:
            return body(self, env)
        key = body, tuple(env.items())
        if key not in self.means:
            for run in self.fellows:
                run.fuel = tuning.RUN_FUEL
            self.means[key] = average([(body(run, env), 1) for run in self.fellows])
        return self.means[key]

    def mean_given(self, key: Key, body: Code, terms: list[Code], step: Any, env: Env) -> Value:
        return body(self, env)

    def assign(self, key: Symbol, value: Value) -> None:
        super().assign(key, value)
        self.means.clear()

    def measure(self, code: Callable[[World, Env], Value], env: Env) -> float:
        """A scalar, or the length of a vector; nan if there is none, and infinite once the run has diverged."""
        self.fuel = tuning.RUN_FUEL
        try:
            value = code(self, env)
            return math.sqrt(dot(value, value)) if type(value) is tuple else float(value)
        except (NoValue, RecursionError, ValueError):
            return math.nan
        except OverflowError:
            return math.inf


def ensemble(world: World, chosen: dict[Symbol, Value], seeds: range) -> list[Trajectory]:
    runs = [Trajectory(world, chosen, seed) for seed in seeds]
    for run in runs:
        run.fellows, run.means = runs, runs[0].means
    return runs
