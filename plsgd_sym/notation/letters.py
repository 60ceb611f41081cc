"""Atoms for letters, words and numbers, however they are typed or styled."""

import unicodedata

from plsgd_sym.notation import spellings as sp
from plsgd_sym.notation.tokens import MAX_DIGITS, Kind, Scripted
from plsgd_sym.terms.names import ACCENTS, Letter

COMBINING = {character: accent for accent, character in ACCENTS.items()}
ACCENTED = "an accent over an expression"
ONES = "an indicator or a vector of ones"
_STYLES = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "BOLD ITALIC": "boldsymbol", "BOLD": "mathbf"}


def name_atom(letter: Letter, start: int, end: int) -> Scripted:
    if letter.core == "E" and letter.wrappers in (("mathbb",), ("mathbf",), ("mathrm",), ("mathsf",)):
        return Scripted(Kind.WORD, "E", start, end)
    if letter.wrappers == ("mathrm",) and letter.core == "e":
        letter = Letter("e")
    return Scripted(Kind.NAME, letter.tex, start, end, letter=letter)


def word_atom(word: str, start: int, end: int) -> Scripted:
    if word.lower() in sp.NAMED_OPERATORS:
        return Scripted(
            Kind.WORD, sp.NAMED_OPERATORS[word.lower()], start, end, letter=Letter(word), spelt=rf"\mathrm{{{word}}}"
        )
    return name_atom(Letter(word, ("mathrm",)), start, end)


def number_atom(digits: str, at: int) -> Scripted:
    end = at + len(digits)
    if len(digits) > MAX_DIGITS:
        return Scripted(Kind.BAD, f"this number is longer than the limit of {MAX_DIGITS} digits", at, end)
    return (
        Scripted(Kind.OPAQUE, "a number in e-notation", at, end)
        if "e" in digits
        else Scripted(Kind.NUMBER, digits, at, end)
    )


def restyled(atoms: list[Scripted], wrapper: str) -> list[Scripted]:
    if not atoms or wrapper == "mathit":
        return atoms
    is_a_power = any(x.kind is Kind.NUMBER and x.value not in ("0", "1") for x in (atoms[0].sup or [])[:1])
    if wrapper in ACCENTS and (len(atoms) > 1 or atoms[0].kind is not Kind.NAME or is_a_power):
        mark = Scripted(Kind.WORD, wrapper, atoms[0].start, atoms[0].start, spelt="\\" + wrapper)
        return [Scripted(Kind.OPAQUE, ACCENTED, atoms[0].start, atoms[-1].end, body=[mark, *atoms])]
    for atom in atoms:
        if atom.kind is Kind.NAME and atom.letter:
            styled = name_atom(atom.letter.wrapped(wrapper), atom.start, atom.end)
            atom.kind, atom.value, atom.letter = styled.kind, styled.value, styled.letter
        elif atom.is_(Kind.NUMBER, "1") and wrapper != "mathrm" and len(atoms) == 1:
            atom.kind, atom.value, atom.spelt = Kind.OPAQUE, ONES, r"\mathbf{1}"
    return atoms


def typed_letter(character: str, at: int) -> list[Scripted]:
    """A character such as `𝐱`, `ℝ`, `ŷ` or `½`, which stands for a command with arguments."""
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if len(marks) == 2 and marks[0] == "⁄":
        top, bottom = ([Scripted(Kind.NUMBER, digit, at, at + 1)] for digit in (base, marks[1]))
        return [Scripted(Kind.FRACTION, "", at, at + 1, body=top, second=bottom)]
    description = unicodedata.name(character, "")
    is_letter = base in sp.LETTERS or (base.isascii() and base.isalpha())
    # A raised or lowered letter is not that letter on the line.
    is_script = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    if not is_letter or is_script or not all(mark in COMBINING for mark in marks):
        shown = character if character.isprintable() else f"U+{ord(character):04X}"
        return [Scripted(Kind.BAD, f"`{shown}` has no meaning here", at, at + 1)]
    # NFKD would merge the two epsilons.
    base = {"EPSILON SYMBOL": "ϵ", "PHI SYMBOL": "ϕ"}.get(" ".join(description.split()[-2:]), base)
    atoms = [name_atom(Letter(sp.LETTERS.get(base, base)), at, at + 1)]
    fonts = [font for style, font in _STYLES.items() if style in description]
    for wrapper in (*fonts[:1], *(COMBINING[mark] for mark in marks)):
        atoms = restyled(atoms, wrapper)
    return atoms
