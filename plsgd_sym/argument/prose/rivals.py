"""Of what a text says of one symbol in several places, which a claim means."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose import parts
from plsgd_sym.argument.prose.outline import Passage, Unit
from plsgd_sym.argument.prose.sentences import NOT_CONVEX
from plsgd_sym.argument.prose.standing import Rank, Reach, Supposition
from plsgd_sym.source.document import Begin
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_general,
    is_plain_point,
    is_sign,
    is_update_rule,
    ordered,
    relation,
    subjects,
)
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Fn, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, kinds, symbol, symbols

_REPLACES = re.compile(r"\b(?:instead|but|except|replac\w+|вместо)\b")

Ranked = list[tuple[Supposition, Rank]]


@kept
def rivalry(stated: Hypothesis) -> tuple[Symbol, object] | None:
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
    # A recursion holds beside any closed bound on its terms.
    is_upper_bound &= sides is not None and not any(x.index and symbol(x) in symbols(sides[0]) for x in free(sides[1]))
    return (symbol(sides[0]), "bound") if sides and is_upper_bound and isinstance(sides[0], Var) else None


# Its claim is about what the text has yet to define.
_PROMISES = re.compile(r"\bwe (?:will|shall) (?:show|prove|establish)\b|\b[пд]окажем\b")


def _first_terms(named: Var | Fn) -> tuple[object, ...]:
    return tuple((place, x) for place, x in enumerate(named.index) if isinstance(x, t.Num))


@dataclass(frozen=True)
class Choice:
    """At one claim."""

    passage: Passage
    # The symbols of the claim and of the lines around it.
    present: frozenset[Symbol]
    # The results whose hypotheses its own takes over, and the blocks that those cite.
    lineage: tuple[Unit, ...]
    cited: frozenset[Begin]
    # The symbols of all update rules.
    in_rules: frozenset[Symbol]

    def among(self, ranked: Ranked) -> Iterator[tuple[Supposition, Rank]]:
        winners: dict[object, tuple[Supposition, Rank]] = {}
        ranked.sort(key=self._nearness)
        for x, rank in _without_denied(ranked, self.passage):
            settled, key = self._settled(x, rank, ranked), rivalry(x.hypothesis)
            if settled is Rank.STANDING and self._may_be_of_another_setting(x, rank, ranked):
                settled = Rank.ELSEWHERE
            if settled is not None and (x.limit or _is_bounded_anew(x, ranked) or self._has_a_twin(x, ranked)):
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

    def _nearness(self, pair: tuple[Supposition, Rank]) -> tuple[int, ...]:
        (x, rank), passage = pair, self.passage
        number, is_rule = x.passage.number, isinstance(x.hypothesis, h.Definition) and bool(x.hypothesis.forall)
        own = symbols(x.hypothesis)
        missing = 2 * len(own - self.present) - len(own & self.present)
        is_close = x.passage.section == passage.section and number <= passage.number
        distance = passage.number - number if is_close or rank < Rank.STANDING else anchor_of(passage) - number
        # Between the rules of several methods, the one in the letters of this argument is meant.
        fit = missing if is_rule and rank >= Rank.STANDING and passage.unit.kind else 0
        is_own = rank is Rank.RESULT and x.passage.unit is passage.unit
        return (
            bool(x.limit),
            min(rank, Rank.STANDING) if is_rule and passage.unit.kind else rank,
            not (is_own or self._is_cited(x)),
            fit,
            rank is Rank.ELSEWHERE,
            distance < 0,
            abs(distance),
        )

    @cached_property
    def _labels(self) -> set[str]:
        return {label for x in self.passage.unit.part("statement") for label in x.cites}

    def _is_cited(self, x: Supposition) -> bool:
        span = x.hypothesis.span
        formulas = (spot.formula for spot in x.passage.sentence.spots) if self._labels else ()
        labels = (label for y in formulas if span and y.span.start <= span.start < y.span.end for label in y.labels)
        return x.passage.block in self.cited or not self._labels.isdisjoint(map(str.lower, labels))

    def _may_be_of_another_setting(self, x: Supposition, rank: Rank, others: Ranked) -> bool:
        if self._is_cited(x):
            return self._is_a_choice(x, rank, others)
        return (
            _is_told_in_passing(x, self.passage)
            or _comes_later(x, self.passage)
            or self._is_a_choice(x, rank, others)
            or self._lacks_a_term(x, others)
        )

    def _lacks_a_term(self, x: Supposition, others: Ranked) -> bool:
        """Of the rule that its section has stated since. To forget a term is a slip that fits another method."""
        rule, unit = x.hypothesis, self.passage.unit
        if not (unit.kind and isinstance(rule, h.Definition) and is_update_rule(rule)):
            return False
        rivals = (y for y, rank in others if rank is Rank.STANDING and rivalry(y.hypothesis) == rivalry(rule))
        since = (y for y in rivals if x.passage.number < y.passage.number < anchor_of(self.passage))
        latest = max(since, key=lambda y: y.passage.number, default=None)
        if not latest or latest.passage.section != unit.section:
            return False
        telling = {symbol(var) for var in found(Var, rule)} - symbols(latest.hypothesis)
        return bool(subjects(latest.hypothesis) - subjects(rule)) and telling.isdisjoint(self.present)

    def _has_a_twin(self, x: Supposition, others: Ranked) -> bool:
        """Two algorithms stand side by side with a rule in the same letters, and the result cites neither."""
        rule, unit = x.hypothesis, self.passage.unit
        if x.passage.part != "algorithm" or not unit.is_result or not is_update_rule(rule) or self._is_cited(x):
            return False
        since = anchor_of(unit.previous.passages[0]) if unit.previous and unit.previous.passages else -1
        blocks = (y for y, _ in others if y.passage.part == "algorithm" and y.passage.block is not x.passage.block)
        rivals = (y for y in blocks if rivalry(y.hypothesis) == rivalry(rule) and y.hypothesis != rule)
        alike = (y.passage for y in rivals if symbols(y.hypothesis) == symbols(rule))
        return any(since < at.number < x.passage.number and at.section == x.passage.section for at in alike)

    def _is_a_choice(self, x: Supposition, rank: Rank, others: Ranked) -> bool:
        """Another argument's value for a step size, or for a letter that this result gives only a sign."""
        stated = x.hypothesis
        is_of_an_argument = rank is Rank.ELSEWHERE and x.passage.part in ("statement", "proof")
        if not is_of_an_argument or not isinstance(stated, h.Definition) or not _is_a_value(stated):
            return False
        signs = (y.hypothesis for y, rank in others if rank is Rank.RESULT and is_sign(y.hypothesis))
        is_step = symbol(stated.named) in self.in_rules and not x.is_named
        return is_step or any(subjects(y) == subjects(stated.named) for y in signs)

    def _is_left_open(self, x: Supposition, others: Ranked) -> bool:
        """Running text gives a number for a letter to which this result gives a range."""
        stated = x.hypothesis
        if x.passage.part != "text" or not isinstance(stated, h.Definition) or not _is_a_constant(stated):
            return False
        own = (y.hypothesis for y, rank in others if rank is Rank.RESULT and not is_sign(y.hypothesis))
        bounds = (rel for y in own if is_about_parameters(y) and (rel := relation(y.says)) and rel.op != "=")
        return any(stated.target in (rel.left, rel.right) for rel in bounds)

    def _settled(self, x: Supposition, rank: Rank, others: Ranked) -> Rank | None:
        """Of what stands elsewhere, a name is in force and a setting is out of the question."""
        stated, at, passage, present = x.hypothesis, x.passage, self.passage, self.present
        if x.is_fallback:
            return rank
        if rank >= Rank.STANDING and _is_example(stated) and not (x.introduces and not _has_class(stated, others)):
            # An example of a function is not what an assumption about that letter speaks of.
            classes = (y for y, r in others if isinstance(y.hypothesis, h.Property) and r < Rank.ELSEWHERE)
            is_replaced = any(y.passage.number > at.number + x.lingers and not y.is_inferred for y in classes)
            return None if is_replaced or rank is Rank.ELSEWHERE or at.section != passage.unit.section else rank
        if rank >= Rank.STANDING and _is_of_another_setting(x, passage, present):
            return None
        if rank >= Rank.STANDING and self._is_left_open(x, others):
            return None
        is_far = rank >= Rank.STANDING and at.part in ("text", "statement", "proof") and not x.is_named
        is_far &= at.section not in (passage.section, passage.unit.section) or at.number > anchor_of(passage) > 0
        if is_far and _is_a_value(stated) and at.unit is not passage.unit:
            # A text tries many values for a parameter. One that is a mere number is that of an example.
            if not x.introduces or not free(getattr(stated, "value", t.ZERO)):
                return None
            is_alone = all(y.hypothesis == stated for y, _ in others if rivalry(y.hypothesis) == rivalry(stated))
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
                # To define a class is not to assume it.
                is_sure = is_standing and (at.part != "definition" or self._is_cited(x))
                is_sure |= not (passage.unit.is_result or at.unit.is_result)
                return None if not is_meant else Rank.STANDING if is_sure else rank
            case h.Uniform() if at.unit.is_result and at.unit not in self.lineage:
                # Another result may sample otherwise.
                return rank
            case (
                h.Minimizer(point=named) | h.Subgradient(vector=named) | h.Uniform(draw=named) | h.Random(symbol=named)
            ):
                is_particular = isinstance(stated, h.Minimizer) and at.unit.is_result and bool(_first_terms(named))
                # Another result may give the letter to the minimizer of a function of its own.
                is_particular |= (
                    isinstance(stated, h.Minimizer)
                    and at.unit.is_result
                    and symbol(stated.fn) not in present
                    and any(isinstance(y.hypothesis, h.Minimizer) and y.hypothesis.fn != stated.fn for y, _ in others)
                )
                return None if is_plain_point(named) or is_particular else Rank.STANDING
            case h.Definition() if not is_plain_point(stated.named):
                rivals = {y.hypothesis for y, _ in others if rivalry(y.hypothesis) == rivalry(stated)}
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
            case h.Assumption(statement=t.Member()) if is_standing and x.lingers and at.number < passage.number:
                return rank
            case h.Assumption() if is_standing and _is_all_that_is_said(x, others):
                return Rank.STANDING
            case h.Assumption() if is_standing and not is_about_parameters(stated) and stated.forall:
                # A condition that the text has named is meant where its constants are.
                constants = {symbol(var) for var in free(stated) if isinstance(var, Var) and var.sort is Sort.REAL}
                return rank if constants <= present and (constants or t.Expect in kinds(stated)) else None
        return None


def _is_bounded_anew(x: Supposition, others: Ranked) -> bool:
    """After a conclusion, another bound in the same letters takes its place. A proof cannot loosen its theorem."""
    if not (bounded := _bounded(x.hypothesis)):
        return False
    later = (y for y, rank in others if rank < Rank.ELSEWHERE and not y.limit and y.passage.number >= x.passage.number)
    apart = (y for y in later if y.conclusions > x.conclusions or y.passage.unit is not x.passage.unit)
    alike = (y for y in apart if bounded & _bounded(y.hypothesis) and symbols(y.hypothesis) == symbols(x.hypothesis))
    new = (y.passage for y in alike if y.hypothesis != x.hypothesis and not parts.ADDS.search(y.passage.sentence.text))
    return any(at.part != "proof" or x.passage.part == "proof" for at in new)


def _bounded(stated: Hypothesis) -> frozenset[Symbol]:
    """The parameters that it bounds from above."""
    rel = relation(stated.says) if isinstance(stated, h.Assumption) and is_about_parameters(stated) else None
    return subjects(sides[0]) if rel and (sides := ordered(rel)) else frozenset()


def _is_of_another_setting(x: Supposition, passage: Passage, present: frozenset[Symbol]) -> bool:
    """The start of another method, or a value that the text has only tried for a parameter."""
    stated, at = x.hypothesis, x.passage
    if not isinstance(stated, h.Definition) or at.part == "assumption":
        return False
    if _first_terms(stated.named):
        others = (x for x in found(Var, stated.value) if x.name != stated.named.name)
        return any(x.index and symbol(x) not in present for x in others)
    if _comes_later(x, passage) and at.narrative is not None:
        return True
    if not (is_about_parameters(stated) or _is_a_constant(stated)) or (x.is_named and free(stated.value)):
        return False
    is_just_said = at.unit is passage.unit and 0 <= passage.number - at.number <= tuning.JUST_STATED
    if not free(stated.value) and not stated.forall:
        # Nobody goes on writing a letter that stands for 0.
        return (
            at.part == "algorithm" or stated.value == t.ZERO or not (is_just_said or at.section == passage.unit.section)
        )
    return at.part == "text" and at.number > anchor_of(passage) and at.unit is not passage.unit and not x.introduces


def _is_told_in_passing(x: Supposition, passage: Passage) -> bool:
    """An introduction goes through the parameters of many methods. What it assumes outright, or names, stands."""
    stated, story = x.hypothesis, x.passage.narrative
    if story is None or story in passage.sections or x.is_named:
        return False
    is_a_setting = isinstance(stated, h.Property | h.Assumption) and not is_about_parameters(stated)
    if is_a_setting and not stated.implicit and (x.passage.is_digression or x.is_a_range):
        return True
    if x.is_put:
        return False
    is_a_name = x.introduces and _is_a_value(stated) and not _is_a_constant(stated)
    return is_about_parameters(stated) and not is_sign(stated) and not is_a_name and not stated.implicit


def _comes_later(x: Supposition, passage: Passage) -> bool:
    """A definition in a later section may be that of a special case. A float stands wherever there is room."""
    at = x.passage
    is_apart = at.unit is not passage.unit and at.section not in (*passage.sections, passage.unit.section)
    is_fixed = at.part not in ("algorithm", "assumption") and not _PROMISES.search(passage.sentence.text)
    return isinstance(x.hypothesis, h.Definition) and at.number > passage.number and is_apart and is_fixed


def _is_a_constant(stated: Hypothesis) -> bool:
    """As `c = 1/2` and `U = I` are."""
    return isinstance(stated, h.Definition) and not stated.named.index and not stated.forall and not free(stated.value)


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


def anchor_of(passage: Passage) -> int:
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
    is_next = winner.passage.number == x.passage.number + 1 and not winner.passage.sentence.starts_paragraph
    is_next &= winner.passage.part == "text" and winner.passage.section == x.passage.section
    if is_bound and is_next and x.is_named and x.introduces and not _REPLACES.search(winner.passage.sentence.text):
        # The sentence after a name bounds what it stands for.
        return True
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
    return rank >= Rank.STANDING and bool(NOT_CONVEX.search(f"{title} {heading}"))
