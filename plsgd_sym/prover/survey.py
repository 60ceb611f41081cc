"""What occurs in a goal, once its recurrences and definitions are followed one step: where facts should be sought."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress

from plsgd_sym.kernel import Rejected
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Expr, Fn, Given, Node, Var
from plsgd_sym.terms.walk import bound_by, children, free, is_integer, is_vector, symbol


def index_roles(node: Node) -> Iterator[tuple[Hashable, Expr]]:
    """The naturals directly below a node, each with the part that it plays."""
    match node:
        case Var() | Fn():
            yield from (((symbol(node), place), index) for place, index in enumerate(node.index) if is_integer(index))
        case t.Past():
            yield "step", node.step
        case t.Big():
            yield "limit", node.high
        case t.Pow(exponent=exponent) if not isinstance(exponent, t.Num):
            yield "exponent", exponent


class Survey:
    """Each collection is a dictionary, to keep the order in which things were met."""

    def __init__(self, frame: SearchFrame, trees: Iterable[Node], running: Var | None = None) -> None:
        self.frame = frame
        # Inside a sum, its variable; ranges that do not depend on it belong to the survey outside.
        self.running = running
        # How many of a statement's indices may fall outside the goal's, beyond the fewest possible.
        self.slack = 0
        self.nodes: dict[Node, None] = {}
        # The author's name for each vector, by its normal form.
        self.names: dict[Expr, Expr] = {}
        self.values: dict[Fn, dict[Expr, None]] = defaultdict(dict)
        self.gradients: dict[Fn, dict[Expr, None]] = defaultdict(dict)
        self.arguments: dict[Expr, None] = {}
        # Vector variables that the goal itself shows.
        self.variables: dict[Expr, None] = {}
        self.indices: dict[Hashable, dict[Expr, None]] = defaultdict(dict)
        self.givens: dict[Given, None] = {}
        self.ranges: list[t.Big] = []
        self.trees: list[Node] = []
        self.add(trees)

    def add(self, trees: Iterable[Node]) -> None:
        for tree in trees:
            with suppress(Rejected):
                self.trees.append(self.frame.expand(tree))
                for abbreviation in sorted(free(tree) - free(self.trees[-1]), key=repr):
                    if is_vector(abbreviation) and free(abbreviation) <= free(tree) and isinstance(abbreviation, Var):
                        self.name(abbreviation)
                self._visit(self.trees[-1], frozenset(), True)

    def name(self, vector: Expr) -> Expr:
        return self.names.setdefault(self.frame.value(vector).tree, vector)

    def of_type(self, *kinds: type[t.N]) -> list[t.N]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    @property
    def functions(self) -> list[Fn]:
        return list(dict.fromkeys([*self.values, *self.gradients]))

    def _visit(self, node: Node, bound: frozenset[Var], shown: bool) -> None:
        if shown and isinstance(node, Var) and node in self.nodes and is_vector(node):
            self.variables[self.name(node)] = None
        if node in self.nodes or isinstance(node, t.Num) or len(self.nodes) > tuning.MOST_SURVEYED_NODES:
            return
        if isinstance(node, t.Expect) and not any(free(item) & bound for item in node.given):
            self.givens[node.given] = None
        closed = not free(node) & bound
        if closed:
            self.nodes[node] = None
            self._note(node, shown)
        elif isinstance(node, t.Big) or (isinstance(node, Var) and len(node.index) > 1):
            # Under a sum over one of its indices, a term still has the others, and a sum its limit.
            for role, index in (x for x in index_roles(node) if free(x[1]).isdisjoint(bound)):
                self.indices[role][self.frame.scalar(index).tree] = None
        for child in children(node):
            self._visit(child, bound | frozenset(bound_by(node)), shown)
        if closed and (inner := self._unfolded(node)) is not None:
            self._visit(inner, bound, False)

    def _note(self, node: Node, shown: bool) -> None:
        for role, index in index_roles(node):
            self.indices[role][self.frame.scalar(index).tree] = None
        match node:
            case Var() if is_vector(node):
                name = self.name(node)
                if shown:
                    self.variables[name] = None
            case t.Apply(fn, arg) | t.Grad(fn, arg):
                self.arguments[self.name(arg)] = None
                (self.values if isinstance(node, t.Apply) else self.gradients)[fn][self.name(arg)] = None
            case t.MapApply(fn, arg):
                self.arguments[self.name(arg)] = None
                self.values[fn][self.name(arg)] = None
            case t.Mul(matrix, arg) if matrix.sort is t.Sort.MATRIX and is_vector(arg):
                self.arguments[self.name(arg)] = None
            case t.Inf(fn) | t.Prox(fn):
                self.values[fn].update({})
            case t.Big() if self.running is None or self.running in free(node):
                self.ranges.append(node)

    def _unfolded(self, node: Node) -> Node | None:
        if isinstance(node, Var | t.Apply | t.MapApply | t.Grad | t.Inf):
            return self.frame.unfolding(node) or self.frame.unfolding(self.frame.canonical(node))
        return None
