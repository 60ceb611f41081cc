"""Formulas within a formula: what a brace names or bounds, and what a remark asserts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from plsgd_sym.notation.formulas import glued
from plsgd_sym.notation.words import MATHS
from plsgd_sym.source.document import Mapped

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.DOTALL)
_BRACE = re.compile(r"\\(?:under|over)(?:brace|bracket)(?![A-Za-z])")
_REMARK = re.compile(r"\\(?:(?:short)?intertext|marginpar|tag(?=\*?\s*\{(?:since|because|as|using) \$))(?![A-Za-z])\*?")
_RELATION = re.compile(
    r"[\s{]*(?:\\(?:mathclap|displaystyle|text)[\s{$]*)*(?:[=<>≤≥:]|\\(?:[lg]e|coloneq|eqq?colon|triangleq))"
)
_NAMING = re.compile(
    r"[\s{]*(?::=|=:|\\(?:coloneqq?|eqq?colon|triangleq)(?![a-z])|\\(?:overset|stackrel)\{[^=]*\}\{?=\}?)"
)
_NAME = re.compile(
    r"[\s{(]*(?:\\[a-z]+\s*\{?\s*)*\\?[A-Za-z]+\}*(?:\s*[_^]\s*(?:\w|\{(?:[^{}]|\{[^{}]*\})*\}))*(?:\(\w\))?[\s})]*"
)
_BRACKETED = re.compile(r"\s*\(([^()]*)\)\s*")
_SCRIPT = re.compile(r"\s*[_^]")
_MOST = 50


def braces(tex: Mapped) -> Iterator[Mapped]:
    """For each brace with a name or a relation under it: that relation as a formula."""
    text = tex.text
    for body, (start, end) in _scripted_braces(text):
        inner = tex.slice(*body)
        if naming := _NAMING.match(text, start, end):
            yield glued(tex.slice(naming.end(), end), " := ", inner)
        elif _RELATION.match(text, start, end):
            yield glued(inner, " ", tex.slice(start, end))
        elif _NAME.fullmatch(text, start, end) and not re.search(
            r"\\text|[A-Za-z]{4}(?<!Term)\}(?!\})", text[start:end]
        ):
            bracketed = _BRACKETED.fullmatch(text, start, end)
            yield glued(tex.slice(*bracketed.span(1) if bracketed else (start, end)), " := ", inner)


def brace_scripts(text: str) -> list[tuple[int, int]]:
    return [script for _, script in _scripted_braces(text)]


def _scripted_braces(text: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    for found in list(_BRACE.finditer(text))[:_MOST]:
        start, end, after = _argument(text, found.end())
        if script := _SCRIPT.match(text, after):
            yield (start, end), _argument(text, script.end())[:2]


@dataclass(frozen=True)
class Remark:
    """Text that interrupts a display: where its command opens, where the text lies, and where its formulas do."""

    opening: int
    start: int
    end: int
    formulas: list[tuple[int, int]]
    # It is set between two rows, and not beside one.
    parts_rows: bool


def remarks(tex: Mapped) -> Iterator[Remark]:
    for found in _REMARK.finditer(tex.text):
        start, end, _ = _argument(tex.text, found.end())
        inner = (x.span(x.lastindex or 1) for x in MATHS.finditer(tex.text, start, end))
        yield Remark(found.start(), start, end, [x for x in inner if x[0] < x[1]], "intertext" in found[0])


def _argument(text: str, position: int) -> tuple[int, int, int]:
    """Its inside, and where it ends."""
    depth, start = 0, position
    for token in _TOKEN.finditer(text, position):
        if token[0] == "{" and not depth:
            start = token.end()
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            return (start, token.start(), token.end()) if token[0] == "}" else (*token.span(), token.end())
    return position, position, position
