"""Inner products, norms and matrices."""

from dataclasses import replace

from plsgd_sym.kernel.frame import Frame, oriented
from plsgd_sym.kernel.rules import Inference, insist, rule
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import invertible, over_range
from plsgd_sym.terms.tree import TWO, ZERO, Big, Expect, Expr, Inner, Norm, OtherNorm, Pow, Rel, Sort, Var, squared_norm
from plsgd_sym.theory.geometry import DUALS


@rule
def square(frame: Frame, x: Expr) -> Inference:
    return Inference(Rel(">=", squared_norm(x), ZERO))


@rule
def cauchy_schwarz(frame: Frame, u: Expr, v: Expr) -> Inference:
    return Inference(Rel("<=", Inner(u, v) if u.sort in t.ARRAYS else u * v, Norm(u) * Norm(v)))


@rule
def cauchy_schwarz_squared(frame: Frame, u: Expr, v: Expr) -> Inference:
    return Inference(Rel("<=", Pow(Inner(u, v), TWO), squared_norm(u) * squared_norm(v)))


@rule
def cauchy_schwarz_for_sums(frame: Frame, weights: Big, u: Expr, v: Expr) -> Inference:
    """Each of u and v has the variable of the sum of weights. If u is a number, v may be of any sort."""
    weight, product = weights.body, Inner(u, v) if u.sort in t.ARRAYS else u * v
    insist(weights.op == "sum" and weight.sort in t.SCALARS, "a sum of numbers is needed")
    whole, *each = (replace(weights, body=weight * x) for x in (product, squared_norm(u), squared_norm(v)))
    nonnegative = over_range(weights.var, weights.low, weights.high, Rel(">=", weight, ZERO))
    return Inference(Rel("<=", squared_norm(whole), each[0] * each[1]), [nonnegative])


@rule
def cauchy_schwarz_for_expectations(frame: Frame, given: t.Given, u: Expr, v: Expr) -> Inference:
    product = Inner(u, v) if u.sort in t.ARRAYS else u * v
    whole, *each = (Expect(x, given) for x in (product, squared_norm(u), squared_norm(v)))
    return Inference(Rel("<=", squared_norm(whole), each[0] * each[1]))


@rule
def lyapunov(frame: Frame, given: t.Given, x: Expr, order: Expr) -> Inference:
    insist(x.sort in t.SCALARS, "a number is needed")
    moment = Pow(Expect(Pow(x, order), given), t.ONE / order)
    premises = [Rel(">=", x, ZERO), Rel(">=", order, t.ONE), t.Known(order)]
    return Inference(Rel("<=", Expect(x, given), moment), premises, everywhere=True)


@rule
def hoelder(frame: Frame, kind: t.NormKind, u: Expr, v: Expr) -> Inference:
    insist(kind in DUALS, "this norm has no dual here")
    return Inference(Rel("<=", Inner(u, v), OtherNorm(kind, u) * OtherNorm(DUALS[kind], v)))


@rule
def triangle(frame: Frame, u: Expr, v: Expr) -> Inference:
    return Inference(Rel("<=", Norm(u + v), Norm(u) + Norm(v)))


@rule
def triangle_in_norm(frame: Frame, kind: t.NormKind, u: Expr, v: Expr) -> Inference:
    return Inference(Rel("<=", OtherNorm(kind, u + v), OtherNorm(kind, u) + OtherNorm(kind, v)))


@rule
def triangle_for_sums(frame: Frame, var: Var, low: Expr, high: Expr, x: Expr) -> Inference:
    return Inference(Rel("<=", Norm(Big("sum", var, low, high, x)), Big("sum", var, low, high, Norm(x))))


@rule
def triangle_for_expectations(frame: Frame, given: t.Given, x: Expr) -> Inference:
    return Inference(Rel("<=", Norm(Expect(x, given)), Expect(Norm(x), given)))


# ---- Matrices ----


def _form(matrix: Expr, x: Expr) -> Expr:
    insist(matrix.sort is Sort.MATRIX, "a matrix is needed")
    return Inner(x, matrix * x)


@rule
def quadratic_form(frame: Frame, order: Rel, x: Expr) -> Inference:
    difference, op = oriented(order)
    insist(op != "!=", "matrices that differ may agree at a vector")
    return Inference(Rel("=" if op == "=" else ">=", _form(difference, x), ZERO), [order])


@rule
def trace_form(frame: Frame, order: Rel, weights: Expr) -> Inference:
    """The weights are a sum of squares `x xᵀ`, and at each x the order gives its quadratic form."""
    difference, op = oriented(order)
    insist(op in (">", ">=") and difference.sort is weights.sort is Sort.MATRIX, "an order of matrices is needed")
    premises = [order, t.symmetric(weights), Rel(">=", weights, t.zero_like(weights))]
    return Inference(Rel(">=", Inner(difference, weights), ZERO), premises)


@rule
def weighted_cauchy_schwarz(frame: Frame, matrix: Expr, u: Expr, v: Expr, is_dual: bool) -> Inference:
    """An order says nothing of the part that is not symmetric, and that part would break the inequality."""
    first = t.Operation("weighted norm", (u, Pow(matrix, -t.ONE) if is_dual else matrix))
    product = Rel("<=", Inner(u, v if is_dual else matrix * v), first * t.Operation("weighted norm", (v, matrix)))
    is_positive = Rel(">" if is_dual else ">=", matrix, t.zero_like(matrix))
    return Inference(product, [is_positive, t.symmetric(matrix)])


@rule
def by_quadratic_forms(frame: Frame, order: Rel, margin: Expr) -> Inference:
    """A strict order needs a positive `margin`."""
    difference, op = oriented(order)
    insist(op in (">", ">="), "only an order follows from quadratic forms")
    x = frame.unused(Var("v", Sort.VECTOR), order, margin)
    at_each = t.Forall(x, Rel(">=", _form(difference, x), margin * squared_norm(x)))
    return Inference(order, [at_each, Rel(op, margin, ZERO)])


@rule
def eigenvalue_bound(frame: Frame, matrix: Expr, x: Expr, upper: bool) -> Inference:
    eigenvalue = t.Operation("largest eigenvalue" if upper else "least eigenvalue", (matrix,))
    bound = Rel("<=" if upper else ">=", _form(matrix, x), eigenvalue * squared_norm(x))
    return Inference(bound, [t.symmetric(matrix)])


@rule
def form_bound(frame: Frame, matrix: Expr, x: Expr) -> Inference:
    return Inference(Rel("<=", _form(matrix, x), OtherNorm("op", matrix) * squared_norm(x)))


@rule
def norm_of_product(frame: Frame, left: Expr, right: Expr, turn_left: bool, turn_right: bool) -> Inference:
    a, b = (t.transposed(x) if turn else x for x, turn in ((left, turn_left), (right, turn_right)))
    return Inference(Rel("<=", OtherNorm("op", a * b), OtherNorm("op", left) * OtherNorm("op", right)))


@rule
def weyl(frame: Frame, eigenvalue: t.Operation, other: Expr) -> Inference:
    insist(eigenvalue.name in ("least eigenvalue", "largest eigenvalue"), "an extreme eigenvalue is needed")
    distance = OtherNorm("op", eigenvalue.args[0] - other)
    return Inference(
        Rel("<=", eigenvalue, t.Operation(eigenvalue.name, (other,)) + distance),
        [t.symmetric(eigenvalue.args[0]), t.symmetric(other)],
    )


@rule
def weyl_for_singular_values(frame: Frame, matrix: Expr, other: Expr, transposed: bool) -> Inference:
    grams = (x * t.transposed(x) if transposed else t.transposed(x) * x for x in (matrix, other))
    own, others = (t.Call("sqrt", (t.Operation("least eigenvalue", (x,)),)) for x in grams)
    return Inference(Rel("<=", own, others + OtherNorm("op", matrix - other)))


@rule
def frobenius_bound(frame: Frame, matrix: Expr) -> Inference:
    return Inference(Rel("<=", OtherNorm("op", matrix), Norm(matrix)))


@rule
def operator_norm(frame: Frame, matrix: Expr, transposed: bool, x: Expr) -> Inference:
    """`x` may be a matrix too, in the norm of Frobenius."""
    insist(x.sort in t.ARRAYS, "a matrix acts on vectors and matrices")
    image = (t.transposed(matrix) if transposed else matrix) * x
    return Inference(Rel("<=", Norm(image), OtherNorm("op", matrix) * Norm(x)))


@rule
def squared_operator_norm(frame: Frame, product: t.Mul, on_the_left: bool, transposed: bool) -> Inference:
    """The same for either factor of a product, squared: a root would need the sign of what it is taken of."""
    acting, other = (product.left, product.right) if on_the_left else (product.right, product.left)
    insist(acting.sort is product.left.sort is Sort.MATRIX and other.sort in t.ARRAYS, "a matrix must act")
    size = OtherNorm("op", t.transposed(acting) if transposed else acting)
    return Inference(Rel("<=", t.squared_norm(product), t.Pow(size, t.TWO) * t.squared_norm(other)))


@rule
def norm_of_symmetric(frame: Frame, bound: Expr, matrix: Expr) -> Inference:
    insist(bound.sort in t.SCALARS, "a norm is bounded by a number")
    ends = (Rel("<=", side, bound * t.Identity()) for side in (matrix, -matrix))
    premises = [*ends, t.symmetric(matrix), Rel(">=", bound, ZERO)]
    return Inference(Rel("<=", OtherNorm("op", matrix), bound), premises)


@rule
def matrix_powers(frame: Frame, matrix: Expr, first: Expr, second: Expr) -> Inference:
    """By the side conditions, a negative power is of a regular matrix, and a fractional one of a semidefinite one."""
    insist(matrix.sort is Sort.MATRIX, "a matrix is needed")
    left, right = (matrix if exponent == t.ONE else Pow(matrix, exponent) for exponent in (first, second))
    return Inference(Rel("=", left * right, Pow(matrix, first + second)))


@rule
def definite_is_invertible(frame: Frame, matrix: Expr) -> Inference:
    """Where `⟨x, Ax⟩` is positive, Ax is not zero."""
    return Inference(invertible(matrix), [Rel(">", matrix, t.zero_like(matrix))])


@rule
def symmetric_power(frame: Frame, power: Pow) -> Inference:
    return Inference(t.symmetric(power), [t.symmetric(power.base)])
