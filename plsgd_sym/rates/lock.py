"""Pins documents in a lock file, and reports what has changed since."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from plsgd_sym.rates import lockfile
from plsgd_sym.rates.equivalence import Difference, differences
from plsgd_sym.rates.pins import Pin, pins
from plsgd_sym.result import Finding, Result
from plsgd_sym.syntax.span import Span

# Each unmatched theorem is compared with this many others, in case it was only renamed.
MOST_RENAMINGS = 8
_HELP = "if that is meant, record it with `plsgd lock`"


def write_lock(results: Sequence[Result], path: Path) -> None:
    """Keeps the entries of other documents, as long as those exist."""
    pinned = lockfile.load(path) if path.exists() else {}
    kept = {name: theorems for name, theorems in pinned.items() if (path.parent / name).exists()}
    lockfile.save(path, kept | {_name(result, path): pins(result) for result in results})


def compare_lock(results: Sequence[Result], path: Path) -> list[Finding]:
    pinned = lockfile.load(path)
    return [finding for result in results for finding in _findings(result, pinned.get(_name(result, path), []))]


def with_lock_findings(results: Sequence[Result], path: Path) -> list[Result]:
    return [replace(result, findings=(*result.findings, *compare_lock([result], path))) for result in results]


def _name(result: Result, lock: Path) -> str:
    return Path(os.path.relpath(Path(result.path).resolve(), lock.parent.resolve())).as_posix()


def _findings(result: Result, pinned: Sequence[Pin]) -> Iterator[Finding]:
    top = Span(result.reading.document.file, 0, 0)
    old, new = list(pinned), []
    for pin in pins(result):
        if same := next((other for other in old if replace(other, name=pin.name) == pin), None):
            old.remove(same)
        else:
            new.append(pin)
    for pin in list(new):
        candidates = sorted(old, key=lambda other: other.name != pin.name)[:MOST_RENAMINGS]
        if same := next((other for other in candidates if not differences(other, pin)), None):
            old.remove(same)
            new.remove(pin)
    for pin in new:
        span = pin.span or top
        if namesake := next((other for other in old if other.name == pin.name), None):
            old.remove(namesake)
            for change in differences(namesake, pin):
                yield _changed(pin.name, change, pin.places.get(change.new) or pin.places.get(change.part) or span)
        else:
            yield _mismatch(f"{pin.name} is not in the lock file", span, f"new: {'; '.join(pin.statements)}")
    for pin in old:
        yield _mismatch(f"{pin.name} is in the lock file but not here", top, f"old: {'; '.join(pin.statements)}")


def _changed(name: str, change: Difference, span: Span) -> Finding:
    verb = "changed" if change.old and change.new else "was added" if change.new else "was removed"
    article = "a" if change.part in ("hypothesis", "statement") else "the"
    shown = f"old: {change.old or '(none)'}; new: {change.new or '(none)'}"
    return _mismatch(f"{article} {change.part} of {name} {verb}", span, shown)


def _mismatch(headline: str, span: Span, shown: str) -> Finding:
    return Finding("lock-mismatch", "error", (f"{headline} ({shown})",), span, help=(_HELP,))
