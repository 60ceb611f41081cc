"""What a search for a proof returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import TYPE_CHECKING, Literal

from plsgd_sym.terms.hypotheses import Assumption, Hypothesis
from plsgd_sym.terms.tree import Expr, Prop, Text

if TYPE_CHECKING:
    from plsgd_sym.kernel import Theorem


class Effort(IntEnum):
    """Each level is a budget of work, not of time, and includes those below it."""

    SIGHT = -1  # normal forms and evident signs
    ALGEBRA = 0  # identities, and inequalities between parameters
    LEMMAS = 1  # the lemmas given and the assumptions, but no axiom of a function class
    DIRECT = 2  # axioms at the points that occur, squares, case splits
    FULL = 3  # induction, invented points, semidefinite programs


class Approach(Enum):
    """How the goal itself is gone about. Its subgoals are taken as they come."""

    WHOLE = auto()
    # Its sides are compared part by part.
    BY_PARTS = auto()
    # A line bounds one side, and that bound is compared with the other.
    FROM_A_LINE = auto()


@dataclass(frozen=True)
class Use:
    """One term of the sum that proves a step: `multiplier` times `statement`."""

    kind: Literal["hypothesis", "axiom", "lemma", "square", "algebra"]
    # "smoothness of f between x_n and x_{n+1}". For a lemma, only where it is applied ("at x_n"), if anywhere.
    words: Text
    statement: Prop
    multiplier: Expr
    premise: Assumption | None = None


@dataclass(frozen=True)
class Reason:
    """Why a step holds. An induction or a case split has a part for each case."""

    words: Text
    uses: tuple[Use, ...] = ()
    parts: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Proved:
    theorem: Theorem
    reason: Reason
    # The inequalities between parameters that the certificate rests on, each as `expression >= 0` or `> 0`:
    # the factors of its multipliers and denominators that are not positive at sight.
    conditions: tuple[Prop, ...] = ()
    work: int = 0
    # The theorem that stands for each premise of the reason.
    cited: Mapping[Hypothesis, Theorem] = field(default_factory=dict, compare=False)

    @property
    def lemmas(self) -> tuple[Theorem, ...]:
        return tuple(self.cited.values())


@dataclass(frozen=True)
class Stuck:
    cause: Literal["no proof", "side condition", "budget", "unsupported"]
    why: Text
    # What remains to be shown non-negative after the closest attempt.
    leftover: Expr | None = None
    # Conditions, each of which would let the proof go on.
    needs: tuple[Prop, ...] = ()
    work: int = 0
