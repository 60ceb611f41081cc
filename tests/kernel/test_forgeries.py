"""Certificates of false statements, written by hand: with no prover, and no implicit hypothesis."""

from fractions import Fraction

import pytest

from plsgd_sym.certificates.file import dumps
from plsgd_sym.certificates.listing import listing
from plsgd_sym.frontends.command import main
from plsgd_sym.kernel import Notes, Rejected, Undefined, prove
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import EARLIER
from plsgd_sym.terms.tree import ONE, TWO, ZERO, Apply, Expect, IllSorted, Implies, Known, Sort, Var, number
from tests.kernel.notation import (
    HALF,
    THREE,
    a,
    assume,
    b,
    by,
    c,
    eq,
    f,
    ge,
    gt,
    i,
    intro,
    j,
    k,
    le,
    m,
    n,
    ne,
    s,
    searching_under,
    theorem,
    total,
    u,
    v,
    x,
    y,
)

A, B = Var("A", Sort.MATRIX), Var("B", Sort.MATRIX)


def bare(context, statement, proof=None, steps=()):
    return prove(context, statement, proof, Notes(dict(steps)))


def refused(context, statement, proof=None, steps=()):
    with pytest.raises(Rejected):
        bare(context, statement, proof, steps)


def have(fact, its_proof, rest):
    return by("have", fact, proofs=(its_proof, rest))


def test_an_abbreviation_has_the_sort_of_its_symbol():
    lemma = bare((), ge(n, 0), by("by_signs", ge(n, 0), ()))
    refused((), ge(-ONE, 0), by("lemma", lemma, (), (h.Definition((), Var("n", Sort.REAL), -ONE),)))


def test_an_abbreviation_has_the_sorts_of_its_arguments():
    lemma = bare((), eq(Apply(f, A) * Apply(f, B), Apply(f, B) * Apply(f, A)))
    refused((), eq(A * B, B * A), by("lemma", lemma, (), (h.Definition((a,), Apply(f, a), a),)))


def test_a_matrix_is_not_written_out_as_the_numeral_zero():
    lemma = bare((), eq(t.Norm(t.Pow(A, ZERO)), t.Norm(t.Identity())))
    refused((), eq(1, t.Norm(t.Identity())), by("lemma", lemma, (), (h.Definition((), A, ZERO),)))


def test_an_abbreviation_does_not_merge_two_draws():
    first, second = h.Uniform((), i, ONE, TWO), h.Uniform((), j, ONE, TWO)
    lemma = theorem((first, second), eq(Expect(i * j), number(9) / 4))
    proof = by("lemma", lemma, (), (h.Definition((), j, i),), proofs=(by("hypothesis", first, ()),))
    refused((first,), eq(Expect(i * i), number(9) / 4), proof)  # It is 5/2.


def test_a_later_abbreviation_does_not_make_an_argument_random():
    mean = h.Definition((a,), Apply(f, a), Expect(a))
    each = t.Forall(a, eq(Apply(f, a), a))
    lemma = bare((mean,), eq(Apply(f, b), b), by("specialise", each, b, proofs=(intro(by("hypothesis", mean, (a,))),)))
    [steady] = assume(Known(b))
    proof = by("lemma", lemma, (), (mean, h.Definition((), b, c)), proofs=(by("hypothesis", steady, ()),))
    refused((steady,), eq(Expect(c), c), proof)


def evidently(value, given=()):
    return by("known_by_equation", value, value, given)


def test_each_outcome_must_be_independent_of_the_draw():
    uniform = h.Uniform((), i, ONE, TWO)
    mean = Expect((i - THREE / 2) * c)  # 1/4 at c = i.
    proofs = (by("hypothesis", uniform, ()), None, evidently(ZERO, (t.AllBut(i),)))
    refused((uniform,), eq(mean, 0), by("average", mean, uniform.says, proofs=proofs))


def test_each_limit_must_be_known():
    four = number(4)
    [ordered] = assume(ge(four - i + 1, i))
    whole = by("sum_into_expectation", total(j, i, four - i, Expect(ONE)), proofs=(evidently(four),))
    refused((ordered,), eq(TWO * Expect(i), TWO * i), have(ordered.statement, by("hypothesis", ordered, ()), whole))


def test_the_sum_of_the_limits_does_not_determine_them():
    statement = Known(total(j, i, i + m, ONE), (i + (i + m),))  # m + 1 is no function of 2i + m.
    refused((), statement, have(ge(i + m + 1, i), by("by_signs", ge(m + 1, 0), ()), None))


def test_a_short_range_does_not_put_a_random_index_under_an_expectation():
    refused((), eq(Expect(i), i), by("termwise", "sum", j, i, i, eq(Expect(j), j)))


def test_nor_does_it_with_no_step_at_all():
    refused((), eq(total(j, i, i, Expect(j)), Expect(i)))


def test_laws_are_not_compared_on_one_path():
    trivial = Implies(eq(c, 0), Known(ZERO))
    note = {(((trivial, True), (eq(c, 0), False)), c): by("assumption", eq(c, 0))}
    refused((), Implies(eq(c, 0), Known(c)), have(trivial, None, by("assumption", trivial)), note)


TRIVIAL = Implies(ne(c, 0), eq(1, 1))


def test_a_guard_does_not_define_an_expectation():
    refused((), Implies(ne(c, 0), eq(Expect(c / c), 1)), have(TRIVIAL, None, by("assumption", TRIVIAL)))


def test_nor_does_it_lead_to_a_false_statement():
    coin = h.Definition((), c, t.Cases(ge(a, 0), ONE, ZERO))
    undefined = Implies(ne(c, 0), eq(Expect(c * c / c), 1))
    proof = have(TRIVIAL, None, have(undefined, by("assumption", TRIVIAL), by("assumption", undefined)))
    unfolds = {(((TRIVIAL, True),), c): by("hypothesis", coin, ())}
    refused((coin,), Implies(ne(c, 0), eq(Expect(c), 1)), proof, unfolds)


def under(premises, conclusion, step):
    refused((), h.implication(premises, conclusion), intro(step, len(premises)))


def test_a_product_of_positive_matrices_need_not_be_positive():
    under([le(0, A), le(0, B)], le(0, A * B), by("product", (A, B), False))


def test_squaring_does_not_keep_the_order_of_matrices():
    under([ge(A, 0), le(A, B)], le(t.Pow(A, TWO), t.Pow(B, TWO)), by("power_of_larger_base", A, B, TWO))


def test_matrices_are_not_ordered_by_their_squares():
    under([le(A * A, B * B), ge(B, 0)], le(A, B), by("by_squares", A, B, False))  # A nilpotent, B = 0.


def test_both_sides_have_the_sort_of_the_hole():
    step = by("congruence", t.Norm(t.Pow(a, ZERO)), a, ZERO, ZERO * t.Identity())
    refused((), eq(1, t.Norm(t.Identity())), step)  # It is the root of the dimension.


member = t.Fn("f", (j,))


def test_the_point_of_a_mean_is_not_its_index():
    mean = h.Definition((j,), Apply(f, j), total(j, ONE, TWO, Apply(member, j)) / 2)
    members = total(j, ONE, TWO, Apply(member, ZERO))
    refused((mean,), eq(members, TWO * Apply(f, ZERO)), by("sum_of_members", mean, members))


def test_a_mean_at_the_naturals_says_nothing_between_them():
    mean = h.Definition((n,), Apply(f, n), total(j, ONE, TWO, Apply(member, n)) / 2)
    members = total(j, ONE, TWO, Apply(member, ONE / 2))
    refused((mean,), eq(members, TWO * Apply(f, ONE / 2)), by("sum_of_members", mean, members))


def test_a_mean_that_has_no_value_says_nothing():
    mean = h.Definition((x,), Apply(f, x), total(j, ONE, a, Apply(member, x)) / a)  # `a` is no integer.
    each, [enough] = h.Property((j,), member, "convex"), assume(ge(a, 1))
    proofs = (intro(by("hypothesis", each, (j,)), 3), by("hypothesis", enough, ()))
    step = by("inherited_class", mean, j, "convex", None, proofs=proofs)
    refused((mean, each, enough), t.InClass(f, "convex"), step)


def test_a_reciprocal_keeps_every_term():
    one = t.Cases(ge(a, 0), ONE, ZERO)
    six = ONE / one + 2 + THREE * one
    premises = [ne(one, 0), ne(six, 0), ne(ONE / six, 0)]
    refused((), h.implication(premises, eq(ONE / (ONE / six), ONE / one + 3)))  # 6 = 4 at a = 0.


def test_a_hypothesis_is_not_used_where_its_terms_do_not_exist():
    harmless = h.Assumption((b, a), ge(t.Pow(b, a), 0))  # True wherever a real power exists.
    refused((harmless,), ge(-ONE, 0), by("hypothesis", harmless, (-ONE, ONE)))


class Obliging(Notes):
    """Offers, in any frame, a hypothesis or an assumption that says what is asked. It finds nothing else."""

    def __init__(self, context):
        super().__init__()
        self.stated = {stated.closed: stated for stated in context if not stated.forall}

    def step(self, frame, question):
        if question in self.stated:
            return by("hypothesis", self.stated[question], ())
        if not isinstance(question, t.Rel) or question.left.sort not in t.SCALARS:
            return None
        if (question.op, question.left.sort, question.right) == (">=", Sort.NATURAL, ZERO):
            return by("by_signs", question, ())
        relations = [x for x, _ in frame.assumed if isinstance(x, t.Rel) and x.left.sort in t.SCALARS]
        if question.op == "!=":
            lower = [x for x in relations if (x.op, x.right) == (">=", ONE)]
            upper = [x for x in relations if (x.op, x.right) == ("<=", question.left)]
            if lower and upper:  # 1 ≤ j ≤ N
                positive = gt(question.left, 0)
                shown = by("combination", positive, ((ONE, gt(1, 0)), (ONE, lower[-1]), (ONE, upper[-1])))
                return by("by_signs", question, (positive,), proofs=(shown,))
        if question.op == ">=" and gt(question.left, 0) in relations:
            return by("by_signs", question, (gt(question.left, 0),))
        return next((by("assumption", x) for x in relations if frame.same(x, question)), None)


def obliged(context, statement, proof=None):
    return prove(context, statement, proof, Obliging(context))


def needs_each(facts, statement, proof=None, context=()):
    """It is proved from the facts, and from no fewer."""
    assert obliged((*context, *assume(*facts)), statement, proof).statement == statement
    for missing in facts:
        with pytest.raises(Rejected):
            obliged((*context, *assume(*(fact for fact in facts if fact != missing))), statement, proof)


def cited(*facts):
    return tuple(by("hypothesis", stated, ()) for stated in assume(*facts))


# ---- Side conditions on every path ----


def mean_of_ones(count):
    return total(k, ONE, count, Expect(count / count))


def test_a_random_limit_excuses_nothing_inside_the_limit_of_another_sum():
    # At a coin N, this would say that N E[N] = N.
    needs_each([Known(n)], eq(total(j, ONE, t.Cases(eq(mean_of_ones(n), n), ONE, ZERO), ONE), 1))


def test_a_guard_does_not_define_a_general_power_under_an_expectation():
    general = h.Assumption((a,), Implies(gt(b, 0), ge(Expect(t.Pow(b, a)), 0)))  # It says nothing if b may be negative.
    with pytest.raises(Undefined):
        obliged((general,), Implies(gt(b, 0), ge(Expect(b), 0)), by("hypothesis", general, (ONE,)))


def test_an_index_does_not_escape_its_range_by_its_spelling():
    general = h.Assumption((n,), ge(Apply(t.Fn("f", (t.Cases(eq(0, 0), n, ZERO) - 1,)), x), 0))
    refused((general,), ge(Apply(t.Fn("f", (-ONE / ONE,)), x), 0), by("hypothesis", general, (ONE - ONE,)))


def test_a_hypothesis_about_one_term_is_not_about_those_that_a_sum_binds():
    law = Known(c, (t.Past(t.Cases(ge(total(j, ONE, TWO, s(j)), 0), ONE, ZERO)),))
    with pytest.raises(Undefined):
        obliged(assume(Known(s(j))), Implies(law, law))


def test_nor_about_those_that_are_called_independent():
    count = Var("N", Sort.NATURAL, (j,))
    law = t.Independent(j, mean_of_ones(count))
    with pytest.raises(Undefined):
        obliged(assume(Known(count)), Implies(law, law))


def test_a_mean_of_functions_of_vectors_says_nothing_of_numbers():
    mean = h.Definition((x,), Apply(f, x), total(j, ONE, TWO, Apply(member, x)) / 2)
    each = h.Property((j,), member, "convex")
    convex = by("inherited_class", mean, j, "convex", None, proofs=(intro(by("hypothesis", each, (j,)), 3),))

    def midway(p, q):
        proof = by("jensen", f, None, ((HALF, p), (HALF, q)), proofs=(None, None, None, convex))
        return (mean, each), le(Apply(f, HALF * p + HALF * q), HALF * Apply(f, p) + HALF * Apply(f, q)), proof

    assert bare(*midway(u, v))
    refused(*midway(a, b))


def test_a_factor_has_no_fractional_exponent():
    gap = t.Call("sqrt", (TWO,)) - 1
    inverse = t.Pow(ONE / gap, TWO)
    statement = h.implication([ne(gap, 0), ne(inverse, 0)], eq(ONE / inverse, TWO * gap - 3))  # 0.17 = −2.17
    factors = {(((0,), 1), ((1,), -1)): [(((0,), 1), ((Fraction(1, 2),), -1))]}
    with pytest.raises(Rejected, match="whole numbers"):
        prove((), statement, None, Notes(factors=factors))


def test_a_weighted_norm_needs_its_matrix_semidefinite():
    statement = eq(t.Pow(t.Operation("weighted norm", (u, A)), TWO), t.Inner(u, A * u))
    needs_each([ge(A, t.zero_like(A))], statement)


# ---- Calculus and classes ----


def above_tangent(fn, low, high, more=ZERO):
    return ge(Apply(fn, high), Apply(fn, low) + t.Inner(t.Grad(fn, low), high - low) + more)


DIFFERENTIABLE = t.InClass(f, "differentiable")
INEQUALITY_OF = {
    t.InClass(f, "convex"): [h.for_all([x, y], above_tangent(f, x, y))],
    t.InClass(f, "strongly convex", c): [
        h.for_all([x, y], above_tangent(f, x, y, c / 2 * t.squared_norm(y - x))),
        gt(c, 0),
    ],
    t.InClass(f, "smooth", c): [
        h.for_all([x, y], le(t.squared_norm(t.Grad(f, x) - t.Grad(f, y)), c * c * t.squared_norm(x - y))),
        gt(c, 0),
    ],
}


@pytest.mark.parametrize("fact", INEQUALITY_OF, ids=lambda fact: fact.kind)
def test_a_class_needs_a_gradient_and_a_positive_constant(fact):
    inequality, *signs = INEQUALITY_OF[fact]
    needs_each([inequality, DIFFERENTIABLE, *signs], fact, by("class_by_inequality", fact, proofs=cited(inequality)))


def test_the_points_of_a_class_are_not_those_in_its_constant():
    modulus = t.squared_norm(x)  # Bound with the point, it would vanish at 0.
    captured = h.for_all([x, y], above_tangent(f, x, y, modulus / 2 * t.squared_norm(y - x)))
    fact, facts = t.InClass(f, "strongly convex", modulus), (captured, DIFFERENTIABLE, gt(modulus, 0))
    with pytest.raises(Rejected, match="proves another statement"):
        bare(assume(*facts), fact, by("class_by_inequality", fact, proofs=cited(*facts)))


def growth(along, bend):
    slope = le(t.Inner(t.Grad(f, x + along * (y - x)) - t.Grad(f, x), y - x), bend * along)
    return t.Forall(along, h.implication([ge(along, 0), le(along, 1)], slope))


def below_parabola(bend):
    return le(Apply(f, y), Apply(f, x) + t.Inner(t.Grad(f, x), y - x) + bend / 2)


def test_the_mean_value_theorem_needs_a_gradient():
    step = by("along_segment", f, x, y, c, proofs=cited(growth(a, c)))
    needs_each([growth(a, c), DIFFERENTIABLE], below_parabola(c), step)


@pytest.mark.parametrize(("along", "bend"), [(n, c), (Var("u", Sort.REAL),) * 2], ids=["at its ends", "captured"])
def test_the_slope_is_bounded_all_along_the_segment_by_one_number(along, bend):
    facts = growth(along, bend), DIFFERENTIABLE
    with pytest.raises(Rejected, match="proves another statement"):
        bare(assume(*facts), below_parabola(bend), by("along_segment", f, x, y, bend, proofs=cited(*facts)))


WHOLE, REST, REGION = t.Fn("F"), t.Fn("g"), t.Fn("C")
COMPOSITE = h.Definition((x,), Apply(WHOLE, x), Apply(REST, x) + c * Apply(f, x))
NO_GAIN = ge(c * (Apply(f, v) - Apply(f, u)) + t.Inner(t.Grad(REST, u), v - u), 0)
AROUND = [
    t.Member(v, REGION),
    t.InClass(REGION, h.CONVEX_SET),
    t.InClass(REST, "differentiable"),
    t.InClass(f, "convex"),
    gt(c, 0),
]


def test_optimality_of_a_sum_needs_a_convex_set_a_convex_part_and_a_smooth_one():
    least = t.Minimizes(u, WHOLE, REGION)
    needs_each([least, *AROUND], NO_GAIN, by("composite_optimality", COMPOSITE, (), f, c, least, v), (COMPOSITE,))


def test_it_is_the_sum_that_must_be_least():
    least = t.Minimizes(u, f, REGION)
    with pytest.raises(Rejected, match="minimizer of the objective"):
        obliged(
            (COMPOSITE, *assume(least, *AROUND)), NO_GAIN, by("composite_optimality", COMPOSITE, (), f, c, least, v)
        )


# ---- Induction ----


def onwards(start, statement, *supposed):
    return t.Forall(k, h.implication([ge(k, start), *supposed], statement))


def test_a_joint_induction_needs_every_base_and_every_step():
    both = (ge(s(k), 0), ge(a, k))  # The second is false, and would carry any first.
    facts = [ge(s(0), 0), ge(a, 0), onwards(0, ge(s(k + 1), 0), *both), onwards(0, ge(a, k + 1), *both)]
    needs_each(facts, onwards(0, both[0]), by("joint_induction", k, ZERO, both, False, proofs=cited(*facts)))


def test_a_joint_induction_does_not_start_at_random():
    claim = ge(s(k), 0)
    facts = [ge(s(n), 0), onwards(n, ge(s(k + 1), 0), claim)]
    step = by("joint_induction", k, n, (claim,), False, proofs=cited(*facts))
    needs_each([*facts, Known(n)], onwards(n, claim), step)


def test_a_strong_induction_supposes_nothing_before_its_start():
    claim = ge(s(k), 0)
    so_far = t.Forall(j, Implies(le(j, k), ge(s(j), 0)))  # False at s_0 = −1, so that the step says nothing.

    def from_(start):
        facts = ge(s(start), 0), onwards(start, ge(s(k + 1), 0), claim, so_far)
        step = by("joint_induction", k, number(start), (claim,), True, proofs=cited(*facts))
        return assume(*facts), onwards(start, claim), step

    assert obliged(*from_(0))
    with pytest.raises(Rejected):
        obliged(*from_(1))


@pytest.mark.parametrize("sort", [Sort.NATURAL, Sort.REAL])
def test_a_strong_induction_does_not_capture_the_letter_of_its_earlier_steps(sort):
    claim = ge(s(k), Var(EARLIER.name, sort))
    with pytest.raises(Rejected, match=r"is taken|mixes sorts"):
        obliged((), onwards(0, claim), by("joint_induction", k, ZERO, (claim,), True))


# ---- Stated means and inner products ----


def unfolded(term, equation, assumed=()):
    return {(assumed, term): by("hypothesis", *assume(equation), ())}


def test_a_stated_mean_is_not_that_given_something_else():
    equation = eq(Expect(a), 0)
    assert bare(assume(equation), equation, None, unfolded(Expect(a), equation))
    refused(assume(equation), eq(Expect(a, (b,)), 0), None, unfolded(Expect(a, (b,)), equation))


@pytest.mark.parametrize("is_sure", [False, True])
def test_a_mean_that_is_stated_on_one_path_is_not_unfolded(is_sure):
    equation = eq(Expect(a, (b,)), 0)  # With a = b a coin, the square has the mean 1/2.
    notes = {(assumed, Expect(a, (b,))): by("assumption", equation) for assumed in [(), ((equation, is_sure),)]}
    refused((), Implies(equation, eq(Expect(t.Pow(Expect(a, (b,)), TWO)), 0)), None, notes)


def test_an_inner_product_that_vanishes_on_one_path_does_not_on_average():
    equation = eq(t.Inner(u, v), 0)
    notes = {(((equation, False),), t.Inner(u, v)): by("assumption", equation)}
    assert bare((), Implies(equation, eq(t.Inner(v, u + u), 0)), None, notes)
    refused((), Implies(equation, eq(Expect(t.Inner(u, v)), 0)), None, notes)


def test_a_quadratic_form_is_not_unfolded_as_if_its_matrix_were_symmetric():
    equation, turned = eq(t.Inner(u, A * v), 0), t.Inner(v, A * u)
    notes = unfolded(turned, equation) | unfolded(t.Inner(u, t.transposed(A) * v), equation)
    refused(assume(equation), eq(turned, 0), None, notes)


def test_the_mean_of_a_vector_may_be_stated_as_the_numeral_zero():
    equation = eq(Expect(u), 0)
    assert bare(assume(equation), eq(t.Norm(Expect(u)), 0), None, unfolded(Expect(u), equation))


def test_the_tower_rule_needs_the_other_factors_and_what_is_given_known():
    mean, finer = Expect(a * b, (c,)), (u,)
    statement = eq(mean, Expect(Expect(a, finer) * b, (c,)))
    needs_each([Known(b, finer), Known(c, finer)], statement, by("tower", mean, a, finer))


def test_the_tower_rule_averages_neither_half_of_a_square_nor_a_denominator():
    refused((), eq(Expect(a * a), Expect(Expect(a) * a)), by("tower", Expect(a * a), a, ()))
    with pytest.raises(Rejected, match="no factor"):
        obliged(assume(ne(a, 0)), eq(Expect(ONE / a), Expect(ONE / a)), by("tower", Expect(ONE / a), a, ()))


# ---- What is built, and what is printed ----


def test_an_unknown_function_cannot_be_built():
    with pytest.raises(IllSorted):
        t.Call("sin", (a,))


def printed(context, statement, proof=None):
    return "\n".join(listing(bare(context, statement, proof)))


def test_the_range_and_the_independence_of_a_draw_are_printed():
    uniform = h.Uniform((), i, ONE, TWO)
    words = printed(
        (uniform,), le(i, 2), by("draw_in_range", uniform.says, True, proofs=(by("hypothesis", uniform, ()),))
    )
    assert "independent" in words
    assert "uniform from 1 to 2" in words


def test_an_unusual_quantifier_is_printed():
    law = h.Assumption((a,), Known(a * c))
    assert "for all a" in printed((law,), Known(c), by("hypothesis", law, (ONE,)))
    each = h.Property((a,), f, "Lipschitz", t.Call("exp", (a,)))
    assert "for all a" in printed((each,), t.InClass(f, "Lipschitz", ONE), by("hypothesis", each, (ZERO,)))


def test_an_uninterpreted_term_does_not_look_like_a_formula():
    statement = ge(t.Uninterpreted("−1", Sort.NATURAL), 0)
    assert printed((), statement, by("by_signs", statement, ())).startswith("⟪natural '−1'")


@pytest.mark.parametrize(("bound", "other"), [(j, Var("s_{j}", Sort.REAL)), (Var(r"\mathrm{j}", Sort.NATURAL), j)])
def test_a_free_symbol_does_not_look_like_a_bound_one(bound, other):
    assert f"⟪{other.name}⟫" in printed((), eq(total(bound, ONE, TWO, other), TWO * other))


@pytest.mark.parametrize("name", [r"\mathrm{-1}", "j^{2}", "ja", "i_{0}"])
def test_a_name_does_not_look_like_a_number_a_power_a_product_or_a_term(name):
    statement = ge(Var(name, Sort.NATURAL), 0)
    assert f"⟪{name}⟫" in printed((), statement, by("by_signs", statement, ()))


def test_the_name_of_a_class_cannot_add_a_line():
    words = printed((), Implies(t.InClass(f, "convex\nother: proved"), eq(1, 1)))
    assert not any(line.startswith("other") for line in words.splitlines())


def test_nor_can_the_place_of_a_claim(tmp_path, capsys):
    (path := tmp_path / "proofs.json").write_text(dumps([("a.tex:3: 1 = 2\na.tex:4", bare((), eq(1, 1)))]), "utf-8")
    assert main(["verify", str(path)]) == 0
    assert capsys.readouterr().out.splitlines()[0].endswith(": 1 = 1")


def test_the_sort_of_a_bound_variable_is_printed_beside_it():
    count, fresh = Var("a", Sort.NATURAL), Var("a'", Sort.NATURAL)
    statement = Implies(eq(a, a), t.Forall(count, ge(count, 0)))
    assert "∀a natural" in printed((), statement, intro(by("by_signs", ge(fresh, 0), ()), 2))


def test_the_letter_for_outcomes_has_its_sort_printed_where_it_is_free():
    statement = ge(h.OUTCOME, 0)
    assert "natural" in printed((), statement, by("by_signs", statement, ()))


def test_a_definition_says_nothing_where_its_left_side_does_not_exist():
    g, region = t.Fn("g"), t.Fn("C")
    objective = h.Definition((x,), Apply(t.Fn("F", (a / a,)), x), Apply(g, x) + Apply(f, x))
    least = t.Minimizes(u, t.Fn("F", (ONE,)), region)
    classes = (t.InClass(g, "differentiable"), t.InClass(f, "convex"), t.InClass(region, h.CONVEX_SET))
    facts = [h.Assumption((), said) for said in (t.Member(v, region), least, *classes)]
    member, optimal, smooth, convex, closed = (by("hypothesis", fact, ()) for fact in facts)
    premises = (member, None, smooth, convex, None, optimal, closed)
    proof = by("composite_optimality", objective, (), f, ONE, least, v, proofs=premises)
    with pytest.raises(Undefined):
        bare((objective, *facts), ge(Apply(f, v) - Apply(f, u) + t.Inner(t.Grad(g, u), v - u), 0), proof)


def test_a_condition_under_an_expectation_is_not_met_by_its_copy_under_a_random_range():
    member = Var("A", Sort.MATRIX, (j,))

    def traces(matrix):
        return total(j, ONE, n, t.Operation("trace", (matrix,)))

    general = h.Assumption((a,), ge(traces(Expect(t.Pow(member, a))) + ZERO * traces(t.Pow(member, b)), 0))
    properties = (t.symmetric(member), gt(member, t.zero_like(member)))
    in_range = [h.Assumption((j,), h.implication([ge(j, 1), le(j, n)], said)) for said in properties]
    context = (general, *in_range)
    with searching_under(context) as (search, _), pytest.raises(Undefined):
        prove(context, ge(traces(Expect(member)), 0), by("hypothesis", general, (ONE,)), search.replay.notes)
