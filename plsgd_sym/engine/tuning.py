"""Every number that steers the choice of premises and the search for slips. None bears on what the kernel accepts."""

from fractions import Fraction

# ---- Premises: how many are offered to one claim, and what speaks for one. Likeness runs from 0 to about 2. ----

PREMISES = 6
PARAMETER_PREMISES = 5
# In running text, how many claims back belong to the same argument.
RUNNING_REACH = 25
LINES_PER_FEATURE = 16
LEAST_LIKENESS = 0.2
CITED = 1.0
BESIDE = 0.7
JUST_BEFORE = (1.0, 0.4, 0.2)
# How many claims after "we will show" may be its proof.
ANNOUNCED_AHEAD = 25
# How often a claim is tried again without a premise that turned out to rest on it, or to make one of its norms zero;
PREMISES_BANNED = 2
# and how many of those are tested.
LENGTHS_TESTED = 2

# The prover's budgets for a line: with the likeliest equations, with more of them, and by induction.
FIRST_BUDGET, LATER_BUDGET, INDUCTION_BUDGET = 2_500, 1_200, 3_000
# And before those, without what speaks of other symbols, if that is this many hypotheses and lines.
NARROW_BUDGET, WORTH_LEAVING_OUT = 1_100, 6
# And first of all, for an equation with only the formulas of its parameters.
VALUES_BUDGET = 400
# For all attempts together: at a line, at an edit that is only a guess, and at what nobody wrote.
ALLOWANCE, EDIT_ALLOWANCE, BRIEF_ALLOWANCE = 6_000, 3_200, 1_500

# The open lines that most others wait for are asked about again, with more patience,
SECOND_LOOKS, PATIENCE = 10, 3
# as far as both looks at all open lines then stay within this much work.
WORK_ON_OPEN_LINES = 100_000
SENTENCES_OF_A_PROOF = 60

# ---- Claims under directives ----

# The proved claims that one is offered: in all, of the nearest, and of stated results; and how far they are sought.
MOST_LEMMAS, NEAREST_LEMMAS, STATED_RESULTS, LEMMA_REACH = 24, 14, 6, 60
# The prover's budget with definitions left folded.
FOLDED_BUDGET = 1_500
# How often open claims are tried again because others were proved in the meantime.
RETRIES = 3
# The last lines of a proof that are proved again without its assumption that `inf f = 0`.
SHIFTED_LINES = 6

# ---- Fixes ----

# Past this many findings a document is not a proof with slips in it, and looking for more fixes only costs time.
FIX_SEARCHES = 60
# The lines from which a fix takes its symbols, its spelling, and the evidence that it was meant.
FIX_NEIGHBOURS, SPELLING_EXAMPLES, FIX_WITNESSES = 14, 40, 30
# A smaller term, such as `f(x)`, stands in other lines by chance.
WITNESSED_SIZE = 4
# The other edits that are tried before a fix is called the only one.
FIX_RIVALS = 4
# The missing hypotheses that go to the prover, and the later claims that may lack the same one.
HYPOTHESES_PROVED, HYPOTHESIS_LOOKAHEAD = 3, 5
# Each guess at what mends a clash of sorts costs a reading of the whole document.
GUESSES_FOR_ONE_CLASH, GUESSES_FOR_CLASHES = 4, 12
# In formulas: how near a symbol that stands alone is being introduced, and how near another formula may match.
INTRODUCED_BEFORE, INTRODUCED_AFTER, STRAY_REACH = 12, 4, 6
# Smaller formulas differ in one letter by chance.
STRAY_FORMULA_SIZE = 9

# ---- Doubts ----

COSTLIEST_EDIT = 1.95
# So many are tried. One within a term, and not of the whole of it, waits as if it cost this much more.
MOST_EDITS, WITHIN_A_TERM = 400, 0.45
EDITS_PROVED = 3
# For an edit that fits no sum of facts exactly: the budget of one attempt, and that of all.
HUNCH_BUDGET, HUNCH_ALLOWANCE = 900, 2_100
# An edit after which a part of this many nodes stands elsewhere too may be less likely in itself. Each doubling of
# that part takes this much off its cost.
ECHO_SIZE, COSTLIEST_ECHO, ECHO_WORTH = 2, 2.1, 0.25
# Of the edits that may leave something to spare: how many are tried on instances, and how many by the prover.
LOOSE_EDITS_SIFTED, LOOSE_EDITS_PROVED = 150, 4
# And how many nodes one may take out or put in. More make another claim.
MOST_REMOVED, MOST_INSERTED = 3, 7
# The lines whose symbols an edit may use; the later ones that may bear it out; and those asked again once it is made.
NEIGHBOURS, WITNESSES, USERS_ASKED_AGAIN = 6, 2, 6
# A smaller term changes and changes back by chance.
CARRIED_SIZE = 6
# How many sentences back the words may say what a letter is.
NAMING_SENTENCES = 4
# The numbers by which a term that is copied from line to line may be off.
SLIPPED_FACTORS = tuple(Fraction(n) ** sign for n in (2, 3, 4, 6, 8) for sign in (1, -1))
# With fewer nodes, two sides are equal by chance, and an inline formula is a remark that one edit makes true.
DISTINCTIVE_SIZE = 12

# ---- Proofreading. Sizes count tokens. ----

# The links on each side that say which letter an argument uses, and by how many times the other must be rarer.
PROOFREAD_ROWS, RARER = 12, 2
# A twin is sought so many links away, has at least this size, and differs by at most this much.
TWIN_REACH, TWIN_SIZE, MISPRINT_SIZE = 40, 10, 3

# ---- Work and output ----

# Quick tasks, and those that take a second each.
TASKS_WORTH_WORKERS, SLOW_TASKS_WORTH_WORKERS = 16, 3
QUESTIONS = 5

# ---- Checking as the author types ----

# An answer is kept for this many versions after its last use, so that undoing an edit costs nothing.
VERSIONS_REMEMBERED = 20
# The refuter cannot forget one thing at a time.
VERSIONS_PER_REFUTER = 50
# Each later part has twice as many claims, so that the first verdicts come soon and the cores are kept busy.
FIRST_PART = 8
