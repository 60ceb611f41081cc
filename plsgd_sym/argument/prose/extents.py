"""Over which sentences a supposition reaches."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import Literal

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose import asides, parts, qualifiers
from plsgd_sym.argument.prose.outline import Passage
from plsgd_sym.argument.prose.quantifiers import SUPPOSES, is_for_all_points
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.stance import Form, Mood, is_asserted
from plsgd_sym.argument.prose.standing import Reach, Supposition
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    is_about_parameters,
    is_counter,
    is_plain_point,
    is_sign,
    ordered,
    relation,
)
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.names import is_capital
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Prop
from plsgd_sym.terms.walk import Symbol, free, symbol, symbols

_OTHER_CASE = re.compile(
    r"\W*(?:(?:finally|now|next|thus|hence|so|therefore),? )?(?:otherwise|if instead|if (?:this|that) (?:is not|"
    r"fails)|if not|"
    r"the (?:\w+ )?case [^.]*(?:similar|analogous|symmetric)\w*|"
    r"(?:[\w-]+ ){1,3}case(?=\W*$)|"
    r"(?:in|for|combining|consider|putting|from) (?:the |these |all )?(?:both|either|all|each|two|three|remaining|"
    r"other|opposite|second|last)(?: two)? cases?|в (?:противном|оставшемся) случае|в обоих случаях|"
    r"объединяя (?:оба )?случа\w+)\b"
)
_LABEL = re.compile(r"\W*(?:case|случай)\b")
_CASE = re.compile(rf"{_LABEL.pattern}|{_OTHER_CASE.pattern}")
_SUPPOSES_ANEW = re.compile(
    r"\W*(?:(?:now|next),? (?:we |let us )?(?:suppose|assume)|(?:suppose|assume) (?:now|next|instead))"
)
_CONVERSE = re.compile(r"\W*(?:conversely|for the (?:converse|other direction|reverse)|обратно)\b")
_ABSURD = re.compile(r"contradict|to the contrary|impossible|absurd|противореч|от противного")
END_OF_INDUCTION = re.compile(
    r"(?:complet|conclud|clos|finish|end)\w+ the induct|induction (?:step )?is (?:complete|done)"
)
_ANNOUNCES_ITEMS = re.compile(r"following|следующ|одно из|:\s*$")
_CONSEQUENCE = re.compile(r"\W*(?:then|in (?:this|that) case|тогда)\b")
_DISPOSED_OF = re.compile(r"nothing to (?:prove|show)|\bwe are done\b|доказывать нечего")
_FOR_NOW = re.compile(r"\b(?:for (?:the moment|now|the time being|a moment)|temporarily|provisionally|временно)\b")
_TRAILING = re.compile(r",? ?(?:for|if|when(?:ever)?|при|для|если)(?: all| every| each| any| всех)? §")
_WITH = re.compile(r"(?<!for )§,? with (?:[a-z]+ ){0,3}(?:§,? (?:and )?)*$")
_PERIODICALLY = re.compile(
    r"^(?=.*\b(?:every § (?:\w+ )?(?:steps|iterations)|(?:each|every) epoch))(?=.*\b(?:clear|reset|restart|replac|"
    r"averag|synchroni))"
)
_AN_OPTIMUM = re.compile(r"minimi[sz]er|solution|optim")
_FIXES = re.compile(r"\W*(?:fix|зафиксируем)\b")
_ASIDE = re.compile(r"\b(?:diverge\w*|for (?:example|instance)|e\.g|например|расход\w+)\b")


class Extents:
    def __init__(self, readings: Sequence[SentenceReading], seen: Collection[Symbol]) -> None:
        """`seen` grows as the text is read: the symbols that its formulas have had so far."""
        self.readings, self._seen = readings, seen
        self._asserted_before = [0, *accumulate(len(x.asserted) for x in readings)]

    def placed(
        self, stated: Hypothesis, reading: SentenceReading, mood: Mood, start: int, end: int, is_naming: bool = False
    ) -> Supposition:
        """That stretch of the sentence states it."""
        limit = Limit.WORDS if self._is_in_a_limited_list(reading) else qualifiers.limit_on(stated, reading, start, end)
        conclusions = self._asserted_before[reading.passage.number] + sum(x.offset < start for x in reading.asserted)
        made = replace(self._placed(stated, reading, mood, start, is_naming), limit=limit, conclusions=conclusions)
        if self._is_interrupted(stated, reading) or _is_to_be_proved(stated, reading, mood):
            made = replace(made, limit=Limit.WORDS)
        if made.until is None and asides.is_remarked(reading, mood, start, end, is_naming):
            made = replace(made, limit=Limit.WORDS)
        is_a_value = isinstance(stated, h.Definition) and is_about_parameters(stated) and reading.passage.part == "text"
        if made.limit is Limit.WORDS and is_a_value and made.reach is Reach.LASTING:
            # It is an example, or the setting of something else.
            return replace(made, reach=Reach.LOCAL, end=self._until(reading.passage, "paragraph"))
        return made

    def concluded_after(self, reading: SentenceReading, offset: int) -> Iterator[Prop]:
        """In the rest of that sentence, and in the next."""
        number = reading.passage.number
        for other in (x for x in self.readings[number : number + 2] if x.passage.unit is reading.passage.unit):
            spots = (x for x in other.asserted if other is not reading or x.offset > offset)
            yield from (y for x in spots for claim in other.spots[x].claims.values() for y in claim.readings[:1])

    def _is_interrupted(self, stated: Hypothesis, reading: SentenceReading) -> bool:
        """The next sentence takes it back, or says in words alone what takes the place of its rule at other times."""
        following = self.readings[reading.passage.number + 1 : reading.passage.number + 2]
        is_a_branch = isinstance(stated, h.Definition) and bool(stated.forall) and reading.passage.part == "text"
        is_doubtful = reading.passage.part == "text" and not is_sign(stated)
        if is_doubtful and any(x.passage.part == "text" and qualifiers.takes_back(x) for x in following):
            return True
        return any(
            (_PERIODICALLY.search(text) and _is_a_rule(stated)) or (is_a_branch and parts.OTHERWISE.match(text))
            for text in (x.passage.sentence.text for x in following if not any(y.links for y in x.spots.values()))
        )

    def _is_in_a_limited_list(self, reading: SentenceReading) -> bool:
        passage = reading.passage
        if not passage.sentence.starts_item or reading.asserted:
            return False
        earlier = reversed(self.readings[max(passage.number - tuning.OPTIONS, 0) : passage.number])
        headers = (
            x for x in earlier if x.passage.block is passage.block and _ANNOUNCES_ITEMS.search(x.passage.sentence.text)
        )
        return any(map(qualifiers.limits_its_items, islice(headers, 1)))

    def _placed(
        self, stated: Hypothesis, reading: SentenceReading, mood: Mood, offset: int, is_naming: bool
    ) -> Supposition:
        passage, named = reading.passage, stated.named if isinstance(stated, h.Definition) else None
        later = [spot for spot in reading.asserted if spot.offset > offset]
        is_trailing = not later or named is not None
        made = Supposition(stated, passage, Reach.LOCAL, passage.number, 0 if is_trailing else offset)
        made = replace(made, is_inferred=is_asserted(mood), is_put=mood is Mood.SUPPOSED, is_a_range=mood is Mood.RANGE)
        if named is None and (own := _qualified_by(reading, offset)):
            return replace(made, offset=own.offset, until=offset)
        is_of_counters = all(map(is_counter, free(stated))) and is_about_parameters(stated)
        is_of_any_point = any(map(is_plain_point, free(stated))) and not isinstance(stated, h.Minimizer)
        if mood is Mood.TERMINOLOGY and not is_naming:
            return replace(
                made,
                lingers=not is_of_counters and reading.at(offset).form is Form.RELATION
                if any(s.offset == offset for s in reading.spots)
                else False,
            )
        until = asides.end_of_aside(reading, offset) if is_of_counters and named is not None else None
        if until and any(x.offset < until for x in later):
            return replace(made, offset=offset, until=until)
        if passage.part == "statement":
            earlier = passage.unit.passages[: passage.number - passage.unit.passages[0].number]
            is_further = (
                mood is not Mood.SUPPOSED
                and bool(reading.asserted)
                and any(self.readings[x.number].asserted for x in earlier)
            )
            # One step, or a constant that vanishes, is one case of several: the proof goes on writing that letter.
            is_one_case = named is not None and (is_of_counters or (not named.index and _is_zero(stated)))
            if (is_further and not is_naming) or is_one_case:
                return replace(made, lingers=True)
            if is_naming and mood is not Mood.CONDITION:
                return replace(made, reach=Reach.RESULT)
            statement = [self.readings[x.number] for x in passage.unit.part("statement")]
            covers, is_of_one_part = parts.covered(statement, reading, mood)
            return replace(made, reach=Reach.RESULT, covers=covers, is_of_one_part=is_of_one_part, lingers=bool(covers))
        if is_of_counters and named is not None and _is_of_a_citation(passage, offset):
            return replace(made, end=-1)
        if _CASE.match(passage.sentence.text) and mood is Mood.CONDITION:
            return replace(made, end=self._until(passage, "paragraph"))
        is_passing = mood is Mood.CONDITION or (mood is Mood.RANGE and (bool(reading.asserted) or is_of_any_point))
        # "With C > 0" after a claim says what C is.
        is_passing &= not (is_sign(stated) and not later and _WITH.search(passage.sentence.text, 0, offset))
        is_passing |= mood is not Mood.SUPPOSED and bool(_ASIDE.search(passage.sentence.text))
        is_fixed = mood is Mood.SUPPOSED or (mood is Mood.CHOSEN and bool(_FIXES.match(passage.sentence.text)))
        opens_proof = passage.part == "proof" and is_fixed and not reading.asserted
        is_a_horizon = passage.part == "text" and not later and all(is_capital(name) for name, _ in symbols(stated))
        is_of_a_step = bool(symbols(stated) & self._steps(reading)) and not (opens_proof or is_a_horizon)
        if (
            mood is Mood.RANGE
            and named is None
            and is_about_parameters(stated)
            and not any(x.index for x in free(stated))
        ):
            # It is the range of a step, or one regime of a horizon.
            is_passing |= is_of_a_step and is_counter(getattr(relation(stated.says), "left", t.ONE))
            is_passing |= (
                is_a_horizon and passage.sentence.text.endswith("for ", 0, offset) and not _is_at_least_one(stated)
            )
        if is_of_counters and (named is not None or is_of_a_step):
            is_passing = True
        if is_passing and not is_naming:
            following = self.readings[passage.number + 1 : passage.number + 2]
            goes_on = not reading.asserted and any(_CONSEQUENCE.match(x.passage.sentence.text) for x in following)
            is_of_a_step = any(spot.stands_alone for spot in reading.asserted) or passage.part == "proof"
            lingers = (
                is_of_a_step
                and not any(parts.OTHERWISE.match(x.passage.sentence.text) for x in following)
                and not is_of_counters
                and not is_of_any_point
                and not index_letters(stated.closed or stated)
            )
            return replace(made, end=passage.number + goes_on, lingers=lingers)
        if named is not None and is_plain_point(named) and not (is_naming or passage.part == "algorithm"):
            return replace(made, end=self._until(passage, "display" if symbol(named) in self._seen else "unit"))
        if passage.part == "proof" or (passage.unit.kind and passage.part == "text"):
            is_case = mood is Mood.SUPPOSED and not is_naming and bool(SUPPOSES.search(passage.sentence.text))
            end = self._end_of_case(passage) if is_case else self._until(passage, "unit")
            return replace(made, end=end if named is not None else min(end, parts.end_of_part(passage)))
        is_particular = is_of_any_point and named is None and not is_for_all_points(stated, reading, mood)
        is_placed = isinstance(stated.says, t.Member)
        named_by = _AN_OPTIMUM.search(passage.sentence.text, 0, qualifiers.clause_at(passage.sentence.text, offset)[1])
        is_assumed = passage.part in ("assumption", "text") and named_by is not None
        if is_particular and not (is_placed and (is_assumed or parts.is_for_the_whole(passage, offset))):
            return replace(made, end=self._until(passage, "paragraph"), lingers=is_placed and mood is not Mood.RANGE)
        if not is_naming and _FOR_NOW.search(passage.sentence.text):
            return replace(made, end=self._until(passage, "paragraph"), lingers=True)
        return replace(made, reach=Reach.LASTING)

    @staticmethod
    def _steps(reading: SentenceReading) -> set[Symbol]:
        usages = (occurrence.scope.vocabulary.usage for occurrence in reading.spots.values())
        is_input = reading.passage.part in ("algorithm", "assumption")
        letters = ((*x.steps, *(x.ranges if is_input else (name for name, _ in x.indices))) for x in usages)
        return {(name, 0) for own in letters for name in own}

    def _end_of_case(self, passage: Passage) -> int:
        """Only the words that turn to the other case show that "suppose" has opened one."""
        last = passage.unit.passages[-1].number
        is_first, is_latest = "first" in passage.sentence.text, True
        is_absurd = bool(_ABSURD.search(passage.sentence.text))
        is_labelled = any(
            _LABEL.match(x.passage.sentence.text)
            for x in self.readings[max(passage.number - 1, 0) : passage.number + 1]
        )
        for other in self.readings[passage.number + 1 : last + 1]:
            text = other.passage.sentence.text
            turns = _OTHER_CASE.match(text) or (is_first and _SUPPOSES_ANEW.match(text))
            if (is_latest and turns) or _CONVERSE.match(text) or (is_labelled and _LABEL.match(text)):
                return other.passage.number - 1
            if ((is_latest or is_absurd) and _ABSURD.search(text)) or (is_latest and _is_done(text)):
                return other.passage.number
            is_latest &= not (_CASE.match(text) or other.stance.conditions() or SUPPOSES.search(text))
        return last

    def _until(self, passage: Passage, end: Literal["display", "paragraph", "unit"]) -> int:
        """A paragraph that has had no display goes on into the next."""
        if end == "unit":
            return passage.unit.passages[-1].number
        has_display = False
        for number in range(passage.number, min(passage.number + 30, len(self.readings))):
            other = self.readings[number]
            sentence, is_own = other.passage.sentence, number == passage.number
            is_over = other.passage.unit is not passage.unit or _CASE.match(sentence.text)
            if not is_own and (is_over or (has_display and (end == "display" or sentence.starts_paragraph))):
                return number - 1
            has_display |= any(spot.stands_alone for spot in other.asserted)
        return number


def _is_to_be_proved(stated: Hypothesis, reading: SentenceReading, mood: Mood) -> bool:
    """What a result concludes in words is no hypothesis of its proof. It may still name a point or a constant."""
    if reading.passage.part != "statement" or isinstance(stated, h.Definition):
        return False
    if is_about_parameters(stated) and not any(x.index for x in free(stated)):
        return False
    if mood is Mood.CLAIMED:
        return not isinstance(stated, h.Minimizer)
    return mood is Mood.STATED and reading.concludes_in_words


def _is_a_rule(stated: Hypothesis) -> bool:
    rel = relation(stated.says)
    return rel is not None and rel.op == "=" and any(key[1] for key in symbols(rel.left) & symbols(rel.right))


def _is_done(text: str) -> bool:
    return bool(END_OF_INDUCTION.search(text) or (_CONSEQUENCE.match(text) and _DISPOSED_OF.search(text)))


def _qualified_by(reading: SentenceReading, offset: int) -> Spot | None:
    """In "A for k < τ and B for k ≥ τ", the claim that the condition at this offset belongs to."""
    text = reading.passage.sentence.text
    conditions = {found.end() - 1: x for x in reading.asserted if (found := _TRAILING.match(text, x.offset + 1))}
    supposed = {x.offset for x, mood in reading.moods.items() if mood in (Mood.RANGE, Mood.CONDITION)}
    return conditions.get(offset) if len(conditions.keys() & supposed) > 1 and offset in supposed else None


def _is_of_a_citation(passage: Passage, offset: int) -> bool:
    """As in "Lemma 2 at k = 0", which says nothing of the k in the line that follows."""
    before = passage.sentence.text[:offset]
    return any(re.search(rf"{re.escape(label)}\W* (?:at|with|for) $", before) for label in passage.cites)


def _is_at_least_one(stated: Hypothesis) -> bool:
    rel = relation(stated.says)
    return is_sign(stated) or (rel is not None and len(rel.op) == 2 and (ordered(rel) or [None])[0] == t.ONE)


def _is_zero(stated: Hypothesis) -> bool:
    return isinstance(stated, h.Definition) and stated.value == t.ZERO
