"""Sums and products taken apart, and put together as an author would write them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors
from plsgd_sym.terms.tree import Expr, Node, Sort
from plsgd_sym.terms.walk import is_vector, subtrees


def is_sum(node: Node | None) -> bool:
    return isinstance(node, t.Add | t.Sub | t.Neg)


def signed_terms(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, t.Add | t.Sub):
        yield from signed_terms(expr.left)
    if isinstance(expr, t.Add):
        yield from signed_terms(expr.right)
    elif isinstance(expr, t.Sub | t.Neg):
        yield from map(t.Neg, signed_terms(expr.right if isinstance(expr, t.Sub) else expr.arg))
    else:
        yield expr


def product(parts: Sequence[Expr]) -> Expr:
    kept = [part for part in parts if part != t.ONE]
    return reduce(t.Mul, kept) if kept else t.ONE


def is_coefficient(expr: Node) -> bool:
    """Whether it is built from numbers and scalar symbols alone."""
    return not any(is_vector(n) or isinstance(n, t.Inf | t.Expect | t.Big | t.Fn) for n in subtrees(expr))


def coefficient_and_rest(term: Expr) -> tuple[Expr, Expr]:
    parts = factors(term)
    return product([p for p in parts if is_coefficient(p)]), product([p for p in parts if not is_coefficient(p)])


def is_natural(expr: Node) -> bool:
    return isinstance(expr, t.Var) and expr.sort is Sort.NATURAL


def has_rate(statement: Node) -> bool:
    """Whether something is raised to the power of a step, so that a proof will probably need induction."""
    return any(is_natural(v) for n in subtrees(statement) if isinstance(n, t.Pow) for v in subtrees(n.exponent))


def shifted(expr: Expr, by: int) -> Expr | None:
    """`k+1` shifted by -1 is `k`. None if that gives a negative number."""
    match expr:
        case t.Num(value):
            return t.number(value + by) if value + by >= 0 else None
        case t.Add(base, t.Num(value)):
            offset = value + by
        case t.Sub(base, t.Num(value)):
            offset = by - value
        case _:
            base, offset = expr, Fraction(by)
    return t.Add(base, t.number(offset)) if offset > 0 else t.Sub(base, t.number(-offset)) if offset else base


def times_number(term: Expr, ratio: Fraction) -> Expr:
    """The ratio is merged with the numbers that the term's first factor has."""
    if isinstance(term, t.Mul):
        head = times_number(term.left, ratio)
        return term.right if head == t.ONE else t.Mul(head, term.right)
    if not isinstance(term, t.Div | t.Num) and (is_sum(term) or not is_coefficient(term)):
        return _times(times_number(t.ONE, ratio), term)
    top, bottom = (term.left, term.right) if isinstance(term, t.Div) else (term, t.ONE)
    (above, top_rest), (below, bottom_rest) = _number_and_rest(top), _number_and_rest(bottom)
    value = ratio * above / below if below else ratio
    top = product([t.number(value.numerator), *top_rest])
    bottom = product([t.number(value.denominator), *bottom_rest])
    return top if bottom == t.ONE else t.Div(top, bottom)


def _number_and_rest(expr: Expr) -> tuple[Fraction, list[Expr]]:
    first, *rest = factors(expr)
    return (first.value, rest) if isinstance(first, t.Num) else (Fraction(1), [first, *rest])


def times(term: Expr, factor: Expr) -> Expr:
    match term:
        case t.Mul():
            return t.Mul(times(term.left, factor), term.right)
        case t.Div():
            return t.Div(times(term.left, factor), term.right)
        case t.Num():
            return _times(term, factor)
    return _times(factor, term)


def over(term: Expr, factor: Expr) -> Expr:
    match term:
        case t.Mul():
            return t.Mul(over(term.left, factor), term.right)
        case t.Div():
            return t.Div(term.left, product([*factors(term.right), factor]))
    return t.Div(term, factor) if is_coefficient(term) and not is_sum(term) else t.Mul(t.Div(t.ONE, factor), term)


def _times(a: Expr, b: Expr) -> Expr:
    return b if a == t.ONE else t.Mul(a, b)


def negated_head(expr: Expr) -> Expr:
    """The sum with the sign of its first term changed."""
    if isinstance(expr, t.Add | t.Sub):
        return replace(expr, left=negated_head(expr.left), span=None)
    return expr.arg if isinstance(expr, t.Neg) else t.Neg(expr)
