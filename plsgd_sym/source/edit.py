"""Changing users' files: only the spans named, all at once or not at all."""

import codecs
import json
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from plsgd_sym.errors import InputError
from plsgd_sym.source.files import real_path
from plsgd_sym.source.notebook import is_notebook, unescaped
from plsgd_sym.syntax.span import SourceFile, Span


class Replacement(Protocol):
    @property
    def span(self) -> Span: ...

    @property
    def replacement(self) -> str: ...


def tex_of(span: Span) -> str:
    """The text of a span as its author typed it. In a notebook `span.text` has JSON's escapes, and this has none."""
    return unescaped(span.text) if is_notebook(span.file) else span.text


def as_stored(edit: Replacement) -> str:
    """The characters that go into the file for a replacement, which is plain TeX."""
    return json.dumps(edit.replacement, ensure_ascii=False)[1:-1] if is_notebook(edit.span.file) else edit.replacement


def patched(edits: Iterable[Replacement]) -> dict[SourceFile, str]:
    """The new text of each file that the edits touch. An edit given twice is made once."""
    changes: dict[SourceFile, dict[tuple[int, int, str], None]] = {}
    for edit in edits:
        changes.setdefault(edit.span.file, {})[edit.span.start, edit.span.end, as_stored(edit)] = None
    return {file: _patched(file, stretches) for file, stretches in changes.items()}


def _patched(file: SourceFile, changes: Iterable[tuple[int, int, str]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, text in sorted(changes, key=lambda change: change[:2]):
        if start < done:
            raise InputError(f"{file.path}:{file.position(start)[0]}: two edits overlap")
        pieces += file.text[done:start], text
        done = end
    text = "".join(pieces) + file.text[done:]
    if is_notebook(file):
        try:
            json.loads(text)
        except ValueError as error:
            raise InputError(f"{file.path}: the edit would break the notebook's JSON") from error
    return text


def write(file: SourceFile, text: str, root: Path | None = None) -> None:
    """Replaces the file's text atomically, in its own encoding, unless it has changed or lies outside `root`."""
    target = real_path(file.path)
    if root and not target.is_relative_to(real_path(root)):
        raise InputError(f"{file.path}: outside the project, so it is not changed (`--root` widens it)")
    try:
        before = target.read_bytes()
        if before != _encoded(file.text, file.encoding, before):
            raise InputError(f"{file.path}: changed since it was read; run the command again")
        if not os.access(target, os.W_OK):
            raise InputError(f"{file.path}: read-only, so it is not changed")
        _replace(target, _encoded(text, file.encoding, before))
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise InputError(f"{file.path}: its encoding, {file.encoding}, has no `{character}`") from error
    except OSError as error:
        raise InputError(f"{file.path}: cannot be written: {error.strerror}") from error


def _encoded(text: str, encoding: str, original: bytes) -> bytes:
    # Python's UTF-16 writes the machine's byte order, not the file's.
    if original.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)) and encoding == "utf-16":
        return original[:2] + text.encode("utf-16-be" if original.startswith(codecs.BOM_UTF16_BE) else "utf-16-le")
    return text.encode(encoding)


def _replace(target: Path, data: bytes) -> None:
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".plsgd-")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        shutil.copymode(target, name)
        os.replace(name, target)
    finally:
        Path(name).unlink(missing_ok=True)
