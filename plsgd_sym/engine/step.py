"""What is known of each claim while a document is being checked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from plsgd_sym.argument.claims import Claim
from plsgd_sym.prover.outcome import Proved, Stuck
from plsgd_sym.refuter.counterexample import Counterexample
from plsgd_sym.result import Verdict
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Prop, Text


@dataclass(eq=False)
class Step:
    claim: Claim
    position: int
    # The claims of its formula, itself among them. They share one reading.
    siblings: list[Step] = field(repr=False)
    _proof: Proved | None = None
    stuck: Stuck | None = None
    # An instance that violates it. The claim is `refuted` only once nothing is left that could excuse it.
    counterexample: Counterexample | None = None
    refuted: bool = False
    # Why it is open, where that is not just that the prover got stuck. Such a claim is not repaired.
    excuse: Text = ()
    # No judge is asked about it (any more).
    set_aside: bool = False
    # The claims that its proof cites.
    premises: tuple[Step, ...] = ()
    # Its proof from lines that are not proved, the open ones behind those, and hypotheses that are not in force here.
    conditional: Proved | None = None
    waits_for: tuple[Step, ...] = ()
    borrows: Context = ()
    is_doubted: bool = False
    # How it reads after the fixes found so far, and the proof of that.
    mended: Prop | None = None
    mended_proof: Proved | None = None

    @property
    def context(self) -> Context:
        return self.claim.context

    @property
    def span(self) -> Span:
        """What to underline for the whole claim. A left side on an earlier line belongs to the link before."""
        sign, whole = self.claim.sign, self.claim.span
        return whole if whole.line == sign.line else Span(sign.file, sign.start, max(whole.end, sign.end))

    @property
    def statement(self) -> Prop:
        return self.claim.readings[0]

    @property
    def current(self) -> Prop:
        return self.mended or self.statement

    @property
    def proof(self) -> Proved | None:
        return self._proof

    @proof.setter
    def proof(self, proved: Proved) -> None:
        """The one way to the verdict `proved`."""
        if proved.theorem.statement != self.statement:
            raise ValueError("the theorem is not the claim as written")
        self._proof = proved

    @property
    def is_checked(self) -> bool:
        return self.claim.role == "claim" and not self.set_aside

    @property
    def is_stated(self) -> bool:
        return self.claim.passage is not None and self.claim.passage.part == "statement"

    @property
    def is_argued(self) -> bool:
        """It is a displayed step of a proof or of a chain, with no directives to say what holds."""
        claim = self.claim
        is_in_proof = claim.passage is not None and claim.passage.part == "proof"
        return claim.is_prominent and not claim.is_pinned and (is_in_proof or len(self.siblings) > 1)

    @property
    def is_pending(self) -> bool:
        return self.is_checked and not self.proof and not self.counterexample

    @property
    def verdict(self) -> Verdict:
        if self.proof:
            return "proved"
        if self.claim.role != "claim":
            return "assumed" if self.claim.role == "supposed" else self.claim.role
        if self.refuted:
            return "refuted"
        return "conditional" if self.conditional else "open"

    def leave_open(self, why: Text) -> None:
        self.excuse, self.set_aside = why, True


def steps_of(claims: Sequence[Claim]) -> list[Step]:
    steps: list[Step] = []
    for _, links in groupby(claims, key=lambda claim: id(claim.formula)):
        siblings: list[Step] = []
        for claim in links:
            steps.append(Step(claim, len(steps), siblings))
            siblings.append(steps[-1])
    return steps


def place(step: Step, seen_from: Step) -> str:
    """ "line 12", with the file if it is another."""
    sign = step.claim.sign
    same_file = sign.file.path == seen_from.claim.sign.file.path
    return f"line {sign.line}" if same_file else f"line {sign.line} of {sign.file.path}"
