"""Cuts a formula at its separators, and joins again what only rows and spaces divide."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from plsgd_sym.notation.enclosures import shield
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import ENDS_OPERAND, SEPARATORS, STARTS_OPERAND, Kind, Scripted, is_dots, split, walk

_LAYOUT = frozenset({Kind.ROW, Kind.GAP, Kind.COMMENT})
_PUNCTUATION = _LAYOUT | {Kind.COMMA, Kind.PERIOD}
_INEQUALITIES = ("<=", "<", ">=", ">", "!=")


@dataclass(eq=False)
class Piece:
    atoms: list[Scripted]
    before: list[Scripted]
    row: int
    is_guard: bool = False
    # It follows a remark, and so is not what the next row continues.
    is_aside: bool = False
    has_relation: bool = False
    # It has a `&` next to a relation sign.
    is_aligned: bool = False

    def follows(self, *kinds: Kind) -> bool:
        return any(separator.kind in kinds for separator in self.before)

    def follows_only(self, kinds: frozenset[Kind]) -> bool:
        return all(separator.kind in kinds for separator in self.before)

    def absorb(self, other: Piece, *between: Scripted) -> None:
        at_relation = Kind.RELATION in (other.atoms[0].kind, self.atoms[-1].kind)
        self.is_aligned |= at_relation and any(separator.is_(Kind.GAP, "&") for separator in other.before)
        # An operator that is repeated after a line break counts once.
        is_repeated = other.follows(Kind.ROW) and other.atoms[0].is_(Kind.OPERATOR, self.atoms[-1].value)
        self.atoms += [*between, *other.atoms[is_repeated:]]
        self.has_relation |= other.has_relation


def cut(atoms: list[Scripted], one_statement: bool) -> tuple[list[Piece], list[Scripted], set[Scripted]]:
    """The pieces, the separators after the last of them, and the atoms that brackets keep from separating."""
    atoms, shielded = shield(atoms)
    pieces, trailing = _pieces(atoms, shielded)
    return _listed(_with_leading_guards(_joined(pieces, one_statement))), trailing, shielded


def _pieces(atoms: list[Scripted], shielded: set[Scripted]) -> tuple[list[Piece], list[Scripted]]:
    """The stretches between separators, and the separators after the last."""
    pieces: list[Piece] = []
    before: list[Scripted] = []
    row, last = 0, None
    for position, atom in enumerate(atoms):
        if atom.kind is Kind.COMMENT and atom.value:
            # Words where an operand belongs stand for one.
            precedes = position + 1 < len(atoms) and atoms[position + 1].kind in (Kind.RELATION, Kind.OPERATOR)
            if (precedes and not pieces) or (
                last
                and last.kind in (Kind.RELATION, Kind.OPERATOR)
                and not any(a.value == "quad" for a in before)
                and _ends_side(atoms, position)
            ):
                atom = replace(atom, kind=Kind.OPAQUE, value="words")
        if atom.kind in SEPARATORS and atom not in shielded:
            before.append(atom)
            row += atom.kind is Kind.ROW
            continue
        if before or not pieces:
            pieces.append(Piece([], before, row))
            before = []
        pieces[-1].atoms.append(last := atom)
        pieces[-1].has_relation |= atom.kind is Kind.RELATION and atom not in shielded
    return pieces, before


def _ends_side(atoms: list[Scripted], position: int) -> bool:
    """No operand follows, so the words at this position are not merely a remark before one."""
    following = next((atom for atom in atoms[position + 1 : position + 6] if atom.kind not in _LAYOUT), None)
    return following is None or following.kind not in STARTS_OPERAND


def _joined(pieces: list[Piece], one_statement: bool) -> list[Piece]:
    """Joins what only the layout divides, and marks what trails a statement."""
    joined: list[Piece] = []
    main: Piece | None = None
    main_row = -1
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True) if pieces else ():
        current = main if piece.follows(Kind.ROW) or not joined else joined[-1]
        tabs = [separator.value for separator in piece.before].count("&")
        if joined and joined[-1] is not main and joined[-1].row < piece.row and not piece.follows(Kind.ROW):
            # The remark or second column of the row above is continued only from a later column of this one.
            current = joined[-1] if tabs > 1 and joined[-1].is_aside and joined[-1].has_relation else main
        if current and _continues(current, piece, following, one_statement):
            current.absorb(piece)
            main_row = piece.row if current is main else main_row
            continue
        this_row = piece.before[max((n for n, s in enumerate(piece.before) if s.kind is Kind.ROW), default=0) :]
        is_guarded = any(separator.kind is Kind.GUARD for separator in this_row)
        is_inferred = piece.follows(Kind.IMPLIES, Kind.IFF, Kind.THEN) or any(
            x.is_(Kind.AND, "so") for x in piece.before
        )
        if main and main.has_relation and not is_inferred:
            if main_row == piece.row and not main.is_guard:
                follows_guard, follows_aside = (
                    joined[-1].row == piece.row and flag for flag in (joined[-1].is_guard, joined[-1].is_aside)
                )
                piece.is_guard = is_guarded or follows_guard or _is_bound(piece, following, main)
                piece.is_aside = piece.follows(Kind.COMMENT) or tabs > 0 or follows_aside
            elif is_guarded and not main.is_guard and piece.row == pieces[-1].row and _ends_plainly(piece, pieces):
                piece.is_guard, main_row = True, piece.row
            elif main.is_aligned and _is_row_of_remark(this_row, following):
                piece.is_aside = True
        if (
            not piece.is_guard
            and not piece.is_aside
            and (piece.has_relation or main_row != piece.row or not (main and main.has_relation))
        ):
            main, main_row = piece, piece.row
        joined.append(piece)
    return joined


def _is_row_of_remark(opening: list[Scripted], following: Piece | None) -> bool:
    """Words to the right of the `&` open it, and the next row goes on with a relation sign."""
    words = next((n for n, separator in enumerate(opening) if separator.kind is Kind.COMMENT), 0)
    goes_on = following is not None and following.follows(Kind.ROW) and following.atoms[0].kind is Kind.RELATION
    return goes_on and any(separator.is_(Kind.GAP, "&") for separator in opening[:words])


def _ends_plainly(piece: Piece, pieces: list[Piece]) -> bool:
    """A last row such as `for all k ≥ 1` has conditions and no statement."""
    rest = [other for other in pieces if other.row == piece.row]
    return all(len(split(other.atoms, Kind.RELATION)[0]) == 1 and not other.atoms[0].has_scripts for other in rest)


def _continues(current: Piece, piece: Piece, following: Piece | None, one_statement: bool) -> bool:
    first, last = piece.atoms[0], current.atoms[-1]
    if first.kind is Kind.RELATION:
        return piece.follows_only(_PUNCTUATION)
    if not piece.follows_only(_LAYOUT):
        return False
    if last.kind in (Kind.OPERATOR, Kind.RELATION, Kind.WORD):
        return True
    if first.kind is Kind.OPERATOR and first.value != "-":
        return True
    if not current.has_relation:
        if is_dots(current.atoms) and piece.follows(Kind.ROW):
            return False
        if current.is_guard or current.follows(Kind.GUARD):
            return False
        is_label = len(current.atoms) == 3 and current.atoms[0].is_(Kind.OPEN, "(") and not piece.follows(Kind.ROW)
        is_remark = piece.follows(Kind.COMMENT) and not piece.follows(Kind.ROW)
        return first.kind is Kind.OPERATOR or not (is_label or is_remark)
    if not piece.follows(Kind.ROW):
        return first.kind is Kind.OPERATOR and not current.follows(Kind.GUARD)
    leads = following is not None and following.atoms[0].kind is Kind.RELATION
    if leads and following and following.row == piece.row:
        return False
    if first.kind is Kind.OPERATOR:
        is_indented = any(separator.is_(Kind.GAP, "quad") for separator in piece.before[-1:])
        return (
            not piece.has_relation
            or one_statement
            or is_indented
            or (current.is_aligned and piece.before[-1].kind is Kind.GAP)
        )
    return not (piece.has_relation or leads or piece.before[-1].kind is Kind.COMMENT or is_dots(piece.atoms))


def _is_bound(piece: Piece, following: Piece | None, main: Piece) -> bool:
    """A bare `k ≥ 1`, `x ∈ C` or `t = 1, 2, ...` after a statement about that letter restricts the statement."""
    signs = [atom.value for atom in piece.atoms if atom.kind is Kind.RELATION]
    if piece.follows(Kind.AND, Kind.COMMENT) or _is_simple(main.atoms):
        return False
    if not signs:
        # As `H | t` is.
        return piece.follows(Kind.COMMA) and len(piece.atoms) == 3 and _bounds_an_index(piece, main)
    # That a start lies in a set is no condition on that set.
    sides = split(piece.atoms, Kind.RELATION)[: 1 if signs == ["in"] else None]
    letters = {
        side[0].value for side in sides if len(side) == 1 and side[0].kind is Kind.NAME and not side[0].has_scripts
    }
    is_range = signs == ["="] and following is not None and following.follows(Kind.COMMA) and not following.has_relation
    is_simple = all(sign in _INEQUALITIES for sign in signs) and _is_simple(piece.atoms)
    if set(signs).isdisjoint(("sim", "to", *DEFINING)) and _bounds_an_index(piece, main, is_value=signs == ["="]):
        return True
    return (is_range or is_simple or signs == ["in"]) and any(atom.value in letters for atom in walk(main.atoms))


def _bounds_an_index(piece: Piece, main: Piece, is_value: bool = False) -> bool:
    """It has an index of the statement as a number, and no term at that index. A capital is a horizon, which is fixed.

    An equation may give an exponent its value, so for one only subscripts count.
    """
    indices = {x for x in _indices(main.atoms, not is_value) if x.islower() and (len(x) == 1 or x == r"\ell")}
    sides = split(piece.atoms, Kind.RELATION)
    left = (x for side in sides[:-1] or sides for x in side if not x.has_scripts)
    # A threshold may itself move with the index, as in `k ≥ τ_k`.
    is_alone = not is_value and len(sides[0]) == 1 and sides[0][0].value in _indices(main.atoms, False)
    return not (indices - (set() if is_alone else _indices(piece.atoms, True))).isdisjoint(x.value for x in left)


def _indices(atoms: list[Scripted], raised_too: bool) -> set[str]:
    terms = (x for x in walk(atoms) if x.kind is Kind.NAME)
    scripts = ([*(term.sub or ()), *((term.sup or ()) if raised_too else ())] for term in terms)
    return {x.value for script in scripts for x in walk(script) if x.kind is Kind.NAME}


def _is_simple(atoms: Sequence[Scripted]) -> bool:
    """Nothing but bare letters and numbers, added or compared."""
    return all(
        not atom.has_scripts
        and (atom.kind in (Kind.NAME, Kind.NUMBER, Kind.RELATION) or atom.is_(Kind.OPERATOR, "+", "-"))
        for atom in atoms
    ) and not any(a.kind in ENDS_OPERAND and b.kind is Kind.NAME for a, b in pairwise(atoms))


def _with_leading_guards(pieces: list[Piece]) -> list[Piece]:
    """Marks `for all x, y:` and `if ... then` before a statement."""
    marked: list[Piece] = []
    is_open = False
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True) if pieces else ():
        opens = piece.follows(Kind.GUARD) and not piece.is_guard
        is_open = opens or (is_open and not piece.follows(Kind.COLON, Kind.THEN, Kind.IMPLIES, Kind.ROW))
        is_last = following is None or (not opens and (following.is_guard or following.follows(Kind.ROW)))
        if is_open and is_last and opens:
            # Only a small space may part the condition from the statement.
            cuts = [
                n
                for n, atom in enumerate(piece.atoms)
                if n and atom.spaced and atom.kind in STARTS_OPERAND and piece.atoms[n - 1].kind in ENDS_OPERAND
            ]
            if cuts and any(atom.kind is Kind.RELATION for atom in piece.atoms[cuts[0] :]):
                head = piece.atoms[: cuts[0]]
                marked.append(
                    Piece(head, piece.before, piece.row, True, has_relation=any(a.kind is Kind.RELATION for a in head))
                )
                piece.atoms, piece.before = piece.atoms[cuts[0] :], []
            else:
                piece.is_guard = True
        elif is_open and not is_last:
            piece.is_guard = True
        marked.append(piece)
    return marked


def _listed(pieces: list[Piece]) -> list[Piece]:
    """Keeps the commas of `a, b > 0`, `0 < a, b < 1` and `t = 1, ..., T` inside one side."""
    listed: list[Piece] = []
    for piece in pieces:
        last = listed[-1] if listed else None
        if last and last.is_guard == piece.is_guard and [s.kind for s in piece.before] == [Kind.COMMA]:
            flanks = [*last.atoms[-3:], *piece.atoms[:3]]
            kinds = [Kind.NUMBER, Kind.RELATION, Kind.NAME, Kind.NAME, Kind.RELATION, Kind.NUMBER]
            is_between = [atom.kind for atom in flanks] == kinds and flanks[1].value[0] == flanks[4].value[0] != "="
            is_subject = piece.has_relation and not last.has_relation
            is_range = any(atom.value == "=" for atom in last.atoms[1:2])
            is_item = not piece.has_relation and (not last.has_relation or not last.is_guard or is_range)
            if is_subject or is_item or (is_between and len(last.atoms) == len(piece.atoms) == 3):
                last.absorb(piece, *piece.before)
                continue
        listed.append(piece)
    return listed
