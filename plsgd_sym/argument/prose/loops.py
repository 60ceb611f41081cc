"""Where a rule starts or stops. If the text speaks of no later term, no claim is about one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.outline import Outline
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_counter,
    is_recursive,
    ordered,
    relation,
)
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Prop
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
    if not _is_advanced(small, rule) or not free(large) or free(large) & set(rule.forall):
        return False
    letter, last = shifted(large) or (None, 0)
    last += 1 - (len(getattr(condition, "op", "")) == 1)
    indices = (shifted(y) for x in found(t.Var, *survey.trees) if symbol(x) == symbol(rule.named) for y in x.index)
    return not any(x and x[0] and letter and symbol(x[0]) == symbol(letter) and x[1] > last for x in indices)


def is_a_phase(guard: Prop, rule: h.Definition) -> bool:
    """It starts or stops the rule at a step that has a letter."""
    sides = [guard.left, guard.right] if isinstance(guard, t.Rel) and guard.op != "=" else []
    is_of_its_step = any(_is_advanced(x, rule) for x in sides)
    return is_of_its_step and all(map(free, sides)) and is_about_parameters(guard) and guard not in rule.where


def ends_the_main_loop(stated: Hypothesis, reading: SentenceReading) -> bool:
    """The rules of a method hold at every step, and what is proved of them is used at the last too."""
    rel = relation(stated.says) if reading.passage.part == "algorithm" else None
    if not rel or not is_counter(rel.left) or rel.op != "<=":
        return False
    usage = next(iter(reading.spots.values())).scope.vocabulary.usage
    return getattr(rel.left, "name", "") in usage.steps - usage.inner_steps


def _is_advanced(index: t.Expr, rule: h.Definition) -> bool:
    """As k is by a rule for `x_{k+1}`."""
    return index in rule.forall and index not in rule.named.index
