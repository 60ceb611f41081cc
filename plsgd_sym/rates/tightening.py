"""What the hypotheses of a theorem allow beyond what it states. Every improved statement is proved by the kernel."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from plsgd_sym.argument.implicit import completed
from plsgd_sym.best import proving
from plsgd_sym.best.model import Best, BestQuestion, NotFound
from plsgd_sym.best.search import find
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.prover.state import Failed
from plsgd_sym.prover.tactics.induction import is_inductive
from plsgd_sym.rates import optima
from plsgd_sym.rates.algebra import SympyBridge
from plsgd_sym.rates.geometric import Geometric
from plsgd_sym.rates.model import Constants, Improvement, Term, Tightening
from plsgd_sym.rates.numerals import Coefficient, coefficients
from plsgd_sym.rates.setting import is_only_a_sign, relation_of
from plsgd_sym.rates.signs import assumed, proof_of
from plsgd_sym.rates.steps import RateStep
from plsgd_sym.rates.weakening import Weakener, Weakening, changed, exchanged, is_remark
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.hypotheses import Assumption, Context
from plsgd_sym.terms.texts import joined
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Rel, Sort, Text, Var
from plsgd_sym.terms.walk import free, fresh, kinds, substitute, symbols

T = TypeVar("T")
MOST_THEOREMS = 12
MOST_LEMMAS = 24
# Where no formula can be had, a term is tried at these multiples, and a limit at their inverses.
LADDER = tuple(Fraction(*x) for x in ((8, 9), (3, 4), (2, 3), (1, 2), (1, 3), (1, 4), (1, 5), (1, 8), (1, 16)))


def tightenings(steps: Sequence[RateStep], constants: Constants, weakener: Weakener) -> Iterator[Tightening]:
    """For each statement of a theorem or lemma; in a document with none, for its bounds or its last inequality."""
    usable = [x for x in steps if x.proof and isinstance(x.statement, Rel) and x.statement.op in ("<=", ">=")]
    usable = [
        x for x in usable if not is_remark(x) and all(x.result.claim is not y.sought.claim for y in constants.best)
    ]
    bounds = [x for x in usable if any(bound.claim is x.result for bound in constants.bounds)]
    for step in ([x for x in usable if x.is_stated] or bounds or usable[-1:])[:MOST_THEOREMS]:
        theorem = _Theorem(step, steps, constants, weakener)
        found = tuple(theorem.improvements())
        yield Tightening(step.result, theorem.statement, step.theorems, found, tuple(theorem.remarks))


def _furthest(attempt: Callable[[Fraction], T | None]) -> T | None:
    """Down the ladder by bisection, if its first rung holds."""
    low, high, found = 0, len(LADDER), attempt(LADDER[0])
    while found and high - low > 1:
        middle = (low + high) // 2
        if further := attempt(LADDER[middle]):
            low, found = middle, further
        else:
            high = middle
    return found


class _Theorem:
    def __init__(self, step: RateStep, steps: Sequence[RateStep], constants: Constants, weakener: Weakener) -> None:
        assert isinstance(step.statement, Rel)
        self.step, self.statement, self.context, self.weakener = step, step.statement, step.context, weakener
        self.hints = step.result.claim.hints
        lemmas = [
            x for x in steps if x.proof and x is not step and (x.block == step.block or x.is_stated or not x.block)
        ]
        lemmas.sort(key=lambda x: x.block == step.block)
        self.lemmas = [x.proof.theorem for x in reversed(lemmas) if x.proof][:MOST_LEMMAS]
        self.recursions = [x for x in constants.recursions if x.theorems == step.theorems and x.floor]
        own = (x for x in constants.bounds if x.claim is step.result and x.quantity in (ordered(self.statement) or ()))
        self.geometric = next(filter(None, map(Geometric.of, own)), None)
        self.is_direct = not self.geometric and not is_inductive(self.statement)
        self.unknown = fresh(Var("c", Sort.REAL), symbols(self.statement).union(*map(symbols, self.context)))
        self.size = step.setting.step_size
        conditions = (x for x in step.setting.conditions if not x.implicit and not x.forall and self.size in free(x))
        limits = ((x, ordered(relation_of(x))) for x in conditions if not is_only_a_sign(relation_of(x)))
        self.limits = [(x, sides[1]) for x, sides in limits if sides and sides[0] == self.size]
        self.remarks: list[Text] = []

    def improvements(self) -> Iterator[Improvement]:
        yield from self._of_rate(self.geometric) if self.geometric else self._of_terms()
        for condition, limit in self.limits:
            yield from filter(None, [self._greatest_step(condition, limit) or self._larger_limit(condition, limit)])

    # ---- The judges ----

    def _proved(self, statement: Rel) -> Proved | None:
        """From the document's own steps."""
        if self.weakener.refuter.fails_quickly(statement, self.context):
            return None
        # Among sums, a full search takes very long to fail.
        effort = Effort.DIRECT if t.Big in kinds(self.step.setting.unfolded(statement)) else Effort.FULL
        return proof_of(statement, self.context, self.lemmas, self.hints, effort)

    def _unrolled(self, bound: Geometric, step: Proved, context: Context) -> Proved | None:
        """By induction, after the three facts that it takes: so the prover need not look far."""
        mean, signs = bound.one_step(in_the_mean=True), [Rel(">=", x, ZERO) for x in (bound.rate, bound.floor)]
        lemmas = [step.theorem]
        if mean != step.theorem.statement and (averaged := proof_of(mean, context, lemmas, effort=Effort.DIRECT)):
            lemmas = [averaged.theorem]
        lemmas += (x.theorem for sign in signs if free(sign) and (x := self._compared(sign, context)))
        statement = self.statement if bound == self.geometric else bound.statement
        return proof_of(statement, context, lemmas, self.hints)

    def _compared(self, claim: Rel, context: Context) -> Proved | None:
        if proof := proving.between_parameters(claim, completed(context, [claim])):
            return proof
        return proof_of(
            claim, context, [x for x in self.lemmas if symbols(x.statement) <= symbols(claim)], effort=Effort.DIRECT
        )

    def _tightly(self, statement: Rel, context: Context) -> Proved | None:
        with suppress(Failed):
            return proving.proved(statement, completed(context, [statement]), self.hints)
        return None

    def _best(self, unknown: Var, is_least: bool, statement: Rel, context: Context) -> Best | None:
        with suppress(NotFound):
            return find(BestQuestion(unknown, is_least, statement, context, self.hints), attain=self.is_direct)
        return None

    def _is_below(self, small: Expr, large: Expr, context: Context) -> bool:
        """Proved to be at most the other, and not the same."""
        is_same = SympyBridge().of(self.step.setting.unfolded(small - large)).equals(0)
        return not is_same and self._compared(Rel("<=", small, large), context) is not None

    # ---- The terms of a bound ----

    def _of_terms(self) -> Iterator[Improvement]:
        small, large = ordered(self.statement) or (ZERO, ZERO)
        for each in coefficients(large):
            # A value that stands alone, as f(x) does in a descent inequality, has no coefficient to speak of.
            if not isinstance(each.term, t.Apply | t.Inf | t.Inner):
                yield from self._of_term(each, small, large)

    def _of_term(self, each: Coefficient, small: Expr, large: Expr) -> Iterator[Improvement]:
        def at(ratio: Expr) -> Rel:
            bound = each.scaled(large, ratio)
            return Rel("<=", small, bound) if self.statement.op == "<=" else Rel(">=", bound, small)

        def attempt(rung: Fraction) -> Improvement | None:
            ratio = t.number(rung if each.is_added else 1 / rung)
            proof = self._proved(at(ratio))
            return Improvement("number", each.change(ratio), at(ratio), proof) if proof else None

        best = self._best(self.unknown, each.is_added, at(self.unknown), self.context) if self.is_direct else None
        if not best:
            yield from filter(None, [_furthest(attempt)])
            return
        value = SympyBridge().of(best.formula)
        ratio = t.number(Fraction(int(value.p), int(value.q))) if value.is_Rational else best.formula
        attained = [optima.attainment(x) for x in best.regimes] if best.is_attained else []
        if ratio == ONE and attained:
            self.remarks.append(("the coefficient of ", each.term, " is the best: ", *attained[0]))
        elif self._is_below(ratio if each.is_added else ONE, ONE if each.is_added else ratio, self.context):
            # With several regimes, the proof is the one that has the unknown defined by their formulas.
            proof = best.proof if len(best.regimes) > 1 else self._tightly(at(ratio), self.context)
            if proof:
                yield Improvement("number", each.change(ratio), at(ratio), proof, attained=tuple(attained))

    # ---- A linear rate and its floor ----

    def _of_rate(self, stated: Geometric) -> Iterator[Improvement]:
        found = [*self._by_own_recursions(stated), *self._by_best_factor(stated, ())]
        yield from dict.fromkeys(found)
        for _, limit in (x for x in self.limits if relation_of(x[0]).op in ("<=", ">=") and self.size):
            assert self.size
            at_limit = Rel("=", self.size, limit)
            known = [substitute(x.rate.tree, {self.size: limit}) for x in found if x.rate]
            for each in self._by_best_factor(stated, (at_limit,)):
                if each.rate and all(self._is_below(each.rate.tree, x, self.context) for x in known):
                    yield each

    def _by_own_recursions(self, stated: Geometric) -> Iterator[Improvement]:
        """A proof often reaches a sharper recursion than the one that it unrolls, and for more step sizes."""
        seen = set()
        for recursion in self.recursions:
            assert recursion.floor
            better = replace(stated, rate=recursion.factor.tree, floor=recursion.floor.tree)
            if (better.rate, better.floor) in seen or not (change := self._gain(stated, better, self.context)):
                continue
            seen.add((better.rate, better.floor))
            wanted = [x.tree for x in (*recursion.valid_when, *(recursion.contracts_when or ()))]
            wider = tuple(x for x in wanted if self.size in free(x) and not is_only_a_sign(x))
            is_wider = (
                wider and self.limits and not self.weakener.signs.imply(wider, self._stated_limits, self._under(()))
            )
            for conditions in [wider] * bool(is_wider) + [None]:
                context = self.context if conditions is None else self._under(conditions)
                if proof := self._unrolled(better, recursion.proofs[0], context):
                    yield self._of_geometric(change, better, proof, conditions)
                    break

    def _by_best_factor(self, stated: Geometric, conditions: tuple[Rel, ...]) -> Iterator[Improvement]:
        context = self._under(conditions) if conditions else self.context
        if conditions and self.size:
            algebra, values = SympyBridge(), {self.size: conditions[0].right}
            rate, floor = (algebra.tidy(algebra.of(substitute(x, values))) for x in (stated.rate, stated.floor))
            stated = replace(stated, rate=rate, floor=floor)
        if not (best := self._best(self.unknown, True, stated.one_step(self.unknown), context)):
            return
        better = replace(stated, rate=best.formula, floor=stated.floor_at(best.formula))
        if not self._is_below(better.rate, stated.rate, context) or any(
            not self._is_below(better.rate, x.factor.tree, context) for x in self.recursions
        ):
            return
        lemma = self._tightly(stated.one_step(best.formula), context)
        if lemma and (proof := self._unrolled(better, lemma, context)):
            yield self._of_geometric(self._gain(stated, better, context), better, proof, conditions or None)

    def _gain(self, stated: Geometric, better: Geometric, context: Context) -> Text:
        pairs = ("the rate ", stated.rate, better.rate), ("the floor ", stated.floor, better.floor)
        gains = [(name, old, " can be ", new) for name, old, new in pairs if self._is_below(new, old, context)]
        return joined(gains, ", and ")

    @staticmethod
    def _of_geometric(
        change: Text, better: Geometric, proof: Proved, conditions: tuple[Rel, ...] | None
    ) -> Improvement:
        shown = None if conditions is None else tuple(map(Term, conditions))
        return Improvement("rate", change, better.statement, proof, shown, Term(better.rate), Term(better.floor))

    # ---- The limit on the step size ----

    @property
    def _stated_limits(self) -> list[Rel]:
        return [relation_of(condition) for condition, _ in self.limits]

    def _under(self, conditions: Sequence[Rel]) -> Context:
        """With these in place of the limits on the step size."""
        return (*exchanged(self.context, tuple(Weakening(x) for x, _ in self.limits)), *assumed(conditions))

    @property
    def _core(self) -> Rel | None:
        """The statement, or the one step from which it follows."""
        return self.geometric.one_step() if self.geometric else self.statement if self.is_direct else None

    def _anew(self, context: Context) -> Proved | None:
        """The statement under other conditions, which the document's own steps may not allow."""
        proof = self._tightly(self._core, context) if self._core else None
        return self._unrolled(self.geometric, proof, context) if proof and self.geometric else proof

    def _greatest_step(self, condition: Assumption, limit: Expr) -> Improvement | None:
        assert self.size
        without = changed(self.context, (Weakening(condition),))
        best = self._core and self._best(self.size, False, self._core, without)
        if not best or not self._is_below(limit, best.formula, without):
            return None
        wider = Rel("<=", self.size, best.formula)
        proof = self._anew((*without, *assumed([wider])))
        change = ("the limit ", limit, " can be ", best.formula)
        return Improvement("step size", change, self.statement, proof, (Term(wider),)) if proof else None

    def _larger_limit(self, condition: Assumption, limit: Expr) -> Improvement | None:
        [each, *others] = coefficients(limit)

        def attempt(rung: Fraction) -> Improvement | None:
            assert self.size
            ratio = t.number(1 / rung)
            wider = Rel("<=", self.size, each.scaled(limit, ratio))
            changes = (Weakening(condition, (wider,)),)
            proof = self.weakener.proof(self.step, changes) or self._anew(changed(self.context, changes))
            return (
                Improvement("step size", each.change(ratio), self.statement, proof, (Term(wider),)) if proof else None
            )

        return None if others else _furthest(attempt)
