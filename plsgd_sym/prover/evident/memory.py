"""Caches for functions of a frame. A result serves every frame that has the local assumptions that it used."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from plsgd_sym.kernel import ProofStep, Rejected, workspace
from plsgd_sym.prover import tuning
from plsgd_sym.terms.tree import Prop

if TYPE_CHECKING:
    from plsgd_sym.prover.evident.frame import SearchFrame

Args = TypeVarTuple("Args")
Result = TypeVar("Result")
Local = tuple[Prop, bool]
# Most answers never reach a certificate, so their steps are built on demand.
Proof = Callable[[], ProofStep | None]


def in_notes() -> None:
    """The proof of what the kernel sees by itself, or asks the notes for."""


# A result; the local assumptions that it used; whether a question went unanswered, so that a frame with more of them
# might come to another; and the depth of the outermost work, still under way, whose answer it had to do without.
Memo = tuple[Any, frozenset[Local], bool, float]
_NOTHING = frozenset[Local]()


class Answers(dict[object, Memo]):
    """To one question, by the frame that asked. A key with a number is for that depth of evaluation only."""

    __slots__ = ("shared",)

    def __init__(self) -> None:
        # Those that hold in more than one frame.
        self.shared: tuple[Memo, ...] = ()


@dataclass
class Trail:
    """What the computation under way has used so far, and the answers of all frames under one root."""

    used: set[Local] = field(default_factory=set)
    unanswered: int = 0
    depth: int = 0
    lacks: float = inf
    # The depths at which hypotheses or sums are being evaluated, one for the sake of the other.
    evaluating: list[int] = field(default_factory=list)
    answers: dict[object, Answers] = field(default_factory=lambda: defaultdict(Answers))
    provisional: list[tuple[Answers, SearchFrame]] = field(default_factory=list)

    @contextmanager
    def evaluation(self) -> Iterator[None]:
        self.evaluating.append(self.depth)
        try:
            yield
        finally:
            self.evaluating.pop()


def remembered(work: Callable[[SearchFrame, *Args], Result]) -> Callable[[SearchFrame, *Args], Result]:
    """Work that comes back to itself gets None there. What is worked out from that is forgotten once it ends."""

    @wraps(work)
    def recall(frame: SearchFrame, *args: *Args) -> Result:
        trail = frame.trail
        answers = trail.answers[work, args]
        entry = answers.get(frame)
        if entry is None:
            for entry in answers.shared:
                if entry[1] <= frame.locals:
                    break
            else:
                entry = (trail.evaluating and _nested(frame, answers)) or _worked_out(frame, answers, work, args)
            answers[frame] = entry
        found: Result
        found, used, is_partial, lacks = entry
        if used:
            trail.used |= used
        if is_partial:
            trail.unanswered += 1
            if lacks < trail.lacks:
                trail.lacks = lacks
        return found

    return recall


def _nested(frame: SearchFrame, answers: Answers) -> Memo | None:
    """While a hypothesis is evaluated, an answer that went without some others will do again."""
    trail = frame.trail
    if (entry := answers.get((frame, len(trail.evaluating)))) is None:
        return None
    trail.provisional.append((answers, frame))
    return *entry[:3], trail.evaluating[0]


def _worked_out(frame: SearchFrame, answers: Answers, work: Callable[..., object], args: tuple[object, ...]) -> Memo:
    trail = frame.trail
    workspace().spend(tuning.WORK_PER_ANSWER)
    used, lacks, unanswered, start = trail.used, trail.lacks, trail.unanswered, len(trail.provisional)
    trail.used, trail.lacks, trail.depth = set(), inf, trail.depth + 1
    answers[frame] = None, _NOTHING, True, trail.depth
    is_final = True
    try:
        result = work(frame, *args)
        is_final, is_partial = trail.lacks >= trail.depth, trail.unanswered > unanswered
        # What was assumed further in, as under a sum, is no condition on the result.
        conditions = frame.locals & trail.used if trail.used else _NOTHING
        entry = result, conditions, is_partial, inf if is_final else trail.lacks
    except Rejected:
        # Whoever takes the refusal for an answer has gone without as much.
        is_final = trail.lacks >= trail.depth
        lacks = lacks if is_final else min(lacks, trail.lacks)
        raise
    finally:
        trail.used, trail.lacks, trail.depth = used, lacks, trail.depth - 1
        del answers[frame]
        while is_final and len(trail.provisional) > start:
            others, asker = trail.provisional.pop()
            others.pop(asker, None)
    if not is_final:
        trail.provisional.append((answers, frame))
        answers[frame, len(trail.evaluating)] = entry
    elif not is_partial:
        answers.shared += (entry,)
    return entry
