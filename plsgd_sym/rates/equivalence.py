"""How two pins of a theorem differ, beyond their spelling. Only what the kernel proves counts as equivalent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

import sympy

from plsgd_sym.argument.read import read
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.rates.algebra import SympyBridge, slack
from plsgd_sym.rates.pins import OF_THE_STATEMENT, Pin
from plsgd_sym.rates.setting import Setting, relation_of
from plsgd_sym.rates.signs import proof_of
from plsgd_sym.refuter.refute import Refuter
from plsgd_sym.source.load import load_text
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Expr, N, Prop, Rel, Var
from plsgd_sym.terms.walk import free, is_vector, map_children, substitute, subtrees, symbol, symbols


@dataclass(frozen=True)
class Difference:
    # "hypothesis", "statement", or the name of a constant.
    part: str
    # As the pins have them; empty for what was added or removed.
    old: str
    new: str


class Meaning:
    """A pin read back, with abbreviations written out and bound letters renamed. What cannot be read is absent."""

    def __init__(self, pin: Pin) -> None:
        self.pin = pin
        formulas = [*pin.statements, *(f"{value} = 0" for value in pin.constants.values())]
        lines = [*(f"% plsgd: {text}" for text in pin.hypotheses), *(f"\\[ {text} \\]" for text in formulas)]
        reading = read(load_text("\n".join(lines)))
        self.setting = Setting(reading.hypotheses)
        self._stated: dict[int, Prop] = {
            x.sign.line - len(pin.hypotheses) - 1: x.readings[0] for x in reading.claims if x.readings
        }
        self._presupposed = [x for claim in reading.claims for x in claim.context if x.implicit]

    @cached_property
    def hypotheses(self) -> dict[str, list[Hypothesis]]:
        found: dict[str, list[Hypothesis]] = {}
        for known in self.setting.context:
            if known.span and not known.implicit:
                found.setdefault(self.pin.hypotheses[known.span.line - 1], []).append(self._normal(known))
        return found

    @cached_property
    def context(self) -> h.Context:
        stated = (x for group in self.hypotheses.values() for x in group if not self.abbreviated_by(x))
        return tuple(dict.fromkeys([*stated, *map(self._normal, self._presupposed)]))

    def abbreviated_by(self, known: Hypothesis) -> Var | None:
        target = known.target if isinstance(known, h.Definition) else None
        return target if isinstance(target, Var) and symbol(target) in self.setting.abbreviations else None

    def statement(self, text: str) -> Prop | None:
        return self._formula(self.pin.statements.index(text))

    def constant(self, name: str) -> Expr | None:
        equation = self._formula(len(self.pin.statements) + list(self.pin.constants).index(name))
        return equation.left if isinstance(equation, Rel) else None

    def _formula(self, position: int) -> Prop | None:
        if position not in self._stated:
            return None
        formula = self.setting.unfolded(self._stated[position])
        fixed = frozenset().union(*(symbols(x) for x in self.context if not isinstance(x, h.Declaration)))
        letters = (x for x in subtrees(formula) if isinstance(x, Var) and not x.index and x in free(formula))
        universal = [x for x in dict.fromkeys(letters) if symbol(x) not in fixed and x.sort is not t.Sort.REAL]
        return _renamed(substitute(formula, _standard(universal, "u")))

    def _normal(self, known: Hypothesis) -> Hypothesis:
        names = _standard(known.forall, "u")
        known = map_children(known, lambda child: substitute(child, names))
        if isinstance(known, h.Definition):
            known = replace(known, value=self.setting.unfolded(known.value))
        elif not isinstance(known, h.Declaration):
            known = self.setting.unfolded(known)
        if isinstance(known, h.Property) and known.constant:
            algebra = SympyBridge()
            known = replace(known, constant=algebra.tree(sympy.cancel(algebra.of(known.constant))))
        return _renamed(known)


def _standard(letters: Sequence[Var], prefix: str) -> dict[Var, Expr]:
    """Names that no document has, numbered within each sort."""
    return {
        var: Var(f"\\mathrm{{{prefix}{var.sort}{sum(x.sort is var.sort for x in letters[:n])}}}", var.sort)
        for n, var in enumerate(letters)
    }


def _renamed(node: N, depth: int = 0) -> N:
    if isinstance(node, t.Big | t.InfOver | t.Forall):
        name = _standard([node.var], f"b{depth}")
        fields: dict[str, Any] = {"var": name[node.var], "body": substitute(node.body, name)}
        node = replace(node, **fields)
        depth += 1
    return map_children(node, lambda child: _renamed(child, depth))


def differences(old_pin: Pin, new_pin: Pin) -> list[Difference]:
    return list(_Comparison(Meaning(old_pin), Meaning(new_pin)).differences())


class _Comparison:
    def __init__(self, old: Meaning, new: Meaning) -> None:
        self.old, self.new = old, new
        self.refuter = Refuter()

    def differences(self) -> Iterator[Difference]:
        old, new = self.old, self.new
        lost, gained = self._unmatched(old, new), self._unmatched(new, old)
        if lost or gained:
            # A tightened condition implies the old one, so only one of the two is unmatched: show both.
            lost, gained = lost or _only_in(old, new), gained or _only_in(new, old)
        yield from (Difference("hypothesis", *pair) for pair in zip_longest(lost, gained, fillvalue=""))

        pairs = [(a, b) for a in old.pin.statements for b in new.pin.statements if self._say_the_same(a, b)]
        dropped = [text for text in old.pin.statements if text not in (a for a, _ in pairs)]
        added = [text for text in new.pin.statements if text not in (b for _, b in pairs)]
        yield from (Difference("statement", *pair) for pair in zip_longest(dropped, added, fillvalue=""))

        # A constant that only one side shows has not changed: the proof, or the release, is another.
        for name, before in old.pin.constants.items():
            if name in OF_THE_STATEMENT and not (dropped or added):
                continue
            after = new.pin.constants.get(name, before)
            if before != after and not self._are_equal(old.constant(name), new.constant(name), Effort.ALGEBRA):
                yield Difference(name, before, after)

    def _unmatched(self, side: Meaning, other: Meaning) -> list[str]:
        """The hypotheses of one side that the other does not give."""
        return [
            text
            for text in side.pin.hypotheses
            if not all(self._is_given(known, side, other) for known in side.hypotheses.get(text, ()))
            or (text not in side.hypotheses and text not in other.pin.hypotheses)
        ]

    def _is_given(self, known: Hypothesis, side: Meaning, other: Meaning) -> bool:
        if isinstance(known, h.Declaration) or known in other.context:
            return True
        if target := side.abbreviated_by(known):
            # Where both sides have it, it must mean the same. Otherwise it shows in what uses it.
            assert isinstance(known, h.Definition)
            theirs = _renamed(other.setting.unfolded(target))
            return theirs == target or self._are_equal(known.value, theirs, Effort.ALGEBRA)
        if isinstance(known, h.Definition):
            return self._proves(relation_of(known), other, Effort.LEMMAS)
        return isinstance(known, h.Assumption) and self._proves(known.statement, other, Effort.LEMMAS)

    def _say_the_same(self, old_text: str, new_text: str) -> bool:
        """Both may be true, so it is not enough that each implies the other: they must have the same slack."""
        old, new = self.old.statement(old_text), self.new.statement(new_text)
        # A changed abbreviation is reported as a hypothesis, but one that came or went shows only here.
        has_same_names = set(self.old.setting.abbreviations) == set(self.new.setting.abbreviations)
        if (old_text == new_text and has_same_names) or (old is not None and old == new):
            return True
        if not (isinstance(old, Rel) and isinstance(new, Rel)) or is_vector(old.left) or is_vector(new.left):
            return isinstance(old, Rel) and is_vector(old.left) and new == Rel(old.op, old.right, old.left)
        if old.op.replace(">", "<") != new.op.replace(">", "<"):
            return False
        algebra = SympyBridge()
        ratio = sympy.cancel(algebra.of(slack(old)) / algebra.of(slack(new)))
        if ratio.is_zero or ratio.has(sympy.nan, sympy.zoo) or not self.new.setting.is_fixed(algebra.tree(ratio)):
            # The slack of a true equation is zero, whatever it says.
            return old.op != "=" and self._are_equal(slack(old), slack(new), Effort.DIRECT)
        scale = algebra.tree(ratio)
        keeps_sign = self._proves(Rel(">", scale * scale if old.op == "=" else scale, t.ZERO), self.new, Effort.ALGEBRA)
        return keeps_sign and self._are_equal(slack(old), scale * slack(new), Effort.ALGEBRA)

    def _are_equal(self, old: Expr | None, new: Expr | None, effort: Effort) -> bool:
        if old is None or new is None or is_vector(old) != is_vector(new):
            return False
        return old == new or self._proves(Rel("=", old, new), self.new, effort)

    def _proves(self, statement: Prop, side: Meaning, effort: Effort) -> bool:
        # A search is slow to fail, and a real change is the usual case.
        if effort >= Effort.DIRECT and self.refuter.fails_quickly(statement, side.context):
            return False
        return proof_of(statement, side.context, effort=effort) is not None


def _only_in(side: Meaning, other: Meaning) -> list[str]:
    """Its assumptions that the other side does not state."""
    return [
        text
        for text, group in side.hypotheses.items()
        if any(isinstance(known, h.Assumption) and known not in other.context for known in group)
    ]
