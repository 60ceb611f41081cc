"""Which equation, if any, a normal form should apply to a term."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from plsgd_sym.kernel import ProofStep, linear_factors
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident import chance, functions
from plsgd_sym.prover.evident.chance import by_rule
from plsgd_sym.prover.evident.matching import instance, match
from plsgd_sym.prover.evident.memory import Proof, in_notes, remembered
from plsgd_sym.prover.evident.scope import Equation, head
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Expr, Prop, Rel, Var
from plsgd_sym.terms.walk import children, free, is_integer, kinds, substitute, subtrees, symbol, symbols, term_at

if TYPE_CHECKING:
    from plsgd_sym.prover.evident.frame import SearchFrame

Unfolding = tuple[Expr, Proof]


def of(frame: SearchFrame, term: Expr) -> Unfolding | None:
    named = head(term) if isinstance(term, t.Inner) else term
    if named is None or (isinstance(named, Var) and symbol(named) not in frame.equations):
        return None
    return _of(frame, term)


@remembered
def _of(frame: SearchFrame, term: Expr) -> Unfolding | None:
    match term:
        case Var() | t.MapApply() | t.Inner():
            return _by_equations(frame, term)
        case t.Apply():
            # A mean keeps its name, and sums of its terms take that name.
            return None if functions.family_of(frame, term.fn) else _by_equations(frame, term)
        case t.Grad():
            return _gradient(frame, term)
        case t.Inf(fn):
            return next(
                (_side(by_rule(frame, "infimum_attained", fn, x)) for x in functions.minimizers(frame, fn)), None
            )
        case t.Expect():
            return _stated_mean(frame, term) or _average(frame, term)
        case t.Big(op="sum"):
            return _only_term(frame, term) or _mean(frame, term) or _stated_total(frame, term) or _empty(frame, term)
        case t.Big(op="prod") if _is_supposed(frame, term):
            return _last_factor(frame, term)
        case t.Pow() if term.sort in t.SCALARS:
            return _one_more_factor(frame, term)
        case t.Pow() if _is_supposed(frame, term):
            return _one_more_matrix(frame, term)
        case t.Mul() | t.Operation("transpose"):
            return _by_equations(frame, term) or _of_powers(frame, term)
    return None


def _side(made: tuple[Prop, Proof] | None) -> Unfolding | None:
    return (made[0].right, made[1]) if made and isinstance(made[0], Rel) else None


def _by_equations(frame: SearchFrame, term: Expr) -> Unfolding | None:
    named = head(term)
    for equation in frame.equations.get(symbol(named), ()) if named else ():
        is_wanted = type(equation.target) is type(term) and _is_wanted(frame, term, equation)
        if is_wanted and (found := by_equation(frame, equation, term)):
            return found
    return None


def _is_wanted(frame: SearchFrame, term: Expr, equation: Equation) -> bool:
    policy = frame.policy
    if isinstance(term, t.Mul | t.Operation | t.Inner):
        return True
    if not policy.definitions and equation.source not in frame.scope.premises:
        return False
    if not isinstance(term, Var) or not term.index or not equation.source.forall:
        return True
    if symbol(term) in frame.scope.abbreviations and equation.source not in frame.scope.premises:
        return True
    step = frame.scalar(term.index[equation.running])
    if not step.atoms:
        return bool(step.offset <= tuning.STEPS_UNFOLDED)
    lowest = 1 if symbol(term) in symbols(equation.value) else -1
    return policy.recurrences and lowest - policy.lookback <= step.offset <= tuning.STEPS_UNFOLDED


def by_equation(frame: SearchFrame, equation: Equation, term: Expr) -> Unfolding | None:
    source = equation.source
    if (values := match(frame, source.forall, equation.target, term)) is None:
        return None
    if (found := instance(frame, source, values)) and isinstance(stated := found[0], Rel):
        if not equation.is_turned:
            return stated.right, found[1]
        return stated.left, lambda: ProofStep("symmetry", (stated.right, stated.left), (found[1](),))
    if isinstance(term, t.Apply | t.MapApply) and t.Expect in kinds(equation.value) and not frame.known(term.arg):
        point = frame.unused(Var("x", term.arg.sort), term)
        inside = frame.everywhere.binding(point)
        general = by_equation(inside, equation, at_point := replace(term, arg=point))
        if general:
            return functions.specialised(frame, t.Forall(point, Rel("=", at_point, general[0])), in_notes, term.arg)
    return None


def _gradient(frame: SearchFrame, call: t.Grad) -> Unfolding | None:
    if functions.family_of(frame, call.fn) or symbol(call.fn) not in frame.scope.equations:
        least = (x for x in functions.minimizers(frame, call.fn) if frame.same(x, call.arg))
        return next((_side(by_rule(frame, "stationary", call.fn, x)) for x in least), None)
    return functions.gradient_at(frame, call) if frame.policy.definitions else None


def _stated_means(frame: SearchFrame, term: Expr) -> Iterator[tuple[t.Given, Unfolding]]:
    named = head(term) if isinstance(term, Var | t.MapApply | t.Grad) else None
    for equation in frame.scope.means.get(symbol(named), ()) if named else ():
        assert isinstance(equation.target, t.Expect)
        values = match(frame, equation.source.forall, equation.target.body, term)
        match values is not None and instance(frame, equation.source, values):
            case (Rel(_, t.Expect(body, given), value), proof) if frame.canonical(body) == term:
                yield frame.conditioning(given), (value, proof)


def _stated_mean(frame: SearchFrame, mean: t.Expect) -> Unfolding | None:
    own = next((found for given, found in _stated_means(frame, mean.body) if given == mean.given), None)
    factors = (factor for factor, _ in linear_factors(mean.body)) if frame.scope.means and not own else ()
    finer = (by_rule(frame, "tower", mean, x, given) for x in factors for given in _finer(frame, x, mean))
    return own or _side(next(filter(None, finer), None))


def _finer(frame: SearchFrame, factor: Expr, mean: t.Expect) -> Iterator[t.Given]:
    """Given which the mean of this factor is stated, or that of each of its terms."""
    if not isinstance(factor, t.Big):
        yield from (given for given, _ in _stated_means(frame, factor))
    elif factor.op == "sum":
        var = frame.unused(factor.var, mean)
        inside = frame.within(var, factor.low, factor.high)
        for part, _ in linear_factors(inside.value(term_at(factor, var)).tree):
            found = (given for given, _ in _stated_means(inside, part) if given != mean.given)
            yield from (given for given in found if all(var not in free(x) for x in given))


def _average(frame: SearchFrame, mean: t.Expect) -> Unfolding | None:
    shown = (x for x in _outside_means(mean.body) if isinstance(x, Var) and frame.scope.stating(t.Drawn, x))
    for draw in sorted({x for x in shown if free(x) <= free(mean)}, key=repr):
        fact = chance.drawn(frame, draw)
        if fact and fact.chances and (found := by_rule(frame, "average", mean, replace(fact, draw=draw))):
            return _side(found)
    return None


def _outside_means(node: t.Node) -> Iterator[t.Node]:
    yield node
    for child in () if isinstance(node, t.Expect) else children(node):
        yield from _outside_means(child)


def _mean(frame: SearchFrame, total: t.Big) -> Unfolding | None:
    """`m f(x)` or `m ∇f(x)`, if it sums the m terms of the mean f, their gradients, or the expectations of those."""
    call = total.body
    if not any(isinstance(x, t.Fn) and total.var in x.index for x in free(call)):
        return None
    if isinstance(call, t.Expect):
        inner = frame.everywhere.value(replace(total, body=call.body)).tree
        return None if t.Big in kinds(inner) else _side(by_rule(frame, "sum_into_expectation", total))
    for name, arity in frame.scope.equations if isinstance(call, t.Apply | t.Grad) else ():
        mean = None if arity else functions.mean_of(frame, t.Fn(name))
        if mean and (found := by_rule(frame, "sum_of_members", mean[0], total)):
            return _side(found)
    return None


def _stated_total(frame: SearchFrame, total: t.Big) -> Unfolding | None:
    """Of a row or a column of weights."""
    for stated, whole in frame.scope.totals.get(symbol(total.body), ()) if isinstance(total.body, Var) else ():
        is_alike = frame.same(whole.low, total.low) and frame.same(whole.high, total.high)
        pattern = term_at(whole, total.var)
        values = match(frame.binding(total.var), stated.forall, pattern, total.body) if is_alike else None
        if values is not None and not any(total.var in free(x) for x in values.values()):
            match instance(frame, stated, values):
                case (Rel(right=value) as fact, proof):
                    return value, partial(_respelt, Rel("=", total, value), fact, proof)
    return None


def _respelt(goal: Rel, fact: Rel, proof: Proof) -> ProofStep:
    return ProofStep("combination", (goal, ((t.ONE, fact),)), (proof(),))


def _only_term(frame: SearchFrame, total: t.Big) -> Unfolding | None:
    """Where a factor is the indicator of `j = i`."""
    for test in (x.test for x in subtrees(total.body) if isinstance(x, t.Cases)) if t.Cases in kinds(total) else ():
        if test.op == "=" and is_integer(test.left) and total.var in free(test):
            at_zero, at_one = (frame.scalar(substitute(test.left, {total.var: x})) for x in (t.ZERO, t.ONE))
            if (slope := at_one - at_zero).constant in (1, -1):
                return _side(by_rule(frame, "only_term", total, (-at_zero * slope).tree))
    return None


def _empty(frame: SearchFrame, total: t.Big) -> Unfolding | None:
    """In the case in which a count vanishes."""
    cases = (x for x, _ in frame.assumed if isinstance(x, Rel) and x.op == "<=" and x.right == t.ZERO)
    if not any(free(x) & free(total.high) for x in cases) or not frame.holds(Rel("<", total.high, total.low)):
        return None
    vanishes = Rel("=", total.body, t.zero_like(total))
    return _side(by_rule(frame, "termwise", "sum", total.var, total.low, total.high, vanishes))


def _one_more_factor(frame: SearchFrame, power: t.Pow) -> Unfolding | None:
    """Of a base that may be zero, so that the laws of powers do not apply."""
    if not is_integer(power.exponent) or frame.has_sign(frame.scalar(power.base), "!="):
        return None
    lower = frame.scalar(power.exponent - 1)
    is_near = -frame.policy.lookback - len(lower.atoms) < lower.offset < tuning.STEPS_UNFOLDED
    return _side(by_rule(frame, "one_more_factor", power.base, power.exponent)) if is_near else None


def _is_supposed(frame: SearchFrame, term: t.Big | t.Pow) -> bool:
    """A local assumption has its like, as that of an induction does, and with one factor less."""
    frame.trail.unanswered += 1
    alike = (x for stated, _ in frame.assumed for x in subtrees(stated) if type(x) is type(term))
    return any(getattr(x, "op", "") == "prod" or (isinstance(x, t.Pow) and x.sort is t.Sort.MATRIX) for x in alike)


def _last_factor(frame: SearchFrame, product: t.Big) -> Unfolding | None:
    last = frame.scalar(product.high)
    if (
        not last.atoms
        or not 0 <= last.offset < tuning.STEPS_UNFOLDED
        or not frame.holds(Rel("<=", product.low, product.high))
    ):
        return None
    return _side(by_rule(frame, "split_range", product, product.high - 1))


def _one_more_matrix(frame: SearchFrame, power: t.Pow) -> Unfolding | None:
    count = frame.scalar(power.exponent)
    is_near = is_integer(power.exponent) and -1 < count.offset < tuning.STEPS_UNFOLDED and bool(count.atoms)
    if not is_near or not frame.holds(Rel(">=", power.exponent, t.ONE)):
        return None
    match by_rule(frame, "matrix_powers", power.base, t.ONE, power.exponent - 1):
        case (Rel() as fact, proof):
            return fact.left, lambda: ProofStep("symmetry", (fact.right, fact.left), (proof(),))
    return None


def _of_powers(frame: SearchFrame, word: t.Mul | t.Operation) -> Unfolding | None:
    if isinstance(word, t.Operation):
        return _side(by_rule(frame, "symmetric_power", word.args[0])) if isinstance(word.args[0], t.Pow) else None
    (a, first), (b, second) = (
        (x.base, x.exponent) if isinstance(x, t.Pow) else (x, t.ONE) for x in (word.left, word.right)
    )
    total = frame.scalar(first + second).constant
    if a != b or total not in (0, 1) or t.Pow not in (type(word.left), type(word.right)):
        return None
    return _side(by_rule(frame, "matrix_powers", a, first, second))
