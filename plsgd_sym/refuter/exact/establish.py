"""Shows that an exact instance meets every requirement, the quantified ones at all values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, TypeVar

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.chance import Outcomes
from plsgd_sym.refuter.exact.conditioning import by_order, on_the_past
from plsgd_sym.refuter.exact.decide import Clause, follows, is_evident, reachable
from plsgd_sym.refuter.exact.evaluate import Env
from plsgd_sym.refuter.exact.failures import Beyond, NoValue, TooEarly
from plsgd_sym.refuter.exact.requirements import Requirement
from plsgd_sym.refuter.exact.symbolic import SymbolicWorld
from plsgd_sym.refuter.exact.theory import Theory
from plsgd_sym.refuter.exact.world import World, value_in
from plsgd_sym.refuter.generate.invariants import guessed_invariants
from plsgd_sym.terms import tree as t

T = TypeVar("T")
_FUEL = 20_000
_LATEST_ORIGIN = 8


def meets(world: World, requirement: Requirement, env: Env, fuel: int = tuning.PROBE_FUEL) -> bool:
    """Whether it holds at these values, on every path."""
    premises, conclusion = requirement.comparisons
    world.fuel, world.frame = fuel, Outcomes()
    while True:
        if all(premise.holds(world, env) for premise in premises) and not conclusion.holds(world, env):
            return False
        if not world.frame.advance():
            return True
        world.spend(1)


class Verifier:
    """`questions` is how often it may ask Z3; exact algebra needs none."""

    def __init__(self, world: World, theory: Theory, questions: int) -> None:
        self.world, self.theory, self.questions = world, theory, questions

    def admits(self) -> bool:
        try:
            self._compute_fixed_terms()
            requirements = [on_the_past(case, self.theory) for r in self.theory.requirements for case in by_order(r)]
            unsettled = [requirement for requirement in requirements if not self._settled(requirement)]
            return not unsettled or self._by_induction(unsettled, requirements)
        except (NoValue, RecursionError):
            return False

    def _compute_fixed_terms(self) -> None:
        for rule in self.theory.all_rules:
            single = isinstance(rule.target, t.Var) and not any(slot.var for slot in rule.slots)
            for term in [*self.theory.timing.fixed_terms(rule), *([rule.target] if single else [])]:
                value_in(self.world, term, {}, _FUEL)

    def _ask(self, world: SymbolicWorld, goals: Sequence[Clause], given: Sequence[Clause] = ()) -> bool:
        self.questions -= 1
        return self.questions >= 0 and follows(world.algebra, goals, given)

    def _settled(self, requirement: Requirement) -> bool:
        """True if it holds whatever the state; False if induction may show it. Otherwise raises `Beyond`."""
        for world, facts in _from_some_origin(lambda head: list(self._doubts(requirement, head)), 0):
            atoms = [world.algebra.atoms[number] for number in reachable(world.algebra, facts)]
            if _is_inductive(requirement) and any(atom.kind == "state" for atom in atoms):
                return False
            if not self._ask(world, facts):
                raise Beyond
        return True

    def _doubts(self, requirement: Requirement, head: int) -> Iterator[tuple[SymbolicWorld, list[Clause]]]:
        """Each natural takes its first `head` values one by one, and all later ones at once."""
        for case in product(*[[None, *range(first, first + head)] for _, first in requirement.naturals]):
            pairs = list(zip(requirement.naturals, case, strict=True))
            env = {var.name: mpq(value) for (var, _), value in pairs if value is not None}
            if len(env) == len(case) and not requirement.points:
                self._insist(requirement, env)
                continue
            world = SymbolicWorld(self.world, self.theory.timing)
            env |= {var.name: world.any_index(first + head) for (var, first), value in pairs if value is None}
            env |= {var.name: world.any_point(var) for var in requirement.points}
            if facts := [fact for fact in _facts(world, requirement, env, Outcomes()) if not is_evident(fact)]:
                yield world, facts

    def _insist(self, requirement: Requirement, env: Env) -> None:
        if not meets(self.world, requirement, env, _FUEL):
            raise Beyond

    def _by_induction(self, goals: list[Requirement], requirements: list[Requirement]) -> bool:
        if self.questions <= 0:
            return False
        helpers = [r for r in requirements if _is_inductive(r) and r not in goals]
        earliest = max(r.naturals[0][1] for r in (*goals, *helpers))

        def attempt(origin: int) -> bool:
            if self._step_holds(goals, [*goals, *helpers], origin):
                return self._starts(goals, origin)
            invariants = guessed_invariants(self.world, self.theory, goals, origin)
            while invariants:
                given = [*goals, *helpers, *invariants]
                kept = [invariant for invariant in invariants if self._step_holds([invariant], given, origin)]
                if kept == invariants:
                    return self._step_holds(goals, given, origin) and self._starts([*goals, *kept], origin)
                invariants = kept
            return False

        return _from_some_origin(attempt, earliest)

    def _starts(self, goals: list[Requirement], origin: int) -> bool:
        for goal in goals:
            [(var, first)] = goal.naturals
            for value in range(first, origin + 1):
                self._insist(goal, {var.name: mpq(value)})
        return True

    def _step_holds(self, goals: list[Requirement], given: list[Requirement], origin: int) -> bool:
        """From step k, for every outcome of the draws from k on, to step k + 1."""
        world = SymbolicWorld(self.world, self.theory.timing)
        k = world.any_index(origin)

        def at(requirements: list[Requirement], step: Any) -> list[Clause]:
            facts: list[Clause] = []
            for requirement in requirements:
                env = {requirement.naturals[0][0].name: step}
                facts += _facts(world, requirement, env, Outcomes(world.frame, world.before(k)))
            return [fact for fact in facts if not is_evident(fact)]

        def on_this_past() -> bool:
            wanted = at(goals, k + 1)
            known = at(given, k) if wanted else []
            return not wanted or (not world.is_blurred and self._ask(world, wanted, known))

        return all(held for held, _ in world.on_paths(on_this_past, Outcomes()))


def _facts(world: SymbolicWorld, requirement: Requirement, env: Env, frame: Outcomes) -> list[Clause]:
    return list(dict.fromkeys(fact for fact, _ in world.on_paths(lambda: world.fact(requirement, env), frame)))


def _is_inductive(requirement: Requirement) -> bool:
    return len(requirement.naturals) == 1 and not requirement.points


def _from_some_origin(attempt: Callable[[int], T], earliest: int) -> T:
    for origin in range(earliest, earliest + _LATEST_ORIGIN):
        try:
            return attempt(origin)
        except TooEarly:
            continue
    raise Beyond
