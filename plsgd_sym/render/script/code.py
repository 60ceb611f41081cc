"""Trees as Python, in the vocabulary of the checker. Nothing is simplified on the way."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from plsgd_sym.kernel import Notes, Rejected, Replay, Scalar, Workspace
from plsgd_sym.render.script.letters import Letters
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import equal_chances
from plsgd_sym.terms.tree import Expr, Node, Prop, Rel, Sort
from plsgd_sym.terms.walk import children, free
from plsgd_sym.theory.classes import CLASSES

_NORMS = {"any": "any_norm", "*": "dual_norm", "1": "one_norm", "∞": "max_norm", "op": "operator_norm"}
RANGES = {"sum": "sum_over", "prod": "product_over", "min": "min_over", "max": "max_over"}
_CALLS = {"sqrt": "sqrt", "exp": "exp", "log": "log", "min": "minimum", "max": "maximum"}
# Nodes that are a function of their children.
_FUNCTIONS: dict[type[Node], str] = {
    t.Inner: "inner",
    t.Norm: "norm",
    t.Grad: "grad",
    t.Proj: "projection",
    t.Prox: "prox",
    t.Inf: "inf",
    t.InfOver: "inf_over",
    t.Cases: "when",
    t.Expect: "E",
    t.Past: "past",
    t.AllBut: "all_but",
    t.Implies: "implies",
}
_PREDICATES: dict[type[Node], str] = {
    t.Member: "lies in",
    t.Minimizes: "minimizes",
    t.Supports: "subgradient",
    t.Distributed: "uniform",
}


class Unsupported(Exception):
    """Why a step cannot be checked by the script."""


class _Level(IntEnum):
    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


class _Code(NamedTuple):
    text: str
    level: _Level = _Level.ATOM
    # Python would divide it into a float.
    is_int: bool = False

    def at(self, level: _Level) -> str:
        return self.text if self.level >= level else f"({self.text})"


def as_range(statement: Prop) -> tuple[t.Var, Expr, Expr, Prop] | None:
    """The index, the limits and the body of a statement about each index of a range."""
    match statement:
        case t.Forall(var, t.Implies(Rel(">=", first, low), t.Implies(Rel("<=", last, high), body))):
            return (var, low, high, body) if var == first == last and var not in free(low + high) else None
    return None


class Python:
    def __init__(self) -> None:
        self.letters = Letters()

    def __call__(self, node: Node) -> str:
        return self._code(node).text

    def listed(self, nodes: Iterable[Node]) -> str:
        return f"[{', '.join(map(self, nodes))}]"

    def _call(self, function: str, *arguments: Node | str) -> _Code:
        """A string is one of our own words."""
        return _Code(f"{function}({', '.join(repr(x) if isinstance(x, str) else self(x) for x in arguments)})")

    def _code(self, node: Node) -> _Code:
        match node:
            case t.Var(index=index) | t.Fn(index=index):
                name = self.letters.of_variable(node) if isinstance(node, t.Var) else self.letters.of_function(node)
                return _Code(name + (self.listed(index) if index else ""))
            case t.Num(value) if value.denominator == 1:
                return _Code(str(value), _Level.SUM if value < 0 else _Level.ATOM, True)
            case t.Num(value):
                return _Code(f"Rational({value.numerator}, {value.denominator})")
            case t.ZeroVector():
                return _Code("0", is_int=True)
            case t.Identity():
                return _Code("identity")
            case t.Pow(base, exponent) if node.sort is Sort.MATRIX:
                return self._call("matrix_power", base, exponent)
            case t.Add() | t.Sub() | t.Mul() | t.Div() | t.Pow() | t.Neg():
                return self._arithmetic(node)
            case t.Apply(fn, point) | t.MapApply(fn, point):
                sort = "" if self.letters.has_values_of(fn, node.sort) else f", {node.sort.name}"
                return _Code(f"{self(fn)}({self(point)}{sort})")
            case t.Call(name, arguments):
                return self._call(_CALLS[name], *arguments)
            case t.OtherNorm(kind, inside):
                return self._call(_NORMS[kind], inside)
            case t.Operation(name, arguments) if name in t.OPERATIONS:
                return self._call(name.replace(" ", "_"), *arguments)
            case t.Jacobian(fn, of_gradient, point):
                return self._call("hessian" if of_gradient else "jacobian", fn, point)
            case t.Big():
                return self._call(RANGES[node.op], *children(node))
            case t.Uninterpreted():
                return self._call(self.letters.of_uninterpreted(node), *node.parts)
            case _ if type(node) in _FUNCTIONS:
                return self._call(_FUNCTIONS[type(node)], *children(node))
            case Prop():
                return self._statement(node)
        raise Unsupported(f"it has {getattr(node, 'what', '') or 'a term'} for which the script has no notation")

    def _arithmetic(self, node: Expr) -> _Code:
        first, *rest = map(self._code, children(node))
        if not rest:
            return _Code(f"-{first.at(_Level.PRODUCT)}", _Level.SUM, first.is_int)
        [second] = rest
        is_int = first.is_int and second.is_int
        match node:
            case t.Add() if second.text.startswith("-"):
                return _Code(f"{first.text} - {second.text[1:]}", _Level.SUM, is_int)
            case t.Add() | t.Sub():
                sign = "+" if isinstance(node, t.Add) else "-"
                return _Code(f"{first.text} {sign} {second.at(_Level.PRODUCT)}", _Level.SUM, is_int)
            case t.Pow():
                base = f"Integer({first.text})" if is_int else first.at(_Level.ATOM)
                return _Code(f"{base}**{second.at(_Level.ATOM)}", _Level.POWER)
            case t.Div() if is_int:
                return _Code(f"Rational({first.text}, {second.text})")
        # `(-a)*b` is `-a*b`.
        is_negated = isinstance(children(node)[0], t.Neg)
        left, level = (first.text, _Level.SUM) if is_negated else (first.at(_Level.PRODUCT), _Level.PRODUCT)
        if isinstance(node, t.Mul):
            return _Code(f"{left}*{second.at(_Level.PRODUCT)}", level, is_int)
        return _Code(f"{left}/{second.at(_Level.POWER)}", level)

    def _statement(self, node: Prop) -> _Code:
        match node:
            case Rel("=" | "!=" as op, left, right):
                return self._call("equal" if op == "=" else "unequal", left, right)
            case Rel(op, left, right) if (left - right).sort is Sort.MATRIX or all(map(_is_number, (left, right))):
                # SymPy would refuse to compare the first, and decide the second.
                return self._call("relation", left, op, right)
            case Rel(op, left, right):
                return _Code(f"{self(left)} {op} {self(right)}", _Level.SUM)
            case t.Forall(var, body):
                return self._call("for_each", *x) if (x := as_range(node)) else self._call("for_all", var, body)
            case t.InClass(fn, kind, constant):
                name = kind if kind in CLASSES or kind.replace(" ", "").isalpha() else "of a class"
                return self._call("is_a", fn, name, *([constant] if constant else ()))
            case t.Known(subject, given):
                return self._call("known" if given else "not_random", subject, *given)
            case t.Drawn(draw, step, t.Big(low=low, high=high) as chances) if chances == equal_chances(low, high):
                return self._call("drawn_uniformly", draw, step, low, high)
            case t.Drawn():
                return self._call("drawn", *children(node))
            case t.Independent(var, term, given):
                return _Code(f"for_all({self(var)}, {self._call('says', 'independent', var, term, *given).text})")
            case _ if type(node) in _PREDICATES:
                return self._call("says", _PREDICATES[type(node)], *children(node))
        raise Unsupported(f"it has {getattr(node, 'what', '') or 'a statement'} for which the script has no notation")


def _is_number(term: Expr) -> bool:
    """Whether its letters, if any, cancel."""
    if not free(term):
        return True
    if not isinstance(term, t.Add | t.Sub | t.Mul | t.Div | t.Neg | t.Pow):
        return False
    try:
        with Workspace(lambda _: ()).active():
            value = Replay((), Notes()).value(term)
    except Rejected:
        return False
    return isinstance(value, Scalar) and value.constant is not None
