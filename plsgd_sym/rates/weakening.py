"""Which steps use a condition, which need it, and how far it can be loosened.

A step uses what its proof rests on. It needs that unless the kernel proves it again without.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.implicit import presupposed
from plsgd_sym.engine import judging
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.rates.definedness import meaningless, side_conditions, unsupported
from plsgd_sym.rates.setting import is_only_a_sign, relation_of
from plsgd_sym.rates.signs import Signs, assumed, proof_of, subject_of
from plsgd_sym.rates.steps import RateStep, own_part
from plsgd_sym.refuter.refute import Refuter
from plsgd_sym.terms.hypotheses import Assumption, Context, Hypothesis
from plsgd_sym.terms.tree import Rel
from plsgd_sym.terms.walk import symbol, symbols

# The work budget of one document: steps proved again, and candidates tried for one condition.
MOST_PROOFS = 1500
MOST_CANDIDATES = 6


@dataclass(frozen=True)
class Weakening:
    condition: Assumption
    replacement: tuple[Rel, ...] = ()


Changes = tuple[Weakening, ...]


def exchanged(context: Context, changes: Changes) -> Context:
    for change in changes:
        if change.condition in context:
            context = (*(known for known in context if known != change.condition), *assumed(change.replacement))
    return context


def withdrawn(context: Context, changes: Changes) -> frozenset[Hypothesis]:
    """The conditions that are changed, and what then has no meaning."""
    after = exchanged(context, changes)
    return frozenset(x.condition for x in changes) | (meaningless(context, after) if after != context else frozenset())


def changed(context: Context, changes: Changes) -> Context:
    gone = withdrawn(context, changes).difference(x.condition for x in changes)
    return tuple(known for known in exchanged(context, changes) if known not in gone)


def rests_on(step: RateStep, condition: Assumption) -> bool:
    used = step.proof.theorem.hypotheses if step.proof else ()
    return condition in used or not withdrawn(step.result.claim.context, (Weakening(condition),)).isdisjoint(used)


def undefined_without(step: RateStep, condition: Assumption) -> Hypothesis | None:
    """A side condition that only this condition supplies, of the step's statement or of a hypothesis that it uses."""
    used = step.proof.theorem.hypotheses if step.proof else ()
    wanted = [*side_conditions(step.statement), *(y for x in used if x != condition for y in presupposed(x))]
    return next(iter(unsupported(wanted, step.context, exchanged(step.context, (Weakening(condition),)))), None)


def is_remark(step: RateStep) -> bool:
    """A step about parameters alone may just restate a condition, and then changes with it."""
    return step.setting.is_fixed(step.statement)


class Weakener:
    def __init__(self, steps: Sequence[RateStep], signs: Signs, optimised: Container[Claim] = ()) -> None:
        """An `optimised` claim has the constant that its conditions allow, so it is not tried under others."""
        self._optimised = optimised
        self.signs = signs
        self.refuter = Refuter()
        self.proofs_left = MOST_PROOFS
        self._proofs: dict[tuple[RateStep, Changes], Proved | None] = {}
        # Lemmas that the prover or a fix made up are steps too, which the document does not show.
        self._unwritten: set[RateStep] = set()
        self._parents: dict[RateStep, list[RateStep]] = {}
        pending = [step for step in steps if step.proof]
        by_theorem = {id(step.proof.theorem): step for step in reversed(pending) if step.proof}
        while pending:
            step = pending.pop()
            assert step.proof
            theorem = step.proof.theorem
            cited = step.proof.lemmas if by_theorem[id(theorem)] is step else (theorem,)
            for lemma in cited:
                if id(lemma) not in by_theorem:
                    proof = replace(step.proof, theorem=lemma, cited={})
                    unwritten = replace(step, statement=lemma.statement, context=lemma.hypotheses, proof=proof)
                    by_theorem[id(lemma)] = unwritten
                    self._unwritten.add(unwritten)
                    pending.append(unwritten)
            self._parents[step] = [by_theorem[id(lemma)] for lemma in cited]
        self._rank = {step: rank for rank, step in enumerate(TopologicalSorter(self._parents).static_order())}

    def proof(self, step: RateStep, changes: Changes) -> Proved | None:
        """The step, proved again with the changes made."""
        needed, pending = {step}, [step]
        while pending:
            if (current := pending.pop(), changes) not in self._proofs:
                pending += [parent for parent in self._parents[current] if parent not in needed]
                needed.update(self._parents[current])
        for current in sorted(needed, key=self._rank.__getitem__):
            if (current, changes) not in self._proofs:
                self._proofs[current, changes] = self._prove(current, changes)
        return self._proofs[step, changes]

    def _prove(self, step: RateStep, changes: Changes) -> Proved | None:
        assert step.proof
        gone = withdrawn(step.result.claim.context, changes)
        if gone.isdisjoint(step.proof.theorem.hypotheses):
            return step.proof
        if step.result.claim in self._optimised:
            return None
        parents = {parent: self._proofs[parent, changes] for parent in self._parents[step]}
        if not self.proofs_left or not all(proof or is_remark(parent) for parent, proof in parents.items()):
            return None
        context = tuple(x for x in changed(step.context, changes) if x not in gone)
        if relinked := _relinked(step.proof, parents, gone, context):
            return relinked
        if self.refuter.fails_quickly(step.statement, context):
            return None
        self.proofs_left -= 1
        lemmas = [proof.theorem for proof in parents.values() if proof]
        effort = Effort.FULL if self._is_promising(step, changes, context) else Effort.DIRECT
        return proof_of(step.statement, context, lemmas, step.result.claim.hints, effort)

    def _is_promising(self, step: RateStep, changes: Changes, context: Context) -> bool:
        """A full search is slow to fail, so it is kept for steps whose certificate may well carry over."""
        demands = (
            x for change in changes if rests_on(step, change.condition) for x in self._demands(step, change.condition)
        )
        return all(self.signs.proof(demand, context, Effort.DIRECT) for demand in demands)

    def needs(self, step: RateStep, condition: Assumption) -> bool:
        if not rests_on(step, condition) or self.is_implied(step, condition):
            return False
        return bool(undefined_without(step, condition)) or not self.proof(step, (Weakening(condition),))

    def is_implied(self, step: RateStep, condition: Assumption) -> bool:
        """By the other hypotheses, as `μ ≤ L` is for a smooth and strongly convex function."""
        others = tuple(x for x in changed(step.result.claim.context, (Weakening(condition),)) if not x.implicit)
        return condition.closed is not None and self.signs.proof(condition.closed, others) is not None

    def uses_directly(self, step: RateStep, condition: Assumption) -> bool:
        """For a step that needs it: whether it would still, if the steps that it cites were granted."""
        needing = [parent for parent in self._parents[step] if self.needs(parent, condition)]
        is_inherited = any(x not in self._unwritten or not self.uses_directly(x, condition) for x in needing)
        return not is_inherited or any(self._demands(step, condition))

    def _demands(self, step: RateStep, condition: Assumption) -> Iterator[Rel]:
        """The sign conditions of its certificate that only this condition supplies."""
        assert step.proof
        without = changed(step.context, (Weakening(condition),))
        for demand in (*step.proof.conditions, *[step.statement] * is_remark(step)):
            if not (isinstance(demand, Rel) and step.setting.is_fixed(demand)):
                continue
            if self.signs.proof(demand, step.context) and not self.signs.proof(demand, without):
                yield demand

    def weakest(self, condition: Assumption, goals: Sequence[RateStep], earlier: Changes = ()) -> tuple[Rel, ...]:
        """The weakest replacement found under which all the goals are proved, with `earlier` changes made too."""

        def suffices(replacement: tuple[Rel, ...]) -> bool:
            return all(self.proof(goal, (*earlier, Weakening(condition, replacement))) for goal in goals)

        if not any(self.needs(goal, condition) for goal in goals) and not earlier:
            return ()
        if earlier and suffices(()):
            return ()
        stated = relation_of(condition)
        best: tuple[Rel, ...] = (stated,)
        # To allow a step of size zero helps nobody.
        if is_only_a_sign(stated) or any(goal.result.claim in self._optimised for goal in goals):
            return best
        rest = changed(goals[0].context, (*earlier, Weakening(condition)))
        for candidate in self._candidates(condition, goals, rest):
            is_weaker = self.signs.imply(best, candidate, rest) and not self.signs.imply(candidate, best, rest)
            if is_weaker and suffices(candidate):
                best = candidate
        return best

    def _candidates(self, condition: Assumption, goals: Sequence[RateStep], rest: Context) -> list[tuple[Rel, ...]]:
        """Each demand of a certificate alone, all of them together, and each with equality allowed."""
        stated = relation_of(condition)
        users = dict.fromkeys(goal for goal in goals if rests_on(goal, condition))
        pending = list(users)
        while pending:
            parents = [x for x in self._parents[pending.pop()] if x not in users and rests_on(x, condition)]
            users.update(dict.fromkeys(parents))
            pending += parents
        subject = subject_of(stated, goals[0].context)
        demands = dict.fromkeys(demand for user in users for demand in self._demands(user, condition))
        # A demand on one step, such as `a ≥ 2 − k`, cannot stand in for a condition on the whole run.
        allowed = {*map(symbol, goals[0].setting.parameters), *map(symbol, condition.forall)}
        lasting = (self.signs.solved(demand, subject, rest) for demand in demands)
        solved = list(dict.fromkeys(x for x in lasting if symbols(x) <= allowed))[:MOST_CANDIDATES]
        together = list(solved)
        for demand in solved:
            others = [other for other in together if other != demand]
            if self.signs.imply(others, [demand], rest):
                together = others
        singles = [*map(_closed, [stated, *solved]), *solved]
        return list(dict.fromkeys([*((single,) for single in singles), tuple(together), tuple(map(_closed, together))]))


def _relinked(
    proof: Proved, parents: Mapping[RateStep, Proved | None], gone: frozenset[Hypothesis], context: Context
) -> Proved | None:
    """Where only the steps that it cites are affected, a proof stands on their new proofs, and needs no search."""
    own = own_part(proof)
    renewed = {old.proof.theorem: new.theorem for old, new in parents.items() if old.proof and new}
    if not gone.isdisjoint(own.hypotheses) or not proof.cited or not all(x in renewed for x in proof.lemmas):
        return None
    cited = {premise: renewed[lemma] for premise, lemma in proof.cited.items()}
    theorem = judging.discharged(own, context, cited)
    return replace(proof, theorem=theorem, cited=cited) if theorem and gone.isdisjoint(theorem.hypotheses) else None


def _closed(relation: Rel) -> Rel:
    if relation.op in ("<", ">"):
        return replace(relation, span=None, op="<=" if relation.op == "<" else ">=")
    return relation
