"""The factors whose sign an inequality takes for granted: those that it carries along, and those that it divides by."""

from collections.abc import Iterator

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, relation, terms
from plsgd_sym.terms.tree import Expr, Prop
from plsgd_sym.terms.walk import free


def taken_positive(statement: Prop) -> list[Expr]:
    """No slip in one side makes a line follow from these signs, since it must stand on both or below a bar."""
    if not (rel := relation(statement)) or rel.op in ("=", "!=") or is_about_parameters(rel):
        return []
    left, right = list(terms(rel.left)), list(terms(rel.right))
    ours, theirs = (
        [y for x in own if x not in other for y in _parts(x)] for own, other in ((left, right), (right, left))
    )
    found = [x for x, is_below in (*ours, *theirs) if is_below or ((x, False) in ours and (x, False) in theirs)]
    return [x for x in dict.fromkeys(found) if free(x) and free(x) <= free(statement)]


def _parts(term: Expr, is_below: bool = False) -> Iterator[tuple[Expr, bool]]:
    """Its factors that are made of parameters, each with whether it is a divisor."""
    match term:
        case t.Mul(left, right) | t.Div(left, right):
            yield from _parts(left, is_below)
            yield from _parts(right, is_below != isinstance(term, t.Div))
        case t.Expect(inside) | t.Big("sum", body=inside) | t.Pow(inside, t.Num()):
            yield from () if isinstance(term, t.Pow) and term.exponent == t.TWO else _parts(inside, is_below)
        case _ if is_about_parameters(term):
            yield term, is_below
