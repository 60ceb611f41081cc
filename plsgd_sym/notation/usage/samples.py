"""Which letters are samples, random maps or sets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from plsgd_sym.notation.elisions import note_random_map
from plsgd_sym.notation.scripts import (
    SAMPLE_LETTERS,
)
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, Scripted, split
from plsgd_sym.notation.usage.indices import note_raised
from plsgd_sym.notation.usage.notes import Level, Notes, call_after, levels_of
from plsgd_sym.terms.names import core, is_capital, spell, word_label


def fields(level: Level) -> Iterator[Scripted]:
    conditions = (atom for stretch in split(level, Kind.BAR)[1:] for atom in stretch)
    return (x for x in conditions if x.kind is Kind.NAME and "mathcal" in x.value and x.has_scripts)


def note_samples(notes: Notes, level: Level) -> None:
    for position, atom in enumerate(level):
        if atom.kind is Kind.NAME and (call := call_after(level, position)):
            pickers = [x for x in atom.sub or () if x.kind is Kind.NAME and x.has_scripts and len(atom.sub or ()) == 1]
            items = split(call.body, Kind.COMMA)
            is_sampled = len(items) == 2 and len(items[1]) == 1 and items[1][0].kind is Kind.NAME
            if is_sampled and (call.body[-2].value == ";" or _names_samples(notes, items[1][0])):
                pickers += items[1]
                note_raised(notes, items[1][0])
            notes.usage.samples.update(x for p in pickers if (x := notes.named(p).symbol) not in notes.usage.vectors)
        if atom.sub and len(atom.sub) == 1 and atom.is_(Kind.WORD, "partial", "nabla") and atom.sub[0].has_scripts:
            notes.usage.samples.update({notes.named(atom.sub[0]).symbol} - notes.usage.vectors)
        is_projection = atom.is_(Kind.WORD, "proj") or core(atom.value) == r"\Pi"
        if is_projection and atom.sub and len(atom.sub) == 1 and is_set(atom.sub[0]):
            notes.usage.sets.add(notes.named(atom.sub[0]).symbol)
        if (
            atom.kind is Kind.WORD
            and (atom.value.endswith("min") or atom.value in ("inf", "an optimisation problem"))
            and [x.value for x in atom.sub or ()][1:-1] == ["in"]
        ):
            point, _, region = atom.sub or list[Scripted]()
            if is_set(region) and (
                atom.value not in ("min", "inf") or notes.named(point).symbol in notes.usage.vectors
            ):
                notes.usage.sets.add(notes.named(region).symbol)
                notes.usage.feasible.add(notes.named(region).symbol)


def _names_samples(notes: Notes, atom: Scripted) -> bool:
    return core(atom.value) in SAMPLE_LETTERS or atom.value in notes.averaged - notes.usage.steps


def note_random_maps(notes: Notes, chain: Chain) -> None:
    """As C is in `E‖C(x) − x‖² ≤ ω‖x‖²`."""
    usage, first = notes.usage, chain.sides[0].atoms if len(chain.signs) == 1 else []
    levels = list(levels_of(first)) if first and first[0].value == "E" else []
    for position, atom, level in ((n, x, own) for own in levels for n, x in enumerate(own)):
        call = call_after(level, position) if atom.kind is Kind.NAME and is_capital(atom.value) else None
        if not call or len(call.body) != 1 or call.body[0].has_scripts or atom.value == "E":
            continue
        is_bare = any(x.value == call.body[0].value and x is not call.body[0] for x in (*level, *chain.sides[1].atoms))
        is_function = any(name == atom.value for name, _ in usage.functions)
        if is_bare and not is_function and not (position and level[position - 1].value == "nabla"):
            note_random_map(usage, atom)
            usage.vectors.add((call.body[0].value, 0))


def note_sums_over_sets(notes: Notes, level: Level) -> None:
    for before, atom in pairwise(level):
        script = atom.sub if atom.is_(Kind.WORD, "sum") and before.kind is Kind.FRACTION else None
        if script and len(script) == 3 and script[1].value == "in" and is_set(replace(script[2], sup=None)):
            [size, *others] = before.second or [before]
            is_letter = not others and size.kind is Kind.NAME
            name = notes.named(size).name if is_letter else spell("b", 0, word_label("batch"))
            notes.usage.summed_over.setdefault(notes.named(script[2]).name, name)


def is_set(atom: Scripted) -> bool:
    return atom.kind is Kind.NAME and is_capital(atom.value) and "mathbb" not in atom.value and not atom.sup
