"""A first look at all the formulas of a document."""

from collections.abc import Iterable

from plsgd_sym.notation.flattening import flattened
from plsgd_sym.notation.scripts import (
    resolve,
)
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, Scripted, walk
from plsgd_sym.notation.usage.arithmetic import note_factors, note_relations
from plsgd_sym.notation.usage.functions import (
    note_activations,
    note_operators,
    note_primed_members,
    note_sums_of_functions,
    note_variables_of_integration,
)
from plsgd_sym.notation.usage.indices import (
    note_constants_of_maps,
    note_directions,
    note_indexed,
    note_labels,
    note_magnitudes,
    note_raised,
    note_raised_members,
    note_raised_scalars,
    note_step_positions,
)
from plsgd_sym.notation.usage.matrices import note_entries, note_matrices
from plsgd_sym.notation.usage.notes import Notes, is_arithmetic, levels_of
from plsgd_sym.notation.usage.samples import fields, note_random_maps, note_samples, note_sums_over_sets
from plsgd_sym.notation.usage.vectors import note_differences, note_vectors
from plsgd_sym.notation.vocabulary import Usage
from plsgd_sym.terms.names import core, is_bold, is_capital


def survey(chains: Iterable[Chain], subjects: Iterable[Scripted]) -> Usage:
    """`subjects` are the symbols that directives declare or define."""
    every = [inner for chain in chains for inner in (chain, *chain.conditions)]
    notes = Notes()
    levels = [
        (level, is_arithmetic(chain))
        for chain in dict.fromkeys(every)
        for side in chain.sides
        for level in levels_of(side.atoms)
    ]
    atoms = [atom for level, _ in levels for atom in level]
    # Each pass needs what the one before has found.
    note_indexed(notes, walk([atom for chain in every for side in chain.sides for atom in side.atoms]))
    note_labels(notes, atoms)
    for level, _ in levels:
        note_operators(notes, level)
        note_variables_of_integration(notes, level)
    for atom in subjects:
        note_raised(notes, atom)
    for level, _ in levels:
        note_vectors(notes, level)
    for chain in every:
        note_differences(notes, chain)
    for level, _ in levels:
        note_primed_members(notes, level)
    note_constants_of_maps(notes, [level for level, _ in levels])
    for chain in every:
        note_random_maps(notes, chain)
        note_magnitudes(notes, chain)
        note_directions(notes, chain)
    note_raised_scalars(notes, atoms)
    note_raised_members(notes, atoms)
    for level, is_in_arithmetic in levels:
        note_factors(notes, level, is_in_arithmetic)
    for chain in every:
        note_relations(notes, chain)
    note_sums_of_functions(notes, every)
    note_activations(notes, [level for level, _ in levels])
    for level, _ in levels:
        note_matrices(notes, level)
        note_samples(notes, level)
        note_sums_over_sets(notes, level)
    note_step_positions(notes, atoms)
    note_entries(notes, atoms)
    usage = notes.usage
    usage.fields.update(x.value for level, _ in levels for x in fields(level))
    usage.flattened = flattened([level for level, _ in levels])
    usage.matrices -= usage.flattened | usage.operators
    flat = (atom for level, _ in levels for atom in level if atom.kind is Kind.NAME and atom.value in usage.flattened)
    usage.vectors.update(resolve(atom, notes.vocabulary, {}).symbol for atom in flat)
    # Where `f_i` is ever given an argument, it is a member of a family.
    usage.abbreviated -= {name for name, count in usage.functions if count}
    vectors = {core(name) for name, _ in usage.vectors if is_bold(name)}
    plain = (named for named in usage.bare - usage.called - usage.functions if not named[1] and is_bold(named[0]))
    usage.bold = {named for named in plain if core(named[0]) in vectors and not is_capital(named[0])}
    return usage
