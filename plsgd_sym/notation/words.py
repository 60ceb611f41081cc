"""What the words inside a formula do to its statements."""

import re

from plsgd_sym.notation.adjuncts import Limit, limit_from
from plsgd_sym.notation.tokens import Kind, Scripted

MATHS = re.compile(r"\$([^$]*)\$|\\\((.*?)\\\)", re.DOTALL)

_GUARDS = (
    r"for|if|when|whenever|provided|unless|given|where|with|assuming|suppose|once|until|otherwise|else|(?:long|soon) as"
)
_GUARD = re.compile(
    rf"(?:(?:and|holds|a s|almost surely|as) )*(?:{_GUARDS})\b|(?:on|in|at|near|even|odd|under|after|i o)$|"
    r"(?:is )?(?:sufficiently (?:large|small)|(?:large|small) enough)$"
)
_ENDS_IN_GUARD = re.compile(rf"\b(?:{_GUARDS})(?: all| any| every| each)?$")
# Words that add no condition of their own.
_FILLER = re.compile(
    r"\b(?:for|if|when|whenever|provided|given|where|with|assuming|suppose|as (?:long|soon) as"
    r"|all|any|every|each|and|that|holds|we have|almost surely|a s)\b"
)
_REASON = re.compile(
    r"(?:by|since|because|as(?! long| soon| grows| increases| tends| goes)|using|use|from(?!.* on(?:wards?)?$)|due|"
    r"in view of|see|recall|note|then we|next|definition|def)\b"
)
# What is left of "as k grows", "(k large)" and "(successful steps)" without the formulas.
_SOME_STEPS = re.compile(r"as .*|grows|increases|large|small|a e|\w+ (?:step|iteration|round|epoch)s")
_HEDGES = {
    r"\b(?:for some|exists?|there is)\b": "a statement of existence",
    r"^(?:or|or else|either)$": "an alternative",
    r"\b(?:subject to|s t|such that)\b": "a constraint",
    r"\bprob\w* (?:at (?:least|most)|greater|less|no)\b": "a bound on a probability",
    r"\b(?:with (?:high )?prob\w*|w p|wp|w h p|whp|in expectation|on average)\b": "a statement about probability",
}
_CONNECTIVES = {
    "and": Kind.AND,
    "but": Kind.AND,
    "so": Kind.AND,
    **dict.fromkeys(("hence", "thus", "therefore", "and hence", "and so", "and thus", "and therefore"), Kind.AND),
    "i e": Kind.AND,
    "then": Kind.THEN,
    "we have": Kind.THEN,
    "implies": Kind.IMPLIES,
    "iff": Kind.IFF,
    "if and only if": Kind.IFF,
}
_RUSSIAN = {
    r"и$": "and",
    r"где$": "where",
    r"(?:для (?:всех|люб|кажд)|при всех)\w*$": "for all",
    r"(?:если|при|для)\b": "if",
    r"иначе": "otherwise",
    r"с вероятностью": "with probability",
}


def classify(text: str) -> tuple[Kind, str]:
    """The separator that these words amount to, with its value."""
    words = " ".join(re.findall(r"[a-z]+", re.sub(r"\\[A-Za-z]+", " ", MATHS.sub(" ", text)).lower()))
    words = next((meaning for pattern, meaning in _RUSSIAN.items() if re.match(pattern, text.strip().lower())), words)
    if words in _CONNECTIVES:
        return _CONNECTIVES[words], "so" * (_CONNECTIVES[words] is Kind.AND and words not in ("and", "but"))
    is_reason = _REASON.match(words) or words in ("a s", "almost surely")
    for pattern, what in () if is_reason else _HEDGES.items():
        if re.search(pattern, words):
            return Kind.HEDGE, what
    maths = "".join(found[0] for found in MATHS.finditer(text))
    if _GUARD.match(words) or (not words and re.search(r"[<>≤≥]|\\[lg]e|\\forall", maths)):
        return Kind.GUARD, "words" if _FILLER.sub("", words).strip() else _quantifier(words)
    if _ENDS_IN_GUARD.search(words) and not maths:
        return Kind.GUARD, "words" if re.search(r"\b(?:except|only|not)\b", words) else _quantifier(words)
    return Kind.COMMENT, "" if is_reason else words


def _quantifier(words: str) -> str:
    if words == "where":
        return words
    return "all" if re.search(r"\b(?:all|any|every|each)\b", words) else "if"


def may_limit(separator: Scripted) -> bool:
    """Of words that are neither a condition nor a reason for certain, as "in probability" and "locally" are."""
    if separator.kind is not Kind.COMMENT:
        return False
    return bool(_SOME_STEPS.fullmatch(separator.value)) or limit_from(separator.value, 0, False) is not Limit.NONE


def is_keyword(word: str) -> bool:
    return len(word) > 1 and (classify(word)[0] is not Kind.COMMENT or bool(_REASON.fullmatch(word.lower())))
