"""Finds the documents in a folder."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from plsgd_sym.errors import InputError
from plsgd_sym.options import Options
from plsgd_sym.settings import Settings
from plsgd_sym.source.document import Directive, Document
from plsgd_sym.source.files import project_root
from plsgd_sym.source.load import context_beside, load

SUFFIXES = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
# Patterns, with the folder that they are relative to.
_Rule = tuple[Path, GitIgnoreSpec]


def walk(folder: Path, settings_in: Callable[[Path], Settings]) -> Iterator[Path]:
    """In sorted order, without hidden, git-ignored and excluded files, and without following links to folders."""
    top, real = project_root(folder / "any"), folder.resolve()
    above = [rule for parent in real.parents if parent.is_relative_to(top) for rule in _gitignore(parent)]
    # A folder that is itself ignored was still asked for by name.
    return _walk(folder, [rule for rule in above if not _matches(rule, real, True)], top, settings_in)


def _walk(folder: Path, ignored: list[_Rule], top: Path, settings_in: Callable[[Path], Settings]) -> Iterator[Path]:
    real, settings = folder.resolve(), settings_in(folder)
    ignored = [*ignored, *_gitignore(real)]
    rules = [*ignored, _rule(settings.file, settings.exclude)] if settings.file else ignored
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or any(_matches(rule, real / path.name, path.is_dir()) for rule in rules):
            continue
        if path.is_dir():
            if not path.is_symlink() and path.name != "node_modules" and not (path / "pyvenv.cfg").exists():
                yield from _walk(path, ignored, top, settings_in)
        elif path.is_file() and is_document(path) and path.resolve().is_relative_to(top):
            yield path


def is_document(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in SUFFIXES or (suffix == ".txt" and context_beside(path) is not None)


def _gitignore(folder: Path) -> list[_Rule]:
    file = folder / ".gitignore"
    return [_rule(file, os.fsdecode(file.read_bytes()).splitlines())] if file.is_file() else []


def _rule(file: Path, patterns: Sequence[str]) -> _Rule:
    try:
        return file.parent, GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from error


def _matches(rule: _Rule, path: Path, is_folder: bool) -> bool:
    base, patterns = rule
    return path.is_relative_to(base) and patterns.match_file(path.relative_to(base).as_posix() + "/" * is_folder)


def main_documents(paths: Sequence[Path], options_for: Callable[[Path], Options], annotated: bool) -> list[Path]:
    """Leaves out the files that another one includes and, if `annotated`, those with no directive."""
    parts: dict[Path, set[Path]] = {}
    plain = set()
    for path in paths:
        try:
            document = load(path, options_for(path))
        except InputError:
            # Kept, so that checking it reports the error.
            continue
        files = {item.span.file.path for item in document.items}
        parts[path.resolve()] = {Path(file).resolve() for file in files} - {path.resolve()}
        if annotated and not _is_annotated(document):
            plain.add(path)
    included = set[Path]().union(*parts.values())
    # Files that include each other have no main file above them, and stay.
    covered = set[Path]().union(*(files for path, files in parts.items() if path not in included))
    return [path for path in paths if path not in plain and path.resolve() not in covered]


def _is_annotated(document: Document) -> bool:
    return (
        any(isinstance(item, Directive) for item in document.items)
        or any(problem.code == "bad-directive" for problem in document.problems)
        or context_beside(Path(document.file.path)) is not None
    )
