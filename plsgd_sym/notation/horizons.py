"""A definition for `k = 0, …, K − 1` is read as going on, as long as nothing looks past K."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, ordered
from plsgd_sym.terms.hypotheses import Context, Definition, Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Node, Prop, Var
from plsgd_sym.terms.walk import free, is_integer, shifted, subtrees, symbol


def lifted(context: Context, trees: Sequence[Node]) -> Context:
    limited = [x for x in context if isinstance(x, Definition) and x.where and _goes_on(x, context, trees)]
    return tuple(_unlimited(x) if x in limited else x for x in context) if limited else context


@kept
def _unlimited(definition: Hypothesis) -> Hypothesis:
    assert isinstance(definition, Definition)
    return replace(definition, where=())


def _goes_on(definition: Definition, context: Context, trees: Sequence[Node]) -> bool:
    name = symbol(definition.named)
    if any(isinstance(x, Definition) and x.where and x != definition and symbol(x.named) == name for x in context):
        return False
    for condition in definition.where:
        if not (limit := _horizon(condition, definition)):
            return False
        horizon, last = limit
        if any(isinstance(x, Definition) and x.target == horizon for x in context):
            return False
        for tree in (*trees, *(x for x in context if x != definition)):
            if _has_a_later_count(tree, horizon):
                return False
            if any(_excess(index, horizon, tree) > last for x in free(tree) if symbol(x) == name for index in x.index):
                return False
    return True


def _has_a_later_count(tree: Node, horizon: Var) -> bool:
    rels = [x for x in found(t.Rel, getattr(tree, "says", None) or tree) if is_integer(x.left - x.right)]
    orders = [sides for x in rels if (sides := ordered(x))]
    # What equals a multiple of it is later, but its own factors are not.
    orders += ((a, b) for x in rels if x.op == "=" for a, b in permutations((x.left, x.right)) if a != horizon)
    return any(horizon in free(small) and free(large) - {horizon} for small, large in orders)


def _horizon(condition: Prop, definition: Definition) -> tuple[Var, int] | None:
    """The letter that bounds an index, and by how much the last term that is defined lies beyond it."""
    if not isinstance(condition, t.Rel) or condition.op in ("=", "!="):
        return None
    small, large = (condition.left, condition.right) if condition.op[0] == "<" else (condition.right, condition.left)
    end = shifted(large)
    if small not in definition.forall or not end or not end[0] or end[0] in definition.forall:
        return None
    leads = (form[1] for form in map(shifted, definition.named.index) if form and form[0] == small)
    return end[0], end[1] - (condition.op in "<>") + max(leads, default=0)


def _excess(index: t.Expr, horizon: Var, tree: Node) -> float:
    """How far an index reaches beyond the horizon; very little, if it has nothing to do with it."""
    if not (form := shifted(index)):
        return float("inf" if horizon in free(index) else "-inf")
    if form[0] == horizon:
        return form[1]
    ranges = (x for x in subtrees(tree) if isinstance(x, t.Big) and x.var == form[0] and x.var not in free(x.high))
    return max((form[1] + _excess(x.high, horizon, x.high) for x in ranges), default=float("-inf"))
