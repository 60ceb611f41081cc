"""One trial of a claim: a candidate, values for the claim's own variables, and how near it comes to failing."""

from __future__ import annotations

from dataclasses import dataclass

from gmpy2 import mpfr, mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.chance import Draw, Outcomes
from plsgd_sym.refuter.exact.evaluate import Env
from plsgd_sym.refuter.exact.failures import Beyond, SideConditionFails
from plsgd_sym.refuter.exact.numbers import Value, estimate
from plsgd_sym.refuter.exact.relations import Comparison
from plsgd_sym.refuter.exact.world import World
from plsgd_sym.refuter.generate.build import Candidate
from plsgd_sym.refuter.generate.choices import Genome, Pool, Share, numbers
from plsgd_sym.refuter.generate.probes import knots
from plsgd_sym.refuter.generate.shapes import POINTS
from plsgd_sym.terms import tree as t

Variables = tuple[tuple[t.Var, bool], ...]
_POSITIVE = "1 1 1 2 2 1/2 1/2 3 4 1/4 1/3 10 1/10 3/2"
_UNDECLARED = numbers(_POSITIVE)
_DECLARED = numbers("0 0 1 -1 -1 2 -2 -1/2 -3 -1/4 -10 " + _POSITIVE)
_STEPS = numbers("0 0 0 0 1 1 1 1 2 2 2 3 3 4 5 8 12 30", scales=False, tight="2 3 3 4 6")
_FEW_STEPS = numbers("0 0 0 0 0 1 1 1 1 2", scales=False, tight="2 3")
# A share picks one of the knots of the functions, between which their curvature is unusual.
_KNOTS = numbers("@0 @1/3 @1/2 @2/3 @9/10").values
_POINTS = Pool([*POINTS.values, *_KNOTS], scales=True, tight=[*POINTS.distinct[:5], *_KNOTS, *_KNOTS])
_EXTREMES = [sign * mpq(10) ** power for power in (2, -2, 3, -3, 6, -6, 9, -9, 16, -16, 32, -32) for sign in (1, 1, -1)]
_LATE = [mpq(n) for n in (20, 50, 100, 300, 1000, 3000, 10_000, 20_000, 50_000, 100_000, 10**6, 10**9, 10**18)]
_WILD = {
    _STEPS: Pool([*_STEPS.distinct, *_LATE, *_LATE]),
    _DECLARED: Pool([*_DECLARED.distinct, *_EXTREMES], scales=True),
    _UNDECLARED: Pool([*_UNDECLARED.distinct, *(x for x in _EXTREMES if x > 0)], scales=True),
    _POINTS: Pool([*_POINTS.distinct, *_EXTREMES[:12]], scales=True),
}
_LOST, _ALL_ZERO, _TIGHT = -3.0, -2.0, -0.02


def point_of(genome: Genome, variables: Variables, candidate: Candidate) -> Env:
    env = {}
    for var, declared in variables:
        pool = {t.Sort.VECTOR: _POINTS, t.Sort.REAL: _DECLARED if declared else _UNDECLARED}.get(var.sort)
        pool = pool or (_FEW_STEPS if candidate.plan.theory.draws else _STEPS)
        pool = _WILD.get(pool, pool) if genome.seed >= tuning.WILD_SEEDS else pool
        if var.sort is t.Sort.VECTOR:
            places = [genome((var.name, axis), pool) for axis in range(candidate.dimension)]
            env[var.name] = tuple([_at_a_knot(x, candidate) if type(x) is Share else x for x in places])
        else:
            env[var.name] = genome((var.name, var.sort.value), pool)
    return env


def _at_a_knot(share: Share, candidate: Candidate) -> Value:
    places = knots(candidate.world)
    return places[int(share.of_range * len(places))] if places else share.of_range


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a claim comes to. Where it fails, `path` has the draws at which it does."""

    # Below 0 where it holds; the nearer to 0, the nearer to failing.
    score: float
    work: int
    sides: tuple[Value, Value] | None = None
    undefined: t.Text = ()
    path: tuple[tuple[Draw, int], ...] = ()

    @property
    def fails(self) -> bool:
        return self.sides is not None or bool(self.undefined)


@dataclass(frozen=True, eq=False)
class Trial:
    candidate: Candidate
    point: Genome
    env: Env
    outcome: Outcome

    def fails_as(self, other: Trial) -> bool:
        return self.outcome.fails and bool(self.outcome.undefined) == bool(other.outcome.undefined)


def outcome_of(comparison: Comparison, world: World, env: Env, fuel: int = tuning.TRIAL_FUEL) -> Outcome:
    world.fuel, world.frame = fuel, (frame := Outcomes())
    score = _LOST
    try:
        while True:
            low, high = comparison.sides(world, env)
            if not comparison.accepts(low, high):
                return Outcome(1.0, fuel - world.fuel, (low, high), (), tuple(frame.made.items()))
            if comparison.op != "=":
                score = max(score, _nearness(low, high))
            if not frame.advance():
                break
            world.spend(1)
    except SideConditionFails as failure:
        return Outcome(_LOST, fuel - world.fuel, None, failure.reason, tuple(frame.made.items()))
    except (Beyond, RecursionError):
        score = _LOST
    return Outcome(score, min(fuel - world.fuel, fuel))


def _nearness(low: Value, high: Value) -> float:
    if type(low) is tuple:
        return _ALL_ZERO
    low, high = (x if type(x) in (mpq, mpfr) else estimate(x) for x in (low, high))
    size = abs(low) + abs(high)
    # Equal sides often come of a degenerate instance, so they rank below a near miss.
    return _ALL_ZERO if not size else -float(abs(high - low) / size) or _TIGHT
