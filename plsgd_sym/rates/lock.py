"""Pins documents in a lock file, and reports what has changed since."""

import os
import shlex
import stat
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plsgd_sym.errors import InputError
from plsgd_sym.files import Write, existing
from plsgd_sym.rates import lockfile
from plsgd_sym.rates.equivalence import Difference, differences
from plsgd_sym.rates.pins import Pin, pins
from plsgd_sym.result import Finding, Result
from plsgd_sym.source.files import real_path, shortest
from plsgd_sym.terms.span import Span

# Each unmatched theorem is compared with this many others, in case it was only renamed.
MOST_RENAMINGS = 8
_HELP = "if that is meant, record it with `plsgd lock`"


@dataclass(frozen=True)
class Update:
    write: Write
    pinned: int
    dropped: list[Path]


def updated(lock: Path, results: Sequence[Result], drops: Sequence[Path] = ()) -> Update:
    """The lock file with these results, and without `drops`. Pinning also drops the documents that are gone."""
    old = existing(lock)
    before = {} if old is None else lockfile.replaceable(old, lock)
    new = {_name(result, lock): pins(result) for result in results}
    dropped = {name for name in before if results and _is_gone(_place(name, lock))}
    names = {_place(name, lock): name for name in (*before, *new)}
    for path in drops:
        if (name := names.get(Path(os.path.abspath(path))) or names.get(real_path(path))) is None:
            raise InputError(f"{path}: not pinned in {lock}, so there is nothing to drop")
        dropped.add(name)
    content = lockfile.dumps({name: theorems for name, theorems in (before | new).items() if name not in dropped})
    shown = [shortest(_place(name, lock)) for name in sorted(dropped)]
    return Update(Write(lock, content, old), len(new.keys() - dropped), shown)


def unchecked(lock: Path, asked_for: Collection[Path], read: Collection[Path]) -> list[tuple[Path, str]]:
    """The pinned documents that a run misses, each with a message.

    They are those that are gone, and those that it passed over although they lie in what it was `asked_for`.
    """
    scope, seen = set(map(real_path, asked_for)), set(map(real_path, read))
    missed = []
    for name, theorems in lockfile.load(lock).items():
        place = _place(name, lock)
        if _is_gone(place):
            why = "it was deleted or renamed"
        elif theorems and place not in seen and scope.intersection((place, *place.parents)):
            why = "it was passed over: it has no directives, is ignored or excluded, or cannot be reached"
        else:
            continue
        path = shortest(place)
        command = shlex.join(["plsgd", "lock", f"--lock={lock}", f"--drop={path}"])
        missed.append((path, f"{path}: pinned in {lock}, but {why}; if that is meant, run `{command}`"))
    return missed


def compare_lock(results: Sequence[Result], path: Path) -> list[Finding]:
    pinned = lockfile.load(path)
    return [finding for result in results for finding in _findings(result, pinned.get(_name(result, path), []))]


def with_lock_findings(results: Sequence[Result], path: Path) -> list[Result]:
    return [replace(result, findings=(*result.findings, *compare_lock([result], path))) for result in results]


def _name(result: Result, lock: Path) -> str:
    return Path(os.path.relpath(real_path(result.path), real_path(lock.parent))).as_posix()


def _place(name: str, lock: Path) -> Path:
    return Path(os.path.normpath(real_path(lock.parent) / name))


def _is_gone(place: Path) -> bool:
    """Names are pinned with their links resolved, so a link in a document's place leads to another one."""
    try:
        return not stat.S_ISREG(place.stat().st_mode) or real_path(place) != place
    except PermissionError:
        return False
    except (OSError, ValueError):
        return True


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
