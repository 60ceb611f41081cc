"""What a line may rely on without saying so. It is then conditional on that."""

from collections.abc import Iterator

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, found, is_general, terms
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Node, Prop, Rel, Var
from plsgd_sym.terms.walk import (
    free,
    fresh,
    is_scalar,
    substitute,
    symbol,
    symbols,
)


def contractions(statement: Prop) -> Iterator[Hypothesis]:
    """That `1 − q` lies between 0 and 1, where it is divided by, and so does any difference to the power of a step."""
    bases = [x.base for x in found(t.Pow, statement) if free(x.exponent) and isinstance(x.base, t.Sub)]
    below = [part for x in found(t.Div, statement) for part in factors(x.right)]
    below = [x.base if isinstance(x, t.Pow) else x for x in below]
    below = [x for x in below if all(y.sort in t.SCALARS and not y.index for y in free(x) if isinstance(y, Var))]
    for x in dict.fromkeys((*bases, *below)):
        if isinstance(x, t.Sub) and is_scalar(x) and free(x) and free(x) <= free(statement):
            is_from_one = x.left == t.ONE
            at_most_one = Rel(">", x.right, t.ZERO) if is_from_one else Rel("<=", x, t.ONE)
            for said in (Rel(">" if x in below else ">=", x, t.ZERO), at_most_one) if is_from_one or x in bases else ():
                yield h.Assumption((), said, guessed=True, span=x.span)


def descent(statement: Prop) -> Iterator[Hypothesis]:
    """That values do not rise from step to step, where their sum is compared with the last."""
    for big in (x for x in found(t.Big, statement) if x.op == "sum"):
        for value, term in _values(big.body):
            others = (x for other, x in _values(statement) if type(other) is type(value) and x in free(statement))
            if term.index == (big.var,) and any(symbol(x) == symbol(term) and is_general(x) for x in others):
                later = fresh(big.var, symbols(value))
                said = Rel("<=", substitute(value, {big.var: later}), value)
                stated = t.Implies(Rel("<=", big.var, later), said)
                yield h.Assumption((big.var, later), stated, guessed=True, span=value.span)


def _values(node: Node) -> Iterator[tuple[t.Expr, Var]]:
    """Of a function at a point, or of a sequence of numbers that stands as a term. Each with what has the index."""
    yield from ((x, x.arg) for x in found(t.Apply, node) if isinstance(x.arg, Var) and not x.fn.index)
    sides = (node.left, node.right) if isinstance(node, Rel) else (node,)
    yield from ((x, x) for side in sides if isinstance(side, t.Expr) for x in terms(side) if isinstance(x, Var))
