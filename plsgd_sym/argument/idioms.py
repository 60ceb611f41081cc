"""Ranges, intervals, spaces and arguments as some schools write them, respelt as the parser reads them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.source.document import Formula, Item, Prose
from plsgd_sym.source.view import View

_BARRED_RANGE = re.compile(r"(\\(?:overline|bar)\s*\{)\s*\d\s*(,)(?:[^{},]|\{[^{}]*\})+(\})")
_SIZE = r"(?:\\(?:left|right|[bB]ig+[lr]?|math(?:open|close))\s*)?"
_END = r"(?:[^\[\](),]|\([^()]*\))+?"
_INTERVAL = re.compile(rf"\\in\s*(?:\\[,;]\s*)?{_SIZE}([\[\]]){_END},{_END}([\[\]])")
# Every function is finite everywhere, so its domain is the whole space.
_OPERATOR = r"\\(?:operatorname|mathrm|text\w*|mathop)\s*\{{(?:{})\}}(?:\s|\\[,; ])*"
_ANY_SPACE = (
    r"\\mathbb\s*(?:E|\{E\})|"
    rf"(?:{_OPERATOR.format('int|ri')})?{_OPERATOR.format('dom')}(?:\\?[A-Za-z]+|\(\s*\\?[A-Za-z]+\s*\))"
)
_PLACEHOLDER = re.compile(r"\(\s*(\\cdot|\\bullet)\s*(?=[,;)]|\\right\))")
_CAPITAL = re.compile(r"\{?(?:\\math[a-z]+\s*)?\{?[A-Z]\}*")
_SPACE_BEFORE = re.compile(r"(?:hilbert|euclidean|inner[- ]product) space\s*$", re.IGNORECASE)
_SPACE_AFTER = re.compile(
    r"\s*(?:be|is|denotes?) an? [a-z -]{0,30}(?:hilbert|euclidean|inner[- ]product) space", re.IGNORECASE
)


def respelt(items: Sequence[Item]) -> list[Item]:
    names = "|".join([_ANY_SPACE, *map(re.escape, _spaces(items))])
    in_space = re.compile(rf"\\in(?![a-z])\s*({names})(?=\s*(?:[,.:;)&]|$|\\(?:[,;:\\ ]|q?quad|text|label|end)))")
    return [_respelt(x, in_space) if isinstance(x, Formula) else x for x in items]


def _spaces(items: Sequence[Item]) -> Iterator[str]:
    """The letters that the text calls a space with an inner product."""
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        if isinstance(item, Formula) and _CAPITAL.fullmatch(item.tex.text.strip()):
            is_called = isinstance(before, Prose) and _SPACE_BEFORE.search(before.text[-60:])
            if is_called or (isinstance(after, Prose) and _SPACE_AFTER.match(after.text)):
                yield item.tex.text.strip()


def _respelt(formula: Formula, in_space: re.Pattern[str]) -> Formula:
    spaces = ((*x.span(1), r"\mathbb{R}^{*}") for x in in_space.finditer(formula.tex.text))
    changes = sorted([*_changes(formula.tex.text), *_arguments(formula.tex.text), *spaces])
    return replace(formula, tex=View.of_mapped(formula.tex).replaced(changes).as_mapped()) if changes else formula


def _changes(tex: str) -> Iterator[tuple[int, int, str]]:
    """`\\overline{1,n}` is `{1, …, n}`, and a bracket that faces away from an interval leaves that end open."""
    for found in _BARRED_RANGE.finditer(tex):
        yield from ((*found.span(n), text) for n, text in enumerate((r"\{", r",\dots,", r"\}"), 1))
    for found in _INTERVAL.finditer(tex):
        yield from [(*found.span(1), "(")] * (found[1] == "]") + [(*found.span(2), ")")] * (found[2] == "[")


def _arguments(tex: str) -> Iterator[tuple[int, int, str]]:
    """In `F(·) = E f(·; ξ)`, the dots are one and the same point."""
    left, *right = tex.split("=")
    if len(right) == 1 and all(map(_PLACEHOLDER.search, (left, *right))):
        letters = set(re.sub(r"\\[A-Za-z]+", "", tex))
        if point := next((x for x in "xyzuvw" if x not in letters), None):
            yield from ((*x.span(1), point) for x in _PLACEHOLDER.finditer(tex))
