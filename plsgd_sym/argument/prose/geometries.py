"""The words after the name of a class that say in which norm, relative to what, or where it holds."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from plsgd_sym.argument.prose.extents import Reach, Supposition
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation import norms, regions
from plsgd_sym.notation.parser import Parser
from plsgd_sym.terms import habits
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_plain_point, ordered
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Expr, Prop, Var
from plsgd_sym.terms.walk import free, substitute, symbol, symbols
from plsgd_sym.theory.geometry import Geometry, lipschitz_map, restated

_GAP = r"(?:[^.,;:ⒻⒼⓍⓋ]{0,40}?)"
_NOUNS = r"(?:the |a |an |this )?(?:[\w-]+ ){0,3}?"
_RESPECT = re.compile(
    rf"{_GAP}\b(?:relative(?:ly)? to|with respect to|w\.r\.t\.?|in(?= the [^.,;]*norm| [ⓍⓈ][- ]norm| Ⓧ)|относительно) "
    rf"{_NOUNS}(?:([ⒻⓍⓈ])|(?P<words>norm\b(?! [ⓍⓈ])))"
)
_REGION = re.compile(
    rf"{_GAP}\b(?:on|over|inside|within|in|на) {_NOUNS}"
    r"(?:([ⒻⓍⓈⓋ])|(?P<words>ball|neighbou?rhood|level set)\b(?! [ⒻⓍⓈⓋ]))"
)


def geometry_after(reading: SentenceReading, end: int, survey: Census) -> Geometry | None:
    """None if the words restrict the class in a way that is not understood."""
    is_general = any(x.scope.vocabulary.has_general_norm for x in reading.spots.values())
    geometry: Geometry | None = Geometry("any" if is_general else None)
    if (found := _RESPECT.match(reading.marked, end)) and found[1]:
        geometry = _measured_by(reading.at(found.start(1)), survey) or (geometry if " in " in found[0] else None)
    elif found and not is_general and "euclid" not in found[0]:
        return None
    if geometry and (found := _REGION.match(reading.marked, end)):
        if found["words"]:
            return None
        occurrence = reading.at(found.start(1))
        inside = regions.region(_parser(occurrence), occurrence.head)
        return replace(geometry, inside=inside and partial(_sorted, inside, survey))
    return geometry


def _parser(occurrence: Occurrence) -> Parser:
    return Parser(occurrence.place.cut.places, occurrence.scope.vocabulary)


def _sorted(inside: Callable[[Expr], Prop], survey: Census, point: Expr) -> Prop:
    return survey.as_in_claims(inside(point))


def _measured_by(occurrence: Occurrence, survey: Census) -> Geometry | None:
    if occurrence.functions:
        return Geometry(reference=occurrence.functions[0])
    found = norms.named(_parser(occurrence), occurrence.head)
    return found and replace(found, weights=found.weights and survey.as_in_claims(found.weights))


def guards_of(statement: Prop, beside: Sequence[h.Hypothesis]) -> Callable[[Expr], Prop] | None:
    """The condition on its points under which an inequality is stated, in its formula or in its sentence."""
    points = {x for x in free(statement) if is_plain_point(x)}
    own = h.unguarded(statement)[0]
    ranges = [x.statement for x in beside if isinstance(x, h.Assumption) and not x.forall and x.statement != statement]
    for guard in (*own, *ranges):
        if bounded := sorted((x for x in free(guard) & points if isinstance(x, Var)), key=repr):
            is_of_one = len(bounded) == 1 and guard != h.unguarded(statement)[1]
            return (lambda x: substitute(guard, {bounded[0]: x})) if is_of_one else _nowhere  # noqa: B023
    return None


def _nowhere(point: Expr) -> Prop:
    return t.OpaqueProp("", "a condition on several points")


def in_geometry(supposition: Supposition, geometry: Geometry, survey: Census) -> Iterator[Supposition]:
    """On a set, a step whose points are not shown to lie there is conditional on the class as a whole."""
    stated = supposition.hypothesis
    assert isinstance(stated, h.Property)
    guard = geometry.inside and geometry.inside(t.ZeroVector())
    is_domain = stated.kind == "convex" and isinstance(guard, t.Member)
    is_of_a_map = stated.kind == "Lipschitz" and _is_a_map(stated.fn, survey)
    if supposition.is_denied or is_domain:
        if not is_of_a_map:
            yield supposition
    elif not isinstance(guard, t.OpaqueProp):
        for x in _lipschitz(stated, geometry) if is_of_a_map else restated(stated, geometry):
            yield replace(supposition, hypothesis=replace(x, span=stated.span, guessed=True))
        if isinstance(guard, t.Member) and replace(geometry, inside=None) == Geometry() and not is_of_a_map:
            yield replace(supposition, reach=Reach.LOCAL, end=-1, lingers=True, is_fallback=True)


def _is_a_map(fn: t.Fn, survey: Census) -> bool:
    key = symbol(fn)
    return key in survey.maps and not any(key == symbol(other) for x in survey.taken_at.values() for other in x)


def _lipschitz(stated: h.Property, geometry: Geometry) -> Iterator[h.Hypothesis]:
    """Of a map, in the Euclidean norm only."""
    if stated.constant and replace(geometry, inside=None) == Geometry():
        yield h.Assumption(tuple(index_letters(stated.constant)), t.Rel(">", stated.constant, t.ZERO))
        yield lipschitz_map(stated.forall, stated.fn, stated.constant, geometry)


def least_eigenvalue(stated: h.Hypothesis, survey: Census) -> Iterator[h.Hypothesis]:
    """That a matrix is positive definite, in the other way in which the text writes that."""
    sides = ordered(stated.says) if isinstance(stated.says, t.Rel) and stated.says.op in "<>" else None
    if sides and sides[1].sort is t.Sort.MATRIX and sides[0] in (t.ZERO, t.zero_like(sides[1])):
        eigenvalue = t.Operation("least eigenvalue", (sides[1],))
        if eigenvalue in habits.found(t.Operation, *survey.trees):
            yield replace(stated, statement=t.Rel(">", eigenvalue, t.ZERO))  # type: ignore[call-arg]


def solved(stated: h.Hypothesis, survey: Census) -> h.Hypothesis:
    """`P d_k = −g_k` defines d_k, where the text inverts P."""
    match stated.says and h.unguarded(stated.says)[1]:
        case t.Rel("=", t.Mul(Var(sort=t.Sort.MATRIX) as matrix, Var(sort=t.Sort.VECTOR) as unknown), right):
            inverse, letters = t.Pow(matrix, t.Neg(t.ONE)), letters_of(unknown)
            is_open = (
                letters
                and set(letters) == set(stated.forall)
                and symbol(unknown) not in survey.defined | symbols(right)
            )
            if letters and is_open and symbol(matrix) in survey.inverted and not survey.taken_at.get(symbol(unknown)):
                return h.Definition(letters, unknown, inverse * right, span=stated.span, guessed=stated.guessed)
    return stated
