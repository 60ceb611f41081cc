"""A sum over a family, taken in the order of a permutation."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.tree import Prop
from plsgd_sym.terms.walk import free, subtrees

_PERMUTATION = re.compile(r"permutation|shuffl|перестанов|перемеш")


def permutations_named(readings: Sequence[SentenceReading]) -> set[str]:
    """The letters of the sentences that speak of one."""
    sentences = (x for x in readings if _PERMUTATION.search(x.passage.sentence.text))
    return {name for x in sentences for occurrence in x.spots.values() for name, _ in occurrence.symbols}


def rearranged(statement: Prop, permutations: Collection[str]) -> Iterator[h.Hypothesis]:
    """That the order makes no difference at one point. A step that needs this is conditional on it."""
    for big in (x for x in found(t.Big, statement) if x.op == "sum" and x.low == t.ONE and x.high in free(statement)):
        picks = {x for x in found(t.Var, big.body) if x.name in permutations and big.var in x.index}
        calls = (x for x in subtrees(big.body) if isinstance(x, t.Apply | t.Grad) and big.var not in free(x.arg))
        for call in dict.fromkeys(x for x in calls if len(x.fn.index) == 1 and x.fn.index[0] in picks):
            in_order = replace(call, fn=replace(call.fn, index=(big.var,)))
            said = t.Rel("=", replace(big, body=call), replace(big, body=in_order))
            yield h.Assumption((), said, guessed=True, span=big.span)
