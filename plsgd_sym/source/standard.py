"""Macros that packages define, or that so many authors define alike that a fragment can be read without its preamble.

Each applies only where the document has no definition of its own.
"""

from plsgd_sym.source.macros import Macro, macro_from


def _fenced(left: str, right: str) -> tuple[str, str]:
    return "s o m", rf"\left{left} #3\right{right}"


def _aliases(names: str, definition: tuple[str, str]) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(names.split(), definition)


# Name: argument specification, as for \NewDocumentCommand, and body.
_STANDARD = {
    **_aliases("norm Norm", _fenced(r"\lVert", r"\rVert")),
    **_aliases("abs Abs absolutevalue", _fenced(r"\lvert", r"\rvert")),
    **_aliases("sqnorm normsq", ("m", r"\left\lVert #1\right\rVert^2")),
    **_aliases("pqty paren", _fenced("(", ")")),
    "bqty": _fenced("[", "]"),
    "Bqty": _fenced(r"\{", r"\}"),
    "vqty": _fenced(r"\lvert", r"\rvert"),
    "floor": _fenced(r"\lfloor", r"\rfloor"),
    "ceil": _fenced(r"\lceil", r"\rceil"),
    **_aliases("qty quantity", ("g", r"\IfValueT{#1}{\left\{#1\right\}}")),
    **_aliases(
        "ip inner innerproduct iprod inprod innerprod dotp braket",
        ("s m g", r"\left\langle #2\IfValueT{#3}{,#3}\right\rangle"),
    ),
    **_aliases("vb vectorbold", ("s m", r"\mathbf{#2}")),
    **_aliases("va vectorarrow", ("s m", r"\vec{#2}")),
    **_aliases("vdot dotproduct", ("", r"\cdot")),
    **_aliases("grad gradient", ("", r"\nabla")),
    "order": ("g", r"\mathcal{O}\IfValueT{#1}{\left(#1\right)}"),
    "flatfrac": ("m m", r"\frac{#1}{#2}"),
    **_aliases("qq qqtext", ("s m", r"\quad\text{#2}\quad")),
    **{f"q{word}": ("s", rf"\quad\text{{{word}}}\quad") for word in ("and", "or", "if", "for", "all", "since")},
    **_aliases("qc qcomma", ("", r",\quad")),
    "E": ("", r"\mathbb{E}"),
    **{name: ("", rf"\mathbb{{{name[0]}}}") for name in ("R", "N", "Z", "RR", "NN", "ZZ", "EE")},
    **_aliases("reals Reals", ("", r"\mathbb{R}")),
    "Call": ("m m", r"\operatorname{#1}(#2)"),
    "eps": ("", r"\varepsilon"),
    **{name: ("", rf"\operatorname{{{name}}}") for name in ("argmin", "argmax", "prox", "dom", "tr", "Tr", "Var")},
    **_aliases("defeq eqdef", ("", r"\coloneqq")),
    "beq": ("", r"\begin{equation}"),
    "eeq": ("", r"\end{equation}"),
    "bea": ("", r"\begin{eqnarray}"),
    "eea": ("", r"\end{eqnarray}"),
    "@fontswitch": ("m m", "#2"),
    "lang": ("", r"\langle"),
    "rang": ("", r"\rangle"),
    "lparen": ("", "("),
    "rparen": ("", ")"),
    # mathtools, and commands that only change the look.
    **_aliases("mathclap mathllap mathrlap cramped smashoperator shoveleft shoveright", ("o m", "#2")),
    **_aliases("Aboxed lefteqn", ("m", "#1")),
    "MoveEqLeft": ("o", ""),
    **_aliases("splitfrac splitdfrac", ("m m", "#1 #2")),
    **_aliases("xspace protect relax delimsize nonscript allowbreak ignorespaces unskip adjustlimits", ("", "")),
    "mathchoice": ("m m m m", "#1"),
    "texorpdfstring": ("m m", "#1"),
    "hyperref": ("o m", r"\IfValueT{#1}{\@cites{#1}}#2"),
    # beamer. `\only` is left to the formula, which has to choose a slide.
    "pause": ("o", ""),
    "onslide": ("s t+ d<> g", r"\IfValueT{#4}{#4}"),
    **_aliases("uncover visible alert structure action invisible", ("d<> m", "#2")),
    "alt": ("d<> m m", "#2"),
    "temporal": ("d<> m m m", "#4"),
}


def standard_macro(command: str) -> Macro | None:
    definition = _STANDARD.get(command[1:])
    return definition and macro_from(*definition)
