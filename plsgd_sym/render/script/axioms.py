"""What the script does with each rule of the kernel, and what it calls an instance of an axiom."""

from plsgd_sym.kernel import ProofStep
from plsgd_sym.render.script.code import Unsupported
from plsgd_sym.terms.printer import plain
from plsgd_sym.theory.classes import INEQUALITIES
from plsgd_sym.theory.entry import Operand

# The checker has a line or a law of its own for these.
CHECKED = frozenset(
    """antisymmetry assumption by_signs by_squares cases class_by_inequality combination distribution euler expectation
    hypothesis induction inner_product joint_induction lemma modus_ponens specialise square symmetry
    termwise tower""".split()  # noqa: SIM905
)
# These conclude no equation or inequality. The checker works out what is known when, and takes the rest as given.
GRANTED = frozenset(
    """average_is_feasible balancing_subgradient before_draw bounded_by_minimum differentiable_by_formula earlier_past
    implied_class independent_draws inherited_class known_by_equation known_member known_through minimizer_is_feasible
    mixture_is_feasible other_draw projection_is_feasible subgradient_at_minimum
    subgradient_at_prox""".split()  # noqa: SIM905
)
# An instance of these is given, once the equations and inequalities that it requires are checked.
AXIOMS = {
    "inequality": "an inequality of a class",
    "greatest_lower_bound": "the infimum is the greatest lower bound",
    "infimum_attained": "the infimum is the value at a minimizer",
    "least_value": "no value is below that at a minimizer",
    "stationary": "the gradient vanishes at a minimizer",
    "first_order_optimality": "no feasible direction descends from a minimizer",
    "composite_optimality": "no feasible direction descends from a minimizer of a sum with a convex part",
    "along_segment": "the mean value theorem along a segment",
    "sum_of_members": "the members of a mean add up to a multiple of it",
    "obtuse_angle": "a projection makes an obtuse angle with each point of the set",
    "jensen": "Jensen's inequality",
    "jensen_for_sums": "Jensen's inequality",
    "jensen_for_expectations": "Jensen's inequality",
    "cauchy_schwarz": "the Cauchy-Schwarz inequality",
    "cauchy_schwarz_squared": "the Cauchy-Schwarz inequality",
    "cauchy_schwarz_for_sums": "the Cauchy-Schwarz inequality",
    "cauchy_schwarz_for_expectations": "the Cauchy-Schwarz inequality",
    "lyapunov": "Lyapunov's inequality",
    "hoelder": "Hölder's inequality",
    "triangle": "the triangle inequality",
    "triangle_in_norm": "the triangle inequality",
    "triangle_for_sums": "the triangle inequality",
    "triangle_for_expectations": "the triangle inequality",
    "telescope": "the sum telescopes",
    "split_range": "the range is split in two",
    "shift_range": "the index is shifted",
    "reverse_range": "the range is reversed",
    "swap_sums": "the sums are swapped",
    "swap_triangle": "the sums are swapped",
    "extremum_of_range": "a term lies between the minimum and the maximum",
    "term_of_sum": "a sum of terms that are not negative is at least one of them",
    "only_term": "all other terms of the sum vanish",
    "independent_terms": "independent terms have no covariance",
    "orthogonal_increments": "the increments of a martingale are orthogonal",
    "gradient_by_formula": "the chain rule",
    "constant_is_positive": "the constant of a class is positive",
    "apart": "points that differ are some way apart",
    "extremum_bounds": "each term lies between the minimum and the maximum",
    "congruence": "equal terms may stand for each other",
    "absurd": "anything follows from a contradiction",
    "product": "a product has the sign of its factors",
    "product_of_range": "a product has the sign of its factors",
    "factor_is_nonzero": "no factor vanishes unless the product does",
    "nonzero": "points that are some way apart differ",
    "indicator_at_most_one": "an indicator is at most 1",
    "integer_gap": "integers that differ do so by at least 1",
    "extremum_attained": "the least term is the minimum, and the greatest the maximum",
    "one_more_factor": "a power has one more factor than the one before",
    "power_of_larger_base": "a power grows with its base",
    "power_of_small_base": "the powers of a base of at most 1 decrease",
    "power_of_large_base": "the powers of a base of at least 1 increase",
    "power_below_exp": "a power is below the exponential",
    "power_is_subadditive": "a power of at most 1 of a sum is at most the sum of the powers",
    "exp_above_tangent": "the exponential lies above its tangent",
    "exp_increases": "the exponential increases",
    "log_below_tangent": "the logarithm lies below its tangent",
    "log_increases": "the logarithm increases",
    "by_logarithms": "numbers are ordered as their logarithms are",
    "quadratic_form": "matrices are ordered by their quadratic forms",
    "weighted_cauchy_schwarz": "Cauchy-Schwarz in the norm of a symmetric positive matrix, and with its dual",
    "trace_form": "the trace of a product of positive semidefinite matrices is not negative",
    "by_quadratic_forms": "matrices are ordered by their quadratic forms",
    "eigenvalue_bound": "a quadratic form lies between the extreme eigenvalues",
    "form_bound": "the operator norm bounds the quadratic form",
    "norm_of_product": "the norm of a product is at most the product of the norms",
    "weyl": "an extreme eigenvalue moves by at most the operator norm of the change",
    "weyl_for_singular_values": "the least singular value moves by at most the operator norm of the change",
    "frobenius_bound": "the operator norm is at most that of Frobenius",
    "operator_norm": "the operator norm bounds the image",
    "squared_operator_norm": "the operator norm bounds the image",
    "norm_of_symmetric": "the norm of a symmetric matrix is its largest eigenvalue in size",
    "matrix_powers": "the exponents of a matrix add up",
    "definite_is_invertible": "a positive definite matrix is invertible",
    "symmetric_power": "a power of a symmetric matrix is symmetric",
    "average": "the mean over a draw",
    "draw_in_range": "a draw lies in its range",
    "chances_add_up": "the chances of a draw add up to 1",
    "sum_into_expectation": "an expectation is linear",
}


def insist_on_known(step: ProofStep) -> None:
    """A rule of inference must not pass for an axiom because nobody has listed it."""
    if step.rule not in CHECKED and step.rule not in GRANTED and step.rule not in AXIOMS:
        raise Unsupported(f"the script does not know the rule {step.rule}")


def words_for(step: ProofStep) -> str:
    insist_on_known(step)
    if step.rule != "inequality":
        return AXIOMS.get(step.rule, step.rule.replace("_", " "))
    name, fn, _, arguments = step.args
    entry, remaining = INEQUALITIES[name], iter(map(plain, arguments))
    points, slope = [], ""
    for site, point in zip(entry.sites, remaining, strict=False):
        points.append(point)
        slope = next(remaining) if site is Operand.SLOPE else slope
    return entry.words.format(*points, f=plain(fn), slope=slope)
