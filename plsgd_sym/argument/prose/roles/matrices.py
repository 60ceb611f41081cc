"""Matrices that words call a Jacobian, symmetric or definite."""

import re
from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.argument.prose.geometries import region_after
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    Limited,
    as_far_as_said,
    as_in_claims,
    if_that_is_all,
    rule,
    symbol_at,
    value_at,
)
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation.directives.spaces import jacobian, symmetric
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Sort, Var
from plsgd_sym.terms.walk import fresh, symbol, symbols
from plsgd_sym.theory.geometry import Geometry, lipschitz_map


@rule(
    r"(?P<fn>Ⓕ)(?=(?:[^.]{0,80}?|[^.Ⓕ]*?)"
    r"(?<!approximate )(?<!estimated )\bjacobian(?: matrix)?(?: is)?(?: denoted)?(?: by)? (?P<value>[ⒻⓍ]))",
    r"(?P<fn>Ⓕ)(?=[^.Ⓕ]*(?P<value>[ⒻⓍ]) (?:be|is|denotes?) its jacobian)",
    r"\bjacobian(?: matrix)? (?P<value>[ⒻⓍ]) of (?P<fn>[ⒻⓋⓈⓍ])",
    r"(?P<value>[ⒻⓍ])(?=[^.]{0,20}\bjacobian(?: matrix)? of (?P<fn>Ⓕ))",
)
def _jacobian(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    named = reading.at(match.start("value")).functions
    for fn in (fn for fn in reading.at(match.start("fn")).functions if named and symbol(fn) in survey.maps):
        yield from jacobian(named[0], fn)


_IN_ANOTHER_NORM = re.compile(r"(?<!operator )(?<!spectral )(?<!frobenius )\bnorm|entr|\brow|column")
_NOT_SYMMETRIC = re.compile(r"\b(?:not (?:\w+ ){0,2}|non-? ?|a)symmetric")
_KIND_OF_MATRIX = (
    r"(?P<kind>(?:symmetric|positive[- ](?:semi-?)?definite)(?:,? (?:and )?(?:symmetric|positive[- ]"
    r"(?:semi-?)?definite))?)"
)


@rule(
    r"(?P<subjects>[ⓍⓈⓋ](?:(?:,|,? and) [ⓍⓈⓋ])*(?= be| are)|[ⓍⓈⓋⒻ])"
    rf" (?:is|be|are) (?:an? )?(?:\w+ )?{_KIND_OF_MATRIX}",
    r"(?P<subjects>[ⓍⓈⓋ]) (?:is|be) (?:an? )?(?P<kind>diagonal)(?: matrix)?(?=\s*(?:[,.;:]|$)| (?:and|with) )",
    rf"(?<!case )\bwith (?P<subjects>[ⓍⓈⓋ]) {_KIND_OF_MATRIX}",
    rf"{_KIND_OF_MATRIX} (?:(?!and|or|if|but)\w+ )?(?P<subjects>[ⓍⓈⓋ](?:(?<=matrices .),? and [ⓍⓈⓋ])?)",
)
def _symmetric(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    start, end = match.span("subjects")
    if "symmetric" not in match["kind"] and _NOT_SYMMETRIC.search(reading.marked):
        return
    for part in (x for spot, x in reading.spots.items() if start <= spot.offset < end):
        listed = (survey.terms.get(key) for key in part.subjects[1:] if not key[1])
        for matrix in (as_in_claims(part, survey), *listed):
            if isinstance(matrix, Var) and matrix.sort is Sort.MATRIX and (letters := letters_of(matrix)) is not None:
                yield from (as_far_as_said(x, reading, match) for x in symmetric(letters, matrix, match["kind"]))
        calls = (x for x in found(t.MapApply, *survey.trees) if x.sort is Sort.MATRIX and x.fn in part.functions)
        if call := next(calls, None):
            point = fresh(Var("x", call.arg.sort), symbols(call.fn))
            yield from symmetric((*index_letters(call.fn), point), replace(call, arg=point), match["kind"])


@rule(
    r"(?P<subject>Ⓢ) (?:be|is|denotes?) the (?:(?P<least>smallest|least|minimum)|largest|greatest|"
    r"maximum) eigenvalue of (?P<of>[ⓈⓍ])(?! [ⓈⓍ])"
)
def _extreme_eigenvalue(
    reading: SentenceReading, match: re.Match[str], survey: Census
) -> Iterator[Hypothesis | Limited]:
    named, matrix = symbol_at(reading, match, survey), symbol_at(reading, match, survey, "of")
    if (
        named
        and matrix
        and matrix.sort is Sort.MATRIX
        and named.index == matrix.index
        and (letters := letters_of(named)) is not None
    ):
        value = t.Operation("least eigenvalue" if match["least"] else "largest eigenvalue", (matrix,))
        yield if_that_is_all(h.Definition(letters, named, value), reading, match)


@rule(
    r"(?:\b(?<!of )the jacobian|(?P<fn>Ⓕ)) (?:is|"
    r"be) (?P<value>Ⓢ)-lipschitz(?: continuous)?(?P<norm> in (?:the )?(?:operator|"
    r"spectral) norm)?"
)
def _lipschitz(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    """Of a map to matrices. A bound in the Frobenius norm gives this one too."""
    maps = dict.fromkeys(x.fn for x in found(t.MapApply, *survey.trees) if x.sort is Sort.MATRIX and not x.fn.index)
    named = [x for x in maps if x in (reading.at(match.start("fn")).functions if match["fn"] else survey.jacobians)]
    constant, inside = value_at(reading, match), region_after(reading, match.end(), survey)
    if len(named) == 1 and constant and not survey.vocabulary.has_general_norm:
        stated = lipschitz_map((), named[0], constant, Geometry(inside=inside), Sort.MATRIX)
        yield from [h.Assumption((), t.Rel(">", constant, t.ZERO))] * (isinstance(constant, Var) and not constant.index)
        yield Limited(stated) if _IN_ANOTHER_NORM.search(reading.marked, match.end()) else stated
