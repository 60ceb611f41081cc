"""A hypothesis of the text, with where it stands and how far it reaches."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

from plsgd_sym.argument.prose.outline import Passage
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.terms.hypotheses import Hypothesis


class Reach(IntEnum):
    # From `start` to `end`.
    LOCAL = 0
    # The statement of a result, and its proof.
    RESULT = 1
    LASTING = 2


class Rank(IntEnum):
    """How near a supposition is to a claim. The first three are in force."""

    LOCAL = 0
    RESULT = 1
    STANDING = 2
    ELSEWHERE = 3


@dataclass(frozen=True, eq=False)
class Supposition:
    hypothesis: Hypothesis
    passage: Passage
    reach: Reach
    # The last sentence that a local one holds for, and the offset in its own from which it does.
    end: int = 0
    offset: int = 0
    # For one that qualifies only a part of its sentence, the offset at which that ends.
    until: int | None = None
    # Beyond its reach, a step may still be conditional on it.
    lingers: bool = False
    # It is the first that is said of its symbol, or has a sign that defines; and it has such a sign.
    introduces: bool = False
    is_named: bool = False
    # The text says that it does not hold.
    is_denied: bool = False
    # No cue or block says that it is assumed.
    is_inferred: bool = False
    # A word such as "assume" or "let" does.
    is_put: bool = False
    # It stands after "for" or "with", and so opens no case.
    is_a_range: bool = False
    # The text says less, so a step can only be conditional on it.
    is_fallback: bool = False
    # By words that were not read. Wherever it reaches, a step can then only be conditional on it.
    limit: Limit = Limit.NONE
    # In a theorem with several parts: the sentences of its own, and whether the proof cannot count on it.
    covers: range | None = None
    is_of_one_part: bool = False
    # How many formulas the document has asserted before it.
    conclusions: int = 0


def as_fallback(supposition: Supposition) -> Supposition:
    return replace(supposition, reach=Reach.LOCAL, end=-1, lingers=True, is_fallback=True)


def with_condition_read(supposition: Supposition) -> Supposition:
    return replace(supposition, limit=Limit.NONE) if supposition.limit is Limit.CONDITION else supposition
