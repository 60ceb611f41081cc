"""TeX's conditionals, as far as they can be decided without running TeX."""

import operator
import re

from plsgd_sym.source.macros import NO_VALUE, TRUE, Definitions
from plsgd_sym.source.stream import Stream
from plsgd_sym.source.view import Token, text_of

_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
_UNDECIDED = "cannot be decided without running TeX"
_BRANCHING = re.compile(r"\\If(?P<test>Boolean|NoValue|Value|Blank)(?P<branches>TF|T|F)")
_EMPTINESS = re.compile(r"\\isempty\{(?P<a>.*)\}|\\equal\{(?P<b>.*)\}\{(?P<c>.*)\}")


class Conditionals:
    def __init__(self, stream: Stream, table: Definitions) -> None:
        self.stream = stream
        self.table = table
        # For each open conditional, whether it was decided. Both branches of an undecided one are read.
        self._decided: list[bool] = []

    @property
    def all_decided(self) -> bool:
        return all(self._decided[-20:])

    def run(self, token: Token, in_maths: bool) -> bool:
        """Carries out the command if it is a conditional or a part of one."""
        command, switches = token.text, self.table.switches
        if (chosen := self._choose(command, in_maths)) is not None:
            self.stream.push(chosen)
        elif self._opens(command):
            value = in_maths if command == r"\ifmmode" else self._value(command)
            if value is not False or self._skip(r"\else"):
                self._decided.append(value is not None)
            if value is None and in_maths:
                raise ConditionalFault(_UNDECIDED)
        elif command == r"\else":
            if self._decided and self._decided[-1]:
                self._skip(r"\fi")
                self._decided.pop()
        elif command == r"\fi":
            del self._decided[-1:]
        elif (switch := r"\if" + command[1:].removesuffix("true")) in switches and command.endswith("true"):
            switches[switch] = True
        elif (switch := r"\if" + command[1:].removesuffix("false")) in switches and command.endswith("false"):
            switches[switch] = False
        else:
            return False
        return True

    def _opens(self, command: str) -> bool:
        if not command.startswith(r"\if") or command == r"\iff":
            return False
        # Those that take their test in braces have no \fi.
        return command in (r"\iftrue", r"\iffalse") or command in self.table.switches or self.stream.peek() != "{"

    def _value(self, command: str) -> bool | None:
        stream = self.stream
        match command[3:]:
            case "true" | "false":
                return command == r"\iftrue"
            case "defined":
                return stream.name() in self.table.macros
            case "x" | "":
                first = stream.name()
                if stream.accept(r"\detokenize"):
                    stream.push(stream.argument() or [])
                second = stream.name()
                # `\csname` makes an undefined name mean `\relax`.
                meaning = self._meaning(first)
                return meaning == self._meaning(second) or (meaning is None and second == r"\relax")
            case "num":
                left, sign, right = self._number(), stream.name(), self._number()
                if left is not None and right is not None and sign in _COMPARISONS:
                    return bool(_COMPARISONS[sign](left, right))
        return self.table.switches.get(command)

    def _meaning(self, text: str) -> str | None:
        if text in self.table.macros:
            return text_of(self.table.macros[text].body)
        if text in (r"\empty", r"\@empty"):
            return ""
        return None if text[1:].replace("@", "").isalpha() and text != r"\relax" else text

    def _number(self) -> int | None:
        self.stream.skip_spaces()
        token = self.stream.take()
        digits = self._meaning(token.text) if token else None
        return int(digits) if digits and digits.isdecimal() and len(digits) < 10 else None

    def _skip(self, to: str) -> bool:
        r"""Drops a branch. Says whether it ended at `to`, rather than at the conditional's `\fi`."""
        depth = 0
        while token := self.stream.take():
            if depth == 0 and token.text in (to, r"\fi"):
                return token.text == to
            if token.text == r"\newif":
                self.stream.name()
            depth += self._opens(token.text) - (token.text == r"\fi")
        raise ConditionalFault(r"has no `\fi`, so what follows it is not read")

    def _choose(self, command: str, in_maths: bool) -> list[Token] | None:
        """The branch of a conditional that takes its branches as arguments."""
        stream, branches = self.stream, "TF"
        if match := _BRANCHING.fullmatch(command):
            text, branches = stream.name(), match["branches"]
            tests = {"Boolean": text == TRUE, "NoValue": text == NO_VALUE, "Value": text != NO_VALUE, "Blank": not text}
            value = tests[match["test"]]
        elif command in (r"\ifblank", r"\ifstrempty", r"\@ifmtarg"):
            value = not stream.name()
        elif command == r"\@ifundefined":
            value = "\\" + stream.name() not in self.table.macros
        elif command in (r"\@ifstar", r"\@ifnextchar"):
            mark = "*" if command == r"\@ifstar" else stream.name()
            yes, no = stream.argument() or [], stream.argument() or []
            return yes if (stream.accept(mark) if command == r"\@ifstar" else stream.peek() == mark) else no
        elif command == r"\ifthenelse":
            test = stream.argument() or []
            if not (match := _EMPTINESS.fullmatch(text_of(test))):
                if in_maths:
                    raise ConditionalFault(_UNDECIDED)
                return []
            value = not match["a"] if match["b"] is None else self._expanded(match["b"]) == self._expanded(match["c"])
        else:
            return None
        bodies = {branch: stream.argument() or [] for branch in branches}
        return bodies.get("T" if value else "F", [])

    def _expanded(self, text: str) -> str | None:
        return self._meaning(text) if text in self.table.macros else text


class ConditionalFault(Exception):
    """What is wrong with a conditional, in words that follow its name."""
