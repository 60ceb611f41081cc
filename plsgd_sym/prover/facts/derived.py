"""Standard lemmas. They are no axioms: each use carries its own proof, which the kernel replays."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from plsgd_sym.kernel import RULES, ProofStep
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident import functions
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts import fact as making
from plsgd_sym.prover.facts.fact import Fact, stated
from plsgd_sym.prover.outcome import Use
from plsgd_sym.prover.state import Search, combination, introduced
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, ordered
from plsgd_sym.terms.tree import ONE, TWO, ZERO, Apply, Expr, Fn, Grad, Inf, Rel, Sort, Text, Var, squared_norm
from plsgd_sym.terms.walk import term_at

POINT = Var("x", Sort.VECTOR)
Term = tuple[Expr, Rel, ProofStep | None, ProofStep | None]


def _term(
    frame: SearchFrame, multiplier: Expr, rule: str, *args: object, proofs: tuple[ProofStep | None, ...] = ()
) -> Term:
    conclusion = RULES[rule](frame, *args).conclusion
    assert isinstance(conclusion, Rel)
    return multiplier, conclusion, ProofStep(rule, args, proofs), None


def _axiom(frame: SearchFrame, multiplier: Expr, name: str, f: Fn, constants: tuple[Expr, ...], *points: Expr) -> Term:
    return _term(frame, multiplier, "inequality", name, f, constants, points)


def _lemma(
    search: Search, frame: SearchFrame, statement: Rel, words: Text, proof: Callable[[], ProofStep], **more: Any
) -> list[Fact]:
    def make() -> list[Fact]:
        found = stated(search, frame, statement, proof, "axiom", words)
        return [replace(fact, **{"surcharge": tuning.STANDARD_LEMMA, **more}) for fact in found]

    return search.once((frame, "derived", statement), make)


def _shown(terms: Callable[[], list[Term]], *words: Text) -> tuple[Use, ...]:
    return tuple(
        Use("square" if step and step.rule == "square" else "axiom", x, fact, multiplier)
        for x, (multiplier, fact, step, _) in zip(words, terms(), strict=True)
    )


def gradient_bound(search: Search, frame: SearchFrame, f: Fn, smoothness: Expr, x: Expr) -> list[Fact]:
    """|∇f|² ≤ 2L(f − inf f), because a gradient step cannot go below the infimum."""
    statement = Rel("<=", squared_norm(Grad(f, x)), TWO * smoothness * (Apply(f, x) - Inf(f)))
    step, weight = x - Grad(f, x) / smoothness, TWO * smoothness

    def terms() -> list[Term]:
        return [
            _axiom(frame, weight, "smooth_above", f, (smoothness,), x, step),
            _axiom(frame, weight, "above_infimum", f, (), step),
        ]

    smooth = ("smoothness of ", f, " between ", x, " and ", step)
    parts = partial(_shown, terms, smooth, (Apply(f, step), " is at least ", Inf(f)))
    words = (*smooth, ", where ", f, " is at least ", Inf(f))
    return _lemma(search, frame, statement, words, lambda: combination(statement, terms()), parts=parts)


def self_bound(search: Search, frame: SearchFrame, f: Fn, smoothness: Expr, x: Expr, floor: Fact) -> list[Fact]:
    """The same with another lower bound for the infimum. `floor` says so at the end of that gradient step."""
    step, weight = x - Grad(f, x) / smoothness, TWO * smoothness
    least = (ordered(floor.statement) or (ONE, ONE))[0]
    statement = Rel("<=", squared_norm(Grad(f, x)), weight * (Apply(f, x) - least))

    def proof() -> ProofStep:
        smooth = _axiom(frame, weight, "smooth_above", f, (smoothness,), x, step)
        return combination(statement, [smooth, (weight, floor.statement, floor.proof(), None)])

    words = ("smoothness of ", f, " between ", x, " and ", step, ", where ", f, " is at least ", least)
    return _lemma(search, frame, statement, words, proof)


def gradient_growth(search: Search, frame: SearchFrame, f: Fn, modulus: Expr, x: Expr) -> list[Fact]:
    """A strongly convex function is PL, because the parabola below it has its least value there."""
    gap = squared_norm(Grad(f, x)) / (TWO * modulus)
    floor = Apply(f, x) - gap
    y = frame.unused(POINT, f, floor)

    def terms() -> list[Term]:
        return [
            _axiom(frame, ONE, "above_parabola", f, (modulus,), x, Grad(f, x), y),
            _term(frame, modulus / 2, "square", y - x + Grad(f, x) / modulus),
        ]

    def proof() -> ProofStep:
        below = introduced(combination(Rel("<=", floor, Apply(f, y)), terms()))
        return ProofStep("greatest_lower_bound", (f, floor), (below,))

    parts = partial(
        _shown, terms, ("strong convexity of ", f, " between ", x, " and any ", y), ("a square is not negative",)
    )
    words = ("strong convexity of ", f, " at ", x, ", minimized over the other point")
    return _lemma(search, frame, Rel("<=", Apply(f, x) - Inf(f), gap), words, proof, parts=parts)


def flatness(search: Search, frame: SearchFrame, f: Fn, smoothness: Expr, modulus: Expr, x: Expr) -> list[Fact]:
    """If its PL constant exceeds its smoothness, a function is constant."""
    if not frame.holds(Rel(">", modulus, smoothness)):
        return []
    value, least, gap = Apply(f, x), Inf(f), modulus - smoothness

    def proof() -> ProofStep:
        bounds = [
            (ONE / (TWO * gap), y.statement, y.proof(), None) for y in gradient_bound(search, frame, f, smoothness, x)
        ]
        below = combination(
            Rel("<=", value, least), [*bounds, _axiom(frame, modulus / gap, "polyak_lojasiewicz", f, (modulus,), x)]
        )
        return ProofStep(
            "antisymmetry", (value, least), (below, ProofStep("inequality", ("above_infimum", f, (), (x,))))
        )

    words = (f, " is constant, since its PL inequality and its smoothness enclose its gradient")
    return [
        replace(fact, surcharge=tuning.DEGENERATE)
        for fact in stated(search, frame, Rel("=", value, least), proof, "axiom", words)
    ]


def mean_of_infima(search: Search, frame: SearchFrame, f: Fn) -> list[Fact]:
    family = functions.family_of(frame, f)
    if family is None:
        return []
    var = frame.unused(family.var, family)
    member = term_at(family, var)
    if not isinstance(member, Apply) or not functions.belongs(
        frame.within(var, family.low, family.high), member.fn, "bounded below"
    ):
        return []
    floor = replace(family, var=var, body=Inf(member.fn)) / family.high

    def proof() -> ProofStep:
        y = frame.unused(POINT, f, floor)
        _, each, step, _ = _axiom(frame, ONE, "above_infimum", member.fn, (), y)
        args = ("sum", var, family.low, family.high, each)
        term = _term(frame, ONE / family.high, "termwise", *args, proofs=(introduced(step, 3),))
        return ProofStep(
            "greatest_lower_bound", (f, floor), (introduced(combination(Rel("<=", floor, Apply(f, y)), [term])),)
        )

    words = ("each term of ", f, " is at least its infimum, and ", Inf(f), " is the greatest lower bound")
    return _lemma(search, frame, Rel("<=", floor, Inf(f)), words, proof, surcharge=tuning.UNSPOKEN)


def squared(search: Search, frame: SearchFrame, fact: Fact, goal: t.Node) -> Iterator[Fact]:
    """A bound on a length whose square the goal has."""
    small, large = ordered(fact.statement) or (ZERO, ZERO)
    lengths = [x for x in (small, large) if isinstance(x, t.Norm)]
    if any(t.Pow(x, t.TWO) in found(t.Pow, frame.expand(goal)) for x in lengths) and frame.holds(
        Rel(">=", small, ZERO)
    ):
        statement = Rel("<=", t.Pow(small, t.TWO), t.Pow(large, t.TWO))

        def proof() -> ProofStep:
            weak = combination(Rel("<=", small, large), [(ONE, fact.statement, fact.proof(), None)])
            return ProofStep("power_of_larger_base", (small, large, t.TWO), (None, weak, None))

        yield from making.derived(search, frame, fact, statement, proof)
