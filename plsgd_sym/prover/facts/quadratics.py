"""A line that bounds a square by its own root, solved for that root."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from plsgd_sym.kernel import Atom, ProofStep, Scalar
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_constant
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts.fact import Fact, derived, ruled
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.polynomials import coefficients, in_denominator
from plsgd_sym.prover.state import Search, combination, introduced
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.tree import ONE, ZERO, Call, Expr, Rel


def solved(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    """From `z² ≤ az + b`, that `z ≤ a + √b`; and the square that gives `z² ≤ a² + 2b`."""
    frame = survey.frame
    lines = (x for x in known if x.kind in ("lemma", "hypothesis") and x.op != "=" and isinstance(x.value, Scalar))
    forms = (
        (x, z, form) for x in lines for z in _unknowns(x.scalar, survey) if (form := _quadratic(frame, x.scalar, z))
    )
    for fact, root, (scale, slope, floor) in search.first(tuning.PAIRED, forms):
        z, rest = root.tree, frame.scalar(Call("sqrt", (floor.tree,))).tree if floor else ZERO
        statement = Rel("<=", z, slope.tree + rest)
        proof = partial(_by_cases, search, frame, statement, fact, scale.tree, slope.tree, rest)
        yield from derived(search, frame, fact, statement, proof)
        yield from ruled(search, frame, "square", ("a square is not negative",), "square", z - slope.tree)


def _unknowns(value: Scalar, survey: Survey) -> list[Atom]:
    """The one atom that is no constant, a root with what stands under it, or else a letter that the goal bounds."""
    varying = sorted(x for x in value.atoms if not is_constant(x))
    roots = [x for x in varying if x.square is not None and set(varying) <= {x, *x.square.atoms}]
    bounded = (ordered(x) for x in survey.trees[:1] if isinstance(x, Rel))
    letters = [x for sides in bounded if sides for x in sorted(value.atoms) if x.tree == sides[0]]
    letters += [x for x in sorted(value.atoms) if x.square is not None and x.square.atoms.intersection(letters)]
    return roots or (varying[: len(varying) == 1] if varying else letters)


def _quadratic(frame: SearchFrame, value: Scalar, root: Atom) -> tuple[Scalar, Scalar, Scalar] | None:
    """The c, a and b of `value = c (b + az − z²)`, if none is negative."""
    if root in in_denominator(value) or 1 not in (parts := coefficients(value, root)) or not set(parts) <= {0, 1, 2}:
        return None
    scale, floor = -parts.get(2, Scalar({})), parts.get(0, Scalar({}))
    if root.square is not None and (inner := _bounded_in(floor, root.square)):
        # The normal form has what stands under the root in place of its square.
        if not (unit := coefficients(root.square, inner).get(1)):
            return None
        scale = -coefficients(floor, inner).get(1, Scalar({})) / unit
        floor += scale * root.square
    is_plain = bool(scale) and all(map(is_constant, scale.atoms | parts[1].atoms | floor.atoms))
    if is_plain and frame.has_sign(scale, ">") and all(frame.has_sign(x, ">=") for x in (parts[1], floor)):
        return scale, parts[1] / scale, floor / scale
    return None


def _bounded_in(value: Scalar, square: Scalar) -> Atom | None:
    return min(square.atoms & value.atoms, key=lambda x: (is_constant(x), x), default=None)


def _by_cases(
    search: Search, frame: SearchFrame, statement: Rel, fact: Fact, scale: Expr, slope: Expr, rest: Expr
) -> ProofStep | None:
    """Where z is beyond the bound, `(a + √b − z)(z + √b)` is the line and `a √b`."""
    beyond = frame.assume(Rel(">", statement.left, statement.right))
    positive = Rel(">", statement.left + rest, ZERO)
    sign = search.solve(beyond, positive, Effort.ALGEBRA).step
    terms = [
        (ONE / (scale * positive.left), fact.statement, fact.proof(), None),
        (ONE / positive.left, Rel(">=", slope * rest, ZERO), None, None),
    ]
    absurd = ProofStep("have", (positive,), (sign, combination(statement, terms)))
    within = ProofStep("assumption", (statement,))
    return search.sealed(
        frame, statement, ProofStep("cases", (statement, statement), (introduced(within), introduced(absurd)))
    )
