"""Everything that a hypothesis asks of an instance: what it says, and the side conditions that it grants."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from plsgd_sym.refuter.exact import nodes
from plsgd_sym.refuter.exact.failures import Beyond
from plsgd_sym.refuter.exact.indices import in_order
from plsgd_sym.refuter.exact.relations import Comparison, comparison
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import (
    Symbol,
    children,
    free,
    fresh,
    is_integer,
    plus,
    shifted,
    substitute,
    subtrees,
    symbol,
    symbols,
)
from plsgd_sym.theory.classes import CLASSES, INEQUALITIES
from plsgd_sym.theory.entry import Operand

Floors = tuple[tuple[Symbol, int], ...]
_MOST_NATURALS = 3
_QUALITIES: dict[str, nodes.Quality] = {
    "smooth": "smoothness",
    "Lipschitz": "steepness",
    "strongly convex": "convexity",
    "PL": "pl",
}


@dataclass(frozen=True, eq=False)
class Domain:
    """Where a hypothesis holds: for each natural that it binds, from `first` on."""

    forall: tuple[t.Var, ...]
    first: Mapping[t.Var, int]
    # The first value at which no denominator that depends on the index alone is 0.
    usable: Mapping[t.Var, int]


@dataclass(frozen=True)
class Requirement:
    """The premises imply the conclusion, on every path and for all values of the bound variables."""

    conclusion: t.Prop
    premises: tuple[t.Prop, ...] = ()
    # Each bound natural with its first value, then the bound reals and vectors.
    naturals: tuple[tuple[t.Var, int], ...] = ()
    points: tuple[t.Var, ...] = ()

    @cached_property
    def comparisons(self) -> tuple[list[Comparison], Comparison]:
        return [comparison(premise) for premise in self.premises], comparison(self.conclusion)

    @cached_property
    def named(self) -> list[t.Var | t.Fn]:
        """The free symbols, in order of appearance."""
        bound = {var for var, _ in self.naturals} | set(self.points)
        return [x for prop in (*self.premises, self.conclusion) for x in in_order(prop) if x not in bound]


def _required(conclusion: t.Prop, premises: tuple[t.Prop, ...], bound: Mapping[t.Var, int]) -> Requirement:
    used = free(conclusion).union(*map(free, premises))
    naturals = tuple((var, first) for var, first in bound.items() if var in used and var.sort is t.Sort.NATURAL)
    points = tuple(var for var in bound if var in used and var.sort is not t.Sort.NATURAL)
    if len(naturals) > _MOST_NATURALS:
        raise Beyond
    return Requirement(conclusion, premises, naturals, points)


def flattened(prop: t.Prop, taken: frozenset[Symbol]) -> tuple[list[t.Var], list[t.Prop], t.Prop]:
    """The bound variables, renamed apart from `taken`, the premises and the conclusion."""
    bound, premises = [], []
    while isinstance(prop, t.Forall | t.Implies):
        if isinstance(prop, t.Implies):
            premises.append(prop.premise)
            taken |= symbols(prop.premise)
            prop = prop.conclusion
        else:
            var = fresh(prop.var, taken | symbols(prop))
            bound.append(var)
            taken |= {symbol(var)}
            prop = substitute(prop.body, {prop.var: var}) if var != prop.var else prop.body
    return bound, premises, prop


def _at(expr: t.Expr, var: t.Var, value: int) -> float | None:
    """The value of an expression in one index, if it is of a plain kind."""
    match expr:
        case t.Num():
            return float(expr.value)
        case t.Var() if expr == var:
            return value
        case t.Add() | t.Sub() if None not in (sides := (_at(expr.left, var, value), _at(expr.right, var, value))):
            return (sides[0] or 0) + (sides[1] or 0) * (1 if isinstance(expr, t.Add) else -1)
    return None


def _fails_at(condition: t.Prop, var: t.Var, value: int) -> bool:
    if not isinstance(condition, t.Rel) or var not in free(condition):
        return False
    gap = _at(t.Sub(condition.left, condition.right), var, value)
    return gap is not None and {"!=": gap == 0, ">": gap <= 0, ">=": gap < 0}.get(condition.op, False)


@lru_cache(maxsize=1 << 12)
def domain_of(hypothesis: h.Hypothesis, floors: Floors) -> Domain:
    first = {var: 0 for var in hypothesis.forall if var.sort is t.Sort.NATURAL}
    occurring = frozenset().union(*map(free, children(hypothesis)))
    for part in subtrees(hypothesis):
        named = isinstance(part, t.Var | t.Fn) and part in occurring
        floor = dict(floors).get(symbol(part), 0) if isinstance(part, t.Var | t.Fn) else 0
        for index in children(part) if named or (isinstance(part, t.Past) and free(part) <= occurring) else ():
            if isinstance(index, t.Expr) and (form := shifted(index)) and form[0] in first:
                first[form[0]] = max(first[form[0]], floor - form[1])
    usable = dict(first)
    for condition, _, inner in _conditions(hypothesis, (), (), frozenset(hypothesis.forall)):
        for var in usable:
            while var not in inner and usable[var] < first[var] + 3 and _fails_at(condition, var, usable[var]):
                usable[var] += 1
    return Domain(hypothesis.forall, first, usable)


def _non_zero(expr: t.Expr) -> Iterator[t.Prop]:
    match expr:
        case t.Num() if expr.value:
            pass
        case t.Mul() | t.Div():
            yield from _non_zero(expr.left)
            yield from _non_zero(expr.right)
        case t.Pow() if not isinstance(expr.base, t.Norm):
            yield from _non_zero(expr.base)
        case t.Call(name="sqrt"):
            yield from _non_zero(expr.args[0])
        case t.Norm():
            yield t.Rel("!=", t.Pow(expr, t.TWO), t.ZERO)
        case _:
            yield t.Rel("!=", expr, t.ZERO)


def _own_conditions(node: t.Node, bound: frozenset[t.Var]) -> Iterator[t.Prop]:
    """What this node needs in order to have a value, given that its children have theirs."""
    match node:
        case t.Div():
            yield from _non_zero(node.right)
        case t.Pow() if node.sort is not t.Sort.MATRIX and node.exponent.sort is not t.Sort.NATURAL:
            if is_integer(node.exponent):
                yield from _non_zero(node.base)
            else:
                is_root = isinstance(node.exponent, t.Num) and node.exponent.value > 0
                yield t.Rel(">=" if is_root else ">", node.base, t.ZERO)
        case t.Call(name="sqrt" | "log"):
            yield t.Rel(">=" if node.name == "sqrt" else ">", node.args[0], t.ZERO)
        case t.Big():
            yield t.Rel(">=", node.high, plus(node.low, -1) if node.op in ("sum", "prod") else node.low)
            yield t.Rel(">=", node.low, t.ZERO)
            _insist_on_integers(node.low, node.high)
        case t.Prox():
            yield t.Rel(">", node.step, t.ZERO)
        case t.InfOver():
            yield t.Rel("=", node, node)
        case t.Var() | t.Fn():
            _insist_on_integers(*node.index)
            yield from (
                t.Rel(">=", i, t.ZERO) for i in node.index if i.sort is not t.Sort.NATURAL and not _is_guarded(i, bound)
            )
        case t.Opaque() | t.OpaqueProp() | t.Uninterpreted():
            raise Beyond


def _is_guarded(index: t.Expr, forall: frozenset[t.Var]) -> bool:
    """Whether the domain of the hypothesis already keeps this index in range."""
    return (form := shifted(index)) is not None and (form[0] is None or form[0] in forall)


def _insist_on_integers(*exprs: t.Expr) -> None:
    if not all(is_integer(expr) for expr in exprs):
        raise Beyond


def _conditions(
    node: t.Node, premises: tuple[t.Prop, ...], inner: tuple[t.Var, ...], forall: frozenset[t.Var]
) -> Iterator[tuple[t.Prop, tuple[t.Prop, ...], tuple[t.Var, ...]]]:
    """Each side condition with the ranges of the sums around it, and the variables that those bind."""
    for condition in _own_conditions(node, forall):
        yield condition, premises if free(condition) & set(inner) else (), inner
    if isinstance(node, t.Big | t.InfOver | t.Forall):
        var = fresh(node.var, symbols(node) | set(map(symbol, (*inner, *forall))))
        body, within = substitute(node.body, {node.var: var}) if var != node.var else node.body, premises
        if isinstance(node, t.Big):
            within += (t.Rel("<=", node.low, var), t.Rel("<=", var, node.high))
            yield from _conditions(node.low, premises, inner, forall)
            yield from _conditions(node.high, premises, inner, forall)
        yield from _conditions(body, within, (*inner, var), forall)
    else:
        for child in children(node):
            yield from _conditions(child, premises, inner, forall)


def presupposed(node: t.Node) -> list[h.Property]:
    """What notation takes for granted of functions. It is asked of every member of a family."""
    found = []
    for part in subtrees(node):
        if isinstance(part, t.Grad | t.Inf | t.Prox | h.Subgradient):
            forall = tuple(t.Var(f"member {n}", t.Sort.NATURAL) for n in range(len(part.fn.index)))
            kind: str = "convex"
            if isinstance(part, t.Grad | t.Inf):
                kind = "differentiable" if isinstance(part, t.Grad) else "bounded below"
            found.append(h.Property(forall, t.Fn(part.fn.name, forall), kind, implicit=True))
    return list(dict.fromkeys(found))


def _of_class(fn: t.Fn, kind: str, constant: t.Expr | None) -> Iterator[t.Prop]:
    if kind == "bounded below":
        yield t.Rel("=", t.Inf(fn), t.Inf(fn))
    elif kind in ("convex", "differentiable"):
        yield t.Rel(">=", nodes.Measure(fn, "convexity" if kind == "convex" else "differentiable"), t.ZERO)
    elif kind not in _QUALITIES:
        yield from _by_its_inequality(fn, kind, constant)
    else:
        best, is_upper = nodes.Measure(fn, _QUALITIES[kind]), kind in ("smooth", "Lipschitz")
        yield t.Rel(">=" if is_upper else ">", best, t.ZERO)
        if constant is not None:
            yield t.Rel(">", constant, t.ZERO)
            yield t.Rel(">=" if is_upper else "<=", constant, best)


def _by_its_inequality(fn: t.Fn, kind: str, constant: t.Expr | None) -> Iterator[t.Prop]:
    """For a class whose best constant has no formula here."""
    entry, constants = INEQUALITIES[CLASSES[kind].definition], [constant] if constant else []
    points = [t.Var(f"point {n}", t.Sort.VECTOR) for n in range(len(entry.sites))]
    least = (x for x, site in zip(points, entry.sites, strict=True) if site is Operand.MINIMIZER)
    premises = [t.Rel("<=", t.Apply(fn, x), t.Inf(fn)) for x in least]
    yield from (t.Rel(">", c, t.ZERO) for c in constants)
    # An instance with a gradient has no other subgradient to try.
    implied = (*CLASSES[kind].implies, *["differentiable"] * (Operand.SLOPE in entry.sites))
    yield from (prop for other in implied for prop in _of_class(fn, other, None))
    pairs = zip(points, entry.sites, strict=True)
    operands = (y for x, site in pairs for y in ((x, t.Grad(fn, x)) if site is Operand.SLOPE else (x,)))
    yield h.for_all(points, h.implication(premises, entry.formula(fn, *constants, *operands)))


def _said(hypothesis: h.Hypothesis, by_rule: bool) -> Iterator[t.Prop]:
    match hypothesis:
        case h.Definition():
            if not by_rule:
                yield hypothesis.says
            for part in subtrees(hypothesis.value) if isinstance(hypothesis.target, t.Apply) else ():
                if isinstance(part, t.Big) and isinstance(part.high, t.Var) and part.high in free(hypothesis):
                    yield t.Rel(">=", part.high, t.ONE)
        case h.Assumption() if not by_rule:
            yield hypothesis.statement
        case h.Property():
            yield from _of_class(hypothesis.fn, hypothesis.kind, hypothesis.constant)
        case h.Minimizer():
            least = nodes.Least(hypothesis.fn, hypothesis.over)
            yield t.Rel("<=", least if by_rule else t.Apply(hypothesis.fn, hypothesis.point), least)
            if hypothesis.over and not by_rule:
                yield t.Member(hypothesis.point, hypothesis.over)
        case h.Subgradient() if not by_rule:
            yield t.Rel("=", hypothesis.vector, t.Grad(hypothesis.fn, hypothesis.at))
            yield from _of_class(hypothesis.fn, "differentiable", None)
        case h.Uniform():
            yield t.Rel(">=", hypothesis.high, hypothesis.low)
            yield t.Rel(">=", hypothesis.low, t.ZERO)
            _insist_on_integers(hypothesis.low, hypothesis.high)
            if isinstance(hypothesis, nodes.Weighted):
                yield from _of_chances(hypothesis.chances)
            if not by_rule and type(hypothesis) is not h.Uniform:
                raise Beyond
            if not by_rule:
                yield t.Distributed(hypothesis.draw, hypothesis.low, hypothesis.high)


def _of_chances(chances: t.Big) -> Iterator[t.Prop]:
    yield t.Rel("=", chances, t.ONE)
    yield t.Rel(">=", replace(chances, op="min"), t.ZERO)


@lru_cache(maxsize=1 << 12)
def requirements_of(hypothesis: h.Hypothesis, floors: Floors, by_rule: bool, delay: int = 0) -> tuple[Requirement, ...]:
    """`by_rule`: a rule makes the hypothesis itself true. `delay`: that rule starts so many steps late."""
    usable = domain_of(hypothesis, floors).usable
    bound = {var: usable[var] + delay if var in usable else 0 for var in hypothesis.forall}
    found = []
    for condition, premises, inner in _conditions(hypothesis, (), (), frozenset(hypothesis.forall)):
        found.append(_required(condition, premises, {**bound, **dict.fromkeys(inner, 0)}))
    for said in _said(hypothesis, by_rule):
        more, given, conclusion = flattened(said, frozenset(map(symbol, hypothesis.forall)))
        found.append(_required(conclusion, tuple(given), {**bound, **dict.fromkeys(more, 0)}))
    for implied in presupposed(hypothesis):
        found += requirements_of(implied, floors, False)
    return tuple(r for r in dict.fromkeys(found) if r.comparisons and not _is_evident(r.conclusion))


def _is_evident(prop: t.Prop) -> bool:
    return isinstance(prop, t.Rel) and prop.op == ">=" and prop.right == t.ZERO and prop.left.sort is t.Sort.NATURAL
