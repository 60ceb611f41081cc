"""A place in a proof: the hypotheses, the local assumptions, and the questions that a normal form may ask there."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import Self

from plsgd_sym.kernel.algebra import Scalar, Value, Vector
from plsgd_sym.kernel.polynomials import atom
from plsgd_sym.kernel.rules import Rejected, Undefined, insist
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import Meaningless, conditions
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Expr, Given, N, Node, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import (
    Symbol,
    bound_by,
    children,
    fits,
    free,
    fresh,
    kinds,
    map_children,
    substitute,
    subtrees,
    symbol,
    symbols,
)

# Each local assumption, and whether it is known to hold on every path rather than on this one.
Assumed = tuple[tuple[Prop, bool], ...]


class Frame(ABC):
    def __init__(self, taken: frozenset[Symbol]) -> None:
        """`taken` are the symbols of the hypotheses."""
        self.root: Self = self  # type: ignore[assignment]
        self.taken = taken
        self.parent: Self | None = None
        self.assumed: Assumed = ()
        self._enter()

    def _enter(self) -> None:
        """Starts what is worked out in this frame alone."""
        self._children: dict[tuple[Prop, bool], Self] = {}
        self._everywhere: Self | None = None if self.parent else self.root

    # ---- What the kernel reads from the notes, and the prover guesses ----

    @abstractmethod
    def value(self, expr: Expr) -> Value:
        """The normal form of a term that is defined here."""

    @abstractmethod
    def holds(self, statement: Prop) -> bool:
        """Whether a statement, which is defined here, is established."""

    @abstractmethod
    def has_sign(self, value: Scalar, op: t.Op) -> bool:
        """Whether `value op 0` is established."""

    @abstractmethod
    def unfolding(self, term: Expr) -> Expr | None:
        """A term that equals this canonical one, and is to stand for it."""

    @abstractmethod
    def cite(self, hypothesis: Hypothesis) -> bool:
        """Whether it is in force. The proof then rests on it."""

    # ---- Local assumptions ----

    def assume(self, statement: Prop, surely: bool = False) -> Self:
        if (child := self._children.get((statement, surely))) is None:
            child = self._children[statement, surely] = copy(self)
            child.parent, child.assumed = self, (*self.assumed, (statement, surely))
            child.taken = self.taken | symbols(statement)
            child._enter()
        return child

    def having(self, fact: Prop) -> Self:
        """With a fact that was proved here."""
        return self.assume(fact, surely=self.everywhere is self)

    def unused(self, var: Var, *nodes: Node) -> Var:
        """A variable like `var` about which nothing is known, and which is not free in `nodes`."""
        return fresh(var, self.taken.union(*map(symbols, nodes)))

    def binding(self, var: Var) -> Self:
        """`var` must be unused. It stands for any one value, and so is not random."""
        return self.assume(t.Known(var))

    def within(self, var: Var, low: Expr, high: Expr) -> Self:
        return self.binding(var).assume(Rel(">=", var, low)).assume(Rel("<=", var, high))

    def introduce(self, statement: t.Forall | t.Implies) -> tuple[Self, Prop]:
        """What it takes to show a statement: its body at an arbitrary value, or its conclusion under its premise."""
        if isinstance(statement, t.Implies):
            return self.assume(statement.premise), statement.conclusion
        var = self.unused(statement.var, statement)
        return self.binding(var), substitute(statement.body, {statement.var: var})

    @property
    def everywhere(self) -> Self:
        """Without the assumptions that hold on some paths only. Expectations are taken there."""
        if self._everywhere is None:
            assert self.parent
            outer, (statement, surely) = self.parent.everywhere, self.assumed[-1]
            self._everywhere = outer.assume(statement, surely) if surely or outer.known(statement) else outer
        return self._everywhere

    # ---- Normal forms ----

    def scalar(self, expr: Expr) -> Scalar:
        if isinstance(found := self.value(expr), Scalar):
            return found
        raise Rejected("a vector stands where a number should")

    def vector(self, expr: Expr) -> Vector:
        if isinstance(found := self.value(expr), Vector):
            return found
        raise Rejected("a number stands where a vector should")

    def atom(self, term: Expr) -> Value:
        """The value of a canonical term that the algebra does not look into."""
        if (other := self.unfolding(term)) is not None and (found := self.value(other)):
            return found
        if term.sort in t.SCALARS:
            return Scalar.of(0 if other else atom(term))
        return Vector({}, term.sort) if other else Vector.of(term)

    def canonical(self, node: N) -> N:
        """`node`, which binds nothing, with its arguments and indices in normal form. A draw keeps its name."""
        if isinstance(node, t.AllBut):
            return replace(node, draw=self.canonical(node.draw))
        return map_children(node, lambda x: self.value(x).tree if isinstance(x, Expr) else self.canonical(x))

    def same(self, a: Node, b: Node) -> bool:
        """Whether two trees, both defined, mean the same."""
        if a == b:
            return True
        if isinstance(a, t.Law) and self.everywhere is not self:
            return self.everywhere.same(a, b)
        match a, b:
            case Var(), Var() if symbol(a) == symbol(b) and self.canonical(a) == self.canonical(b):
                return True
            case Expr(), Expr():
                return not t.unlike(a, b) and not self.value(a - b)
            case Rel(), Rel():
                (ours, op), (theirs, other) = oriented(a), oriented(b)
                return op == other and (self.same(ours, theirs) or (op in ("=", "!=") and self.same(ours, -theirs)))
            case t.Implies(), t.Implies():
                return self.same(a.premise, b.premise) and self.assume(a.premise).same(a.conclusion, b.conclusion)
            case t.Forall(), t.Forall() if a.var.sort is b.var.sort:
                var = self.unused(a.var, a, b)
                return self.binding(var).same(*(substitute(x.body, {x.var: var}) for x in (a, b)))
            case t.Known(), t.Known():
                return len(a.given) == len(b.given) and all(map(self.same, children(a), children(b)))
            case t.Drawn(), t.Drawn():
                return (
                    a.chances == b.chances
                    and self.same(t.AllBut(a.draw), t.AllBut(b.draw))
                    and self.same(a.step, b.step)
                )
        is_plain = isinstance(
            a, t.Fn | t.Past | t.AllBut | t.Member | t.InClass | t.Minimizes | t.Supports | t.Distributed
        )
        return is_plain and type(a) is type(b) and self.canonical(a) == self.canonical(b)

    # ---- Side conditions, chance and instances ----

    def require_defined(self, node: Node) -> None:
        self._require(_conditions(node), node)
        self._require_on_every_path(node)

    def is_defined(self, node: Node) -> bool:
        try:
            self.require_defined(node)
        except Rejected:
            return False
        return True

    def _require(self, needed: Iterable[Prop], node: Node) -> None:
        place = self.everywhere if self.parent and is_about_all_paths(node) else self
        for condition in needed:
            if not place.holds(condition):
                raise Undefined(condition)

    def _require_on_every_path(self, node: Node) -> None:
        """A premise or a limit that is random excuses nothing under an expectation."""
        if not _has_guards(node) or not is_about_all_paths(node) or not _conditions(node):
            return
        here, guards = self.everywhere, list[Node]()
        inner: Node
        match node:
            case t.Implies():
                (inside, inner), guards = here.introduce(node), [node.premise]
            case t.Big(var=var, body=body) | t.Forall(var, body) | t.InfOver(var, body) | t.Independent(var, body):
                new = here.unused(var, node)
                inside, inner = here.binding(new), substitute(body, {var: new})
                if isinstance(node, t.Big):
                    inside, guards = here.within(new, node.low, node.high), [node.low, node.high]
            case _:
                for child in children(node):
                    here._require_on_every_path(child)
                return
        for outside in (*guards, *getattr(node, "given", ())):
            here._require_on_every_path(outside)
        if is_about_all_paths(inner) and _conditions(inner) and not all(map(here.known, guards)):
            inside.require_defined(inner)
        else:
            inside._require_on_every_path(inner)

    def known(self, node: Node, given: Given = ()) -> bool:
        """Whether it is a function of what is given. Of a symbol, only the hypotheses can tell."""
        here = self.everywhere
        if node in given or isinstance(node, t.Law):
            return True
        match node:
            case Var() | t.Fn() | t.Past() | t.AllBut():
                return here.holds(t.Known(node)) or (bool(given) and here.holds(t.Known(node, given)))
            case t.Expect():
                return all(here.known(item, given) for item in node.given)
            case t.Big():
                var = here.unused(node.var, node, *given)
                inside, body = here.within(var, node.low, node.high), substitute(node.body, {node.var: var})
                return here.known(node.low, given) and here.known(node.high, given) and inside.known(body, given)
            case t.Forall() | t.InfOver():
                var = here.unused(node.var, node, *given)
                return here.binding(var).known(substitute(node.body, {node.var: var}), given)
        return not isinstance(node, t.Opaque | t.OpaqueProp) and all(here.known(x, given) for x in children(node))

    def instantiate(self, statement: N, values: Mapping[Var, Expr]) -> N:
        """What holds for all values of some variables holds at terms, unless it would average over their chance."""
        for var, term in values.items():
            insist(not var.index and fits(var, term), f"{var.name} is given a value of another sort")
            self.require_defined(term)
            if var.sort is Sort.NATURAL:
                self.require_defined(Var(var.name, var.sort, (term,)))
        insist(not self.averages_over(statement, values), "a point depends on a draw that is averaged over")
        instance = substitute(statement, values)
        # `b^a` asks more of b than `b^1` does. Under an expectation, no guard excuses that.
        if is_about_all_paths(statement):
            powers = (
                x for x in subtrees(statement) if isinstance(x, t.Pow) and not free(x.exponent).isdisjoint(values)
            )
            # The instance may have the same condition for another term, outside the expectation.
            asks_less = any(_lost(x, values) for x in powers)
            needed = [substitute(x, values) for x in _conditions(statement)] if asks_less else _lost(statement, values)
            self._require(map(_unguarded, needed), statement)
        else:
            self._require(_lost(statement, values), statement)
        return instance

    def averages_over(self, statement: Node, values: Mapping[Var, Expr]) -> bool:
        """`E[f_i(x)]` at `x_k` is not `E[f_i(x_k)]`, unless `x_k` is known to that expectation."""
        if not is_about_all_paths(statement):
            return False
        bound = _bound_within(statement)
        for part in _about_all_paths_within(statement):
            what = t.Expect(t.ZERO, part.given if isinstance(part, t.Expect) else ())
            for var in (var for var in values if var in free(part)):
                is_apart = var not in free(what) and bound.isdisjoint(symbols(what))
                if not self.known(values[var], self.conditioning(substitute(what, values).given) if is_apart else ()):
                    return True
        return False

    def conditioning(self, given: Given) -> Given:
        """What is given, in normal form and without what is not random."""
        here = self.everywhere
        items = {here.value(x).tree if isinstance(x, Expr) else here.canonical(x) for x in given}
        return tuple(x for x in sorted(items, key=repr) if not here.known(x))


def _conditions(node: Node) -> tuple[Prop, ...]:
    try:
        return conditions(node)
    except Meaningless as error:
        raise Rejected(str(error)) from None


def _lost(node: Node, values: Mapping[Var, Expr]) -> list[Prop]:
    """Its side conditions at these values, which its instance does not have."""
    instances = (substitute(x, values) for x in _conditions(node))
    return [x for x in instances if x not in _conditions(substitute(node, values))]


@kept
def is_about_all_paths(node: Node) -> bool:
    return any(issubclass(kind, t.Expect | t.Law) for kind in kinds(node))


@kept
def _bound_within(node: Node) -> frozenset[Symbol]:
    return frozenset(symbol(var) for part in subtrees(node) for var in bound_by(part))


@kept
def _about_all_paths_within(node: Node) -> tuple[Node, ...]:
    return tuple(x for x in subtrees(node) if isinstance(x, t.Expect | t.Law))


def _has_guards(node: Node) -> bool:
    return t.Implies in kinds(node) or t.Big in kinds(node)


def _unguarded(condition: Prop) -> Prop:
    if isinstance(condition, t.Forall):
        return t.Forall(condition.var, _unguarded(condition.body))
    return _unguarded(condition.conclusion) if isinstance(condition, t.Implies) else condition


def oriented(relation: Prop) -> tuple[Expr, t.Op]:
    """A relation as `expression op 0`, where op is never `<` or `<=`."""
    match relation:
        case Rel("<" | "<=" as op, left, right):
            return t.Sub(right, left), ">" if op == "<" else ">="
        case Rel(op, left, right):
            return t.Sub(left, right), op
    raise Rejected("an equation or inequality is needed")
