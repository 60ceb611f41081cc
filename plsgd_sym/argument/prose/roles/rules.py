"""A role is a pattern of words and a rule for what they state. These are the parts that all rules use."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from plsgd_sym.argument.prose.occurrences import GRADIENT, POINT, Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.notation import calls, regions
from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.relations import letters
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_plain_point
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Expr, Fn, Prop, Sort, Var
from plsgd_sym.terms.walk import subtrees, symbol

ANY = "[ⒻⒼⓈⓋⓍ]"
IS = r"(?: (?:is|be|are|denotes?|as|to be|for|является|есть)|,| -+)"
AT_MOST = (
    r"(?:at most|no (?:larger|greater|more) than|(?:does |do )?(?:not|never) exceed(?:s|ing)?|bounded (?:above )?by)"
)
AT_LEAST = r"(?:at least|no (?:smaller|less) than|bounded below by)"
# The noun that names a set, and not a part of it as "the boundary of" does.
APPOSED = r"(?:(?:the|an?) (?:(?!(?:of|in|on|to|at|around)\b)[a-z-]+,? ){0,4})?"
_ON_A_SET = re.compile(
    rf"\b(?:on|over|throughout) {APPOSED}({ANY})|\b(?:ball|neighbou?rhood|region|(?:sub)?set|boundary|interior)\b"
)
_VERB = r"(?:is|are|be|ha(?:s|ve)|lies?|belongs?|contains?|deviates?|differs?|minimi[sz]es|remains?|stays?)\b"
_HAS_ITS_SUBJECT = re.compile(rf"(?:{ANY}(?:(?:,|,? and) {ANY})*|(?:the|all) (?:(?!{_VERB})\S+ ){{1,8}}?{ANY}) {_VERB}")
_CLAUSE_OPENS = re.compile(
    rf"[,;:(]|\b(?:that|let|assume|suppose|if|when|where|then|since|because|while|but)\b|\b{_VERB}[^,;:]*\band\b"
)
# As "the noise in" and "the distance between x and" are.
_OTHER_SUBJECT = re.compile(
    r" ?(?:the|each|every|all|an?|its) (?!of\b)(?:\S+ )*?(?!(?:sequence|terms?|members?|family|choice)\b)\S+ "
    r"(?:of|in|between|from|to|by|with|among) "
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


def is_of_a_part(marked: str, start: int) -> bool:
    """The words there look like a subject with its verb, but are only the end of that subject."""
    if not _HAS_ITS_SUBJECT.match(marked, start):
        return False
    opening = max((x.end() for x in _CLAUSE_OPENS.finditer(marked, 0, start)), default=0)
    return bool(_OTHER_SUBJECT.match(marked, opening, start))


def ends_its_clause(marked: str, end: int) -> bool:
    return bool(_CLAUSE_ENDS.match(marked, end))


def as_far_as_said(stated: Hypothesis, reading: SentenceReading, match: re.Match[str]) -> Hypothesis | Limited:
    """For a rule that reads no set and no norm after its words."""
    said = _RESTRICTED.match(reading.marked, match.end())
    places = (x.head for spot, x in reading.spots.items() if said and spot.offset == said.end() + 1)
    return Limited(stated) if said and not any(len(x) == 1 and is_space(x[0]) for x in places) else stated


def if_that_is_all(stated: Hypothesis, reading: SentenceReading, match: re.Match[str]) -> Hypothesis | Limited:
    """Of a name. Any further words in its clause make it the name of something else."""
    return stated if ends_its_clause(reading.marked, match.end()) else Limited(stated)


def terms_named(subject: Occurrence) -> list[Scripted]:
    """By `α_k`, `α_k, β_k` or `(γ_t)_{t ≥ 1}`."""
    is_enclosed = len(subject.head) == 1 and subject.head[0].is_(Kind.GROUP, "(", "{")
    return list(subject.listed[-1:]) or letters(subject.head[0].body if is_enclosed else subject.head)


def set_at(reading: SentenceReading, match: re.Match[str], group: str = "region") -> Fn | None:
    """Named by `C` or by `x ∈ C`."""
    part = reading.at(match.start(group))
    atoms = next((x.right.atoms for x in part.links if x.sign.value == "in"), part.head)
    return calls.set_named(part.parser(), atoms)


def term_at(reading: SentenceReading, match: re.Match[str], survey: Census, group: str = "subject") -> Expr | None:
    """With the sorts that its symbols have in the claims. A bare `∇f` stands for its value at any point."""
    part = reading.at(match.start(group))
    if part.links:
        return None
    if part.mark == GRADIENT and len(part.head) == 2:
        return t.Grad(part.functions[0], Var("x", Sort.VECTOR))
    return survey.as_in_claims(part.value) if part.value else None


def at_its_points(statement: Prop, reading: SentenceReading) -> Hypothesis | Limited:
    """For all steps, and for the points at which it takes a function, within the sets that the sentence names."""
    taken = (x for x in subtrees(statement) if isinstance(x, t.Apply | t.Grad | t.MapApply | t.Jacobian))
    points = list(dict.fromkeys(x.arg for x in taken if isinstance(x.arg, Var) and is_plain_point(x.arg)))
    sets = list(_sets_named(reading)) if points else []
    guards = [inside(x) for x in points for inside in sets if inside]
    stated = h.Assumption((*index_letters(statement), *points), h.implication(guards, statement))
    return stated if all(sets) else Limited(stated)


def _sets_named(reading: SentenceReading) -> Iterator[Callable[[Expr], Prop] | None]:
    """None for one that is not read."""
    ranges = ((x, link) for x in reading.spots.values() for link in x.links if link.sign.value == "in")
    named = [(x, link.right.atoms) for x, link in ranges if x.mark == POINT]
    worded = list(_ON_A_SET.finditer(reading.marked))
    named += ((x, x.head) for x in (reading.at(y.start(1)) for y in worded if y[1]))
    for part, atoms in named:
        if [*map(is_space, atoms)] != [True]:
            yield regions.region(part.parser(), atoms)
    yield from [None] * (bool(worded) and not named)
