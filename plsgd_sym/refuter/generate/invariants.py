"""Guesses intervals that the state of an iteration never leaves. Induction then proves or discards each bound."""

from __future__ import annotations

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact import nodes
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import ONE, ZERO, Number, fraction
from plsgd_sym.refuter.exact.requirements import Requirement
from plsgd_sym.refuter.exact.theory import Theory
from plsgd_sym.refuter.exact.world import World, value_in
from plsgd_sym.refuter.generate.shapes import landmarks
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import is_vector, symbol

_STEP = t.Var("step counter", t.Sort.NATURAL)


def guessed_invariants(world: World, theory: Theory, goals: list[Requirement], origin: int) -> list[Requirement]:
    involved = theory.closure(frozenset(symbol(named) for goal in goals for named in goal.named))
    points = [point for point in landmarks(world) if all(type(c) is mpq for c in point)]
    found = []
    for key, [rule, *_] in theory.rules.items():
        if key in involved and key[1] == 1 and isinstance(rule.target, t.Var) and theory.timing.carries_state(key):
            state = t.Var(key[0], rule.target.sort, (_STEP,))
            for axis in range(world.dimension if is_vector(state) else 1):
                term = nodes.Coordinate(state, axis) if is_vector(state) else state
                marks = [point[axis] for point in points] if is_vector(state) else [ZERO, ONE]
                found += [Requirement(bound, (), ((_STEP, origin),)) for bound in _bounds(world, term, marks, origin)]
    return found


def _bounds(world: World, term: t.Expr, marks: list[Number], origin: int) -> list[t.Prop]:
    """On each side: the first value if the run moves away from it, and the nearest landmark beyond the run."""
    steps = []
    try:
        for step in range(origin, origin + 7):
            steps.append(value_in(world, term, {_STEP.name: mpq(step)}, tuning.INVARIANT_FUEL))
    except NoValue:
        if not steps:
            return []
    bounds: list[t.Prop] = []
    for side, weak, strict in ((1, "<=", "<"), (-1, ">=", ">")):
        start, furthest = (max(side * x for values in run for x in values) for run in (steps[:1], steps))
        beyond = [side * mark for mark in marks if side * mark >= furthest]
        limits = [start] if type(start) is mpq and start >= furthest else []
        if beyond:
            limits.append(min(beyond))
        elif not limits and type(furthest) is mpq:
            limits.append(mpq(int(abs(furthest)) * 2 + 1))
        for limit in dict.fromkeys(limits):
            op: t.Op = strict if limit > furthest else weak  # type: ignore[assignment]
            bounds.append(t.Rel(op, term, t.Num(fraction(side * limit))))
    return bounds
