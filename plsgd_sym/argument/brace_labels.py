"""Marks under braces, such as (II), ② or "Term 2", that later formulas calculate with. Each is respelt as a name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument import tuning
from plsgd_sym.notation import asides
from plsgd_sym.source.document import Formula, Item
from plsgd_sym.source.view import View

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.DOTALL)
_LOOKS = re.compile(r"\\(?:text(?:rm|bf|up|normal|it)?|math(?:rm|bf)|[mh]box|left|right|[,;! ])|[{}$~]")
_MARK = re.compile(
    r"[(\[](?P<bracketed>\w{1,4}|(?:\*|\\star|\\ast|\\d?dagger)+)[)\]]|(?i:term|part)\(?(?P<worded>\w{1,4})\)?|"
    r"\\ding(?P<ding>17[2-9]|18[01])|(?P<typed>[①-⑩])|\\(?:textcircled|tikz).*?(?P<circled>\w);?"
)
_DEFINING = re.compile(r"\s*(?:=:|:=|=|\\(?:eqqcolon|coloneqq|triangleq|equiv)\b)\s*")
_BEFORE_A_TERM = re.compile(r"|[-+=<>(\[&,]|\\(?:\\|[lg]eq?(?:slant)?|cdot|frac|quad|begin)|E")
_AFTER_A_TERM = re.compile(r"|[-+=<>)\]&,.:]|\\(?:\\|[lg]eq?(?:slant)?|overset|stackrel|label|end|no\w+|quad)")

Mark = tuple[str, ...]
Tokens = list[re.Match[str]]


def with_named_marks(items: Sequence[Item]) -> list[Item]:
    places = [n for n, x in enumerate(items) if isinstance(x, Formula) and not x.fault]
    texts = [x.tex.text for x in items if isinstance(x, Formula) and not x.fault]
    changes: dict[int, dict[tuple[int, int], str]] = {n: {} for n in places}
    for number, text in enumerate(texts):
        for start, end in asides.brace_scripts(text):
            if defining := _DEFINING.match(text, start, end):
                start = defining.end()
            mark = tuple(x[0] for x in _tokens(text[start:end]))
            if not (name := _name(mark)):
                continue
            reached = range(number, min(number + tuning.BRACE_REACH, len(texts)))
            uses = [(places[n], span) for n in reached for span in _uses(texts[n], mark)]
            for place, span in [(places[number], (start, end)), *uses] if uses else ():
                changes[place][span] = name
    return [_changed(x, changes[n]) if isinstance(x, Formula) and changes.get(n) else x for n, x in enumerate(items)]


def _changed(formula: Formula, changes: dict[tuple[int, int], str]) -> Formula:
    edits = [(*span, name) for span, name in sorted(changes.items())]
    return replace(formula, tex=View.of_mapped(formula.tex).replaced(edits).as_mapped())


def _tokens(text: str) -> Tokens:
    return [x for x in _TOKEN.finditer(text) if not _LOOKS.fullmatch(x[0])]


def _name(mark: Mark) -> str:
    if not (found := _MARK.fullmatch("".join(mark))):
        return ""
    if found["ding"] or found["typed"]:
        label = str(int(found["ding"]) - 171 if found["ding"] else ord(found["typed"]) - ord("①") + 1)
    else:
        label = found[found.lastgroup or 0].replace("*", "ast").replace("\\", "")
    return rf"\mathrm{{Term}}_{{{label}}}" if label.isdigit() else rf"\mathrm{{Term}}_{{\mathrm{{{label}}}}}"


def _uses(text: str, mark: Mark) -> Iterator[tuple[int, int]]:
    """Where it stands as a term of a sum, and not as a script, an argument or the reason for a step."""
    tokens = _tokens(text) if mark[-1] in text else []
    words = ["", *(x[0] for x in tokens), ""]
    for first in (n for n in range(len(tokens)) if tuple(words[n + 1 : n + 1 + len(mark)]) == mark):
        last = first + len(mark) - 1
        is_a_term = _BEFORE_A_TERM.fullmatch(words[first]) and _AFTER_A_TERM.fullmatch(words[last + 2])
        # Alone at the end of a row, it is the number of the equation.
        is_a_tag = words[first] in (r"\quad", "&", ",") and words[last + 2] in ("", r"\\", r"\end", ".")
        if is_a_term and not is_a_tag:
            yield _balanced(text, tokens[first].start(), tokens[last].end())


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """With the braces and commands that change its look."""
    while True:
        inside = re.sub(r"\\[{}]", "", text[start:end])
        opening = re.compile(r"(?:\\(?:text|math|mbox)\w*\s*\{\s*\$?|\\left)\s*$").search(
            text, max(start - 20, 0), start
        )
        closing = re.compile(r"\s*\$?\s*\}").match(text, end)
        if inside.count("{") > inside.count("}") and closing:
            end = closing.end()
        elif opening and (closing or inside.count("{") < inside.count("}") or "left" in opening[0]):
            start = opening.start()
        else:
            return start, end
