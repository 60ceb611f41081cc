"""Writes an instance down, so that a reader can check it by hand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TypeVar

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact import nodes
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import Value
from plsgd_sym.refuter.exact.objects import Box, Operator, Separable, Table
from plsgd_sym.refuter.exact.rules import Rule
from plsgd_sym.refuter.exact.world import value_in
from plsgd_sym.refuter.explain import display
from plsgd_sym.refuter.generate.build import Candidate
from plsgd_sym.refuter.generate.designs import COIN, WEIGHT, role_of
from plsgd_sym.refuter.generate.formulas import tidied
from plsgd_sym.terms import habits
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.texts import joined
from plsgd_sym.terms.walk import Symbol, free, map_children, plus, shifted, substitute, subtrees, symbol

Named = TypeVar("Named", bound=t.Var | t.Fn)
_FAIR, _SKEWED = " is 1 or −1 with equal probability", " is −2 with probability 1/5, and otherwise 1/2"


class Description:
    """Of the symbols that the claim or its hypotheses leave to be chosen."""

    def __init__(self, candidate: Candidate, statement: t.Node, omit: t.Var | None = None) -> None:
        self.candidate, self.theory, self.world = candidate, candidate.plan.theory, candidate.world
        sources = (statement, *self.theory.context, *self.theory.design)
        named = [part for source in sources for part in subtrees(source) if isinstance(part, t.Var | t.Fn)]
        self.named = {symbol(part): part for part in reversed(named)}
        self._taken = {name for name, _ in self.named}
        counters = [
            form[0].name
            for x in named
            if x.index and (form := shifted(x.index[0])) and form[0] and isinstance(x, t.Var)
        ]
        counter = next((name for name in counters if not role_of(name) and (name, 0) not in self.world.chosen), None)
        self.counter = t.Var(counter or self._fresh("kjl"), t.Sort.NATURAL)
        self.letter, self.basis = self._fresh("tzuwy"), self._fresh("eb")
        self._matrices = {symbol(x.fn) for x in habits.found(nodes.Matrix, statement, *self.theory.context)}
        self.signs: dict[str, t.Var] = {}
        self._notes: dict[str, t.Text] = {}
        needed = self.theory.closure(frozenset(map(symbol, free(statement))))
        unknowns = {symbol(step.named) for step in candidate.plan.steps(0)}
        unknowns |= {symbol(rule.named) for rule in self.theory.designed}
        listed = dict.fromkeys(symbol(x) for x in named if x != omit)
        self.keys = [key for key in listed if key in needed or key in unknowns]

    def _fresh(self, letters: str) -> str:
        name = next((letter for letter in letters if letter not in self._taken), letters[0])
        while name in self._taken:
            name += "'"
        self._taken.add(name)
        return name

    def chosen(self, key: Symbol) -> Value | None:
        found = self.world.chosen.get(key)
        return next((value for (other, _), value in self.candidate.extras.items() if other == key), found)

    # In one dimension, a vector is shown as a number.
    @t.drafting()
    def givens(self) -> list[t.Text]:
        found = [(key, self.chosen(key)) for key in self.keys if not role_of(key[0])]
        found.sort(key=lambda pair: 0 if isinstance(self.named[pair[0]], t.Fn) else 2 if pair[0][1] else 1)
        texts = [text for key, value in found if value is not None for text in self._open(self.named[key], value)]
        for rule in self.theory.all_rules:
            is_ours = rule in self.theory.designed or any(role_of(x.name) == "noise" for x in free(rule.value))
            if is_ours and rule.slots and rule.parameter and symbol(rule.named) in self.keys:
                texts += self._sampled(rule)
            elif any(role_of(x.name) == WEIGHT for x in free(rule.value)):
                texts += self._probabilities(rule)
            elif is_ours and rule.slots and symbol(rule.named) in self.keys:
                texts.append(self._designed(rule))
            elif isinstance(rule.value, nodes.Slope) and symbol(rule.named) in self.keys:
                texts += self._at_kinks(rule.value)
        labels = (x.draw for x in self.theory.context if isinstance(x, nodes.Label) and symbol(x.draw) in self.keys)
        texts += [("independently, each ", draw, " is 0 or 1 with equal probability") for draw in labels]
        dimension = self.candidate.dimension
        return [*([(f"dimension {dimension}",)] if dimension > 1 else []), *texts, *self._notes_on(texts)]

    def _notes_on(self, texts: list[t.Text]) -> list[t.Text]:
        """Those on letters that are still there once zeros are dropped."""
        shown = {x.name for text in texts for part in text if not isinstance(part, str) for x in free(part)}
        self.signs = {coin: sign for coin, sign in self.signs.items() if sign.name in shown}
        return [
            note for key, note in self._notes.items() if key in self.signs or (key == "basis" and self.basis in shown)
        ]

    def _at_kinks(self, slope: nodes.Slope) -> list[t.Text]:
        assert isinstance(slope.share, t.Var)
        parts = [self.chosen(key) for key in self.theory.closure(frozenset([symbol(slope.fn)]))]
        members = [x for part in parts for x in (part.entries if isinstance(part, Table) else [part])]
        share = self.chosen(symbol(slope.share))
        if share is None or all(p.differentiable for x in members if isinstance(x, Separable) for p in x.parts):
            return []
        which = "the least" if share == 0 else "the greatest" if share == 1 else "the middle"
        return [(f"at a kink, {which} subgradient of ", slope.fn)]

    def term(self, named: Named, index: tuple[t.Expr, ...]) -> Named:
        if isinstance(named, t.Fn) and len(index) < len(named.separators):
            named = replace(named, separators="")
        return replace(named, index=index, span=None)

    def _one(self, named: t.Var | t.Fn, value: Value) -> t.Text:
        if isinstance(named, t.Var):
            return display.equation(named, value)
        if isinstance(value, Separable):
            return display.function_text(named, value, self.letter)
        if isinstance(value, Box):
            return display.box_text(named, value)
        assert isinstance(value, Operator)
        linear = symbol(named) in self._matrices
        return display.operator_text(named, value, self.letter, linear)

    def _open(self, named: t.Var | t.Fn, value: Value) -> Iterator[t.Text]:
        if not isinstance(value, Table):
            yield self._one(named, value)
            return
        rules = self.theory.rules.get(symbol(named), [])
        indices = list(product(range(value.first, value.first + value.length), repeat=len(named.index)))
        while (
            len(named.index) == len(indices[-1]) == 1 < len(indices)
            and _same(value.at(indices[-1]), value.at(indices[-2]))
            and not rules
        ):
            indices.pop()
        endless = not any(slot.var for rule in rules for slot in rule.slots) and not self.candidate.plan.counts_members(
            named
        )
        counts = [self.chosen(count) or 0 for count in self.candidate.plan.counts]
        # The last member listed stands for those after it.
        endless |= isinstance(named, t.Fn) and not rules and max(counts, default=0) > indices[-1][0]
        for index in indices:
            if any(
                all(i >= s.first if s.var else i == s.first for s, i in zip(r.slots, index, strict=True)) for r in rules
            ):
                continue
            if endless and index == indices[-1] and len(index) == 1:
                later = t.Rel(">=", self.counter, t.number(index[0]))
                text = self._one(self.term(named, (self.counter,)), value.at(index))
                yield (*text, " for all ", later if len(indices) > 1 else self.counter)
            else:
                yield self._one(self.term(named, tuple(map(t.number, index))), value.at(index))
        if len(named.index) > 1:
            yield ("a larger index of ", self.term(named, ()), " counts as the largest one listed")

    def _sampled(self, rule: Rule) -> Iterator[t.Text]:
        """A function or map, at each of the two values of its sample."""
        assert rule.parameter
        *members, sample = (slot.var for slot in rule.slots if slot.var)
        at: dict[t.Var, t.Expr] = {x: t.Var(self._fresh("jlb"), t.Sort.NATURAL) for x in members}
        at[rule.parameter] = t.Var(self.letter, rule.parameter.sort)
        for outcome in (0, 1):
            sides = (substitute(x, {**at, sample: t.number(outcome)}) for x in (rule.target, rule.value))
            target, value = (self._filled(side, outcome) for side in sides)
            yield (t.Rel("=", target, tidied(value)),)

    def _probabilities(self, rule: Rule) -> Iterator[t.Text]:
        assert isinstance(rule.target, t.Var) and isinstance(rule.value, t.Div) and isinstance(rule.value.right, t.Big)
        try:
            low, high = (
                value_in(self.world, end, {}, tuning.PROBE_FUEL)[0]
                for end in (rule.value.right.low, rule.value.right.high)
            )
            for term in (self.term(rule.target, (t.number(n),)) for n in range(int(low), int(high) + 1)):
                yield display.equation(term, value_in(self.world, term, {}, tuning.PROBE_FUEL)[0])
        except NoValue:
            yield self._designed(rule)

    def _designed(self, rule: Rule) -> t.Text:
        variables = [slot.var for slot in rule.slots if slot.var]
        letters = [self.counter, *(t.Var(self._fresh("jlb"), t.Sort.NATURAL) for _ in variables[1:])]
        tables = [
            value for x in free(rule.value) if role_of(x.name) and isinstance(value := self.chosen(symbol(x)), Table)
        ]
        first = rule.slots[0].first - rule.slots[0].shift
        steady = max([first, *map(_steady_from, tables)])
        cases: list[t.Text] = []
        for step in range(first, steady + 1):
            at: dict[t.Var, t.Expr] = dict(zip(variables, letters, strict=False))
            at |= {variables[0]: t.number(step)} if step < steady else {}
            target, value = (self._filled(substitute(side, at), step) for side in (rule.target, rule.value))
            if isinstance(value, nodes.Vertex):
                cases.append((target, " is the corner of ", value.of, " furthest against ", value.cost))
                continue
            cases.append((t.Rel("=", target, tidied(self._with_signs(value))),))
        if not variables:
            return cases[0]
        return (
            *joined(cases),
            " for all ",
            *(part for letter in letters[1:] for part in (letter, ", ")),
            t.Rel(">=", self.counter, t.number(steady)) if steady else self.counter,
        )

    def _filled(self, node: t.Expr, step: int) -> t.Expr:
        if isinstance(node, t.Var) and role_of(node.name) not in ("", COIN):
            value = self.chosen(symbol(node))
            if value is None:
                value = self.world.choose(node, "variable")
            value = value.at((step,) * len(node.index)) if isinstance(value, Table) else value
            if type(value) is tuple and len(value) > 1:
                self._notes["basis"] = (
                    t.Var(self.basis, t.Sort.VECTOR, (t.Var("j", t.Sort.NATURAL),)),
                    " is a unit vector along axis j",
                )
            return display.vector_tree(value, self.basis)
        if isinstance(node, t.Add | t.Sub) and shifted(node):
            return plus(node, 0)
        if isinstance(node, t.Var) and node.index and symbol(node) in self.named:
            node = replace(node, style=self.named[symbol(node)].style)
        return map_children(node, lambda child: self._filled(child, step))

    def _with_signs(self, node: t.Expr) -> t.Expr:
        """Coins, which count from 0, are shown as random signs."""
        match node:
            case t.Sub(left=t.Mul(left=t.Num(), right=t.Var() as coin), right=t.Num()) if role_of(coin.name) == COIN:
                return self._sign(coin, _FAIR)
            case t.Sub(left=t.Mul(right=t.Call(args=(t.Var() as coin, _))), right=t.Num()) if (
                role_of(coin.name) == COIN
            ):
                return self._sign(coin, _SKEWED)
            case t.Var() if role_of(node.name) == COIN:
                return t.Div(t.Add(t.ONE, self._sign(node, _FAIR)), t.TWO)
        return map_children(node, self._with_signs)

    def _sign(self, coin: t.Var, law: str) -> t.Var:
        if coin.name not in self.signs:
            self.signs[coin.name] = t.Var(self._fresh("srcq"), t.Sort.REAL)
            self._notes[coin.name] = (
                "independently, each ",
                self.signs[coin.name]
                if not coin.index
                else self.term(self.signs[coin.name], (self.counter, *coin.index[1:])),
                law,
            )
        return self.term(self.signs[coin.name], coin.index)


def _same(a: Value, b: Value) -> bool:
    return a is b or a == b


def _steady_from(table: Table) -> int:
    position = table.length - 1
    while (
        position and len(table.entries) == table.length and _same(table.entries[position], table.entries[position - 1])
    ):
        position -= 1
    return table.first + position
