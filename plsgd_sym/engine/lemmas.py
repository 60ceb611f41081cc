"""Which other claims the proof of a claim may want. Their number is bounded, so checking stays linear."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from plsgd_sym.engine import tuning
from plsgd_sym.engine.outline import ProofOrder
from plsgd_sym.engine.step import Step
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Node
from plsgd_sym.terms.walk import subtrees

if TYPE_CHECKING:
    from plsgd_sym.kernel import Theorem


class Library:
    def __init__(self, steps: Sequence[Step], outline: ProofOrder) -> None:
        self.steps = steps
        self.outline = outline
        self.by_label: dict[str, list[Step]] = defaultdict(list)
        # Positions of the claims that mention a quantity, and of those that a theorem or lemma states.
        self.by_quantity: dict[Node, list[int]] = defaultdict(list)
        self.stated: list[int] = []
        for step in steps:
            if step.claim.role == "claim":
                self._index(step)

    def _index(self, step: Step) -> None:
        block = step.claim.block
        for label in (*step.claim.formula.labels, *([block.label] if block and block.label else [])):
            self.by_label[label].append(step)
        if block and block.kind != "proof":
            self.stated.append(step.position)
        for quantity in _measured(step):
            self.by_quantity[quantity].append(step.position)

    def lemmas(self, step: Step, later: bool = False) -> list[Theorem]:
        """Most relevant first. A claim that failed as written stands here in its mended form."""
        known = (other.proof or other.mended_proof for other in dict.fromkeys(self._relevant(step, later)))
        return list(islice((proof.theorem for proof in known if proof), tuning.MOST_LEMMAS))

    def neighbours(self, step: Step, count: int) -> list[Step]:
        """Readable claims by nearness, before and after; for an announced result, by nearness to its proof's end."""
        centre = self.outline.proof_end.get(step, step).position
        around = self.steps[max(centre - tuning.LEMMA_REACH, 0) : centre + tuning.LEMMA_REACH]
        ordered = sorted(around, key=lambda other: abs(other.position - centre))
        found = dict.fromkeys([*step.siblings, *self.cited(step), *ordered])
        return [other for other in found if other is not step and other.claim.readings][:count]

    def cited(self, step: Step) -> list[Step]:
        return [other for label in step.claim.formula.cites for other in self.by_label.get(label, ())]

    def _relevant(self, step: Step, later: bool) -> Iterator[Step]:
        position = step.position
        end = self.outline.proof_end.get(step)
        if step.claim.continues and position:
            yield self.steps[position - 1]
        yield from (other for other in self.cited(step) if other is not step)
        if end:
            yield from _known(
                self.steps[max(end.position - tuning.LEMMA_REACH, position) + 1 : end.position + 1][::-1],
                tuning.NEAREST_LEMMAS,
            )
        earlier = _known(self.steps[max(position - tuning.LEMMA_REACH, 0) : position][::-1], tuning.NEAREST_LEMMAS)
        yield from earlier[: tuning.NEAREST_LEMMAS // 2]
        if later:
            yield from _known(self.steps[position + 1 : position + tuning.LEMMA_REACH], tuning.NEAREST_LEMMAS // 2)
        yield from earlier
        for quantity in _measured(step):
            yield from self._last(self.by_quantity[quantity], position, 2)
        yield from self._last(self.stated, position, tuning.STATED_RESULTS)
        if later:
            yield from _known(self.steps[position + 1 : position + tuning.LEMMA_REACH][::-1], tuning.NEAREST_LEMMAS)

    def _last(self, positions: list[int], before: int, count: int) -> list[Step]:
        end = bisect_left(positions, before)
        return [self.steps[position] for position in reversed(positions[max(end - count, 0) : end])]


def _known(steps: Sequence[Step], count: int) -> list[Step]:
    return [step for step in steps if step.proof or step.mended_proof][:count]


def _measured(step: Step) -> list[Node]:
    kinds = t.Apply | t.Norm | t.Inner | t.Expect | t.Big
    nodes = (node for reading in step.claim.readings[:1] for node in subtrees(reading))
    return list(dict.fromkeys(node for node in nodes if isinstance(node, kinds)))
