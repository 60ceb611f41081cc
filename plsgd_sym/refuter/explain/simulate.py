"""Both sides of a claim along its iteration, on an instance that meets its hypotheses and makes a telling picture."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from types import MappingProxyType

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.evaluate import Env
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import Value
from plsgd_sym.refuter.exact.problem import ExactProblem, problem_of
from plsgd_sym.refuter.exact.translation import context_of, translated
from plsgd_sym.refuter.exact.world import World, value_in
from plsgd_sym.refuter.explain import display
from plsgd_sym.refuter.explain.describe import Description
from plsgd_sym.refuter.explain.runs import Trajectory, ensemble
from plsgd_sym.refuter.generate.build import Candidate
from plsgd_sym.refuter.generate.choices import Genome, Namer
from plsgd_sym.refuter.generate.designs import role_of
from plsgd_sym.refuter.generate.probes import failing_probe
from plsgd_sym.refuter.generate.stock import Stock, established
from plsgd_sym.refuter.generate.trials import point_of
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.walk import Symbol, free, size, subtrees, symbol

Overrides = Mapping[t.Var, float]
Series = tuple[float, ...]
# An instance's appeal and parameters. Instances that agree in these differ only in what no run shows.
_Looks = tuple[float, Series]
_UNCHANGED: Overrides = MappingProxyType({})
_AUDITION_STEPS, _AUDITION_RUNS = (1, 2, 6, 16, 24), 3


@dataclass(frozen=True)
class Trace:
    """Both sides of a claim along its index, as means over runs; nan where undefined."""

    indices: tuple[int, ...]
    left: Series
    right: Series
    # A few single runs, without the expectations; none for a side that is the same on all.
    left_runs: tuple[Series, ...]
    right_runs: tuple[Series, ...]
    # Whether the hypotheses still pass their probes with the overridden values.
    admissible: bool
    # The standard errors of `left`; none if it is the same on all runs.
    left_errors: Series = ()


class Simulator:
    def __init__(self, problem: ExactProblem, index: t.Var, candidate: Candidate, seed: int) -> None:
        self.index = index
        self._problem, self._candidate, self._seed = problem, candidate, seed
        self._env = point_of(Genome(0, Namer()), problem.variables, candidate)
        self._sides = [problem.comparison.low_code, problem.comparison.high_code][
            :: -1 if problem.comparison.flipped else 1
        ]

    @cached_property
    def parameters(self) -> dict[t.Var, float]:
        """The real numbers that were chosen, and so can be overridden."""
        world = self._candidate.world
        values = {step.named: world.chosen[symbol(step.named)] for step in self._candidate.plan.steps(0)}
        values |= {var: self._env[var.name] for var, _ in self._problem.variables}
        reals = [x for x in values if isinstance(x, t.Var) and x.sort is t.Sort.REAL and not x.index]
        return {var: float(values[var]) for var in reals if not role_of(var.name)}

    @cached_property
    def givens(self) -> tuple[t.Text, ...]:
        own = [display.equation(var, self._env[var.name]) for var, _ in self._problem.variables if var != self.index]
        chosen = Description(self._candidate, self._problem.statement, omit=self.index).givens()
        return tuple(map(display.readable, (*chosen, *own)))

    def _overridden(self, overrides: Overrides) -> tuple[dict[Symbol, Value], Env]:
        values = {var: mpq(Fraction(f"{value:.12g}")) for var, value in overrides.items()}
        chosen = self._candidate.world.chosen | {symbol(var): value for var, value in values.items()}
        return chosen, self._env | {var.name: value for var, value in values.items() if var.name in self._env}

    def value(self, expr: t.Expr, overrides: Overrides = _UNCHANGED) -> float | None:
        chosen, env = self._overridden(overrides)
        try:
            [value, *others] = value_in(self._world_with(chosen), expr, env, tuning.SIMULATION_FUEL)
        except NoValue:
            return None
        return None if others or type(value) is tuple else float(value)

    def _world_with(self, chosen: dict[Symbol, Value]) -> World:
        world = self._candidate.world
        return World(world.laws, world.dimension, chosen, world.choose, exact=False)

    def run(self, steps: int = 40, runs: int = 32, overrides: Overrides = _UNCHANGED) -> Trace:
        """The instance and the draws are the same whatever the overrides."""
        chosen, env = self._overridden(overrides)
        world, indices = self._candidate.world, tuple(range(steps + 1))
        seeds = range(self._seed * runs, (self._seed + 1) * runs if world.laws.draws else self._seed * runs + 1)
        left, right = self.means(together := ensemble(world, chosen, seeds), env, indices)
        singles = [self.means([run.alone()], env, indices) for run in together] if len(seeds) > 1 else []
        shown = [tuple(single[side] for single in singles) for side in (0, 1)]
        left_runs, right_runs = (series if len(set(map(repr, series))) > 1 else () for series in shown)
        errors = tuple(map(_standard_error, zip(*left_runs, strict=True)))
        probed = self._world_with(chosen)
        admissible = all(failing_probe(probed, r, 3) is None for r in self._candidate.plan.theory.requirements)
        return Trace(
            indices, left, right, left_runs[: tuning.RUNS_KEPT], right_runs[: tuning.RUNS_KEPT], admissible, errors
        )

    def means(self, runs: list[Trajectory], env: Env, indices: tuple[int, ...]) -> tuple[Series, Series]:
        timing, comparison = self._candidate.plan.theory.timing, self._problem.comparison
        trees = [comparison.low, comparison.high][:: -1 if comparison.flipped else 1]
        readers = [runs if timing.is_random(tree) else runs[:1] for tree in trees]
        left: list[float] = []
        right: list[float] = []
        for i in indices:
            if self.index.name in env:
                env = env | {self.index.name: mpq(i)}
            else:
                for run in runs:
                    run.assign(symbol(self.index), mpq(i))
            for series, code, some in zip((left, right), self._sides, readers, strict=True):
                series.append(sum(run.measure(code, env) for run in some) / len(some))
        return tuple(left), tuple(right)

    def appeal(self) -> float:
        """High if the smaller side falls by a few decades, not all at once, near its bound and with visible noise.

        A short description counts too.
        """
        world = self._candidate.world
        runs = ensemble(world, world.chosen, range(_AUDITION_RUNS if world.laws.draws else 1))
        low, high = self.means(runs, self._env, _AUDITION_STEPS)[:: -1 if self._problem.comparison.flipped else 1]
        if not all(map(math.isfinite, (*low, *high))):
            return -math.inf
        if min(*low, *high) <= 1e-12:
            return -50.0 + len(set(low))
        early, middle, late = (math.log10(low[i] / low[j]) for i, j in ((0, 1), (1, 2), (2, 4)))
        slack = sum(abs(math.log10(b / a)) for a, b in zip(low, high, strict=True)) / len(low)
        appeal = min(middle, 0.7) + min(late, 1.0) - 2 * max(abs(early) - 0.3, 0) - max(late - 3, 0) - slack / 2
        # A run that starts at the solution rises before it falls.
        appeal -= 2 * (self.means(runs, self._env, (0,))[self._problem.comparison.flipped][0] < low[0])
        if world.laws.draws:
            singles = [self.means([Trajectory(world, world.chosen, seed)], self._env, (12,)) for seed in range(3)]
            ends = [single[self._problem.comparison.flipped][0] for single in singles]
            spread = (max(ends) - min(ends)) / (abs(max(ends)) or 1)
            appeal += (3 * min(4 * spread, 1) if math.isfinite(spread) else 0) - 2 * max(late - 1.5, 0)
        length = sum(1 if isinstance(part, str) else size(part) for text in self.givens for part in text)
        return appeal - length / 80


def _standard_error(values: Series) -> float:
    mean = sum(values) / len(values)
    return math.hypot(*(value - mean for value in values)) / math.sqrt(len(values) * (len(values) - 1))


def _index_of(statement: t.Prop) -> t.Var | None:
    """The natural that counts steps: one in the index of a sequence, else in the limit of a sum or an exponent."""
    parts = list(subtrees(statement))
    places = [part.index[0] for part in parts if isinstance(part, t.Var) and part.index]
    places += [part.high for part in parts if isinstance(part, t.Big)]
    places += [part.exponent for part in parts if isinstance(part, t.Pow)]
    found = (x for place in (*places, statement) for x in subtrees(place) if isinstance(x, t.Var) and not x.index)
    return next((var for var in found if var.sort is t.Sort.NATURAL and var in free(statement)), None)


def simulator(
    statement: t.Prop, context: Context, seed: int = 0, flaws: Callable[[Simulator], float] = lambda _: 0
) -> Simulator | None:
    """None if the claim has no iteration index, or no instance of its hypotheses is found.

    `flaws` is taken off the appeal. It may be costly, so it is asked only about instances that are in the lead.
    """
    try:
        problem = problem_of(translated(statement, context), context_of(context))
        stock = Stock(problem.context)
    except NoValue:
        return None
    if (index := _index_of(problem.statement)) is None or not isinstance(problem.statement, t.Rel):
        return None
    if symbol(index) in stock.theory.draws:
        return None

    def judged(candidate: Candidate) -> tuple[_Looks, Candidate]:
        instance = Simulator(problem, index, candidate, seed)
        return (instance.appeal(), tuple(instance.parameters.values())), candidate

    found, rng = (
        [judged(candidate) for candidate in stock.candidates(tuning.SIMULATION_CANDIDATES, tuning.SIMULATION_WORK)],
        Random(seed),
    )
    inspected: dict[_Looks, float] = {}

    def worth(pair: tuple[_Looks, Candidate]) -> float:
        is_late = len(inspected) >= tuning.MOST_INSPECTED
        return pair[0][0] - inspected.get(pair[0], max(inspected.values()) + 1 if is_late else 0)

    def leader() -> Candidate:
        while (best := max(reversed(found), key=worth))[0] not in inspected and len(inspected) < tuning.MOST_INSPECTED:
            inspected[best[0]] = flaws(Simulator(problem, index, best[1], seed)) if best[0][0] > -math.inf else 0
        return best[1]

    for _ in range(tuning.VARIATIONS if found else 0):
        genome = leader().genome
        genes = rng.sample(list(genome.pools), min(2, len(genome.pools)))
        varied = stock.build(genome.changed({gene: rng.choice(genome.pools[gene].values) for gene in genes}))
        if varied and varied.passes_more_probes():
            found.append(judged(varied))
    for rank in range(len(found)):
        candidate = leader()
        (appeal, _), _ = found.pop([other for _, other in found].index(candidate))
        # Where the leaders cannot be established, those like them cannot either.
        is_tried = appeal > -math.inf and (rank < tuning.FINALISTS or rank % tuning.FINALISTS == 0)
        if is_tried and (exact := stock.exactly(candidate)) and established(exact):
            return Simulator(problem, index, candidate, seed)
    return None
