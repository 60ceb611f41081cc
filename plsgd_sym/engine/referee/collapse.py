"""A false line often forces the method to stand still, and then any bound follows from it."""

from collections.abc import Iterator
from itertools import islice

from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_general, is_plain_point, relation
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Expr, Prop, Rel
from plsgd_sym.terms.walk import children, free, is_vector


def vanishing(question: Question, among: Context) -> Iterator[Question]:
    """Whether some of its hypotheses and premises make a length in its statement zero."""
    context = tuple(x for x in question.context if x in among or x not in question.remarks | question.borrowed)
    premises = tuple(x for x in question.premises if x in among)
    for length in islice(dict.fromkeys(_lengths(question.statement)), tuning.LENGTHS_TESTED):
        yield Question(Rel("<=", length, t.ZERO), context, premises, remarks=question.remarks).briefly()


def _lengths(statement: Prop) -> Iterator[Expr]:
    """Those that it changes first. Nobody writes one that is known to be zero, except to say so."""
    rel = relation(statement)
    if rel and t.ZERO not in (rel.left, rel.right):
        lengths = [x for side in (rel.right, rel.left) for x in _outside_operators(side) if _is_of_any_step(x)]
        yield from sorted(lengths, key=lengths.count)


def _outside_operators(term: t.Node) -> Iterator[Expr]:
    match term:
        case t.Pow(t.Norm(vector), t.TWO) | t.Norm(vector) if is_vector(vector) and isinstance(term, Expr):
            yield term
        case t.Add() | t.Sub() | t.Mul() | t.Div() | t.Neg():
            yield from (x for part in children(term) for x in _outside_operators(part))


def _is_of_any_step(length: Expr) -> bool:
    """At the start, or at the optimum, much is zero."""
    return any(is_general(x) or (isinstance(x, t.Var) and is_plain_point(x)) for x in free(length))
