"""Two rules for one term, side by side: "A if C, and B otherwise", or each with its probability."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.notation import branches
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.notation.directives import laws
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_general
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Rel, Var
from plsgd_sym.terms.walk import replaced

_TEST = re.compile(r"\b(?:if|when(?:ever)?|если|при) §")
_CHANCE = re.compile(r"(?:with probability|w\.p\.|с вероятностью) §")
_OTHERWISE = re.compile(r"\b(?:otherwise|else|иначе|в противном случае)\b")


def joined(stated: Sequence[Supposition], text: Suppositions) -> list[Supposition]:
    """Either rule by itself would say too much."""
    rules = {x.hypothesis.span: x for x in stated if isinstance(x.hypothesis, h.Definition)}
    dropped: set[Span | None] = set()
    made: list[Supposition] = []
    for group in _groups(text.readings):
        equations = [(x, spot, claim.span, rel) for x in group for spot, claim, rel in _relations(x) if rel.op == "="]
        for (reading, spot, span, one), (*_, other_span, other) in pairwise(x for x in equations if _is_a_rule(x[3])):
            rule = rules.get(span) or rules.get(other_span)
            if rule and one.left == other.left and (found := _by_cases(group, reading, spot, (one, other))):
                value, of_coins = found
                assert isinstance(rule.hypothesis, h.Definition)
                whole = replace(rule.hypothesis, value=value, where=())
                made += (replace(rule, hypothesis=x, offset=0, limit=Limit.NONE) for x in (whole, *of_coins))
                tests = (x.span for y in group for at, x, _ in _relations(y) if _follows(_TEST, y, at))
                dropped |= {span, other_span, *tests}
    return [*(x for x in stated if x.hypothesis.span not in dropped), *made]


def _groups(readings: Sequence[SentenceReading]) -> Iterator[Sequence[SentenceReading]]:
    """Sentences with several formulas, each with the next if that gives the other case."""
    for reading, following in zip_longest(readings, readings[1:]):
        opening = following.passage.sentence.text.lstrip().removeprefix("do ").lstrip() if following else ""
        is_branch = reading.passage.part == "algorithm" and opening.startswith("else")
        goes_on = bool(_OTHERWISE.match(opening) or _CHANCE.match(opening)) and not is_branch
        group = [reading, following] if goes_on else [reading]
        yield from [group] * (sum(len(x.spots) for x in group) > 2)


def _relations(reading: SentenceReading) -> Iterator[tuple[Spot, Claim, Rel]]:
    for spot, occurrence in reading.spots.items():
        claims = [x for x in occurrence.claims.values() if x.readings]
        if len(claims) == 1 and isinstance(rel := claims[0].readings[0], Rel):
            yield spot, claims[0], rel


def _is_a_rule(equation: Rel) -> bool:
    return isinstance(equation.left, Var) and is_general(equation.left) and equation.left.sort is not t.Sort.NATURAL


def _follows(cue: re.Pattern[str], reading: SentenceReading, spot: Spot) -> bool:
    return any(found.end() - 1 == spot.offset for found in cue.finditer(reading.passage.sentence.text))


def _by_cases(
    group: Sequence[SentenceReading], reading: SentenceReading, first: Spot, rules: tuple[Rel, Rel]
) -> tuple[t.Cases, list[Hypothesis]] | None:
    """The first condition is that of the first rule, and the second rule has what is left."""
    tests = [rel for x in group for spot, _, rel in _relations(x) if _follows(_TEST, x, spot)]
    chances = [y.value for x in group for spot, y in x.spots.items() if _follows(_CHANCE, x, spot) and y.value]
    is_rest = any(_OTHERWISE.search(x.passage.sentence.text, first.offset * (x is reading)) for x in group)
    values = [x.right for x in rules]
    if chances and (is_rest or chances[1:] == [t.ONE - chances[0]] or chances[:1] == [t.ONE - chances[-1]]):
        occurrence = reading.spots[first]
        parser = occurrence.parser()
        tossed = branches.tossed(parser, chances[0], values)
        [(coin, chance)], usage, target = parser.coins.items(), parser.vocabulary.usage, rules[0].left
        assert isinstance(target, Var)
        own = branches.own_coin(coin, chance, target, usage, usage.speaks_of_independence)
        said = laws.of_coin(own, chance)
        return replaced(tossed, coin, own), [replace(x, guessed=True, span=first.formula.span) for x in said]
    return (t.Cases(tests[0], *values), []) if len(tests) == 1 and is_rest else None
