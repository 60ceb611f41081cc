"""What may stand in a report's running text, besides words and trees."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, TypeVar

from plsgd_sym.terms.span import Span
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Node

# Characters of source shown for a formula that has no tree.
EXCERPT = 240


@dataclass(frozen=True, order=True)
class Ref:
    """A link to a step, finding or hypothesis. Anchors are ours, never a user's label."""

    kind: Literal["step", "finding", "hypothesis"]
    number: int

    @property
    def anchor(self) -> str:
        return f"{self.kind}-{self.number}"

    @property
    def label(self) -> str:
        return f"({self.number})" if self.kind == "step" else f"{self.kind[0].upper()}{self.number}"


@dataclass(frozen=True)
class Verbatim:
    """Source text, shown as typed: `text`, then `culprit` highlighted, then `rest`."""

    text: str
    culprit: str = ""
    rest: str = ""


@dataclass(frozen=True)
class Marked:
    """A tree with some of its parts, told by identity, highlighted as a slip or as its correction."""

    tree: Node
    tone: Literal["wrong", "right"] = "wrong"
    parts: tuple[Node, ...] = ()
    # Sums, differences and relations of which only the sign is highlighted.
    signs: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Displayed:
    """A formula on lines of its own."""

    formula: Marked
    # For a later link of a chain, which leaves out its left side: the left side of the first.
    hanging_from: Node | None = None

    @property
    def whole(self) -> "Displayed":
        return Displayed(self.formula)


Inline = str | Node | Ref | Verbatim | Marked
Rich = tuple[Inline, ...]
Part = TypeVar("Part", bound=Inline)


def joined(items: Iterable[Part | tuple[Part, ...]], last: str = " and ") -> tuple[Part | str, ...]:
    """`a, b and c`."""
    return listed([item if isinstance(item, tuple) else (item,) for item in items], last)


def ranges(refs: Iterable[Ref]) -> Iterator[Rich]:
    """Three or more in a row become `H1–H4`."""
    for _, pairs in groupby(enumerate(refs), key=lambda pair: pair[1].number - pair[0]):
        run = [ref for _, ref in pairs]
        yield from [(run[0], "–", run[-1])] if len(run) > 2 else [(ref,) for ref in run]


def capitalised(text: Rich) -> Rich:
    """Leaves alone a first word that may be a symbol: `x_k` is not `X_k`."""
    if text and isinstance(text[0], str):
        word = text[0].split(" ")[0].rstrip(",:;").replace("-", "")
        if word.isascii() and word.isalpha() and (len(word) > 1 or word == "a"):
            return (text[0][0].upper() + text[0][1:], *text[1:])
    return text


def sentence(text: Rich) -> Rich:
    if not text or (isinstance(text[-1], str) and text[-1].endswith((".", "?", "!"))):
        return capitalised(text)
    return (*capitalised(text), ".")


def as_shown(text: Rich) -> Iterator[Inline]:
    """In the checker's messages, what is to be typed stands between backticks."""
    for are_words, parts in groupby(text, key=lambda part: isinstance(part, str)):
        if not are_words:
            yield from parts
            continue
        for position, words in enumerate(re.split("`([^`]+)`", "".join(map(str, parts)))):
            yield Verbatim(words) if position % 2 else re.sub(r"(?<=\w\w)'s\b", "’s", words)


def excerpt(span: Span, culprit: Span | None = None) -> Verbatim:
    if not culprit or culprit.file.path != span.file.path or not span.start <= culprit.start < culprit.end <= span.end:
        return Verbatim(shortened(span.text))
    before, after = span.file.text[span.start : culprit.start], span.file.text[culprit.end : span.end]
    return Verbatim(shortened(before[::-1])[::-1], shortened(culprit.text), shortened(after))


def shortened(source: str) -> str:
    text = re.sub(r"\s+", " ", source)
    return text if len(text) <= EXCERPT else text[:EXCERPT] + " …"


def line_range(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}–{last}"
