"""What kind of block a name or a title stands for."""

import re

_NAMES = {
    "theorem": "thm theo thrm théorème theoreme satz teorema теорема",
    "lemma": "lem lemme lema лемма",
    "proposition": "prop prp propo утверждение предложение",
    "corollary": "cor coro corol corollaire korollar следствие",
    "claim": "clm",
    "fact": "",
    "observation": "obs",
    "conjecture": "conj cnj",
    "property": "",
    "exercise": "exr exer exercice упражнение",
    "problem": "",
    "example": "ex exm exmp exemple beispiel пример",
    "remark": "rem rmk remarque bemerkung замечание",
    "definition": "def defn defi dfn définition определение",
    "assumption": "ass asm assum assump asmp assumptions hypothesis hyp hypothèse annahme condition setting "
    "axiom assume asmpt assumpt assu предположение допущение условие",
    "algorithm": "algorithmic algo procedure method scheme алгоритм",
    "notation": "convention",
    "proof": "pf prf ieeeproof proofof proofsketch preuve démonstration beweis доказательство",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in (kind, *names.split())}
# What is stated in these is meant to last.
LASTING = frozenset(("assumption", "definition", "notation", "algorithm"))
# These are stated for use in other proofs.
AUXILIARY = frozenset(("lemma", "proposition", "claim", "fact", "property"))
# These may stand between a theorem and its proof.
ASIDES = frozenset(("remark", "example"))


def kind_of_name(name: str) -> str | None:
    """For an environment, a class or a directive: `thm`, `lemma*`, `mytheorem`."""
    name = name.lower().rstrip("*")
    return _KINDS.get(name) or _KINDS.get(name.removeprefix("my"))


def kind_of_title(title: str) -> str | None:
    """For printed words: "Theorem 2", "Descent lemma", "Proof of Lemma 1"."""
    words = re.findall(r"[^\W\d_]+", re.split(r"[:(.]", title.lower(), maxsplit=1)[0])
    return next(
        (_KINDS[word] for word in words[:1] + words[-1:] if word in _KINDS and len(word) > 3 and word != "assume"), None
    )
