"""Which of a text's suppositions are in force at a claim, and which stand elsewhere."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose import parts
from plsgd_sym.argument.prose.citations import Citations
from plsgd_sym.argument.prose.classes import classes_named
from plsgd_sym.argument.prose.customs import Customs, between_constants
from plsgd_sym.argument.prose.oracles import Oracles
from plsgd_sym.argument.prose.outline import Outline, Passage, Unit
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.rivals import Choice, anchor_of, rivalry
from plsgd_sym.argument.prose.sentences import NOT_CONVEX
from plsgd_sym.argument.prose.stance import FOR_ALL
from plsgd_sym.argument.prose.standing import Rank, Reach, Supposition
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_counter,
    is_sign,
    is_update_rule,
    relation,
    subjects,
)
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Fn, Var
from plsgd_sym.terms.walk import Symbol, free, symbol, symbols

_OF_THIS_SECTION = re.compile(r"\b(?:this (?:sub)?section|этом разделе)\b")
_ASSUMES = re.compile(r"assum|suppos|hypothes|предпол")
_RETRACTS = re.compile(
    r"\bwe (?:(?:now|next|will|shall) )*(?:(?:drop|remove|relax|replace|weaken|dispense with)\b[^.,]{0,40}"
    r"(?:assumption|condition|hypothesis|convexity|smoothness)|no longer assume[^.,]*)|"
    rf"\b(?:now|next|теперь)\b[^§]*{NOT_CONVEX.pattern}"
)


@dataclass(frozen=True)
class InForce:
    firm: dict[Hypothesis, Supposition | None]
    # Those of them that only this sentence or passage has, and those that a step may be conditional on.
    local: Context
    elsewhere: Context
    # What its own argument supposes within limits that were not read.
    limited: Context = ()


@kept
def topics(stated: Hypothesis) -> frozenset[Symbol]:
    """The symbols whose presence makes it matter."""
    match stated:
        case h.Definition(target=Var() as named) | h.Subgradient(vector=named) | h.Uniform(draw=named):
            return frozenset([symbol(named)])
        case h.Definition():
            is_mean = isinstance(stated.value, t.Expect) or any(found(t.Big, stated.value))
            return frozenset(
                [symbol(stated.named), *(symbol(x) for x in found(Fn, stated.value) if x.index and is_mean)]
            )
        case h.Property(fn=named) | h.Declaration(symbol=named) | h.Random(symbol=named):
            return frozenset([symbol(named)])
        case h.Minimizer():
            return frozenset([symbol(stated.point)])
    if is_about_parameters(stated):
        return subjects(stated) or symbols(stated)
    varying = frozenset(symbol(x) for x in free(stated) if isinstance(x, Fn) or x.index or x.sort in t.ARRAYS)
    return varying or subjects(stated)


class Reaches:
    def __init__(
        self,
        outline: Outline,
        stated: Sequence[Supposition],
        customs: Customs,
        oracles: Oracles,
        readings: Sequence[SentenceReading],
    ) -> None:
        self._outline, self._customs, self._oracles = outline, customs, oracles
        self._introduced, self._descriptions = parts.introduced(readings), parts.descriptions(readings)
        self._retractions = [
            (x.number, said[0]) for x in outline.passages if (said := _RETRACTS.search(x.sentence.text))
        ]
        self._of_their_section = set(_of_their_section(outline))
        self._by_topic: dict[Symbol, list[Supposition]] = defaultdict(list)
        self._by_unit: dict[tuple[Unit, Symbol], list[Supposition]] = defaultdict(list)
        self._by_sentence: dict[int, list[Supposition]] = defaultdict(list)
        self._in_blocks: dict[Symbol, list[Supposition]] = defaultdict(list)
        # For each function, what the sentences of running text suppose of it.
        self._supposed_classes: dict[Symbol, dict[Passage, set[Hypothesis]]] = defaultdict(dict)
        for x in sorted(stated, key=lambda x: x.passage.number):
            is_visible = x.reach is not Reach.LOCAL or x.lingers or isinstance(x.hypothesis, h.Definition)
            self._by_sentence[x.passage.number].append(x)
            if isinstance(x.hypothesis, h.Property) and x.passage.part == "text" and x.reach is Reach.LASTING:
                own = self._supposed_classes[symbol(x.hypothesis.fn)]
                if not x.is_inferred and not parts.ADDS.search(x.passage.sentence.text):
                    own.setdefault(x.passage, set()).add(x.hypothesis)
            for topic in topics(x.hypothesis):
                self._by_unit[x.passage.unit, topic].append(x)
                self._by_topic[topic] += [x] * is_visible
                self._in_blocks[topic] += [x] * (x.passage.part in ("assumption", "algorithm") and is_visible)
        self._citations = Citations(outline)
        argued = (x.section for x in outline.passages if x.part in ("statement", "proof"))
        # Until the first result, a text sets the scene for all that follows.
        self._scene = next(argued, 0)
        rules = (x.hypothesis for x in stated if isinstance(x.hypothesis, h.Definition))
        self._in_rules = frozenset[Symbol]().union(*(symbols(x) for x in rules if is_update_rule(x)))

    def _candidates(self, topic: Symbol, passage: Passage) -> Iterator[Supposition]:
        lists = [self._by_unit.get((unit, topic), []) for unit in self._citations.lineage(passage.unit)]
        for stated in (*lists, self._by_topic.get(topic, []), self._in_blocks.get(topic, [])):
            for number in dict.fromkeys([passage.number, anchor_of(passage)]):
                middle = bisect_right(stated, number, key=lambda x: x.passage.number)
                yield from stated[max(middle - tuning.SUPPOSITIONS_BEFORE, 0) : middle + tuning.SUPPOSITIONS_AFTER]

    def _rank(self, x: Supposition, passage: Passage, offset: int) -> Rank | None:
        at, unit, number = x.passage, passage.unit, passage.number
        if not at.regions <= passage.regions or (x.until is not None and (at is not passage or offset > x.until)):
            return None
        if at is passage and x.reach is not Reach.LASTING and parts.is_left_behind(x.hypothesis, passage, offset):
            return Rank.ELSEWHERE
        if x.reach is Reach.LOCAL and at.unit in (unit, unit.parent) and at.number <= number <= x.end:
            if at.number < number and self._has_a_new_range(x.hypothesis, passage):
                return None
            return Rank.LOCAL if at.number < number or x.offset <= offset else None
        if self._is_shadowed(x, unit):
            return None
        if x.reach is Reach.RESULT and at.unit in self._citations.lineage(unit):
            if at is passage and offset < x.offset:
                # It opens a later clause, which has a conclusion of its own.
                return Rank.ELSEWHERE
            return Rank.RESULT if _is_in_its_part(x, passage) else Rank.ELSEWHERE
        if x.reach is Reach.LASTING and at.part == "assumption":
            cited = {block for block in self._citations.blocks(unit) if block.kind == "assumption"}
            is_meant = at.block in cited if cited else at.number < number and self._still_stands(x, passage)
            is_meant &= not self._citations.leave_out(at, passage, bool(cited))
            return Rank.STANDING if is_meant else Rank.ELSEWHERE
        if x.reach is Reach.LASTING and at.number <= number and self._still_stands(x, passage):
            return Rank.STANDING
        return Rank.ELSEWHERE

    def _has_a_new_range(self, bound: Hypothesis, passage: Passage) -> bool:
        """After "fix k ≥ 1", a sentence with "for all k ≥ 0" is about those k."""
        rel = relation(bound.says)
        if not rel or not isinstance(rel.left, Var):
            return False
        if free(rel.right):
            # After "for all j ≤ k", any other "for all" may be about later steps too.
            is_written = any(
                r"\forall" in x.formula.tex.text or FOR_ALL.search(x.formula.tex.text) for x in passage.sentence.spots
            )
            is_of_steps = is_counter(rel.left) and not any(x.index for x in free(rel))
            return is_of_steps and (is_written or bool(FOR_ALL.search(passage.sentence.text)))
        ranges = (relation(x.hypothesis.says) for x in self._by_sentence.get(passage.number, ()) if x.is_a_range)
        return any(x and (x.op, symbols(x.left)) == (rel.op, symbols(rel.left)) and not free(x.right) for x in ranges)

    def _is_shadowed(self, x: Supposition, unit: Unit) -> bool:
        """The statement brings its symbol in anew: it is not that of another result, or it is "any" at all."""
        anew, about = self._introduced.get(unit, {}), rivalry(x.hypothesis)
        if (
            not about
            or about[0] not in anew
            or x.passage.unit in self._citations.lineage(unit)
            or x.passage.block in self._citations.blocks(unit)
        ):
            return False
        return x.passage.unit.is_result or (anew[about[0]] and isinstance(x.hypothesis, h.Property))

    def _still_stands(self, x: Supposition, passage: Passage) -> bool:
        at, is_fact = x.passage, not isinstance(x.hypothesis, h.Definition | h.Minimizer) and not is_sign(x.hypothesis)
        if any(at.number < n < anchor_of(passage) and _retracts(said, x.hypothesis) for n, said in self._retractions):
            return False
        if is_fact and at.number in self._of_their_section:
            return self._is_within_section(at, passage)
        is_scene = at.section <= self._scene or at.part in ("assumption", "definition", "algorithm")
        return is_scene or at.section in (passage.section, passage.unit.section)

    def _is_within_section(self, at: Passage, passage: Passage) -> bool:
        return at.section in (*passage.sections, *self._outline.passages[anchor_of(passage)].sections)

    def _as_seen_from(self, x: Supposition, passage: Passage) -> Supposition:
        """A class may belong to the section that is named for it, or to a description that a later one replaces."""
        if not isinstance(x.hypothesis, h.Property) or x.passage.part != "text" or x.is_denied:
            return x
        is_of_its_section = _names(x.passage.heading, x.hypothesis) and not parts.sets_the_scene(x.passage)
        is_of_its_section &= not self._is_within_section(x.passage, passage)
        return replace(x, limit=Limit.WORDS) if is_of_its_section or self._is_described_anew(x, passage) else x

    def _is_described_anew(self, x: Supposition, passage: Passage) -> bool:
        """A later paragraph or item says "let f be" again, or supposes only some of what this sentence does."""
        topic = next(iter(topics(x.hypothesis)))
        own, supposed = self._descriptions.get(topic, []), self._supposed_classes[topic]
        others = supposed.get(x.passage, set()) - {x.hypothesis}
        fewer = (y for y, classes in supposed.items() if classes <= others)
        anew = [*(own if x.passage in own else ()), *(y for y in fewer if self._is_within_section(y, passage))]
        later = (y for y in anew if x.passage.number < y.number <= anchor_of(passage))
        between = (self._outline.passages[x.passage.number + 1 : y.number + 1] for y in later)
        return any(y.sentence.starts_paragraph for passages in between for y in passages)

    def in_force(self, passage: Passage, offset: int, present: frozenset[Symbol]) -> InForce:
        """`present` are the symbols of the claim and of the lines around it."""
        firm: dict[Hypothesis, Supposition | None] = {}
        local: list[Hypothesis] = []
        elsewhere: dict[Hypothesis, None] = {}
        limited: list[Hypothesis] = []
        near = [x for n in range(passage.number - 1, passage.number + 1) for x in self._by_sentence.get(n, ())]
        reached = set(present).union(*(symbols(x.hypothesis) for x in near if self._rank(x, passage, offset) == 0))
        pending = sorted(reached)
        choice = Choice(
            passage,
            present,
            self._citations.lineage(passage.unit),
            self._citations.blocks(passage.unit),
            self._in_rules,
        )
        while pending:
            topic = pending.pop()
            ranked = ((x, self._rank(x, passage, offset)) for x in dict.fromkeys(self._candidates(topic, passage)))
            chosen = list(
                choice.among([(self._as_seen_from(x, passage), rank) for x, rank in ranked if rank is not None])
            )
            # What has rivals is chosen among them, under the symbol that they are all about.
            contested = {key[0] for x, _ in chosen if (key := rivalry(x.hypothesis))} - {topic}
            chosen = [(x, rank) for x, rank in chosen if (rivalry(x.hypothesis) or [topic])[0] == topic]
            for x, rank in chosen:
                if rank is Rank.ELSEWHERE:
                    elsewhere[x.hypothesis] = None
                    is_before = x.passage.unit is passage.unit and x.passage.number <= passage.number
                    is_supposed = not x.is_inferred and (is_before or x.passage.part == "assumption")
                    limited += [x.hypothesis] * (bool(x.limit) and is_supposed)
                else:
                    firm.setdefault(x.hypothesis, x)
                    local += [x.hypothesis] * (rank is Rank.LOCAL)
            stated = [x.hypothesis for x, _ in chosen]
            # A value that is only an example leaves a step size its usual sign.
            meant = [x.hypothesis for x, _ in chosen if not (x.limit and isinstance(x.hypothesis, h.Definition))]
            customary = self._customs.about(topic, set(present), meant)
            elsewhere |= dict.fromkeys(gainsaid := list(filter(self._customs.glosses.gainsay, customary)))
            firm |= {x: None for x in customary if x not in firm and x not in gainsaid}
            new = contested.union(*map(symbols, (*stated, *customary))) - reached
            reached |= new
            pending += sorted(new)
        firm |= {x: None for x in between_constants(list(firm)) if x not in firm}
        elsewhere |= dict.fromkeys(self._oracles.unbiased(present, [*firm, *elsewhere]))
        loose = tuple(x for x in elsewhere if x not in firm)
        return InForce(firm, tuple(dict.fromkeys(local)), loose, tuple(limited))


def _of_their_section(outline: Outline) -> Iterator[int]:
    """The sentences that say so, and the assumptions which follow one directly."""
    is_led_up_to = False
    for passage in outline.passages:
        says_so = bool(_OF_THIS_SECTION.search(passage.sentence.text))
        is_listed = passage.part == "assumption" or passage.sentence.starts_item
        yield from [passage.number] * (says_so or (is_led_up_to and is_listed))
        is_led_up_to = (is_led_up_to and is_listed) or (says_so and bool(_ASSUMES.search(passage.sentence.text)))


def _names(heading: str, stated: h.Property) -> bool:
    """As "Strongly convex functions" does. What that section supposes is then its own."""
    return stated.kind in classes_named(heading) or bool(classes_named(heading) and "convex" in stated.kind)


def _retracts(words: str, stated: Hypothesis) -> bool:
    """Words that name no class are about a bound."""
    if named := classes_named(words) | {"convex"} if NOT_CONVEX.search(words) else classes_named(words):
        return isinstance(stated, h.Property) and any(kind in stated.kind for kind in named)
    return isinstance(stated, h.Assumption) and not is_about_parameters(stated)


def _is_in_its_part(x: Supposition, passage: Passage) -> bool:
    """Under directives, a proof that lacked it would be refuted."""
    if passage.part == "statement" and passage.unit is x.passage.unit:
        return x.covers is None or passage.number in x.covers
    return not (x.is_of_one_part and x.hypothesis.guessed)
