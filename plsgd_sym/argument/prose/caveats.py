"""Why a counterexample to a claim would not show that its author is wrong."""

import re
from collections.abc import Sequence

from plsgd_sym.argument import tuning
from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.outline import Passage
from plsgd_sym.argument.prose.reach import InForce
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.stance import Mood
from plsgd_sym.argument.prose.suppositions import Attitude
from plsgd_sym.argument.prose.unread import follows_a_denial, is_of_a_special_kind, opens_with_a_setting
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms.habits import is_about_parameters, is_plain_point, ordered, relation, subjects
from plsgd_sym.terms.tree import Fn, Norm, Rel, Text, Var
from plsgd_sym.terms.walk import Symbol, free, kinds, symbol, symbols

# "When reversed" and "if needed" set no condition.
_SAYS_SOMETHING = re.compile(r"[ⒻⒼⓈⓋⓍ]|\w+ \w+ \w+ \w|\b(?:is|are|holds?)\b")
_CITES_ASSUMPTIONS = re.compile(
    r"\w+ (?:\w+ ){0,2}(?:assumptions?|conditions?|hypothes[ie]s|предположени\w+|услови\w+)\b"
)
_DESCRIBED = re.compile(
    r"(?:let |denote by )([ⓋⓈ])(?! (?:be|denote) (?:an?y? |an arbitrary )?(?:vector|point|real)s?\W*$)(?= be|"
    r" denote| the)"
)


def caveat(claim: Claim, attitude: Attitude, in_force: InForce, readings: Sequence[SentenceReading]) -> Text:
    """Empty if there is none."""
    passage = claim.passage
    assert passage
    reading = readings[passage.number]
    occurrence = reading.spots[attitude.spot]
    if attitude.hedge:
        return (attitude.hedge,)
    if attitude.mood in (Mood.GOAL, Mood.TERMINOLOGY) or passage.part in ("assumption", "definition", "algorithm"):
        return ("it may be a goal, a test or a definition rather than a fact",)
    if claim.formula.is_in_table and is_about_parameters(claim.readings[0]) and not claim.is_pinned:
        return ("it stands in a table, where each cell may be another setting",)
    if claim.is_pinned and any(_is_missing(x, claim) for x in in_force.limited):
        return ("the text supposes something within limits that were not read",)
    if not claim.is_pinned and (partial := _given_in_part(claim, in_force)):
        return ("the text gives ", partial, " only for some steps")
    sides = ordered(rel) if (rel := relation(claim.readings[0])) else None
    if not symbols(sides[0] if sides else claim.readings[0]).isdisjoint(occurrence.scope.vocabulary.usage.suprema):
        return ("of a supremum, only that it is an upper bound is used",)
    if _may_be_conditioned(claim, occurrence):
        return ("a bound on one of its letters stands beside it, and may be a condition",)
    if claim.is_pinned and follows_a_denial(passage):
        return ("its proof supposes the contrary of something, in words",)
    if claim.formula.host:
        return ("it stands within another formula, and may be meant only there",)
    if any(x is claim and link.sign in link.chain.bridges for link, x in occurrence.claims.items()):
        return ("the dots before it may stand for no step at all",)
    chains = (link.chain for link in occurrence.links)
    has_arrow = any(chain.is_antecedent and len(chain.signs) == 1 for chain in chains)
    if has_arrow and any(map(is_plain_point, free(claim.readings[0]))) and attitude.mood is Mood.STATED:
        return ("the row before the arrow may be a condition",)
    understood = [x.offset or None for x in in_force.firm.values() if x and x.passage is passage]
    for start, end in reading.stance.conditions():
        has_formula = any(start <= spot.offset < end and x.links for spot, x in reading.spots.items())
        is_cited = bool(_CITES_ASSUMPTIONS.match(reading.marked, start, end))
        if not has_formula and not understood and not is_cited and _SAYS_SOMETHING.search(reading.marked, start, end):
            return ("its sentence has a condition in words that was not understood",)
    if opens_with_a_setting(reading):
        return ("its sentence opens with a setting that was not understood",)
    if is_of_a_special_kind(claim, readings[max(passage.number - tuning.SENTENCES_BACK, 0) : passage.number + 1]):
        return ("the words give one of its symbols a property that was not understood",)
    if described := _described(claim, passage, in_force, readings):
        return ("what the text says of ", described, " in words was not understood")
    return ()


def _given_in_part(claim: Claim, in_force: InForce) -> Var | Fn | None:
    """A sequence of numbers, in a claim about numbers, whose one formula stops or has limits in words."""
    stated = (x for x in (*in_force.firm, *in_force.elsewhere) if isinstance(x, h.Definition) and x.forall)
    rules = [x for x in stated if is_about_parameters(x) and symbol(x.named) in symbols(claim.readings[0])]
    for rule in rules if is_about_parameters(claim.readings[0]) else ():
        stops = any(isinstance(x, Rel) and (ordered(x) or [None])[0] in rule.forall for x in rule.where)
        if (stops or rule in in_force.limited) and sum(symbol(x.named) == symbol(rule.named) for x in rules) == 1:
            return rule.named
    return None


def _is_missing(limited: h.Hypothesis, claim: Claim) -> bool:
    """No directive speaks of the same symbols. A value that is only an example is no hypothesis."""
    is_an_example = isinstance(limited, h.Definition) and is_about_parameters(limited)
    written = (x for x in claim.context if not isinstance(x, h.Declaration) and not x.implicit)
    return not is_an_example and not any(subjects(limited) <= subjects(x) for x in written)


def _described(claim: Claim, passage: Passage, in_force: InForce, readings: Sequence[SentenceReading]) -> Var | None:
    stated = [
        *(x for x in claim.context if not isinstance(x, h.Declaration)),
        *(x for x, y in in_force.firm.items() if y),
    ]
    known = frozenset[Symbol]().union(*map(symbols, stated))
    for reading in readings[max(passage.number - 2, 0) : passage.number + 1]:
        for match in _DESCRIBED.finditer(reading.marked) if reading.spots else ():
            named = reading.at(match.start(1)).value
            if isinstance(named, Var) and symbol(named) in subjects(claim.readings[0]) - known:
                is_sort = re.match(
                    r" be (?:an?y?|two)? ?(?:\w+ )?(?:vector|point|real|number)s?\b(?! (?:of|on|with|at|"
                    r"such|where|that))",
                    reading.marked[match.end() :],
                )
                if not is_sort:
                    return named
    return None


def _may_be_conditioned(claim: Claim, occurrence: Occurrence) -> bool:
    """As in `Lγ² ≤ γ, γ ≤ 1/L`, where neither is known to be meant without the other."""
    first = next(iter(occurrence.claims), None)
    trailing = (x for link, x in occurrence.claims.items() if first and link.chain is not first.chain and x.readings)
    rels = (rel for x in trailing if x.sign.line == claim.sign.line and (rel := relation(x.readings[0])))
    bounds = (x for x in rels if ordered(x) and Fn not in kinds(x) and not any(y.index for y in free(x)))
    sides = (side.arg if isinstance(side, Norm) else side for x in bounds for side in (x.left, x.right))
    letters = {side for side in sides if isinstance(side, Var)}
    statement = occurrence.claims[first].readings[:1] if first else ()
    return any(not letters.isdisjoint(free(x)) for x in statement) and not letters.isdisjoint(free(claim.readings[0]))
