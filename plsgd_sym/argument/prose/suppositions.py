"""The formulas that a text supposes or defines, as hypotheses."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose import qualifiers
from plsgd_sym.argument.prose.extents import Extents
from plsgd_sym.argument.prose.guards import guarded
from plsgd_sym.argument.prose.memberships import worded_ranges
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.outline import Outline, Unit
from plsgd_sym.argument.prose.quantifiers import on_a_set, quantified
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.stance import Form, Mood, is_asserted
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.verbs import Verbs, calls_symmetric
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.notation.directives import perform
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.subjects import Faulty
from plsgd_sym.notation.parser import TUPLE
from plsgd_sym.notation.relations import Link
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import Unreadable
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    is_about_parameters,
    is_opaque,
    is_plain_point,
    is_sign,
    subjects,
)
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Sort, Var
from plsgd_sym.terms.walk import Symbol, kinds, symbol, symbols, variables

_ARBITRARY = re.compile(r"§ (?:be|is) arbitrary\W*$")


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


class Suppositions:
    def __init__(self, outline: Outline, occurrences: Mapping[int, Occurrence]) -> None:
        self.readings: list[SentenceReading] = []
        for passage in outline.passages:
            self.readings.append(SentenceReading(passage, occurrences, self.readings[-1] if self.readings else None))
        self.found: list[Supposition] = []
        self.attitudes: dict[Claim, Attitude] = {}
        self._verbs = Verbs(self.of_sentence)
        self.extents = Extents(self.readings, self._verbs.seen)
        # The parameters that a result calls arbitrary.
        self._arbitrary: dict[Unit, set[Symbol]] = defaultdict(set)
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
        self._verbs.begin(reading)
        for spot in (x for x in reading.spots if self._verbs.is_a_consequence(reading, x)):
            reading.moods[spot] = Mood.CLAIMED
            vars(reading).pop("asserted", None)
        for spot in list(reading.asserted) if reading.passage.part == "text" else ():
            claims = reading.spots[spot].claims
            if all(self._verbs.of(reading, spot, link, claim) for link, claim in claims.items()):
                reading.asserted.remove(spot)
        for spot, occurrence in reading.spots.items():
            mood, is_denied = reading.moods[spot], qualifiers.is_denied(reading, spot.offset)
            hedge = "its sentence denies it" if is_denied else reading.stance.hedge(spot)
            for link in occurrence.links:
                claim = occurrence.claims.get(link)
                verb = None if is_denied else self._verbs.of(reading, spot, link, claim)
                stated = self._stated(occurrence, link, verb) if verb else []
                is_put = mood is Mood.SUPPOSED or calls_symmetric(occurrence, link)
                if verb == "let" and not stated and is_put and link.sign.value == "=":
                    # An equation that cannot be a rule, as one with its own first term in it, still holds.
                    stated = self._stated(occurrence, link, "assume")
                placed = [self._placed(x, reading, spot, link) for x in stated]
                self.found += (x for x in placed if not (_is_an_optimum(x) and reading.is_constrained))
                self._verbs.note(stated, link, reading)
                if reading.stance.is_universal(spot) and occurrence.form is Form.SIMPLE and verb != "let":
                    freed |= _parameter_bounded_by(occurrence)
                if claim:
                    is_supposed = bool(stated) or (bool(verb) and _is_beyond(claim) and not is_asserted(mood))
                    self.attitudes[claim] = Attitude(
                        mood, spot, is_supposed, hedge, is_inferred=any(x.is_inferred for x in placed)
                    )
            self._verbs.see(occurrence, reading)
        self.found[start:] = guarded(self._with_worded_ranges(self.found[start:], reading), reading)
        self._verbs.end(reading)
        if reading.passage.part == "statement" and len(reading.spots) == 1:
            said = _ARBITRARY.search(reading.passage.sentence.text)
            self._arbitrary[reading.passage.unit] |= _parameter_bounded_by(reading.at(said.start())) if said else set()
        freed |= self._arbitrary[reading.passage.unit]
        for claim in (x for occurrence in reading.spots.values() for x in occurrence.claims.values()) if freed else ():
            if claim in self.attitudes:
                self.attitudes[claim] = replace(self.attitudes[claim], freed=frozenset(freed))

    def _with_worded_ranges(self, said: list[Supposition], reading: SentenceReading) -> list[Supposition]:
        for x in worded_ranges(reading):
            if x.condition:
                stated = h.Assumption((), x.condition, span=reading.passage.sentence.span(x.start, x.end), guessed=True)
                placed = self.extents.placed(stated, reading, Mood.RANGE, x.start, x.start + 1)
                said.append(replace(placed, limit=Limit.NONE))
            else:
                said = [replace(y, limit=Limit.WORDS) if x.point in y.hypothesis.forall else y for y in said]
        return said

    def _stated(self, occurrence: Occurrence, link: Link, verb: perform.Verb) -> list[Hypothesis]:
        cut, scope = occurrence.place.cut, occurrence.scope.copy()
        span = cut.places.around(link.left.start, link.right.end)
        for region in scope.vocabulary.usage.sets:
            scope.vocabulary.roles.setdefault(region, Role.SET)
        stating = Stating(scope, span, guessed=True, reals=occurrence.place.reals)
        try:
            perform.state_link(stating, cut, link, verb)
        except (Faulty, Unreadable):
            return []
        stated = [entry.draft for entry in stating.stated if not isinstance(entry.draft, h.Declaration)]
        return [replace(x, span=span, guessed=True) for x in stated if not _lists_parts(x)]

    def _placed(self, stated: Hypothesis, reading: SentenceReading, spot: Spot, link: Link) -> Supposition:
        mood = reading.moods[spot]
        named = stated.named if isinstance(stated, h.Definition) else None
        introduces = named is not None and (symbol(named) not in self._verbs.seen or link.sign.value in DEFINING)
        # A bare letter that a display brings in for a sum is no arbitrary point later on.
        is_total = spot.stands_alone and t.Big in kinds(stated) and symbols(named or t.ONE).isdisjoint(self._verbs.seen)
        is_naming = introduces and (is_total or not is_plain_point(named or t.ONE))
        placed = self.extents.placed(stated, reading, mood, spot.offset, spot.offset + 1, is_naming)
        if isinstance(stated, h.Assumption) and not isinstance(stated.statement, t.Law):
            concluded = self.extents.concluded_after(reading, spot.offset)
            stated = on_a_set(quantified(stated, reading, spot, placed.reach, concluded), reading, spot)
            named_all = {
                key for x in reading.spots if reading.stance.is_universal(x) for key in reading.spots[x].subjects
            }
            reals = (x for x in variables(stated) if x.sort is Sort.REAL and symbol(x) in named_all - self._verbs.seen)
            forall = (*stated.forall, *(reals if any(map(is_plain_point, stated.forall)) else ()))
            placed = replace(placed, hypothesis=replace(stated, forall=forall))
        is_remarked = mood is Mood.RANGE and is_sign(stated) and any(x.offset < spot.offset for x in reading.asserted)
        if (
            link.sign.value == "in" and isinstance(stated, h.Assumption) and self._is_argued(stated, reading, mood)
        ) or (
            # The sign of what a formula gives has to be shown.
            is_remarked and subjects(stated) <= self._verbs.defined
        ):
            placed = replace(placed, limit=Limit.WORDS)
        is_inferred = placed.is_inferred and link.sign.value not in DEFINING and not link.chain.is_gloss
        return replace(placed, introduces=introduces, is_inferred=is_inferred, is_named=link.sign.value in DEFINING)

    def _is_argued(self, membership: h.Assumption, reading: SentenceReading, mood: Mood) -> bool:
        """That a point stays in a set has to be shown, and so has an interval for numbers that are already known."""
        if not is_about_parameters(membership):
            return mood is Mood.CLAIMED and reading.passage.part in ("statement", "proof")
        is_known = bool(subjects(membership)) and subjects(membership) <= self._verbs.mentioned | self._verbs.defined
        return is_known and (
            mood in (Mood.CLAIMED, Mood.RECALLED) or (mood is Mood.STATED and reading.passage.part == "proof")
        )


def _lists_parts(stated: Hypothesis) -> bool:
    """`θ = (w_1, …, w_m)` is said of any θ."""
    is_a_list = isinstance(stated, h.Definition) and getattr(stated.value, "what", "") == TUPLE
    return is_a_list and isinstance(stated, h.Definition) and is_plain_point(stated.target)


def _is_an_optimum(supposition: Supposition) -> bool:
    return isinstance(supposition.hypothesis, h.Minimizer)


def _is_beyond(claim: Claim) -> bool:
    return bool(claim.readings) and is_opaque(claim.readings[0])


def _parameter_bounded_by(occurrence: Occurrence) -> set[Symbol]:
    value = occurrence.value
    return {symbol(value)} if isinstance(value, Var) and value.sort in t.SCALARS and not value.index else set()
