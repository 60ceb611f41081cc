"""Decides which files a run of reports writes, and under names that no file of the author's has."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path

from plsgd_sym.errors import InputError
from plsgd_sym.files import Write, existing, require_inside, write_all
from plsgd_sym.render.reports import render
from plsgd_sym.render.reports.build import build
from plsgd_sym.render.reports.engines import TypesettingError, latex_pdf, typst_pdf
from plsgd_sym.render.reports.escape import NO_GLYPH
from plsgd_sym.render.reports.seal import is_intact, sealed
from plsgd_sym.render.reports.unsealed import KEPT_IN, is_unsealed_report
from plsgd_sym.render.reports.view import ReportView
from plsgd_sym.render.script.build import script
from plsgd_sym.result import Result
from plsgd_sym.source.files import project_root, real_path


def write_reports(
    results: Sequence[Result],
    directory: Path,
    formats: Sequence[str],
    engine: str,
    roots: Collection[Path] = (),
    tell: Callable[[str], None] = lambda _: None,
) -> list[Path]:
    """Returns the reports; the pictures of a `.tex` report go in a folder beside it. `roots` widen the project."""
    folder = _Folder(directory, {*roots, *(project_root(Path(result.path)) for result in results)})
    taken = _source_names(results, directory)
    reports: list[Path] = []
    writes: list[Write] = []
    for result in results:
        # The script needs none of the searches and pictures of a view.
        view = build(result) if set(formats) != {"sympy"} else None
        for name in _candidates(Path(result.path).stem):
            if name.casefold() in taken:
                continue
            if not (obstacle := folder.obstacle(view, name, formats)):
                break
            tell(f"{obstacle} is left as it is: plsgd did not write it, or it has been edited since")
        taken.add(name.casefold())
        try:
            contents = _files(view, name, formats, engine) if view else {}
        except OSError as error:
            raise InputError(f"{directory}: cannot write the report: {error.strerror or error}") from error
        if "sympy" in formats:
            contents[f"{name}.py"] = script(result).encode()
        writes += [write for file, content in contents.items() for write in folder.writes(file, sealed(content))]
        reports += [directory / f"{name}.{'py' if kind == 'sympy' else kind}" for kind in formats]
    write_all(writes)
    if any(write.path.is_relative_to(directory / KEPT_IN) for write in writes):
        tell(f"the reports of plsgd 0.1.0 that were replaced are in {directory / KEPT_IN}, in case you had edited them")
    return reports


class _Folder:
    """The output folder, and what may be replaced in it."""

    def __init__(self, path: Path, projects: Collection[Path]) -> None:
        if os.path.lexists(path) and not os.path.isdir(path):
            raise InputError(f"{path}: cannot write the report: this is not a folder")
        require_inside(path, path, projects)
        self.path = path
        self.projects = projects

    def obstacle(self, view: ReportView | None, name: str, formats: Sequence[str]) -> Path | None:
        """A file that keeps a report from having this name."""
        files = [f"{name}.tex", f"{name}.html"]
        # Beside a `.tex` report, a PDF is what its reader has made of it.
        if "pdf" in formats or not os.path.lexists(self.path / files[0]):
            files.append(f"{name}.pdf")
        # A module of the author's may have the document's name, and is in the way of a script alone.
        if "sympy" in formats:
            files.append(f"{name}.py")
        if "tex" in formats and view and view.pictures:
            figures = _figure_folder(name)
            if os.path.lexists(self.path / figures) and not self._is_folder_of_ours(self.path / figures):
                return self.path / figures
            files += [render.picture_file(figures, picture) for picture in view.pictures]
        return next((self.path / file for file in files if not self._is_free(file)), None)

    def writes(self, file: str, content: bytes) -> list[Write]:
        """Raises `InputError` unless the place is free, or holds a report."""
        path = self.path / file
        old = self._look(path)
        write = Write(path, content, old)
        if old is None or is_intact(old):
            return [write]
        copy = self.path / KEPT_IN / file
        if not is_unsealed_report(old) or (kept := self._look(copy)) not in (None, old):
            raise InputError(f"{path}: not a report as plsgd wrote it, so it is not replaced")
        return [Write(copy, old, kept), write]

    def _look(self, path: Path) -> bytes | None:
        require_inside(path, self.path, self.projects)
        return existing(path)

    def _is_free(self, file: str) -> bool:
        try:
            # What is wrong with a place where there is nothing, no other name will mend.
            return not os.path.lexists(self.path / file) or bool(self.writes(file, b""))
        except InputError:
            return False

    def _is_folder_of_ours(self, path: Path) -> bool:
        try:
            require_inside(path, self.path, self.projects)
        except InputError:
            return False
        return os.path.isdir(path)


def _files(view: ReportView, name: str, formats: Sequence[str], engine: str) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    if "tex" in formats:
        text, figures = render.latex(view, _figure_folder(name))
        files |= {f"{name}.tex": text.encode(), **figures}
    if "html" in formats:
        files[f"{name}.html"] = render.html(view).encode()
    if "pdf" in formats:
        files[f"{name}.pdf"] = _pdf(view, engine)
    return files


def _pdf(view: ReportView, engine: str) -> bytes:
    if engine == "latex":
        return latex_pdf(*render.latex(view))
    if engine == "auto" and shutil.which("latexmk"):
        text, figures = render.latex(view)
        # Typst can draw on the system's fonts for what pdfLaTeX lacks, and serves where TeX is only half installed.
        if NO_GLYPH + "{" not in text:
            try:
                return latex_pdf(text, figures)
            except TypesettingError:
                pass
    return typst_pdf(*render.typst(view))


def _figure_folder(name: str) -> str:
    """Safe in `\\includegraphics`, and different for different names."""
    safe = re.sub("[^A-Za-z0-9_-]", lambda match: f"+{ord(match[0]):x}", name)
    if len(safe) > 200:
        safe = f"{safe[:180]}-{sha256(safe.encode()).hexdigest()[:16]}"
    return f"{safe}-figures"


def _source_names(results: Sequence[Result], directory: Path) -> set[str]:
    """Beside `paper.md`, `paper.pdf` is the author's too."""
    sources = {path for result in results for path in (Path(result.path), *result.reading.document.paths)}
    sources |= set(map(real_path, sources))
    return {path.stem.casefold() for path in sources if real_path(path.parent) == real_path(directory)}


def _candidates(stem: str) -> Iterator[str]:
    yield stem
    yield f"{stem}-report"
    yield from (f"{stem}-report-{n}" for n in count(2))
