"""The single edits after which a line would follow exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, tee
from typing import Literal

from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.prover import near
from plsgd_sym.repair import mutants
from plsgd_sym.repair.changes import Change, SlipKind
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.ranking import is_degenerate
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms.habits import relation, terms
from plsgd_sym.terms.tree import Expr, Prop


@dataclass(frozen=True)
class EditSearch:
    """For edits of the statement of a question. The result depends on nothing else."""

    question: Question
    neighbours: tuple[Prop, ...]
    # A side that is to stay as it is.
    kept: Literal["left", "right"] | None = None

    def __call__(self) -> list["Exact"]:
        return _exact_edits(self)


@dataclass(frozen=True)
class Exact:
    change: Change
    # How many inequalities and equations the edited line is a sum of.
    inequalities: int
    equations: int
    misfits: int = 0
    # How many of the question's unfoldings were tried until it fitted.
    depth: int = 1

    @property
    def cost(self) -> float:
        # An expectation around what is not random fits by changing nothing.
        return (
            self.change.cost
            + 0.5 * (self.change.kind is SlipKind.EXPECTATION)
            + 0.15 * self.inequalities
            + 0.03 * self.equations
            + self.misfits
        )


def _remoteness(whole_terms: set[int], change: Change) -> float:
    """Of the many, those are cut off that only put in another symbol or factor, first of all within a term."""
    if change.kind not in (SlipKind.SYMBOL, SlipKind.FACTOR):
        return 0
    return change.cost + tuning.WITHIN_A_TERM * (id(change.old) not in whole_terms)


def _exact_edits(search: EditSearch) -> list[Exact]:
    """The likeliest first."""
    question, statement = search.question, search.question.statement
    if not (rel := relation(statement)):
        return []
    vocabulary = Lexicon(statement, search.neighbours, question.context, are_all_meant=True)
    made: dict[Prop, Change] = {}
    # One unfolding after another mostly has the same suspects.
    listed: dict[tuple[int, ...], Iterator[tuple[Prop, Change]]] = {}

    def variants(suspects: Sequence[Expr]) -> Iterator[Prop]:
        key = tuple(map(id, suspects))
        listed[key], again = tee(listed.get(key) or edited(suspects))
        for variant, change in again:
            made[variant] = change
            yield variant

    def edited(suspects: Sequence[Expr]) -> Iterator[tuple[Prop, Change]]:
        seen = {fingerprint(statement)}
        staying = set(map(id, terms(getattr(rel, search.kept)))) if search.kept else set()
        suspects = [x for x in suspects if id(x) not in staying]
        changes = mutants.within(statement, suspects, vocabulary, tuning.COSTLIEST_EDIT)
        changes.sort(key=partial(_remoteness, set(map(id, suspects))))
        for change in islice(changes, tuning.MOST_EDITS):
            variant = mutants.applied(change, statement, vocabulary)
            is_allowed = not search.kept or getattr(relation(variant), search.kept, None) == getattr(rel, search.kept)
            if variant and is_allowed and fingerprint(variant) not in seen:
                seen.add(fingerprint(variant))
                yield variant, change

    goals = [question.goal(unfolded) for unfolded in question.unfoldings[:3]]
    # Where much is in force, the facts may be too many to gather.
    for depth, goal in enumerate((*goals, *filter(None, [question.narrow])), 1):
        fits = near.fitting(goal, [*terms(rel.left), *terms(rel.right)], variants)
        found = [
            Exact(made[x.variant], x.inequalities, x.equations, x.misfits, depth)
            for x in fits
            if not is_degenerate(statement, x.variant)
        ]
        if found := [x for x in found if x.change.kind is not SlipKind.RELATION or x.inequalities]:
            return sorted(found, key=lambda x: x.cost)
    return []
