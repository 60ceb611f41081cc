"""The known inequalities that bear on the sign of a term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from plsgd_sym.kernel import (
    ALLOWED,
    Atom,
    ProofStep,
    Rejected,
    Scalar,
)
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.matching import instance, match
from plsgd_sym.prover.evident.memory import Proof, remembered
from plsgd_sym.prover.evident.scope import Scope, conclusion
from plsgd_sym.prover.evident.sign_facts import (
    Sign,
    by_signs,
    of_fact,
)
from plsgd_sym.terms import habits
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import ZERO, Expr, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, is_integer, kinds, size, symbol, symbols

if TYPE_CHECKING:
    from plsgd_sym.prover.evident.frame import SearchFrame


class Bound(NamedTuple):
    """A known comparison with 0. `sign` has it as a fact about `tree`."""

    value: Scalar
    tree: Expr
    sign: Sign


def bounds_on(frame: SearchFrame, value: Scalar) -> Iterator[Bound]:
    """The local assumptions and the hypotheses that share an atom with `value`, the simplest first."""
    atoms, scope, place = value.atoms, frame.scope, frame
    indexed, names, is_plain, hypotheses = _bearing_on(scope, atoms)
    while place.parent:
        local = place.assumed[-1]
        is_near = isinstance(local[0], Rel) and not names.isdisjoint(_bounded_by(scope, local[0]))
        if is_near and not (is_plain and _has_operators(scope, local[0])):
            for bound in _assumed(place.parent, local[0]) or ():
                if not atoms.isdisjoint(bound.value.atoms):
                    frame.trail.used.add(local)
                    yield bound
        place = place.parent
    for hypothesis, has_operators in hypotheses:
        if has_operators and (frame.trail.evaluating or is_integer(value.tree)):
            continue
        if not hypothesis.forall:
            found = _stated(frame if isinstance(hypothesis.says, t.Implies) else frame.root, hypothesis, ()) or []
        elif _has_one_constant(hypothesis):
            members = tuple(t.ONE if var.sort in t.SCALARS else t.zero_like(var) for var in hypothesis.forall)
            found = _stated(frame.root, hypothesis, members) or []
        elif call := _bounded_call(hypothesis):
            values = (match(frame, hypothesis.forall, call, base.tree) for base in sorted(atoms))
            at = (tuple(x[var] for var in hypothesis.forall) for x in values if x and len(x) == len(hypothesis.forall))
            found = [x for points in at for x in _stated(frame, hypothesis, points) or ()]
        else:
            found = [x for term in indexed for x in _at_term(frame.outside_binders_of(term), hypothesis, term) or ()]
        for bound in found:
            if not atoms.isdisjoint(bound.value.atoms):
                yield bound


class _Bearing(NamedTuple):
    indexed_terms: list[Var | t.Fn]
    names: frozenset[Symbol]
    # The atoms are all symbols.
    is_plain: bool
    # Each with whether it has sums or expectations, while the atoms are plain.
    hypotheses: list[tuple[h.Hypothesis, bool]]


def _bearing_on(scope: Scope, atoms: frozenset[Atom]) -> _Bearing:
    if (found := _bearing_so_far(scope).get(atoms)) is None:
        terms = sorted(frozenset[Var | t.Fn]().union(*(free(base.tree) for base in atoms)), key=repr)
        names, is_plain = frozenset(map(symbol, terms)), all(isinstance(base.tree, Var) for base in atoms)
        index = _comparisons(scope)
        numbered = dict(entry for name in names for entry in index.get(name, ()))
        hypotheses = [(x, is_plain and _has_operators(scope, x)) for _, x in sorted(numbered.items())]
        indexed = [*(x for x in terms if x.index), *(x for base in sorted(atoms) for x in _names_of(scope, base.tree))]
        found = _bearing_so_far(scope)[atoms] = _Bearing(indexed, names, is_plain, hypotheses)
    return found


def _names_of(scope: Scope, total: Expr) -> Iterator[Var]:
    """The terms of sequences that may have become this running sum when they were written out."""
    if isinstance(total, t.Big):
        for name in scope.abbreviations.values():
            if isinstance(name.target, Var) and any(name.named.index == (x.high,) for x in habits.running_sums(name)):
                yield replace(name.target, index=(total.high,))


@kept
def _bearing_so_far(scope: Scope) -> dict[frozenset[Atom], _Bearing]:
    return {}


def _has_operators(scope: Scope, statement: t.Node) -> bool:
    return not kinds(scope.expand(getattr(statement, "says", None) or statement)).isdisjoint((t.Expect, t.Big))


@kept
def _bounded_call(hypothesis: h.Hypothesis) -> t.Apply | None:
    """In `f(x) ≥ 0` for all x."""
    sides = ordered(hypothesis.says) if isinstance(hypothesis.says, Rel) and hypothesis.forall else None
    return sides[1] if sides and sides[0] == ZERO and isinstance(sides[1], t.Apply) else None


@kept
def _has_one_constant(hypothesis: h.Hypothesis) -> bool:
    said = hypothesis.says
    return (
        isinstance(said, t.InClass) and said.constant is not None and free(said.constant).isdisjoint(hypothesis.forall)
    )


@kept
def _comparisons(scope: Scope) -> dict[Symbol, list[tuple[int, h.Hypothesis]]]:
    """For each symbol, the hypotheses that may bound it, numbered in the order in which to try them."""
    usable = [x for x in scope.context if _is_small_comparison(x, x in scope.premises)]
    usable.sort(key=lambda x: (x in scope.premises, x.implicit, size(x)))
    index: dict[Symbol, list[tuple[int, h.Hypothesis]]] = {}
    for entry in enumerate(usable):
        said = conclusion(entry[1])
        about = said.constant if isinstance(said, t.InClass) else said
        names = _bounded_by(scope, about) if about else frozenset()
        least = (symbol(x.point) for x in scope.minimizers if symbol(x.fn) in names)
        for name in names.union(least):
            index.setdefault(name, []).append(entry)
    return index


def _bounded_by(scope: Scope, about: t.Node) -> frozenset[Symbol]:
    """Its symbols, but for numbers that stand only inside an operator: their own signs are needed to evaluate it."""
    if (found := (known := _bounded_so_far(scope)).get(about)) is None:
        found = known[about] = scope.reach(symbols(about)) - scope.numbers | _through_numbers(scope, about)
    return found


@kept
def _bounded_so_far(scope: Scope) -> dict[t.Node, frozenset[Symbol]]:
    return {}


def _through_numbers(scope: Scope, about: t.Node) -> frozenset[Symbol]:
    found = _on_the_surface(scope.expand(about))
    values = (x.value for name in found for x in scope.equations.get(name, ()) if x.target.sort in t.SCALARS)
    return found.union(*map(_on_the_surface, values))


@kept
def _on_the_surface(node: t.Node) -> frozenset[Symbol]:
    if isinstance(node, Var):
        return frozenset([symbol(node)])
    is_operator = isinstance(node, t.Expect | t.Big | t.Apply | t.Inner | t.Inf)
    return frozenset[Symbol]().union(*map(_on_the_surface, () if is_operator else children(node)))


def _is_small_comparison(hypothesis: h.Hypothesis, is_premise: bool) -> bool:
    said = conclusion(hypothesis)
    if isinstance(said, t.InClass):
        return said.constant is not None
    if not isinstance(said, Rel) or isinstance(hypothesis, h.Definition) or said.left.sort is Sort.MATRIX:
        return False
    is_small = size(said) <= (tuning.SIGN_PREMISE_NODES if is_premise else tuning.SIGN_HYPOTHESIS_NODES)
    if not hypothesis.forall or _bounded_call(hypothesis):
        return is_small
    is_of_reals = (
        said.right in (ZERO, t.ZeroVector())
        or said.left == ZERO
        or all(getattr(x, "sort", None) in t.SCALARS for x in free(said))
    )
    return is_small and is_of_reals and all(var.sort is Sort.NATURAL for var in hypothesis.forall)


@remembered
def _at_term(frame: SearchFrame, hypothesis: h.Hypothesis, term: Var | t.Fn) -> list[Bound] | None:
    said = conclusion(hypothesis)
    assert said
    about = frame.expand(said.constant or said) if isinstance(said, t.InClass) else frame.expand(said)
    patterns = [x for x in sorted(free(about), key=repr) if symbol(x) == symbol(term)]
    options = [match(frame, hypothesis.forall, pattern, term) for pattern in patterns]
    if not patterns and isinstance(term, Var) and len(hypothesis.forall) == 1 and frame.is_natural(term.index[0]):
        # The hypothesis may be about a term that unfolds to this one.
        options = [{hypothesis.forall[0]: term.index[0]}]
    if len(hypothesis.forall) == 1 and not symbols(about).isdisjoint(frame.equations) and frame.policy.recurrences:
        options += [{var: x + 1 for var, x in values.items()} for values in options[:1] if values]
    complete = (values for values in options if values is not None and len(values) == len(hypothesis.forall))
    found = (_stated(frame, hypothesis, tuple(values[var] for var in hypothesis.forall)) for values in complete)
    return [bound for bounds in found for bound in bounds or ()]


@remembered
def _stated(frame: SearchFrame, hypothesis: h.Hypothesis, terms: tuple[Expr, ...]) -> list[Bound] | None:
    trail = frame.trail
    # One hypothesis may need a sign from another, and that from the first at a further index, without end.
    may_go_on = frame.parent or any(map(free, terms)) or _has_operators(frame.scope, hypothesis)
    if len(trail.evaluating) > (tuning.SIGN_NESTING if may_go_on else tuning.DEEPEST_SIGN_NESTING):
        trail.unanswered, trail.lacks = trail.unanswered + 1, min(trail.lacks, trail.evaluating[0])
        return []
    with suppress(Rejected), trail.evaluation():
        if not (found := instance(frame, hypothesis, dict(zip(hypothesis.forall, terms, strict=True)))):
            return []
        said, proof = found
        if isinstance(said, t.InClass) and said.constant:
            positive = Rel(">", said.constant, ZERO)
            return _as_bounds(frame, positive, lambda: ProofStep("constant_is_positive", (said,), (proof(),)))
        return _as_bounds(frame, said, proof)
    return []


@remembered
def _assumed(frame: SearchFrame, statement: Prop) -> list[Bound] | None:
    with suppress(Rejected):
        return _as_bounds(frame, statement, partial(ProofStep, "assumption", (statement,)))
    return []


def _as_bounds(frame: SearchFrame, statement: Prop, proof: Proof) -> list[Bound]:
    if not isinstance(statement, Rel):
        return []
    left, right, op = statement.left, statement.right, statement.op
    if (difference := left - right).sort in t.ARRAYS:
        if op != "!=":
            return []
        tree = t.squared_norm(difference)
        return [
            Bound(frame.scalar(tree), tree, of_fact(">", tree, lambda: ProofStep("apart", (left, right), (proof(),))))
        ]
    value = frame.scalar(difference)
    found = [Bound(value, difference, of_fact(op, difference, proof))]
    if op in ("<", ">") and is_integer(difference) and value.atoms:
        small, large = (left, right) if op == "<" else (right, left)
        gap = large - (small + 1)
        found.append(
            Bound(
                frame.scalar(gap), gap, of_fact(">=", gap, lambda: ProofStep("integer_gap", (small, large), (proof(),)))
            )
        )
    if value and 0 not in ALLOWED[op] and len(value.terms) <= tuning.COMPARED_TERMS:
        factors = [factor for factor, exponent in value.factors[1] if exponent > 0]
        for factor in factors if len(value.factors[1]) > 1 or value.factors[1][:1] != [(x, 1) for x in factors] else ():
            rest = value / factor
            nonzero = partial(_factor_is_nonzero, factor, rest, found[0])
            found.append(Bound(factor, factor.tree, of_fact("!=", factor.tree, nonzero)))
    return found


def _factor_is_nonzero(factor: Scalar, rest: Scalar, whole: Bound) -> ProofStep:
    of_whole = by_signs(Rel("!=", whole.tree, ZERO), whole.sign.facts)
    return ProofStep("factor_is_nonzero", (factor.tree, rest.tree), (of_whole,))
