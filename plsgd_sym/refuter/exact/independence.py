"""Hypotheses about random variables as wholes. No path shows them, so they must hold by the way that terms are made."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from plsgd_sym.refuter.exact import nodes
from plsgd_sym.refuter.exact.rules import Rule
from plsgd_sym.refuter.exact.timing import NEVER, Timing
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import Symbol, bound_by, children, free, substitute, symbol

_DEEPEST_RULE = 6


def is_by_construction(stated: h.Hypothesis) -> bool:
    said = stated.statement if isinstance(stated, h.Assumption) else None
    return isinstance(said, t.Independent) or (isinstance(said, t.Known) and not said.given)


def holds(context: h.Context, rules: Mapping[Symbol, list[Rule]], draws: Collection[Symbol], timing: Timing) -> bool:
    """False also where it is not evident."""
    owned = {symbol(x.draw) for x in context if isinstance(x, h.Uniform)}
    for stated in context:
        tracer = _Tracer(rules, draws, timing)
        match stated:
            case nodes.Sample(_, sample):
                # It is made of draws that have its very indices, and that no other draw of the document shares.
                is_traced = symbol(sample) not in draws and tracer.follow(sample, None)
                if not is_traced or any(x.index != sample.index or symbol(x) in owned for x in tracer.drawn):
                    return False
                owned.update(map(symbol, tracer.drawn))
            case h.Assumption(_, t.Known(subject, ())) if subject != h.START and timing.is_random(subject):
                return False
            case h.Assumption(_, t.Independent() as law) if not _is_independent(law, tracer):
                return False
    return True


def _is_independent(law: t.Independent, tracer: _Tracer) -> bool:
    """Beyond the past, each term is made of draws that have its index in one and the same place."""
    match law.given:
        case ():
            step = None
        case (t.Past(t.Var(index=()) as step),) if step != law.var:
            pass
        case _:
            return False
    if not tracer.follow(law.term, step):
        return False
    is_own = all(law.var in x.index and set(x.index) <= {law.var, step} for x in tracer.drawn)
    return is_own and len(tracer.drawn) == len(set(map(symbol, tracer.drawn)))


@dataclass
class _Tracer:
    """Collects the draws that a term is a function of, beside the past of a step."""

    rules: Mapping[Symbol, list[Rule]]
    draws: Collection[Symbol]
    timing: Timing
    drawn: set[t.Var] = field(default_factory=set)

    def follow(self, node: t.Node, step: t.Var | None, depth: int = 0) -> bool:
        """False if it cannot tell."""
        letters = {x: math.inf for x in free(node) if isinstance(x, t.Var) and not x.index and not self._is_made(x)}
        reach = self.timing.reach(node, letters | ({step: 0} if step else {}))
        if reach == NEVER or (step and reach < 0):
            return True
        if isinstance(node, t.Var) and symbol(node) in self.draws:
            self.drawn.add(node)
            return True
        if isinstance(node, t.Var | t.Fn) and symbol(node) in self.timing.lags:
            value = self._value(node) if isinstance(node, t.Var) and depth < _DEEPEST_RULE else None
            return value is not None and self.follow(value, step, depth + 1)
        if isinstance(node, t.Expect) or bound_by(node):
            return False
        return all(self.follow(child, step, depth) for child in children(node))

    def _is_made(self, var: t.Var) -> bool:
        return symbol(var) in self.timing.lags

    def _value(self, term: t.Var) -> t.Expr | None:
        """By the one rule that gives every term of its sequence."""
        [rule, *others] = self.rules[symbol(term)]
        if others or any(not slot.var or slot.shift or slot.first for slot in rule.slots):
            return None
        at = {slot.var: index for slot, index in zip(rule.slots, term.index, strict=True) if slot.var}
        # A letter of the rule's own could be mistaken for an index of the term.
        is_captured = (free(rule.value) - at.keys()) & frozenset().union(*map(free, term.index))
        return None if is_captured else substitute(rule.value, at)
