"""Which other results and which assumptions the statement of a result invokes."""

import re
from bisect import bisect_right
from functools import cache

from plsgd_sym.argument.prose.outline import Outline, Passage, Unit
from plsgd_sym.argument.prose.parts import leaves_conditions
from plsgd_sym.notation.adjuncts import limit_from
from plsgd_sym.source.document import Begin

_BORROWS = re.compile(r"\b(?:assumptions|conditions|setting|hypotheses|условиях|предположениях)\b")
_ITEM_CITED = re.compile(r"\b[ah]\.?\d\b")
_ITEM_RANGE = re.compile(r"\b[ah]\.?\d\)?\s*(?:-+|to|through)\s*\(?(?:[ah]\.?)?\d")
_AN_ASSUMPTION = r"assumptions? (?:\([^()]*\)|[\d.]*\d)"
_CITED_IN_PART = re.compile(
    rf"{_AN_ASSUMPTION}(?:[-. ]?\((?:[ivx]+|[a-d])\)| or\b)|\b(?:not(?: necessarily)?|without|except) {_AN_ASSUMPTION}"
)
_ONLY = re.compile(r"\b(?:assume only|only assume|without assuming)\b")
# By the stem of its name.
_CITED_BY_NAME = re.compile(
    r"\bthe (?!above|addit|further|standing|following|previous|preceding|usual|standard)(\w{5})\w* assumption\b"
)


class Citations:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._names = {x: _wording_of(x) for x in outline.passages if x.part == "assumption"}
        self.lineage, self.blocks = cache(self._lineage_of), cache(self._cited_by)
        self._passes_over = cache(self._is_passed_over)

    def leave_out(self, assumption: Passage, passage: Passage, is_cited: bool) -> bool:
        """Whether that sentence of an assumption is not meant at this passage, though its block may be cited."""
        return self._passes_over(passage.unit, assumption, is_cited) or self._is_for_another_item(assumption, passage)

    def _lineage_of(self, unit: Unit) -> tuple[Unit, ...]:
        """The unit, and the results whose hypotheses it takes over."""
        borrowed = [unit.parent, unit.previous if unit.kind == "corollary" else None]
        for passage in (x for x in unit.part("statement") if _BORROWS.search(x.sentence.text)):
            blocks = [self._outline.blocks.get(label) for label in passage.cites]
            borrowed += [self._outline.units.get(block.span) for block in blocks if block]
            borrowed += [unit.previous] * bool(re.search(r"\b(?:same|previous|above)\b", passage.sentence.text))
        start = unit.passages[0].number if unit.passages else 0
        earlier = (x for x in borrowed if x and x.passages and x.passages[0].number < start)
        return tuple(dict.fromkeys([unit, *(y for x in earlier for y in self.lineage(x))]))[:8]

    def _cited_by(self, unit: Unit) -> frozenset[Begin]:
        """The blocks that its statement cites."""
        labels = (label for x in self.lineage(unit) for passage in x.part("statement") for label in passage.cites)
        return frozenset(self._outline.blocks[label] for label in labels if label in self._outline.blocks)

    def _is_passed_over(self, unit: Unit, assumption: Passage, is_cited: bool) -> bool:
        """Its statement invokes other assumptions by label or by name, or only some part of what it cites."""
        text, item = "".join(x.sentence.text for x in unit.part("statement")), assumption.item
        labels = _ITEM_CITED.findall(text) if item and not _ITEM_RANGE.search(text) else []
        if (labels and item not in labels) or _CITED_IN_PART.search(text):
            return True
        names = _CITED_BY_NAME.findall(text)
        meant = {x.block for x, wording in self._names.items() if any(name in wording for name in names)}
        title = assumption.block.title.lower() if assumption.block else ""
        if not is_cited and limit_from(title, 0, is_of_steps=True):
            return True
        return not is_cited and ((bool(meant) and assumption.block not in meant) or bool(_ONLY.search(text)))

    def _is_for_another_item(self, assumption: Passage, passage: Passage) -> bool:
        """Only an earlier item of the statement cites it."""
        statement = passage.unit.part("statement") if passage.part == "statement" else []
        starts = [x.number for x in statement if x.sentence.starts_item or _starts_a_part(x, statement)]
        citing = (x for x in statement if assumption.block in map(self._outline.blocks.get, x.cites))
        items = {bisect_right(starts, x.number) for x in citing}
        return bool(items) and items.isdisjoint((0, bisect_right(starts, passage.number)))


def _starts_a_part(passage: Passage, statement: list[Passage]) -> bool:
    """Where a later sentence says "in general", a first one that begins with "if" is a part too."""
    concluding = (x for x in statement if "then" in x.sentence.text or any(y.stands_alone for y in x.sentence.spots))
    first = next(concluding, statement[0]).number
    later = [x for x in statement[1:] if x.number > first and leaves_conditions(x.sentence.text)]
    return passage in later or (bool(later) and passage is statement[0] and leaves_conditions(passage.sentence.text))


def _wording_of(assumption: Passage) -> str:
    return f"{assumption.block.title.lower() if assumption.block else ''} {assumption.sentence.text}"
