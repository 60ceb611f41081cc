"""Bounds that words put on a norm, a distance or a spectrum."""

import re
from collections.abc import Iterator

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    ANY,
    AT_LEAST,
    AT_MOST,
    Limited,
    at_its_points,
    rule,
    term_at,
    value_at,
)
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.notation.tokens import Kind, Unreadable, split
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Expr, Rel, Sort
from plsgd_sym.terms.walk import is_scalar

# What may be said of it before its size.
_KIND = (
    r"(?:,? (?:is|be|are|an?|real|symmetric|positive|(?:semi-?)?definite|diagonal|matrix|matrices|vectors?|and)\b)*,?"
)
_NORM = r"(?:(?P<kind>euclidean|spectral|operator|frobenius|dual) )?norm"
_IN_NORM = rf"(?: in (?:the )?{_NORM})"
_SUBJECT, _BOUND = rf"(?P<subject>{ANY})", r"(?P<value>Ⓢ)(?! (?:times|plus|per)\b)"
_IS_BOUNDED = r" (?:is|are|be)(?: assumed to be)?(?: uniformly| almost surely)? bounded"
_IS_SYMMETRIC = re.compile(r"(?!.*(?:\bnot\b|non-?symm)).*\b(?:symmetric|hessian|kernel|gram matrix|covariance)")


@rule(
    rf"{_SUBJECT}{_IS_BOUNDED}{_IN_NORM} by {_BOUND}",
    rf"(?P<subject>[ⓋⒼ]){_IS_BOUNDED} by {_BOUND}{_IN_NORM}?",
    rf"{_SUBJECT}{_KIND} (?:has|have|with) (?:an? )?{_NORM} {AT_MOST} {_BOUND}",
    rf"\bthe {_NORM} of (?:the (?:[a-z]+ ){{1,2}})?{_SUBJECT} (?:is |be )?{AT_MOST} {_BOUND}",
    rf"{_SUBJECT} (?:deviates?|differs?) from (?P<other>{ANY}) by {AT_MOST} {_BOUND}{_IN_NORM}?",
    rf"(?P<subject>Ⓥ) (?:is|lies|be) within (?:distance )?{_BOUND} of (?P<other>[ⓋⒼ])",
    may_be_argued=True,
)
def _size(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    term, bound = term_at(reading, match, survey), value_at(reading, match)
    if term and match.groupdict().get("other"):
        other = term_at(reading, match, survey, "other")
        term = term - other if other and not t.unlike(term, other) else None
    if term and bound and is_scalar(bound) and (size := _measured(term, match.groupdict().get("kind"), survey)):
        yield at_its_points(Rel("<=", size, bound), reading)


def _measured(term: Expr, kind: str | None, survey: Census) -> Expr | None:
    """None where the words leave the norm open."""
    match term.sort, kind:
        case Sort.MATRIX, "spectral" | "operator":
            return t.OtherNorm("op", term)
        case Sort.VECTOR, "dual":
            return t.OtherNorm("*", term) if survey.vocabulary.has_general_norm else None
        case (Sort.VECTOR, "euclidean" | None) | (Sort.MATRIX, "frobenius"):
            return None if survey.vocabulary.has_general_norm and not kind else t.Norm(term)
    return None


@rule(
    rf"{_SUBJECT}{_KIND} (?:has|have|with|(?:all of )?whose|and (?:that )?(?:all )?its) (?:all )?(?:its )?"
    r"(?:eigenvalues|spectrum) (?:(?:lie|lies|are|is|contained) )*"
    rf"(?:in (?:the interval )?(?P<interval>{ANY})|between (?P<low>Ⓢ) and (?P<high>Ⓢ))",
    rf"\b(?:the|all) eigenvalues of {_SUBJECT} (?:all )?(?:lie|are) "
    rf"(?:in (?:the interval )?(?P<interval>{ANY})|between (?P<low>Ⓢ) and (?P<high>Ⓢ))",
    *(
        pattern
        for end, words, order in (("low", "smallest|least", AT_LEAST), ("high", "largest|greatest", AT_MOST))
        for pattern in (
            rf"\bthe (?:{words}) eigenvalue of {_SUBJECT} (?:is|be) {order} (?P<{end}>Ⓢ)",
            rf"{_SUBJECT}{_KIND} (?:has|with|whose|"
            rf"(?:that )?its) (?:{words}) eigenvalue (?:is )?(?:{order} )?(?P<{end}>Ⓢ)",
        )
    ),
    may_be_argued=True,
)
def _spectrum(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    """Eigenvalues bound the quadratic form only of a symmetric matrix."""
    matrix = term_at(reading, match, survey)
    low, high = _ends(reading, match) or (value_at(reading, match, "low"), value_at(reading, match, "high"))
    if matrix and matrix.sort is Sort.MATRIX:
        orders = [(low * t.Identity(), matrix)] if low else []
        orders += [(matrix, high * t.Identity())] if high else []
        for stated in (at_its_points(Rel("<=", *sides, of_matrices=True), reading) for sides in orders):
            yield stated if isinstance(stated, Limited) or _IS_SYMMETRIC.match(reading.marked) else Limited(stated)


def _ends(reading: SentenceReading, match: re.Match[str]) -> tuple[Expr, Expr] | None:
    interval = reading.at(match.start("interval")) if match.groupdict().get("interval") else None
    if not interval or [x.kind for x in interval.head] != [Kind.GROUP]:
        return None
    parser = interval.parser()
    try:
        low, high = map(parser.side, split(interval.head[0].body, Kind.COMMA))
    except (Unreadable, ValueError):
        return None
    return low, high
