"""Finds multipliers that make a goal a sum of facts: at a sample first, then exactly, then for all parameters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from plsgd_sym.kernel import normal, signs
from plsgd_sym.kernel.algebra import ONE, Scalar, total
from plsgd_sym.kernel.frame import Frame
from plsgd_sym.kernel.inference import Step
from plsgd_sym.search import facts as making
from plsgd_sym.search import parameters as choosing
from plsgd_sym.search import programs, reasons, squares
from plsgd_sym.search.atoms import is_constant, is_numeric
from plsgd_sym.search.facts import Fact
from plsgd_sym.search.parameters import Parameters
from plsgd_sym.search.polynomials import cleared, divided, numerators, of_monomial, rows, size, tidy
from plsgd_sym.search.positivity import claim, nonnegative
from plsgd_sym.search.state import Failed, Found, Search, aside, combination
from plsgd_sym.search.system import NEGLIGIBLE, System
from plsgd_sym.syntax.tree import ZERO, Pow, Rel

Terms = list[tuple[Fact, Scalar]]
MAX_ATTEMPTS = 6
MAX_BANS = 25


class Split(Failed):
    """Every sample tried has a proof, but a multiplier changes sign with `test`."""

    def __init__(self, test: Rel) -> None:
        self.test = test


@dataclass
class Problem:
    search: Search
    frame: Frame
    goal: Rel
    value: Scalar
    parameters: Parameters
    facts: list[Fact]

    @property
    def strict(self) -> bool:
        return self.goal.op in ("<", ">")


Method = Callable[[Problem, int], Terms]


def problems(
    search: Search, frame: Frame, goal: Rel, facts: Sequence[Fact], everything: bool = False
) -> Iterator[Problem]:
    """The goal as a linear problem; if its atoms multiply each other, then also with some of them as parameters."""
    value = normal.scalar(frame, normal.oriented(goal)[0])
    facts = [fact for fact in facts if isinstance(fact.value, Scalar)]
    facts = facts if everything else _connected(value, facts)
    plain = choosing.choose(frame, [value, *(fact.scalar for fact in facts)], False)
    for atoms in dict.fromkeys([plain, plain | choosing.choose(frame, [value], True)]):
        parameters = choosing.with_conditions(frame, atoms, facts)
        usable = [x for x in facts if not x.scalar.atoms <= atoms and (goal.op != "=" or x.op == "=")]
        if goal.op != "=":
            names = {row for x in (value, *(fact.scalar for fact in usable)) for row in numerators(x, atoms)}
            usable += [x for row in sorted(names | {()}) for x in _at_sight(frame, of_monomial(row))]
        if parameters.samples.size:
            yield Problem(search, frame, goal, value, parameters, making.distinct(usable))


def _connected(value: Scalar, facts: list[Fact]) -> list[Fact]:
    """The conditions on constants, and the facts that lead to the goal through other atoms that they share."""
    reached = {base for base in value.atoms if not is_constant(base)}
    pending, kept = list(facts), set[Fact]()
    while found := [x for x in pending if x.scalar.atoms & reached or all(map(is_numeric, x.scalar.atoms))]:
        kept.update(found)
        reached.update(base for x in found for base in x.scalar.atoms if not is_constant(base))
        pending = [x for x in pending if x not in kept]
    # A fact such as |x_0 - x^*|^2 <= C also says something about its constants.
    return [x for x in facts if x in kept or (x.kind == "hypothesis" and x.scalar.atoms & value.atoms)]


def _at_sight(frame: Frame, term: Scalar) -> Iterator[Fact]:
    for side in (term, -term):
        for op, wanted in ((">", signs.POSITIVE), (">=", signs.NONNEGATIVE)):
            if signs.has_sign(frame, side, wanted):
                words = (
                    ("what is left is not negative",) if term == ONE else ("a term that is not negative is dropped",)
                )
                yield Fact(
                    Rel(op, side.tree, ZERO),
                    side,
                    op,
                    lambda: None,
                    "algebra",
                    words,
                    surcharge=0.2 if term != ONE else -0.04,
                )  # type: ignore[arg-type]
                return


def solve(problem: Problem, method: Method) -> Found:
    """Moves to a sample where the multipliers fail, until some hold everywhere."""
    samples, search = problem.parameters.samples, problem.search
    visited, splits, sample, usable = [0], list[tuple[float, Rel]](), 0, problem.facts
    for _ in range(MAX_ATTEMPTS):
        try:
            terms = method(problem, sample)
        except Failed:
            search.needs += [test for _, test in splits[:1]]
            raise
        lowest = [(samples.relative(c), c) for fact, c in terms if fact.op != "="]
        failing = [(found, c) for found, c in lowest if (found < -NEGLIGIBLE).any()]
        if not failing:
            try:
                return _certified(problem, terms)
            except _Unproved as culprit:
                if not culprit.facts:
                    break
                problem.facts = usable = [fact for fact in usable if fact not in culprit.facts]
                continue
        found, multiplier = failing[0]
        if test := _changing_factor(problem, multiplier, sample):
            share = np.any([x < -NEGLIGIBLE for x, _ in failing], axis=0).mean()
            splits.append((float(share) + len(test.key) / 2000, test))
        # Samples are listed from ordinary to extreme; one that is clearly wrong, but not extreme, is best.
        wrong = [int(i) for i in np.flatnonzero(found < min(np.nanmin(found) / 3, -NEGLIGIBLE)) if i not in visited]
        if not wrong:
            break
        visited.append(sample := wrong[0])
        if method is by_linear_program:
            try:
                problem.facts = _consensus(replace(problem, facts=usable), [*visited, *range(1, min(3, samples.size))])
            except Failed:
                search.needs += [test for _, test in splits[:1]]
                raise
    raise Split(min(splits, key=lambda split: split[0])[1]) if splits else Failed


def _consensus(problem: Problem, samples: Sequence[int]) -> list[Fact]:
    """Leaves out what all these samples can do without, until they agree: that proof tends to hold everywhere."""
    systems = [_system(problem, sample) for sample in dict.fromkeys(samples)]
    free_of_charge = {place for place, fact in enumerate(problem.facts) if fact.kind == "algebra"}
    banned, needed = set[int](), set(free_of_charge)

    def support(system: System, without: set[int]) -> set[int] | None:
        problem.search.spend(4 + len(problem.facts) // 10)
        kept = [place for place in range(len(problem.facts)) if place not in without]
        found = programs.linear(system.matrix[:, kept], system.target, system.costs[kept], system.signed[kept])
        return None if found is None else {kept[x] for x in np.flatnonzero(np.abs(found) > NEGLIGIBLE)}

    supports = [x for system in systems if (x := support(system, banned)) is not None]
    if len(supports) < len(systems):
        raise Failed
    for _ in range(MAX_BANS):
        counts = Counter(place for used in supports for place in used - needed)
        if not counts or all(used - free_of_charge == supports[0] - free_of_charge for used in supports):
            break
        place = min(counts, key=lambda place: (counts[place], -problem.facts[place].cost, -place))
        pairs = zip(systems, supports, strict=True)
        others = [support(system, {*banned, place}) if place in used else used for system, used in pairs]
        if None in others:
            needed.add(place)
        else:
            banned.add(place)
            supports = [x for x in others if x is not None]
    return [fact for place, fact in enumerate(problem.facts) if place not in banned]


def _changing_factor(problem: Problem, multiplier: Scalar, sample: int) -> Rel | None:
    samples = problem.parameters.samples
    powers = [(Scalar.of(base), 1) for base in sorted(multiplier.atoms) if isinstance(base.tree, Pow)]
    for factor, exponent in (*powers, *multiplier.factors[1]):
        if exponent % 2 and not (samples.is_nonnegative(factor) or samples.is_nonnegative(-factor)):
            oriented = factor if samples.of(factor)[sample] > 0 else -factor
            return Rel(">=" if exponent > 0 else ">", oriented.tree, ZERO)
    return None


class _Unproved(Failed):
    """The proof might go through without these facts."""

    def __init__(self, *facts: Fact) -> None:
        self.facts = facts


def _certified(problem: Problem, terms: Terms) -> Found:
    search, frame, parameters = problem.search, problem.frame, problem.parameters
    terms = terms + _by_equations(problem, problem.value - total(c * fact.scalar for fact, c in terms))
    if problem.strict:
        terms = _strict_first(problem, terms)
    parts, denominators = [], dict[Rel, Step | None]()
    for place, (fact, multiplier) in enumerate(terms):
        try:
            for factor, exponent in multiplier.factors[1]:
                if exponent < 0 and not signs.has_sign(frame, factor, signs.NONZERO):
                    positive = factor if parameters.samples.is_nonnegative(factor) else -factor
                    denominators[claim(positive, True)] = nonnegative(search, frame, parameters, positive, True)
            strict = problem.strict and place == 0
            sign = None if fact.op == "=" else nonnegative(search, frame, parameters, multiplier, strict)
            parts.append((tidy(multiplier), fact.statement, fact.proof(), sign))
        except Failed:
            costliest = max((x for x, _ in terms), key=lambda x: x.cost)
            raise _Unproved(costliest if fact.kind in ("algebra", "square") else fact) from None
    try:
        whole = combination(problem.goal, parts)
        for nonzero, proof in denominators.items():
            whole = aside(nonzero, proof, whole)
        step = search.sealed(frame, problem.goal, whole)
    except Failed:
        raise _Unproved(*[fact for fact, _ in sorted(terms, key=lambda term: -term[0].cost)][:1]) from None
    return Found(step, reasons.of_terms(terms), reasons.conditions(terms))


def _strict_first(problem: Problem, terms: Terms) -> Terms:
    for term in terms:
        if term[0].op == ">":
            with suppress(Failed):
                nonnegative(problem.search, problem.frame, problem.parameters, term[1], True)
                return [term, *(other for other in terms if other is not term)]
    raise _Unproved(*[fact for fact, _ in terms if fact.op == ">="][:1])


def _by_equations(problem: Problem, rest: Scalar) -> Terms:
    """What is left vanishes on the region, so it is a sum of multiples of the equations between parameters."""
    equations = [fact for fact in problem.parameters.conditions if fact.op == "="]
    terms: Terms = []
    for _ in range(3 * len(equations)):
        if not rest:
            break
        top = cleared(rest)
        options = [
            (size(remainder), place, base, quotient)
            for place, fact in enumerate(equations)
            for base in sorted(cleared(fact.scalar).atoms & top.atoms)
            for quotient, remainder in [divided(top, cleared(fact.scalar), base)]
            if quotient
        ]
        if not options:
            break
        _, place, _, quotient = min(options, key=lambda option: (option[0], size(option[3]), *option[1:3]))
        fact = equations[place]
        multiplier = quotient * (rest / top if rest != top else ONE) * (cleared(fact.scalar) / fact.scalar)
        terms.append((fact, multiplier))
        rest -= multiplier * fact.scalar
    if rest:
        raise _Unproved
    return terms


def _system(problem: Problem, sample: int) -> System:
    problem.search.spend(6 + sum(len(fact.scalar.terms) for fact in problem.facts) // 25)
    return System(problem.parameters, problem.value, problem.facts, sample)


def by_linear_program(problem: Problem, sample: int) -> Terms:
    system = _system(problem, sample)
    if not system.target.any():
        return []
    found = programs.linear(system.matrix, system.target, system.costs, system.signed) if problem.facts else None
    if found is None:
        raise Failed
    support = [int(place) for place in np.flatnonzero(np.abs(found) > NEGLIGIBLE)]
    if problem.strict and not any(problem.facts[place].op == ">" for place in support):
        # A strict goal needs a share of a strict fact.
        strict = np.array([fact.op == ">" for fact in problem.facts])
        found = programs.linear(system.matrix, system.target, np.where(strict, -100.0, system.costs), system.signed)
        support = [int(place) for place in np.flatnonzero(np.abs(found) > NEGLIGIBLE)] if found is not None else support
    return system.exactly(problem.search, support, range(len(system.rows)))


def by_completing_squares(problem: Problem, sample: int) -> Terms:
    """Balances everything but the inner products, and hopes that they complete to squares."""
    system = _system(problem, sample)
    balanced = [place for row, place in system.rows.items() if not squares.entry(problem.frame, row)]
    if len(balanced) == len(system.rows):
        raise Failed
    support: list[int] = []
    if system.target[balanced].any():
        found = programs.linear(system.matrix[balanced], system.target[balanced], system.costs, system.signed)
        if found is None:
            raise Failed
        support = [int(place) for place in np.flatnonzero(np.abs(found) > NEGLIGIBLE)]
    return with_squares(problem, system.exactly(problem.search, support, balanced), sample)


def with_squares(problem: Problem, terms: Terms, sample: int) -> Terms:
    form = problem.value - total(c * fact.scalar for fact, c in terms)
    found, rest = squares.complete(problem.search, problem.frame, problem.parameters, form, sample)
    for row, coefficient in rows(rest, problem.parameters.atoms).items():
        if abs(problem.parameters.samples.relative(coefficient)[sample]) > NEGLIGIBLE:
            slack = [fact for fact in problem.facts if fact.scalar == of_monomial(row)]
            if not slack or problem.parameters.samples.of(coefficient)[sample] < 0:
                raise Failed
            found.append((slack[0], coefficient))
    return terms + found
