"""Cuts a formula into chains of relations, each with the conditions under which it is asserted."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from plsgd_sym.notation.brackets import grouped
from plsgd_sym.notation.pieces import Piece, cut
from plsgd_sym.notation.tokens import MAX_RELATIONS, Kind, Scripted, Unreadable, is_dots, walk
from plsgd_sym.notation.words import may_limit

MAX_CONDITIONS = 12
IN_WORDS = "a condition in words"


@dataclass(eq=False)
class Side:
    atoms: list[Scripted]
    start: int
    end: int
    fault: Unreadable | None = None


@dataclass(eq=False)
class Chain:
    """`sides[0] signs[0] sides[1] ...`; with no sign, one expression."""

    sides: list[Side]
    signs: list[Scripted]
    # What follows "for all" or "if", and the left of an implication. One without a sign names variables.
    conditions: list[Chain] = field(default_factory=list)
    # It is only the premise of an implication.
    is_premise: bool = False
    # An arrow on the next row draws a conclusion from it, so it may be supposed rather than claimed.
    is_antecedent: bool = False
    # It is an equation after "where": a condition of the statement before, and a definition in its own right.
    is_gloss: bool = False
    # Why it cannot be taken as a statement by itself.
    hedge: str = ""
    # Words beside it may limit it. It is then no hypothesis, and nothing is held against it.
    may_be_limited: bool = False
    # As a condition, it follows "for all".
    is_universal: bool = False
    # The `f` of `f : X → Y`.
    subject: list[Scripted] = field(default_factory=list)
    # The signs that stand for all the links which dots leave out.
    bridges: list[Scripted] = field(default_factory=list)

    @cached_property
    def letters(self) -> set[str]:
        return {atom.value for side in self.sides for atom in walk(side.atoms) if atom.kind is Kind.NAME}


def chains(atoms: list[Scripted], one_statement: bool = False) -> list[Chain]:
    """`one_statement` is for environments whose rows are pieces of one long line."""
    signs = [atom for atom in atoms if atom.kind is Kind.RELATION]
    if len(signs) > MAX_RELATIONS:
        message = f"this formula has more relation signs than the limit of {MAX_RELATIONS}"
        raise Unreadable(message, signs[MAX_RELATIONS].start, signs[MAX_RELATIONS].end)
    pieces, trailing, shielded = cut(atoms, one_statement)
    found = _conditioned(pieces, shielded)
    separators = [*(separator for piece in pieces for separator in piece.before), *trailing]
    hedges = [separator.value for separator in separators if separator.kind is Kind.HEDGE]
    hedges += [IN_WORDS for separator in separators if separator.is_(Kind.GUARD, "words")]
    # As in `for k large`.
    following = [*(piece.before for piece in pieces[1:]), trailing]
    words = (after[0] for piece, after in zip(pieces, following, strict=False) if piece.is_guard and after)
    hedges += [IN_WORDS for word in words if word.kind is Kind.COMMENT and word.value]
    # As in `as k → ∞`.
    remarks = (piece for piece in pieces[1:] if piece.follows(Kind.COMMENT) and len(piece.atoms) == 3)
    hedges += [IN_WORDS for piece in remarks if piece.atoms[1].is_(Kind.RELATION, "to")]
    may_be_limited = any(map(may_limit, separators))
    for chain in found:
        chain.hedge, chain.may_be_limited = hedges[0] if hedges else chain.hedge, may_be_limited
    return found


def _conditioned(pieces: list[Piece], shielded: set[Scripted]) -> list[Chain]:
    statements = _Statements()
    glosses: list[Chain] = []
    last = max((number for number, piece in enumerate(pieces) if not piece.is_guard), default=-1)
    is_leading, word = False, ""
    for number, piece in enumerate(pieces):
        chain = _chain(piece, shielded)
        if not piece.is_guard:
            statements.add(chain, piece)
            continue
        opens = number == 0 or not pieces[number - 1].is_guard
        if opens or piece.follows(Kind.GUARD):
            word = next((separator.value for separator in reversed(piece.before) if separator.kind is Kind.GUARD), "")
        if opens or piece.follows(Kind.ROW):
            is_leading = number < last and (not statements.row or piece.follows(Kind.ROW))
        chain.is_universal = word == "all"
        signs = [sign.value for sign in chain.signs]
        chain.is_gloss = (word == "where" and signs == ["="]) or (word != "all" and signs == [":="])
        if is_leading:
            statements.leading.append(chain)
        else:
            statements.restrict(chain, is_last=number > last)
        glosses += [chain] * chain.is_gloss
    return [*statements.found, *glosses]


@dataclass
class _Statements:
    found: list[Chain] = field(default_factory=list)
    # Conditions that came before their statements, and those statements that have one after them.
    leading: list[Chain] = field(default_factory=list)
    restricted: set[Chain] = field(default_factory=set)
    # Those of the latest row; those since its last arrow; what they follow from, and what follows from them.
    row: list[Chain] = field(default_factory=list)
    section: list[Chain] = field(default_factory=list)
    premises: list[Chain] = field(default_factory=list)
    equivalent: list[Chain] = field(default_factory=list)

    def add(self, chain: Chain, piece: Piece) -> None:
        if piece.follows(Kind.IMPLIES, Kind.IFF):
            self._follow_arrow(piece)
        elif piece.follows(Kind.ROW):
            self.row, self.section, self.premises, self.equivalent = [], [], [], []
        if piece.follows(Kind.COLON) and self.found and not self.found[-1].signs:
            chain.subject = self.found[-1].sides[0].atoms
        if piece.is_aside and not chain.signs:
            return
        chain.conditions = [*self.leading[: MAX_CONDITIONS + 1], *self.premises[: MAX_CONDITIONS + 1]]
        for other in self.equivalent[:MAX_CONDITIONS]:
            other.conditions.append(chain)
        for chains in (self.found, self.row, self.section):
            chains.append(chain)

    def _follow_arrow(self, piece: Piece) -> None:
        """An arrow that starts a row, or that follows a derivation, says "therefore"."""
        is_derived = any(len(chain.signs) > 1 and not _is_bound(chain) for chain in self.section)
        if (
            piece.follows(Kind.ROW)
            or is_derived
            or (self.found and not self.section and not piece.follows(Kind.COMMENT))
        ):
            for chain in self.section if len(self.found) == len(self.section) and not is_derived else ():
                chain.is_antecedent = True
            self.section, self.premises, self.equivalent = [], [], []
            return
        is_first = not self.premises
        for chain in self.section:
            chain.is_premise = is_first and not piece.follows(Kind.IFF)
        self.premises += [chain if chain.signs else Chain([], [], hedge=IN_WORDS) for chain in self.section]
        if not self.section and piece.follows(Kind.COMMENT):
            self.premises.append(Chain([], [], hedge=IN_WORDS))
        self.equivalent, self.section = self.section if is_first and piece.follows(Kind.IFF) else [], []

    def restrict(self, condition: Chain, is_last: bool) -> None:
        """A condition is on its row. At the very end it is also on the earlier rows that have its letters."""
        earlier = self.found[: len(self.found) - len(self.row)] if is_last else []
        related = [chain for chain in earlier if chain not in self.restricted and condition.letters & chain.letters]
        for chain in (*related, *self.row):
            if len(chain.conditions) <= MAX_CONDITIONS:
                chain.conditions.append(condition)
        self.restricted.update(self.row)


def _is_bound(chain: Chain) -> bool:
    """As `0 < γ ≤ 1/L` is."""
    return len(chain.signs) == 2 and len(chain.sides[1].atoms) == 1


def _chain(piece: Piece, shielded: set[Scripted]) -> Chain:
    signs: list[Scripted] = []
    stretches: list[list[Scripted]] = [[]]
    for atom in piece.atoms:
        if atom.kind is not Kind.RELATION or atom in shielded:
            stretches[-1].append(atom)
        elif stretches[-1] or not signs or atom.value != signs[-1].value:
            signs.append(atom)
            stretches.append([])
    bridges = []
    for n in reversed(range(1, len(signs))):
        if is_dots(stretches[n]) and signs[n - 1].value == signs[n].value:
            bridges.append(signs[n])
            del signs[n - 1], stretches[n]
    sides = [_side(atoms, signs[min(n, len(signs) - 1)] if signs else atoms[0]) for n, atoms in enumerate(stretches)]
    return Chain(sides, signs, bridges=bridges)


def _side(atoms: list[Scripted], nearest: Scripted) -> Side:
    start, end = (atoms[0].start, atoms[-1].end) if atoms else (nearest.start, nearest.end)
    try:
        return Side(grouped(atoms), start, end)
    except Unreadable as fault:
        return Side([], start, end, fault)
