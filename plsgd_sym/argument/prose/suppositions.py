"""The formulas that a text supposes or defines, as hypotheses, each with how far it reaches."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from operator import attrgetter
from typing import Literal

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.outline import Outline, Passage
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.shapes import shape_of
from plsgd_sym.argument.prose.stance import Form, Mood, Stance, is_asserted
from plsgd_sym.notation.directives import definitions, laws, perform
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.subjects import Faulty
from plsgd_sym.notation.relations import Link
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import Unreadable
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_counter,
    is_general,
    is_opaque,
    is_plain_point,
    ordered,
    relation,
    subjects,
)
from plsgd_sym.terms.hypotheses import Hypothesis, implication
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Fn, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, kinds, symbol, symbols, variables

_CASE = re.compile(r"\W*(?:case|случай|otherwise|in (?:both|either|all) cases?)\b")
_CONSEQUENCE = re.compile(r"\W*(?:then|in (?:this|that) case|тогда)\b")
_ASIDE = re.compile(r"\b(?:diverge\w*|for (?:example|instance)|e\.g|например|расход\w+)\b")
_RESTATES = re.compile(r"\b(?:(?:re)?writ\w+|reads?|equivalent\w*|notation|перепис\w+|эквивалентн\w+)\b")
_EXISTS = re.compile(r"\b(?:there (?:exists?|is|are)|provides?|yields?|gives?|существует|найдется)\b")
_LONGEST_SUPPOSED_CHAIN = 4


class Reach(IntEnum):
    # From `start` to `end`.
    LOCAL = 0
    # The statement of a result, and its proof.
    RESULT = 1
    LASTING = 2


@dataclass(frozen=True, eq=False)
class Supposition:
    hypothesis: Hypothesis
    passage: Passage
    reach: Reach
    # The last sentence that a local one holds for, and the offset in its own from which it does.
    end: int = 0
    offset: int = 0
    # Beyond its reach, a step may still be conditional on it.
    lingers: bool = False
    # It is the first that is said of its symbol, or has a sign that defines; and it has such a sign.
    introduces: bool = False
    is_named: bool = False
    # The text says that it does not hold.
    is_denied: bool = False
    # No cue or block says that it is assumed.
    is_inferred: bool = False
    # The text says less, so a step can only be conditional on it.
    is_fallback: bool = False


@dataclass(frozen=True)
class Attitude:
    """To one claim."""

    mood: Mood
    spot: Spot
    is_supposed: bool = False
    hedge: str = ""
    # The parameters that its sentence says it holds for all values of.
    freed: frozenset[Symbol] = frozenset()
    # It is supposed, though no word or sign says so.
    is_inferred: bool = False


class SentenceReading:
    """One sentence, with its formulas."""

    def __init__(self, passage: Passage, occurrences: Mapping[int, Occurrence], before: SentenceReading | None) -> None:
        self.passage = passage
        self.spots = {spot: occurrences[id(spot.formula)] for spot in passage.sentence.spots}
        self.in_list: bool = bool(before and (before.stance.opens_list or before.in_list) and self._is_item(before))
        self.stance: Stance = Stance(passage, {spot.offset: x.form for spot, x in self.spots.items()}, self.in_list)
        self.moods = {spot: self.stance.of(spot) for spot in self.spots}

    def _is_item(self, before: SentenceReading) -> bool:
        is_same = before.passage.unit is self.passage.unit and before.passage.part == self.passage.part
        sentence = self.passage.sentence
        return is_same and (sentence.starts_item or (before.in_list and not sentence.starts_paragraph))

    @cached_property
    def asserted(self) -> list[Spot]:
        return [spot for spot, x in self.spots.items() if x.claims and is_asserted(self.moods[spot])]

    @cached_property
    def marked(self) -> str:
        """Its text, with a mark for what each formula names."""
        letters = list(self.passage.sentence.text)
        for spot, occurrence in self.spots.items():
            letters[spot.offset] = occurrence.mark
        return "".join(letters)

    def at(self, offset: int) -> Occurrence:
        return next(occurrence for spot, occurrence in self.spots.items() if spot.offset == offset)


class Suppositions:
    def __init__(self, outline: Outline, occurrences: Mapping[int, Occurrence]) -> None:
        self.readings: list[SentenceReading] = []
        for passage in outline.passages:
            self.readings.append(SentenceReading(passage, occurrences, self.readings[-1] if self.readings else None))
        self.found: list[Supposition] = []
        self.attitudes: dict[Claim, Attitude] = {}
        self._seen: set[Symbol] = set()
        self._seen_at_any_step: set[Symbol] = set()
        self._defined: set[Symbol] = set()
        # Those of which more has been said than a sign.
        self._explained: set[Symbol] = set()
        for unit in outline.units.values():
            self._keep_a_conclusion([self.readings[passage.number] for passage in unit.part("statement")])
        for reading in self.readings:
            self._read(reading)

    def of_sentence(self, reading: SentenceReading) -> list[Supposition]:
        number = attrgetter("passage.number")
        start, end = (x(self.found, reading.passage.number, key=number) for x in (bisect_left, bisect_right))
        return self.found[start:end]

    @staticmethod
    def _keep_a_conclusion(statement: Sequence[SentenceReading]) -> None:
        """If nothing else is concluded, the last relation is."""
        relations = [(x, spot) for x in statement for spot, occurrence in x.spots.items() if occurrence.claims]
        relations = [(x, spot) for x, spot in relations if x.spots[spot].form is Form.RELATION]
        if relations and not any(x.asserted for x in statement):
            reading, spot = relations[-1]
            if spot.stands_alone and reading is statement[-1]:
                reading.moods[spot] = Mood.CLAIMED
                del reading.asserted

    def _read(self, reading: SentenceReading) -> None:
        start, freed = len(self.found), set[Symbol]()
        for spot in list(reading.asserted) if reading.passage.part == "text" else ():
            claims = reading.spots[spot].claims
            if all(self._verb(reading, spot, link, claim) == "let" for link, claim in claims.items()):
                reading.asserted.remove(spot)
        for spot, occurrence in reading.spots.items():
            mood, hedge = reading.moods[spot], reading.stance.hedge(spot)
            for link in occurrence.links:
                claim = occurrence.claims.get(link)
                verb = self._verb(reading, spot, link, claim)
                stated = self._stated(occurrence, link, verb) if verb else []
                self.found += (placed := [self._placed(x, reading, spot, link) for x in stated])
                named = [x.named for x in stated if isinstance(x, h.Definition)]
                self._defined.update(map(symbol, named))
                # What a later formula of this sentence says of it is a claim.
                self._seen_at_any_step.update(symbol(x) for x in named if link.sign.value in DEFINING and is_general(x))
                if reading.stance.is_universal(spot) and occurrence.form is Form.SIMPLE and verb != "let":
                    freed |= _parameter_bounded_by(occurrence)
                if claim:
                    is_supposed = bool(stated) or (bool(verb) and _is_beyond(claim) and not is_asserted(mood))
                    self.attitudes[claim] = Attitude(
                        mood, spot, is_supposed, hedge, is_inferred=any(x.is_inferred for x in placed)
                    )
            terms = [term for x in occurrence.claims.values() for tree in x.readings[:1] for term in free(tree)]
            self._seen.update(map(symbol, terms))
            self._explained.update(map(symbol, terms if len(terms) > 1 else ()))
            self._seen_at_any_step.update(symbol(x) for x in terms if is_general(x) or reading.passage.part != "text")
        self.found[start:] = _guarded(self.found[start:], reading)
        for claim in (x for occurrence in reading.spots.values() for x in occurrence.claims.values()) if freed else ():
            if claim in self.attitudes:
                self.attitudes[claim] = replace(self.attitudes[claim], freed=frozenset(freed))

    # ---- Whether a relation is supposed ----

    def _verb(self, reading: SentenceReading, spot: Spot, link: Link, claim: Claim | None) -> perform.Verb | None:
        mood, part = reading.moods[spot], reading.passage.part
        if claim and claim.role != "claim" and not (link.chain.is_gloss and claim.role == "assumed"):
            return None
        subject = _subject(link, claim)
        is_aside = _is_comment(reading) and not (subject and subject.index and not is_general(subject))
        if claim and mood is not Mood.CLAIMED and part != "proof" and self._is_objective(reading.spots[spot], link):
            return "let"
        if mood is Mood.GOAL or (part == "algorithm" and (mood is Mood.CONDITION or is_aside)):
            return None
        if laws.outcome(link) and part in ("text", "algorithm", "assumption"):
            return "assume"
        if subject and _is_spoken_for(subject, reading.spots[spot]) and not is_plain_point(subject):
            return (
                "assume"
                if not is_asserted(mood)
                and is_about_parameters(subject)
                and mood is not Mood.GLOSSED
                and not _is_defined_by_directive(subject, reading.spots[spot])
                else None
            )
        if subject and (link.sign.value in DEFINING or link.chain.is_gloss):
            is_known = spot.formula.host is not None and symbol(subject) in self._seen - self._defined
            return None if is_known else "let"
        if not claim and link.sign.value == "=":
            return None
        if not claim or link.sign.value == "sim":
            is_drawn = claim is not None and bool(
                symbols(claim.readings[0]) & reading.spots[spot].scope.vocabulary.draws
            )
            return None if is_drawn or (spot.stands_alone and mood is Mood.CLAIMED) else "assume"
        # "at" and "for" bring in a value, not a display that says more of a sequence which has its rule.
        is_shown = mood is Mood.RANGE and spot.stands_alone and part == "proof"
        if is_asserted(mood) or (is_shown and subject and is_general(subject) and symbol(subject) in self._defined):
            if subject and link.number == 0 and self._defines(subject, claim, reading, mood):
                return "let"
            return "assume" if self._brings_in_a_bound(claim, reading, spot) else None
        if part == "proof" and spot.stands_alone and _EXISTS.search(reading.passage.sentence.text, 0, spot.offset):
            # That there is such a thing has to be shown.
            return None
        signs = [sign.value for sign in link.chain.signs]
        is_new_name = subject is not None and not subject.index and symbol(subject) not in self._seen
        if subject and (link.number == 0 or (is_new_name and is_about_parameters(claim.readings[0]))):
            return "assume" if mood is Mood.CONDITION and subject.index else "let"
        is_derived = (link.number > 0 and signs[0] == "=") or any(sign in DEFINING for sign in signs)
        is_of_a_name = mood is Mood.GLOSSED and bool(subjects(claim.readings[0]) & self._defined)
        return None if is_derived or is_of_a_name or len(signs) > _LONGEST_SUPPOSED_CHAIN else "assume"

    def _brings_in_a_bound(self, claim: Claim, reading: SentenceReading, spot: Spot) -> bool:
        """Running text that bounds a norm by a constant of which nothing has been said, says what that constant is."""
        passage, rel = reading.passage, relation(claim.readings[0])
        is_plain = reading.moods[spot] is Mood.STATED and not reading.stance.hedge(spot) and not passage.unit.kind
        if not is_plain or passage.part != "text" or not rel or len(reading.spots[spot].claims) > 1:
            return False
        small, large = ordered(rel) or (t.ZERO, t.ZERO)
        size = small.body if isinstance(small, t.Expect) else small
        bound = large.base if isinstance(large, t.Pow) and large.exponent == t.TWO else large
        is_new = isinstance(bound, Var) and not bound.index and symbol(bound) not in self._explained
        is_norm = isinstance(size.base if isinstance(size, t.Pow) else size, t.Norm | t.OtherNorm)
        return is_new and is_norm and "epsilon" not in getattr(bound, "name", "") and bound not in free(small)

    def _is_objective(self, occurrence: Occurrence, link: Link) -> bool:
        """As `f = (1/n) Σ f_i` is, which reads as no claim since its functions have no arguments."""
        defining, vocabulary = definitions.oriented(link), occurrence.scope.vocabulary
        if not defining or len(defining.left.atoms) != 1:
            return False
        named = resolve(defining.left.atoms[0], vocabulary, {}).symbol
        return vocabulary.is_function(named) and named not in self._defined

    def _defines(self, subject: Var | Fn, claim: Claim, reading: SentenceReading, mood: Mood) -> bool:
        """With no cue, an equation defines a symbol at its first use, and running text may give a new update rule."""
        rel, part = relation(claim.readings[0]), reading.passage.part
        assert rel
        is_recurrence = symbol(subject) in symbols(rel.right)
        if part == "statement" or is_counter(subject) or subject in free(rel.right):
            return False
        if isinstance(subject, Fn):
            is_mean = any(fn.index for fn in found(Fn, rel.right)) or t.Expect in map(type, [rel.right])
            is_new = symbol(subject) not in (self._defined if is_mean and part == "text" else self._seen)
            return (
                is_new
                and not is_recurrence
                and all(map(is_plain_point, free(rel.left) - {subject} - set(index_letters(subject))))
            )
        if symbol(subject) not in (self._seen_at_any_step if is_general(subject) else self._seen):
            return True
        if is_about_parameters(rel) and not subject.index:
            # With no cue at all, as in another language, a parameter is being given its value.
            is_bare = mood is Mood.STATED and part == "text" and not claim.formula.display
            return is_bare and symbol(subject) not in self._defined and len(reading.spots) == 1
        is_update = (
            subject.sort is Sort.VECTOR
            and is_general(subject)
            and any(x.sort is Sort.VECTOR and is_general(x) for x in found(Var, rel.right))
        )
        is_restated = claim.formula.cites or _RESTATES.search(reading.passage.sentence.text)
        is_fresh = symbol(subject) not in self._defined or (mood is Mood.STATED and not is_restated)
        return is_update and part == "text" and is_fresh and (is_recurrence or symbol(subject) not in self._defined)

    def _stated(self, occurrence: Occurrence, link: Link, verb: perform.Verb) -> list[Hypothesis]:
        cut, scope = occurrence.place.cut, occurrence.scope.copy()
        span = cut.places.around(link.left.start, link.right.end)
        for region in scope.vocabulary.usage.sets:
            scope.vocabulary.roles.setdefault(region, Role.SET)
        stating = Stating(scope, span, guessed=True)
        try:
            perform.state_link(stating, cut, link, verb)
        except (Faulty, Unreadable):
            return []
        stated = [entry.draft for entry in stating.stated if not isinstance(entry.draft, h.Declaration)]
        return [replace(x, span=span, guessed=True) for x in stated]

    # ---- How far it reaches ----

    def _placed(self, stated: Hypothesis, reading: SentenceReading, spot: Spot, link: Link) -> Supposition:
        mood = reading.moods[spot]
        named = stated.named if isinstance(stated, h.Definition) else None
        introduces = named is not None and (symbol(named) not in self._seen or link.sign.value in DEFINING)
        placed = self.placed(
            stated, reading, mood, spot.offset, is_naming=introduces and not is_plain_point(named or t.ONE)
        )
        if isinstance(stated, h.Assumption) and not isinstance(stated.statement, t.Law):
            stated = _quantified(stated, reading, mood, placed.reach)
            named_all = {
                key for x in reading.spots if reading.stance.is_universal(x) for key in reading.spots[x].subjects
            }
            reals = (x for x in variables(stated) if x.sort is Sort.REAL and symbol(x) in named_all - self._seen)
            forall = (*stated.forall, *(reals if any(map(is_plain_point, stated.forall)) else ()))
            placed = replace(placed, hypothesis=replace(stated, forall=forall))
        is_inferred = placed.is_inferred and link.sign.value not in DEFINING and not link.chain.is_gloss
        return replace(placed, introduces=introduces, is_inferred=is_inferred, is_named=link.sign.value in DEFINING)

    def placed(
        self, stated: Hypothesis, reading: SentenceReading, mood: Mood, offset: int, is_naming: bool = False
    ) -> Supposition:
        passage, named = reading.passage, stated.named if isinstance(stated, h.Definition) else None
        later = [spot for spot in reading.asserted if spot.offset > offset]
        is_trailing = not later or named is not None
        made = Supposition(stated, passage, Reach.LOCAL, passage.number, 0 if is_trailing else offset)
        made = replace(made, is_inferred=is_asserted(mood))
        is_of_counters = all(map(is_counter, free(stated))) and is_about_parameters(stated)
        is_of_any_point = any(map(is_plain_point, free(stated))) and not isinstance(stated, h.Minimizer)
        if mood is Mood.TERMINOLOGY and not is_naming:
            return replace(
                made,
                lingers=not is_of_counters and reading.at(offset).form is Form.RELATION
                if any(s.offset == offset for s in reading.spots)
                else False,
            )
        if passage.part == "statement":
            earlier = passage.unit.passages[: passage.number - passage.unit.passages[0].number]
            is_further = (
                mood is not Mood.SUPPOSED
                and bool(reading.asserted)
                and any(self.readings[x.number].asserted for x in earlier)
            )
            is_one_step = is_of_counters and named is not None
            return (
                replace(made, lingers=True)
                if (is_further and not is_naming) or is_one_step
                else replace(made, reach=Reach.RESULT)
            )
        if _CASE.match(passage.sentence.text) and mood is Mood.CONDITION:
            return replace(made, end=self._until(passage, "paragraph"))
        is_passing = mood is Mood.CONDITION or (mood is Mood.RANGE and (bool(reading.asserted) or is_of_any_point))
        is_passing |= mood is not Mood.SUPPOSED and bool(_ASIDE.search(passage.sentence.text))
        opens_proof = passage.part == "proof" and mood is Mood.SUPPOSED and not reading.asserted
        if is_of_counters and (named is not None or (symbols(stated) & self._steps(reading) and not opens_proof)):
            is_passing = True
        if is_passing and not is_naming:
            following = self.readings[passage.number + 1 : passage.number + 2]
            goes_on = not reading.asserted and any(_CONSEQUENCE.match(x.passage.sentence.text) for x in following)
            is_of_a_step = any(spot.stands_alone for spot in reading.asserted) or passage.part == "proof"
            lingers = (
                is_of_a_step
                and not is_of_counters
                and not is_of_any_point
                and not index_letters(stated.closed or stated)
            )
            return replace(made, end=passage.number + goes_on, lingers=lingers)
        if named is not None and is_plain_point(named) and not (is_naming or passage.part == "algorithm"):
            return replace(made, end=self._until(passage, "display" if symbol(named) in self._seen else "unit"))
        if passage.part == "proof" or (passage.unit.kind and passage.part == "text"):
            return replace(made, end=self._until(passage, "unit"))
        is_particular = is_of_any_point and named is None and not _is_for_all_points(stated, reading, mood)
        return (
            replace(made, end=self._until(passage, "paragraph"))
            if is_particular
            else replace(made, reach=Reach.LASTING)
        )

    @staticmethod
    def _steps(reading: SentenceReading) -> set[Symbol]:
        usages = (occurrence.scope.vocabulary.usage for occurrence in reading.spots.values())
        is_input = reading.passage.part in ("algorithm", "assumption")
        letters = ((*x.steps, *(x.ranges if is_input else (name for name, _ in x.indices))) for x in usages)
        return {(name, 0) for own in letters for name in own}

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


def _subject(link: Link, claim: Claim | None) -> Var | Fn | None:
    """What the link would define."""
    rel = relation(claim.readings[0]) if claim and claim.readings else None
    if not rel or not definitions.oriented(link):
        return None
    side = definitions.rooted(
        replace(rel, left=rel.right, right=rel.left) if link.sign.value == "=:" else rel, link
    ).left
    return side if isinstance(side, Var) else side.fn if isinstance(side, t.Apply | t.MapApply) else None


def _is_spoken_for(subject: Var | Fn, occurrence: Occurrence) -> bool:
    """Directives say what it is, so an equation for it is checked against them."""
    stated = (entry for entry in occurrence.scope.entries if not isinstance(entry.draft, h.Declaration))
    return any(symbol(subject) in entry.symbols for entry in stated) and (
        _is_defined_by_directive(subject, occurrence) or is_about_parameters(subject)
    )


def _is_defined_by_directive(subject: Var | Fn, occurrence: Occurrence) -> bool:
    stated = (entry.draft for entry in occurrence.scope.entries)
    return any(isinstance(x, h.Definition) and symbol(x.named) == symbol(subject) for x in stated)


def _is_beyond(claim: Claim) -> bool:
    return bool(claim.readings) and is_opaque(claim.readings[0])


def _is_comment(reading: SentenceReading) -> bool:
    return reading.passage.sentence.text.lstrip().startswith("comment ")


def _parameter_bounded_by(occurrence: Occurrence) -> set[Symbol]:
    value = occurrence.value
    return {symbol(value)} if isinstance(value, Var) and value.sort in t.SCALARS and not value.index else set()


def _is_for_all_points(stated: Hypothesis, reading: SentenceReading, mood: Mood) -> bool:
    """Said outright, or of a bound on a function that stands outside any proof."""
    rel, part = relation(stated.says), reading.passage.part
    if not rel or mood is Mood.RANGE:
        return False
    calls = [x for kind in (t.Apply, t.Grad, t.MapApply) for x in found(kind, rel) if is_plain_point(x.arg)]  # type: ignore[attr-defined]
    if reading.stance.has_for_all or part in ("assumption", "definition") or mood is Mood.TERMINOLOGY:
        return bool(calls) or not is_about_parameters(rel)
    is_bound = rel.op != "=" and any(x.sort is Sort.REAL for x in variables(rel))
    is_standing = mood is Mood.SUPPOSED and part != "proof" and (is_bound or t.Expect in map(type, (rel.left,)))
    return bool(calls) and (is_standing or shape_of(rel) is not None)


def _quantified(stated: h.Assumption, reading: SentenceReading, mood: Mood, reach: Reach) -> h.Assumption:
    """What is supposed within an argument is about the step at hand."""
    forall = stated.forall
    is_about_one_step = mood is Mood.CONDITION or reading.passage.part == "proof"
    if is_about_one_step and not reading.stance.has_for_all and not is_about_parameters(stated.statement):
        forall = tuple(var for var in forall if var not in index_letters(stated.statement))
    is_asserting = bool(reading.asserted) and reading.stance.has_for_all and mood is not Mood.SUPPOSED
    if _is_for_all_points(stated, reading, mood) and not (is_asserting and reach is Reach.LOCAL):
        averaged = {x for mean in found(t.Expect, stated) for fn in found(Fn, mean.body) for x in fn.index}
        fixed = averaged | _fixed_points(stated, reading)
        forall += tuple(var for var in variables(stated) if is_plain_point(var) and var not in fixed)
    return replace(stated, forall=forall)


def _fixed_points(stated: h.Assumption, reading: SentenceReading) -> set[Var]:
    """In "‖x_t − u‖ ≤ D for all t", u is one point: no function is taken there, and "for all" names other letters."""
    named = {key for x in reading.spots if reading.stance.is_universal(x) for key in reading.spots[x].subjects}
    if not named or not index_letters(stated.statement) or not kinds(stated).isdisjoint((Fn, t.Expect)):
        return set()
    return {x for x in variables(stated) if symbol(x) not in named}


def _guarded(found: list[Supposition], reading: SentenceReading) -> Iterator[Supposition]:
    """In "assume that A for all x ∈ C", the range belongs to A."""
    plain = [x.hypothesis for x in found if isinstance(x.hypothesis, h.Assumption)]
    has_theory = any(x.forall and not _is_a_range(x) for x in plain)
    ranges = [x for x in plain if not x.forall or (has_theory and _is_a_range(x))]
    for supposition in found:
        stated = supposition.hypothesis
        guards = [x.statement for x in ranges if set(stated.forall) & free(x.statement) and x is not stated]
        if stated in ranges and stated.forall:
            supposition = replace(supposition, reach=Reach.LOCAL, end=supposition.passage.number)
            stated = replace(stated, forall=())
        elif guards and isinstance(stated, h.Assumption) and not _is_of_a_draw(stated, found):
            stated = replace(stated, statement=implication(guards, stated.statement))
        elif isinstance(stated, h.Assumption) and _is_a_range(stated):
            stated = replace(stated, forall=tuple(filter(is_counter, stated.forall)))
        if not _ends_the_main_loop(stated, reading):
            yield replace(supposition, hypothesis=stated)


def _is_of_a_draw(stated: h.Assumption, beside: list[Supposition]) -> bool:
    """Its law, and its range, hold at every step."""
    laws_stated = (x.hypothesis.says for x in beside)
    return any(isinstance(x, t.Drawn) and x.draw in children(stated.statement) for x in laws_stated)


def _is_a_range(stated: h.Assumption) -> bool:
    """A bound on points alone, which cannot hold of all points."""
    is_of_points = any(map(is_plain_point, stated.forall)) and all(
        x.sort is not Sort.MATRIX for x in found(Var, stated)
    )
    is_bound = isinstance(stated.statement, t.Rel) and stated.statement.op != "=" and len(stated.forall) <= 2
    return is_of_points and is_bound and Fn not in kinds(stated) and not index_letters(stated.statement)


def _ends_the_main_loop(stated: Hypothesis, reading: SentenceReading) -> bool:
    """The rules of a method hold at every step, and what is proved of them is used at the last too."""
    rel = relation(stated.says) if reading.passage.part == "algorithm" else None
    if not rel or not is_counter(rel.left) or rel.op != "<=":
        return False
    usage = next(iter(reading.spots.values())).scope.vocabulary.usage
    return getattr(rel.left, "name", "") in usage.steps - usage.inner_steps
