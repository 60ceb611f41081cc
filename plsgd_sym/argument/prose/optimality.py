"""The subgradient that an optimality condition provides. An equation for it is then a claim like any other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters
from plsgd_sym.terms.names import spell, word_label
from plsgd_sym.terms.tree import Expr, Fn
from plsgd_sym.terms.walk import symbol, symbols

_PROVIDES = re.compile(
    r"(?:\b(?:provides?|gives?|yields?|there (?:exists?|is)|существует|найдется)\b[^§]{0,30}§,? (?:with|such that|"
    r"so that|"
    r"satisfying|for which|так\w+,? что)\s+§|§,? (?:for some|для некоторого)[^§]{0,30}§)"
)
_OF_ANY = re.compile(r"\b(?:arbitrary|any|every|all) (?:\w+ )?subgradient|§ (?:be|is) arbitrary|произвольн")


def provided_subgradients(stated: Sequence[Supposition], survey: Census) -> Iterator[Supposition]:
    rules = [x.hypothesis for x in stated]
    for source in (x for x in stated if x.passage.part == "proof"):
        picked, words = source.hypothesis, source.passage.sentence.text
        if not isinstance(picked, h.Subgradient) or not _PROVIDES.search(words) or _OF_ANY.search(words):
            continue
        first = survey.first.get(symbol(picked.vector), (source.passage.number,))[0]
        if first >= source.passage.number and symbol(picked.vector) not in survey.defined:
            for made in next(filter(None, (_balancing(picked, x, rules) for x in reversed(rules))), ()):
                yield replace(source, hypothesis=replace(made, span=picked.span, guessed=True))


def optimality_conditions(context: h.Context, outside: h.Context) -> Iterator[h.Hypothesis]:
    """The provided subgradients with their equations. Where the function is convex, they hold outside the proof too."""
    convex = {x.fn for x in outside if isinstance(x, h.Property) and x.kind in ("convex", "strongly convex")}
    for picked in (x for x in context if isinstance(x, h.Subgradient) and x.span and x.fn in convex):
        if made := [x for x in context if x is not picked and x.guessed and x.span == picked.span]:
            equations = (x.says for x in made if isinstance(x, h.Assumption))
            if any(isinstance(x, t.Rel) and (x.op, x.left) == ("=", picked.vector) for x in equations):
                yield from (picked, *made)


def _balancing(picked: h.Subgradient, step: h.Hypothesis, rules: Sequence[h.Hypothesis]) -> list[h.Hypothesis]:
    """If that step gives the point of the subgradient: the one with which the slopes of its objective cancel."""
    match step:
        case h.Definition(_, point, t.Prox(fn, size, before)) if point == picked.at and fn == picked.fn:
            return [h.Assumption(picked.forall, t.Rel("=", picked.vector, (before - point) / size))]
        case h.Minimizer(_, point, whole, None) if point == picked.at:
            formulas = (x for x in rules if isinstance(x, h.Definition) and x.named == whole)
            for formula in (x for x in formulas if isinstance(x.target, t.Apply)):
                assert isinstance(formula.target, t.Apply)
                if found := _without(formula.value, t.Apply(picked.fn, formula.target.arg)):
                    smooth = Fn(spell(r"\psi", 0, word_label("smooth")), whole.index)
                    rest = replace(formula, target=t.Apply(smooth, formula.target.arg), value=found[1])
                    return [
                        rest,
                        h.Assumption(picked.forall, t.Rel("=", picked.vector, -t.Grad(smooth, point) / found[0])),
                    ]
    return []


def _without(total: Expr, term: t.Apply) -> tuple[Expr, Expr] | None:
    """The weight of that term in a sum, and the other terms."""
    parts = _summands(total)
    for place, part in enumerate(parts):
        others = [*parts[:place], *parts[place + 1 :]]
        is_weighted = isinstance(part, t.Mul) and part.right == term and is_about_parameters(part.left)
        if (part == term or is_weighted) and others and not any(symbol(term.fn) in symbols(x) for x in others):
            return part.left if isinstance(part, t.Mul) else t.ONE, sum(others[1:], others[0])
    return None


def _summands(total: Expr) -> list[Expr]:
    return [*_summands(total.left), *_summands(total.right)] if isinstance(total, t.Add) else [total]
