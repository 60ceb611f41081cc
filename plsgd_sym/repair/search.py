"""Finds the edit that mends a false claim: many are tried on stored instances, and the best few are proved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, groupby, islice
from math import inf
from typing import Protocol

from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.repair import ranking, tuning
from plsgd_sym.repair.changes import Change, SlipKind, direction, with_relation
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.mutants import distinct
from plsgd_sym.repair.ranking import RankedEdit
from plsgd_sym.repair.renaming import renamed, renamings
from plsgd_sym.repair.terms import has_rate
from plsgd_sym.repair.triviality import is_trivial, quantities
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Expr, Prop, Rel
from plsgd_sym.terms.walk import Symbol, symbols


class Filter(Protocol):
    def fails_quickly(self, statement: Prop, context: Context) -> bool: ...

    def gaps(self, statements: Sequence[Prop], context: Context) -> Sequence[Sequence[float | None]]: ...


@dataclass(frozen=True)
class SharedSide:
    """A claim that shares a side with the one being mended."""

    statement: Prop
    context: Context
    undeclared: frozenset[Symbol] = frozenset()


@dataclass(frozen=True)
class Case:
    statement: Prop
    context: Context
    undeclared: frozenset[Symbol]
    line: int
    vocabulary: Lexicon
    prove: Callable[[Prop, Effort], Proved | None]
    # Whether a full search finds an instance against a statement. The filter knows that instance from then on.
    refute: Callable[[Prop], bool]
    previous: SharedSide | None = None
    following: SharedSide | None = None
    # The left side is an earlier fix's, or belongs to a claim that is itself false.
    left_is_fixed: bool = False
    leftover: Expr | None = None
    # `<` or `>`, if the other inequalities of its chain all point that way.
    direction: str = ""
    # Whether a ranked candidate is worth a proof.
    is_credible: Callable[[RankedEdit], bool] = lambda _: True


@dataclass(frozen=True)
class Mend:
    candidate: RankedEdit
    proof: Proved

    @property
    def is_convincing(self) -> bool:
        """Whether more speaks for it than that it is true."""
        return self.candidate.is_tight or self.candidate.fits


class RepairSearch:
    def __init__(self, case: Case, instances: Filter) -> None:
        self.case = case
        self.instances = instances
        self.waiting: list[RankedEdit] = []
        self.hard: list[RankedEdit] = []
        self.tried: list[Change] = []
        self.tries_left, self.full_searches_left = tuning.MOST_TRIES, tuning.MOST_FULL_SEARCHES
        self.seen: set[int] = set()
        # All single edits up to this cost have been ranked.
        self.reached = 0.0

    @cached_property
    def _bands(self) -> Iterator[tuple[float, Iterator[RankedEdit]]]:
        singles = islice(distinct(self.case.statement, self.case.vocabulary, self.case.leftover), tuning.MOST_SINGLES)
        candidates = (RankedEdit((change,), mutant) for change, mutant in singles)
        return groupby(
            candidates, key=lambda c: next((top for top in tuning.BANDS if c.changes[0].cost <= top), tuning.BANDS[-1])
        )

    def obvious(self) -> Mend | None:
        """One of the commonest slips, if nothing speaks against it. `best` goes on from here."""
        for top, band in islice(self._bands, 1):
            return self._try_band(band, top)
        return None

    def best(self, pairs: bool = True) -> Mend | None:
        if self.case.undeclared:
            return self._best_renaming(pairs)
        for top, band in self._bands:
            if mend := self._try_band(band, top):
                return mend
        return self._try(self._pairs(self.tried) if pairs else ())

    def rivals(self, chosen: RankedEdit) -> Iterator[RankedEdit]:
        """Other edits that seem true and are about as likely. One that only restates or weakens it is no rival."""
        bar = chosen.score + tuning.AS_LIKELY
        for top, band in () if self.case.undeclared or self.reached >= bar else self._bands:
            self._rank(list(islice(filter(self._survives, band), tuning.MOST_SURVIVORS)))
            if top >= bar:
                break
        for other in sorted([*self.hard, *self.waiting], key=lambda candidate: candidate.score):
            is_near = other.score < bar and other.statement != chosen.statement and other.next_link_holds is not False
            if is_near and not self._fails(other.statement) and not self._says_nothing(other):
                ours, theirs = self.instances.gaps([chosen.statement, other.statement], self.case.context)
                if not ranking.is_implied(other, theirs, chosen, ours):
                    yield other

    def _try_band(self, band: Iterable[RankedEdit], top: float) -> Mend | None:
        candidates, self.reached = list(band), top
        self.tried += [candidate.changes[0] for candidate in candidates]
        return self._try(candidates, below=top + tuning.USUAL_PENALTY)

    def _best_renaming(self, pairs: bool) -> Mend | None:
        case = self.case
        ways = renamings(case.statement, case.undeclared, case.vocabulary)
        bases = [RankedEdit(way, renamed(case.statement, way)) for way in ways]
        if (mend := self._try(bases)) or not pairs:
            return mend
        # A second edit can mend only what is still false.
        bases = [base for base in bases if self._fails(base.statement)]
        bases.sort(key=lambda base: -ranking.familiarity(case.statement, base.statement, case.vocabulary))
        share = tuning.MOST_PAIRS // max(len(bases[:6]), 1)
        return self._try(
            RankedEdit((change, *base.changes), mutant)
            for base in bases[:6]
            for change, mutant in islice(distinct(base.statement, case.vocabulary), share)
            if not symbols(mutant) & case.undeclared and change.cost < tuning.BANDS[0]
        )

    def _pairs(self, singles: Sequence[Change]) -> Iterator[RankedEdit]:
        likely = [
            change for change in singles if change.cost < tuning.BANDS[0] and change.kind is not SlipKind.MISSING_TERM
        ]
        # Swaps of symbols are so many that they would crowd out the rest.
        likely.sort(key=lambda change: change.cost + 0.1 * (change.kind is SlipKind.SYMBOL))
        apart = (pair for pair in combinations(likely[:120], 2) if not pair[0].overlaps(pair[1]))
        for a, b in sorted(apart, key=lambda pair: pair[0].cost + pair[1].cost)[: tuning.MOST_PAIRS]:
            yield RankedEdit((a, b), b.apply(a.apply(self.case.statement)))

    def _try(self, candidates: Iterable[RankedEdit], below: float = inf) -> Mend | None:
        """Adds the candidates that survive to those waiting, and proves the best of all that score below a bar."""
        self._rank(list(islice(filter(self._survives, candidates), tuning.MOST_SURVIVORS)))
        while self.waiting and self.waiting[0].score < below and self.tries_left:
            candidate = self.waiting.pop(0)
            if not self.case.is_credible(candidate):
                continue
            if self._fails(candidate.statement) or self._says_nothing(candidate):
                continue
            self.tries_left -= 1
            if mend := self._prove(candidate):
                return self._prove_hard(mend.candidate.score - tuning.CLEARLY_BETTER) or mend
        return self._prove_hard(tuning.PROMISING) if below == inf else None

    def _prove(self, candidate: RankedEdit) -> Mend | None:
        needs_induction = has_rate(candidate.statement)
        if not needs_induction and (proof := self.case.prove(candidate.statement, Effort.DIRECT)):
            return Mend(candidate, proof)
        is_obvious = needs_induction and candidate.is_tight and candidate.score < tuning.BANDS[0]
        if not is_obvious and self.case.refute(candidate.statement):
            return None
        if needs_induction and self.full_searches_left and candidate.score < tuning.PROMISING:
            return self._prove_fully(candidate)
        if needs_induction and (proof := self.case.prove(candidate.statement, Effort.DIRECT)):
            return Mend(candidate, proof)
        self.hard.append(candidate)
        return None

    def _prove_hard(self, below: float) -> Mend | None:
        """The best edit that seems true but has no direct proof. Most of those are true by accident."""
        best = min(self.hard, key=lambda candidate: candidate.score, default=None)
        return self._prove_fully(best) if best and best.score < below and self.full_searches_left else None

    def _prove_fully(self, candidate: RankedEdit) -> Mend | None:
        self.full_searches_left -= 1
        proof = self.case.prove(candidate.statement, Effort.FULL)
        return Mend(candidate, proof) if proof else None

    def _fails(self, statement: Prop) -> bool:
        return self.instances.fails_quickly(statement, self.case.context)

    def _says_nothing(self, candidate: RankedEdit) -> bool:
        case = self.case
        is_emptied = candidate.is_vacuous and not quantities(case.statement) <= quantities(candidate.statement)
        if is_emptied or self._cancels_itself(candidate):
            return True
        is_link = case.previous is not None or (case.following is not None and not candidate.edits_left_side)
        return is_trivial(case.statement, candidate.statement, case.context, self._holds, is_link)

    def _holds(self, statement: Prop, context: Context) -> bool:
        [margins] = self.instances.gaps([statement], context)
        known = [margin for margin in margins if margin is not None]
        return bool(known) and min(known) >= 0

    def _cancels_itself(self, candidate: RankedEdit) -> bool:
        differences = ranking.new_differences(self.case.statement, candidate.statement)
        rows = self.instances.gaps([Rel("=", d.left, d.right) for d in differences], self.case.context)
        margins = ([margin for margin in row if margin is not None] for row in rows)
        return any(row and min(row) > -ranking.NEGLIGIBLE for row in margins)

    def _survives(self, candidate: RankedEdit) -> bool:
        case, statement = self.case, candidate.statement
        previous = carried_back(case.statement, statement, case.previous.statement) if case.previous else None
        if (previous and case.left_is_fixed) or self._fails(statement) or fingerprint(statement) in self.seen:
            return False
        if ranking.is_degenerate(case.statement, statement):
            return False
        # A chain that points both ways shows nothing.
        if {direction(statement), case.direction} == {"<", ">"} and direction(statement) != direction(case.statement):
            return False
        if previous and case.previous and self.instances.fails_quickly(previous, case.previous.context):
            return False
        candidate.edits_left_side = _left(statement) != _left(case.statement)
        candidate.edits_previous_link = previous is not None
        self.seen.add(fingerprint(statement))
        return True

    def _rank(self, survivors: list[RankedEdit]) -> None:
        case = self.case
        if not survivors:
            return
        before, *after = self.instances.gaps([case.statement, *(c.statement for c in survivors)], case.context)
        for candidate, margins in zip(survivors, after, strict=True):
            ranking.measure(candidate, before, margins)
            if (alone := ranking.with_new_term_alone(candidate)) and not self._fails(alone):
                candidate.is_vacuous = True
            candidate.familiarity = ranking.familiarity(case.statement, candidate.statement, case.vocabulary)
            candidate.is_off_line = ranking.touches_other_line(case.statement, candidate.statement, case.line)
            candidate.breaks_direction = {direction(candidate.statement), case.direction} == {"<", ">"}
            candidate.next_link_holds = self._next_link_holds(candidate)
        self.waiting = sorted([*self.waiting, *survivors], key=lambda candidate: candidate.score)

    def _next_link_holds(self, candidate: RankedEdit) -> bool | None:
        link = self.case.following
        if link is None:
            return None
        carried = carried_on(self.case.statement, candidate.statement, link.statement)
        statement = carried or link.statement
        ways = renamings(statement, link.undeclared, self.case.vocabulary) or [()]
        holds = any(not self.instances.fails_quickly(renamed(statement, way), link.context) for way in ways)
        return None if holds and carried is None else holds


def _left(statement: Prop) -> Expr | None:
    return rel.left if (rel := relation(statement)) else None


def carried_on(old: Prop, new: Prop, following: Prop) -> Prop | None:
    """The next link as it reads once `old` is edited into `new`; None if that leaves it as it is."""
    before, after, link = relation(old), relation(new), relation(following)
    if not (before and after and link) or before.right == after.right or link.left != before.right:
        return None
    return with_relation(following, replace(link, left=after.right, span=None))


def carried_back(old: Prop, new: Prop, previous: Prop) -> Prop | None:
    before, after, link = relation(old), relation(new), relation(previous)
    if not (before and after and link) or before.left == after.left or link.right != before.left:
        return None
    return with_relation(previous, replace(link, right=after.left, span=None))
