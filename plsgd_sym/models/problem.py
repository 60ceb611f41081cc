"""A claim with the hypotheses that bear on it, apart from those that share no symbol with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from plsgd_sym.models.failures import Beyond
from plsgd_sym.models.indices import in_order
from plsgd_sym.models.relations import Comparison, comparison
from plsgd_sym.models.requirements import flattened, presupposed
from plsgd_sym.syntax import hypotheses as h
from plsgd_sym.syntax import tree as t
from plsgd_sym.syntax.walk import Symbol, free, substitute, subtrees, symbol, symbols

_EARLY_TERM = re.compile(r"(.+)[_^]\{[(\[]?(-[1-3])[)\]]?\}")


@dataclass(frozen=True, eq=False)
class Parts:
    """The hypotheses of a context, in groups that share no symbol."""

    groups: list[h.Context]
    group_of: dict[Symbol, int]
    declared: frozenset[Symbol]
    is_opaque: bool
    early_terms: dict[t.Var, t.Expr]

    def touching(self, keys: Iterable[Symbol]) -> list[int]:
        return sorted({self.group_of[key] for key in keys if key in self.group_of})

    def joined(self, numbers: list[int]) -> h.Context:
        return tuple(hypothesis for number in numbers for hypothesis in self.groups[number])


@lru_cache(maxsize=1 << 12)
def _is_opaque(node: t.Node) -> bool:
    return any(isinstance(part, t.Opaque | t.OpaqueProp) for part in subtrees(node))


def _early_terms(context: h.Context) -> dict[t.Var, t.Expr]:
    """`x_{-1}` is a symbol of its own. Letting the recurrence start from it too satisfies its author as well."""
    found: dict[t.Var, t.Expr] = {}
    sequences = frozenset().union(*map(symbols, context))
    for var in (var for hypothesis in context for var in free(hypothesis) if isinstance(var, t.Var)):
        if "-" in var.name and (match := _EARLY_TERM.fullmatch(var.name)) and (match[1], 1) in sequences:
            found[var] = t.Var(match[1], var.sort, (t.number(int(match[2])),))
    return found


def parts_of(context: h.Context) -> Parts:
    declared, early = frozenset().union(*map(symbols, context)), _early_terms(context)
    context = tuple(substitute(hypothesis, early) for hypothesis in context) if early else context
    # Other declarations ask nothing of an instance that the use of the symbol does not show.
    binding = [x for x in dict.fromkeys(context) if not isinstance(x, h.Declaration) or x.kind == "linear map"]
    leader: dict[Symbol, Symbol] = {}

    def find(key: Symbol) -> Symbol:
        while leader.setdefault(key, key) != key:
            leader[key] = leader[leader[key]]
            key = leader[key]
        return key

    keyed = [(x, sorted(symbols(x)) or [("", number)]) for number, x in enumerate(binding)]
    for _, keys in keyed:
        for key in keys:
            leader[find(key)] = find(keys[0])
    groups: dict[Symbol, list[h.Hypothesis]] = {}
    for hypothesis, keys in keyed:
        groups.setdefault(find(keys[0]), []).append(hypothesis)
    numbers = {key: number for number, key in enumerate(groups)}
    return Parts(
        [tuple(group) for group in groups.values()],
        {key: numbers[find(key)] for key in list(leader)},
        declared,
        any(map(_is_opaque, context)),
        early,
    )


@dataclass(frozen=True, eq=False)
class Problem:
    statement: t.Prop
    comparison: Comparison
    context: h.Context
    others: list[h.Context]
    # The variables that no hypothesis mentions, each with whether a directive declares it.
    variables: tuple[tuple[t.Var, bool], ...]


def problem_of(statement: t.Prop, context: h.Context, split: Callable[[h.Context], Parts] = parts_of) -> Problem:
    """Premises become hypotheses, so they hold on every path. Raises `Beyond` if nothing could refute the claim."""
    bound, premises, statement = flattened(statement, split(context).declared)
    context += tuple(h.Assumption((), premise) for premise in premises)
    context += tuple(x for x in presupposed(statement) if x.kind != "convex" and not _is_implied(x, context))
    context += _perhaps_random(statement, split(context).declared)
    parts = split(context)
    if parts.is_opaque or _is_opaque(statement):
        raise Beyond
    statement = substitute(statement, parts.early_terms)
    near = parts.touching(symbols(statement))
    others = [group for number, group in enumerate(parts.groups) if number not in near]
    return Problem(statement, comparison(statement), parts.joined(near), others, own_variables(statement, parts, bound))


def own_variables(statement: t.Prop, parts: Parts, bound: Iterable[t.Var] = ()) -> tuple[tuple[t.Var, bool], ...]:
    own = [x for x in in_order(statement) if isinstance(x, t.Var) and not x.index and symbol(x) not in parts.group_of]
    return tuple((var, symbol(var) in parts.declared or var in bound) for var in own)


def _is_implied(wanted: h.Property, context: h.Context) -> bool:
    stronger = {"differentiable": ("smooth", "PL"), "bounded below": ("PL", "strongly convex")}[wanted.kind]
    return any(
        isinstance(x, h.Property) and symbol(x.fn) == symbol(wanted.fn) and x.kind in (wanted.kind, *stronger)
        for x in context
    )


def _perhaps_random(statement: t.Prop, declared: frozenset[Symbol]) -> h.Context:
    """An undeclared sequence under an expectation may be random. Here it depends on one draw, made at step 0."""
    step = t.Var("index 0", t.Sort.NATURAL)
    coin = t.Var("coin undeclared", t.Sort.NATURAL, (t.ZERO,))
    found: dict[Symbol, h.Hypothesis] = {}
    for mean in (part for part in subtrees(statement) if isinstance(part, t.Expect)):
        for x in in_order(mean.body):
            if (
                isinstance(x, t.Var)
                and len(x.index) == 1
                and x.sort is not t.Sort.NATURAL
                and symbol(x) not in declared
            ):
                middle, noise = (t.Var(f"{role} {x.name}", x.sort, (step,)) for role in ("point", "noise"))
                later = t.Mul(t.Call("min", (step, t.ONE)), coin)
                found[symbol(x)] = h.Definition(
                    (step,), t.Var(x.name, x.sort, (step,)), t.Add(middle, t.Mul(later, noise))
                )
    law = h.Uniform((step,), t.Var(coin.name, coin.sort, (step,)), t.ZERO, t.ONE)
    return (law, *found.values()) if found else ()
