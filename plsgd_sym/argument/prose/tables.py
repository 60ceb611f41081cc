"""A table of which one entry, picked by a draw, is replaced at each step. The others stay, or have a rule."""

from collections.abc import Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_counter, is_general
from plsgd_sym.terms.tree import Rel, Sort, Var
from plsgd_sym.terms.walk import free, fresh, plus, replaced, shifted, substitute, symbol, symbols


def with_tables(stated: Sequence[Supposition]) -> list[Supposition]:
    stated = [replace(x, hypothesis=named) if (named := _for_any_member(x)) else x for x in stated]
    rules = {id(x): rule for x in stated if (rule := _replacement(x.hypothesis))}
    for x in (x for x in stated if id(x) in rules):
        beside = (y for y in stated if abs(y.passage.number - x.passage.number) <= 1)
        if other := next((y for y in beside if _is_for_the_others(y.hypothesis, rules[id(x)])), None):
            rules[id(x)] = _with_rule_for_the_others(rules[id(x)], other.hypothesis)
            stated = [y for y in stated if y is not other]
    tables = {symbol(rule.named) for rule in rules.values()}
    others = (x for x in stated if id(x) in rules or not _keeps_an_entry(x.hypothesis, tables))
    return [replace(x, hypothesis=rules[id(x)], introduces=True) if id(x) in rules else x for x in others]


def _for_any_member(supposition: Supposition) -> h.Definition | None:
    """A name that an argument gives to a term of the drawn member, at that step, is no table."""
    match stated := supposition.hypothesis:
        case h.Assumption(_, Rel("=", Var(index=(Var() as step, Var() as draw)) as term, value)) if is_general(draw):
            is_a_name = supposition.is_named and supposition.passage.part != "algorithm"
            if is_a_name and draw in free(value) and symbol(term) not in symbols(value):
                member = fresh(Var("j", Sort.NATURAL), symbols(stated) | symbols(step))
                target, value = replaced(term, draw, member), replaced(value, draw, member)
                return h.Definition((step, member), target, value, span=stated.span, guessed=True)
    return None


def _replacement(stated: h.Hypothesis) -> h.Definition | None:
    match stated:
        case h.Assumption(_, Rel("=", Var(index=(step, Var() as draw)) as entry, value)) if is_general(draw):
            letter, _ = shifted(step) or (None, 0)
            if letter in stated.forall and letter:
                any_entry = fresh(Var("j", Sort.NATURAL), symbols(stated) | symbols(letter))
                kept = replace(entry, index=(plus(step, -1), any_entry), span=None)
                value = t.Cases(Rel("=", any_entry, draw), value, kept)
                target = replace(entry, index=(step, any_entry), span=None)
                return h.Definition((letter, any_entry), target, value, span=stated.span, guessed=True)
    return None


def _is_for_the_others(stated: h.Hypothesis, replacement: h.Definition) -> bool:
    rel = h.unguarded(stated.says)[1] if stated.says else None
    if not isinstance(rel, Rel) or rel.op != "=" or not isinstance(entry := rel.left, Var):
        return False
    is_same_step = symbol(entry) == symbol(replacement.named) and entry.index[0] == replacement.named.index[0]
    return is_same_step and is_counter(entry.index[1])


def _with_rule_for_the_others(replacement: h.Definition, other: h.Hypothesis) -> h.Definition:
    assert other.says and isinstance(replacement.value, t.Cases)
    rel = h.unguarded(other.says)[1]
    assert isinstance(rel, Rel) and isinstance(rel.left, Var) and isinstance(rel.left.index[1], Var)
    otherwise = substitute(rel.right, {rel.left.index[1]: replacement.named.index[1]})
    return replace(replacement, value=replace(replacement.value, otherwise=otherwise))


def _keeps_an_entry(stated: h.Hypothesis, tables: set[tuple[str, int]]) -> bool:
    """Or is the condition under which the text says so."""
    rel = h.unguarded(stated.says)[1] if stated.says else None
    if not isinstance(rel, Rel) or not isinstance(rel.left, Var) or not isinstance(rel.right, Var) or not tables:
        return False
    if rel.op == "!=":
        return rel.left.sort is Sort.NATURAL and not rel.left.index
    return symbol(rel.left) == symbol(rel.right) and symbol(rel.left) in tables
