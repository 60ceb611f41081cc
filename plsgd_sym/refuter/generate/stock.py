"""The candidates that one set of hypotheses has, built as they are asked for and kept."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.establish import Verifier
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.theory import Theory
from plsgd_sym.refuter.generate.build import DIMENSION, Candidate
from plsgd_sym.refuter.generate.choices import Gene, Genome, Namer, Pool
from plsgd_sym.refuter.generate.designs import Design, designs
from plsgd_sym.refuter.generate.plan import Plan
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Fn, Var
from plsgd_sym.terms.walk import subtrees


class Stock:
    def __init__(self, context: Context) -> None:
        """Raises `Beyond` if the hypotheses are of a kind that no instance can be checked against."""
        self.context = context
        self.theory = Theory(context)
        self.namer = Namer(part.name for x in context for part in subtrees(x) if isinstance(part, Var | Fn))
        alternatives = designs(self.theory)
        self._designs = {key: list(dict.fromkeys(choices)) for key, choices in alternatives.items()}
        self._pools = {key: Pool(map(self._designs[key].index, choices)) for key, choices in alternatives.items()}
        self._plans: dict[tuple[int, ...], Plan | None] = {}
        self._attempts: list[tuple[Candidate | None, int]] = []
        self._found: list[Candidate] = []
        self._has_instance: dict[int, bool] = {}
        # The work of the last build.
        self.work = 0

    def _plan(self, genome: Genome) -> Plan | None:
        # A genome from other hypotheses may name a design that these lack.
        choice = tuple(genome((x[0], "design", x[1]), pool) % len(self._designs[x]) for x, pool in self._pools.items())
        if choice not in self._plans:
            parts: list[Design] = [choices[n] for choices, n in zip(self._designs.values(), choice, strict=True)]
            design = tuple(dict.fromkeys(hypothesis for part in parts for hypothesis in part))
            try:
                self._plans[choice] = Plan(Theory(self.context, design) if design else self.theory)
            except NoValue:
                self._plans[choice] = None
        return self._plans[choice]

    def build(self, genome: Genome, exact: bool = False) -> Candidate | None:
        self.work = tuning.BUILDING_OVERHEAD
        if (plan := self._plan(genome)) is None:
            return None
        candidate = Candidate(plan, genome, exact)
        fits = candidate.fit()
        self.work += candidate.work + candidate.world.spent // 3
        candidate.built_from = dict(genome.pools)
        return candidate if fits else None

    def candidates(self, count: int, budget: int) -> Iterator[Candidate]:
        """The first of a fixed series, as far as the budget of work goes, however many were built before."""
        number = found = 0
        while found < count and budget > 0 and (found or number < tuning.PATIENCE_FOR_A_CANDIDATE):
            if number == len(self._attempts):
                self._attempts.append((self._attempt(number), self.work))
            candidate, work = self._attempts[number]
            number, budget = number + 1, budget - work
            if candidate:
                found += 1
                yield candidate

    def _attempt(self, number: int) -> Candidate | None:
        """A fresh draw; or, where few of those fit, every other time a variation of one that did."""
        genome = Genome(number, self.namer)
        if self._found and number % 2 and 5 * len(self._found) < number:
            rng = Random(number)
            parent = rng.choice(self._found)
            genes = rng.sample(list(parent.built_from), min(3, len(parent.built_from)))
            values = {gene: parent.genome.values[gene] for gene in parent.built_from}
            genome = Genome(
                number, self.namer, values | {gene: rng.choice(parent.built_from[gene].values) for gene in genes}
            )
        candidate = self.build(genome)
        if not candidate:
            return None
        spent, passes = candidate.world.spent, candidate.passes_more_probes()
        self.work += (candidate.world.spent - spent) // 3
        if not passes:
            return None
        self._found.append(candidate)
        return candidate

    def exactly(self, candidate: Candidate, changes: dict[Gene, object] | None = None) -> Candidate | None:
        """The same candidate in exact arithmetic, not yet established."""
        return self.build(candidate.genome.changed(changes or {}), exact=True)

    def has_instance(self, dimension: int) -> bool:
        if dimension not in self._has_instance:
            self._has_instance[dimension] = any(
                (exact := self.exactly(candidate, {DIMENSION: dimension})) and established(exact, ask_z3)
                for count, ask_z3 in ((4, False), (10, True))
                for candidate in self.candidates(count, tuning.WITNESS_WORK)
            )
        return self._has_instance[dimension]


def established(candidate: Candidate, ask_z3: bool = True) -> bool:
    """Whether an exact candidate provably meets all its hypotheses."""
    assert candidate.world.exact
    return Verifier(candidate.world, candidate.plan.theory, tuning.WITNESS_QUESTIONS if ask_z3 else 0).admits()
