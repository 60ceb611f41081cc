"""The open buffers and their papers. One check runs at a time, in a thread; all else happens in the event loop."""

import asyncio
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from threading import Event
from typing import Any, Protocol

from plsgd_sym.cancellation import Cancelled
from plsgd_sym.engine.checker import Checker
from plsgd_sym.engine.revisions import Cursor, Listener, Revisions
from plsgd_sym.engine.workers import cores
from plsgd_sym.frontends.command.failures import describe
from plsgd_sym.frontends.footprint import Footprint
from plsgd_sym.frontends.server.annotations import Annotations, ChangedStretch, Page
from plsgd_sym.frontends.server.membership import is_main, main_document, options_for
from plsgd_sym.result import Result
from plsgd_sym.source.files import real_path, shortest

# An edit is checked at once, unless it overtakes the check of one made within this time. Then a pause is waited for.
_PAUSE_SECONDS = 0.15
_POLL_SECONDS = 1.0
# A check imports these only once it needs them, so an edit would wait. The rarer ones are left to an idle moment.
_NEEDED_SOON = ("plsgd_sym.refuter.refute", "highspy")
_NEEDED_LATER = ("sympy", "clarabel", "scipy.sparse")
_IDLE_SECONDS = 2.0


@dataclass(eq=False)
class Buffer:
    uri: str
    path: Path
    text: str
    version: int
    # Whether its paper has been looked for; that is `paper`, if there is one.
    is_placed: bool = False
    paper: "Paper | None" = None

    @property
    def stands_alone(self) -> bool:
        return not self.paper or real_path(self.paper.main) == real_path(self.path)


@dataclass(eq=False)
class Paper:
    main: Path
    revisions: Revisions = field(default_factory=lambda: Revisions(Checker()))
    annotations: Annotations = field(default_factory=Annotations)
    footprint: Footprint = field(default_factory=Footprint)
    place: Cursor | None = None
    # Of the present text only: its result, or why it could not be checked.
    result: Result | None = None
    error: str = ""

    @property
    def is_due(self) -> bool:
        return self.result is None and not self.error


class Audience(Protocol):
    def changed(self) -> None:
        """Annotations have come, moved or gone."""

    def started(self, paper: Paper) -> None: ...

    def stopped(self, paper: Paper) -> None:
        """Its check has ended, or was dropped if it is still due."""


class Session:
    def __init__(self, display: Audience, jobs: int | None) -> None:
        self._display, self._jobs = display, jobs
        # By real path; the paper that was edited last comes last.
        self.buffers: dict[Path, Buffer] = {}
        self.papers: dict[Path, Paper] = {}
        self._thread = ThreadPoolExecutor(1)
        self._stale = Event()
        self._running: Paper | None = None
        self._wake, self._news = asyncio.Event(), asyncio.Event()
        self._last_edit = self._not_before = 0.0

    # ---- What the editor does ----

    def open(self, buffer: Buffer) -> None:
        real = real_path(buffer.path)
        self.buffers[real] = buffer
        readers = [paper for paper in self.papers.values() if real in paper.footprint]
        own = self.papers.get(real) if is_main(buffer.path, buffer.text) else next(iter(readers), None)
        buffer.paper, buffer.is_placed = own, own is not None
        # To switch to another file of the paper changes nothing.
        pages = [paper.annotations.pages.get(real) for paper in readers]
        if not pages or not all(page and page.file.text == buffer.text for page in pages):
            self._touch(real, Cursor(real, 0, 0))
        self._tell()

    def edit(self, real: Path, text: str, version: int) -> None:
        buffer = self.buffers[real]
        old, buffer.text, buffer.version = buffer.text, text, version
        if text != old:
            change, now = ChangedStretch.between(old, text), asyncio.get_running_loop().time()
            is_typing = now - self._last_edit < _PAUSE_SECONDS and not self.is_settled(real)
            self._last_edit, self._not_before = now, now + _PAUSE_SECONDS * is_typing
            self._touch(real, Cursor(real, change.start, change.new_end))
        self._tell()

    def save(self, real: Path) -> None:
        """A file that stood alone may have become part of a paper."""
        buffer = self.buffers[real]
        if buffer.stands_alone:
            buffer.is_placed = False
            self._wake.set()

    def close(self, real: Path) -> None:
        del self.buffers[real]
        self._touch(real, None)
        self._drop_unused()
        self._tell()

    def _touch(self, real: Path, place: Cursor | None) -> None:
        """Whatever runs gives way: it has an old text, or is of a paper that now matters less."""
        self._stale.set()
        buffer = self.buffers.get(real)
        own = buffer.paper if buffer else None
        for paper in sorted(self.papers.values(), key=lambda paper: paper is own):
            if real in paper.footprint or paper is own:
                self._outdate(paper)
                paper.place = place
                if buffer and (page := paper.annotations.pages.get(real)):
                    page.move_to(buffer.text)
        self._wake.set()

    def _outdate(self, paper: Paper) -> None:
        paper.result, paper.error = None, ""
        paper.annotations.outdate()
        key = next(key for key, other in self.papers.items() if other is paper)
        self.papers[key] = self.papers.pop(key)

    # ---- What the editor asks ----

    def pages(self, real: Path) -> Iterator[Page]:
        """A file that several papers read is shown as part of its own, if it is open."""
        buffer = self.buffers.get(real)
        for paper in [buffer.paper] if buffer and buffer.paper else self.papers.values():
            if (page := paper.annotations.pages.get(real)) and (not buffer or page.file.text == buffer.text):
                yield page

    def is_settled(self, real: Path) -> bool:
        buffer = self.buffers.get(real)
        return not buffer or (buffer.is_placed and not (buffer.paper and buffer.paper.is_due))

    async def until(self, condition: Callable[[], bool], seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._news.wait()

    def _tell(self) -> None:
        self._news.set()
        self._news.clear()
        self._display.changed()

    # ---- The work ----

    async def run(self) -> None:
        """Until it is cancelled."""
        loop, later = asyncio.get_running_loop(), list(_NEEDED_LATER)
        polling = asyncio.create_task(self._poll())
        try:
            for name in _NEEDED_SOON:
                await loop.run_in_executor(self._thread, import_module, name)
            while True:
                self._wake.clear()
                if (delay := self._not_before - loop.time()) > 0:
                    await asyncio.sleep(delay)
                elif buffer := next((x for x in self.buffers.values() if not x.is_placed), None):
                    await self._place(buffer)
                elif paper := next((x for x in reversed(self.papers.values()) if x.is_due), None):
                    await self._check(paper)
                else:
                    try:
                        async with asyncio.timeout(_IDLE_SECONDS if later else None):
                            await self._wake.wait()
                    except TimeoutError:
                        await loop.run_in_executor(self._thread, import_module, later.pop(0))
        finally:
            polling.cancel()
            self._stale.set()

    async def _poll(self) -> None:
        """For changes on the disk, such as a checkout or a new context file."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            for paper in [x for x in self.papers.values() if x is self._running or not x.is_due]:
                if paper.footprint.has_changed(but_for=self.buffers):
                    self._outdate(paper)
                    self._stale.set()
                    self._wake.set()

    def _texts(self) -> Mapping[Path, str]:
        return {real: buffer.text for real, buffer in self.buffers.items()}

    async def _place(self, buffer: Buffer) -> None:
        try:
            main = await asyncio.get_running_loop().run_in_executor(
                self._thread, main_document, buffer.path, self._texts()
            )
        except Exception:
            # Checking it reports the error.
            main = buffer.path
        buffer.is_placed = True
        buffer.paper = self.papers.setdefault(real_path(main), Paper(main)) if main else None
        if (paper := buffer.paper) and (real := real_path(buffer.path)) not in paper.footprint:
            self._outdate(paper)
            paper.place = Cursor(real, 0, 0)
        self._drop_unused()
        self._tell()

    async def _check(self, paper: Paper) -> None:
        loop, texts, place, checker = asyncio.get_running_loop(), self._texts(), paper.place, paper.revisions.checker
        stale = self._stale = checker.cancelled = Event()
        footprint = paper.footprint = Footprint()

        def show(update: Callable[..., None], *news: Any) -> None:
            if not stale.is_set():
                update(*news)
                self._tell()

        def handed_over(update: Callable[..., None]) -> Callable[..., None]:
            def hand_over(*news: Any) -> None:
                if stale.is_set():
                    raise Cancelled
                loop.call_soon_threadsafe(show, update, *news)

            return hand_over

        def work() -> Result | str:
            main = shortest(paper.main)
            try:
                options, jobs = options_for(main, texts, footprint)
                checker.jobs = self._jobs or jobs or cores()
                listener = Listener(handed_over(paper.annotations.begin), handed_over(paper.annotations.add))
                return paper.revisions.check(main, options, place, listener)
            except Cancelled:
                return ""
            except Exception as error:
                return describe(error, main)

        self._running = paper
        self._display.started(paper)
        outcome = await loop.run_in_executor(self._thread, work)
        self._running = None
        if not stale.is_set():
            self._conclude(paper, outcome)
        self._display.stopped(paper)
        self._tell()

    def _conclude(self, paper: Paper, outcome: Result | str) -> None:
        """Files may have left the paper, or joined it."""
        main = real_path(paper.main)
        if isinstance(outcome, str):
            paper.error = outcome
            paper.annotations.pages.clear()
            if main in self.buffers or os.path.exists(main):
                return
        else:
            paper.result = outcome
            paper.annotations.finish(outcome)
        for real, buffer in self.buffers.items():
            if buffer.paper is paper and real not in paper.footprint:
                buffer.paper, buffer.is_placed = None, False
            elif real in paper.footprint and _may_join(buffer):
                buffer.paper = paper
        self._drop_unused()

    def _drop_unused(self) -> None:
        used = {buffer.paper for buffer in self.buffers.values()}
        self.papers = {key: paper for key, paper in self.papers.items() if paper in used}


def _may_join(buffer: Buffer) -> bool:
    return buffer.stands_alone and not is_main(buffer.path, buffer.text)
