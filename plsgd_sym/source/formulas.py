"""Collecting one formula from a stream of tokens."""

import re
from dataclasses import dataclass, field

from plsgd_sym.source.document import Formula, Mapped
from plsgd_sym.source.expander import Expander
from plsgd_sym.source.idioms import without_idioms
from plsgd_sym.source.macros import Definitions
from plsgd_sym.source.overlays import last_slide
from plsgd_sym.source.stream import Stream
from plsgd_sym.source.view import COMMENT, PARAGRAPH, SPACE, Token, View, text_of

_DISPLAYS = "equation|align|alignat|flalign|xalignat|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq"
_INNER = "aligned|alignedat|gathered|split|multlined"
MATHS_ENVIRONMENT = rf"(?:{_DISPLAYS}|{_INNER}|math)\*?"
_WITH_COLUMNS = re.compile("alignat|alignedat|IEEEeqnarray|empheq")
_WRAPPED = re.compile(rf"\\begin\s*\{{({MATHS_ENVIRONMENT})\}}")
_TEXT_COMMAND = re.compile(r"\\(?:text\w*|[mhf]box|tag|(?:short)?intertext|parbox|footnote|emph)")
_NEVER_IN_MATHS = frozenset((r"\item", r"\section", r"\subsection", r"\chapter", r"\["))
_ARITY = {
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\nicefrac", r"\binom", r"\overset", r"\stackrel"), 2),
    **dict.fromkeys((r"\sqrt", r"\hat", r"\bar", r"\tilde", r"\widehat", r"\widetilde", r"\overline", r"\bm"), 1),
}
_LABEL = re.compile(r"\\(?:label|tag\*?)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
REFERENCE = r"\\(?:eqref|[cC]ref|labelcref|[aA]utoref|[vV]ref|ref|@cites)"
_CITATION = re.compile(REFERENCE + r"\*?\s*\{([^{}]*)\}|\\(?:text|overset|stackrel)\s*\{[^{}]*?\((\d[\d.]*)\)")
# How far past a blank line the end of a display is looked for.
_LOOKAHEAD = 5_000


def is_maths(environment: str) -> bool:
    return re.fullmatch(MATHS_ENVIRONMENT, environment) is not None


@dataclass
class Collected:
    tokens: list[Token] = field(default_factory=list)
    # Comments that may hold directives, each with the number of tokens before it.
    comments: list[tuple[Token, int]] = field(default_factory=list)
    closed: bool = False
    # Where it ends in the view, closing delimiter included.
    end: int = 0
    fault: str = ""


def collect(expander: Expander, closer: str) -> Collected:
    r"""Reads up to `closer`: `$`, `$$`, `\]`, `\)`, the name of an environment, or nothing for all that is left."""
    stream, found = expander.stream, Collected(end=expander.stream.reach)
    tokens = found.tokens
    # For each open brace: whether it is in text, where `$` starts a formula within the formula, and what is owed.
    groups: list[tuple[bool, int]] = []
    # The arguments that a command such as \frac still has to take.
    owed = 0
    environments = 0
    was_in_maths, expander.in_maths = expander.in_maths, True
    while token := _next(expander, owed):
        text = token.text
        in_text = bool(groups) and groups[-1][0]
        if text not in (SPACE, COMMENT):
            owed = max(0, owed - (len(text) if text.isalnum() else 1))
        if text == COMMENT:
            found.comments.append((token, len(tokens)))
            continue
        if text == "{":
            groups.append((in_text or _follows_text_command(tokens), owed))
            owed = 0
        elif text == "}":
            owed = groups.pop()[1] if groups else 0
        elif text == PARAGRAPH:
            if closer and not _closes_later(expander.view.text, token.end, closer):
                stream.push([token])
                break
            token = token._replace(text=SPACE)
        elif closer and not in_text and text in ("$", r"\]", r"\)"):
            if closer == "$$" and text == "$" and stream.peek(skip_spaces=False) == "$":
                token, text = stream.take() or token, "$$"
            if text == closer:
                found.closed, found.end = True, max(found.end, token.end)
                break
        elif text in (r"\begin", r"\end"):
            name = stream.argument() or []
            written = [token, *_braced(name, token)]
            macro = expander.table.macros.get(f"{text[1:]} {text_of(name)}")
            if macro and not is_maths(text_of(name)):
                expander.expand(macro, token._replace(end=max(token.end, stream.reach)))
                (expander.table.enter_group if text == r"\begin" else expander.table.leave_group)()
                continue
            if text == r"\end" and text_of(name) == closer and (not environments or closer not in _INNER.split("|")):
                found.closed, found.end = True, max(token.end, stream.reach)
                break
            if closer and text == r"\end" and not environments:
                stream.push(written)
                break
            environments += 1 if text == r"\begin" else -1
            tokens += written
            found.end = max(found.end, written[-1].end)
            continue
        elif closer and text in _NEVER_IN_MATHS and not in_text:
            stream.push([token])
            break
        elif text == r"\ensuremath":
            stream.push(stream.argument() or [])
            continue
        elif text in _ARITY:
            owed = _ARITY[text]
        tokens.append(token)
        found.end = max(found.end, token.end)
    expander.in_maths = was_in_maths
    if fault := expander.take_fault():
        found.fault, culprit = fault
        tokens.append(culprit)
    return found


def collect_all(view: View, table: Definitions, tokens: list[Token] | None = None) -> Collected:
    """The whole view, or just these tokens of it, expanded as in a formula."""
    return collect(Expander(view, table, tokens), "")


def _next(expander: Expander, owed: int) -> Token | None:
    r"""In `\frac1\m`, all that `\m` stands for is the denominator, so it gets braces."""
    stream = expander.stream
    if owed and expander.is_plain_macro(stream.peek(skip_spaces=False)) and (call := stream.take()):
        stream.push(_braced([call], call))
    return expander.next()


def _follows_text_command(tokens: list[Token]) -> bool:
    before = [token.text for token in tokens[-2:] if token.text not in (SPACE, "*")]
    return bool(before and _TEXT_COMMAND.fullmatch(before[-1]))


def _braced(tokens: list[Token], owner: Token) -> list[Token]:
    first, last = (tokens[0], tokens[-1]) if tokens else (owner, owner)
    return [Token("{", first.start, first.end, 1), *tokens, Token("}", last.start, last.end, 1)]


def _closes_later(text: str, start: int, closer: str) -> bool:
    """Whether a display goes on after a blank line, which TeX forbids but previews and drafts allow."""
    if closer in ("$", "$$", r"\)"):
        return False
    opening, closing = (r"\[", closer) if closer == r"\]" else (rf"\begin{{{closer}}}", rf"\end{{{closer}}}")
    end = text.find(closing, start, start + _LOOKAHEAD)
    return end >= 0 and opening not in text[start:end]


def make_formula(view: View, found: Collected, whole: View, display: bool, environment: str = "") -> Formula | None:
    """The formula whose tokens are in `view` and which `whole` shows with its delimiters. Nothing if it is empty."""
    tokens = _stripped(last_slide(found.tokens))
    if environment:
        tokens = _without_options(tokens, environment)
    tex = view.mapped(tokens)
    wrapped = _WRAPPED.match(tex.text)
    ends = [index for index, token in enumerate(tokens) if token.text == r"\end"]
    if wrapped and ends and tex.text.find(closing := rf"\end{{{wrapped[1]}}}") == len(tex.text) - len(closing):
        environment, display = wrapped[1], True
        stream = Stream(tokens[1 : ends[-1]])
        stream.argument()
        tex = view.mapped(_without_options(stream.rest(), environment))
    tex = without_idioms(tex)
    labels, cites = labels_in(tex), cited_in(tex)
    if found.fault:
        # Half-done expansion would repeat or lose relation signs, so it is shown as it was written.
        start, end = min((token.start for token in tokens), default=0), max((token.end for token in tokens), default=0)
        tex = view.mapped([Token(view.text[start:end], start, end)] if tokens else [])
    if not tex.text:
        return None
    return Formula(tex, whole.extent, display, environment, labels, cites, found.fault)


def labels_in(tex: Mapped) -> tuple[str, ...]:
    return tuple(label.strip(" $()") for label in _LABEL.findall(tex.text))


def cited_in(tex: Mapped) -> tuple[str, ...]:
    listed = (keys or number for keys, number in _CITATION.findall(tex.text))
    return tuple(key.strip() for keys in listed for key in dict.fromkeys([*keys.split(","), keys]))


def _without_options(tokens: list[Token], environment: str) -> list[Token]:
    stream = Stream(tokens)
    if environment == "empheq" or text_of(tokens[:3]) in ("[t]", "[b]", "[c]"):
        stream.optional()
    if _WITH_COLUMNS.search(environment):
        stream.argument()
    return _stripped(stream.rest())


def _stripped(tokens: list[Token]) -> list[Token]:
    kept = [index for index, token in enumerate(tokens) if token.text != SPACE]
    return tokens[kept[0] : kept[-1] + 1] if kept else []
