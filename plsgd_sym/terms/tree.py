"""The typed tree that both judges read.

Nodes are immutable, and each is checked against its signature as it is built. Two are equal when their positional
fields are: keyword-only fields (spans, spelling) record how the author wrote a node, never what it means.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, ClassVar, Literal, TypeVar, dataclass_transform, get_args

from plsgd_sym.terms.lazy import lazy
from plsgd_sym.terms.span import Span

N = TypeVar("N", bound="Node")


class Sort(StrEnum):
    NATURAL = "natural"
    REAL = "real"
    VECTOR = "vector"
    MATRIX = "matrix"


Sorts = frozenset[Sort]
SCALARS: Sorts = frozenset({Sort.NATURAL, Sort.REAL})
VECTORS: Sorts = frozenset({Sort.VECTOR})
MATRICES: Sorts = frozenset({Sort.MATRIX})
ARRAYS, ANY_SORT = VECTORS | MATRICES, frozenset(Sort)
_DRAFTING = ContextVar("drafting", default=False)
# Nodes by the identities of their parts. Each keeps its parts alive, so no other object can take such an identity.
Made = dict[tuple[object, ...], Any]
_MADE: ContextVar[Made | None] = ContextVar("made", default=None)
shared_nodes, is_drafting = _MADE.get, _DRAFTING.get


class IllSorted(TypeError):
    """A node's operands do not fit its signature."""


@contextmanager
def drafting() -> Iterator[None]:
    """Lets the parser build trees whose sorts are still guesses. No judge accepts one that is ill-sorted."""
    token = _DRAFTING.set(True)
    try:
        yield
    finally:
        _DRAFTING.reset(token)


@contextmanager
def sharing(made: Made | None) -> Iterator[None]:
    """A node that is built again from the very same parts is the same object, with all that is kept on it."""
    token = _MADE.set(made)
    try:
        yield
    finally:
        _MADE.reset(token)


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    __match_args__: ClassVar[tuple[str, ...]]
    # For each field that holds terms, the sorts that they may have.
    signature: ClassVar[Mapping[str, Sorts]] = {}

    # Set only where that stretch of the source is this node's text and nothing else, without enclosing brackets.
    span: Span | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if (fault := self.fault()) and not is_drafting():
            raise IllSorted(fault)

    def fault(self) -> str:
        """Why its own operands do not fit, if they do not."""
        for name, sorts in self.signature.items():
            value = self.__dict__[name]
            for operand in value if type(value) is tuple else () if value is None else (value,):
                if not isinstance(operand, Expr) or operand.sort not in sorts:
                    return f"the {name} of {type(self).__name__} cannot be a {getattr(operand, 'sort', 'non-term')}"
        return self._mismatch()

    def _mismatch(self) -> str:
        """What the signature cannot say: how the operands must go together."""
        return ""

    @lazy
    def key(self) -> str:
        """An injective spelling of the node's meaning."""
        parts = [self.__dict__[name] for name in self.__match_args__]
        return f"{type(self).__name__}({','.join([x.key if isinstance(x, Node) else _spell(x) for x in parts])})"

    def __repr__(self) -> str:
        return self.key

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Node) and self.key == other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    def __getstate__(self) -> dict[str, object]:
        return {name: self.__dict__[name] for name in self.__dataclass_fields__ if name in self.__dict__}

    def __reduce__(self) -> tuple[object, ...]:
        return _blank, (type(self),), self.__getstate__()


def _blank(kind: type[N]) -> N:
    return object.__new__(kind)


def _spell(value: object) -> str:
    return str(value) if type(value) in (Fraction, Sort) else repr(value)


NODE_TYPES: dict[str, type[Node]] = {}


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(cls: type[N]) -> type[N]:
    NODE_TYPES[cls.__name__] = cls
    dataclass(frozen=True, eq=False, repr=False)(cls)
    # It is filled as it is made, so that one that is shared is not filled again.
    cls.__new__, cls.__init__ = _constructor(cls, cls.__init__), object.__init__  # type: ignore[method-assign, assignment]
    return cls


def _constructor(own: type[N], fill: Callable[..., None]) -> Callable[..., N]:
    def construct(kind: type[N], /, *parts: Any, **named: Any) -> N:
        if kind is not own:
            # A subclass has an `__init__` of its own.
            return object.__new__(kind)
        if (made := shared_nodes()) is None or named or is_drafting():
            fill(built := object.__new__(kind), *parts, **named)
            return built
        if len(parts) == 2 and type(parts[1]) is not tuple and type(parts[0]) is not str:
            recipe: tuple[object, ...] = kind, id(parts[0]), id(parts[1])
        else:
            recipe = kind, *[x if type(x) is str else tuple(map(id, x)) if type(x) is tuple else id(x) for x in parts]
        found: N | None = made.get(recipe)
        if found is None:
            fill(found := object.__new__(kind), *parts)
            made[recipe] = found
        return found

    return construct


# Prose with formulas in it, which each output typesets in its own way.
Text = tuple[str | Node, ...]
IndexStyle = Literal["_", "^", "^()", "^[]"]


class Expr(Node):
    """A term. The arithmetic operators build trees, and simplify nothing."""

    @lazy
    def sort(self) -> Sort:
        """Natural only where its form alone makes it so."""
        return self._sort()

    def _sort(self) -> Sort:
        return Sort.REAL

    def __add__(self, other: Expr | int) -> Expr:
        return Add(self, _as_expr(other))

    def __sub__(self, other: Expr | int) -> Expr:
        return Sub(self, _as_expr(other))

    def __mul__(self, other: Expr) -> Expr:
        return Mul(self, other)

    def __truediv__(self, other: Expr | int) -> Expr:
        return Div(self, _as_expr(other))

    def __neg__(self) -> Expr:
        return Neg(self)


def _signed(sort: Sort) -> Sort:
    return Sort.REAL if sort is Sort.NATURAL else sort


def _joint(left: Expr, right: Expr) -> Sort:
    if left.sort is right.sort or left.sort in ARRAYS:
        return left.sort
    return _signed(right.sort)


def unlike(left: Expr, right: Expr) -> str:
    """The numeral 0 is of any sort."""
    if _signed(left.sort) is _signed(right.sort) or ZERO in (left, right):
        return ""
    return f"a {_signed(left.sort)} and a {_signed(right.sort)} stand where both must be alike"


# ---- Symbols. One is identified by its name, in canonical TeX (`\bar{x}`, `x^*`), and its number of indices. ----


@node
class Num(Expr):
    value: Fraction

    def _sort(self) -> Sort:
        return Sort.NATURAL if self.value.denominator == 1 and self.value >= 0 else Sort.REAL


@node
class ZeroVector(Expr):
    def _sort(self) -> Sort:
        return Sort.VECTOR


@node
class Identity(Expr):
    def _sort(self) -> Sort:
        return Sort.MATRIX


@node
class Var(Expr):
    """A variable, a term of a sequence, or a draw. An index that counts steps comes first, wherever it is written."""

    name: str
    sort: Sort = field()
    index: tuple[Expr, ...] = ()
    style: IndexStyle = field(default="_", kw_only=True)
    # Where the author writes the first index: at 1 in `g_i^k`.
    step_at: int = field(default=0, kw_only=True)

    signature: ClassVar = {"index": SCALARS}


@node
class Fn(Node):
    """A function, map or set by name: `f`, or a member `f_i` of a family.

    Arguments after the first are indices too, so that `f(·, z)` is a function in its own right.
    """

    name: str
    index: tuple[Expr, ...] = ()
    style: IndexStyle = field(default="_", kw_only=True)
    # The separator before each of the last indices that is written as an argument: ";" in `f(x; ξ)`.
    separators: str = field(default="", kw_only=True)

    signature: ClassVar = {"index": ANY_SORT}


# ---- Arithmetic ----


class _Alike(Expr):
    left: Expr
    right: Expr
    signature: ClassVar = {"left": ANY_SORT, "right": ANY_SORT}

    def _mismatch(self) -> str:
        return "" if self.left.sort is self.right.sort else unlike(self.left, self.right)


@node
class Add(_Alike):
    left: Expr
    right: Expr

    def _sort(self) -> Sort:
        return _joint(self.left, self.right)


@node
class Sub(_Alike):
    left: Expr
    right: Expr

    def _sort(self) -> Sort:
        return _signed(_joint(self.left, self.right))


@node
class Neg(Expr):
    arg: Expr

    signature: ClassVar = {"arg": ANY_SORT}

    def _sort(self) -> Sort:
        return _signed(self.arg.sort)


@node
class Mul(Expr):
    """A scalar times anything, or a matrix times a matrix or a vector."""

    left: Expr
    right: Expr

    signature: ClassVar = {"left": ANY_SORT, "right": ANY_SORT}

    def _sort(self) -> Sort:
        return _joint(self.right, self.left)

    def _mismatch(self) -> str:
        return "a vector multiplies more than a scalar" * (self.left.sort is Sort.VECTOR and self.right.sort in ARRAYS)


@node
class Div(Expr):
    left: Expr
    right: Expr

    signature: ClassVar = {"left": ANY_SORT, "right": SCALARS}

    def _sort(self) -> Sort:
        return _signed(self.left.sort)


@node
class Pow(Expr):
    base: Expr
    exponent: Expr

    signature: ClassVar = {"base": SCALARS | MATRICES, "exponent": SCALARS}

    def _sort(self) -> Sort:
        return Sort.REAL if self.base.sort is Sort.VECTOR else _joint(self.base, self.exponent)


@node
class Call(Expr):
    """A standard scalar function."""

    name: Literal["sqrt", "exp", "log", "min", "max"]
    args: tuple[Expr, ...]

    signature: ClassVar = {"args": SCALARS}

    def _mismatch(self) -> str:
        is_unary = self.name in ("sqrt", "exp", "log") and len(self.args) == 1
        return "" if is_unary or (self.name in ("min", "max") and self.args) else f"{self.name} has no such arguments"


@node
class Cases(Expr):
    """Both branches must be defined, whichever is taken."""

    test: Rel
    then: Expr
    otherwise: Expr

    signature: ClassVar = {"then": ANY_SORT, "otherwise": ANY_SORT}

    def _sort(self) -> Sort:
        return _joint(self.then, self.otherwise)

    def _mismatch(self) -> str:
        is_test = isinstance(self.test, Rel) and Sort.MATRIX not in (self.test.left.sort, self.test.right.sort)
        return unlike(self.then, self.otherwise) if is_test else "a case is chosen by a relation"


# ---- Linear algebra ----


@node
class Inner(Expr):
    """The Euclidean inner product; of matrices, that of Frobenius."""

    left: Expr
    right: Expr
    transposed: bool = field(default=False, kw_only=True)

    signature: ClassVar = {"left": ARRAYS, "right": ARRAYS}

    def _mismatch(self) -> str:
        return unlike(self.left, self.right)


@node
class Norm(Expr):
    """The norm that goes with `Inner`, or the absolute value of a scalar."""

    arg: Expr
    single_bars: bool = field(default=False, kw_only=True)
    frobenius: bool = field(default=False, kw_only=True)

    signature: ClassVar = {"arg": ANY_SORT}


# "any" is a norm of which nothing else is known, and "*" its dual. "op" is the spectral norm of a matrix.
NormKind = Literal["any", "*", "1", "∞", "op"]


@node
class OtherNorm(Expr):
    kind: NormKind
    arg: Expr

    signature: ClassVar = {"arg": ARRAYS}

    def _mismatch(self) -> str:
        fits = self.kind in get_args(NormKind) and (self.kind == "op") == (self.arg.sort is Sort.MATRIX)
        return "" if fits else f"no {self.arg.sort} has this norm"


OperationName = Literal["transpose", "trace", "outer", "weighted norm", "least eigenvalue", "largest eigenvalue"]
# The sorts of the arguments, and of the value. Eigenvalues are the ends of the quadratic form on the unit sphere.
OPERATIONS: Mapping[OperationName, tuple[tuple[Sort, ...], Sort]] = {
    "transpose": ((Sort.MATRIX,), Sort.MATRIX),
    "trace": ((Sort.MATRIX,), Sort.REAL),
    "outer": ((Sort.VECTOR, Sort.VECTOR), Sort.MATRIX),
    "weighted norm": ((Sort.VECTOR, Sort.MATRIX), Sort.REAL),
    "least eigenvalue": ((Sort.MATRIX,), Sort.REAL),
    "largest eigenvalue": ((Sort.MATRIX,), Sort.REAL),
}


@node
class Operation(Expr):
    name: OperationName
    args: tuple[Expr, ...]

    signature: ClassVar = {"args": ARRAYS}

    def _sort(self) -> Sort:
        return OPERATIONS[self.name][1]

    def _mismatch(self) -> str:
        fits = self.name in OPERATIONS and tuple(arg.sort for arg in self.args) == OPERATIONS[self.name][0]
        return "" if fits else f"the arguments of {self.name} have the wrong sorts"


# ---- Functions and maps ----


@node
class Apply(Expr):
    """The value of a real-valued function."""

    fn: Fn
    arg: Expr

    signature: ClassVar = {"arg": ANY_SORT}


@node
class MapApply(Expr):
    """The value of a map to vectors or to matrices."""

    fn: Fn
    arg: Expr
    sort: Sort = field(default=Sort.VECTOR)

    signature: ClassVar = {"arg": ANY_SORT}

    def _mismatch(self) -> str:
        return "" if self.sort in ARRAYS else "a map has vectors or matrices as its values"


class _OfPoint(Expr):
    signature: ClassVar = {"arg": VECTORS}

    def _sort(self) -> Sort:
        return Sort.VECTOR


@node
class Grad(_OfPoint):
    fn: Fn
    arg: Expr


@node
class Jacobian(_OfPoint):
    """Of a map; or of the gradient of a function, which is its Hessian."""

    fn: Fn
    of_gradient: bool
    arg: Expr

    def _sort(self) -> Sort:
        return Sort.MATRIX


@node
class Proj(_OfPoint):
    onto: Fn
    arg: Expr


@node
class Prox(_OfPoint):
    fn: Fn
    step: Expr
    arg: Expr

    signature: ClassVar = {"step": SCALARS, "arg": VECTORS}


@node
class Inf(Expr):
    """`\\inf f`, also written `f^*`."""

    fn: Fn
    starred: bool = field(default=False, kw_only=True)


# ---- Binders: `var` is bound in `body` alone. A bound variable is never random. ----


def unbindable(var: Var, sorts: Sorts = ANY_SORT) -> str:
    return "" if isinstance(var, Var) and not var.index and var.sort in sorts else "this cannot be a bound variable"


@node
class Big(Expr):
    """A sum, product, minimum or maximum over the naturals from `low` to `high`."""

    op: Literal["sum", "prod", "min", "max"]
    var: Var
    low: Expr
    high: Expr
    body: Expr

    signature: ClassVar = {"low": SCALARS, "high": SCALARS, "body": ANY_SORT}

    def _sort(self) -> Sort:
        return _signed(self.body.sort)

    def _mismatch(self) -> str:
        if self.op != "sum" and (self.body.sort in ARRAYS or self.op not in ("prod", "min", "max")):
            return f"no {self.op} is taken of a {self.body.sort}"
        return unbindable(self.var, frozenset({Sort.NATURAL}))


@node
class InfOver(Expr):
    """The infimum over all vectors."""

    var: Var
    body: Expr

    signature: ClassVar = {"body": SCALARS}

    def _mismatch(self) -> str:
        return unbindable(self.var, VECTORS)


# ---- Chance ----


@node
class Past(Node):
    """Everything drawn before a step."""

    step: Expr

    signature: ClassVar = {"step": SCALARS}


@node
class AllBut(Node):
    """Everything that a draw is independent of. Given that, an expectation averages over the one draw."""

    draw: Var

    signature: ClassVar = {"draw": ANY_SORT}

    def _mismatch(self) -> str:
        return "" if isinstance(self.draw, Var) else "only a symbol is drawn"


Given = tuple[Past | AllBut | Expr, ...]


def _not_given(given: Given) -> str:
    return "" if all(isinstance(item, Past | AllBut | Expr) for item in given) else "this cannot be given"


@node
class Expect(Expr):
    """`E[body]` with nothing given, `E_k[body]`, `E_{i_k}[body]`, or `E[body | x_k]`."""

    body: Expr
    given: Given = ()

    signature: ClassVar = {"body": ANY_SORT}

    def _sort(self) -> Sort:
        return _signed(self.body.sort)

    def _mismatch(self) -> str:
        return _not_given(self.given)


# ---- Mathematics without a theory here; `what` names it ("an integral") ----


@node
class Uninterpreted(Expr):
    """Some function of its `parts`, which stand in the TeX as `#0`, `#1` and so on. It equals itself, and cancels."""

    template: str
    sort: Sort = field()
    parts: tuple[Expr | Fn, ...] = ()
    what: str = field(default="", kw_only=True)

    def _mismatch(self) -> str:
        return "" if all(isinstance(part, Expr | Fn) for part in self.parts) else "a part is no term"


# What a geometric series is where it does not converge. It is the other branch beside its closed form.
SERIES = "a series"


@node
class Opaque(Expr):
    """What need not even equal itself, such as `O(1)` or dots. No judge accepts it."""

    tex: str
    what: str
    sort: Sort = field(default=Sort.REAL)


# ---- Propositions. One with random terms holds almost surely. ----


class Prop(Node):
    """What a claim or hypothesis says."""


Op = Literal["=", "<=", "<", ">=", ">", "!="]
OPPOSITE: Mapping[Op, Op] = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@node
class Rel(Prop):
    """Matrices are ordered by their quadratic forms, and vectors not at all."""

    op: Op
    left: Expr
    right: Expr
    # It is written with a curved sign.
    of_matrices: bool = field(default=False, kw_only=True)

    signature: ClassVar = {"left": ANY_SORT, "right": ANY_SORT}

    def _mismatch(self) -> str:
        if self.op not in OPPOSITE or (self.op not in ("=", "!=") and Sort.VECTOR in (self.left.sort, self.right.sort)):
            return "vectors have no order"
        return unlike(self.left, self.right)


@node
class Member(Prop):
    point: Expr
    of: Fn

    signature: ClassVar = {"point": VECTORS}


@node
class InClass(Prop):
    """`kind` names an entry of `theory.classes`."""

    fn: Fn
    kind: str
    constant: Expr | None = None

    signature: ClassVar = {"constant": SCALARS}


@node
class Minimizes(Prop):
    point: Expr
    fn: Fn
    over: Fn | None = None

    signature: ClassVar = {"point": VECTORS}


@node
class Supports(Prop):
    """`slope` is a subgradient of `fn` at `at`."""

    slope: Expr
    fn: Fn
    at: Expr

    signature: ClassVar = {"slope": VECTORS, "at": VECTORS}


class Law(Prop):
    """About random variables as wholes, and so about no one path."""


@node
class Known(Law):
    """The subject is a function of what is given. With nothing given, it is not random."""

    subject: Expr | Fn | Past | AllBut
    given: Given = ()

    def _mismatch(self) -> str:
        return _not_given(self.given if isinstance(self.subject, Fn) else (self.subject, *self.given))


@node
class Drawn(Law):
    """The draw is independent of the past of `step` and of all other draws together.

    `chances` is the sum of the probabilities of its values; without it, nothing is said of its distribution.
    """

    draw: Var
    step: Expr
    chances: Big | None = None

    signature: ClassVar = {"draw": ANY_SORT, "step": SCALARS, "chances": SCALARS}

    def _mismatch(self) -> str:
        fits = self.chances is None or (self.chances.op == "sum" and self.draw.sort is Sort.NATURAL)
        return "" if fits and isinstance(self.draw, Var) else "only a symbol is drawn; with listed chances, a natural"


@node
class Independent(Law):
    """Given the rest, the terms for the different values of `var` are independent."""

    var: Var
    term: Expr
    given: Given = ()

    signature: ClassVar = {"term": ANY_SORT}

    def _mismatch(self) -> str:
        return unbindable(self.var, frozenset({Sort.NATURAL})) or _not_given(self.given)


@node
class Distributed(Law):
    """`draw \\sim Unif{low, ..., high}`."""

    draw: Var
    low: Expr
    high: Expr

    signature: ClassVar = {"draw": SCALARS, "low": SCALARS, "high": SCALARS}


@node
class Implies(Prop):
    premise: Prop
    conclusion: Prop


@node
class Forall(Prop):
    var: Var
    body: Prop

    def _mismatch(self) -> str:
        return unbindable(self.var)


@node
class OpaqueProp(Prop):
    """A relation beyond both judges, such as convergence."""

    tex: str
    what: str


@lru_cache(maxsize=1 << 10)
def _shared_number(value: int | Fraction) -> Num:
    return Num(Fraction(value))


def number(value: int | Fraction) -> Num:
    return Num(Fraction(value)) if shared_nodes() is None else _shared_number(value)


def _as_expr(value: Expr | int) -> Expr:
    return value if isinstance(value, Expr) else number(value)


def squared_norm(expr: Expr) -> Expr:
    return Pow(Norm(expr), TWO)


def transposed(matrix: Expr) -> Expr:
    return Operation("transpose", (matrix,))


def symmetric(matrix: Expr) -> Rel:
    return Rel("=", transposed(matrix), matrix)


def zero_like(expr: Expr) -> Expr:
    return {Sort.VECTOR: ZeroVector(), Sort.MATRIX: Mul(ZERO, Identity())}.get(expr.sort, ZERO)


ZERO, ONE, TWO = number(0), number(1), number(2)
