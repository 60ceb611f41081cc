"""Words that take back part of what a sentence supposes: a denial, an alternative, a chance, "for some k"."""

import re

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, is_counter, relation
from plsgd_sym.terms.walk import symbol

_CLAUSE_END = re.compile(r";|\b(?:then|тогда)\b|, (?:and|where|but|while|и|где)\b")
_DENIED = re.compile(
    r"(?:\b(?:(?:not (?:true|the case)|false|never the case) that|not have|неверно,? что)|"
    r"(?:\b(?:not|never|no longer|without|no need to|не)|n't) (?:\w+ ){0,2}?(?:assum|suppos|requir|предпол|треб)\w+"
    r",?(?: that| что)?) $"
)
_DENIED_AFTER = re.compile(r" (?:does not hold|fails|is (?:false|violated|not (?:assumed|required|needed))|не выполн)")
_OF_OTHERS = re.compile(
    r"\b(?:prior|previous|earlier|existing|other|classical|standard|most|many|some) (?:\w+ )?"
    r"(?:works?|analys[ie]s|results?|authors|papers|proofs)\b[^.;]{0,40}\b(?:assume|require|suppose)"
)
_NEGATED = re.compile(
    r"(?:\b(?:not|never|neither|nor|не|asymptotically|approximately|nearly)|n't)\b"
    r"(?! (?:only|exceed|больше|меньше|превосходит))(?![^()]*\))|"
    r"\b(?:non[- ]?|не|anti-?|skew[- ]|a)(?=uniform|symmetric|independent|positive|random|stochastic|равномерн)"
)
_OR = r",? (?:or|или|либо) (?!equivalently|in other words|more generally|rather|simply|что то же)"
_ALTERNATIVE_AFTER = re.compile(rf"(?:§|(?:§-)?[\w-]+(?: (?:convex|smooth)\b)?){_OR}")
_ALTERNATIVE_BEFORE = re.compile(rf"(?:§|convex|smooth|lipschitz){_OR}(?:that |if |else |§ is )?$")
_CHANCE = re.compile(r"\bwith (?:high probability|probability (?:at least|greater|no less|(§)))|с вероятностью не")
_ONE_OF = re.compile(r"\b(?:one|either) of [§, ]*$")
_STEP = r"(?:iteration|step|time|index|round|point|vector)"
# Each has the letters that it singles out as its group.
_SINGLING_OUT = [
    re.compile(words)
    for words in (
        r"(?:for some|there (?:exists?|is)(?: an?| some)?|(?:sufficiently|for(?: all)?) large|(?:in)?finitely many|"
        r"at least one|even|odd|для некотор\w+|достаточно больш\w+|\w*четн\w+) (?:\w+ )?(§)",
        r"(§) (?:is )?(?:sufficiently large|large enough|even|odd)\b",
        rf"\b(?:at|in|on) (?:some|this|a given|the current) {_STEP} (§)",
        # Where a method is described, "at step k" is at every step.
        rf"\b(?:suppose|assume|if)\b[^,]*§ (?:holds )?(?:at|in) (?:the |an? )?{_STEP} (§)",
        rf"\b(?:an?|the|first|last|smallest|some) {_STEP} (§),? (?:such that|at which|for which|with)",
        rf"\b(?:let|fix) (§) be (?:such|(?:an?|the) (?:\w+ )?{_STEP} (?:such|at which|for which|with))",
    )
]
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
    """It is one of several alternatives, is what others assume, or holds only with some probability."""
    text = reading.passage.sentence.text
    if not isinstance(stated, h.Assumption | h.Property):
        return False
    if _ALTERNATIVE_AFTER.match(text, offset) or _ALTERNATIVE_BEFORE.search(text, 0, offset):
        return True
    if _ONE_OF.search(text, 0, offset) or _OF_OTHERS.search(text, 0, offset):
        return True
    is_a_bound = getattr(relation(stated.says), "op", "=") != "=" and not is_about_parameters(stated)
    chance = _CHANCE.search(text, *_clause(text, offset)) if is_a_bound else None
    return chance is not None and not (chance[1] and reading.at(chance.start(1)).value == t.ONE)


def for_all(stated: h.Assumption, reading: SentenceReading, offset: int) -> tuple[t.Var, ...]:
    """Its letters, but for those that its clause gives only some values."""
    text = reading.passage.sentence.text
    start, end = _clause(text, offset)
    if _AT_TIMES.search(text, start, end):
        return tuple(x for x in stated.forall if not is_counter(x))
    places = (x.start(1) for words in _SINGLING_OUT for x in words.finditer(text, start, end))
    named = {key for place in places for key in reading.at(place).subjects}
    return tuple(x for x in stated.forall if symbol(x) not in named)


def _clause(text: str, offset: int) -> tuple[int, int]:
    ends = [0, *(x.start() for x in _CLAUSE_END.finditer(text)), len(text)]
    return max(x for x in ends if x <= offset), min((x for x in ends if x > offset), default=len(text))
