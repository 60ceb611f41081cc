"""Multipliers from a semidefinite program, made exact by asking entries of the leftover form to vanish."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from plsgd_sym.search import programs, squares
from plsgd_sym.search.facts import Fact
from plsgd_sym.search.multipliers import Problem, Terms, with_squares
from plsgd_sym.search.region import Array
from plsgd_sym.search.state import Failed
from plsgd_sym.search.system import System

MAX_ORDER = 14
MAX_FACTS = 260
SMALL = 2e-4


class Program:
    def __init__(self, problem: Problem, sample: int) -> None:
        self.search = problem.search
        facts = [fact for fact in problem.facts if fact.kind != "square" and not _is_square(problem, fact)]
        self.system = system = System(problem.parameters, problem.value, facts, sample)
        images: dict[tuple[squares.Layer, ...], tuple[int, list[dict[int, float]]]] = {}
        # A block brings the means of its vectors into the block outside it, so the deepest is laid out first.
        while pending := [x for x in squares.blocks(problem.frame, list(system.rows)).items() if x[0] not in images]:
            layers, vectors = pending[0]
            if len(vectors) > MAX_ORDER or len(facts) > MAX_FACTS:
                raise Failed
            self.search.spend(len(vectors) ** 2 // 2)
            pairs = [(u, v) for place, v in enumerate(vectors) for u in vectors[: place + 1]]
            products = [(squares.product(problem.frame, layers, u, v), u == v) for u, v in pairs]
            images[layers] = len(vectors), [system.entries(x if diagonal else x + x) for x, diagonal in products]
        if not images:
            raise Failed
        self.blocks = [(order, system.dense(columns)) for order, columns in images.values()]
        self.entries = {place: x for row, place in system.rows.items() if (x := squares.entry(problem.frame, row))}

    def solve(self, support: Sequence[int], vanishing: Sequence[int], costs: Array) -> Array | None:
        """Multipliers for the facts in `support` that leave nothing in the `vanishing` rows."""
        self.search.spend(15 + len(support) // 2)
        system, rows = self.system, [*range(len(self.system.rows)), *vanishing]
        blocks = [(order, np.vstack([x, np.zeros((len(vanishing), x.shape[1]))])) for order, x in self.blocks]
        columns = list(support)
        matrix = system.matrix[rows][:, columns]
        return programs.semidefinite(matrix, system.target[rows], costs[columns], system.signed[columns], blocks)


def _is_square(problem: Problem, fact: Fact) -> bool:
    terms = list(fact.scalar.terms)
    return fact.kind == "algebra" and len(terms) == 1 and squares.entry(problem.frame, terms[0]) is not None


def by_semidefinite_program(problem: Problem, sample: int) -> Terms:
    program = Program(problem, sample)
    system = program.system
    support, found = _sparse_support(program)
    matrix = system.matrix[:, support]
    balanced = [place for place in range(len(system.rows)) if place not in program.entries]
    left = np.abs(system.target - matrix @ found)
    vanishing: list[int] = []
    for row in sorted(
        program.entries,
        key=lambda row: (left[row] > SMALL, program.entries[row].left == program.entries[row].right, left[row]),
    ):
        rank = _rank(matrix[balanced + vanishing])
        if rank == len(support):
            break
        if (
            _rank(matrix[[*balanced, *vanishing, row]]) > rank
            and program.solve(support, [*vanishing, row], system.costs) is not None
        ):
            vanishing.append(row)
    if _rank(matrix[balanced + vanishing]) < len(support):
        raise Failed
    return with_squares(problem, system.exactly(problem.search, support, balanced + vanishing), sample)


def _sparse_support(program: Program) -> tuple[list[int], Array]:
    system = program.system
    support = list(range(len(system.facts)))
    if (found := program.solve(support, (), system.costs)) is None:
        raise Failed
    weights = dict(zip(support, found, strict=True))
    large = [place for place in support if abs(weights[place]) > SMALL * max(1e-2, np.abs(found).max(initial=0))]
    if (smaller := program.solve(large, (), system.costs)) is not None:
        support, weights = large, dict(zip(large, smaller, strict=True))
    if len(support) > 24:
        raise Failed
    for place in sorted(support, key=lambda place: abs(weights[place])):
        others = [other for other in support if other != place]
        if (smaller := program.solve(others, (), system.costs)) is not None:
            support, weights = others, dict(zip(others, smaller, strict=True))
    return support, np.array([weights[place] for place in support])


def _rank(matrix: Array) -> int:
    return int(np.linalg.matrix_rank(matrix, tol=1e-9)) if matrix.size else 0
