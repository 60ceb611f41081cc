"""A sentence together with its formulas, and the mood of each."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.outline import Passage
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.stance import Stance, is_asserted

_THEN = re.compile(r"\b(?:then|we have|тогда)\b")
_FURTHER = re.compile(r"\W*(?:moreover|further(?:more)?|in addition|in particular|кроме того|более того)\b")
_CONSTRAINED = re.compile(r"min.*(?:\bs\.\s?t\b|subject\W+to|при ограничени)", re.DOTALL)


class SentenceReading:
    """One sentence, with its formulas."""

    def __init__(self, passage: Passage, occurrences: Mapping[int, Occurrence], before: SentenceReading | None) -> None:
        self.passage, self.before = passage, before
        self.spots = {spot: occurrences[id(spot.formula)] for spot in passage.sentence.spots}
        self.in_list: bool = bool(before and (before.stance.opens_list or before.in_list) and self._is_item(before))
        self.stance: Stance = Stance(passage, {spot.offset: x.form for spot, x in self.spots.items()}, self.in_list)
        self.moods = {spot: self.stance.of(spot) for spot in self.spots}

    def _is_item(self, before: SentenceReading) -> bool:
        is_same = before.passage.unit is self.passage.unit and before.passage.part == self.passage.part
        sentence = self.passage.sentence
        return is_same and (sentence.starts_item or (before.in_list and not sentence.starts_paragraph))

    @cached_property
    def asserted(self) -> list[Spot]:
        return [spot for spot, x in self.spots.items() if x.claims and is_asserted(self.moods[spot])]

    @cached_property
    def marked(self) -> str:
        """Its text, with a mark for what each formula names."""
        letters = list(self.passage.sentence.text)
        for spot, occurrence in self.spots.items():
            letters[spot.offset] = occurrence.mark
        return "".join(letters)

    @cached_property
    def is_constrained(self) -> bool:
        """It poses a problem with "subject to", which is not read."""
        written = "".join(x.formula.tex.text for x in self.spots) + self.passage.sentence.text
        return bool(_CONSTRAINED.search(written))

    @property
    def concludes_in_words(self) -> bool:
        """It stands in the statement of a result, asserts no formula, and leads up to no other conclusion."""
        later = (x.sentence for x in self.passage.unit.part("statement") if x.number > self.passage.number)
        drawn = (x for x in later if _THEN.search(x.text) or any(spot.stands_alone for spot in x.spots))
        is_last = all(_FURTHER.match(x.text) for x in drawn)
        return self.passage.part == "statement" and is_last and not self.asserted

    @property
    def is_comment(self) -> bool:
        """In an algorithm."""
        return self.passage.sentence.text.lstrip().startswith("comment ")

    def at(self, offset: int) -> Occurrence:
        return next(occurrence for spot, occurrence in self.spots.items() if spot.offset == offset)
