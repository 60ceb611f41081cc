"""What the readers of all formats share: the files that are open, and the way to the builder."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from plsgd_sym.errors import InputError
from plsgd_sym.source import limits
from plsgd_sym.source.builder import Builder, RawDirective
from plsgd_sym.source.comments import directives_in
from plsgd_sym.source.document import Formula, SourceProblem
from plsgd_sym.source.files import Project, real_path
from plsgd_sym.source.formulas import Collected
from plsgd_sym.source.view import SPACE, View
from plsgd_sym.terms.span import SourceFile, Span

_MACROS = re.compile(r"macros\b:?\s*(?P<name>.*?)\.?", re.IGNORECASE | re.DOTALL)
_CLOSING = re.compile(r"(?:end|resume)\W*", re.IGNORECASE)
MACRO_SUFFIXES = ("", ".sty", ".tex")


def is_closing(directive: View) -> bool:
    return _CLOSING.fullmatch(directive.text) is not None


class Loader:
    def __init__(self, main: SourceFile, project: Project, reader: Callable[["Loader", SourceFile], None]) -> None:
        self.main = main
        self.project = project
        self.builder = Builder()
        self.in_package = False
        self._reader = reader
        self._open: list[Path] = []
        self._seen: set[Path] = set()
        self._includes = 0
        self._characters = 0

    def read(self, file: SourceFile) -> None:
        size = min(len(file.text), limits.FILE_BYTES)
        self._characters += size
        if self._characters > limits.DOCUMENT_CHARACTERS:
            limit = f"{limits.DOCUMENT_CHARACTERS:,} characters"
            raise InputError(f"{self.main.path}: with what it includes, larger than the limit of {limit}")
        path = real_path(file.path)
        if path not in self._seen:
            self.builder.table.work_left += limits.DOCUMENT_WORK_PER_CHARACTER * size
        self._seen.add(path)
        self._open.append(path)
        self._reader(self, file)
        self._open.pop()
        self.builder.mark(Span(file, len(file.text), len(file.text)))

    @contextmanager
    def definitions_only(self) -> Iterator[None]:
        builder, self.builder = self.builder, Builder(self.builder.table)
        yield
        self.builder = builder

    def include(self, name: str, suffixes: Sequence[str], span: Span, package: bool = False) -> None:
        """Reads a file that the text at `span` names. A package is read once, and only if it is in the project."""
        folders = [Path(self.main.path).parent, Path(span.file.path).parent]
        if not span.file.path.lower().endswith(".tex"):
            folders.reverse()
        # A chapter that is checked alone names files as its main document, further up, would.
        folders += [folder for folder in real_path(folders[0]).parents if self.project.contains(folder)]
        candidates = [folder / (name + suffix) for folder in folders for suffix in suffixes if "\0" not in name]
        path = self.project.find(candidates)
        if path is None:
            if package or any(real_path(candidate) in self._seen for candidate in candidates):
                return
            outside = candidates and self.project.root and not self.project.contains(candidates[0])
            cause = "is outside the project, so it is not read (`--root` widens it)" if outside else "was not found"
            self.report("missing-include", "warning", f"`{name}` {cause}", span)
        elif package:
            self._read_package(path, span)
        elif real_path(path) in self._open:
            self.report("include-cycle", "error", f"`{name}` includes itself, directly or in a cycle", span)
        else:
            self._read_included(path, span)

    def _read_package(self, path: Path, span: Span) -> None:
        if real_path(path) not in self._seen:
            before = self.in_package, self.builder.in_preamble
            self.in_package = self.builder.in_preamble = True
            self._read_included(path, span)
            self.in_package, self.builder.in_preamble = before

    def _read_included(self, path: Path, span: Span) -> None:
        self._includes += 1
        if len(self._open) > limits.INCLUDE_DEPTH:
            raise InputError(f"{span.file.path}:{span.line}: includes are nested more than {limits.INCLUDE_DEPTH} deep")
        if self._includes > limits.INCLUDES:
            raise InputError(f"{span.file.path}:{span.line}: more than the limit of {limits.INCLUDES:,} includes")
        try:
            file = self.project.read(path)
        except InputError as error:
            self.report("missing-include", "warning", f"not read: {error}", span)
        else:
            self.builder.mark(span)
            self.read(file)

    def report(self, code: str, severity: Literal["error", "warning"], message: str, span: Span) -> None:
        self.builder.problems.append(SourceProblem(code, severity, message, span))

    def directives(self, comment: View) -> list[View]:
        """The directives of a comment, less those that are dealt with here."""
        directives = []
        for found in directives_in(comment):
            if isinstance(found, SourceProblem):
                self.builder.problems.append(found)
            elif not self.load_macros(found):
                directives.append(found)
        return directives

    def load_macros(self, directive: View) -> bool:
        """Carries out the directive if it is `macros FILE`."""
        match = _MACROS.fullmatch(directive.text)
        if not match:
            return False
        span = directive.extent
        if not (name := match["name"].strip("\"'`")):
            self.report("bad-directive", "error", "`macros` needs the name of a file", span)
            return True
        problems = self.builder.problems
        with self.definitions_only():
            self.include(name, MACRO_SUFFIXES, span)
            problems += [problem for problem in self.builder.problems if problem.span == span]
        return True

    def comment(self, comment: View) -> None:
        for directive in self.directives(comment):
            self._add(directive)

    def _add(self, directive: View) -> None:
        self.builder.add(RawDirective(directive, self.builder.table.snapshot()), directive.extent)

    def formula(self, formula: Formula | None, view: View, found: Collected) -> None:
        """Adds a formula with the directives inside it: before it, unless they close something or nothing follows."""
        last = max((index for index, token in enumerate(found.tokens) if token.text != SPACE), default=-1)
        after: list[View] = []
        for comment, index in found.comments:
            for directive in self.directives(view.slice(comment.start, comment.end)):
                if after or is_closing(directive) or (index > last and not directive.text.lower().startswith("try")):
                    after.append(directive)
                else:
                    self._add(directive)
        if formula:
            self.builder.formula(formula)
        for directive in after:
            self._add(directive)
