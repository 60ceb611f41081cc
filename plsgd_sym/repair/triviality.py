"""Edits that make a false claim true by making it say nothing. They are never offered."""

from collections.abc import Callable

from plsgd_sym.repair.changes import direction, with_relation
from plsgd_sym.repair.fingerprint import up_to_sign
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.tree import Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import free, is_vector, map_children, subtrees

# Whether a statement holds on all the stored instances of a context.
Holds = Callable[[Prop, h.Context], bool]
_QUANTITIES = (t.Apply, t.Inf, t.Norm, t.Inner)


def is_trivial(old: Prop, new: Prop, context: h.Context, holds: Holds, is_link: bool) -> bool:
    """`is_link`: the lines around it fix what the claim is about, so it may well only drop a term."""
    rel = relation(new)
    if rel is None or not direction(new):
        return False
    if _is_split_by_zero(new, rel, context, holds):
        return True
    loses_a_quantity = not quantities(old) <= quantities(new)
    return loses_a_quantity and not is_link and _holds_by_signs(new, context, holds)


def _is_split_by_zero(statement: Prop, rel: Rel, context: h.Context, holds: Holds) -> bool:
    """As in `f(x*) − f(x_T) ≤ C/T`, where any C would do."""
    if isinstance(rel.left, t.Num) or isinstance(rel.right, t.Num):
        return False
    op: t.Op = "<=" if "<" in rel.op else ">="
    halves = Rel(op, rel.left, t.ZERO), Rel(op, t.ZERO, rel.right)
    return all(holds(with_relation(statement, half), context) for half in halves)


def quantities(statement: Prop) -> set[int]:
    """Fingerprints of what it is about: function values, norms and inner products."""
    return {up_to_sign(node) for node in subtrees(statement) if isinstance(node, _QUANTITIES)}


def _holds_by_signs(statement: Prop, context: h.Context, holds: Holds) -> bool:
    """As `f(x*) ≤ f(x_k)` does: for any method, and whatever values its norms and inner products have."""
    reals: list[Var] = []

    def arbitrary(part: t.Node) -> t.Node:
        if isinstance(part, t.Inner):
            reals.append(Var(f"product {up_to_sign(part)}", Sort.REAL))
            return reals[-1]
        if isinstance(part, t.Norm) and is_vector(part.arg):
            reals.append(Var(f"length {up_to_sign(part.arg)}", Sort.REAL))
            return t.Norm(reals[-1])
        return map_children(part, arbitrary)

    general = map_children(statement, arbitrary)
    return holds(general, (*filter(_is_background, context), *(h.Declaration((), real) for real in reals)))


def _is_background(known: h.Hypothesis) -> bool:
    """It says which point is optimal, what a name stands for or what the numbers are, and nothing of the method."""
    if isinstance(known, h.Definition):
        return not (isinstance(known.target, Var) and is_vector(known.target) and known.forall)
    if isinstance(known, h.Assumption):
        return not any(is_vector(named) or isinstance(named, t.Fn) for named in free(known))
    return not isinstance(known, h.Subgradient | h.Property)
