"""Ranges and intervals as some schools write them, respelt as the parser reads them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.source.document import Formula, Item
from plsgd_sym.source.view import View

_BARRED_RANGE = re.compile(r"(\\(?:overline|bar)\s*\{)\s*\d\s*(,)(?:[^{},]|\{[^{}]*\})+(\})")
_SIZE = r"(?:\\(?:left|right|[bB]ig+[lr]?|math(?:open|close))\s*)?"
_END = r"(?:[^\[\](),]|\([^()]*\))+?"
_INTERVAL = re.compile(rf"\\in\s*(?:\\[,;]\s*)?{_SIZE}([\[\]]){_END},{_END}([\[\]])")


def respelt(items: Sequence[Item]) -> list[Item]:
    return [_respelt(x) if isinstance(x, Formula) and "," in x.tex.text else x for x in items]


def _respelt(formula: Formula) -> Formula:
    changes = sorted(_changes(formula.tex.text))
    return replace(formula, tex=View.of_mapped(formula.tex).replaced(changes).as_mapped()) if changes else formula


def _changes(tex: str) -> Iterator[tuple[int, int, str]]:
    """`\\overline{1,n}` is `{1, …, n}`, and a bracket that faces away from an interval leaves that end open."""
    for found in _BARRED_RANGE.finditer(tex):
        yield from ((*found.span(n), text) for n, text in enumerate((r"\{", r",\dots,", r"\}"), 1))
    for found in _INTERVAL.finditer(tex):
        yield from [(*found.span(1), "(")] * (found[1] == "]") + [(*found.span(2), ")")] * (found[2] == "[")
