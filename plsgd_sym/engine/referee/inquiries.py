"""Poses the question about a step: which hypotheses it gets, and in what form other lines serve it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from plsgd_sym.argument.implicit import existence
from plsgd_sym.argument.prose.averages import given_past, step_of_noise
from plsgd_sym.argument.prose.classes import classes_named
from plsgd_sym.argument.prose.induction import ANNOUNCES_INDUCTION
from plsgd_sym.argument.prose.reach import topics
from plsgd_sym.engine import tuning
from plsgd_sym.engine.judging import compatible
from plsgd_sym.engine.referee.chains import Line
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.engine.relevance import relevant, ties_left_out
from plsgd_sym.engine.step import Step
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.tactics.induction import is_inductive
from plsgd_sym.repair.terms import has_rate
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import EARLIER
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_counter,
    is_general,
    is_optimum,
    is_plain_point,
    is_sign,
    is_update_rule,
    ordered,
    relation,
    subjects,
    terms,
)
from plsgd_sym.terms.hypotheses import Assumption, Context, Hypothesis, implication, unguarded
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Node, Prop, Sort, Var
from plsgd_sym.terms.walk import (
    Symbol,
    free,
    is_abbreviation,
    kinds,
    of_one_sort,
    plus,
    substitute,
    subtrees,
    symbol,
    symbols,
    variables,
    written_out,
)


@dataclass(frozen=True, eq=False)
class Inquiry:
    """A question about a step, and where its premises stand in the document."""

    question: Question
    lines: Mapping[Hypothesis, Line] = field(default_factory=dict)
    # The hypotheses of other parts of the document that it has.
    elsewhere: Context = ()
    # Those of its hypotheses that nobody states, each with its proof.
    invariants: Mapping[Hypothesis, Theorem] = field(default_factory=dict)


def inquiry(step: Step, general: Sequence[Line], numeric: Sequence[Line], named: frozenset[str]) -> Inquiry:
    claim, statement = step.claim, step.current
    stated = {x.span for x in (*step.context, *claim.elsewhere)}
    in_use = frozenset[Symbol]().union(*(symbols(x.statement) for x in general))
    # A letter that ties two lines together is the same in both.
    shared = Counter(name for x in numeric if x.is_whole for name in symbols(x.statement))
    in_use |= {name for name, count in shared.items() if count > 1}
    # So is a number that a line bounds by itself.
    bounded = frozenset(symbol(y) for x in general for y in _lone_numbers(x.statement))
    lines = {
        x: line
        for line in (*numeric, *general)[::-1]
        for x in _premises(line, step, in_use if line in numeric else bounded)
        if line.last.claim.span not in stated and not _is_a_setting(x, line)
    }
    offered = of_one_sort([statement, *step.context], list(lines)[::-1])
    premises = [x for x in offered if not is_about_parameters(x)]
    conditions = [x for x in offered if x not in premises]
    ranges = (x for premise in offered for x in _ranges_of(premise, lines[premise], step))
    elsewhere = of_one_sort(
        [statement, *step.context, *offered],
        dict.fromkeys([*filterfalse(_has_a_stray_point, claim.elsewhere), *ranges]),
    )
    context = compatible(relevant((*step.context, *conditions, *elsewhere), [statement, *premises]))
    is_long = has_rate(statement) or _sums_over_steps(statement) or _is_by_induction(step) or _looks_back(step)
    is_long |= _is_bounded_by_a_recursion(statement, offered)
    is_argued = claim.is_prominent or bool(claim.passage and classes_named(claim.passage.sentence.text))
    effort = Effort.DIRECT if is_argued or step.is_stated else Effort.LEMMAS if premises else Effort.DIRECT
    effort = Effort.FULL if is_long and effort is Effort.DIRECT and (premises or not claim.continues) else effort
    remarks = frozenset(conditions) - frozenset(step.context)
    borrowed, left_out = (
        frozenset(elsewhere) & set(context),
        ties_left_out(step.context, context, [statement, *premises]),
    )
    question = Question(statement, context, tuple(premises), claim.hints, named, effort, 1, remarks, borrowed, left_out)
    sources: dict[Hypothesis, Line] = {x: lines[x] for x in offered if x not in step.context}
    return Inquiry(question, sources, tuple(x for x in elsewhere if x in context and x not in sources))


def _has_a_stray_point(stated: Hypothesis) -> bool:
    """As `‖∇f(w)‖ ≤ ρ‖∇f(x)‖` for all w and x has. At a minimizer x, it would make every gradient zero."""
    small, large = ordered(rel) or (t.ZERO, t.ZERO) if (rel := relation(stated.says)) else (t.ZERO, t.ZERO)
    ours, theirs = ({x.arg for x in found(t.Grad, side) if x.arg in stated.forall} for side in (small, large))
    return bool(ours and theirs) and ours.isdisjoint(theirs) and all(t.Grad in kinds(x) for x in terms(large))


def _lone_numbers(statement: Prop) -> list[Var]:
    sides = (rel.left, rel.right) if (rel := relation(statement)) else ()
    return [x for x in sides if isinstance(x, Var) and x.sort is Sort.REAL and not x.index]


def _ranges_of(premise: Assumption, line: Line, user: Step) -> Iterator[Hypothesis]:
    """Where a line of the same argument applies, if that is no range of steps and the user is silent on it."""
    if user.claim.is_pinned or line.passage.unit is not getattr(user.claim.passage, "unit", None):
        return
    steps, guards = set(index_letters(line.statement)), unguarded(premise.statement)[0]
    bounded = {subjects(x) for x in user.context if not x.implicit and not is_sign(x)}
    for x in (x for x in line.last.claim.local if _is_a_horizon(x, line, user) and x not in user.context):
        yield replace(x, implicit=False, guessed=True, span=line.last.claim.span)
    for x in (x for x in line.last.claim.ranges if x.says in guards and x not in user.context):
        is_at_hand = free(x).intersection(premise.forall) <= free(user.statement) - steps
        if is_at_hand and steps.isdisjoint(free(x)) and (isinstance(x.says, t.Member) or subjects(x) not in bounded):
            yield replace(x, implicit=False, guessed=True, span=x.span or line.last.claim.span)


def _is_a_horizon(presupposed: Hypothesis, line: Line, user: Step) -> bool:
    """The line is written only where its sums have terms, as for `T ≥ 1`, and the user goes on with those letters."""
    limits = frozenset().union(*(free(x.low) | free(x.high) for x in found(t.Big, line.statement)))
    letters = free(presupposed)
    is_of_limits = bool(letters) and letters <= limits & free(user.statement) and all(map(is_counter, letters))
    return presupposed.implicit and not presupposed.forall and is_of_limits and line.last.position < user.position


def _is_a_setting(premise: Assumption, line: Line) -> bool:
    """An unproved remark that gives a letter a value, or bounds one not in use here, is about another case."""
    rel = relation(premise.statement)
    if not rel or not is_about_parameters(premise) or all(link.proof for link in line.links):
        return False
    lone = [x for x in (rel.left, rel.right) if isinstance(x, Var) and not x.index]
    is_value = rel.op == "=" and len(lone) == len(free(rel)) == 1 and not line.last.claim.is_prominent
    is_value |= (
        rel.op == "=" and _is_any_term(rel.left) and isinstance(rel.right, t.Num) and bool(line.last.claim.caveat)
    )
    return is_value or any(x in premise.forall and x.sort is Sort.REAL for x in lone)


def _is_any_term(side: Node) -> bool:
    return isinstance(side, Var) and is_general(side)


def _looks_back(step: Step) -> bool:
    """It bounds a term of any step by the first, and opens its chain."""
    rel = relation(step.statement)
    return rel is not None and not step.claim.continues and (is_inductive(rel) or _is_an_invariant(rel, step.context))


def _is_an_invariant(rel: t.Rel, context: Context) -> bool:
    """It bounds, by parameters, any one term of a recurrence that has a start."""
    terms = [x for x in free(rel) if x.index and is_general(x) and not is_about_parameters(x)]
    rules = [x for x in context if isinstance(x, h.Definition) and terms and symbol(x.named) == symbol(terms[0])]
    is_bound = len(terms) == 1 and rel.op != "=" and any(map(is_about_parameters, (rel.left, rel.right)))
    return is_bound and any(map(is_update_rule, rules)) and any(not is_general(x.named) for x in rules)


def _is_bounded_by_a_recursion(statement: Prop, lines: Sequence[Assumption]) -> bool:
    """It bounds, by parameters, what a line bounds at the next step by its own last value."""
    small, large = ordered(rel) or (t.ZERO, t.ZERO) if (rel := relation(statement)) else (t.ZERO, t.ZERO)
    following = {substitute(small, {x: plus(x, 1)}) for x in index_letters(small) if is_counter(x)}
    recursions = (sides for x in lines if (rel := relation(x.statement)) and (sides := ordered(rel)))
    is_closed = is_about_parameters(large) and not any(x.index for x in free(large))
    return is_closed and any(x in following and small in subtrees(y) for x, y in recursions)


def _is_by_induction(step: Step) -> bool:
    passages = (
        step.claim.passage.unit.passages if step.claim.passage and (step.is_stated or step.claim.is_announced) else []
    )
    return any(ANNOUNCES_INDUCTION.search(x.sentence.text) for x in passages[: tuning.SENTENCES_OF_A_PROOF])


def _sums_over_steps(statement: Prop) -> bool:
    """Its limit is a step of a sequence outside the sum, as where a recursion is unrolled."""
    steps = set(index_letters(statement))
    return any(big.op in ("sum", "prod") and free(big.high) & steps for big in found(t.Big, statement))


def _premises(line: Line, user: Step, in_use: frozenset[Symbol]) -> Iterator[Assumption]:
    """The line for all values of what it leaves free, but for the letters `in_use`, under its own conditions."""
    claim = line.last.claim
    statement = line.current
    own = [x for x in claim.context if not x.implicit or x in claim.local]
    spoken_of = symbols(user.statement).union(*map(symbols, user.context))
    names = [x for x in own if isinstance(x, h.Definition) and is_abbreviation(x)]
    of_its_step = [x for x in names if not free(x).isdisjoint(index_letters(statement))]
    names = [x for x in names if not is_about_parameters(x) or symbol(x.named) not in spoken_of or x in of_its_step]
    statement = _without_passing_names(statement, [x for x in names if x.target.sort is x.value.sort], user.context)
    if (rel := relation(statement)) and rel.left == rel.right:
        return
    forall = frozenset(x for x in _general(statement, line, user, own) if is_counter(x) or symbol(x) not in in_use)
    conditions = [x for x in own if x.closed and not x.forall and not isinstance(x, h.Definition) and forall & free(x)]
    local = (x for x in claim.local if x not in user.context and not x.implicit and symbols(x) & symbols(statement))
    # The range of a counter says nothing of a line that has summed over it.
    local = (x for x in local if not is_counter(letter := _bounded(x)) or letter in free(statement))
    conditions += (x for x in local if not isinstance(x, h.Definition) or _gives_a_value(x, statement))
    # A value that was tried for a parameter is a condition where that parameter only has bounds.
    bounds = (rel for x in user.context if (rel := relation(x.says)) and rel.op != "=" and rel.right != t.ZERO)
    bounded = {symbol(rel.left) for rel in bounds if isinstance(rel.left, Var)}
    values = (x for x in own if isinstance(x, h.Definition) and not x.forall and x not in user.context)
    conditions += (x for x in values if _gives_a_value(x, statement) and symbol(x.named) in bounded)
    if all(link.proof for link in line.links):
        used = {x for link in line.links if link.proof for x in link.proof.theorem.hypotheses}
        conditions = [x for x in conditions if x in used]
    # A first step that is only guessed is no part of a line that nobody has proved.
    elif late := [x for x in conditions if x.implicit and x not in user.context and x in claim.local]:
        needed = existence(statement, with_reals=True)
        conditions = [x for x in conditions if x not in late or x in needed or not is_counter(_bounded(x))]
    # What is supposed of the step at hand, here too, keeps the line at that step.
    shared = [x for x in conditions if x in user.context and not x.implicit and not is_about_parameters(x)]
    if shared and line.passage.unit is getattr(user.claim.passage, "unit", None):
        fixed = frozenset().union(*map(free, shared))
        still_open = (x for x in conditions if x not in user.context or not (forall - fixed).isdisjoint(free(x)))
        here = implication([x.closed for x in still_open if x.closed], statement)
        yield Assumption(tuple(x for x in variables(here) if x in forall - fixed), here, span=claim.span)
    guards = [
        x.closed
        for x in dict.fromkeys(conditions)
        if x.closed
        if isinstance(x.closed, t.Rel | t.Member) or EARLIER in x.forall
    ]
    forms = [statement]
    is_conditioned = any(mean.given for mean in found(t.Expect, user.statement))
    if is_conditioned and not claim.is_pinned and (step := step_of_noise(statement, _iterates(statement))):
        forms.insert(0, given_past(statement, step))
    for form in (x for x in forms if x not in guards):
        guarded = implication(guards, form)
        yield Assumption(tuple(x for x in variables(guarded) if x in forall), guarded, span=claim.span)


def _bounded(condition: Hypothesis) -> Node:
    rel = relation(condition.says)
    return rel.left if rel else condition


def _without_passing_names(statement: Prop, names: Sequence[h.Definition], in_force: Context) -> Prop:
    """Those that do not hold where the line is used, that hide a step, or that are made of such."""
    names = [x for x in names if isinstance(x.target, Var)]
    steps = index_letters(statement)
    hiding = (x for x in names if x not in in_force or _hides_a_step(x, steps))
    passing = {symbol(x.named): x for x in hiding}
    while more := [x for x in names if symbol(x.named) not in passing and not symbols(x).isdisjoint(passing)]:
        passing |= {symbol(x.named): x for x in more}
    for _ in passing:
        for name in sorted(symbols(statement) & passing.keys()):
            statement = written_out(statement, passing[name])
    return statement


def _hides_a_step(name: h.Definition, steps: Sequence[Var]) -> bool:
    """A mean that has a name with no index is the same at all steps, and the n of `λ_n(W)` is no step."""
    if isinstance(name.value, t.Expect) and not name.value.given and not name.named.index:
        return False
    sequences = (x for x in free(name) if isinstance(x, Var))
    return not free(name).isdisjoint((*steps, *(x for term in sequences for x in index_letters(term))))


def _gives_a_value(definition: h.Definition, statement: Prop) -> bool:
    return is_about_parameters(definition) and symbol(definition.named) in symbols(statement)


def _iterates(statement: Prop) -> set[tuple[str, int]]:
    calls: list[t.Apply | t.Grad] = [*found(t.Apply, statement), *found(t.Grad, statement)]
    return {symbol(x.arg) for x in calls if isinstance(x.arg, Var)}


def _is_of_points(definition: h.Definition) -> bool:
    """It names something that depends on a point, and goes along when that point is changed."""
    return not definition.forall and not is_about_parameters(definition)


def _general(statement: Prop, line: Line, user: Step, own: Sequence[Hypothesis]) -> frozenset[Var]:
    """Its steps; and, where it is stated for later use, its points and the numbers of an identity."""
    passage = line.passage
    fixing = (x for x in own if not isinstance(x, Assumption | h.Declaration) and not x.forall)
    pinned = frozenset().union(
        *(free(x) for x in fixing if topics(x) & symbols(statement) and not is_about_parameters(x))
    )
    steps = {x for x in index_letters(statement) if x not in pinned}
    is_reused = passage.part != "proof" or passage.unit is not getattr(user.claim.passage, "unit", None)
    rules = relevant(tuple(x for x in own if not isinstance(x, Assumption)), [statement])
    data = frozenset().union(*(free(x) for x in rules if isinstance(x, h.Definition) and not _is_of_points(x)))
    points = {x for x in variables(statement) if is_plain_point(x) and x not in pinned | data}
    if (
        not is_reused
        and (relation(statement) or statement)
        and t.Fn not in kinds(statement)
        and line.last.claim.is_prominent
    ):
        points = set()
    if (rel := relation(statement)) and rel.op == "=":
        # It says what to put for that letter.
        lone = {x for x in (*terms(rel.left), *terms(rel.right)) if isinstance(x, Var) and not x.index}
        pinned |= {x for x in lone if x in (rel.left, rel.right) or list(subtrees(rel)).count(x) == 1}
        points -= pinned
        # In `u = x_k`, u is the term of one step, and not of all.
        steps = set() if any(map(is_plain_point, (rel.left, rel.right))) and not line.last.claim.is_prominent else steps
    described = frozenset().union(*(symbols(x) for x in own if not x.implicit))
    spoken_of = frozenset().union(*(symbols(x) for x in user.context), symbols(user.statement))
    # A letter to which only the user gives a value is where the line is applied.
    spoken_of -= {symbol(x.named) for x in user.context if isinstance(x, h.Definition)} - described
    is_identity = t.Fn not in kinds(statement) and not index_letters(statement) and bool(points)
    numbers = {x for x in variables(statement) if is_identity and x.sort is Sort.REAL and symbol(x) not in spoken_of}
    letters = (x for x in variables(statement) if is_reused and x not in pinned | data and symbol(x) not in spoken_of)
    others = (x for x in letters if x.sort is not Sort.VECTOR or not (symbol(x) in described or is_optimum(x)))
    return frozenset(steps | points | numbers | {x for x in others if x.sort is not Sort.NATURAL})
