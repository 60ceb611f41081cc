"""Goes on from a line: bounds what the goal has in common with it, and takes what is left as a goal of its own."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from plsgd_sym.kernel import Atom, Rejected, Scalar
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_constant, is_numeric
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts import instances
from plsgd_sym.prover.facts.derived import squared
from plsgd_sym.prover.facts.fact import Fact, distinct
from plsgd_sym.prover.facts.gather import Breadth, gather
from plsgd_sym.prover.outcome import Effort, Use
from plsgd_sym.prover.polynomials import coefficients, in_denominator, tidy
from plsgd_sym.prover.state import Failed, Found, Search, combination
from plsgd_sym.prover.survey import Survey
from plsgd_sym.prover.tactics.generalising import by_generalising
from plsgd_sym.prover.tactics.monotonicity import by_monotonicity, sum_of, summands, without
from plsgd_sym.prover.tactics.rounds import ALL
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, is_nonlinear, ordered, quantities
from plsgd_sym.terms.hypotheses import Assumption
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Rel
from plsgd_sym.terms.walk import is_scalar


@dataclass(frozen=True)
class _Bound:
    """A multiple of a fact that takes some atoms out of the goal."""

    fact: Fact
    multiplier: Scalar
    gone: frozenset[Atom]


def by_transitivity(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    if goal.op not in ("<=", ">=", "=") or not is_scalar(goal.left - goal.right):
        raise Failed
    with search.using("transitivity", at_most=tuning.LINES_CHAINED):
        for bound in islice(_bounds(search, frame, goal), 1 if search.is_within("rest") else tuning.LINES_TRIED):
            with suppress(Failed, Rejected):
                return _going_on(search, frame, goal, bound, effort)
    raise Failed


def _bounds(search: Search, frame: SearchFrame, goal: Rel) -> list[_Bound]:
    """Those that take out most come first, and of those the nearest lines."""
    small, large = ordered(goal) or (goal.right, goal.left)
    value = frame.scalar(large - small)
    survey = Survey(frame, [goal])
    assumed = (x for x in frame.scope.relations if isinstance(x, Assumption) and not is_about_parameters(x))
    lines = [x for x in gather(search, frame, goal, Breadth(ALL, lean=True)) if x.kind in ("lemma", "hypothesis")]
    lines += instances.quantified_hypotheses(search, survey, assumed, list(survey.arguments))
    facts = [x for x in distinct(lines) if isinstance(x.value, Scalar) and (x.op == "=" or goal.op != "=")]
    facts += [y for x in facts for y in squared(search, frame, x, goal)]
    wanted = value.atoms & frame.scalar(small if goal.op != "=" else goal.left).atoms - in_denominator(value)
    bounds = (x for fact in facts if (x := _bound(frame, value, fact, wanted)))
    return sorted(bounds, key=lambda x: (-sum(not is_numeric(y) for y in x.gone), -len(x.gone), x.fact.cost))


def _bound(frame: SearchFrame, value: Scalar, fact: Fact, wanted: frozenset[Atom]) -> _Bound | None:
    shared = (x for x in wanted & fact.scalar.atoms - in_denominator(fact.scalar) if not is_constant(x))
    for pivot in sorted(shared, key=lambda x: (is_numeric(x), x)):
        ours, theirs = coefficients(value, pivot), coefficients(fact.scalar, pivot)
        if max(ours) != max(theirs) or len(ours.keys() - {0}) > 1 or len(theirs.keys() - {0}) > 1:
            continue
        multiplier = ours[max(ours)] / theirs[max(theirs)]
        is_turned = fact.op != "=" and frame.has_sign(multiplier, "<=")
        if all(map(is_numeric, multiplier.atoms)) and not is_turned:
            rest = value - multiplier * fact.scalar
            # A sign alone is used as it stands, by the search that went before.
            if not all(map(is_constant, fact.scalar.atoms - {pivot})) or len(fact.scalar.terms) > 1:
                return _Bound(fact, multiplier, frozenset(x for x in value.atoms - rest.atoms if not is_constant(x)))
    return None


def _going_on(search: Search, frame: SearchFrame, goal: Rel, bound: _Bound, effort: Effort) -> Found:
    fact, multiplier = bound.fact, tidy(bound.multiplier)
    sign = None if fact.op == "=" else search.solve(frame, Rel(">=", multiplier, ZERO), Effort.LEMMAS).step
    rest = _rest(frame, goal, bound, multiplier)
    shown = _solved(search, frame, rest, effort)
    terms = [(ONE, rest, shown.step, None), (multiplier, fact.statement, fact.proof(), sign)]
    step = search.sealed(frame, goal, combination(goal, terms))
    use = Use(fact.kind, fact.words, fact.statement, multiplier, fact.premise)
    words = ("a known bound, and what is then left to show",)
    part = replace(shown.reason, words=(rest, ": ", *shown.reason.words))
    return replace(shown, step=step, reason=replace(shown.reason, words=words, uses=(use,), parts=(part,)))


def _solved(search: Search, frame: SearchFrame, rest: Rel, effort: Effort) -> Found:
    ways = [partial(search.solve, frame, rest, effort)]
    if rest.op != "=":
        is_of_lengths = is_nonlinear(rest) and all(isinstance(x, t.Norm) for x in quantities(rest))
        ways[:0] = [partial(by_generalising, search, frame, rest, effort)] * is_of_lengths
        ways += (partial(x, search, frame, rest, effort) for x in (by_transitivity, by_monotonicity))
    with search.using("rest", at_most=tuning.LINES_CHAINED):
        for way in ways:
            with suppress(Failed, Rejected):
                return way()
    raise Failed


def _rest(frame: SearchFrame, goal: Rel, bound: _Bound, multiplier: Expr) -> Rel:
    """In the author's own terms, which show what estimate is meant, and without those that cancel."""
    small, large = ordered(goal) or (goal.right, goal.left)
    low, high = ordered(bound.fact.statement) or (bound.fact.statement.right, bound.fact.statement.left)
    scaled = [x if multiplier == ONE else multiplier * x for x in (*_spread(high), *(-y for y in _spread(low)))]
    left, right = [*_spread(small), *scaled], _spread(large)
    staying = frame.scalar(sum_of(right) - sum_of(left)).atoms
    left, right = without(left, right), without(right, left)
    (left, gone_left), (right, gone_right) = (_parted(frame, x, staying) for x in (left, right))
    remainder = frame.scalar(sum_of(gone_left) - sum_of(gone_right))
    sides = sum_of([*left, *[remainder.tree] * bool(remainder)]), sum_of(right)
    return Rel("=", *sides[::-1]) if goal.op == "=" else Rel("<=", *sides)


def _spread(side: Expr) -> list[Expr]:
    """Its terms, with a sum or a mean of several as several."""
    match side:
        case t.Add() | t.Sub():
            return [x for term in summands(side) for x in _spread(term)]
        case t.Neg(inner):
            return [-x for x in _spread(inner)]
        case t.Big(op="sum") | t.Expect():
            return [
                -replace(side, body=x.arg) if isinstance(x, t.Neg) else replace(side, body=x)
                for x in _spread(side.body)
            ]
    return [side]


def _parted(frame: SearchFrame, terms: Sequence[Expr], staying: frozenset[Atom]) -> tuple[list[Expr], list[Expr]]:
    """The terms that are left, and those with an atom that is gone."""
    is_gone = [any(not is_constant(y) for y in frame.scalar(x).atoms - staying) for x in terms]
    pairs = list(zip(terms, is_gone, strict=True))
    return [x for x, gone in pairs if not gone], [x for x, gone in pairs if gone]
