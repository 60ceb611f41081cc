"""Where both sides are multiples of the same quantities, and the multiples are the hard part: compares those."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from plsgd_sym.kernel import Atom, Monomial, Scalar, oriented, total
from plsgd_sym.prover.atoms import is_numeric
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.outcome import Effort, Reason
from plsgd_sym.prover.polynomials import by_sign, of_monomial, rows
from plsgd_sym.prover.state import Failed, Found, Search, combination
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Rel
from plsgd_sym.terms.walk import free, symbols


def by_coefficients(search: Search, frame: SearchFrame, goal: Rel, effort: Effort) -> Found:
    value = frame.scalar(oriented(goal)[0])
    numbers = {x for x in value.atoms if is_numeric(x)}
    hard = [x for x in numbers if _needs_a_lemma(x)]
    if goal.op not in ("<=", ">=", "=") or not hard:
        raise Failed
    letters = frozenset().union(*(free(x.tree) for x in hard))
    divisors = {x for factor in value.below for monomial, _ in factor for x, _ in monomial}
    own = {x for x in numbers if free(x.tree) <= letters or not symbols(x.tree)} | divisors
    for parameters in dict.fromkeys(map(frozenset, (own, numbers))):
        parts = {row: c for row, c in rows(value, parameters).items() if not c.atoms.isdisjoint(hard)}
        is_signed = goal.op == "=" or all(frame.has_sign(of_monomial(row), ">=") for row in parts)
        rest = value - total(of_monomial(row) * c for row, c in parts.items())
        if is_signed and parts and (set(parts) != {()} or rest) and divisors <= numbers:
            with suppress(Failed), search.using("coefficients"):
                return _compared(search, frame, goal, effort, [((), rest)] * bool(rest) + sorted(parts.items()))
    raise Failed


def _needs_a_lemma(base: Atom) -> bool:
    """A sample of the parameters does not say what it is, or no polynomial identity does."""
    tree = base.tree
    return isinstance(tree, t.Big | t.Pow) or (isinstance(tree, t.Call) and tree.name in ("exp", "log"))


def _compared(
    search: Search, frame: SearchFrame, goal: Rel, effort: Effort, parts: Sequence[tuple[Monomial, Scalar]]
) -> Found:
    op: t.Op = "=" if goal.op == "=" else ">="
    claims = [(of_monomial(row).tree, Rel(op, *(x.tree for x in by_sign(c)))) for row, c in parts]
    found = [search.solve(frame, claim, effort) for _, claim in claims]
    step = combination(goal, [(row, claim, x.step, None) for (row, claim), x in zip(claims, found, strict=True)])
    shown = (
        replace(x.reason, words=(claim, ": ", *x.reason.words)) for (_, claim), x in zip(claims, found, strict=True)
    )
    reason = Reason(("coefficient by coefficient",), parts=tuple(shown))
    return Found(search.sealed(frame, goal, step), reason, tuple(c for x in found for c in x.conditions))
