"""The baseline: PEPit's bound for one SGD step, at one parameter point and with five summands."""

from PEPit import PEP
from PEPit.functions import SmoothQuadraticLojasiewiczFunctionCheap

SUMMANDS, L, MU, STEP = 5, 1.0, 0.1, 0.05


def worst_case() -> float:
    """The largest mean of f − f* over the successors of a point with f − f* ≤ 1."""
    problem = PEP()
    summands = [problem.declare_function(SmoothQuadraticLojasiewiczFunctionCheap, L=L, mu=MU) for _ in range(SUMMANDS)]
    f = sum(summands[1:], summands[0]) / SUMMANDS
    least = f(f.stationary_point())
    start = problem.set_initial_point()
    problem.set_initial_condition(f(start) - least <= 1)
    # Without a bound on δ = f* − mean of f_i* the noise, and so the worst case, is unbounded.
    problem.add_constraint(least - sum(each(each.stationary_point()) for each in summands) / SUMMANDS <= 1)
    successors = [start - STEP * each.gradient(start) for each in summands]
    problem.set_performance_metric(sum(f(point) - least for point in successors) / SUMMANDS)
    return float(problem.solve(wrapper="cvxpy", solver="CLARABEL", verbose=0))


if __name__ == "__main__":
    print(worst_case())
