"""Reading files, and keeping to the project that a document belongs to."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from plsgd_sym.errors import InputError
from plsgd_sym.options import Options
from plsgd_sym.source import limits
from plsgd_sym.terms.span import SourceFile

# Left to choose among all encodings, the detector takes short Latin-1 files for Cyrillic or Central European ones.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "latin-1")
# A fix may bring ASCII its first other character. The detector has no name for a short text with control characters.
_CODECS = {"ascii": "utf-8", None: "latin-1"}


def read_file(path: Path) -> SourceFile:
    return decoded(path, first_bytes(path, _limit(path) + 1))


def first_bytes(path: Path, count: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file")
        with path.open("rb") as stream:
            return stream.read(count)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error


def _limit(path: Path) -> int:
    return limits.NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else limits.FILE_BYTES


def decoded(path: Path, content: bytes | str) -> SourceFile:
    import chardet

    if len(content) > (limit := _limit(path)):
        raise InputError(f"{path}: larger than the limit of {limit // 1_000_000} MB")
    if isinstance(content, str):
        return SourceFile(str(path), content)
    encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=limit)["encoding"]
    if encoding is None and b"\0" in content:
        raise InputError(f"{path}: a binary file, not text")
    codec = _CODECS.get(encoding) or str(encoding).lower()
    try:
        return SourceFile(str(path), content.decode(codec, "surrogateescape"), codec)
    except UnicodeError as error:
        raise InputError(f"{path}: starts as UTF-16, but is damaged or cut short") from error


def project_root(document: Path) -> Path:
    """The document's git root, else its folder."""
    return root_above(document.parent)


def root_above(folder: Path = Path()) -> Path:
    """The folder's git root, else the folder itself."""
    folder = real_path(folder)
    return next((parent for parent in (folder, *folder.parents) if os.path.exists(parent / ".git")), folder)


def shortest(path: Path) -> Path:
    """Relative to the working folder if it lies inside, so that messages are short and the same on every machine."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def real_path(path: Path | str) -> Path:
    # Unlike Path.resolve, this does not raise on a loop of symlinks.
    return Path(os.path.realpath(path))


class Project:
    """The files that a document may load. Without a root it may load none."""

    def __init__(self, root: Path | None, options: Options, overrides: Mapping[str, str]) -> None:
        self.root = root and real_path(root)
        self.options, self.overrides = options, overrides

    def read(self, path: Path) -> SourceFile:
        content = self._in_memory(path)
        file = read_file(path) if content is None else decoded(path, content)
        return replace(file, text=self.overrides[file.path]) if file.path in self.overrides else file

    def is_file(self, path: Path) -> bool:
        return self._in_memory(path) is not None or os.path.isfile(path)

    def _in_memory(self, path: Path) -> bytes | str | None:
        if self.options.on_access:
            self.options.on_access(path)
        return self.options.in_memory.get(real_path(path)) if self.options.in_memory else None

    def contains(self, path: Path) -> bool:
        return self.root is not None and real_path(path).is_relative_to(self.root)

    def find(self, candidates: Iterable[Path]) -> Path | None:
        """The first candidate that is a file of the project."""
        for path in candidates:
            if self.contains(path) and self.is_file(path):
                # Dropping `a/..` makes the name readable, but changes its meaning where `a` is a symlink.
                short = Path(os.path.normpath(path))
                return short if real_path(short) == real_path(path) else path
        return None
