"""A worst case in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from plsgd_sym.best.facts import topics_of
from plsgd_sym.best.instances import LineFunction, Parabola, PlanePoint, Segment, Spiral, WorstInstance
from plsgd_sym.best.session import signed_sum, written
from plsgd_sym.best.signs import RegionSigns
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.tree import ONE, Expr, Fn, Rel, Sort, Text, Var
from plsgd_sym.terms.walk import fresh, symbol, symbols


def described(
    signs: RegionSigns, instance: WorstInstance, vectors: Mapping[Var, PlanePoint], goal: Rel
) -> Iterator[Text]:
    """One entry for each function, set, number and vector that the claim depends on."""
    topics = topics_of(signs.frame, goal)
    taken = signs.frame.taken | symbols(goal)
    letters = [Var(name, Sort.REAL) for name in "tsuz"]
    letter = next((x for x in letters if symbol(x) not in taken), fresh(letters[0], taken))
    maps = {x.fn for x in found(t.MapApply, goal, *signs.frame.scope.context)}
    for fn, each in instance.objects.items():
        yield from [_object(signs, fn, each, letter, fn in maps)] * (symbol(fn) in topics)
    yield from ((Rel("=", var, number),) for var, number in instance.numbers.items())
    for term in sorted((x for x in vectors if symbol(x) in topics), key=lambda x: (not x.index, x.name, repr(x.index))):
        x, y = (written(signs, signs.frame.scalar(c)) for c in vectors[term])
        yield (term, " = (", x, ", ", y, ")") if instance.is_planar else (term, " = ", x)


def _object(signs: RegionSigns, fn: Fn, each: LineFunction | Spiral | Segment, letter: Var, is_map: bool) -> Text:
    if isinstance(each, Spiral):
        return fn, " multiplies by the complex number with the parts ", each.factor.x, " and ", each.factor.y
    if isinstance(each, Segment):
        low, high = ("[", each.low) if each.low else ("(−∞",), (each.high, "]") if each.high else ("∞)",)
        return fn, " = ", *low, ", ", *high
    words: Text = (t.Apply(fn, letter), " = ")
    for piece, knot in zip(each.pieces, (*each.knots, None), strict=True):
        shown = _polynomial(signs, piece, letter, is_map)
        words += (shown, " for ", Rel("<=", letter, knot), ", then ") if knot else (shown,)
    return words


def _polynomial(signs: RegionSigns, piece: Parabola, letter: Var, is_map: bool) -> Expr:
    values = [(piece.a / 2, t.Pow(letter, t.TWO)), (piece.b, letter), (piece.c, ONE)]
    parts: list[tuple[bool, Expr]] = []
    for coefficient, power in [(piece.a, letter), (piece.b, ONE)] if is_map else values:
        if value := signs.frame.scalar(coefficient):
            is_negative = signs.looks(value, "<=")
            size = written(signs, -value if is_negative else value)
            top, bottom = (size.left, size.right) if isinstance(size, t.Div) else (size, None)
            term = top if power == ONE else power if top == ONE else top * power
            term = term / bottom if bottom else term
            parts.append((is_negative, term))
    return signed_sum(parts)
