"""Every number that bounds or orders the search for edits. The cost of each kind of edit stands where it is made."""

# ---- What an edit may use ----

MOST_SYMBOLS, MOST_TERMS, MOST_COEFFICIENTS, MOST_BRACKETS = 12, 30, 12, 4
# Hypotheses from other parts of the document.
MOST_BORROWED = 6
# What each place further down a list of candidates adds to the cost.
FURTHER = 0.01
# A longer leftover is no slip but another claim.
LARGEST_LEFTOVER = 40
MOST_UNDECLARED, MOST_RENAMINGS = 2, 60
# Smaller expressions, such as `2η`, match their neighbours by chance.
TELLING_SIZE = 5

# ---- Budgets for one claim ----

# The edits and pairs that are made, those ranked on instances, those that the prover gets, and with its whole budget.
MOST_SINGLES, MOST_PAIRS, MOST_SURVIVORS, MOST_TRIES, MOST_FULL_SEARCHES = 2500, 2000, 60, 8, 2

# ---- Scores: the lower, the likelier ----

# Edits are tried in bands of cost. One is taken at once if its score is within the penalty of the top of its band.
BANDS, USUAL_PENALTY = (1.35, 1.95, 3.5), 0.2
# A full search that fails is slow, so only an edit with a better score than this gets one, or with this lead.
PROMISING, CLEARLY_BETTER = 2.5, 1.0
# An edit that scores within this of the chosen one could as well be what the author meant.
AS_LIKELY = 0.45
# An edit is tight if somewhere it overshoots by less than this share of what it moves.
TIGHT = 0.1
UNKNOWN_OVERSHOOT = 0.3
