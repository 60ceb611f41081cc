"""A claim, its hypotheses and its premises as one question. The answer depends on nothing else."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from plsgd_sym.argument.implicit import completed, presupposing
from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee import invariants
from plsgd_sym.engine.relevance import relevant
from plsgd_sym.prover import prover
from plsgd_sym.prover.evident.frame import Policy
from plsgd_sym.prover.outcome import Approach, Effort, Proved, Stuck
from plsgd_sym.prover.tactics.induction import is_inductive
from plsgd_sym.repair.terms import has_rate
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_nonlinear,
    is_recursive,
    is_update_rule,
    ordered,
    relation,
    subjects,
    terms,
)
from plsgd_sym.terms.hypotheses import Assumption, Context, Hypothesis
from plsgd_sym.terms.tree import Expr, Prop, Sort, Var
from plsgd_sym.terms.walk import (
    Symbol,
    free,
    is_abbreviation,
    is_scalar,
    is_vector,
    kinds,
    subtrees,
    symbol,
    symbols,
    written_out,
)


@dataclass(frozen=True)
class Question:
    statement: Prop
    context: Context
    premises: tuple[Assumption, ...] = ()
    hints: tuple[Expr, ...] = ()
    named: frozenset[str] = frozenset()
    effort: Effort = Effort.DIRECT
    # How many times the usual budgets it gets.
    patience: int = 1
    # Those of the context that are lines about parameters, or invariants.
    remarks: frozenset[Hypothesis] = frozenset()
    # And those that stand in other parts of the document.
    borrowed: frozenset[Hypothesis] = frozenset()
    # The hypotheses in force that it leaves out. They still have a say in what is random.
    left_out: Context = ()
    # The work that all its attempts together may take.
    allowance: int = tuning.ALLOWANCE

    @cached_property
    def hypotheses(self) -> Context:
        """With all that the statements presuppose. An equation for a symbol with no definition ties what is random."""
        lines = [*self.premises, *(x for x in self.context if x in self.remarks)]
        trees = [self.statement, *(x.says for x in lines if x.says)]
        defined = {symbol(x.named) for x in self.context if isinstance(x, h.Definition) and _gives_all_terms(x)}
        ties = tuple(x for x in lines if _rewrites(x) and _defined(x) not in defined)
        stated = presupposing(tuple(x for x in self.context if x not in self.remarks), [*trees, *lines])
        return *completed(stated, trees, unused=(*ties, *self.left_out)), *lines[len(self.premises) :]

    def __call__(self) -> Proved | Stuck:
        first: Stuck | None = None
        spent, allowance = 0, self.allowance * self.patience
        for goal, effort in _attempts(self):
            if spent >= allowance:
                break
            is_telling = effort > Effort.SIGHT and (goal.haste or inf) > tuning.NARROW_BUDGET * self.patience
            # What the earlier attempts have saved is left for this one.
            saved = tuning.FIRST_BUDGET * self.patience - spent if is_telling else 0
            bounded = replace(goal, haste=goal.haste and min(max(goal.haste, saved), allowance - spent))
            if isinstance(outcome := prover.prove(bounded, effort), Proved):
                return outcome
            # A replay that the kernel rejects has no budget, and must not cost the later attempts theirs.
            spent += min(outcome.work, int(bounded.haste or outcome.work))
            if is_telling and (first is None or first.cause == "budget"):
                first = outcome
        return replace(first or outcome, work=spent)

    def briefly(self, allowance: int = tuning.BRIEF_ALLOWANCE) -> Question:
        """For a statement that nobody wrote. Most of what follows at all does so at once."""
        return replace(self, patience=1, allowance=allowance)

    def goal(self, unfolded: frozenset[Hypothesis]) -> prover.Goal:
        """With only some of the equations for symbols. What is random stays as all of them make it."""
        premises = tuple(x for x in self.premises if x in unfolded or not self._may_be_left_out(x))
        context = tuple(x for x in self.hypotheses if x in unfolded or not self._may_be_left_out(x))
        context = relevant(tuple(x for x in context if x not in self._idle), [self.statement, *premises])
        policy = Policy(premises=any(map(_rewrites, premises)))
        return prover.Goal(self.statement, context, premises, self.hints, self.named, policy)

    @cached_property
    def _idle(self) -> frozenset[Hypothesis]:
        """An equation is not shown by the bounds that other lines put on sequences."""
        is_equation = getattr(relation(self.statement), "op", "") == "="
        bounds = (x for x in self.remarks if is_equation and (rel := relation(x.says)) and rel.op != "=")
        idle = {x for x in bounds if sum(bool(y.index) for y in free(x)) > 1}
        totals = [x for kind in (t.Big, t.Expect) for x in found(kind, self.statement)]
        has_products = bool(totals) and t.Inner in kinds(self.statement)
        if not has_products and not any(x.sort is Sort.VECTOR for x in totals):
            # A vector written out in a basis helps only with a sum of vectors, or to make a sum of an inner product.
            idle |= {
                x
                for x in self.context
                if (rel := relation(x.says)) and rel.right in x.forall and isinstance(rel.left, t.Big)
            }
        return frozenset(idle)

    def _may_be_left_out(self, stated: Hypothesis) -> bool:
        is_value = isinstance(stated, h.Definition) and isinstance(stated.target, Var)
        is_closed_form = stated in self.premises and bool(_rewrites(stated)) and _defined(stated) in self._recurrences
        return (
            _is_optional(stated)
            or is_closed_form
            or (is_value and (stated in self.borrowed or stated in self._summarised))
        )

    @cached_property
    def values(self) -> frozenset[Hypothesis]:
        """The formulas for parameters."""
        stated = (x for x in self.context if isinstance(x, h.Definition) and is_about_parameters(x))
        return frozenset(filter(is_abbreviation, stated))

    @cached_property
    def _recurrences(self) -> frozenset[Symbol]:
        rules = (x for x in self.context if isinstance(x, h.Definition) and x.named.index)
        return frozenset(symbol(x.named) for x in rules if is_recursive(x))

    @cached_property
    def _summarised(self) -> frozenset[Hypothesis]:
        """Named numbers, for which the bounds that they obey stand in at first."""
        stated = (x for x in self.context if isinstance(x, h.Definition) and invariants.is_unwieldy(x))
        return frozenset(x for x in stated if any(y.span == x.span for y in self.remarks))

    @property
    def abstract(self) -> prover.Goal | None:
        """With names that its premises have too left as names: a potential telescopes whatever it is made of."""
        present = symbols(self.statement)
        in_lines = frozenset[Symbol]().union(*map(symbols, self.premises))
        # A name that no line has, for what is at hand, is there to be written out.
        at_hand = present | in_lines
        spelt = (x for x in self._summarised if _defined(x) in present - in_lines and symbols(x) <= at_hand)
        goal = self.goal(frozenset(spelt))
        names = [x for x in goal.context if isinstance(x, h.Definition) and not is_about_parameters(x)]
        recursions = (x for x in goal.context if isinstance(x, Assumption) and x.forall and is_about_parameters(x))
        bounded = frozenset[Symbol]().union(*map(symbols, (*goal.premises, *(x for x in recursions if not x.implicit))))
        kept = present if is_about_parameters(self.statement) else present & bounded
        hidden = [x for x in names if symbol(x.named) in kept and isinstance(x.target, Var)]
        # A constant whose formula brings in letters that they lack matters only by its sign.
        constants = (x for x in goal.context if isinstance(x, h.Definition) and invariants.names_a_constant(x))
        foreign = (x for x in constants if symbol(x.named) in present and not symbols(x) <= at_hand and x not in hidden)
        hidden += foreign if self.premises or is_about_parameters(self.statement) else ()
        if losses := [x for x in names if _is_a_loss(x) and symbols(x) & present == {symbol(x.named)}]:
            # Such a function is at first known by its class alone, along the steps that are taken.
            hidden, goal = losses, self.goal(self.unfoldings[:2][-1])
        context = relevant(tuple(x for x in goal.context if x not in hidden), [self.statement, *goal.premises])
        return replace(goal, context=context) if hidden else None

    @property
    def bare(self) -> prover.Goal:
        """With nothing unfolded, and only what is said of its own symbols."""
        goal, present = self.goal(frozenset()), subjects(self.statement)
        kept = (x for x in goal.context if not isinstance(x, h.Definition) or isinstance(x.value, t.Num))
        context = tuple(x for x in kept if subjects(x) <= present)
        return replace(goal, context=context, premises=tuple(x for x in goal.premises if subjects(x) <= present))

    @property
    def with_values(self) -> prover.Goal | None:
        """For an equation that may only put in the formula of a parameter: with nothing else."""
        rel = relation(self.statement)
        one_sided = symbols(rel.left) ^ symbols(rel.right) if rel and rel.op == "=" else frozenset()
        if not any(self._may_be_left_out(x) and _defined(x) in one_sided for x in self.values):
            return None
        goal = self.goal(self.values)
        kept = (x for x in goal.context if x not in self.remarks and (x.implicit or is_about_parameters(x)))
        return replace(goal, context=relevant(tuple(kept), [self.statement]), premises=())

    @property
    def narrow(self) -> prover.Goal | None:
        """The bare goal, where that leaves out much."""
        goal, bare = self.goal(frozenset()), self.bare
        left_out = sum(not x.implicit for x in {*goal.context, *goal.premises} - {*bare.context, *bare.premises})
        is_enough = bool(bare.premises) or is_about_parameters(self.statement) or t.Big in kinds(self.statement)
        # A bound that brings in nothing new may be plain mathematics.
        sides = ordered(rel) if (rel := relation(self.statement)) else None
        is_enough |= (
            sides is not None and t.OtherNorm in kinds(self.statement) and subjects(sides[1]) <= subjects(sides[0])
        )
        # Once a mean is put in, a square no longer looks like one.
        said = (relation(x.says) for x in goal.context if x not in bare.context)
        hides_squares = any(x and x.op == "=" and isinstance(x.left, t.Expect) and is_vector(x.left) for x in said)
        hides_squares &= (
            sides is not None and t.Expect in kinds(self.statement) and _points(sides[0]) == _points(sides[1])
        )
        if not hides_squares and (not is_enough or left_out < tuning.WORTH_LEAVING_OUT):
            return None
        # A sum over the steps may add up the rule of a sequence that stands outside it.
        outside = (
            {symbol(x) for x in free(self.statement)} if self.effort is Effort.FULL and not bare.premises else set()
        )
        rules = (x for x in self.hypotheses if isinstance(x, h.Definition) and is_update_rule(x))
        own = [x for x in rules if symbol(x.named) in outside and subjects(x) <= subjects(self.statement)]
        return replace(bare, context=(*bare.context, *own))

    @cached_property
    def unfoldings(self) -> list[frozenset[Hypothesis]]:
        """What is carried from one side to the other need not be understood, so at first it is not unfolded."""
        equations = {x: _defined(x) for x in (*self.premises, *self.hypotheses) if self._may_be_left_out(x)}
        statement = self.statement
        for name in reversed([x for x in self.context if isinstance(x, h.Definition) and x not in equations]):
            statement = (
                written_out(statement, name)
                if is_abbreviation(name) and name.target.sort is name.value.sort
                else statement
            )
        rel, present = relation(statement), symbols(statement)
        one_sided = {symbol(x) for x in _terms(rel.left) ^ _terms(rel.right)} if rel else set(present)
        bounded = frozenset[Symbol]().union(*(symbols(x) for x in self.premises[:3] if x not in equations))
        names = {
            name
            for x, name in equations.items()
            if isinstance(x, h.Definition) and is_abbreviation(x) and symbols(x) & one_sided
        }
        # A closed bound on a sequence of numbers rests on the values in the recursions that it obeys.
        is_closed = is_about_parameters(self.statement) and sum(bool(name[1]) for name in present) == 1
        lines = (x for x in (*self.context, *self.premises[:3]) if isinstance(x, Assumption) and x not in equations)
        recursions = (x for x in lines if is_closed and any(name[1] for name in symbols(x) & present))
        one_sided = one_sided.union(*(own := [symbols(x) - present for x in recursions]))
        bounded = bounded.difference(*own)
        levels = [
            _needed(one_sided - bounded | names & bounded - present, present, equations),
            _needed(one_sided, present, equations),
        ]
        levels[0] -= self._summarised
        levels.append(_needed(set(present | bounded), frozenset(), equations))
        levels.append(
            frozenset(x for x in equations if isinstance(x, h.Definition))
            if any(x in self.premises for x in equations)
            else levels[-1]
        )
        definitions = [x for x in equations if isinstance(x, h.Definition)]
        rules = [x for x in definitions if is_recursive(x)]
        if any(x.target.sort is Sort.MATRIX for x in rules):
            # The rule for a matrix says what those for its rows do, and is easier to add up.
            levels.append(frozenset(definitions).difference(x for x in rules if x.target.sort is Sort.VECTOR))
        return list(dict.fromkeys(levels))


def _points(side: Expr) -> set[Var]:
    return {x for x in found(Var, side) if is_vector(x)}


def _is_a_loss(definition: h.Definition) -> bool:
    """It gives a function by way of a map, so that its gradient brings in a Jacobian."""
    return isinstance(definition.target, t.Apply) and t.MapApply in kinds(definition.value)


def _gives_all_terms(definition: h.Definition) -> bool:
    return not definition.named.index or bool(free(definition.named.index[0]))


def _terms(side: Expr) -> set[Var]:
    return set(found(Var, side))


def _defined(stated: Hypothesis) -> Symbol:
    rel = relation(stated.says)
    assert rel
    return symbol(rel.left if isinstance(rel.left, Var) else getattr(rel.left, "fn"))  # noqa: B009


def _is_optional(stated: Hypothesis) -> bool:
    """An equation for a point, or for a term of a sequence of numbers. Names of numbers and functions always count."""
    rel = relation(stated.says) if isinstance(stated, h.Definition) or _rewrites(stated) else None
    if not rel or not isinstance(rel.left, Var) or not (isinstance(stated, h.Definition) or stated.span):
        return False
    if rel.left.index and not free(rel.left.index[0]):
        return False
    is_recurrence = symbol(rel.left) in symbols(rel.right)
    return rel.left.sort in t.ARRAYS or (bool(rel.left.index) and (is_about_parameters(rel) or is_recurrence))


def _needed(
    wanted: set[Symbol], present: frozenset[Symbol], equations: Mapping[Hypothesis, Symbol]
) -> frozenset[Hypothesis]:
    """The equations for these symbols, and for what they bring in that the claim does not have."""
    while (
        new := {x for stated, name in equations.items() if name in wanted for x in symbols(stated)} - wanted - present
    ):
        wanted = wanted | new
    return frozenset(stated for stated, name in equations.items() if name in wanted)


def _rewrites(premise: Hypothesis) -> t.Rel | None:
    rel = relation(premise.says)
    return rel if rel and rel.op == "=" and isinstance(rel.left, Var) and rel.left not in premise.forall else None


def _are_built_alike(rel: t.Rel) -> bool:
    """Something other than a parameter is carried over, or both sides have an operator that is not linear."""
    carried = set(subtrees(rel.left)) & set(subtrees(rel.right))
    operators = kinds(rel.left) & kinds(rel.right) & {t.Call, t.Big}
    is_parallel = len(list(terms(rel.left))) == len(list(terms(rel.right))) > 1
    are_means = isinstance(rel.left, t.Expect) and isinstance(rel.right, t.Expect)
    is_carried = any(isinstance(x, Expr) and is_scalar(x) and not is_about_parameters(x) for x in carried)
    is_carried |= isinstance(rel.left, t.Mul) and isinstance(rel.right, t.Mul) and rel.left.left == rel.right.left
    return rel.op in ("<=", ">=") and (are_means or bool(operators) or is_carried or is_parallel or is_nonlinear(rel))


def _has_a_side_of(rel: t.Rel, premises: Sequence[Assumption]) -> bool:
    """Of an equation between vectors or matrices, other than a name."""
    equations = (x for stated in premises if (x := relation(stated.statement)) and x.op == "=")
    return any(x.left.sort in t.ARRAYS and not isinstance(x.left, Var) and x.left in subtrees(rel) for x in equations)


def _has_a_line(question: Question) -> bool:
    """Or a hypothesis that is more than a bound on one letter, and has a sequence or a function of the claim."""
    said = (x for x in question.context if isinstance(x, Assumption) and not x.implicit and len(subjects(x)) > 1)
    varying = {symbol(x) for x in free(question.statement) if x.index or isinstance(x, t.Fn)}
    return bool(question.premises) or any(varying & symbols(x) for x in said)


def _attempts(question: Question) -> Iterator[tuple[prover.Goal, Effort]]:
    first = question.goal(frozenset())
    yield replace(first, premises=(), policy=Policy(definitions=False, recurrences=False)), Effort.SIGHT
    if inserted := question.with_values:
        yield replace(inserted, haste=tuning.VALUES_BUDGET * question.patience), Effort.LEMMAS
    if question.premises and any(x.kind == "op" for x in found(t.OtherNorm, question.statement)):
        # Each lemma about matrices brings in many facts.
        yield replace(first, premises=(), haste=tuning.NARROW_BUDGET * question.patience), Effort.DIRECT
    if narrow := question.narrow:
        yield replace(narrow, haste=tuning.NARROW_BUDGET * question.patience), question.effort
    if abstract := question.abstract:
        yield replace(abstract, haste=tuning.LATER_BUDGET * question.patience), max(question.effort, Effort.LEMMAS)
    rel = relation(question.statement)
    inductions = question.unfoldings[: min(question.patience, 2)] if question.effort is Effort.FULL else []
    if rel and question.premises and is_inductive(rel) and has_rate(rel) and inductions:
        # A rate follows from a recursion, which the attempts below do not unroll.
        yield replace(question.goal(inductions.pop(0)), haste=tuning.INDUCTION_BUDGET * question.patience), Effort.FULL
    for number, unfolded in enumerate(question.unfoldings):
        budget = tuning.LATER_BUDGET if number else tuning.FIRST_BUDGET
        yield replace(question.goal(unfolded), haste=budget * question.patience), min(question.effort, Effort.DIRECT)
    if rel and (_are_built_alike(rel) or _has_a_side_of(rel, question.premises)):
        unfolded = question.unfoldings[:2][-1] | question.values
        goal, budget = question.goal(unfolded), tuning.FIRST_BUDGET * question.patience
        yield replace(goal, haste=budget, approach=Approach.BY_PARTS), min(question.effort, Effort.DIRECT)
    if question.effort >= Effort.DIRECT and _has_a_line(question):
        # A recursion for numbers is solved with the values of its coefficients.
        unfolded = question.unfoldings[0].union(question.values if is_about_parameters(question.statement) else ())
        goal, budget = question.goal(unfolded), tuning.FIRST_BUDGET * question.patience
        yield replace(goal, haste=budget, approach=Approach.FROM_A_LINE), Effort.DIRECT
    for unfolded in inductions:
        yield replace(question.goal(unfolded), haste=tuning.INDUCTION_BUDGET * question.patience), Effort.FULL
