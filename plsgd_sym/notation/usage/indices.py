"""Which letters count something, and which scripts are indices."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.runs import Run
from plsgd_sym.notation.scripts import (
    COUNTING_LETTERS,
    HORIZONS,
    INDEX_LETTERS,
    SAMPLE_LETTERS,
)
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, Scripted, split, walk
from plsgd_sym.notation.usage.notes import Level, Notes
from plsgd_sym.terms.names import core
from plsgd_sym.terms.walk import Symbol


def _counts(subscripts: Iterable[set[str]]) -> dict[str, str]:
    """For each letter, the first of those that index the same sequences."""
    groups: list[set[str]] = []
    for letters in ({x for x in own if len(x) == 1 and x.isalpha()} for own in subscripts):
        groups = [*(x for x in groups if x.isdisjoint(letters)), letters.union(*(x for x in groups if x & letters))]
    return {letter: min(group) for group in groups for letter in group}


def _is_short(letter: Scripted) -> bool:
    return len(core(letter.value)) == 1 or core(letter.value).startswith("\\")


def note_indexed(notes: Notes, atoms: Iterable[Scripted]) -> None:
    limits: dict[str, dict[tuple[str, ...], list[Scripted]]] = {}
    for atom in atoms:
        if atom.kind is Kind.NAME and atom.sub:
            notes.subscripts[atom.value].add(" ".join(x.value for x in walk(atom.sub)))
        if atom.kind is Kind.NAME and any(inner.kind is Kind.NAME and _is_short(inner) for inner in atom.sub or ()):
            notes.usage.indexed.add(atom.value)
        elif atom.value == "E" and atom.sub:
            notes.averaged.add(atom.sub[0].value)
            notes.usage.averaged_in_steps.update(x.value for x in atom.sub[:1] if x.has_scripts)
        elif is_space(atom) and atom.sup and atom.sup[0].kind is Kind.NAME:
            notes.usage.dimensions[atom.sup[0].value] += 1
        elif atom.is_(Kind.WORD, "sum") and atom.sub and atom.sup and atom.sub[0].kind is Kind.NAME:
            spelling = tuple(inner.value for inner in (*atom.sub, *atom.sup))
            limits.setdefault(atom.sub[0].value, {}).setdefault(spelling, []).append(atom)
    notes.usage.ranges = {letter: max(found.values(), key=len)[0] for letter, found in limits.items()}
    notes.usage.lone_indices = {x for own in notes.subscripts.values() for x in own if len(x) == 1 and x.isalpha()}
    notes.usage.counts = _counts(notes.subscripts.values())


def note_constants_of_maps(notes: Notes, levels: Sequence[Level]) -> None:
    """A capital that divides, and is a subscript only of what is called, as in `p_L(y)`, counts nothing."""
    called, others, divisors = set[str](), set(HORIZONS), set[str]()
    for level in levels:
        for atom, after in zip_longest(level, level[1:]):
            is_called = atom.kind is Kind.NAME and after is not None and after.is_(Kind.GROUP, "(")
            (called if is_called else others).update(x.value for x in walk(atom.sub or []))
            others.update(x.value for x in walk(atom.sup or []))
            below = [after] if after and atom.is_(Kind.OPERATOR, "/") else atom.second
            divisors.update(x.value for x in below)
    capitals = filter(str.isupper, (called - others) & notes.usage.lone_indices & divisors)
    notes.usage.magnitudes.update(x for x in capitals if _is_the_only_subscript(notes, x))


def _is_the_only_subscript(notes: Notes, letter: str) -> bool:
    spellings = (x for own in notes.subscripts.values() if letter in own for x in own)
    return all(x.split()[0] == letter and not {"+", "-"} & set(x.split()) for x in spellings)


def note_labels(notes: Notes, atoms: Level) -> None:
    """A letter that is never anything but the whole subscript of a letter, as in `η_g` or `C_f`, counts nothing."""
    lone, others = set[str](), set(INDEX_LETTERS)
    numbered = {atom.value for atom in atoms if any(x.kind is Kind.NUMBER for x in atom.sub or ())}
    for atom in atoms:
        sub = atom.sub or []
        is_greek = atom.value.startswith("\\") and core(atom.value) == atom.value
        is_latin = len(atom.value) == 1 and all(x.value.islower() for x in sub)
        is_lone = (
            atom.kind is Kind.NAME
            and (is_greek or is_latin)
            and len(sub) == 1
            and not sub[0].has_scripts
            and atom.value not in SAMPLE_LETTERS
        )
        is_lone &= atom.value not in numbered and not any(x.kind is Kind.NAME for x in walk(atom.sup or []))
        (lone if is_lone else others).update(x.value for x in walk(sub) if x.kind is Kind.NAME)
        others.update(x.value for x in (atom, *walk(atom.sup or [])))
    notes.usage.labels = lone - others
    above = [[x.value for x in walk(atom.sup or []) if x.kind is Kind.NAME] for atom in atoms]
    notes.usage.below_a_letter = {atom.value for x, atom in zip(above, atoms, strict=True) if set(x) - {"T"}}
    alone = {x[0] for x, atom in zip(above, atoms, strict=True) if len(x) == len(list(walk(atom.sup or []))) == 1}
    below = {x.value for atom in atoms for x in (atom, *walk(atom.sub or []))}
    in_terms = {y for x, atom in zip(above, atoms, strict=True) if len(list(walk(atom.sup or []))) > 1 for y in x}
    notes.usage.upper_labels = {x for x in alone - below - in_terms - INDEX_LETTERS if x.islower() and len(x) == 1}


def note_magnitudes(notes: Notes, chain: Chain) -> None:
    """Nor does one that lies between 0 and 1, or is positive and is the only subscript that its symbols have."""
    match ["".join(x.value for x in side.atoms) for side in chain.sides], [x.value for x in chain.signs]:
        case ["0", letter, "1"], ["<", "<" | "<="]:
            notes.usage.magnitudes.add(letter)
        case [letter, "(" | "(]"], ["in"] if [x.value for x in chain.sides[1].atoms[0].body] == ["0", ",", "1"]:
            notes.usage.magnitudes.add(letter)
        case [letter, "0"], [">"] if letter not in COUNTING_LETTERS:
            notes.usage.magnitudes.update([letter] * _is_the_only_subscript(notes, letter))


def note_directions(notes: Notes, chain: Chain) -> None:
    """In the rule for `x^{k+1}`, what ends a term has its step raised too."""
    left, right = (chain.sides[0].atoms, chain.sides[-1].atoms) if len(chain.signs) == 1 else ([], [])
    if len(left) == 1 and left[0].kind is Kind.NAME and left[0].value in notes.usage.raised and right:
        for last in (right[end - 1] for end in Run(right).term_ends() if end):
            if last.kind is Kind.NAME and any(x.value in notes.usage.steps for x in last.sup or ()):
                note_raised(notes, last)


def note_steps(notes: Notes, atom: Scripted) -> None:
    notes.usage.indices.update(
        (inner.value, 0) for inner in atom.sub or () if inner.kind is Kind.NAME and len(inner.value) == 1
    )
    for script in (atom.sub, atom.sup):
        inner = script[0].body if script and len(script) == 1 and script[0].kind is Kind.GROUP else script
        for item in split(inner, Kind.COMMA) if inner and len(inner) >= 3 else ():
            if len(item) == 3 and item[0].kind is Kind.NAME and item[1].value in ("+", "-") and item[2].value == "1":
                notes.usage.steps.add(item[0].value)


def note_raised(notes: Notes, atom: Scripted) -> None:
    """The symbol stands where no power can."""
    named = notes.named(atom)
    script = named.power[0].body if [x.value for x in named.power] == ["("] else named.power
    if not named.upper and any(inner.kind is Kind.NAME or inner.value == "0" for inner in script):
        notes.usage.raised.add(named.name)
        notes.has_plain_superscripts |= script is named.power


def note_raised_scalars(notes: Notes, atoms: Iterable[Scripted]) -> None:
    """Where iterates are written `x^k`, so is a step size `α^k` whose letter never stands by itnotes."""
    stepped: set[str] = set()
    alone = {"e"}
    for atom in atoms if notes.has_plain_superscripts else ():
        if atom.kind is Kind.NAME and not atom.sub:
            is_stepped = bool(atom.sup) and any(inner.value in notes.usage.steps for inner in atom.sup or ())
            if is_stepped or not atom.sup or atom.sup[0].value == "2":
                (stepped if is_stepped else alone).add(atom.value)
    notes.usage.raised |= stepped - alone


def note_raised_members(notes: Notes, atoms: Iterable[Scripted]) -> None:
    """Above a Latin letter that has a step, a letter that is summed from 1 and counts no step is a worker."""
    totals = notes.usage.ranges.items()
    members = {x for x, total in totals if (total.sub or [total])[-1].value == "1"} - notes.usage.steps
    for atom in atoms:
        is_member = [x.value for x in atom.sup or ()] in ([x] for x in members)
        is_stepped = any(x.value in notes.usage.steps for x in atom.sub or ())
        if atom.kind is Kind.NAME and is_member and is_stepped and len(core(atom.value)) == 1:
            note_raised(notes, atom)


def note_step_positions(notes: Notes, atoms: Iterable[Scripted]) -> None:
    """Of two letters that count steps, that of the rounds comes first: it also indexes a point by itnotes."""
    counts: dict[Symbol, Counter[int]] = {}
    usage, terms = notes.usage, [notes.named(atom) for atom in atoms if atom.kind is Kind.NAME and atom.has_scripts]
    rounds = {x.index[0][0].value for x in terms if len(x.index) == 1 and x.symbol in usage.vectors}
    for named in (x for x in terms if len(x.index) > 1 and x.symbol not in usage.called):
        letters = {n: index[0].value for n, index in enumerate(named.index) if index[0].value in usage.steps}
        outer = [n for n, letter in letters.items() if letter in rounds]
        counts.setdefault(named.symbol, Counter()).update(outer or list(letters))
        usage.inner_steps.update(letter for n, letter in letters.items() if outer and n not in outer)
    usage.step_at = {key: max(sorted(found), key=found.__getitem__) for key, found in counts.items() if found}
