"""Conditions that belong to a remark within their sentence, and so not to what the sentence claims."""

import re

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.stance import Mood

_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*(?:\)|$)|\[[^][]*\]|(?:—|---)[^—]*?(?:—|---)")
# All that a bracket has when it only adds a hypothesis to its sentence.
_LEAD_IN = re.compile(
    r"(?:\W|\b(?:where|with|here|for|all|each|every|any|some|if|when(?:ever)?|provided|as|long|assum\w+|that|we|also|"
    r"and|is|are|be|holds?|it|the|an?|function|constant|recall|i|e|so|let|где|при|если|для|всех|и)\b)*"
)
_OF_EQUALITY = re.compile(r"\b(?:equality|tight|sharp|attained|achieved|равенств\w+)\b[^§]*$")
_RELATIVE_CLAUSE = re.compile(r"\b(?:which|что)\b(?! (?:holds|is (?:true|valid)|верно))[^§]*$")
_CASES = (Mood.CONDITION, Mood.RANGE)


def is_of_equality(reading: SentenceReading, mood: Mood, start: int) -> bool:
    """As in "with equality if a = b"."""
    return mood in _CASES and bool(_OF_EQUALITY.search(reading.passage.sentence.text, 0, start))


def end_of_aside(reading: SentenceReading, start: int) -> int | None:
    return aside.end() if (aside := _around(reading, start)) else None


def is_remarked(reading: SentenceReading, mood: Mood, start: int, end: int, is_naming: bool) -> bool:
    """As in "(when γ ≤ 1/L, this is a descent step)" and "A, which is least if γ = 1/L"."""
    text = reading.passage.sentence.text
    if aside := _around(reading, start):
        before, after = text[aside.start() : start], text[end : aside.end()]
        concludes = any(end <= x.offset < aside.end() for x in reading.asserted)
        if mood in _CASES or (concludes and not is_naming):
            return concludes or not _LEAD_IN.fullmatch(before + after)
        return mood is Mood.SUPPOSED and not is_naming and not _LEAD_IN.fullmatch(before)
    is_trailing = bool(reading.asserted) and all(x.offset < start for x in reading.asserted)
    return mood is Mood.CONDITION and is_trailing and bool(_RELATIVE_CLAUSE.search(text, 0, start))


def _around(reading: SentenceReading, offset: int) -> re.Match[str] | None:
    return next((x for x in _ASIDE.finditer(reading.passage.sentence.text) if x.start() < offset < x.end()), None)
