"""A rule that stops at some step. Where the text speaks of no later term, no claim is about one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.extents import Supposition
from plsgd_sym.argument.prose.outline import Outline
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_recursive, ordered
from plsgd_sym.terms.walk import free, shifted, symbol

_GOES_ON = re.compile(
    r"\b(?:after(?:wards?)?|later|warm-?up|switch\w*|from (?:\w+ )?§ on|at (?:step )?§|convention|затем)"
)


def without_ends(stated: Sequence[Supposition], outline: Outline, survey: Census) -> Iterator[Supposition]:
    """Only the one rule of a sequence, where a method is described."""
    rules = [x.hypothesis for x in stated if isinstance(x.hypothesis, h.Definition)]
    counts = Counter(symbol(x.named) for x in rules if not any(isinstance(y, t.Num) for y in x.named.index))
    for x in stated:
        rule, number = x.hypothesis, x.passage.number
        if isinstance(rule, h.Definition) and rule.where and is_recursive(rule) and counts[symbol(rule.named)] == 1:
            goes_on = any(_GOES_ON.search(y.sentence.text) for y in outline.passages[number : number + 2])
            if x.passage.part not in ("statement", "proof") and not goes_on:
                x = replace(
                    x, hypothesis=replace(rule, where=tuple(y for y in rule.where if not _ends(y, rule, survey)))
                )
        yield x


def _ends(condition: t.Prop, rule: h.Definition, survey: Census) -> bool:
    """It bounds, by a letter, the index that the rule advances; and no formula has the term after that letter."""
    small, large = (ordered(condition) if isinstance(condition, t.Rel) else None) or (t.ZERO, t.ZERO)
    if small not in rule.forall or small in rule.named.index or not free(large) or free(large) & set(rule.forall):
        return False
    letter, last = shifted(large) or (None, 0)
    last += 1 - (len(getattr(condition, "op", "")) == 1)
    indices = (shifted(y) for x in found(t.Var, *survey.trees) if symbol(x) == symbol(rule.named) for y in x.index)
    return not any(x and x[0] and letter and symbol(x[0]) == symbol(letter) and x[1] > last for x in indices)
