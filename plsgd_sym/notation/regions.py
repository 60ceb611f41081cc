"""Sets of points: those that have a name, and balls."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from plsgd_sym.notation import branches, calls
from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, split
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import core
from plsgd_sym.terms.tree import Expr, Prop
from plsgd_sym.terms.walk import replaced, substitute, without_spans

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser

_POINT = t.Var(r"\jmath", t.Sort.VECTOR)


def region(parser: Parser, atoms: list[Scripted]) -> Callable[[Expr], Prop] | None:
    """What it takes for a point to lie in it."""
    defined = parser.vocabulary.usage.regions
    is_name = len(atoms) == 1 and atoms[0].kind is Kind.NAME
    try:
        definition = defined.get(resolve(atoms[0], parser.vocabulary, {}).symbol) if is_name else None
        if definition and (inside := _described(type(parser)(definition[0], parser.vocabulary), definition[2])):
            own = _index(type(parser)(definition[0], parser.vocabulary), definition[1])
            moved = {old: new for old, new in zip(own, _index(parser, atoms[0]), strict=True) if old != new}
            letters = {old: new for old, new in moved.items() if isinstance(old, t.Var) and not old.index}
            # The point comes in last, since the same letter may index it.
            at = substitute(without_spans(inside(_POINT)), letters) if len(letters) == len(moved) else None
            return (lambda point: replaced(at, _POINT, without_spans(point))) if at else None
        if named := calls.set_named(parser, atoms):
            return lambda point: t.Member(point, named)
        return _described(parser, atoms)
    except Unreadable:
        return None


def _index(parser: Parser, name: Scripted) -> list[Expr]:
    return [parser.expression(x, name) for x in resolve(name, parser.vocabulary, parser.bound).index]


def condition_of(atoms: list[Scripted]) -> tuple[Scripted, list[Scripted]] | None:
    """The letter and the one inequality of `{x : …}` or `{x ∈ R^d | …}`."""
    inside = atoms[0].body if len(atoms) == 1 and atoms[0].is_(Kind.GROUP, "{") and not atoms[0].has_scripts else []
    head, *rest = max(split(inside, Kind.COLON), split(inside, Kind.BAR), key=len)
    is_any_point = len(head) == 1 or (len(head) == 3 and head[1].value == "in" and is_space(head[2]))
    signs = [x.value for part in rest for x in part if x.kind in (Kind.RELATION, Kind.COMMA)]
    return (head[0], rest[0]) if is_any_point and len(rest) == 1 and signs in (["<="], ["<"]) else None


def _described(parser: Parser, atoms: list[Scripted]) -> Callable[[Expr], Prop] | None:
    if condition := condition_of(atoms):
        letter = t.Var(resolve(condition[0], parser.vocabulary, {}).name, t.Sort.VECTOR)
        with parser.binding(letter.name, letter.sort):
            test = branches.test_of(parser, condition[1], atoms[0])
        return (lambda point: replaced(test, letter, point)) if test else None
    centre, radius = ball(parser, atoms) or (None, None)
    length = partial(t.OtherNorm, "any") if parser.vocabulary.has_general_norm else t.Norm
    return (lambda point: t.Rel("<=", length(t.Sub(point, centre)), radius)) if centre and radius else None


def ball(parser: Parser, atoms: list[Scripted]) -> tuple[Expr, Expr] | None:
    """The centre and radius of `B(x, r)` or `B_r(x)`, which is closed."""
    if len(atoms) != 2 or core(atoms[0].value) != "B" or not atoms[1].is_(Kind.GROUP, "(", "["):
        return None
    parts = [*split(atoms[1].body, Kind.COMMA), *filter(None, [atoms[0].sub])]
    is_plain = len(parts) == 2 and not atoms[0].sup and not atoms[1].has_scripts
    return (parser.expression(parts[0], atoms[1]), parser.expression(parts[1], atoms[1])) if is_plain else None
