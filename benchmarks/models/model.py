"""The values of the symbols, and the truth of a statement under them."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product
from math import isqrt

from benchmarks.models.chance import Coin, NoValue, Random, mean_given, mean_over, pathwise, selected, sure
from benchmarks.models.terms import NATURAL, REAL, VECTOR, Statement, Term
from benchmarks.models.values import Number, Value, Vector

Letters = Mapping[str, Value]
Rule = Callable[..., Random]


def _quotient(above: Number, below: Number) -> Number:
    if not below:
        raise NoValue
    return Fraction(above) / below


def _power(base: Number, exponent: Number) -> Number:
    if exponent != int(exponent) or abs(exponent) > 50 or (not base and exponent <= 0):
        raise NoValue
    return Fraction(base) ** exponent


def _root(number: Number) -> Number:
    root = Fraction(isqrt(abs(number.numerator)), isqrt(number.denominator))
    if root * root != number:
        raise NoValue
    return root


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "^": _power,
    "negative": lambda value: -1 * value,
    "origin": lambda: Vector(0, 0),
    "inner": Vector.dot,
    "squared norm": lambda vector: vector.dot(vector),
    "abs": abs,
    "sqrt": _root,
    "min": min,
    "max": max,
}
SIGNS = {"=": operator.eq, "!=": operator.ne, "<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
SAMPLES = {
    NATURAL: range(3),
    REAL: (0, Fraction(1, 2), -2, 3),
    VECTOR: (Vector(1, -2), Vector(0, 0), Vector(-3, 1), Vector(1, 4)),
}


@dataclass
class Model:
    rules: dict[str, Rule] = field(default_factory=dict)
    # The coin behind each term of a draw that is independent of all others.
    coins: dict[str, Callable[..., Coin]] = field(default_factory=dict)
    # The values at which a letter is tried, where they are not the usual ones.
    samples: dict[Term, Sequence[Value]] = field(default_factory=dict)

    def define(self, template: str, rule: Rule) -> None:
        self.rules[template] = cache(rule)

    def value(self, term: Term, letters: Letters) -> Random:
        if term.kind == "number":
            return sure(term.label)
        if term.kind == "letter":
            return sure(letters[term.label])
        if term.kind == "sum":
            return self._sum(term, letters)
        parts = [self.value(part, letters) for part in term.parts]
        match term.kind:
            case "symbol":
                indices = (part for tree, part in zip(term.parts, parts, strict=True) if tree.sort is NATURAL)
                if any(min(index.values) < 0 for index in indices):
                    raise NoValue
                return selected(self.rules[term.label], *parts)
            case "mean":
                return mean_over(parts[0], lambda _: True)
            case "mean at step":
                step = _index(parts[1])
                return mean_over(parts[0], lambda coin: coin.step >= step)
            case "mean over draw":
                return mean_over(parts[0], self._coin(term.parts[1], letters).__eq__)
            case "mean given":
                return mean_given(*parts)
        return pathwise(OPERATIONS[term.kind], *parts)

    def _coin(self, draw: Term, letters: Letters) -> Coin:
        if draw.kind != "symbol" or draw.label not in self.coins:
            raise NoValue
        return self.coins[draw.label](*(_index(self.value(part, letters)) for part in draw.parts))

    def _sum(self, term: Term, letters: Letters) -> Random:
        bound, low, high, body = term.parts
        if bound in low.letters() or bound in high.letters():
            raise NoValue

        def between(first: int, last: int) -> Random:
            if last < first - 1:
                raise NoValue
            found = sure(Vector(0, 0) if body.sort is VECTOR else 0)
            for index in range(first, last + 1):
                found = pathwise(operator.add, found, self.value(body, {**letters, bound.label: index}))
            return found

        return selected(between, self.value(low, letters), self.value(high, letters))

    def _assignments(self, letters: Sequence[Term]) -> Iterator[Letters]:
        for values in product(*(self.samples.get(x, SAMPLES[x.sort]) for x in letters)):
            yield {x.label: value for x, value in zip(letters, values, strict=True)}

    def largest(self, term: Term) -> Number:
        """Over the samples and all paths. It bounds the term everywhere only if that repeats within the samples."""
        return max(max(self.value(term, letters).values) for letters in self._assignments(term.letters()))

    def violation(self, statement: Statement) -> str | None:
        """Where the statement fails, if it does at a sample. Raises `NoValue` if it has a value at none."""
        has_value = False
        for letters in self._assignments(statement.letters()):
            try:
                sides = self._failing_sides(statement, letters)
            except NoValue:
                continue
            has_value = True
            if sides:
                place = "".join(f"{name} = {value}, " for name, value in letters.items())
                return f"{place}the sides are {sides[0]} and {sides[1]}"
        if not has_value:
            raise NoValue
        return None

    def _sides(self, statement: Statement, letters: Letters) -> Random:
        left, right = self.value(statement.left, letters), self.value(statement.right, letters)
        return pathwise(lambda *both: both, left, right)

    def _failing_sides(self, statement: Statement, letters: Letters) -> tuple[Value, Value] | None:
        applies = sure(True)
        for condition in statement.conditions:
            holds = SIGNS[condition.sign]
            applies = pathwise(
                lambda a, both, holds=holds: a and holds(*both), applies, self._sides(condition, letters)
            )
        if not any(applies.values):
            return None
        holds = SIGNS[statement.sign]
        failures = pathwise(lambda a, both: a and not holds(*both) and both, applies, self._sides(statement, letters))
        return next(filter(None, failures.values), None)


def _index(variable: Random) -> int:
    """The past of a random step, and the draw of a random step, have no one meaning."""
    if variable.coins or variable.values[0] < 0:
        raise NoValue
    return variable.values[0]
