"""Every number that bounds the search for instances, or shapes how one is shown. None bears on what `exact/` confirms.

Fuel bounds one evaluation, in nodes; work bounds a search, in evaluations.
"""

# ---- Fuel ----

# For a hypothesis at one probe, a claim in a trial, and the same claim in exact arithmetic.
PROBE_FUEL, TRIAL_FUEL = 400, 700
EXACT_TRIAL_FUEL = 4 * TRIAL_FUEL
# For an edit on the bench, a term whose sign is followed over the steps, and a term of a listed instance.
BENCH_FUEL, INVARIANT_FUEL, INSTANCE_FUEL = 250, 600, 3_000

# ---- Building a candidate that meets the hypotheses ----

# Distinct members of a family, and directions that one designed term may have.
MOST_MEMBERS, MOST_DIRECTIONS = 3, 3
# Fresh draws of a symbol, and values of one that is solved for.
REDRAWS, VALUES_TRIED = 4, 6
MOST_BINARY_DIGITS = 1000
# The steps for which a hypothesis is followed along one path.
LONG_PATH = 14
# Building a candidate costs about this many evaluations of a requirement besides those that it counts.
BUILDING_OVERHEAD = 8
# After this many attempts with no candidate, none is expected.
PATIENCE_FOR_A_CANDIDATE = 150
ATTEMPTS_PER_INSTANCE = 30
# For an instance that shows the hypotheses to be consistent: the work, and the questions to Z3.
WITNESS_WORK, WITNESS_QUESTIONS = 3000, 14
# Sets of hypotheses whose candidates are remembered.
MOST_STOCKS = 200

# ---- The hunt for a counterexample ----

HUNT_CANDIDATES, HUNT_WORK = 70, 6000
TRIAL_WORK, CLIMBING_WORK, SHRINKING_WORK = 7000, 6500, 5000
# Further points, on the candidates already built.
MORE_POINTS = 260
# From this seed on, variables take extreme values too.
WILD_SEEDS = 1000
CLIMBERS, STEPS_WITHOUT_GAIN = 5, 35
# Failures that are handed to the exact evaluator.
CONFIRMATIONS = 8
# A failure that is not on a line waits this many trials for one that is.
PATIENCE_FOR_A_LINE = 60
# Past this step, the free numbers of a sequence may be set to 0.
LAST_FREE_STEP = 4
SHRINKING_PASSES, SIMPLER_VALUES = 2, 5

# ---- The bench on which edits are sifted ----

BENCH_CANDIDATES, BENCH_WORK = 30, 2500
BENCH_POINTS_EACH, BENCH_POINTS = 2, 60
MOST_UNESTABLISHED = 8
# The latest counterexamples that join it.
MOST_LESSONS = 6

# ---- Simulated runs ----

SIMULATION_CANDIDATES, SIMULATION_WORK = 30, 3000
VARIATIONS, MOST_INSPECTED, FINALISTS = 90, 24, 12
SIMULATION_FUEL, RUN_FUEL = 5000, 50_000
RUNS_KEPT = 5
DIVERGED = 1e150
# Longer fractions go on in floating point.
EXACT_BITS_IN_A_RUN = 48

# ---- Showing an instance ----

# A longer fraction is rounded to these digits.
FRACTION_BITS, DIGITS = 160, 12
GRAPH_SAMPLES = 80
MOST_TERMS_SHOWN = 4
