"""Terms that go up by a fixed step, or by a fixed factor, as a letter goes up by one."""

from fractions import Fraction

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Expr, Var
from plsgd_sym.terms.walk import symbol, symbols


def ratio_of(term: Expr, letter: Var) -> Expr | None:
    """None unless it is geometric in the letter."""
    match term:
        case t.Pow(base, exponent) if not _has(base, letter) and (slope := _slope(exponent, letter)):
            power = base if abs(slope) == 1 else t.Pow(base, t.number(abs(slope)))
            return power if slope > 0 else t.ONE / power
        case t.Mul(left, right) | t.Div(left, right):
            first, second = (ratio_of(x, letter) if _has(x, letter) else t.ONE for x in (left, right))
            if not first or not second or first == second == t.ONE:
                return None
            if second == t.ONE:
                return first
            return second if first == t.ONE and isinstance(term, t.Mul) else type(term)(first, second)
    return None


def _slope(term: Expr, letter: Var) -> Fraction | None:
    match term:
        case _ if not _has(term, letter):
            return Fraction(0)
        case Var(index=()):
            return Fraction(1)
        case t.Add(left, right) | t.Sub(left, right):
            first, second = _slope(left, letter), _slope(right, letter)
            return None if first is None or second is None else first + second * (1 if isinstance(term, t.Add) else -1)
        case t.Neg(inner):
            return (slope := _slope(inner, letter)) and -slope
        case t.Mul(t.Num(factor), inner):
            return (slope := _slope(inner, letter)) and slope * factor
        case t.Div(inner, t.Num(divisor)) if divisor:
            return (slope := _slope(inner, letter)) and slope / divisor
    return None


def _has(term: Expr, letter: Var) -> bool:
    return symbol(letter) in symbols(term)
