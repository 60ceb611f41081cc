"""Tells cheaply which variants of a failed goal would follow with nothing to spare. It proves none of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite

import numpy as np

from plsgd_sym.kernel import Monomial, OutOfBudget, Rejected, oriented, workspace
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.evident.scope import Scope
from plsgd_sym.prover.facts.gather import Breadth, gather
from plsgd_sym.prover.prover import Goal, lookback, searching, uncollected
from plsgd_sym.prover.solvers import programs, squares
from plsgd_sym.prover.solvers.parameters import Parameters, with_conditions
from plsgd_sym.prover.solvers.problem import Problem, problems
from plsgd_sym.prover.solvers.region import Array
from plsgd_sym.prover.solvers.system import System
from plsgd_sym.prover.state import Failed, Search, opened
from plsgd_sym.prover.tactics.rounds import ALL
from plsgd_sym.terms.conditions import Meaningless, conditions
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.tree import Expr, IllSorted, Prop, Rel
from plsgd_sym.terms.walk import is_integer, is_scalar

_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Fit:
    variant: Prop
    # How many inequalities it is a sum of, and how many equations.
    inequalities: int
    equations: int
    # At how many other values of the parameters it does not fit.
    misfits: int = 0


@uncollected()
def fitting(goal: Goal, terms: Sequence[Expr], variants: Callable[[Sequence[Expr]], Iterable[Prop]]) -> list[Fit]:
    """`variants` is given those of the goal's `terms` in which an edit could help."""
    scope, fits = Scope(goal.context, goal.premises), []
    policy = replace(goal.policy, lookback=lookback(scope, goal.statement))
    with (
        suppress(Failed, Rejected, OutOfBudget, Meaningless, RecursionError, OverflowError),
        searching(scope, policy, tuning.NEAR_FACTS_BUDGET, goal.hints, goal.named) as (search, root),
    ):
        search.is_hasty = True
        frame, stated, _ = opened(root, goal.statement)
        if not isinstance(stated, Rel) or stated != relation(goal.statement) or stated.op == "!=":
            return []
        if not all(map(frame.holds, conditions(stated))):
            return []
        cone = _Cone(search, frame, stated) if is_scalar(stated.left - stated.right) else None
        workspace().budget = workspace().work + tuning.NEAR_EDITS_BUDGET * tuning.WORK_PER_UNIT
        for variant in variants(cone.suspects(terms) if cone else terms):
            with suppress(Rejected, IllSorted):
                rel = relation(variant)
                counts = rel and (cone.fit(rel) if cone else None if frame.value(rel.left - rel.right) else (0, 0))
                if rel and counts:
                    fits.append(Fit(variant, *counts, cone.misfits(rel) if cone else 0))
    return fits


class _Cone:
    """The sums of the facts that bear on a goal. No term may be dropped, but a parameter may sit at its bound."""

    def __init__(self, search: Search, frame: SearchFrame, goal: Rel) -> None:
        self._frame, self._goal = frame, goal
        facts = gather(search, frame, frame.expand(goal), Breadth(ALL, classes=True))
        facts = [x for x in facts if x.op == "=" or (x.kind in ("hypothesis", "lemma", "axiom") and x.cost > 0.35)]
        weak = replace(goal, op="<=") if goal.op == "=" else goal
        problem = next(problems(search, frame, weak, facts), None)
        if problem is None:
            raise Failed
        usable = [x for x in problem.facts if x.op == "=" or x.kind != "algebra"]
        places = [problem.parameters, *(_at_bounds(frame, problem) if goal.op != "=" else ())]
        self._samples = [_AtSample(frame, System(x, problem.value, usable, 0)) for x in places if x.samples.size]
        size = problem.parameters.samples.size
        spread = {size * n // (tuning.OTHER_SAMPLES + 1) for n in range(1, tuning.OTHER_SAMPLES + 1)} - {0}
        self._others = [System(problem.parameters, problem.value, usable, n) for n in sorted(spread)]

    @cached_property
    def _at_others(self) -> list[_AtSample]:
        return [_AtSample(self._frame, x) for x in self._others]

    def misfits(self, rel: Rel) -> int:
        """An edit that puts in a larger letter fits only where that letter is larger."""
        return sum(not x.fit(rel) for x in self._at_others) if rel.op != "=" and self._samples[0].fit(rel) else 0

    def suspects(self, terms: Sequence[Expr]) -> Sequence[Expr]:
        """What no fact mentions must be mended by the edit, and so lie in the few terms that it can touch."""
        first = self._samples[0]
        difference = first.entries(self._goal.left - self._goal.right)
        orphans = {row for row in difference if not first.mentions(row)}
        is_quadratic = all(squares.entry(self._frame, row) for row in difference)
        own = {term: orphans.intersection(first.entries(term)) for term in terms}
        suspects = [term for term in terms if own[term] or not orphans]
        is_near = any(orphans <= own[a] | own[b] for a in suspects for b in suspects)
        is_short_identity = self._goal.op == "=" and len(terms) <= tuning.SHORT_IDENTITY
        if is_quadratic:
            # A square that cancels as it is written may be the one that lacks a factor.
            return [x for x in terms if x in suspects or terms.count(x) == 1]
        return suspects if is_near or is_short_identity else ()

    def fit(self, rel: Rel) -> tuple[int, int] | None:
        first, *at_bounds = self._samples
        if (counts := first.fit(rel)) or rel.op == "=":
            return counts
        return next(((found[0] + 1, found[1]) for x in at_bounds if (found := x.fit(rel))), None)


def _at_bounds(frame: SearchFrame, problem: Problem) -> Iterator[Parameters]:
    """Where one condition, such as that on the step size, holds with equality."""
    conditions = problem.parameters.conditions
    bounds = [x for x in conditions if x.kind == "hypothesis" and x.op != "=" and len(x.scalar.terms) > 1]
    bounds = [x for x in bounds if x.scalar.atoms & problem.value.atoms and not is_integer(x.scalar.tree)]
    # At the open end of a range such as β < 1, most terms vanish and any edit fits.
    bounds = [x for x in bounds if x.op in ("<=", ">=") or len(x.scalar.atoms) > 1]
    for bound in sorted(bounds, key=lambda x: -len(x.scalar.atoms & problem.value.atoms))[: tuning.BOUNDS_MET]:
        tight = [replace(x, op="=") if x is bound else x for x in conditions]
        yield with_conditions(frame, problem.parameters.atoms, tight)


class _AtSample:
    def __init__(self, frame: SearchFrame, system: System) -> None:
        self._frame, self._system, self._matrix = frame, system, system.matrix

    def entries(self, expr: Expr) -> dict[Monomial, float]:
        parameters, at = self._system.parameters, self._system.sample
        found = parameters.samples.coefficients(self._frame.scalar(expr), parameters.atoms, at)
        return {row: coefficient for row, coefficient in found if not abs(coefficient) <= _TOLERANCE}

    def mentions(self, row: Monomial) -> bool:
        return bool(self._matrix[self._system.rows[row]].any())

    @cached_property
    def _bases(self) -> tuple[Array, Array]:
        """Of the span of the equations, and of all facts."""
        return _basis(self._matrix[:, self._system.signed]), _basis(self._matrix)

    def fit(self, rel: Rel) -> tuple[int, int] | None:
        entries, rows = self.entries(oriented(rel)[0]), self._system.rows
        if not entries:
            return 0, 0
        if not all(map(isfinite, entries.values())):
            return None
        if all(row in rows for row in entries):
            target = np.zeros(len(self._matrix))
            target[[rows[row] for row in entries]] = list(entries.values())
            target /= np.abs(target).max()
            basis = self._bases[rel.op != "="]
            if np.abs(target - basis @ (basis.T @ target)).max() < 1e-7 and (counts := self._sum_for(target, rel)):
                return counts
        return (1, 0) if rel.op != "=" and self._is_square(entries) else None

    def _sum_for(self, target: Array, rel: Rel) -> tuple[int, int] | None:
        usable = self._system.signed if rel.op == "=" else np.ones(len(self._system.facts), dtype=bool)
        is_equation = self._system.signed[usable]
        found = programs.linear(self._matrix[:, usable], target, np.where(is_equation, 0.05, 1.0), is_equation)
        if found is None:
            return None
        used = np.abs(found) > _TOLERANCE
        return int((used & ~is_equation).sum()), int((used & is_equation).sum())

    def _is_square(self, entries: dict[Monomial, float]) -> bool:
        """Of one vector, as what Young's inequality leaves is."""
        pairs = [squares.entry(self._frame, row) for row in entries]
        if len(pairs) < 3 or not all(pairs) or len({pair.layers for pair in pairs if pair}) > 1:
            return False
        vectors = list(dict.fromkeys(x for pair in pairs if pair for x in (pair.left, pair.right)))
        form = np.zeros((len(vectors), len(vectors)))
        for pair, value in zip(pairs, entries.values(), strict=True):
            assert pair
            form[vectors.index(pair.left), vectors.index(pair.right)] += value
        values = np.linalg.eigvalsh(form + form.T)
        return bool(values[-1] > 0 and np.abs(values[:-1]).max(initial=0) < 1e-9 * values[-1])


def _basis(matrix: Array) -> Array:
    if not matrix.size:
        return np.zeros((len(matrix), 0))
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    return left[:, values > 1e-10 * values.max(initial=0)]
