"""Bounds, signs and trends that are given in words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    ANY,
    AT_MOST,
    IS,
    rule,
    subjects_at,
    symbol_at,
    terms_named,
    value_at,
)
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation import calls
from plsgd_sym.notation.relations import letters
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, split
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Expr, Rel, Sort, Var
from plsgd_sym.terms.walk import is_scalar, symbol, symbols

# A description says all that there is to say, if only this follows it.
_IN_FULL = (
    r"(?=\s*(?:[,.;:]|$)| (?:and (?!then|after|later)|with|such|numbers?|constants?|reals?|scalars?|parameters?|step|"
    r"learning|sequences?|weights?))"
)
_ORDERS: dict[str, t.Op] = {
    r"at most|no (?:larger|greater|more) than|not exceed\w*|не (?:больше|превосходит)": "<=",
    r"(?:smaller|less|lower) than|below|меньше": "<",
    r"at least|no (?:smaller|less) than|не меньше": ">=",
    r"(?:larger|greater) than|больше": ">",
}


@rule(rf"(?P<subject>Ⓢ) (?:(?:is|be|positive|and|does) )*(?P<order>{'|'.join(_ORDERS)}) (?P<value>Ⓢ)")
def _bound(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    subject, value = symbol_at(reading, match, survey), value_at(reading, match)
    op = next(op for words, op in _ORDERS.items() if re.fullmatch(words, match["order"]))
    if subject and value:
        yield h.Assumption(tuple(index_letters(subject)), Rel(op, subject, value))


@rule(
    rf"(?:step[- ]?size|learning rate) (?:(?:is|be|positive|and) )*(?:(?P<order>{'|'.join(_ORDERS)})|of) (?P<value>Ⓢ)"
)
def _step_size(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    step, value = survey.step_size_before(reading), value_at(reading, match)
    if step and value and symbol(step) not in symbols(value) and not isinstance(value, Var):
        op = next((op for words, op in _ORDERS.items() if re.fullmatch(words, match["order"] or "")), None)
        yield h.Assumption((), Rel(op, step, value)) if op else h.Definition((), step, value)


@rule(rf"(?P<subject>Ⓢ){IS} (?:an? )(?:upper )?bound (?:on|for) (?P<value>[ⓈⓍ])")
def _upper_bound(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    bound, value = symbol_at(reading, match, survey), value_at(reading, match)
    if bound and value and is_scalar(value):
        yield h.Assumption(tuple(index_letters(value)), Rel("<=", value, bound))


@rule(
    rf"(?P<over>{ANY})(?!-)(?:(?!network|graph|let )[^.]){{0,60}}?\b(?:with|of|has|have) (?:(?:an?|finite|bounded|"
    rf"euclidean) ){{0,2}}diameter "
    rf"(?:{AT_MOST} )?(?P<value>Ⓢ)",
    rf"(?P<value>Ⓢ){IS} (?:an? upper bound on )?the diameter of (?P<over>{ANY})",
    rf"(?:call|write|denote by) (?P<value>Ⓢ) (?:for )?the diameter of (?P<over>{ANY})",
    rf"(?P<over>{ANY})(?:[a-z, ]{{0,60}}) whose (?:euclidean )?diameter (?:is )?(?:{AT_MOST} )?(?P<value>Ⓢ)",
    rf"diameter of (?P<over>{ANY}) (?:is |be )?(?:{AT_MOST}|by) (?P<value>Ⓢ)",
)
def _diameter(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    over = reading.at(match.start("over"))
    yield from _within(over, over.head, value_at(reading, match), survey)


@rule(r"(?P<subject>[ⓈⓍ])")
def _diameter_by_formula(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """`diam(C) ≤ D`, or D as the largest `‖x − y‖` over the set."""
    formula = reading.at(match.start())
    for link in (x for x in formula.links if x.sign.value in ("=", "<=", ">=", *DEFINING)):
        pairs = [(link.left, link.right)] * (link.sign.value != ">=") + [(link.right, link.left)] * (
            link.sign.value != "<="
        )
        for size, bound in ((x, y) for x, y in pairs if len(x.atoms) == 2 and len(letters(y.atoms)) == 1):
            head, argument = size.atoms
            under = split(head.sub or [], Kind.RELATION)
            is_largest = head.value in ("max", "a supremum") and len(under) == 2 and len(letters(under[0])) == 2
            is_largest = is_largest and argument.is_(Kind.GROUP, "‖") and not argument.has_scripts
            is_largest = is_largest and {x.value for x in argument.body} == {"-", *(x.value for x in letters(under[0]))}
            if is_largest or (head.value == "a diameter" and argument.kind is Kind.GROUP):
                named = resolve(bound.atoms[0], formula.scope.vocabulary, {})
                value = None if named.index or named.power else Var(named.name, Sort.REAL)
                yield from _within(formula, under[1] if is_largest else argument.body, value, survey)


def _within(owner: Occurrence, atoms: list[Scripted], bound: Expr | None, survey: Census) -> Iterator[Hypothesis]:
    region = calls.set_named(owner.parser(), atoms)
    x, y = Var("x", Sort.VECTOR), Var("y", Sort.VECTOR)
    distance = t.OtherNorm("any", x - y) if survey.vocabulary.has_general_norm else t.Norm(x - y)
    if region and bound:
        yield h.Assumption(
            (x, y), h.implication([t.Member(x, region), t.Member(y, region)], Rel("<=", distance, bound))
        )


@rule(
    r"(?P<fn>Ⓕ)[^ⒻⓍ.]{0,40}(?:bounded (?:from )?below|lower[- ]bounded) by (?P<value>[ⓈⓍ])(?! (?:on|over|in|near) )",
    rf"(?P<value>[ⓈⓍ]){IS} (?:an?y?|some) (?:\w+ )?lower bound (?:on|for|of) (?P<fn>Ⓕ)(?! (?:on|over|in|near) )",
)
def _floor(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    fn, value, point = reading.at(match.start("fn")).functions[0], value_at(reading, match), Var("x", Sort.VECTOR)
    if value and is_scalar(value) and not isinstance(value, t.Inf):
        yield h.Assumption((*index_letters(fn), point), Rel(">=", t.Apply(fn, point), value))


@rule(
    r"(?P<fn>Ⓕ)(?:(?! o(?:n|ver) )[^ⒻⓋⓍ.]){0,60}?\b(?:its infimum is|with (?:an? )?(?:finite )?infimum) "
    rf"(?P<value>[ⓈⓍ]){_IN_FULL}"
)
def _infimum(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    fn, value = reading.at(match.start("fn")).functions[0], value_at(reading, match)
    if isinstance(value, Var) and not value.index and not fn.index and symbol(value) not in survey.defined:
        yield h.Definition((), value, t.Inf(fn))


@rule(r"(?P<fn>Ⓕ)", may_be_argued=True)
def _bounded_as_a_function(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """`f ≥ c`, with no argument, is about all its values."""
    formula, point = reading.at(match.start()), Var("x", Sort.VECTOR)
    for link in (x for x in formula.links if x.sign.value == ">=" and len(x.left.atoms) == len(x.right.atoms) == 1):
        with suppress(Unreadable):
            floor = formula.parser().side(link.right.atoms)
            if isinstance(floor, Var | t.Num) and not link.number and not link.chain.conditions:
                fn = formula.functions[0]
                yield h.Assumption(
                    (*index_letters(fn), point), Rel(">=", t.Apply(fn, point), survey.as_in_claims(floor))
                )


@rule(
    r"\b(?P<sign>positive|non-?negative) (?:(?!(?:let|or|but|then|if|for|"
    r"when)\b)[a-z-]+ ){0,2}(?<!and )(?P<subjects>[ⓈⓍ](?:(?<=s .)(?:, [ⓈⓍ])*,? and [ⓈⓍ](?! (?:is|be)\b))?)"
)
def _signed(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    for part in (x for spot, x in reading.spots.items() if match.start("subjects") <= spot.offset < match.end()):
        for atom in () if part.links else part.head[:1] if part.listed else letters(part.head):
            named = resolve(atom, part.scope.vocabulary, {})
            term = None if named.power else survey.terms.get(named.symbol)
            if isinstance(term, Var) and is_scalar(term) and symbol(term) not in survey.defined:
                sign = Rel(">" if match["sign"] == "positive" else ">=", term, t.ZERO)
                yield h.Assumption(letters_of(term) or (), sign)


_TREND = r"(?:monotonically |strictly )?(?P<trend>(?:non-? ?)?(?:in|de)creasing|(?:не)?(?:убыва|возраста)\w+)"
_SEQUENCE = (
    r"(?:(?:positive|non-?negative|sequences?|of|step[- ]?sizes?|learning rates?|weights|numbers|reals),? ){1,5}"
)
_ARE = r"(?:\b(?:all|each|both) of )?(?P<subjects>[ⓈⓍ](?:(?:,|,? and) [ⓈⓍ])*) (?:is|be|are) (?:an? |all |both )?"


def _numbers_named(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Var]:
    for part in subjects_at(reading, match):
        heads = (x.head[0] for x in reading.spots.values() if x is not part and x.head)
        if part.listed and any(x.value == part.listed[0].value and x.sub for x in heads):
            # The sentence says something else of further terms.
            continue
        for atom in terms_named(part):
            named = resolve(atom, part.scope.vocabulary, {})
            term = None if named.power else survey.terms.get(named.symbol)
            is_general = all(len(x) == 1 and x[0].kind is Kind.NAME for x in named.index)
            if isinstance(term, Var) and term.sort is Sort.REAL and is_general:
                yield from [term] * (letters_of(term) is not None)


@rule(rf"{_ARE}(?:strictly |[\w-]*creasing,? (?:and )?)?(?P<sign>positive|non-?negative){_IN_FULL}", may_be_argued=True)
def _called_signed(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    for term in _numbers_named(reading, match, survey):
        yield h.Assumption(letters_of(term) or (), Rel(">" if match["sign"] == "positive" else ">=", term, t.ZERO))


@rule(
    rf"{_ARE}(?:(?:positive|non-?negative),? (?:and )?)?{_TREND}{_IN_FULL}",
    rf"\b(?:an?|any|the|with|uses?|positive,?) {_TREND},? {_SEQUENCE}(?P<subjects>[ⓈⓍ])",
    r"(?P<subjects>[ⓈⓍ]) (?=не )(?P<trend>не (?:убыва|возраста)\w+)",
    may_be_argued=True,
)
def _monotone(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    falls = bool(re.search("decr|убыв", match["trend"])) != match["trend"].startswith(("non", "не"))
    for term in (x for x in _numbers_named(reading, match, survey) if len(x.index) == 1):
        later = replace(term, index=(term.index[0] + 1,))
        yield h.Assumption(letters_of(term) or (), Rel("<=" if falls else ">=", later, term))


@rule(r"(?P<subject>[ⓈⓍ])")
def _ordered_terms(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """`η_1 ≥ η_2 ≥ …`, with no last term."""
    for chain in reading.at(match.start()).place.cut.chains:
        if (
            len(chain.sides) > 2
            and [x.value for x in chain.sides[2].atoms] == ["dots"]
            and chain.signs[0].value in ("<", "<=", ">", ">=")
        ):
            first, second, _, *rest = (x.atoms for x in chain.sides)
            name = first[0].value if len(first) == len(second) == 1 and first[0].value == second[0].value else ""
            steps = ["".join(y.value for y in x[0].sub or ()) for x in (first, second) if x and not x[0].sup]
            term, goes_on = survey.terms.get((name, 1)), all(y.value != name for x in rest for y in x)
            if isinstance(term, Var) and is_scalar(term) and goes_on and steps in (["0", "1"], ["1", "2"]):
                for step in letters_of(term) or ():
                    order = Rel(">=" if ">" in chain.signs[0].value else "<=", term, replace(term, index=(step + 1,)))
                    yield h.Assumption((step,), h.implication([Rel(">=", step, t.ONE)] * (steps[0] == "1"), order))


@rule(r"(?P<subject>[ⓈⓍ]),? (?:that |which |and )?(?:sum|add)(?:s|ming|ing)? (?:up )?to (?:one|1|(?P<value>Ⓢ))")
def _sum_to_one(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    weight = symbol_at(reading, match, survey)
    letters = letters_of(weight) if weight and value_at(reading, match) in (None, t.ONE) else None
    if weight and letters and (ends := survey.ranges.get(symbol(letters[-1]))) and is_scalar(weight):
        yield h.Assumption(letters[:-1], Rel("=", t.Big("sum", letters[-1], *ends, weight), t.ONE))


@rule(
    rf"(?:(?P<subject>Ⓥ) (?:is|be) an? (?:\w+ )?unit vector|\ban? unit vector (?P<other>Ⓥ))"
    rf"(?! (?:or|(?:in|for|with respect to) (?:the )?(?:{ANY}[- ])?(?:[a-z]+ )?norm|with respect|w\.r\.t))"
)
def _unit(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    vector = symbol_at(reading, match, survey) or symbol_at(reading, match, survey, "other")
    if vector and (letters := letters_of(vector)) is not None and not survey.vocabulary.has_general_norm:
        yield h.Assumption(letters, Rel("=", t.squared_norm(vector), t.ONE))


@rule(r"(?P<fn>Ⓕ) (?:is|be|are) (?:an? |\w+ and )?(?:non-?negative|неотрицател)")
def _nonnegative(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    fn, point = reading.at(match.start("fn")).functions[0], Var("x", Sort.VECTOR)
    yield h.Assumption((*index_letters(fn), point), Rel(">=", t.Apply(fn, point), t.ZERO))


@rule(r"(?P<subject>Ⓢ) (?:is|be|denotes?) the indicator (?:of the event|that)", r"(?P<listed>Ⓢ)")
def _zero_or_one(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """By words, or by `c ∈ {0, 1}`."""
    sets = (x.right.atoms for x in reading.at(match.start()).links if x.sign.value == "in")
    is_listed = any(len(x) == 1 and x[0].value == "{" and [y.value for y in x[0].body] == ["0", ",", "1"] for x in sets)
    if is_listed or match.lastgroup == "subject":
        term = symbol_at(reading, match, survey, match.lastgroup or "")
        if term and is_scalar(term) and (steps := letters_of(term)) is not None:
            yield h.Assumption(steps, Rel("=", term * term, term))
