"""Arguments for every rule of the kernel, each with the hypotheses that it is applied under."""

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import ONE, TWO, ZERO, Apply, Big, Fn, Forall, Grad, Past, Sort, Var
from tests.kernel.notation import (
    HALF,
    THREE,
    L,
    a,
    assume,
    b,
    c,
    call,
    draw,
    eq,
    f,
    ge,
    gt,
    j,
    k,
    le,
    lt,
    m,
    mu,
    n,
    s,
    theorem,
    total,
    u,
    v,
    x,
    y,
    z,
)

best, C, A, g, F = Var("x^*", Sort.VECTOR), Fn("C"), Var("A", Sort.MATRIX), Fn("g"), Fn("F")
slope = Var("d", Sort.VECTOR)


def declared(*variables):
    return tuple(h.Declaration((k,) if var.index else (), var) for var in variables)


def is_(kind, constant=None, fn=f):
    return (h.Property((), fn, kind, constant),)


NUMBERS = declared(a, b, c, u, v, x, y, s(k), z(k)) + assume(le(n, 4), le(m, 2))
SMOOTH = NUMBERS + is_("smooth", L)
CONVEX = NUMBERS + is_("convex") + (h.Subgradient((), slope, f, x),)
STRONG = SMOOTH + is_("strongly convex", mu)
LEAST = (*SMOOTH, h.Minimizer((), best, f))
SET = (*NUMBERS, h.Declaration((), C, "closed convex set"))
CONSTRAINED = (*SET, *is_("smooth", L), *is_("convex"), h.Minimizer((), best, f, C))
COMPOSITE = (
    *CONVEX,
    *is_("smooth", L, g),
    h.Definition((x,), Apply(F, x), Apply(g, x) + Apply(f, x)),
    h.Minimizer((), best, F),
)
COMPOSITE_ON_SET = (*COMPOSITE[:-1], SET[-1], h.Minimizer((), best, F, C))
DRAWS = (
    *declared(a, u, s(k), z(k)),
    *is_("convex"),
    h.Uniform((k,), draw(k), ONE, THREE),
    h.Definition((k,), Var("w", Sort.VECTOR, (k + 1,)), Var("w", Sort.VECTOR, (k,)) - a * z(draw(k))),
)
BATCH = (*declared(s(k), z(k)), h.Uniform((k, j), draw(k, j), ONE, TWO))
QUADRATIC_GROWTH = h.Assumption((x,), ge(Apply(f, x), mu * t.squared_norm(x)))
INCREASING = h.Assumption((k,), ge(s(k), s(k - 1)))

w = Var("w", Sort.VECTOR, (TWO,))
PAST = (Past(ONE),)
prox = t.Prox(f, HALF, u)
inside = t.Proj(C, v)
unit = ONE / (ONE + a * a)
mixture = ((unit, x), (ONE - unit, y))
rising = TWO * j / ((n + 1) * (n + 2))
RANGES = [Big(op, j, m, m + n, s(j) + j) for op in ("sum", "prod", "min", "max")]
MAYBE_EMPTY = [Big(op, j, ONE, n, s(j) * j) for op in ("sum", "prod")]
EXTREMA = [(call(name, a, b, c), place) for name in ("min", "max") for place in (0, 2)]
ORDERED = [(a, b, False), (a, b, True)]


NAMES = (a, b, c, u, v, x, y, m, n, j)
ASSUMED = le(a, b)
G = Fn("G")
MEAN = h.Definition((x,), Apply(f, x), total(j, ONE, m, Apply(Fn("f", (j,)), x)) / m)
FAMILY = (*NUMBERS, MEAN, *(h.Property((j,), Fn("f", (j,)), *kind) for kind in (("smooth", s(j)), ("convex",))))
FORMULA = h.Definition((x,), Apply(g, x), a * t.squared_norm(x - u) + t.Inner(A * u, x) - Apply(f, b * x) / 2)


def drawn(step):
    return t.Drawn(draw(step), t.number(step), h.equal_chances(ONE, THREE))


def under(context, *arguments):
    return [(context, args) for args in arguments]


EXAMPLES = {
    # Logic
    "hypothesis": [
        ((QUADRATIC_GROWTH, *assume(gt(mu, 0))), (QUADRATIC_GROWTH, (u - v,))),
        ((INCREASING, *assume(le(n, 3))), (INCREASING, (n,))),
    ],
    "lemma": under(NUMBERS, (theorem(assume(gt(a, 1)), gt(a * a, a)), ((a, b + c),), ())),
    "specialise": under(NUMBERS, (Forall(j, ge(s(j) + j, 0)), n + 1)),
    "modus_ponens": under(NUMBERS, (le(a, b), le(c, b))),
    "combination": under(
        NUMBERS,
        (le(a * c, b * c + 1), ((c, le(a, b)), (ONE, le(0, 1)))),
        (lt(a * c, b * c), ((c, lt(a, b)),)),
        (eq(a * u, a * v), ((a, eq(u, v)),)),
    ),
    "antisymmetry": under(NUMBERS, (t.Norm(a), a), (t.Norm(a) * u, a * u)),
    "inner_product": under(NUMBERS, (t.Norm(a) * u, a * u, v)),
    "congruence": under(NUMBERS, (total(j, ZERO, n, c * s(j)), c, t.Norm(a + j), a + j)),
    "nonzero": under(NUMBERS, (a, t.Norm(a)), (a * u, t.Norm(a) * u)),
    "cases": under(NUMBERS, *((le(a, c), test(a, b)) for test in (le, lt, eq))),
    "induction": under(NUMBERS, (k, m, ge(a + k, b)), (k, ONE, ge(t.Pow(a, k), a))),
    "joint_induction": under(
        NUMBERS,
        (k, m, (ge(a + k, b), ge(t.Pow(TWO, k), c)), False),
        # Only the second statement carries the step of the first.
        (k, ZERO, (ge(a * k + b, 0), ge(a, 0)), False),
        (k, ZERO, (le(t.Pow(a, k), 1), ge(t.Pow(a, k), 0)), True),
    ),
    "expectation": under(DRAWS, ((), le(s(draw(0)), a + 1)), (PAST, lt(t.Inner(w, u), ONE))),
    "termwise": under(
        NUMBERS, *((op, j, ONE, n, order(s(j), a + j)) for op in ("sum", "min", "max") for order in (le, lt))
    ),
    "assumption": [((*NUMBERS, *assume(ASSUMED)), (ASSUMED,))],
    "symmetry": under(NUMBERS, (t.Norm(a), a)),
    "apart": under(NUMBERS, (a, b), (u, v)),
    # The inequalities of the classes
    "smooth_above": under(SMOOTH, (f, (L,), (x, y))),
    "smooth_below": under(SMOOTH, (f, (L,), (x, y))),
    "lipschitz_gradient": under(SMOOTH, (f, (L,), (x, y))),
    "smooth_interpolation": under(SMOOTH, (f, (L,), (x, y))),
    "cocoercivity": under(SMOOTH + is_("convex"), (f, (L,), (x, y))),
    "strong_interpolation": under(STRONG, (f, (L, mu), (x, y))),
    "curvature_order": under(STRONG, (f, (L, mu), ())),
    "above_tangent": under(CONVEX, (f, (), (x, slope, y)), (f, (), (prox, TWO * (u - prox), y))),
    "above_parabola": under(STRONG, (f, (mu,), (x, Grad(f, x), y))),
    "quasar_convexity": under((*LEAST, *is_("convex"), *assume(gt(a, 0), le(a, 1))), (f, (a,), (x, best))),
    "monotonicity": under(NUMBERS + is_("monotone", fn=G), (G, (), (x, y))),
    "strong_monotonicity": under(NUMBERS + is_("strongly monotone", mu, G), (G, (mu,), (x, y))),
    "cocoercive_map": under(NUMBERS + is_("co-coercive", mu, G), (G, (mu,), (x, y))),
    # Membership of the classes
    "class_by_inequality": [
        *under(SMOOTH, (t.InClass(f, "smooth", L),), (t.InClass(f, "convex"),)),
        *under(STRONG, (t.InClass(f, "strongly convex", mu),), (t.InClass(f, "PL", mu),)),
    ],
    "constant_is_positive": under(SMOOTH, (t.InClass(f, "smooth", L),)),
    "implied_class": under(STRONG, (t.InClass(f, "strongly convex", mu), "convex")),
    "inherited_class": under(FAMILY, (MEAN, k, "smooth", s(k)), (MEAN, k, "convex", None)),
    "sum_of_members": under(FAMILY, *((MEAN, total(k, ONE, m, at(Fn("f", (k,)), u))) for at in (Apply, Grad))),
    "gradient_by_formula": under((*SMOOTH, *declared(A), FORMULA), (FORMULA, ())),
    "differentiable_by_formula": under((*SMOOTH, *declared(A), FORMULA), (FORMULA, ())),
    "along_segment": under(SMOOTH, (f, x, y, L * t.squared_norm(y - x)), (f, x, y, a)),
    # Convex functions
    "subgradient_at_minimum": under(LEAST, (f, best)),
    "subgradient_at_prox": under(CONVEX, (prox,)),
    "balancing_subgradient": under(COMPOSITE, (COMPOSITE[-2], (), f, ONE, best)),
    "jensen": [*under(CONVEX, (f, None, mixture), (f, None, ((a, x), (ONE - a, y)))), (STRONG, (f, mu, mixture))],
    "jensen_for_sums": under(CONVEX, (f, j, ZERO, n + 1, rising, z(j))),
    "jensen_for_expectations": under(DRAWS, (f, (), w), (f, PAST, w)),
    "polyak_lojasiewicz": under(NUMBERS + is_("PL", mu), (f, (mu,), (x,))),
    "lipschitz": under(NUMBERS + is_("Lipschitz", L), (f, (L,), (x, y))),
    "bounded_slope": under(CONVEX + is_("Lipschitz", L), (f, (L,), (x, slope))),
    # Minima and sets
    "above_infimum": under(NUMBERS + is_("bounded below"), (f, (), (x,))),
    "bounded_by_minimum": under(LEAST, (f, best)),
    "infimum_attained": under(LEAST, (f, best)),
    "greatest_lower_bound": under(LEAST, (f, a)),
    "least_value": [(LEAST, (f, best, None, y)), (CONSTRAINED, (f, best, C, y))],
    "stationary": under(LEAST, (f, best)),
    "first_order_optimality": under(CONSTRAINED, (f, best, C, y), (f, best, C, inside)),
    "composite_optimality": under(
        COMPOSITE_ON_SET, *((COMPOSITE[-2], (), f, ONE, t.Minimizes(best, F, C), point) for point in (y, inside))
    ),
    "projection_is_feasible": under(SET, (C, x)),
    "minimizer_is_feasible": under(CONSTRAINED, (f, best, C)),
    "obtuse_angle": under(SET, (C, x, y), (C, x, inside)),
    "mixture_is_feasible": under(SET, (C, mixture), (C, ((a, inside), (ONE - a, t.Proj(C, x))))),
    "average_is_feasible": under(SET, (C, j, ZERO, n + 1, rising, t.Proj(C, z(j)))),
    # Norms
    "square": under(NUMBERS, (a - b,), (u - v,)),
    "cauchy_schwarz": under(NUMBERS, (u, v), (a, b)),
    "cauchy_schwarz_squared": under(NUMBERS, (u, v)),
    "cauchy_schwarz_for_sums": under(
        NUMBERS,
        (total(j, ONE, n, s(j)), s(j + 1), z(j)),
        (total(j, ZERO, n, a), z(j + 1), z(j)),
        (total(j, m, n, ONE), ONE, s(j)),
    ),
    "triangle": under(NUMBERS, (u, v), (a, b)),
    "triangle_for_sums": under(NUMBERS, (j, ONE, n, z(j)), (j, ZERO, n, s(j))),
    "triangle_for_expectations": under(DRAWS, ((), s(draw(0))), (PAST, t.Inner(w, u))),
    "cauchy_schwarz_for_expectations": under(DRAWS, ((), s(draw(0)), s(draw(1))), (PAST, w, w + u)),
    "lyapunov": under(DRAWS, ((), t.Norm(s(draw(0))), THREE), (PAST, t.Norm(w), THREE * HALF)),
    "hoelder": under(NUMBERS, *((kind, u, v) for kind in ("any", "*", "1", "∞"))),
    "triangle_in_norm": under(NUMBERS, *((kind, u, v) for kind in ("any", "*", "1", "∞"))),
    # Matrices
    "quadratic_form": under(NUMBERS, (ge(A, a * t.Identity()), u), (eq(t.transposed(A), A), u)),
    "weighted_cauchy_schwarz": under(
        NUMBERS, *((t.transposed(A) * A + t.Identity(), u, v, is_dual) for is_dual in (False, True))
    ),
    "trace_form": under(NUMBERS, (ge(A, a * t.Identity()), t.transposed(A) * A), (ge(t.transposed(A) * A, A), A)),
    "by_quadratic_forms": under(
        NUMBERS, (ge(t.transposed(A) * A, 0), ZERO), (gt(t.transposed(A) * A + t.Identity(), 0), ONE)
    ),
    "eigenvalue_bound": under(NUMBERS, (A + t.transposed(A), u, False), (t.transposed(A) * A, u, True)),
    "form_bound": under(NUMBERS, (A, u), (-A, u)),
    "norm_of_product": under(NUMBERS, (A, A + t.Identity(), False, True), (A, A, True, False)),
    "weyl": under(
        NUMBERS,
        *(
            (t.Operation(f"{end} eigenvalue", (A + t.transposed(A),)), t.transposed(A) * A)
            for end in ("least", "largest")
        ),
    ),
    "weyl_for_singular_values": under(NUMBERS, (A, t.Identity(), False), (A, A + t.transposed(A), True)),
    "frobenius_bound": under(NUMBERS, (A,), (A + t.Identity(),)),
    "operator_norm": under(NUMBERS, (A, False, u), (A, True, u)),
    "squared_operator_norm": under(
        NUMBERS, (A * u, True, False), (A * u, True, True), (A * (A + t.transposed(A)), False, False)
    ),
    "norm_of_symmetric": under(NUMBERS, (a * a, A + t.transposed(A)), (TWO * a * a, A), (TWO, unit * t.Identity())),
    "matrix_powers": under(NUMBERS, (A, n, TWO), (t.transposed(A) * A + t.Identity(), -ONE, ONE), (A, ONE, -ONE)),
    "definite_is_invertible": under(NUMBERS, (A,), (t.transposed(A) * A + t.Identity(),)),
    "symmetric_power": under(NUMBERS, (t.Pow(A + t.transposed(A), n),)),
    # Signs
    "by_signs": under(
        NUMBERS,
        (gt(a * b + call("exp", c), 0), (ge(a, 0), gt(b, 0))),
        (le(call("min", a, b) / t.Pow(c, TWO), 0), (le(a, 0),)),
        (ge(call("log", a) * call("sqrt", b) + t.Pow(b, n), 0), (ge(a - 1, 0), ge(b, 0))),
    ),
    "factor_is_nonzero": under(NUMBERS, (a, b)),
    "product_of_range": under(NUMBERS, (RANGES[1], False), (MAYBE_EMPTY[1], True)),
    "indicator_at_most_one": under(NUMBERS, (le(a, b),)),
    # Numbers
    "product": under(NUMBERS, ((a, b), False), ((a, b, c), True)),
    "by_squares": under(NUMBERS, *ORDERED),
    "integer_gap": under(NUMBERS, (m, n), (m - 2, n * m)),
    "one_more_factor": under(NUMBERS, (a, n), (a, n - 1)),
    "power_of_larger_base": under(NUMBERS, (a, b, n), (a, b, HALF), (a * a, b * b, n - 1)),
    "power_of_small_base": under(NUMBERS, (a, n, m), (unit, n - 1, m - 2), (unit, n, HALF)),
    "power_of_large_base": under(NUMBERS, (a, n, m), (a, n - 1, m - 2), (a, n, HALF)),
    "power_below_exp": under(NUMBERS, (a, n), (a, n - 1), (a, HALF)),
    "power_is_subadditive": under(NUMBERS, (a, b * b, HALF), (a * a, b * b, TWO / THREE)),
    "exp_above_tangent": under(NUMBERS, (a,)),
    "euler": under(NUMBERS, (False,), (True,)),
    "exp_increases": under(NUMBERS, *ORDERED),
    "by_logarithms": under(NUMBERS, *ORDERED),
    "log_below_tangent": under(NUMBERS, (a,)),
    "log_increases": under(NUMBERS, *ORDERED),
    "extremum_bounds": under(NUMBERS, *EXTREMA),
    "extremum_attained": under(NUMBERS, *EXTREMA),
    # Ranges
    "split_range": under(NUMBERS, *((big, m + 1) for big in RANGES), *((big, m) for big in MAYBE_EMPTY)),
    "telescope": under(NUMBERS, (RANGES[0],), (MAYBE_EMPTY[0],), (total(j, m, n, z(j)),)),
    "shift_range": under(NUMBERS, *((big, by) for big in RANGES for by in (ONE, -n))),
    "reverse_range": under(NUMBERS, *((big,) for big in RANGES + MAYBE_EMPTY)),
    "swap_sums": under(NUMBERS, (total(j, ZERO, m, total(k, ONE, n, s(j) * z(j + k))),)),
    "swap_triangle": under(
        NUMBERS,
        *(
            (total(j, low, m, total(k, ONE, high, s(j) * z(j + k))),)
            for low, high in ((ZERO, j), (ONE, j), (ONE, j - 1), (TWO, j - 1))
        ),
    ),
    "extremum_of_range": under(NUMBERS, *((big, TWO) for big in RANGES[2:])),
    "term_of_sum": under(NUMBERS, (RANGES[0], TWO)),
    "only_term": under(NUMBERS, (total(j, ZERO, n, t.Cases(eq(j, m), s(j), ZERO)), m)),
    # Chance
    "known_through": under(DRAWS, *((t.Known(w, (Past(step),)), (Past(THREE),)) for step in (ONE, TWO))),
    "known_by_equation": under(DRAWS, (w, Var("w", Sort.VECTOR, (ONE,)) - a * z(draw(1)), (Past(TWO),))),
    "known_member": under(DRAWS, (s(draw(0)), (0,), PAST)),
    "earlier_past": under(DRAWS, (ONE, TWO), (ZERO, ZERO)),
    "before_draw": under(DRAWS, (ONE, drawn(1))),
    "other_draw": under(DRAWS, (drawn(0), drawn(1), 0)),
    "average": under(DRAWS, *((t.Expect(s(draw(1)) * z(draw(0)), given), drawn(1)) for given in ((), PAST))),
    "tower": under(
        DRAWS,
        (t.Expect(t.Inner(z(draw(0)), z(draw(1)))), z(draw(1)), PAST),
        (t.Expect(s(draw(1)) * s(draw(2) + draw(1)), PAST), s(draw(2) + draw(1)), (Past(TWO),)),
    ),
    "chances_add_up": under(DRAWS, (drawn(1),)),
    "sum_into_expectation": under(DRAWS, (total(j, ZERO, TWO, t.Expect(s(draw(j)), PAST)),)),
    "distribution": under(DRAWS, (drawn(1),)),
    "draw_in_range": under(DRAWS, (drawn(1), False), (drawn(1), True)),
    "independent_draws": under(BATCH, (j, t.Drawn(draw(1, j), ONE), PAST)),
    "orthogonal_increments": under(
        DRAWS,
        (total(j, ZERO, TWO, (draw(j) - 2) * z(j)), 0, ()),
        (total(j, ONE, TWO, (draw(j - 1) - 2) * s(j)), -1, ()),
        (total(j, ONE, TWO, (draw(j) - 2) * Var("w", Sort.VECTOR, (j,))), 0, PAST),
        (total(j, ZERO, TWO, (draw(0) - 2) * z(j)), 0, ()),
    ),
    "independent_terms": under(
        BATCH,
        (t.Independent(j, draw(1, j), PAST), total(j, ONE, THREE, s(draw(0, 0)) * z(draw(1, j))), z(draw(1, j) + j)),
        (t.Independent(j, draw(0, j)), total(j, ZERO, TWO, s(draw(0, j))), s(draw(0, j)) * j),
    ),
}
