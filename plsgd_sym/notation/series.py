"""Geometric series, which are the only infinite sums that have a value here."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from plsgd_sym.notation import binders
from plsgd_sym.notation.runs import Factor, Run
from plsgd_sym.notation.tokens import Kind, Scripted, split
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.progressions import ratio_of
from plsgd_sym.terms.walk import term_at, without_spans

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser


def geometric(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """Its closed form where it converges. Elsewhere nothing is known of it."""
    if [x.value for x in atom.sup or ()] != ["infinity"] or len(ends := split(atom.sub or [], Kind.RELATION)) != 2:
        return None
    first = binders.over_range(parser, "sum", replace(atom, sup=ends[1]), run)
    if not first or not isinstance(big := first.expr, t.Big):
        return None
    if not (ratio := ratio_of(without_spans(big.body), big.var)):
        return None
    unknown = parser.opaque(t.SERIES, atom.start, run.end)
    value = without_spans(term_at(big, big.low)) / (t.ONE - ratio)
    return replace(first, expr=t.Cases(t.Rel("<", t.Norm(ratio), t.ONE), value, unknown, span=big.span))
