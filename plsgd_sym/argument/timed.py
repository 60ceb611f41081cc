"""Gives indices to sequences that are written as `w(t+1)` or `w[t+1]`, or whose round is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.source.document import Formula, Item, Prose
from plsgd_sym.source.view import View

_NAME = r"(?P<name>(?:\\[a-z]+\s*\{\s*)*(?:\\[A-Za-z]+|(?<![A-Za-z\\])[A-Za-z])(?:\s*\})*)(?P<sub>_(?:\w|\{\w+\}))?"
_CALL = re.compile(rf"{_NAME}\s*(?P<open>[(\[])\s*(?P<step>[A-Za-z]|\d)\s*(?P<shift>[+-]\s*\d)?\s*(?P<close>[)\]])")
_NEXT_STEP = re.compile(r"[_,{]\s*([a-z])\s*[+-]\s*1\s*\}")
_SCRIPTED = re.compile(r"(?P<name>[A-Za-z](?:\s*\})*)_(?:\{[^{}]*,[^{}]*\})(?P<round>\^(?:\{\(?[a-z]\)?\}|[a-z]))?")
_LEFT_OUT = re.compile(r"\b(?:omit|drop|suppress)\w* (?:the |this )?(?:(?:round )?superscript|round index)")
_EQUALS = re.compile(r"\s*&?\s*(?::?=|\\(?:gets|leftarrow|coloneqq))")


def with_indices(items: Sequence[Item]) -> list[Item]:
    formulas = [x for x in items if isinstance(x, Formula)]
    calls = {id(x): list(_CALL.finditer(x.tex.text)) for x in formulas}
    steps = {step for own in calls.values() for step in _steps_of_rules(own)}
    names = {_name(x) for own in calls.values() for x in own if x["step"] + x["open"] in steps and not x["shift"]}
    names |= _called_at_steps(formulas, [x for own in calls.values() for x in own])
    return [_rewritten(x, calls[id(x)], names) if isinstance(x, Formula) and calls.get(id(x)) else x for x in items]


def with_rounds(items: Sequence[Item]) -> list[Item]:
    """After "we omit the superscript", `y_{m,k}` is the `y_{m,k}^{(r)}` of the lines before."""
    rounds: dict[str, str] = {}
    found, is_left_out = list[Item](), False
    for item in items:
        is_left_out |= isinstance(item, Prose) and bool(_LEFT_OUT.search(item.text))
        terms = list(_SCRIPTED.finditer(item.tex.text)) if isinstance(item, Formula) else []
        rounds |= {x["name"]: x["round"] for x in terms if x["round"] and not is_left_out}
        bare = (x for x in terms if is_left_out and x["name"] in rounds and not x.string.startswith("^", x.end()))
        changes = [(x.end() - 1, x.end(), "}" + rounds[x["name"]]) for x in bare if not x["round"]]
        if changes and isinstance(item, Formula):
            item = replace(item, tex=View.of_mapped(item.tex).replaced(changes).as_mapped())
        found.append(item)
    return found


def _called_at_steps(formulas: Sequence[Formula], calls: Sequence[re.Match[str]]) -> set[str]:
    """As `I_1(t)` is, and the draw in `f_{i(t)}`, where t is a subscript that counts steps."""
    steps = {x[1] for formula in formulas for x in _NEXT_STEP.finditer(formula.tex.text)}
    plain = [x for x in calls if x["step"] in steps and not x["shift"]]
    labelled = (x for x in plain if (x["sub"] or "").strip("_{}").isdigit() and x["name"][-1].isupper())
    scripts = (x for x in plain if x.string.endswith(("_{", "^{"), 0, x.start()) and x["name"] in tuple("ijkl"))
    return {_name(x) for x in (*labelled, *scripts)}


def _name(call: re.Match[str]) -> str:
    return "".join(call["name"].split())


def _steps_of_rules(calls: Sequence[re.Match[str]]) -> Iterator[str]:
    """Each with the bracket that it stands in."""
    for call, later in ((x, y) for n, x in enumerate(calls[:8]) for y in calls[n + 1 :] if _name(x) == _name(y)):
        is_next = "".join((call["shift"] or "").split()) == "+1" and _EQUALS.match(call.string, call.end())
        if is_next and call["step"] == later["step"] and call["step"] in "ktns" and not later["shift"]:
            yield call["step"] + call["open"]


def _rewritten(formula: Formula, calls: Sequence[re.Match[str]], names: set[str]) -> Formula:
    changes = [
        (*call.span(part), text)
        for call in calls
        if _name(call) in names
        for part, text in zip(("open", "close"), ("^{(", ")}") if call["sub"] else ("_{", "}"), strict=True)
    ]
    return replace(formula, tex=View.of_mapped(formula.tex).replaced(changes).as_mapped()) if changes else formula
