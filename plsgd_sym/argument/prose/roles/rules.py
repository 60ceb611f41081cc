"""A role is a pattern of words and a rule for what they state. These are the parts that all rules use."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.relations import letters
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Expr, Fn, Var
from plsgd_sym.terms.walk import symbol

ANY = "[ⒻⒼⓈⓋⓍ]"
IS = r"(?: (?:is|be|are|denotes?|as|to be|for|является|есть)|,| -+)"
# As in "the noise in g" and "the diagonal of A".
_PART_OF = re.compile(
    r"\b(?:the|each|every|an?|its) (?:[a-zⓈ-]+ ){0,2}(?!(?:sequence|terms?|members?|family|choice)\b)[a-z]+ (?:of|in) $"
)
_CLAUSE_ENDS = re.compile(r"\W*$|[.;:)]|,? (?:and|then|so|let)\b|, (?:we|it|the|one)\b")
_RESTRICTED = re.compile(
    r"(?: (?:map|mapping|operator|matrix))? (?:on|over|along|with respect to|w\.r\.t)(?![^,.]*(?:hilbert|whole))"
)
_GOVERNED = re.compile(r"\b(?<!sequence )(?:of|between|to|by|in|on|from|over|than) (?:the |an? )?(?:\w+ )?$")


@dataclass(frozen=True)
class Limited:
    """What the words may say only of something else. A step can be conditional on it."""

    hypothesis: Hypothesis


Rule = Callable[[SentenceReading, re.Match[str], Census], Iterator[Hypothesis | Limited]]


@dataclass(frozen=True)
class Role:
    pattern: re.Pattern[str]
    states: Rule
    # Authors also give it as a reason, or conclude it. It then has to be shown.
    may_be_argued: bool


ROLES: list[Role] = []


def rule(*patterns: str, may_be_argued: bool = False) -> Callable[[Rule], Rule]:
    def register(states: Rule) -> Rule:
        ROLES.extend(Role(re.compile(pattern), states, may_be_argued) for pattern in patterns)
        return states

    return register


def part_at(reading: SentenceReading, match: re.Match[str], group: str) -> Occurrence | None:
    return reading.at(match.start(group)) if match.groupdict().get(group) else None


def symbol_at(reading: SentenceReading, match: re.Match[str], survey: Census, group: str = "subject") -> Var | None:
    part = part_at(reading, match, group)
    return as_in_claims(part, survey) if part else None


def as_in_claims(part: Occurrence, survey: Census) -> Var | None:
    """The symbol that it names, with the sort that it has there."""
    known = survey.terms.get(symbol(part.value)) if isinstance(part.value, Var) else None
    if not isinstance(part.value, Var) or not isinstance(known, Var):
        return None
    return replace(part.value, sort=known.sort)


def value_at(reading: SentenceReading, match: re.Match[str], group: str = "value") -> Expr | None:
    part = part_at(reading, match, group)
    return part.value if part else None


def function_meant(reading: SentenceReading, match: re.Match[str], point: Expr, survey: Census) -> Fn | None:
    if part := part_at(reading, match, "fn"):
        return part.functions[0]
    taken = [fn for fn, _ in survey.taken_at[symbol(point)].most_common()] if isinstance(point, Var) else []
    return next(iter([*(fn for fn in taken if not fn.index), *survey.objectives_near(reading)]), None)


def subjects_at(reading: SentenceReading, match: re.Match[str]) -> Iterator[Occurrence]:
    """In "the inverse of η is positive", η is none."""
    start, end = match.span("subjects")
    if start > match.start() or not _GOVERNED.search(reading.marked, 0, start):
        yield from (x for spot, x in reading.spots.items() if start <= spot.offset < end)


def is_of_a_part(reading: SentenceReading, match: re.Match[str]) -> bool:
    """The formula that it opens with is not the subject of its verb."""
    return bool(
        re.match(rf"{ANY} (?:is|are|be|ha(?:s|ve)) ", match[0]) and _PART_OF.search(reading.marked, 0, match.start())
    )


def as_far_as_said(stated: Hypothesis, reading: SentenceReading, match: re.Match[str]) -> Hypothesis | Limited:
    """For a rule that reads no set and no norm after its words."""
    said = _RESTRICTED.match(reading.marked, match.end())
    places = (x.head for spot, x in reading.spots.items() if said and spot.offset == said.end() + 1)
    return Limited(stated) if said and not any(len(x) == 1 and is_space(x[0]) for x in places) else stated


def if_that_is_all(stated: Hypothesis, reading: SentenceReading, match: re.Match[str]) -> Hypothesis | Limited:
    """Of a name. Any further words in its clause make it the name of something else."""
    return stated if _CLAUSE_ENDS.match(reading.marked, match.end()) else Limited(stated)


def terms_named(subject: Occurrence) -> list[Scripted]:
    """By `α_k`, `α_k, β_k` or `(γ_t)_{t ≥ 1}`."""
    is_enclosed = len(subject.head) == 1 and subject.head[0].is_(Kind.GROUP, "(", "{")
    return list(subject.listed[-1:]) or letters(subject.head[0].body if is_enclosed else subject.head)
