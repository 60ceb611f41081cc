"""What a line is about, so that lines about the same things can be matched."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    is_counter,
    is_plain_point,
    relation,
)
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Node, Prop
from plsgd_sym.terms.walk import free, subtrees, symbol

_QUANTITIES = (t.Norm, t.OtherNorm, t.Inner, t.Apply, t.Grad, t.MapApply, t.Uninterpreted, t.Operation, t.Expect)


@kept
def features_of(node: Node) -> frozenset[Hashable]:
    return frozenset(feature for part in subtrees(node) for feature in _own_features(part))


def _own_features(node: Node) -> Iterator[Hashable]:
    """What it is about, whatever its indices, coefficients and the order of its terms."""
    if isinstance(node, t.Var | t.Fn) and not is_counter(node):
        yield "any point" if is_plain_point(node) else symbol(node)
    elif isinstance(node, _QUANTITIES):
        about = (x for x in free(node) if isinstance(x, t.Fn) or x.sort in t.ARRAYS)
        yield type(node).__name__, frozenset(symbol(x) for x in about if not is_plain_point(x))


def features_at_any_point(statement: Prop) -> frozenset[Hashable]:
    """The features that a lemma would have, of which what changes in this statement is an instance."""
    rel = relation(statement)
    parts = set(subtrees(rel.left)) ^ set(subtrees(rel.right)) if rel else set(subtrees(statement))
    quantities = [x for part in parts if _is_small(part) for x in subtrees(part) if isinstance(x, _QUANTITIES)]
    functions = ((type(x).__name__, frozenset(symbol(y) for y in free(x) if isinstance(y, t.Fn))) for x in quantities)
    return frozenset([*functions, "any point"] if quantities else ())


def changing_features(statement: Prop) -> frozenset[Hashable]:
    """The features of what stands on only one side."""
    if not (rel := relation(statement)):
        return features_of(statement)
    left, right = set(subtrees(rel.left)), set(subtrees(rel.right))
    return frozenset(
        x for part in left ^ right for x in (features_of(part) if _is_small(part) else _own_features(part))
    )


def _is_small(node: Node) -> bool:
    return isinstance(node, _QUANTITIES) and not isinstance(node, t.Expect)
