"""Formulas as they are printed: marks that are equal if they look alike, and the one place where two runs differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from plsgd_sym.notation.tokens import SEPARATORS, Kind, Scripted

_MEANINGFUL = (Kind.COMMA, Kind.COLON)


@dataclass(frozen=True, slots=True)
class Mark:
    """A token with all that is nested in it."""

    spelling: str
    atom: Scripted = field(compare=False)
    head: str = field(compare=False)
    # Its subscript, superscript, body and second body.
    parts: tuple[Marks, Marks, Marks, Marks] = field(compare=False)
    size: int = field(compare=False)

    @property
    def sub(self) -> Marks:
        return self.parts[0]

    @property
    def sup(self) -> Marks:
        return self.parts[1]

    @property
    def is_name(self) -> bool:
        return self.atom.kind is Kind.NAME

    @property
    def is_bare(self) -> bool:
        return self.is_name and self.size == 1

    @property
    def is_sign(self) -> bool:
        return self.atom.is_(Kind.OPERATOR, "+", "-")


Marks = tuple[Mark, ...]


def marks_of(atoms: Sequence[Scripted] | None) -> Marks:
    shown = (x for x in atoms or () if x.kind not in SEPARATORS or x.kind in _MEANINGFUL)
    return tuple(_mark(x) for x in shown if not x.is_(Kind.OPERATOR, "cdot"))


def _mark(atom: Scripted) -> Mark:
    parts = marks_of(atom.sub), marks_of(atom.sup), marks_of(atom.body), marks_of(atom.second)
    value = "(" if atom.is_(Kind.GROUP, "[") else "," if atom.kind is Kind.COMMA else atom.value
    # Whether the Euclidean norm is marked as such is a matter of taste.
    parts = ((), *parts[1:]) if value == "‖" and spelt(parts[0]) == "2" else parts
    head = (value or atom.kind.name) + "'" * atom.primes
    spelling = head + "".join(f"{sign}{{{spelt(x)}}}" for sign, x in zip("_^:/", parts, strict=True) if x)
    return Mark(spelling, atom, head, parts, 1 + sum(map(size_of, parts)))


def spelt(marks: Marks) -> str:
    return " ".join(x.spelling for x in marks)


def size_of(marks: Marks) -> int:
    return sum(x.size for x in marks)


def every(marks: Marks) -> Iterator[Mark]:
    for mark in marks:
        yield mark
        for part in mark.parts:
            yield from every(part)


def levels(marks: Marks) -> Iterator[Marks]:
    """The run itself, and those within its brackets, fractions and scripts."""
    yield marks
    yield from (part for mark in every(marks) for part in mark.parts if part)


def terms(marks: Marks) -> Iterator[Marks]:
    """Each with the minus in front of it, if it has one. A comma parts them too."""
    start = 0
    for end, mark in enumerate(marks):
        is_binary = mark.is_sign and end > start and marks[end - 1].atom.kind is not Kind.OPERATOR
        if is_binary or mark.head in (",", "+"):
            yield from [marks[start:end]] * (end > start)
            start = end + (mark.head != "-")
    yield from [marks[start:]] * (start < len(marks))


@dataclass(frozen=True)
class Difference:
    """With `only_heads`, each is one mark, and what is nested in the two is alike."""

    old: Marks
    new: Marks
    # The marks around it, from the outside in.
    within: tuple[tuple[Mark, Mark], ...] = ()
    only_heads: bool = False

    @property
    def size(self) -> int:
        return 1 if self.only_heads else max(size_of(self.old), size_of(self.new))


def difference(ours: Marks, theirs: Marks) -> Difference:
    """The least stretch that covers all in which they differ."""
    within: list[tuple[Mark, Mark]] = []
    while True:
        ours, theirs = _without_common_ends(ours, theirs)
        if len(ours) != 1 or len(theirs) != 1:
            return Difference(ours, theirs, tuple(within))
        [one], [other] = ours, theirs
        unlike = [(a, b) for a, b in zip(one.parts, other.parts, strict=True) if a != b]
        if one.head != other.head or len(unlike) != 1:
            return Difference(ours, theirs, tuple(within), only_heads=not unlike)
        within.append((one, other))
        ours, theirs = unlike[0]


def _without_common_ends(ours: Marks, theirs: Marks) -> tuple[Marks, Marks]:
    most = min(len(ours), len(theirs))
    start = next((n for n in range(most) if ours[n] != theirs[n]), most)
    end = next((n for n in range(most - start) if ours[-1 - n] != theirs[-1 - n]), most - start)
    return ours[start : len(ours) - end], theirs[start : len(theirs) - end]
