"""Makes and varies the trials of one claim, and counts the work: evaluations of a small formula."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.numbers import ZERO
from plsgd_sym.refuter.exact.problem import ExactProblem
from plsgd_sym.refuter.generate.build import Candidate
from plsgd_sym.refuter.generate.choices import Gene, Genome, Namer, Pool
from plsgd_sym.refuter.generate.stock import Stock
from plsgd_sym.refuter.generate.trials import Outcome, Trial, outcome_of, point_of
from plsgd_sym.terms.walk import size, symbols


class Choice(NamedTuple):
    """A gene of a trial, of its point or of its candidate, with its present value."""

    of_point: bool
    gene: Gene
    pool: Pool
    value: Any

    def to(self, value: Any) -> Choice:
        return self._replace(value=value)


class Explorer:
    def __init__(self, problem: ExactProblem, stock: Stock) -> None:
        self.problem, self.stock = problem, stock
        self.work = 0
        self._size = 1 + size(problem.statement) // 12
        self._namer = Namer(var.name for var, _ in problem.variables)
        self._outcomes: dict[tuple[object, ...], Outcome] = {}

    def trial(self, candidate: Candidate, point: Genome | int, fuel: int = tuning.TRIAL_FUEL) -> Trial:
        """A number for a point is its seed."""
        point = Genome(point, self._namer) if isinstance(point, int) else point
        env = point_of(point, self.problem.variables, candidate)
        if (key := (candidate, *env.values())) not in self._outcomes:
            outcome = outcome_of(self.problem.comparison, candidate.world, env, fuel)
            self.work += outcome.work // 2
            if outcome.fails and self.problem.companion:
                second = outcome_of(self.problem.companion, candidate.world, env, fuel)
                self.work += second.work // 2
                outcome = outcome if second.fails else second
            self._outcomes[key] = outcome
        self.work += self._size
        return Trial(candidate, point, env, self._outcomes[key])

    def choices(self, trial: Trial) -> list[Choice]:
        """Those that may matter. A stored candidate may also have genes that other claims made it draw."""
        candidate, point = trial.candidate, trial.point
        names = {name for name, _ in candidate.plan.theory.closure(symbols(self.problem.statement))}
        later = [gene for gene in candidate.genome.pools if gene not in candidate.built_from and gene[0] in names]
        genes = [*candidate.built_from, *sorted(later, key=candidate.genome.namer.checksum)]
        return [
            *(Choice(True, gene, pool, point.values[gene]) for gene, pool in point.pools.items()),
            *(Choice(False, gene, candidate.genome.pools[gene], candidate.genome.values[gene]) for gene in genes),
        ]

    def varied(self, trial: Trial, choices: Iterable[Choice]) -> Trial | None:
        """None if no candidate fits these choices."""
        changes: dict[bool, dict[Gene, Any]] = {True: {}, False: {}}
        for choice in choices:
            changes[choice.of_point][choice.gene] = choice.value
        candidate: Candidate | None = trial.candidate
        if changes[False]:
            candidate = self.stock.build(trial.candidate.genome.changed(changes[False]))
            self.work += self.stock.work
        return self.trial(candidate, trial.point.changed(changes[True])) if candidate else None

    def switched_off(self, trial: Trial) -> Trial | None:
        """The trial with its free numbers 0 from a later step on, which bounds on all steps often need."""
        choices = {choice.gene: choice for choice in self.choices(trial) if not choice.of_point}
        changes = []
        for (name, *rest), length in choices.items():
            if rest == ["length"] and (tail := choices.get((name, 1, length.value - 1, "number"))):
                later = [
                    tail._replace(gene=(name, 1, n, "number")) for n in range(length.value, tuning.LAST_FREE_STEP + 1)
                ]
                changes += [length.to(tuning.LAST_FREE_STEP + 1), *later[:-1], *(last.to(ZERO) for last in later[-1:])]
        return self.varied(trial, changes) if changes else None

    def is_plausible(self, trial: Trial, parent: Trial) -> bool:
        if trial.candidate is parent.candidate:
            return True
        world = trial.candidate.world
        spent, passes = world.spent, trial.candidate.passes_more_probes()
        self.work += 4 * len(trial.candidate.plan.quantified) + (world.spent - spent) // 3
        return passes
