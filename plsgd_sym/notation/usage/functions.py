"""Which letters are functions or operators."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from plsgd_sym.notation.runs import Run
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, walk
from plsgd_sym.notation.usage.indices import (
    note_steps,
)
from plsgd_sym.notation.usage.notes import Level, Notes, call_after, is_arithmetic
from plsgd_sym.terms.names import core, is_capital, spell
from plsgd_sym.terms.walk import Symbol


def note_variables_of_integration(notes: Notes, level: Level) -> None:
    """A function that is taken at one, or at both 0 and 1, is a function of a real."""
    is_integral = any(atom.is_(Kind.WORD, "an integral") and atom.sub and atom.sup for atom in level)
    for position, (before, atom) in enumerate(pairwise(level)):
        if is_integral and core(before.value) == "d" and atom.kind is Kind.NAME and not atom.has_scripts:
            notes.usage.scalars.add((atom.value, 0))
            notes.usage.bare.add((atom.value, 0))
        elif before.kind is Kind.NAME and atom.is_(Kind.GROUP, "(") and [x.value for x in atom.body] == ["1"]:
            is_subtracted = [x.value for x in level[position + 2 : position + 4]] in (["-", before.value], [])
            notes.usage.of_reals.update([notes.named(before).symbol] * is_subtracted)


def note_operators(notes: Notes, level: Level) -> None:
    usage = notes.usage
    for position, atom in enumerate(level):
        following = level[position + 1] if position + 1 < len(level) else None
        if atom.kind is Kind.NAME:
            note_steps(notes, atom)
            if following and following.is_(Kind.GROUP, "[") and atom.value == "E":
                usage.plain_expectation = True
            elif following and following.is_(Kind.GROUP, "[") and [x.kind for x in following.body] == [Kind.NAME]:
                # Nobody puts a single factor in brackets.
                usage.operators.update([atom.value] * (is_capital(atom.value) and not atom.has_scripts))
            arguments = [inner.kind for inner in call.body] if (call := call_after(level, position)) else []
            is_unraised = not atom.sup or (len(atom.sup) == 1 and atom.sup[0].is_(Kind.GROUP, "("))
            if arguments in ([Kind.NAME], [Kind.NUMBER]) and is_unraised:
                usage.called.add(notes.named(atom).symbol)
                notes.primed.update([atom.value] * (atom.primes == 1))
        elif atom.is_(Kind.WORD, "prox") and atom.sub and atom.sub[-1].kind is Kind.NAME:
            if not any(inner.value in ("/", ",") for inner in atom.sub):
                usage.functions.add(notes.named(atom.sub[-1]).symbol)
        elif atom.is_(Kind.WORD, "nabla", "partial", "inf") and following and following.kind is Kind.NAME:
            named, call = notes.named(following), call_after(level, position + 1)
            if atom.value == "nabla" and named.index and not call:
                usage.abbreviated.add(named.name)
                usage.functions.add((named.name, 0))
            elif call or atom.value == "nabla" or (atom.value == "inf" and not atom.sub):
                usage.functions.add(named.symbol)


def note_primed_members(notes: Notes, level: Level) -> None:
    """`f_i'(x)` is the gradient of a member of a family, even if its value is never written."""
    for position, atom in enumerate(level):
        call = call_after(level, position) if atom.kind is Kind.NAME and atom.primes == 1 and atom.sub else None
        if call and len(call.body) == 1 and notes.named(call.body[0]).symbol in notes.usage.vectors:
            member = notes.named(replace(atom, primes=0)).symbol
            notes.usage.functions.update({member} - notes.usage.vectors)


def note_activations(notes: Notes, levels: Sequence[Level]) -> None:
    """A letter that never stands without a bracket after it, and has one after its prime too, is a function."""
    uses: dict[tuple[str, int], set[bool]] = defaultdict(set)
    for level in levels:
        for position, atom in enumerate(level):
            if atom.kind is Kind.NAME and not atom.sub:
                uses[atom.value, atom.primes].add(call_after(level, position) is not None)
    usage = notes.usage
    for letter, primes in (x for x in uses if x[1] and True in uses[x] and uses.get((x[0], 0)) == {True}):
        if (letter, 0) not in usage.functions | usage.called:
            names = {(letter, 0), (spell(letter, primes), 0)}
            usage.of_reals.add((letter, 0))
            usage.called |= names
            usage.bare -= names
            usage.scalars -= names


def note_sums_of_functions(notes: Notes, chains: Sequence[Chain]) -> None:
    """In `F = f + λh`, a letter that ends a term and stands in no other arithmetic is a function too."""
    usage, ends, numbers = notes.usage, set[Symbol](), set[str]()
    for chain in (x for x in chains if is_arithmetic(x) or any(y.value in DEFINING for y in x.signs)):
        atoms = [x for side in chain.sides for x in side.atoms]
        is_plain = len(chain.signs) == 1 and chain.signs[0].value in ("=", *DEFINING) and len(chain.sides[0].atoms) == 1
        is_plain &= all(x.kind is Kind.NAME or x.is_(Kind.OPERATOR, "+", "-") for x in atoms)
        if is_plain and any(notes.named(x).symbol in usage.functions for x in chain.sides[1].atoms):
            right = chain.sides[1].atoms
            lasts = (*chain.sides[0].atoms, *(right[n - 1] for n in Run(right).term_ends()))
            ends.update((x.value, 0) for x in lasts if x.kind is Kind.NAME and not x.has_scripts)
        else:
            numbers.update(x.value for x in walk(atoms))
    usage.functions.update(x for x in ends - usage.scalars - usage.vectors if x[0] not in numbers)
