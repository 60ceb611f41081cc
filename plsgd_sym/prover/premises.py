"""Offers an earlier line to a later one as a premise, and then takes the premise away again by citing its theorem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import inf

from plsgd_sym import kernel
from plsgd_sym.kernel import RULES, OutOfBudget, ProofStep, Rejected, Theorem, workspace
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.frame import Policy, SearchFrame
from plsgd_sym.prover.evident.matching import detached
from plsgd_sym.prover.evident.scope import Scope
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.prover import searching
from plsgd_sym.prover.state import Failed, Search, combination, introduced, opened
from plsgd_sym.prover.survey import index_roles
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Assumption, Context, Definition, Hypothesis, implication, unguarded
from plsgd_sym.terms.tree import Prop, Sort, Var
from plsgd_sym.terms.walk import free, subtrees, symbols, variables, written_out


@dataclass(frozen=True)
class Premise:
    # For all values of its points and indices that meet its conditions on them.
    assumption: Assumption
    # Those of its abbreviations that are not in force here, or that hide one of those variables.
    abbreviations: tuple[Definition, ...]
    # Its other hypotheses that are not in force here. They must follow from those that are.
    needs: tuple[Prop, ...]


def offered(statement: Prop, hypotheses: Context, context: Context) -> Premise:
    """`statement`, which holds under `hypotheses`, for use where `context` is in force."""
    in_force, own = set(context), Scope(hypotheses)
    movable = _movable(own.expand(statement), own, context)
    written = hidden(hypotheses, context, movable)

    def exported(prop: Prop) -> Prop:
        for abbreviation in written:
            prop = written_out(prop, abbreviation)
        return prop

    conditions, needs = [], []
    for stated in hypotheses:
        if stated.closed and stated not in written:
            need = exported(stated.closed)
            if isinstance(need, t.Known) and need.subject in movable:
                continue
            if movable & free(need):
                conditions.append(need)
            elif stated not in in_force or need != stated.closed:
                needs.append(need)
    general = implication(conditions, exported(statement))
    return Premise(Assumption(tuple(x for x in variables(general) if x in movable), general), written, tuple(needs))


def hidden(hypotheses: Context, context: Context, moved: frozenset[Var]) -> tuple[Definition, ...]:
    """A theorem's abbreviations that are not in force here, or that mention a variable which gets a value."""
    own = Scope(hypotheses)
    return tuple(
        x
        for x in reversed(own.abbreviations.values())
        if x not in context or moved & free(own.expand(x.value)) - set(x.forall)
        if x.target.sort is not Sort.NATURAL or x.value.sort is Sort.NATURAL
    )


def _movable(statement: Prop, own: Scope, context: Context) -> frozenset[Var]:
    """Its points and indices that no definition pins down. A number that the hypotheses speak of is not an index."""
    written_out_here = own.abbreviations.values()
    pinning = [x for x in own.hypotheses if not isinstance(x, Assumption | h.Declaration) and x not in written_out_here]
    pinning += [x for x in context if isinstance(x, h.Minimizer | h.Uniform | h.Random)]
    pinned = frozenset().union(*(free(own.expand(x)) if x not in context else free(x) for x in pinning))
    pinned |= {
        x for stated in own.hypotheses if isinstance(stated.says, t.Known) and stated.says.given for x in free(stated)
    }
    spoken_of = frozenset().union(*(free(x) for x in context if not isinstance(x.says, t.Known)))
    uses = [pair for node in subtrees(statement) for pair in index_roles(node)]
    steps = frozenset().union(*(free(index) for role, index in uses if role not in ("limit", "exponent")))
    counting = frozenset().union(*(free(index) for _, index in uses))
    return frozenset(
        var
        for var in variables(statement)
        if var not in pinned and (var.sort is Sort.VECTOR or var in steps or (var in counting and var not in spoken_of))
        if var.sort in (Sort.VECTOR, Sort.NATURAL)
    )


def is_usable(premise: Premise, context: Context) -> bool:
    """Whether what it needs follows from the context."""
    return all(_follows(need, context) for need in premise.needs)


@lru_cache(maxsize=1 << 10)
def _follows(need: Prop, context: Context) -> bool:
    if not symbols(need) <= frozenset().union(*map(symbols, context)):
        return False
    try:
        with searching(Scope(context), Policy(), tuning.BUDGETS[Effort.ALGEBRA]) as (search, frame):
            _from_context(search, frame, need)
    except (Failed, Rejected, OutOfBudget, RecursionError):
        return False
    return True


def _from_context(search: Search, frame: SearchFrame, need: Prop) -> ProofStep | None:
    return search.solve(frame, need, Effort.ALGEBRA).step


def discharged(
    local: Theorem, context: Context, proofs: Mapping[Hypothesis, tuple[Premise, Theorem]]
) -> Theorem | None:
    """The same statement from the context alone, given a theorem for each premise that it uses."""
    if not any(x in proofs for x in local.hypotheses):
        return local
    # Written out, a denominator may no longer show that it is not zero.
    tries = (_discharged(local, context, proofs, Policy(definitions=x)) for x in (True, False))
    return next(filter(None, tries), None)


def _discharged(
    local: Theorem, context: Context, proofs: Mapping[Hypothesis, tuple[Premise, Theorem]], policy: Policy
) -> Theorem | None:
    try:
        with searching(Scope(context), policy, tuning.BUDGETS[Effort.DIRECT]) as (search, frame):
            by_statement = {x.closed: proof for x, proof in proofs.items()}
            needed = RULES["lemma"](frame, local, (), ()).premises
            parts = (
                _cited(search, frame, *by_statement[x]) if x in by_statement else _from_context(search, frame, x)
                for x in needed
            )
            step = search.sealed(frame, local.statement, ProofStep("lemma", (local, (), ()), tuple(parts)))
            workspace().budget = inf
            return kernel.prove(context, local.statement, step, search.replay.notes)
    except (Failed, Rejected, OutOfBudget, RecursionError):
        return None


def _cited(search: Search, frame: SearchFrame, premise: Premise, theorem: Theorem) -> ProofStep | None:
    """A proof of the premise, for all its variables."""
    goal, pairs, depth = premise.assumption.closed, [], 0
    for var in premise.assumption.forall:
        assert isinstance(goal, t.Forall)
        pairs.append((var, frame.unused(goal.var, goal)))
        frame, goal = frame.introduce(goal)
    args = theorem, tuple(pairs), premise.abbreviations
    inference = RULES["lemma"](frame, *args)
    while goal != inference.conclusion and isinstance(goal, t.Implies):
        (frame, goal), depth = frame.introduce(goal), depth + 1
    assert goal
    step = search.sealed(frame, goal, search.by(frame, "lemma", *args)[1])
    return introduced(step, len(pairs) + depth)


def chained(statement: Prop, context: Context, links: Sequence[Theorem]) -> Theorem | None:
    """What a chain says of its two ends. `context` has the hypotheses of all its links."""
    # Definitions cost much, and matter only to the side conditions.
    tries = (_chained(statement, context, links, Policy(definitions=x)) for x in (False, True))
    return next(filter(None, tries), None)


def _chained(statement: Prop, context: Context, links: Sequence[Theorem], policy: Policy) -> Theorem | None:
    try:
        with searching(Scope(context), policy, tuning.BUDGETS[Effort.DIRECT]) as (search, root):
            frame, goal, depth = opened(root, statement)
            if not isinstance(goal, t.Rel):
                return None
            terms = []
            for link in links:
                rel = unguarded(link.statement)[1]
                if not isinstance(rel, t.Rel):
                    return None
                weight = -t.ONE if rel.op == "=" and goal.op == "<=" else t.ONE
                terms.append((weight, rel, detached(ProofStep("lemma", (link, (), ())), link.statement), None))
            step = introduced(search.sealed(frame, goal, combination(goal, terms)), depth)
            workspace().budget = inf
            return kernel.prove(context, statement, step, search.replay.notes)
    except (Failed, Rejected, OutOfBudget, RecursionError, t.IllSorted):
        return None
