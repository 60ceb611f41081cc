"""Every number that steers the search. None bears on what the kernel accepts."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from plsgd_sym.prover.outcome import Effort


class Limit(NamedTuple):
    """A cut-off that can leave a claim open. The claim's reason then names it."""

    most: int
    what: str


# ---- Budgets, in units of about what it costs to state one small fact ----

BUDGETS = {Effort.SIGHT: 600, Effort.ALGEBRA: 2_000, Effort.LEMMAS: 2_500, Effort.DIRECT: 4_000, Effort.FULL: 16_000}
# To gather the facts that edits of a goal are held against, and then to go through the edits, the likeliest first.
NEAR_FACTS_BUDGET, NEAR_EDITS_BUDGET = 900, 600
# An edit that fits is tried at this many more values of the parameters.
OTHER_SAMPLES = 3
MIGRATION_BUDGET = 50_000
CONSISTENCY_BUDGET = 700
CONSISTENCY_STEPS_OF_Z3 = 2_000_000
WORK_PER_UNIT = 100
WORK_PER_ANSWER = 12
# Past this many, the nodes that searches share are let go. It bears on time and memory, and on no outcome.
SHARED_NODES = 40_000

# ---- Cut-offs ----

POINTS = Limit(7, "points of one function")
RANGES = Limit(4, "ranges of summation")
SUM_DEPTH = Limit(2, "sums within each other")
WEIGHTS = Limit(5, "weights in one sum")
SUMS = Limit(60, "sums to telescope or split")
INDICES = Limit(4, "values for one index")
INSTANCES = Limit(48, "instances of one statement")
# The likeliest lemmas, whose terms are looked at after the last step of a sum.
LEMMAS_TELESCOPED = 2
PAIRED = Limit(6, "norms, powers or logarithms to compare")
PAIRED_VECTORS = Limit(7, "vectors to add and subtract")
OPERANDS = Limit(8, "vectors for one matrix")
VECTOR_EQUATIONS = Limit(12, "equations between vectors")
VECTORS_PER_EQUATION = Limit(16, "vectors to multiply an equation by")

# ---- Sizes past which one move is not tried ----

LARGEST_GOAL = 5_000
MOST_SURVEYED_NODES = 4_000
MOST_ASIDES = 6
PREMISE_DEPTH = 3
STEPS_UNFOLDED = 6
STEPS_LOOKED_BACK = 3
LATEST_START = 3
RECURSIONS_UNROLLED = 2
# How many lines a goal may go on from, one after the other; and how many are tried as the first.
LINES_CHAINED, LINES_TRIED = 2, 2
LEFTOVER_TERMS = 6
OPERANDS_BETWEEN_BOUNDS = 2
COMPANIONS = 3
BOUNDS_MET = 3
# Signs at sight: how many inequalities are chained, and how large one may be.
CHAIN_LENGTH = 2
SIGN_NESTING, DEEPEST_SIGN_NESTING = 1, 5
COMPARED_TERMS = 12
SIGN_HYPOTHESIS_NODES = 120
SIGN_PREMISE_NODES = 25
FACTORED_TERMS = 40
FACTORED_BOX = 2_200
HIGHEST_POWER_FOR_Z3 = 64
# Signs by search.
SIGN_DEPTH = 6
SIGN_GOALS = 40
SIGN_BRANCHES = 3
SIGN_TERMS = 80
ELIMINATED_CONDITIONS = 12
ELIMINATED_TERMS = 6
# Linear and semidefinite programs.
SAMPLES_DRAWN, SAMPLES_KEPT, SAMPLES_ENOUGH = 1_500, 160, 40
SAMPLE_REPAIRS, SAMPLE_PATIENCE = 40, 4
SAMPLES_TRIED = 6
SAMPLES_CONSULTED = 3
MOST_BANS = 16
MOST_PIVOTS = 20_000
MOST_ENTRIES = 4_000_000
MULTIPLIER_TERMS = 400
MOST_SQUARES = 30
BLOCK_ORDER = 14
SEMIDEFINITE_FACTS = 260
SEMIDEFINITE_SUPPORT = 24
GUESSED_MULTIPLIERS = 2
GUESSED_FACTORS = 4

# ---- Prices: what the linear program pays for a fact, so that the proof found is the one that a reader expects ----

Kind = Literal["hypothesis", "axiom", "lemma", "square", "algebra"]
PRICES: Mapping[Kind, float] = {"hypothesis": 0.45, "lemma": 1.0, "axiom": 2.0, "square": 0.3, "algebra": 0.05}
# Each of the following is added to one of those.
NEAREST_LEMMA, PER_FURTHER_LEMMA, FURTHEST_LEMMA = -0.5, 0.1, 0.1
NAMED_BY_AUTHOR = -1.2
STANDARD_LEMMA = 0.15
# Authors never mention that a value is at least the infimum, or that a function is constant.
UNSPOKEN, DEGENERATE = -1.7, -1.95
SQUARED_OR_ROOTED = 0.05
SQUARED_MINIMUM = 1.0
CONSTANT_SLACK, DROPPED_TERM = -0.04, 0.1
UNCANCELLED_ROW = 30.0
# A search in haste tries a semidefinite program only for a goal with so few vectors.
SMALL_FORM = 8
# The latest images under a matrix whose squared length a term is compared with.
IMAGES = 12
# In an equation of so few terms, an edit is sought even where no two of them hold all that fails to cancel.
SHORT_IDENTITY = 5
