"""The conditions of one setting at given values, in exact arithmetic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy

from plsgd_sym.errors import InputError
from plsgd_sym.rates.algebra import SympyBridge, slack
from plsgd_sym.rates.setting import Setting, relation_of
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Expr, N, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, symbol

# The most bits that a power is computed to.
LARGEST_POWER = 8000
# SymPy finds the roots of higher degrees slowly, and not as formulas.
HIGHEST_SOLVED_DEGREE = 4

_SIGN_TESTS = {"=": sympy.Eq, "!=": sympy.Ne, "<": sympy.Gt, ">": sympy.Gt, "<=": sympy.Ge, ">=": sympy.Ge}


class ValueTooLarge(InputError):
    pass


@dataclass(frozen=True)
class Constraint:
    relation: Rel
    source: Hypothesis


def put(value: Any, numbers: Mapping[Any, Any]) -> Any:
    """Substitutes, but refuses a power that would not fit in memory."""
    if not value.args:
        return numbers.get(value, value)
    args = [put(arg, numbers) for arg in value.args]
    if value.is_Pow and args[1].is_Rational and args[0] not in (0, 1, -1):
        bits = sum(part.p.bit_length() + part.q.bit_length() for part in args[0].atoms(sympy.Rational))
        if max(bits, 1) * abs(args[1]) > LARGEST_POWER:
            raise ValueTooLarge("at these values a power is too large to compute exactly")
    if isinstance(value, sympy.Min | sympy.Max) and any(arg.is_number and not arg.is_real for arg in args):
        return sympy.nan
    return value.func(*args)


def satisfies(relation: Rel, margin: Any) -> bool | None:
    """Whether the relation holds when its slack is `margin`: never where that is undefined; None if it is unknown."""
    if margin.has(sympy.zoo, sympy.nan) or (margin.is_number and not margin.is_real):
        return False
    if not margin.is_number:
        return None
    # Roots and logarithms can add up to zero without looking so.
    return bool(_SIGN_TESTS[relation.op](0 if margin.equals(0) else margin, 0))


class Valuation:
    def __init__(self, setting: Setting, numbers: Mapping[Symbol, Fraction]) -> None:
        self.setting = setting
        self.numbers = numbers
        self.algebra = SympyBridge()
        formulas = {symbol(x.target) for x in setting.formulas if isinstance(x.target, Var)}
        self.derived = formulas - set(numbers)
        self.constraints = [
            *(Constraint(Rel(">", x.constant, t.ZERO), x) for x in setting.class_constants if x.constant),
            *(Constraint(relation_of(x), x) for x in setting.conditions),
            *(
                Constraint(relation_of(x), x)
                for x in setting.formulas
                if isinstance(x.target, Var) and symbol(x.target) in numbers
            ),
        ]

    def without(self, var: Var) -> "Valuation":
        return Valuation(self.setting, {name: x for name, x in self.numbers.items() if name != symbol(var)})

    def written_out(self, node: N) -> N:
        """With their formulas for the parameters that have one, and no value."""
        return self.setting.unfolded(node, frozenset(self.setting.abbreviations) - self.derived)

    def of(self, expr: Expr) -> Any:
        """Written out, and with the values put in."""
        value = self.algebra.of(self.written_out(expr))
        known = [x for x in self.algebra.unknowns(value) if isinstance(x, Var) and symbol(x) in self.numbers]
        return put(value, {self.algebra.of(var): sympy.Rational(self.numbers[symbol(var)]) for var in known})

    def tree(self, expr: Expr) -> Expr | None:
        """None where it is undefined."""
        try:
            return self.algebra.tidy(self.of(expr))
        except ValueError:
            return None

    def number(self, expr: Expr) -> Expr | None:
        """None unless it comes out as a real number."""
        try:
            value = self.of(expr)
        except ValueTooLarge:
            return None
        return self.algebra.tree(value) if value.is_number and value.is_real else None

    def violates_nothing(self) -> bool:
        return all(self.holds(constraint) is not False for constraint in self.constraints)

    def holds(self, constraint: Constraint) -> bool | None:
        """None while it depends on a parameter that has no value."""
        margin = self.of(slack(constraint.relation))
        unknowns = self.algebra.unknowns(margin)
        if large := [x for x in unknowns if not isinstance(x, Var)]:
            raise ValueTooLarge(f"{plain(large[0])} is too large to compute exactly")
        if len(unknowns) == 1 and unknowns[0] in constraint.source.forall:
            solutions = self._solutions(constraint.relation, margin, unknowns[0])
            domain = sympy.Naturals0 if _is_natural(unknowns[0]) else sympy.Reals
            return None if solutions is None else bool(((sympy.Reals - solutions) & domain).is_empty)
        return satisfies(constraint.relation, margin)

    def admissible(self, var: Var) -> tuple[Any, list[Constraint]]:
        """The set that the constraints on it alone allow, and the other constraints on it."""
        allowed = sympy.Interval(0, sympy.oo) if _is_natural(var) else sympy.Interval(-sympy.oo, sympy.oo)
        others = []
        for constraint in self.constraints:
            margin = self.of(slack(constraint.relation))
            unknowns = self.algebra.unknowns(margin)
            if any(isinstance(x, Var) and symbol(x) == symbol(var) for x in unknowns):
                solutions = self._solutions(constraint.relation, margin, unknowns[0]) if len(unknowns) == 1 else None
                if solutions is None:
                    others.append(constraint)
                else:
                    allowed &= solutions
        if _is_natural(var) and (allowed & sympy.Naturals0).is_empty:
            allowed = sympy.EmptySet
        return allowed, others

    def _solutions(self, relation: Rel, margin: Any, unknown: Expr) -> Any:
        """A union of intervals and points with formulas for their ends, or None."""
        real = sympy.Dummy(real=True)
        margin = margin.xreplace({self.algebra.of(unknown): real})
        if any(power.exp.is_Rational and abs(power.exp) > HIGHEST_SOLVED_DEGREE for power in margin.atoms(sympy.Pow)):
            return None
        try:
            found = sympy.solveset(_SIGN_TESTS[relation.op](margin, 0), real, sympy.Reals)
            self.described(found, unknown)
        except (NotImplementedError, TypeError, ValueError):
            return None
        return found

    def described(self, allowed: Any, var: Expr) -> list[Sequence[Rel]]:
        """The set as alternatives, each a list of limits. Raises `ValueError` if it has no such form."""
        if isinstance(allowed, sympy.Union):
            return [limits for part in allowed.args for limits in self.described(part, var)]
        if allowed is sympy.EmptySet or isinstance(allowed, sympy.FiniteSet):
            return [[Rel("=", var, self.algebra.tree(point))] for point in allowed]
        if not isinstance(allowed, sympy.Interval):
            raise ValueError("not an interval")
        limits = []
        if allowed.inf.is_finite:
            limits.append(Rel(">" if allowed.left_open else ">=", var, self.algebra.tree(allowed.inf)))
        if allowed.sup.is_finite:
            limits.append(Rel("<" if allowed.right_open else "<=", var, self.algebra.tree(allowed.sup)))
        return [limits]


def _is_natural(var: Expr) -> bool:
    return isinstance(var, Var) and var.sort is Sort.NATURAL
