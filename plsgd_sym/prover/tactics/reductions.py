"""Turns an inequality into a simpler one: inside an operator, squared, or case by case."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, permutations

from plsgd_sym.kernel import ProofStep, Scalar, oriented
from plsgd_sym.prover.atoms import is_constant, is_numeric
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.evident.functions import belongs
from plsgd_sym.prover.facts.elementary import lengths, unsquared
from plsgd_sym.prover.facts.gather import conditions
from plsgd_sym.prover.facts.series import is_over_family
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.polynomials import by_sign, coefficients, in_denominator
from plsgd_sym.prover.state import Failed, Found, Search, combination
from plsgd_sym.prover.survey import Survey
from plsgd_sym.prover.tactics import rounds
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, ordered
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Rel, Text, Var
from plsgd_sym.terms.walk import free, is_vector, kinds, map_children, subtrees, term_at


def _value(frame: SearchFrame, goal: Rel) -> Scalar:
    return frame.scalar(oriented(goal)[0])


def is_about_numbers(frame: SearchFrame, goal: Rel) -> bool:
    return all(map(is_numeric, _value(frame, goal).atoms))


def _through(
    search: Search,
    frame: SearchFrame,
    goal: Rel,
    effort: Effort,
    words: Text,
    rule: str,
    *args: object,
    scale: Expr = ONE,
) -> Found:
    """Proves the goal as a multiple of what a rule concludes."""
    conclusion, step, parts = search.infer(frame, rule, args, effort)
    assert isinstance(conclusion, Rel)
    if not frame.same(goal, conclusion):
        sign = search.solve(frame, Rel(">" if goal.op in "<>" else ">=", scale, ZERO), Effort.ALGEBRA).step
        step = combination(goal, [(scale, conclusion, step, sign)])
    reason = replace(parts[0].reason, words=(*words, *parts[0].reason.words))
    return Found(search.sealed(frame, goal, step), reason, tuple(c for x in parts for c in x.conditions))


def _inside(expr: Expr, take: Callable[[Expr], Expr | None], otherwise: Callable[[Expr], Expr]) -> Expr:
    """A linear expression with an operator taken off its terms."""
    if (body := take(expr)) is not None:
        return body
    if any(take(part) is not None for part in subtrees(expr) if isinstance(part, Expr)):
        match expr:
            case t.Add() | t.Sub() | t.Neg():
                return map_children(expr, lambda child: _inside(child, take, otherwise))
            case t.Div(top, bottom):
                return _inside(top, take, otherwise) / bottom
            case t.Mul(a, b):
                first = any(take(part) is not None for part in subtrees(a) if isinstance(part, Expr))
                return _inside(a, take, otherwise) * b if first else a * _inside(b, take, otherwise)
    return otherwise(expr)


def _is_nonlinear(frame: SearchFrame, goal: Rel) -> bool:
    """A linear inequality gains nothing from leaving an operator: the facts for it were tried under that operator."""
    value = _value(frame, goal)
    weighted = any(sum(not is_constant(base) for base, _ in monomial) > 1 for monomial in value.terms)
    bent = any(e != 1 and not is_constant(base) for monomial in value.terms for base, e in monomial)
    return bool(weighted or bent or lengths(value) or value.below or all(map(is_numeric, value.atoms)))


def path_by_path(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    for given in dict.fromkeys(x.given for x in subtrees(goal) if isinstance(x, t.Expect)):

        def take(expr: Expr, given: t.Given = given) -> Expr | None:
            return expr.body if isinstance(expr, t.Expect) and expr.given == given else None

        inner = Rel(goal.op, *(_inside(side, take, lambda x: x) for side in (goal.left, goal.right)))
        if inner != goal and (_is_nonlinear(frame, inner) or t.Cases in kinds(inner)):
            with suppress(Failed), search.using("path by path"):
                return _through(search, frame, goal, effort, ("on every path: ",), "expectation", given, inner)
    raise Failed


def term_by_term(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    bigs = [x for x in subtrees(goal) if isinstance(x, t.Big) and not is_vector(x) and x.op != "prod"]
    for op, low, high in dict.fromkeys((x.op, x.low, x.high) for x in bigs if free(x.low + x.high) <= free(goal)):
        own = [x for x in bigs if (x.op, x.low, x.high) == (op, low, high)]
        # Squares are completed under a sum only around its mean, which needs a term.
        may_be_empty = goal.op != "=" and t.Norm in kinds(goal) and not frame.holds(Rel("<=", low, high))
        is_family = all(map(is_over_family, own))
        if is_family and effort < Effort.FULL and not may_be_empty and not any(map(_is_nested, own)):
            continue
        var = frame.unused(bigs[0].var, goal)
        inner = _one_term(frame, goal, own, var)
        # A term of another step cannot be spread over the sum.
        stray = not is_family and any(isinstance(x, Var) and x.index and var not in free(x) for x in free(inner))
        is_hard = may_be_empty or (goal.op == "=" and t.Big in kinds(inner))
        if op == "sum" and (stray or not (is_hard or _is_nonlinear(frame.within(var, low, high), inner))):
            continue
        with suppress(Failed), search.using("term by term", at_most=2, not_within=["induction"]):
            return _through(search, frame, goal, effort, ("term by term: ",), "termwise", op, var, low, high, inner)
    raise Failed


def _is_nested(big: t.Big) -> bool:
    """It has a sum in it whose range depends on that of another."""
    return any(free(x.low + x.high) - free(big) for x in found(t.Big, big.body))


def _one_term(frame: SearchFrame, goal: Rel, bigs: list[t.Big], var: Var) -> Rel:
    """What stands outside the sums is spread over their terms: evenly, or by the weights whose total divides them."""
    first, divisors = bigs[0], {x.right for x in found(t.Div, goal)}
    total = next((x for x in bigs if x in divisors and x.op == "sum" and len(set(bigs)) > 1), None)

    def take(expr: Expr) -> Expr | None:
        return term_at(expr, var) if isinstance(expr, t.Big) and expr in bigs and expr != total else None

    def spread(expr: Expr) -> Expr:
        if expr == ZERO or first.op != "sum":
            return expr
        if total:
            return expr * term_at(total, var) / total
        count = first.high - first.low + 1
        return expr / count if frame.holds(Rel(">", count, ZERO)) else (frame.scalar(expr) / frame.scalar(count)).tree

    return Rel(goal.op, *(_inside(side, take, spread) for side in (goal.left, goal.right)))


def compares_two_roots(frame: SearchFrame, goal: Rel) -> bool:
    """Its two terms are multiples of lengths, and it has one of them written as a root, or a rate."""
    value = _value(frame, goal)
    is_spelt = any(x.name == "sqrt" and not is_about_parameters(x) for x in found(t.Call, goal))
    is_spelt |= any(free(x.exponent) for x in found(t.Pow, goal))
    varying = [x for x in value.atoms if not is_constant(x)]
    return is_spelt and goal.op != "=" and len(varying) == len(lengths(value)) == 2


def by_squaring(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    value = _value(frame, goal)
    is_last_try = effort is Effort.FULL or search.is_within("induction")
    roots = [x for x in value.atoms if x.square is not None and (not is_numeric(x) or is_last_try)]
    if goal.op == "=" or not roots or in_denominator(value) & set(roots):
        raise Failed
    sides = (goal.left, goal.right) if goal.op in ("<", "<=") else (goal.right, goal.left)
    for small, large in dict.fromkeys([sides, tuple(x.tree for x in by_sign(value)[::-1])]):
        with suppress(Failed), search.using("squaring", at_most=2):
            search.solve(frame, Rel(">=", large, ZERO), min(effort, Effort.DIRECT))
            return _through(
                search, frame, goal, effort, ("squaring both sides: ",), "by_squares", small, large, goal.op in "<>"
            )
    raise Failed


def by_taking_logarithms(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    bases = [x.base for x in subtrees(goal) if isinstance(x, t.Pow) and free(x.exponent)]
    grows = bool(bases) or any(isinstance(x, t.Call) and x.name == "exp" for x in subtrees(goal))
    has_logs = any(
        isinstance(x, t.Call) and x.name == "log"
        for fact in conditions(search, frame)
        for x in subtrees(fact.statement)
    )
    if goal.op == "=" or not grows:
        raise Failed
    large, small = by_sign(_value(frame, goal))
    is_monomial = len(large.terms) == len(small.terms) == 1 and all(map(is_constant, large.atoms | small.atoms))
    if not has_logs and not (is_monomial and effort > Effort.ALGEBRA and t.Call in kinds(goal)):
        raise Failed
    for base in () if has_logs else bases:
        # Where a base may be zero, the search for the sign of its power would use up the budget.
        search.solve(frame, Rel(">", base, t.ZERO), Effort.ALGEBRA)
    sides = (goal.left, goal.right) if goal.op in ("<", "<=") else (goal.right, goal.left)
    for a, b in dict.fromkeys([sides, (small.tree, large.tree)]):
        with suppress(Failed), search.using("logarithms"):
            return _through(
                search, frame, goal, effort, ("taking logarithms: ",), "by_logarithms", a, b, goal.op in "<>"
            )
    raise Failed


def by_lower_bound(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """To bound an infimum from below, bounds the function at an arbitrary point."""
    value = _value(frame, goal)
    if effort < Effort.FULL and any(isinstance(x, t.Expect) for x in subtrees(goal)):
        raise Failed
    for base in sorted(value.atoms - in_denominator(value)):
        if (
            isinstance(base.tree, t.Inf)
            and goal.op in ("<=", ">=")
            and set(parts := coefficients(value, base)) <= {0, 1}
        ):
            with suppress(Failed), search.using("lower bound", at_most=2):
                search.solve(frame, Rel(">", parts[1].tree, ZERO), Effort.ALGEBRA)
                bound = (-parts.get(0, Scalar({})) / parts[1]).tree
                words = (base.tree, " is the greatest lower bound: ")
                return _through(
                    search, frame, goal, effort, words, "greatest_lower_bound", base.tree.fn, bound, scale=parts[1].tree
                )
    raise Failed


def by_which_is_larger(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """Splits on the sign inside an absolute value, or on which argument a minimum or maximum takes."""
    survey = Survey(frame, [goal])
    tests = [Rel(">=", x, ZERO) for x in unsquared(survey) if not is_vector(x)]
    for call in (x for x in survey.of_type(t.Call) if x.name in ("min", "max")):
        tests += [Rel("<=", a, b) for a, b in combinations(call.args, 2)]
    tests += [x.test for x in survey.of_type(t.Cases) if x.test.op not in ("=", "!=")]
    for test in tests:
        if not frame.holds(test) and not frame.holds(Rel(">=" if test.op == "<=" else "<=", test.left, test.right)):
            with search.using("which is larger", at_most=4):
                return rounds.by_cases(search, frame, goal, test, lambda case: search.solve(case, goal, effort))
    raise Failed


def by_eigenvalues(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """Bounds the operator norm of a symmetric matrix."""
    norm, bound = ordered(goal) or (ONE, ONE)
    if not isinstance(norm, t.OtherNorm) or norm.kind != "op":
        raise Failed
    words = ("its eigenvalues lie between ", -bound, " and ", bound, ": ")
    return _through(search, frame, goal, effort, words, "norm_of_symmetric", bound, norm.arg)


def by_operator_norm(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """A sum of matrices, such as `I − ηH`, stretches a vector by no more than its norm."""
    match ordered(goal):
        case t.Norm(t.Mul(t.Add() | t.Sub() as matrix, v)), t.Mul(bound, t.Norm(w)):
            power = 1
        case t.Pow(t.Norm(t.Mul(t.Add() | t.Sub() as matrix, v)), t.TWO), t.Mul(
            t.Pow(bound, t.TWO), t.Pow(t.Norm(w), t.TWO)
        ):
            power = 2
        case _:
            raise Failed
    if matrix.sort is not t.Sort.MATRIX or not is_vector(v) or not frame.same(v, w):
        raise Failed
    size = t.OtherNorm("op", matrix)
    with search.using("operator norm"):
        found = search.solve(frame, bounded := Rel("<=", size, bound), effort)
    stretch, of_stretch = search.by(frame, "operator_norm", matrix, False, v)
    assert isinstance(stretch, Rel)
    plain = Rel("<=", stretch.left, bound * t.Norm(v))
    step = combination(plain, [(ONE, stretch, of_stretch, None), (t.Norm(v), bounded, found.step, None)])
    if power == 2:
        step = ProofStep("power_of_larger_base", (plain.left, plain.right, t.TWO), (None, step, None))
    reason = replace(found.reason, words=(bounded, ": ", *found.reason.words))
    return replace(found, step=search.sealed(frame, goal, step), reason=reason)


def along_a_segment(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    """Bounds a value by the tangent at another point, where the function is in no class that would."""
    value = _value(frame, goal)
    calls = [base for base in sorted(value.atoms) if isinstance(base.tree, t.Apply) and is_vector(base.tree.arg)]
    for high, low in permutations(calls, 2) if len(calls) == 2 and goal.op in ("<=", ">=") else ():
        assert isinstance(high.tree, t.Apply) and isinstance(low.tree, t.Apply)
        fn, x, y = low.tree.fn, low.tree.arg, high.tree.arg
        is_bounded = any(t.Grad in kinds(z) and fn in free(z) and z.forall for z in frame.scope.context)
        if high.tree.fn == fn and coefficients(value, high).get(1) == -Scalar.of(1) and is_bounded:
            slack = value + frame.scalar(high.tree - low.tree - t.Inner(t.Grad(fn, x), y - x))
            if not belongs(frame, fn, "smooth") and slack.atoms.isdisjoint(calls):
                with search.using("segment"):
                    args = fn, x, y, (slack + slack).tree
                    return _through(search, frame, goal, effort, ("along the segment: ",), "along_segment", *args)
    raise Failed


OF_MATRICES = (by_eigenvalues, by_operator_norm)
ALL = (along_a_segment, by_squaring, by_which_is_larger, by_lower_bound, path_by_path, term_by_term)
