"""Proves that a function of the parameters is not negative, by steps that the samples suggest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from plsgd_sym.kernel import ONE, Atom, ProofStep, Rejected, Scalar, inverse, times
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts.fact import Fact, derived, stated
from plsgd_sym.prover.polynomials import by_sign, cleared, coefficients, divided, in_denominator, size
from plsgd_sym.prover.solvers.elimination import implied
from plsgd_sym.prover.solvers.parameters import Parameters
from plsgd_sym.prover.state import Failed, Search, aside, combination, introduced
from plsgd_sym.terms.tree import ONE as UNIT
from plsgd_sym.terms.tree import ZERO, Rel, squared_norm

Move = Callable[[], ProofStep | None]


def claim(value: Scalar, strict: bool) -> Rel:
    return Rel(">" if strict else ">=", value.tree, ZERO)


@dataclass
class Positivity:
    search: Search
    frame: SearchFrame
    parameters: Parameters
    # Shared by the subgoals of one question.
    allowance: list[int]

    def prove(self, value: Scalar, strict: bool = False, depth: int = tuning.SIGN_DEPTH) -> ProofStep | None:
        if self._evident(value, strict):
            return None
        self.allowance[0] -= 1
        self.search.spend(1)
        hopeless = depth == 0 or self.allowance[0] < 0 or len(value.terms) > tuning.SIGN_TERMS
        if hopeless or not self._plausible(value, strict):
            raise Failed
        for move in self._moves(value, strict, depth - 1):
            with suppress(Failed, Rejected):
                return move()
        raise Failed

    def _evident(self, value: Scalar, strict: bool) -> bool:
        return self.frame.has_sign(value, ">" if strict else ">=")

    def _plausible(self, value: Scalar, strict: bool = False) -> bool:
        return value.atoms <= self.parameters.atoms and self.parameters.samples.is_nonnegative(value, strict)

    def _moves(self, value: Scalar, strict: bool, depth: int) -> Iterator[Move]:
        if not value:
            return
        if strict and self.frame.has_sign(value, "!="):
            yield partial(self._not_zero, value, depth + 1)
            return
        factors = value.factors[1]
        if len(factors) > 1 or any(exponent != 1 for _, exponent in factors):
            yield partial(self._by_factors, value, strict, depth + 1)
            if in_denominator(value):
                return
        roots = [base for base in sorted(value.atoms) if base.square is not None]
        squarings = [partial(self._by_squaring, value, strict, depth, base) for base in roots]
        # Squaring would undo the likeness to a condition that has the same roots.
        is_rooted = any(not fact.scalar.atoms.isdisjoint(roots) for fact in self.parameters.conditions)
        yield from () if is_rooted else squarings
        options = sorted(self._reductions(value), key=lambda x: size(x[2]) + size(x[1]))
        for fact, quotient, rest in options[: tuning.SIGN_BRANCHES]:
            yield partial(self._by_reduction, value, strict, depth, fact, quotient, rest)
        yield from squarings if is_rooted else ()
        for base in sorted(value.atoms):
            if max(by_degree := coefficients(value, base)) == 1 and not self._has_one_sign(by_degree[1]):
                yield partial(self._by_cases, value, strict, depth, by_degree[1])

    def _not_zero(self, value: Scalar, depth: int) -> ProofStep | None:
        proof = aside(claim(value, False), self.prove(value, False, depth), None)
        self.search.check(self.frame, claim(value, True), proof)
        return proof

    def _has_one_sign(self, value: Scalar) -> bool:
        return self._plausible(value) or self._plausible(-value)

    def _by_factors(self, value: Scalar, strict: bool, depth: int) -> ProofStep | None:
        """Once the sign of each factor is known, that of the product is evident."""
        asides, frame = [], self.frame
        for factor, exponent in value.factors[1]:
            if exponent % 2 or strict or exponent < 0:
                oriented = factor if self._plausible(factor) else -factor
                needs_strict = strict or exponent < 0
                known = exponent % 2 == 0 and frame.has_sign(factor, "!=")
                if not known and (step := self.prove(oriented, needs_strict, depth)) is not None:
                    asides.append((claim(oriented, needs_strict), step))
        proof = None
        for fact, step in reversed(asides):
            proof = aside(fact, step, proof)
        self.search.check(frame, claim(value, strict), proof)
        return proof

    def _reductions(self, value: Scalar) -> Iterator[tuple[Fact, Scalar, Scalar]]:
        """Ways to write the value as a quotient times a fact plus a rest, where both look non-negative."""
        seen = {value}
        for fact, quotient in self._quotients(value):
            self.search.spend(1)
            # A product of roots can vanish although its factors do not.
            if not quotient:
                continue
            rest = value - quotient * fact.scalar
            defined = all(self.frame.has_sign(f, "!=") for f, e in quotient.factors[1] if e < 0)
            if rest not in seen and defined and (fact.op == "=" or self._plausible(quotient)) and self._plausible(rest):
                seen.add(rest)
                yield fact, quotient, rest

    def _without_roots_below(self, fact: Fact) -> Fact:
        """A denominator with a root in it does not cancel, once that root has been squared."""
        below = Scalar(ONE.terms, fact.scalar.below).reciprocal
        if not below.has_roots or fact.op == "=" or not self._evident(below, True):
            return fact
        statement = claim(Scalar(fact.scalar.terms), False)

        def proof() -> ProofStep:
            return combination(statement, [(below.tree, fact.statement, fact.proof(), None)])

        return next(iter(derived(self.search, self.frame, fact, statement, proof)), fact)

    def _quotients(self, value: Scalar) -> Iterator[tuple[Fact, Scalar]]:
        for fact in map(self._without_roots_below, self.parameters.conditions):
            shared = sorted(fact.scalar.atoms & value.atoms)
            if not shared or len(fact.scalar.terms) > 12:
                continue
            self.search.spend(1)
            top = cleared(fact.scalar)
            for base in shared:
                if base in top.atoms and (quotient := divided(value, top, base)[0]):
                    yield fact, quotient * top / fact.scalar
            for length in (x for x in sorted(fact.scalar.atoms) if x.square is not None and len(value.terms) <= 8):
                # A root times itself leaves no trace of having been a factor.
                multiple = cleared(fact.scalar * Scalar.of(length))
                if (ours := min(value.terms)) in multiple.terms:
                    yield fact, Scalar.of(value.terms[ours] / multiple.terms[ours]) * multiple / fact.scalar
            # For a root that the value does not have: `1 − a − r` times `1 + r` has its square instead.
            foreign = [coefficients(top, x) for x in sorted(top.atoms - value.atoms) if x.square is not None][:1]
            conjugates = (by_sign(x[0])[0] + x[0] - top for x in foreign if 0 in x)
            for factor in (ONE, *conjugates) if len(value.terms) <= 8 else ():
                # Cancels one negative term.
                for ours, c in sorted(value.terms.items()):
                    for theirs, d in sorted((factor * top).terms.items()):
                        ratio = times(ours, inverse(theirs))
                        if c < 0 and d < 0 and all(base.square is None for base, _ in ratio):
                            yield fact, Scalar({ratio: c / d}) * factor * (top / fact.scalar)
        for base in sorted(value.atoms):
            by_degree = coefficients(value, base)
            top_degree = max(by_degree)
            if (
                top_degree >= 2
                and top_degree % 2 == 0
                and (next_degree := max([d for d in by_degree if d < top_degree], default=0)) >= top_degree // 2
            ):
                lead, power = by_degree[top_degree], Scalar.of(base)
                root = power ** (top_degree // 2) + by_degree[next_degree] / (lead + lead) * power ** (
                    next_degree - top_degree // 2
                )
                if all(self.frame.has_sign(f, "!=") for f, e in root.factors[1] if e < 0):
                    statement = Rel(">=", squared_norm(root.tree), ZERO)
                    step = ProofStep("square", (root.tree,))
                    yield from (
                        (x, lead)
                        for x in stated(self.search, self.frame, statement, partial(_same, step), "square", ())
                    )

    def _by_reduction(
        self, value: Scalar, strict: bool, depth: int, fact: Fact, quotient: Scalar, rest: Scalar
    ) -> ProofStep:
        def terms(fact_is_strict: bool) -> ProofStep:
            rest_is_strict = strict and not fact_is_strict
            of_rest = (UNIT, claim(rest, rest_is_strict), self.prove(rest, rest_is_strict, depth), None)
            of_sign = None if fact.op == "=" else self.prove(quotient, fact_is_strict, depth)
            of_fact = (quotient.tree, fact.statement, fact.proof(), of_sign)
            return combination(claim(value, strict), [of_rest, of_fact] if rest_is_strict else [of_fact, of_rest])

        if strict and fact.op == ">":
            with suppress(Failed):
                return terms(True)
        return terms(False)

    def _by_squaring(self, value: Scalar, strict: bool, depth: int, root: Atom) -> ProofStep:
        by_degree = coefficients(value, root)
        with_root = by_degree[1] * Scalar.of(root)
        large = with_root if self._plausible(with_root) else value - with_root
        small = large - value
        proofs = (self.prove(large * large - small * small, strict, depth), self.prove(large, False, depth))
        return ProofStep("by_squares", (small.tree, large.tree, strict), proofs)

    def _by_cases(self, value: Scalar, strict: bool, depth: int, slope: Scalar) -> ProofStep:
        proofs = []
        with self.search.using("sign of a slope"):
            for side, test in ((slope, claim(slope, False)), (-slope, Rel("<", slope.tree, ZERO))):
                frame, samples = self.frame.assume(test), self.parameters.samples
                conditions = [
                    *self.parameters.conditions,
                    *stated(self.search, frame, test, lambda: None, "hypothesis", ()),
                ]
                narrowed = Parameters(self.parameters.atoms, conditions, samples.chosen(samples.of(side) >= 0))
                proofs.append(introduced(replace(self, frame=frame, parameters=narrowed).prove(value, strict, depth)))
        return ProofStep("cases", (claim(value, strict), claim(slope, False)), tuple(proofs))


def _same(step: ProofStep) -> ProofStep:
    return step


def nonnegative(
    search: Search, frame: SearchFrame, parameters: Parameters, value: Scalar, strict: bool = False
) -> ProofStep | None:
    """A proof of `value >= 0`, or of `value > 0`."""

    def attempt() -> ProofStep | None:
        with suppress(Failed):
            return Positivity(search, frame, parameters, [tuning.SIGN_GOALS]).prove(value, strict)
        plausible = value.atoms <= parameters.atoms and parameters.samples.is_nonnegative(value, strict)
        if not plausible or not (more := implied(search, frame, parameters.conditions)):
            raise Failed
        richer = replace(parameters, conditions=[*parameters.conditions, *more])
        return Positivity(search, frame, richer, [tuning.SIGN_GOALS]).prove(value, strict)

    return search.once((frame, value, strict, len(parameters.conditions)), attempt)
