"""The second judge: finds exact instances on which a claim fails."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.counterexample import Counterexample
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.problem import ExactProblem, Parts, own_variables, parts_of, problem_of
from plsgd_sym.refuter.exact.relations import comparison
from plsgd_sym.refuter.exact.requirements import flattened
from plsgd_sym.refuter.exact.translation import context_of, translated
from plsgd_sym.refuter.explain.witness import Witness
from plsgd_sym.refuter.generate.bench import Bench
from plsgd_sym.refuter.generate.hunt import Hunt
from plsgd_sym.refuter.generate.stock import Stock
from plsgd_sym.refuter.generate.trials import Trial
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.hypotheses import Assumption, Context, Hypothesis
from plsgd_sym.terms.tree import Forall, Node, Prop, Sort
from plsgd_sym.terms.walk import of_two_sorts, substitute, symbols


class Refuter:
    """One per document. What `refute` and `satisfiable` answer does not depend on what was asked before."""

    def __init__(self) -> None:
        self._parts = lru_cache(maxsize=tuning.MOST_STOCKS)(parts_of)
        self._own = lru_cache(maxsize=tuning.MOST_STOCKS)(context_of)
        self._stocks: dict[Context, Stock | None] = {}
        self._benches: dict[Context, Bench] = {}
        self._answers: dict[tuple[Prop, Context, Prop | None], Counterexample | None] = {}
        self._refutations: list[Trial] = []

    def refute(self, statement: Prop, context: Context, and_fails: Prop | None = None) -> Counterexample | None:
        """With `and_fails`, only an instance that violates that statement too."""
        if _has_no_instances([statement, *context]):
            return None
        statement, and_fails = translated(statement, context), and_fails and translated(and_fails, context)
        question = statement, (context := self._own(context)), and_fails
        if question not in self._answers:
            try:
                self._answers[question] = self._hunt(problem_of(statement, context, self._parts, and_fails))
            except (NoValue, RecursionError):
                self._answers[question] = None
        return self._answers[question]

    def satisfiable(self, context: Context) -> bool:
        """Whether an instance of all the hypotheses was found."""
        if _has_no_instances(context) or (parts := self._parts(self._own(context))).is_opaque:
            return False
        return any(self._all_fit(parts.groups, dimension) for dimension in (1, 2, 3))

    def fails_quickly(self, statement: Prop, context: Context) -> bool:
        """Whether the claim fails, or is undefined, on a stored instance. A filter, never a verdict."""
        if _has_no_instances([statement, *context]):
            return True
        statement, context = translated(statement, context), self._own(context)
        try:
            _, premises, conclusion = flattened(statement, self._parts(context).declared)
            parts = self._parts(context + tuple(Assumption((), premise) for premise in premises))
            conclusion = substitute(conclusion, parts.early_terms)
            bench = self._bench([conclusion], parts)
            return bench is not None and bench.fails(comparison(conclusion), own_variables(conclusion, parts))
        except (NoValue, RecursionError):
            return False

    def gaps(self, statements: Sequence[Prop], context: Context) -> list[list[float | None]]:
        """For each statement, its least margin over the paths on each of the same stored instances.

        A margin is negative where the statement fails, and None where it has no value. Premises are ignored.
        """
        if _has_no_instances([*statements, *context]):
            return [[] for _ in statements]
        statements, parts = [translated(x, context) for x in statements], self._parts(self._own(context))
        conclusions = [substitute(flattened(x, parts.declared)[2], parts.early_terms) for x in statements]
        bench = self._bench(conclusions, parts)
        columns = list(bench.columns()) if bench else []
        rows: list[list[float | None]] = []
        for conclusion in conclusions:
            try:
                compared, variables = comparison(conclusion), own_variables(conclusion, parts)
                rows.append([column.margin(compared, variables) for column in columns])
            except NoValue:
                rows.append([None] * len(columns))
        return rows

    def _stock(self, context: Context) -> Stock | None:
        if context not in self._stocks:
            if len(self._stocks) >= tuning.MOST_STOCKS:
                self._benches.pop(oldest := next(iter(self._stocks)), None)
                del self._stocks[oldest]
            try:
                self._stocks[context] = Stock(context)
            except (NoValue, RecursionError):
                self._stocks[context] = None
        return self._stocks[context]

    def _all_fit(self, groups: list[Context], dimension: int) -> bool:
        return all((stock := self._stock(group)) is not None and stock.has_instance(dimension) for group in groups)

    def _bench(self, statements: Sequence[Prop], parts: Parts) -> Bench | None:
        near = parts.joined(parts.touching(key for statement in statements for key in symbols(statement)))
        if (bench := self._benches.get(near)) is None:
            if (stock := self._stock(near)) is None:
                return None
            bench = self._benches[near] = Bench(stock)
        for trial in self._refutations[bench.lessons :][-tuning.MOST_LESSONS :]:
            bench.learn(trial)
        bench.lessons = len(self._refutations)
        return bench

    def _hunt(self, problem: ExactProblem) -> Counterexample | None:
        if (stock := self._stock(problem.context)) is None:
            return None
        if trial := Hunt(problem, stock, lambda dimension: self._all_fit(problem.others, dimension)).run():
            self._refutations.append(trial)
            return Witness(problem, trial).counterexample()
        return None


def _has_no_instances(trees: Sequence[Node]) -> bool:
    """A letter has two sorts, or something is said of all matrices."""
    bound = (x.forall if isinstance(x, Hypothesis) else [y.var for y in found(Forall, x)] for x in trees)
    return bool(of_two_sorts(trees)) or any(var.sort is Sort.MATRIX for own in bound for var in own)
