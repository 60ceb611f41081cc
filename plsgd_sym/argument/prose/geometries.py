"""The words after the name of a class that say in which norm, relative to what, or where it holds."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.standing import Supposition, as_fallback
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation import norms, regions
from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.tokens import Kind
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
_OPENS_WITH_RESPECT = re.compile(r"\W*(?:relative to|with respect to|w\.r\.t|in the [^.,;]*norm|относительно)")
_REGION = re.compile(
    rf"{_GAP}\b(?:on|over|inside|within|in|на) {_NOUNS}"
    r"(?:([ⒻⓍⓈⓋ])|(?P<words>ball|neighbou?rhood|level set)\b(?! [ⒻⓍⓈⓋ]))"
)
_ANY_SET = re.compile(
    r"\b(?:every|each|any|all|some|an?) (?:[\w-]+ ){0,3}(?:(?:sub)?set|ball|region|neighbou?rhood)s? (§)"
)


def geometry_after(reading: SentenceReading, end: int, survey: Census) -> Geometry:
    """Where the words restrict the class in a way that is not understood, no point is known to be in its region."""
    is_general = any(x.scope.vocabulary.has_general_norm for x in reading.spots.values())
    geometry, unread = Geometry("any" if is_general else None), Geometry(inside=_nowhere)
    opening = _RESPECT.match(reading.marked) if _OPENS_WITH_RESPECT.match(reading.marked) else None
    if (found := _RESPECT.match(reading.marked, end) or opening) and found[1]:
        # "Smooth in x" names the variable.
        is_variable = " in " in found[0] and "norm" not in found[0] + reading.marked[found.end() :][:5]
        geometry = _measured_by(reading.at(found.start(1)), survey) or (geometry if is_variable else unread)
    elif found and not is_general and "euclid" not in found[0]:
        return unread
    inside = None if geometry is unread else region_after(reading, end, survey)
    return geometry if inside is None else unread if inside is _nowhere else replace(geometry, inside=inside)


def region_after(reading: SentenceReading, end: int, survey: Census) -> Callable[[Expr], Prop] | None:
    """The condition that the words there put on points, if any."""
    if not (found := _REGION.match(reading.marked, end)):
        return None
    if found["words"]:
        return _nowhere
    occurrence = reading.at(found.start(1))
    if inside := regions.region(occurrence.parser(), occurrence.head):
        return partial(_sorted, inside, survey)
    # A letter that names no set of the document is the space itself.
    is_a_letter = [x.kind is not Kind.GROUP and (is_space(x) or not x.has_scripts) for x in occurrence.head] == [True]
    is_a_set = not is_a_letter and found[1] != "Ⓥ" and not any(x.kind is Kind.COMMA for x in occurrence.head)
    picked = (reading.at(x.start(1)) for x in _ANY_SET.finditer(reading.passage.sentence.text))
    is_a_set |= any([x.value for x in other.head[:1]] == [x.value for x in occurrence.head[:1]] for other in picked)
    return _nowhere if is_a_set else None


def _sorted(inside: Callable[[Expr], Prop], survey: Census, point: Expr) -> Prop:
    return survey.as_in_claims(inside(point))


def _measured_by(occurrence: Occurrence, survey: Census) -> Geometry | None:
    if occurrence.functions:
        return Geometry(reference=occurrence.functions[0])
    found = norms.named(occurrence.parser(), occurrence.head)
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
    return t.OpaqueProp("", "a condition that is not understood")


def in_geometry(supposition: Supposition, geometry: Geometry, survey: Census) -> Iterator[Supposition]:
    """On a set, a step whose points are not shown to lie there is conditional on the class as a whole."""
    stated = supposition.hypothesis
    assert isinstance(stated, h.Property)
    guard = geometry.inside and geometry.inside(t.ZeroVector())
    is_of_a_map = stated.kind == "Lipschitz" and _is_a_map(stated.fn, survey)
    if supposition.is_denied:
        yield from [supposition] * (not is_of_a_map)
        return
    is_unknown = isinstance(guard, t.OpaqueProp)
    for x in () if is_unknown else _lipschitz(stated, geometry) if is_of_a_map else restated(stated, geometry):
        yield replace(supposition, hypothesis=replace(x, span=stated.span, guessed=True))
    is_on_a_set = is_unknown or isinstance(guard, t.Member)
    if is_on_a_set and replace(geometry, inside=None) == Geometry() and not is_of_a_map:
        yield as_fallback(supposition)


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


def symmetry_of_spectra(*trees: t.Node) -> Iterator[h.Hypothesis]:
    """Eigenvalues and weighted norms are those of a symmetric matrix, which a text may not trouble to say."""
    for use in (x for x in habits.found(t.Operation, *trees) if x.name.endswith(("eigenvalue", "weighted norm"))):
        if isinstance(matrix := use.args[-1], Var | t.MapApply):
            yield h.Assumption((), t.symmetric(matrix), span=use.span, guessed=True)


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
