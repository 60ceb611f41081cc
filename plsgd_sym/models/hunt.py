"""The search for a counterexample: stored candidates first, then climbing from the nearest misses, then shrinking."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random

from gmpy2 import mpq

from plsgd_sym.models.build import DIMENSION, Candidate
from plsgd_sym.models.genes import Gene, Genome, Namer, Pool
from plsgd_sym.models.problem import Problem
from plsgd_sym.models.stock import Stock, established
from plsgd_sym.models.trials import FUEL, WILD, Trial, outcome_of, point_of
from plsgd_sym.syntax.walk import subtrees, symbols

# Work is counted in evaluations of a small formula.
_STOCK_SIZE, _STOCK_WORK = 70, 4000
_TRIAL_WORK, _CLIMBING_WORK, _SHRINKING_WORK = 9000, 6000, 3500
_POINTS_IN_ALL = 260
_CLIMBERS, _STEPS_WITHOUT_GAIN = 5, 35
_CONFIRMATIONS = 8
_PATIENCE_FOR_A_LINE = 75
_EXTREME_VALUES = [mpq(10) ** power for power in (3, -3, 9, -9, 32, -32)]
_LATE_INDICES = [mpq(n) for n in (20, 200, 20_000, 10**9)]
_EXACT_FUEL = 4 * FUEL


class Hunt:
    def __init__(self, problem: Problem, stock: Stock, others_fit: Callable[[int], bool]) -> None:
        """`others_fit`: whether the unconnected hypotheses have an instance in a dimension."""
        self.problem, self.stock, self.others_fit = problem, stock, others_fit
        self.work = 0
        # A violation whose hypotheses could not all be established.
        self.unconfirmed: Trial | None = None
        self._size = 1 + sum(1 for _ in subtrees(problem.statement)) // 12
        self._names = {name for name, _ in symbols(problem.statement)}
        self._namer = Namer(var.name for var, _ in problem.variables)
        self._confirmations: float = _CONFIRMATIONS
        self._verdicts: dict[tuple[object, bool], bool] = {}
        self._undefined: list[Trial] = []

    def run(self) -> Trial | None:
        """An exact, established and shrunk counterexample."""
        for trial in self._violations():
            if found := self._confirmed(trial):
                return found
            if self._confirmations <= 0:
                break
        return next(filter(None, map(self._confirmed, self._undefined[: _CONFIRMATIONS // 2])), None)

    def _trial(self, candidate: Candidate, point: Genome | int, fuel: int = FUEL) -> Trial:
        """A number for a point is its seed."""
        point = Genome(point, self._namer) if isinstance(point, int) else point
        env = point_of(point, self.problem.variables, candidate.dimension, bool(candidate.plan.theory.draws))
        outcome = outcome_of(self.problem.comparison, candidate.world, env, fuel)
        self.work += self._size + outcome.work // 2
        return Trial(candidate, point, env, outcome)

    def _samples(self) -> Iterator[Trial]:
        candidates = []
        for number, candidate in enumerate(self.stock.candidates(_STOCK_SIZE, _STOCK_WORK)):
            candidates.append(candidate)
            for seed in range(3 * number, 3 * number + 3) if self.problem.variables else (0,):
                yield self._trial(candidate, seed)
            if self.work > _TRIAL_WORK:
                return
        limit = self.work + _TRIAL_WORK // 3
        for number in range(_POINTS_IN_ALL if candidates and self.problem.variables else 0):
            yield self._trial(candidates[number % len(candidates)], WILD - _POINTS_IN_ALL // 3 + number)
            if self.work > limit:
                return

    def _extremes(self) -> Iterator[Trial]:
        """Gives one number of the hypotheses after another a huge or tiny value."""
        limit = self.work + _TRIAL_WORK // 6
        for candidate in self.stock.candidates(3, _STOCK_WORK):
            trial = self._trial(candidate, 0)
            for gene in (gene for gene in candidate.built_from if gene[-1] == "value"):
                for value in _EXTREME_VALUES if candidate.built_from[gene].scales else _LATE_INDICES:
                    if self.work < limit and (varied := self._varied(trial, [(False, gene, value)])):
                        yield from [varied] if varied.outcome.sides and self._is_plausible(varied, trial) else ()

    def _violations(self) -> Iterator[Trial]:
        """Those on a line come first: they are the easiest to establish, and to read."""
        best: dict[Candidate, Trial] = {}
        waiting: list[Trial] = []
        failed: set[Candidate] = set()
        for number, trial in enumerate(self._samples()):
            if trial.outcome.sides and trial.candidate not in failed:
                failed.add(trial.candidate)
                if trial.candidate.dimension == 1:
                    yield trial
                else:
                    waiting.append(trial)
            elif trial.outcome.undefined:
                self._undefined.append(trial)
            elif trial.candidate not in best or trial.outcome.score > best[trial.candidate].outcome.score:
                best[trial.candidate] = trial
            if number == _PATIENCE_FOR_A_LINE and waiting:
                yield waiting.pop(0)
        yield from waiting[:2]
        best = {candidate: trial for candidate, trial in best.items() if candidate not in failed}
        rng, limit = Random(0), self.work + _CLIMBING_WORK
        ranked = sorted(best.values(), key=lambda trial: -trial.outcome.score)
        # The very nearest misses are often near only because a step is tiny, so the starts are spread out.
        for start in ranked[: 3 * _CLIMBERS : 3] + ranked[1 : 3 * _CLIMBERS : 3]:
            yield from self._climb(start, rng, min(limit, self.work + _CLIMBING_WORK // 3))
        yield from self._extremes()
        yield from waiting[2:]

    def _genes(self, trial: Trial) -> list[tuple[bool, Gene, Pool]]:
        """Each gene that may matter, after whether it is one of the point's."""
        genome, built_from = trial.candidate.genome, trial.candidate.built_from
        names = self._names | {name for name, _ in trial.candidate.plan.theory.closure(symbols(self.problem.statement))}
        later = sorted((gene for gene in genome.pools if gene not in built_from and gene[0] in names), key=repr)
        genes = [(False, gene, genome.pools[gene]) for gene in (*built_from, *later)]
        return [(True, gene, pool) for gene, pool in trial.point.pools.items()] + genes

    def _varied(self, trial: Trial, changes: list[tuple[bool, Gene, object]]) -> Trial | None:
        candidate: Candidate | None = trial.candidate
        if genes := {gene: value for of_point, gene, value in changes if not of_point}:
            candidate = self.stock.build(trial.candidate.genome.changed(genes))
            self.work += self.stock.work
        point = trial.point.changed({gene: value for of_point, gene, value in changes if of_point})
        return self._trial(candidate, point) if candidate else None

    def _climb(self, trial: Trial, rng: Random, limit: int) -> Iterator[Trial]:
        idle, genes = 0, self._genes(trial)
        while idle < _STEPS_WITHOUT_GAIN and self.work < limit:
            chosen = rng.sample(genes, min(len(genes), rng.choice((1, 1, 2, 3))))
            changes = [(own, gene, pool.near(_value(trial, own, gene), rng)) for own, gene, pool in chosen]
            idle, varied = idle + 1, self._varied(trial, changes)
            if not varied or varied.outcome.score < trial.outcome.score or not self._is_plausible(varied, trial):
                continue
            if varied.outcome.sides:
                yield varied
                return
            idle *= varied.outcome.score < trial.outcome.score * 0.98
            trial, genes = varied, self._genes(varied)

    def _is_plausible(self, trial: Trial, parent: Trial) -> bool:
        if trial.candidate is parent.candidate:
            return True
        self.work += 4 * len(trial.candidate.plan.quantified)
        return trial.candidate.passes_more_probes()

    def _exactly(self, trial: Trial) -> Trial | None:
        """The trial again in exact arithmetic, if it still fails in the same way."""
        candidate = self.stock.exactly(trial.candidate)
        exact = self._trial(candidate, trial.point.changed({}), _EXACT_FUEL) if candidate else None
        return exact if exact and _fails_alike(exact, trial) else None

    def _established(self, trial: Trial, ask_z3: bool) -> Trial | None:
        exact = self._exactly(trial)
        if exact is None or not self.others_fit(exact.candidate.dimension):
            return None
        key = tuple(exact.candidate.genome.values[gene] for gene in exact.candidate.built_from), ask_z3
        if key not in self._verdicts:
            self._verdicts[key] = established(exact.candidate, ask_z3)
        if ask_z3 and not self._verdicts[key]:
            self.unconfirmed = self.unconfirmed or exact
        return exact if self._verdicts[key] else None

    def _confirmed(self, trial: Trial) -> Trial | None:
        if self._exactly(trial) is None:
            self._confirmations -= 1 / 8
            return None
        self._confirmations -= 1
        # Shrinking may have left the admissible instances unnoticed, so earlier stages are tried too.
        history = self._shrunk(trial)
        for stage in dict.fromkeys((history[-1], history[len(history) // 2], trial)):
            if found := self._established(stage, stage.candidate.dimension == 1 or stage is history[-1]):
                return found
        return None

    def _shrunk(self, trial: Trial) -> list[Trial]:
        """Ever simpler failing trials."""
        history, limit = [trial], self.work + _SHRINKING_WORK // (1 if self.unconfirmed is None else 4)

        def simplify(changes: list[tuple[bool, Gene, object]]) -> bool:
            varied = self._varied(history[-1], changes) if changes and self.work < limit else None
            if varied and _fails_alike(varied, trial) and self._is_plausible(varied, history[-1]):
                history.append(varied)
            return history[-1] is varied

        def simplest(wanted: Callable[[Gene], bool]) -> list[tuple[bool, Gene, object]]:
            genes = [(own, gene, pool.distinct[0]) for own, gene, pool in self._genes(history[-1]) if wanted(gene)]
            return [(own, gene, value) for own, gene, value in genes if _value(history[-1], own, gene) != value]

        simplify(simplest(lambda gene: gene == DIMENSION))
        for name in dict.fromkeys(gene[0] for _, gene, _ in self._genes(trial)):
            simplify(simplest(lambda gene, name=name: gene[0] == name))  # type: ignore[misc]
        for _ in range(3):
            before = len(history)
            for own, gene, pool in self._genes(history[-1]):
                if gene in (history[-1].point if own else history[-1].candidate.genome).pools:
                    options = pool.simpler(_value(history[-1], own, gene))
                    any(simplify([(own, gene, value)]) for value in options[: None if own else 5])
            if len(history) == before:
                break
        return history


def _value(trial: Trial, of_point: bool, gene: Gene) -> object:
    return (trial.point if of_point else trial.candidate.genome).values[gene]


def _fails_alike(trial: Trial, other: Trial) -> bool:
    return trial.outcome.fails and bool(trial.outcome.undefined) == bool(other.outcome.undefined)
