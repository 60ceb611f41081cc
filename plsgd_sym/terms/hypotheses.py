"""What is assumed. A claim's context is a tuple of these; `span` is the directive or formula that one came from.

`forall` lists the variables that a hypothesis binds; every other symbol in it is fixed. It holds wherever its terms
exist, and grants nothing else: that a denominator is not zero takes a hypothesis of its own.
"""

from collections.abc import Sequence
from dataclasses import field
from typing import ClassVar, Literal

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.lazy import lazy
from plsgd_sym.terms.tree import Apply, Expr, Fn, MapApply, Node, Prop, Var, node

CONVEX_SET = "closed convex set"


@node
class Hypothesis(Node):
    forall: tuple[Var, ...]
    # Not written anywhere, but presupposed by notation or convention: `\nabla f`, a denominator, what is random.
    implicit: bool = field(default=False, kw_only=True)
    # Read from the document's prose, and not stated by a directive.
    guessed: bool = field(default=False, kw_only=True)

    @property
    def says(self) -> Prop | None:
        """What the kernel may use of it, for each value of `forall`."""
        return None

    @lazy
    def closed(self) -> Prop | None:
        return self.says and for_all(self.forall, self.says)

    def fault(self) -> str:
        return next(filter(None, map(t.unbindable, self.forall)), "") or super().fault()


@node
class Declaration(Hypothesis):
    """Gives a sort and nothing else. "Positive" is a separate `Assumption`."""

    symbol: Var | Fn
    kind: Literal["variable", "function", "map", "closed convex set", "set"] = "variable"

    @lazy
    def says(self) -> Prop | None:
        return t.InClass(self.symbol, self.kind) if isinstance(self.symbol, Fn) and self.kind == CONVEX_SET else None


@node
class Definition(Hypothesis):
    """`κ = L/μ`, `V_k = ...`, `x_{k+1} = ...`, `x_0 = ...` or `f(x) = ...`; `forall` has the k or the x."""

    target: Var | Apply | MapApply
    value: Expr
    # Its range, as in `k ≥ 1`.
    where: tuple[Prop, ...] = ()

    signature: ClassVar = {"target": t.ANY_SORT, "value": t.ANY_SORT}

    def _mismatch(self) -> str:
        return t.unlike(self.target, self.value)

    @lazy
    def says(self) -> Prop:
        return implication(self.where, t.Rel("=", self.target, self.value))

    @property
    def named(self) -> Var | Fn:
        return self.target if isinstance(self.target, Var) else self.target.fn


@node
class Assumption(Hypothesis):
    statement: Prop

    @property
    def says(self) -> Prop:
        return self.statement


@node
class Property(Hypothesis):
    """`each f_i is ...` binds i, for every natural."""

    fn: Fn
    kind: str
    constant: Expr | None = None

    signature: ClassVar = {"constant": t.SCALARS}

    @lazy
    def says(self) -> Prop:
        return t.InClass(self.fn, self.kind, self.constant)


@node
class Minimizer(Hypothesis):
    point: Var
    fn: Fn
    over: Fn | None = None

    signature: ClassVar = {"point": t.VECTORS}

    @lazy
    def says(self) -> Prop:
        return t.Minimizes(self.point, self.fn, self.over)


@node
class Subgradient(Hypothesis):
    vector: Var
    fn: Fn
    at: Expr

    signature: ClassVar = {"vector": t.VECTORS, "at": t.VECTORS}

    @lazy
    def says(self) -> Prop:
        return t.Supports(self.vector, self.fn, self.at)


@node
class Uniform(Hypothesis):
    """Independent of the other draws, and of the past of its step, which is its first index or else 0."""

    draw: Var
    low: Expr
    high: Expr

    signature: ClassVar = {"draw": t.SCALARS, "low": t.SCALARS, "high": t.SCALARS}

    @lazy
    def says(self) -> Prop:
        return t.Drawn(self.draw, self.draw.index[0] if self.draw.index else t.ZERO, equal_chances(self.low, self.high))


@node
class Random(Hypothesis):
    """A random vector or real, drawn at the step of its first index, and independent of nothing."""

    symbol: Var


Context = tuple[Hypothesis, ...]
# No document can write this letter.
OUTCOME = Var(r"\imath_{0}", t.Sort.NATURAL)
START = t.Past(t.ZERO)
SURE_START = t.Known(START)


def equal_chances(low: Expr, high: Expr) -> t.Big:
    return t.Big("sum", OUTCOME, low, high, t.ONE / (high if low == t.ONE else high - low + 1))


def coin_chances(chance: Expr) -> t.Big:
    """1 with this probability, and else 0."""
    return t.Big("sum", OUTCOME, t.ZERO, t.ONE, t.Cases(t.Rel("=", OUTCOME, t.ONE), chance, t.ONE - chance))


def implication(premises: Sequence[Prop], conclusion: Prop) -> Prop:
    for premise in reversed(premises):
        conclusion = t.Implies(premise, conclusion)
    return conclusion


def for_all(variables: Sequence[Var], statement: Prop) -> Prop:
    for var in reversed(variables):
        statement = t.Forall(var, statement)
    return statement


def unguarded(statement: Prop) -> tuple[list[Prop], Prop]:
    """The premises of a chain of implications, and its conclusion."""
    premises = []
    while isinstance(statement, t.Implies):
        premises.append(statement.premise)
        statement = statement.conclusion
    return premises, statement
