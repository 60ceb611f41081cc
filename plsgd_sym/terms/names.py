"""Canonical names of symbols: how they are spelt in TeX, and taken apart again."""

import re
from dataclasses import dataclass
from functools import lru_cache

GREEK = dict(
    zip(
        re.findall(
            r"\w+",
            """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho
            varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi
            Psi Omega ell varkappa""",
        ),
        "αβγδϵεζηθϑικλμνξπϖρϱσςτυϕφχψωΓΔΘΛΞΠΣΥΦΨΩℓϰ",
        strict=True,
    )
)
# With the `∇_t` that names a vector, and the dotless letters, which only the kernel uses, for its bound variables.
GLYPHS = GREEK | {"nabla": "∇", "imath": "ı", "jmath": "ȷ"}
# Each accent with its combining character.
ACCENTS = {
    "bar": "\u0304",
    "tilde": "\u0303",
    "hat": "\u0302",
    "check": "\u030c",
    "breve": "\u0306",
    "dot": "\u0307",
    "ddot": "\u0308",
    "vec": "\u20d7",
    "underline": "\u0332",
}
FONTS = ("mathbf", "boldsymbol", "mathcal", "mathbb", "mathsf", "mathfrak", "mathtt", "mathrm")
# Labels that TeX has a command for, and how each reads.
MARKS = {"*": "*", "+": "+", "-": "−", r"\dagger": "†", r"\circ": "∘", r"\infty": "∞", r"\sharp": "♯"}
WORD_MARKS = ("max", "min", "inf", "sup")

_SIGNS = {"+": "plus", "-": "minus", "*": "star", "'": "prime", "_": "sub"}
_LETTER = re.compile(r"((?:\\[a-z]+\{)*)([A-Za-z0-9]+|-[0-9]+|\\[A-Za-z]+)(\}*)")
_SCRIPT = re.compile(r"'|([_^])([*+-]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+\})")


@dataclass(frozen=True)
class Letter:
    """A letter, Greek command or word, with its accents and font from the outside in."""

    core: str
    wrappers: tuple[str, ...] = ()

    @property
    def tex(self) -> str:
        return "".join(f"\\{wrapper}{{" for wrapper in self.wrappers) + self.core + "}" * len(self.wrappers)

    def wrapped(self, wrapper: str) -> "Letter":
        """Fonts go inside accents, so the order in which the author nested them does not matter."""
        if wrapper in ACCENTS:
            return Letter(self.core, (wrapper, *self.wrappers))
        if any(inner in FONTS for inner in self.wrappers) and wrapper != "boldsymbol":
            return self
        accents = [inner for inner in self.wrappers if inner in ACCENTS]
        fonts = [inner for inner in self.wrappers if inner in FONTS and inner != wrapper]
        return Letter(self.core, (*accents, wrapper, *fonts))


@dataclass(frozen=True)
class Name:
    """A letter with its primes and labels. A label is a `Letter` or a key of `MARKS`."""

    letter: Letter
    primes: int = 0
    upper: Letter | str = ""
    lower: Letter | str = ""


@lru_cache(maxsize=4096)
def spell(letter: str, primes: int = 0, upper: str = "", lower: str = "") -> str:
    """The canonical name of a letter with labels, all given in TeX."""
    scripts = [
        sign + (label if label in ("*", "+", "-") else f"{{{label}}}")
        for sign, label in (("^", upper), ("_", lower))
        if label
    ]
    return letter + "'" * primes + "".join(scripts)


def word_label(word: str) -> str:
    return f"\\{word}" if word in WORD_MARKS else f"\\mathrm{{{word}}}"


def as_word(name: str) -> str:
    """In letters and digits, for the name of something that belongs to this symbol and to no other."""
    return "".join(_SIGNS.get(x, x * x.isalnum()) for x in re.sub(r"math|old(?:symbol)?|rm(?=\{)", "", name))


def _letter(tex: str) -> Letter | None:
    if not (match := _LETTER.fullmatch(tex)):
        return None
    wrappers, core = tuple(re.findall("[a-z]+", match[1])), match[2]
    known = all(wrapper in ACCENTS or wrapper in FONTS for wrapper in wrappers)
    if core.startswith("\\") and core[1:] not in GLYPHS and core[1:] not in WORD_MARKS:
        return None
    return Letter(core, wrappers) if known and len(wrappers) == len(match[3]) else None


@lru_cache(maxsize=4096)
def parts(name: str) -> Name | None:
    """None for a name that `spell` could not have made, which must then be shown as text."""
    head = re.split("[_^']", name, maxsplit=1)[0]
    if not (letter := _letter(head)):
        return None
    primes, position = 0, len(head)
    labels: dict[str, Letter | str] = {}
    while position < len(name):
        if not (match := _SCRIPT.match(name, position)) or match[1] in labels:
            return None
        position = match.end()
        if not match[1]:
            primes += 1
            continue
        text = match[2][1:-1] or match[2]
        if not (label := text if text in MARKS else _letter(text)):
            return None
        labels[match[1]] = label
    return Name(letter, primes, labels.get("^", ""), labels.get("_", ""))


def core(name: str) -> str:
    """The letter without accents, font or labels."""
    found = parts(name)
    return found.letter.core if found else name


def is_bold(name: str) -> bool:
    return any(wrapper in name for wrapper in ("\\mathbf", "\\boldsymbol", "\\vec"))


def is_capital(name: str) -> bool:
    letter = core(name)
    return letter[1].isupper() if letter.startswith("\\") else len(letter) == 1 and letter.isupper()
