"""Proves an inequality in norms, values and means as one in plain numbers, with a letter for each of those."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from plsgd_sym.kernel import ProofStep
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.evident.scope import conclusion
from plsgd_sym.prover.facts.gather import Breadth, gather
from plsgd_sym.prover.outcome import Effort, Use
from plsgd_sym.prover.state import Failed, Found, Search
from plsgd_sym.prover.tactics.rounds import ALL
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import conditions
from plsgd_sym.terms.habits import found, is_about_parameters, is_nonlinear, quantities
from plsgd_sym.terms.hypotheses import for_all, implication
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import free, is_scalar, map_children, substitute


def by_generalising(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    if goal.op == "=" or not is_scalar(goal.left):
        raise Failed
    lines = _nonlinear_lines(search, frame, goal)
    if not lines and not is_nonlinear(goal):
        raise Failed
    letters = _letters_for(frame, goal, list(dict.fromkeys(x for y in (goal, *lines) for x in quantities(y))))
    evident = [*(Rel(">=", x, ZERO) for x in letters), *(x for x in conditions(goal) if isinstance(x, Rel))]
    return _in_letters(search, frame, goal, effort, letters, [x for x in evident if quantities(x)])


def _nonlinear_lines(search: Search, frame: SearchFrame, goal: Rel) -> list[Rel]:
    """The nearest that multiplies quantities, and has one of the goal's."""
    if not any(is_nonlinear(conclusion(x) or x) for x in frame.scope.premises):
        return []
    lines = (frame.expand(x.statement) for x in gather(search, frame, goal, Breadth(ALL, lean=True)) if x.premise)
    return [x for x in lines if is_nonlinear(x) and not set(quantities(x)).isdisjoint(quantities(goal))][:1]


def by_naming_arguments(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """Where the goal is about nothing but the arguments of a minimum, which may be unwieldy."""
    extrema = (
        x for x in found(t.Call, goal) if x.name in ("min", "max") and not all(isinstance(y, Var) for y in x.args)
    )
    letters = _letters_for(frame, goal, [y for x in islice(extrema, 1) for y in x.args if free(y)])
    if not letters or goal.op == "=" or not free(_with_letters(goal, letters)) <= set(letters.values()):
        raise Failed
    return _in_letters(search, frame, goal, effort, letters, [Rel(">", x, ZERO) for x in letters])


def _letters_for(frame: SearchFrame, goal: Rel, terms: Sequence[Expr]) -> dict[Expr, Var]:
    letters: dict[Expr, Var] = {}
    for term in terms:
        letters[term] = frame.unused(Var("s", Sort.REAL), goal, *letters.values())
    return letters


def _in_letters(
    search: Search, frame: SearchFrame, goal: Rel, effort: Effort, letters: dict[Expr, Var], signs: Sequence[Rel]
) -> Found:
    with search.using("generalising"):
        guards: dict[Prop, Use | None] = {x: None for x in signs if frame.holds(x)}
        facts = (x for x in gather(search, frame, goal, Breadth(ALL)) if x.kind in ("hypothesis", "lemma"))
        proofs: dict[Prop, Callable[[], ProofStep | None]] = {}
        for fact in facts:
            own = quantities(stated := frame.expand(fact.statement))
            if own and is_scalar(stated.left) and letters.keys() >= set(own) and stated not in guards:
                guards[stated], proofs[stated] = Use(fact.kind, fact.words, stated, ONE, fact.premise), fact.proof
        lettered = partial(_with_letters, letters=letters)
        general = for_all(list(letters.values()), implication([*map(lettered, guards)], lettered(goal)))
        shown = search.solve(frame, general, effort)
    step = shown.step
    for quantity in letters:
        assert isinstance(general, t.Forall)
        step, general = (
            ProofStep("specialise", (general, quantity), (step,)),
            substitute(general.body, {general.var: quantity}),
        )
    for guard in guards:
        assert isinstance(general, t.Implies)
        of_guard = proofs[guard]() if guard in proofs else None
        step, general = (
            ProofStep("modus_ponens", (general.premise, general.conclusion), (step, of_guard)),
            general.conclusion,
        )
    reason = replace(
        shown.reason, words=("an inequality between numbers",), uses=tuple(filter(None, guards.values())), parts=()
    )
    return Found(
        search.sealed(frame, goal, step), reason, tuple(filter(lambda x: _has_none(x, letters), shown.conditions))
    )


def _has_none(condition: Prop, letters: dict[Expr, Var]) -> bool:
    return is_about_parameters(condition) and free(condition).isdisjoint(letters.values())


def _with_letters(node: t.N, letters: dict[Expr, Var]) -> t.N:
    return letters.get(node) or map_children(node, partial(_with_letters, letters=letters))  # type: ignore[call-overload]
