"""Context files: directives kept beside a document, each with the place where it belongs."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from plsgd_sym.source.builder import Entry, RawDirective
from plsgd_sym.source.comments import trimmed
from plsgd_sym.source.document import Formula
from plsgd_sym.source.files import real_path
from plsgd_sym.source.loader import Loader, is_closing
from plsgd_sym.source.view import View
from plsgd_sym.terms.span import SourceFile

_LINE = re.compile(r"[^\r\n]+")
# A label may hold colons itself, so the place ends at the first one that a space or a directive follows.
_AT = re.compile(
    r"at\s+(?:line\s+)?(?P<place>\S.{0,300}?)\s?:(?:\s+|$|(?=(?:let|assume|try)\s|(?:skip|resume|begin|end)\b(?!:)))",
    re.IGNORECASE,
)
_AT_WORDS = re.compile(r'at\s+(?P<place>"[^"]{1,300}")\s?:\s*', re.IGNORECASE)
_PREFIX = re.compile(r"(?:%+\s*)?plsgd\s*:\s*", re.IGNORECASE)
_REMARK = re.compile(r"\s#\s")
_NUMBERED = re.compile(r"(?:(?P<file>.+?):)??(?P<line>[0-9]{1,9})(?::(?P<column>[0-9]{1,9}))?")


@dataclass(frozen=True)
class ContextLine:
    directive: View
    place: View | None


def read_context(loader: Loader, file: SourceFile) -> list[ContextLine]:
    """Its directives. Macro files are loaded now, so that the whole document has them."""
    whole, lines = View.of(file), []
    for match in _LINE.finditer(file.text):
        remark = _REMARK.search(match[0])
        line = trimmed(whole.slice(match.start(), match.start() + remark.start() if remark else match.end()))
        if prefix := _PREFIX.match(line.text):
            line = line.slice(prefix.end(), len(line.text))
        if not line.text or line.text[0] in "#%":
            continue
        at = _AT_WORDS.match(line.text) or _AT.match(line.text)
        directive = line.slice(at.end(), len(line.text)) if at else line
        if not directive.text or (not at and re.match(r"at\b", line.text, re.IGNORECASE)):
            _report(loader, line, 'expected `at LINE:`, `at LABEL:` or `at "WORDS":`, then a directive')
        elif not loader.load_macros(directive):
            lines.append(ContextLine(directive, line.slice(*at.span("place")) if at else None))
    return lines


def placed(loader: Loader, lines: list[ContextLine]) -> dict[int, list[Entry]]:
    """The directives that go before each entry of the document, by its index."""
    builder = loader.builder
    found = [(position, line.directive) for line in lines if (position := _position(loader, line))]
    formulas = sorted(builder.macros_at, reverse=True)
    directives: dict[int, list[Entry]] = {}
    floor = 0
    for (index, offset), directive in sorted(found, key=lambda pair: pair[0]):
        # Inside a display, what closes goes after it, and takes later directives along.
        entry = builder.entries[index] if index < len(builder.entries) else None
        inside = isinstance(entry, Formula) and entry.span.start < offset < entry.span.end
        index = floor = max(floor, index + (inside and is_closing(directive)))
        while formulas and formulas[-1] < index:
            formulas.pop()
        macros = builder.macros_at[formulas[-1]] if formulas else builder.table.macros
        directives.setdefault(index, []).append(RawDirective(directive, macros))
    return directives


def _position(loader: Loader, line: ContextLine) -> tuple[int, int] | None:
    """The index of the entry that it precedes, and an offset that orders directives before the same entry."""
    builder, place = loader.builder, line.place
    if place is None:
        return 0, -1
    if place.text.startswith('"') and place.text not in builder.labels:
        return _at_words(loader, place)
    numbered = _NUMBERED.fullmatch(place.text)
    label = place.text if place.text in builder.labels else place.text.strip("()")
    if label in builder.labels and not (numbered and not numbered["file"]):
        entry = builder.entries[index] if (index := builder.labels[label]) < len(builder.entries) else None
        return index, entry.span.start if entry and not isinstance(entry, RawDirective) else sys.maxsize
    file = numbered and (_included(loader, numbered["file"]) if numbered["file"] else loader.main)
    if not numbered or not file:
        from difflib import get_close_matches

        hint = "".join(f"; did you mean `{near}`?" for near in get_close_matches(label, builder.labels, n=1))
        _report(loader, place, f"the document has no label or included file `{place.text}`{hint}")
        return None
    number, starts = int(numbered["line"]), file.line_starts
    if not 1 <= number <= len(starts) + 1:
        _report(loader, place, f"{Path(file.path).name} has no line {number}")
        return None
    offset = starts[number - 1] if number <= len(starts) else len(file.text)
    offset += max(int(numbered["column"] or 1) - 1, 0)
    return builder.index_at(file.path, offset), offset


def occurrences(words: str, files: Iterable[SourceFile]) -> list[tuple[SourceFile, int]]:
    """The first two, however the words are spaced or broken into lines."""
    pattern = re.compile(r"\s*".join(map(re.escape, "".join(words.split()))))
    return list(islice(((file, found.start()) for file in files for found in pattern.finditer(file.text)), 2))


def _at_words(loader: Loader, place: View) -> tuple[int, int] | None:
    found = occurrences(place.text.strip('"'), (file for file, _ in loader.builder.places.values()))
    if len(found) != 1:
        _report(loader, place, f"these words {'stand more than once' if found else 'are not'} in the document")
        return None
    [(file, offset)] = found
    return loader.builder.index_at(file.path, offset), offset


def _included(loader: Loader, name: str) -> SourceFile | None:
    if "\0" in name:
        return None
    wanted = {real_path(Path(loader.main.path).parent / (name + suffix)) for suffix in ("", ".tex")}
    return next((file for file, _ in loader.builder.places.values() if real_path(file.path) in wanted), None)


def _report(loader: Loader, view: View, message: str) -> None:
    loader.report("bad-directive", "error", message, view.extent)
