"""Compares two sides that are built alike part by part: a sum, a product or a mean grows with its parts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from plsgd_sym.kernel import ProofStep, Rejected
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.outcome import Effort, Reason
from plsgd_sym.prover.state import Failed, Found, Search, combination, introduced
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, ordered
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Rel
from plsgd_sym.terms.walk import is_scalar, subtrees, term_at

Pair = tuple[Expr, Expr]
# A proof, and the comparisons at its leaves.
Shown = tuple[ProofStep | None, list[tuple[Rel, Found]]]


def by_monotonicity(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    if goal.op not in ("<=", ">=") or not (sides := ordered(goal)) or not all(map(is_scalar, sides)):
        raise Failed
    with search.using("monotonicity"):
        step, leaves = _Comparison(search, effort).by_parts(frame, *sides)
    parts = tuple(replace(x.reason, words=(rel, ": ", *x.reason.words)) for rel, x in leaves)
    conditions = tuple(condition for _, x in leaves for condition in x.conditions)
    return Found(search.sealed(frame, goal, step), Reason(("part by part",), parts=parts), conditions)


@dataclass
class _Comparison:
    search: Search
    effort: Effort

    def at_most(self, frame: SearchFrame, a: Expr, b: Expr) -> Shown:
        if frame.holds(goal := Rel("<=", a, b)):
            return None, []
        with suppress(Failed, Rejected):
            return self.by_parts(frame, a, b)
        found = self.search.solve(frame, goal, self.effort)
        return found.step, [(goal, found)]

    def by_parts(self, frame: SearchFrame, a: Expr, b: Expr) -> Shown:
        goal = Rel("<=", a, b)
        if len(summands(a)) > 1 or len(summands(b)) > 1:
            pairs = _paired(summands(a), summands(b), _likeness, sum_of)
            return self._added(frame, goal, [(ONE, pair) for pair in pairs if pair != (a, b)])
        if middle := _over_the_same_range(frame, a, b):
            with suppress(Failed, Rejected):
                return self._through(frame, a, middle, b)
        match a, b:
            case t.Neg(x), t.Neg(y):
                return self._added(frame, goal, [(ONE, (y, x))])
            case t.Div(t.ONE, x), t.Div(t.ONE, y):
                return self._added(frame, goal, [(a * b, (y, x))])
            case (t.Mul() | t.Div(), _) | (_, t.Mul() | t.Div()):
                return self._by_factors(frame, a, b)
        return self._inside(frame, a, b)

    def _through(self, frame: SearchFrame, a: Expr, middle: Expr, b: Expr) -> Shown:
        (first, leaves), last = self.by_parts(frame, a, middle), Rel("<=", middle, b)
        rest = self.search.solve(frame, last, self.effort)
        links = [(ONE, Rel("<=", a, middle), first, None), (ONE, last, rest.step, None)]
        return combination(Rel("<=", a, b), links), [*leaves, *[(last, rest)] * bool(rest.step)]

    def _sign(self, frame: SearchFrame, term: Expr) -> ProofStep | None:
        is_a_difference = isinstance(term, t.Sub) and is_about_parameters(term)
        return self.search.solve(frame, Rel(">=", term, ZERO), self.effort if is_a_difference else Effort.ALGEBRA).step

    def _added(self, frame: SearchFrame, goal: Rel, weighted: Sequence[tuple[Expr, Pair]]) -> Shown:
        if not weighted:
            raise Failed
        signs = [self._sign(frame, weight) for weight, _ in weighted]
        shown = [self.at_most(frame, *pair) for _, pair in weighted]
        terms = [
            (weight, Rel("<=", *pair), step, sign)
            for (weight, pair), (step, _), sign in zip(weighted, shown, signs, strict=True)
        ]
        return combination(goal, terms), [leaf for _, leaves in shown for leaf in leaves]

    def _by_factors(self, frame: SearchFrame, a: Expr, b: Expr) -> Shown:
        """One factor at a time grows from what it is in a to what it is in b."""
        ours, theirs = _factors(a), _factors(b)
        common = _product(without(ours, without(ours, theirs)))
        if inner := _taken_inside(frame, without(ours, theirs), without(theirs, ours)):
            with suppress(Failed, Rejected):
                return self._added(frame, Rel("<=", a, b), [(common, inner)])
        ways = (_paired(ours, theirs, likeness, _product) for likeness in (_have_one_head, lambda x, y: 0))
        for pairs in (x for x in dict.fromkeys(map(tuple, ways)) if len(x) == 1 or (x and ONE not in x[-1])):
            others = [
                _product([common, *(y for _, y in pairs[:n]), *(x for x, _ in pairs[n + 1 :])])
                for n in range(len(pairs))
            ]
            with suppress(Failed, Rejected):
                weighted = [x for x in zip(others, pairs, strict=True) if x[0] != ONE]
                return self._added(frame, Rel("<=", a, b), weighted)
        raise Failed

    def _inside(self, frame: SearchFrame, a: Expr, b: Expr) -> Shown:
        if not _have_one_head(a, b):
            raise Failed
        match a, b:
            case t.Call("exp" | "log" as name, (x,)), t.Call(_, (y,)):
                step, leaves = self.at_most(frame, x, y)
                return ProofStep(f"{name}_increases", (x, y, False), (step,)), leaves
            case t.Call("sqrt", (x,)), t.Call(_, (y,)):
                step, leaves = self._added(frame, Rel("<=", a * a, b * b), [(ONE, (x, y))])
                return ProofStep("by_squares", (a, b, False), (step, None)), leaves
            case t.Pow(x, power), t.Pow(y) if not isinstance(x, t.Norm) or not isinstance(y, t.Norm):
                signs, (step, leaves) = [self._sign(frame, z) for z in (x, power)], self.at_most(frame, x, y)
                return ProofStep("power_of_larger_base", (x, y, power), (signs[0], step, signs[1])), leaves
            case t.Expect(x, given), t.Expect(y):
                step, leaves = self.at_most(frame.everywhere, x, y)
                return ProofStep("expectation", (given, Rel("<=", x, y)), (step,)), leaves
            case t.Big(op, var, low, high), t.Big() if op != "prod":
                var = frame.unused(var, a, b)
                inside, each = frame.within(var, low, high), Rel("<=", term_at(a, var), term_at(b, var))
                step, leaves = self.at_most(inside, each.left, each.right)
                proof = introduced(self.search.sealed(inside, each, step), 3)
                return ProofStep("termwise", (op, var, low, high, each), (proof,)), leaves
        raise Failed


def _over_the_same_range(frame: SearchFrame, a: Expr, b: Expr) -> Expr | None:
    """For a multiple of a sum, the other side as one over that range: in equal shares, or with its own sum cut down."""
    ours, theirs = ([x for x in _factors(side) if isinstance(x, t.Big) and x.op == "sum"] for side in (a, b))
    if len(ours) != 1 or not theirs or any(_have_one_head(ours[0], x) for x in theirs):
        return None
    [big] = ours
    for wide in theirs:
        if frame.holds(Rel("<=", wide.low, big.low)) and frame.holds(Rel("<=", big.high, wide.high)):
            return _product([*without(_factors(b), [wide]), replace(wide, low=big.low, high=big.high)])
    count = frame.scalar(big.high - big.low + 1)
    if not frame.has_sign(count, ">"):
        return None
    share = (frame.scalar(_product(without(_factors(b), theirs))) / count).tree
    return replace(big, var=frame.unused(big.var, a, b), body=_product([share, *theirs]))


def _taken_inside(frame: SearchFrame, ours: list[Expr], theirs: list[Expr]) -> Pair | None:
    """Two multiples of sums over one range, or of means, as sums or means of multiples."""
    found: list[Expr] = []
    for factors in (ours, theirs):
        match [x for x in factors if isinstance(x, t.Big | t.Expect)]:
            case [t.Expect() as mean] if all(map(frame.known, rest := without(factors, [mean]))):
                found.append(replace(mean, body=_product([*rest, mean.body])))
            case [t.Big(op="sum") as big]:
                var = frame.unused(big.var, *ours, *theirs)
                found.append(replace(big, var=var, body=_product([*without(factors, [big]), term_at(big, var)])))
    is_scaled = len(ours) + len(theirs) > 2
    return (found[0], found[1]) if len(found) == 2 and is_scaled and _have_one_head(*found) else None


def _paired(
    ours: list[Expr], theirs: list[Expr], likeness: Callable[[Expr, Expr], float], join: Callable[[list[Expr]], Expr]
) -> list[Pair]:
    """Without what both have. The parts that have no partner make one last pair."""
    ours, theirs, pairs = without(ours, theirs), without(theirs, ours), []
    while ours and theirs and likeness(*(pair := max(_all(ours, theirs), key=lambda x: likeness(*x)))):
        pairs.append(pair)
        ours, theirs = without(ours, pair[:1]), without(theirs, pair[1:])
    return [*pairs, *[(join(ours), join(theirs))] * bool(ours or theirs)]


def _all(ours: list[Expr], theirs: list[Expr]) -> Iterator[Pair]:
    return ((x, y) for x in ours for y in theirs)


def without(parts: Sequence[Expr], others: Sequence[Expr]) -> list[Expr]:
    left = list(parts)
    for other in (x for x in others if x in left):
        left.remove(other)
    return left


def _likeness(a: Expr, b: Expr) -> float:
    ours, theirs = ({x for x in subtrees(term) if not isinstance(x, t.Num)} for term in (a, b))
    return len(ours & theirs) / len(ours | theirs or [a]) * (isinstance(a, t.Neg) == isinstance(b, t.Neg))


def _have_one_head(a: Expr, b: Expr) -> bool:
    match a, b:
        case t.Call(), t.Call():
            return a.name == b.name
        case t.Pow(), t.Pow():
            return a.exponent == b.exponent
        case t.Big(), t.Big():
            return (a.op, a.low, a.high) == (b.op, b.low, b.high)
        case t.Expect(), t.Expect():
            return a.given == b.given
    return type(a) is type(b) and isinstance(a, t.Div | t.Add | t.Sub | t.Norm | t.OtherNorm)


def summands(expr: Expr) -> list[Expr]:
    if isinstance(expr, t.Add):
        return [*summands(expr.left), *summands(expr.right)]
    return [*summands(expr.left), -expr.right] if isinstance(expr, t.Sub) else [expr]


def _factors(expr: Expr) -> list[Expr]:
    if isinstance(expr, t.Mul):
        return [*_factors(expr.left), *_factors(expr.right)]
    if isinstance(expr, t.Div):
        return [*_factors(expr.left), ONE / expr.right]
    return [expr] * (expr != ONE)


def sum_of(terms: list[Expr]) -> Expr:
    return reduce(t.Add, terms) if terms else ZERO


def _product(factors: list[Expr]) -> Expr:
    kept = [x for x in factors if x != ONE]
    return reduce(t.Mul, kept) if kept else ONE
