"""Points that words single out: a minimizer, a subgradient, a projection, a start."""

import re
from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.problems import is_minimised_alone
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    ANY,
    APPOSED,
    IS,
    Limited,
    function_meant,
    if_that_is_all,
    part_at,
    rule,
    set_at,
    symbol_at,
    term_at,
    value_at,
)
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation import binders, calls
from plsgd_sym.notation.directives import optima
from plsgd_sym.notation.tokens import walk
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_optimum, is_plain_point
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.names import spell, word_label
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Fn, Sort, Var
from plsgd_sym.terms.walk import free, is_scalar, variables

_MINIMIZER = (
    r"(?:(?:an?|the|its|any|some|one of|unique|global|optimal) )*(?:minimi[sz]ers?|minimum point|point of minimum|"
    r"(?<=optimal )point|solutions?\b(?! (?:of|to) (?!the problem))|optimum|точка минимума|решение)"
)
_OVER = rf"(?: (?:over|on|in|на) (?:the |a )?(?:[a-z-]+,? ){{0,4}}(?P<over>{ANY}))?"
_ABOUT = rf"(?: (?:of|for|функции) {APPOSED}(?P<fn>Ⓕ))?{_OVER}"
# The one function of the sentence has it.
_OWNER = re.compile(r"[^Ⓕ]*(Ⓕ)[^Ⓕ,;]*\b(?:with|has|having|admits) (?:[a-z-]+ ){0,4}")
_LIES_IN = re.compile(rf",? (?:(?:that|which|and) (?:lies|is|belongs)|lying|belonging|contained) (?:in|to) {ANY}")
_OF_SOMETHING_ELSE = re.compile(
    r" (?:subject to|such that|(?:over|on) (?:the|a) (?!whole|entire)|of (?!(?:the |this |"
    r"our )?(?:(?:[\w-]+,? ){0,3}Ⓕ|\(|it\b|"
    r"(?:above |following |training )?"
    r"(?:problem|objective|function|loss|cost|optimi))))"
)
# As "the approximation to" is.
_OF_SOMETHING = re.compile(r"[a-z] (?:of|to|on|from|at)(?! denote)\b")
_OBJECTIVE = Fn(spell("F", 0, word_label("whole")))


def _is_of_another(reading: SentenceReading, match: re.Match[str], fn: Fn) -> bool:
    """In "let F be the risk, and w its minimizer", whatever else is taken at w."""
    before = [x for spot, x in reading.spots.items() if spot.offset < match.start()]
    letters = {atom.value for x in before for atom in walk(x.head)}
    is_of_the_subject = " its " in match[0] and bool(before) and fn.name not in letters and fn != _OBJECTIVE
    is_one_of_several = "respectively" in reading.marked[match.end() :]
    return is_of_the_subject or is_one_of_several or bool(_OF_SOMETHING_ELSE.match(reading.marked, match.end()))


def _is_chosen_from_a_set(reading: SentenceReading, match: re.Match[str]) -> bool:
    """As "a point of C at which f is least" is."""
    sets = (x.right.atoms for x in reading.at(match.start("subject")).links if x.sign.value == "in")
    is_placed = " which " in match[0] and not all(map(binders.is_space, (x[0] for x in sets if x)))
    return is_placed or "among " in reading.marked


@rule(
    rf"(?P<subject>[ⓋⓈ]){IS} {_MINIMIZER}{_ABOUT}",
    r"^\W*(?:the|its) (?:unique |optimal )?(?:solution|optimum) (?:is|"
    r"will be) (?P<denoted>denoted) (?:by )?(?P<subject>[ⓋⓈ])",
    rf"(?:denote by|call) (?P<subject>[ⓋⓈ]) {_MINIMIZER}{_ABOUT}",
    r"minimum(?: value)?(?: [ⓈⓍ])?,? (?:which is |is )?attained at (?:some |a point )?(?P<subject>[ⓋⓈ])",
    r"(?P<fn>Ⓕ) attains? its minimum at (?:some |a point )?(?P<subject>[ⓋⓈ])",
    r"(?P<subject>[ⓋⓈ]) (?:at which|where) (?P<fn>Ⓕ) (?:is minim|attains its minimum)\w*(?=\W*$|,)",
    rf"(?<!local )\bminimi[sz]er (?P<subject>[ⓋⓈ]){_ABOUT}",
    r"\b(?:unique|optimal) solution,? (?P<subject>[ⓋⓈ])(?! (?:of|to|for)\b)",
    rf"(?P<subject>[ⓋⓈ]) minimi[sz]es? (?:{APPOSED}(?P<fn>Ⓕ)|it){_OVER}",
)
def _minimizer(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    point, over = symbol_at(reading, match, survey), part_at(reading, match, "over")
    if re.match(r" of [ⓈⓍ]", reading.marked[match.end() :]):
        return
    if not point or point.sort is not Sort.VECTOR or not (fn := function_meant(reading, match, point, survey)):
        return
    if match.groupdict().get("denoted") and not is_optimum(point):
        # It may solve any equation that was just spoken of.
        return
    chains = over.place.cut.chains if over else []
    atoms = chains[0].sides[-1].atoms if chains else []
    region = calls.set_named(over.parser(), atoms) if over else None
    is_whole = len(atoms) == 1 and binders.is_space(atoms[0])
    if inside := _LIES_IN.match(reading.marked, match.end()):
        holder = reading.at(inside.end() - 1)
        held = calls.set_named(holder.parser(), holder.head)
        yield from [h.Assumption((), t.Member(point, held))] if held else ()
    is_global = bool(inside) and "global" in reading.marked[: match.end()]
    is_named = bool(match.groupdict().get("fn"))
    owner = None if is_named else _OWNER.fullmatch(reading.marked, 0, match.start())
    if (
        owner
        and not (own := reading.at(owner.start(1)).functions[0]).index
        and survey.sum_of(own, reading.passage.number)
    ):
        fn, is_named = own, True
    whole, terms = survey.sum_of(fn, reading.passage.number), survey.proximal - {fn}
    is_posed_later = bool(whole) and not survey.sum_of(fn, reading.passage.number - tuning.SENTENCES_AHEAD)
    if not over and not is_named and (whole or terms):
        # What is minimised has the other terms of the objective in it too, or the function of the proximal step.
        x, fn, smooth = Var("x", Sort.VECTOR), whole or _OBJECTIVE, fn
        if not whole:
            total = sum((t.Apply(term, x) for term in sorted(terms, key=repr)), t.Apply(smooth, x))
            yield h.Definition((x,), t.Apply(fn, x), total)
    if not over and not is_named and not is_global:
        posed = (Fn(name) for name, count in sorted(survey.vocabulary.usage.feasible) if not count)
        region = next(iter([*survey.projected_onto, *posed]), None)
    if (region or is_whole or not over) and set(index_letters(fn)) <= set(index_letters(point)):
        optimum = h.Minimizer(tuple(index_letters(point)), point, fn, region)
        is_posed_otherwise = is_minimised_alone(fn.name, reading.passage, survey.vocabulary.usage) is False
        is_posed_otherwise &= not (region or over or is_global)
        is_other = _is_of_another(reading, match, fn) or ((is_posed_otherwise or is_posed_later) and not is_named)
        is_other |= not (region or is_whole) and _is_chosen_from_a_set(reading, match)
        yield Limited(optimum) if is_other else optimum


@rule(rf"(?P<subject>Ⓥ){IS} (?:an?y? |the )?(?:subgradient|субградиент)(?: of (?P<fn>Ⓕ))?(?: at (?P<value>Ⓥ))?")
def _subgradient(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    slope = symbol_at(reading, match, survey)
    at = value_at(reading, match) or (slope and survey.iterate_for(slope))
    if slope and at and (fn := function_meant(reading, match, at, survey)):
        stated = h.Subgradient(tuple(index_letters(slope)), slope, fn, at)
        yield Limited(stated) if _is_of_another(reading, match, fn) else stated


@rule(
    rf"(?:write|use) (?P<subject>[ⓈⓋ]) (?:for|to denote) (?:[a-z-]+ ){{0,4}}(?P<value>{ANY})(?! *[a-z]+ {ANY})",
    rf"(?P<subject>[ⓈⓋ]) is (?:a )?shorthand for (?P<value>{ANY})",
    rf"denote by (?P<subject>[ⓈⓋ]) (?:the )?(?:[a-z-]+ ){{0,2}}(?<!of )(?<!at )(?P<value>{ANY})(?! *[a-z]+ {ANY})",
)
def _name(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    name, value = symbol_at(reading, match, survey), value_at(reading, match)
    is_term = value is not None and not isinstance(value, Var) and not _OF_SOMETHING.search(match[0])
    if name and value and is_term and not t.unlike(name, value) and (letters := letters_of(name)) is not None:
        yield h.Definition(letters, name, value)


@rule(r"let (?P<subject>Ⓥ) be (?P<value>Ⓥ)(?! *[a-z]+ Ⓥ)")
def _next_term(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    name, value = symbol_at(reading, match, survey), value_at(reading, match)
    if name and value and not isinstance(value, Var) and not t.unlike(name, value) and name not in free(value):
        yield h.Definition(tuple(index_letters(name)), name, value)


@rule(
    r"\b(?:start\w*|initiali[sz]\w+) (?:from|at|with) (?:the same|a common) (?:\w+ ){1,2}(?P<subject>Ⓥ)",
    r"\b(?:all|each|every) (?:the )?\w+ (?:starts?|(?:is|are) initiali[sz]ed) (?:from|at|with) (?P<subject>[ⓋⓈ])",
)
def _common_start(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    start = symbol_at(reading, match, survey)
    own = start and survey.terms.get((start.name, 2))
    if start and len(start.index) == 1 and isinstance(own, Var) and isinstance(worker := own.index[1], Var):
        yield h.Definition((worker,), replace(own, index=(*start.index, worker)), start)


@rule(
    r"(?P<subject>Ⓥ) (?:is|be) the (?:euclidean |orthogonal )?projection of (?P<value>Ⓥ) on(?:to)? (?:the set )?"
    rf"(?P<region>{ANY})"
)
def _projected(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    point, source = symbol_at(reading, match, survey), term_at(reading, match, survey, "value")
    region = set_at(reading, match)
    if point and source and region and point not in free(source) and not survey.vocabulary.has_general_norm:
        yield if_that_is_all(h.Definition(tuple(index_letters(point)), point, t.Proj(region, source)), reading, match)


@rule(
    r"(?P<subject>Ⓥ)(?:,? (?:that|which))? (?:(?:is chosen )?to minimi[sz]e|minimi[sz]es|(?:is|be) (?:an?|the) "
    r"minimi[sz]er of) (?:the (?:[a-z]+ ){1,2})?(?P<value>[ⓈⓍ]) (?:over|on|among)(?: all)? "
    rf"{APPOSED}(?P<region>{ANY})"
)
def _least_of_a_formula(
    reading: SentenceReading, match: re.Match[str], survey: Census
) -> Iterator[Hypothesis | Limited]:
    point, body, region = (
        symbol_at(reading, match, survey),
        term_at(reading, match, survey, "value"),
        set_at(reading, match),
    )
    unknowns = [x for x in variables(body) if is_plain_point(x)] if body and is_scalar(body) else []
    if point and body and region and len(unknowns) == 1 and point not in free(body):
        for stated in optima.least(point, unknowns[0], body, region):
            yield if_that_is_all(stated, reading, match)
