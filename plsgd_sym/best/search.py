"""Finds the best value of an unknown: a formula for each regime, its proof, and a worst case."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from plsgd_sym.argument.implicit import completed
from plsgd_sym.best import proving, tuning
from plsgd_sym.best.facts import Strength
from plsgd_sym.best.model import Best, BestQuestion, NotFound, Regime
from plsgd_sym.best.multipliers import FailsSomewhere
from plsgd_sym.best.program import GramProgram
from plsgd_sym.best.session import condition, session, under, written
from plsgd_sym.best.threshold import Threshold
from plsgd_sym.best.worst_case import worst_case
from plsgd_sym.kernel import Scalar, oriented
from plsgd_sym.prover.evident.scope import Scope
from plsgd_sym.prover.outcome import Proved
from plsgd_sym.prover.state import Failed
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters
from plsgd_sym.terms.hypotheses import Assumption, Context, unguarded
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.texts import joined
from plsgd_sym.terms.tree import Expr, Rel, Text, Var
from plsgd_sym.terms.walk import free, substitute, symbol, symbols


@dataclass(frozen=True)
class _Answer:
    formula: Expr
    proof: Proved
    regimes: tuple[Regime, ...]


def find(question: BestQuestion, attain: bool = True) -> Best:
    """Raises `NotFound`. Without `attain`, no worst case is looked for."""
    premises, goal = unguarded(question.statement)
    if not isinstance(goal, Rel) or goal.op not in ("<=", ">=") or goal.left.sort not in t.SCALARS:
        raise NotFound("only a claim with ≤ or ≥ between numbers has a best constant")
    outer = completed(question.context, [question.statement])
    context = under(outer, premises)
    _refuse_other_uses(question, context)
    search, caveat = _Search(question, goal, Strength.STRONGEST), Text()
    try:
        answer = search.whole(outer, context)
    except NotFound as failure:
        if not search.has_values:
            raise
        search, caveat = _Search(question, goal, Strength.TEXTBOOK), failure.why
        try:
            answer = search.whole(outer, context)
        except NotFound:
            raise failure from None
    regimes = tuple(
        replace(x, worst_case=worst_case(question, goal, context, x, search.is_linear)) if attain else x
        for x in answer.regimes
    )
    is_attained = all(x.worst_case for x in regimes)
    return Best(question, answer.formula, regimes, answer.proof, not search.is_linear, () if is_attained else caveat)


def _refuse_other_uses(question: BestQuestion, context: Context) -> None:
    """A value that changed what is assumed could make the claim true by leaving nothing to prove it of."""
    scope = Scope(context)
    for stated in context:
        reached = scope.reach(symbols(stated)) if isinstance(stated, h.Property) else symbols(stated)
        if symbol(question.unknown) not in reached:
            continue
        if isinstance(stated, h.Definition) and stated.named != question.unknown:
            continue
        is_limit = _is_limit(stated) and getattr(stated.says, "op", "") != "="
        if not (is_limit or isinstance(stated, h.Declaration) or isinstance(stated.says, t.Known)):
            raise NotFound(question.unknown, " is not free, since ", *describe(stated))


def _is_limit(stated: h.Hypothesis) -> bool:
    return isinstance(stated, Assumption) and not stated.forall and is_about_parameters(stated)


class _Search:
    def __init__(self, question: BestQuestion, goal: Rel, strength: Strength) -> None:
        self.question, self.goal, self.strength = question, goal, strength
        self.is_linear = True
        # The program had an optimum at some sample.
        self.has_values = False

    def whole(self, outer: Context, context: Context) -> _Answer:
        """`context` is the outer one with the statement's own premises."""
        try:
            answer = self.answer(context, (), tuning.REGIME_DEPTH)
            defining = (*outer, self.question.definition(answer.formula))
            return replace(answer, proof=proving.discharged(self.question.statement, defining, answer.proof))
        except Failed:
            raise NotFound("the search reached its limits") from None

    def answer(self, context: Context, conditions: tuple[Rel, ...], depth: int) -> _Answer:
        here, tried = under(context, conditions), list[Expr]()
        for count in tuning.PROBES:
            found, gap = self._formula_or_test(here, count)
            if isinstance(found, Rel):
                if not depth:
                    raise NotFound("its value has too many regimes")
                return self._joined(context, conditions, found, depth - 1)
            if found in tried:
                break
            tried.append(found)
            self._insist_on_limits(here, found)
            try:
                proof = proving.proved(*self._at(found, here, conditions), self.question.hints, self.strength)
            except FailsSomewhere:
                continue
            except Failed:
                gap = ()
                break
            return _Answer(found, proof, (Regime(conditions, found, proof),))
        raise NotFound(*gap or ("its value seems to be ", tried[-1], ", but that was not proved"))

    def _at(self, formula: Expr, context: Context, conditions: tuple[Rel, ...]) -> tuple[Rel, Context]:
        """The claim at a value. In a regime the value is written into it, so that the unknown has one definition."""
        unknown = self.question.unknown
        if conditions and not any(isinstance(x, h.Definition) and unknown in free(x) for x in context):
            return substitute(self.goal, {unknown: formula}), context
        return self.goal, (*context, self.question.definition(formula))

    def _formula_or_test(self, context: Context, count: int) -> tuple[Expr | Rel, Text]:
        """The one formula of all the probes, or a test that parts two; and what to say of a probe that has none."""
        question = self.question
        with session(self.goal, context, question.hints) as signs:
            program = GramProgram(signs, signs.frame.expand(self.goal), question.unknown, self.strength)
            threshold = Threshold(program, question)
            self.is_linear &= threshold.is_linear
            regimes: dict[Scalar, list[int]] = {}
            gap: Text = ()
            misses = 0
            for place in threshold.numerics.probes(count):
                formula = next((x for x in regimes if threshold.agrees(place, x)), None)
                if formula is None and misses < tuning.MOST_MISSES:
                    formula = threshold.formula_at(place)
                    self.has_values |= (has_value := threshold.at(place) is not None)
                    misses += formula is None and (has_value or not threshold.is_linear)
                    gap = gap or (_missed(threshold, place, question.unknown) if formula is None else ())
                if formula is not None:
                    regimes.setdefault(formula, []).append(place)
            if not regimes:
                raise NotFound(*gap)
            # Formulas that nothing parts may differ by rounding alone. The proof of the first will tell.
            if (factor := _parting(threshold, regimes)) is None:
                return written(signs, next(iter(regimes))), gap
            test = condition(signs, factor)
            return condition(signs, -factor) if test.op == ">=" and test.right != t.ZERO else test, gap

    def _insist_on_limits(self, context: Context, formula: Expr) -> None:
        """What is assumed of the unknown must follow for this value, or the proof would rest on a contradiction."""
        unknown, scope = self.question.unknown, Scope(context)
        limits = [
            x for x in context if _is_limit(x) and isinstance(x.says, Rel) and unknown in free(scope.expand(x.says))
        ]
        rest = tuple(x for x in context if x not in limits)
        for limit in limits:
            assert isinstance(limit.says, Rel)
            if not proving.between_parameters(substitute(scope.expand(limit.says), {unknown: formula}), rest):
                raise NotFound("its value seems to be ", formula, ", which was not shown to meet ", limit.says)

    def _joined(self, context: Context, conditions: tuple[Rel, ...], test: Rel, depth: int) -> _Answer:
        first, second = (self.answer(context, (*conditions, x), depth) for x in (test, proving.opposite(test)))
        both, here = (first.formula, second.formula), under(context, conditions)
        formulas = [t.Call("max" if self.question.is_least else "min", both), t.Cases(test, *both)]
        for formula in formulas if first.formula != second.formula else [first.formula]:
            with suppress(Failed):
                goal, defining = self._at(formula, here, conditions)
                unknown = self.question.unknown
                slack, own = oriented(self.goal)[0], unknown if goal is self.goal else formula
                cases = (
                    proving.ProvedCase(x.proof, exchange=(slack, unknown, own, x.formula)) for x in (first, second)
                )
                proof = proving.by_cases(goal, defining, test, (next(cases), next(cases)))
                return _Answer(formula, proof, first.regimes + second.regimes)
        raise NotFound(
            "it is ", first.formula, " if ", test, " and else ", second.formula, ", but one is not defined throughout"
        )


def _parting(threshold: Threshold, regimes: dict[Scalar, list[int]]) -> Scalar | None:
    """Where two regimes meet, their formulas agree: a factor of their difference, with each regime on one side."""
    (first, own), *others = regimes.items()
    for other, theirs in others:
        differences = [first - other, first * first - other * other]
        for factor, _ in (pair for x in differences if x and not x.has_roots for pair in x.factors[1]):
            sides = np.sign(threshold.numerics.samples.of(factor))
            if sides[own[0]] != sides[theirs[0]] and all(len(set(sides[places])) == 1 for places in regimes.values()):
                return factor if sides[own[0]] > 0 else -factor
    return None


def _missed(threshold: Threshold, place: int, unknown: Var) -> Text:
    numerics = threshold.numerics
    shown = [x for x in numerics.atoms if x in numerics.samples.columns and x != threshold.unknown]
    values: Text = joined((x.tree, f" = {numerics.samples.columns[x][place]:.3g}") for x in shown)
    where = (" at ", *values) if values else ()
    if found := threshold.at(place):
        return (f"numerically it is about {found.value:.4g}", *where, ", but no formula was found for that")
    return ("the inequalities at hand give no value of ", unknown, *where)
