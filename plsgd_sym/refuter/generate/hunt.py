"""The search for a counterexample: stored candidates first, then climbing from the nearest misses."""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Iterator
from random import Random

from gmpy2 import mpq

from plsgd_sym.cancellation import checkpoint
from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.problem import ExactProblem
from plsgd_sym.refuter.generate.build import Candidate
from plsgd_sym.refuter.generate.explorer import Explorer
from plsgd_sym.refuter.generate.probes import survives_long_paths
from plsgd_sym.refuter.generate.shrink import Shrinker
from plsgd_sym.refuter.generate.stock import Stock, established
from plsgd_sym.refuter.generate.trials import Trial

_EXTREME_VALUES = [mpq(10) ** power for power in (3, -3, 9, -9, 32, -32)]
_LATE_INDICES = [mpq(n) for n in (20, 200, 20_000, 10**9)]


class Hunt:
    def __init__(self, problem: ExactProblem, stock: Stock, others_fit: Callable[[int], bool]) -> None:
        """`others_fit`: whether the unconnected hypotheses have an instance in a dimension."""
        self.problem, self.stock, self.others_fit = problem, stock, others_fit
        self.explorer = Explorer(problem, stock)
        # Whether there was a violation whose hypotheses could not all be established.
        self.unconfirmed = False
        self._confirmations: float = tuning.CONFIRMATIONS
        self._rejected: set[tuple[object, bool]] = set()
        self._undefined: dict[Candidate, Trial] = {}

    def run(self) -> Trial | None:
        """An exact, established and shrunk counterexample. One with an undefined term is the last resort."""
        for trial in self._violations():
            if found := self._confirmed(trial):
                return found
            finite = self.explorer.switched_off(trial) if self.unconfirmed else None
            if finite and finite.fails_as(trial) and (found := self._confirmed(finite)):
                return found
            if self._confirmations <= 0:
                break
        undefined = sorted(self._undefined.values(), key=lambda trial: trial.candidate.dimension)
        return next(filter(None, map(self._confirmed, undefined[: tuning.CONFIRMATIONS // 2])), None)

    def _violations(self) -> Iterator[Trial]:
        """Those on a line whose hypotheses need no solver come first: they are the easiest to read too."""
        nearest: dict[Candidate, Trial] = {}
        waiting: list[Trial] = []
        failed: set[Candidate] = set()
        for number, trial in enumerate(self._samples()):
            checkpoint()
            candidate = trial.candidate
            if trial.outcome.undefined:
                self._undefined.setdefault(candidate, trial)
            elif not trial.outcome.sides:
                if candidate not in nearest or trial.outcome.score > nearest[candidate].outcome.score:
                    nearest[candidate] = trial
            elif candidate not in failed:
                failed.add(candidate)
                if candidate.dimension == 1 and self._is_evident(candidate):
                    yield trial
                elif self._is_likely(candidate):
                    insort(waiting, trial, key=lambda trial: trial.candidate.dimension)
            if waiting and number % tuning.PATIENCE_FOR_A_LINE == tuning.PATIENCE_FOR_A_LINE - 1:
                yield waiting.pop(0)
        yield from waiting[:2]
        yield from self._climbs([trial for candidate, trial in nearest.items() if candidate not in failed])
        yield from self._extremes()
        yield from waiting[2:]

    def _samples(self) -> Iterator[Trial]:
        explorer, candidates = self.explorer, []
        for number, candidate in enumerate(self.stock.candidates(tuning.HUNT_CANDIDATES, tuning.HUNT_WORK)):
            candidates.append(candidate)
            for seed in range(3 * number, 3 * number + 3) if self.problem.variables else (0,):
                yield explorer.trial(candidate, seed)
            if explorer.work > tuning.TRIAL_WORK:
                return
        limit = explorer.work + tuning.TRIAL_WORK // 3
        for number in range(tuning.MORE_POINTS if candidates and self.problem.variables else 0):
            yield explorer.trial(
                candidates[number % len(candidates)], tuning.WILD_SEEDS - tuning.MORE_POINTS // 3 + number
            )
            if explorer.work > limit:
                return

    def _climbs(self, misses: list[Trial]) -> Iterator[Trial]:
        # An equation has no near misses to climb from.
        work = tuning.CLIMBING_WORK // (4 if self.problem.comparison.op == "=" else 1)
        rng, limit = Random(0), self.explorer.work + work
        ranked = sorted(misses, key=lambda trial: -trial.outcome.score)
        # The very nearest misses are often near only because a step is tiny, so the starts are spread out.
        for start in ranked[: 3 * tuning.CLIMBERS : 3] + ranked[1 : 3 * tuning.CLIMBERS : 3]:
            yield from self._climb(start, rng, min(limit, self.explorer.work + work // 3))

    def _climb(self, trial: Trial, rng: Random, limit: int) -> Iterator[Trial]:
        explorer = self.explorer
        idle, choices = 0, explorer.choices(trial)
        while idle < tuning.STEPS_WITHOUT_GAIN and explorer.work < limit:
            some = rng.sample(choices, min(len(choices), rng.choice((1, 1, 2, 3))))
            idle, varied = idle + 1, explorer.varied(trial, [c.to(c.pool.near(c.value, rng)) for c in some])
            if not varied or varied.outcome.score < trial.outcome.score or not explorer.is_plausible(varied, trial):
                continue
            if varied.outcome.sides:
                yield varied
                return
            if varied.outcome.score > 0.98 * trial.outcome.score:
                idle = 0
            trial, choices = varied, explorer.choices(varied)

    def _extremes(self) -> Iterator[Trial]:
        """Gives one number of the hypotheses after another a huge or tiny value."""
        explorer = self.explorer
        limit = explorer.work + tuning.TRIAL_WORK // 6
        for candidate in self.stock.candidates(3, tuning.HUNT_WORK):
            trial = explorer.trial(candidate, 0)
            for choice in (choice for choice in explorer.choices(trial) if choice.gene[-1] == "value"):
                for value in _EXTREME_VALUES if choice.pool.scales else _LATE_INDICES:
                    varied = explorer.varied(trial, [choice.to(value)]) if explorer.work < limit else None
                    if varied and varied.outcome.sides and explorer.is_plausible(varied, trial):
                        yield varied

    def _is_evident(self, candidate: Candidate) -> bool:
        if not candidate.plan.needs_more_than_probes:
            return True
        exact = self.stock.exactly(candidate)
        self.explorer.work += 2 * self.stock.work
        return exact is not None and established(exact, ask_z3=False)

    def _is_likely(self, candidate: Candidate) -> bool:
        spent = candidate.world.spent
        likely = candidate.passes_more_probes() and all(
            survives_long_paths(candidate.world, requirement) for requirement in candidate.plan.conditioned
        )
        self.explorer.work += (candidate.world.spent - spent) // 3
        return likely

    def _exactly(self, trial: Trial) -> Trial | None:
        """The trial again in exact arithmetic, if it still fails in the same way."""
        candidate = self.stock.exactly(trial.candidate)
        exact = self.explorer.trial(candidate, trial.point.changed({}), tuning.EXACT_TRIAL_FUEL) if candidate else None
        return exact if exact and exact.fails_as(trial) else None

    def _established(self, trial: Trial, ask_z3: bool) -> Trial | None:
        exact = self._exactly(trial)
        if exact is None or not self.others_fit(exact.candidate.dimension):
            return None
        genes = tuple((gene, exact.candidate.genome.values[gene]) for gene in exact.candidate.built_from)
        if (genes, ask_z3) not in self._rejected and established(exact.candidate, ask_z3):
            return exact
        self._rejected.add((genes, ask_z3))
        self.unconfirmed |= ask_z3
        return None

    def _confirmed(self, trial: Trial) -> Trial | None:
        is_evident = self._is_evident(trial.candidate)
        if self._exactly(trial) is None or not (is_evident or self._is_likely(trial.candidate)):
            self._confirmations -= 1 / 8
            return None
        self._confirmations -= 1
        work = tuning.SHRINKING_WORK // (4 if self.unconfirmed and not is_evident else 1)
        history = Shrinker(self.explorer, trial, work, self._is_evident if is_evident else self._is_likely).run()
        # Shrinking may have left the admissible instances unnoticed, so earlier stages are tried too.
        for stage in dict.fromkeys((history[-1], history[len(history) // 2], trial)):
            if found := self._established(stage, stage.candidate.dimension == 1 or stage is history[-1]):
                return found
        return None
