"""Conditions that may belong to a remark within their sentence, and so not to what the sentence claims."""

import re

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.stance import Mood

_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*(?:\)|$)|\[[^][]*\]|(?:—|---)[^—]*?(?:—|---)")
# All the words that it takes to add a condition to a claim.
_LEAD_IN = re.compile(
    r"(?:[\W\d]|\b(?:where|with|here|for|all|each|every|any|some|if|when(?:ever)?|provided|as|long|soon|assum\w+|that|"
    r"we|also|and|is|are|be|it|the|an?|i|e|so|let|recall|which|holds?|follows|true|valid|satisf\w+|"
    r"in(?:(?: the| which| this)? case)?|only|under|"
    r"condition|function|constant|step|(?:step)?sizes?|learning|rate|parameters?|choose|chosen|take|set|have|such|"
    r"almost|surely|throughout|где|при|если|для|всех|и|когда|условии|что|верно|выполн\w+)\b)*"
)


def end_of_aside(reading: SentenceReading, start: int) -> int | None:
    return aside.end() if (aside := _around(reading, start)) else None


def is_remarked(reading: SentenceReading, mood: Mood, start: int, end: int, is_naming: bool) -> bool:
    """As in "(when γ ≤ 1/L, this is a descent step)" and "A, with equality if a = b"."""
    text = reading.passage.sentence.text
    if aside := _around(reading, start):
        before, after = text[aside.start() : start], text[end : aside.end()]
        concludes = any(end <= x.offset < aside.end() for x in reading.asserted)
        if mood in (Mood.CONDITION, Mood.RANGE) or (concludes and not is_naming):
            return concludes or not _LEAD_IN.fullmatch(before + after)
        return mood is Mood.SUPPOSED and not is_naming and not _LEAD_IN.fullmatch(before)
    last = max((x.offset for x in reading.asserted), default=start)
    is_a_case = mood is Mood.CONDITION or (mood is Mood.RANGE and " if " in text[last:start])
    return is_a_case and last < start and not _LEAD_IN.fullmatch(text, last, start)


def _around(reading: SentenceReading, offset: int) -> re.Match[str] | None:
    return next((x for x in _ASIDE.finditer(reading.passage.sentence.text) if x.start() < offset < x.end()), None)
