"""Questions about statements that nobody wrote. Most are false, and a true one is mostly proved at once."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import inf

from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.prover import Goal
from plsgd_sym.terms.hypotheses import Hypothesis


@dataclass(frozen=True)
class Guess(Question):
    # How many of the ways to unfold it are tried, if not all.
    depth: int | None = None
    # The work that one attempt may take.
    ceiling: float = inf

    @cached_property
    def unfoldings(self) -> list[frozenset[Hypothesis]]:
        return super().unfoldings[: self.depth]

    def goal(self, unfolded: frozenset[Hypothesis]) -> Goal:
        return replace(super().goal(unfolded), ceiling=self.ceiling, wants_diagnosis=False)


def fitted(question: Question, depth: int) -> Guess:
    """It is a sum of the facts that one of the first unfoldings gives. Further ones, or induction, add nothing."""
    return replace(_as_guess(question), depth=depth, effort=Effort.DIRECT)


def hunch(question: Question) -> Guess:
    """Nothing says that it follows at all."""
    return replace(_as_guess(question.briefly(tuning.HUNCH_ALLOWANCE)), ceiling=tuning.HUNCH_BUDGET)


def _as_guess(question: Question) -> Guess:
    return Guess(**{field.name: getattr(question, field.name) for field in fields(Question)})
