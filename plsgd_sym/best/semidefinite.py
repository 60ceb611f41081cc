"""The semidefinite programs at one sample, and what their solutions say about the shape of the optimum."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plsgd_sym.best import tuning
from plsgd_sym.best.numerics import Data, Numerics
from plsgd_sym.prover.solvers.region import Array, Mask


@dataclass(frozen=True)
class Solution:
    value: float
    # The proof: a multiplier for each fact, and the form that is left.
    multipliers: Array
    leftover: Array
    # The worst case: the inner products of the directions, the other quantities, and by how much each fact holds.
    gram: Array
    quantities: Array
    gaps: Array

    @property
    def used(self) -> Mask:
        return np.abs(self.multipliers) > tuning.DOMINANCE * np.maximum(self.gaps, 1e-11)

    @property
    def tight(self) -> Mask:
        return self.gaps < tuning.DOMINANCE * np.abs(self.multipliers)

    def face(self, of_proof: bool) -> Array:
        """Columns that span the kernel of the leftover form, or else the range of the worst case, which lies in it."""
        vectors = np.linalg.eigh(self.leftover - self.gram)[1]
        left, spanned = (np.abs(np.einsum("ij,ik,kj->j", vectors, x, vectors)) for x in (self.leftover, self.gram))
        chosen = left < tuning.DOMINANCE * spanned if of_proof else spanned > tuning.DOMINANCE * left
        found: Array = vectors[:, chosen]
        return found


def margin(numerics: Numerics, data: Data, facts: Sequence[int]) -> Solution | None:
    """The largest t, up to 1, for which these facts leave a form of at least t times the identity."""
    identity = Data(np.eye(data.quadratic.shape[-1]), np.zeros(data.linear.shape[-1]))
    return _solved(numerics, data, facts, [identity], [-1.0], ceiling=1.0)


def proof_at(numerics: Numerics, data: Data, facts: Sequence[int]) -> Solution | None:
    """As `margin`, if the claim follows."""
    found = margin(numerics, data, facts)
    if found and found.value > -tuning.FEASIBLE:
        return found if np.abs(found.multipliers).max(initial=0) < tuning.LARGEST_MULTIPLIER else None
    return None


def extreme(numerics: Numerics, data: Data, slope: Data, is_least: bool) -> Solution | None:
    """The least or greatest c for which the claim plus c times `slope` follows from all the facts."""
    size = max(np.abs(slope.quadratic).max(), np.abs(slope.linear).max(initial=0))
    # A price on the identity bounds the worst case, which could else drift along directions that change nothing.
    columns = [
        Data(-slope.quadratic / size, -slope.linear / size),
        Data(-np.eye(len(slope.quadratic)), np.zeros(len(slope.linear))),
    ]
    prices = [1.0 if is_least else -1.0, tuning.LARGEST_TRACE]
    found = _solved(numerics, data, range(len(numerics.signed)), columns, prices)
    if not found or np.trace(found.gram) > 0.99 * tuning.LARGEST_TRACE:
        return None
    return replace(found, value=found.value / size)


def _solved(
    numerics: Numerics,
    data: Data,
    facts: Sequence[int],
    columns: Sequence[Data],
    prices: Sequence[float],
    ceiling: float | None = None,
) -> Solution | None:
    """Minimises the price of multiples of the columns, of which all but the first are not negative."""
    import clarabel
    from scipy import sparse

    order, places = data.quadratic.shape[-1], np.array(facts, dtype=np.intp)
    numerics.program.search.spend(10 + len(places) + order**3 // 20)
    quadratic = np.concatenate([data.quadratic[:1], [x.quadratic for x in columns], data.quadratic[1 + places]])
    linear = np.concatenate([data.linear[:1], [x.linear for x in columns], data.linear[1 + places]])
    if not (np.isfinite(quadratic).all() and np.isfinite(linear).all()):
        return None
    # Clarabel takes the upper triangle column by column, with √2 on what is off the diagonal.
    j, i = np.tril_indices(order)
    weights = np.where(i == j, 1, np.sqrt(2))
    packed = quadratic[:, i, j] * weights
    count = len(columns) + len(places)
    is_bounded = np.concatenate([[ceiling is not None], [True] * (len(columns) - 1), ~numerics.signed[places]]) > 0
    bounds, limits = -np.eye(count), np.zeros(count)
    bounds[0, 0], limits[0] = 1, ceiling or 0
    matrix = np.vstack([linear[1:].T, bounds[is_bounded], packed[1:].T])
    sizes = linear.shape[1], int(is_bounded.sum())
    cones = [clarabel.ZeroConeT(sizes[0]), clarabel.NonnegativeConeT(sizes[1]), clarabel.PSDTriangleConeT(order)]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 50, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tuning.ACCURACY
    # Splitting the cone would lose the worst case of the largest rank.
    settings.chordal_decomposition_enable = False
    solution = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)),
        np.concatenate([prices, np.zeros(len(places))]),
        sparse.csc_matrix(matrix),
        np.concatenate([linear[0], limits[is_bounded], packed[0]]),
        cones,
        settings,
    ).solve()
    if "Solved" not in str(solution.status):
        return None
    x, (quantities, _, dual) = np.array(solution.x), np.split(np.array(solution.z), np.cumsum(sizes))
    gram = np.zeros((order, order))
    gram[i, j] = gram[j, i] = dual / weights
    multipliers, gaps = np.zeros(len(numerics.signed)), np.full(len(numerics.signed), np.inf)
    multipliers[places] = x[len(columns) :]
    gaps[places] = np.abs(np.tensordot(data.quadratic[1 + places], gram) + data.linear[1 + places] @ quantities)
    leftover = quadratic[0] - np.tensordot(x, quadratic[1:], 1)
    return Solution(float(x[0]), multipliers, leftover, gram, quantities, gaps)
