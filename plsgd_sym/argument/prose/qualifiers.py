"""Words that take back part of what a sentence supposes: a denial, an alternative, a chance, "for some k"."""

import re

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, is_counter
from plsgd_sym.terms.walk import symbol

_CLAUSE_END = re.compile(r";|\b(?:then|тогда)\b|, (?:and|where|but|while|и|где)\b")
_DENIED = re.compile(r"\b(?:(?:not (?:true|the case)|false|never the case) that|not have|неверно,? что) $")
_DENIED_AFTER = re.compile(r" (?:does not hold|fails|is false|is violated|не выполн)")
_NEGATED = re.compile(
    r"(?:\b(?:not|never|neither|nor|не)|n't)\b(?! (?:only|exceed|больше|меньше|превосходит))(?![^()]*\))|"
    r"\b(?:non[- ]?|не|anti-?|skew[- ]|a)(?=uniform|symmetric|independent|positive|random|stochastic|равномерн)"
)
_OR = r",? (?:or|или|либо) (?!equivalently|in other words|more generally|rather|simply|что то же)"
_ALTERNATIVE_AFTER = re.compile(rf"(?:§|(?:§-)?[\w-]+(?: (?:convex|smooth)\b)?){_OR}")
_ALTERNATIVE_BEFORE = re.compile(rf"(?:§|convex|smooth|lipschitz){_OR}(?:that |if |else |§ is )?$")
_CHANCE = re.compile(r"\bwith (?:high probability|probability (?:at least|greater|no less))|с вероятностью не")
_SOME_STEP = re.compile(
    r"(?:for some|there (?:exists?|is)(?: an?| some)?|(?:sufficiently|for(?: all)?) large|infinitely many|"
    r"для некотор\w+|достаточно больш\w+) (?:\w+ )?(§)|(§) (?:is )?(?:sufficiently large|large enough)"
)
_AT_TIMES = re.compile(r"\b(?:eventually|infinitely often)\b")


def is_denied(reading: SentenceReading, offset: int) -> bool:
    """Of the formula there."""
    text = reading.passage.sentence.text
    return bool(_DENIED.search(text, 0, offset) or _DENIED_AFTER.match(text, offset + 1))


def is_negated(marked: str, start: int, end: int) -> bool:
    """Of the words in this stretch, or of the first by its prefix."""
    opening = marked.rfind(" ", 0, start) + 1
    return any(x.start() < end for x in _NEGATED.finditer(marked, opening))


def is_uncertain(stated: h.Hypothesis, reading: SentenceReading, offset: int) -> bool:
    """It is one of several alternatives, or holds only with some probability."""
    text = reading.passage.sentence.text
    if not isinstance(stated, h.Assumption | h.Property):
        return False
    if _ALTERNATIVE_AFTER.match(text, offset) or _ALTERNATIVE_BEFORE.search(text, 0, offset):
        return True
    may_be_random = isinstance(stated.says, t.Rel | t.Implies) and not is_about_parameters(stated)
    return may_be_random and bool(_CHANCE.search(text, *_clause(text, offset)))


def for_all(stated: h.Assumption, reading: SentenceReading, offset: int) -> tuple[t.Var, ...]:
    """Its letters, but for those that its clause gives only some values."""
    text = reading.passage.sentence.text
    start, end = _clause(text, offset)
    if _AT_TIMES.search(text, start, end):
        return tuple(x for x in stated.forall if not is_counter(x))
    places = (x.start(x.lastindex or 1) for x in _SOME_STEP.finditer(text, start, end))
    named = {key for place in places for key in reading.at(place).subjects}
    return tuple(x for x in stated.forall if symbol(x) not in named)


def _clause(text: str, offset: int) -> tuple[int, int]:
    ends = [0, *(x.start() for x in _CLAUSE_END.finditer(text)), len(text)]
    return max(x for x in ends if x <= offset), min((x for x in ends if x > offset), default=len(text))
