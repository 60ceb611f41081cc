"""Looks for a family of instances that breaks the claim at every better value, and has the kernel confirm it."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from plsgd_sym import kernel
from plsgd_sym.best import tuning
from plsgd_sym.best.attainment import confirm, implied_orders
from plsgd_sym.best.candidates import Candidates
from plsgd_sym.best.description import described
from plsgd_sym.best.instances import Ledger, PlanePoint, Unconfirmed, WorstInstance
from plsgd_sym.best.model import BestQuestion, NotFound, Regime
from plsgd_sym.best.program import GramProgram
from plsgd_sym.best.session import session, under
from plsgd_sym.best.signs import RegionSigns
from plsgd_sym.kernel import Rejected, oriented
from plsgd_sym.prover.state import Failed
from plsgd_sym.terms.conditions import Meaningless
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import ZERO, Expr, Rel, Text, Var
from plsgd_sym.terms.walk import free


def worst_case(question: BestQuestion, goal: Rel, context: Context, found: Regime, is_linear: bool) -> tuple[Text, ...]:
    """Empty unless one is confirmed."""
    unknown, formula, regime = question.unknown, found.formula, found.conditions
    context = under(context, [*regime, *implied_orders(context)])
    better = [Rel("<" if question.is_least else ">", unknown, formula), *[Rel(">", unknown, ZERO)] * (not is_linear)]
    beyond = under(context, better)
    with suppress(Failed, NotFound), session(goal, (*context, question.definition(formula)), question.hints) as signs:
        signs = signs.having(signs.defined(goal))
        candidates = Candidates(GramProgram(signs, signs.frame.expand(goal)))
        for instance in islice(candidates, tuning.MOST_INSTANCES):
            # A formula in the index of the claim is about every step, and an instance about only one.
            is_general = all(free(x).isdisjoint(instance.numbers) for x in (formula, *regime))
            if is_general and (vectors := confirmed(instance, goal, beyond)) is not None:
                return tuple(described(signs, instance, vectors, goal))
    return ()


class _Samples:
    """Guesses by samples of the parameters."""

    def __init__(self, signs: RegionSigns) -> None:
        self._signs = signs

    def is_likely(self, relation: Rel) -> bool:
        difference, op = oriented(relation)
        try:
            return self._signs.looks(self._signs.frame.scalar(difference), op)
        except Rejected:
            return False

    def simplified(self, number: Expr) -> Expr:
        return self._signs.frame.scalar(number).tree


def confirmed(instance: WorstInstance, goal: Rel, context: Context) -> dict[Var, PlanePoint] | None:
    """Its vectors, if the instance meets the hypotheses and breaks the claim for all values of the parameters."""
    with suppress(Failed, Unconfirmed, Meaningless), session(goal, context) as signs:
        ledger = Ledger(_Samples(signs))
        vectors = confirm(ledger, instance, goal, context)
        for relation in ledger.owed:
            kernel.prove(context, relation, signs.proof(relation), signs.search.replay.notes)
        return vectors
    return None
