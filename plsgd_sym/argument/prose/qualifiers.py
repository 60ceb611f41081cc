"""Words that take back part of what a sentence supposes: a denial, an alternative, a limit, "for some k"."""

import re

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.adjuncts import HARMLESS_ADVERBS, Limit, limit_from
from plsgd_sym.argument.prose.occurrences import NUMBER, POINT
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_counter
from plsgd_sym.terms.walk import symbol

ONE_OF = re.compile(r"\b(?:one|either|any|some) of (?:the following|these|[§, ]*$)|одно из")
_CLAUSE_END = re.compile(r";|\b(?:then|тогда)\b|, (?:and|where|but|while|и|где)\b")
_DENIED = re.compile(
    r"(?:\b(?:(?:not (?:true|the case)|false|never the case) that|not have|неверно,? что)|"
    r"(?:\b(?:not|never|no longer|without|no need to|не)|n't) (?:\w+ ){0,2}?(?:assum|suppos|requir|предпол|треб)\w+"
    r",?(?: that| что)?) $"
)
_DENIED_AFTER = re.compile(r" (?:does not hold|fails|is (?:false|violated|not (?:assumed|required|needed))|не выполн)")
# Not those that compare, or that deny only the next word.
_NEGATION = (
    r"(?:\b(?:not|no|none|never|neither|nor|cannot|не|ни)|n't)\b(?! (?:only|exceed|\w+ than|necessarily \w+,|"
    r"(?:be )?(?:convex|smooth|differentiable)|больше|меньше|превосходит|обязательно))(?![^()]*\))"
)
_NEGATED = re.compile(
    rf"{_NEGATION}|\b(?:non[- ]?|не|anti-?|skew[- ]|a)"
    r"(?=uniform|symmetric|independent|positive|random|stochastic|равномерн)"
)
# These reach over their whole clause, wherever they stand in it.
_WEAKENING = re.compile(
    r"\b(?:near|nearly|around|outside|except|locally|eventually|asymptotically|approximately|roughly|typically|usually|"
    r"often|sometimes|neighbou?rhood|vicinity|subsequence|(?:on|under|given) (?:the|this|that|an?) (?:\w+ )?event|"
    r"high probability|probability (?:at least|greater|no less)|локально|окрестност\w+)\b"
)
_CUE = re.compile(
    r"\b(?:assum(?:e|es|ed|ing)|suppos(?:e|es|ed|ing)|requires?|пусть|предполож\w+|допустим)\b(?:,? (?:that|что)\b)?"
)
# What comes before the cue, where it is the author who supposes, and does so in earnest.
_IN_EARNEST = re.compile(
    r"(?:^|[,;:(-]|\w\)|\d\.|[ⒻⒼⓈⓋⓍ]|\b(?:and|but|so|then|hence|thus|if|by|we|i|let us|let's|is|are|generality|"
    r"simplicity|contradiction|contrary|step|hypothesis|induction|(?:our|this) \w+|[а-я]+))\s*"
    r"(?:(?:will|shall|do|may|can|must|also|now|first|next|then|further\w*|moreover|again|still|only|just|here|"
    rf"henceforth|instead|be|inductively|(?:need|have|continue|going) to|{HARMLESS_ADVERBS})\s+)*$"
)
_OR = r",? (?:or|или|либо) (?!equivalently|in other words|more generally|rather|simply|что то же)"
_ALTERNATIVE_AFTER = re.compile(rf"(?:§|(?:§-)?[\w-]+(?: (?:convex|smooth)\b)?){_OR}")
_ALTERNATIVE_BEFORE = re.compile(rf"(?:§|convex|smooth|lipschitz){_OR}(?:that |if |else |§ is )?$")
_STEP = r"(?:iteration|step|time|index|round|point|vector)"
# Each has the letters that it singles out as its group.
_SINGLING_OUT = [
    re.compile(words)
    for words in (
        r"(?:for some|there (?:exists?|is)(?: an?| some)?|at least one|для некотор\w+) (?:\w+ )?(§)",
        rf"\b(?:at|in|on) (?:some|this|a given|the current) {_STEP} (§)",
        # Where a method is described, "at step k" is at every step.
        rf"\b(?:suppose|assume|if)\b[^,]*§ (?:holds )?(?:at|in) (?:the |an? )?{_STEP} (§)",
        rf"\b(?:an?|the|first|last|smallest|some) {_STEP} (§),? (?:such that|at which|for which|with)",
        rf"\b(?:let|fix) (§) be (?:such|(?:an?|the) (?:\w+ )?{_STEP} (?:such|at which|for which|with))",
        r"(§) (?:is )?(?:sufficiently large|large enough|even|odd)\b",
    )
]


def is_denied(reading: SentenceReading, offset: int) -> bool:
    """Of the formula there."""
    text = reading.passage.sentence.text
    return bool(_DENIED.search(text, 0, offset) or _DENIED_AFTER.match(text, offset + 1))


def is_negated(marked: str, start: int, end: int) -> bool:
    """Of the words in this stretch, or of the first by its prefix."""
    opening = marked.rfind(" ", 0, start) + 1
    return any(x.start() < end for x in _NEGATED.finditer(marked, opening))


def limit_on(stated: h.Hypothesis, reading: SentenceReading, start: int, end: int) -> Limit:
    """Of what that stretch of the sentence states."""
    text, marked = reading.passage.sentence.text, _marked_for_adjuncts(reading)
    opening, closing = _clause(text, start)
    cue = [*_CUE.finditer(text, 0, start)][-1:]
    if not all(_is_in_earnest(reading, x.start()) for x in cue):
        return Limit.WORDS
    if not isinstance(stated, h.Definition) and _is_one_of_several(text, start):
        return Limit.WORDS
    latest = max(opening, text.rfind("§", 0, start), *(x.end() for x in cue))
    if is_negated(marked, latest + 1, start) and latest < start:
        return Limit.WORDS
    if _is_timeless(stated):
        return Limit.NONE
    if _WEAKENING.search(marked, opening, closing):
        return Limit.WORDS
    return max(limit_from(marked, at) for at in (end, *(x.end() for x in cue)))


def _is_timeless(stated: h.Hypothesis) -> bool:
    """It names one term or bounds a constant, which no place or time can limit."""
    if isinstance(stated, h.Definition):
        return isinstance(stated.target, t.Var) and not stated.target.index
    return is_about_parameters(stated) and not any(x.index for x in found(t.Var, stated))


def _is_in_earnest(reading: SentenceReading, cue: int) -> bool:
    sentence = reading.passage.sentence
    # A citation leaves no word, so a sentence that it opens begins in lower case.
    is_opening = not sentence.text[:cue].strip() and not sentence.starts_item
    is_cited = is_opening and sentence.span(cue, cue + 1).text.islower()
    return not is_cited and bool(_IN_EARNEST.search(reading.marked, max(cue - tuning.LEAD_IN, 0), cue))


def _marked_for_adjuncts(reading: SentenceReading) -> str:
    """A probability of 1 is spelt out, and what follows "at" is a point unless it is a step."""
    letters = list(reading.marked)
    for spot, x in reading.spots.items():
        if x.value == t.ONE and reading.marked.endswith(("probability ", "вероятностью "), 0, spot.offset):
            letters[spot.offset] = "1"
        elif reading.marked.endswith(" at ", 0, spot.offset):
            is_step = any(name in x.scope.vocabulary.usage.steps for name, _ in x.subjects)
            letters[spot.offset] = NUMBER if is_step or is_counter(x.value or t.ZERO) else POINT
    return "".join(letters)


def _is_one_of_several(text: str, at: int) -> bool:
    return bool(
        _ALTERNATIVE_AFTER.match(text, at) or _ALTERNATIVE_BEFORE.search(text, 0, at) or ONE_OF.search(text, 0, at)
    )


def for_all(stated: h.Assumption, reading: SentenceReading, offset: int) -> tuple[t.Var, ...]:
    """Its letters, but for those that its clause gives only some values."""
    text = reading.passage.sentence.text
    places = (x.start(1) for words in _SINGLING_OUT for x in words.finditer(text, *_clause(text, offset)))
    named = {key for place in places for key in reading.at(place).subjects}
    return tuple(x for x in stated.forall if symbol(x) not in named)


def _clause(text: str, offset: int) -> tuple[int, int]:
    ends = [0, *(x.start() for x in _CLAUSE_END.finditer(text)), len(text)]
    return max(x for x in ends if x <= offset), min((x for x in ends if x > offset), default=len(text))
