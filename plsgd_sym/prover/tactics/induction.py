"""Induction on the index of a goal, and the bounds that unrolling a one-step inequality gives."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice

from plsgd_sym.kernel import ONE, ProofStep, Rejected, Scalar
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_constant
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts import classes, series
from plsgd_sym.prover.facts.fact import Fact, stated
from plsgd_sym.prover.facts.gather import Breadth
from plsgd_sym.prover.outcome import Effort, Reason
from plsgd_sym.prover.polynomials import rows, tidy
from plsgd_sym.prover.state import Failed, Found, Search
from plsgd_sym.prover.survey import Survey, index_roles
from plsgd_sym.prover.tactics import rounds
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import EARLIER
from plsgd_sym.terms.habits import is_about_parameters, ordered
from plsgd_sym.terms.hypotheses import Assumption, unguarded
from plsgd_sym.terms.tree import Expr, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import free, is_scalar, plus, substitute, subtrees, variables


def counters(goal: t.Node) -> list[Var]:
    """The naturals that count steps in a statement: those in the most indices, exponents and limits first."""
    uses = [index for node in subtrees(goal) for role, index in index_roles(node) if not isinstance(node, t.Fn)]
    naturals = [var for var in variables(goal) if var.sort is Sort.NATURAL]
    families = {x.high for x in subtrees(goal) if isinstance(x, t.Big) and series.is_over_family(x)}
    counted = [(-sum(var in free(index) for index in uses), place, var) for place, var in enumerate(naturals)]
    is_plain = not uses and all(v in naturals for v in free(goal))
    return [
        var for count, _, var in sorted(counted, key=lambda x: x[:2]) if (count or is_plain) and var not in families
    ]


def by_induction(search: Search, frame: SearchFrame, goal: Prop, effort: Effort) -> Found:
    if isinstance(goal, Rel) and goal.op != "=" and (test := safe_case(search, frame, goal)):
        with suppress(Failed), search.using("sign of a base"):
            return rounds.by_cases(search, frame, goal, test, partial(_by_sign_of_base, search, goal, test, effort))
    for counter in counters(goal)[:2]:
        with suppress(Failed), search.using("induction", not_within=["term by term", "path by path"]):
            return search.once((frame, goal, counter, effort), partial(_on, search, frame, goal, counter, effort))
    raise Failed


def safe_case(search: Search, frame: SearchFrame, goal: Rel) -> Rel | None:
    """A recursion cannot be iterated with a negative factor. If one may be, the case in which it is not."""
    steps = set(counters(goal))
    for power in (x for x in subtrees(goal) if isinstance(x, t.Pow) and steps & free(x.exponent)):
        test = Rel(">=", power.base, t.ZERO)
        if (
            not steps & free(test)
            and not _follows(search, frame, test)
            and not _follows(search, frame, replace(test, op="<"))
        ):
            return next((x for x in classes.degeneracies(frame) if _follows(search, frame.assume(x), test)), test)
    return None


def _follows(search: Search, frame: SearchFrame, test: Rel) -> bool:
    with suppress(Failed):
        return frame.holds(test) or bool(rounds.between_numbers(search, frame, test, 0))
    return False


def is_inductive(goal: Rel) -> bool:
    """Whether it ties a general step to the first one, or to a sum over those before it."""
    steps = set(counters(goal))
    terms = [x for x in free(goal) if isinstance(x, Var) and x.index]
    general, first = (
        {x.name for x in terms if test(x.index[0])} for test in (lambda i: steps & free(i), lambda i: not free(i))
    )
    sums_up_to_it = any(isinstance(x, t.Big) and steps & free(x.high) for x in subtrees(goal))
    return bool(general and (first or sums_up_to_it))


def _by_sign_of_base(search: Search, goal: Rel, test: Rel, effort: Effort, case: SearchFrame) -> Found:
    if case.assumed[-1][0] == test:
        return by_induction(search, case, goal, effort)
    # Here the function is constant, or the like, and the lemmas would only lead the long way round.
    at_once = [(Breadth(classes=True), rounds.QUICK)] if effort >= Effort.DIRECT else []
    return rounds.in_rounds(search, case, goal, at_once + rounds.ROUNDS[min(effort, Effort.DIRECT)])


def _on(search: Search, frame: SearchFrame, goal: Prop, counter: Var, effort: Effort) -> Found:
    starts = [t.number(n) for n in range(tuning.LATEST_START, -1, -1)]
    lower = [v for v in variables(goal) if v.sort is Sort.NATURAL and v != counter and counter not in free(v)]
    if (start := next((x for x in (*lower, *starts) if frame.holds(Rel(">=", counter, x))), None)) is None:
        raise Failed
    var = frame.unused(counter)
    var = var if var == counter else frame.unused(counter, goal)
    statement = substitute(goal, {counter: var})
    search.induction_hypotheses.add(statement)
    others, is_strong = _companions(frame, statement, var)
    last = None if others or is_strong else _last_step(frame, counter)
    if last:
        statement = t.Implies(Rel("<=", var, last), statement)
    if others or is_strong:
        args = var, start, (statement, *others), is_strong and start == t.ZERO
        general, step, found = search.infer(frame, "joint_induction", args, effort)
        found = found[:: len(others) + 1]
    else:
        general, step, found = search.infer(frame, "induction", (var, start, statement), effort)
    in_range = Rel(">=", counter, start)
    step, shown = ProofStep("specialise", (general, counter), (step,)), substitute(statement, {var: counter})
    step = ProofStep("modus_ponens", (in_range, shown), (step, None))
    if last:
        step = ProofStep("modus_ponens", (Rel("<=", counter, last), goal), (step, None))
    labels = (("at ", Rel("=", counter, start), ": "), ("from ", counter, " to ", counter + 1, ": "))
    parts = tuple(
        replace(x.reason, words=(*label, *x.reason.words)) for label, x in zip(labels, found[:2], strict=True)
    )
    conditions = tuple(c for x in found for c in x.conditions if var not in free(c))
    return Found(search.sealed(frame, goal, step), Reason(("induction on ", counter), parts=parts), conditions)


def _last_step(frame: SearchFrame, counter: Var) -> Expr | None:
    """Where a recursion holds only up to some step, an induction goes as far as that takes it."""
    for rule in (x for x in (*frame.scope.premises, *frame.scope.relations) if x.forall):
        guards, rel = unguarded(rule.says) if rule.says else ([], None)
        for small, large in (sides for x in guards if isinstance(x, Rel) and (sides := ordered(x))):
            is_a_limit = small in rule.forall and free(large) and free(large).isdisjoint((*rule.forall, counter))
            if is_a_limit and isinstance(small, Var) and isinstance(rel, Rel) and len(_offsets(frame, rel, small)) > 1:
                lasts = (frame.scalar(large + x).tree for x in (0, 1))
                if last := next((x for x in lasts if frame.holds(Rel("<=", counter, x))), None):
                    return last
    return None


def _companions(frame: SearchFrame, statement: Prop, var: Var) -> tuple[list[Prop], bool]:
    """What else the lines that prove a step suppose with this statement, and whether at all earlier steps too."""
    for premise in frame.scope.premises:
        guards = [x for x in unguarded(premise.statement)[0] if not is_about_parameters(x) or isinstance(x, t.Forall)]
        for letter in (x for x in premise.forall if x.sort is Sort.NATURAL):
            supposed = [_at(x, letter, var) for x in guards if letter in free(x)]
            if statement in supposed:
                others = [x for x in dict.fromkeys(supposed) if x != statement]
                return others[: tuning.COMPANIONS], any(isinstance(x, t.Forall) for x in guards)
    return [], False


def _at(guard: Prop, letter: Var, var: Var) -> Prop:
    if isinstance(guard, t.Forall) and guard.var == EARLIER and isinstance(guard.body, t.Implies):
        return substitute(guard.body.conclusion, {EARLIER: var})
    return substitute(guard, {letter: var})


def by_iterating(search: Search, frame: SearchFrame, goal: Rel) -> Found:
    """Brings in what an author leaves unsaid: a one-step bound, iterated."""
    with search.using("unrolling"):
        for counter in counters(goal)[:1] if goal.op != "=" else ():
            if extra := list(_iterated(search, frame, goal, counter, sorted(_offsets(frame, goal, counter), key=repr))):
                return rounds.in_rounds(search, frame, goal, [(Breadth(rounds.ALL, classes=True), rounds.QUICK)], extra)
    raise Failed


def by_summing(search: Search, frame: SearchFrame, goal: Rel) -> Found:
    """Or that bound summed, and that a quantity never grows."""
    with search.using("unrolling"):
        for counter in counters(goal)[:1]:
            offsets = _offsets(frame, goal, counter)
            if offsets and not any(isinstance(x, t.Pow) and counter in free(x.exponent) for x in subtrees(goal)):
                last = frame.scalar(max(offsets, key=offsets.__getitem__) - 1).tree
                summed = Breadth(rounds.ALL, classes=True, summed=last)
                extra = list(_monotone(search, frame, goal, counter, last))
                return rounds.in_rounds(search, frame, goal, [(summed, rounds.QUICK)], extra)
    raise Failed


def _offsets(frame: SearchFrame, goal: Rel, counter: Var) -> dict[Expr, Fraction]:
    """The indices of the goal that are the counter plus a number."""
    indices = (x for group in Survey(frame.folded, [goal]).indices.values() for x in group)
    return {x: gap for x in indices if (gap := frame.scalar(x - counter).constant) is not None}


def _proved(
    search: Search, frame: SearchFrame, statement: Rel, counter: Var, effort: Effort, words: t.Text
) -> Iterator[Fact]:
    with suppress(Failed, Rejected):
        with search.using("induction"):
            step = search.once(
                (frame, "iterated", statement), lambda: _on(search, frame, statement, counter, effort)
            ).step
        yield from stated(search, frame, statement, lambda: step, "axiom", words)


def _iterated(search: Search, frame: SearchFrame, goal: Rel, counter: Var, indices: list[Expr]) -> Iterator[Fact]:
    """From a lemma `V_{k+1} <= q V_k + b`, the bound on `V_n`."""
    flat = frame.folded
    wanted = flat.scalar(goal.left - goal.right).atoms
    for potential, k, start, factor, rest in islice(_recursions(search, frame), tuning.RECURSIONS_UNROLLED):
        for index in indices:
            last, first = (substitute(potential, {k: x}) for x in (index, start))
            if not all(map(is_constant, wanted & (flat.scalar(last).atoms | flat.scalar(first).atoms))):
                count = flat.scalar(index - start).tree
                power = t.ONE if factor == ONE else t.Pow(tidy(factor), count)
                noise = tidy(rest) * count if factor == ONE else tidy(rest / (ONE - factor)) * (t.ONE - power)
                statement = Rel("<=", last, power * first + noise if rest else power * first)
                words = ("iterating the one-step bound gives ", statement)
                yield from _proved(search, frame, statement, counter, Effort.LEMMAS, words)
                if flat.scalar(last).atoms - wanted:
                    yield from _below_potential(search, frame, goal, last)


def _below_potential(search: Search, frame: SearchFrame, goal: Rel, potential: Expr) -> Iterator[Fact]:
    """A theorem often keeps one term of the potential that its proof has bounded."""
    statement = Rel("<=", (ordered(goal) or (goal.left,))[0], potential)
    with suppress(Failed, Rejected):
        step = search.solve(frame, statement, Effort.DIRECT).step
        yield from stated(search, frame, statement, lambda: step, "axiom", ("the other terms are not negative",))


def _recursions(search: Search, frame: SearchFrame) -> Iterator[tuple[Expr, Var, Expr, Scalar, Scalar]]:
    """Each as its potential at a step, that step and the first, its factor and its remainder."""
    assumed = (x.statement for x in frame.scope.context if isinstance(x, Assumption) and x.forall)
    for guards, lemma in map(unguarded, map(frame.expand, (*(x.statement for x in frame.scope.premises), *assumed))):
        holds_throughout = all(map(is_about_parameters, guards))
        if holds_throughout and isinstance(lemma, Rel) and lemma.op in ("<=", "<") and len(counters(lemma)) == 1:
            with suppress(Rejected, Failed):
                [k] = counters(lemma)
                if isinstance(lemma.left, t.Expect) and lemma.left.given:
                    lemma = Rel(lemma.op, t.Expect(lemma.left.body), t.Expect(lemma.right))
                # From here on, its left side is at the step after k.
                lead = int(max(_offsets(frame, Rel("=", lemma.left, t.ZERO), k).values(), default=1))
                firsts = (x[0] for y in guards if isinstance(y, Rel) and (x := ordered(y)) and x[1] == k)
                start = max([1 - lead, *(int(x.value) for x in firsts if isinstance(x, t.Num))]) + lead - 1
                lemma = substitute(lemma, {k: plus(k, 1 - lead)})
                if is_scalar(lemma.left) and (recursion := _as_recursion(frame.folded, lemma, k)):
                    search.solve(frame, Rel(">=", recursion[1].tree, t.ZERO), Effort.ALGEBRA)
                    yield recursion[0], k, t.number(start), *recursion[1:]


def _as_recursion(flat: SearchFrame, lemma: Rel, k: Var) -> tuple[Expr, Scalar, Scalar] | None:
    potential = substitute(lemma.left, {k: k - 1})
    before, right = flat.scalar(potential), flat.scalar(lemma.right)
    steady = {base for base in before.atoms | right.atoms if is_constant(base) and k not in free(base.tree)}
    ours, theirs = rows(before, steady), rows(right, steady)
    for row in (row for row in sorted(ours) if row in theirs and any(k in free(base.tree) for base, _ in row)):
        factor = theirs[row] / ours[row]
        if k not in free((rest := right - factor * before).tree):
            return before.tree, factor, rest
    return None


def _monotone(search: Search, frame: SearchFrame, goal: Rel, counter: Var, last: Expr) -> Iterator[Fact]:
    """That the last value of a function or distance is at most the first, and at most the mean of all."""
    terms = [x for x in subtrees(goal) if isinstance(x, t.Apply | t.Pow | t.Expect) and counter in free(x)]
    terms = [x for x in filter(is_scalar, terms) if not isinstance(x, t.Pow) or isinstance(x.base, t.Norm)]
    for term in [x for x in dict.fromkeys(terms) if frame.known(x)][:2]:
        with suppress(Failed, Rejected):
            step = Rel("<=", substitute(term, {counter: counter + 1}), term)
            rounds.in_rounds(search, frame, step, [(Breadth(rounds.ALL, classes=True), rounds.QUICK)])
            var = frame.unused(Var("j", Sort.NATURAL), goal)
            mean = t.Big("sum", var, t.ZERO, last, substitute(term, {counter: frame.scalar(var + counter - last).tree}))
            for statement in (Rel("<=", term, substitute(term, {counter: t.ZERO})), Rel("<=", (last + 1) * term, mean)):
                yield from _proved(search, frame, statement, counter, Effort.DIRECT, (term, " never grows"))
