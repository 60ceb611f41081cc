"""The questions put to the prover, with what the document leaves unsaid written out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from plsgd_sym.argument.implicit import completed
from plsgd_sym.argument.prose.reach import topics
from plsgd_sym.engine import tuning
from plsgd_sym.engine.relevance import connected, relevant, ties_left_out
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover import premises, prover
from plsgd_sym.prover.consistency import Consistency, examine
from plsgd_sym.prover.outcome import Effort, Proved, Stuck
from plsgd_sym.terms.habits import found, is_about_parameters, is_sign
from plsgd_sym.terms.hypotheses import Assumption, Context, Definition, Hypothesis, Random
from plsgd_sym.terms.tree import ZERO, Big, Expect, Expr, Known, Law, Prop, Rel, Var
from plsgd_sym.terms.walk import Symbol, children, free, kinds, of_one_sort, of_two_sorts, symbol, symbols


def prove(
    statement: Prop,
    context: Context,
    lemmas: Sequence[Theorem] = (),
    hints: tuple[Expr, ...] = (),
    effort: Effort = Effort.FULL,
    named: frozenset[str] = frozenset(),
) -> Proved | Stuck:
    lemmas = [x for x in lemmas if not of_two_sorts([x.statement, *x.hypotheses, statement, *context])]
    trees = [statement, *hints, *(x for lemma in lemmas for x in (lemma.statement, *lemma.hypotheses))]
    context = completed(connected(context, trees), [statement], [x.statement for x in lemmas])
    offers: dict[Hypothesis, tuple[premises.Premise, Theorem]] = {}
    for lemma in lemmas:
        premise = premises.offered(lemma.statement, lemma.hypotheses, context)
        if premises.is_usable(premise, context):
            offers.setdefault(premise.assumption, (premise, lemma))
    goal = prover.Goal(statement, context, tuple(premise.assumption for premise, _ in offers.values()), hints, named)
    outcome = _with_sums_folded(goal, effort) or prover.prove(goal, effort)
    if isinstance(outcome, Stuck):
        return outcome
    used = {x: offers[x] for x in outcome.theorem.hypotheses if x in offers and x not in context}
    if (theorem := premises.discharged(outcome.theorem, context, used)) is None:
        return Stuck("unsupported", ("an earlier step that it uses rests on hypotheses that do not hold here",))
    return replace(outcome, theorem=theorem, cited={x: lemma for x, (_, lemma) in used.items()})


def _with_sums_folded(goal: prover.Goal, effort: Effort) -> Proved | None:
    """A plain mean of sequences that stand for sums mostly follows from the lemmas, and unfolding is costly."""
    sums = {x for x in goal.context if isinstance(x, Definition) and isinstance(x.target, Var) and Big in kinds(x)}
    named = {symbol(x.named) for x in sums if x.forall} & symbols(goal.statement)
    spoken_of = frozenset[Symbol]().union(*map(symbols, goal.premises))
    if not named or not named <= spoken_of or all(x.given for x in found(Expect, goal.statement)):
        return None
    context = tuple(x for x in goal.context if x not in sums)
    outcome = prover.prove(replace(goal, context=context, haste=tuning.FOLDED_BUDGET), effort)
    return outcome if isinstance(outcome, Proved) else None


def discharged(local: Theorem, in_force: Context, cited: Mapping[Hypothesis, Theorem]) -> Theorem | None:
    """The same statement from hypotheses that are in force, given a theorem for each line that its proof assumed."""
    own = [x for x in local.hypotheses if x not in cited]
    theirs = [x for theorem in cited.values() for x in theorem.hypotheses]
    trees = [local.statement, *(theorem.statement for theorem in cited.values())]
    if of_two_sorts([*trees, *own, *theirs]):
        return None
    moved = {var for x in cited for var in x.forall}
    presupposed = [x for x in theirs if x.implicit and not _is_about_chance(x) and moved.isdisjoint(free(x))]
    stated = of_one_sort([*trees, *own, *theirs], relevant(in_force, [*trees, *own, *theirs]))
    chosen, lemmas = tuple(dict.fromkeys([*stated, *presupposed])), [x.closed for x in theirs if x.closed]
    context = completed(chosen, trees, lemmas, ties_left_out(in_force, chosen, [*trees, *own, *theirs]))
    # What this claim takes to be random, no lemma may take to be fixed.
    random = frozenset().union(*(topics(x) for x in own if _is_about_chance(x)))
    context = tuple(
        dict.fromkeys(
            [
                *own,
                *(x for x in context if not _is_about_chance(x) or random.isdisjoint(topics(x)) or not _is_steady(x)),
            ]
        )
    )
    offers: dict[Hypothesis, tuple[premises.Premise, Theorem]] = {
        x: (premises.Premise(Assumption(x.forall, x.says), written, ()), theorem)
        for x, theorem in cited.items()
        for written in [premises.hidden(theorem.hypotheses, context, frozenset(x.forall))]
        if x.says
    }
    return premises.discharged(local, context, offers)


def _is_about_chance(stated: Hypothesis) -> bool:
    return isinstance(stated, Random) or isinstance(stated.says, Law)


def _is_steady(stated: Hypothesis) -> bool:
    return isinstance(stated.says, Known) and not stated.says.given


@lru_cache(maxsize=1024)
def consistency(context: Context) -> Consistency:
    return examine(completed(context))


@lru_cache(maxsize=1024)
def _compatible(conditions: Context) -> Context:
    while clash := [x for x in conditions if x in consistency(conditions).clash]:
        dropped = next((x for x in reversed(clash) if x.guessed), clash[-1])
        conditions = tuple(x for x in conditions if x != dropped)
    return conditions


def compatible(context: Context) -> Context:
    """Without the bounds on a parameter that contradict those before them: a text goes through several settings."""
    bounds: dict[Symbol, list[Hypothesis]] = defaultdict(list)
    for stated in (x for x in context if is_about_parameters(x) and isinstance(x.says, Rel) and Big not in kinds(x)):
        for side in (x for x in children(stated.says or ZERO) if isinstance(x, Var)):
            bounds[symbol(side)].append(stated)
    dropped: set[Hypothesis] = set()
    for own in (own for own in bounds.values() if sum(not is_sign(x) for x in own) > 1):
        letters = frozenset[Symbol]().union(*map(symbols, own))
        signs = (x for name in sorted(letters) for x in bounds.get(name, ()) if is_sign(x))
        conditions = tuple(dict.fromkeys([*signs, *own]))
        dropped |= set(conditions) - set(_compatible(conditions))
    return tuple(x for x in context if x not in dropped) if dropped else context
