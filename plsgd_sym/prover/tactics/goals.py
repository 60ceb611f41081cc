"""Chooses how to go about a goal, by its form."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from plsgd_sym.kernel import ProofStep, Rejected
from plsgd_sym.prover import reasons
from plsgd_sym.prover.evident import signs
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.outcome import Approach, Effort, Reason
from plsgd_sym.prover.state import Failed, Found, Search, aside, combination, introduced
from plsgd_sym.prover.tactics import induction, lookup, reductions, rounds
from plsgd_sym.prover.tactics.coefficients import by_coefficients
from plsgd_sym.prover.tactics.generalising import by_generalising, by_naming_arguments
from plsgd_sym.prover.tactics.monotonicity import by_monotonicity
from plsgd_sym.prover.tactics.substitution import by_substituting
from plsgd_sym.prover.tactics.transitivity import by_transitivity
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import Meaningless, conditions, inverted
from plsgd_sym.terms.habits import is_nonlinear
from plsgd_sym.terms.progressions import ratio_of
from plsgd_sym.terms.tree import Forall, Implies, Prop, Rel
from plsgd_sym.terms.walk import free, is_scalar, is_vector, kinds, subtrees

Tactic = Callable[[], Found]


class SideCondition(Failed):
    def __init__(self, condition: Prop) -> None:
        self.condition = condition


def solve(search: Search, frame: SearchFrame, goal: Prop, effort: Effort) -> Found:
    search.spend(1)
    part = goal.premise if isinstance(goal, Implies) else None if isinstance(goal, Forall) else goal
    for condition in _side_conditions(frame, part) if part else ():
        if not frame.holds(condition):
            return _after_side_condition(search, frame, goal, effort, condition)
    if isinstance(goal, Forall | Implies):
        found = search.solve(*frame.introduce(goal), effort)
        return replace(found, step=introduced(found.step))
    if frame.holds(goal):
        return Found(None, reasons.at_sight(frame, goal), reasons.conditions_of(frame, goal))
    for tactic in _tactics(search, frame, frame.expand(goal), effort) if effort > Effort.SIGHT else ():
        with suppress(Failed, Rejected):
            return tactic()
    raise Failed


def _side_conditions(frame: SearchFrame, statement: Prop) -> tuple[Prop, ...]:
    """With those of its abbreviations, which are written out only where they are defined."""
    try:
        return *conditions(statement), *conditions(frame.expand(statement))
    except Meaningless as error:
        raise Rejected(str(error)) from None


def _after_side_condition(search: Search, frame: SearchFrame, goal: Prop, effort: Effort, condition: Prop) -> Found:
    try:
        with search.using("side condition", at_most=8):
            first = search.solve(frame, condition, min(effort, Effort.LEMMAS) if search.is_hasty else effort)
    except Failed:
        raise SideCondition(condition) from None
    found = search.solve(frame.having(condition), goal, effort)
    return replace(found, step=aside(condition, first.step, found.step), conditions=first.conditions + found.conditions)


def _tactics(search: Search, frame: SearchFrame, goal: Prop, effort: Effort) -> Iterator[Tactic]:
    match goal:
        case t.Member():
            yield partial(lookup.membership, search, frame, goal)
            yield partial(induction.by_induction, search, frame, goal, effort)
        case t.InClass() if effort >= Effort.DIRECT:
            yield partial(_by_its_inequality, search, frame, goal, effort)
        case Rel("!="):
            yield partial(lookup.stated_already, search, frame, goal)
            yield from (partial(_apart, search, frame, goal, op, effort) for op in (">", "<"))
        case Rel() if search.approach is Approach.FROM_A_LINE and search.is_at_top and effort > Effort.ALGEBRA:
            yield partial(by_transitivity, search, frame, goal, effort)
        case Rel() if search.approach is Approach.BY_PARTS and search.is_at_top and effort > Effort.ALGEBRA:
            yield partial(by_substituting, search, frame, goal, effort)
            yield partial(by_generalising, search, frame, goal, effort)
            yield partial(by_monotonicity, search, frame, goal, effort)
        case Rel():
            yield from _for_relation(search, frame, goal, effort)


def _for_relation(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Iterator[Tactic]:
    direct = min(effort, Effort.DIRECT)
    usual = rounds.for_effort(search, frame, goal, direct)
    is_two_sided = goal.op == "=" and not (search.is_hasty and _is_plain_identity(frame, goal))
    if proof := signs.as_written(frame, goal):
        yield lambda: Found(search.sealed(frame, goal, proof()), Reason(("no term is negative",)))
    if frame.scope.premises and effort > Effort.ALGEBRA:
        yield partial(by_substituting, search, frame, goal, direct, is_plain=True)
    if not is_scalar(goal.left - goal.right):
        yield partial(lookup.stated_already, search, frame, goal)
        if matrix := inverted(goal):
            yield partial(_as_definite, search, frame, matrix, direct)
        if goal.op != "=":
            yield partial(_by_quadratic_forms, search, frame, goal, direct)
        if effort is Effort.ALGEBRA or goal.op != "=":
            return
        yield partial(_in_every_direction, search, frame, goal, direct)
        yield from [partial(_both_ways, search, frame, goal, direct)] * is_two_sided
    else:
        yield from [partial(by_naming_arguments, search, frame, goal, direct)] * (effort > Effort.ALGEBRA)
        yield partial(reductions.by_taking_logarithms, search, frame, goal, direct)
        if effort > Effort.ALGEBRA:
            yield from (partial(reduce, search, frame, goal, direct) for reduce in reductions.OF_MATRICES)
        if t.Big not in kinds(goal) or not search.is_hasty or effort is Effort.ALGEBRA:
            yield partial(rounds.between_numbers, search, frame, goal, 0)
        if effort is Effort.ALGEBRA and rounds.looks_false(search, frame, goal):
            return
        inductive = induction.is_inductive(goal)
        if inductive and effort is Effort.FULL:
            # Such a goal follows at once from the lemmas, or else most likely by induction.
            # If its factor may be negative, attempts with the function classes only find case after case.
            first = usual[: 1 if induction.safe_case(search, frame, goal) else -1]
            yield partial(rounds.in_rounds, search, frame, goal, first, splitting=False)
            unrolling: list[Tactic] = [
                partial(induction.by_iterating, search, frame, goal),
                partial(induction.by_induction, search, frame, goal, direct),
            ]
            # With the sum that unrolling gives, the goal is its own induction hypothesis.
            yield from unrolling[::-1] if _has_a_geometric_sum(goal) else unrolling
        if effort > Effort.ALGEBRA and reductions.compares_two_roots(frame, goal):
            yield partial(rounds.in_rounds, search, frame, goal, usual[:1], splitting=False)
            yield partial(reductions.by_squaring, search, frame, goal, direct)
        splitting = not inductive or bool(frame.parent) or effort is Effort.FULL
        yield partial(rounds.in_rounds, search, frame, goal, usual, splitting=splitting)
        if effort > Effort.ALGEBRA:
            yield partial(rounds.between_numbers, search, frame, goal, rounds.ALL)
            yield partial(by_coefficients, search, frame, goal, direct)
        if is_two_sided:
            yield partial(_both_ways, search, frame, goal, direct)
        yield from (partial(reduce, search, frame, goal, direct) for reduce in reductions.ALL)
        if effort is Effort.FULL and not search.is_hasty and not inductive:
            yield from (partial(x, search, frame, goal, direct) for x in (by_generalising, by_monotonicity))
        elif effort > Effort.ALGEBRA and search.is_at_top and not is_nonlinear(goal):
            yield partial(by_generalising, search, frame, goal, direct)
    yield partial(by_substituting, search, frame, goal, direct)
    if effort < Effort.FULL:
        if is_scalar(goal.left - goal.right) and reductions.is_about_numbers(frame, goal):
            yield partial(induction.by_induction, search, frame, goal, effort)
        return
    yield partial(induction.by_induction, search, frame, goal, Effort.DIRECT)
    if is_scalar(goal.left - goal.right) and goal.op != "=":
        yield from [partial(induction.by_iterating, search, frame, goal)] * (not induction.is_inductive(goal))
        yield partial(induction.by_summing, search, frame, goal)
        if search.is_hasty:
            yield partial(rounds.in_rounds, search, frame, goal, rounds.HASTY_LAST_RESORT)
            return
        yield partial(rounds.in_rounds, search, frame, goal, rounds.LAST_RESORT)
        yield from (partial(reduce, search, frame, goal, effort) for reduce in reductions.ALL)
    elif is_two_sided:
        yield partial(_both_ways, search, frame, goal, effort)
    yield partial(induction.by_induction, search, frame, goal, effort)


def _has_a_geometric_sum(goal: Rel) -> bool:
    return any(isinstance(x, t.Big) and x.op == "sum" and ratio_of(x.body, x.var) for x in subtrees(goal))


def _is_plain_identity(frame: SearchFrame, goal: Rel) -> bool:
    """Nothing in it is known only through bounds, as an extremum is."""
    is_extremum = any(
        isinstance(x, t.Call | t.Big) and getattr(x, "op", getattr(x, "name", "")) in ("min", "max")
        for x in subtrees(goal)
    )
    is_root = any(isinstance(x, t.Call) and x.name == "sqrt" for x in (goal.left, goal.right))
    return not is_extremum and not is_root and kinds(goal).isdisjoint((t.Inf, t.InfOver, t.Proj, t.Prox))


def _by_its_inequality(search: Search, frame: SearchFrame, goal: t.InClass, effort: Effort) -> Found:
    with search.using("class"):
        _, step, found = search.infer(frame, "class_by_inequality", (goal,), effort)
    return replace(found[0], step=search.sealed(frame, goal, step))


def _apart(search: Search, frame: SearchFrame, goal: Rel, op: t.Op, effort: Effort) -> Found:
    difference = goal.left - goal.right
    order = Rel(op, t.squared_norm(difference) if is_vector(difference) else difference, t.ZERO)
    found = search.solve(frame, order, effort)
    return replace(
        found,
        step=search.sealed(
            frame,
            goal,
            aside(
                order,
                found.step,
                ProofStep("nonzero", (goal.left, goal.right), (None,)) if is_vector(difference) else None,
            ),
        ),
    )


def _in_every_direction(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """An equation between vectors, as a linear consequence of others."""
    difference = goal.left - goal.right
    direction = frame.unused(t.Var("w", difference.sort), goal)
    general = Forall(direction, Rel("=", t.Inner(difference, direction), t.ZERO))
    assert isinstance(general.body, Rel)
    with search.along(direction):
        found = rounds.in_rounds(
            search, frame.binding(direction), general.body, rounds.for_effort(search, frame, goal, effort)[:-1]
        )
    along = ProofStep("specialise", (general, difference), (introduced(found.step),))
    squared = [(-t.ONE, Rel("=", t.Inner(difference, difference), t.ZERO), along, None)]
    step = ProofStep(
        "antisymmetry", (goal.left, goal.right), (combination(Rel("<=", t.squared_norm(difference), t.ZERO), squared),)
    )
    return replace(found, step=search.sealed(frame, goal, step))


def _as_definite(search: Search, frame: SearchFrame, matrix: t.Expr, effort: Effort) -> Found:
    _, step, found = search.infer(frame, "definite_is_invertible", (matrix,), effort)
    return replace(found[0], step=step)


def _by_quadratic_forms(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """The margin of a strict order is a number that some hypothesis about the matrices has."""
    stated = (x for x in frame.scope.relations if t.Identity in kinds(x) and free(x) & free(goal))
    scales = (x.left for tree in stated for x in subtrees(tree) if isinstance(x, t.Mul) and x.right == t.Identity())
    for margin in dict.fromkeys(scales) if goal.op in ("<", ">") else [t.ZERO]:
        with suppress(Failed), search.using("quadratic forms"):
            _, step, found = search.infer(frame, "by_quadratic_forms", (goal, margin), effort)
            return replace(found[0], step=search.sealed(frame, goal, step))
    raise Failed


def _both_ways(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    _, step, found = search.infer(frame, "antisymmetry", (goal.left, goal.right), effort)
    reason = (
        found[0].reason
        if len(found) == 1
        else Reason(("each side is at most the other",), parts=tuple(x.reason for x in found))
    )
    return Found(step, reason, tuple(c for x in found for c in x.conditions))
