"""Inequalities between the moments of random terms, where a goal has a root or a power of a mean."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from plsgd_sym.kernel import ProofStep
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.matching import match
from plsgd_sym.prover.evident.scope import conclusion
from plsgd_sym.prover.facts.fact import Fact, stated, tentative
from plsgd_sym.prover.state import Search
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, ordered
from plsgd_sym.terms.tree import Expect, Expr, Given, Rel
from plsgd_sym.terms.walk import is_scalar, substitute, symbol


def between_moments(search: Search, survey: Survey) -> Iterator[Fact]:
    frame = survey.frame
    rooted = [x for root in survey.of_type(t.Call) if root.name == "sqrt" for x in found(Expect, root)]
    squares = dict.fromkeys(
        (x.body.base, x.given) for x in rooted if isinstance(x.body, t.Pow) and x.body.exponent == t.TWO
    )
    for (a, given), (b, other) in search.first(tuning.PAIRED, combinations(squares, 2)):
        inside = [(a.arg, x) for x in (b.arg, -b.arg)] if isinstance(a, t.Norm) and isinstance(b, t.Norm) else []
        for u, v in [(a, b), *inside] if given == other else ():
            yield from () if t.unlike(u, v) else _cauchy_schwarz(search, survey, given, u, v)
    for whole in survey.of_type(t.Mul):
        match whole:
            case t.Mul(Expect(t.Div(_, below) as first, given), Expect(second, other)) if (given, below) == (
                other,
                second,
            ):
                # A random weight is taken out of a mean.
                roots = t.Call("sqrt", (first,)), t.Call("sqrt", (second,))
                yield from tentative(
                    search, frame, "axiom", ("Cauchy-Schwarz",), "cauchy_schwarz_for_expectations", given, *roots
                )
    for power in survey.of_type(t.Pow):
        match power:
            case t.Pow(Expect(t.Pow(base, order), given), t.Div(t.ONE, root)) if root == order != t.TWO:
                yield from tentative(search, frame, "axiom", ("Lyapunov's inequality",), "lyapunov", given, base, order)


def bounded_estimates(survey: Survey) -> Iterator[Expr]:
    """The moments of an estimate whose length is bounded, where the goal has the length of its mean."""
    scope = survey.frame.scope
    sides = (ordered(x) for stated in scope.relations if isinstance(x := conclusion(stated), Rel))
    sizes = (x[0].base if isinstance(x[0], t.Pow) else x[0] for x in sides if x)
    bounded = dict.fromkeys(symbol(x.arg) for x in sizes if isinstance(x, t.Norm) and isinstance(x.arg, t.Var))
    for equation, length in product((x for name in bounded for x in scope.means.get(name, ())), survey.of_type(t.Norm)):
        values = match(survey.frame, equation.source.forall, equation.value, length.arg)
        if values is not None and isinstance(mean := substitute(equation.target, values), Expect):
            yield from (
                t.Norm(mean),
                replace(mean, body=t.Norm(mean.body)),
                replace(mean, body=t.squared_norm(mean.body)),
            )


def _cauchy_schwarz(search: Search, survey: Survey, given: Given, u: Expr, v: Expr) -> Iterator[Fact]:
    mean = Expect(u * v if is_scalar(u) else t.Inner(u, v), given)
    first, second = (t.Call("sqrt", (Expect(t.squared_norm(x), given),)) for x in (u, v))
    squared = ProofStep("cauchy_schwarz_for_expectations", (given, u, v))
    proof = partial(ProofStep, "by_squares", (mean, first * second, False), (squared, None))
    yield from stated(search, survey.frame, Rel("<=", mean, first * second), proof, "axiom", ("Cauchy-Schwarz",))
