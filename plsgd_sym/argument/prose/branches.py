"""The branches of an algorithm: two rules for one term make a definition by cases."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.standing import Reach, Supposition
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import walk
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_opaque
from plsgd_sym.terms.names import spell, word_label
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Rel, Sort
from plsgd_sym.terms.walk import free, variables

_KEYWORD = re.compile(r"\s*(?:do )?(end if|else if|else|if)\b")
_BY_CHANCE = re.compile(r"coin|random|probab|sampl|select|chosen|случайн|вероятн")


@dataclass
class _Branching:
    opening: SentenceReading
    # The rules of its first branch, and of the others.
    rules: list[list[Supposition]] = field(default_factory=lambda: [[]])
    is_complete: bool = False


def merged(found: Sequence[Supposition], readings: Sequence[SentenceReading]) -> list[Supposition]:
    """A rule that only one branch has is assumed nowhere, but a step can be conditional on it."""
    by_sentence: dict[int, list[Supposition]] = {}
    for supposition in found:
        by_sentence.setdefault(supposition.passage.number, []).append(supposition)
    kept: list[Supposition] = []
    stack: list[_Branching] = []
    for reading in readings:
        is_inside = reading.passage.part == "algorithm"
        keyword = _KEYWORD.match(reading.passage.sentence.text) if is_inside else None
        while stack and (not is_inside or (keyword and keyword[1] == "end if")):
            closed = _closed(stack.pop())
            (stack[-1].rules[-1] if stack else kept).extend(closed)
            keyword = None
        if keyword and keyword[1] == "if":
            stack.append(_Branching(reading))
        elif keyword and stack:
            stack[-1].rules.append([])
            stack[-1].is_complete = keyword[1] == "else"
        (stack[-1].rules[-1] if stack else kept).extend(by_sentence.get(reading.passage.number, ()))
    kept += (x for branching in stack for x in _closed(branching))
    assignments = _assignments(readings)
    return [replace(x, limit=Limit.WORDS) if _is_overwritten(x, assignments) else x for x in kept]


def _assignments(readings: Sequence[SentenceReading]) -> dict[Span | None, int]:
    """For each assignment to a term of a sequence, how many its algorithm has to that term."""
    places: dict[object, list[Span]] = defaultdict(list)
    for reading in (x for x in readings if x.passage.part == "algorithm" and not x.is_comment):
        for link, claim in (x for y in reading.spots.values() for x in y.claims.items()):
            is_to_a_term = link.number == 0 and len(link.left.atoms) == 1 and link.left.atoms[0].has_scripts
            if is_to_a_term and link.sign.value in ("=", *DEFINING):
                places[reading.passage.block, tuple(x.value for x in walk(link.left.atoms))].append(claim.span)
    return {span: len(spans) for spans in places.values() for span in spans}


def _is_overwritten(x: Supposition, assignments: Mapping[Span | None, int]) -> bool:
    rule = x.hypothesis
    return isinstance(rule, h.Definition) and assignments.get(rule.span, 1) > 1 + isinstance(rule.value, t.Cases)


def _closed(branching: _Branching) -> list[Supposition]:
    first, *others = branching.rules
    second = {x.hypothesis.target: x for x in others[0] if isinstance(x.hypothesis, h.Definition)} if others else {}
    found: list[Supposition] = []
    for rule in first if branching.is_complete and len(others) == 1 else ():
        if isinstance(then := rule.hypothesis, h.Definition) and (other := second.get(then.target)):
            assert isinstance(other.hypothesis, h.Definition)
            test, chances = _test(branching.opening, then)
            whole_rule = replace(then, value=t.Cases(test, then.value, other.hypothesis.value))
            found += (replace(rule, hypothesis=x) for x in (whole_rule, *chances))
    whole = {x.hypothesis.named for x in found if isinstance(x.hypothesis, h.Definition)}
    rest = (x for rules in branching.rules for x in rules if getattr(x.hypothesis, "named", None) not in whole)
    return found + [replace(x, reach=Reach.LOCAL, end=-1, lingers=True) for x in rest]


def _test(opening: SentenceReading, rule: h.Definition) -> tuple[Rel, list[h.Random]]:
    """One that is not a plain relation is some test of the step, and is random unless it only counts."""
    claims = [claim for occurrence in opening.spots.values() for claim in occurrence.claims.values()]
    if len(claims) == 1 and len(opening.passage.sentence.text.split()) <= 3 and claims[0].readings:
        test = claims[0].readings[0]
        if isinstance(test, Rel) and not is_opaque(test) and test.left.sort is not Sort.MATRIX:
            return test, []
    steps = tuple(variables(rule.named.index[0])) if rule.named.index else ()
    line = opening.passage.sentence.span(0, 1).line
    if not _only_counts(opening):
        outcome = t.Var(spell("c", 0, word_label(f"line{line}")), Sort.REAL, steps[:1])
        return Rel("=", outcome, t.ONE), [h.Random(steps[:1], outcome, guessed=True, span=rule.span)]
    template = rf"\text{{test of line {line}}}" + "".join(f"_{{#{n}}}" for n in range(len(steps[:1])))
    return Rel("=", t.Uninterpreted(template, Sort.REAL, steps[:1], what="a test"), t.ONE), []


def _only_counts(test: SentenceReading) -> bool:
    trees: list[t.Node] = [tree for x in test.spots.values() for claim in x.all_claims for tree in claim.readings[:1]]
    trees += [x.value for x in test.spots.values() if x.value]
    is_plain = all(isinstance(x, t.Var) and x.sort in t.SCALARS and not x.index for tree in trees for x in free(tree))
    return bool(test.spots) and is_plain and not _BY_CHANCE.search(test.passage.sentence.text)
