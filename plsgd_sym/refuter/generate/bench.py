"""A fixed set of candidates and points on which many versions of a claim are tried."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.chance import Outcomes
from plsgd_sym.refuter.exact.evaluate import Env
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import dot, estimate, root
from plsgd_sym.refuter.exact.relations import Comparison, order
from plsgd_sym.refuter.generate.build import Candidate
from plsgd_sym.refuter.generate.choices import Genome, Namer
from plsgd_sym.refuter.generate.stock import Stock, established
from plsgd_sym.refuter.generate.trials import Trial, Variables, outcome_of, point_of


@dataclass(eq=False)
class Column:
    candidate: Candidate
    point: Genome
    _envs: dict[Variables, Env] = field(default_factory=dict)

    def env(self, variables: Variables) -> Env:
        if (env := self._envs.get(variables)) is None:
            env = self._envs[variables] = point_of(self.point, variables, self.candidate)
        return env

    def margin(self, comparison: Comparison, variables: Variables) -> float | None:
        world, env = self.candidate.world, self.env(variables)
        world.fuel = tuning.BENCH_FUEL
        try:
            paths = world.on_paths(lambda: comparison.sides(world, env), Outcomes())
            margins = []
            for (low, high), _ in paths:
                if type(low) is tuple:
                    gap = tuple(b - a for a, b in zip(low, high, strict=True))
                    low, high = 0 * gap[0], root(dot(gap, gap), exact=False)
                margin = float(estimate(high - low)) if order(low, high) else 0.0
                margins.append({"=": -abs(margin), "!=": abs(margin)}.get(comparison.op, margin))
        except (NoValue, RecursionError):
            return None
        return min(margins)


class Bench:
    def __init__(self, stock: Stock) -> None:
        self.stock = stock
        self.lessons = 0
        # The column that last made a claim fail stands first.
        self._columns: list[Column] = []
        self._more = self._drawn()
        self._admissible: dict[Candidate, bool] = {}

    def _drawn(self) -> Iterator[Column]:
        candidates, namer = [], Namer()
        for number, candidate in enumerate(self.stock.candidates(tuning.BENCH_CANDIDATES, tuning.BENCH_WORK)):
            candidates.append(candidate)
            yield from (
                Column(candidate, Genome(tuning.BENCH_POINTS_EACH * number + n, namer))
                for n in range(tuning.BENCH_POINTS_EACH)
            )
        for seed in range(tuning.BENCH_POINTS_EACH * len(candidates), tuning.BENCH_POINTS if candidates else 0):
            yield Column(candidates[seed % len(candidates)], Genome(seed, namer))

    def learn(self, trial: Trial) -> None:
        """Takes over a counterexample, which may have been found under other hypotheses, if it fits these."""
        candidate = self.stock.build(trial.candidate.genome.changed({}))
        if candidate and candidate.passes_more_probes():
            self._columns.insert(0, Column(candidate, trial.point.changed({}, seed=len(self._columns) + 1)))

    def columns(self) -> Iterator[Column]:
        yield from list(self._columns)
        for column in self._more:
            self._columns.append(column)
            yield column

    def fails(self, comparison: Comparison, variables: Variables) -> bool:
        for column in self.columns():
            outcome = outcome_of(comparison, column.candidate.world, column.env(variables), tuning.BENCH_FUEL)
            if outcome.fails and self._is_admissible(column.candidate):
                self._columns.remove(column)
                self._columns.insert(0, column)
                return True
        return False

    def _is_admissible(self, candidate: Candidate) -> bool:
        """An instance that only passed the probes could make a true claim fail, and so hide the right fix."""
        if candidate not in self._admissible:
            if not candidate.plan.needs_more_than_probes:
                return True
            patient = list(self._admissible.values()).count(False) < tuning.MOST_UNESTABLISHED
            exact = self.stock.exactly(candidate)
            self._admissible[candidate] = exact is not None and established(exact, ask_z3=patient)
        return self._admissible[candidate]
