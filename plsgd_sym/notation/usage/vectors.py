"""Which letters are vectors."""

from collections import Counter

from plsgd_sym.notation.runs import Run
from plsgd_sym.notation.scripts import (
    Named,
    is_transpose,
)
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, Scripted, split
from plsgd_sym.notation.usage.indices import (
    note_raised,
)
from plsgd_sym.notation.usage.notes import Level, Notes, call_after
from plsgd_sym.terms.names import is_capital


def note_vectors(notes: Notes, level: Level) -> None:
    for position, atom in enumerate(level):
        if atom.is_(Kind.GROUP, "‖", "<"):
            for item in split(atom.body, Kind.COMMA):
                _vector_position(notes, item, allows_capitals=atom.value == "<")
        elif atom.is_(Kind.WORD, "sign") and (call := call_after(level, position)):
            _vector_position(notes, call.body if _has_iterate(call) else [], False)
        elif atom.kind is Kind.NAME:
            named, call = notes.named(atom), call_after(level, position)
            if (named.transposed or opens_a_form(level, position)) and not is_capital(atom.value):
                notes.usage.vectors.add(named.symbol)
            is_primed = atom.value in notes.primed and not atom.sub and (atom.value, 0) not in notes.usage.of_reals
            is_function = named.symbol in notes.usage.functions or is_primed
            if call and (is_function or (named.symbol in notes.usage.called and _has_iterate(call))):
                _vector_position(notes, call.body, allows_capitals=True)
                _note_argument(notes, named, call)
            elif atom.primes == 1 and atom.sub and not call and atom.value in notes.primed:
                notes.usage.abbreviated.add(atom.value)


def opens_a_form(level: Level, position: int) -> bool:
    """As the first letter of `x^T A x` and of `x^T x` does, where T is no exponent."""
    first, rest = level[position], level[position + 1 : position + 3]
    last = next((x for x in rest if x.kind is not Kind.NAME or not is_capital(x.value)), None)
    is_closed = (
        last is not None and last.is_(Kind.NAME, first.value) and not last.sup and bool(last.sub) == bool(first.sub)
    )
    return is_closed and is_transpose(first.sup or [])


def note_differences(notes: Notes, chain: Chain) -> None:
    """What is put for the difference of two vectors is one, even as a capital."""
    left, right = (x.atoms for x in chain.sides[:2]) if len(chain.sides) > 1 else ([], [])
    if chain.signs[:1] and chain.signs[0].value in ("=", ":=") and [x.kind for x in left] == [Kind.NAME]:
        ends = [notes.named(x) for x in right[::2] if x.kind is Kind.NAME]
        is_difference = len(right) == 3 and len(ends) == 2 and right[1].value == "-"
        if is_difference and not any(is_capital(x.letter) or x.power or x.transposed for x in ends):
            is_of_points = any(x.symbol in notes.usage.vectors for x in ends)
            notes.usage.vectors.update([notes.named(left[0]).symbol] * is_of_points)


def _note_argument(notes: Notes, function: Named, call: Scripted) -> None:
    if len(call.body) == 1 and call.body[0].kind is Kind.NAME and len((point := notes.named(call.body[0])).index) == 1:
        notes.usage.arguments.setdefault(function.letter, Counter())[point.name, point.style] += 1


def _vector_position(notes: Notes, atoms: Level, allows_capitals: bool) -> None:
    """The last factor of each term is most likely its vector."""
    if not atoms or any(atom.kind is Kind.COMMA for atom in atoms):
        return
    for end in Run(atoms).term_ends():
        last, before = atoms[end - 1], atoms[end - 2] if end > 1 else None
        if before and ((before.kind is Kind.WORD and before.value != "sum") or before.value == "/"):
            continue
        if last.kind is Kind.NAME and (allows_capitals or not is_capital(last.value)):
            note_vector(notes, last)
        elif last.is_(Kind.GROUP, "(", "[") and not last.has_scripts and not _is_argument(notes, last, before):
            _vector_position(notes, last.body, allows_capitals)


def _is_argument(notes: Notes, group: Scripted, before: Scripted | None) -> bool:
    if not before or before.kind is not Kind.NAME:
        return False
    return len(group.body) == 1 or notes.named(before).symbol in notes.usage.functions


def note_vector(notes: Notes, atom: Scripted) -> None:
    note_raised(notes, atom)
    named = notes.named(atom)
    if not named.power and not (named.upper == "*" and (named.letter, 0) in notes.usage.functions):
        notes.usage.vectors.add(named.symbol)
        notes.usage.raised.update([named.name] * (named.style != "_"))


def _has_iterate(call: Scripted) -> bool:
    """Its argument has a script that no real's power would have, as in `f(x^{k+1})` or `f(x_k)`."""
    atoms = call.body
    return len(atoms) == 1 and bool(atoms[0].sub or any(inner.kind is not Kind.NUMBER for inner in atoms[0].sup or ()))
