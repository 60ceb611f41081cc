"""The way in: searches for a certificate, and has the kernel replay it. No goal bears on the outcome of the next."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from plsgd_sym import kernel
from plsgd_sym.kernel import OutOfBudget, Rejected, Replay, TooLarge, Workspace, workspace
from plsgd_sym.prover import diagnosis, reasons, tuning
from plsgd_sym.prover.evident.factoring import divisors
from plsgd_sym.prover.evident.frame import Policy, SearchFrame
from plsgd_sym.prover.evident.notes import Notebook
from plsgd_sym.prover.evident.scope import Scope
from plsgd_sym.prover.outcome import Approach, Effort, Proved, Stuck
from plsgd_sym.prover.state import Failed, Found, Search
from plsgd_sym.prover.tactics import goals
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Assumption, Context
from plsgd_sym.terms.tree import Expr, Prop
from plsgd_sym.terms.walk import free, shifted

# One search after another builds much the same terms.
_NODES: t.Made = {}


@dataclass(frozen=True)
class Goal:
    statement: Prop
    context: Context
    # Earlier lines, the most relevant first. A proof has those that it uses among its hypotheses.
    premises: tuple[Assumption, ...] = ()
    # Points to try, and the classes that the author names.
    hints: tuple[Expr, ...] = ()
    named: frozenset[str] = frozenset()
    policy: Policy = Policy()  # noqa: RUF009
    # A smaller budget than its effort has. Then the moves that seldom succeed are left out too.
    haste: float | None = None
    approach: Approach = Approach.WHOLE
    # No effort or haste gives it more than this.
    ceiling: float = inf
    # Whether anyone will ask why it failed.
    wants_diagnosis: bool = True


@contextmanager
def searching(
    scope: Scope, policy: Policy, budget: float, hints: Sequence[Expr] = (), named: frozenset[str] = frozenset()
) -> Iterator[tuple[Search, SearchFrame]]:
    """Neither the search nor its frames may be used afterwards."""
    space, frame = Workspace(divisors, budget * tuning.WORK_PER_UNIT), SearchFrame(scope, policy)
    search = Search(Replay(scope.context, Notebook(frame, space)), hints, goals.solve, named)
    if len(_NODES) > tuning.SHARED_NODES:
        _NODES.clear()
    try:
        with np.errstate(all="ignore"), space.active(), t.sharing(_NODES):
            yield search, frame
    finally:
        search.forget()
        frame.dismantle()


@contextmanager
def uncollected() -> Iterator[None]:
    """For a bounded search. What it allocates lives until its end, so a collection would find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@uncollected()
def prove(goal: Goal, effort: Effort = Effort.FULL) -> Proved | Stuck:
    scope = Scope(goal.context, goal.premises)
    policy = replace(goal.policy, lookback=lookback(scope, goal.statement))
    budget = min(goal.haste or tuning.BUDGETS[effort], goal.ceiling)
    with searching(scope, policy, budget, goal.hints, goal.named) as (search, frame):
        search.is_hasty, search.approach = goal.haste is not None, goal.approach
        outcome = _outcome(search, frame, goal, effort)
        return replace(outcome, work=workspace().work // tuning.WORK_PER_UNIT)


def _outcome(search: Search, frame: SearchFrame, goal: Goal, effort: Effort) -> Proved | Stuck:
    statement = goal.statement
    try:
        try:
            found = goals.solve(search, frame, statement, effort)
        except Failed as failure:
            if not goal.wants_diagnosis:
                return Stuck("no proof", ())
            return diagnosis.of_failure(search, frame, statement, failure, effort)
        return replayed(search, frame, statement, found)
    except (OutOfBudget, RecursionError, OverflowError):
        return Stuck("budget", ("the search reached its budget of work",))
    except TooLarge as error:
        return Stuck("budget", (str(error),))
    except Rejected as error:
        return Stuck("unsupported", (str(error),))


def replayed(search: Search, frame: SearchFrame, statement: Prop, found: Found) -> Proved:
    workspace().budget, step = inf, found.step
    if step is None:
        with suppress(Failed):
            step = search.sealed(frame, statement, None)
    theorem = kernel.prove(frame.scope.context, statement, step, search.replay.notes)
    reason = found.reason
    if found.step is None and (words := reasons.of_hypotheses(theorem.hypotheses, frame.scope.premises)):
        reason = replace(reason, words=words)
    return Proved(theorem, reason, found.conditions)


def lookback(scope: Scope, statement: Prop) -> int:
    """How many steps before k the statement reaches."""
    steps = (shifted(i) for x in free(scope.expand(statement)) if isinstance(x, t.Var) for i in x.index)
    return min(max([0, *(-step[1] for step in steps if step and step[0])]), tuning.STEPS_LOOKED_BACK)
