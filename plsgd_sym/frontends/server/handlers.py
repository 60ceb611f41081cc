"""The messages of the Language Server Protocol that are answered."""

from collections import defaultdict
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from plsgd_sym.frontends.server.actions import Action, actions_at, all_safe_fixes, notices_at
from plsgd_sym.frontends.server.annotations import Mark, Page
from plsgd_sym.frontends.server.display import SOURCE, Display
from plsgd_sym.frontends.server.hover import hover_text
from plsgd_sym.frontends.server.session import Buffer
from plsgd_sym.render.safe import visible
from plsgd_sym.source.edit import as_stored
from plsgd_sym.source.files import real_path
from plsgd_sym.terms.span import SourceFile
from plsgd_sym.version import __version__

_FIX_ALL = f"{lsp.CodeActionKind.SourceFixAll.value}.{SOURCE}"
_QUICK_FIX = lsp.CodeActionKind.QuickFix.value
_PROVED = "✓"
# For a buffer that has no name yet.
_SUFFIXES = {"latex": ".tex", "tex": ".tex", "plaintex": ".tex", "markdown": ".md", "quarto": ".qmd", "rmd": ".Rmd"}
# How long a request waits for a check that is under way.
_HOVER_SECONDS, _ACTION_SECONDS = 2, 10


def serve(reading: BinaryIO, writing: BinaryIO, jobs: int | None) -> int:
    """Returns the exit status that the protocol asks for: 0 only after a `shutdown`."""
    # Whole texts, since pygls applies a partial change by lines that are not the editor's.
    server = LanguageServer(SOURCE, __version__, lsp.TextDocumentSyncKind.Full)
    handlers = _Handlers(server, jobs)
    kinds = lsp.CodeActionOptions([_QUICK_FIX, _FIX_ALL])
    for method, handler, options in (
        (lsp.INITIALIZE, _Handlers.initialize, None),
        (lsp.SHUTDOWN, _Handlers.shutdown, None),
        (lsp.TEXT_DOCUMENT_DID_OPEN, _Handlers.did_open, None),
        (lsp.TEXT_DOCUMENT_DID_CHANGE, _Handlers.did_change, None),
        (lsp.TEXT_DOCUMENT_DID_SAVE, _Handlers.did_save, None),
        (lsp.TEXT_DOCUMENT_DID_CLOSE, _Handlers.did_close, None),
        (lsp.TEXT_DOCUMENT_HOVER, _Handlers.hover, None),
        (lsp.TEXT_DOCUMENT_INLAY_HINT, _Handlers.inlay_hints, None),
        (lsp.TEXT_DOCUMENT_CODE_ACTION, _Handlers.code_actions, kinds),
    ):
        # pygls sets attributes on a handler, which a bound method does not allow.
        server.feature(method, options)(partial(handler, handlers))
    server.start_io(reading, writing)
    return int(not handlers.is_shut_down)


class _Handlers:
    def __init__(self, server: LanguageServer, jobs: int | None) -> None:
        self._server = server
        self._display = Display(server, jobs)
        self._session = self._display.session
        # The real path of each open URI.
        self._open: dict[str, Path] = {}
        self._unnamed = count(1)
        self.is_shut_down = False

    def initialize(self, params: lsp.InitializeParams) -> None:
        self._display.start(self._session.run())

    def shutdown(self, params: None) -> None:
        self.is_shut_down = True
        self._display.stop()

    def did_open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        path = Path(to_fs_path(document.uri) or "")
        if path.suffix == ".toml":
            # Settings are read from the disk.
            return
        if not path.name or "\0" in str(path):
            path = Path.cwd() / f"<untitled {next(self._unnamed)}>{_SUFFIXES.get(document.language_id, '')}"
        self._open[document.uri] = real_path(path)
        self._session.open(Buffer(document.uri, path, document.text, document.version))

    def _real(self, uri: str) -> Path | None:
        """Of a file that is open under two names, the later one counts."""
        real = self._open.get(uri)
        buffer = self._session.buffers.get(real) if real else None
        return real if buffer and buffer.uri == uri else None

    def did_change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        if real := self._real(document.uri):
            self._session.edit(real, self._server.workspace.get_text_document(document.uri).source, document.version)

    def did_save(self, params: lsp.DidSaveTextDocumentParams) -> None:
        if real := self._real(params.text_document.uri):
            self._session.save(real)

    def did_close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        if real := self._real(params.text_document.uri):
            self._session.close(real)
        self._open.pop(params.text_document.uri, None)

    def _page(self, uri: str) -> Page | None:
        real = self._real(uri)
        return next(self._session.pages(real), None) if real else None

    def _is_settled(self, uri: str) -> bool:
        return not (real := self._real(uri)) or self._session.is_settled(real)

    async def hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        uri = params.text_document.uri

        def mark() -> Mark | None:
            page = self._page(uri)
            return page.mark_at(self._display.positions(page.file).offset(params.position)) if page else None

        await self._session.until(lambda: self._is_settled(uri) or getattr(mark(), "is_current", False), _HOVER_SECONDS)
        if not (page := self._page(uri)) or not (found := mark()):
            return None
        is_markdown = lsp.MarkupKind.Markdown in (self._display.supports("text_document.hover.content_format") or ())
        kind = lsp.MarkupKind.Markdown if is_markdown else lsp.MarkupKind.PlainText
        contents = lsp.MarkupContent(kind, hover_text(page, found, is_markdown))
        return lsp.Hover(contents, self._display.positions(page.file).range(*found.sign))

    async def inlay_hints(self, params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
        uri = params.text_document.uri
        # An editor that cannot be told to ask again has to get the last word.
        if not self._display.supports("workspace.inlay_hint.refresh_support"):
            await self._session.until(lambda: self._is_settled(uri), None)
        if not (page := self._page(uri)):
            return []
        positions = self._display.positions(page.file)
        start, end = positions.offset(params.range.start), positions.offset(params.range.end)
        places = (after for _, after in page.proved_signs() if start <= after <= end)
        return [lsp.InlayHint(positions.position(x), _PROVED, tooltip="proved") for x in places]

    async def code_actions(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        uri, only = params.text_document.uri, params.context.only

        def is_wanted(kind: str) -> bool:
            return any(f"{kind}.".startswith(f"{x}.") for x in only) if only else kind == _QUICK_FIX

        def may_have_some() -> bool:
            page = self._page(uri)
            lines = page and self._display.positions(page.file).whole_lines(params.range)
            return is_wanted(_FIX_ALL) or bool(page and lines and is_wanted(_QUICK_FIX) and notices_at(page, lines))

        # A fix holds only for the text that it was proved for.
        if not (real := self._real(uri)):
            return []
        buffer = self._session.buffers[real]
        version = buffer.version
        await self._session.until(lambda: self._is_settled(uri) or not may_have_some(), _ACTION_SECONDS)
        page, result = self._page(uri), buffer.paper and buffer.paper.result
        if not page or not result or buffer.version != version:
            return []
        lines = self._display.positions(page.file).whole_lines(params.range)
        actions = [*actions_at(result, page, lines)] if is_wanted(_QUICK_FIX) else []
        actions.sort(key=lambda action: action.kind != "fix")
        if is_wanted(_FIX_ALL) or (not only and any(action.kind == "fix" for action in actions)):
            actions += all_safe_fixes(page)
        return [self._code_action(page, action) for action in {(x.title, x.edits): x for x in actions}.values()]

    def _code_action(self, page: Page, action: Action) -> lsp.CodeAction:
        by_file: dict[SourceFile, list[lsp.TextEdit]] = defaultdict(list)
        for edit in action.edits:
            where = self._display.positions(edit.span.file).range(edit.span.start, edit.span.end)
            by_file[edit.span.file].append(lsp.TextEdit(where, as_stored(edit)))
        edits = {real_path(file.path): found for file, found in by_file.items()}
        if self._display.supports("workspace.workspace_edit.document_changes"):
            change = lsp.WorkspaceEdit(document_changes=[self._versioned(real, x) for real, x in edits.items()])
        else:
            change = lsp.WorkspaceEdit({self._display.uri(real): found for real, found in edits.items()})
        return lsp.CodeAction(
            visible(action.title),
            _FIX_ALL if action.kind == "all" else _QUICK_FIX,
            [self._display.diagnostic(page, action.notice)] if action.notice else None,
            is_preferred=action.kind == "fix",
            edit=change,
        )

    def _versioned(self, real: Path, edits: list[lsp.TextEdit]) -> lsp.TextDocumentEdit:
        buffer = self._session.buffers.get(real)
        version = buffer.version if buffer else None
        document = lsp.OptionalVersionedTextDocumentIdentifier(self._display.uri(real), version)
        return lsp.TextDocumentEdit(document, edits)
