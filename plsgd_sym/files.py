"""Writes files so that an interrupted run leaves none half written."""

import os
from collections.abc import Mapping
from pathlib import Path

from plsgd_sym.errors import InputError


def replace(file: Path, content: bytes) -> None:
    file = file.resolve()
    draft = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    create(draft, content)
    try:
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def create(file: Path, content: bytes) -> None:
    """Raises `FileExistsError` rather than overwrite."""
    stream = file.open("xb")
    try:
        with stream:
            stream.write(content)
    except BaseException:
        file.unlink()
        raise


def create_all(contents: Mapping[Path, bytes]) -> None:
    """With their folders. If one exists with other content, none is written."""
    if changed := [str(file) for file, content in contents.items() if file.exists() and file.read_bytes() != content]:
        raise InputError(f"nothing was written, since that would overwrite {', '.join(changed)}")
    for file, content in contents.items():
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            create(file, content)
