"""Formulas that other formulas hold or continue, as formulas of their own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from plsgd_sym.notation import asides
from plsgd_sym.notation.formulas import cut, glued
from plsgd_sym.notation.statements import Side
from plsgd_sym.source.document import Begin, Directive, End, Formula, Heading, Item, Mapped, Prose
from plsgd_sym.source.formulas import cited_in, labels_in

_OPENS_WITH_RELATION = re.compile(
    r"(?:[\s&{]|\\[,;! ]|\\(?:q?quad|displaystyle|nonumber))*(?:[=<>≤≥]|\\[lg]eq?(?:slant)?\b)"
)
_MARKUP = re.compile(r"\\[A-Za-z]+|\\[()]|[{}$]")
_BRACKETED = r"(\1)"
_ROWS = re.compile(r"(?:\s|\\\\)*+(.*[^\s\\])", re.DOTALL)
_REFERENCE = re.compile(r"\\\w*ref\s*\{([^{}]*)\}")


def unfolded(items: Sequence[Item]) -> Iterator[Item]:
    before: Formula | None = None
    for item in _without_repeated_signs(list(_interrupted(items))):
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


def _interrupted(items: Sequence[Item]) -> Iterator[Item]:
    """Words between the rows of a display part it. After a `next` directive, which covers them all, it stays whole."""
    is_directed = False
    for item in items:
        is_directed |= isinstance(item, Directive) and "next" in item.text.text.split()
        if isinstance(item, Formula) and item.display and not item.fault and not is_directed:
            yield from _parted(item)
        else:
            yield item
        is_directed &= not (isinstance(item, Formula) and item.display)


def _parted(display: Formula) -> Iterator[Item]:
    tex, opening, start = display.tex, 0, 0
    for remark in (x for x in asides.remarks(tex) if x.parts_rows):
        yield from _rows(display, opening, start, remark.opening)
        yield from _as_text(remark, tex, host=None)
        opening, start = remark.opening, remark.end + 1
    yield from _rows(display, opening, start, len(tex.text)) if start else [display]


def _rows(display: Formula, opening: int, start: int, end: int) -> Iterator[Formula]:
    """They cite what the words before them do, from `opening` on, and what the text around the display does."""
    if rows := _ROWS.match(display.tex.text, start, end):
        tex, within = display.tex.slice(*rows.span(1)), cited_in(display.tex)
        cites = *(x for x in display.cites if x not in within), *cited_in(display.tex.slice(opening, end))
        yield replace(display, tex=tex, span=tex.span(0, len(tex.text)), labels=labels_in(tex), cites=cites)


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
    for remark in (x for x in asides.remarks(display.tex) if x.formulas):
        border = Prose("\n\n", display.tex.span(*remark.formulas[0]))
        yield from (border, *_as_text(remark, display.tex, host=display), border)


def _as_text(remark: asides.Remark, tex: Mapped, host: Formula | None) -> Iterator[Item]:
    start, place = remark.start, tex.span(remark.opening, remark.end)
    for first, last in remark.formulas:
        yield Prose(_words(tex.text[start:first]), place)
        yield Formula(tex.slice(first, last), tex.span(first, last), display=False, host=host)
        start = last
    yield Prose(_words(tex.text[start : remark.end]), place)


def _words(tex: str) -> str:
    return f" {_MARKUP.sub('', _REFERENCE.sub(_BRACKETED, tex))} ".replace("  ", " ")
