"""Sorts the relations of a document into definitions, conditions, goals and steps. Only steps are left to check."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from plsgd_sym.drafts.formulas import Link, Spot
from plsgd_sym.drafts.guess import Guess, Reach, reach_of
from plsgd_sym.drafts.moods import Cue, Mood, cue_at, is_definitional, supposes
from plsgd_sym.drafts.sentences import Sentence
from plsgd_sym.drafts.statements import (
    assumption,
    definition,
    is_noise_bound,
    is_update,
    with_conditioning,
    with_true_count,
)
from plsgd_sym.drafts.survey import Survey
from plsgd_sym.drafts.terms import (
    found,
    is_about_parameters,
    is_general,
    is_opaque,
    is_optimum,
    is_plain_point,
    of_sort,
    ordered,
)
from plsgd_sym.syntax import hypotheses as h
from plsgd_sym.syntax import tree as t
from plsgd_sym.syntax.tree import Expr, Fn, Rel, Sort, Var
from plsgd_sym.syntax.walk import Symbol, free, symbol, symbols

_PUT = (Mood.ASSUMED, Mood.CHOSEN, Mood.CONDITION)
_TEST = re.compile(
    r"line[- ]?search|backtrack|armijo|wolfe|stopping (?:rule|criteri)|sufficient de(?:crease|scent) condition"
)
_INDUCTION = re.compile(r"induct|for some|holds (?:for|at)")
_METHOD = re.compile(r"\b(?:algorithm|method|scheme|iteration|update)s?\b")
_RANGE = re.compile(r"\b(?:from|to|over|until)\s*$")


class Relations:
    def __init__(self, survey: Survey, worded: list[Guess]) -> None:
        classes = [guess for guess in worded if isinstance(guess.hypothesis, h.Property)]
        self.survey = survey
        self.guesses: list[Guess] = []
        # Goals, tests and definitions of words: not said to hold.
        self.idle: set[Link] = set()
        self._taken = {guess.source for guess in classes}
        self._constants = {constant for guess in classes for constant in guess.constants}
        self._classified = {symbol(guess.subject) for guess in classes if guess.subject}
        self._explained = {guess.sentence for guess in classes}
        self._said: dict[Symbol, list[Guess]] = {}
        roles = [guess for guess in reversed(worded) if not isinstance(guess.hypothesis, h.Property)]
        for sentence in survey.sentences:
            while roles and roles[-1].sentence is sentence:
                self._note(roles.pop())
            for spot in sentence.spots.values():
                self._sort(sentence, spot)

    def _sort(self, sentence: Sentence, spot: Spot) -> None:
        offset = sentence.offset_of(spot)
        cue = cue_at(sentence, offset)
        for link in spot.links:
            if link in self._taken:
                continue
            guesses = list(self._guesses(sentence, spot, link, cue))
            self.guesses += guesses
            for guess in guesses:
                self._note(guess)
            if not guesses and self._is_idle(sentence, spot, link, cue):
                self.idle.add(link)

    def _note(self, guess: Guess) -> None:
        if guess.subject:
            self._said.setdefault(symbol(guess.subject), []).append(guess)

    def _is_idle(self, sentence: Sentence, spot: Spot, link: Link, cue: Cue) -> bool:
        if len(spot.links) > 2:
            return False
        if is_definitional(sentence):
            return sentence not in self._explained or cue.mood is Mood.WANTED
        is_test = _TEST.search(sentence.text) and cue.mood is not Mood.DERIVED and not sentence.in_statement
        is_count = link.rel and isinstance(link.rel.left, Var) and link.rel.left.sort is Sort.NATURAL
        return bool(cue.mood is Mood.WANTED or is_test or (is_count and link.rel and link.rel.op == "="))

    def _guesses(self, sentence: Sentence, spot: Spot, link: Link, cue: Cue) -> Iterator[Guess]:
        rel, origin = link.rel, link.claim.span
        if isinstance(link.statement, t.Distributed):
            yield self._draw(sentence, link, link.statement)
        elif isinstance(link.statement, t.Member) and isinstance(point := link.statement.point, Var):
            if not is_general(point) and cue.mood is not Mood.DERIVED:
                reach = Reach.SENTENCE if is_definitional(sentence) else Reach.LASTING
                yield Guess(assumption(link.statement), origin, sentence, reach, point, link)
        if not rel:
            return
        if rel.op == "=" and (guess := self._definition(sentence, spot, link, rel, cue)):
            yield guess
            if not guess.source:
                # The divisor that was put right must be declared, or the formula could not be found false.
                divisor = next(var for var in found(Var, rel.right))
                yield Guess(assumption(Rel(">", divisor, t.ZERO)), guess.origin, sentence, Reach.SENTENCE, divisor)
        elif is_opaque(link.statement):
            return
        elif is_about_parameters(rel) and not link.defines:
            yield from self._condition(sentence, spot, link, rel, cue)
        elif link.defines or self._is_assumed(sentence, spot, link, rel, cue):
            reach = reach_of(sentence, cue)
            reach = Reach.SENTENCE if cue.mood is Mood.CONDITION and not sentence.in_statement else reach
            is_local = sentence.kind == "proof" and not is_noise_bound(rel) or bool(_INDUCTION.search(sentence.text))
            points = [] if is_local or reach is Reach.SENTENCE else self._arbitrary_points(sentence, rel)
            stated = assumption(with_conditioning(link.statement), points, fixed=is_local)
            yield Guess(stated, origin, sentence, reach, None, link)

    def _arbitrary_points(self, sentence: Sentence, rel: Rel) -> list[Var]:
        points = of_sort(Sort.VECTOR, rel)
        is_about_iterates = any(is_general(point) for point in points)
        if is_about_iterates or (sentence.in_statement and not re.search(r"for (?:all|every|any|each)", sentence.text)):
            return []
        return [point for point in points if is_plain_point(point) and not self._known(point, sentence)]

    def _known(self, subject: Var | Fn, sentence: Sentence) -> list[Guess]:
        """What has been said of a symbol and may still hold."""
        return [
            guess
            for guess in self._said.get(symbol(subject), ())[-20:]
            if guess.reach is Reach.LASTING and (not guess.sentence.unit.kind or guess.sentence.unit is sentence.unit)
        ]

    def _draw(self, sentence: Sentence, link: Link, stated: t.Distributed) -> Guess:
        """A draw picks from the whole family that it indexes. If the formula says otherwise, that is to be checked."""
        members = (fn for use in self.survey.uses[symbol(stated.draw)] for fn in free(use.statement))
        indexed = (
            fn for fn in members if isinstance(fn, Fn) and any(symbol(stated.draw) in symbols(i) for i in fn.index)
        )
        ranges = (self.survey.families[symbol(fn)] for fn in indexed if symbol(fn) in self.survey.families)
        low, high = next(ranges, (stated.low, stated.high))
        uniform = h.Uniform(tuple(of_sort(Sort.NATURAL, stated.draw)[1:]), stated.draw, low, high)
        if (low, high) == (stated.low, stated.high):
            return Guess(uniform, link.claim.span, sentence, Reach.LASTING, stated.draw, link)
        return Guess(uniform, link.claim.formula.span, sentence, Reach.LASTING, stated.draw)

    def _definition(self, sentence: Sentence, spot: Spot, link: Link, rel: Rel, cue: Cue) -> Guess | None:
        target, value = rel.left, rel.right
        if link.defines and not isinstance(target, Var | t.Apply):
            target, value = value, target
        if spot.links[0] is link and is_opaque(value):
            # In `x_{k+1} = (I - γ∇f)(x_k) = ...` a later side may be easier to read.
            sides = (later.rel.right for later in takewhile(_is_continued_equation, spot.links[1:]) if later.rel)
            value = next((side for side in sides if not is_opaque(side)), value)
        is_continued = link.claim.continues and not link.defines and spot.links[0] is not link
        if (is_continued and not is_update(target, value)) or not (stated := definition(target, value)):
            return None
        subject = stated.target if isinstance(stated.target, Var) else stated.target.fn
        if isinstance(subject, Fn):
            return self._function(sentence, link, stated, subject, cue)
        if not link.defines and not self._introduces(sentence, spot, link, subject, value, cue):
            return None
        reach = Reach.LASTING if link.defines or sentence.kind == "definition" else reach_of(sentence, cue)
        is_value_in_passing = (
            isinstance(value, t.Num) and cue.mood not in (Mood.ASSUMED, Mood.CHOSEN) and not subject.index
        )
        if is_value_in_passing or (is_plain_point(subject) and isinstance(value, Var)):
            reach = Reach.SENTENCE
        elif is_plain_point(subject) and sentence.kind != "proof" and not self.survey.is_new(subject, link):
            reach = Reach.PASSAGE if reach is Reach.LASTING and not sentence.in_statement else reach
        return Guess(stated, link.claim.span, sentence, reach, subject, link, is_recalled=cue.mood is Mood.RECALLED)

    def _introduces(self, sentence: Sentence, spot: Spot, link: Link, subject: Var, value: Expr, cue: Cue) -> bool:
        """Whether `subject = value` says what the subject is, rather than something that follows about it."""
        if subject.sort is Sort.NATURAL or (is_optimum(subject) and cue.mood not in _PUT):
            return False
        known = [
            guess
            for guess in self._known(subject, sentence)
            if isinstance(guess.hypothesis, h.Definition)
            and (is_general(subject) or guess.subject == subject or _covers_all(guess))
        ]
        if is_update(subject, value):
            is_nearby = any(guess.sentence.section == sentence.section for guess in known)
            is_restated = cue.mood in (Mood.RECALLED, Mood.DERIVED) or (
                sentence.kind == "proof" and cue.mood not in _PUT
            )
            # `y_k = x_k + d_k` may come first, and the step that is meant later.
            is_vague = any(found(t.Grad, value)) and not any(found(t.Grad, *(g.hypothesis for g in known)))
            is_vague |= bool(_METHOD.search(sentence.text)) and spot.position in sentence.displays
            is_vague &= sentence.kind != "proof" and cue.mood is Mood.DERIVED
            return not (is_nearby and is_restated) or is_vague
        if subject.index and not is_general(subject) and _is_given_by_rule(value, spot):
            return False
        if is_plain_point(subject) and not known and any(found(t.Grad, value)):
            return cue.mood is not Mood.WANTED
        if cue.mood in _PUT:
            return not (
                known and cue.word in ("take", "taking", "write", "writing") and spot.position in sentence.displays
            )
        if self.survey.is_new(subject, link):
            return cue.mood is not Mood.WANTED
        if known or cue.mood in (Mood.DERIVED, Mood.WANTED) or symbol(subject) in self._constants:
            return False
        return spot.position not in sentence.displays or not (sentence.kind == "proof" or sentence.in_statement)

    def _function(self, sentence: Sentence, link: Link, stated: h.Definition, fn: Fn, cue: Cue) -> Guess | None:
        is_new = self.survey.is_new(fn, link)
        is_assembled = any(isinstance(part, Fn) for part in free(stated.value)) and symbol(fn) not in symbols(
            stated.value
        )
        is_sum = is_assembled and all(
            isinstance(n, Fn) or n.sort is not Sort.VECTOR or n in stated.forall for n in free(stated.value)
        )
        if not (
            link.defines
            or is_new
            or cue.mood in _PUT
            or (cue.mood is not Mood.RECALLED and is_sum and not self._known(fn, sentence))
        ):
            return None
        # The objective is given a formula mostly by way of example.
        is_example = symbol(fn) in self._classified and not is_assembled and not sentence.unit.kind
        reach = Reach.SENTENCE if is_example else Reach.LASTING
        if (mean := with_true_count(stated)) and mean != stated:
            return Guess(mean, link.claim.formula.span, sentence, reach, fn)
        return Guess(stated, link.claim.span, sentence, reach, fn, link)

    def _condition(self, sentence: Sentence, spot: Spot, link: Link, rel: Rel, cue: Cue) -> Iterator[Guess]:
        letters = [*of_sort(Sort.REAL, rel), *of_sort(Sort.NATURAL, rel)]
        free_letters = [var for var in letters if symbol(var) not in self._constants] or letters
        bare = [side for side in (rel.left, rel.right) if side in free_letters and isinstance(side, Var)]
        if not letters or cue.mood is Mood.DERIVED or not link.statement == rel and len(spot.links) > 1:
            return
        subject = (bare or free_letters)[0]
        known = [
            guess for guess in self._known(subject, sentence) if guess.sentence is not sentence and not guess.is_sign
        ]
        is_shown = spot.position in sentence.displays
        offset = sentence.offset_of(spot)
        if (
            subject.sort is Sort.NATURAL
            and rel.op == "="
            and (_RANGE.search(cue.gap) or isinstance(rel.right, t.Num) and cue.mood not in _PUT)
        ):
            return
        if cue.mood in _PUT:
            is_put = (
                not is_shown
                or supposes(cue, sentence, offset)
                or (cue.mood is Mood.CHOSEN and len(spot.links) < 3 and bool(bare))
            )
            is_put &= is_shown or not cue.gap.rstrip().endswith(",") or bool(bare) or cue.mood is Mood.ASSUMED
            is_put &= bool(bare) or "⟦" not in cue.gap or len(cue.gap.rpartition("⟧")[2].split()) <= 4
            # A recursion between defined terms is a step, whatever word happens to come before it.
            is_put &= cue.mood is not Mood.CHOSEN or not any(
                isinstance(g.hypothesis, h.Definition) and g.subject and is_general(subject) for g in known
            )
        else:
            is_put = (
                bool(bare)
                and not known
                and not (subject.index and symbol(subject) in symbols(rel.right if rel.left == subject else rel.left))
            )
            is_put &= not is_shown or (
                len(spot.links) < 3 and t.ZERO in (rel.left, rel.right) and self.survey.is_new(subject, link)
            )
            is_put &= cue.mood is not Mood.WANTED or t.ZERO in (rel.left, rel.right)
        if not is_put:
            return
        is_count = not of_sort(Sort.REAL, rel)
        reach = Reach.SENTENCE if is_count else reach_of(sentence, cue)
        stated = assumption(link.statement, [], fixed=bool(_INDUCTION.search(sentence.text)))
        yield Guess(stated, link.claim.span, sentence, reach, subject, link, is_recalled=cue.mood is Mood.RECALLED)

    def _is_assumed(self, sentence: Sentence, spot: Spot, link: Link, rel: Rel, cue: Cue) -> bool:
        if len(spot.links) > 3 or is_definitional(sentence):
            return False
        if supposes(cue, sentence, sentence.offset_of(spot)):
            return (
                cue.mood is not Mood.CHOSEN
                or spot.position not in sentence.displays
                and self._bounds_by_new_constant(link, rel)
            )
        if is_noise_bound(rel) and not link.claim.continues:
            drawn = [
                var for var in of_sort(Sort.VECTOR, rel.left) if not self._known(var, sentence) and is_general(var)
            ]
            if rel.op == "=":
                return any(symbol(var) not in symbols(rel.right) for var in drawn) and not self._was_assumed(rel)
        return cue.mood not in (Mood.DERIVED, Mood.WANTED) and self._bounds_by_new_constant(link, rel)

    def _was_assumed(self, rel: Rel) -> bool:
        stated = assumption(with_conditioning(rel))
        return any(guess.hypothesis == stated for guess in self.guesses[-50:])

    def _bounds_by_new_constant(self, link: Link, rel: Rel) -> bool:
        """`‖x_0 - x^*‖ ≤ R` or `E‖g_k‖² ≤ G²` can only be what says what R or G is."""
        if not (sides := ordered(rel)):
            return False
        small, bound = sides
        letter = bound.base if isinstance(bound, t.Pow) else bound
        if not isinstance(letter, Var) or letter.index or symbol(letter) in self._constants:
            return False
        is_initial = all(not is_general(var) and not is_plain_point(var) for var in of_sort(Sort.VECTOR, small))
        is_explained = any(not guess.is_sign for guess in self._said.get(symbol(letter), ()))
        is_explained |= any(symbol(letter) in guess.symbols and not guess.subject for guess in self.guesses[-50:])
        return (is_initial or is_noise_bound(replace(rel, op="<=", left=small, right=bound))) and not is_explained


def _covers_all(guess: Guess) -> bool:
    """It gives every term of a sequence, the first among them."""
    return isinstance(guess.subject, Var) and all(isinstance(index, Var) for index in guess.subject.index)


def _is_given_by_rule(value: Expr, spot: Spot) -> bool:
    """In `x_0 = y_0` beside `y_k = x_k - ...`, the rule for y is not meant for k = 0. The draft keeps the rule."""
    targets = (link.rel.left for link in spot.links if link.rel and link.rel.op == "=")
    ruled = {symbol(var) for var in targets if isinstance(var, Var) and var.index and isinstance(var.index[0], Var)}
    return isinstance(value, Var) and symbol(value) in ruled


def _is_continued_equation(link: Link) -> bool:
    return link.claim.continues and link.rel is not None and link.rel.op == "="
