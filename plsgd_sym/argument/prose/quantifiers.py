"""For which values of its letters a supposition is meant."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from plsgd_sym.argument.prose import particulars
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.shapes import shape_of
from plsgd_sym.argument.prose.stance import FOR_ALL, Mood
from plsgd_sym.argument.prose.standing import Reach
from plsgd_sym.notation import regions
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_plain_point,
    ordered,
    relation,
)
from plsgd_sym.terms.hypotheses import Hypothesis, implication
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Fn, Prop, Sort, Var
from plsgd_sym.terms.walk import free, kinds, plus, substitute, symbol, symbols, variables

SUPPOSES = re.compile(r"\b(?:suppose|assume|предположим|допустим)\b")
INDUCTION = re.compile(r"\binducti(?:on|ve)|индукци|recurrence sur")
_OPENS_PREMISE = re.compile(r"\b(?:if|suppose|assume|any § such that|если|предположим|допустим)\b")
_ON = re.compile(r" (?:on|over|throughout|на) §")


def is_for_all_points(stated: Hypothesis, reading: SentenceReading, mood: Mood) -> bool:
    """Said outright, or of a bound on a function that stands outside any proof."""
    rel, part = relation(stated.says), reading.passage.part
    if not rel or mood is Mood.RANGE:
        return False
    calls = [x for kind in (t.Apply, t.Grad, t.MapApply) for x in found(kind, rel) if is_plain_point(x.arg)]  # type: ignore[attr-defined]
    if reading.stance.has_for_all or part in ("assumption", "definition") or mood is Mood.TERMINOLOGY:
        return bool(calls) or not is_about_parameters(rel)
    # A value below a constant puts one point in a sublevel set.
    small, large = ordered(rel) or (t.ZERO, t.ZERO)
    is_level = isinstance(small, t.Apply) and is_about_parameters(large)
    is_bound = rel.op != "=" and any(x.sort is Sort.REAL for x in variables(rel)) and not is_level
    is_standing = mood is Mood.SUPPOSED and part != "proof" and (is_bound or t.Expect in map(type, (rel.left,)))
    return bool(calls) and (is_standing or shape_of(rel) is not None)


def quantified(
    stated: h.Assumption, reading: SentenceReading, spot: Spot, reach: Reach, concluded: Iterable[Prop]
) -> h.Assumption:
    """What is supposed within an argument is about the step at hand. `concluded` are the claims that come next."""
    forall, mood, is_in_proof = stated.forall, reading.moods[spot], reading.passage.part == "proof"
    text = reading.passage.sentence.text
    is_about_one_step = mood is Mood.CONDITION or is_in_proof
    if is_about_parameters(stated.statement):
        # A condition on the step sizes is meant for all steps, unless a proof makes a case or an induction of it.
        is_about_one_step = is_in_proof and (mood is Mood.CONDITION or bool(SUPPOSES.search(text)))
    # A "for all" in front of "if" or "suppose" binds the conclusion too.
    cue = max((x.start() for x in _OPENS_PREMISE.finditer(text, 0, spot.offset)), default=0)
    is_for_all = bool(FOR_ALL.search(text, cue))
    is_inductive = bool(SUPPOSES.search(text, 0, spot.offset) and INDUCTION.search(text))
    is_carried = any(_bounds_the_same_elsewhere(stated.statement, x) for x in concluded)
    if (is_inductive or is_about_one_step or is_carried) and not is_for_all:
        forall = tuple(var for var in forall if var not in index_letters(stated.statement))
    is_asserting = bool(reading.asserted) and reading.stance.has_for_all and mood is not Mood.SUPPOSED
    if is_for_all_points(stated, reading, mood) and not (is_asserting and reach is Reach.LOCAL):
        averaged = {x for mean in found(t.Expect, stated) for fn in found(Fn, mean.body) for x in fn.index}
        fixed = averaged | _fixed_points(stated, reading)
        forall += tuple(var for var in variables(stated) if is_plain_point(var) and var not in fixed)
    return replace(stated, forall=particulars.for_all(replace(stated, forall=forall), reading, spot.offset))


def _bounds_the_same_elsewhere(premise: Prop, conclusion: Prop) -> bool:
    """At the next step. Had the premise been meant for all steps, there would be nothing to conclude."""
    ours, theirs = relation(premise), relation(conclusion)
    shifts = (substitute(ours.left, {x: plus(x, 1)}) for x in index_letters(ours.left)) if ours else ()
    if not ours or not theirs or any(symbol(x) in symbols(ours.right) for x in free(ours.left) if x.index):
        # A recursion is there to be applied again.
        return False
    return ours.op == theirs.op != "=" and theirs.left in shifts


def on_a_set(stated: h.Assumption, reading: SentenceReading, spot: Spot) -> h.Assumption:
    """In "‖∇f(x)‖ ≤ G on C", x is any point of that set."""
    words = _ON.match(reading.passage.sentence.text, spot.offset + 1)
    region = reading.at(words.end() - 1) if words else None
    inside = region and regions.region(region.parser(), region.head)
    points = [x for x in variables(stated.statement) if is_plain_point(x)]
    if not inside or not points or Fn not in kinds(stated):
        return stated
    forall = tuple(dict.fromkeys([*stated.forall, *points]))
    return replace(stated, forall=forall, statement=implication([inside(x) for x in points], stated.statement))


def _fixed_points(stated: h.Assumption, reading: SentenceReading) -> set[Var]:
    """In "‖x_t − u‖ ≤ D for all t", u is one point: no function is taken there, and "for all" names other letters."""
    named = {key for x in reading.spots if reading.stance.is_universal(x) for key in reading.spots[x].subjects}
    if not named or not index_letters(stated.statement) or not kinds(stated).isdisjoint((Fn, t.Expect)):
        return set()
    return {x for x in variables(stated) if symbol(x) not in named}
