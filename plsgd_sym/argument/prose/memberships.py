"""Ranges of points that words give: "for all x in C" says what `for all x ∈ C` does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.notation import regions
from plsgd_sym.notation.adjuncts import THE_SPACE
from plsgd_sym.notation.binders import is_space
from plsgd_sym.terms.habits import is_plain_point
from plsgd_sym.terms.tree import Prop, Var
from plsgd_sym.terms.walk import symbol, variables

_RANGE = re.compile(
    r"\b(?:all|every|each|any|whenever|всех|люб\w+|кажд\w+) (?:[a-zа-я]+ ){0,3}?(?P<points>§(?:(?:,|,? and| и) §)*) "
    r"(?:(?:that |which )?(?:lies?|lying|belongs?|belonging|is|are|contained) )?(?:in|of|on|to|within|inside|from|из) "
    rf"(?:(?P<space>{THE_SPACE}\b(?! §| of))|(?:(?!(?:we|it|and|the \w+ (?:holds?|"
    rf"is))\b)[a-zа-я-]+ ){{0,4}}(?P<set>§))?"
)


@dataclass(frozen=True)
class WordedRange:
    point: Var
    # None if its set is only described.
    condition: Prop | None
    # In the sentence.
    start: int
    end: int


def worded_ranges(reading: SentenceReading) -> Iterator[WordedRange]:
    trees = [tree for x in reading.spots.values() for claim in x.claims.values() for tree in claim.readings[:1]]
    points = {symbol(x): x for tree in trees for x in variables(tree) if is_plain_point(x)}
    for match in _RANGE.finditer(reading.passage.sentence.text) if points else ():
        holder = reading.at(match.start("set")) if match["set"] else None
        if match["space"] or (holder and [*map(is_space, holder.head)] == [True]):
            continue
        inside = holder and regions.region(holder.parser(), holder.head)
        start, end = match.span("points")
        named = (
            key for spot, x in reading.spots.items() if start <= spot.offset < end and not x.links for key in x.subjects
        )
        for point in (points[key] for key in named if key in points):
            yield WordedRange(point, inside(point) if inside else None, start, match.end())
