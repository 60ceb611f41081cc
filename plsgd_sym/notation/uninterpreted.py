"""Notation that no judge has a theory for, as a term that depends on its symbols and can cancel."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from plsgd_sym.notation import calls
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, split, walk
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import kinds
from plsgd_sym.theory.norms import UNKNOWN

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser

# Two of these that are written alike need not be equal, or are no numbers.
INDEFINITE = frozenset(
    {"dots", "infinity", "words", "an order of growth", "a choice of sign", "a list", "a limit", "a placeholder"}
    | {"a condition inside an expression", "digits with a space between them", "a script with no base"}
    | {"a row vector", "an expectation of nothing", "a number in e-notation", "an optimisation problem"}
    | {"a fresh sample", "a congruence"}
)
_GIVES_A_NUMBER = re.compile(r"\b(?:det|rank|dim|tr|trace|cond|log|min|max|sup|inf)\b", re.IGNORECASE)
_GIVES_A_MATRIX = re.compile(r"diag|cov|hess", re.IGNORECASE)
_BRACKETS = {"(": "()", "[": "()", "{": (r"\{", r"\}"), "<": (r"\langle ", r"\rangle "), "|": "||", "‖": (r"\|", r"\|")}


def term(parser: Parser, what: str, start: int, end: int, sort: Sort = Sort.REAL) -> Expr | None:
    """None if it is indefinite."""
    atoms = list(_within(parser.atoms, start, end))
    parts = list(walk(atoms))
    if (
        not atoms
        or what in INDEFINITE
        or any(x.kind is Kind.BAD or x.value in INDEFINITE - {"dots", "infinity"} for x in parts)
        # Of words, only the letters are kept.
        or any(x.kind is Kind.COMMENT and re.search(r"[$\d]|\\\(", parser.places.text[x.start : x.end]) for x in parts)
    ):
        return None
    # A letter that it binds stands for no value, so only the letters themselves can be its parts.
    binds = any(x.kind in (Kind.RELATION, Kind.COLON) or (x.kind is Kind.WORD and _may_bind(x)) for x in parts)
    writer = _Writer(parser, binds or what == "a derivative")
    template = writer.run(atoms)
    if _may_be_a_matrix(parser, what, atoms, writer.parts):
        parser.vocabulary.usage.matrix_terms.add(template)
    return t.Uninterpreted(template, sort, tuple(writer.parts), what=what, span=parser.span(start, end))


def _may_be_a_matrix(parser: Parser, what: str, atoms: list[Scripted], parts: list[Expr | t.Fn]) -> bool:
    """Taken for a number, it would commute with everything."""
    head = atoms[0].spelt or atoms[0].value
    if what == "a block matrix":
        return any(x.is_(Kind.GAP, "&") for x in atoms[0].body)
    if what in (UNKNOWN, "a coordinate") or _GIVES_A_NUMBER.search(head):
        return False
    is_of_a_matrix = any(isinstance(x, Expr) and parser.vocabulary.looks(x) is Sort.MATRIX for x in parts)
    return is_of_a_matrix or bool(_GIVES_A_MATRIX.search(head))


def _may_bind(word: Scripted) -> bool:
    return word.value == "an integral" or (bool(word.sub) and word.value not in ("nabla", "partial", "log", "proj"))


def _within(atoms: list[Scripted], start: int, end: int) -> Iterator[Scripted]:
    for atom in atoms:
        if start <= atom.start and atom.end <= end:
            yield atom
        elif atom.start == start and atom.base_end == end:
            yield replace(atom, sup=None, end=end)
        elif atom.start <= start and end <= atom.end:
            for inside in (atom.body, atom.second, atom.sub, atom.sup):
                yield from _within(inside or [], start, end)


@dataclass
class _Writer:
    parser: Parser
    letters_only: bool
    parts: list[Expr | t.Fn] = field(default_factory=list)

    def run(self, atoms: list[Scripted]) -> str:
        followers = [*atoms[1:], None][: len(atoms)]
        return "".join(self._atom(*pair) for pair in zip(atoms, followers, strict=True))

    def _hole(self, part: Expr | t.Fn) -> str:
        if not self.letters_only or part not in self.parts:
            self.parts.append(part)
        return f"{{#{self.parts.index(part) if self.letters_only else len(self.parts) - 1}}}"

    def _atom(self, atom: Scripted, following: Scripted | None) -> str:
        match atom.kind:
            case Kind.NAME:
                return self._name(atom, following)
            case Kind.GROUP:
                opener, closer = _BRACKETS.get(atom.value) or self._ends(atom)
                inside = ", ".join(map(self._argument, split(atom.body, Kind.COMMA)))
                return opener + inside + closer + self._scripts(atom)
            case Kind.FRACTION:
                return rf"\frac{{{self._argument(atom.body)}}}{{{self._argument(atom.second)}}}" + self._scripts(atom)
            case Kind.ROOT:
                return rf"\sqrt[{self.run(atom.second)}]{{{self._argument(atom.body)}}}" + self._scripts(atom)
            case Kind.OPAQUE if atom.body:
                return self.run(atom.body) + self._scripts(atom)
        return f"{atom.spelt or atom.value} {self._scripts(atom)}"

    def _ends(self, group: Scripted) -> tuple[str, str]:
        if group.value != "floor":
            return group.value[0], group.value[1]
        return (r"\lceil ", r"\rceil ") if "ceil" in group.spelt or "⌈" in group.spelt else (r"\lfloor ", r"\rfloor ")

    def _scripts(self, atom: Scripted) -> str:
        scripts = (("_", atom.sub), ("^", atom.sup))
        return "'" * atom.primes + "".join(f"{sign}{{{self.run(x)}}}" for sign, x in scripts if x)

    def _argument(self, atoms: list[Scripted]) -> str:
        if atoms and not self.letters_only:
            try:
                if t.Opaque not in kinds(found := self.parser.expression(atoms, atoms[0])):
                    return self._hole(found)
            except Unreadable:
                pass
        return self.run(atoms)

    def _name(self, atom: Scripted, following: Scripted | None) -> str:
        parser = self.parser
        named = resolve(atom, parser.vocabulary, parser.bound)
        if (fn := calls.function(parser, atom, named)) is None:
            return self._hole(t.Fn(atom.value)) + self._scripts(atom)
        is_called = following is not None and following.is_(Kind.GROUP, "(")
        part = fn if is_called or calls.is_no_variable(parser, named) else calls.variable(parser, atom, named)
        power = f"^{{{self.run(named.power)}}}" if named.power else ""
        return self._hole(part) + power + r"^\top" * named.transposed
