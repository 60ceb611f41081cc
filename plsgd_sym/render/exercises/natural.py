"""Which edits of a formula are slips that a person could make, and that a reader has to think to find."""

from plsgd_sym.rates.setting import setting_of
from plsgd_sym.render.members import member_indices
from plsgd_sym.repair.changes import Change, SlipKind
from plsgd_sym.repair.ranking import is_degenerate
from plsgd_sym.result import ClaimResult
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, relation
from plsgd_sym.terms.hypotheses import Context, Property
from plsgd_sym.terms.tree import Node, Prop, Sort, Var
from plsgd_sym.terms.walk import children, free, subtrees, symbol, variables

# The highest cost at which a slip of each kind still looks natural.
HIGHEST_COSTS = {
    SlipKind.SIGN: 1.0,
    SlipKind.ORDER: 1.05,
    SlipKind.SYMBOL: 1.15,
    SlipKind.INDEX: 1.1,
    SlipKind.FACTOR: 1.1,
    SlipKind.EXPONENT: 1.0,
    SlipKind.EXTRA_TERM: 1.9,
}


def is_natural(original: ClaimResult, change: Change, mutant: Prop) -> bool:
    statement = original.statement
    assert statement
    before, after = relation(statement), relation(mutant)
    if not before or not after or (original.claim.continues and before.left != after.left):
        return False
    if len(change.puts) > 1 or is_degenerate(statement, mutant) or _moves_a_member(statement, mutant):
        return False
    if change.kind is SlipKind.OPERATOR:
        return isinstance(change.old, t.Expect)
    if change.cost > HIGHEST_COSTS.get(change.kind, 0):
        return False
    old, new = change.old, change.new
    match change.kind:
        case SlipKind.SYMBOL:
            is_hidden = old not in children(before) and not _repeats_a_factor(mutant)
            return is_hidden and _are_alike(old, new, statement, original.claim.context)
        case SlipKind.ORDER:
            return not any(isinstance(term, t.Num) for term in children(old))
        case SlipKind.INDEX:
            return variables(old) == variables(new)
        case SlipKind.EXPONENT if isinstance(new, t.Pow) and new.base == old:
            return isinstance(old, t.Norm) or _is_parameter(old)
        case SlipKind.FACTOR:
            return _has_coefficient(old)
    return True


def _is_parameter(node: Node) -> bool:
    return isinstance(node, Var) and node.sort is Sort.REAL and not node.index


def _are_alike(old: Node, new: Node, statement: Prop, context: Context) -> bool:
    """One writes L for μ, or y_k for x_k, but no step size for a potential."""
    if _is_parameter(old) and _is_parameter(new):
        constants = {x.constant for x in context if isinstance(x, Property)}
        return {old, new} <= constants or new in free(statement)
    if isinstance(old, Var) and isinstance(new, Var):
        if old.index != new.index or old.sort is not new.sort or old.sort is Sort.NATURAL:
            return False
        parts = (part for tree in (statement, *context) for part in subtrees(tree))
        calls = (part for part in parts if isinstance(part, t.Apply | t.Grad | t.MapApply))
        points, is_fixed = {symbol(x.arg) for x in calls if isinstance(x.arg, Var)}, setting_of(context).is_fixed
        same_role = (symbol(old) in points, is_fixed(old)) == (symbol(new) in points, is_fixed(new))
        return same_role and (bool(new.index) or new in free(statement))
    return isinstance(old, t.Fn) and isinstance(new, t.Fn)


def _repeats_a_factor(statement: Prop) -> bool:
    return any(x.right in (x.left, *children(x.left)) for x in found(t.Mul, statement) if isinstance(x.right, Var))


def _has_coefficient(term: Node) -> bool:
    """A factor 2 goes astray among others. On a bare term it would catch the eye."""
    return isinstance(term, t.Num) or (isinstance(term, t.Mul | t.Div) and any(map(_scales, children(term))))


def _scales(factor: Node) -> bool:
    return is_about_parameters(factor) or _has_coefficient(factor)


def _moves_a_member(statement: Prop, mutant: Prop) -> bool:
    """`f_{i+1}`, or a mean from 0, speaks of a member that the document does not have."""

    def members(tree: Node) -> set[object]:
        sums = (x for x in found(t.Big, tree) if any(x.var in subtrees(i) for _, i in member_indices(x.body)))
        return {*(index for _, index in member_indices(tree)), *((x.low, x.high) for x in sums)}

    return not members(mutant) <= members(statement)
