"""Running Markdown text: formulas, code spans, comments and references."""

import re
from dataclasses import replace
from html import unescape

from plsgd_sym.source.definitions import DEFINERS
from plsgd_sym.source.dollars import has_maths_signs, has_prose, odd_one_out
from plsgd_sym.source.formulas import MATHS_ENVIRONMENT, collect_all, make_formula
from plsgd_sym.source.loader import Loader
from plsgd_sym.source.view import Token, View

_TAGS = "a|b|i|u|p|em|strong|span|div|br|hr|img|center|details|summary|su[bp]|[uo]l|li|h[1-6]|t[rdh]|table|fig\\w+|font"
_MARKUP = re.compile(
    rf"""
      (?P<comment><!--)
    | (?P<tex_comment>%[ \t]*(?i:plsgd)[^\n]*)
    | (?P<raw><(?P<element>pre|code|script|style)\b[^<>]*>|\{{%-?\s*(?P<liquid>comment|highlight)\b[^%]*%\}})
    | (?P<role>(?:\{{(?P<myst>[\w:]{{1,20}})\}}|:(?P<rst>\w{{1,20}}):)`(?P<target>[^`\n]*)`)
    | (?P<github>\$`(?P<quoted>[^`]+)`\$)
    | (?P<code>`+)
    | (?P<reference>\\(?:eq|c|auto)?ref\{{(?P<a>[^{{}}]*)\}}|\\?@ref\((?P<b>[^()]*)\)
        |(?<!\w)@(?P<c>(?:eq|thm|lem|prp|cor|def)[-:][\w:-]*\w)|\]\(\#(?P<d>[\w:-]+)\))
    | (?P<opener>\$\$?|\\\\?[(\[]|\\begin\{{(?P<environment>{MATHS_ENVIRONMENT})\}})
    | (?P<end>\\end\{{(?P<ended>\w+\*?)\}})
    | (?P<definition>\\[A-Za-z]+)
    | (?P<escape>\\[^\w\s]|\\_|&\#?\w{{1,8}};)
    | (?P<silent>\]\([^()\n]*\)|</?(?:{_TAGS})\b[^<>$]*>|https?://[^\s$]+|\{{%[^%\n]*%\}}|\{{[:\#.][^{{}}\n]*\}}
        |\*+|(?<!\w)_+|_+(?!\w)|!?\[|\]|[\u00ad\u200b\ufeff])
    """,
    re.VERBOSE,
)
_BREAK = re.compile(r"\n[^\S\n]*(?:\n|```|~~~|:::|\#{1,6} )")
_INLINE_BODY = re.compile(r"(?:\\(?:text\w*|mbox|tag)\{[^{}]*\}|\\.|[^$\\])*+", re.DOTALL)
_DOLLAR = re.compile(r"`[^`]*`|<!--(?:(?!<!--).)*?-->|\\.|(\$\$?)", re.DOTALL)
# An amount, with no sign of mathematics before the next `$`, which does not look like the end of a formula.
_PRICE = re.compile(
    r"\$\d[\d,.]*+[kKMB]?(?![\w$])(?![^$\n]*(?:[\^_=<>≤≥]|\\[A-Za-z|]))(?![^$\n]*[^\s$(\\-]\$(?!\d))(?! \$(?!\d))"
)
_LABEL_AFTER = re.compile(r"[ \t]*(?:\{\s*\#([\w:.-]+)[^{}\n]*\}|\(([\w:.-]+)\)(?=[ \t]*(?:\n|\Z)))")
_BOOKDOWN_LABEL = re.compile(r"\(\\#([\w:-]+)\)")
# What authors type to get TeX past Markdown.
_ESCAPED = re.compile(r"\\{3,4}(?![A-Za-z|{}])|\\\\|\\[_*<>]|&(?:lt|gt|amp|nbsp);|<br\s*/?>|\(\\#[\w:-]+\)")
_DOUBLED = re.compile(r"\\\\(?=[{}|,;!]|[A-Za-z]{3}|(?:[lg]e|[mn]u|[px]i|in|to|ln)\b)")
_UNDOUBLED = re.compile(r"(?<!\\)\\[A-Za-z]|&")
_BLANK_LINES = re.compile(r"(?<=\S)[ \t]*\n[ \t]*\n\s*+(?=\S)")
_LOOKAHEAD = 20_000


class InlineReader:
    def __init__(self, loader: Loader, view: View) -> None:
        self.loader = loader
        self.view = view
        self.text = view.text
        # The end of the paragraph that was last looked at, and the `$` and `$$` in it that nothing closes.
        self._paragraph_end = -1
        self._strays: list[int] | None = None

    def read(self, start: int, end: int) -> int:
        """Reads up to `end`, or further if a formula or a comment runs on. Returns where it stopped."""
        while match := _MARKUP.search(self.text, start, end):
            self.words(start, match.start())
            start = self._markup(match)
            if start > end:
                return start
        self.words(start, end)
        return end

    def words(self, start: int, end: int, text: str | None = None) -> None:
        if start < end and text != "":
            self.loader.builder.words(self.view, Token(text or self.text[start:end], start, end))

    def _markup(self, match: re.Match[str]) -> int:
        start, end = match.span()
        match match.lastgroup:
            case "comment":
                end = self._past("-->", match)
                self.loader.comment(self.view.slice(start, end))
            case "tex_comment":
                self.loader.comment(self.view.slice(start, end))
            case "end":
                self.loader.builder.end(match["ended"], self.view.span(start, end))
            case "raw":
                if "math/tex" in match[0]:
                    stop = self._past("</script>", match)
                    self.formula(start, end, max(end, stop - len("</script>")), stop, "display" in match[0])
                    return stop
                return self._past(f"</{match['element']}>" if match["element"] else f"end{match['liquid']}", match)
            case "role":
                self._role(match["myst"] or match["rst"], match)
            case "github":
                self.formula(start, *match.span("quoted"), end, display=False)
            case "code":
                closer = re.compile(f"(?<!`){match[0]}(?!`)").search(self.text, end, self._end_of_paragraph(end))
                return closer.end() if closer else end
            case "reference":
                self._cite(match["a"] or match["b"] or match["c"] or match["d"] or "", match)
            case "opener":
                return self._opened(match)
            case "definition" if match[0] in DEFINERS:
                return self._definition(start)
            case "escape":
                self.words(start, end, unescape(match[0]) if match[0][0] == "&" else match[0][1])
        return end

    def _past(self, closer: str, opener: re.Match[str]) -> int:
        found = self.text.find(closer, opener.end())
        if found >= 0:
            return found + len(closer)
        message = f"this `{opener[0]}` is never closed, so what follows it is not read"
        self.loader.report("unbalanced", "warning", message, self.view.span(*opener.span()))
        return len(self.text)

    def _role(self, role: str, match: re.Match[str]) -> None:
        if role == "math":
            self.formula(match.start(), *match.span("target"), match.end(), display=False)
        elif role == "eqlabel":
            self.loader.builder.label_last_formula(match["target"])
        elif role == "eq" or role.endswith("ref"):
            self._cite(match["target"].rpartition("<")[2].rstrip(">"), match)

    def _cite(self, label: str, match: re.Match[str]) -> None:
        self.loader.builder.cite([label])
        self.words(*match.span(), f"({label})")

    def _definition(self, start: int) -> int:
        """Pandoc reads definitions that stand outside any formula."""
        depth, end = 0, self._end_of_paragraph(start)
        for brace in re.compile(r"\\.|[{}\n]").finditer(self.text, start, end):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if brace[0] == "\n" and depth <= 0:
                end = brace.start()
                break
        collect_all(self.view.slice(start, end), self.loader.builder.table)
        return end

    def _end_of_paragraph(self, start: int) -> int:
        if start > self._paragraph_end:
            found = _BREAK.search(self.text, start)
            self._paragraph_end, self._strays = found.start() if found else len(self.text), None
        return self._paragraph_end

    def _opened(self, match: re.Match[str]) -> int:
        opener, (start, body) = match[0], match.span()
        limit = self._end_of_paragraph(start)
        if opener == "$":
            return self._dollar(start, limit)
        environment = match["environment"]
        closer = rf"\end{{{environment}}}" if environment else opener.replace("(", ")").replace("[", "]")
        spans_paragraphs = environment or opener == "$$"
        end = self.text.find(closer, body, body + _LOOKAHEAD if spans_paragraphs else min(limit, body + _LOOKAHEAD))
        if opener == "$$" and end < limit and self._is_stray(start, limit):
            return self._unclosed(start, body, limit if end < 0 else end)
        if end > limit and not self._runs_on(opener, body, limit, end):
            end = -1
        if closer[-1] in ")]" and (end < 0 or (closer[-1] == "]" and not has_maths_signs(self.text[body:end]))):
            # Markdown's way to write a plain bracket.
            self.words(start, body, opener[-1])
            return body
        if end < 0:
            return self._unclosed(start, body, limit)
        after = end + len(closer)
        if environment:
            self.formula(start, start, after, after, display=True)
        else:
            self.formula(start, body, end, after, closer[-1] == "]" or (opener == "$$" and self._alone(start, after)))
        if opener == "$$" and (label := _LABEL_AFTER.match(self.text, after)):
            self.loader.builder.label_last_formula(label[1] or label[2])
            return label.end()
        return after

    def _alone(self, start: int, end: int) -> bool:
        """kramdown writes `$$` around inline formulas too, and tells them from displays by what else is on the line."""
        before = self.text[max(0, start - 200) : start].rpartition("\n")[2]
        after = self.text[end : end + 200].partition("\n")[0]
        return "\n" in self.text[start:end] or not (before.strip() or re.match(r"[\s.,]*[^\s.,({]", after))

    def _dollar(self, start: int, limit: int) -> int:
        if self._is_price(start, limit):
            self.words(start, start + 1)
            return start + 1
        body = _INLINE_BODY.match(self.text, start + 1, limit)
        end = body.end() if body else limit
        if not self._is_stray(start, limit) and self.text[end : end + 1] == "$":
            self.formula(start, start + 1, end, end + 1, display=False)
            return end + 1
        if has_maths_signs(self.text[start:end]):
            return self._unclosed(start, start + 1, end)
        self.words(start, start + 1)
        return start + 1

    def _is_stray(self, start: int, limit: int) -> bool:
        if self._strays is None:
            dollars: dict[str, list[int]] = {"$": [], "$$": []}
            for match in _DOLLAR.finditer(self.text, start, limit):
                at = match.start()
                if match[1] == "$$" and len(dollars["$"]) % 2 and not self.text[at - 1].isspace():
                    # In `$a$$b$` one formula ends and the next begins.
                    dollars["$"] += at, at + 1
                elif match[1] == "$$" or (match[1] and len(dollars["$$"]) % 2 == 0 and not self._is_price(at, limit)):
                    dollars[match[1]].append(at)
            self._strays = [odd_one_out(self.text, at, len(mark)) for mark, at in dollars.items() if len(at) % 2]
        return start in self._strays

    def _is_price(self, start: int, limit: int) -> bool:
        return _PRICE.match(self.text, start, min(limit, start + 500)) is not None

    def _runs_on(self, opener: str, body: int, limit: int, end: int) -> bool:
        """Whether a display goes on past a blank line at `limit`, to be closed at `end`."""
        if has_prose(self.text[limit:end]) or opener in self.text[body:end]:
            return False
        following = _BREAK.search(self.text, end, end + _LOOKAHEAD)
        return (
            opener != "$$" or self.text.count("$$", end, following.start() if following else end + _LOOKAHEAD) % 2 == 1
        )

    def _unclosed(self, start: int, body: int, end: int) -> int:
        fault = f"this `{self.text[start:body]}` is never closed"
        self.loader.report("unbalanced", "warning", fault, self.view.span(start, body))
        self.formula(start, body, end, end, body - start > 1, fault)
        return max(end, body)

    def formula(
        self, start: int, body: int, body_end: int, end: int, display: bool, fault: str = "", rows: bool = False
    ) -> None:
        """With `rows`, as in a `math` fence, a blank line separates two equations."""
        view = self.view.slice(body, body_end)
        if rows and r"\begin" not in view.text:
            view = view.replaced((*gap.span(), r" \\ ") for gap in _BLANK_LINES.finditer(view.text))
        labels = _BOOKDOWN_LABEL.findall(view.text)
        view = view.replaced((*match.span(), _unescaped(match[0])) for match in _ESCAPED.finditer(view.text))
        # Doubled backslashes, unless they can be the ends of rows.
        if not _UNDOUBLED.search(view.text) or not (display or re.search(r"\\begin|\\substack", view.text)):
            view = view.replaced((*match.span(), "\\") for match in _DOUBLED.finditer(view.text))
        found = collect_all(view, self.loader.builder.table)
        found.fault = fault or found.fault
        formula = make_formula(view, found, self.view.slice(start, end), display)
        if formula and (reference := re.fullmatch(r"\(?\\(?:eq)?ref\{([^{}]*)\}\)?", formula.tex.text)):
            self.loader.builder.cite([reference[1]])
            self.words(start, end, f"({reference[1]})")
            return
        if formula and self.text[max(0, start - _LOOKAHEAD) : start].rpartition("\n")[2].lstrip().startswith("|"):
            formula = replace(formula, is_in_table=True)
        self.loader.formula(formula, view, found)
        for label in labels:
            self.loader.builder.label_last_formula(label)


def _unescaped(text: str) -> str:
    if text.startswith("\\\\"):
        return "\\\\"
    return text[1] if text[0] == "\\" else unescape(text) if text[0] == "&" else " "
