"""Tells a slip from notation that is only beyond us, when sorts do not fit."""

from collections.abc import Sequence
from dataclasses import replace

from plsgd_sym.notation import sorts as why
from plsgd_sym.notation.scope import ParsingScope
from plsgd_sym.notation.sorts import Clash, Sorts, mixed_node
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.source.document import SourceProblem
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import core, is_bold, is_capital
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Node
from plsgd_sym.terms.walk import subtrees, symbol, symbols


def fault_of(
    clash: Clash, tree: Node, formula: Sequence[Node], sorts: Sorts, scope: ParsingScope, around: Span
) -> SourceProblem | None:
    """None unless the author must have erred: the formula could be about one dimension, matrices or another x."""
    nodes = list(subtrees(tree))
    if not any(node is clash.node for node in nodes) or any(
        isinstance(node, t.Opaque | t.Uninterpreted) for node in nodes
    ):
        return None
    if any(_may_be_matrix(node, scope) for node in nodes):
        return None
    if any(isinstance(node, t.Var) and "'" in node.name and symbol(node) not in scope.written for node in nodes):
        # The prime may be a transpose or a derivative.
        return None
    shown = Sorts(sorts.vocabulary, sorts.hidden)
    shown.shapes = dict.fromkeys(sorts.vocabulary.usage.functions & symbols(tree), why.REAL) | sorts.shapes
    is_evident = any(_lacks_its_function(x, scope) for x in nodes if isinstance(x, t.Sub))
    if mixed := mixed_node(shown, tree, {}):
        has_number = isinstance(mixed.left, t.Num) or isinstance(mixed.right, t.Num)
        is_sure = _is_written(mixed, scope) or any(
            _is_spatial(node, has_number) for part in formula for node in subtrees(part)
        )
    else:
        is_declared = bool(symbols(clash.node)) and symbols(clash.node) <= scope.written
        is_misplaced = clash.why in (why.DENOMINATOR, why.INNER, why.INDEX)
        # A function may well be applied to a real, but hardly to a function's value.
        is_sure = is_declared and (is_misplaced or (clash.why == why.ARGUMENT and _is_written(clash.node, scope)))
    is_evident &= any(_is_spatial(x, beside_number=False) for part in formula for x in subtrees(part))
    if not (is_sure or is_evident) or clash.why in (why.PRODUCT, why.POWER, why.TWO_SENSES):
        return None
    return replace(problem(clash, sorts, around), severity="error" if is_evident else "warning")


def _lacks_its_function(gap: t.Sub, scope: ParsingScope) -> bool:
    """As in `f(x_k) − x^*`: a value of the objective, less a point. No guess at a symbol's sort excuses that."""
    usage, sides = scope.vocabulary.usage, [x.body if isinstance(x, t.Expect) else x for x in (gap.left, gap.right)]
    values = [x for x in sides if isinstance(x, t.Apply | t.Inf) and symbol(x.fn) not in usage.maps]
    # `f_t` may be a value of f, even where `f'_t` is a vector.
    letters = {core(name) for name, _ in usage.vectors} - {core(x.fn.name) for x in values}
    points = [x for x in sides if isinstance(x, t.Var) and core(x.name) in letters]
    return bool(values) and bool(points)


def problem(clash: Clash, sorts: Sorts, around: Span) -> SourceProblem:
    name = f"`{plain(clash.node)}`"
    if clash.why == why.TWO_SENSES:
        message = f"{name} is used here in another sense than before"
    elif clash.why == why.INDEX:
        message = f"{name} is used as an index, but it is not a natural number"
    elif clash.why == why.PRODUCT:
        message = f"{name} multiplies two vectors"
    elif sorts.peek(clash.node, {}) is why.MATRIX:
        message = f"{name} is a matrix, which does not belong here"
    elif sorts.peek(clash.node, {}) is not why.REAL and clash.why not in (why.ARGUMENT, why.INNER):
        message = f"{name} is a vector, but a scalar belongs here"
    else:
        message = f"{name} is a scalar, but a vector belongs here"
    return SourceProblem("sort-clash", "error", message, clash.node.span or around)


def _is_spatial(node: Node, beside_number: bool) -> bool:
    """Notation that nobody uses in one dimension."""
    if isinstance(node, t.Grad):
        return not beside_number and node.span is not None and "'" not in node.span.text
    if isinstance(node, t.Var):
        return not beside_number and is_bold(node.name) and not node.index
    return isinstance(node, t.Inner) or (isinstance(node, t.Norm) and not node.single_bars)


def _may_be_matrix(node: Node, scope: ParsingScope) -> bool:
    """In `J^T v`, a capital that no directive declares need not be a vector."""
    if not isinstance(node, t.Inner) or not node.transposed:
        return isinstance(node, t.Var) and node.sort is why.MATRIX and symbol(node) not in scope.written
    capitals = {(n.name, len(n.index)) for n in subtrees(node.left) if isinstance(n, t.Var) and is_capital(n.name)}
    return bool(capitals - scope.written) and not any(isinstance(n, t.Grad) for n in subtrees(node.left))


def _is_written(node: Node, scope: ParsingScope) -> bool:
    roles = scope.vocabulary.roles
    return any(roles.get(named) in (Role.VECTOR, Role.FUNCTION, Role.MAP) for named in symbols(node) & scope.written)
