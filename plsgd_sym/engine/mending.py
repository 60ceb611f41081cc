"""Looks for what would mend one failed claim: an edit, or a further hypothesis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from plsgd_sym.engine import tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.shifting import shifted_steps
from plsgd_sym.engine.step import Step
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.repair import hypotheses
from plsgd_sym.repair.changes import direction
from plsgd_sym.repair.search import Case, Mend, RepairSearch, SharedSide
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms.hypotheses import Context, Hypothesis, Property
from plsgd_sym.terms.tree import Prop
from plsgd_sym.terms.walk import Symbol, symbols


@dataclass(frozen=True)
class Supplement:
    hypothesis: Hypothesis
    proof: Proved


class Mender:
    def __init__(self, board: Board, step: Step, adding: Context = ()) -> None:
        """`adding` are hypotheses that earlier findings ask for."""
        self.board = board
        self.step = step
        # As it read when the search began.
        self.statement = step.current
        self.adding = adding
        self.context = (*step.context, *adding)
        self.undeclared: frozenset[Symbol] = step.claim.undeclared & symbols(step.current)
        self.neighbours = board.library.neighbours(step, tuning.FIX_NEIGHBOURS)

    @cached_property
    def vocabulary(self) -> Lexicon:
        return Lexicon(self.statement, [other.current for other in self.neighbours], self.context, self.undeclared)

    @cached_property
    def _shifted_steps(self) -> list[Theorem]:
        return shifted_steps(self.board, self.step, self.adding)

    def prove(self, statement: Prop, effort: Effort, extra: Context = ()) -> Proved | None:
        outcome = self.board.attempt(
            self.step, statement, effort, adding=(*self.adding, *extra), first=self._shifted_steps
        )
        return outcome if isinstance(outcome, Proved) else None

    def edit(self, pairs: bool = True) -> Mend | None:
        return self.search.best(pairs)

    @cached_property
    def search(self) -> RepairSearch:
        board, step = self.board, self.step
        previous = board.steps[step.position - 1] if step.claim.continues and step.position else None
        following = next(board.following_links(step), None)
        case = Case(
            self.statement,
            self.context,
            self.undeclared,
            step.claim.sign.line,
            self.vocabulary,
            self.prove,
            lambda statement: board.refuter.refute(statement, self.context) is not None,
            self._link(previous) if previous and previous.claim.readings else None,
            self._link(following) if following and following.is_checked else None,
            left_is_fixed=previous is not None and bool(previous.mended or previous.counterexample),
            direction=self._direction(),
            leftover=step.stuck.leftover if step.stuck else None,
        )
        return RepairSearch(case, board.refuter)

    def _direction(self) -> str:
        steps, first = self.board.steps, self.step.position
        while first and steps[first].claim.continues:
            first -= 1
        chain = [steps[first], *self.board.following_links(steps[first])]
        others = {direction(link.current) for link in chain if link is not self.step and link.claim.readings} - {""}
        return others.pop() if len(others) == 1 else ""

    def _link(self, other: Step) -> SharedSide:
        return SharedSide(other.current, (*other.context, *self.adding), other.claim.undeclared)

    def shared_hypothesis(self) -> Supplement | None:
        """One that later claims lack too. That is better evidence than any edit of this claim alone can have."""
        board, step = self.board, self.step
        later = (other for other in board.steps[step.position + 1 : step.position + 40] if other.is_pending)
        failing = [
            other
            for other in islice(
                (other for other in later if other.siblings is not step.siblings), tuning.HYPOTHESIS_LOOKAHEAD
            )
            if not other.claim.undeclared and board.refuter.fails_quickly(other.current, other.context)
        ]
        if not failing:
            return None
        mending = (x for x in self._borrowed() if self._helps(step, x))
        return self._first_proved([x for x in mending if any(self._helps(other, x) for other in failing)])

    def hypothesis(self) -> Supplement | None:
        needs = self.step.stuck.needs if self.step.stuck else ()
        for candidates in (self._borrowed(), hypotheses.customary(self.vocabulary, needs)):
            if found := self._first_proved([x for x in candidates if self._helps(self.step, x)]):
                return found
        return None

    def step_size_bound(self) -> Supplement | None:
        bounds = hypotheses.step_size_bounds(self.vocabulary) if direction(self.statement) else []
        return self._first_proved([x for x in bounds if self._helps(self.step, x)])

    def function_class(self) -> Supplement | None:
        classes = (x for x in hypotheses.customary(self.vocabulary, ()) if isinstance(x, Property))
        return self._first_proved([x for x in classes if self._helps(self.step, x)])

    def _borrowed(self) -> list[Hypothesis]:
        nearby = [x for other in self.neighbours for x in other.context]
        return hypotheses.borrowed(self.vocabulary, list(dict.fromkeys(nearby)))

    def _helps(self, step: Step, hypothesis: Hypothesis) -> bool:
        statement = self.statement if step is self.step else step.current
        return not self.board.refuter.fails_quickly(statement, (*step.context, *self.adding, hypothesis))

    def _first_proved(self, candidates: Sequence[Hypothesis]) -> Supplement | None:
        # A hypothesis that cannot hold together with the others would mend anything.
        possible = (x for x in candidates if self.board.refuter.satisfiable((*self.context, x)))
        for hypothesis in islice(possible, tuning.HYPOTHESES_PROVED):
            if proof := self.prove(self.statement, Effort.DIRECT, (hypothesis,)):
                return Supplement(hypothesis, proof)
        return None
