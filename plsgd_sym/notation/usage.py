"""A first look at all the formulas of a document, to learn its habits of notation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from plsgd_sym.notation import branches
from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.elisions import note_random_map
from plsgd_sym.notation.flattening import flattened
from plsgd_sym.notation.norms import weighting_letters
from plsgd_sym.notation.runs import Run
from plsgd_sym.notation.scripts import (
    COUNTING_LETTERS,
    HORIZONS,
    INDEX_LETTERS,
    Named,
    is_plain_t,
    is_transpose,
    resolve,
)
from plsgd_sym.notation.spellings import DEFINING, MATRIX_ORDERS, ORDERS
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, Scripted, split, walk
from plsgd_sym.notation.vocabulary import Usage, Vocabulary
from plsgd_sym.terms.names import core, is_bold, is_capital, spell, word_label
from plsgd_sym.terms.walk import Symbol

Level = list[Scripted]
SAMPLE_LETTERS = (r"\xi", r"\zeta", r"\omega")


def survey(chains: Iterable[Chain], subjects: Iterable[Scripted]) -> Usage:
    """`subjects` are the symbols that directives declare or define."""
    every = [inner for chain in chains for inner in (chain, *chain.conditions)]
    surveyor = _Surveyor()
    levels = [
        (level, _is_arithmetic(chain))
        for chain in dict.fromkeys(every)
        for side in chain.sides
        for level in _levels(side.atoms)
    ]
    # Each pass needs what the one before has found.
    surveyor.note_indexed(walk([atom for chain in every for side in chain.sides for atom in side.atoms]))
    surveyor.note_labels([atom for level, _ in levels for atom in level])
    for level, _ in levels:
        surveyor.note_operators(level)
        surveyor.note_variables_of_integration(level)
    for atom in subjects:
        surveyor.note_raised(atom)
    for level, _ in levels:
        surveyor.note_vectors(level)
    for chain in every:
        surveyor.note_differences(chain)
    for level, _ in levels:
        surveyor.note_primed_members(level)
    surveyor.note_constants_of_maps([level for level, _ in levels])
    for chain in every:
        surveyor.note_random_maps(chain)
        surveyor.note_magnitudes(chain)
        surveyor.note_directions(chain)
    surveyor.note_raised_scalars(atom for level, _ in levels for atom in level)
    surveyor.note_raised_members(atom for level, _ in levels for atom in level)
    for level, is_arithmetic in levels:
        surveyor.note_factors(level, is_arithmetic)
    for chain in every:
        surveyor.note_relations(chain)
    surveyor.note_sums_of_functions(every)
    for level, _ in levels:
        surveyor.note_matrices(level)
        surveyor.note_samples(level)
        surveyor.note_sums_over_sets(level)
    surveyor.note_step_positions(atom for level, _ in levels for atom in level)
    surveyor.note_entries(atom for level, _ in levels for atom in level)
    usage = surveyor.usage
    usage.fields.update(x.value for level, _ in levels for x in _fields(level))
    usage.flattened = flattened([level for level, _ in levels])
    usage.matrices -= usage.flattened | usage.operators
    flat = (atom for level, _ in levels for atom in level if atom.kind is Kind.NAME and atom.value in usage.flattened)
    usage.vectors.update(resolve(atom, surveyor.vocabulary, {}).symbol for atom in flat)
    # Where `f_i` is ever given an argument, it is a member of a family.
    usage.abbreviated -= {name for name, count in usage.functions if count}
    vectors = {core(name) for name, _ in usage.vectors if is_bold(name)}
    plain = (named for named in usage.bare - usage.called - usage.functions if not named[1] and is_bold(named[0]))
    usage.bold = {named for named in plain if core(named[0]) in vectors and not is_capital(named[0])}
    return usage


def _counts(subscripts: Iterable[set[str]]) -> dict[str, str]:
    """For each letter, the first of those that index the same sequences."""
    groups: list[set[str]] = []
    for letters in ({x for x in own if len(x) == 1 and x.isalpha()} for own in subscripts):
        groups = [*(x for x in groups if x.isdisjoint(letters)), letters.union(*(x for x in groups if x & letters))]
    return {letter: min(group) for group in groups for letter in group}


def _fields(level: Level) -> Iterator[Scripted]:
    conditions = (atom for stretch in split(level, Kind.BAR)[1:] for atom in stretch)
    return (x for x in conditions if x.kind is Kind.NAME and "mathcal" in x.value and x.has_scripts)


def _is_short(letter: Scripted) -> bool:
    return len(core(letter.value)) == 1 or core(letter.value).startswith("\\")


def _is_arithmetic(chain: Chain) -> bool:
    return any(sign.value in ORDERS for sign in chain.signs)


def _levels(atoms: Level) -> Iterator[Level]:
    stack = [atoms]
    while stack:
        yield (level := stack.pop())
        stack += [part for atom in level for part in (atom.body, *_second(atom)) if part]


def _second(atom: Scripted) -> list[Level]:
    """The rows of `cases` are kept ungrouped."""
    return branches.values_of(atom) if atom.kind is Kind.OPAQUE and atom.second else [atom.second]


def _call_after(level: Level, position: int) -> Scripted | None:
    following = level[position + 1] if position + 1 < len(level) else None
    return following if following and following.is_(Kind.GROUP, "(") else None


class _Surveyor:
    def __init__(self) -> None:
        self.usage = Usage()
        self.vocabulary = Vocabulary(self.usage)
        self.primed: set[str] = set()
        self.has_plain_superscripts = False
        # The letters that an expectation is taken over.
        self.averaged: set[str] = set()
        # For each letter, its subscripts as they are spelt.
        self.subscripts: dict[str, set[str]] = defaultdict(set)

    def _named(self, atom: Scripted, before_factor: bool = False) -> Named:
        return resolve(atom, self.vocabulary, {}, before_factor)

    def note_indexed(self, atoms: Iterable[Scripted]) -> None:
        limits: dict[str, dict[tuple[str, ...], list[Scripted]]] = {}
        for atom in atoms:
            if atom.kind is Kind.NAME and atom.sub:
                self.subscripts[atom.value].add(" ".join(x.value for x in walk(atom.sub)))
            if atom.kind is Kind.NAME and any(inner.kind is Kind.NAME and _is_short(inner) for inner in atom.sub or ()):
                self.usage.indexed.add(atom.value)
            elif atom.value == "E" and atom.sub:
                self.averaged.add(atom.sub[0].value)
                self.usage.averaged_in_steps.update(x.value for x in atom.sub[:1] if x.has_scripts)
            elif is_space(atom) and atom.sup and atom.sup[0].kind is Kind.NAME:
                self.usage.dimensions[atom.sup[0].value] += 1
            elif atom.is_(Kind.WORD, "sum") and atom.sub and atom.sup and atom.sub[0].kind is Kind.NAME:
                spelling = tuple(inner.value for inner in (*atom.sub, *atom.sup))
                limits.setdefault(atom.sub[0].value, {}).setdefault(spelling, []).append(atom)
        self.usage.ranges = {letter: max(found.values(), key=len)[0] for letter, found in limits.items()}
        self.usage.lone_indices = {x for own in self.subscripts.values() for x in own if len(x) == 1 and x.isalpha()}
        self.usage.counts = _counts(self.subscripts.values())

    def note_constants_of_maps(self, levels: Sequence[Level]) -> None:
        """A capital that divides, and is a subscript only of what is called, as in `p_L(y)`, counts nothing."""
        called, others, divisors = set[str](), set(HORIZONS), set[str]()
        for level in levels:
            for atom, after in zip_longest(level, level[1:]):
                is_called = atom.kind is Kind.NAME and after is not None and after.is_(Kind.GROUP, "(")
                (called if is_called else others).update(x.value for x in walk(atom.sub or []))
                others.update(x.value for x in walk(atom.sup or []))
                below = [after] if after and atom.is_(Kind.OPERATOR, "/") else atom.second
                divisors.update(x.value for x in below)
        capitals = filter(str.isupper, (called - others) & self.usage.lone_indices & divisors)
        self.usage.magnitudes.update(filter(self._is_the_only_subscript, capitals))

    def _is_the_only_subscript(self, letter: str) -> bool:
        spellings = (x for own in self.subscripts.values() if letter in own for x in own)
        return all(x.split()[0] == letter and not {"+", "-"} & set(x.split()) for x in spellings)

    def note_labels(self, atoms: Level) -> None:
        """A letter that is never anything but the whole subscript of a Greek letter, as in `η_g`, counts nothing."""
        lone, others = set[str](), set(INDEX_LETTERS)
        numbered = {atom.value for atom in atoms if any(x.kind is Kind.NUMBER for x in atom.sub or ())}
        for atom in atoms:
            is_greek = atom.kind is Kind.NAME and atom.value.startswith("\\") and core(atom.value) == atom.value
            sub = atom.sub or []
            is_lone = is_greek and len(sub) == 1 and not sub[0].has_scripts and atom.value not in SAMPLE_LETTERS
            is_lone &= atom.value not in numbered and not any(x.kind is Kind.NAME for x in walk(atom.sup or []))
            (lone if is_lone else others).update(x.value for x in walk(sub) if x.kind is Kind.NAME)
            others.update(x.value for x in (atom, *walk(atom.sup or [])))
        self.usage.labels = lone - others
        above = [[x.value for x in walk(atom.sup or []) if x.kind is Kind.NAME] for atom in atoms]
        alone = {x[0] for x, atom in zip(above, atoms, strict=True) if len(x) == len(list(walk(atom.sup or []))) == 1}
        below = {x.value for atom in atoms for x in (atom, *walk(atom.sub or []))}
        in_terms = {y for x, atom in zip(above, atoms, strict=True) if len(list(walk(atom.sup or []))) > 1 for y in x}
        self.usage.upper_labels = {x for x in alone - below - in_terms - INDEX_LETTERS if x.islower() and len(x) == 1}

    def note_magnitudes(self, chain: Chain) -> None:
        """Nor does one that lies between 0 and 1, or is positive and is the only subscript that its symbols have."""
        match ["".join(x.value for x in side.atoms) for side in chain.sides], [x.value for x in chain.signs]:
            case ["0", letter, "1"], ["<", "<" | "<="]:
                self.usage.magnitudes.add(letter)
            case [letter, "(" | "(]"], ["in"] if [x.value for x in chain.sides[1].atoms[0].body] == ["0", ",", "1"]:
                self.usage.magnitudes.add(letter)
            case [letter, "0"], [">"] if letter not in COUNTING_LETTERS:
                self.usage.magnitudes.update([letter] * self._is_the_only_subscript(letter))

    def note_matrices(self, level: Level) -> None:
        """A capital that is inverted, transposed or applied to a vector, and is nowhere plainly a number."""
        usage = self.usage
        for position, atom in enumerate(level):
            usage.matrices.update(weighting_letters(atom))
            if atom.is_(Kind.GROUP, "(") and _is_a_step_from_identity(atom.body):
                following = (self._named(x).symbol for x in level[position + 1 : position + 2] if x.kind is Kind.NAME)
                usage.matrices.update(atom.body[-1].value for x in following if x in usage.vectors)
            if atom.is_(Kind.GROUP, "‖") and [core(x.value) for x in atom.sub or ()] == ["F"] and atom.body:
                usage.matrices.update(x.value for x in atom.body if x.kind is Kind.NAME and is_capital(x.value))
            if atom.kind is not Kind.NAME or not is_capital(atom.value):
                continue
            named, after = self._named(atom, True), level[position + 1 : position + 2]
            if any(named.symbol in other for other in (usage.scalars, usage.vectors, usage.functions, usage.indices)):
                continue
            is_applied = any(x.kind is Kind.NAME and self._named(x).symbol in usage.vectors for x in after)
            is_inside = position > 0 and any(is_transpose(x.sup or []) for x in level[position - 1 : position])
            is_paired = named.transposed and any(x.kind is Kind.NAME and is_capital(x.value) for x in after)
            is_inside &= any(x.kind in (Kind.NAME, Kind.GROUP, Kind.WORD) for x in after)
            if is_paired or ((is_applied or is_inside) and named.symbol not in usage.called):
                usage.matrices.add(atom.value)

    def note_samples(self, level: Level) -> None:
        for position, atom in enumerate(level):
            if atom.kind is Kind.NAME and (call := _call_after(level, position)):
                pickers = [
                    x for x in atom.sub or () if x.kind is Kind.NAME and x.has_scripts and len(atom.sub or ()) == 1
                ]
                items = split(call.body, Kind.COMMA)
                is_sampled = len(items) == 2 and len(items[1]) == 1 and items[1][0].kind is Kind.NAME
                if is_sampled and (call.body[-2].value == ";" or self._names_samples(items[1][0])):
                    pickers += items[1]
                    self.note_raised(items[1][0])
                self.usage.samples.update(x for p in pickers if (x := self._named(p).symbol) not in self.usage.vectors)
            if atom.sub and len(atom.sub) == 1 and atom.is_(Kind.WORD, "partial", "nabla") and atom.sub[0].has_scripts:
                self.usage.samples.update({self._named(atom.sub[0]).symbol} - self.usage.vectors)
            is_projection = atom.is_(Kind.WORD, "proj") or core(atom.value) == r"\Pi"
            if is_projection and atom.sub and len(atom.sub) == 1 and _is_set(atom.sub[0]):
                self.usage.sets.add(self._named(atom.sub[0]).symbol)
            if (
                atom.kind is Kind.WORD
                and (atom.value.endswith("min") or atom.value in ("inf", "an optimisation problem"))
                and [x.value for x in atom.sub or ()][1:-1] == ["in"]
            ):
                point, _, region = atom.sub or list[Scripted]()
                if _is_set(region) and (
                    atom.value not in ("min", "inf") or self._named(point).symbol in self.usage.vectors
                ):
                    self.usage.sets.add(self._named(region).symbol)
                    self.usage.feasible.add(self._named(region).symbol)

    def _names_samples(self, atom: Scripted) -> bool:
        return core(atom.value) in SAMPLE_LETTERS or atom.value in self.averaged - self.usage.steps

    def note_variables_of_integration(self, level: Level) -> None:
        """A function that is taken at one, or at both 0 and 1, is a function of a real."""
        is_integral = any(atom.is_(Kind.WORD, "an integral") and atom.sub and atom.sup for atom in level)
        for position, (before, atom) in enumerate(pairwise(level)):
            if is_integral and core(before.value) == "d" and atom.kind is Kind.NAME and not atom.has_scripts:
                self.usage.scalars.add((atom.value, 0))
                self.usage.bare.add((atom.value, 0))
            elif before.kind is Kind.NAME and atom.is_(Kind.GROUP, "(") and [x.value for x in atom.body] == ["1"]:
                is_subtracted = [x.value for x in level[position + 2 : position + 4]] in (["-", before.value], [])
                self.usage.of_reals.update([self._named(before).symbol] * is_subtracted)

    def note_random_maps(self, chain: Chain) -> None:
        """As C is in `E‖C(x) − x‖² ≤ ω‖x‖²`."""
        usage, first = self.usage, chain.sides[0].atoms if len(chain.signs) == 1 else []
        levels = list(_levels(first)) if first and first[0].value == "E" else []
        for position, atom, level in ((n, x, own) for own in levels for n, x in enumerate(own)):
            call = _call_after(level, position) if atom.kind is Kind.NAME and is_capital(atom.value) else None
            if not call or len(call.body) != 1 or call.body[0].has_scripts or atom.value == "E":
                continue
            is_bare = any(
                x.value == call.body[0].value and x is not call.body[0] for x in (*level, *chain.sides[1].atoms)
            )
            is_function = any(name == atom.value for name, _ in usage.functions)
            if is_bare and not is_function and not (position and level[position - 1].value == "nabla"):
                note_random_map(usage, atom)
                usage.vectors.add((call.body[0].value, 0))

    def note_directions(self, chain: Chain) -> None:
        """In the rule for `x^{k+1}`, what ends a term has its step raised too."""
        left, right = (chain.sides[0].atoms, chain.sides[-1].atoms) if len(chain.signs) == 1 else ([], [])
        if len(left) == 1 and left[0].kind is Kind.NAME and left[0].value in self.usage.raised and right:
            for last in (right[end - 1] for end in Run(right).term_ends() if end):
                if last.kind is Kind.NAME and any(x.value in self.usage.steps for x in last.sup or ()):
                    self.note_raised(last)

    def note_sums_over_sets(self, level: Level) -> None:
        for before, atom in pairwise(level):
            script = atom.sub if atom.is_(Kind.WORD, "sum") and before.kind is Kind.FRACTION else None
            if script and len(script) == 3 and script[1].value == "in" and _is_set(replace(script[2], sup=None)):
                [size, *others] = before.second or [before]
                is_letter = not others and size.kind is Kind.NAME
                name = self._named(size).name if is_letter else spell("b", 0, word_label("batch"))
                self.usage.summed_over.setdefault(self._named(script[2]).name, name)

    def note_operators(self, level: Level) -> None:
        usage = self.usage
        for position, atom in enumerate(level):
            following = level[position + 1] if position + 1 < len(level) else None
            if atom.kind is Kind.NAME:
                self._note_steps(atom)
                if following and following.is_(Kind.GROUP, "[") and atom.value == "E":
                    usage.plain_expectation = True
                elif following and following.is_(Kind.GROUP, "[") and [x.kind for x in following.body] == [Kind.NAME]:
                    # Nobody puts a single factor in brackets.
                    usage.operators.update([atom.value] * (is_capital(atom.value) and not atom.has_scripts))
                arguments = [inner.kind for inner in call.body] if (call := _call_after(level, position)) else []
                is_unraised = not atom.sup or (len(atom.sup) == 1 and atom.sup[0].is_(Kind.GROUP, "("))
                if arguments in ([Kind.NAME], [Kind.NUMBER]) and is_unraised:
                    usage.called.add(self._named(atom).symbol)
                    self.primed.update([atom.value] * (atom.primes == 1))
            elif atom.is_(Kind.WORD, "prox") and atom.sub and atom.sub[-1].kind is Kind.NAME:
                if not any(inner.value in ("/", ",") for inner in atom.sub):
                    usage.functions.add(self._named(atom.sub[-1]).symbol)
            elif atom.is_(Kind.WORD, "nabla", "partial", "inf") and following and following.kind is Kind.NAME:
                named, call = self._named(following), _call_after(level, position + 1)
                if atom.value == "nabla" and named.index and not call:
                    usage.abbreviated.add(named.name)
                    usage.functions.add((named.name, 0))
                elif call or atom.value == "nabla" or (atom.value == "inf" and not atom.sub):
                    usage.functions.add(named.symbol)

    def _note_steps(self, atom: Scripted) -> None:
        self.usage.indices.update(
            (inner.value, 0) for inner in atom.sub or () if inner.kind is Kind.NAME and len(inner.value) == 1
        )
        for script in (atom.sub, atom.sup):
            inner = script[0].body if script and len(script) == 1 and script[0].kind is Kind.GROUP else script
            for item in split(inner, Kind.COMMA) if inner and len(inner) >= 3 else ():
                if (
                    len(item) == 3
                    and item[0].kind is Kind.NAME
                    and item[1].value in ("+", "-")
                    and item[2].value == "1"
                ):
                    self.usage.steps.add(item[0].value)

    def note_vectors(self, level: Level) -> None:
        for position, atom in enumerate(level):
            if atom.is_(Kind.GROUP, "‖", "<"):
                for item in split(atom.body, Kind.COMMA):
                    self._vector_position(item, allows_capitals=atom.value == "<")
            elif atom.is_(Kind.WORD, "sign") and (call := _call_after(level, position)):
                self._vector_position(call.body if _has_iterate(call) else [], False)
            elif atom.kind is Kind.NAME:
                named, call = self._named(atom), _call_after(level, position)
                if named.transposed and not is_capital(atom.value):
                    self.usage.vectors.add(named.symbol)
                is_primed = atom.value in self.primed and not atom.sub and (atom.value, 0) not in self.usage.of_reals
                is_function = named.symbol in self.usage.functions or is_primed
                if call and (is_function or (named.symbol in self.usage.called and _has_iterate(call))):
                    self._vector_position(call.body, allows_capitals=True)
                    self._note_argument(named, call)
                elif atom.primes == 1 and atom.sub and not call and atom.value in self.primed:
                    self.usage.abbreviated.add(atom.value)

    def note_differences(self, chain: Chain) -> None:
        """What is put for the difference of two vectors is one, even as a capital."""
        left, right = (x.atoms for x in chain.sides[:2]) if len(chain.sides) > 1 else ([], [])
        if chain.signs[:1] and chain.signs[0].value in ("=", ":=") and [x.kind for x in left] == [Kind.NAME]:
            ends = [self._named(x) for x in right[::2] if x.kind is Kind.NAME]
            is_difference = len(right) == 3 and len(ends) == 2 and right[1].value == "-"
            if is_difference and not any(is_capital(x.letter) or x.power or x.transposed for x in ends):
                is_of_points = any(x.symbol in self.usage.vectors for x in ends)
                self.usage.vectors.update([self._named(left[0]).symbol] * is_of_points)

    def note_primed_members(self, level: Level) -> None:
        """`f_i'(x)` is the gradient of a member of a family, even if its value is never written."""
        for position, atom in enumerate(level):
            call = _call_after(level, position) if atom.kind is Kind.NAME and atom.primes == 1 and atom.sub else None
            if call and len(call.body) == 1 and self._named(call.body[0]).symbol in self.usage.vectors:
                member = self._named(replace(atom, primes=0)).symbol
                self.usage.functions.update({member} - self.usage.vectors)

    def _note_argument(self, function: Named, call: Scripted) -> None:
        if (
            len(call.body) == 1
            and call.body[0].kind is Kind.NAME
            and len((point := self._named(call.body[0])).index) == 1
        ):
            self.usage.arguments.setdefault(function.letter, Counter())[point.name, point.style] += 1

    def _vector_position(self, atoms: Level, allows_capitals: bool) -> None:
        """The last factor of each term is most likely its vector."""
        if not atoms or any(atom.kind is Kind.COMMA for atom in atoms):
            return
        for end in Run(atoms).term_ends():
            last, before = atoms[end - 1], atoms[end - 2] if end > 1 else None
            if before and ((before.kind is Kind.WORD and before.value != "sum") or before.value == "/"):
                continue
            if last.kind is Kind.NAME and (allows_capitals or not is_capital(last.value)):
                self._note_vector(last)
            elif last.is_(Kind.GROUP, "(", "[") and not last.has_scripts and not self._is_argument(last, before):
                self._vector_position(last.body, allows_capitals)

    def _is_argument(self, group: Scripted, before: Scripted | None) -> bool:
        if not before or before.kind is not Kind.NAME:
            return False
        return len(group.body) == 1 or self._named(before).symbol in self.usage.functions

    def note_raised(self, atom: Scripted) -> None:
        """The symbol stands where no power can."""
        named = self._named(atom)
        script = named.power[0].body if [x.value for x in named.power] == ["("] else named.power
        if not named.upper and any(inner.kind is Kind.NAME or inner.value == "0" for inner in script):
            self.usage.raised.add(named.name)
            self.has_plain_superscripts |= script is named.power

    def _note_vector(self, atom: Scripted) -> None:
        self.note_raised(atom)
        named = self._named(atom)
        if not named.power and not (named.upper == "*" and (named.letter, 0) in self.usage.functions):
            self.usage.vectors.add(named.symbol)
            self.usage.raised.update([named.name] * (named.style != "_"))

    def note_raised_scalars(self, atoms: Iterable[Scripted]) -> None:
        """Where iterates are written `x^k`, so is a step size `α^k` whose letter never stands by itself."""
        stepped: set[str] = set()
        alone = {"e"}
        for atom in atoms if self.has_plain_superscripts else ():
            if atom.kind is Kind.NAME and not atom.sub:
                is_stepped = bool(atom.sup) and any(inner.value in self.usage.steps for inner in atom.sup or ())
                if is_stepped or not atom.sup or atom.sup[0].value == "2":
                    (stepped if is_stepped else alone).add(atom.value)
        self.usage.raised |= stepped - alone

    def note_entries(self, atoms: Iterable[Scripted]) -> None:
        capitals = (x for x in atoms if x.kind is Kind.NAME and is_capital(x.value))
        matrices = [self._named(x) for x in capitals if x.value in self.usage.matrices or is_bold(x.value)]
        alone = {x.name for x in matrices if not x.index}
        pairs = [x for x in matrices if len(x.index) == 2 and x.name in alone]
        steps = self.usage.steps
        stepped = (x for x in pairs if x.style != "_" or any(y.value in steps for index in x.index for y in index))
        self.usage.entries = {x.symbol for x in pairs} - {x.symbol for x in stepped} - self.usage.functions

    def note_raised_members(self, atoms: Iterable[Scripted]) -> None:
        """Above a Latin letter that has a step, a letter that is summed from 1 and counts no step is a worker."""
        totals = self.usage.ranges.items()
        members = {x for x, total in totals if (total.sub or [total])[-1].value == "1"} - self.usage.steps
        for atom in atoms:
            is_member = [x.value for x in atom.sup or ()] in ([x] for x in members)
            is_stepped = any(x.value in self.usage.steps for x in atom.sub or ())
            if atom.kind is Kind.NAME and is_member and is_stepped and len(core(atom.value)) == 1:
                self.note_raised(atom)

    def note_step_positions(self, atoms: Iterable[Scripted]) -> None:
        """Of two letters that count steps, that of the rounds comes first: it also indexes a point by itself."""
        counts: dict[Symbol, Counter[int]] = {}
        usage, terms = self.usage, [self._named(atom) for atom in atoms if atom.kind is Kind.NAME and atom.has_scripts]
        rounds = {x.index[0][0].value for x in terms if len(x.index) == 1 and x.symbol in usage.vectors}
        for named in (x for x in terms if len(x.index) > 1 and x.symbol not in usage.called):
            letters = {n: index[0].value for n, index in enumerate(named.index) if index[0].value in usage.steps}
            outer = [n for n, letter in letters.items() if letter in rounds]
            counts.setdefault(named.symbol, Counter()).update(outer or list(letters))
            usage.inner_steps.update(letter for n, letter in letters.items() if outer and n not in outer)
        usage.step_at = {key: max(sorted(found), key=found.__getitem__) for key, found in counts.items() if found}

    def note_factors(self, level: Level, is_arithmetic: bool) -> None:
        usage = self.usage
        for position, atom in enumerate(level):
            for script in (atom.sub, atom.sup) if atom.is_(Kind.WORD, "sum", "prod") else ():
                usage.bare.update((inner.value, 0) for inner in script or () if inner.kind is Kind.NAME)
            if atom.kind is Kind.FRACTION:
                self._note_scalars(atom.second)
                if len(atom.body) == 1 and is_capital(atom.body[0].value or "x"):
                    self._note_scalars(atom.body)
            if atom.kind is not Kind.NAME or _call_after(level, position):
                continue
            before = level[position - 1] if position else None
            following = level[position + 1] if position + 1 < len(level) else None
            if before and before.is_(Kind.WORD, "nabla", "partial", "inf", "min"):
                continue
            named = self._named(atom, following is not None)
            if is_arithmetic and not is_plain_t(named.power):
                usage.bare.add(named.symbol)
            is_squared = [inner.kind for inner in named.power] == [Kind.NUMBER]
            if (
                is_squared
                or (before and before.value == "/")
                or (following and following.is_(Kind.GROUP, "‖", "|", "<"))
            ):
                usage.scalars.add(named.symbol)

    def _note_scalars(self, atoms: Level) -> None:
        for position, atom in enumerate(atoms):
            if (
                atom.kind is Kind.NAME
                and not (named := self._named(atom)).transposed
                and not _call_after(atoms, position)
            ):
                self.usage.scalars.add(named.symbol)

    def note_sums_of_functions(self, chains: Sequence[Chain]) -> None:
        """In `F = f + λh`, a letter that ends a term and stands in no other arithmetic is a function too."""
        usage, ends, numbers = self.usage, set[Symbol](), set[str]()
        for chain in (x for x in chains if _is_arithmetic(x) or any(y.value in DEFINING for y in x.signs)):
            atoms = [x for side in chain.sides for x in side.atoms]
            is_plain = (
                len(chain.signs) == 1 and chain.signs[0].value in ("=", *DEFINING) and len(chain.sides[0].atoms) == 1
            )
            is_plain &= all(x.kind is Kind.NAME or x.is_(Kind.OPERATOR, "+", "-") for x in atoms)
            if is_plain and any(self._named(x).symbol in usage.functions for x in chain.sides[1].atoms):
                right = chain.sides[1].atoms
                lasts = (*chain.sides[0].atoms, *(right[n - 1] for n in Run(right).term_ends()))
                ends.update((x.value, 0) for x in lasts if x.kind is Kind.NAME and not x.has_scripts)
            else:
                numbers.update(x.value for x in walk(atoms))
        usage.functions.update(x for x in ends - usage.scalars - usage.vectors if x[0] not in numbers)

    def note_relations(self, chain: Chain) -> None:
        usage = self.usage
        for sign, left, right in zip(chain.signs, chain.sides, chain.sides[1:], strict=False):
            if sign.value in ("=", *DEFINING) and _is_a_difference(left.atoms):
                usage.operators.add(left.atoms[0].value)
            if sign.value in DEFINING and sign.value != "=:" and [x.kind for x in left.atoms] == [Kind.NAME]:
                usage.bare.update({self._named(left.atoms[0]).symbol} - usage.functions - usage.called)
            if sign.value in MATRIX_ORDERS:
                letters = (atom for side in (left, right) for atom in side.atoms[-1:] if atom.kind is Kind.NAME)
                usage.matrices.update(atom.value for atom in letters if is_capital(atom.value))
            elif sign.value in ("<", "<=", ">", ">="):
                for side in (left, right):
                    self._note_scalars(side.atoms if len(side.atoms) == 1 else [])
            if sign.value == "in" and len(right.atoms) == 1 and _is_set(right.atoms[0]):
                region = self._named(right.atoms[0]).symbol
                points = (self._named(x).symbol for x in left.atoms if x.kind is Kind.NAME)
                usage.sets.update([region] * (any(x in usage.vectors for x in points) and region not in usage.bare))
            if len(right.atoms) != 1 or right.atoms[0].value != r"\mathbb{R}":
                continue
            space = right.atoms[0]
            subjects = chain.subject if sign.value == "to" else left.atoms if sign.value == "in" else []
            for atom in subjects if all(x.kind in (Kind.NAME, Kind.COMMA) or x.value == "(" for x in subjects) else ():
                if atom.kind is not Kind.NAME:
                    continue
                named = self._named(atom)
                if sign.value == "to":
                    (usage.maps if space.sup else usage.functions).add(named.symbol)
                    usage.called.add(named.symbol)
                elif any(inner.value == "cdot" for inner in space.sup or ()):
                    usage.matrices.add(atom.value)
                elif is_space(space):
                    self._note_vector(atom)
                else:
                    usage.scalars.add(named.symbol)
                    usage.any_real.update([named.symbol] * (not space.has_scripts))


def _is_a_step_from_identity(atoms: Level) -> bool:
    """As `I − ηA` is."""
    is_a_sum = len(atoms) > 2 and atoms[0].is_(Kind.NAME, "I") and atoms[1].is_(Kind.OPERATOR, "+", "-")
    return is_a_sum and not atoms[0].has_scripts and atoms[-1].kind is Kind.NAME and is_capital(atoms[-1].value)


def _is_a_difference(side: Level) -> bool:
    """As `Δx_k` is."""
    return [x.kind for x in side] == [Kind.NAME] * 2 and side[0].value == r"\Delta" and not side[0].has_scripts


def _is_set(atom: Scripted) -> bool:
    return atom.kind is Kind.NAME and is_capital(atom.value) and "mathbb" not in atom.value and not atom.sup


def _has_iterate(call: Scripted) -> bool:
    """Its argument has a script that no real's power would have, as in `f(x^{k+1})` or `f(x_k)`."""
    atoms = call.body
    return len(atoms) == 1 and bool(atoms[0].sub or any(inner.kind is not Kind.NUMBER for inner in atoms[0].sup or ()))
