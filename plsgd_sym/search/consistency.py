"""Looks for hypotheses that contradict each other."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from plsgd_sym.kernel import functions, normal, theorem
from plsgd_sym.kernel.algebra import Scalar
from plsgd_sym.kernel.errors import Rejected
from plsgd_sym.kernel.frame import Frame
from plsgd_sym.kernel.meter import METER, OutOfBudget
from plsgd_sym.kernel.polynomials import Poly
from plsgd_sym.search import goals, multipliers
from plsgd_sym.search import parameters as choosing
from plsgd_sym.search.facts import Fact
from plsgd_sym.search.gather import Breadth, gather
from plsgd_sym.search.problem import problems
from plsgd_sym.search.state import TICKS_PER_UNIT, Failed, Search
from plsgd_sym.syntax import hypotheses as h
from plsgd_sym.syntax import tree as t
from plsgd_sym.syntax.hypotheses import Context
from plsgd_sym.syntax.tree import Rel, Sort, Var
from plsgd_sym.syntax.walk import free, substitute

BUDGET = 700
SOLVER_STEPS = 2_000_000
FALSE = Rel(">", t.ZERO, t.ZERO)


def contradiction(frame: Frame) -> Context:
    search = Search([], (), goals.solve)
    for test in (_between_classes, _between_numbers, _between_facts):
        with (
            suppress(Failed, Rejected, OutOfBudget, RecursionError, OverflowError),
            METER.allowing(BUDGET * TICKS_PER_UNIT),
        ):
            if found := test(search, frame):
                return tuple(x for x in frame.scope.context if x in frame.scope.origins(found))
    return ()


def _between_classes(search: Search, frame: Frame) -> set[object]:
    """A strongly convex function grows too fast to be Lipschitz."""
    for stated in frame.scope.context:
        if isinstance(stated, h.Property) and stated.kind in ("Lipschitz", "strongly convex"):
            bounded, growing = (
                functions.constants(frame, stated.fn, kind) for kind in ("Lipschitz", "strongly convex")
            )
            if bounded and growing:
                return {*bounded[0][1], *growing[0][1]}
    return set()


def _sources(frame: Frame, facts: list[Fact]) -> set[object]:
    with frame.scope.recording() as used:
        for fact in facts:
            theorem.check(frame, fact.statement, fact.proof())
    return used


def _between_numbers(search: Search, frame: Frame) -> set[object]:
    """If no sample is admissible, Z3 decides. Its word proves nothing; here it only withholds verdicts."""
    for assumption in frame.scope.assumptions:
        with frame.scope.recording() as used, suppress(Rejected):
            statement = substitute(
                assumption.statement, {v: t.ONE for v in assumption.forall if v.sort is Sort.NATURAL}
            )
            if (
                isinstance(statement, Rel)
                and statement.op == "!="
                and normal.same(frame, statement.left, statement.right)
            ):
                return {assumption, *used}
    facts = [x for x in _all_facts(search, frame, Breadth()) if x.is_numeric and x.kind != "algebra"]
    atoms = choosing.closed(frame, {base for fact in facts for base in fact.scalar.atoms})
    samples = choosing.with_conditions(frame, atoms, facts).samples
    holds = all(abs(samples.relative(x.scalar)[:1]).max(initial=0) < 1e-6 for x in facts if x.op == "=")
    return set() if samples.size and holds else _sources(frame, _unsatisfiable(facts))


def _unsatisfiable(facts: list[Fact]) -> list[Fact]:
    import z3

    context = z3.Context()
    solver, names = z3.Solver(ctx=context), dict[str, Any]()
    solver.set(rlimit=SOLVER_STEPS, unsat_core=True)

    def of_atom(base: Any) -> Any:
        if base not in names:
            natural = isinstance(base.tree, Var) and base.tree.sort is Sort.NATURAL
            names[base] = x = z3.Real(f"x{len(names)}", context)
            if natural:
                solver.add(z3.Or(x == 0, x == 1, x >= 2))
            elif base.square is not None:
                solver.add(x >= 0, x * x == of_value(base.square))
        return names[base]

    def of_poly(poly: Poly) -> Any:
        found = z3.RealVal(0, context)
        for monomial, c in poly.items():
            term = z3.RealVal(str(c), context)
            for base, exponent in monomial:
                for _ in range(min(abs(exponent), 64)):
                    term = term * of_atom(base) if exponent > 0 else term / of_atom(base)
            found += term
        return found

    def of_value(value: Scalar) -> Any:
        found = of_poly(value.terms)
        for factor in (f for f, exponent in value.below.items() for _ in range(exponent)):
            found /= of_poly(dict(factor))
        return found

    usable = [x for x in facts if all(abs(e) <= 64 for monomial in x.scalar.terms for _, e in monomial)]
    for place, fact in enumerate(usable):
        value = of_value(fact.scalar)
        solver.assert_and_track(
            {"=": value == 0, ">": value > 0}.get(fact.op, value >= 0), z3.Bool(str(place), context)
        )
    return [usable[int(str(name))] for name in solver.unsat_core()] if solver.check() == z3.unsat else []


def _all_facts(search: Search, frame: Frame, breadth: Breadth) -> list[Fact]:
    """The hypotheses, at the first steps and at the points that they name."""
    stated = [x for x in frame.scope.context if isinstance(x, h.Assumption)]
    trees = [
        substitute(x.statement, {var: t.number(step) for var in x.forall if var.sort is Sort.NATURAL})
        for x in stated
        for step in range(2 if x.forall else 1)
    ]
    return gather(search, frame, FALSE, breadth, around=trees)


def _between_facts(search: Search, frame: Frame) -> set[object]:
    stated = [x for x in frame.scope.context if isinstance(x, h.Assumption)]
    if all(isinstance(v, Var) and v.sort is not Sort.VECTOR for x in stated for v in free(x)):
        return set()
    facts = [x for x in _all_facts(search, frame, Breadth(classes=True)) if isinstance(x.value, Scalar)]
    minus_one = Rel(">=", -t.ONE, t.ZERO)
    for problem in problems(search, frame, minus_one, facts, everything=True):
        step = multipliers.solve(problem, multipliers.by_linear_program).step
        return set(theorem.prove(frame, minus_one, step).hypotheses)
    return set()
