"""Which letters are matrices, or their entries."""

from collections.abc import Iterable

from plsgd_sym.notation.norms import weighting_letters
from plsgd_sym.notation.scripts import (
    is_transpose,
)
from plsgd_sym.notation.spellings import IDENTITIES
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.notation.usage.notes import Level, Notes
from plsgd_sym.terms.names import core, is_bold, is_capital


def note_matrices(notes: Notes, level: Level) -> None:
    """A capital that is inverted, transposed or applied to a vector, and is nowhere plainly a number."""
    usage = notes.usage
    for position, atom in enumerate(level):
        usage.matrices.update(weighting_letters(atom))
        if atom.is_(Kind.GROUP, "(") and _is_a_step_from_identity(atom.body):
            following = (notes.named(x).symbol for x in level[position + 1 : position + 2] if x.kind is Kind.NAME)
            usage.matrices.update(atom.body[-1].value for x in following if x in usage.vectors)
        if atom.is_(Kind.GROUP, "‖") and [core(x.value) for x in atom.sub or ()] == ["F"] and atom.body:
            usage.matrices.update(x.value for x in atom.body if x.kind is Kind.NAME and is_capital(x.value))
        if atom.kind is not Kind.NAME or not is_capital(atom.value):
            continue
        named, after = notes.named(atom, True), level[position + 1 : position + 2]
        if any(named.symbol in other for other in (usage.scalars, usage.vectors, usage.functions, usage.indices)):
            continue
        is_applied = any(x.kind is Kind.NAME and notes.named(x).symbol in usage.vectors for x in after)
        is_inside = position > 0 and any(is_transpose(x.sup or []) for x in level[position - 1 : position])
        is_paired = named.transposed and any(x.kind is Kind.NAME and is_capital(x.value) for x in after)
        is_inside &= any(x.kind in (Kind.NAME, Kind.GROUP, Kind.WORD) for x in after)
        if is_paired or ((is_applied or is_inside) and named.symbol not in usage.called):
            usage.matrices.add(atom.value)


def note_entries(notes: Notes, atoms: Iterable[Scripted]) -> None:
    capitals = (x for x in atoms if x.kind is Kind.NAME and is_capital(x.value))
    matrices = [notes.named(x) for x in capitals if x.value in notes.usage.matrices or is_bold(x.value)]
    alone = {x.name for x in matrices if not x.index}
    pairs = [x for x in matrices if len(x.index) == 2 and x.name in alone]
    steps = notes.usage.steps
    stepped = (x for x in pairs if x.style != "_" or any(y.value in steps for index in x.index for y in index))
    notes.usage.entries = {x.symbol for x in pairs} - {x.symbol for x in stepped} - notes.usage.functions


def _is_a_step_from_identity(atoms: Level) -> bool:
    """As `I − ηA` is."""
    is_a_sum = len(atoms) > 2 and atoms[0].is_(Kind.NAME, *IDENTITIES) and atoms[1].is_(Kind.OPERATOR, "+", "-")
    return is_a_sum and not atoms[0].has_scripts and atoms[-1].kind is Kind.NAME and is_capital(atoms[-1].value)
