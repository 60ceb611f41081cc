"""A unified diff that `git apply` and `patch -p1` accept."""

import re
from difflib import unified_diff
from pathlib import Path

from plsgd_sym.output.style import Style

_ROLES = {"+": "added", "-": "removed", "@": "margin"}


def diff(path: str, old: str, new: str, style: Style) -> str:
    names = [path] * 2 if Path(path).is_absolute() else [f"{side}/{Path(path).as_posix()}" for side in "ab"]
    # A tab tells patch where a name with spaces ends.
    end = "\t\n" if " " in path else "\n"
    shown = [style.show(f"{sign} {name}", "bold") + end for sign, name in zip(("---", "+++"), names, strict=True)]
    for line in list(unified_diff(_lines(old), _lines(new)))[2:]:
        body = line.rstrip("\r\n")
        ending = line[len(body) :] if line.endswith("\n") else "\n\\ No newline at end of file\n"
        shown.append(style.show(body, _ROLES.get(line[0], "")) + ending)
    return "".join(shown)


def _lines(text: str) -> list[str]:
    # Not `splitlines`, which also breaks at form feeds and at separators that patch does not know.
    return re.findall(r"[^\n]*\n|[^\n]+", text)
