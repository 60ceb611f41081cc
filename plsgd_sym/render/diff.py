"""A unified diff: as text for a terminal, or as the bytes that `git apply` and `patch -p1` need."""

import os
import re
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

from plsgd_sym.render.style import Style
from plsgd_sym.source.files import real_path, root_above

_ROLES = {"+": "added", "-": "removed", "@": "margin"}


def diff(path: str, old: str, new: str, style: Style) -> str:
    shown = [style.show(f"{sign} {path}", "bold") for sign in ("---", "+++")]
    shown += (style.show(line.rstrip("\r\n"), _ROLES.get(line[0], "")) for line in _hunks(old, new))
    return "".join(line + "\n" for line in shown)


def patch(path: str, old: bytes, new: bytes) -> bytes:
    """To be applied in the working folder."""
    name = os.fsencode(_name(path))
    header = b"--- %s\n+++ %s\n" % (_quoted(b"a/" + name), _quoted(b"b/" + name))
    # Latin-1 takes each byte to a character and back.
    return header + "".join(_hunks(old.decode("latin-1"), new.decode("latin-1"))).encode("latin-1")


def is_outside(path: str) -> bool:
    """git refuses to patch a file that is not under the working folder."""
    return not real_path(path).is_relative_to(Path.cwd())


def _name(path: str) -> str:
    """Resolved, since git follows no symlink."""
    name = Path(os.path.relpath(real_path(path)))
    here = Path.cwd().relative_to(root_above())
    # In the folder `paper`, git takes `paper/a.tex` to start at the top of the repository.
    return (here / name if name.is_relative_to(here) else name).as_posix()


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'[\x00-\x1f"\\\x7f]', lambda match: b"\\%03o" % ord(match[0]), name)
    # A tab tells patch where a name with spaces ends.
    return b'"%s"' % escaped if escaped != name else name + b"\t" * (b" " in name)


def _hunks(old: str, new: str) -> Iterator[str]:
    for line in list(unified_diff(_lines(old), _lines(new)))[2:]:
        yield from [line] if line.endswith("\n") else [line + "\n", "\\ No newline at end of file\n"]


def _lines(text: str) -> list[str]:
    # Not `splitlines`, which also breaks at form feeds and at separators that patch does not know.
    return re.findall(r"[^\n]*\n|[^\n]+", text)
