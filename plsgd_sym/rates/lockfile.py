"""The lock file on disk: TOML, with one line for each hypothesis, statement and constant."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote_to_bytes

import tomli_w

from plsgd_sym.errors import InputError
from plsgd_sym.rates.pins import Pin
from plsgd_sym.render.safe import storable

# Raised only when an older release would misread the file. Keys that a release does not know, it passes over.
FORMAT = 1
_HEADER = "# The hypotheses and constants of each theorem. Written by `plsgd lock`, compared by `plsgd check --lock`.\n"
_DOCUMENT_KEYS = {"path", "path-bytes", "theorem"}


def dumps(documents: Mapping[str, Sequence[Pin]]) -> bytes:
    parts = [_HEADER + f"format = {FORMAT}\n"]
    for document in sorted(documents):
        parts.append(f"[[document]]\npath = {_quoted(document)}\n")
        # TOML has no way to write the bytes of a name that is not UTF-8.
        if storable(document) != document:
            parts[-1] += f"path-bytes = '{quote(os.fsencode(document))}'\n"
        for pin in documents[document]:
            lines = ["[[document.theorem]]", f"name = {_quoted(pin.name)}"]
            for key, texts in (("hypotheses", pin.hypotheses), ("statements", pin.statements)):
                lines += [f"{key} = [", *(f"    {_quoted(text)}," for text in texts), "]"]
            lines += [f"constants.{name} = {_quoted(value)}" for name, value in pin.constants.items()]
            parts.append("\n".join(lines) + "\n")
    return "\n".join(parts).encode()


def _quoted(text: str) -> str:
    """A literal string where TOML allows one, so that backslashes stay single."""
    text = storable(text)
    if text.isprintable() and "'" not in text:
        return f"'{text}'"
    return tomli_w.dumps({"x": text}).removeprefix("x = ").rstrip("\n")


def load(path: Path) -> dict[str, list[Pin]]:
    try:
        content = path.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"{path}: there is no such lock file; `plsgd lock` writes one") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return _documents(_table(content, path), path)


def replaceable(content: bytes, path: Path) -> dict[str, list[Pin]]:
    """Like `load`, for a file that is to be written anew. Other programs' TOML can have a `format` too."""
    data = _table(content, path)
    documents = _documents(data, path)
    entries = data.get("document", [])
    has_only_our_keys = data.keys() <= {"format", "document"} and all(x.keys() <= _DOCUMENT_KEYS for x in entries)
    if _HEADER.strip().encode() not in content and not (has_only_our_keys and any(documents.values())):
        raise InputError(f"{path}: not a lock file, so it is not replaced")
    return documents


def _table(content: bytes, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a lock file: {error}") from error


def _documents(data: dict[str, Any], path: Path) -> dict[str, list[Pin]]:
    if type(data.get("format")) is not int:
        raise InputError(f"{path}: not a lock file: it has no format number")
    if data["format"] > FORMAT:
        raise InputError(f"{path}: lock format {data['format']} needs a newer release of plsgd-sym")
    try:
        return {_name(x): list(map(_pin, x.get("theorem", []))) for x in data.get("document", [])}
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else "an entry has the wrong type"
        raise InputError(f"{path}: the lock file is damaged: {cause}") from error


def _name(entry: Any) -> str:
    name = os.fsdecode(unquote_to_bytes(entry["path-bytes"])) if "path-bytes" in entry else entry["path"]
    if not isinstance(name, str):
        raise TypeError
    return name


def _pin(entry: Any) -> Pin:
    constants = {_line(name): _line(value) for name, value in entry.get("constants", {}).items()}
    return Pin(_line(entry["name"]), _lines(entry["hypotheses"]), _lines(entry["statements"]), constants)


def _lines(texts: object) -> tuple[str, ...]:
    if not isinstance(texts, list):
        raise TypeError
    return tuple(map(_line, texts))


def _line(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError
    return " ".join(text.splitlines())
