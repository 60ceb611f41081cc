"""Where a formula and its corrected form differ."""

from copy import copy
from dataclasses import dataclass, field

from plsgd_sym.report.inline import Marked
from plsgd_sym.syntax import tree as t
from plsgd_sym.syntax.tree import Node
from plsgd_sym.syntax.walk import children, map_children, subtrees


def compared(before: Node, after: Node) -> tuple[Marked, Marked]:
    return _Marker().mark(before, after, wrong=True), _Marker().mark(after, before, wrong=False)


def marked_at(tree: Node, start: int, end: int) -> Marked:
    """Highlights the subtree that was read from just this stretch of the source, if there is one."""
    inside = (part for part in subtrees(tree) if part.span and (part.span.start, part.span.end) == (start, end))
    return Marked(tree, parts=tuple(part for part in inside if isinstance(part, t.Expr | t.Fn))[:1])


@dataclass
class _Marker:
    parts: list[Node] = field(default_factory=list)
    signs: list[Node] = field(default_factory=list)

    def mark(self, tree: Node, other: Node, wrong: bool) -> Marked:
        rebuilt = self._visit(tree, other)
        return Marked(rebuilt, "wrong" if wrong else "right", tuple(self.parts), tuple(self.signs))

    def _visit(self, node: Node, other: Node) -> Node:
        """A marked node is a copy, since the same object may also stand where nothing changed."""
        if node == other:
            return node
        mine, theirs = children(node), children(other)
        differing = sum(a != b for a, b in zip(mine, theirs, strict=False))
        same_head = _head(node) == _head(other)
        other_sign = not same_head and any(
            isinstance(node, kind) and isinstance(other, kind) for kind in (t.Rel, t.Add | t.Sub)
        )
        localised = isinstance(node, t.Prop) or differing < len(mine) or len(mine) == 1 or _alike(mine, theirs)
        if (same_head or other_sign) and localised and not isinstance(node, t.Var | t.Fn):
            partners = iter(theirs)
            rebuilt = copy(map_children(node, lambda child: self._visit(child, next(partners))))
            if other_sign:
                self.signs.append(rebuilt)
            return rebuilt
        if isinstance(other, t.Add | t.Sub) and other.left == node and isinstance(node, t.Add | t.Sub):
            return node
        if isinstance(node, t.Add | t.Sub) and node.left == other:
            term = copy(node.right)
            self.parts.append(term)
            self.signs.append(type(node)(node.left, term))
            return self.signs[-1]
        self.parts.append(copy(node))
        return self.parts[-1]


def _head(node: Node) -> tuple[object, ...]:
    """All of a node but its children."""
    values = (getattr(node, name) for name in node.__match_args__)
    return type(node), *(len(v) if isinstance(v, tuple) else v for v in values if not isinstance(v, Node))


def _alike(mine: list[Node], theirs: list[Node]) -> bool:
    """Whether children that all changed still correspond, so that smaller marks will be found inside them."""
    return any(children(a) and _head(a) == _head(b) for a, b in zip(mine, theirs, strict=True))
