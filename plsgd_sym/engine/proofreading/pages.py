"""The relations of a document in print, and what the words of each argument name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from plsgd_sym.argument.prose.outline import Passage, Unit
from plsgd_sym.engine import tuning
from plsgd_sym.engine.proofreading.marks import Mark, Marks, marks_of, size_of
from plsgd_sym.engine.step import Step
from plsgd_sym.notation.formulas import Cut, cut
from plsgd_sym.notation.relations import Link, links
from plsgd_sym.source.document import Formula
from plsgd_sym.source.edit import tex_of
from plsgd_sym.terms.span import Span


@dataclass(frozen=True, eq=False)
class Row:
    """One link of a chain."""

    step: Step
    passage: Passage
    link: Link
    left: Marks
    right: Marks

    @property
    def sides(self) -> tuple[Marks, Marks]:
        return self.left, self.right

    @property
    def new_sides(self) -> tuple[Marks, ...]:
        """A side that it shares with the link before is that link's."""
        return self.sides[self.step.claim.continues :]

    def span_of(self, marks: Sequence[Mark]) -> Span:
        return cut_of(self.step.claim.formula).places.around(marks[0].atom.start, marks[-1].atom.end)

    def quoted(self, marks: Sequence[Mark]) -> str:
        return f"`{' '.join(tex_of(self.span_of(marks)).split())}`"


@dataclass(frozen=True)
class Misprint:
    row: Row
    marks: Marks
    text: str


def cut_of(formula: Formula) -> Cut:
    return cut(formula.tex, formula.environment)


class Pages:
    def __init__(self, steps: Sequence[Step], passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.rows = [row for step in steps if step is step.siblings[0] for row in _rows(step.siblings)]
        self.of_unit: dict[Unit, list[Row]] = defaultdict(list)
        for row in self.rows:
            self.of_unit[row.passage.unit].append(row)
        self._places = {row: place for rows in self.of_unit.values() for place, row in enumerate(rows)}

    def before(self, row: Row, count: int) -> list[Row]:
        """In its argument, the nearest first."""
        place = self._places[row]
        return self.of_unit[row.passage.unit][max(place - count, 0) : place][::-1]

    def after(self, row: Row, count: int) -> list[Row]:
        place = self._places[row] + 1
        return self.of_unit[row.passage.unit][place : place + count]

    def named_near(self, row: Row) -> set[str]:
        """The letters that the sentences before it or its theorem speak of by themselves, as in "for some j ≤ k"."""
        number, stated = row.passage.number, row.passage.unit.part("statement")
        near = (*range(max(number - tuning.NAMING_SENTENCES, 0), number + 1), *(x.number for x in stated))
        short = (side for x in near for side in self.formulas[x] if size_of(side) == len(side) < 4)
        return {x.head for side in short for x in side if x.is_name}

    @cached_property
    def formulas(self) -> list[list[Marks]]:
        """For each sentence, the sides of all its formulas and of their conditions."""
        return [[x for spot in passage.sentence.spots for x in _sides(spot.formula)] for passage in self.passages]


def _sides(formula: Formula) -> Iterator[Marks]:
    chains = (inner for chain in cut_of(formula).chains for inner in (chain, *chain.conditions))
    return (marks_of(side.atoms) for chain in chains for side in chain.sides)


def _rows(steps: Sequence[Step]) -> Iterator[Row]:
    whole = cut_of(steps[0].claim.formula)
    found = {whole.places.around(x.sign.start, x.sign.end).start: x for chain in whole.chains for x in links(chain)}
    for step in steps:
        if (
            (link := found.get(step.claim.sign.start))
            and step.claim.passage
            and not link.left.fault
            and not link.right.fault
        ):
            yield Row(step, step.claim.passage, link, marks_of(link.left.atoms), marks_of(link.right.atoms))
