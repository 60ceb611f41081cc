"""The step size that makes a factor or a bound least, as a formula. SymPy proposes it, and the kernel proves it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import sympy

from plsgd_sym.argument.implicit import completed
from plsgd_sym.best.proving import between_parameters
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.rates.algebra import SympyBridge
from plsgd_sym.rates.model import BestStep, Term
from plsgd_sym.rates.setting import Setting, is_only_a_sign, relation_of
from plsgd_sym.rates.signs import Signs, assumed
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import ZERO, Expr, Rel, Sort, Var
from plsgd_sym.terms.walk import free, fresh, kinds, replaced, size, substitute, symbol, symbols, variables

# In nodes. SymPy gets slow on more.
LARGEST_OBJECTIVE = 150


def best_step(objective: Expr, starts: Sequence[Expr], setting: Setting, signs: Signs) -> BestStep | None:
    """`starts` are the parts of the objective that are no parameters, such as `‖x_0 − x*‖²`."""
    letters: dict[Var, Expr] = {}
    for start in starts:
        letter = fresh(Var("D", Sort.REAL), symbols(objective).union(*map(symbols, setting.context)))
        letters[letter], objective = start, replaced(objective, start, letter)
    step = setting.step_size
    if step and (step.index or symbol(step) in setting.definitions):
        return None
    constants = (x.constant for x in setting.class_constants if x.constant)
    steps = [step] if step else [x for x in variables(setting.unfolded(objective)) if x.sort is Sort.REAL]
    steps = (
        [x for x in steps if x not in letters]
        if step
        else sorted(set(steps).difference(*map(free, constants)), key=repr)
    )
    found: list[BestStep] = []
    for each in steps:
        # Of the abbreviations, only those that hide the step are written out.
        kept = frozenset(
            name for name, (_, value) in setting.abbreviations.items() if each not in free(setting.unfolded(value))
        )
        shown = setting.unfolded(objective, kept)
        if each in free(shown) and size(shown) <= LARGEST_OBJECTIVE and setting.is_fixed(shown):
            found += filter(None, [_Minimisation(shown, each, setting, signs, is_named=each == step).solved(letters)])
    # Without an update rule, the step size is the one parameter that is best neither small nor large.
    return found[0] if len(found) == 1 else None


@dataclass(frozen=True)
class _Least:
    step: Expr
    value: Expr
    proofs: tuple[Proved, ...]


class _Minimisation:
    def __init__(self, objective: Expr, step: Var, setting: Setting, signs: Signs, is_named: bool) -> None:
        self.step, self.objective, self.is_named, self.algebra = step, objective, is_named, SympyBridge()
        self.pieces = objective.args if isinstance(objective, t.Call) and objective.name == "max" else (objective,)
        limits = [x for x in setting.conditions if step in free(x) and not x.implicit]
        self.limits = [relation_of(x) for x in limits]
        others = tuple(x for x in setting.context if step not in free(x))
        self.others, self.signs = others, signs
        self.sizes = [x for x in variables(objective) if x != step and x.sort is Sort.REAL]
        self.context = completed(others, [Rel("=", objective, objective)])
        solved = (signs.solved(x, step, others) for x in self.limits if not is_only_a_sign(x) and ordered(x))
        self.ceilings = [x for x in solved if x.left == step and x.op in ("<", "<=")]

    def solved(self, letters: dict[Var, Expr]) -> BestStep | None:
        if any(x.op in ("=", "!=") for x in self.limits):
            return None
        for parts in self._candidates():
            # What the formula divides by, or has under a root, must be positive.
            shown = free(parts[0][0])
            sizes = (Rel(">" if x in shown else ">=", x, ZERO) for x in self.sizes)
            unsure = tuple(x for x in sizes if not self.signs.proof(x, self.others))
            if all(found := [self._least(point, (*unsure, *case)) for point, case in parts]):
                least = [x for x in found if x]
                step = least[0].step if len(least) == 1 else t.Call("min", tuple(x.step for x in least))
                used = {x.says for each in least for proof in each.proofs for x in proof.theorem.hypotheses}
                provided = [substitute(x, letters) for x in unsure if x in used]
                provided = [x for x in provided if not self.signs.proof(x, self.others, Effort.DIRECT)]
                return BestStep(
                    Term(self.step),
                    Term(substitute(step, letters)),
                    Term(substitute(least[0].value, letters)),
                    tuple(map(Term, provided)),
                    tuple(proof for each in least for proof in each.proofs),
                )
        return None

    def _candidates(self) -> Iterator[Sequence[tuple[Expr, tuple[Rel, ...]]]]:
        """Each is a list of cases, with the best step in each."""
        inner = list(self._stationary())
        closed = [x.right for x in self.ceilings if x.op == "<="] if self.is_named or inner else []
        yield from ([(x, ())] for x in (*inner, *closed))
        for point, ceiling in ((x, y) for x in inner for y in closed if len(self.pieces) == 1):
            # Compared by the slope there, which has no root in it.
            slope = self.algebra.of(self.objective).diff(unknown := self.algebra.of(self.step))
            top = self.algebra.tidy(sympy.factor(slope.subs(unknown, self.algebra.of(ceiling))))
            yield [(point, (Rel("<=", point, ceiling),)), (ceiling, (Rel("<=", top, ZERO),))]

    def _stationary(self) -> Iterator[Expr]:
        """Where the slope vanishes, or two arguments of a maximum meet."""
        pieces, unknown = [self.algebra.of(x) for x in self.pieces], self.algebra.of(self.step)
        for equation in (*(a - b for a, b in combinations(pieces, 2)), *(x.diff(unknown) for x in pieces)):
            if not equation.is_rational_function(unknown):
                continue
            for factor in sympy.Mul.make_args(sympy.factor(sympy.numer(sympy.together(equation)))):
                match sympy.Poly(factor.as_base_exp()[0], unknown).all_coeffs():
                    case [a, b] if b != 0:
                        yield self.algebra.tidy(sympy.cancel(-b / a))
                    case [a, 0, c]:
                        yield from [self._root(-c / a)] * (not _is_negative(sympy.cancel(-c / a)))

    def _least(self, point: Expr, case: tuple[Rel, ...]) -> _Least | None:
        step, context = self.step, (*self.context, *assumed(case))
        if _is_negative(self.algebra.of(point)):
            return None
        at_point = [substitute(x, {step: point}) for x in (Rel(">", step, ZERO), *self.limits)]
        value = self._value(self.pieces[0], point)
        reached = [Rel("<=", substitute(x, {step: point}), value) for x in self.pieces]
        proofs: list[Proved | None] = []
        for relation in (*at_point, *reached):
            proofs.append(between_parameters(relation, context))
            if not proofs[-1]:
                return None
        admissible = (*context, *assumed([Rel(">", step, ZERO), *self.limits]))
        sides = [[]] if len(self.pieces) == 1 else [[Rel("<=", step, point)], [Rel(">=", step, point)]]
        proofs += [self._above(value, (*admissible, *assumed(side))) for side in sides]
        return _Least(point, value, tuple(filter(None, proofs))) if all(proofs) else None

    def _above(self, value: Expr, context: Context) -> Proved | None:
        return next(filter(None, (between_parameters(Rel(">=", x, value), context) for x in self.pieces)), None)

    def _value(self, piece: Expr, point: Expr) -> Expr:
        algebra = self.algebra
        value, unknown = algebra.of(piece), algebra.of(self.step)
        if t.Call not in kinds(point):
            return algebra.tidy(sympy.cancel(value.subs(unknown, algebra.of(point))))
        # With s² known, the value is a + b·s, and b·s goes under one root.
        square, mirrored = sympy.cancel(algebra.of(point) ** 2), value.subs(unknown, -unknown)
        even, odd = (
            sympy.cancel(x).subs(unknown**2, square) for x in ((value + mirrored) / 2, (value - mirrored) ** 2 / 4)
        )
        root = self._root(odd)
        return root if even == 0 else root + algebra.tidy(sympy.cancel(even))

    def _root(self, square: Any) -> Expr:
        """√(2D/(G²T)) stays under one sign, but √(R²/(G²T)) is R/(G√T)."""
        algebra, square = self.algebra, sympy.factor(square)
        powers = [x.as_base_exp() for x in sympy.Mul.make_args(square)]
        outside = sympy.Mul(*(base ** (e // 2) for base, e in powers if e % 2 == 0))
        inside = square / outside**2
        if outside == 1 or any(x.sort is not Sort.NATURAL for x in algebra.unknowns(inside)):
            return t.Call("sqrt", (algebra.tidy(square),))
        return algebra.tree(outside * sympy.sqrt(sympy.numer(inside)) / sympy.sqrt(sympy.denom(inside)))


def _is_negative(value: Any) -> bool:
    """At sight, with all its letters positive."""
    return bool(value.xreplace({x: sympy.Dummy(positive=True) for x in value.free_symbols}).is_nonpositive)
