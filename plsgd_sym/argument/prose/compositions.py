"""Functions that are defined through maps which have formulas, and their derivatives by the chain rule."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.terms import habits
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import free, is_abbreviation, map_children, symbol, symbols, without_spans, written_out


def composed(stated: Sequence[Supposition]) -> list[Supposition]:
    maps: list[h.Definition] = []
    functions: list[h.Definition] = []
    found = []
    for x in stated:
        rule = x.hypothesis
        if isinstance(rule, h.Definition) and isinstance(rule.target, t.Apply):
            point = rule.target.arg
            for inner in (inner for inner in reversed(maps) if symbol(inner.named) in symbols(rule)):
                rule = replace(rule, value=written_out(rule.value, inner))
            # A gradient is taken in the first argument, and the divergence of a mirror step may vary in its second.
            varied = {symbol(fn) for fn in habits.found(t.Fn, rule.value) if point in fn.index}
            for inner in (inner for inner in reversed(functions) if symbol(inner.named) in varied):
                rule = replace(rule, value=written_out(rule.value, inner))
            functions += [rule] * is_abbreviation(rule)
        elif isinstance(rule, h.Definition) and isinstance(rule.target, t.MapApply) and is_abbreviation(rule):
            maps += [rule] * (rule.target.sort is rule.value.sort is t.Sort.VECTOR)
        found.append(x if rule is x.hypothesis else replace(x, hypothesis=rule))
    return found


def derivatives(stated: Sequence[Supposition]) -> Iterator[Supposition]:
    """Of each function of a real that has a formula, as `φ(t) = f(x + t(y − x))` has."""
    for x in stated:
        match rule := x.hypothesis:
            case h.Definition((point,), t.Apply(t.Fn(name, ()), at), value, ()) if (
                at == point and at.sort is t.Sort.REAL
            ):
                with suppress(_NoRule, t.IllSorted):
                    slope = _derivative(without_spans(value), point)
                    yield replace(x, hypothesis=replace(rule, target=t.Apply(t.Fn(f"{name}'"), point), value=slope))


class _NoRule(Exception):
    pass


def _derivative(expr: t.Expr, var: t.Var) -> t.Expr:
    def of(part: t.Expr) -> t.Expr:
        return _derivative(part, var)

    if var not in free(expr):
        return t.zero_like(expr)
    match expr:
        case t.Var(index=()):
            return t.ONE
        case t.Add() | t.Sub() | t.Neg():
            return map_children(expr, of)
        case t.Mul(a, b) | t.Inner(a, b):
            return type(expr)(of(a), b) + type(expr)(a, of(b))
        case t.Div(a, b) if var not in free(b):
            return of(a) / b
        case t.Pow(t.Norm(a), t.TWO) if a.sort is t.Sort.VECTOR:
            return t.TWO * t.Inner(a, of(a))
        case t.Pow(a, t.TWO) if not isinstance(a, t.Norm) and a.sort in t.SCALARS:
            return t.TWO * a * of(a)
        case t.Apply(fn, a) if a.sort is t.Sort.VECTOR and var not in free(fn):
            return t.Inner(t.Grad(fn, a), of(a))
    raise _NoRule
