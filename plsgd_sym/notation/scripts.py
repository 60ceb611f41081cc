"""Decides what a letter's scripts are: labels that belong to its name, indices, a power or a transpose."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from plsgd_sym.notation.tokens import Kind, Scripted, split, walk
from plsgd_sym.notation.vocabulary import Role, Vocabulary
from plsgd_sym.terms.names import MARKS, WORD_MARKS, is_bold, spell, word_label
from plsgd_sym.terms.tree import IndexStyle, Sort
from plsgd_sym.terms.walk import Symbol

Bound = Mapping[str, Sort]
_HALF_STEP = word_label("half")
INDEX_LETTERS = set("ijklmnst")
COUNTING_LETTERS = "ijklmn"
SAMPLE_LETTERS = (r"\xi", r"\zeta", r"\omega")
HORIZONS = "KNT"
_VOWELS = frozenset("aeiouy")


@dataclass(slots=True)
class Named:
    letter: str
    primes: int = 0
    upper: str = ""
    lower: str = ""
    index: list[list[Scripted]] = field(default_factory=list)
    style: IndexStyle = "_"
    power: list[Scripted] = field(default_factory=list)
    transposed: bool = False
    step_at: int = 0
    # What its scripts are, if they are beyond us.
    beyond: str = ""

    @property
    def name(self) -> str:
        return spell(self.letter, self.primes, self.upper, self.lower)

    @property
    def symbol(self) -> Symbol:
        return self.name, len(self.index)


def without_transpose(sup: list[Scripted]) -> tuple[list[Scripted], bool]:
    """Takes off a sign that can only be a transpose. A plain T by itself may be a power or an index."""
    if not sup or sup[-1].has_scripts:
        return sup, False
    last = sup[-1]
    is_sign = last.is_(Kind.OPERATOR, "top") or last.value in (r"\mathsf{T}", r"\mathrm{T}", r"\mathbf{T}")
    if is_sign or (len(sup) == 2 and last.value == "T" and (sup[0].kind is Kind.GROUP or sup[0].value == "*")):
        return [atom for atom in sup[:-1] if atom.kind is not Kind.COMMA], True
    return sup, False


def is_plain_t(sup: list[Scripted]) -> bool:
    return len(sup) == 1 and sup[0].is_(Kind.NAME, "T") and not sup[0].has_scripts


def is_transpose(sup: list[Scripted]) -> bool:
    """On what can only be a vector."""
    return is_plain_t(sup) or without_transpose(sup) == ([], True)


def resolve(atom: Scripted, vocabulary: Vocabulary, bound: Bound, before_factor: bool = False) -> Named:
    named = Named(atom.value, atom.primes)
    if atom.sub is None and atom.sup is None:
        return named
    sup, named.transposed = without_transpose(atom.sup or [])
    if len(sup) == 2 and sup[0].value == "*" and sup[1].kind is Kind.NUMBER:
        named.upper, sup = "*", sup[1:]
    elif atom.value != "e" and (label := _word_or_mark(sup, vocabulary, bound)):
        named.upper, sup = label, []
    elif atom.sub and _names_a_function(sup, vocabulary, bound):
        named.upper, sup = sup[0].value, []
    if atom.sub:
        _read_subscript(named, atom.sub, vocabulary, bound)
    if sup and not named.upper:
        _read_superscript(named, sup, vocabulary, bound, before_factor)
    else:
        named.power = sup
    if named.index and not named.upper and _is_half(named.index[-1][-1:], named.index[-1][-4:]):
        # `x_{k+1/2}` is a sequence of its own.
        cut = -2 if named.index[-1][-1].kind is Kind.FRACTION else -4
        named.upper, named.index[-1], named.style = _HALF_STEP, named.index[-1][:cut], "_"
    if not vocabulary.is_function(named.symbol) and (place := vocabulary.usage.step_at.get(named.symbol)):
        named.index.insert(0, named.index.pop(place))
        named.step_at = place
    if (vocabulary.styles.get(named.symbol, named.style) == "_") != (named.style == "_"):
        named.beyond = "an index in another position than its sequence has, perhaps a coordinate"
    return named


def _names_a_function(script: list[Scripted], vocabulary: Vocabulary, bound: Bound) -> bool:
    """As the f of `e_t^f` does, which is no exponent."""
    if len(script) != 1 or script[0].kind is not Kind.NAME or script[0].has_scripts or script[0].value in bound:
        return False
    named, usage = (script[0].value, 0), vocabulary.usage
    is_a_number = named in usage.bare or named in usage.indices or named[0] in usage.steps or named[0] == "T"
    return vocabulary.is_loose and named in usage.functions | usage.called and not is_a_number


def is_half_step(name: str, of: str) -> bool:
    return name == spell(of, 0, _HALF_STEP)


def _is_half(last: list[Scripted], tail: list[Scripted]) -> bool:
    if last[0].kind is Kind.FRACTION:
        digits = [atom.value for atom in (*last[0].body, *last[0].second)]
        return digits == ["1", "2"] and len(tail) > 2 and tail[-2].value == "+"
    return [atom.value for atom in tail] == ["+", "1", "/", "2"]


def _is_negative(script: list[Scripted]) -> bool:
    """No sequence has a term `x_{-1}`, so that is a symbol of its own."""
    return len(script) == 2 and script[0].value == "-" and script[1].value.isdigit()


def _is_natural(name: str, vocabulary: Vocabulary, bound: Bound) -> bool:
    if name in bound:
        return bound[name] is Sort.NATURAL
    return vocabulary.roles.get((name, 0)) is Role.NATURAL or name in vocabulary.usage.steps


def _word_or_mark(script: list[Scripted], vocabulary: Vocabulary, bound: Bound) -> str:
    if not script or any(atom.has_scripts for atom in script):
        return ""
    if len(script) == 1:
        [atom] = script
        mark = {"a composition": r"\circ", "infinity": r"\infty"}.get(atom.value, atom.value)
        if atom.kind in (Kind.OPERATOR, Kind.OPAQUE) and mark in MARKS:
            return mark
        if atom.kind is Kind.WORD and (atom.letter or atom.value in (*WORD_MARKS, "a supremum")):
            return word_label(atom.letter.core if atom.letter else atom.value.replace("a supremum", "sup"))
        return atom.value if atom.kind is Kind.NAME and atom.value.startswith(r"\mathrm") else ""
    if not all(atom.kind is Kind.NAME and len(atom.value) == 1 for atom in script):
        return ""
    letters = [atom.value for atom in script]
    if (
        all(letter in INDEX_LETTERS or _is_natural(letter, vocabulary, bound) for letter in letters)
        and len(letters) < 3
    ):
        return ""
    is_product = any(letter in bound or (letter, 0) in vocabulary.roles for letter in letters) and len(letters) < 3
    # As the `rH` of `x_{rH}`, where r counts something.
    counted = [x for x in letters if x.islower() and (x, 0) in vocabulary.usage.indices]
    is_product |= len(letters) == 2 and len(counted) == 1 and any(map(str.isupper, letters))
    # As `ijk` is.
    is_product |= "".join(letters) in COUNTING_LETTERS
    is_product |= all(vocabulary.roles.get((letter, 0)) in (Role.REAL, Role.NATURAL) for letter in letters)
    return "" if is_product and "".join(letters) not in WORD_MARKS else word_label("".join(letters))


def _read_subscript(named: Named, sub: list[Scripted], vocabulary: Vocabulary, bound: Bound) -> None:
    if label := _word_or_mark(sub, vocabulary, bound):
        named.lower = label
        if _may_be_a_product(named, sub, vocabulary):
            named.lower, named.beyond = "", "a subscript that may be a word or a product"
    elif _is_numbered(named, sub, vocabulary):
        named.lower = sub[0].value
    elif _is_negative(sub):
        named.lower = "-" + sub[1].value
    elif (
        len(sub) == 1
        and sub[0].kind is Kind.NAME
        and not sub[0].has_scripts
        and _is_label(named, sub[0], vocabulary, bound)
    ):
        named.lower = sub[0].value
        if sub[0].value in bound:
            named.beyond = "a symbol that depends on a bound variable other than an index"
    elif len(sub) == 1 and sub[0].kind is Kind.NAME and sub[0].sub and _is_member(sub[0], vocabulary, bound):
        # `D_{f_t}` belongs to a function of a family.
        named.lower, named.index = sub[0].value, split(sub[0].sub, Kind.COMMA)
    elif len(sub) > 1 and all(
        atom.kind is Kind.NAME and atom.value in INDEX_LETTERS and not atom.has_scripts for atom in sub
    ):
        named.index = [[atom] for atom in sub]
    else:
        named.index = split(sub, Kind.COMMA)
        if not all(named.index) or any(
            _word_or_mark(item, vocabulary, bound) for item in named.index if len(item) != 2
        ):
            named.index, named.beyond = [], "a subscript that is no index"


def _may_be_a_product(named: Named, sub: list[Scripted], vocabulary: Vocabulary) -> bool:
    """As the `rKH` of `x_{rKH}`: it cannot be spoken, and begins or ends with a letter that counts something."""
    letters, usage = "".join(x.value for x in sub), vocabulary.usage
    is_a_word = letters in WORD_MARKS or len(sub) != len(letters) or not _VOWELS.isdisjoint(letters.lower())
    counters = (x for x in (letters[0], letters[-1]) if x in usage.ranges or x in usage.lone_indices)
    return len(sub) > 1 and not is_a_word and any(counters)


def _is_member(atom: Scripted, vocabulary: Vocabulary, bound: Bound) -> bool:
    return not atom.sup and vocabulary.is_function(resolve(atom, vocabulary, bound).symbol)


def _is_numbered(named: Named, sub: list[Scripted], vocabulary: Vocabulary) -> bool:
    """`T_1` and `T_2` name two things, unless there is a `T_k`."""
    is_numeral = len(sub) == 1 and sub[0].kind is Kind.NUMBER and sub[0].value.isdigit() and not sub[0].has_scripts
    return is_numeral and named.letter not in vocabulary.usage.indexed and (named.name, 1) not in vocabulary.roles


def _is_label(named: Named, letter: Scripted, vocabulary: Vocabulary, bound: Bound) -> bool:
    """`L_f` and `T_γ` name a function or a parameter; `x_k` has an index."""
    name = letter.value
    if name in bound:
        return bound[name] is not Sort.NATURAL
    role, usage = vocabulary.roles.get((name, 0)), vocabulary.usage
    if role is Role.NATURAL:
        return False
    is_sequence = (named.name, 1) in vocabulary.roles
    if name in usage.magnitudes and name not in usage.steps and name not in usage.ranges:
        return (named.name, 1) not in vocabulary.declared
    if (role and role is not Role.REAL) or (name, 0) in vocabulary.declared:
        return not is_sequence
    if is_sequence or name in usage.steps:
        return False
    return (
        (name.startswith("\\") and name != r"\ell")
        or name in usage.labels
        or (name in usage.matrices and (name, 0) not in usage.scalars)
        or any((name, 0) in found for found in (usage.functions, usage.vectors))
        or (name.isupper() and (name, 0) in usage.called)
    )


def _has_no_steps_above(named: Named, vocabulary: Vocabulary) -> bool:
    usage = vocabulary.usage
    is_vector = is_bold(named.letter) or named.symbol in usage.vectors
    return named.name not in usage.raised and (is_vector or named.letter not in usage.below_a_letter)


def _read_superscript(
    named: Named, sup: list[Scripted], vocabulary: Vocabulary, bound: Bound, before_factor: bool
) -> None:
    bracket = sup[0].value if len(sup) == 1 and sup[0].is_(Kind.GROUP, "(", "[") and not sup[0].has_scripts else ""
    inner = sup[0].body if bracket else sup
    items = split(inner, Kind.COMMA)
    base, sequence = named.symbol, (named.name, len(named.index) + len(items))
    style, role = vocabulary.styles.get(sequence), vocabulary.roles.get(base)
    is_number = all(atom.kind is not Kind.NAME for atom in (walk(inner) if bracket else inner))
    is_scalar = role in (Role.REAL, Role.NATURAL, Role.MATRIX) or named.letter in bound
    could_be_index = all(items) and (not is_number or (len(inner) == 1 and inner[0].value.isdigit()))
    could_be_index |= all(items) and bool(bracket) and style not in (None, "_", "^")
    if not could_be_index or (is_plain_t(sup) and before_factor and vocabulary.leans(sequence) is not Sort.REAL):
        is_index = False
    elif style and style != "_":
        is_index = bool(bracket) or style == "^" or (not is_scalar and vocabulary.leans(sequence) is Sort.VECTOR)
    elif bracket:
        is_index = not is_scalar and (named.letter != "e" or named.name in vocabulary.usage.raised)
    elif is_scalar or (is_plain_t(sup) and before_factor):
        is_index = False
    else:
        is_squared = named.index and is_number and not (inner[0].value in "01" and sequence in vocabulary.usage.vectors)
        is_index = (named.name in vocabulary.usage.raised and not is_squared) or (
            role is Role.VECTOR and not is_number and not is_plain_t(sup)
        )
    if _is_negative(inner) and style not in (None, "_") and (bracket or vocabulary.leans(sequence) is Sort.VECTOR):
        named.upper = "-" + inner[1].value
    elif (
        is_index
        and style in (None, "_")
        and [x.value for x in sup if x.value not in bound] == [sup[0].value]
        and sup[0].value in vocabulary.usage.upper_labels
    ):
        named.upper = sup[0].value
    elif is_index:
        named.index += items
        named.style = "^()" if bracket == "(" else "^[]" if bracket else "^"
    elif (
        (named.index or named.lower)
        and not is_scalar
        and [x.value for x in sup] == ["0"]
        and _has_no_steps_above(named, vocabulary)
    ):
        # Nobody raises a term to the power 0, so this is its first value.
        named.upper = "0"
    else:
        named.power = sup
