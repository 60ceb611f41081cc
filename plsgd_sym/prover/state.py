"""What one search carries along: its lemmas, what it has tried, and the way back to the top for subgoals."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from plsgd_sym.cancellation import checkpoint
from plsgd_sym.kernel import RULES, ProofStep, Rejected, Replay, Undefined, workspace
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.outcome import Approach, Effort, Reason
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import Meaningless, conditions
from plsgd_sym.terms.habits import is_about_parameters
from plsgd_sym.terms.hypotheses import implication, unguarded
from plsgd_sym.terms.tree import Expr, Forall, IllSorted, Implies, Prop, Rel
from plsgd_sym.terms.walk import is_integer, size

T = TypeVar("T")


class Failed(Exception):
    """This attempt leads nowhere."""


@dataclass(frozen=True)
class Found:
    step: ProofStep | None
    reason: Reason = field(default=Reason(()))
    conditions: tuple[Prop, ...] = ()


@dataclass
class Search:
    # The kernel's own frame, in which steps are tried before the search builds on them.
    replay: Replay
    hints: Sequence[Expr]
    solver: Callable[[Search, SearchFrame, Prop, Effort], Found]
    named: frozenset[str] = frozenset()
    # It leaves out the moves that seldom succeed.
    is_hasty: bool = False
    approach: Approach = Approach.WHOLE
    # While an equation between vectors is shown along any one direction: that direction.
    direction: t.Var | None = None
    # Conditions on the parameters under which an attempt would have worked.
    needs: list[Prop] = field(default_factory=list)
    # What inductions assume for their step, so that a reason can call it by that name.
    induction_hypotheses: set[Prop] = field(default_factory=set)
    # The cut-offs that have left something out.
    cuts: dict[tuning.Limit, None] = field(default_factory=dict)
    _memory: dict[Hashable, Any] = field(default_factory=dict)
    _active: list[str] = field(default_factory=list)

    @property
    def is_at_top(self) -> bool:
        return not self._active

    def is_within(self, tactic: str) -> bool:
        return tactic in self._active

    def spend(self, work: int) -> None:
        """A unit is about what it costs to state one small fact."""
        checkpoint()
        workspace().spend(work * tuning.WORK_PER_UNIT)

    def first(self, limit: tuning.Limit, items: Iterable[T]) -> list[T]:
        found = list(islice(items, limit.most + 1))
        if len(found) > limit.most:
            self.cuts[limit] = None
        return found[: limit.most]

    def check(self, frame: SearchFrame, goal: Prop, step: ProofStep | None) -> None:
        replay = self.replay
        for statement, surely in frame.assumed:
            replay = replay.assume(statement, surely)
        replay.check(goal, step)

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Remembers a result or a failure. Work that comes back to itself fails."""
        if key not in self._memory:
            self._memory[key] = Failed
            try:
                self._memory[key] = work()
            except (Rejected, IllSorted) as error:
                raise Failed from error
        if self._memory[key] is Failed:
            raise Failed
        found: T = self._memory[key]
        return found

    def forget(self) -> None:
        """Its facts refer back to it, and its replay to itself, so all they hold would wait for the collector."""
        self._memory.clear()
        vars(self.replay.notes).clear()

    @contextmanager
    def using(self, tactic: str, at_most: int = 1, not_within: Sequence[str] = ()) -> Iterator[None]:
        """Bounds how deeply a tactic nests, in itself and in others."""
        if self._active.count(tactic) >= at_most or any(other in self._active for other in not_within):
            raise Failed
        self._active.append(tactic)
        needs = len(self.needs)
        try:
            yield
        finally:
            self._active.pop()
            # What a subgoal needs does not close the goal, unless it is a step of its induction.
            del self.needs[len(self.needs) if tactic == "induction" else needs :]

    @contextmanager
    def along(self, direction: t.Var) -> Iterator[None]:
        before, self.direction = self.direction, direction
        try:
            yield
        finally:
            self.direction = before

    def solve(self, frame: SearchFrame, goal: Prop, effort: Effort) -> Found:
        # Premises instantiated at each other's terms can double in size at every level.
        if size(goal) > tuning.LARGEST_GOAL:
            raise Failed
        return self.once((frame, goal, effort), lambda: self.solver(self, frame, goal, effort))

    def by(
        self, frame: SearchFrame, rule: str, *args: object, effort: Effort = Effort.ALGEBRA
    ) -> tuple[Prop, ProofStep]:
        """Applies a rule, and searches for proofs of its premises."""
        conclusion, step, _ = self.infer(frame, rule, args, effort)
        return conclusion, step

    def promised(self, frame: SearchFrame, rule: str, *args: object) -> tuple[Prop, Callable[[], ProofStep]]:
        """As `by`, and goes on through the premises of an implication.

        Those about points, such as that one lies in a region, are proved only when the proof is asked for.
        """
        statement, step = self.by(frame, rule, *args)
        guards, conclusion = unguarded(statement)
        is_deferred = [not is_about_parameters(x) and not is_about_parameters(conclusion) for x in guards]
        early = [None if later else self._guard(frame, x) for x, later in zip(guards, is_deferred, strict=True)]
        # A hypothesis says nothing of a term before the first.
        if rule == "hypothesis" and not all(map(frame.holds, _conditions_on_indices(conclusion))):
            raise Failed

        def proof() -> ProofStep:
            whole = step
            for place, guard in enumerate(guards):
                shown = self._guard(frame, guard, Effort.DIRECT) if is_deferred[place] else early[place]
                whole = ProofStep("modus_ponens", (guard, implication(guards[place + 1 :], conclusion)), (whole, shown))
            return whole

        return conclusion, proof

    def _guard(self, frame: SearchFrame, guard: Prop, effort: Effort = Effort.ALGEBRA) -> ProofStep | None:
        if frame.is_defined(guard) and frame.holds(guard):
            return None
        if stated := frame.scope.saying.get(guard):
            return ProofStep("hypothesis", (stated, ()))
        match guard:
            case Rel(">=", count, t.ONE) if is_integer(count) and frame.holds(Rel(">", count, t.ZERO)):
                return ProofStep("integer_gap", (t.ZERO, count))
        is_urgent = self.is_hasty and effort is Effort.ALGEBRA
        is_apart = isinstance(guard, Rel) and guard.op == "!=" and is_integer(guard.left - guard.right)
        if is_urgent and (_is_of_an_index(guard) or is_apart or not is_about_parameters(guard)):
            raise Failed
        with self.using("premise", at_most=1 if is_urgent else tuning.PREMISE_DEPTH):
            return self.solve(frame, guard, effort).step

    def infer(
        self, frame: SearchFrame, rule: str, args: tuple[object, ...], effort: Effort
    ) -> tuple[Prop, ProofStep, list[Found]]:
        try:
            inference = RULES[rule](frame, *args)
        except (Rejected, IllSorted) as error:
            raise Failed from error
        place = frame.everywhere if inference.everywhere else frame
        found = [self.solve(place, premise, effort) for premise in inference.premises]
        return inference.conclusion, ProofStep(rule, args, tuple(x.step for x in found)), found

    def sealed(self, frame: SearchFrame, goal: Prop, step: ProofStep | None) -> ProofStep | None:
        """`step`, accepted by the kernel, after asides for the side conditions that were not evident."""
        for _ in range(tuning.MOST_ASIDES):
            try:
                self.check(frame, goal, step)
            except Undefined as missing:
                step = aside(missing.condition, self.solve(frame, missing.condition, Effort.ALGEBRA).step, step)
            except Rejected as error:
                raise Failed from error
            else:
                return step
        raise Failed


def _conditions_on_indices(statement: Prop) -> list[Prop]:
    try:
        return [x for x in conditions(statement) if _is_of_an_index(x)]
    except Meaningless:
        raise Failed from None


def _is_of_an_index(condition: Prop) -> bool:
    return isinstance(condition, Rel) and condition.op == ">=" and is_integer(condition.left - condition.right)


def aside(fact: Prop, of_fact: ProofStep | None, rest: ProofStep | None) -> ProofStep:
    return ProofStep("have", (fact,), (of_fact, rest))


def introduced(step: ProofStep | None, times: int = 1) -> ProofStep | None:
    for _ in range(times):
        step = step and ProofStep("intro", (), (step,))
    return step


def opened(frame: SearchFrame, statement: Prop) -> tuple[SearchFrame, Prop, int]:
    """The frame and goal below all quantifiers and premises, and how many there were."""
    depth = 0
    while isinstance(statement, Forall | Implies):
        frame, statement = frame.introduce(statement)
        depth += 1
    return frame, statement, depth


def combination(goal: Rel, terms: Sequence[tuple[Expr, Rel, ProofStep | None, ProofStep | None]]) -> ProofStep:
    """Each term is a multiplier, a fact, a proof of the fact and a proof of the multiplier's sign."""
    proofs = [proof for _, fact, *both in terms for proof in (both[:1] if fact.op == "=" else both)]
    return ProofStep(
        "combination", (goal, tuple((multiplier, fact) for multiplier, fact, _, _ in terms)), tuple(proofs)
    )
