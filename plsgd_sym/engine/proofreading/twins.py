"""A stretch that is printed once, and differs in one place from a form that the argument has around it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from plsgd_sym.engine import tuning
from plsgd_sym.engine.proofreading.binding import heads
from plsgd_sym.engine.proofreading.marks import Difference, Marks, difference, every, levels, size_of, spelt, terms
from plsgd_sym.engine.proofreading.pages import Misprint, Pages, Row
from plsgd_sym.engine.step import place


class Twins:
    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._stretches = {row: _stretches(row.new_sides) for row in pages.rows}
        self._sentences_with = Counter(x for own in pages.formulas for x in set[str]().union(*map(heads, own)))
        self._printed = Counter(x for own in pages.formulas for side in own for x in _stretches([side]))

    def lone_letter(self, row: Row) -> Iterator[Misprint]:
        """The twin has a familiar letter for one that stands nowhere else in this line or those beside it."""
        beside = (*self._pages.before(row, tuning.NEIGHBOURS), *self._pages.after(row, tuning.NEIGHBOURS))
        own = Counter(x.head for side in row.sides for x in every(side) if x.is_name)
        lone = {x for x in own if own[x] == 1}.difference(*(heads(side) for x in beside for side in x.new_sides))
        lone -= self._pages.named_near(row)
        suspects = [x for x in self._unique(row) if heads(x) & lone]
        near = (*self._pages.before(row, tuning.TWIN_REACH), *self._pages.after(row, tuning.TWIN_REACH))
        for other, found in self._twins(suspects, near):
            gone = heads(found.old) - heads(found.new)
            if gone and gone <= lone and found.new and all(self._sentences_with[x] > 1 for x in heads(found.new)):
                yield _misprint(row, other, found)

    def flicker(self, row: Row) -> Iterator[Misprint]:
        """Within a chain, the sides before and after both have the twin."""
        before, after = self._pages.before(row, 1), self._pages.after(row, 1)
        if not (before and after and row.step.claim.continues and after[0].step.claim.continues):
            return
        carried = _stretches([row.left]).keys() & self._stretches[after[0]].keys() - self._stretches[row].keys()
        for ours in self._unique(row):
            for found in _differences(ours, (self._stretches[after[0]][x] for x in sorted(carried))):
                if not any(x.is_sign for x in (*found.old, *found.new)[:1] if not found.within):
                    yield _misprint(row, after[0], found, ours)

    def _unique(self, row: Row) -> list[Marks]:
        """The longest first."""
        own = (marks for spelling, marks in self._stretches[row].items() if self._printed[spelling] <= 1)
        return sorted(own, key=size_of, reverse=True)

    def _twins(self, suspects: list[Marks], rows: Iterable[Row]) -> Iterator[tuple[Row, Difference]]:
        for other in rows if suspects else ():
            for ours in suspects:
                yield from ((other, x) for x in _differences(ours, self._stretches[other].values()))


def _stretches(sides: Iterable[Marks]) -> dict[str, Marks]:
    """The runs and terms that are too long to be alike by chance."""
    runs = (x for side in sides for level in levels(side) for x in (level, *terms(level)))
    return {spelt(x): x for x in runs if size_of(x) >= tuning.TWIN_SIZE}


def _differences(ours: Marks, others: Iterable[Marks]) -> Iterator[Difference]:
    size = size_of(ours)
    alike = (difference(ours, x) for x in others if abs(size_of(x) - size) <= tuning.MISPRINT_SIZE)
    return (x for x in alike if 0 < x.size <= tuning.MISPRINT_SIZE and size >= tuning.TWIN_SIZE + x.size - 1)


def _misprint(row: Row, other: Row, found: Difference, whole: Marks = ()) -> Misprint:
    """A script or a gap is shown with what it belongs to."""
    is_whole = found.old and found.new and not (found.within and found.within[-1][0].is_name)
    ours, theirs = (
        (found.old, found.new) if is_whole else [(x,) for x in found.within[-1]] if found.within else ((), ())
    )
    where = place(other.step, row.step)
    if not ours:
        return Misprint(row, whole, f"{where} has this with one change, and so has the side before")
    return Misprint(row, ours, f"{where} has the same, but with {other.quoted(theirs)} for {row.quoted(ours)}")
