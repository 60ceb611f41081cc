"""Looks for a direct proof of a relation between numbers, with more facts in each round."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from plsgd_sym.kernel import ProofStep, Scalar, oriented
from plsgd_sym.prover import reasons
from plsgd_sym.prover.atoms import is_constant, is_numeric
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts.fact import Fact
from plsgd_sym.prover.facts.gather import Breadth, conditions, gather
from plsgd_sym.prover.outcome import Effort, Reason
from plsgd_sym.prover.solvers import multipliers
from plsgd_sym.prover.solvers import parameters as choosing
from plsgd_sym.prover.solvers.multipliers import Method, Split, by_completing_squares, by_linear_program
from plsgd_sym.prover.solvers.parameters import Parameters
from plsgd_sym.prover.solvers.positivity import nonnegative
from plsgd_sym.prover.solvers.problem import problems
from plsgd_sym.prover.solvers.semidefinite import by_semidefinite_program, by_small_semidefinite_program
from plsgd_sym.prover.state import Failed, Found, Search, introduced
from plsgd_sym.terms import habits
from plsgd_sym.terms.tree import OPPOSITE, Big, Rel
from plsgd_sym.terms.walk import kinds

ALL = 40
QUICK: tuple[Method, ...] = (by_linear_program, by_completing_squares)
ROUNDS: dict[Effort, list[tuple[Breadth, tuple[Method, ...]]]] = {
    Effort.ALGEBRA: [(Breadth(), QUICK)],
    Effort.LEMMAS: [(Breadth(2, floors=True), QUICK), (Breadth(ALL, floors=True, wide=True), QUICK)],
    Effort.DIRECT: [
        (Breadth(5, floors=True), QUICK),
        (Breadth(2, classes=True), QUICK),
        (Breadth(ALL), QUICK),
        (Breadth(ALL, classes=True), QUICK),
        (Breadth(ALL, classes=True, wide=True), QUICK),
    ],
}
# For a search that is given only the premises that are likely to matter.
HASTY: list[tuple[Breadth, tuple[Method, ...]]] = [
    (Breadth(ALL, floors=True), QUICK),
    (Breadth(ALL, classes=True), QUICK),
    (Breadth(ALL, classes=True, wide=True), (*QUICK, by_small_semidefinite_program)),
]
LAST_RESORT: list[tuple[Breadth, tuple[Method, ...]]] = [
    (Breadth(2, classes=True), (by_semidefinite_program,)),
    (Breadth(ALL, classes=True, wide=True, invented=True), (*QUICK, by_semidefinite_program)),
]
HASTY_LAST_RESORT: list[tuple[Breadth, tuple[Method, ...]]] = [(HASTY[-1][0], (by_semidefinite_program,))]


def for_effort(
    search: Search, frame: SearchFrame, goal: Rel, effort: Effort
) -> list[tuple[Breadth, tuple[Method, ...]]]:
    if not search.is_hasty or effort < Effort.DIRECT:
        return ROUNDS[effort]
    has_theory = any(x.kind != "differentiable" for x in frame.scope.properties) or bool(frame.scope.minimizers)
    # A sum of sums brings in many facts, and mostly needs one standard estimate.
    may_be_lean = bool(frame.scope.premises) or any(Big in kinds(x.body) for x in habits.found(Big, goal))
    return [(Breadth(ALL, lean=True), QUICK)] * may_be_lean + (HASTY if has_theory else HASTY[1:])


def _numeric_region(search: Search, frame: SearchFrame, goal: Rel, lemmas: int) -> tuple[Scalar, Parameters]:
    value = frame.scalar(oriented(goal)[0])
    if goal.op == "=" or not all(map(is_numeric, value.atoms)):
        raise Failed
    facts = [x for x in gather(search, frame, goal, Breadth(lemmas)) if x.is_numeric]
    reached = set(value.atoms)
    for _ in range(3):
        reached.update(base for x in facts if x.scalar.atoms & reached for base in x.scalar.atoms)
    atoms = choosing.closed(frame, reached | {base for x in facts for base in x.scalar.atoms if is_constant(base)})
    return value, choosing.with_conditions(frame, atoms, facts)


def between_numbers(search: Search, frame: SearchFrame, goal: Rel, lemmas: int) -> Found:
    """An inequality in which every atom can be treated as a parameter."""
    value, parameters = search.once(
        (frame, goal, "region", lemmas), partial(_numeric_region, search, frame, goal, lemmas)
    )
    if not parameters.samples.size:
        raise Failed
    if not parameters.samples.is_nonnegative(value):
        search.needs += reasons.sign_conditions(value)
    step = nonnegative(search, frame, parameters, value, goal.op in ("<", ">"))
    reason = reasons.of_signs(step, parameters.conditions)
    return Found(search.sealed(frame, goal, step), reason, tuple(reasons.sign_conditions(value)))


def looks_false(search: Search, frame: SearchFrame, goal: Rel) -> bool:
    """Whether an inequality between constants fails at a sample that meets the conditions on them."""
    with suppress(Failed):
        value, parameters = search.once((frame, goal, "region", 0), partial(_numeric_region, search, frame, goal, 0))
        mixed = [x.value for x in conditions(search, frame) if not x.is_numeric and isinstance(x.value, Scalar)]
        bounded_otherwise = any(x.atoms & value.atoms for x in mixed)
        return (
            all(map(is_constant, value.atoms))
            and not bounded_otherwise
            and not parameters.samples.is_nonnegative(value)
        )
    return False


def in_rounds(
    search: Search,
    frame: SearchFrame,
    goal: Rel,
    rounds: Sequence[tuple[Breadth, tuple[Method, ...]]],
    extra: Sequence[Fact] = (),
    splitting: bool = True,
) -> Found:
    split: Split | None = None
    tried: set[object] = set()
    is_hopeless = False
    for breadth, methods in rounds:
        if search.is_hasty and breadth.wide and is_hopeless:
            break
        facts = gather(search, frame, goal, replace(breadth, equations=goal.op == "="), extra)
        if (attempt := (frozenset(fact.statement for fact in facts), methods)) in tried:
            continue
        tried.add(attempt)
        for problem in problems(search, frame, goal, facts):
            is_hopeless = problem.has_orphan
            for method in () if is_hopeless and not problem.parameters.conditions else methods:
                try:
                    return multipliers.solve(replace(problem), method)
                except Split as found:
                    split = found
                except Failed:
                    continue
    if split is None or not splitting:
        raise Failed
    with search.using("split", at_most=3):
        return by_cases(search, frame, goal, split.test, lambda case: in_rounds(search, case, goal, rounds, extra))


def by_cases(search: Search, frame: SearchFrame, goal: Rel, test: Rel, solve: Callable[[SearchFrame], Found]) -> Found:
    cases = [test, replace(test, op=OPPOSITE[test.op])]
    # The other side is the one more likely to fail.
    found = [solve(frame.assume(case)) for case in reversed(cases)][::-1]
    step = ProofStep("cases", (goal, test), tuple(introduced(x.step) for x in found))
    parts = tuple(
        replace(x.reason, words=("if ", case, ": ", *x.reason.words)) for case, x in zip(cases, found, strict=True)
    )
    return Found(search.sealed(frame, goal, step), Reason(("by cases on ", test), parts=parts))
