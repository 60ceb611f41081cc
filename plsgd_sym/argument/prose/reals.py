"""Letters that the words call real within one argument, though the document counts with them elsewhere."""

import re
from collections import defaultdict
from collections.abc import Mapping

from plsgd_sym.argument.prose.outline import Outline, Passage, Unit
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.relations import letters
from plsgd_sym.notation.tokens import walk

_CALLED_REAL = re.compile(
    r"\b(?:reals?(?: numbers?)?|scalars?|вещественн\w+|действительн\w+) (§)|"
    r"(§) (?:be|is|are) (?:an? |any )?(?:\w+ )?(?:reals?(?: numbers?)?|scalars?)(?![\w-]| (?!such|with|and|in\b)[a-z])"
)


class Reals:
    def __init__(self, outline: Outline, cuts: Mapping[int, Cut]) -> None:
        # Those of a result hold throughout it; in running text, for one sentence.
        self._named: dict[Unit | Passage, set[str]] = defaultdict(set)
        for passage in outline.passages:
            offsets = {x.start(x.lastindex or 1) for x in _CALLED_REAL.finditer(passage.sentence.text)}
            for spot in (x for x in passage.sentence.spots if x.offset in offsets):
                sides = (side for chain in cuts[id(spot.formula)].chains[:1] for side in chain.sides)
                named = next(filter(None, (letters(side.atoms) for side in sides)), [])
                self._named[_reach(passage)].update(x.value for x in named if not x.has_scripts)

    def at(self, passage: Passage | None, formula: Cut) -> frozenset[str]:
        """But for those that index something in the formula."""
        named = self._named.get(_reach(passage), ()) if passage else ()
        atoms = (x for chain in formula.chains for side in chain.sides for x in walk(side.atoms)) if named else ()
        return frozenset(named).difference(y.value for x in atoms for y in walk(x.sub or []))


def _reach(passage: Passage) -> Unit | Passage:
    return passage.unit if passage.unit.kind else passage
