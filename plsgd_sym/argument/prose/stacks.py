"""Matrices whose rows or columns are the vectors of several workers, and the vector of ones that sums them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement

from plsgd_sym.argument.prose.qualifiers import is_negated, limit_on
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.standing import Reach, Supposition
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.notation.calls import ONES_VECTOR
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.names import core
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Expr, Rel, Sort, Var
from plsgd_sym.terms.walk import free, substitute, symbol

_STACKED = re.compile(
    r"\bmatri(?:x|ces) (?:whose|with)[^.]{0,20}?\b(?P<way>row|column)s?(?: (?:is|are))? (?P<terms>.(?: and .)?)"
)
_STOCHASTIC = re.compile(
    r"(?P<before>[ⓍⓈⓋ]) (?:is|be) (?:an? )?(?:[a-z-]+,? (?:and )?){0,2}(?:doubly|row|column)[- ]stochastic|"
    r"(?:doubly|row|column)[- ]stochastic (?:[a-z]+ ){0,2}(?P<after>[ⓍⓈⓋ])"
)


def stacks(text: Suppositions, survey: Census) -> Iterator[Supposition]:
    stacked = [(reading, *x) for reading in text.readings if reading.spots for x in _stacked(reading, survey)]
    summed = (x for x in found(t.Big, *survey.trees) if x.op == "sum" and x.low == t.ONE)
    counts = {big.var: big.high for big in summed}
    stacked = [x for x in stacked if x[3] in counts]
    for reading, matrix, vector, worker, is_by_rows in stacked:
        total = t.Big("sum", worker, t.ONE, counts[worker], vector)
        yield _supposed(reading, Rel("=", (t.transposed(matrix) if is_by_rows else matrix) * ONES_VECTOR, total))
        yield _supposed(reading, Rel("=", t.Inner(ONES_VECTOR, ONES_VECTOR), counts[worker]))
    for (_, a, u, i, way), (reading, b, v, j, other_way) in combinations_with_replacement(stacked, 2):
        if way == other_way and counts[i] == counts[j]:
            total = t.Big("sum", i, t.ONE, counts[i], t.Inner(u, substitute(v, {j: i})))
            yield _supposed(reading, Rel("=", t.Inner(*sorted((a, b), key=repr)), total))


def mixing_weights(text: Suppositions, survey: Census) -> Iterator[Supposition]:
    """The entries of a row or a column add up to 1, as words say of their matrix, or its product with ones."""
    said = [
        (reading, key[0], way == "row")
        for reading in (x for x in text.readings if x.spots)
        for match in _STOCHASTIC.finditer(reading.marked)
        for key in reading.at(match.start(match.lastgroup or 0)).subjects
        for way in ("row", "column")
        if (way in match[0] or "doubly" in match[0]) and _is_meant(reading, match)
    ]
    for stated in text.found:
        match stated.hypothesis.says:
            case Rel("=", t.Mul(matrix, ones), right) if ones == right == ONES_VECTOR and len(free(matrix)) == 1:
                [named] = free(matrix)
                said.append((text.readings[stated.passage.number], named.name, matrix == named))
    for reading, name, is_by_rows in said:
        entry = next(filter(None, (survey.terms.get((x, 2)) for x in (name, core(name), core(name).lower()))), None)
        letters = letters_of(entry) if isinstance(entry, Var) and entry.sort is Sort.REAL else None
        if isinstance(entry, Var) and letters and (ends := survey.ranges.get(symbol(letters[1]))):
            total = Rel("=", t.Big("sum", letters[is_by_rows], *ends, entry), t.ONE)
            inside = Rel(">=", letters[not is_by_rows], ends[0]), Rel("<=", letters[not is_by_rows], ends[1])
            yield _supposed(reading, h.implication(inside, total))


def _is_meant(reading: SentenceReading, match: re.Match[str]) -> bool:
    said = h.Assumption((), Rel("=", ONES_VECTOR, ONES_VECTOR))
    limit = limit_on(said, reading, *match.span())
    return limit is not Limit.WORDS and not is_negated(reading.marked, *match.span())


def _stacked(reading: SentenceReading, survey: Census) -> Iterator[tuple[Var, Expr, Var, bool]]:
    """Each matrix with the vector of a worker, that worker's index, and whether those are its rows."""
    for match in _STACKED.finditer(reading.marked):
        before = [x for spot, x in reading.spots.items() if spot.offset < match.start()][-1:]
        named = (survey.terms.get(key) for x in before for key in x.subjects)
        matrices = [x for x in named if isinstance(x, Var) and x.sort is Sort.MATRIX]
        terms = [x.value for spot, x in reading.spots.items() if match.start("terms") <= spot.offset < match.end()]
        for matrix, vector in zip(matrices, terms, strict=False) if len(matrices) == len(terms) else ():
            workers = [x for x in index_letters(vector or t.ZERO) if x not in free(matrix)]
            if (
                vector
                and vector.sort is Sort.VECTOR
                and len(workers) == 1
                and symbol(matrix) not in map(symbol, free(vector))
            ):
                yield replace(matrix, span=None), vector, workers[0], match["way"] == "row"


def _supposed(reading: SentenceReading, statement: t.Prop) -> Supposition:
    span = reading.passage.sentence.span(0, len(reading.marked))
    stated = h.Assumption(tuple(index_letters(statement)), statement, guessed=True, span=span)
    return Supposition(stated, reading.passage, Reach.LASTING, introduces=True)


def is_of_a_stack(stated: h.Hypothesis) -> bool:
    """It says how a matrix is made of the workers' vectors."""
    match stated.says:
        case Rel("=", t.Mul(matrix, _) | t.Inner(matrix, _), t.Big("sum")):
            return matrix.sort is Sort.MATRIX
    return False
