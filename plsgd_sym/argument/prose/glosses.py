"""What the text says in words that a symbol is. A custom yields to any gloss that does not bear it out."""

import re
from collections import defaultdict
from collections.abc import Sequence

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import OPTIMAL
from plsgd_sym.notation.vocabulary import Usage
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
_CALLED = re.compile(
    r"\bcall ((?:the|its|this) [\w -]+) $|\b((?:the|its) [\w -]+), (?:written|denoted(?: by)?|called) $"
)
# The noun before a symbol, as in "an unknown signal x".
_APPOSITION = re.compile(
    r"\b((an?|the|its|with) (?:(?!(?:of|to|in|on|onto|over|by|for|at|and|that|with|from|is|are|an?|"
    r"the)\b)[\wⓈⓍ-]+,? ){1,4})$"
)
_MINIMISES_A_NOUN = re.compile(
    r" minimi[sz]es? the (?!(?:objective|function|problem|loss|cost)\b|(?:[\w-]+ ){0,3}[ⒻⓍ])"
)
_OF_EITHER_SIGN = re.compile(
    r"\b(?:eigenvalue|residual|multiplier|label|margin|offset|correlation|covariance|(?<!non-)negative|either sign)s?\b"
)
# What a sequence must be called, if anything, for its terms to be taken as positive.
_OF_ONE_SIGN = re.compile(
    r"step|rate|weight|size|parameter|constant|coefficient|factor|momentum|probabilit|positive|non-?negative|number|"
    r"bound|tolerance|radius|sequence|norm|variance|distance|gap|sum\b|шаг|вес|параметр|констант|положительн|"
    r"последовательн"
)
# In the sentence that brings a point in.
_CONFINED = re.compile(r"\b(?:over|feasible|neighbou?rhood|respectively)\b")
# Any other word in front of these may name the optimum of something else.
_QUALIFIED = re.compile(
    r"(?:Ⓢ-|\b(?!(?:an?|the|its|any|some|one|unique|global|globally|optimal|fixed|arbitrary|exact|true|given|"
    r"corresponding|of|and|is|be|with|to|at|that|which|in)\b)[a-z-]+ )(?:minimi[sz]er|solution|optim(?:um|al))\b"
)
_OF_ANOTHER = re.compile(r"\b(?:bound|dual|relax|estimate|approximat|constrain|subject|двойств|оценк)")
_CONVEX_KINDS = re.compile(
    r"(?<!non)(?<!non-)convex|\b(?:ball|box|cube|simplex|(?:sub|half-? ?)space|hyperplane|affine|polyhedr|polytop|"
    r"orthant|interval|ellipsoid|выпукл|шар|симплекс|подпространств)"
)
_PART_OF_A_SET = re.compile(r"\W*(?:an?|the|its) (?:\w+ )?(?:boundary|complement|union|exterior|surface|vertices)\b")
_ANY_SET = re.compile(
    r"(?:\W|[ⒻⒼⓈⓋⓍ]|\b(?:an?|the|its|any|some|and|of|in|with|our|given|fixed|feasible|constraint|decision|action|"
    r"parameter|closed|compact|bounded|non-?empty|diameter|(?:sub)?set|space|domain|region|problem|замкнут\w+|"
    r"допустим\w+|"
    r"множеств\w+)\b)*"
)


class Glosses:
    def __init__(self, readings: Sequence[SentenceReading], usage: Usage) -> None:
        self._usage = usage
        self._words: dict[Symbol, list[str]] = defaultdict(list)
        # The nouns that stand before it, and those of them that bring it in.
        self._nouns: dict[Symbol, list[str]] = defaultdict(list)
        self._brought_in_as: dict[Symbol, list[str]] = defaultdict(list)
        # Points that are optimal together with another, or for something that has no letter.
        self._solving_otherwise: set[Symbol] = set()
        # For a set that a formula gives by a condition on its members: the words of that sentence.
        self._built: dict[Symbol, list[str]] = defaultdict(list)
        self._constrained: set[Symbol] = set()
        self._confined: set[Symbol] = set()
        self._spoken_of: set[Symbol] = set()
        self._speaks_of_convexity = any(_CONVEX_KINDS.search(x.passage.sentence.text) for x in readings)
        for reading in readings:
            for spot, occurrence in reading.spots.items():
                is_denoted = reading.marked.endswith("denote by ", 0, spot.offset)
                called = _CALLED.search(reading.marked, max(spot.offset - tuning.LEAD_IN, 0), spot.offset)
                gloss = (_DENOTED if is_denoted else _GLOSS).match(reading.marked, spot.offset + 1)
                noun = _APPOSITION.search(reading.marked, max(spot.offset - tuning.LEAD_IN, 0), spot.offset)
                is_alone = len(occurrence.head) == 1 and not occurrence.links
                self._solving_otherwise.update(occurrence.paired)
                self._spoken_of.update(occurrence.subjects * is_alone)
                if is_alone and OPTIMAL.search(reading.marked) and _CONFINED.search(reading.marked):
                    self._confined.update(key for key in occurrence.subjects if key not in self._words)
                if _MINIMISES_A_NOUN.match(reading.marked, spot.offset + 1):
                    self._solving_otherwise.update(occurrence.subjects)
                for key in occurrence.subjects:
                    self._nouns[key] += [noun[1]] if noun and is_alone else []
                    self._brought_in_as[key] += [noun[1]] if noun and is_alone and noun[2] in "an" else []
                    self._words[key] += [gloss[1]] if gloss and len(occurrence.head) == 1 else []
                    self._words[key] += [called[1] or called[2]] if called and is_alone else []
                    self._built[key] += [reading.marked] * occurrence.builds_a_set
                self._constrained.update(occurrence.subjects * reading.is_constrained)

    def gainsay(self, custom: h.Hypothesis) -> bool:
        match custom:
            case h.Minimizer(point=named, fn=fn, over=over):
                words = [*self._words[symbol(named)], *self._brought_in_as[symbol(named)]]
                is_other = symbol(named) in self._solving_otherwise or (
                    not over and (fn.name in self._usage.not_minimised or symbol(named) in self._confined)
                )
                return is_other or any(not OPTIMAL.search(x) or _QUALIFIED.search(x) for x in words)
            case h.Definition(value=t.Inf(fn), named=named):
                words = self._words[symbol(named)]
                is_other = any(not OPTIMAL.search(x) or _OF_ANOTHER.search(x) for x in words)
                return is_other or symbol(named) in self._constrained or fn.name in self._usage.not_minimised
            case h.Declaration(symbol=named, kind=h.CONVEX_SET):
                words, built = [*self._words[symbol(named)], *self._nouns[symbol(named)]], self._built[symbol(named)]
                is_special = bool(built) or not all(map(_ANY_SET.fullmatch, words))
                is_a_part = any(map(_PART_OF_A_SET.match, words))
                is_unlikely = is_a_part or (symbol(named) in self._spoken_of and not self._speaks_of_convexity)
                return is_unlikely or (is_special and not any(map(_CONVEX_KINDS.search, (*words, *built))))
            case h.Assumption(statement=t.Rel(">" | ">=", t.Var() as named, t.ZERO)):
                words = self._words[symbol(named)]
                is_other = bool(named.index and words) and not any(map(_OF_ONE_SIGN.search, words))
                return is_other or any(map(_OF_EITHER_SIGN.search, (*words, *self._nouns[symbol(named)])))
            case h.Definition(named=named) if is_update_rule(custom):
                return bool(self._words[symbol(named)])
        return False
