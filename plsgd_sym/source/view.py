"""Text cut out of a file, and the tokens that it is split into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plsgd_sym.source.document import Mapped
from plsgd_sym.terms.span import SourceFile, Span

SPACE = " "
PARAGRAPH = "\n\n"
# The text of a token that stands for a comment which may hold a directive.
COMMENT = "%"


class Token(NamedTuple):
    """A control sequence, a special character, white space, or a run of letters or digits."""

    text: str
    # Offsets into the view: of the token itself or, for a token of a macro's body, of the whole call.
    start: int
    end: int
    # How many macros deep it was produced.
    depth: int = 0
    # It has the meaning that TeX gives it, even if the document has redefined it since.
    primitive: bool = False

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\" and len(self.text) > 1

    @property
    def is_literal(self) -> bool:
        return self.depth == 0 and len(self.text) == self.end - self.start


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens if token.text != COMMENT).strip()


@dataclass(frozen=True)
class View:
    """A file as its reader sees it: all of it, or a notebook's cell, or a formula without Markdown's escapes."""

    file: SourceFile
    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @staticmethod
    def of(file: SourceFile) -> "View":
        return View(file, file.text, range(len(file.text)), range(1, len(file.text) + 1))

    @staticmethod
    def of_mapped(mapped: Mapped) -> "View":
        return View(mapped.file, mapped.text, mapped.starts, mapped.ends)

    def slice(self, start: int, end: int) -> "View":
        return View(self.file, self.text[start:end], self.starts[start:end], self.ends[start:end])

    def span(self, start: int, end: int) -> Span:
        if start < end:
            return Span(self.file, self.starts[start], self.ends[end - 1])
        place = self.starts[start] if start < len(self.text) else self.ends[-1] if self.text else 0
        return Span(self.file, place, place)

    @property
    def extent(self) -> Span:
        return self.span(0, len(self.text))

    def replaced(self, changes: Iterable[tuple[int, int, str]]) -> "View":
        """With each stretch (start, end) replaced by a text, all of whose characters stand for the whole stretch."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, text in changes:
            pieces += self.text[done:start], text
            starts += [*self.starts[done:start], *[self.starts[start]] * len(text)]
            ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(text)]
            done = end
        if not pieces:
            return self
        text = "".join(pieces) + self.text[done:]
        return View(self.file, text, [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])

    def as_mapped(self) -> Mapped:
        return Mapped(self.text, self.file, tuple(self.starts), tuple(self.ends))

    def mapped(self, tokens: Iterable[Token]) -> Mapped:
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        after_word = False
        for token in tokens:
            text = token.text
            if after_word and text[0].isalpha():
                # Expansion has put a letter straight after a control word.
                pieces.append(SPACE)
                starts.append(starts[-1])
                ends.append(ends[-1])
            pieces.append(text)
            if token.is_literal:
                starts += self.starts[token.start : token.end]
                ends += self.ends[token.start : token.end]
            else:
                starts += [self.starts[token.start]] * len(text)
                ends += [self.ends[token.end - 1]] * len(text)
            after_word = text[0] == "\\" and text[-1].isalpha()
        return Mapped("".join(pieces), self.file, tuple(starts), tuple(ends))
