"""Which other lines a claim may follow from: those it cites, those just before it, and those about what it changes."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from math import fsum, log

from plsgd_sym.argument.prose.induction import ANNOUNCES_INDUCTION
from plsgd_sym.argument.prose.outline import Outline, Passage, Unit
from plsgd_sym.argument.prose.reach import topics
from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.chains import Line, chains_of, has_label, lines_of, prefixes_of
from plsgd_sym.engine.referee.features import changing_features, features_at_any_point, features_of
from plsgd_sym.engine.relevance import potentials, relevant
from plsgd_sym.engine.step import Step
from plsgd_sym.source.blocks import AUXILIARY
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    is_about_parameters,
    is_plain_point,
    is_sign,
    ordered,
    relation,
    subjects,
)
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Node, Prop
from plsgd_sym.terms.walk import Symbol, free, is_abbreviation, symbol, symbols


class Lines:
    def __init__(self, steps: Sequence[Step], outline: Outline) -> None:
        self._outline = outline
        self.all = [line for chain in chains_of(steps) for line in lines_of(chain)]
        self._positions = [line.last.position for line in self.all]
        self._with: dict[Hashable, list[Line]] = defaultdict(list)
        self._stating: dict[Hashable, list[Line]] = defaultdict(list)
        self._of_formula: dict[int, list[Line]] = defaultdict(list)
        self._of_unit: dict[Unit, list[Line]] = defaultdict(list)
        # By section: what its running text says of the parameters.
        self._of_scene: dict[int, list[Line]] = defaultdict(list)
        self._announced: dict[Unit, list[Line]] = defaultdict(list)
        self._of_block: dict[object, list[Line]] = defaultdict(list)
        self._labelled: dict[str, list[Line]] = defaultdict(list)
        # By the place of a definition: what its chain goes on to say that it equals.
        self._also_named: dict[Span | None, list[Line]] = defaultdict(list)
        # For each link, what its chain says of its head and the sides before the last.
        self._prefixes = {link: prefixes for line in self.all if (prefixes := prefixes_of(line)) for link in line.links}
        for line in self.all:
            if line.links[0].claim.role == "assumed" and line.last.claim.role == "claim":
                self._also_named[line.links[0].claim.span].append(line)
            formula, passage = line.last.claim.formula, line.passage
            self._of_formula[id(formula)].append(line)
            self._of_block[passage.block] += [line] * (passage.part != "proof" and line.is_whole)
            for label in formula.labels:
                self._labelled[label.lower()] += [line] * (line.is_whole or has_label(line, label))
            if line.last.claim.role == "claim" and line.last.claim.is_announced:
                self._announced[passage.unit] += [line] * line.is_whole
            elif line.last.claim.role == "claim":
                self._of_unit[passage.unit].append(line)
                is_remark = not passage.unit.kind and not line.last.claim.local and is_about_parameters(line.statement)
                self._of_scene[passage.section] += [line] * is_remark
                for feature in features_of(line.statement):
                    (self._stating if passage.part == "statement" else self._with)[feature].append(line)

    def _weight(self, feature: Hashable) -> float:
        """A quantity says more than a symbol, and a rare one more than a common one."""
        if not isinstance(feature, tuple):
            return 0.5
        uses = len(self._with.get(feature, ())) + len(self._stating.get(feature, ()))
        return (1 + isinstance(feature[1], frozenset)) * log(2 + len(self.all) / (1 + uses))

    def offered_to(self, step: Step) -> tuple[list[Line], list[Line]]:
        """Lines about points and functions, the likeliest first; and lines about parameters alone."""
        passage, statement = step.claim.passage, step.statement
        if passage is None:
            return [], []
        place = self._place(step, passage)
        definitions = [x for x in step.context if isinstance(x, h.Definition) and symbol(x.named) in symbols(statement)]
        everything = features_of(statement).union(*map(features_of, definitions))
        changed = changing_features(statement).union(
            *(features_of(x) for x in definitions if symbol(x.named) in changing_features(statement))
        )
        unfamiliar = (x for x in definitions if subjects(x.value).isdisjoint(subjects(statement)))
        spelt_out = (x for name in unfamiliar for x in self._also_named.get(name.span, ()))
        bonus = dict.fromkeys(spelt_out, tuning.BESIDE) | dict(reversed(list(self._named_by(step, passage, place))))
        found = dict.fromkeys([*bonus, *(x for feature in changed for x in self._sharing(feature, place))])
        unexplained = _unexplained(step)
        instances = features_at_any_point(statement)

        def is_about_its_symbols(line: Line) -> bool:
            is_before = line.last.position < place and not line.passage.unit.kind
            return _explains(line, unexplained) or (is_before and _is_a_property_of(line, everything))

        def likeness(line: Line) -> float:
            if "any point" not in features_of(line.statement) or not any(
                isinstance(x, t.Fn) for x in free(line.statement)
            ):
                return self._likeness(line, changed, everything)
            return self._likeness(line, changed | instances, everything | instances)

        scores = {
            line: bonus.get(line, 0) + likeness(line) * self._nearness(line, passage, place)
            for line in found
            if (line in bonus or self._is_for_reuse(line, step, passage, place) or is_about_its_symbols(line))
            and self._may_serve(line, step, passage, is_cited=bonus.get(line, 0) >= tuning.CITED)
            and (
                subjects(line.statement) & _all_symbols(statement, definitions)
                or bonus.get(line, 0) >= tuning.CITED
                or not subjects(line.statement)
            )
        }
        scores |= {x: max(scores[x], tuning.LEAST_LIKENESS) for x in scores if _is_a_property_of(x, everything)}
        scores |= dict(self._stopping_short(scores, everything)) | dict.fromkeys(self._iterated(step), tuning.CITED)
        ranked = sorted(
            (x for x in scores if scores[x] >= tuning.LEAST_LIKENESS), key=lambda x: (-scores[x], -x.last.position)
        )
        ranked = list({x.statement: x for x in reversed(ranked)}.values())[::-1]
        ranked.sort(key=lambda x: (-scores[x], -x.last.position))
        numeric = [x for x in ranked if is_about_parameters(x.statement)]
        numeric += [x for x in self._about_parameters(step, passage, place) if x not in numeric]
        general = [x for x in ranked if x not in numeric]
        return general[: tuning.PREMISES], numeric[: tuning.PARAMETER_PREMISES]

    def _stopping_short(self, scores: dict[Line, float], wanted: frozenset[Hashable]) -> Iterator[tuple[Line, float]]:
        """A chain may go on to drop the very term that a claim keeps."""
        for line, score in scores.items():
            lost = wanted - features_of(line.statement)
            fitting = (
                x for x in self._prefixes.get(line.last, ()) if line.is_whole and features_of(x.statement) <= wanted
            )
            if keeping := [x for x in fitting if features_of(x.statement) & lost]:
                yield keeping[-1], score

    def _iterated(self, step: Step) -> list[Line]:
        """The recursion that its own chain has shown, where it goes on to terms further back."""
        own = (x for x in self._prefixes.get(step, ()) if x.last.position < step.position)
        reached = {x: _other_terms(rel.left, rel.right) for x in own if (rel := relation(x.statement))}
        first = next((x for x in reached if reached[x]), None)
        head, rel = first and relation(first.statement), relation(step.statement)
        if (
            not first
            or not head
            or not rel
            or _other_terms(head.left, rel.right) <= frozenset().union(*reached.values())
        ):
            return []
        return [x for x in reached if reached[x] == reached[first]][-1:]

    def around(self, step: Step) -> list[Step]:
        """The readable claims of its argument that stand nearest to it, assumed ones too."""
        unit, reach = step.claim.passage and step.claim.passage.unit, tuning.RUNNING_REACH * 2
        near = self._before(step.position + reach, 4 * reach)
        return [x.last for x in near if len(x.links) == 1 and x.passage.unit is unit]

    def results_and_neighbours(self, step: Step) -> list[Step]:
        """The claims around it, and those that its theorem states."""
        own = self._of_unit.get(step.claim.passage.unit, []) if step.claim.passage else []
        stated = (link for line in own[: tuning.RUNNING_REACH] for link in line.links if link.is_stated)
        return list(dict.fromkeys([*self.around(step), *stated]))

    def _place(self, step: Step, passage: Passage) -> int:
        """Where its argument ends: for a result, at the end of its proof."""
        own = self._of_unit.get(passage.unit, [])
        is_induction = step.claim.is_announced and ANNOUNCES_INDUCTION.search(passage.sentence.text)
        if (passage.part == "statement" or is_induction) and own and own[-1].passage.part == "proof":
            return own[-1].last.position + 1
        if step.claim.is_announced or passage.part == "statement":
            return step.position + tuning.ANNOUNCED_AHEAD * step.claim.is_announced
        return step.position

    def _before(self, place: int, count: int) -> list[Line]:
        end = bisect_left(self._positions, place)
        return self.all[max(end - count, 0) : end][::-1]

    def _named_by(self, step: Step, passage: Passage, place: int) -> Iterator[tuple[Line, float]]:
        """Lines that the text points to, each with how much that counts."""
        following = self._outline.passages[passage.number + 1 : passage.number + 2]
        explanation = [x for x in following if not any(spot.stands_alone for spot in x.sentence.spots)]
        closing = passage.unit.passages[-2:] if passage.part == "statement" else []
        preceding = [x for x in self._outline.passages[passage.number - 1 : passage.number] if x.unit is passage.unit]
        opening = [x for x in preceding if not any(spot.stands_alone for spot in x.sentence.spots)]
        citing = passage, *explanation, *closing, *opening
        labels = [*step.claim.formula.cites, *(x for near in citing for x in near.cites)]
        for label in map(str.lower, labels):
            block = self._outline.blocks.get(label)
            cited = [*self._labelled.get(label, ()), *(self._of_block[block] if block else ())]
            yield from ((line, tuning.CITED) for line in cited if line.last.claim.role == "claim" or not block)
        yield from ((line, tuning.CITED) for line in (self._announced[passage.unit] if step.is_stated else ()))
        earlier = [x for x in self._before(place, 40) if x.is_whole and x.passage.unit is passage.unit]
        earlier = [x for x in earlier if x.last.claim.role == "claim" and step not in x.links]
        displays = [x for x in earlier if x.last.claim.is_prominent]
        is_head = not step.claim.continues
        for line, bonus in zip(displays, tuning.JUST_BEFORE, strict=False):
            yield line, bonus if is_head else bonus / 4
        spots = (x for near in (passage, *explanation) for x in near.sentence.spots if not x.stands_alone)
        asides = [line for spot in spots for line in self._of_formula.get(id(spot.formula), ())]
        asides += self._asides_of(step)
        for line in (x for x in asides if x.is_whole and x.last.claim.role == "claim"):
            if line.last.position < step.position or step.claim.is_prominent:
                yield line, tuning.BESIDE

    def _asides_of(self, step: Step) -> list[Line]:
        start = bisect_left(self._positions, step.siblings[-1].position)
        return [x for x in self.all[start : start + 30] if x.last.claim.formula.host is step.claim.formula]

    def _sharing(self, feature: Hashable, place: int) -> list[Line]:
        lines = self._with.get(feature, [])
        end = bisect_left(lines, place, key=lambda line: line.last.position)
        stating = self._stating.get(feature, [])
        middle = bisect_left(stating, place, key=lambda line: line.last.position)
        reach = tuning.LINES_PER_FEATURE
        return [*lines[max(end - reach, 0) : end], *stating[max(middle - reach, 0) : middle + reach // 2]]

    def _likeness(self, line: Line, changed: frozenset[Hashable], everything: frozenset[Hashable]) -> float:
        """It should speak of what changes, and of little else."""
        own = features_of(line.statement)
        total = fsum(map(self._weight, own)) or 1
        covered = fsum(map(self._weight, own & everything)) / total
        return (
            covered**2
            * min(1, fsum(map(self._weight, changing_features(line.statement) & changed)) / total * 2)
            * (1 if line.is_whole else 0.6)
        )

    @staticmethod
    def _nearness(line: Line, passage: Passage, place: int) -> float:
        if line.passage.unit is passage.unit:
            return 1 + 4 / (4 + abs(place - line.last.position))
        return 0.5 if line.passage.part == "proof" else 0.9 if line.last.position < place else 0.5

    @staticmethod
    def _may_serve(line: Line, step: Step, passage: Passage, is_cited: bool = False) -> bool:
        claim, at = line.last.claim, line.passage
        if step in line.links or (line.last.siblings is step.siblings and line.last.position > step.position):
            return False
        if not _has_the_same_setting(line, step):
            return False
        is_own_result = at.part == "statement" and at.unit in (passage.unit, passage.unit.parent)
        if is_own_result and (passage.part == "proof" or line.last.position > step.position):
            return False
        # The remark that explains a display does not rest on it.
        is_explained = claim.is_prominent and not step.claim.is_prominent and step.claim.formula.host is claim.formula
        is_hedged = bool(claim.caveat) and at.unit is not passage.unit and not is_cited
        return (
            not is_explained
            and not is_hedged
            and (not claim.is_announced or (step.is_stated and at.unit is passage.unit))
            and (not line.last.is_doubted or line.last.mended is not None)
        )

    @staticmethod
    def _is_for_reuse(line: Line, step: Step, passage: Passage, place: int) -> bool:
        """Uncited, a line of another argument serves only if it is stated or numbered, and is about the same method."""
        claim, at = line.last.claim, line.passage
        if at.unit is passage.unit and (at.unit.kind or abs(place - line.last.position) <= tuning.RUNNING_REACH):
            return True
        # A lemma may be put off until after the proof that needs it. Any other later result may rest on this one.
        if line.last.position > place and (at.unit.kind not in AUXILIARY or passage.part == "statement"):
            return False
        rel = relation(line.statement)
        is_name = rel is not None and rel.op == "=" and isinstance(rel.left, t.Var) and not is_plain_point(rel.left)
        is_bound = is_about_parameters(line.statement) and (
            not rel or rel.op != "=" or not any(x.index for x in free(rel))
        )
        is_kept = at.part == "statement" or (claim.is_prominent and (bool(claim.formula.labels) or at.part == "text"))
        # So does a remark on a sequence where the method is described.
        rules = (x for x in claim.context if isinstance(x, h.Definition) and x.named.index and x in step.context)
        if at.part == "text" and not at.unit.kind and any(symbol(x.named) in symbols(line.statement) for x in rules):
            is_kept, is_bound = True, False
        is_other_method = any(
            _rules(step.context).get(key, rule) != rule
            for key, rule in _rules(claim.context).items()
            if key in symbols(line.statement)
        )
        return (
            line.is_whole and (is_kept or is_name) and not (is_bound and at.part != "statement") and not is_other_method
        )

    def _about_parameters(self, step: Step, passage: Passage, place: int) -> list[Line]:
        conditions = (x for x in step.context if is_about_parameters(x))
        wanted = subjects(step.statement).union(
            *(subjects(x) for x in conditions if subjects(x) & subjects(step.statement))
        )
        wanted |= set(potentials(step.context, subjects(step.statement)))
        near = [
            x
            for x in self._before(place, 60 if passage.unit.kind else tuning.RUNNING_REACH)
            if x.passage.unit is passage.unit and x.last.claim.role == "claim"
        ]
        near += self._of_scene.get(passage.unit.section, [])[-tuning.RUNNING_REACH :] if passage.unit.kind else ()
        numeric = [x for x in near if x.last.position < place and is_about_parameters(x.statement)]
        chosen = [x for x in numeric if x.is_whole and _spoken_of(x) & wanted and self._may_serve(x, step, passage)]
        # A bound by another letter is of use with the sign of that letter.
        brought = frozenset[Symbol]().union(*(subjects(x.statement) for x in chosen)) - wanted
        signs = (x for x in numeric if subjects(x.statement) <= brought and is_sign(h.Assumption((), x.statement)))
        return [*chosen, *(x for x in signs if self._may_serve(x, step, passage))]


def _spoken_of(line: Line) -> frozenset[Symbol]:
    """With the parameters behind a name that a brace has given."""
    own = subjects(line.statement)
    names = (x for x in line.last.claim.context if isinstance(x, h.Definition) and symbol(x.named) in own)
    return own.union(*(subjects(x) for x in names if is_about_parameters(x) and not x.forall))


def _is_a_property_of(line: Line, features: frozenset[Hashable]) -> bool:
    """A remark on functions or matrices that the claim has. At any point, its terms are like none of the claim's."""
    terms = [x for x in free(line.statement) if isinstance(x, t.Fn) or x.sort in t.ARRAYS]
    named = [x for x in terms if not is_plain_point(x)]
    is_general = len(named) < len(terms) or all(getattr(x, "sort", None) is t.Sort.MATRIX for x in named)
    is_remark = line.is_whole and not line.last.claim.is_prominent and line.passage.part == "text"
    return is_remark and is_general and bool(named) and all(symbol(x) in features for x in named)


def _unexplained(step: Step) -> frozenset[Symbol]:
    """Its constants of which no hypothesis says more than a sign."""
    constants = (x for x in free(step.statement) if isinstance(x, t.Var) and x.sort is t.Sort.REAL and not x.index)
    stated = (x for x in step.context if not x.implicit and not is_sign(x))
    return frozenset(map(symbol, constants)).difference(*map(symbols, stated))


def _explains(line: Line, constants: frozenset[Symbol]) -> bool:
    """A remark in running text that bounds something by such constants alone."""
    sides = (
        ordered(rel) if line.is_whole and line.passage.part == "text" and (rel := relation(line.statement)) else None
    )
    return bool(sides and not is_about_parameters(sides[0]) and subjects(sides[1]) and subjects(sides[1]) <= constants)


def _has_the_same_setting(line: Line, step: Step) -> bool:
    """Nothing in it has become random since; and where directives are complete, its hypotheses still hold."""
    theirs, about = line.last.claim, symbols(line.statement)
    if theirs.context is step.context:
        return True
    new = (x for x in step.context if isinstance(x, h.Random | h.Uniform) and not x.guessed and x not in theirs.context)
    if any(not topics(x).isdisjoint(about) for x in new):
        return False
    stated = (
        (x for x in relevant(theirs.context, [line.statement]) if not x.implicit and x.says)
        if step.claim.is_pinned
        else ()
    )
    return all(
        x in step.context or x in theirs.local or (isinstance(x, h.Definition) and is_abbreviation(x)) for x in stated
    )


@lru_cache(maxsize=4096)
def _rules(context: h.Context) -> dict[tuple[str, int], h.Definition]:
    rules = (x for x in context if isinstance(x, h.Definition) and x.forall and x.target.sort is t.Sort.VECTOR)
    return {symbol(x.named): x for x in rules}


def _all_symbols(statement: Prop, definitions: Sequence[Node]) -> frozenset[tuple[str, int]]:
    return symbols(statement).union(*map(symbols, definitions))


def _other_terms(head: Node, side: Node) -> frozenset[Node]:
    """The terms of the head's sequences that stand in a side at another index."""
    terms = {x for x in free(head) if isinstance(x, t.Var) and x.index}
    return frozenset(x for x in free(side) - terms if symbol(x) in map(symbol, terms))
