"""The blocks of a Markdown or text file, in the dialects that mathematics is written in."""

import re
from dataclasses import dataclass
from functools import cached_property

from plsgd_sym.source.blocks import kind_of_name, kind_of_title
from plsgd_sym.source.comments import may_hold_directive
from plsgd_sym.source.formulas import collect_all
from plsgd_sym.source.inline import InlineReader
from plsgd_sym.source.loader import Loader
from plsgd_sym.source.view import PARAGRAPH, View

_LINE_END = re.compile(r"\r\n?")
_QUOTE = re.compile(r"(?:[ \t]*> ?)+")
_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+)[ \t]*\n(?=[\w#\"'-]+[^\n]*[:=])(.*?)\n(?:---|\+\+\+|\.\.\.)[ \t]*$", re.S | re.M
)
_TITLE = re.compile(r"^title *[:=] *[\"']?(.*?)[\"']? *$", re.MULTILINE)
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|def|Declare\w+)\b.*")
_FENCE = re.compile(r"(?P<fence>`{3,}+(?!.*```)|~{3,}|:{3,}|@@)[ \t]*(?P<info>.*)")
_INFO = re.compile(r"\{?\s*(?:prf:|[.#=])?(?P<name>[\w:]*)[^{}\s]*(?:(?P<attributes>[^{}]*)\})?\s*(?P<title>.*)")
_OPTION = re.compile(r"[ \t]*:(?P<key>[\w-]+):(?!`)[ \t]*(?P<value>.*)\n")
_TEXT_DIRECTIVES = re.compile(
    "admonition|note|tip|hint|important|warning|attention|caution|danger|seealso|dropdown|toggle|margin|sidebar|card"
    "|topic|div|solution|criterion|tab|grid|callout|block"
)
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?) +(?P<name>[\w-]+) *\"?(?P<title>[^\"]*)\"?")
_HEADING = re.compile(r"(?P<marks>#{1,6})[ \t]+(?P<title>.*)")
_UNDERLINE = re.compile(r"\n {0,3}(=|-)\1{2,}[ \t]*(?=\n|\Z)")
_RULE = re.compile(r"([-*_])(?: *\1){2,}")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|\[\^\w+\]:)[ \t]+")
_HIDDEN_COMMENT = re.compile(r"\[(?://|comment)\]: *(?:#|<>) *[(\"](.*)[)\"]")
_INCLUDE = re.compile(r"\{\{< *include +\"?([^\"]*?)\"? *>\}\}|\{% *include_relative +(\S+) *%\}")
_ENVIRONMENT = re.compile(r"\\begin\{(?P<name>\w+\*?)\}(?:\[(?P<title>[^\]]*)\])?(?:\\label\{(?P<label>[^{}]*)\})?")
_HTML_BLOCK = re.compile(r"<(/?)(?:div|details|center|table|blockquote|[ou]l|figure)\b")
_RUN_IN = re.compile(
    r"(?P<mark>\*{1,3}|_{1,3}|<(?:b|strong|em|i)>)(?P<marked>[^\W\d_][^*_<\n]{2,120})(?:(?P=mark)|</\w+>)[.:]?"
    r"|(?P<plain>[A-Z]\w+(?: of \w+)?(?: \d[\d.]*?)?(?: \([^()$\n]*\))?)(?:[.:](?!\d)|$)"
)
_VISIBLE = re.compile(r"\S")
_DIGRESSION = re.compile(r"(?:[^$\\\n]|\n(?!\s*\n)){200,2000}(?:\n\s*\n|\Z)")
_END_OF_PROOF = re.compile(r"(?:[∎□■◻]|\\(?:square|blacksquare|Box|qed)\b|Q\.?E\.?D)\W{0,6}$")
# The key of a block that starts with a word such as "Theorem." and has no end mark.
_UNFENCED = "run-in"


@dataclass
class _Container:
    # The line that closes it, or the indentation that its content has.
    fence: str = ""
    indent: int = 0
    key: str = ""


class MarkdownReader:
    def __init__(self, loader: Loader, view: View, is_markdown: bool = True) -> None:
        self.loader = loader
        self.builder = loader.builder
        view = view.replaced((*match.span(), "\n") for match in _LINE_END.finditer(view.text))
        self.view = view.replaced(_quote_marks(view.text))
        self.text = self.view.text
        self.inline = InlineReader(loader, self.view)
        self.is_markdown = is_markdown
        self.containers: list[_Container] = []
        self.html_depth = 0
        self.statement_start = 0
        self.starts_paragraph = True

    def read(self) -> None:
        at = self._front_matter()
        while at < len(self.text):
            stop = self._line(at, self._end_of_line(at))
            end = self._end_of_line(stop)
            while stop < end:
                stop = self.inline.read(stop, end)
                end = self._end_of_line(stop)
            self.inline.words(end, min(end + 1, len(self.text)))
            if _END_OF_PROOF.search(self.text, max(at, end - 30), end):
                self._end_block(_UNFENCED, end)
            at = end + 1
        self.inline.words(max(len(self.text) - 1, 0), len(self.text), PARAGRAPH)

    def _end_of_line(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def _front_matter(self) -> int:
        match = _FRONT_MATTER.match(self.text)
        if not match:
            return 0
        if title := _TITLE.search(match[1]):
            self.builder.title = self.builder.title or title[1]
        for definition in _DEFINITION.finditer(self.text, *match.span(1)):
            collect_all(self.view.slice(*definition.span()), self.builder.table)
        return match.end()

    def _line(self, at: int, end: int) -> int:
        """Deals with what the start of a line means, and returns where its running text starts."""
        raw = self.text[at:end]
        line = raw.strip()
        if not line:
            self.starts_paragraph = True
            return end
        start = at + len(raw) - len(raw.lstrip())
        indent = len(self.text[at:start].expandtabs(4))
        if self.starts_paragraph or _BULLET.match(line):
            while self.containers and indent < self.containers[-1].indent and not self.containers[-1].fence:
                self._end_block(self.containers.pop().key, at)
        margin = self.containers[-1].indent if self.containers else 0
        is_code = self.is_markdown and self.starts_paragraph and indent >= margin + 4 and not self.html_depth
        if is_code and not (line.startswith("<!--") and may_hold_directive(line)):
            return end
        for tag in _HTML_BLOCK.finditer(line):
            self.html_depth = max(0, self.html_depth + (-1 if tag[1] else 1))
        if not _RULE.fullmatch(line) and (bullet := _BULLET.match(line)):
            self.containers.append(_Container(indent=indent + bullet.end()))
            self.inline.words(start, start + bullet.end(), PARAGRAPH)
            start, line, indent = start + bullet.end(), line[bullet.end() :], indent + bullet.end()
        stop = self._block(line, start, end, indent)
        if stop is not None:
            return stop
        if self.starts_paragraph or self.text[max(at - 3, 0) : at].rstrip().endswith((".", "$", "-->")):
            start = self._paragraph(line, start)
        self.starts_paragraph = False
        return start

    def _block(self, line: str, start: int, end: int, indent: int) -> int | None:
        """Where reading goes on, if the line is markup and not running text."""
        span = self.view.span(start, end)
        if line[0] == "%":
            self.loader.comment(self.view.slice(start, end))
            return end
        if match := _HIDDEN_COMMENT.fullmatch(line):
            self.loader.comment(self.view.slice(start + match.start(1), start + match.end(1)))
        elif line.lstrip("#/ ").lower().startswith("plsgd:"):
            message = "a directive must stand in a comment: `<!-- plsgd: … -->`"
            self.loader.report("bad-directive", "error", message, span)
        elif match := _FENCE.fullmatch(line):
            end = self._fence(match["fence"], match["info"], start, end, indent)
        elif match := _ADMONITION.fullmatch(line):
            self._open(_Container(indent=indent + 4), match["name"], match["title"], start, end)
        elif match := _HEADING.fullmatch(line):
            self._heading(len(match["marks"]), match["title"], start, end)
        elif _RULE.fullmatch(line):
            self._end_block(_UNFENCED, start)
        elif match := _INCLUDE.fullmatch(line):
            self.loader.include(match[1] or match[2] or "", ("",), span)
        elif (match := _ENVIRONMENT.match(line)) and (kind := kind_of_name(match["name"])):
            self.builder.begin(kind, match["name"], span, match["title"] or "")
            if match["label"]:
                self.builder.label(match["label"])
            return start + match.end()
        elif self.starts_paragraph and "$" not in line and (match := _UNDERLINE.match(self.text, end)):
            self._heading(1 if match[1] == "=" else 2, line, start, end)
            end = match.end()
        else:
            return None
        self.starts_paragraph = True
        return end

    def _heading(self, level: int, title: str, start: int, end: int) -> None:
        title = re.sub(r"(\$[^$]*\$)|\{[#.][^{}]*\}|\*|<!--.*", r"\1", title).strip(" #")
        if not any(container.fence for container in self.containers):
            self._end_block(_UNFENCED, start)
            self.builder.heading(level, title, self.view.span(start, end))
            if level == 1:
                self.builder.title = self.builder.title or title
        if (comment := self.text.find("<!--", start, end)) >= 0:
            self.inline.read(comment, end)

    def _paragraph(self, line: str, start: int) -> int:
        """A paragraph may start a block with a word such as "Theorem.", or end the statement before it."""
        match = _RUN_IN.match(line)
        title = (match["marked"] or match["plain"]).strip(" .:") if match else ""
        if match and (kind := kind_of_title(title)):
            self._end_block(_UNFENCED, start)
            self.builder.begin(kind, _UNFENCED, self.view.span(start, start + match.end()), title)
            self.statement_start = start + match.end()
            return start if "$" in title else start + match.end()
        in_statement = self.builder.open_kind(_UNFENCED) not in (None, "proof")
        if (
            in_statement
            and self.starts_paragraph
            and line[0].isupper()
            and _VISIBLE.search(self.text, self.statement_start, start)
        ) or (self.builder.open_kind(_UNFENCED) == "proof" and self.starts_paragraph and self._is_digression(start)):
            self._end_block(_UNFENCED, start)
        return start

    def _is_digression(self, start: int) -> bool:
        """Where an author marks the end of no proof, a long paragraph with no formula is past it."""
        return bool(_DIGRESSION.match(self.text, start)) and not self._marks_ends

    @cached_property
    def _marks_ends(self) -> bool:
        return any(_END_OF_PROOF.search(line[-30:]) for line in self.text.split("\n"))

    def _end_block(self, key: str, at: int) -> None:
        if key:
            self.builder.end(key, self.view.span(at, at))

    def _fence(self, fence: str, info: str, start: int, end: int, indent: int) -> int:
        fenced = [container for container in self.containers if container.fence]
        if not info and fenced and fence.startswith(fenced[-1].fence[: 3 if fence[0] == ":" else None]):
            while (container := self.containers.pop()) is not fenced[-1]:
                self._end_block(container.key, start)
            self._end_block(container.key, end)
            return end
        match = _INFO.fullmatch(info)
        name, title = (match["name"], match["title"]) if match else ("", "")
        is_directive = info.startswith("{") and (kind_of_name(name) or _TEXT_DIRECTIVES.match(name))
        if name not in ("math", "code", "include") and (fence[0] in ":@" or is_directive):
            options, body = self._options(end)
            named = re.search(r"(?:name|title)=[\"']([^\"']*)", info)
            classes = [word for word in re.findall(r"[.#]([a-z]+)", info) if kind_of_name(word)]
            self._open(_Container(fence, indent), (*classes, name)[0], named[1] if named else title, start, end)
            identifier = re.search(r"#([\w:-]+)", info)
            if label := options.get("label") or options.get("name") or (identifier and identifier[1]):
                self.builder.label(label)
            return body
        closer = re.compile(rf"\n[ \t]*{fence}{fence[0]}*[ \t]*(?=\n|\Z)").search(self.text, end)
        body_end, stop = closer.span() if closer else (len(self.text), len(self.text))
        if not closer:
            message = "this fence is never closed, so what follows it is not read"
            self.loader.report("unbalanced", "warning", message, self.view.span(start, end))
        if name == "math":
            options, body = self._options(end)
            self.inline.formula(
                start, end - len(title) if title else min(body, body_end), body_end, stop, display=True, rows=True
            )
            if label := options.get("label") or options.get("name"):
                self.builder.label_last_formula(label)
        elif name == "include":
            self.loader.include(title, ("",), self.view.span(start, end))
        elif info in ("{=latex}", "{=tex}"):
            self.inline.read(end, body_end)
        return stop

    def _options(self, end: int) -> tuple[dict[str, str], int]:
        """MyST's `:key: value` lines after a fence, and where they end."""
        options = {}
        while match := _OPTION.match(self.text, end + 1):
            options[match["key"]], end = match["value"].strip(), match.end() - 1
        return options, end

    def _open(self, container: _Container, name: str, title: str, start: int, end: int) -> None:
        title = title.replace("*", "").strip(" []")
        if kind := kind_of_name(name) or kind_of_title(title):
            if self.builder.open_kind(_UNFENCED) != "proof":
                self._end_block(_UNFENCED, start)
            container.key = f"container {len(self.containers)}"
            self.builder.begin(kind, container.key, self.view.span(start, end), title)
        self.containers.append(container)


def _quote_marks(text: str) -> list[tuple[int, int, str]]:
    """The `>` that mark quotations, as changes that remove them. In a formula, any further `>` is a relation."""
    changes = []
    dollars, depth, level = {"$": False, "$$": False}, 0, 0
    for line in re.finditer(r"[^\n]*\n?", text) if ">" in text else ():
        if not line[0].strip():
            dollars, depth = {"$": False, "$$": False}, 0
        marks = _QUOTE.match(line[0])
        if depth <= 0 and not any(dollars.values()):
            level = marks[0].count(">") if marks else 0
        if marks and level:
            kept = marks[0].split(">", level)[-1].removeprefix(" ")
            changes.append((line.start(), line.start() + marks.end() - len(kept), ""))
        for delimiter in re.findall(r"\$\$?|\\begin|\\end|\\.|`{3}\{?math|`{3}", line[0]):
            if delimiter in dollars:
                dollars[delimiter] ^= True
            opens = delimiter in (r"\begin", r"\[", r"\(") or delimiter.endswith("math")
            depth = max(0, depth + opens - (delimiter in (r"\end", r"\]", r"\)", "```")))
    return changes
