"""Real numbers: products, roots, powers, exp, log, min and max."""

from collections.abc import Sequence
from fractions import Fraction

from plsgd_sym.kernel.frame import Frame
from plsgd_sym.kernel.rules import Inference, insist, rule
from plsgd_sym.terms.tree import ONE, ZERO, Call, Expr, Op, Pow, Rel, number
from plsgd_sym.terms.walk import is_integer, is_scalar


def _exp(x: Expr) -> Expr:
    return Call("exp", (x,))


def _log(x: Expr) -> Expr:
    return Call("log", (x,))


def _numbers(*terms: Expr) -> None:
    insist(all(map(is_scalar, terms)), "this holds of numbers, and not of matrices")


def _at_most(strict: bool) -> Op:
    return "<" if strict else "<="


@rule
def product(frame: Frame, factors: Sequence[Expr], strict: bool) -> Inference:
    _numbers(*factors)
    result: Expr = ONE
    for factor in factors:
        result *= factor
    return Inference(Rel(_at_most(strict), ZERO, result), [Rel(_at_most(strict), ZERO, x) for x in factors])


@rule
def by_squares(frame: Frame, a: Expr, b: Expr, strict: bool) -> Inference:
    _numbers(a, b)
    return Inference(Rel(_at_most(strict), a, b), [Rel(_at_most(strict), a * a, b * b), Rel(">=", b, ZERO)])


@rule
def integer_gap(frame: Frame, a: Expr, b: Expr) -> Inference:
    insist(is_integer(a - b), "only integers differ by at least 1")
    return Inference(Rel("<=", a + 1, b), [Rel("<", a, b)])


@rule
def one_more_factor(frame: Frame, base: Expr, exponent: Expr) -> Inference:
    _numbers(base)
    insist(is_integer(exponent), "a whole exponent is needed")
    return Inference(Rel("=", Pow(base, exponent), base * Pow(base, exponent - 1)), [Rel(">=", exponent, ONE)])


@rule
def power_of_larger_base(frame: Frame, a: Expr, b: Expr, exponent: Expr) -> Inference:
    _numbers(a, b)
    premises = [Rel(">=", a, ZERO), Rel("<=", a, b), Rel(">=", exponent, ZERO)]
    return Inference(Rel("<=", Pow(a, exponent), Pow(b, exponent)), premises)


@rule
def power_of_small_base(frame: Frame, base: Expr, larger: Expr, smaller: Expr) -> Inference:
    premises = [Rel(">=", base, ZERO), Rel("<=", base, ONE), Rel(">=", larger, smaller)]
    return Inference(Rel("<=", Pow(base, larger), Pow(base, smaller)), premises)


@rule
def power_of_large_base(frame: Frame, base: Expr, larger: Expr, smaller: Expr) -> Inference:
    return Inference(
        Rel(">=", Pow(base, larger), Pow(base, smaller)), [Rel(">=", base, ONE), Rel(">=", larger, smaller)]
    )


@rule
def power_below_exp(frame: Frame, base: Expr, exponent: Expr) -> Inference:
    premises = [Rel(">=", base, ZERO), Rel(">=", exponent, ZERO)]
    return Inference(Rel("<=", Pow(base, exponent), _exp((base - 1) * exponent)), premises)


@rule
def power_is_subadditive(frame: Frame, a: Expr, b: Expr, exponent: Expr) -> Inference:
    _numbers(a, b)
    premises = [Rel(">=", a, ZERO), Rel(">=", b, ZERO), Rel(">", exponent, ZERO), Rel("<=", exponent, ONE)]
    return Inference(Rel("<=", Pow(a + b, exponent), Pow(a, exponent) + Pow(b, exponent)), premises)


@rule
def exp_above_tangent(frame: Frame, x: Expr) -> Inference:
    return Inference(Rel(">=", _exp(x), x + 1))


@rule
def euler(frame: Frame, upper: bool) -> Inference:
    return Inference(Rel("<" if upper else ">", _exp(ONE), number(Fraction(27183 if upper else 27182, 10_000))))


@rule
def exp_increases(frame: Frame, a: Expr, b: Expr, strict: bool) -> Inference:
    return Inference(Rel(_at_most(strict), _exp(a), _exp(b)), [Rel(_at_most(strict), a, b)])


@rule
def by_logarithms(frame: Frame, a: Expr, b: Expr, strict: bool) -> Inference:
    return Inference(Rel(_at_most(strict), a, b), [Rel(_at_most(strict), _log(a), _log(b))])


@rule
def log_below_tangent(frame: Frame, x: Expr) -> Inference:
    return Inference(Rel("<=", _log(x), x - 1))


@rule
def log_increases(frame: Frame, a: Expr, b: Expr, strict: bool) -> Inference:
    return Inference(Rel(_at_most(strict), _log(a), _log(b)), [Rel(_at_most(strict), a, b)])


def _extremum(extremum: Call, place: int) -> Op:
    """How a minimum or maximum compares with its arguments."""
    insist(extremum.name in ("min", "max") and 0 <= place < len(extremum.args), "a minimum or a maximum is needed")
    return "<=" if extremum.name == "min" else ">="


@rule
def extremum_bounds(frame: Frame, extremum: Call, place: int) -> Inference:
    return Inference(Rel(_extremum(extremum, place), extremum, extremum.args[place]))


@rule
def extremum_attained(frame: Frame, extremum: Call, place: int) -> Inference:
    op, chosen = _extremum(extremum, place), extremum.args[place]
    return Inference(Rel("=", extremum, chosen), [Rel(op, chosen, other) for other in extremum.args])
