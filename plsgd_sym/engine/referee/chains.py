"""The lines that a chain of relations gives: each link, and what it says of its ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from plsgd_sym.argument.prose.outline import Passage
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.changes import with_relation
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    is_opaque,
    relation,
)
from plsgd_sym.terms.tree import Prop, Rel


@dataclass(frozen=True, eq=False)
class Line:
    """One link, or what a chain says of its two ends."""

    links: tuple[Step, ...]
    statement: Prop
    # It is the whole of its chain.
    is_whole: bool

    @property
    def last(self) -> Step:
        return self.links[-1]

    @cached_property
    def definition(self) -> h.Context:
        """What its first link defines, where the chain goes on from that."""
        head = self.links[0].claim
        is_extended = head.role == "assumed" and len(self.links) > 1
        return tuple(x for x in self.last.context if is_extended and x.span == head.span)

    @property
    def claimed(self) -> tuple[Step, ...]:
        """The links that need a proof."""
        return self.links[bool(self.definition) :]

    @property
    def current(self) -> Prop:
        """With the edits that were found for its links."""
        if not any(link.mended for link in self.links):
            return self.statement
        return self.last.current if len(self.links) == 1 else summary_of(self.links) or self.statement

    @cached_property
    def passage(self) -> Passage:
        assert self.last.claim.passage
        return self.last.claim.passage


def chains_of(steps: Sequence[Step]) -> Iterator[list[Step]]:
    number = 0
    numbers = [(number := number + (not step.claim.continues)) for step in steps]
    for _, pairs in groupby(zip(numbers, steps, strict=True), key=lambda pair: pair[0]):
        yield [step for _, step in pairs]


def lines_of(chain: list[Step]) -> Iterator[Line]:
    """Each link, and after the last of a run of readable ones, the run as a whole."""
    for is_usable, group in groupby(chain, key=_is_usable):
        run = list(group) if is_usable else []
        summary = summary_of(run) if len(run) > 1 else None
        yield from (Line((link,), link.statement, is_whole=summary is None) for link in run)
        if summary:
            yield Line(tuple(run), summary, is_whole=True)


def prefixes_of(line: Line) -> list[Line]:
    runs = (line.links[:length] for length in range(1, len(line.links)))
    said = ((run, summary_of(run) if len(run) > 1 else run[0].statement) for run in runs)
    return [Line(run, statement, is_whole=False) for run, statement in said if statement]


def _is_usable(step: Step) -> bool:
    claim = step.claim
    return (
        bool(claim.readings) and claim.passage is not None and claim.role != "skipped" and not is_opaque(step.statement)
    )


def summary_of(run: Sequence[Step]) -> Prop | None:
    rels = [rel for link in run if (rel := relation(link.current))]
    orders = {rel.op[0] for rel in rels} - {"="}
    if len(rels) < len(run) or len(orders) > 1 or "!" in orders or t.unlike(rels[0].left, rels[-1].right):
        return None
    # `0 < γ ≤ 1/L` is two bounds, and so is `μI ⪯ H ⪯ LI`.
    if len(run) == 2 and (
        isinstance(rels[0].left, t.Num) or (rels[0].of_matrices and isinstance(rels[0].right, t.Var))
    ):
        return None
    op: t.Op = "=" if not orders else "<=" if orders == {"<"} else ">="
    return with_relation(run[-1].statement, Rel(op, rels[0].left, rels[-1].right))


def has_label(line: Line, label: str) -> bool:
    """Whether the label stands in the row of this link."""
    sign, formula = line.last.claim.sign, line.last.claim.formula.span
    text = formula.file.text
    start = max(text.rfind("\\\\", formula.start, sign.start), formula.start)
    end = text.find("\\\\", max(line.last.claim.span.end, sign.end), formula.end)
    return f"{{{label}}}" in text[start : end if end >= 0 else formula.end]
