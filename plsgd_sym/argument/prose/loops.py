"""Where a rule starts or stops. If the text speaks of no later term, no claim is about one."""

import re
from collections import defaultdict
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
    starts_empty,
)
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Prop
from plsgd_sym.terms.walk import Symbol, free, shifted, symbol, symbols

_GOES_ON = re.compile(
    r"\b(?:after(?:wards?)?|later|thereafter|from then on|warm-?up|switch\w*|from (?:\w+ )?§ on|at (?:step )?§|"
    r"convention|затем)"
)


def without_ends(stated: Sequence[Supposition], outline: Outline, survey: Census) -> Iterator[Supposition]:
    """Only the one rule of a sequence, where a method is described; or the one formula for its terms."""
    places: dict[Symbol, list[int]] = defaultdict(list)
    for x in stated:
        if isinstance(x.hypothesis, h.Definition) and not any(isinstance(y, t.Num) for y in x.hypothesis.named.index):
            places[symbol(x.hypothesis.named)].append(x.passage.number)
    for x in stated:
        rule, number = x.hypothesis, x.passage.number
        if isinstance(rule, h.Definition) and rule.where:
            others, where = places[symbol(rule.named)], rule.where
            if is_recursive(rule):
                is_alone = len(others) == 1 and x.passage.part not in ("statement", "proof")
            else:
                is_alone = sum(abs(y - number) < 2 for y in others) == 1
            if is_alone and not any(_GOES_ON.search(y.sentence.text) for y in outline.passages[number : number + 2]):
                where = tuple(y for y in rule.where if not _ends(y, rule, survey))
            x = replace(x, hypothesis=replace(rule, where=tuple(y for y in where if not _starts(y, rule, survey))))
        yield x


def _ends(condition: t.Prop, rule: h.Definition, survey: Census) -> bool:
    """It bounds, by a letter, the index that the rule advances; and no formula has the term after that letter."""
    small, large = (ordered(condition) if isinstance(condition, t.Rel) else None) or (t.ZERO, t.ZERO)
    if not _is_advanced(small, rule) or not free(large) or free(large) & set(rule.forall):
        return False
    letter, last = shifted(large) or (None, 0)
    last += 1 - (len(getattr(condition, "op", "")) == 1)
    indices = [y for x in found(t.Var, *survey.trees) if symbol(x) == symbol(rule.named) for y in x.index]
    forms = [shifted(x) for x in indices if letter and symbol(letter) in symbols(x)]
    if not is_recursive(rule) and (letter is None or None in forms):
        return False
    return not any(x and x[1] > last for x in forms)


def _starts(condition: t.Prop, rule: h.Definition, survey: Census) -> bool:
    """It is `k ≥ 1`, and no formula has the term at 0, or that term is an empty sum."""
    is_idle = starts_empty(rule) or 0 not in survey.starts.get(symbol(rule.named), ())
    return is_from_one(condition) and not is_recursive(rule) and is_idle


def is_from_one(guard: Prop) -> bool:
    return isinstance(guard, t.Rel) and (ordered(guard) or [None])[0] == (t.ONE if len(guard.op) == 2 else t.ZERO)


def is_a_phase(guard: Prop, rule: h.Definition) -> bool:
    """It starts or stops the rule at a step other than the first, which is 0 or 1."""
    small, large = (ordered(guard) if isinstance(guard, t.Rel) else None) or (t.ZERO, t.ZERO)
    if not is_about_parameters(guard) or guard in rule.where:
        return False
    if _is_advanced(large, rule) and isinstance(small, t.Num):
        forms = (shifted(index) for term in (rule.named, *free(rule.value)) for index in term.index)
        earliest = min(form[1] for form in forms if form and form[0] == large)
        return small.value + (len(getattr(guard, "op", "")) == 1) + earliest > is_recursive(rule)
    is_of_its_step = _is_advanced(small, rule) or _is_advanced(large, rule)
    return is_of_its_step and (is_recursive(rule) or not all(free(x) & set(rule.forall) for x in (small, large)))


def is_a_horizon(guard: Prop) -> bool:
    """As `k ≤ K − 1` is."""
    small, large = (ordered(guard) if isinstance(guard, t.Rel) else None) or (t.ZERO, t.ZERO)
    return is_counter(small) and bool(free(large)) and shifted(large) is not None and not is_counter(large)


def ends_the_main_loop(stated: Hypothesis, reading: SentenceReading) -> bool:
    """The rules of a method hold at every step, and what is proved of them is used at the last too."""
    rel = relation(stated.says) if reading.passage.part == "algorithm" else None
    if not rel or not is_counter(rel.left) or rel.op != "<=":
        return False
    usage = next(iter(reading.spots.values())).scope.vocabulary.usage
    return getattr(rel.left, "name", "") in usage.steps - usage.inner_steps


def _is_advanced(index: t.Expr, rule: h.Definition) -> bool:
    """As k is by a rule for `x_{k+1}`, or by a formula for `η_k`."""
    forms = [form for x in rule.named.index if (form := shifted(x)) and form[0] in rule.forall]
    steps = [x for x, _ in forms if not is_recursive(rule) or _is_stepped(x, rule)]
    return index in steps


def _is_stepped(letter: t.Expr | None, rule: h.Definition) -> bool:
    """It tells the new term from the earlier ones, as the index of a worker does not."""
    earlier = (x for x in free(rule.value) if symbol(x) == symbol(rule.named))
    return any(a != b and letter in free(a) for x in earlier for a, b in zip(rule.named.index, x.index, strict=True))
