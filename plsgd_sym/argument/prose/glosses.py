"""What the text says in words that a symbol is. A custom yields to any gloss that does not bear it out."""

import re
from collections import defaultdict
from collections.abc import Sequence

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_update_rule
from plsgd_sym.terms.walk import Symbol, symbol

_CLAUSE = r"(?:(?!, (?:and|where|then)\b| and (?:let|assume|suppose)\b| where\b| then\b)[^;:])*"
_GLOSS = re.compile(
    rf"(?:,? which)? (?:(?:be|is|are|denotes?|stands? for|-+)(?= (?:an?|the|its|any|some) )|есть|"
    rf"-+(?= [а-я]))({_CLAUSE})"
)
_DENOTED = re.compile(rf" ((?:an?|the|its) {_CLAUSE})")
_OPTIMAL = re.compile(r"minim|optim|solution|infimum|least|smallest|best|миним|оптим|решени|наименьш")
_OF_ANOTHER = re.compile(r"\b(?:bound|dual|relax|estimate|approximat|constrain|subject|двойств|оценк)")
_CONVEX_KINDS = re.compile(
    r"(?<!non)(?<!non-)convex|\b(?:ball|box|cube|simplex|(?:sub|half-? ?)space|hyperplane|affine|polyhedr|polytop|"
    r"orthant|interval|ellipsoid|выпукл|шар|симплекс|подпространств)"
)
_PART_OF_A_SET = re.compile(r"\W*(?:an?|the|its) (?:\w+ )?(?:boundary|complement|union|exterior|surface|vertices)\b")
_ANY_SET = re.compile(
    r"(?:\W|[ⒻⒼⓈⓋⓍ]|\b(?:an?|the|its|any|some|and|of|in|with|our|given|fixed|feasible|constraint|decision|action|"
    r"parameter|closed|compact|bounded|non-?empty|diameter|(?:sub)?set|domain|region|problem|замкнут\w+|допустим\w+|"
    r"множеств\w+)\b)*"
)


class Glosses:
    def __init__(self, readings: Sequence[SentenceReading]) -> None:
        self._words: dict[Symbol, list[str]] = defaultdict(list)
        # For a set that a formula gives by a condition on its members: the words of that sentence.
        self._built: dict[Symbol, list[str]] = defaultdict(list)
        self._constrained: set[Symbol] = set()
        for reading in readings:
            for spot, occurrence in reading.spots.items():
                is_denoted = reading.marked.endswith("denote by ", 0, spot.offset)
                gloss = (_DENOTED if is_denoted else _GLOSS).match(reading.marked, spot.offset + 1)
                for key in occurrence.subjects:
                    self._words[key] += [gloss[1]] if gloss and len(occurrence.head) == 1 else []
                    self._built[key] += [reading.marked] * occurrence.builds_a_set
                self._constrained.update(occurrence.subjects * reading.is_constrained)

    def gainsay(self, custom: h.Hypothesis) -> bool:
        match custom:
            case h.Minimizer(point=named):
                return any(not _OPTIMAL.search(x) for x in self._words[symbol(named)])
            case h.Definition(value=t.Inf(), named=named):
                words = self._words[symbol(named)]
                is_other = any(not _OPTIMAL.search(x) or _OF_ANOTHER.search(x) for x in words)
                return is_other or symbol(named) in self._constrained
            case h.Declaration(symbol=named, kind=h.CONVEX_SET):
                words, built = self._words[symbol(named)], self._built[symbol(named)]
                is_special = bool(built) or not all(map(_ANY_SET.fullmatch, words))
                is_a_part = any(map(_PART_OF_A_SET.match, words))
                return is_a_part or (is_special and not any(map(_CONVEX_KINDS.search, (*words, *built))))
            case h.Definition(named=named) if is_update_rule(custom):
                return bool(self._words[symbol(named)])
        return False
