"""Formulas that other formulas hold or continue, as formulas of their own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from plsgd_sym.notation import asides
from plsgd_sym.notation.formulas import cut, glued
from plsgd_sym.notation.statements import Side
from plsgd_sym.source.document import Begin, End, Formula, Heading, Item, Mapped, Prose

_OPENS_WITH_RELATION = re.compile(
    r"(?:[\s&{]|\\[,;! ]|\\(?:q?quad|displaystyle|nonumber))*(?:[=<>≤≥]|\\[lg]eq?(?:slant)?\b)"
)
_WORDS = re.compile(r"\\[A-Za-z]+|[{}]")
_REFERENCE = re.compile(r"\\\w*ref\s*\{([^{}]*)\}")


def unfolded(items: Sequence[Item]) -> Iterator[Item]:
    before: Formula | None = None
    for item in _without_repeated_signs(items):
        if not isinstance(item, Formula) or item.fault:
            before = None if isinstance(item, Begin | End | Heading) else before
            yield item
            continue
        if before and item.display and (side := _last_side(before, item)):
            item = replace(item, tex=glued(side, " ", item.tex), continues=True)
        yield item
        before = item if item.display else before
        for tex in asides.braces(item.tex):
            yield Formula(tex, tex.span(0, len(tex.text)), display=False, host=item)
        yield from _remarks(item)


def _without_repeated_signs(items: Sequence[Item]) -> Iterator[Item]:
    """A chain that is broken between displays may have its sign on both sides of the break."""
    displays = [x for x in items if isinstance(x, Formula) and x.display]
    continued = {id(x) for x, following in pairwise(displays) if _OPENS_WITH_RELATION.match(following.tex.text)}
    for item in items:
        if isinstance(item, Formula) and id(item) in continued and not item.fault:
            last = cut(item.tex, item.environment).chains[-1:]
            if last and last[0].signs and last[0].signs[-1].start and not _has_atoms(last[0].sides[-1]):
                item = replace(item, tex=item.tex.slice(0, last[0].signs[-1].start))
        yield item


def _has_atoms(side: Side) -> bool:
    return bool(side.atoms or side.fault)


def _last_side(before: Formula, formula: Formula) -> Mapped | None:
    """What a display that opens with a relation sign goes on from."""
    if not _OPENS_WITH_RELATION.match(formula.tex.text) or before.tex.file is not formula.tex.file:
        return None
    chains = [chain for chain in cut(before.tex, before.environment).chains if not chain.is_gloss]
    side = chains[-1].sides[-1] if chains and chains[-1].sides else None
    return before.tex.slice(side.start, side.end) if side and side.atoms else None


def _remarks(display: Formula) -> Iterator[Item]:
    """Each as a paragraph after the display."""
    tex = display.tex
    for start, end, formulas in asides.remarks(tex):
        for first, last in (stretch for stretch in formulas if stretch[0] < stretch[1]):
            words = _WORDS.sub(" ", _REFERENCE.sub(r"(\1)", tex.text[start:first])).strip("$\\()")
            yield Prose(f"\n\n{words}" if first == formulas[0][0] else f" {words}", tex.span(first, last))
            yield Formula(tex.slice(first, last), tex.span(first, last), display=False, host=display)
            start = last + 1
        if formulas:
            words = _WORDS.sub(" ", tex.text[start:end]).strip("$\\()")
            yield Prose(f" {words}\n\n", tex.span(*formulas[0]) if formulas[0][0] < formulas[0][1] else display.span)
