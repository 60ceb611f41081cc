"""What the passes over the formulas share."""

from collections import defaultdict
from collections.abc import Iterator

from plsgd_sym.notation import branches
from plsgd_sym.notation.scripts import (
    Named,
    resolve,
)
from plsgd_sym.notation.spellings import ORDERS
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.notation.vocabulary import Usage, Vocabulary

Level = list[Scripted]


def is_arithmetic(chain: Chain) -> bool:
    return any(sign.value in ORDERS for sign in chain.signs)


def levels_of(atoms: Level) -> Iterator[Level]:
    stack = [atoms]
    while stack:
        yield (level := stack.pop())
        stack += [part for atom in level for part in (atom.body, *_second(atom)) if part]


def _second(atom: Scripted) -> list[Level]:
    """The rows of `cases` are kept ungrouped."""
    return branches.values_of(atom) if atom.kind is Kind.OPAQUE and atom.second else [atom.second]


def call_after(level: Level, position: int) -> Scripted | None:
    following = level[position + 1] if position + 1 < len(level) else None
    return following if following and following.is_(Kind.GROUP, "(") else None


class Notes:
    """What the passes so far have found."""

    def __init__(self) -> None:
        self.usage = Usage()
        self.vocabulary = Vocabulary(self.usage)
        self.primed: set[str] = set()
        self.has_plain_superscripts = False
        # The letters that an expectation is taken over.
        self.averaged: set[str] = set()
        # For each letter, its subscripts as they are spelt.
        self.subscripts: dict[str, set[str]] = defaultdict(set)

    def named(self, atom: Scripted, before_factor: bool = False) -> Named:
        return resolve(atom, self.vocabulary, {}, before_factor)
