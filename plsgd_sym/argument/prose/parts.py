"""The parts of a theorem that has several conclusions, each under hypotheses of its own."""

import re
from collections import defaultdict
from collections.abc import Sequence

from plsgd_sym.argument.prose.outline import SETTING, Passage, Unit
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.stance import Mood
from plsgd_sym.terms.hypotheses import Definition, Hypothesis
from plsgd_sym.terms.walk import Symbol, symbol

ADDS = re.compile(
    r"\b(?:in addition|additionally|(?<=\w )(?:moreover|further(?:more)?)|also|as well|также|кроме того|"
    r"дополнительно)\b"
)
OTHERWISE = re.compile(r"\W*(?:otherwise|else|if not|иначе|в противном случае)\b")
_STARTS_ANEW = re.compile(r"\W*(?:if|when|suppose|assume|если|пусть)\b")
_LESS = re.compile(
    r"\b(?:(?:is|are) (?:merely|only|just)|in general|general case|without (?:\w+ )?(?:convexity|smoothness|"
    r"assum\w+))\b"
)
_IN_GENERAL = re.compile(r"\W*(?:for any (?!§)|in general|otherwise|иначе)")
_CLAUSE = re.compile(r";|, (?:and|but|while|whereas)\b")
_CONDITIONAL = re.compile(r"\b(?:if|when|если)\b(?=.*\b(?:then|то|we (?:have|get))\b)")
_LET_BE = re.compile(
    r"\blet (§) be (?:(any|an arbitrary)|an?|the(?! (?:\w+ )?(?:iterates|sequence|same)))\b(?![^,.]*\bas in\b)"
)
_DESCRIBES = re.compile(r"\W*(?:now,? )?(?:let|пусть(?: функция)?) (Ⓕ)(?! (?:attain|admit|ha[sv]|satisf))")
_TURN = re.compile(r"[;,] (?:and )?(?:otherwise|иначе|(?:while|whereas) (?:for|if|when))\b")
_OPENS_A_CASE = re.compile(r"\b(?:if|when|for|если)\b")
_FOR_THE_WHOLE = re.compile(
    r"\b(?:throughout|from now on|henceforth|in what follows|in the sequel|(?:rest|remainder) of(?! \w+ paragraph)|"
    r"whole proof|"
    r"всюду далее)\b"
)
_PART = re.compile(r"\s*(?:part |for (?:part )?)?\(([a-e]|[iv]{1,3})\)")

# For each result, the symbols that its statement brings in by words; and whether it calls them arbitrary.
Introduced = dict[Unit, dict[Symbol, bool]]


def covered(statement: Sequence[SentenceReading], reading: SentenceReading, mood: Mood) -> tuple[range | None, bool]:
    """The sentences for which a hypothesis of this one holds, unless that is all; and whether it is a later addition.

    A proof does not say which part it is at, so it can only be conditional on such an addition.
    """
    place = statement.index(reading)
    items = [x for x in _items(statement) if any(y.asserted for y in x)]
    if len(items) > 1 and (own := next((x for x in items if reading in x), None)):
        return _numbers(own), True
    is_further = any(x.asserted for x in statement[:place])
    rest = statement[place:]
    if mood is not Mood.CONDITION and not (is_further and mood is Mood.SUPPOSED):
        ends = (n for n, x in enumerate(rest) if any(y.asserted for y in rest[:n]) and _asks_for_less(x))
        return (_numbers(rest[:end]) if (end := next(ends, 0)) else None), False
    concluded = next((n for n, x in enumerate(rest) if x.asserted or "then" in x.passage.sentence.text), 0)
    # A conclusion may be all in words.
    concluded = min([concluded, *(n for n, x in enumerate(rest[1:]) if OTHERWISE.match(x.passage.sentence.text))])
    end = next(
        (n for n in range(concluded + 1, len(rest)) if leaves_conditions(rest[n].passage.sentence.text)), len(rest)
    )
    return (_numbers(rest[:end]), is_further) if is_further or end < len(rest) else (None, False)


def _items(statement: Sequence[SentenceReading]) -> list[list[SentenceReading]]:
    items: list[list[SentenceReading]] = []
    for reading in statement:
        if reading.passage.sentence.starts_item or _PART.match(reading.passage.sentence.text):
            items.append([reading])
        elif items and not reading.passage.sentence.starts_paragraph:
            items[-1].append(reading)
    return items


def end_of_part(passage: Passage) -> int:
    """In a proof that goes through the parts (a), (b), … of its result: the last sentence of this one."""
    proof = passage.unit.part("proof")
    labelled = [x.number for x in proof if _PART.match(x.sentence.text)]
    is_in_a_part = bool(labelled) and labelled[0] <= passage.number and not is_for_the_whole(passage)
    following = (number - 1 for number in labelled if is_in_a_part and number > passage.number)
    return next(following, passage.unit.passages[-1].number)


def is_for_the_whole(passage: Passage, before: int | None = None) -> bool:
    return bool(_FOR_THE_WHOLE.search(passage.sentence.text[:before]))


def sets_the_scene(passage: Passage) -> bool:
    """It says so, or its heading does."""
    return is_for_the_whole(passage) or bool(SETTING.search(passage.heading))


def is_left_behind(stated: Hypothesis, passage: Passage, offset: int) -> bool:
    """In "if A, then B; in general, C", the formula at that offset is C, and A is stated."""
    sentence = passage.sentence
    if not stated.span or isinstance(stated, Definition):
        return False
    for turn in _TURN.finditer(sentence.text, 0, offset):
        case = _OPENS_A_CASE.search(sentence.text, 0, turn.start())
        if case and (left := sentence.span(case.start(), turn.start())).start <= stated.span.start < left.end:
            return True
    if not (opening := _CONDITIONAL.search(sentence.text, 0, offset)):
        return False
    ends = (
        x for x in _CLAUSE.finditer(sentence.text, opening.end(), offset) if leaves_conditions(sentence.text[x.end() :])
    )
    clauses = (
        sentence.span(opening.start(), x.start())
        for x in ends
        if _CONDITIONAL.match(sentence.text, opening.start(), x.start())
    )
    return any(x.start <= stated.span.start < x.end for x in clauses)


def leaves_conditions(text: str) -> bool:
    """It opens another part, which does not count on the conditions of the last."""
    return bool(_IN_GENERAL.match(text) or (_STARTS_ANEW.match(text) and not ADDS.search(text)))


def _asks_for_less(reading: SentenceReading) -> bool:
    return bool(_LESS.search(reading.passage.sentence.text))


def _numbers(readings: Sequence[SentenceReading]) -> range:
    return range(readings[0].passage.number, readings[-1].passage.number + 1)


def introduced(readings: Sequence[SentenceReading]) -> Introduced:
    found: Introduced = {}
    for reading in (x for x in readings if x.passage.part == "statement"):
        for match in _LET_BE.finditer(reading.passage.sentence.text):
            named = reading.at(match.start(1)).subjects
            found.setdefault(reading.passage.unit, {}).update(dict.fromkeys(named, bool(match[2])))
    return found


def descriptions(readings: Sequence[SentenceReading]) -> dict[Symbol, list[Passage]]:
    """For each function, the sentences of running text that open by saying what it is, and add to nothing."""
    found: dict[Symbol, list[Passage]] = defaultdict(list)
    for reading in (x for x in readings if x.passage.part == "text" and x.spots):
        if (match := _DESCRIBES.match(reading.marked)) and not ADDS.search(reading.marked):
            for fn in reading.at(match.start(1)).functions:
                found[symbol(fn)].append(reading.passage)
    return found
