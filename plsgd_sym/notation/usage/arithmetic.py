"""What sums, products and relations say of the letters in them."""

from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.scripts import (
    is_plain_t,
)
from plsgd_sym.notation.spellings import DEFINING, MATRIX_ORDERS
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind
from plsgd_sym.notation.usage.notes import Level, Notes, call_after
from plsgd_sym.notation.usage.samples import is_set
from plsgd_sym.notation.usage.vectors import note_vector, opens_a_form
from plsgd_sym.terms.names import is_capital


def note_factors(notes: Notes, level: Level, is_in_arithmetic: bool) -> None:
    usage = notes.usage
    for position, atom in enumerate(level):
        for script in (atom.sub, atom.sup) if atom.is_(Kind.WORD, "sum", "prod") else ():
            usage.bare.update((inner.value, 0) for inner in script or () if inner.kind is Kind.NAME)
        if atom.kind is Kind.FRACTION:
            _note_scalars(notes, atom.second)
            if len(atom.body) == 1 and is_capital(atom.body[0].value or "x"):
                _note_scalars(notes, atom.body)
        if atom.kind is not Kind.NAME or call_after(level, position):
            continue
        before = level[position - 1] if position else None
        following = level[position + 1] if position + 1 < len(level) else None
        if before and before.is_(Kind.WORD, "nabla", "partial", "inf", "min"):
            continue
        named = notes.named(atom, following is not None)
        if is_in_arithmetic and not is_plain_t(named.power):
            usage.bare.add(named.symbol)
        is_squared = [inner.kind for inner in named.power] == [Kind.NUMBER]
        if is_squared or (before and before.value == "/") or (following and following.is_(Kind.GROUP, "‖", "|", "<")):
            usage.scalars.add(named.symbol)


def _note_scalars(notes: Notes, atoms: Level) -> None:
    for position, atom in enumerate(atoms):
        if atom.kind is Kind.NAME and opens_a_form(atoms, position):
            return
        if atom.kind is Kind.NAME and not (named := notes.named(atom)).transposed and not call_after(atoms, position):
            notes.usage.scalars.add(named.symbol)


def note_relations(notes: Notes, chain: Chain) -> None:
    usage = notes.usage
    for sign, left, right in zip(chain.signs, chain.sides, chain.sides[1:], strict=False):
        if sign.value in ("=", *DEFINING) and _is_a_difference(left.atoms):
            usage.operators.add(left.atoms[0].value)
        if sign.value in DEFINING and sign.value != "=:" and [x.kind for x in left.atoms] == [Kind.NAME]:
            usage.bare.update({notes.named(left.atoms[0]).symbol} - usage.functions - usage.called)
        if sign.value in MATRIX_ORDERS:
            letters = (atom for side in (left, right) for atom in side.atoms[-1:] if atom.kind is Kind.NAME)
            usage.matrices.update(atom.value for atom in letters if is_capital(atom.value))
        elif sign.value in ("<", "<=", ">", ">="):
            for side in (left, right):
                _note_scalars(notes, side.atoms if len(side.atoms) == 1 else [])
        if sign.value == "in" and len(right.atoms) == 1 and is_set(right.atoms[0]):
            region = notes.named(right.atoms[0]).symbol
            points = (notes.named(x).symbol for x in left.atoms if x.kind is Kind.NAME)
            usage.sets.update([region] * (any(x in usage.vectors for x in points) and region not in usage.bare))
        if len(right.atoms) != 1 or right.atoms[0].value != r"\mathbb{R}":
            continue
        space = right.atoms[0]
        subjects = chain.subject if sign.value == "to" else left.atoms if sign.value == "in" else []
        for atom in subjects if all(x.kind in (Kind.NAME, Kind.COMMA) or x.value == "(" for x in subjects) else ():
            if atom.kind is not Kind.NAME:
                continue
            named = notes.named(atom)
            if sign.value == "to":
                (usage.maps if space.sup else usage.functions).add(named.symbol)
                usage.called.add(named.symbol)
            elif any(inner.value == "cdot" for inner in space.sup or ()):
                usage.matrices.add(atom.value)
            elif is_space(space):
                note_vector(notes, atom)
            else:
                usage.scalars.add(named.symbol)
                usage.any_real.update([named.symbol] * (not space.has_scripts))


def _is_a_difference(side: Level) -> bool:
    """As `Δx_k` is."""
    return [x.kind for x in side] == [Kind.NAME] * 2 and side[0].value == r"\Delta" and not side[0].has_scripts
