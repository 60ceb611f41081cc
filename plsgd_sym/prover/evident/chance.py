"""What is known when, and which draws are independent, from the hypotheses that say so."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from plsgd_sym.kernel import RULES, ProofStep, Rejected
from plsgd_sym.prover.evident.matching import about, instance, match
from plsgd_sym.prover.evident.memory import Proof, in_notes, remembered
from plsgd_sym.prover.evident.scope import conclusion, head
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import AllBut, Drawn, Expr, Fn, Given, Known, Past, Prop, Rel, Var
from plsgd_sym.terms.walk import free, symbol

if TYPE_CHECKING:
    from plsgd_sym.prover.evident.frame import SearchFrame


def by_rule(frame: SearchFrame, rule: str, *args: object) -> tuple[Prop, Proof] | None:
    """What a rule concludes, if all that it needs holds at sight."""
    try:
        inference = RULES[rule](frame, *args)
    except (Rejected, t.IllSorted):
        return None
    place = frame.everywhere if inference.everywhere else frame
    if all(place.is_defined(x) and place.holds(x) for x in inference.premises) and frame.is_defined(
        inference.conclusion
    ):
        return inference.conclusion, partial(ProofStep, rule, args)
    return None


def draws(frame: SearchFrame, draw: Var, step: Expr | None = None) -> Iterator[tuple[Drawn, Proof]]:
    """How it is drawn. One that belongs to no step is independent of the past of any, and so of that of `step`."""
    for hypothesis in frame.scope.stating(Drawn, draw):
        said = conclusion(hypothesis)
        assert isinstance(said, Drawn)
        if (values := match(frame, hypothesis.forall, said.draw, draw)) is not None:
            if isinstance(said.step, Var) and said.step in hypothesis.forall:
                values.setdefault(said.step, step or t.ZERO)
            if found := instance(frame, hypothesis, values):
                yield found  # type: ignore[misc]


@remembered
def drawn(frame: SearchFrame, draw: Var) -> Drawn | None:
    return next((fact for fact, _ in draws(frame.everywhere, draw)), None)


def range_of(frame: SearchFrame, draw: Var) -> tuple[Expr, Expr] | None:
    fact = drawn(frame, draw)
    return (fact.chances.low, fact.chances.high) if fact and fact.chances else None


def proof_of(frame: SearchFrame, law: t.Law) -> Proof | None:
    if frame.is_assumed(law):
        return in_notes
    match law:
        case Known(subject, given) if subject in given or not isinstance(subject, Var | Fn | Past | AllBut):
            return in_notes if frame.known(subject, given) else None
        case Known(Past(step), given):
            return _widened(frame, next(_of_past(frame, step, given), None), law)
        case Known(Var() | Fn() as subject, given):
            found = _widened(frame, next(_of_symbol(frame, subject, given), None), law)
            # A later frame may bind a variable of that name.
            frame.trail.unanswered += not found and not subject.index and symbol(subject) not in frame.scope.symbols
            return found
        case Drawn():
            return next((proof for fact, proof in draws(frame, law.draw, law.step) if frame.same(fact, law)), None)
        case t.Distributed(draw) if (fact := drawn(frame, draw)) and (made := by_rule(frame, "distribution", fact)):
            return made[1] if frame.same(made[0], law) else None
        case t.Independent():
            return _independence(frame, law)
    return None


def _widened(frame: SearchFrame, found: tuple[Prop, Proof] | None, goal: Known) -> Proof | None:
    if found is None:
        return None
    fact, proof = found
    assert isinstance(fact, Known)
    return proof if fact.given == goal.given else lambda: ProofStep("known_through", (fact, goal.given), (proof(),))


def _of_past(frame: SearchFrame, step: Expr, given: Given) -> Iterator[tuple[Prop, Proof]]:
    for item in given:
        if isinstance(item, AllBut):
            made = [by_rule(frame, "before_draw", step, fact) for fact, _ in draws(frame, item.draw, step)]
        else:
            made = [] if isinstance(item, Expr) else [by_rule(frame, "earlier_past", step, item.step)]
        yield from filter(None, made)
    for hypothesis in (x for x in frame.scope.hypotheses if x.says == h.SURE_START):
        if Past(step) == h.START:
            yield from filter(None, [instance(frame, hypothesis, {})])
        else:
            yield from filter(None, [by_rule(frame, "earlier_past", step, t.ZERO)])


def _of_symbol(frame: SearchFrame, term: Var | Fn, given: Given) -> Iterator[tuple[Prop, Proof]]:
    """Statements that it is known from something that `given` tells."""
    if places := tuple(place for place, index in enumerate(term.index) if not frame.known(index)):
        yield from filter(None, [by_rule(frame, "known_member", term, places, given)])
        return
    for fact, proof in about(frame, Known, term, "subject"):
        if all(frame.known(item, given) for item in fact.given):
            yield fact, proof
    if isinstance(term, Fn):
        return
    for item in given:
        if isinstance(item, AllBut) and (own := drawn(frame, term)) and (theirs := drawn(frame, item.draw)):
            places_apart = range(len(term.index)) if symbol(term) == symbol(item.draw) else (None,)
            theirs = replace(theirs, draw=item.draw)
            yield from filter(None, (by_rule(frame, "other_draw", own, theirs, place) for place in places_apart))
    yield from _by_definition(frame, term, given)


def _by_definition(frame: SearchFrame, term: Var, given: Given) -> Iterator[tuple[Prop, Proof]]:
    for equation in frame.scope.equations.get(symbol(term), ()):
        # Down a recurrence only one step: to tell a half step from the draw after it.
        is_recurrence = symbol(term) in frame.scope.reach(map(symbol, free(equation.value)))
        is_worth_it = not is_recurrence or not term.index or not free(term.index[0]) or _is_latest(frame, term, given)
        if equation.is_turned or head(equation.target) != equation.target or not is_worth_it:
            continue
        values = match(frame, equation.source.forall, equation.target, term)
        if values is not None and (found := instance(frame, equation.source, values)):
            stated, proof = found
            if isinstance(stated, Rel) and frame.known(stated.right, given):
                args = stated.left, stated.right, given
                yield Known(stated.left, given), lambda: ProofStep("known_by_equation", args, (proof(),))  # noqa: B023


def _is_latest(frame: SearchFrame, term: Var, given: Given) -> bool:
    """Whether it belongs to the step of a draw that is averaged over, or to the next."""
    steps = (item.draw.index[0] for item in given if isinstance(item, AllBut) and item.draw.index)
    return any(frame.scalar(term.index[0] - step).constant in (0, 1) for step in steps)


def _independence(frame: SearchFrame, law: t.Independent) -> Proof | None:
    if not isinstance(law.term, Var):
        return None
    for hypothesis in frame.scope.stating(t.Independent, law.term):
        said = conclusion(hypothesis)
        assert isinstance(said, t.Independent)
        if (values := match(frame.binding(law.var), (*hypothesis.forall, said.var), said.term, law.term)) is not None:
            values.pop(said.var, None)
            if (found := instance(frame, hypothesis, values)) and found[0] == law:
                return found[1]
    var = frame.unused(law.var, law)
    if var == law.var and (fact := drawn(frame.binding(var), law.term)):
        made = by_rule(frame, "independent_draws", var, replace(fact, draw=law.term), law.given)
        return made and made[1]
    return None


def independences(frame: SearchFrame, var: Var, term: Var) -> Iterator[t.Independent]:
    """The statements that hold of a source that varies with the unused `var`."""
    inside = frame.everywhere.binding(var)
    for hypothesis in frame.scope.stating(t.Independent, term):
        said = conclusion(hypothesis)
        assert isinstance(said, t.Independent)
        values = match(inside, (*hypothesis.forall, said.var), said.term, term)
        if values and values.pop(said.var, None) == var and (found := instance(frame, hypothesis, values)):
            yield found[0]  # type: ignore[misc]
    if var in term.index and (fact := drawn(inside, term)) and var not in free(fact.step):
        yield t.Independent(var, term, (Past(fact.step),) if fact.step != t.ZERO else ())
