import pytest

from plsgd_sym.source.document import Begin, Directive, Document, End, Formula, Heading, Prose
from plsgd_sym.source.load import load_text


class Seen:
    """What a document holds, in forms that are short to compare."""

    def __init__(self, source, name="document.tex"):
        self.document = source if isinstance(source, Document) else load_text(source, name)
        items = self.document.items
        self.formulas = [item for item in items if isinstance(item, Formula)]
        self.tex = [formula.tex.text for formula in self.formulas]
        self.packed = [tex.replace(" ", "") for tex in self.tex]
        self.directives = [item.text.text for item in items if isinstance(item, Directive)]
        self.begins = [item for item in items if isinstance(item, Begin)]
        self.headings = [(item.level, item.title) for item in items if isinstance(item, Heading)]
        self.prose = "".join(
            item.text if isinstance(item, Prose) else "§" * isinstance(item, Formula) for item in items
        )
        self.problems = [(problem.code, problem.severity) for problem in self.document.problems]
        self.outline = " ".join(filter(None, map(_outline, items)))


def _outline(item):
    """Blocks are `kind(` … `)`, with braces where a scope opens or closes; directives are in square brackets."""
    match item:
        case Formula():
            return item.tex.text
        case Directive():
            return f"[{item.text.text}]"
        case Begin():
            return "{" * item.opens_scope + item.kind + "("
        case End():
            return ")" + "}" * item.closes_scope
    return ""


@pytest.fixture(scope="session")
def seen():
    return Seen


@pytest.fixture
def project(tmp_path):
    """Writes files into a fresh folder and gives the path of the first."""

    def write(files):
        paths = [tmp_path / "my paper" / name for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return paths[0]

    return write
