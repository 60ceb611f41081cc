"""Every number that says how far the reader looks, or how long a thing may be and still be read as one."""

# ---- In characters ----

# Longer stretches are cut, since the rules compare the words of a sentence with each other.
LONGEST_SENTENCE = 1500
# A paragraph this long, with no formula, ends a proof that only a word opened.
DIGRESSION = 200
# From a word such as "step size" to the symbol that it is said of.
SAID_OF = 40
# Of the words that a draft quotes above a hypothesis.
LONGEST_QUOTE = 90

# ---- In sentences ----

SENTENCES_BACK, SENTENCES_AHEAD = 2, 12
# How many sentences may stand between "one of the following" and its last item.
OPTIONS = 6
JUST_STATED = 40

# ---- In formulas ----

# The claims around one, whose symbols decide what is in force there.
CLAIMS_BEFORE, CLAIMS_AFTER = 14, 6
# How many suppositions about one symbol are looked at, before and after a place.
SUPPOSITIONS_BEFORE, SUPPOSITIONS_AFTER = 24, 6
# For this many formulas after its brace, a mark is that term.
BRACE_REACH = 40
# A symbol that more formulas use is meant, whether or not a directive declares it.
MOST_SLIPS_OF_ONE_SYMBOL = 4
# In characters: how far before "assume" its subject is looked for.
LEAD_IN = 80

# ---- Within a formula ----

# In nodes: `γ_{k+1} ≤ γ_k` is a condition, and a longer relation between two steps is a line of the argument.
LARGEST_CONDITION = 10
# In relation signs.
LONGEST_SUPPOSED_CHAIN = 4
# The letters that get values when the ranges of a claim are tested for room.
MOST_LETTERS_IN_RANGES = 5
# A term of index k is known from step k + lag. Past this many steps, nothing is said.
LONGEST_LAG = 4
# How often formulas are read again with the sorts that most of them agree on.
SORT_ROUNDS = 3
