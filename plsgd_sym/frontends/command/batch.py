"""A run of `plsgd check`: many documents, one output and one exit status."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plsgd_sym.errors import InputError
from plsgd_sym.frontends.command.console import Console
from plsgd_sym.frontends.command.failures import UNUSABLE, describe
from plsgd_sym.frontends.command.inputs import Inputs
from plsgd_sym.render.formats import Format, named
from plsgd_sym.result import Result

if TYPE_CHECKING:
    from plsgd_sym.engine.checker import Checker
    from plsgd_sym.frontends.footprint import Footprint
    from plsgd_sym.kernel import Theorem


@dataclass(frozen=True)
class Digest:
    """What is kept of one document. Without theorems it is plain data, which a worker can send back."""

    path: Path
    status: int
    # False if it has no claim to decide, like a README.
    checked: bool = True
    part: Any = None
    error: str = ""
    theorems: Sequence[tuple[str, Theorem]] = ()
    # The files that it is made of, if it was compared with a lock file.
    files: Collection[Path] = ()


@dataclass(frozen=True)
class Job:
    inputs: Inputs
    format: Format
    allow_open: bool
    keep_theorems: bool
    # The processes for one document. By default, one for each core.
    jobs: int | None
    only: str = ""

    def __call__(
        self, path: Path, progress: Callable[[int, int, str], None] | None = None, checker: Checker | None = None
    ) -> Digest:
        from plsgd_sym.engine.checker import Checker
        from plsgd_sym.engine.workers import cores

        checker = checker or Checker()
        checker.jobs = self.jobs or cores()
        try:
            settings = self.inputs.settings_in(path.parent)
            result = self.inputs.check(path, progress, checker=checker, only=self.only)
            files: Collection[Path] = ()
            if not self.only and self.inputs.has_place(path) and (lock := self.inputs.lock_in(path.parent)):
                from plsgd_sym.rates.lock import with_lock_findings

                [result] = with_lock_findings([result], lock)
                files = result.reading.document.paths
            return Digest(
                path,
                result.exit_status(self.allow_open or settings.allow_open),
                any(step.verdict not in ("assumed", "skipped") for step in result.claims),
                self.format.part(result),
                theorems=_theorems(result) if self.keep_theorems else (),
                files=files,
            )
        except Exception as error:
            return Digest(path, UNUSABLE, error=describe(error, path))


def _theorems(result: Result) -> list[tuple[str, Theorem]]:
    from plsgd_sym.render.words import place

    return [(place(s.claim.sign), s.proof.theorem) for s in result.claims if s.verdict == "proved" and s.proof]


def exit_status(outcomes: Sequence[Digest]) -> int:
    """The gravest status. A document with nothing to check matters only if all are like it."""
    statuses = {outcome.status for outcome in outcomes if outcome.checked or outcome.status != 3}
    return next((status for status in (UNUSABLE, 1, 3, 0) if status in statuses), 3)


class Batch:
    def __init__(self, arguments: Namespace, console: Console, footprint: Footprint | None = None) -> None:
        inputs = Inputs(arguments, footprint)
        settings = inputs.settings_in()
        self.console = console
        self.found = inputs.find(unpack=True)
        self.paths = self.found.documents
        if arguments.only and len(self.paths) > 1:
            from plsgd_sym.frontends.discovery import with_label

            self.paths = with_label(self.paths, inputs.options, arguments.only)
        self.lock: Path | None = arguments.lock
        if self.lock and (loose := next((path for path in self.paths if not inputs.has_place(path)), None)):
            raise InputError(f"{loose}: not a file of the project, so it cannot be compared with {self.lock}")
        self.jobs: int | None = arguments.jobs or settings.jobs
        self.certificates: Path | None = arguments.certificates
        self.format = named(arguments.format or settings.format, console.style, arguments.detail)
        self.job = Job(
            inputs, self.format, arguments.allow_open, bool(self.certificates), self.jobs, arguments.only or ""
        )

    def run(self, checker_for: Callable[[Path], Checker] | None = None) -> int:
        """`checker_for` gives checkers that outlast the run. The documents then take turns in this process."""
        if self.certificates:
            from plsgd_sym.frontends.command import certificates

            # Before any work is done, or lost.
            certificates.replaceable(self.certificates, self.job.inputs.projects(self.paths))
        outcomes: list[Digest] = []
        with closing(self._outcomes(checker_for)) as coming:
            for outcome in coming:
                if outcome.error:
                    self.console.error(outcome.error)
                else:
                    self.console.write(self.format.at_once(outcome.part, first=not outcomes), self.format.commands)
                outcomes.append(outcome)
                self.console.progress(len(outcomes), len(self.paths), "documents")
        for path, message in (*self.found.unreadable, *self._unchecked(outcomes)):
            self.console.error(message)
            if not any(outcome.error and outcome.path == path for outcome in outcomes):
                outcomes.append(Digest(path, UNUSABLE, error=message))
        parts = [outcome.part for outcome in outcomes if not outcome.error]
        errors = [(str(outcome.path), outcome.error) for outcome in outcomes if outcome.error]
        self.console.write(self.format.at_end(parts, errors), self.format.commands)
        if self.certificates and not errors:
            theorems = [entry for outcome in outcomes for entry in outcome.theorems]
            certificates.write(self.certificates, theorems, self.job.inputs.projects(self.paths))
        if not outcomes:
            self.console.remark("no document has directives or a context file")
            return 0
        return exit_status(outcomes)

    def _unchecked(self, outcomes: Sequence[Digest]) -> list[tuple[Path, str]]:
        """What the lock files of this run pin, and no document of it stands for."""
        if self.job.only:
            return []
        locks = {self.lock}
        files = [path for path in (*self.found.named, *self.paths) if not os.path.isdir(path)]
        for folder in {*self.found.folders, *(file.parent for file in files)}:
            # Settings that cannot be read have been reported.
            with suppress(InputError, OSError):
                locks.add(self.job.inputs.lock_in(folder))
        read = {file for outcome in outcomes for file in (outcome.path, *outcome.files)}
        reported = {outcome.error for outcome in outcomes}
        missed = []
        for lock in sorted(lock for lock in locks if lock):
            from plsgd_sym.rates.lock import unchecked

            try:
                missed += unchecked(lock, self.found.named, read)
            except InputError as error:
                # A setting may name the lock file before there is a document to pin.
                if str(error) not in reported and (self.lock or os.path.lexists(lock)):
                    missed.append((lock, str(error)))
        return missed

    def _outcomes(self, checker_for: Callable[[Path], Checker] | None) -> Generator[Digest, None, None]:
        from plsgd_sym.engine.workers import cores, in_order

        if checker_for:
            return (self.job(path, self.console.progress, checker_for(path)) for path in self.paths)
        if len(self.paths) > 1 and not self.certificates and (jobs := self.jobs or cores()) > 1:
            # Once here, rather than once in each worker.
            import_module("plsgd_sym.engine.pipeline")
            return in_order(replace(self.job, jobs=max(jobs // len(self.paths), 1)), self.paths, jobs)
        return (self.job(path, self.console.progress) for path in self.paths)
