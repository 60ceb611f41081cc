"""Restates trees in the terms that instances are made of."""

from __future__ import annotations

from functools import lru_cache

from plsgd_sym.refuter.exact import draws, nodes
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import Meaningless, conditions
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.tree import N, Sort
from plsgd_sym.terms.walk import free, is_abbreviation, map_children, subtrees, symbol, written_out


def context_of(context: h.Context) -> h.Context:
    """What is not declared random is not, in an instance. That meets whatever is said of when it is known."""
    shorthands = _shorthands(context)
    kept = (x for x in context if x not in shorthands and not (isinstance(x, h.Assumption) and _is_timing(x)))
    stated = (*kept, *(x for shorthand in shorthands for x in _presupposed_by(shorthand)))
    return (*(translated(_of_map(x, context), context) for x in stated), *draws.generic_labels(context))


def _presupposed_by(shorthand: h.Definition) -> list[h.Hypothesis]:
    """Once it is written out, a claim would seem to need these."""
    try:
        needed = [x for x in conditions(shorthand.value) if isinstance(x, t.Rel)]
    except Meaningless:
        return []
    return [h.Assumption((), x, implicit=True) for x in needed if free(x) and free(x).isdisjoint(shorthand.forall)]


def _of_map(stated: h.Hypothesis, context: h.Context) -> h.Hypothesis:
    """A map is differentiable if its Jacobian has a value everywhere."""
    if not isinstance(stated, h.Property) or stated.kind != "differentiable":
        return stated
    jacobians = (x for tree in context for x in found(t.Jacobian, tree) if not x.of_gradient)
    if not any(symbol(x.fn) == symbol(stated.fn) for x in jacobians):
        return stated
    # The only maps whose Jacobian is evaluated are affine, so one point tells.
    size = t.Operation("trace", (t.Jacobian(stated.fn, False, t.ZeroVector()),))
    return h.Assumption(stated.forall, t.Rel("=", size, size), span=stated.span)


def _is_timing(hypothesis: h.Assumption) -> bool:
    return hypothesis.implicit and isinstance(hypothesis.statement, t.Law)


def translated(tree: N, context: h.Context) -> N:
    for shorthand in _shorthands(context) * 2:
        tree = written_out(tree, shorthand)
    tree = draws.restated(tree, context)
    has_matrices = any(isinstance(x, t.Expr) and x.sort is Sort.MATRIX for x in subtrees(tree))
    return _with_matrices(tree) if has_matrices else tree  # type: ignore[return-value]


@lru_cache(maxsize=1 << 8)
def _shorthands(context: h.Context) -> list[h.Definition]:
    """The definitions of matrices, and of functions of numbers or of several arguments."""

    def is_shorthand(x: h.Definition) -> bool:
        if isinstance(x.target, t.Var):
            return x.target.sort is Sort.MATRIX
        has_properties = any(isinstance(y, h.Property) and symbol(y.fn) == symbol(x.named) for y in context)
        is_plain = x.target.arg.sort is Sort.VECTOR and not x.target.fn.separators
        return x.target.sort is Sort.MATRIX or not (is_plain or has_properties)

    return [x for x in reversed(context) if isinstance(x, h.Definition) and is_abbreviation(x) and is_shorthand(x)]


def _with_matrices(node: t.Node) -> t.Node:
    match node:
        case t.Var(sort=Sort.MATRIX):
            return nodes.Matrix(t.Fn(node.name, node.index, style=node.style))
        case h.Declaration():
            return node
        case h.Definition() if node.target.sort is Sort.MATRIX:
            return _with_matrices(h.Assumption(node.forall, node.says, span=node.span))
        case t.Rel(op, left, right) if (left - right).sort is Sort.MATRIX:
            if op in ("=", "!="):
                return _with_matrices(t.Rel(op, t.Inner(left - right, left - right), t.ZERO))
            least = t.Operation("least eigenvalue", (right - left if op[0] == "<" else left - right,))
            return _with_matrices(t.Rel(">" if op in "<>" else ">=", least, t.ZERO))
    return map_children(node, _with_matrices)
