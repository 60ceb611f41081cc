"""Finds the documents in a folder."""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from plsgd_sym.errors import InputError
from plsgd_sym.frontends.settings import Settings
from plsgd_sym.options import Options
from plsgd_sym.source.document import Directive, Document
from plsgd_sym.source.files import real_path, root_above
from plsgd_sym.source.load import context_beside, load

SUFFIXES = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
# Patterns, with the folder that they are relative to.
_Rule = tuple[Path, GitIgnoreSpec]


def _stop(path: Path, message: str) -> None:
    raise InputError(message)


def walk(
    folder: Path, settings_in: Callable[[Path], Settings], unreadable: Callable[[Path, str], None] = _stop
) -> Iterator[Path]:
    """In sorted order, without hidden, git-ignored and excluded files, and without following links to folders.

    What cannot be searched goes to `unreadable`, with a message; if that returns, the search goes on.
    """
    top, real = root_above(folder), real_path(folder)
    above = [rule for parent in reversed(real.parents) if parent.is_relative_to(top) for rule in _gitignore(parent)]
    # A folder that is itself ignored was still asked for by name.
    ignored = [rule for rule in above if not _leaves_out([rule], real, True)]
    return _Search(top, settings_in, unreadable).below(folder, ignored)


@dataclass(frozen=True)
class _Search:
    top: Path
    settings_in: Callable[[Path], Settings]
    unreadable: Callable[[Path, str], None]

    def below(self, folder: Path, ignored: list[_Rule]) -> Iterator[Path]:
        real = real_path(folder)
        try:
            with os.scandir(folder) as listing:
                entries = sorted((folder / entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing)
            excluded = _excluded(self.settings_in(folder))
        except OSError as error:
            self.unreadable(folder, f"{folder}: this folder cannot be searched: {error.strerror}")
            return
        except InputError as error:
            self.unreadable(folder, f"{folder}: this folder is not searched: {error}")
            return
        ignored = [*ignored, *_gitignore(real)]
        for path, is_folder in entries:
            place = real / path.name
            if path.name.startswith(".") or any(_leaves_out(rules, place, is_folder) for rules in (ignored, excluded)):
                continue
            if not is_folder:
                yield from self._document(path)
            elif path.name != "node_modules" and not os.path.exists(path / "pyvenv.cfg"):
                yield from self.below(path, ignored)

    def _document(self, path: Path) -> list[Path]:
        try:
            return [path] * (real_path(path).is_relative_to(self.top) and is_document(path) and path.is_file())
        except OSError as error:
            self.unreadable(path, f"{path}: {error.strerror}")
            return []


def is_document(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in SUFFIXES or (suffix == ".txt" and context_beside(path) is not None)


def _gitignore(folder: Path) -> list[_Rule]:
    """As in git, a file that cannot be read and a pattern that makes no sense ignore nothing."""
    file = folder / ".gitignore"
    try:
        content = file.read_bytes() if file.is_file() else b""
    except OSError:
        return []
    patterns = GitIgnoreSpec([])
    for line in content.removeprefix(b"\xef\xbb\xbf").split(b"\n"):
        with suppress(ValueError):
            patterns += _compiled(os.fsdecode(line.removesuffix(b"\r")))
    return [(folder, patterns)] if patterns else []


def _excluded(settings: Settings) -> list[_Rule]:
    try:
        return [(settings.file.parent, _compiled(*settings.exclude))] if settings.file else []
    except ValueError as error:
        raise InputError(f"{settings.file}: `exclude`: {error}") from error


def _compiled(*patterns: str) -> GitIgnoreSpec:
    # pathspec passes brackets on to `re`, which warns of `[[:digit:]]` and refuses `[z-a]`.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        try:
            return GitIgnoreSpec.from_lines(patterns)
        except re.error as error:
            raise ValueError(error.msg) from error


def _leaves_out(rules: Sequence[_Rule], path: Path, is_folder: bool) -> bool:
    """The last rule that has a say decides, so that a `!` in a folder undoes a pattern from above it."""
    for base, patterns in reversed(rules):
        if path.is_relative_to(base):
            verdict = patterns.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
            if verdict is not None:
                return verdict
    return False


def main_documents(paths: Sequence[Path], options_for: Callable[[Path], Options], annotated: bool) -> list[Path]:
    """Leaves out the files that another one includes and, if `annotated`, those with no directive."""
    parts: dict[Path, set[Path]] = {}
    plain = set()
    for path in paths:
        try:
            document = load(path, options_for(path))
        except Exception:
            # Kept, so that checking it reports the error.
            continue
        parts[real_path(path)] = set(map(real_path, document.paths)) - {real_path(path)}
        if annotated and not _is_annotated(document):
            plain.add(path)
    included = set[Path]().union(*parts.values())
    # Files that include each other have no main file above them, and stay.
    covered = set[Path]().union(*(files for path, files in parts.items() if path not in included))
    return [path for path in paths if path not in plain and real_path(path) not in covered]


def with_label(paths: Sequence[Path], options_for: Callable[[Path], Options], label: str) -> list[Path]:
    from plsgd_sym.argument.prose.outline import Outline
    from plsgd_sym.engine.selection import labelled_parts, spelling_of

    def may_have_it(path: Path) -> bool:
        try:
            document = load(path, options_for(path))
        except Exception:
            # Kept, so that checking it reports the error.
            return True
        return spelling_of(label, labelled_parts(document, Outline(document))) is not None

    if kept := list(filter(may_have_it, paths)):
        return kept
    raise InputError(f"none of the {len(paths)} documents has a theorem or formula with the label `{label}`")


def _is_annotated(document: Document) -> bool:
    return (
        any(isinstance(item, Directive) for item in document.items)
        or any(problem.code == "bad-directive" for problem in document.problems)
        or context_beside(Path(document.file.path)) is not None
    )
