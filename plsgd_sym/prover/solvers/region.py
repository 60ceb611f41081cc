"""Floating-point samples of the admissible parameter values. They guide the search, and prove nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from plsgd_sym.kernel import Atom, Monomial, Poly, Scalar, Signs, workspace
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.polynomials import cleared, coefficients, split
from plsgd_sym.terms import tree as t

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
TOLERANCE = 1e-9


def arguments(frame: SearchFrame, base: Atom) -> list[Scalar]:
    """What a root, power, exp, log, min or max is a function of."""
    tree = base.tree
    if base.square is not None:
        return [base.square]
    parts = tree.args if isinstance(tree, t.Call) else (tree.base, tree.exponent) if isinstance(tree, t.Pow) else ()
    return [frame.scalar(part) for part in parts]


class Samples:
    """Columns of values, one for each atom; a function of other atoms is computed from them."""

    def __init__(self, frame: SearchFrame, columns: dict[Atom, Array], size: int) -> None:
        self.frame, self.columns, self.size = frame, columns, size
        self._monomials: dict[Monomial, Array] = {(): np.ones(size)}
        self._coefficients: dict[tuple[Scalar, frozenset[Atom], int], list[tuple[Monomial, float]]] = {}
        # Each monomial as its row, and the value of the rest.
        self._terms: dict[tuple[frozenset[Atom], int], dict[Monomial, tuple[Monomial, float]]] = defaultdict(dict)
        self._computed: dict[Atom, Array] = {}

    def chosen(self, which: Mask | NDArray[np.intp]) -> Samples:
        return Samples(self.frame, {a: x[which] for a, x in self.columns.items()}, len(np.arange(self.size)[which]))

    def of_monomial(self, monomial: Monomial) -> Array:
        if (found := self._monomials.get(monomial)) is None:
            base, exponent = monomial[-1]
            found = self._of_atom(base) if exponent == 1 else self._of_atom(base) ** exponent
            found = self._monomials[monomial] = self.of_monomial(monomial[:-1]) * found if monomial[1:] else found
        return found

    def _of_atom(self, base: Atom) -> Array:
        if base in self.columns:
            return self.columns[base]
        if base not in self._computed:
            parts = [self.of(part) for part in arguments(self.frame, base)]
            if not parts:
                # Another frame spelt this function's argument with other atoms.
                found = np.full(self.size, np.nan)
            elif isinstance(base.tree, t.Call):
                name = base.tree.name
                found = getattr(np, name)(parts, axis=0) if name in ("min", "max") else getattr(np, name)(parts[0])
            else:
                found = parts[0] ** np.where(parts[0] < 0, np.round(parts[1]), parts[1])
            self._computed[base] = found
        return self._computed[base]

    def _of_poly(self, poly: Poly) -> tuple[Array, Array]:
        if not poly:
            return np.zeros(self.size), np.zeros(self.size)
        if len(poly) == 1:
            [(monomial, c)] = poly.items()
            return (term := self.of_monomial(monomial) * float(c)), np.abs(term)
        if len(poly) == 2:
            first, second = [self.of_monomial(monomial) * float(c) for monomial, c in poly.items()]
            return first + second, np.abs(first) + np.abs(second)
        terms = np.array([self.of_monomial(m) for m in poly]) * np.array([float(c) for c in poly.values()])[:, None]
        return terms.sum(axis=0), np.abs(terms).sum(axis=0)

    def denominator(self, value: Scalar) -> Array:
        found = self._monomials[()]
        for factor, exponent in value.below.items():
            found = found * self._of_poly(dict(factor))[0] ** exponent
        return found

    def of(self, value: Scalar) -> Array:
        return self._of_poly(value.terms)[0] / self.denominator(value)

    def coefficients(self, value: Scalar, parameters: frozenset[Atom], sample: int) -> list[tuple[Monomial, float]]:
        """The coefficient of each product of the other atoms, at one sample."""
        if (found := self._coefficients.get(key := (value, parameters, sample))) is None:
            terms, totals = self._terms[parameters, sample], dict[Monomial, tuple[float, float]]()
            for monomial, c in value.terms.items():
                if (parts := terms.get(monomial)) is None:
                    row, rest = split(monomial, parameters)
                    parts = terms[monomial] = row, float(self.of_monomial(rest)[sample])
                (total, size), term = totals.get(parts[0], (0.0, 0.0)), parts[1] * float(c)
                totals[parts[0]] = total + term, size + abs(term)
            # NumPy's own number, which may be divided by when it is zero.
            below = self.denominator(value)[sample] if value.below else 1.0
            found = [(row, (x if abs(x) > 1e-13 * size else 0.0) / below) for row, (x, size) in totals.items()]
            self._coefficients[key] = found
        return found

    def relative(self, value: Scalar) -> Array:
        """The value on a scale from -1 to 1, on which cancellation shows as nearly 0."""
        total, size = self._of_poly(value.terms)
        scaled: Array = total / np.where(size > 0, size, 1)
        return scaled * np.sign(self.denominator(value)) if value.below else scaled

    def is_nonnegative(self, value: Scalar, strict: bool = False) -> bool:
        found = self.relative(value)
        return not (found <= 1e-14 if strict else found < -TOLERANCE).any()


class Region:
    def __init__(
        self, frame: SearchFrame, possible: Mapping[Atom, Signs], conditions: Sequence[tuple[Scalar, t.Op]]
    ) -> None:
        self.frame = frame
        self.free, self.signs = sorted(possible), possible
        self.inequalities = [(value, op) for value, op in conditions if op != "="]
        self.solved = _eliminations(frame, self.free, [value for value, op in conditions if op == "="])

    def sample(self) -> Samples:
        workspace().spend(150 * (2 + len(self.inequalities)))
        columns = {base: self._drawn(base, 0) for base in self.free}
        samples, faults = self._completed(columns, tuning.SAMPLES_DRAWN)
        if (faults == 0).sum() < tuning.SAMPLES_ENOUGH:
            samples, faults = self._repaired(samples.chosen(np.argsort(faults, kind="stable")[: tuning.SAMPLES_KEPT]))
        good = samples.chosen(np.flatnonzero(faults == 0)[: tuning.SAMPLES_KEPT])
        # The most ordinary samples come first: linear programs are solved there.
        oddness = sum((_oddness(base, x) for base, x in good.columns.items()), np.zeros(good.size))
        good = good.chosen(np.argsort(oddness, kind="stable"))
        return self._with_edges(good, samples.chosen(np.flatnonzero(faults > 0)[: good.size]))

    def _drawn(self, base: Atom, round_: int) -> Array:
        size, side, kind = _noise(crc32(base.encode()), round_)
        if _is_natural(base):
            return np.where(
                kind < 0.12, 0.0, np.where(kind < 0.24, 1.0, 2 + 3 * np.abs(np.log(size)) ** (1 + round_ % 3))
            )
        possible = self.signs[base]
        return size * (1 if -1 not in possible else -1 if 1 not in possible else side)

    def _completed(self, columns: dict[Atom, Array], size: int) -> tuple[Samples, Array]:
        """Solves the equations, and measures how far each sample is from being admissible."""
        for base, by_degree in self.solved:
            samples = Samples(self.frame, columns, size)
            a, b, c = (samples.of(by_degree.get(degree, Scalar({}))) for degree in (2, 1, 0))
            root = (-b + np.sign(a) * np.sqrt(b * b - 4 * a * c)) / (2 * a) if 2 in by_degree else -c / b
            columns = {**columns, base: root}
        samples, faults = Samples(self.frame, columns, size), np.zeros(size)
        for value, op in self.inequalities:
            found = np.fmax(samples.relative(value), -1.0)
            faults += np.where(found <= 0 if op == ">" else found < -1e-13, 1 - found, 0)
        for base, _ in self.solved:
            faults += ~np.isin(np.sign(columns[base]), list(self.signs[base]))
        return samples, faults

    def _repaired(self, start: Samples) -> tuple[Samples, Array]:
        """Moves one atom at a time, of those in a condition that some sample breaks."""
        samples, faults = self._completed(start.columns, start.size)
        totals = [faults.sum()]
        for round_ in range(1, tuning.SAMPLE_REPAIRS):
            for base in self._suspects(samples):
                workspace().spend(20 * (2 + len(self.inequalities)))
                old, fresh = samples.columns[base], self._drawn(base, round_)[: start.size]
                stretched = old * np.abs(fresh) ** (0.1, 1, 4)[round_ % 3]
                moved = fresh if _is_natural(base) or round_ % 4 == 0 else stretched
                trial, new_faults = self._completed({**samples.columns, base: moved}, start.size)
                better = (new_faults <= faults) & (faults > 0)
                columns = {a: np.where(better, trial.columns[a], x) for a, x in samples.columns.items()}
                samples, faults = Samples(self.frame, columns, start.size), np.where(better, new_faults, faults)
            totals.append(faults.sum())
            is_stalled = round_ >= tuning.SAMPLE_PATIENCE and totals[-1] > 0.98 * totals[-1 - tuning.SAMPLE_PATIENCE]
            if (faults == 0).sum() >= tuning.SAMPLES_ENOUGH or (round_ > 8 and (faults == 0).any()) or is_stalled:
                break
        return samples, faults

    def _suspects(self, samples: Samples) -> list[Atom]:
        broken = [value for value, op in self.inequalities if not samples.is_nonnegative(value, op == ">")]
        pending, found = [base for value in broken for base in value.atoms], set[Atom]()
        while pending:
            found.add(base := pending.pop())
            pending += (x for part in arguments(self.frame, base) for x in part.atoms if x not in found)
        return self.free if self.solved or not broken else [base for base in self.free if base in found]

    def _with_edges(self, good: Samples, bad: Samples) -> Samples:
        """Adds samples near the boundary, where a multiplier is most likely to turn negative."""
        size = min(good.size, bad.size)
        inner, outer = ({a: x[:size] for a, x in samples.columns.items()} for samples in (good, bad))
        for _ in range(7 if size else 0):
            middle = {a: x if _is_natural(a) else (x + outer[a]) / 2 for a, x in inner.items()}
            trial, faults = self._completed(middle, size)
            inner = {a: np.where(faults == 0, trial.columns[a], x) for a, x in inner.items()}
            outer = {a: np.where(faults == 0, x, trial.columns[a]) for a, x in outer.items()}
        return Samples(
            self.frame, {a: np.concatenate([x, inner[a]]) for a, x in good.columns.items()}, good.size + size
        )


@lru_cache(maxsize=2048)
def _noise(seed: int, round_: int) -> tuple[Array, Array, Array]:
    count = tuning.SAMPLES_KEPT if round_ else tuning.SAMPLES_DRAWN
    uniform = np.random.default_rng([seed, round_]).random((4, count))
    return np.exp((uniform[0] * 2 - 1) * np.where(uniform[3] < 0.7, 1.6, 4.5)), np.sign(uniform[1] - 0.4), uniform[2]


def _is_natural(base: Atom) -> bool:
    return isinstance(base.tree, t.Var) and base.tree.sort is t.Sort.NATURAL


def _oddness(base: Atom, column: Array) -> Array:
    if _is_natural(base):
        return np.where(column < 2, 50.0, (column - 3) ** 2 / 10)
    oddness: Array = np.log(np.abs(column) + 1e-30) ** 2 + (column < 0)
    return oddness


def _eliminations(
    frame: SearchFrame, free: list[Atom], equations: list[Scalar]
) -> list[tuple[Atom, dict[int, Scalar]]]:
    """For as many equations as possible, an atom to solve it for, in the order in which they can be solved."""
    order: list[tuple[Atom, dict[int, Scalar]]] = []
    pending = [cleared(equation) for equation in equations]
    while pending:
        options = [
            (isinstance(base.tree, t.Var), -len(base), max(by_degree), base, place, by_degree)
            for place, equation in enumerate(pending)
            for base in sorted(equation.atoms)
            if base in free and not _is_natural(base) and max(by_degree := coefficients(equation, base)) <= 2
            # A mere factor would come out as 0.
            if len(by_degree) > 1 or len(equation.terms) == 1
            if not any(base in other.atoms for other in pending if other is not equation)
            if not any(base in inner.atoms for other in equation.atoms for inner in arguments(frame, other))
        ]
        if not options:
            pending.pop()
            continue
        *_, base, place, by_degree = min(options, key=lambda option: option[:5])
        order.insert(0, (base, by_degree))
        pending.pop(place)
    return order
