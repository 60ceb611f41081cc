"""False statements that a careless kernel would accept, beside true ones that it must accept."""

import pytest

from plsgd_sym.kernel import Notes, Rejected, prove
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import ONE, TWO, ZERO, Apply, Forall, Grad, Implies
from plsgd_sym.terms.walk import substitute
from tests.kernel.notation import (
    THREE,
    L,
    a,
    assume,
    b,
    by,
    c,
    call,
    draw,
    eq,
    f,
    ge,
    gt,
    intro,
    j,
    k,
    le,
    lt,
    m,
    mu,
    n,
    ne,
    r,
    refused,
    s,
    sum_of,
    theorem,
    total,
    u,
    x,
    y,
)


@pytest.mark.parametrize(
    ("statement", "needs"),
    [
        (eq(a / a, 1), ne(a, 0)),
        (eq(ZERO * (ONE / a), 0), ne(a, 0)),
        (eq((a * a - 1) / (a - 1), a + 1), gt(a, 1)),
        (eq(t.Pow(call("sqrt", a), TWO), a), ge(a, 0)),
        (eq(call("sqrt", a * a), a), ge(a, 0)),
        (eq(call("exp", call("log", a)), a), gt(a, 0)),
        (eq(t.Pow(a, -ONE) * a, 1), ne(a, 0)),
        (eq(t.Pow(a, b) * t.Pow(a, -b), 1), gt(a, 0)),
        (eq(t.Pow(a, n / 2), call("sqrt", t.Pow(a, n))), gt(a, 0)),
        (eq(t.Pow(a * a, n / 2), t.Pow(a, n)), gt(a, 0)),
        (ge(t.Pow(a, n), 0), ge(a, 0)),
        (gt(t.Pow(a * a, n), 0), gt(a, 0)),
        (gt(t.squared_norm(u), 0), ne(u, t.ZeroVector())),
        (eq(s(k - 1), s(k - 1)), ge(k, 1)),
        (eq(total(j, m, n, ONE), n - m + 1), ge(n, m)),
        (gt(total(j, ONE, n, call("exp", s(j))), 0), ge(n, 1)),
        (eq(t.Big("min", j, ONE, n, a), a), ge(n, 1)),
    ],
)
def test_nothing_is_granted_to_a_claim(statement, needs):
    refused((), statement)
    assert theorem(assume(needs), statement).hypotheses == assume(needs)


def inside_range(low, high, goal):
    """Proves that a difference of the limits is positive, for each index between them."""
    statement = Forall(j, Implies(ge(j, low), Implies(le(j, high), goal)))
    return statement, intro(sum_of(goal, (1, gt(1, 0)), (1, ge(j, low)), (1, le(j, high))), 3)


def test_a_denominator_does_not_leave_an_empty_sum():
    refused((), eq(total(j, ONE, n, ONE / n), 1))
    theorem(assume(ge(n, 1)), eq(total(j, ONE, n, ONE / n), 1))


def test_a_logarithm_does_not_leave_an_empty_sum():
    # At n = 2 the power is 0, and the exponential 1.
    context = assume(ge(n, 2), le(t.Pow(n - 2, n), 0))
    condition, of_condition = inside_range(THREE, n, gt(n - 2, 0))
    product, proof = (
        call("exp", total(j, THREE, n, call("log", n - 2))),
        by("have", condition, proofs=(of_condition, None)),
    )
    theorem(context, gt(product, 0), proof)
    refused(context, le(product, 0), proof)


def test_a_side_condition_is_granted_only_where_its_hypothesis_holds():
    context = (h.Definition((k,), r(k), r(k - 1) + call("sqrt", s(k))),)
    theorem(context, ge(s(1), 0))
    refused(context, ge(s(0), 0))


@pytest.mark.parametrize(
    "hypothesis",
    [
        h.Definition((k,), r(k), ONE / k),
        h.Uniform((k,), draw(k), ONE, k),
        h.Property((k,), t.Fn("f", (k,)), "smooth", k),
        h.Definition((k, x), Apply(t.Fn("F", (k,)), x), total(j, ONE, k, Apply(t.Fn("f", (j,)), x)) / k),
    ],
)
def test_a_hypothesis_does_not_make_every_index_positive(hypothesis):
    refused((hypothesis,), gt(k, 0))
    for bound in (ge(k, 1), gt(k, 0), ne(k, 0)):
        proof = by("hypothesis", h.Assumption((k,), bound), (ZERO,))
        refused((hypothesis,), substitute(bound, {k: ZERO}), proof)


def test_a_quantified_hypothesis_applies_at_naturals_within_its_guards():
    rising = h.Assumption((k,), ge(s(k), s(k - 1)))
    theorem((rising,), ge(s(1), s(0)), by("hypothesis", rising, (ONE,)))
    refused((), ge(s(1), s(0)), by("hypothesis", rising, (ONE,)))
    bound = h.Assumption((k,), le(a, k))
    theorem((bound,), le(a, 0), by("hypothesis", bound, (ZERO,)))
    for value in (-ONE, b, n - 1):
        refused((bound,), le(a, value), by("hypothesis", bound, (value,)))


def test_a_bound_variable_is_not_the_fixed_one_of_its_name():
    refused(assume(gt(a, 0)), Forall(a, gt(a, 0)))
    refused((), Implies(gt(a, 0), Forall(a, gt(a, 0))))
    context = (h.Definition((), c, s(j)),)
    theorem(context, eq(total(j, ONE, n, c), n * s(j)))
    refused(context, eq(total(j, ONE, n, c), total(j, ONE, n, s(j))))


def test_a_sum_does_not_capture_the_term_put_into_it():
    general = h.Assumption((a,), le(total(j, ONE, n, a * s(j)), 0))
    theorem((general,), le(j * total(j, ONE, n, s(j)), 0), by("hypothesis", general, (j,)))
    refused((general,), le(total(j, ONE, n, j * s(j)), 0), by("hypothesis", general, (j,)))


def test_only_a_variable_can_be_bound():
    with pytest.raises(t.IllSorted):
        total(draw(k), ONE, THREE, ONE)
    refused((), le(1, 0), by("termwise", "sum", draw(k), ONE, THREE, le(1, 0)))


@pytest.mark.parametrize("order", [le, lt])
def test_vectors_have_no_order(order):
    with t.drafting():
        statement = Implies(order(u, t.ZeroVector()), le(t.squared_norm(u), 0))
    with pytest.raises(Rejected):
        prove((), statement, None, Notes())


def test_induction_is_on_a_variable_that_no_hypothesis_fixes():
    statement = Forall(k, Implies(ge(k, 0), ge(k, 0)))
    proof = by("induction", k, ZERO, ge(k, 0), proofs=(None, None))
    theorem((), statement, proof)
    refused(assume(le(k, 3)), statement, proof)


@pytest.mark.parametrize(
    ("goal", "multiplier", "fact"),
    [
        (le(b, a), -ONE, le(a, b)),
        (le(c * a, c * b), c, le(a, b)),
        (lt(a, b), ONE, le(a, b)),
        (eq(a, b), -ONE, le(a, b)),
        (le(a + 1, b), ONE, le(a, b)),
        (le(a, b), c / c, le(a, b)),
        (lt(ZERO, ZERO), ZERO, gt(1, 0)),
    ],
)
def test_a_combination_needs_the_right_signs_and_strictness(goal, multiplier, fact):
    context = assume(le(a, b))
    theorem(context, le(TWO * a, TWO * b), sum_of(le(TWO * a, TWO * b), (2, le(a, b))))
    refused(context, goal, sum_of(goal, (multiplier, fact)))


def test_every_premise_needs_a_proof_and_the_conclusion_must_be_the_goal():
    refused((), gt(0, 1), by("absurd", gt(0, 1)))
    refused((), gt(0, 1), by("absurd", gt(0, 1), proofs=(None,)))
    refused((), gt(0, 1), by("have", gt(0, 1), proofs=(None, None)))
    refused((), gt(0, 1), by("square", u))
    refused((), gt(0, 1), by("wishful"))


def test_an_axiom_needs_its_class_with_its_constant():
    def descent(constant):
        bound = Apply(f, x) + t.Inner(Grad(f, x), y - x) + constant / 2 * t.squared_norm(y - x)
        return le(Apply(f, y), bound), by("inequality", "smooth_above", f, (constant,), (x, y))

    theorem((h.Property((), f, "smooth", L),), *descent(L))
    refused((h.Property((), f, "smooth", L),), *descent(L / 2))
    refused((h.Property((), f, "Lipschitz", L),), *descent(L))
    refused((h.Property((), t.Fn("g"), "smooth", L),), *descent(L))


def test_a_mean_inherits_smoothness_but_not_the_pl_property():
    member = t.Fn("f", (j,))
    mean = h.Definition((x,), Apply(f, x), total(j, ONE, m, Apply(member, x)) / m)
    context = (mean, h.Property((j,), member, "PL", mu), h.Property((j,), member, "smooth", L))
    near = le(t.squared_norm(Grad(f, x) - Grad(f, y)), L * L * t.squared_norm(x - y))
    theorem(context, near, by("inequality", "lipschitz_gradient", f, (L,), (x, y)))
    gap = le(Apply(f, x) - t.Inf(f), t.squared_norm(Grad(f, x)) / (TWO * mu))
    refused(context, gap, by("inequality", "polyak_lojasiewicz", f, (mu,), (x,)))


def test_a_constrained_minimizer_is_not_stationary():
    smooth, stationary = h.Property((), f, "smooth", L), eq(Grad(f, x), t.ZeroVector())
    theorem((smooth, h.Minimizer((), x, f)), stationary)
    refused((smooth, h.Minimizer((), x, f, t.Fn("C"))), stationary)
