"""Which `$` is the odd one out, so that the other formulas of its paragraph are still read."""

import re
from collections.abc import Sequence
from itertools import pairwise

_SIGN = re.compile(r"[\\^_=<>+≤≥]")
_WORD = re.compile(r"(?<![\\\w{])[^\W\d_]{2,}")
_TEXT = re.compile(r"\\(?:text\w*|mbox|intertext|tag|label|operatorname)\*?\{[^{}]*\}")
_SENTENCE = re.compile(r"(?<![\\\w])[^\W\d_]{2,}(?:,? [^\W\d_]{2,}){2}|(?<!\\)\$|^#", re.MULTILINE)


def has_maths_signs(text: str) -> bool:
    return _SIGN.search(text) is not None


def has_prose(text: str) -> bool:
    return _SENTENCE.search(_TEXT.sub("", text)) is not None


def odd_one_out(text: str, dollars: Sequence[int], width: int = 1) -> int:
    """Of an odd number of offsets of `$`, the one without which the others enclose what looks most like maths."""
    scores = [_likeness_to_maths(text[start + width : end]) for start, end in pairwise(dollars)]
    score = best = sum(scores[1::2])
    culprit = 0
    for index in range(2, len(dollars), 2):
        score += scores[index - 2] - scores[index - 1]
        if score >= best:
            best, culprit = score, index
    return dollars[culprit]


def _likeness_to_maths(text: str) -> int:
    if not text.strip():
        return 0
    padded = text[0].isspace() + text[-1].isspace() + 2 * (text[0] in ",.;")
    return 1 + has_maths_signs(text) - padded - 2 * len(_WORD.findall(_TEXT.sub("", text)))
