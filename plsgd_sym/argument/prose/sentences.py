"""The document as sentences, in which each formula is one character."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from plsgd_sym.argument import tuning
from plsgd_sym.source.document import Begin, End, Formula, Heading, Item, Prose
from plsgd_sym.terms.span import Span

FORMULA = "§"
NOT_CONVEX = re.compile(
    r"(?:\b(?:non-? ?|not (?:\w+ ){0,2}|star-? ?|weakly[- ]|geodesically )convex|(?:не|не обязательно |"
    r"слабо )выпукл\w*)"
)
OPTIMAL = re.compile(r"minim|optim|solution|infimum|least|smallest|best|миним|оптим|решени|наименьш")
CORRELATED = re.compile(
    r"(?<!not )\b(?:(?<!non-)(?:auto)?correlated|(?:(?<!-)|(?:history|past|state|iterate)-)dependent|markov(?:ian|"
    r" chain)|"
    r"autoregressive|(?:consecutive|successive) (?:frames|states|observations)|reused|previous (?:index|draw|sample)|"
    r"no independence|коррелир|зависим|марковск)"
)

_STOP = re.compile(r"[.!?][\"”')]*(?:\s+|$)|[。！？]\s*|\n\n\s*")
_ABBREVIATION = re.compile(
    r"\b(?:[a-zа-я]\.[a-zа-я]|cf|eqs?|eqn|resp|thm|def|fig|sec|al|vs|viz|ie|eg|ineq|alg|prop|lem|см|т)$"
)
_SHORT_WORD = re.compile(r"\b[a-z]{2,6}$")
_FINAL_STOP = re.compile(
    r"(?<!\\right)\.(?:[\s}]|\\[,;!\\ ]|\\(?:label|tag)\*?\{[^{}]*\}|\\(?:qedhere|nonumber|notag)|\\end\{\w+\*?\})*$"
)
_ITEM = re.compile(r"[\s>]*(?:\\item\b|[-*+•]\s|\(?\w{1,3}[.)]\s)")
_GOES_ON = re.compile(
    r"[\s,]*(?:where|with|for (?:all|every|any|each|some|§)|and|or|if|when(?:ever)?|since|because|provided|as long|"
    r"which [a-z ]{0,30}(?:if|when(?:ever)?|provided|as long as)(?: that)?(?= §)|"
    r"holds?|satisf|ensures|produces|yields|converges|such that|in which|i\.e|by|is|ou|wobei|dove|donde|其中|"
    r"где|для|при|если|и|так как|поскольку)\b"
)
# Even after a full stop, these belong to the display before them.
_GLOSS = re.compile(r"[\s,]*(?:where|here|in which|где|здесь)\b")
# A remark of several sentences is one aside.
_BRACKET = re.compile(r"\((?:[^()]|\([^()]*\)){1,600}\)")
_LETTERS = str.maketrans({"ł": "l", "ё": "е", "’": "'", FORMULA: "?", "~": " ", **dict.fromkeys("–—‑−", "-")})


@dataclass(frozen=True, eq=False)
class Spot:
    """A formula in its sentence."""

    formula: Formula
    offset: int
    # Displayed, or alone in its paragraph.
    stands_alone: bool


@dataclass(eq=False)
class Sentence:
    # In lower case, without accents.
    text: str
    spots: list[Spot]
    starts_paragraph: bool
    _stream: _Stream = field(repr=False)
    _start: int

    def span(self, start: int, end: int) -> Span:
        return self._stream.span(self._start + start, self._start + end)

    @property
    def starts_item(self) -> bool:
        opening = self.span(len(self.text) - len(self.text.lstrip()), len(self.text))
        return self.starts_paragraph and bool(_ITEM.match(opening.file.line_text(opening.line)[:40]))


def in_sentences(items: Sequence[Item]) -> Iterator[Sentence | Begin | End | Heading]:
    stream = _Stream()
    for item in items:
        if isinstance(item, Prose):
            stream.add(item, item.text.lower() if _is_simple(item.text) else "".join(map(_simplified, item.text)))
        elif isinstance(item, Formula):
            stream.add(item, FORMULA)
        elif isinstance(item, Begin | End | Heading):
            yield from stream.sentences()
            yield item
            stream = _Stream()
    yield from stream.sentences()


def _is_simple(text: str) -> bool:
    return text.isascii() and "~" not in text


def _simplified(character: str) -> str:
    """One character for one, so that offsets are kept."""
    letter = unicodedata.normalize("NFD", character.lower())[0] if character < "ɐ" else character.lower()[0]
    return letter.translate(_LETTERS)


class _Stream:
    """The items between two boundaries of blocks or sections, as one text."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.items: list[Item] = []
        self.offsets = [0]

    def add(self, item: Item, text: str) -> None:
        self.pieces.append(text)
        self.items.append(item)
        self.offsets.append(self.offsets[-1] + len(text))

    def span(self, start: int, end: int) -> Span:
        first, last = self._character(start), self._character(max(start, end - 1))
        return Span(first.file, first.start, max(first.end, last.end)) if first.file is last.file else first

    def _character(self, offset: int) -> Span:
        number = min(bisect_right(self.offsets, offset), len(self.items)) - 1
        item, inside = self.items[number], offset - self.offsets[number]
        if isinstance(item, Prose) and item.mapped and inside < len(item.mapped.text):
            return item.mapped.span(inside, inside + 1)
        return item.span

    def sentences(self) -> Iterator[Sentence]:
        text = "".join(self.pieces)
        formulas = {at: item for at, item in zip(self.offsets, self.items, strict=False) if isinstance(item, Formula)}
        alone = {at for at, formula in formulas.items() if formula.display or _is_paragraph(text, at)}
        start, is_first = 0, True
        for end in _ends(text, formulas, alone):
            words = text[start:end]
            if words.strip():
                places = (start + found.start() for found in re.finditer(FORMULA, words))
                spots = [Spot(formulas[at], at - start, at in alone) for at in places]
                is_first |= words.lstrip(" ").startswith("\n\n")
                yield Sentence(words.replace("\n", " "), spots, is_first, self, start)
            start, is_first = end, "\n\n" in words[len(words.rstrip()) :] or (is_first and not words.strip())


def _is_paragraph(text: str, at: int) -> bool:
    before, after = text[max(at - 4, 0) : at].rstrip(" "), text[at + 1 : at + 6]
    return before.endswith("\n\n") and bool(re.match(r"[ .,;]*(?:\n\n|$)", after))


def _closes(text: str, stop: re.Match[str]) -> bool:
    """A full stop after a formula, and then a new paragraph: no display goes on from that."""
    return "\n\n" in stop[0] and text[stop.start() - 1 : stop.start()] == FORMULA


def _is_abbreviated(before: str, following: str) -> bool:
    """A short word before a number is, as in "Asm. 1"."""
    return bool(_ABBREVIATION.search(before) or (following.isdigit() and _SHORT_WORD.search(before)))


def _is_inline(bracket: re.Match[str], alone: set[int]) -> bool:
    return "\n\n" not in bracket[0] and alone.isdisjoint(range(*bracket.span()))


def _ends(text: str, formulas: dict[int, Formula], alone: set[int]) -> list[int]:
    """A display belongs to the words before it, and to a clause such as "where ..." after it."""
    ends = {len(text)}
    for stop in _STOP.finditer(text):
        before = text[max(stop.start() - 12, 0) : stop.start()]
        follows_display = stop.start() - (len(before) - len(before.rstrip(" ,"))) - 1 in alone
        if stop[0][0] == "\n":
            ends |= {stop.end()} if stop.end() not in alone and not follows_display else set()
        elif not _is_abbreviated(before, text[stop.end() : stop.end() + 1]) and (
            stop.end() not in alone or follows_display or _closes(text, stop)
        ):
            ends.add(stop.end())
    for at, formula in formulas.items():
        has_stop = bool(_FINAL_STOP.search(formula.tex.text[-80:]))
        goes_on = (_GLOSS if has_stop else _GOES_ON).match(text, at + 1)
        is_joined = text.startswith(FORMULA, at + 1) and at + 1 not in alone and not has_stop
        if (not goes_on and not is_joined) if at in alone else has_stop:
            ends.add(at + 1 + text.startswith((";", ",", "."), at + 1))
    ends.difference_update(*(range(x.start() + 1, x.end()) for x in _BRACKET.finditer(text) if _is_inline(x, alone)))
    cuts = [0]
    for end in sorted(ends):
        while (
            end - cuts[-1] > tuning.LONGEST_SENTENCE
            and (space := text.find(" ", cuts[-1] + tuning.LONGEST_SENTENCE, end)) > 0
        ):
            cuts.append(space)
        cuts.append(end)
    return cuts[1:]
