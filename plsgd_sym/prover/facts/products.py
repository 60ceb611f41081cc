"""Products over a range of steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from plsgd_sym.kernel import RULES, ProofStep
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts.fact import Fact, stated
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.state import Search, combination, introduced, opened
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import ONE, ZERO, Big, Call, Expr, Rel, Sort, Var
from plsgd_sym.terms.walk import is_scalar, term_at


def last_factors(survey: Survey) -> list[Expr]:
    """A step of an induction splits them off, and then needs their bounds."""
    frame, ranges = survey.frame, (x for x in survey.ranges if x.op == "prod")
    return [term_at(x, x.high) for x in ranges if frame.holds(Rel(">=", x.high, x.low))]


def below_exponentials(search: Search, survey: Survey) -> Iterator[Fact]:
    """`∏ (1 − a_j) ≤ exp(−Σ a_j)`, where the goal has an exponential."""
    has_exponential = any(x.name == "exp" for x in survey.of_type(Call))
    for big in (x for x in survey.ranges if has_exponential and x.op == "prod" and is_scalar(x)):
        proof = partial(_by_induction, search, survey.frame, big)
        yield from stated(search, survey.frame, _bound(big), proof, "axiom", ("exp lies above its tangent",))


def _exponent(product: Big) -> Big:
    return replace(product, op="sum", body=product.body - 1)


def _bound(product: Big) -> Rel:
    return Rel("<=", product, Call("exp", (_exponent(product),)))


def _by_induction(search: Search, frame: SearchFrame, product: Big) -> ProofStep:
    count = frame.unused(Var("n", Sort.NATURAL), product)
    args = count, product.low, _bound(replace(product, high=count - 1))
    inference = RULES["induction"](frame, *args)
    base, step, start = inference.premises
    inside, goal, depth = opened(frame, step)
    assert isinstance(goal, Rel)
    proofs = (
        search.solve(frame, base, Effort.ALGEBRA).step,
        introduced(_one_more(search, inside, goal, args[2], count), depth),
    )
    general = ProofStep("induction", args, (*proofs, search.solve(frame, start, Effort.ALGEBRA).step))
    at_the_end = ProofStep("specialise", (inference.conclusion, product.high + 1), (general,))
    return ProofStep("modus_ponens", (Rel(">=", product.high + 1, product.low), _bound(product)), (at_the_end, None))


def _one_more(search: Search, frame: SearchFrame, goal: Rel, supposed: Rel, count: Var) -> ProofStep | None:
    longer, shorter = goal.left, supposed.left
    assert isinstance(longer, Big) and isinstance(shorter, Big)
    factor = term_at(longer, count)
    split, of_split = search.by(frame, "split_range", longer, shorter.high)
    added, of_added = search.by(frame, "split_range", _exponent(longer), shorter.high)
    tangent, of_tangent = search.by(frame, "exp_above_tangent", factor - 1)
    assert isinstance(split, Rel) and isinstance(added, Rel) and isinstance(tangent, Rel)
    ordered = Rel("<=", _exponent(shorter) + factor - 1, _exponent(longer))
    of_order = combination(ordered, [(ONE, added, of_added, None)])
    grown = Rel("<=", *(t.Call("exp", (x,)) for x in (ordered.left, ordered.right)))
    sign = search.solve(frame, Rel(">=", factor, ZERO), Effort.LEMMAS).step
    terms = [
        (ONE, grown, ProofStep("exp_increases", (ordered.left, ordered.right, False), (of_order,)), None),
        (supposed.right, tangent, of_tangent, None),
        (factor, supposed, ProofStep("assumption", (supposed,)), sign),
        (-ONE, split, of_split, None),
    ]
    return search.sealed(frame, goal, combination(goal, terms))
