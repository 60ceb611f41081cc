"""A goal and its candidate facts as a linear system: in floats at one sample, or exactly in the parameters."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from plsgd_sym.kernel import ZERO, Monomial, OutOfBudget, Scalar, total
from plsgd_sym.prover import tuning
from plsgd_sym.prover.facts.fact import Fact
from plsgd_sym.prover.polynomials import rows, size
from plsgd_sym.prover.solvers import programs
from plsgd_sym.prover.solvers.parameters import Parameters
from plsgd_sym.prover.solvers.region import Array, Mask
from plsgd_sym.prover.state import Failed, Search

NEGLIGIBLE = 1e-9


class System:
    """Rows are products of atoms that are not parameters; columns are facts, each scaled to unit size."""

    def __init__(self, parameters: Parameters, goal: Scalar, facts: Sequence[Fact], sample: int) -> None:
        self.parameters, self.goal, self.facts, self.sample = parameters, goal, facts, sample
        self.rows: dict[Monomial, int] = {}
        self._columns = [self.entries(value) for value in (goal, *(fact.scalar for fact in facts))]

    def entries(self, value: Scalar) -> dict[int, float]:
        """The value's coefficients at the sample. It may bring new rows."""
        found = self.parameters.samples.coefficients(value, self.parameters.atoms, self.sample)
        return {self.rows.setdefault(row, len(self.rows)): coefficient for row, coefficient in found}

    def dense(self, columns: Sequence[dict[int, float]]) -> Array:
        if len(self.rows) * len(columns) > tuning.MOST_ENTRIES:
            raise OutOfBudget
        found = np.zeros((len(self.rows), len(columns)))
        places = [place for place, column in enumerate(columns) for _ in column]
        found[[row for column in columns for row in column], places] = [x for c in columns for x in c.values()]
        return np.where(np.isfinite(found), found, 0.0)

    @cached_property
    def sizes(self) -> Array:
        """What the goal and each fact were divided by."""
        largest = np.array([max(map(abs, column.values()), default=0.0) for column in self._columns])
        return np.where(largest > 0, largest, 1)

    @cached_property
    def _scaled(self) -> Array:
        return self.dense(self._columns) / np.where(np.isfinite(self.sizes), self.sizes, 1)

    @property
    def target(self) -> Array:
        return self._scaled[:, 0]

    @property
    def matrix(self) -> Array:
        return self._scaled[:, 1:]

    @cached_property
    def costs(self) -> Array:
        # A little more for each later fact, so that ties are broken the same way everywhere.
        return np.array([fact.cost * (1 + 1e-4 * place) for place, fact in enumerate(self.facts)])

    @cached_property
    def signed(self) -> Mask:
        return np.array([fact.op == "=" for fact in self.facts], dtype=bool)

    def support(self, search: Search, allowed: Sequence[int], costs: Array | None = None) -> set[int] | None:
        """Those of the allowed facts that the cheapest sum uses, if they can add up to the goal."""
        search.spend(2 + len(allowed) // 20)
        columns, costs = list(allowed), self.costs if costs is None else costs
        matrix = self.matrix[:, columns]
        reached = matrix.any(axis=1)
        if not columns or self.target[~reached].any():
            return None
        found = programs.linear(matrix[reached], self.target[reached], costs[columns], self.signed[columns])
        return None if found is None else {columns[place] for place in np.flatnonzero(np.abs(found) > NEGLIGIBLE)}

    def exactly(self, search: Search, support: Sequence[int], balanced: Sequence[int]) -> list[tuple[Fact, Scalar]]:
        """The multipliers of the facts in `support` that cancel the goal in the `balanced` rows."""
        atoms, names = self.parameters.atoms, list(self.rows)
        columns = {place: rows(self.facts[place].scalar, atoms) for place in support} | {-1: rows(self.goal, atoms)}
        equations = [{p: column[names[r]] for p, column in columns.items() if names[r] in column} for r in balanced]
        eliminated: list[tuple[int, dict[int, Scalar]]] = []
        while pivots := [
            ((len(equation) - (-1 in equation), size(entry), len(equation), number, place), equation)
            for number, equation in enumerate(equations)
            for place, entry in equation.items()
            if place >= 0
        ]:
            (*_, number, place), equation = min(pivots, key=lambda pivot: pivot[0])
            # An entry can vanish on the region without being zero as a polynomial.
            if abs(self.parameters.samples.relative(equation[place])[self.sample]) < NEGLIGIBLE:
                del equation[place]
                continue
            pivot = equations.pop(number).pop(place)
            row = {other: entry / pivot for other, entry in equation.items()}
            eliminated.append((place, row))
            for other in equations:
                if factor := other.pop(place, None):
                    search.spend(1 + size(factor) * sum(map(size, row.values())) // 20)
                    other.update({p: other.get(p, ZERO) - factor * entry for p, entry in row.items()})
                    for empty in [p for p, entry in other.items() if not entry]:
                        del other[empty]
                    if any(size(entry) > tuning.MULTIPLIER_TERMS for entry in other.values()):
                        raise Failed
        found: dict[int, Scalar] = {}
        for place, row in reversed(eliminated):
            found[place] = row.get(-1, ZERO) - total(entry * found[p] for p, entry in row.items() if p in found)
        return [(self.facts[place], found[place]) for place in support if found.get(place)]
