"""Words that may bear on a claim, and from which no hypothesis was read."""

import re
from collections.abc import Sequence

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.classes import classes_named
from plsgd_sym.argument.prose.outline import Outline, Passage
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.source.blocks import ASIDES
from plsgd_sym.terms.walk import symbols

_SETTING = re.compile(r"\b(?:assume|suppose|case|choose|take(?! (?:\w+ ){0,2}expectation)|пусть|предполож|случа|возьм)")
_REASON = re.compile(
    r"\b(?:(?:since|because|as|for|with|when|if|under|так как|поскольку|для|при|если) (?!all |every |each |any |some )"
    r"[^§,(]{8,}(?:,|§)|by (?!linear|non-?negativ)\w+(?:ity|ness)\b)"
)
# A reason that is given apart from the line, in a remark beside it or in the next sentence.
_REMARK = re.compile(r"\\(?:text\w*|mbox|tag\*?)\s*\{([^{}]{4,})\}")
_EXPLAINING = re.compile(
    r"\b(?:because|since|uses?|used|due to|follows from|thanks to|так как|поскольку|использ\w+) (.*)"
)
# Reasons that add no hypothesis of their own.
_ROUTINE = re.compile(
    r"young|cauchy|jensen|triangle|updat|defin|expan|assum|lemma|theorem|proposition|hypothes|induct|unbiased|"
    r"varianc|expectat|tower|linear|telescop|rearrang|square|step[- ]?size|recurs|identity|optimal|non-?negativ|"
    r"geometric|non-?expans|^\W*(?:for|and|if|where|otherwise)\b|^[^a-zа-я]*$|\(\S*[\d:]\S*\)"
)
_ATTAINED = re.compile(r"\b(?:reverse|converse|opposite|symmetry|tight|equality|attain|achiev|обратн|равенств)")
_ORTHOGONAL = re.compile(r"independen|orthogonal|uncorrelated|martingale|независим|ортогональн|мартингал")
_DENYING = re.compile(r"\b(?:suppose|assume)\b[^§,]*\b(?:not|fails?|false|otherwise|contrary|opposite)\W*$")
_SETTING_FIRST = re.compile(
    r"\W*(?:(?:thus|hence|so|now|then),? )?(in the (?!(?:general|first|second|third|other|former|latter|base|last|same|"
    r"remaining|worst|stochastic) )(?:[\w-]+ ){1,2}(?:case|regime|limit)|in the absence of|at an? [\w-]+ (?:point|"
    r"minim)|"
    r"for (?:the |an? )?(?!all|any|every|each|such|these|those|general)(?:[\w-]+ ){1,2}"
    r"(?:functions|objectives|problems|losses|quadratics?)\b|on the [\w-]+ (?:interval|ball|sphere|simplex)|"
    r"with an? step[- ]?size (?:below|under|less|smaller)|для \w+ых функций|в \w+ой точке|"
    r"after (?:rescaling|normali))"
)
# No hypothesis says any of these, and each makes more things true.
_SPECIAL_KIND = re.compile(
    r"[ⒻⓈⓋⓍ] (?:is|are|be|ha(?:s|ve)|forms?) (?:an? )?(?:\w+ )?(?:concave|orthogonal|uncorrelated|(?:even|"
    r"odd) function|"
    r"disjoint support|obtuse|acute|(?:positive|non-?negative) (?:entries|coordinates|components)|perpendicular|"
    r"orthonormal|unitary|idempotent|affine|"
    r"linear(?=\W*$|[,.;]| function)|skew-symmetric|unit vector|the probability|(?:Ⓢ-smooth )?quadratic|"
    r"(?:linear )?subspace|hyperplane|homogeneous|constant that may)|Ⓕ (?:выпукла вверх|вогнута)|Ⓥ (?:ортогональн|"
    r"перпендикулярн)|[ⓋⓍ] (?:is |be )?(?:an?|the) (?:\w+ )?eigenvector"
)
_BEST_STEP = re.compile(r"\bexact line[- ]?search|наискорейшего спуска")
_OF_ALL = re.compile(r"\ball (?:these|the) \w+ are (?:positive|non-?negative)\b")


def opens_with_a_setting(reading: SentenceReading) -> bool:
    """As "in the interpolation regime" is. A class that it names is found missing like any other."""
    opening = _SETTING_FIRST.match(reading.marked)
    return opening is not None and not classes_named(opening[1])


def is_of_a_special_kind(claim: Claim, readings: Sequence[SentenceReading]) -> bool:
    """`readings` end with its own sentence."""
    said = ((x, match) for x in readings if x.spots for match in _SPECIAL_KIND.finditer(x.marked))
    named = {name for x, match in said for name, _ in x.at(match.start()).subjects}
    is_named = any(name in named for name, _ in symbols(claim.readings[0]))
    is_named |= any(_BEST_STEP.search(x.marked) for x in readings)
    return is_named or (claim.is_pinned and bool(_OF_ALL.search(readings[-1].marked)))


def may_have_an_unread_condition(outline: Outline, claim: Claim) -> bool:
    """A remark is often about another method altogether."""
    if not (passage := claim.passage):
        return False
    before = [x for x in outline.passages[passage.number - 1 : passage.number] if x.unit is passage.unit]
    wordy = (x for x in before if not any(spot.stands_alone for spot in x.sentence.spots))
    if passage.unit.kind in ASIDES or any(
        _SETTING.search(x.sentence.text) and not _is_read(x, claim) for x in (passage, *wordy)
    ):
        return True
    return any(not classes_named(x[0]) for x in _REASON.finditer(passage.sentence.text))


def has_an_unread_reason(outline: Outline, claim: Claim) -> bool:
    """As "(orthogonality)" beside it is, or "because the two are orthogonal" after it."""
    if not (passage := claim.passage):
        return False
    following = (x for x in outline.passages[passage.number + 1 : passage.number + 2] if x.unit is passage.unit)
    wordy = (x for x in following if not any(spot.stands_alone for spot in x.sentence.spots))
    reasons = [found[1].strip(" .") for x in (passage, *wordy) for found in _EXPLAINING.finditer(x.sentence.text)]
    reasons += _REMARK.findall(claim.formula.tex.text.lower())
    return any(not classes_named(x) and not _is_routine(x) for x in reasons)


def _is_routine(reason: str) -> bool:
    """A formula by itself is judged as any other."""
    return bool(_ROUTINE.search(reason)) or not re.search(r"\w{5}", reason)


def follows_a_denial(passage: Passage) -> bool:
    """As "suppose that the claim fails" is."""
    earlier = (x.sentence for x in passage.unit.passages if x.part == "proof" and x.number <= passage.number)
    return passage.part == "proof" and any(_DENYING.search(x.text) for x in earlier)


def speaks_of_equality(passage: Passage | None) -> bool:
    """That sentence, or the one before, may give the reason why a bound is attained."""
    return _is_said_near(passage, _ATTAINED)


def speaks_of_orthogonality(passage: Passage | None) -> bool:
    return _is_said_near(passage, _ORTHOGONAL)


def _is_said_near(passage: Passage | None, words: re.Pattern[str]) -> bool:
    near = [x for x in passage.unit.passages if 0 <= passage.number - x.number <= 1] if passage else []
    return any(words.search(x.sentence.text) for x in near)


def _is_read(passage: Passage, claim: Claim) -> bool:
    whole = passage.sentence.span(0, len(passage.sentence.text))
    spans = (x.span for x in (*claim.context, *claim.supposed) if x.span and not x.implicit)
    is_stated = any(x.file is whole.file and whole.start <= x.start < whole.end for x in spans)
    return is_stated or bool(classes_named(passage.sentence.text))
