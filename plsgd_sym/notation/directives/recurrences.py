"""Which terms a definition covers, and whether definitions are circular."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Definition
from plsgd_sym.terms.tree import Expr, Node
from plsgd_sym.terms.walk import Symbol, children, free, map_children, plus, shifted, substitute, symbol, symbols

Term = tuple[Symbol, tuple[int, ...]]
# Circles are looked for among the first few terms, with a typical value for each letter that is fixed.
_FIRST_TERMS, _TYPICAL, _RUNAWAY, _MAX_TERMS = 4, 3, 40, 5_000


def first_value(letter: t.Var, tree: Node) -> int:
    """The least value of the letter at which all indices are at least 0."""
    offsets = (shifted(index) for named in free(tree) for index in named.index)
    return max((-found[1] for found in offsets if found and found[0] == letter and found[1] < 0), default=0)


def started_at(definition: Definition, letter: t.Var, first: int) -> Definition:
    """The same definition with its letter counted from `first`."""

    def folded(node: Node) -> Node:
        if isinstance(node, t.Add | t.Sub) and (found := shifted(node)) and found[0] == letter:
            return plus(letter, found[1])
        return map_children(node, folded)

    def moved(node: Node) -> Node:
        return node if node in definition.forall else folded(substitute(node, {letter: letter + first}))

    return map_children(definition, moved)


def joined_to_its_start(rule: Definition, others: Sequence[Definition]) -> Definition:
    """A rule for k ≥ 1 holds from 0 on, if the step at 0 is given separately and is the same."""
    for letter in (x for x in rule.forall if t.Rel(">=", x, t.ONE) in rule.where):
        first = _with_numerals(substitute(t.Rel("=", rule.target, rule.value), {letter: t.ZERO}))
        if any(x.says == first for x in others):
            return replace(rule, where=tuple(x for x in rule.where if x != t.Rel(">=", letter, t.ONE)))
    return rule


def _with_numerals(node: Node) -> Node:
    if isinstance(node, t.Add | t.Sub) and (found := shifted(node)) and found[0] is None:
        return t.number(found[1])
    return map_children(node, _with_numerals)


def overlap(first: Definition, second: Definition) -> bool:
    """Whether some term is the target of both."""
    if symbol(first.named) != symbol(second.named):
        return False
    for ours, theirs in zip(_extent(first), _extent(second), strict=True):
        (least, is_single), (other, _) = sorted([ours, theirs])
        if least != other and is_single:
            return False
    return True


def _extent(definition: Definition) -> Iterator[tuple[int, bool]]:
    """For each index of the target, its least value and whether that is its only one."""
    for index in definition.named.index:
        letter, amount = shifted(index) or (None, 0)
        yield (
            (amount + first_value(letter, t.Rel("=", definition.target, definition.value)), False)
            if letter
            else (amount, True)
        )


def is_circular(new: Definition, others: Sequence[Definition]) -> bool:
    by_symbol: dict[Symbol, list[Definition]] = {}
    for definition in (*others, new):
        by_symbol.setdefault(symbol(definition.named), []).append(definition)
    if not _reaches_itself(new, by_symbol):
        return False
    target = new.named
    pending = [_term(target, dict.fromkeys(new.forall, value)) for value in range(_FIRST_TERMS)]
    needs: dict[Term, list[Term]] = {}
    while pending and len(needs) < _MAX_TERMS:
        if (term := pending.pop()) not in needs:
            if max(term[1], default=0) > _RUNAWAY + max(
                (abs(found[1]) for found in map(shifted, target.index) if found), default=0
            ):
                return True
            needs[term] = [need for definition in by_symbol.get(term[0], ()) for need in _needs(definition, term)]
            pending += [need for need in needs[term] if need[0] in by_symbol]
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        return True
    return False


def _reaches_itself(new: Definition, by_symbol: Mapping[Symbol, list[Definition]]) -> bool:
    seen, pending = set(), list(symbols(new.value))
    while pending:
        if (named := pending.pop()) not in seen:
            seen.add(named)
            pending += [other for definition in by_symbol.get(named, ()) for other in symbols(definition.value)]
    return symbol(new.named) in seen


def _needs(definition: Definition, term: Term) -> list[Term]:
    values: dict[t.Var, int] = {}
    for index, value in zip(definition.named.index, term[1], strict=True):
        letter, amount = shifted(index) or (None, 0)
        if value < amount or (letter is None and value != amount):
            return []
        if letter:
            values[letter] = value - amount
    needed = list(_terms(definition.value, values))
    return [] if any(min(index, default=0) < 0 for _, index in needed) else needed


def _terms(node: Node, values: dict[t.Var, int]) -> Iterator[Term]:
    if isinstance(node, t.Big):
        high = _value(node.high, values)
        yield from _terms(node.high, values)
        yield from _terms(node.body, {**values, node.var: high}) if high >= _value(node.low, values) else ()
        return
    if isinstance(node, t.Var | t.Fn) and node not in values:
        yield _term(node, values)
    for child in children(node):
        yield from _terms(child, values)


def _term(named: t.Var | t.Fn, values: Mapping[t.Var, int]) -> Term:
    return symbol(named), tuple(_value(index, values) for index in named.index)


def _value(index: Expr, values: Mapping[t.Var, int]) -> int:
    match index:
        case t.Num():
            return min(int(index.value), _RUNAWAY // 2)
        case t.Add() | t.Sub():
            return _value(index.left, values) + _value(index.right, values) * (1 if isinstance(index, t.Add) else -1)
        case t.Var() if index in values:
            return values[index]
    return _TYPICAL
