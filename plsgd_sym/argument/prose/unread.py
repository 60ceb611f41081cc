"""Words that may bear on a claim, and from which no hypothesis was read."""

import re

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.classes import classes_named
from plsgd_sym.argument.prose.outline import Outline, Passage
from plsgd_sym.source.blocks import ASIDES

_SETTING = re.compile(r"\b(?:assume|suppose|case|choose|take(?! (?:\w+ ){0,2}expectation)|пусть|предполож|случа|возьм)")
_REASON = re.compile(
    r"\b(?:(?:since|because|as|for|with|when|if|under|так как|поскольку|для|при|если) (?!all |every |each |any |some )"
    r"[^§,(]{8,}(?:,|§)|by (?!linear|non-?negativ)\w+(?:ity|ness)\b)"
)
_ATTAINED = re.compile(r"\b(?:reverse|converse|opposite|symmetry|tight|equality|attain|achiev|обратн|равенств)")
_DENYING = re.compile(r"\b(?:suppose|assume)\b[^§,]*\b(?:not|fails?|false|otherwise|contrary|opposite)\W*$")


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


def follows_a_denial(passage: Passage) -> bool:
    """As "suppose that the claim fails" is."""
    earlier = (x.sentence for x in passage.unit.passages if x.part == "proof" and x.number <= passage.number)
    return passage.part == "proof" and any(_DENYING.search(x.text) for x in earlier)


def speaks_of_equality(passage: Passage | None) -> bool:
    """That sentence, or the one before, may give the reason why a bound is attained."""
    near = [x for x in passage.unit.passages if 0 <= passage.number - x.number <= 1] if passage else []
    return any(_ATTAINED.search(x.sentence.text) for x in near)


def _is_read(passage: Passage, claim: Claim) -> bool:
    whole = passage.sentence.span(0, len(passage.sentence.text))
    spans = (x.span for x in (*claim.context, *claim.supposed) if x.span and not x.implicit)
    is_stated = any(x.file is whole.file and whole.start <= x.start < whole.end for x in spans)
    return is_stated or bool(classes_named(passage.sentence.text))
