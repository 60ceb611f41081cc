"""Turns a failing trial into a `Counterexample`."""

from __future__ import annotations

from collections.abc import Iterator

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.counterexample import Counterexample, Curve
from plsgd_sym.refuter.exact.chance import Outcomes
from plsgd_sym.refuter.exact.evaluate import compiled
from plsgd_sym.refuter.exact.failures import NoValue
from plsgd_sym.refuter.exact.numbers import ZERO, Value, estimate
from plsgd_sym.refuter.exact.objects import Separable, Table
from plsgd_sym.refuter.exact.problem import ExactProblem
from plsgd_sym.refuter.explain import display
from plsgd_sym.refuter.explain.describe import Description, Named
from plsgd_sym.refuter.generate.designs import role_of
from plsgd_sym.refuter.generate.trials import Trial
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.walk import free, subtrees, symbol, symbols


class Witness:
    def __init__(self, problem: ExactProblem, trial: Trial) -> None:
        self.problem, self.trial = problem, trial
        self.description = Description(trial.candidate, problem.statement)

    @t.drafting()
    def counterexample(self) -> Counterexample:
        if self.trial.outcome.undefined:
            return Counterexample(self.givens(), self.outcome(), curves=self._curves(), undefined=True)
        left, right = (plain(display.readable(display.value_text(side))) for side in self._sides())
        return Counterexample(self.givens(), self.outcome(), left, right, self._curves())

    def _sides(self) -> tuple[Value, Value]:
        assert self.trial.outcome.sides
        return self.trial.outcome.sides[::-1] if self.problem.comparison.flipped else self.trial.outcome.sides

    def outcome(self) -> t.Text:
        if reason := self.trial.outcome.undefined:
            # Compiled code is shared between equal trees, which may be spelt differently.
            spelt = {
                part: part for source in (*self.problem.context, self.problem.statement) for part in subtrees(source)
            }
            return tuple(part if isinstance(part, str) else spelt.get(part, part) for part in reason)
        return display.readable(self._values())

    def _values(self) -> t.Text:
        statement, (left, right) = self.problem.statement, self._sides()
        if isinstance(statement, t.Distributed):
            drawn, claimed = ((f"{low}, …, {high}",) for low, high in (left, right))
            return (statement.draw, " is uniform on ", *drawn, ", not on ", *claimed)
        if isinstance(statement, t.Member):
            return (*display.equation(statement.point, left), ", which is not in ", statement.of)
        return ("the left side is ", *display.value_text(left), ", the right side ", *display.value_text(right))

    def _value(self, node: t.Node) -> Value | None:
        """On the failing path; None if that path does not settle it."""
        if not free(node) <= free(self.problem.statement):
            return None
        world = self.trial.candidate.world
        world.fuel, world.frame = tuning.TRIAL_FUEL, Outcomes()
        world.frame.made.update(self.trial.outcome.path)
        try:
            value = compiled(node)(world, self.trial.env)
        except (NoValue, RecursionError):
            return None
        return value if len(world.frame.made) == len(self.trial.outcome.path) else None

    def _concrete(self, named: Named) -> Named | None:
        index: list[Value] = [self._value(part) for part in named.index]
        return None if None in index else self.description.term(named, tuple(t.number(int(i)) for i in index))

    def givens(self) -> tuple[t.Text, ...]:
        own = [display.equation(var, self.trial.env[var.name]) for var, _ in self.problem.variables]
        return tuple(
            dict.fromkeys(map(display.readable, [*self.description.givens(), *own, *self._draws(), *self._derived()]))
        )

    def _draws(self) -> Iterator[t.Text]:
        world, description = self.trial.candidate.world, self.description
        for draw, outcome in self.trial.outcome.path:
            key, index = (draw.name, len(draw.at)), tuple(map(t.number, draw.at))
            if not role_of(draw.name):
                value = mpq(draw.value(outcome, world.range_of(key, draw.at)[0]))
                yield ("the draw ", *display.equation(description.term(description.named[key], index), value))  # type: ignore[arg-type]
            elif sign := description.signs.get(draw.name):
                value = mpq(2 * outcome - 1) if draw.size == 2 else mpq(1, 2) if outcome else mpq(-2)
                yield ("the draw ", *display.equation(description.term(sign, index), value))

    def _derived(self) -> Iterator[t.Text]:
        """Defined numbers and minimizers, and the first few terms of sequences that the claim shows."""
        description, statement = self.description, self.problem.statement
        world, rules = self.trial.candidate.world, description.theory.rules
        for key in description.keys:
            named = description.named[key]
            if isinstance(named, t.Var) and not named.index and key in rules:
                world.fuel, world.frame = tuning.TRIAL_FUEL, Outcomes()
                try:
                    value = compiled(named)(world, {})
                except NoValue:
                    continue
                if not world.frame.made:
                    yield display.equation(named, value)
        terms = [x for x in subtrees(statement) if isinstance(x, t.Var) and x.index and symbol(x) in rules]
        for term in list(dict.fromkeys(terms))[: tuning.MOST_TERMS_SHOWN]:
            if (value := self._value(term)) is not None and (concrete := self._concrete(term)):
                yield display.equation(concrete, value)

    def _functions(self) -> Iterator[tuple[t.Fn, Value]]:
        description = self.description
        for key in description.keys:
            named, chosen = description.named[key], description.chosen(key)
            if isinstance(named, t.Fn) and isinstance(chosen, Table) and key[1] == 1:
                for n, member in enumerate(chosen.entries, chosen.first):
                    yield description.term(named, (t.number(n),)), member
            elif isinstance(named, t.Fn) and not named.index and key in symbols(self.problem.statement):
                yield named, self._value(named) if chosen is None else chosen

    def _curves(self) -> tuple[Curve, ...]:
        functions = [(fn, function) for fn, function in self._functions() if isinstance(function, Separable)]
        visits: dict[tuple[t.Fn | None, t.Expr], Value] = {}
        for part in subtrees(self.problem.statement):
            if isinstance(part, t.Apply | t.Grad) and type(point := self._value(part.arg)) is tuple:
                label = self._concrete(part.arg) if isinstance(part.arg, t.Var) else part.arg
                visits[self._concrete(part.fn), label or part.arg] = point
        # The line runs along the first axis, through the first point visited.
        rest = next(iter(visits.values()), (ZERO,) * self.trial.candidate.dimension)[1:]
        places = [point[0] for point in visits.values()]
        for _, function in functions:
            places += function.parts[0].knots + [-b / a for a, b, _ in function.parts[0].pieces if a]
        ends = [float(estimate(x)) for x in places] or [0.0]
        margin = max((max(ends) - min(ends)) / 4, 1.0)
        xs = [
            min(ends) - margin + (max(ends) - min(ends) + 2 * margin) * n / tuning.GRAPH_SAMPLES
            for n in range(tuning.GRAPH_SAMPLES + 1)
        ]
        curves = []
        try:
            for fn, function in functions:
                ys = [float(estimate(function.value((mpq(x), *rest)))) for x in xs]
                marks = [
                    ((label,), float(estimate(point[0])), float(estimate(function.value(point))))
                    for (owner, label), point in visits.items()
                    if owner == fn and point[1:] == rest
                ]
                curves.append(Curve((fn,), tuple(xs), tuple(ys), tuple(marks)))
        except (NoValue, OverflowError, ValueError):
            return ()
        return tuple(curves)
