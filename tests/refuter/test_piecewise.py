from itertools import pairwise
from random import Random

import pytest
from gmpy2 import mpq

from plsgd_sym.refuter.exact.decide import Clause, Gaps, follows
from plsgd_sym.refuter.exact.failures import Beyond
from plsgd_sym.refuter.exact.piecewise import NOTHING, Piecewise
from plsgd_sym.refuter.exact.polynomial import Algebra, Indeterminate

GRID = [mpq(n, 4) for n in range(-40, 41)]


def curves(curvatures, jumps, ends=None):
    rng = Random(1)
    for _ in range(60):
        knots = sorted(rng.sample(range(-4, 5), rng.randint(1, 3)))
        bends = [(mpq(knot), mpq(rng.choice(curvatures)), mpq(rng.choice(jumps))) for knot in knots]
        first = mpq(rng.choice(curvatures) if ends is None else ends)
        bends[-1] = (bends[-1][0], first, bends[-1][2])
        yield Piecewise.bent(first, bends).plus(Piecewise([(mpq(0), mpq(rng.randint(-2, 2)), mpq(1))]))


def test_the_infimum_and_the_pl_constant_hold_on_a_grid():
    for f in curves([-1, 0, 1, 2], [0], ends=1):
        assert all(0 <= 2 * f.pl_constant * (f.value(x) - f.infimum) <= f.left_slope(x) ** 2 for x in GRID)
        assert min(map(f.value, GRID)) >= f.infimum


def test_the_pl_constant_is_the_best_one():
    wiggle = Piecewise.bent(mpq(1), [(mpq(2), mpq(-1), mpq(0)), (mpq(3), mpq(1), mpq(0))])
    assert (wiggle.pl_constant, wiggle.convexity, wiggle.smoothness) == (mpq(1, 7), -1, 1)


def test_the_lipschitz_constant_is_the_steepest_chord():
    for f in curves([-1, 0, 2], [-1, 0, 3], ends=0):
        steepest = max(abs(f.value(b) - f.value(a)) / (b - a) for a, b in pairwise(GRID))
        assert steepest <= f.steepness <= steepest + mpq(1, 4)


def test_the_prox_meets_its_optimality_condition():
    for f in curves([0, 1, 2], [0, 1, 3]):
        for x in GRID[::3]:
            z = f.prox(mpq(1, 2), x)
            assert f.left_slope(z) <= 2 * (x - z) <= f.right_slope(z)


def test_a_minimizer_over_an_interval_lies_in_it_and_is_least():
    for f in curves([-1, 0, 1], [-1, 0, 2]):
        for best in f.minimizers(mpq(-1), mpq(2)):
            assert -1 <= best <= 2
            assert all(f.value(best) <= f.value(x) for x in GRID if -1 <= x <= 2)


def tilted(f, slope):
    return f.plus(Piecewise([(mpq(0), slope, mpq(0))]))


@pytest.mark.parametrize("share", [mpq(0), mpq(1, 2), mpq(1)])
def test_the_minimizer_at_a_symbolic_slope_is_the_one_at_each_value(share):
    ranges = [(mpq(-1), mpq(2)), (None, mpq(1)), (None, None)]
    strongly_convex = zip(curves([1, 2], [0, 1, 3]), ranges * 2, strict=False)
    for f, ends in [*strongly_convex, (NOTHING, ranges[0])]:
        algebra = Algebra()
        slope = algebra.atom(Indeterminate("variable"))
        point = tilted(f, slope).minimizer(*ends, share)
        gaps = [(slope - x, point - tilted(f, x).minimizer(*ends, share)) for x in GRID[::5]]
        assert follows(algebra, [Clause((Gaps("=", (at,)),), Gaps("=", (off,))) for at, off in gaps])


@pytest.mark.parametrize(("curvature", "ends"), [(0, (mpq(0), None)), (-1, (mpq(0), mpq(1)))])
def test_no_minimizer_is_given_for_a_symbolic_slope_without_a_formula(curvature, ends):
    f = Piecewise([(mpq(curvature), Algebra().atom(Indeterminate("variable")), mpq(0))])
    with pytest.raises(Beyond):
        f.minimizer(*ends, mpq(0))


@pytest.mark.parametrize(
    ("curvature", "jump", "quality"),
    [(0, 1, "smoothness"), (0, -1, "convexity"), (1, 0, "steepness"), (-1, 0, "infimum"), (0, -1, "infimum")],
)
def test_a_function_outside_a_class_has_no_constant(curvature, jump, quality):
    with pytest.raises(Beyond):
        getattr(Piecewise.bent(mpq(curvature), [(mpq(0), mpq(curvature), mpq(jump))]), quality)
