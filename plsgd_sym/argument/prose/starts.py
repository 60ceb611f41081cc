"""Where a sequence starts. A rule does not give the terms that the text gives by themselves, nor those before them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.standing import Reach, Supposition
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_recursive, is_update_rule, starts_empty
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
