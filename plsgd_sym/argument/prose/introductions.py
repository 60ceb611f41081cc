"""Relations in running text that no cue supposes, but that say what a new symbol is."""

import re
from dataclasses import dataclass, field

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.stance import Mood, is_asserted
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_general,
    is_plain_point,
    ordered,
    relation,
)
from plsgd_sym.terms.names import is_capital
from plsgd_sym.terms.tree import Fn, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, kinds, symbol, symbols

_HAS_CONSTANTS = re.compile(r"\b(?:for some|there (?:exists?|is|are)|для некотор\w+|существу\w+)\b")
_LEAST_CONSTANT = re.compile(r"\b(?:smallest|least) (?:\w+ )?§ (?:for which|such that) $")
_DERIVES = re.compile(
    r"\b(?:obtain|get|giv|yield|impl|follow|show|deduc|conclud|hence|thus|therefore|so\b|then\b|by\b|since|expand|"
    r"combin|получ|"
    r"следов)"
)
_EXTREME = re.compile(r"\b(?:smallest|least|minim\w+|(largest|greatest|maxim\w+)) eigenvalue")


@dataclass(frozen=True)
class Introductions:
    """Its sets of symbols grow as the text is read."""

    # Those that a claim has had before the sentence at hand, and those that are defined.
    seen_before: set[Symbol]
    defined: set[Symbol]
    # Those of which more has been said than a sign.
    explained: set[Symbol] = field(default_factory=set)
    # Those that an earlier sentence has in a formula with no relation sign, and under an expectation.
    described: set[Symbol] = field(default_factory=set)
    averaged: set[Symbol] = field(default_factory=set)
    # Those that are the subject of an earlier equation, whether or not that could be read.
    equated: set[Symbol] = field(default_factory=set)

    def is_one(self, claim: Claim, reading: SentenceReading, spot: Spot) -> bool:
        return self._brings_in_a_bound(claim, reading, spot) or self._says_what_it_is(claim, reading, spot)

    def _brings_in_a_bound(self, claim: Claim, reading: SentenceReading, spot: Spot) -> bool:
        """Running text that bounds a norm by a constant of which nothing has been said, says what that constant is."""
        passage, rel = reading.passage, relation(claim.readings[0])
        is_attached = passage.sentence.text.endswith((" with ", " where "), 0, spot.offset)
        is_plain = (reading.moods[spot] is Mood.STATED or is_attached) and not reading.stance.hedge(spot)
        if (
            not is_plain
            or passage.unit.kind
            or passage.part != "text"
            or not rel
            or len(reading.spots[spot].claims) > 1
        ):
            return False
        small, large = ordered(rel) or (t.ZERO, t.ZERO)
        size = small.body if isinstance(small, t.Expect) else small
        bound = large.base if isinstance(large, t.Pow) and large.exponent == t.TWO else large
        if isinstance(large, t.Mul) and any(is_plain_point(x.arg) for x in found(t.MapApply, size)):
            bound = large.left
        is_new = isinstance(bound, Var) and not bound.index and symbol(bound) not in self.explained | self.described
        is_norm = isinstance(size.base if isinstance(size, t.Pow) else size, t.Norm | t.OtherNorm)
        return is_new and is_norm and "epsilon" not in getattr(bound, "name", "") and bound not in free(small)

    def _says_what_it_is(self, claim: Claim, reading: SentenceReading, spot: Spot) -> bool:
        """Nothing could show a relation for a symbol in the sentence of running text that brings that symbol in."""
        passage, rel = reading.passage, relation(claim.readings[0])
        if not rel or passage.part != "text" or passage.unit.kind:
            return False
        known = self.seen_before | self.defined | self.equated
        new = {x for x in free(rel) if isinstance(x, Var) and symbol(x) not in known}
        is_plain = reading.moods[spot] is Mood.STATED
        before = passage.sentence.text[: spot.offset]
        has_constants = (is_plain and _HAS_CONSTANTS.search(before)) or _LEAST_CONSTANT.search(before)
        if has_constants and spot.stands_alone and rel.op != "=" and t.Apply in kinds(rel):
            # "For some L and all x, y": an inequality for a function says what its constant is.
            is_of_any_point = any(is_plain_point(x.arg) for x in found(t.Apply, rel))
            return is_of_any_point and any(x.sort is Sort.REAL and not x.index for x in new)
        is_hedged = bool(reading.stance.hedge(spot))
        may_describe = (has_constants or not is_hedged) and not _DERIVES.search(before)
        if may_describe and self._describes_noise_or_map(rel, new, is_plain, before.endswith(" with ")):
            return True
        if is_hedged:
            return False
        if isinstance(rel.left, t.Pow) and rel.left.base in new and rel.left.exponent == t.TWO:
            # A variance is named by its square.
            return is_asserted(reading.moods[spot]) and rel.op == "=" and rel.left.base not in free(rel.right)
        if spot.stands_alone:
            # As `P d_k = −g_k` beside the rule that uses d_k.
            rules = (y for x in reading.spots[spot].claims.values() for y in x.readings[:1] if x is not claim)
            used = {
                y
                for x in rules
                if (r := relation(x)) and r.op == "=" and r.left.sort is Sort.VECTOR
                for y in free(r.right)
            }
            return is_plain and rel.op == "=" and any(x.sort is Sort.VECTOR and is_general(x) for x in new & used)
        if rel.of_matrices and rel.op != "=":
            is_of_a_new_matrix = is_plain and t.Identity in kinds(rel) and not new.isdisjoint((rel.left, rel.right))
            # So it is where words have just said what its constant is.
            described = {key for x in reading.spots.values() if not x.links for key in x.subjects}
            is_upper = t.Identity in kinds((ordered(rel) or (t.ZERO, t.ZERO))[1])
            extremes = {bool(x[1]) for x in _EXTREME.finditer(before)}
            is_described = any(x.sort is Sort.REAL and symbol(x) in described for x in new)
            return (is_of_a_new_matrix or is_described) and extremes != {not is_upper}
        match rel.left, rel.right:
            case Var() as named, t.Num():
                return (
                    is_plain and named in new and (named.sort is Sort.REAL or is_capital(named.name)) and rel.op != "="
                )
            case t.Norm(Var() as named), t.Num():
                return named in new and passage.sentence.text.endswith(" with ", 0, spot.offset)
            case t.Big("sum", _, _, _, Var() as weight), t.ONE:
                return rel.op == "=" and symbol(weight) not in self.seen_before | self.defined
        return False

    def _describes_noise_or_map(self, rel: t.Rel, new: set[Var], is_plain: bool, is_attached: bool) -> bool:
        """It gives the mean of new noise or of an oracle, or bounds a new map at any one point."""
        points = [x for x in free(rel.left) if is_plain_point(x) and not any(x in y.index for y in found(Fn, rel))]
        if isinstance(rel.left, t.Expect) and t.Expect not in kinds(rel.right):
            sampled = {symbol(x) for x in found(Fn, rel.left) if x.separators} - self.defined - self.averaged
            noise = rel.left.body
            is_noise = isinstance(noise, Var) and noise.sort is Sort.VECTOR and is_general(noise)
            is_noise &= noise in new or (is_attached and symbols(noise).isdisjoint(self.defined | self.averaged))
            return bool(sampled and points) or (is_noise and rel.op == "=")
        maps = {symbol(x.fn) for x in found(t.MapApply, rel.left)}
        is_new = len(maps) == len(points) == 1 and maps.isdisjoint(self.seen_before | self.defined)
        return is_new and is_plain and rel.op == "<=" and kinds(rel).isdisjoint((t.Apply, t.Grad, t.Expect))
