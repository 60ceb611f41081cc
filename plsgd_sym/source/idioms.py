"""Low-level TeX that is common in the bodies of macros, put as an author would write it in a formula."""

import re
from collections.abc import Iterator

from plsgd_sym.source.document import Mapped
from plsgd_sym.source.view import View

_IDIOM = re.compile(
    r"""
      \\(?:m?kern|[mh]skip)\s*[-+]?\s*[\d.]+\s*(?:mu|pt|em|ex)
    | \\bgroup(?=\s*\\left) | \\aftergroup\s*\\egroup
    | ^\\(?:[mh]box|text\w*)\s*\{\s*(?:\\[a-zA-Z]+\s*)?\$(?P<whole>[^$]+)\$\s*\}[\s.,]*$
    | \\(?:[mh]box|text)\s*\{\s*\\boldmath\s*\{?\$(?P<bold>[^$]+)\$
    """,
    re.VERBOSE,
)


def without_idioms(tex: Mapped) -> Mapped:
    changes = list(_changes(tex.text))
    return View.of_mapped(tex).replaced(changes).as_mapped() if changes else tex


def _changes(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _IDIOM.finditer(text):
        if match["whole"] and "boldmath" not in match[0]:
            # A formula that is set as text only to change its size.
            yield match.start(), match.start("whole"), ""
            yield match.end("whole"), match.end(), ""
        elif match["whole"]:
            yield match.start(), match.start("whole"), r"\boldsymbol{"
            yield match.end("whole"), match.end(), "}"
        elif match["bold"] is None:
            yield *match.span(), " "
        else:
            braces = "{" * text.count("{", match.start(), match.start("bold"))
            yield match.start(), match.start("bold"), r"\boldsymbol" + braces
            yield match.end("bold"), match.end(), ""
