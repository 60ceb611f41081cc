"""The Python API. The checker itself is imported on first use."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from plsgd_sym.frontends import settings
from plsgd_sym.result import Result

if TYPE_CHECKING:
    from plsgd_sym.rates.model import Constants

PathName = str | PathLike[str]


def check(
    path: PathName,
    *,
    context: PathName | None = None,
    macros: PathName | Sequence[PathName] = (),
    root: PathName | None = None,
) -> Result:
    """Proves or refutes each claim of a document, as `plsgd check` does, with the settings nearest to it.

    `context` is read in place of the `NAME.plsgd` beside the document, `macros` names files of macro definitions, and
    includes are followed only inside `root`. Raises `InputError` if the document cannot be used.
    """
    from plsgd_sym.engine.pipeline import check_document

    options = settings.nearest(Path(path).parent).options(
        None if context is None else Path(context),
        [Path(macros)] if isinstance(macros, str | PathLike) else [Path(file) for file in macros],
        None if root is None else Path(root),
    )
    return check_document(Path(path), options)


def constants(document: PathName | Result, *, context: PathName | None = None, tighten: bool = False) -> Constants:
    """The conditions, factors, noise floors and best constants of a document or its result, as `plsgd constants`."""
    from plsgd_sym.rates.derive import derive

    return derive(_checked(document, context), tighten)


def report(
    document: PathName | Result,
    directory: PathName,
    *,
    to: str | Sequence[str] = ("pdf", "tex"),
    engine: Literal["auto", "latex", "typst"] = "auto",
    context: PathName | None = None,
) -> list[Path]:
    """Writes the report of a document or its result, as some of "pdf", "tex", "html" and "sympy"; returns the files.

    Where a file of yours or an edited report has the document's name, the report takes another.
    """
    from plsgd_sym.render.reports.write import write_reports

    kinds = settings.report_kinds(to.split(",") if isinstance(to, str) else to)
    if engine not in settings.ENGINES:
        raise ValueError(f"engine must be one of {', '.join(settings.ENGINES)}, not {engine!r}")
    result = _checked(document, context)
    root = settings.nearest(Path(result.path).parent).root
    return write_reports([result], Path(directory), kinds, engine, [root] if root else [])


def _checked(document: PathName | Result, context: PathName | None) -> Result:
    if not isinstance(document, Result):
        return check(document, context=context)
    if context is not None:
        raise ValueError("a result is already checked: pass `context` to `check`")
    return document
