"""Side conditions: what must hold for a tree to have a value."""

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import implication
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Node, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import children, free, is_integer, substitute

# No document can write this letter.
EARLIER = Var(r"\imath_{1}", Sort.NATURAL)


class Meaningless(Exception):
    """No condition would give the tree a value."""


def over_range(var: Var, low: Expr, high: Expr, statement: Prop) -> Prop:
    """`statement` for each `var` from `low` to `high`, in which `var` must not be free."""
    return t.Forall(var, implication((Rel(">=", var, low), Rel("<=", var, high)), statement))


def up_to(statement: Prop, letter: Var, last: Expr) -> t.Forall:
    """The statement at every step until `last`, as the hypothesis of a strong induction has it."""
    return t.Forall(EARLIER, t.Implies(Rel("<=", EARLIER, last), substitute(statement, {letter: EARLIER})))


def invertible(matrix: Expr) -> Rel:
    return Rel(">", t.transposed(matrix) * matrix, t.zero_like(matrix))


def inverted(statement: Node) -> Expr | None:
    """The matrix of which it says that."""
    match statement:
        case Rel(">", t.Mul(_, matrix)) if matrix.sort is Sort.MATRIX and statement == invertible(matrix):
            return matrix
    return None


def natural(expr: Expr) -> list[Prop]:
    if not is_integer(expr):
        raise Meaningless("an index or a limit is not an integer")
    return [] if expr.sort is Sort.NATURAL else [Rel(">=", expr, ZERO)]


@kept
def conditions(node: Node) -> tuple[Prop, ...]:
    """Innermost first, so that each is defined once those before it hold."""
    match node:
        case t.Opaque() | t.OpaqueProp():
            raise Meaningless(f"it has {node.what}")
        case t.Forall() | t.InfOver():
            return tuple(t.Forall(node.var, c) for c in conditions(node.body))
        case t.Independent():
            return (*conditions(t.Expect(ZERO, node.given)), *(t.Forall(node.var, c) for c in conditions(node.term)))
        case t.Implies():
            return (*conditions(node.premise), *(t.Implies(node.premise, c) for c in conditions(node.conclusion)))
        case t.Big():
            return _of_range(node)
    return tuple(dict.fromkeys([c for child in children(node) for c in conditions(child)] + _own(node)))


def _of_range(node: t.Big) -> tuple[Prop, ...]:
    limits = t.Add(node.low, node.high)
    if not is_integer(limits) or node.var in free(limits):
        raise Meaningless("a limit is not an integer, or mentions the variable that it limits")
    end = t.Add(node.high, ONE) if node.op in ("sum", "prod") else node.high
    inside = (over_range(node.var, node.low, node.high, c) for c in conditions(node.body))
    return (*conditions(limits), *natural(node.low), Rel(">=", end, node.low), *inside)


def _own(node: Node) -> list[Prop]:
    match node:
        case Var():
            return [c for index in node.index for c in natural(index)]
        case t.Fn():
            # Its other indices are further arguments, of any value.
            return [c for index in node.index if is_integer(index) for c in natural(index)]
        case t.Past():
            return [*natural(node.step), *[t.Known(node.step)] * bool(free(node))]
        case t.AllBut() | t.Drawn():
            return [t.Known(x) for x in node.draw.index if free(x)]
        case t.Div():
            return [Rel("!=", node.right, ZERO)]
        case t.Call(name="sqrt"):
            return [Rel(">=", node.args[0], ZERO)]
        case t.Call(name="log"):
            return [Rel(">", node.args[0], ZERO)]
        case t.Operation("weighted norm", (_, matrix)):
            return [Rel(">=", matrix, t.zero_like(matrix))]
        case t.Prox():
            return [Rel(">", node.step, ZERO)]
        case t.Pow(base, exponent) if exponent.sort is not Sort.NATURAL:
            return _of_power(base, exponent)
    return []


def _of_power(base: Expr, exponent: Expr) -> list[Prop]:
    if base.sort is Sort.MATRIX:
        if is_integer(exponent):
            return natural(exponent) if free(exponent) else [invertible(base)]
        numerals = children(exponent) if isinstance(exponent, t.Div) else (exponent,)
        is_positive = all(isinstance(x, t.Num) and x.value > 0 for x in numerals)
        return [t.symmetric(base), Rel(">=" if is_positive else ">", base, t.zero_like(base))]
    if is_integer(exponent):
        return [t.Implies(Rel("<", exponent, ZERO), Rel("!=", base, ZERO))]
    return [Rel(">=", base, ZERO), t.Implies(Rel("<=", exponent, ZERO), Rel(">", base, ZERO))]
