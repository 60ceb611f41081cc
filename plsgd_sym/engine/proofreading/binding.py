"""Which letters a printed formula binds, and which it leaves free."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from plsgd_sym.engine.proofreading.marks import Mark, Marks, every, levels, terms
from plsgd_sym.notation.tokens import Kind

TOTALS = ("sum", "prod")
EXTREMA = ("min", "max", "inf", "a supremum", "argmin", "argmax")


@dataclass(frozen=True)
class Binder:
    sign: Mark
    letter: Mark
    # All that it may reach over.
    scope: Marks


@dataclass(frozen=True)
class Indexed:
    """A letter in a script of a name, as k is in `x_{k+1}`."""

    name: Mark
    letter: Mark
    # Which script it is in, and which item of that.
    place: tuple[int, int]

    @property
    def sequence(self) -> tuple[str, int, int]:
        return self.name.head, *self.place


def binders(marks: Marks) -> Iterator[Binder]:
    """Those that bind one letter."""
    for level in levels(marks):
        for place, mark in enumerate(level):
            if letter := _bound_by(mark):
                rest = level[place + 1 :]
                end = next((n for n, x in enumerate(rest) if _bound_by(x) == letter), len(rest))
                yield Binder(mark, letter, rest[:end])


def _bound_by(mark: Mark) -> Mark | None:
    if not mark.atom.is_(Kind.WORD, *TOTALS, *EXTREMA) or not mark.sub:
        return None
    first, *rest = mark.sub
    signs = [x.head for x in rest if x.atom.kind in (Kind.RELATION, Kind.COMMA)]
    if len(signs) == 2 and len(rest) > 2 and all(x[0] == "<" for x in signs):
        return rest[1] if rest[1].is_bare and rest[2].atom.kind is Kind.RELATION else None
    is_plain = not rest or (len(signs) == 1 and rest[0].atom.kind is Kind.RELATION)
    return first if first.is_name and is_plain else None


def free(marks: Marks, outer: frozenset[str] = frozenset()) -> Iterator[Mark]:
    """The names that are surely free. An operator reaches to the end of its brackets, or a term that binds anew."""
    bound = outer
    for place, mark in enumerate(marks):
        if mark.is_sign and bound != outer:
            bound = outer | bound.difference(x.letter.head for x in binders(next(terms(marks[place:]), ())))
        if mark.atom.kind is Kind.WORD:
            own = [x] if (x := _bound_by(mark)) else every(mark.sub)
            yield from free(mark.sup, bound)
            bound = bound.union(x.head for x in own if x.is_name and mark.head not in ("E", "nabla", "partial"))
            continue
        if mark.is_name and mark.head not in bound:
            yield mark
        if not mark.atom.is_(Kind.GROUP, "{") or not mark.sub:
            yield from (x for part in mark.parts for x in free(part, bound))


def indexed(marks: Marks) -> Iterator[Indexed]:
    for name in (x for x in every(marks) if x.is_name):
        for script, inside in enumerate(name.parts[:2]):
            items = inside[0].parts[2] if len(inside) == 1 and inside[0].head == "(" else inside
            number = 0
            for place, mark in enumerate(items):
                number += mark.head == ","
                if is_counting(mark) and (not place or items[place - 1].head == ","):
                    is_alone = place + 1 == len(items) or items[place + 1].head in (",", "+", "-")
                    yield from [Indexed(name, mark, (script, number))] * is_alone


def is_counting(mark: Mark) -> bool:
    return mark.is_bare and len(mark.head) == 1 and mark.head.islower()


def heads(marks: Marks) -> set[str]:
    return {x.head for x in every(marks) if x.is_name}
