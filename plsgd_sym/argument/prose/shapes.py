"""Recognises the inequalities that define function classes, however their terms are arranged."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_optimum, is_plain_point, ordered
from plsgd_sym.terms.tree import Expr, Fn, Rel, Sort, Var
from plsgd_sym.terms.walk import is_vector, kinds
from plsgd_sym.theory.geometry import DUALS


@dataclass(frozen=True)
class ClassShape:
    fn: Fn
    kind: str
    # The constant of the class is `factor` times `letter`.
    letter: Var | None
    factor: Fraction
    # Its points are arbitrary, as in a definition, rather than iterates, as in a proof.
    is_generic: bool
    # That in which it measures the distance of its points, unless that is Euclidean.
    norm: t.NormKind | None = None


@dataclass(frozen=True)
class _Monomial:
    factor: Fraction = Fraction(1)
    powers: tuple[tuple[Var, int], ...] = ()

    def times(self, other: "_Monomial", power: int = 1) -> "_Monomial":
        powers = Counter(dict(self.powers))
        powers.update({letter: power * exponent for letter, exponent in other.powers})
        return _Monomial(self.factor * other.factor**power, tuple((v, n) for v, n in powers.items() if n))


_Terms = dict[Expr, _Monomial]
_ONE, _MINUS = _Monomial(), _Monomial(Fraction(-1))


def shape_of(rel: Rel) -> ClassShape | None:
    if not (sides := ordered(rel)):
        return None
    terms: _Terms = {}
    if not (_collect(sides[1], _ONE, terms) and _collect(sides[0], _MINUS, terms)):
        return None
    shape = _lipschitz(terms) or _tangent(terms) or _polyak(terms)
    if not shape or t.OtherNorm not in kinds(rel):
        return shape
    norms: list[t.Norm | t.OtherNorm] = [*found(t.Norm, rel), *found(t.OtherNorm, rel)]
    of_points, of_slopes = (
        {getattr(x, "kind", "2") for x in norms if is_vector(x.arg) and (t.Grad in kinds(x)) == is_slope}
        for is_slope in (False, True)
    )
    norm = next((kind for kind in DUALS if of_points == {kind} and of_slopes <= {DUALS[kind]}), None)
    return replace(shape, norm=norm) if norm else None


def _monomial(expr: Expr) -> _Monomial | None:
    match expr:
        case t.Num(value) if value:
            return _Monomial(value)
        case Var(sort=Sort.REAL, index=()):
            return _Monomial(Fraction(1), ((expr, 1),))
        case t.Mul(left, right) | t.Div(left, right) if (a := _monomial(left)) and (b := _monomial(right)):
            return a.times(b, 1 if isinstance(expr, t.Mul) else -1)
        case t.Pow(base, t.TWO) if a := _monomial(base):
            return a.times(a)
    return None


def _collect(expr: Expr, scale: _Monomial, terms: _Terms) -> bool:
    """Adds the terms of `scale * expr`. False if one occurs twice, which it does in no definition."""
    match expr:
        case t.ZERO:
            return True
        case t.Add(left, right):
            return _collect(left, scale, terms) and _collect(right, scale, terms)
        case t.Sub(left, right):
            return _collect(left, scale, terms) and _collect(right, scale.times(_MINUS), terms)
        case t.Neg(arg):
            return _collect(arg, scale.times(_MINUS), terms)
        case t.Mul(left, right) if factor := _monomial(left):
            return _collect(right, scale.times(factor), terms)
        case t.Mul(left, right) | t.Div(left, right) if factor := _monomial(right):
            return _collect(left, scale.times(factor, 1 if isinstance(expr, t.Mul) else -1), terms)
    is_new = expr not in terms
    terms[expr] = scale
    return is_new


def _shape(fn: Fn, kind: str, constant: _Monomial, points: list[Expr], power: int = 1) -> ClassShape | None:
    if len(constant.powers) != 1 or constant.powers[0][1] != power or constant.factor <= 0:
        return None
    if power != 1 and constant.factor != 1:
        return None
    return ClassShape(fn, kind, constant.powers[0][0], constant.factor, all(map(_is_arbitrary, points)))


def _is_arbitrary(point: Expr) -> bool:
    numbered = isinstance(point, Var) and bool(point.index) and all(isinstance(i, t.Num) for i in point.index)
    return is_plain_point(point) or numbered


def _distance(term: Expr, power: int) -> tuple[Expr, Expr] | None:
    """The two things whose distance, to this power, the term is."""
    if power == 2:
        return _distance(term.base, 1) if isinstance(term, t.Pow) and term.exponent == t.TWO else None
    return (
        (term.arg.left, term.arg.right)
        if isinstance(term, t.Norm | t.OtherNorm) and isinstance(term.arg, t.Sub)
        else None
    )


def _lipschitz(terms: _Terms) -> ClassShape | None:
    if len(terms) != 2:
        return None
    (small, below), (large, above) = sorted(terms.items(), key=lambda pair: pair[1].factor)
    for power in (1, 2):
        values, points = _distance(small, power), _distance(large, power)
        match values:
            case (t.Grad(fn, x), t.Grad(other, y)) | (t.Apply(fn, x), t.Apply(other, y)):
                if fn == other and points and {x, y} == set(points):
                    kind: str = "smooth" if isinstance(values[0], t.Grad) else "Lipschitz"
                    return _shape(fn, kind, above.times(below.times(_MINUS), -1), [x, y], power)
    return None


def _tangent(terms: _Terms) -> ClassShape | None:
    """A function against its tangent plane, with or without a square."""
    slopes = [term for term in terms if isinstance(term, t.Inner)]
    if len(slopes) != 1 or len(terms) not in (3, 4):
        return None
    match slopes[0]:
        case t.Inner(t.Grad(fn, x), t.Sub(a, b)) | t.Inner(t.Sub(a, b), t.Grad(fn, x)) if x in (a, b):
            y = b if x == a else a
        case _:
            return None
    at_x, at_y = terms.get(t.Apply(fn, x)), terms.get(t.Apply(fn, y))
    slope = terms[slopes[0]].times(_ONE if x == b else _MINUS)
    if not at_y or not (at_x == slope == at_y.times(_MINUS)):
        return None
    squares = [scale for term, scale in terms.items() if set(_distance(term, 2) or ()) == {x, y}]
    if len(terms) == 3:
        return (
            ClassShape(fn, "convex", None, Fraction(1), _is_arbitrary(x) and _is_arbitrary(y))
            if at_y.factor > 0
            else None
        )
    if not squares:
        return None
    constant = squares[0].times(slope, -1).times(_Monomial(Fraction(2)))
    return _shape(fn, "strongly convex" if at_y.factor > 0 else "smooth", constant, [x, y])


def _polyak(terms: _Terms) -> ClassShape | None:
    for term, scale in terms.items():
        match term:
            case t.Pow(t.Norm(t.Grad(fn, x)), t.TWO) if len(terms) == 3 and scale.factor > 0:
                least = [
                    size
                    for other, size in terms.items()
                    if other == t.Inf(fn) or (isinstance(other, t.Apply) and other.fn == fn and is_optimum(other.arg))
                ]
                if least and terms.get(t.Apply(fn, x)) == least[0].times(_MINUS):
                    return _shape(fn, "PL", least[0].times(scale, -1).times(_Monomial(Fraction(1, 2))), [x])
    return None
