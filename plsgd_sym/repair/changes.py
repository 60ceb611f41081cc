"""Edits of a tree: where they are, and how two trees differ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from itertools import count, takewhile
from operator import eq

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.tree import N, Node, Prop
from plsgd_sym.terms.walk import children, map_children

# The way from the root to a subtree: which child is taken at each level.
Path = tuple[int, ...]


class SlipKind(Enum):
    """What was wrong."""

    SIGN = "sign"
    ORDER = "order"
    SYMBOL = "symbol"
    EXCHANGE = "exchange"
    INDEX = "index"
    FACTOR = "factor"
    EXPONENT = "exponent"
    RELATION = "relation"
    EXPECTATION = "expectation"
    CONDITIONING = "conditioning"
    OPERATOR = "operator"
    MISSING_TERM = "missing term"
    EXTRA_TERM = "extra term"
    TERM = "term"


@dataclass(frozen=True)
class Change:
    """One slip undone, at one place or at all the places where it was made."""

    kind: SlipKind
    # How unlikely the slip is: about 1 for the commonest.
    cost: float
    puts: tuple[tuple[Path, Node], ...]
    # The part that the author is told about, as written and as it should be.
    old: Node
    new: Node

    def apply(self, root: N) -> N:
        # Halfway through an exchange, the sorts need not fit.
        with t.drafting():
            for path, node in self.puts[:-1]:
                root = put(root, path, node)
        return put(root, *self.puts[-1])

    def within(self, root: Node) -> "Change":
        """About the nodes of this tree, which equals the one that it was made for."""
        path = self.puts[0][0]
        alike = (x for x in sites(root) if x.node == self.old)
        nearest = max(alike, key=lambda x: len(list(takewhile(bool, map(eq, x.path, path)))), default=None)
        return replace(self, old=nearest.node) if nearest else self

    def carried_back(self, link: Node, previous: Node) -> "Change | None":
        """An edit of the left side of a link, as one of the right side of the link before."""
        ours, theirs = (next(x for x in sites(root) if isinstance(x.node, t.Rel)) for root in (link, previous))
        left, right = (*ours.path, 0), (*theirs.path, 1)
        if children(ours.node)[0] != children(theirs.node)[1] or any(x[: len(left)] != left for x, _ in self.puts):
            return None
        return replace(self, puts=tuple(((*right, *path[len(left) :]), node) for path, node in self.puts))

    def overlaps(self, other: "Change") -> bool:
        return any(a[: len(b)] == b[: len(a)] for a, _ in self.puts for b, _ in other.puts)


@dataclass(frozen=True)
class Site:
    path: Path
    node: Node
    above: "Site | None" = None

    @property
    def parent(self) -> Node | None:
        return self.above.node if self.above else None

    @property
    def ancestors(self) -> Iterator[Node]:
        site = self.above
        while site:
            yield site.node
            site = site.above

    def becomes(self, new: Node, kind: SlipKind, cost: float) -> Change:
        return Change(kind, cost, ((self.path, new),), self.node, new)


def sites(root: Node) -> list[Site]:
    """Every place that may be edited, left to right. Premises, and the variables that sums bind, are left alone."""
    found, stack = [], [Site((), root)]
    while stack:
        site = stack.pop()
        found.append(site)
        first = int(isinstance(site.node, t.Big | t.InfOver | t.Forall | t.Implies))
        below = [Site((*site.path, i), child, site) for i, child in enumerate(children(site.node)) if i >= first]
        stack += reversed(below)
    return found


def put(root: N, path: Path, new: Node) -> N:
    if not path:
        return new  # type: ignore[return-value]
    index = count()
    return map_children(root, lambda child: put(child, path[1:], new) if next(index) == path[0] else child)


def direction(statement: Node) -> str:
    """`<` or `>` for an inequality."""
    rel = relation(statement)
    return rel.op[0] if rel and rel.op[0] in "<>" else ""


def with_relation(statement: Prop, new: t.Rel) -> Prop:
    if isinstance(statement, t.Implies):
        return replace(statement, conclusion=with_relation(statement.conclusion, new), span=None)
    if isinstance(statement, t.Forall):
        return replace(statement, body=with_relation(statement.body, new), span=None)
    return new


def same_shape(a: Node, b: Node) -> bool:
    """Whether they differ in their children only."""
    return type(a) is type(b) and all(_shape(getattr(a, f)) == _shape(getattr(b, f)) for f in a.__match_args__)


def _shape(field: object) -> object:
    return len(field) if isinstance(field, tuple) else None if isinstance(field, Node) else field


def nests(a: Node, b: Node) -> bool:
    """Whether one is the other with something put round it."""
    return a in children(b) or b in children(a)


def differences(old: Node, new: Node) -> list[tuple[Node, Node]]:
    """The smallest subtrees of `old` that must be replaced to give `new`, with their replacements."""
    if old == new:
        return []
    pairs = list(zip(children(old), children(new), strict=False))
    is_swap = len(pairs) == 2 and pairs[0] == pairs[1][::-1]
    if not same_shape(old, new) or nests(old, new) or is_swap or isinstance(old, t.Var | t.Fn):
        return [(old, new)]
    return [difference for a, b in pairs for difference in differences(a, b)]
