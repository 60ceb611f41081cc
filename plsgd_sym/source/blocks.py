"""What kind of block a name or a title stands for."""

import re

_NAMES = {
    "theorem": "thm theo thrm théorème theoreme satz teorema",
    "lemma": "lem lemme lema",
    "proposition": "prop prp propo",
    "corollary": "cor coro corol corollaire korollar",
    "claim": "clm",
    "fact": "",
    "observation": "obs",
    "conjecture": "conj cnj",
    "property": "",
    "exercise": "exr exer exercice",
    "problem": "",
    "example": "ex exm exmp exemple beispiel",
    "remark": "rem rmk remarque bemerkung",
    "definition": "def defn defi dfn définition",
    "assumption": "ass asm assum assump asmp assumptions hypothesis hyp hypothèse annahme condition setting axiom",
    "notation": "convention",
    "proof": "pf prf ieeeproof proofof proofsketch preuve démonstration beweis",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in (kind, *names.split())}
# What is stated in these is meant to last.
LASTING = frozenset(("assumption", "definition", "notation"))
# These may stand between a theorem and its proof.
ASIDES = frozenset(("remark", "example"))


def kind_of_name(name: str) -> str | None:
    """For an environment, a class or a directive: `thm`, `lemma*`, `mytheorem`."""
    name = name.lower().rstrip("*")
    return _KINDS.get(name) or _KINDS.get(name.removeprefix("my"))


def kind_of_title(title: str) -> str | None:
    """For printed words: "Theorem 2", "Descent lemma", "Proof of Lemma 1"."""
    words = re.findall(r"[^\W\d_]+", re.split(r"[:(.]", title.lower(), maxsplit=1)[0])
    return next((_KINDS[word] for word in words[:1] + words[-1:] if word in _KINDS and len(word) > 3), None)
