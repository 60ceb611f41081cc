"""What the form of a term suggests in this field. None of it bears on a term's meaning."""

import re
from collections.abc import Iterator
from typing import TypeGuard

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Definition, Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.names import word_label
from plsgd_sym.terms.tree import Expr, Fn, N, Node, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, kinds, plus, shifted, subtrees, symbol, symbols

_OPTIMAL = re.compile(r"[_^](?:\*|\{\\(?:min|mathrm\{(?:opt|min|OPT)\})\})")


def found(kind: type[N], *trees: Node) -> Iterator[N]:
    return (node for tree in trees if kind in kinds(tree) for node in subtrees(tree) if isinstance(node, kind))


def relation(statement: Node | None) -> Rel | None:
    """The relation under any quantifiers and guards."""
    while isinstance(statement, t.Forall | t.Implies):
        statement = statement.body if isinstance(statement, t.Forall) else statement.conclusion
    return statement if isinstance(statement, Rel) else None


def ordered(rel: Rel) -> tuple[Expr, Expr] | None:
    """The smaller side of an inequality, and the larger."""
    if rel.op in ("<", "<="):
        return rel.left, rel.right
    return (rel.right, rel.left) if rel.op in (">", ">=") else None


def is_opaque(node: Node) -> bool:
    return t.Opaque in kinds(node) or t.OpaqueProp in kinds(node)


@kept
def is_about_parameters(node: Node) -> bool:
    """No point, function or expectation occurs in it."""
    is_plain = kinds(node).isdisjoint((Fn, t.Expect, t.Known, t.Drawn, t.Distributed, t.Independent))
    return is_plain and all(x.sort in t.SCALARS for x in subtrees(node) if isinstance(x, Expr))


def is_counter(node: Node) -> bool:
    return isinstance(node, Var) and node.sort is Sort.NATURAL and not node.index


@kept
def subjects(node: Node) -> frozenset[Symbol]:
    """Its symbols, but for the letters that only count."""
    return frozenset(symbol(x) for x in free(node) if not is_counter(x))


def is_optimum(node: Node, sort: Sort = Sort.VECTOR) -> bool:
    """Named as optimal things are: `x^*`, `w_{opt}`, `p^*`."""
    return isinstance(node, Var) and node.sort is sort and not node.index and bool(_OPTIMAL.search(node.name))


def is_plain_point(node: Node) -> bool:
    """A bare letter, which authors use for any point and reuse freely."""
    if not isinstance(node, Var) or node.sort is not Sort.VECTOR or node.index:
        return False
    return not re.search(r"[_^](?!\{[12]\})|\\(?:bar|hat|tilde)|^\\mathbf\{1", node.name)


def is_general(term: Var | Fn) -> bool:
    """A term of a sequence at a letter, rather than at a number."""
    return any(free(index) for index in term.index)


def is_recursive(definition: Definition) -> bool:
    return symbol(definition.named) in symbols(definition.value)


def is_update_rule(stated: Node) -> bool:
    """It gives each term of a sequence of points from earlier ones."""
    if not isinstance(stated, Definition) or not isinstance(stated.target, Var):
        return False
    return stated.target.sort is Sort.VECTOR and bool(stated.forall) and symbol(stated.target) in symbols(stated.value)


def running_sums(rule: Definition) -> Iterator[t.Big]:
    """Those in its formula that go from a number up to the step of the term that it names."""
    for big in (x for x in found(t.Big, rule.value) if x.op == "sum" and isinstance(x.low, t.Num)):
        if (form := shifted(big.high)) and form[0] in rule.forall and form[0] in rule.named.index:
            yield big


def starts_empty(rule: Definition) -> bool:
    """It names a running sum that has no terms at step 0."""
    return any(x is rule.value and x.low == t.ONE and x.high in rule.forall for x in running_sums(rule))


INTEGRATED = word_label("int")


def is_integrated_over(node: object) -> TypeGuard[Var]:
    return isinstance(node, Var) and node.name.endswith(f"^{{{INTEGRATED}}}")


def terms(expr: Expr) -> Iterator[Expr]:
    """Without their signs."""
    if isinstance(expr, t.Add | t.Sub):
        yield from terms(expr.left)
        yield from terms(expr.right)
    elif isinstance(expr, t.Neg):
        yield from terms(expr.arg)
    else:
        yield expr


def factors(expr: Expr) -> list[Expr]:
    return [*factors(expr.left), *factors(expr.right)] if isinstance(expr, t.Mul) else [expr]


_ARITHMETIC = (Rel, t.Add, t.Sub, t.Neg, t.Mul, t.Div, t.Pow, t.Call)


@kept
def quantities(node: Node) -> list[Expr]:
    """The norms, values, means and sums that a relation between numbers calculates with."""
    if is_about_parameters(node):
        return []
    if isinstance(node, _ARITHMETIC):
        return list(dict.fromkeys(x for child in children(node) for x in quantities(child)))
    return [node] if isinstance(node, Expr) else []


@kept
def is_nonlinear(node: Node) -> bool:
    """Whether it has a quantity in a denominator, under a root or the like, or times another."""
    match node:
        case t.Div(_, inside) | (t.Call() as inside) if quantities(inside):
            return True
        case t.Pow(base, exponent) if quantities(node):
            return not isinstance(base, t.Norm | t.OtherNorm) or exponent != t.TWO
        case t.Mul(left, right) if quantities(left) and quantities(right):
            return True
    return isinstance(node, _ARITHMETIC) and any(map(is_nonlinear, children(node)))


def is_sign(stated: Hypothesis) -> bool:
    """It only compares one symbol with zero."""
    said = stated.says
    return isinstance(said, Rel) and said.op != "=" and t.ZERO in (said.left, said.right) and len(subjects(said)) == 1


def count_between(first: Expr, last: Expr) -> Expr:
    """Both included, and as a person would write it."""
    if not isinstance(first, t.Num):
        return last - first + t.ONE
    shift = 1 - int(first.value)
    return last.left if isinstance(last, t.Sub) and last.right == t.number(shift) else plus(last, shift)
