"""Finding directives in comments, and comments that were meant to be directives."""

import re
from collections.abc import Iterator

from plsgd_sym.source.document import SourceProblem
from plsgd_sym.source.view import View

_VERB = r"(?:let|assume|skip|resume|try|macros|begin|end)\b"
_OPENER = re.compile(r"%+!?|<!--+|")
_CLOSER = re.compile(r"(?<!-)--+>\Z")
_PREFIX = re.compile(r"[^\S\r\n]*plsgd[^\S\r\n]*[:：]", re.IGNORECASE)
_STARTS_WITH_VERB = re.compile(rf"\s*{_VERB}", re.IGNORECASE)
# A word, then what could only be a directive: one that has a formula, or is complete without.
_LOOKS_LIKE_DIRECTIVE = re.compile(
    rf"""[^\w%]{{0,9}}(?P<word>\w[\w-]{{3,10}}(?:\ sgd)?)
    (?:\s*[:;]\s*{_VERB}
     | [^\w$]+(?:let|assume|try)\b.*(?:\$|\\\()
     | [^\w$]+(?:(?:let|assume|skip)\s+next|skip|resume|begin|end|macros\s+\S+)\W*$)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LINE = re.compile(r"[^\r\n]+")


def may_hold_directive(comment: str) -> bool:
    return "plsgd" in comment.lower() or _is_near_miss(comment.lstrip("%<!-"))


def _is_near_miss(line: str) -> bool:
    match = _LOOKS_LIKE_DIRECTIVE.match(line)
    if not match:
        return False
    from difflib import SequenceMatcher

    word = match["word"].lower()
    return sorted(word) == sorted("plsgd") or SequenceMatcher(None, word, "plsgd").ratio() > 0.7


def directives_in(comment: View) -> Iterator[View | SourceProblem]:
    """What follows each `plsgd:` of a comment. A directive runs on until a line starts another."""
    text = comment.text
    opener, closer = _OPENER.match(text), _CLOSER.search(text) if text.startswith("<!--") else None
    stretches: list[list[int]] = []
    for line in _LINE.finditer(text, opener.end() if opener else 0, closer.start() if closer else len(text)):
        if prefix := _PREFIX.match(text, *line.span()):
            stretches.append([prefix.end(), line.end()])
        elif _is_near_miss(line[0]):
            place = trimmed(comment.slice(*line.span()))
            message = "this comment looks like a directive, but does not start with `plsgd:`"
            yield SourceProblem("bad-directive", "error", message, place.extent)
        elif stretches and _STARTS_WITH_VERB.match(line[0]) and text[slice(*stretches[-1])].strip():
            stretches.append([*line.span()])
        elif stretches:
            stretches[-1][1] = line.end()
    for start, end in stretches:
        if text[start:end].strip():
            yield trimmed(comment.slice(start, end))
        else:
            yield SourceProblem("bad-directive", "error", "no directive follows `plsgd:`", comment.span(0, start))


def trimmed(view: View) -> View:
    return view.slice(len(view.text) - len(view.text.lstrip()), len(view.text.rstrip()))
