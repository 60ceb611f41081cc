"""Misprints in the letters that count, and in those that an operator binds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from plsgd_sym.engine import tuning
from plsgd_sym.engine.proofreading.binding import (
    EXTREMA,
    TOTALS,
    Binder,
    Indexed,
    binders,
    free,
    heads,
    indexed,
    is_counting,
)
from plsgd_sym.engine.proofreading.marks import Marks, every, levels, spelt, terms
from plsgd_sym.engine.proofreading.pages import Misprint, Pages, Row
from plsgd_sym.terms.habits import is_about_parameters
from plsgd_sym.terms.hypotheses import Definition, Uniform
from plsgd_sym.terms.walk import symbols


class Letters:
    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        sides = [side for own in pages.formulas for side in own]
        # For a script of a name: the letters that stand there.
        self._indices: dict[tuple[str, int, int], set[str]] = defaultdict(set)
        for x in (x for side in sides for x in indexed(side)):
            self._indices[x.sequence].add(x.letter.head)
        self._runs = {(x.letter.head, frozenset(heads(x.sign.sup))) for side in sides for x in binders(side)}
        scripts = (x for side in sides for name in every(side) if name.is_name for x in levels(name.sub or name.sup))
        # The letters that count steps, as k does in `x_{k+1}`.
        self._steps = {x[0].head for x in scripts if spelt(x[1:3]) == "+ 1"}

    def idle_index(self, row: Row) -> Iterator[Misprint]:
        """The terms of a sum lack its letter, and have another in its place."""
        for binder in (x for side in row.new_sides for x in binders(side) if x.sign.head in TOTALS):
            if is_counting(binder.letter) and _is_idle(binder):
                for x in _free_indices(row, next(terms(binder.scope), ())):
                    if self._stands_for(x, binder, row):
                        said = f"the terms have {x.letter.head}, but the index that runs is {binder.letter.head}"
                        yield Misprint(row, (x.name,), said)

    def _stands_for(self, index: Indexed, binder: Binder, row: Row) -> bool:
        """A sum of equal terms is common enough, so the text must use one of the two letters as it uses the other."""
        own, other = binder.letter.head, index.letter.head
        if other in heads(binder.sign.sub + binder.sign.sup):
            # To bound a monotone sequence, its last term is repeated on purpose.
            return row.link.sign.value == "=" or binder.sign.head == "prod"
        runs_as_far = (other, frozenset(heads(binder.sign.sup))) in self._runs
        is_nowhere_else = all(x.letter.head != other for side in row.sides for x in _outside(side, binder))
        is_only_index = all(x.head != "," for script in index.name.parts for x in script)
        is_unused = is_only_index and all(own not in letters for letters in self._indices.values())
        return own in self._indices[index.sequence] or is_unused or (runs_as_far and is_nowhere_else)

    def idle_variable(self, row: Row) -> Iterator[Misprint]:
        """What is minimised or maximised lacks the variable, or has a step of the method in its place."""
        for binder in (x for side in row.new_sides for x in binders(side) if x.sign.head in EXTREMA and x.scope):
            uses = [x for x in every(binder.scope) if x.head == binder.letter.head]
            are_iterates = not binder.letter.sub and all(x.sub and x.sub[0].head in self._steps for x in uses)
            is_called = all(_is_an_argument(x, binder.scope) for x in uses)
            if (_is_idle(binder) and _is_explicit(binder.scope)) or (uses and are_iterates and is_called):
                yield Misprint(row, (binder.sign,), f"{row.quoted([binder.letter])} does not occur in what follows")

    def escaped_index(self, row: Row) -> Iterator[Misprint]:
        """A letter that is summed over stands free on the right, and not on the left."""
        left, right = ({x.letter.head for x in binders(side) if x.sign.head in TOTALS} for side in row.sides)
        # A sum may well be at least one of its terms, and a member may stand beside the mean of its family.
        summed = (set() if row.link.sign.value[0] == ">" else left) | (right & self._steps)
        summed -= {x.head for x in free(row.left)}
        for x in _free_indices(row, row.right) if summed and not row.step.claim.caveat else ():
            if x.letter.head in summed and not _is_given(x.letter.head, row):
                yield Misprint(row, (x.name,), f"{x.letter.head} is summed over, and is free here")

    def stray_index(self, row: Row) -> Iterator[Misprint]:
        """A sequence has another letter than the step of its line, which the lines around give it."""
        own = {x.head for side in row.sides for x in free(side)} & self._steps
        found = [x for side in row.new_sides for x in _free_indices(row, side) if own - {x.letter.head}]
        near = (*self._pages.before(row, tuning.PROOFREAD_ROWS), *self._pages.after(row, tuning.PROOFREAD_ROWS))
        sides = [other.new_sides for other in near] if found else []
        lines = Counter(head for both in sides for head in {x.head for side in both for x in free(side)})
        uses = Counter((x.sequence, x.letter.head) for both in sides for side in both for x in indexed(side))
        for x in found:
            letter = x.letter.head
            step = max(sorted(own - {letter}), key=lambda step: uses[x.sequence, step])
            is_rare = lines[step] > tuning.RARER * lines[letter] + 1
            is_rare &= uses[x.sequence, step] > tuning.RARER * (uses[x.sequence, letter] + 1)
            if is_rare and letter not in self._pages.named_near(row):
                yield Misprint(row, (x.name,), f"this has {letter}, where its line and those around it have {step}")


def _is_given(letter: str, row: Row) -> bool:
    """The text says which value of that letter it means."""
    named = (x.named for x in row.step.context if isinstance(x, Definition) and not x.named.index)
    drawn = (x.draw for x in row.step.context if isinstance(x, Uniform) and not x.draw.index)
    described = (x for x in row.step.claim.local if not is_about_parameters(x))
    return any((letter, 0) in symbols(x) for x in (*named, *drawn, *described))


def _is_idle(binder: Binder) -> bool:
    inside = {x.head for x in every(binder.scope)}
    return binder.letter.head not in inside and "dots" not in inside


def _is_explicit(scope: Marks) -> bool:
    """A bare name may abbreviate a term in the variable."""
    return any(x.parts[2] for x in next(terms(scope), ()))


def _is_an_argument(use: object, scope: Marks) -> bool:
    return any(x.head in ("(", "<") and any(y == (use,) for y in terms(x.parts[2])) for x in every(scope))


def _free_indices(row: Row, marks: Marks) -> list[Indexed]:
    loose = {id(x) for side in row.sides for x in free(side)}
    return [x for x in indexed(marks) if id(x.letter) in loose]


def _outside(side: Marks, binder: Binder) -> Iterator[Indexed]:
    """Of every sum that is as idle."""
    inside = {id(x) for other in binders(side) if other.sign == binder.sign for x in every(other.scope)}
    return (x for x in indexed(side) if id(x.letter) not in inside)
