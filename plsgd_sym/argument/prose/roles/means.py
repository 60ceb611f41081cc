"""Averages that words define: of the workers' vectors, of a table, of the summands."""

import re
from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import ANY, IS, ends_its_clause, rule, symbol_at
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation.tokens import Kind, walk
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import count_between, found
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.names import core
from plsgd_sym.terms.tree import Expr, Fn, Sort, Var
from plsgd_sym.terms.walk import children, free, fresh, symbol, symbols

_MEAN = r"(?:(?:plain|arithmetic|uniform|simple|unweighted) )?(?:average|mean)\b(?![- ](?:squared?|zero|value))"
# Any other words may select some of the terms, weight them or change them.
_TERMS = (
    r"(?:(?:the|these|those|all|Ⓢ|local|individual|private|current|client|worker|table|component) )*"
    rf"(?:[a-z]+s\b ?)?{ANY}?"
)
_GOES_ON = re.compile(r",? ?(?:is|are|to be|satisf\w+|where|which)\b")
_OF_ALL = re.compile(
    rf"(?: of {_TERMS})?(?: ?(?:over|across) (?:the |all )*(?:Ⓢ )?(?:worker|client|node|machine|agent)s)?"
)


@rule(
    rf"(?P<subject>{ANY})(?:{IS}| to denote| is kept equal to) (?:the|their) {_MEAN}",
    rf"\b(?:whose|their|with) {_MEAN} (?:is |we denote by |is denoted by )?(?P<subject>Ⓕ)",
    rf"\btheir {_MEAN} (?:is denoted by )?(?P<subject>[ⓋⓈ])",
    rf"\bthe {_MEAN} (?P<subject>{ANY})(?= of)",
    rf"\b(?:denote )?by (?P<subject>{ANY}) (?:we mean )?(?:the|their) {_MEAN}",
)
def _mean(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    subject = reading.at(match.start("subject"))
    others = [x for x in reading.spots.values() if x is not subject]
    said = _OF_ALL.match(reading.marked, match.end())
    is_all_said = said and (ends_its_clause(reading.marked, said.end()) or _GOES_ON.match(reading.marked, said.end()))
    if subject.links or not is_all_said:
        return
    if subject.functions:
        yield from _of_functions(subject.functions[0], others, survey)
    elif (name := symbol_at(reading, match, survey)) and symbol(name) not in survey.defined:
        lists = (x for other in others if (x := _listed(name, other, survey)))
        total = next(lists, None) or _over_members(name, others, survey)
        if total and (letters := letters_of(name)) is not None and not t.unlike(name, total):
            yield h.Definition(letters, name, total / count_between(total.low, total.high))


def _listed(name: Var, listing: Occurrence, survey: Census) -> t.Big | None:
    """The sum of `a_1, …, a_n`."""
    if not (ends := listing.listed_terms):
        return None
    first, last = (survey.resorted(survey.as_in_claims(x)) for x in ends)
    known = survey.terms.get(symbol(ends[1]))
    places = [n for n, (a, b) in enumerate(zip(children(first), children(last), strict=True)) if a != b]
    if not (isinstance(known, Var) and isinstance(first, Var) and isinstance(last, Var) and len(places) == 1):
        return None
    [place], letter = places, fresh(Var("j", Sort.NATURAL), symbols(last) | symbols(name))
    term = replace(last, sort=known.sort, index=(*last.index[:place], letter, *last.index[place + 1 :]))
    total = t.Big("sum", letter, first.index[place], last.index[place], term)
    return total if {x for x in free(total) if x in free(term)} - {term} <= set(name.index) | {term} else None


def _over_members(name: Var, others: list[Occurrence], survey: Census) -> t.Big | None:
    """The sum of the terms with its letter and one more index, over the one range that the text sums them over."""
    named = {core(x.value) for other in others for x in walk(other.head) if x.kind is Kind.NAME}
    families = [x for key, x in survey.terms.items() if core(key[0]) == core(name.name) and key[1] > len(name.index)]
    if len(families) > 1:
        families = [x for x in families if any(symbol(x) in other.symbols for other in others)]
    if len(families) != 1 or not isinstance(family := families[0], Var) or len(family.index) != len(name.index) + 1:
        return None
    is_of_another = any(x.mark in "ⓋⒼ" for x in others) and core(family.name) not in named
    sums = _sums_of(family, survey) or _sums_over_its_letter(family, name, survey)
    if is_of_another or len(sums) != 1:
        return None
    [(place, low, high)] = sums
    letter = fresh(Var("j", Sort.NATURAL), symbols(name) | symbols(high))
    return t.Big("sum", letter, low, high, replace(family, index=(*name.index[:place], letter, *name.index[place:])))


def _sums_of(family: Var | Fn, survey: Census) -> set[tuple[int, Expr, Expr]]:
    """Which of its indices is summed over, other than a step, and between which limits."""
    sums = (x for x in found(t.Big, *survey.trees) if x.op == "sum" and x.var.name not in survey.vocabulary.usage.steps)
    terms = ((big, x) for big in sums for x in free(big.body) if symbol(x) == symbol(family) and big.var in x.index)
    return {(x.index.index(big.var), big.low, big.high) for big, x in terms}


def _sums_over_its_letter(family: Var, name: Var, survey: Census) -> set[tuple[int, Expr, Expr]]:
    own = {x: place for place, x in enumerate(family.index) if x not in name.index}
    return {(own[x.var], x.low, x.high) for x in found(t.Big, *survey.trees) if x.op == "sum" and x.var in own}


def _of_functions(mean: Fn, others: list[Occurrence], survey: Census) -> Iterator[Hypothesis]:
    named = [fn for x in others for fn in x.functions if len(fn.index) == 1 and not fn.separators]
    member = next(iter(named), None) or survey.terms.get((mean.name, 1))
    if mean.index or symbol(mean) in survey.defined or not isinstance(member, Fn) or member.separators:
        return
    lists = (x.listed_terms for x in others if member in x.functions)
    ranges = {(a.index[0], survey.resorted(b.index[0])) for a, b in filter(None, lists)}
    ranges = ranges or {(low, high) for _, low, high in _sums_of(member, survey)}
    if len(ranges) == 1:
        [(low, high)], x = ranges, Var("x", Sort.VECTOR)
        letter = fresh(Var("i", Sort.NATURAL), symbols(high))
        total = t.Big("sum", letter, low, high, t.Apply(replace(member, index=(letter,), span=None), x))
        yield h.Definition((x,), t.Apply(mean, x), t.ONE / count_between(low, high) * total)
