"""The tests that the pytest plugin makes. Together they fail when `plsgd check` would."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import pytest

from plsgd_sym.argument.claims import Claim
from plsgd_sym.engine.pipeline import check_document
from plsgd_sym.errors import InputError
from plsgd_sym.frontends import settings
from plsgd_sym.frontends.discovery import is_document, main_documents, walk
from plsgd_sym.options import Options
from plsgd_sym.render import terminal, words
from plsgd_sym.render.safe import inert, visible
from plsgd_sym.render.style import Style
from plsgd_sym.result import ClaimResult, Finding, Result
from plsgd_sym.source.files import shortest
from plsgd_sym.source.load import DOCUMENT_SUFFIXES, load
from plsgd_sym.terms.span import SourceFile, Span

_STYLE = Style(width=100)


def _options(path: Path) -> Options:
    return settings.nearest(path.parent).options()


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise pytest.UsageError(inert(visible(str(error)))) from error


class Collector:
    def __init__(self, config: pytest.Config) -> None:
        self._locks: set[Path] = set()
        self._annotated_in = cache(lambda folder: main_documents(list(walk(folder, self._settings_in)), _options, True))
        # As for `plsgd check`, the setting counts when the command line names no path.
        with _as_usage_error():
            is_named = config.args_source is pytest.Config.ArgsSource.ARGS
            self._paths = () if is_named else settings.nearest(config.invocation_params.dir).paths

    def _settings_in(self, folder: Path) -> settings.Settings:
        found = settings.nearest(folder)
        if found.lock and found.lock.exists():
            self._locks.add(found.lock)
        return found

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        session = parent.session
        if self._paths:
            wanted = False
        elif session.isinitpath(file_path):
            wanted = file_path.suffix.lower() in (*DOCUMENT_SUFFIXES, ".txt")
        elif is_document(file_path):
            start = next((folder for folder in file_path.parents if session.isinitpath(folder)), None)
            try:
                wanted = start is not None and file_path in self._annotated_in(start)
            except InputError as error:
                raise parent.CollectError(visible(str(error))) from error
        else:
            wanted = False
        return DocumentTests.at(file_path, parent) if wanted else None

    # Not by `pytest_collect_file`, which sees nothing outside `testpaths`. First, so that `-k` applies to these too.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        with _as_usage_error():
            found = [self._annotated_in(path) if path.is_dir() else [path] for path in map(Path.absolute, self._paths)]
        for document in dict.fromkeys(chain.from_iterable(found)):
            items += session.genitems(DocumentTests.at(document, session))
        with _as_usage_error():
            items += self._missing_documents(session)

    def _missing_documents(self, session: pytest.Session) -> Iterator[pytest.Item]:
        """A failing test for each pinned document that is gone or passed over. `--lf` and `-k` pass over none."""
        config = session.config
        arguments = [config.invocation_params.dir / argument.partition("::")[0] for argument in config.args]
        named = self._paths or [path for path in arguments if path.is_dir() or is_document(path)]
        documents = [found for path in named for found in (self._annotated_in(path) if path.is_dir() else [path])]
        for document in documents:
            self._settings_in(document.parent)
        if not self._locks:
            return
        # It brings in SymPy, which takes a second.
        from plsgd_sym.rates.lock import unchecked

        read = set(documents)
        for document in documents:
            # Its own collection reports a document that cannot be read.
            with suppress(InputError):
                read |= load(document, _options(document)).paths
        for lock in sorted(self._locks):
            parent = DocumentTests.at(lock.absolute(), session)
            top = Span(SourceFile(str(lock), ""), 0, 0)
            for path, message in unchecked(lock, named, read):
                yield ClaimItem.from_parent(parent, name=visible(str(path)), span=top, failure=visible(message))


class DocumentTests(pytest.File):
    @classmethod
    def at(cls, path: Path, parent: pytest.Collector) -> "DocumentTests":
        # pytest would give the same id to all files outside its root.
        return cls.from_parent(parent, path=path, nodeid=Path(os.path.relpath(path, parent.config.rootpath)).as_posix())

    def collect(self) -> Iterator[pytest.Item]:
        try:
            found = settings.nearest(self.path.parent)
            result = check_document(shortest(self.path), found.options())
            if found.lock:
                from plsgd_sym.rates.lock import with_lock_findings

                [result] = with_lock_findings([result], found.lock)
        except InputError as error:
            raise self.CollectError(visible(str(error))) from error
        allow_open = found.allow_open or self.config.getoption("plsgd_allow_open")

        self._names = Counter[str]()
        errors: dict[Claim | None, list[Finding]] = defaultdict(list)
        for finding in result.findings:
            if finding.severity == "error":
                for claim in (finding.claim, *finding.consequences):
                    errors[claim].append(finding)
        for step in result.claims:
            test = self._test(result, "", step.claim.sign, _failure(step, errors[step.claim]))
            if test.failure and allow_open and step.verdict in words.UNDECIDED and not errors[step.claim]:
                test.add_marker(pytest.mark.xfail(reason=step.verdict))
            elif not test.failure and step.verdict != "proved":
                test.add_marker(pytest.mark.skip(reason=step.verdict))
            yield test
        for finding in errors[None]:
            yield self._test(result, f"{finding.code}@", finding.span, terminal.diagnostic(finding, _STYLE))

    def _test(self, result: Result, prefix: str, span: Span, failure: str) -> "ClaimItem":
        file = "" if span.file.path == result.path else f"{span.file.path}:"
        name = visible(f"{prefix}{file}{span.line}:{span.column}")
        # A macro may hold several signs, and a file be included twice.
        self._names[name] += 1
        name += f"#{self._names[name]}" if self._names[name] > 1 else ""
        return ClaimItem.from_parent(self, name=name, span=span, failure=failure)


def _failure(step: ClaimResult, errors: list[Finding]) -> str:
    if errors:
        return "\n\n".join(terminal.diagnostic(finding, _STYLE) for finding in errors)
    if step.verdict in words.UNDECIDED:
        return terminal.undecided(step, _STYLE)
    if step.verdict == "refuted":
        return visible("refuted: " + "; ".join(words.instance(step.counterexample) if step.counterexample else ()))
    if step.proof and any(hypothesis.guessed for hypothesis in step.proof.theorem.hypotheses):
        return "proved, but from hypotheses guessed from the text; `plsgd init` pins them"
    return ""


class ClaimItem(pytest.Item):
    def __init__(self, *, span: Span, failure: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.span = span
        self.failure = failure

    def runtest(self) -> None:
        if self.failure:
            pytest.fail(inert(self.failure), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self.span.file.path).absolute(), self.span.line - 1, visible(f"plsgd {words.place(self.span)}")
