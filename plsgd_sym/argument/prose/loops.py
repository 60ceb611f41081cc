"""A rule that stops at some step. The later terms do not exist, so no claim is about them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.extents import Supposition
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_recursive, ordered
from plsgd_sym.terms.walk import free, symbol


def without_ends(stated: Sequence[Supposition]) -> Iterator[Supposition]:
    """Only where a sequence has just that one rule."""
    rules = [x.hypothesis for x in stated if isinstance(x.hypothesis, h.Definition)]
    counts = Counter(symbol(x.named) for x in rules if not any(isinstance(y, t.Num) for y in x.named.index))
    for x in stated:
        rule = x.hypothesis
        if isinstance(rule, h.Definition) and rule.where and is_recursive(rule) and counts[symbol(rule.named)] == 1:
            x = replace(x, hypothesis=replace(rule, where=tuple(y for y in rule.where if not _ends(y, rule))))
        yield x


def _ends(condition: t.Prop, rule: h.Definition) -> bool:
    """It bounds, by a letter, the index that the rule advances."""
    small, large = (ordered(condition) if isinstance(condition, t.Rel) else None) or (t.ZERO, t.ZERO)
    is_advanced = small in rule.forall and small not in rule.named.index
    return is_advanced and bool(free(large)) and free(large).isdisjoint(rule.forall)
