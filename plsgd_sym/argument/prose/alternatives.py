"""Two rules for one term in one sentence: "A if C, and B otherwise", or each with its probability."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.extents import Supposition
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.notation import branches
from plsgd_sym.notation.directives import laws
from plsgd_sym.notation.parser import Parser
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_general
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Rel, Var

_TEST = re.compile(r"\b(?:if|when(?:ever)?|если|при) §")
_CHANCE = re.compile(r"(?:with probability|w\.p\.|с вероятностью) §")
_OTHERWISE = re.compile(r"\b(?:otherwise|else|иначе|в противном случае)\b")


def joined(stated: Sequence[Supposition], text: Suppositions) -> list[Supposition]:
    """Either rule by itself would say too much."""
    rules = {x.hypothesis.span: x for x in stated if isinstance(x.hypothesis, h.Definition)}
    dropped: set[Span | None] = set()
    made: list[Supposition] = []
    for reading in (x for x in text.readings if len(x.spots) > 2):
        equations = [(spot, x.span, rel) for spot, x, rel in _relations(reading) if rel.op == "="]
        for (first, span, one), (second, other_span, other) in pairwise(x for x in equations if _is_a_rule(x[2])):
            rule = rules.get(span) or rules.get(other_span)
            if rule and one.left == other.left and (found := _by_cases(reading, (first, second), (one, other))):
                value, of_coins = found
                assert isinstance(rule.hypothesis, h.Definition)
                whole = replace(rule.hypothesis, value=value, where=())
                made += (replace(rule, hypothesis=x, offset=0) for x in (whole, *of_coins))
                tests = (x.span for spot, x, _ in _relations(reading) if _follows(_TEST, reading, spot))
                dropped |= {span, other_span, *tests}
    return [*(x for x in stated if x.hypothesis.span not in dropped), *made]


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
    reading: SentenceReading, spots: tuple[Spot, Spot], rules: tuple[Rel, Rel]
) -> tuple[t.Cases, list[Hypothesis]] | None:
    """The first condition of the sentence is that of the first rule, and the second rule has what is left."""
    tests = [rel for spot, _, rel in _relations(reading) if _follows(_TEST, reading, spot)]
    chances = [x.value for spot, x in reading.spots.items() if _follows(_CHANCE, reading, spot) and x.value]
    is_rest = bool(_OTHERWISE.search(reading.passage.sentence.text, spots[0].offset))
    values = [x.right for x in rules]
    if chances and (is_rest or chances[1:] == [t.ONE - chances[0]] or chances[:1] == [t.ONE - chances[-1]]):
        occurrence = reading.spots[spots[0]]
        parser = Parser(occurrence.place.cut.places, occurrence.scope.vocabulary)
        tossed = branches.tossed(parser, chances[0], values)
        said = (x for coin, chance in parser.coins.items() for x in laws.of_coin(coin, chance))
        return tossed, [replace(x, guessed=True, span=spots[0].formula.span) for x in said]
    return (t.Cases(tests[0], *values), []) if len(tests) == 1 and is_rest else None
