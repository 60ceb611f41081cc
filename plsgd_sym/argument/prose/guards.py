"""The ranges in a sentence, as conditions of what it supposes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.argument.prose.loops import ends_the_main_loop, is_a_horizon, is_a_phase, is_from_one
from plsgd_sym.argument.prose.quantifiers import SUPPOSES
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.standing import Reach, Supposition, with_condition_read
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_counter,
    is_plain_point,
    is_recursive,
    relation,
)
from plsgd_sym.terms.hypotheses import Hypothesis, implication
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Fn, Sort, Var
from plsgd_sym.terms.walk import children, free, kinds


def guarded(found: list[Supposition], reading: SentenceReading) -> Iterator[Supposition]:
    """In "assume that A for all x ∈ C", the range belongs to A."""
    plain = [x.hypothesis for x in found if isinstance(x.hypothesis, h.Assumption)]
    has_theory = any(x.forall and not _is_a_range(x) for x in plain)
    plain = [x for x in plain if t.Uninterpreted not in kinds(x) or getattr(x.statement, "op", "") != "="]
    ranges = [x for x in plain if not x.forall or (has_theory and _is_a_range(x) and not _is_conjoined(x, reading))]
    pieces = _pieces([x.hypothesis for x in found], ranges)
    formulas = [
        x.hypothesis for x in found if isinstance(x.hypothesis, h.Definition) and not is_recursive(x.hypothesis)
    ]
    # The range of one piece of a sequence says nothing of the steps that later sentences are about.
    phases = (x for x in ranges if any(is_a_phase(x.statement, y) for y in formulas))
    passing = [x for x in phases if not is_a_horizon(x.statement) and not is_from_one(x.statement)]
    passing += (x for own in pieces.values() for x in own)
    for supposition in found:
        stated = supposition.hypothesis
        guards = [x.statement for x in ranges if set(stated.forall) & free(x.statement) and x is not stated]
        guards = [x.statement for x in pieces[stated]] if stated in pieces else guards
        if stated in ranges and (stated.forall or stated in passing):
            supposition = replace(supposition, reach=Reach.LOCAL, end=supposition.passage.number)
            stated = replace(stated, forall=())
        elif guards and isinstance(stated, h.Definition) and _is_one_piece(stated):
            stated = h.Assumption(stated.forall, implication(guards, stated.says), span=stated.span, guessed=True)
            supposition = with_condition_read(supposition)
        elif isinstance(stated, h.Definition) and reading.passage.part != "algorithm":
            stated = replace(stated, where=(*stated.where, *(x for x in guards if is_a_phase(x, stated))))
        elif guards and isinstance(stated, h.Assumption) and not _is_of_a_draw(stated, found):
            stated = replace(stated, statement=implication(guards, stated.statement))
            supposition = with_condition_read(supposition)
        elif isinstance(stated, h.Assumption) and _is_a_range(stated):
            stated = replace(stated, forall=tuple(filter(is_counter, stated.forall)))
        elif stated in ranges and _bounds_earlier_steps(stated, reading):
            # The argument that follows is about those steps.
            supposition = replace(supposition, end=max(x.end for x in found))
        if not ends_the_main_loop(stated, reading):
            yield replace(supposition, hypothesis=stated)


def _pieces(said: list[Hypothesis], ranges: list[h.Assumption]) -> dict[Hypothesis, list[h.Assumption]]:
    """In "A for t ≤ T and B for t > T", each formula for a sequence has the ranges on its own side."""
    rules = [x for x in said if isinstance(x, h.Definition) and x.forall]
    rules = [x for x in rules if sum(y.named == x.named for y in rules) > 1]
    order = [x for x in said if x in rules or (x in ranges and any(set(y.forall) & free(x) for y in rules))]
    pieces: dict[Hypothesis, list[h.Assumption]] = {}
    for stated in order if order and order[0] in rules else reversed(order):
        if stated in rules:
            pieces[stated] = own = []
        elif pieces and isinstance(stated, h.Assumption):
            own.append(stated)
    return pieces


def _bounds_earlier_steps(stated: Hypothesis, reading: SentenceReading) -> bool:
    """As `j ≤ k` does in the hypothesis of an induction."""
    rel, passage = relation(stated.says), reading.passage
    is_supposed = passage.part == "proof" and bool(SUPPOSES.search(passage.sentence.text)) and not reading.asserted
    return (
        is_supposed
        and rel is not None
        and rel.op in ("<=", "<")
        and is_counter(rel.left)
        and isinstance(rel.right, Var)
    )


def _is_one_piece(stated: h.Definition) -> bool:
    """A function that is constant on a set is not so everywhere."""
    return isinstance(stated.target, t.Apply | t.MapApply) and free(stated.value).isdisjoint(free(stated.target.arg))


def _is_conjoined(stated: h.Assumption, reading: SentenceReading) -> bool:
    """It is a further thing that holds of the members of a set, as a bound on its diameter is."""
    text, start = reading.passage.sentence.text, stated.span.start if stated.span else -1
    own = [x for x in reading.spots if x.formula.span.start <= start < x.formula.span.end]
    has_members = any(link.sign.value == "in" for x in reading.spots.values() for link in x.links)
    return has_members and any(x.stands_alone or text.endswith(" and ", 0, x.offset) for x in own)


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
