"""Turns exact multipliers into a certificate: proves their signs, and has the kernel check the sum."""

from __future__ import annotations

from contextlib import suppress

from plsgd_sym.kernel import ONE, ProofStep, Scalar, total
from plsgd_sym.prover import reasons
from plsgd_sym.prover.atoms import is_constant
from plsgd_sym.prover.facts.fact import Fact
from plsgd_sym.prover.polynomials import cleared, divided, size, tidy
from plsgd_sym.prover.solvers.positivity import claim, nonnegative
from plsgd_sym.prover.solvers.problem import Problem, Terms
from plsgd_sym.prover.state import Failed, Found, aside, combination
from plsgd_sym.terms.tree import Rel, Sort


class Unproved(Failed):
    """The proof might go through without these facts."""

    def __init__(self, *facts: Fact) -> None:
        self.facts = facts


def certified(problem: Problem, terms: Terms) -> Found:
    search, frame, parameters = problem.search, problem.frame, problem.parameters
    terms = terms + _by_equations(problem, problem.value - total(c * fact.scalar for fact, c in terms))
    if problem.strict:
        terms = _strict_first(problem, terms)
    # A fact that was offered on trust may be false, and the multipliers are then not to blame.
    if untrue := next((fact for fact, _ in terms if fact.kind == "algebra" and not _has_proof(fact)), None):
        raise Unproved(untrue)
    parts, denominators = [], dict[Rel, ProofStep | None]()
    for place, (fact, multiplier) in enumerate(terms):
        try:
            for factor, exponent in multiplier.factors[1]:
                if exponent < 0 and not frame.has_sign(factor, "!="):
                    is_count = factor.tree.sort is Sort.NATURAL
                    if len(factor.terms) == 1 and (is_count or not all(map(is_constant, factor.atoms))):
                        problem.may_vanish = factor
                    positive = factor if parameters.samples.is_nonnegative(factor) else -factor
                    denominators[claim(positive, True)] = nonnegative(search, frame, parameters, positive, True)
            strict = problem.strict and place == 0
            sign = None if fact.op == "=" else nonnegative(search, frame, parameters, multiplier, strict)
        except Failed:
            costliest = max((x for x, _ in terms), key=lambda x: x.cost)
            raise Unproved(costliest if fact.kind in ("algebra", "square") else fact) from None
        try:
            parts.append((tidy(multiplier), fact.statement, fact.proof(), sign))
        except Failed:
            raise Unproved(fact) from None
    try:
        whole = combination(problem.goal, parts)
        for nonzero, proof in denominators.items():
            whole = aside(nonzero, proof, whole)
        step = search.sealed(frame, problem.goal, whole)
    except Failed:
        raise Unproved(*[fact for fact, _ in sorted(terms, key=lambda term: -term[0].cost)][:1]) from None
    return Found(step, reasons.of_terms(terms), reasons.conditions(terms))


def _has_proof(fact: Fact) -> bool:
    try:
        fact.proof()
    except Failed:
        return False
    return True


def _strict_first(problem: Problem, terms: Terms) -> Terms:
    for term in terms:
        if term[0].op == ">":
            with suppress(Failed):
                nonnegative(problem.search, problem.frame, problem.parameters, term[1], True)
                return [term, *(other for other in terms if other is not term)]
    raise Unproved(*[fact for fact, _ in terms if fact.op == ">="][:1])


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
        raise Unproved
    return terms
