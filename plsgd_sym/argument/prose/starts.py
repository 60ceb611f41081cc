"""Where a sequence starts. A rule does not give the terms that the text gives by themselves, nor those before them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.standing import Reach, Supposition, as_fallback
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_recursive, is_update_rule, starts_empty
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, shifted, symbol


def started(stated: Sequence[Supposition], survey: Census) -> list[Supposition]:
    given: dict[tuple[Symbol, int, int], int] = defaultdict(lambda: -1)
    for x in stated:
        if isinstance(x.hypothesis, h.Definition) and x.reach is Reach.LASTING:
            for place, index in enumerate(x.hypothesis.named.index):
                if isinstance(index, t.Num):
                    key = symbol(x.hypothesis.named), place, x.passage.section
                    given[key] = max(given[key], int(index.value))
    # That a running sum starts from 0 adds nothing to its formula.
    sums = (x.hypothesis.named for x in stated if isinstance(x.hypothesis, h.Definition) and starts_empty(x.hypothesis))
    empty = [Rel("=", replace(x, index=(t.ZERO,)), t.ZERO) for x in sums if isinstance(x, Var) and len(x.index) == 1]
    return [replace(x, hypothesis=_started(x, given, survey)) for x in stated if x.hypothesis.says not in empty]


def feasible_starts(stated: Sequence[Supposition]) -> Iterator[Supposition]:
    """Where each step ends in a set, few trouble to start there. A line can be conditional on all terms lying in it."""
    members = (says for x in stated if isinstance(says := x.hypothesis.says, t.Member))
    placed = {
        (symbol(x.point), x.of) for x in members if isinstance(x.point, Var) and x.point.index and not index_letters(x)
    }
    for x in stated:
        match x.hypothesis:
            case (
                h.Definition(target=Var() as term, value=t.Proj(region))
                | h.Minimizer(point=term, over=t.Fn() as region)
            ):
                letter, shift = (shifted(term.index[0]) if len(term.index) == 1 else None) or (None, 0)
                if letter and shift == 1 and not region.index and (symbol(term), region) not in placed:
                    inside = t.Member(replace(term, index=(letter,)), region)
                    said = h.Assumption((letter,), inside, span=x.hypothesis.span, guessed=True)
                    yield as_fallback(replace(x, hypothesis=said))


def _started(x: Supposition, given: dict[tuple[Symbol, int, int], int], survey: Census) -> h.Hypothesis:
    rule = x.hypothesis
    if not isinstance(rule, h.Definition) or not isinstance(rule.target, Var):
        return rule
    if rule.target.sort is not Sort.VECTOR and not is_recursive(rule):
        return rule
    for place, index in enumerate(rule.target.index):
        letter, shift = shifted(index) or (None, 0)
        last = given[symbol(rule.target), place, x.passage.section]
        if not place and is_update_rule(rule) and symbol(rule.target) in survey.starting_at_one:
            last = max(last, 1)
        if letter and last >= 0 and last - shift >= _first_value(rule, letter):
            rule = replace(rule, where=(*rule.where, Rel(">=", letter, t.number(last - shift + 1))))
    return rule


def _first_value(rule: h.Definition, letter: Var) -> int:
    """Below it, some index in the rule is negative."""
    forms = (shifted(index) for term in free(rule.value) for index in term.index)
    return max([0, *(-form[1] for form in forms if form and form[0] == letter)])
