"""The parts of a theorem that has several conclusions, each under hypotheses of its own."""

import re
from collections.abc import Sequence

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.stance import Mood

_ADDS = re.compile(r"\b(?:in addition|additionally|moreover|further(?:more)?|also|кроме того|дополнительно)\b")
_STARTS_ANEW = re.compile(r"\W*(?:if|when|suppose|assume|если|пусть)\b")
_IN_GENERAL = re.compile(r"\W*(?:for any (?!§)|in general|otherwise|иначе)")


def covered(statement: Sequence[SentenceReading], reading: SentenceReading, mood: Mood) -> tuple[range | None, bool]:
    """The sentences for which a hypothesis of this one holds, unless that is all; and whether it is a later addition.

    A proof does not say which part it is at, so it can only be conditional on such an addition.
    """
    place = statement.index(reading)
    items = [x for x in _items(statement) if any(y.asserted for y in x)]
    if len(items) > 1 and (own := next((x for x in items if reading in x), None)):
        return _numbers(own), True
    is_further = any(x.asserted for x in statement[:place])
    if mood is not Mood.CONDITION and not (is_further and mood is Mood.SUPPOSED):
        return None, False
    rest = statement[place:]
    concluded = next((n for n, x in enumerate(rest) if x.asserted or "then" in x.passage.sentence.text), 0)
    end = next((n for n in range(concluded + 1, len(rest)) if _is_another_part(rest[n])), len(rest))
    return (_numbers(rest[:end]), is_further) if is_further or end < len(rest) else (None, False)


def _items(statement: Sequence[SentenceReading]) -> list[list[SentenceReading]]:
    items: list[list[SentenceReading]] = []
    for reading in statement:
        if reading.passage.sentence.starts_item:
            items.append([reading])
        elif items and not reading.passage.sentence.starts_paragraph:
            items[-1].append(reading)
    return items


def _is_another_part(reading: SentenceReading) -> bool:
    text = reading.passage.sentence.text
    return bool(_IN_GENERAL.match(text) or (_STARTS_ANEW.match(text) and not _ADDS.search(text)))


def _numbers(readings: Sequence[SentenceReading]) -> range:
    return range(readings[0].passage.number, readings[-1].passage.number + 1)
