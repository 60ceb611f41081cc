"""Which of a text's suppositions are in force at a claim, and which stand elsewhere."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, partial

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.customs import Customs, between_constants
from plsgd_sym.argument.prose.extents import Reach, Supposition
from plsgd_sym.argument.prose.oracles import Oracles
from plsgd_sym.argument.prose.outline import Outline, Passage, Unit
from plsgd_sym.source.document import Begin
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_general,
    is_plain_point,
    is_update_rule,
    ordered,
    relation,
    subjects,
)
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Fn, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, kinds, symbol, symbols

_BORROWS = re.compile(r"\b(?:assumptions|conditions|setting|hypotheses|notation|условиях|предположениях)\b")
_ITEM_CITED = re.compile(r"\b[ah]\.?\d\b")
_ITEM_RANGE = re.compile(r"\b[ah]\.?\d\)?\s*(?:-+|to|through)\s*\(?(?:[ah]\.?)?\d")
_AN_ASSUMPTION = r"assumptions? (?:\([^()]*\)|[\d.]*\d)"
_CITED_IN_PART = re.compile(
    rf"{_AN_ASSUMPTION}(?:[-. ]?\((?:[ivx]+|[a-d])\)| or\b)|\b(?:not(?: necessarily)?|without|except) {_AN_ASSUMPTION}"
)
_REPLACES = re.compile(r"\b(?:instead|but|except|replac\w+|вместо)\b")
_NOT_CONVEX = re.compile(r"non-?convex|невыпукл")


class Rank(IntEnum):
    """How near a supposition is to a claim. The first three are in force."""

    LOCAL = 0
    RESULT = 1
    STANDING = 2
    ELSEWHERE = 3


Ranked = list[tuple[Supposition, Rank]]


@dataclass(frozen=True)
class InForce:
    firm: dict[Hypothesis, Supposition | None]
    # Those of them that only this sentence or passage has, and those that a step may be conditional on.
    local: Context
    elsewhere: Context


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


@kept
def _rivalry(stated: Hypothesis) -> tuple[Symbol, object] | None:
    """Of two suppositions that have the same, the nearer replaces the other. None if nothing replaces it."""
    match stated:
        case h.Definition(target=Var(sort=Sort.REAL) as named) if is_about_parameters(stated) and not _first_terms(
            named
        ):
            return symbol(named), "bound"
        case h.Definition(named=named) | h.Minimizer(point=named) | h.Subgradient(vector=named) | h.Uniform(draw=named):
            return symbol(named), _first_terms(named)
        case h.Property():
            return symbol(stated.fn), stated.kind
    rel = relation(stated.says)
    sides = ordered(rel) if rel and is_about_parameters(rel) else None
    is_upper_bound = sides is not None and isinstance(sides[0], Var) and sides[0].sort is Sort.REAL
    return (symbol(sides[0]), "bound") if sides and is_upper_bound and isinstance(sides[0], Var) else None


def _first_terms(named: Var | Fn) -> tuple[object, ...]:
    return tuple((place, x) for place, x in enumerate(named.index) if isinstance(x, t.Num))


class Reaches:
    def __init__(self, outline: Outline, stated: Sequence[Supposition], customs: Customs, oracles: Oracles) -> None:
        self._outline, self._customs, self._oracles = outline, customs, oracles
        self._by_topic: dict[Symbol, list[Supposition]] = defaultdict(list)
        self._by_unit: dict[tuple[Unit, Symbol], list[Supposition]] = defaultdict(list)
        self._by_sentence: dict[int, list[Supposition]] = defaultdict(list)
        self._in_blocks: dict[Symbol, list[Supposition]] = defaultdict(list)
        for x in sorted(stated, key=lambda x: x.passage.number):
            is_visible = x.reach is not Reach.LOCAL or x.lingers or isinstance(x.hypothesis, h.Definition)
            self._by_sentence[x.passage.number].append(x)
            for topic in topics(x.hypothesis):
                self._by_unit[x.passage.unit, topic].append(x)
                self._by_topic[topic] += [x] * is_visible
                self._in_blocks[topic] += [x] * (x.passage.part in ("assumption", "algorithm") and is_visible)
        argued = (x.section for x in outline.passages if x.part in ("statement", "proof"))
        # Until the first result, a text sets the scene for all that follows.
        self._scene = next(argued, 0)
        self._lineage = cache(self._lineage_of)
        self._cited = cache(self._cited_by)
        self._statement = cache(_statement_of)
        rules = (x.hypothesis for x in stated if isinstance(x.hypothesis, h.Definition))
        self._in_rules = frozenset[Symbol]().union(*(symbols(x) for x in rules if is_update_rule(x)))

    def _lineage_of(self, unit: Unit) -> tuple[Unit, ...]:
        """The unit, and the results whose hypotheses it takes over."""
        borrowed = [unit.parent, unit.previous if unit.kind == "corollary" else None]
        for passage in (x for x in unit.part("statement") if _BORROWS.search(x.sentence.text)):
            blocks = [self._outline.blocks.get(label) for label in passage.cites]
            borrowed += [self._outline.units.get(block.span) for block in blocks if block]
            borrowed += [unit.previous] * bool(re.search(r"\b(?:same|previous|above)\b", passage.sentence.text))
        start = unit.passages[0].number if unit.passages else 0
        earlier = (x for x in borrowed if x and x.passages and x.passages[0].number < start)
        return tuple(dict.fromkeys([unit, *(y for x in earlier for y in self._lineage(x))]))[:8]

    def _cited_by(self, unit: Unit) -> frozenset[Begin]:
        """The blocks that its statement cites."""
        labels = (label for x in self._lineage(unit) for passage in x.part("statement") for label in passage.cites)
        return frozenset(self._outline.blocks[label] for label in labels if label in self._outline.blocks)

    def _candidates(self, topic: Symbol, passage: Passage) -> Iterator[Supposition]:
        lists = [self._by_unit.get((unit, topic), []) for unit in self._lineage(passage.unit)]
        for stated in (*lists, self._by_topic.get(topic, []), self._in_blocks.get(topic, [])):
            for number in dict.fromkeys([passage.number, _anchor(passage)]):
                middle = bisect_right(stated, number, key=lambda x: x.passage.number)
                yield from stated[max(middle - tuning.SUPPOSITIONS_BEFORE, 0) : middle + tuning.SUPPOSITIONS_AFTER]

    def _rank(self, x: Supposition, passage: Passage, offset: int) -> Rank | None:
        at, unit, number = x.passage, passage.unit, passage.number
        if not at.regions <= passage.regions:
            return None
        if x.reach is Reach.LOCAL and at.unit in (unit, unit.parent) and at.number <= number <= x.end:
            return Rank.LOCAL if at.number < number or x.offset <= offset else None
        if x.reach is Reach.RESULT and at.unit in self._lineage(unit):
            return Rank.RESULT if _is_in_its_part(x, passage) else Rank.ELSEWHERE
        if x.reach is Reach.LASTING and at.part == "assumption":
            cited = {block for block in self._cited(unit) if block.kind == "assumption"}
            is_meant = at.block in cited if cited else at.number < number and self._is_about(x, passage)
            return Rank.STANDING if is_meant and not self._passes_over(unit, at) else Rank.ELSEWHERE
        if x.reach is Reach.LASTING and at.number <= number and self._is_about(x, passage):
            return Rank.STANDING
        return Rank.ELSEWHERE

    def _passes_over(self, unit: Unit, assumption: Passage) -> bool:
        """Its statement invokes other items by their labels, or only some part of what it cites."""
        text = self._statement(unit)
        labels = _ITEM_CITED.findall(text) if assumption.item and not _ITEM_RANGE.search(text) else []
        return bool(labels and assumption.item not in labels) or bool(_CITED_IN_PART.search(text))

    def _is_about(self, x: Supposition, passage: Passage) -> bool:
        at = x.passage
        is_scene = at.section <= self._scene or at.part in ("assumption", "definition", "algorithm")
        return is_scene or at.section in (passage.section, passage.unit.section)

    def in_force(self, passage: Passage, offset: int, present: frozenset[Symbol]) -> InForce:
        """`present` are the symbols of the claim and of the lines around it."""
        firm: dict[Hypothesis, Supposition | None] = {}
        local: list[Hypothesis] = []
        elsewhere: dict[Hypothesis, None] = {}
        near = [x for n in range(passage.number - 1, passage.number + 1) for x in self._by_sentence.get(n, ())]
        reached = set(present).union(*(symbols(x.hypothesis) for x in near if self._rank(x, passage, offset) == 0))
        pending = sorted(reached)
        while pending:
            topic = pending.pop()
            ranked = ((x, self._rank(x, passage, offset)) for x in dict.fromkeys(self._candidates(topic, passage)))
            chosen = list(self._chosen([(x, rank) for x, rank in ranked if rank is not None], passage, present))
            # What has rivals is chosen among them, under the symbol that they are all about.
            contested = {key[0] for x, _ in chosen if (key := _rivalry(x.hypothesis))} - {topic}
            chosen = [(x, rank) for x, rank in chosen if (_rivalry(x.hypothesis) or [topic])[0] == topic]
            for x, rank in chosen:
                if rank is Rank.ELSEWHERE:
                    elsewhere[x.hypothesis] = None
                else:
                    firm.setdefault(x.hypothesis, x)
                    local += [x.hypothesis] * (rank is Rank.LOCAL)
            stated = [x.hypothesis for x, _ in chosen]
            customary = self._customs.about(topic, set(present), stated)
            firm |= {x: None for x in customary if x not in firm}
            new = contested.union(*map(symbols, (*stated, *customary))) - reached
            reached |= new
            pending += sorted(new)
        firm |= {x: None for x in between_constants(list(firm)) if x not in firm}
        elsewhere |= dict.fromkeys(self._oracles.unbiased(present, [*firm, *elsewhere]))
        return InForce(firm, tuple(dict.fromkeys(local)), tuple(x for x in elsewhere if x not in firm))

    def _chosen(
        self, ranked: list[tuple[Supposition, Rank]], passage: Passage, present: frozenset[Symbol]
    ) -> Iterator[tuple[Supposition, Rank]]:
        cited, anchor = self._cited(passage.unit), _anchor(passage)

        labels = {label for x in passage.unit.part("statement") for label in x.cites}

        def is_cited(x: Supposition) -> bool:
            formulas = (spot.formula for spot in x.passage.sentence.spots) if labels else ()
            own = (y for y in formulas if x.hypothesis.span and y.span.start <= x.hypothesis.span.start < y.span.end)
            is_own = x.passage.unit is passage.unit and passage.unit.is_result
            return is_own or x.passage.block in cited or any(label.lower() in labels for y in own for label in y.labels)

        def nearness(pair: tuple[Supposition, Rank], by_letters: bool = True) -> tuple[int, ...]:
            x, rank = pair
            number, is_rule = x.passage.number, isinstance(x.hypothesis, h.Definition) and bool(x.hypothesis.forall)
            own = symbols(x.hypothesis)
            missing = 2 * len(own - present) - len(own & present)
            is_close = x.passage.section == passage.section and number <= passage.number
            distance = passage.number - number if is_close or rank < Rank.STANDING else anchor - number
            # Between the rules of several methods, the one in the letters of this argument is meant.
            fit = missing if by_letters and is_rule and rank >= Rank.STANDING and passage.unit.kind else 0
            return (
                min(rank, Rank.STANDING) if is_rule and passage.unit.kind else rank,
                not is_cited(x),
                fit,
                rank is Rank.ELSEWHERE,
                distance < 0,
                abs(distance),
            )

        winners: dict[object, tuple[Supposition, Rank]] = {}
        nearest = {
            _rivalry(x.hypothesis): x.hypothesis
            for x, rank in sorted(ranked, key=partial(nearness, by_letters=False), reverse=True)
            if rank is Rank.STANDING and isinstance(x.hypothesis, h.Definition) and is_update_rule(x.hypothesis)
        }
        ranked.sort(key=nearness)
        for x, rank in _without_denied(ranked, passage):
            settled = self._settled(x, rank, passage, present, ranked)
            key = _rivalry(x.hypothesis)
            if settled is Rank.STANDING and passage.unit.kind and _lacks_a_term(x.hypothesis, nearest.get(key)):
                # To forget a term of the rule is a slip that makes a claim fit another method.
                settled = Rank.ELSEWHERE
            if settled is not None and (
                key is None or winners.setdefault(key, (x, settled))[0] is x or _holds_beside(x, settled, *winners[key])
            ):
                yield x, settled
            elif settled is not None and _is_a_further_equation(x.hypothesis, winners[key][0].hypothesis):
                stated = x.hypothesis
                assert stated.says
                further = h.Assumption(stated.forall, stated.says, span=stated.span, guessed=True)
                yield replace(x, hypothesis=further), Rank.ELSEWHERE

    def _is_a_choice(self, x: Supposition, others: Ranked) -> bool:
        """A value for a step size, or for a letter that the result at hand only bounds. It names nothing."""
        if not isinstance(stated := x.hypothesis, h.Definition) or not _is_a_value(stated):
            return False
        own = (y.hypothesis for y, rank in others if rank is Rank.RESULT and isinstance(y.hypothesis, h.Assumption))
        is_bounded = any(subjects(y) == subjects(stated.named) for y in own)
        return bool(free(stated.value)) and (is_bounded or (symbol(stated.named) in self._in_rules and not x.is_named))

    def _settled(
        self, x: Supposition, rank: Rank, passage: Passage, present: frozenset[Symbol], others: Ranked
    ) -> Rank | None:
        """Of what stands elsewhere, a name is in force and a setting is out of the question."""
        stated, at = x.hypothesis, x.passage
        if x.is_fallback:
            return rank
        if rank >= Rank.STANDING and _is_example(stated) and not (x.introduces and not _has_class(stated, others)):
            # An example of a function is not what an assumption about that letter speaks of.
            classes = (y for y, r in others if isinstance(y.hypothesis, h.Property) and r < Rank.ELSEWHERE)
            is_replaced = any(y.passage.number > at.number + x.lingers and not y.is_inferred for y in classes)
            return None if is_replaced or rank is Rank.ELSEWHERE or at.section != passage.unit.section else rank
        if rank >= Rank.STANDING and _is_of_another_setting(x, passage, present):
            return None
        if rank is Rank.ELSEWHERE and at.part in ("statement", "proof") and self._is_a_choice(x, others):
            return rank if at.number < passage.number or at.unit is passage.unit else None
        is_far = rank >= Rank.STANDING and at.part in ("text", "statement", "proof") and not x.is_named
        is_far &= at.section not in (passage.section, passage.unit.section) or at.number > _anchor(passage) > 0
        if is_far and _is_a_value(stated) and at.unit is not passage.unit:
            # A text tries many values for a parameter. One that is a mere number is that of an example.
            if not x.introduces or not free(getattr(stated, "value", t.ZERO)):
                return None
            is_alone = all(y.hypothesis == stated for y, _ in others if _rivalry(y.hypothesis) == _rivalry(stated))
            return Rank.STANDING if is_alone and at.part != "proof" and at.number < passage.number else Rank.ELSEWHERE
        if rank is not Rank.ELSEWHERE or at.part == "assumption":
            return rank
        is_own = at.unit is passage.unit and at.number <= passage.number
        # Where a text has no blocks, the hypotheses of what it has just stated are still meant.
        is_own |= not passage.unit.is_result and 0 <= passage.number - at.number <= tuning.JUST_STATED
        is_standing = x.reach is Reach.LASTING or at.part == "definition" or (not at.unit.kind and x.lingers)
        match stated:
            case h.Property(constant=None):
                return rank if is_own and x.lingers else None
            case h.Property(constant=constant) if constant:
                stated_here = (y.hypothesis for y, r in others if r < Rank.ELSEWHERE)
                is_explained = any(isinstance(y, h.Property) and y.constant == constant for y in stated_here)
                is_meant = bool(symbols(constant) & present) and not is_explained
                has_its_own = any(isinstance(y.hypothesis, h.Property) and r is Rank.RESULT for y, r in others)
                is_sure = is_standing and not (has_its_own and at.part == "definition")
                is_sure |= not (passage.unit.is_result or at.unit.is_result)
                return None if not is_meant else Rank.STANDING if is_sure else rank
            case h.Uniform() if at.unit.is_result and at.unit not in self._lineage(passage.unit):
                # Another result may sample otherwise.
                return rank
            case (
                h.Minimizer(point=named) | h.Subgradient(vector=named) | h.Uniform(draw=named) | h.Random(symbol=named)
            ):
                return None if is_plain_point(named) else Rank.STANDING
            case h.Definition() if not is_plain_point(stated.named):
                rivals = {y.hypothesis for y, _ in others if _rivalry(y.hypothesis) == _rivalry(stated)}
                is_rule = bool(stated.forall) and not is_about_parameters(stated)
                if not free(stated.value) or not (x.introduces or is_rule):
                    return rank if is_own and x.lingers else None
                is_sure = (len(rivals) == 1 or x.reach is Reach.LASTING) and x.end >= 0 and not x.lingers
                if at.part == "statement" and not x.introduces:
                    # It is the setting of that result alone.
                    return rank if at.number < passage.number else None
                return Rank.STANDING if is_sure else rank
            case h.Assumption() if is_own and (x.lingers or x.reach is not Reach.LOCAL):
                return rank
            case h.Assumption() if is_standing and _is_all_that_is_said(x, others):
                return Rank.STANDING
            case h.Assumption() if is_standing and not is_about_parameters(stated) and stated.forall:
                # A condition that the text has named is meant where its constants are.
                constants = {symbol(var) for var in free(stated) if isinstance(var, Var) and var.sort is Sort.REAL}
                return rank if constants <= present and (constants or t.Expect in kinds(stated)) else None
        return None


def _statement_of(unit: Unit) -> str:
    return "".join(x.sentence.text for x in unit.part("statement"))


def _is_in_its_part(x: Supposition, passage: Passage) -> bool:
    """Under directives, a proof that lacked it would be refuted."""
    if passage.part == "statement" and passage.unit is x.passage.unit:
        return x.covers is None or passage.number in x.covers
    return not (x.is_of_one_part and x.hypothesis.guessed)


def _lacks_a_term(rule: Hypothesis, nearest: Hypothesis | None) -> bool:
    return nearest is not None and bool(subjects(nearest) - subjects(rule))


def _is_of_another_setting(x: Supposition, passage: Passage, present: frozenset[Symbol]) -> bool:
    """The start of another method, or a value that the text has only tried for a parameter."""
    stated, at = x.hypothesis, x.passage
    if not isinstance(stated, h.Definition) or at.part == "assumption":
        return False
    if _first_terms(stated.named):
        others = (x for x in found(Var, stated.value) if x.name != stated.named.name)
        return any(x.index and symbol(x) not in present for x in others)
    if not is_about_parameters(stated) or (x.is_named and free(stated.value)):
        return False
    is_just_said = at.unit is passage.unit and 0 <= passage.number - at.number <= tuning.JUST_STATED
    if not free(stated.value) and not stated.forall:
        # Nobody goes on writing a letter that stands for 0.
        return (
            at.part == "algorithm" or stated.value == t.ZERO or not (is_just_said or at.section == passage.unit.section)
        )
    return at.part == "text" and at.number > _anchor(passage) and at.unit is not passage.unit and not x.introduces


def _is_a_value(stated: Hypothesis) -> bool:
    return isinstance(stated, h.Definition) and not stated.named.index and is_about_parameters(stated)


def _is_example(stated: Hypothesis) -> bool:
    """It gives a function by a formula that has no other function in it, or only single members of a family."""
    is_function = isinstance(stated, h.Definition) and not isinstance(stated.target, Var)
    return is_function and all(fn.index and not is_general(fn) for fn in found(Fn, getattr(stated, "value", t.ZERO)))


def _is_all_that_is_said(x: Supposition, others: Ranked) -> bool:
    """Of a map, such as a compressor, of which the text defines one kind."""
    maps = {symbol(call.fn) for call in found(t.MapApply, x.hypothesis)}
    about = (y for y, _ in others if isinstance(y.hypothesis, h.Assumption) and maps & symbols(y.hypothesis))
    rivals = (y for y in about if getattr(relation(y.hypothesis.says), "op", "") != "=")
    return bool(maps and x.hypothesis.forall) and all(_stand_together(x.passage, y.passage) for y in rivals)


def _stand_together(one: Passage, other: Passage) -> bool:
    return one is other or (one.part == "definition" and one.block is other.block)


def _has_class(stated: Hypothesis, others: Ranked) -> bool:
    return any(isinstance(y.hypothesis, h.Property) for y, _ in others)


def _anchor(passage: Passage) -> int:
    """A proof is about the setting in which its result is stated."""
    return passage.unit.passages[0].number if passage.unit.is_result else passage.number


def _is_a_further_equation(stated: Hypothesis, chosen: Hypothesis) -> bool:
    """Sequences of parameters are often tied to each other by several."""
    is_equation = isinstance(stated, h.Definition) and isinstance(chosen, h.Definition) and stated != chosen
    return is_equation and bool(stated.forall) and is_about_parameters(stated) and len(symbols(stated)) > 2


def _holds_beside(x: Supposition, rank: Rank, winner: Supposition, its_rank: Rank) -> bool:
    """Bounds on one parameter add up within a sentence, a result and its proof."""
    if isinstance(x.hypothesis, h.Definition) and isinstance(winner.hypothesis, h.Definition):
        return False
    if isinstance(x.hypothesis, h.Property):
        return rank is its_rank is Rank.RESULT or x.passage is winner.passage
    if rank is its_rank is Rank.RESULT and x.passage.unit not in (winner.passage.unit, winner.passage.unit.parent):
        # A result that takes over another's hypotheses may loosen one of them.
        is_alike = symbols(x.hypothesis) == symbols(winner.hypothesis)
        return not is_alike and not _REPLACES.search(winner.passage.sentence.text)
    is_bound = isinstance(x.hypothesis, h.Assumption) or isinstance(winner.hypothesis, h.Assumption)
    is_standing = (
        rank is Rank.STANDING
        and x.passage.part in ("assumption", "algorithm")
        and isinstance(x.hypothesis, h.Assumption)
    )
    return is_bound and (rank <= Rank.RESULT or x.passage is winner.passage or is_standing)


def _without_denied(ranked: Iterable[tuple[Supposition, Rank]], passage: Passage) -> Iterator[tuple[Supposition, Rank]]:
    """The nearest word on a class counts, and no function is both Lipschitz and strongly convex."""
    ruled_out: set[str] = set()
    for x, rank in ranked:
        kind = x.hypothesis.kind if isinstance(x.hypothesis, h.Property) else ""
        if x.is_denied:
            ruled_out |= {kind, f"strongly {kind}"} if rank < Rank.ELSEWHERE else set()
        elif kind not in ruled_out and not ("convex" in kind and _is_called_nonconvex(x, rank, passage)):
            ruled_out |= {"Lipschitz": {"strongly convex"}, "strongly convex": {"Lipschitz"}}.get(kind, set())
            yield x, rank


def _is_called_nonconvex(x: Supposition, rank: Rank, passage: Passage) -> bool:
    """By the title of the result, or of a section in which the supposition does not stand."""
    title = passage.unit.begin.title.lower() if passage.unit.begin else ""
    heading = passage.heading * (x.passage.section != passage.unit.section)
    return rank >= Rank.STANDING and bool(_NOT_CONVEX.search(f"{title} {heading}"))
