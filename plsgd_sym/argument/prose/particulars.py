"""The letters that a sentence gives only some values, as "for some k" and "let x be the point where" do."""

import re

from plsgd_sym.argument.prose.qualifiers import clause_at
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import symbol

_STEP = r"(?:iteration|step|time|index|round|point|vector)"
# Each has the letters that it singles out as its group.
_SINGLING_OUT = [
    re.compile(words)
    for words in (
        r"(?:for (?:some|a given|a fixed|this)|there (?:exists?|is)(?: an?| some)?|at least one|"
        r"для некотор\w+) (?:\w+ )?(§)",
        rf"\b(?:at|in|on) (?:some|this|a given|the current) {_STEP} (§)",
        # Where a method is described, "at step k" is at every step.
        rf"\b(?:suppose|assume|if)\b[^,]*§ (?:holds )?(?:at|in) (?:the |an? )?{_STEP} (§)",
        rf"\b(?:an?|the|first|last|smallest|some) {_STEP} (§),? (?:such that|at which|for which|with)",
        rf"\b(?:let|fix) (§) be (?:such|(?:an?|the) (?:\w+ )?{_STEP} (?:such|at which|for which|with))",
        r"(§) (?:is )?(?:sufficiently large|large enough|even|odd)\b",
    )
]
# These reach over the whole sentence.
_INTRODUCING = re.compile(
    r"\b(?:let (§) (?:be (?:the|an?(?! arbitrary| function))|satisf\w+)|fix (§)|the \w+ point (§))(?!\w)"
)


def for_all(stated: h.Assumption, reading: SentenceReading, offset: int) -> tuple[t.Var, ...]:
    """Its letters, but for those that its clause gives only some values."""
    text = reading.passage.sentence.text
    places = (x.start(1) for words in _SINGLING_OUT for x in words.finditer(text, *clause_at(text, offset)))
    introduced = (x.start(x.lastindex or 1) for x in _INTRODUCING.finditer(text, 0, offset))
    is_general = reading.passage.part in ("assumption", "definition", "algorithm")
    universal = {key for x in reading.spots if reading.stance.is_universal(x) for key in reading.spots[x].subjects}
    own = {key for place in introduced if not is_general for key in reading.at(place).subjects} - universal
    named = own | {key for place in places for key in reading.at(place).subjects}
    return tuple(x for x in stated.forall if symbol(x) not in named)
