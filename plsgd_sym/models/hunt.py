"""The search for a counterexample: stored candidates first, then climbing from the nearest misses, then shrinking."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random

from plsgd_sym.models.build import DIMENSION, Candidate
from plsgd_sym.models.genes import Gene, Genome, Pool
from plsgd_sym.models.problem import Problem
from plsgd_sym.models.stock import Stock, established
from plsgd_sym.models.trials import FUEL, WILD, Trial, outcome_of, point_of, seeded_point
from plsgd_sym.syntax.walk import subtrees, symbols

# Work is counted in evaluations of a small formula.
_STOCK_SIZE, _STOCK_WORK = 70, 4000
_TRIAL_WORK, _CLIMBING_WORK, _SHRINKING_WORK = 9000, 6000, 3500
_POINTS_IN_ALL = 260
_CLIMBERS, _STEPS_WITHOUT_GAIN = 5, 35
_CONFIRMATIONS = 8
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
        self._confirmations: float = _CONFIRMATIONS
        self._undefined: list[Trial] = []

    def run(self) -> Trial | None:
        """An exact, established and shrunk counterexample."""
        for trial in self._violations():
            if found := self._confirmed(trial):
                return found
            if self._confirmations <= 0:
                break
        return next(filter(None, map(self._confirmed, self._undefined[: _CONFIRMATIONS // 2])), None)

    def _trial(self, candidate: Candidate, point: Genome, fuel: int = FUEL) -> Trial:
        arguments = self.problem.variables, candidate.dimension, bool(candidate.plan.theory.draws)
        point, env = seeded_point(point.seed, *arguments) if point.is_fresh else (point, point_of(point, *arguments))
        outcome = outcome_of(self.problem.comparison, candidate.world, env, fuel)
        self.work += self._size + outcome.work // 2
        return Trial(candidate, point, env, outcome)

    def _samples(self) -> Iterator[Trial]:
        candidates = []
        for number, candidate in enumerate(self.stock.candidates(_STOCK_SIZE, _STOCK_WORK)):
            candidates.append(candidate)
            for seed in (0, 2 * number + 1, 2 * number + 2) if self.problem.variables else (0,):
                yield self._trial(candidate, Genome(seed))
            if self.work > _TRIAL_WORK:
                return
        limit = self.work + _TRIAL_WORK // 3
        for number in range(_POINTS_IN_ALL if candidates and self.problem.variables else 0):
            yield self._trial(candidates[number % len(candidates)], Genome(WILD - _POINTS_IN_ALL // 3 + number))
            if self.work > limit:
                return

    def _violations(self) -> Iterator[Trial]:
        best: dict[Candidate, Trial] = {}
        for trial in self._samples():
            if trial.outcome.sides:
                yield trial
            elif trial.outcome.undefined:
                self._undefined.append(trial)
            elif trial.candidate not in best or trial.outcome.score > best[trial.candidate].outcome.score:
                best[trial.candidate] = trial
        rng, limit = Random(0), self.work + _CLIMBING_WORK
        ranked = sorted(best.values(), key=lambda trial: -trial.outcome.score)
        # The very nearest misses are often near only because a step is tiny, so the starts are spread out.
        for start in ranked[: 3 * _CLIMBERS : 3] + ranked[1 : 3 * _CLIMBERS : 3]:
            yield from self._climb(start, rng, min(limit, self.work + _CLIMBING_WORK // 3))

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

    def _is_admissible(self, exact: Trial) -> bool:
        return self.others_fit(exact.candidate.dimension) and established(exact.candidate)

    def _confirmed(self, trial: Trial) -> Trial | None:
        if (exact := self._exactly(trial)) is None:
            self._confirmations -= 1 / 8
            return None
        self._confirmations -= 1
        if not self._is_admissible(exact):
            self.unconfirmed = self.unconfirmed or exact
            return None
        simpler = self._shrunk(trial)
        # Simpler instances are usually easier to establish; if the simplest is not, a few on the way are tried.
        for attempt in simpler[::-1][:: max(1, len(simpler) // 4)]:
            if (shrunk := self._exactly(attempt)) and self._is_admissible(shrunk):
                return shrunk
        return exact

    def _shrunk(self, trial: Trial) -> list[Trial]:
        """Ever simpler failing trials."""
        history, limit = [trial], self.work + _SHRINKING_WORK

        def simplify(changes: list[tuple[bool, Gene, object]]) -> bool:
            varied = self._varied(history[-1], changes) if changes and self.work < limit else None
            if varied and _fails_alike(varied, trial) and self._is_plausible(varied, history[-1]):
                history.append(varied)
            return history[-1] is varied

        def simplest(wanted: Callable[[Gene], bool]) -> list[tuple[bool, Gene, object]]:
            genes = [(own, gene, pool.distinct[0]) for own, gene, pool in self._genes(history[-1]) if wanted(gene)]
            return [(own, gene, value) for own, gene, value in genes if _value(history[-1], own, gene) != value]

        self._fewer_dimensions(history, simplify)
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
        return history[1:]

    def _fewer_dimensions(self, history: list[Trial], simplify: Callable[..., bool]) -> None:
        """Looks for a failure on a line: by cutting the instance down, else among other candidates."""
        if history[0].candidate.dimension == 1 or simplify([(False, DIMENSION, 1)]):
            return
        on_a_line = (c for c in self.stock.candidates(_STOCK_SIZE // 2, _STOCK_WORK // 2) if c.dimension == 1)
        for number, candidate in enumerate(on_a_line):
            for seed in range(3 * number, 3 * number + 3):
                if _fails_alike(trial := self._trial(candidate, Genome(seed)), history[0]):
                    history.append(trial)
                    return


def _value(trial: Trial, of_point: bool, gene: Gene) -> object:
    return (trial.point if of_point else trial.candidate.genome).values[gene]


def _fails_alike(trial: Trial, other: Trial) -> bool:
    return trial.outcome.fails and bool(trial.outcome.undefined) == bool(other.outcome.undefined)
