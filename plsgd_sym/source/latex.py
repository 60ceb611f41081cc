"""The structure of a LaTeX file: text, formulas, environments and includes."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.source.blocks import kind_of_name, kind_of_title
from plsgd_sym.source.document import Formula
from plsgd_sym.source.dollars import odd_one_out
from plsgd_sym.source.expander import Expander
from plsgd_sym.source.formulas import REFERENCE, Collected, collect, collect_all, is_maths, make_formula
from plsgd_sym.source.lexer import is_verbatim, tokenize
from plsgd_sym.source.loader import Loader
from plsgd_sym.source.view import COMMENT, PARAGRAPH, SPACE, Token, View, text_of
from plsgd_sym.terms.span import Span

_HEADINGS = {
    r"\part": 0,
    r"\chapter": 0,
    r"\section": 1,
    r"\subsection": 2,
    r"\subsubsection": 3,
    r"\paragraph": 4,
    r"\frametitle": 5,
}
_CLOSERS = {"$": "$", "$$": "$$", r"\[": r"\]", r"\(": r"\)"}
_INCLUDES = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls", r"\LoadClass": ".cls"}
# Commands whose first arguments are not part of the text, with the number of those.
_SILENT = {
    "\\" + name: count
    for count, names in enumerate(
        (
            "noindent centering",
            "cite citep citet citealp parencite textcite includegraphics vspace hspace color textcolor colorbox author "
            "date index bibliography bibliographystyle pagestyle thispagestyle todo hypersetup tikzset lstset pageref "
            "theoremstyle usetheme pgfplotsset lstinputlisting verbatiminput bibitem phantom sout texttt",
            "setlength addtolength inputminted",
            "definecolor addcontentsline",
        )
    )
    for name in names.split()
}
_PICTURES = ("tikzpicture", "pgfpicture", "picture", "pspicture", "tikzcd", "thebibliography")
_TABLE = re.compile(r"\w*tabular\S*|\w*tblr|longtable|(?:long)?tabu", re.IGNORECASE)
_WITH_ARGUMENT = ("tabular", "minipage", "column", "subfigure", "multicols")
_ACCENTS = {"\\'": "\u0301", "\\`": "\u0300", '\\"': "\u0308", "\\^": "\u0302", "\\~": "\u0303"}
_CHARACTERS = {
    **dict.fromkeys(("~", "\\ ", "\\\\", "\\,", "\\;", r"\quad", r"\qquad", r"\newline"), SPACE),
    **{"\\" + character: character for character in "%&#_$"},
    r"\L": "Ł",
    r"\l": "ł",
    r"\ss": "ß",
    r"\o": "ø",
    r"\dots": "…",
    r"\ldots": "…",
    r"\par": PARAGRAPH,
    "&": PARAGRAPH,
}
_BEGIN_DOCUMENT = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
_PREAMBLE = re.compile(r"^[^%\n]*\\(?:document(?:class|style)|begin\s*\{document\})", re.MULTILINE)
_MAIN_DOCUMENT = re.compile(r"% ?!TeX root ?=([^\r\n]+)|\\documentclass\[([^\]]+)\]\{subfiles\}", re.IGNORECASE)
_FRAME = re.compile(r"frame(?!d)\w*")
_REFERENCE = re.compile(REFERENCE)
_PSEUDOCODE = {
    **dict.fromkeys(("state", "statex", ";"), "do"),
    **dict.fromkeys(("endfor", "endwhile", "repeat", "caption"), ""),
    "return": "return",
    **dict.fromkeys(("require", "input", "kwin", "kwdata"), "input"),
    **dict.fromkeys(("for", "forall", "foreach"), "for"),
    **dict.fromkeys(("if", "eif", "uif"), "if"),
    **dict.fromkeys(("elsif", "elseif"), "else if"),
    **dict.fromkeys(("while", "until", "ensure", "kwout"), "until"),
    **dict.fromkeys(("comment", "tcp", "tcc"), "comment"),
    "else": "else",
    "endif": "end if",
}
_MATHS_ONLY = frozenset((r"\le", r"\leq", r"\ge", r"\geq", r"\leqslant", r"\geqslant", r"\frac", r"\nabla", r"\sum"))
_TEXT_ENVIRONMENTS = ("document", "abstract", "itemize", "enumerate", "center", "figure", "table", "tabular", "frame")
_DELIMITER = re.compile(r"\$|\\[\[(]|\\begin\s*\{(?!\w*matrix|cases|array)|%")
_BARE_MATHS = re.compile(r"\\[lg]eq?(?![a-z])|&\s*=|\^[^\n]*=|=[^\n]*\^")
_LONGEST_UNKNOWN = 20_000
# Stands for a `$` that nothing closes.
_STRAY = "$ "
_ENDS_STRAY = ("", PARAGRAPH, COMMENT, r"\begin", r"\end", r"\item", *_CLOSERS)


def named_main(text: str) -> re.Match[str] | None:
    """`% !TEX root = NAME` in its first group, or the option of the class `subfiles` in its second."""
    return _MAIN_DOCUMENT.search(text, 0, 2000)


def has_preamble(text: str) -> bool:
    return _PREAMBLE.search(text) is not None


class LatexReader:
    def __init__(self, loader: Loader, view: View) -> None:
        self.loader = loader
        self.builder = loader.builder
        self.table = loader.builder.table
        self.view = view
        self.expander = Expander(view, self.table, _with_strays_marked(view.text, tokenize(view.text)))
        self.stream = self.expander.stream
        # The \documentclass of this file, until its \begin{document}.
        self.document_class: Span | None = None
        self._open_tables = 0

    def read(self) -> None:
        # A chapter that names its main document has the definitions of that document's preamble.
        if self.view.file is self.loader.main and (root := named_main(self.view.text)):
            self.loader.include((root[1] or root[2]).strip(), ("", ".tex"), self.view.span(*root.span()), package=True)
        while token := self.expander.next():
            self._report_fault()
            text = token.text
            self.stream.reach = token.end
            if text == COMMENT:
                self.loader.comment(self.view.slice(token.start, token.end))
            elif text in _CLOSERS:
                double = text == "$" and self.stream.peek(skip_spaces=False) == "$" and self.stream.take()
                opener = "$$" if double else text
                self._formula(token, opener, collect(self.expander, _CLOSERS[opener]))
            elif text == _STRAY:
                self._stray(token)
            elif text in _CHARACTERS:
                self._words(_CHARACTERS[text], token)
                if text == "\\\\":
                    self.stream.optional()
            elif token.is_command:
                self._command(token)
            elif text not in ("{", "}") and not self.builder.in_preamble:
                self.builder.words(self.view, token)
        self._report_fault()
        if self.document_class and self.builder.in_preamble and not self.loader.in_package:
            self.builder.in_preamble = False
            message = r"`\begin{document}` is never reached, so no formula is read"
            self.loader.report("unbalanced", "warning", message, self.document_class)

    def _report_fault(self) -> None:
        if fault := self.expander.take_fault():
            message, token = fault
            self.loader.report("macro", "warning", message, self.view.span(token.start, token.end))

    def _span(self, first: Token) -> Span:
        return self.view.span(first.start, max(first.end, self.stream.reach))

    def _words(self, text: str, token: Token) -> None:
        if not self.builder.in_preamble:
            self.builder.words(self.view, Token(text, token.start, max(token.end, self.stream.reach), 1))

    def _formula(self, first: Token, opener: str, found: Collected, environment: str = "") -> None:
        whole = self.view.slice(first.start, max(found.end, first.end))
        display = opener not in ("$", r"\(") and environment != "math"
        if not found.closed and not found.fault:
            found.fault = f"this `{opener}` is never closed"
            if not self.builder.in_preamble:
                self.loader.report("unbalanced", "error", found.fault, self.view.span(first.start, first.end))
        formula = None if self.builder.in_preamble else make_formula(self.view, found, whole, display, environment)
        if formula and self._open_tables > 0:
            formula = replace(formula, is_in_table=True)
        self.loader.formula(formula, self.view, found)

    def _stray(self, dollar: Token) -> None:
        tokens = []
        while self.stream.peek(skip_spaces=False) not in _ENDS_STRAY:
            tokens += [token] if (token := self.stream.take()) else []
        self._formula(dollar, "$", Collected(tokens, end=self.stream.reach))

    def _ensured_maths(self, token: Token) -> None:
        found = collect_all(self.view, self.table, self.stream.argument() or [])
        found.closed, found.end = True, self.stream.reach
        self._formula(token, "$", found)

    def _command(self, token: Token) -> None:
        command, stream = token.text, self.stream
        if command == r"\begin":
            self._begin(token, stream.name())
        elif command == r"\end":
            self._end(token, stream.name())
        elif command == r"\ensuremath":
            self._ensured_maths(token)
        elif command in _HEADINGS and not self.builder.in_preamble:
            if not stream.accept("*"):
                self.table.counters.step(command[1:])
            stream.between("<", ">")
            stream.optional()
            title, cites = self._title(stream.argument())
            self.builder.heading(_HEADINGS[command], title, self._span(token), cites)
        elif command in (r"\appendix", r"\appendices"):
            self.table.counters.start_appendix()
        elif command in self.builder.restatable:
            stream.accept("*")
            self.builder.restate(command, self._span(token))
        elif command[1:].lower() in _PSEUDOCODE and self.builder.is_in("algorithm"):
            self._pseudocode(token)
        elif command in _MATHS_ONLY and not self.builder.in_preamble and not self.loader.in_package:
            self._outside_maths(token)
        elif command == r"\title":
            stream.optional()
            title, _ = self._title(stream.argument())
            self.builder.title = self.builder.title or title
        elif command == r"\label":
            stream.optional()
            self.builder.label(self._expanded(stream.argument()))
        elif _REFERENCE.fullmatch(command):
            stream.accept("*")
            labels = [label.strip() for label in self._expanded(stream.argument()).split(",")]
            self.builder.cite(labels)
            if command != r"\@cites":
                self._words(f"({', '.join(labels)})", token)
        elif command in _INCLUDES or command in _PACKAGES:
            self._include(token)
        elif command == r"\endinput" and self.expander.is_certain:
            stream.rest()
        elif command == r"\item":
            self._words(PARAGRAPH, token)
            stream.between("<", ">")
            stream.push(stream.optional() or [])
        elif command == r"\footnote":
            # It is an aside. One of words alone says nothing that is used.
            stream.optional()
            note = stream.argument() or []
            if any(x.text in _CLOSERS or x.is_command for x in note):
                stream.push([token._replace(text=" ("), *_as_one_sentence(note), token._replace(text=")")])
        elif command in _ACCENTS:
            self._words(unicodedata.normalize("NFC", stream.name().lstrip("\\") + _ACCENTS[command]), token)
        elif command in _SILENT:
            for _ in range(_SILENT[command]):
                stream.accept("*")
                while stream.optional() is not None:
                    pass
                stream.argument()
        elif stream.peek(skip_spaces=False) == "<":
            stream.between("<", ">")

    def _pseudocode(self, token: Token) -> None:
        """As plain sentences. In algorithm2e a branch is an argument, and has no command to end it."""
        word, stream = _PSEUDOCODE[token.text[1:].lower()], self.stream
        self._words(f"{PARAGRAPH}{word} ", token)
        if word == "comment":
            stream.accept("*")
            stream.optional()
        if word.split(" ")[-1] in ("if", "for", "until", "comment") and word != "end if" and stream.peek() == "{":
            pushed = [*(stream.argument() or []), token._replace(text=r"\State")]
            for closer in (r"\Else", r"\EndIf")[token.text != r"\eIf" :] if word.endswith("if") else ():
                if stream.peek() == "{" and "algorithmic" not in self.builder.open_keys():
                    pushed += [*(stream.argument() or []), token._replace(text=closer)]
            stream.push(pushed)

    def _outside_maths(self, token: Token) -> None:
        """Once for each line."""
        span = self._span(token)
        if not any(other.span.file is span.file and other.span.line == span.line for other in self.builder.lost[-1:]):
            cause = "this stands outside any formula; if a macro or an environment opens one here, define it"
            tex = self.view.slice(token.start, token.end).as_mapped()
            self.builder.lost.append(Formula(tex, span, display=False, fault=cause, is_lost=True))

    def _holds_bare_maths(self, token: Token, name: str) -> bool:
        """An environment that is not known here is a display if it has a formula in it, and no dollar."""
        start, text = self.stream.reach, self.view.text
        end = text.find(rf"\end{{{name}}}", start, start + _LONGEST_UNKNOWN) if not token.depth else -1
        body = text[start : max(end, start)]
        is_unknown = name not in _TEXT_ENVIRONMENTS and f"begin {name}" not in self.table.macros
        return is_unknown and not _DELIMITER.search(body) and bool(_BARE_MATHS.search(body))

    def _include(self, token: Token) -> None:
        command, stream = token.text, self.stream
        if command in _PACKAGES:
            stream.optional()
            for name in self._expanded(stream.argument()).split(","):
                self.loader.include(name.strip(), (_PACKAGES[command],), self._span(token), package=True)
            if command == r"\documentclass" and _BEGIN_DOCUMENT.search(self.view.text):
                self.builder.in_preamble, self.document_class = True, self._span(token)
            return
        if stream.peek() == "{":
            parts = [self._expanded(stream.argument()) for _ in range(2 if command.endswith("import") else 1)]
        else:
            stream.skip_spaces()
            parts = [""]
            while stream.peek(skip_spaces=False).strip() not in ("", "}", COMMENT) and (piece := stream.take()):
                parts[0] += piece.text
        name = "/".join(part.strip('"').rstrip("/") for part in parts if part)
        self.loader.include(name, (".tex", ""), self._span(token))

    def _begin(self, token: Token, name: str) -> None:
        stream, printed = self.stream, self.table.theorems.get(name)
        if name in _PICTURES or name in self.table.hidden_environments or is_verbatim(name):
            self._skip_environment(token, name)
            return
        if is_maths(name) or (printed is None and not kind_of_name(name) and self._holds_bare_maths(token, name)):
            self._formula(token, rf"\begin{{{name}}}", collect(self.expander, name), name)
            return
        if name in ("appendix", "appendices"):
            self.table.counters.start_appendix()
        if name == "document":
            if self.loader.in_package:
                stream.rest()
            self.builder.in_preamble = False
            return
        self.table.enter_group()
        self._open_tables += bool(_TABLE.fullmatch(name))
        stream.between("<", ">")
        macro = self.table.macros.get(f"begin {name}")
        kind = kind_of_name(name) if printed is None else kind_of_title(printed) or kind_of_name(name) or "theorem"
        if macro and not kind and not _FRAME.fullmatch(name):
            self.expander.expand(macro, token._replace(end=max(token.end, stream.reach)))
            return
        title, cites = self._title(stream.optional())
        title, inner = "" if kind == "algorithm" else title, name
        if name == "restatable":
            inner, command = stream.name(), stream.name()
            kind = kind_of_title(self.table.theorems.get(inner, "")) or kind_of_name(inner) or "theorem"
            self.builder.restatable["\\" + command] = len(self.builder.entries)
        elif name.endswith("block") or (kind and macro and any(p.kind == "required" for p in macro.parameters)):
            title, cites = self._title(stream.argument())
            kind = kind or kind_of_title(title)
        elif name in _WITH_ARGUMENT:
            stream.argument()
        if kind and not self.builder.in_preamble:
            if macro and any(piece.text in self.table.theorems for piece in macro.body):
                self.table.counters.lose_count()
            number = self.table.counters.step(inner, self.table.macros)
            self.builder.begin(kind, name, self._span(token), title, cites, number)
        elif _FRAME.fullmatch(name) and not self.builder.in_preamble:
            stream.optional()
            if title := self._title(stream.between("{", "}"))[0]:
                self.builder.heading(_HEADINGS[r"\frametitle"], title, self._span(token))
            self._words(PARAGRAPH, token)

    def _end(self, token: Token, name: str) -> None:
        if name == "document":
            self.stream.rest()
            return
        if self.builder.open_kind(name):
            # From a macro that wraps the whole block, it stands at the end of the call.
            self.builder.end(name, self._span(token._replace(start=token.end - 1) if token.depth else token))
        elif macro := self.table.macros.get(f"end {name}"):
            self.expander.expand(macro, token._replace(end=max(token.end, self.stream.reach)))
        elif name in ("itemize", "enumerate", "description"):
            self._words(PARAGRAPH, token)
        self._open_tables -= bool(_TABLE.fullmatch(name))
        self.table.leave_group()

    def _skip_environment(self, first: Token, name: str) -> None:
        span = self._span(first)
        while token := self.stream.take():
            if token.text == r"\end" and self.stream.name() == name:
                return
        message = f"this `{name}` environment never ends, so what follows it is not read"
        self.loader.report("unbalanced", "error", message, span)

    def _expanded(self, tokens: list[Token] | None) -> str:
        return text_of(collect_all(self.view, self.table, tokens or []).tokens)

    def _title(self, tokens: list[Token] | None) -> tuple[str, tuple[str, ...]]:
        """Its words, with formulas left as TeX, and the labels that it cites."""
        if not tokens:
            return "", ()
        self.stream.push([token for token in tokens if token.text == COMMENT])
        expanded = Expander(self.view, self.table, tokens)
        pieces: list[str] = []
        cites: list[str] = []
        while token := expanded.next():
            if token.text == "$":
                pieces.append(f"${self.view.mapped(collect(expanded, '$').tokens).text}$")
            elif _REFERENCE.fullmatch(token.text):
                cites.append(expanded.stream.name())
                pieces.append("" if token.text == r"\@cites" else f"({cites[-1]})")
            elif token.text in _ACCENTS:
                pieces.append(expanded.stream.name().lstrip("\\") + _ACCENTS[token.text])
            elif token.text in (r"\label", r"\thanks", r"\footnote") or _SILENT.get(token.text):
                expanded.stream.optional()
                expanded.stream.argument()
            elif token.text == "-" and pieces and pieces[-1] in ("-", "–"):
                pieces[-1] = "–" if pieces[-1] == "-" else "—"
            elif token.text in _CHARACTERS or not (token.is_command or token.text in ("{", "}", COMMENT)):
                pieces.append(_CHARACTERS.get(token.text, token.text))
        return unicodedata.normalize("NFC", SPACE.join("".join(pieces).split())), tuple(cites)


def _as_one_sentence(tokens: list[Token]) -> Iterator[Token]:
    """Its full stops must not end the sentence that it stands in."""
    is_maths = False
    for token in tokens:
        is_maths ^= token.text in ("$", r"\(", r"\)", r"\[", r"\]")
        yield token if is_maths or token.is_command else token._replace(text=re.sub(r"\.(?!\d)", ";", token.text))


def _with_strays_marked(text: str, tokens: list[Token]) -> list[Token]:
    """In a paragraph with an odd number of `$`, marks the one that is most likely alone."""
    dollars: dict[int, int] = {}
    for index, token in enumerate([*tokens, Token(PARAGRAPH, 0, 0)]):
        if token.text == "$":
            dollars[token.start] = index
        elif token.text == PARAGRAPH:
            if len(dollars) % 2:
                singles = [at for at in dollars if at - 1 not in dollars and at + 1 not in dollars]
                if len(singles) % 2:
                    stray = dollars[odd_one_out(text, singles)]
                    tokens[stray] = tokens[stray]._replace(text=_STRAY)
            dollars = {}
    return tokens
