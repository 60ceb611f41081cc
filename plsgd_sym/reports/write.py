"""Writes reports: all of a run's files or none, and never over an author's own."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from plsgd_sym.errors import InputError
from plsgd_sym.reports import render
from plsgd_sym.reports.build import build
from plsgd_sym.reports.engines import TypesettingError, latex_pdf, typst_pdf
from plsgd_sym.reports.escape import NO_GLYPH
from plsgd_sym.reports.view import View
from plsgd_sym.result import Result

# Near the top of every text file that we write.
SIGNATURE = b"Written by plsgd report"


def write_report(result: Result, directory: Path, formats: Sequence[str], engine: str) -> list[Path]:
    return write_reports([result], directory, formats, engine)


def write_reports(results: Sequence[Result], directory: Path, formats: Sequence[str], engine: str) -> list[Path]:
    """Returns the reports; the pictures of a `.tex` report go in a folder beside it."""
    try:
        names = _names(results, directory)
        files: dict[str, bytes] = {}
        for result, name in zip(results, names, strict=True):
            files |= _files(build(result), name, formats, engine)
        _publish(files, directory)
    except OSError as error:
        raise InputError(f"{directory}: cannot write the report: {error.strerror or error}") from error
    return [directory / f"{name}.{suffix}" for name in names for suffix in formats]


def _files(view: View, name: str, formats: Sequence[str], engine: str) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    if "tex" in formats:
        text, figures = render.latex(view, _figure_folder(name))
        files |= {f"{name}.tex": text.encode(), **figures}
    if "html" in formats:
        files[f"{name}.html"] = render.html(view).encode()
    if "pdf" in formats:
        files[f"{name}.pdf"] = _pdf(view, engine)
    return files


def _pdf(view: View, engine: str) -> bytes:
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
    return re.sub("[^A-Za-z0-9_-]", lambda match: f"+{ord(match[0]):x}", name)[:200] + "-figures"


def _names(results: Sequence[Result], directory: Path) -> list[str]:
    sources = {Path(result.path) for result in results}
    sources |= {Path(item.span.file.path) for result in results for item in result.reading.document.items}
    # Beside `paper.md`, `paper.pdf` is the author's too.
    sources |= set(map(Path.resolve, sources))
    taken = {path.stem.casefold() for path in sources if path.parent.resolve() == directory.resolve()}
    names = []
    for result in results:
        candidates = _candidates(Path(result.path).stem)
        names.append(next(n for n in candidates if n.casefold() not in taken and not _is_authors(directory, n)))
        taken.add(names[-1].casefold())
    return names


def _candidates(stem: str) -> Iterator[str]:
    yield stem
    yield f"{stem}-report"
    yield from (f"{stem}-report-{n}" for n in count(2))


def _is_authors(directory: Path, name: str) -> bool:
    paths = (directory / f"{name}.{suffix}" for suffix in ("tex", "html"))
    return any(path.exists() and not (path.is_file() and SIGNATURE in path.read_bytes()[:200]) for path in paths)


def _publish(files: dict[str, bytes], directory: Path) -> None:
    """Everything is on the disk before the first file takes the place of an earlier one."""
    for name in files:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        if (directory / name).is_dir():
            raise InputError(f"{directory / name}: cannot write the report: a folder has this name")
    with TemporaryDirectory(prefix=".plsgd-", dir=directory) as staging:
        staged = {name: Path(staging, str(n)) for n, name in enumerate(files)}
        for name, path in staged.items():
            path.write_bytes(files[name])
        for name, path in staged.items():
            os.replace(path, directory / name)
