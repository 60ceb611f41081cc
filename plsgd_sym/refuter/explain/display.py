"""Numbers, functions, sets and maps as text with formulas in it."""

from __future__ import annotations

from decimal import Context as Rounding
from functools import reduce

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.numbers import Number, Surd, Value, bits, enclose, fraction, sign
from plsgd_sym.refuter.exact.objects import Box, Operator, Separable
from plsgd_sym.refuter.exact.piecewise import Piece, Piecewise
from plsgd_sym.refuter.generate.formulas import add, multiply, negated, subtract
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.texts import joined
from plsgd_sym.terms.walk import map_children


def is_short(x: Number) -> bool:
    if isinstance(x, Surd):
        return len(x.radicals) < 3 and all(map(is_short, (x.a, x.b, x.r)))
    return type(x) is mpq and bits(x) <= tuning.FRACTION_BITS


def number_tree(x: Number) -> t.Expr:
    """Exact if it `is_short`."""
    if isinstance(x, Surd) and is_short(x):
        return add(number_tree(x.a), scaled(x.b, t.Call("sqrt", (number_tree(x.r),))))
    return t.Num(fraction(x)) if is_short(x) else t.Opaque(_decimal(x), "a rounded number")


def _decimal(x: Number) -> str:
    near = fraction(enclose(x).low)
    return str(Rounding(tuning.DIGITS).divide(near.numerator, near.denominator)).lower().replace("+", "")


def scaled(factor: Number, term: t.Expr) -> t.Expr:
    """`3t/2` rather than `(3/2)t`."""
    if type(factor) is not mpq or not is_short(factor) or factor.denominator == 1:
        return multiply(number_tree(factor), term)
    size = t.Div(multiply(t.number(abs(int(factor.numerator))), term), t.number(int(factor.denominator)))
    return size if factor > 0 else negated(size)


def readable(text: t.Text) -> t.Text:
    """Writes signs and fractions as an author would, where the trees have them inside numbers."""
    return tuple(part if isinstance(part, str) else _readable(part) for part in text)


def _readable(node: t.Node) -> t.Node:
    match node:
        case t.Num() if node.value < 0:
            return t.Neg(_spelt(t.Num(-node.value)))
        case t.Num() if node.value.denominator > 1:
            return t.Div(t.number(node.value.numerator), t.number(node.value.denominator))
        case t.Mul(left=t.Num() as factor) if factor.value < 0:
            return t.Neg(_spelt(multiply(t.Num(-factor.value), node.right)))
    return map_children(node, _readable)


def _spelt(expr: t.Expr) -> t.Expr:
    found = _readable(expr)
    assert isinstance(found, t.Expr)
    return found


def value_text(value: Value) -> t.Text:
    if type(value) is tuple:
        return value_text(value[0]) if len(value) == 1 else ("(", *joined(map(value_text, value)), ")")
    return (number_tree(value),) if is_short(value) else (f"about {_decimal(value)}",)


def equation(name: t.Expr, value: Value) -> t.Text:
    text = value_text(value)
    if isinstance(text[0], t.Expr):
        return (t.Rel("=", name, text[0]),)
    return (name, " = " if text[0] == "(" else " is ", *text)


def vector_tree(value: Value, basis: str) -> t.Expr:
    if type(value) is not tuple or len(value) == 1:
        return number_tree(value[0] if type(value) is tuple else value)
    return reduce(add, (scaled(c, t.Var(basis, t.Sort.VECTOR, (t.number(n),))) for n, c in enumerate(value, 1)))


def coordinates(letter: str, dimension: int) -> list[t.Var]:
    return [t.Var(letter, t.Sort.REAL, (t.number(n + 1),) if dimension > 1 else ()) for n in range(dimension)]


def _without_constant(piece: Piece, x: t.Expr) -> tuple[t.Expr, Number]:
    a, b, c = piece
    if not sign(a):
        return scaled(b, x), c
    return scaled(a / 2, t.Pow(add(x, number_tree(b / a)), t.TWO)), c - b * b / (2 * a)


def _formula(curve: Piecewise, x: t.Expr) -> tuple[t.Expr, Number] | None:
    """One formula for the whole curve, with its constant term apart."""
    if not curve.knots:
        return _without_constant(curve.pieces[0], x)
    if len(curve.knots) > 1 or sign(curve.pieces[0][0] - curve.pieces[1][0]):
        return None
    knot = curve.knots[0]
    half_jump = (curve.right_slope(knot) - curve.left_slope(knot)) / 2
    a, b, c = ((p + q) / 2 for p, q in zip(*curve.pieces, strict=True))
    smooth, constant = _without_constant((a, b, c), x)
    return add(smooth, scaled(half_jump, t.Norm(subtract(x, number_tree(knot)), single_bars=True))), constant


def _by_pieces(name: t.Expr, curve: Piecewise, x: t.Expr) -> t.Text:
    value: t.Expr = t.ZERO
    for piece, _, end in reversed(list(curve.spans())):
        term, constant = _without_constant(piece, x)
        own = add(term, number_tree(constant))
        value = own if end is None else t.Cases(t.Rel("<=", x, number_tree(end)), own, value)
    return (t.Rel("=", name, value),)


def function_text(fn: t.Fn, function: Separable, letter: str) -> t.Text:
    xs = coordinates(letter, len(function.parts))
    name = t.Apply(fn, t.Var(letter, t.Sort.VECTOR))
    if len(xs) == 1 and _formula(function.parts[0], xs[0]) is None:
        return _by_pieces(name, function.parts[0], xs[0])
    total, constant, named = t.ZERO, mpq(0), []
    formula: t.Expr = total
    for n, (part, x) in enumerate(zip(function.parts, xs, strict=True), 1):
        if found := _formula(part, x):
            formula, constant = add(formula, found[0]), constant + found[1]
        else:
            term = t.Apply(t.Fn("\\varphi", (t.number(n),)), x)
            formula = add(formula, term)
            named.append(_by_pieces(term, part, x))
    return joined([(t.Rel("=", name, add(formula, number_tree(constant))),), *named], ", where ")


def box_text(fn: t.Fn, box: Box) -> t.Text:
    sides = [
        (
            *(("(−∞",) if low is None else ("[", number_tree(low))),
            ", ",
            *(("∞)",) if high is None else (number_tree(high), "]")),
        )
        for low, high in box.sides
    ]
    return (fn, " = ", *joined(sides, " × "))


def operator_text(fn: t.Fn, operator: Operator, letter: str, linear: bool) -> t.Text:
    xs = coordinates(letter, len(operator.centre))
    moved = [subtract(x, number_tree(c)) for x, c in zip(xs, operator.centre, strict=True)]
    rows = [reduce(add, map(scaled, row, moved)) for row in operator.matrix]
    for n, part in enumerate(operator.bend.parts if operator.bend else ()):
        width = number_tree(part.steepness)
        rows[n] = add(rows[n], t.Call("max", (negated(width), t.Call("min", (moved[n], width)))))
    x = t.Var(letter, t.Sort.VECTOR)
    name = t.Var(fn.name, t.Sort.MATRIX, fn.index, style=fn.style) * x if linear else t.MapApply(fn, x)
    return (t.Rel("=", name, rows[0]),) if len(rows) == 1 else (name, " = (", *joined((row,) for row in rows), ")")
