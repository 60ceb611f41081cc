"""Writes a positive semidefinite form as a sum of squares, by an exact LDLᵀ factorisation."""

from __future__ import annotations

from collections.abc import Sequence

from plsgd_sym.best.linear import quotient
from plsgd_sym.best.program import GramProgram, QuadraticForm
from plsgd_sym.best.session import signed_sum, written
from plsgd_sym.kernel import ONE, ProofStep, Scalar
from plsgd_sym.prover.facts.fact import Fact, stated
from plsgd_sym.prover.polynomials import size
from plsgd_sym.prover.solvers import squares
from plsgd_sym.prover.solvers.problem import Terms
from plsgd_sym.prover.state import Failed
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Expr
from plsgd_sym.terms.walk import map_children

_NEGLIGIBLE = 1e-10


def as_squares(program: GramProgram, form: QuadraticForm, pivots: Sequence[int]) -> Terms:
    samples, terms = program.parameters.samples, Terms()

    def is_live(value: Scalar) -> bool:
        return bool(value) and abs(samples.relative(value)).max() > _NEGLIGIBLE

    while options := [(_row(program, form, i), c) for i in pivots if is_live(c := form.entry(i, i))]:
        row, pivot = min(options, key=lambda option: _awkwardness(program, *option))
        form = form.minus(pivot, QuadraticForm({(i, j): row[i] * row[j] for i in row for j in row if i <= j}, {}))
        terms.append((_square(program, row), pivot))
    if any(map(is_live, (*form.matrix.values(), *form.linear.values()))):
        raise Failed
    return terms


def _row(program: GramProgram, form: QuadraticForm, pivot: int) -> dict[int, Scalar]:
    others = (j for j in range(len(program.directions)) if j != pivot and form.entry(pivot, j))
    return {pivot: ONE} | {j: quotient(form.entry(pivot, j), form.entry(pivot, pivot)) for j in others}


def _awkwardness(program: GramProgram, row: dict[int, Scalar], pivot: Scalar) -> tuple[int, int]:
    """A pivot that may vanish must not be divided by, if another will do."""
    below = {factor for c in row.values() for factor, exponent in c.factors[1] if exponent < 0}
    return sum(not program.frame.has_sign(x, "!=") for x in below), size(pivot) + sum(map(size, row.values()))


def _square(program: GramProgram, row: dict[int, Scalar]) -> Fact:
    directions, names = list(program.directions), program.gathered.survey.names
    layers = directions[next(iter(row))].layers

    def named(node: Expr) -> Expr:
        return names.get(node) or map_children(node, named)

    parts: list[tuple[bool, Expr]] = []
    for place, c in row.items():
        is_negative = bool(parts) and program.signs.looks(c, "<=")
        c, term = -c if is_negative else c, named(directions[place].term)
        parts.append((is_negative, term if c == ONE else written(program.signs, c) * term))
    whole = signed_sum(parts)
    search, frame = program.search, program.frame
    if whole == t.ONE:
        slack = t.Rel(">=", t.ONE, t.ZERO)
        return next(stated(search, frame, slack, lambda: None, "algebra", ("what is left is not negative",)))
    # The coefficients may not be defined at sight, which is shown only once the proof is put together.
    if not layers:
        statement, step = t.Rel(">=", t.squared_norm(whole), t.ZERO), ProofStep("square", (whole,))
        return next(stated(search, frame, statement, lambda: step, "square", ("a square is not negative",)))
    if not (found := squares.square(search, frame, layers, squares.centred(frame, layers, whole))):
        raise Failed
    return found[0]
