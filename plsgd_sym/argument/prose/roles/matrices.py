"""Matrices that words call a Jacobian, symmetric or definite."""

import re
from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    Limited,
    as_far_as_said,
    as_in_claims,
    rule,
)
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation.directives.spaces import jacobian, symmetric
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Sort, Var
from plsgd_sym.terms.walk import fresh, symbol, symbols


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
