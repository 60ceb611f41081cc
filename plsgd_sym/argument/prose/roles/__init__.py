"""What words say that a symbol is: a minimizer, a subgradient, a draw, a name, a bounded step size."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from plsgd_sym.argument.prose.qualifiers import is_negated
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles import chance, maps, matrices, means, numbers, points, sets, sizes
from plsgd_sym.argument.prose.roles.rules import ROLES, Limited, Role, is_of_a_part
from plsgd_sym.argument.prose.sentences import CORRELATED
from plsgd_sym.argument.prose.stance import Mood, is_asserted
from plsgd_sym.argument.prose.standing import Reach, Supposition, as_fallback
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.walk import kinds, symbols

# Each registers its roles.
__all__ = ["chance", "maps", "matrices", "means", "numbers", "points", "roles", "sets", "sizes"]
_BY_COORDINATE = re.compile(r"\b(?:coordinate|entry|element|component)(?:-?wise| by )")
_IN_A_NORM = re.compile(r" in (?:the )?[ⓈⓍ][- ]*norm")


def roles(text: Suppositions, survey: Census) -> Iterator[Supposition]:
    for reading, role in product((x for x in text.readings if x.spots), ROLES):
        for match in role.pattern.finditer(reading.marked):
            if not is_negated(reading.marked, *match.span()) and not is_of_a_part(reading.marked, match.start()):
                yield from _supposed(role, match, reading, text, survey)


def _supposed(
    role: Role, match: re.Match[str], reading: SentenceReading, text: Suppositions, survey: Census
) -> Iterator[Supposition]:
    mood, span = reading.stance.of_words(match.end() - 1), reading.passage.sentence.span(*match.span())
    said = [(x.hypothesis, True) if isinstance(x, Limited) else (x, False) for x in role.states(reading, match, survey)]
    # That there is a minimizer is a claim, but the sentence that says so names it.
    is_brought_in = any(isinstance(x, h.Minimizer) and survey.is_new(x.point, reading) for x, _ in said)
    for stated, is_limited in said:
        guessed = replace(stated, span=span, guessed=True)
        if isinstance(stated, h.Random):
            yield Supposition(replace(stated, span=span), reading.passage, Reach.LASTING, introduces=True)
        elif role.may_be_argued and _is_argued(stated, reading, mood, survey):
            yield as_fallback(Supposition(guessed, reading.passage, Reach.LOCAL))
        elif mood is Mood.STATED or is_brought_in or not (is_asserted(mood) or mood is Mood.GOAL):
            is_name = isinstance(stated, h.Definition) and not is_about_parameters(stated)
            placed = text.extents.placed(guessed, reading, mood, *match.span(), is_name)
            yield replace(
                placed,
                introduces=is_name,
                limit=Limit.WORDS if is_limited or _is_qualified(stated, reading, match) else placed.limit,
            )


def _is_qualified(stated: Hypothesis, reading: SentenceReading, match: re.Match[str]) -> bool:
    """It is said in a norm that no rule reads, or of draws that depend on each other."""
    is_in_a_norm = t.Norm in kinds(stated) and (
        _IN_A_NORM.match(reading.marked, match.end()) or _BY_COORDINATE.search(reading.marked, 0, match.start())
    )
    is_of_draws = isinstance(stated, h.Uniform) or t.Expect in kinds(stated)
    is_dependent = is_of_draws and CORRELATED.search(reading.marked)
    return bool(is_in_a_norm or is_dependent)


def _is_argued(stated: Hypothesis, reading: SentenceReading, mood: Mood, survey: Census) -> bool:
    """It is given as a reason, or follows from a formula."""
    is_claimed = is_asserted(mood) and (mood is not Mood.STATED or reading.passage.part == "proof")
    return is_claimed or (mood is not Mood.SUPPOSED and not survey.defined.isdisjoint(symbols(stated)))
