"""TeX to atoms: commands take their arguments and scripts find their bases. Brackets are matched later.

Braces that belong to no command only change the look, so they are dropped: a formula is read as it is typeset.
"""

import re
from dataclasses import replace

from plsgd_sym.notation import spellings as sp
from plsgd_sym.notation.letters import COMBINING, name_atom, number_atom, restyled, typed_letter, word_atom
from plsgd_sym.notation.tokens import MAX_LENGTH, MAX_NESTING, SEPARATORS, Kind, Scripted, Unreadable
from plsgd_sym.notation.words import MATHS, classify, is_keyword
from plsgd_sym.terms.names import ACCENTS, Letter, core

# What is stacked on a brace is its label.
_BRACED = re.compile(r"[\s{]*\\(?:under|over)brace")
_TOKEN = re.compile(
    r"\s*(\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?(?:e-[0-9]+)?|(?<![\w})\]])\.[0-9]+|\.\.\.|<=>|[:<>=]=|=[:>]|\S)",
    re.DOTALL,
)
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_ENVIRONMENT = re.compile(r"\s*\{\s*([A-Za-z]+)\*?\s*\}")
# After a nabla: a step as its subscript, and then a transpose or the end of a term, where no function can follow.
_NAMES_A_GRADIENT = re.compile(
    r"\s*_\s*(?:[kts]|\\tau|\{\s*(?:[kts]|\\tau)\s*(?:[+-]\s*1\s*)?\})\s*(?:\^\s*\{?\s*(?:\\top|\\intercal|T)\b"
    r"(?!\s*\}?\s*[fFgh](?:_\w)?\s*\()|[,.=:+\-)\]|&}]|$|\\[\\|]|\\(?:right|rangle|rVert|cdot|q?quad|[bB]ig+r|le|in\b|"
    r"triangleq|coloneqq)|\\nabla\s*_\s*\{?[kts]\}?\s*\^)"
)
_OPTION = re.compile(r"\s*\[\s*(?:[tcb]|-?[0-9.]+\s*[a-z]{2}|-?[0-9.]*\\[a-z]+(?:skip|amount|jot))\s*\]")
_MEASURE = re.compile(r"\s*(?:-?[0-9.]+\s*[a-z]{2}|\[[^\]]*\])?")
_WEAKENS_A_SIGN = re.compile(r"[?!dD]|law|dist(?:ribution)?|wh?p")
_WEAKER_RELATION = "a relation that is sought, or holds only in some sense"
_WORD = re.compile(r"(?:[A-Za-z]|\\[,;! ])+")


def lex(text: str, start: int = 0, end: int | None = None) -> list[Scripted]:
    """Raises `Unreadable` only past a limit; any other fault becomes an atom, and so stays local."""
    end = len(text) if end is None else end
    if end - start > MAX_LENGTH:
        raise Unreadable(f"this formula is longer than the limit of {MAX_LENGTH:,} characters", start, start + 1)
    return _Lexer(text, start, end).sequence(start, end)


class _Lexer:
    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.position, self.end, self.depth = text, start, end, 0
        # In a script every word is a label, even `next` or `in`.
        self.is_in_script = False
        self.closers: dict[int, int] = {}
        opened: list[int] = []
        for match in _BRACES.finditer(text, start, end):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                self.closers[opened.pop()] = match.start()

    def sequence(self, start: int, end: int) -> list[Scripted]:
        outer, self.position, self.end = (self.position, self.end), start, end
        self._descend(start)
        atoms: list[Scripted] = []
        # Where the atoms of the latest token begin: a script after a brace group may belong to all of it.
        latest, spaced = 0, False
        while match := self._next():
            token, at = match[1], match.start(1)
            if token in "^_" or token in "'′’″" or token in sp.SUPERSCRIPTS or token in sp.SUBSCRIPTS:
                self._script(atoms, latest, token, at)
            elif token in sp.SPACES:
                spaced = True
            else:
                before = len(atoms)
                self._token(atoms, token, at)
                if len(atoms) > before:
                    latest, atoms[before].spaced, spaced = before, spaced, False
        self.position, self.end = outer
        self.depth -= 1
        return _with_over(atoms)

    def _descend(self, at: int) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable(f"this formula is nested deeper than the limit of {MAX_NESTING}", at - 1, at)

    def _next(self) -> re.Match[str] | None:
        if match := _TOKEN.match(self.text, self.position, self.end):
            self.position = match.end()
        return match

    def _raw_argument(self) -> tuple[int, int]:
        """Where the next argument lies, without its braces."""
        match = self._next()
        if match and match[1] == "*":
            match = self._next()
        if not match:
            return self.position, self.position
        if (closer := self.closers.get(match.start(1))) is not None and closer < self.end:
            self.position = closer + 1
            return match.end(), closer
        return match.span(1)

    def _argument(self, may_be_sign: bool = False) -> list[Scripted]:
        match = self._next()
        while match and (match[1] in sp.IGNORED or match[1] in sp.SPACES):
            match = self._next()
        if match and not may_be_sign and sp.TOKENS.get(match[1], (None,))[0] in (Kind.RELATION, Kind.ROW, Kind.GAP):
            # Left where it is, the sign still makes a claim, and so the fault is reported.
            self.position = match.start()
            match = None
        if not match:
            return [Scripted(Kind.BAD, "an argument is missing", self.position - 1, self.position)]
        token, at = match[1], match.start(1)
        if token == "{" and self.closers.get(at, self.end) < self.end:
            self.position = self.closers[at] + 1
            return self.sequence(at + 1, self.closers[at])
        if token[0] != "\\":
            token, self.position = token[0], at + 1
        atoms: list[Scripted] = []
        self._descend(at)
        self._token(atoms, token, at)
        self.depth -= 1
        return atoms

    def _token(self, atoms: list[Scripted], token: str, at: int) -> None:
        if sp.TOKENS.get(token) == (Kind.WORD, "nabla") and _NAMES_A_GRADIENT.match(self.text, self.position, self.end):
            atoms.append(name_atom(Letter(r"\nabla"), at, self.position))
        elif token in sp.TOKENS:
            kind, value = sp.TOKENS[token]
            side = {"\\l": 1, "\\r": -1}.get(token[:2], 0) if kind is Kind.BAR else 0
            atoms.append(Scripted(kind, value, at, self.position, side=side, spelt=token))
            if (sign := "".join(x.value for x in atoms[-2:])) in (":=", "=:") and len(atoms[-1].value) == 1:
                atoms[-2:] = [Scripted(Kind.RELATION, sign, atoms[-2].start, self.position, spelt=sign)]
            if kind is Kind.ROW and (option := _OPTION.match(self.text, self.position, self.end)):
                self.position = option.end()
        elif token in sp.LETTERS or (token.isascii() and token.isalpha()):
            atoms.append(name_atom(Letter(sp.LETTERS.get(token, token)), at, self.position))
        elif token[0] in "0123456789.":
            atoms.append(number_atom(token, at))
        elif token == "{" and self.closers.get(at, self.end) < self.end:
            self.position = at
            atoms += self._covering(self._argument(), at)
        elif token in "{}":
            atoms.append(Scripted(Kind.BAD, "unbalanced", at, self.position))
        elif token in sp.IGNORED:
            return
        elif token[0] == "\\":
            self._command(atoms, token, at)
        else:
            self._unicode(atoms, token, at)

    def _covering(self, atoms: list[Scripted], at: int) -> list[Scripted]:
        """The atoms, stretched over the command and braces around them."""
        if atoms:
            atoms[0].start, atoms[-1].end = at, self.position
        return atoms

    def _command(self, atoms: list[Scripted], token: str, at: int) -> None:
        if token in sp.SIZES:
            self._delimiter(atoms, token, at)
        elif token in sp.FRACTIONS or token in sp.BINOMIALS:
            top, bottom = self._argument(), self._argument()
            if token in sp.BINOMIALS:
                atoms.append(_binomial(top, bottom, at, self.position))
            else:
                atoms.append(Scripted(Kind.FRACTION, "", at, self.position, body=top, second=bottom))
        elif token in sp.WRAPPERS:
            self._wrapped(atoms, sp.WRAPPERS[token], at)
        elif token in sp.FONT_SWITCHES:
            start, self.position = self.position, self.end
            atoms += self._covering(self._styled(sp.FONT_SWITCHES[token], start, self.end), at)
        elif token in sp.TEXTS or token in sp.REMARKS:
            self._words(atoms, token, at)
        elif token in sp.BOXES:
            for _ in range(sp.BOXES[token]):
                self._raw_argument()
        elif token in sp.IGNORED_WITH_ARGUMENT:
            self._raw_argument()
        elif token in sp.BLACKBOARD:
            atoms.append(name_atom(Letter(sp.BLACKBOARD[token], ("mathbb",)), at, self.position))
        elif token == r"\sqrt":
            self._root(atoms, at)
        elif token in (r"\begin", r"\end"):
            self._environment(atoms, token, at)
        else:
            self._annotated(atoms, token, at)

    def _annotated(self, atoms: list[Scripted], token: str, at: int) -> None:
        if token in (r"\underbrace", r"\overbrace", r"\underbracket", r"\overbracket"):
            inner = self._argument()
            while (match := _TOKEN.match(self.text, self.position, self.end)) and match[1] in "^_":
                self.position = match.end()
                self._raw_argument()
            atoms += inner
        elif token in (r"\overset", r"\stackrel", r"\underset"):
            start, end = self._raw_argument()
            inner, note = (
                self._covering(self._argument(may_be_sign=True), at),
                re.sub(r"\\[a-z]+|[\s{}.]", "", self.text[start:end]),
            )
            if _BRACED.match(self.text, end + 1):
                pass
            elif inner and inner[-1].kind is Kind.WORD:
                setattr(inner[-1], "sub" if token == r"\underset" else "sup", self.sequence(start, end))
            elif len(inner) != 1 or inner[0].kind not in (Kind.RELATION, Kind.IMPLIES, Kind.IFF):
                parts = [*self.sequence(start, end), *inner]
                inner = [Scripted(Kind.OPAQUE, "a stacked symbol", at, self.position, body=parts)]
            elif inner[0].value == "=" and (
                note.lower() == "def" or self.text[start:end].strip() in (r"\Delta", r"\triangle", r"\cdot")
            ):
                inner[0].value = ":="
            elif inner[0].kind is Kind.RELATION and _WEAKENS_A_SIGN.fullmatch(note):
                inner[0].value = _WEAKER_RELATION
            atoms += inner
        elif token == r"\not":
            inner = self._argument(may_be_sign=True)
            value = {"=": "!=", "in": "a relation between sets"}.get(inner[0].value) if inner else None
            atoms.append(Scripted(Kind.RELATION, value or "a negated relation", at, self.position))
        elif token == r"\substack":
            atoms += (replace(x, kind=Kind.COMMA, value=",") if x.kind is Kind.ROW else x for x in self._argument())
        elif token in sp.WITH_ARGUMENT:
            start, _ = self._raw_argument()
            atoms.append(Scripted(*sp.WITH_ARGUMENT[token], at, self.position, spelt=self.text[start : self.position]))
        elif token in sp.IGNORED_WITH_MEASURE and (measure := _MEASURE.match(self.text, self.position, self.end)):
            self.position = measure.end()
        else:
            letter = Letter(token[1:], ("mathrm",)) if len(token) > 2 else None
            atoms.append(Scripted(Kind.BAD, f"`{token}` is not defined", at, self.position, letter))

    def _delimiter(self, atoms: list[Scripted], size: str, at: int) -> None:
        position = self.position
        if not (match := self._next()) or match[1] == ".":
            return
        token = {"<": r"\langle", ">": r"\rangle"}.get(match[1][0], match[1])
        if token not in sp.TOKENS:
            self.position = position
            return
        self.position = match.start(1) + (1 if match[1][0] in "<>" else len(token))
        self._token(atoms, token, at)
        if atoms[-1].kind is Kind.BAR:
            atoms[-1].side = (
                1 if size.endswith(("left", "gl")) else -1 if size.endswith(("right", "gr")) else atoms[-1].side
            )

    def _root(self, atoms: list[Scripted], at: int) -> None:
        degree: list[Scripted] = []
        if self.text.startswith("[", self.position) and (closer := self.text.find("]", self.position, self.end)) > 0:
            degree, self.position = self.sequence(self.position + 1, closer), closer + 1
        body = self._argument()
        atoms.append(Scripted(Kind.ROOT, "", at, self.position, body=body, second=degree))

    def _wrapped(self, atoms: list[Scripted], wrapper: str, at: int) -> None:
        position = self.position
        start, end = self._raw_argument()
        if self.position == end:
            self.position = position
            inner = restyled(self._argument(), wrapper)
        else:
            inner = self._styled(wrapper, start, end)
        atoms += self._covering(inner, at)

    def _styled(self, wrapper: str, start: int, end: int) -> list[Scripted]:
        content = self.text[start:end].strip()
        word = re.sub(r"\\.", "", content) if _WORD.fullmatch(content) else ""
        if wrapper not in ACCENTS and len(word) > 1:
            if self._is_keyword(word):
                return [Scripted(*classify(word), start, end)]
            if word.lower() in sp.NAMED_OPERATORS or wrapper not in ("mathbf", "boldsymbol"):
                return [word_atom(word, start, end)]
        if (
            wrapper == "mathrm"
            and re.fullmatch(r"(?:[A-Za-z]+(?:[.~-]|\\?\s)+)+[A-Za-z]*", content)
            and len(content) > 2
        ):
            return [Scripted(*classify(content), start, end)]
        return restyled(self.sequence(start, end), wrapper)

    def _is_keyword(self, word: str) -> bool:
        return not self.is_in_script and is_keyword(word)

    def _words(self, atoms: list[Scripted], token: str, at: int) -> None:
        start, end = self._raw_argument()
        content = self.text[start:end]
        if token in sp.TEXTS and re.fullmatch("[A-Za-z]+|[0-9]+", content) and not self._is_keyword(content):
            if content.isdigit():
                atoms += self._covering([number_atom(content, start)], at)
            elif len(content) == 1 and token == r"\textbf":
                atoms.append(name_atom(Letter(content, ("mathbf",)), at, self.position))
            else:
                atoms.append(word_atom(content, at, self.position))
            return
        kind, value = classify(content)
        # A remark's brackets may open in the text and close in the mathematics, or the other way round.
        unclosed = content.count("(") - content.count(")") if token in sp.TEXTS else 0
        if unclosed > 0:
            atoms.append(Scripted(Kind.OPEN, "(", at, at + 1, side=1))
        if token.endswith("intertext"):
            atoms.append(Scripted(Kind.ROW, "", at, self.position))
        elif (
            token in sp.TEXTS
            and not re.search(r"[^\s{}]", re.sub(r"\\[A-Za-z]+", "", MATHS.sub("", content)))
            and _is_whole_row(atoms)
        ):
            # A box that only sets the size of its formula.
            atoms += (
                x
                for maths in MATHS.finditer(self.text, start, end)
                for x in self.sequence(*maths.span(maths.lastindex or 1))
            )
        elif token in sp.REMARKS and kind is not Kind.GUARD:
            atoms.append(Scripted(Kind.COMMENT, "", at, self.position))
        else:
            atoms.append(Scripted(kind, value, at, self.position))
            for number, maths in enumerate(MATHS.finditer(self.text, start, end) if kind is not Kind.COMMENT else ()):
                atoms += [Scripted(Kind.AND, "", maths.start(), maths.start() + 1)] * bool(number)
                atoms += self.sequence(*maths.span(maths.lastindex or 1))
        if unclosed < 0:
            atoms.append(Scripted(Kind.CLOSE, "(", self.position - 1, self.position, side=-1))

    def _environment(self, atoms: list[Scripted], token: str, at: int) -> None:
        if not (match := _ENVIRONMENT.match(self.text, self.position, self.end)):
            atoms.append(Scripted(Kind.BAD, f"`{token}` names no environment", at, self.position))
            return
        name, self.position = match[1], match.end()
        if token == r"\end":
            return
        braced = bool(atoms) and atoms[-1].is_(Kind.OPEN, "{")
        at = atoms.pop().start if braced else at
        is_system = not atoms or atoms[-1].kind in SEPARATORS
        if (name in sp.ALIGNMENTS and not braced) or (is_system and "matrix" not in name):
            if option := _OPTION.match(self.text, self.position, self.end):
                self.position = option.end()
            if name in sp.TABLES:
                self._raw_argument()
            return
        closer = re.compile(rf"\\end\s*\{{\s*{name}\*?\s*\}}").search(self.text, self.position, self.end)
        rows = self.sequence(self._after_columns(name), closer.start() if closer else self.end)
        self.position = closer.end() if closer else self.end
        if braced or "cases" in name:
            atoms.append(Scripted(Kind.OPAQUE, "a distinction of cases", at, self.position, body=rows, second=rows))
        elif name.lower() == "vmatrix":
            mark = Scripted(Kind.WORD, name, at, at, spelt=r"\det" if name.islower() else r"\mathrm{norm}")
            atoms.append(Scripted(Kind.OPAQUE, "a matrix between bars", at, self.position, body=[mark, *rows]))
        else:
            atoms.append(Scripted(Kind.OPAQUE, "a block matrix", at, self.position, body=rows))

    def _after_columns(self, environment: str) -> int:
        if environment in sp.TABLES:
            self._raw_argument()
        return self.position

    def _unicode(self, atoms: list[Scripted], character: str, at: int) -> None:
        if character in COMBINING and atoms:
            atoms[-1:] = self._covering(restyled(atoms[-1:], COMBINING[character]), atoms[-1].start)
            return
        if character == "√":
            body = self._parenthesised()
            atoms.append(Scripted(Kind.ROOT, "", at, self.position, body=body))
            return
        atoms += typed_letter(character, at)

    def _parenthesised(self) -> list[Scripted]:
        """What follows a root sign typed as a character: round brackets, a whole number or one token."""
        match = _TOKEN.match(self.text, self.position, self.end)
        if match and match[1].isdigit() and match[1].isascii():
            self.position = match.end()
            return [number_atom(match[1], match.start(1))]
        depth = 0
        for position in range(match.start(1), self.end) if match and match[1] == "(" else ():
            depth += {"(": 1, ")": -1}.get(self.text[position], 0)
            if not depth:
                start, self.position = self.position, position + 1
                return self.sequence(start, self.position)
        return self._argument()

    def _script(self, atoms: list[Scripted], latest: int, token: str, at: int) -> None:
        raised = token != "_" and token not in sp.SUBSCRIPTS
        primes, script = 0, []
        if token in "^_":
            outer, self.is_in_script = self.is_in_script, True
            script, self.is_in_script = self._argument(), outer
            while raised and primes < len(script) and script[primes].is_(Kind.OPERATOR, "prime"):
                primes += 1
            script = script[primes:]
        elif token in "'′’″":
            primes = 1 + (token == "″")
        else:
            table, self.position = sp.SUPERSCRIPTS if raised else sp.SUBSCRIPTS, at
            while self.position < self.end and self.text[self.position] in table:
                self.position += 1
            small = "".join(table[character] for character in self.text[at : self.position])
            for match in re.finditer(r"[0-9]+|.", small):
                end, self.position = self.position, at + match.end()
                self._token(script, match[0], at + match.start())
                self.position = end
        if not atoms or atoms[-1].kind in SEPARATORS or atoms[-1].kind in (Kind.OPEN, Kind.OPERATOR):
            # A relation sign that is set low, to have a mark above it.
            is_sign = len(script) == 1 and script[0].kind is Kind.RELATION
            atoms += (
                self._covering(script, at)
                if is_sign
                else [Scripted(Kind.OPAQUE, "a script with no base", at, self.position)]
            )
            return
        if len(script) == 1 and script[0].kind is Kind.RELATION and not raised and atoms[-1].end < at:
            atoms += self._covering(script, at)
            return
        base = atoms[-1]
        if base.kind is Kind.RELATION and _is_another_relation(base, script):
            base.value = _WEAKER_RELATION
        if script and (base.sup if raised else base.sub) is not None:
            # As in `{x^*}^2`: the script is on all that came before.
            start = atoms[min(latest, len(atoms) - 1)].start
            atoms.insert(min(latest, len(atoms) - 1), Scripted(Kind.OPEN, "(", start, start))
            atoms.append(base := Scripted(Kind.CLOSE, "(", base.end, base.end))
        base.primes += primes
        base.base_end = base.end if raised and script else 0
        if script:
            setattr(base, "sup" if raised else "sub", script)
        if base.value in sp.LETTER_OPERATORS and any(atom.kind is Kind.RELATION for atom in base.sub or ()):
            base.kind, base.value, base.letter = Kind.WORD, sp.LETTER_OPERATORS[base.value], None
        base.end = self.position


def _is_another_relation(sign: Scripted, script: list[Scripted]) -> bool:
    """Equality in law, or an order that a cone or a short name picks. Any other script gives a reason."""
    if sign.value == "=":
        return [x.value for x in script] in (["d"], ["D"])
    is_short = sum(len(core(x.value)) for x in script) <= len("lex")
    return bool(script) and is_short and all(x.kind is Kind.NAME for x in script)


def _is_whole_row(before: list[Scripted]) -> bool:
    return all(atom.kind is Kind.GAP for atom in before[-1:]) if len(before) < 2 else before[-1].kind is Kind.ROW


def _binomial(top: list[Scripted], bottom: list[Scripted], start: int, end: int) -> Scripted:
    parts = [Scripted(Kind.WORD, "binom", start, start), *top, Scripted(Kind.COMMA, ",", start, start), *bottom]
    return Scripted(Kind.OPAQUE, "a binomial coefficient", start, end, body=parts)


def _with_over(atoms: list[Scripted]) -> list[Scripted]:
    for position, atom in enumerate(atoms):
        if atom.kind is Kind.OPERATOR and atom.value in ("over", "a binomial coefficient"):
            start, end = atoms[0].start, atoms[-1].end
            if atom.value != "over":
                return [_binomial(atoms[:position], atoms[position + 1 :], start, end)]
            return [Scripted(Kind.FRACTION, "", start, end, body=atoms[:position], second=atoms[position + 1 :])]
    return atoms
