"""What the server tells the editor unasked: diagnostics, progress, and that its inlay hints are out of date."""

import asyncio
from collections.abc import Coroutine
from pathlib import Path
from typing import Any
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from plsgd_sym.frontends.server.annotations import Notice, Page, Stretch
from plsgd_sym.frontends.server.positions import Positions
from plsgd_sym.frontends.server.session import Buffer, Paper, Session
from plsgd_sym.render import words
from plsgd_sym.render.safe import visible
from plsgd_sym.source.files import shortest
from plsgd_sym.terms.span import SourceFile

SOURCE = "plsgd"
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
# Verdicts that come within this time of each other are sent together.
_GATHERING_SECONDS = 0.01
_REFRESH_SECONDS = 0.1
# A shorter check is not worth a progress bar, nor is one drawn more often.
_NOTICEABLE_SECONDS = 0.5


class Display:
    def __init__(self, server: LanguageServer, jobs: int | None) -> None:
        self._server = server
        self.session = Session(self, jobs)
        # By real path, the URI and the diagnostics that the editor has.
        self._sent: dict[Path, tuple[str, list[lsp.Diagnostic]]] = {}
        # The version of each buffer whose final diagnostics it has.
        self._answered: dict[Buffer, int | None] = {}
        self._hinted: set[tuple[Path, Stretch]] = set()
        self._is_gathering = self._is_refreshing = False
        self._progress: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def supports(self, capability: str) -> Any:
        return get_capability(self._server.client_capabilities, capability)

    def positions(self, file: SourceFile) -> Positions:
        return Positions(file, self._server.workspace.position_codec)

    def uri(self, real: Path) -> str:
        return buffer.uri if (buffer := self.session.buffers.get(real)) else real.as_uri()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """The event loop keeps only a weak reference to a task."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def diagnostic(self, page: Page, notice: Notice) -> lsp.Diagnostic:
        alert, severity = notice.alert, _SEVERITIES[notice.alert.severity]
        # A paper without directives has dozens of steps that are only beyond the checker.
        if alert.code in ("open", "conditional"):
            is_expected = alert.code == "open" and alert.claim is not None and alert.claim.is_pinned
            severity = lsp.DiagnosticSeverity.Information if is_expected else lsp.DiagnosticSeverity.Hint
        where = self.positions(page.file).range(*notice.stretch)
        return lsp.Diagnostic(where, alert.message, severity, alert.code, source=SOURCE)

    def changed(self) -> None:
        if not self._is_gathering:
            self._is_gathering = True
            self.start(self._publish_soon())

    def started(self, paper: Paper) -> None:
        if self.supports("window.work_done_progress"):
            self._progress = self.start(self._show_progress(paper))

    def stopped(self, paper: Paper) -> None:
        if self._progress:
            self._progress.cancel()
        if not paper.is_due:
            self._publish()
            said = f"{paper.result.path}: {words.summary(paper.result)}" if paper.result else paper.error
            self._server.window_log_message(lsp.LogMessageParams(lsp.MessageType.Log, visible(said)))

    async def _publish_soon(self) -> None:
        await asyncio.sleep(_GATHERING_SECONDS)
        self._is_gathering = False
        self._publish()
        if not self._is_refreshing and self.supports("workspace.inlay_hint.refresh_support"):
            self._is_refreshing = True
            self.start(self._refresh())

    def _publish(self) -> None:
        """What has changed; and once for each version of a buffer, when its check has ended."""
        buffers, before = self.session.buffers, self._answered
        self._answered = {
            buffer: buffer.version if self.session.is_settled(real) else before.get(buffer)
            for real, buffer in buffers.items()
        }
        annotated = (real for paper in self.session.papers.values() for real in paper.annotations.pages)
        for real in dict.fromkeys([*buffers, *annotated, *self._sent]):
            buffer, uri, found = buffers.get(real), self.uri(real), self._diagnostics(real)
            old_uri, old = self._sent.pop(real, (uri, []))
            if old_uri != uri:
                self._send(old_uri, [], None)
                old = []
            if found != old or (buffer and self._answered[buffer] != before.get(buffer)):
                self._send(uri, found, buffer.version if buffer else None)
            if found:
                self._sent[real] = uri, found

    def _send(self, uri: str, found: list[lsp.Diagnostic], version: int | None) -> None:
        self._server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found, version))

    def _diagnostics(self, real: Path) -> list[lsp.Diagnostic]:
        buffer = self.session.buffers.get(real)
        if buffer and buffer.paper and buffer.paper.error:
            top = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
            message = f"nothing is checked: {visible(buffer.paper.error)}"
            return [lsp.Diagnostic(top, message, lsp.DiagnosticSeverity.Error, source=SOURCE)]
        found = (self.diagnostic(page, notice) for page in self.session.pages(real) for notice in page.notices)
        distinct = {(x.range.start.line, x.range.start.character, x.message): x for x in found}
        return [distinct[key] for key in sorted(distinct)]

    async def _refresh(self) -> None:
        while (proved := self._proved_signs()) != self._hinted:
            self._hinted = proved
            self._server.workspace_inlay_hint_refresh(None)
            await asyncio.sleep(_REFRESH_SECONDS)
        self._is_refreshing = False

    def _proved_signs(self) -> set[tuple[Path, Stretch]]:
        pages = ((real, page) for real in self.session.buffers for page in self.session.pages(real))
        return {(real, sign) for real, page in pages for sign in page.proved_signs()}

    async def _show_progress(self, paper: Paper) -> None:
        await asyncio.sleep(_NOTICEABLE_SECONDS)
        bar, token = self._server.work_done_progress, str(uuid4())
        try:
            await bar.create_async(token)
        except JsonRpcException:
            return
        name = visible(str(shortest(paper.main)))
        bar.begin(token, lsp.WorkDoneProgressBegin(SOURCE, message=name))
        try:
            while True:
                await asyncio.sleep(_NOTICEABLE_SECONDS)
                judged = sum(x.is_current for page in paper.annotations.pages.values() for x in page.marks.values())
                bar.report(token, lsp.WorkDoneProgressReport(message=f"{name}: {words.plural(judged, 'claim')} judged"))
        finally:
            bar.end(token, lsp.WorkDoneProgressEnd())
