"""Slips in a definition, put right in the hypotheses so that the formula which has one is checked against them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Var
from plsgd_sym.terms.walk import Symbol, replaced, symbol


def corrected(
    stated: Sequence[Supposition], survey: Census, claimed: Collection[Span]
) -> tuple[list[Supposition], set[Span | None]]:
    """With the places of those that were. Only a formula that is `claimed` can be flagged, so nothing else is."""
    pairs = [(x, _correction(x.hypothesis, survey) if x.hypothesis.span in claimed else None) for x in stated]
    places = {x.hypothesis.span for x, right in pairs if right}
    return [replace(x, hypothesis=replace(right, span=x.hypothesis.span)) if right else x for x, right in pairs], places


def _correction(stated: Hypothesis, survey: Census) -> Hypothesis | None:
    match stated:
        case h.Definition(
            _, t.Apply(), t.Mul(t.Div(t.ONE, Var() as count), t.Big("sum", _, t.ONE, Var() as high, t.Apply()))
        ):
            # A mean divides by the number of its terms.
            if count != high and not count.index and symbol(count) not in survey.defined:
                return replace(stated, value=t.Mul(t.ONE / high, stated.value.right))  # type: ignore[attr-defined]
        case h.Uniform() if (key := symbol(stated.draw)) in survey.samples:
            # A draw picks among the terms of the mean.
            low, last = survey.ranges.get(symbol(survey.samples[key]), (stated.low, stated.high))
            if low == stated.low and last != stated.high and isinstance(last, Var) and isinstance(stated.high, Var):
                return replace(stated, high=last)
        case h.Definition(_, Var(index=(_,)) as target):
            # A rule for x_k takes its gradient at a term of the sequence.
            bare: Symbol = target.name, 0
            points = [x.arg for x in found(t.Grad, stated.value) if isinstance(x.arg, Var) and symbol(x.arg) == bare]
            earlier = {x for x in found(Var, stated.value) if symbol(x) == symbol(target)}
            if points and len(earlier) == 1:
                return replace(stated, value=replaced(stated.value, points[0], earlier.pop()))
    return None
