"""From a path to a `Document`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType

from plsgd_sym.errors import InputError
from plsgd_sym.options import Options
from plsgd_sym.source.builder import RawDirective
from plsgd_sym.source.context import placed, read_context
from plsgd_sym.source.document import Directive, Document, Formula, Item
from plsgd_sym.source.files import Project, project_root, real_path
from plsgd_sym.source.formulas import collect_all
from plsgd_sym.source.garbled import doubtful_places
from plsgd_sym.source.idioms import without_idioms
from plsgd_sym.source.loader import Loader
from plsgd_sym.source.macros import Definitions
from plsgd_sym.source.scopes import with_scopes
from plsgd_sym.source.view import SPACE, View
from plsgd_sym.terms.span import SourceFile, Span

_PACKAGE_SUFFIXES = (".sty", ".cls")
LATEX_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw", *_PACKAGE_SUFFIXES)
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".myst", ".ipynb")
DOCUMENT_SUFFIXES = tuple(x for x in (*LATEX_SUFFIXES, *MARKDOWN_SUFFIXES) if x not in _PACKAGE_SUFFIXES)
_DEFAULTS = Options()


def load(
    path: Path,
    options: Options = _DEFAULTS,
    overrides: Mapping[str, str] = MappingProxyType({}),
    context_text: str | None = None,
) -> Document:
    """`overrides` maps the path of a `SourceFile` to a text to read in its place. `context_text` is a context file."""
    if path.suffix.lower() == ".plsgd":
        raise InputError(f"{path}: a context file; name the document, and pass this file with --context")
    # The root of an archive's members is the archive.
    if options.root and not options.root.is_dir() and real_path(path) not in options.in_memory:
        raise InputError(f"{options.root}: the root is not a folder")
    project = Project(options.root or project_root(path), options, overrides)
    loader = Loader(project.read(path), project, _read_file)
    with loader.definitions_only():
        for macros in options.macros:
            loader.read(project.read(macros))
    if context_text is not None:
        return _document(loader, SourceFile("draft.plsgd", context_text))
    context = options.context or context_beside(path, project.is_file)
    if context and not options.context and context.is_symlink() and not project.contains(context):
        raise InputError(f"{context}: a link that leads out of the project; pass it with --context to use it")
    return _document(loader, project.read(context) if context else None)


def load_text(text: str, name: str = "document.tex") -> Document:
    """The suffix of `name` gives the format. No file is read."""
    return _document(Loader(SourceFile(name, text), Project(None, _DEFAULTS, {}), _read_file), None)


def context_beside(document: Path, is_file: Callable[[Path], bool] = Path.is_file) -> Path | None:
    """`paper.plsgd`, or else `paper.tex.plsgd`."""
    candidates = (document.with_suffix(".plsgd"), document.with_name(document.name + ".plsgd"))
    return next(filter(is_file, candidates), None)


def _is_latex(file: SourceFile) -> bool:
    suffix = Path(file.path).suffix.lower()
    return suffix in LATEX_SUFFIXES or (suffix not in MARKDOWN_SUFFIXES and r"\begin{document}" in file.text)


def _read_file(loader: Loader, file: SourceFile) -> None:
    suffix = Path(file.path).suffix.lower()
    # What LaTeX inputs is LaTeX, whatever it is called.
    is_latex = _is_latex(file) or (suffix not in MARKDOWN_SUFFIXES and file is not loader.main)
    for span, cause in () if loader.in_package else doubtful_places(file, has_comments=is_latex):
        tex = View.of(file).slice(span.start, span.end).as_mapped()
        loader.builder.lost.append(Formula(tex, span, display=False, fault=cause, is_lost=True))
    if is_latex:
        from plsgd_sym.source.latex import LatexReader

        LatexReader(loader, View.of(file)).read()
        return
    from plsgd_sym.source.markdown import MarkdownReader
    from plsgd_sym.source.notebook import is_notebook, markdown_cells

    for view in markdown_cells(file) if is_notebook(file) else [View.of(file)]:
        MarkdownReader(loader, view, is_markdown=suffix in MARKDOWN_SUFFIXES).read()


def _document(loader: Loader, context: SourceFile | None) -> Document:
    file = loader.main
    lines = read_context(loader, context) if context else []
    loader.read(file)
    builder = loader.builder
    builder.end(None, Span(file, len(file.text), len(file.text)))
    inserted = placed(loader, lines)
    lost: dict[int, list[Formula]] = {}
    for formula in dict.fromkeys(builder.lost):
        lost.setdefault(builder.index_at(formula.span.file.path, formula.span.start), []).append(formula)
    items: list[Item] = []
    cited_by = {}
    for index in range(len(builder.entries) + 1):
        for entry in (*lost.get(index, ()), *inserted.get(index, ()), *builder.entries[index : index + 1]):
            item = _expanded(entry, loader) if isinstance(entry, RawDirective) else entry
            items += [item] if item else []
        if index in builder.cited_by:
            cited_by[len(items) - 1] = builder.cited_by[index]
    items = with_scopes(items, cited_by, _is_latex(file))
    # There it is the bytes, not the author, that left a delimiter without its partner.
    garbled = {(formula.span.file.path, formula.span.line) for formula in builder.lost}
    problems = (p for p in builder.problems if p.code != "unbalanced" or (p.span.file.path, p.span.line) not in garbled)
    is_on_disk = real_path(file.path) not in loader.project.options.in_memory
    return Document(file, tuple(items), tuple(dict.fromkeys(problems)), builder.title, _is_latex(file), is_on_disk)


def _expanded(directive: RawDirective, loader: Loader) -> Directive | None:
    view, final = directive.view, loader.builder.table
    macros = {**final.macros, **directive.macros} if "\\" in view.text else {}
    table = Definitions(macros, work_left=final.work_left)
    found = collect_all(view, table)
    final.work_left = table.work_left
    span = view.extent
    while found.tokens and found.tokens[-1].text == SPACE:
        found.tokens.pop()
    if found.fault or not found.tokens:
        loader.report("bad-directive", "error", found.fault or "this directive is empty", span)
        return None
    for comment, _ in found.comments:
        message = "only one directive fits on a line"
        loader.report("bad-directive", "error", message, view.span(comment.start, comment.end))
    return Directive(without_idioms(view.mapped(found.tokens)), span)
