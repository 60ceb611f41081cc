"""Sets that words describe: a ball, and the points that lie in a set."""

import re
from collections.abc import Iterator
from itertools import permutations

from plsgd_sym.argument.prose.memberships import worded_ranges
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    ANY,
    APPOSED,
    Limited,
    as_in_claims,
    if_that_is_all,
    rule,
    set_at,
    subjects_at,
    symbol_at,
    value_at,
)
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation import regions
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_general
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Rel, Sort, Var
from plsgd_sym.terms.walk import fresh, symbols


@rule(
    rf"(?P<region>{ANY}) (?:(?:be|is) (?:(?!whose)[^.,ⒻⓋⓍ]){{0,80}} )?contain(?:s|ing) (?:an?|the) "
    r"(?:(?:[a-z]+ ){0,2}(?:point|vector|minimi[sz]er|solution|optimum|comparator) )?(?P<subject>[ⓋⓈ])"
)
def _contained(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    point, region = symbol_at(reading, match, survey), set_at(reading, match)
    if point and region and not point.index:
        yield h.Assumption((), t.Member(point, region))


_POINTS = r"(?P<subjects>Ⓥ(?:(?:,|,? and)(?: the (?:[a-z]+ ){0,2}[a-z]+)? Ⓥ)*)"


@rule(
    rf"{_POINTS},? (?:all |both )?(?:(?:is|are) (?:known|assumed) to )?(?:(?:lies?|lying|remains?|stays?|is|are|be) "
    r"(?:both |all |still |contained )?(?:in|inside)|belong(?:s|ing)? to|(?:is|are|be) (?:an?y? )?(?:point|member|"
    r"element)s? "
    rf"(?:of|in)) {APPOSED}(?P<region>{ANY})",
    may_be_argued=True,
)
def _members(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    holder = reading.at(match.start("region"))
    inside = regions.region(holder.parser(), holder.head)
    is_a_range = any(x.start == match.start() for x in worded_ranges(reading))
    for point in (as_in_claims(x, survey) for x in subjects_at(reading, match)) if inside and not is_a_range else ():
        if inside and point and (letters := letters_of(point) if is_general(point) else ()) is not None:
            yield h.Assumption(letters, survey.as_in_claims(inside(point)))


_BALL = r"(?P<open>open )?(?:closed )?(?:euclidean )?ball"
_RADIUS = r"(?:of |with )?radius (?P<value>Ⓢ)"
_CENTRE = r"(?:around|about|(?:of |with )?cent(?:e?red|er|re)(?: at)?) (?:the (?:[a-z]+ ){1,2})?(?P<centre>Ⓥ)"


@rule(
    *(
        rf"{named} {first},? (?:and )?{second}"
        for named in (rf"(?P<region>[ⓈⓍ]) (?:for|be|is|denotes?) the {_BALL}", rf"the {_BALL} (?P<region>[ⓈⓍ])")
        for first, second in permutations((_RADIUS, _CENTRE))
    )
)
def _ball(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    region, radius, centre = set_at(reading, match), value_at(reading, match), value_at(reading, match, "centre")
    if region and radius and centre and not index_letters(centre) and not survey.vocabulary.has_general_norm:
        x = fresh(Var("x", Sort.VECTOR), symbols(centre) | symbols(radius))
        inside, near = t.Member(x, region), Rel("<" if match["open"] else "<=", t.Norm(x - centre), radius)
        said: list[Hypothesis] = [h.Assumption((x,), t.Implies(*pair)) for pair in ((inside, near), (near, inside))]
        said += [h.Assumption((), Rel(">", radius, t.ZERO))] * isinstance(radius, Var)
        said += [h.Declaration((), region, h.CONVEX_SET)] * (not match["open"])  # type: ignore[arg-type]
        yield from (if_that_is_all(stated, reading, match) for stated in said)
