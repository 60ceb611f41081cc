"""What words say of a map: where it is zero, that it expands nothing, that it projects."""

import re
from collections.abc import Iterator

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    ANY,
    IS,
    Limited,
    as_far_as_said,
    if_that_is_all,
    rule,
    set_at,
    symbol_at,
)
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Rel, Sort, Var
from plsgd_sym.terms.walk import symbol
from plsgd_sym.theory.geometry import Geometry, lipschitz_map


@rule(
    r"\b(?:the|a|its) (?:unique )?(?:zero|root) (?P<subject>Ⓥ) of (?:(?!of )[a-z]+ ){0,3}(?P<fn>Ⓕ)",
    r"(?P<subject>Ⓥ) (?:is|be) (?:the|a) (?:unique )?(?:zero|root) of (?:(?!of )[a-z]+ ){0,3}(?P<fn>Ⓕ)",
)
def _zero(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    point, fn = symbol_at(reading, match, survey), reading.at(match.start("fn")).functions[0]
    if point and symbol(fn) in survey.maps:
        yield h.Assumption((), Rel("=", t.MapApply(fn, point), t.ZeroVector()))


@rule(
    r"(?P<fn>Ⓕ) (?:is|be) (?:an? )?(?P<firmly>firmly )?non-?expansive",
    r"\ba non-?expansive (?:map|mapping|operator) (?P<fn>Ⓕ)",
)
def _nonexpansive(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    for fn in (x for x in reading.at(match.start("fn")).functions[:1] if symbol(x) in survey.maps - survey.defined):
        letters = tuple(index_letters(fn))
        said: list[Hypothesis] = [lipschitz_map(letters, fn, t.ONE, Geometry())]
        said += [h.Property(letters, fn, "co-coercive", t.ONE)] * bool(match.groupdict().get("firmly"))
        yield from (as_far_as_said(x, reading, match) for x in said if not survey.vocabulary.has_general_norm)


_PROJECTION = rf"the (?:euclidean |orthogonal )?projection(?: operator)? on(?:to)? (?:the set )?(?P<region>{ANY})"


@rule(
    rf"(?P<map>{ANY}){IS} {_PROJECTION}",
    rf"denote {_PROJECTION} by (?P<map>{ANY})",
    rf"by (?P<map>{ANY}) {_PROJECTION}",
)
def _projection(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    """By a letter that does not name its set."""
    region, x = set_at(reading, match), Var("x", Sort.VECTOR)
    for fn in map(survey.terms.get, reading.at(match.start("map")).subjects[:1]):
        if region and isinstance(fn, t.Fn) and symbol(fn) in survey.maps - survey.defined and not fn.index:
            yield if_that_is_all(h.Definition((x,), t.MapApply(fn, x), t.Proj(region, x)), reading, match)
