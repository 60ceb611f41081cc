"""A document as a flat stream: formulas, directives, prose and structure, in reading order."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from plsgd_sym.terms.span import SourceFile, Span


@dataclass(frozen=True)
class Mapped:
    """TeX with macros expanded and comments removed, in which each character knows where it came from.

    `text[i]` came from `file.text[starts[i]:ends[i]]`: itself, or for a character of a macro's body the whole call.
    """

    text: str
    file: SourceFile
    starts: tuple[int, ...]
    ends: tuple[int, ...]

    def span(self, start: int, end: int) -> Span:
        """The smallest stretch of the file that covers `text[start:end]`, which is not empty."""
        return Span(self.file, min(self.starts[start:end]), max(self.ends[start:end]))

    def slice(self, start: int, end: int) -> "Mapped":
        return Mapped(self.text[start:end], self.file, self.starts[start:end], self.ends[start:end])


@dataclass(frozen=True)
class Formula:
    """One inline formula or one whole display, without its outer delimiters; `&`, `\\\\` and labels are kept."""

    tex: Mapped
    span: Span
    display: bool
    environment: str = ""
    labels: tuple[str, ...] = ()
    # Labels that the sentence before it, or the formula itself, refers to.
    cites: tuple[str, ...] = ()
    # Why the formula could not be expanded, if so. It is then reported as unread.
    fault: str = ""
    # It is only a place where stray bytes may hide a formula.
    is_lost: bool = False
    # It opens with a relation sign, and so has been given the last side of the display before it.
    continues: bool = False
    # The display in which it stands, under a brace or in a remark.
    host: "Formula | None" = None
    is_in_table: bool = False


@dataclass(frozen=True)
class Directive:
    """What follows `plsgd:`, with the macros in its formulas expanded."""

    text: Mapped
    span: Span


@dataclass(frozen=True)
class Prose:
    """Running text between formulas, without markup. A blank line in `text` ends a paragraph."""

    text: str
    span: Span
    # The same text, with the place of each character.
    mapped: Mapped | None = None


@dataclass(frozen=True)
class Begin:
    """Opens a theorem-like block (`kind` is "theorem", "lemma", "assumption", "definition", ...) or a "proof"."""

    kind: str
    span: Span
    title: str = ""
    label: str = ""
    # A LaTeX theorem and the proof that follows it share a scope: the theorem opens it, and the proof closes it.
    opens_scope: bool = False
    # For a proof: the span of the `Begin` of its theorem.
    proves: Span | None = None
    # As LaTeX prints it, where that is certain.
    number: str = ""


@dataclass(frozen=True)
class End:
    kind: str
    span: Span
    closes_scope: bool = False


@dataclass(frozen=True)
class Heading:
    level: int
    title: str
    span: Span


Item = Formula | Directive | Prose | Begin | End | Heading


@dataclass(frozen=True)
class SourceProblem:
    """Something met while reading that becomes a finding."""

    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    span: Span


@dataclass(frozen=True)
class Document:
    file: SourceFile
    # With the directives of the context file in their places, and included files spliced in.
    items: tuple[Item, ...]
    problems: tuple[SourceProblem, ...] = ()
    title: str = ""
    is_latex: bool = True
    is_on_disk: bool = True

    @property
    def paths(self) -> set[Path]:
        """Of the files that it is made of."""
        return {Path(self.file.path), *(Path(item.span.file.path) for item in self.items)}
