"""Claims that read well by themselves, but that the rest of the text shows may mean something else."""

import re
from collections.abc import Callable, Iterable, Sequence

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Sentence
from plsgd_sym.notation import presuppositions
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_integrated_over
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.names import is_capital
from plsgd_sym.terms.tree import Expr, Prop, Var
from plsgd_sym.terms.walk import free, subtrees, symbol, symbols

_SUBGRADIENT = re.compile(r"sub-?gradient|subdifferential|субградиент|субдифференциал")
_GRADIENT_AS_MEMBER = re.compile(r"(?:'|\\nabla)[^=<>,]*\\in\s*\\partial")
_IS_THE = r"§ (?:is|be|denotes?|stands for) (?:the|an?) "
_REDEFINITIONS: dict[str, tuple[re.Pattern[str], Callable[[t.Node], bool]]] = {
    "a projection that is not the Euclidean one": (
        re.compile(
            rf"{_IS_THE}(?:(?:bregman|approximate|inexact|weighted) projection|"
            r"projection[^.,]{0,20} (?:in|with respect to|under) the (?!euclidean|§)[^.,]{0,20}(?:norm|divergence))|"
            r"projection onto the [\w -]*manifold"
        ),
        lambda x: isinstance(x, t.Proj),
    ),
    "a logarithm that is not the natural one": (
        re.compile(
            r"\blog(?:arithm)?s? (?:[a-z]+ ){0,4}?(?:base (?:\d|two|ten)|binary)|\b(?:base-(?:\d+|two)|binary) log|"
            r"\\log (?:for|means|denotes|stands for|is) \\log_"
        ),
        lambda x: isinstance(x, t.Call) and x.name == "log",
    ),
    "a norm of matrices that is not the operator norm": (
        re.compile(
            r"(?:matri(?:x|ces)[^.]*)§ (?:is|denotes?|stands for) the (?:nuclear|trace|"
            r"frobenius) norm(?!.*(?:spectral|operator))|§ (?:is|denotes?) the (?:entry|element)-?wise [^.,]*norm"
        ),
        lambda x: isinstance(x, t.OtherNorm) and x.kind == "op",
    ),
    "the spectral norm of a matrix that is taken for a point": (
        re.compile(
            r"(?:matri(?:x|ces)[^.]*)§ (?:is|denotes?|stands for) the (?:spectral|operator) norm(?!.*frobenius)"
        ),
        lambda x: isinstance(x, t.Norm) and not x.frobenius and isinstance(x.arg, Var) and is_capital(x.arg.name),
    ),
    "an eigenvalue or a singular value other than the least": (
        re.compile(rf"{_IS_THE}(?:smallest|least|minim\w+) (?:non-?zero|positive) (?:singular |eigen)"),
        lambda x: isinstance(x, t.Operation) and x.name == "least eigenvalue",
    ),
    "an inner product that need not be real": (
        re.compile(r"\b(?:hermitian|complex) inner product"),
        lambda x: isinstance(x, t.Inner),
    ),
}


def speaks_of_subgradients(readings: Iterable[SentenceReading]) -> bool:
    return any(
        _SUBGRADIENT.search(x.passage.sentence.text)
        or any(_GRADIENT_AS_MEMBER.search(y.formula.tex.text) for y in x.spots)
        for x in readings
    )


def redefined(readings: Iterable[SentenceReading]) -> list[str]:
    """The operations to which the words give another meaning than the usual."""
    sentences = [x.passage.sentence for x in readings if x.passage.part != "proof"]
    said = [*(x.text for x in sentences), *map(_with_its_formulas, (x for x in sentences if len(x.spots) < 3))]
    return [what for what, (words, _) in _REDEFINITIONS.items() if any(map(words.search, said))]


def _with_its_formulas(sentence: Sentence) -> str:
    written = {x.offset: x.formula.tex.text.strip() for x in sentence.spots}
    return "".join(written.get(place, x) for place, x in enumerate(sentence.text))


def obscurity(statement: Prop, stated: Sequence[Hypothesis], has_subgradients: bool, operations: Iterable[str]) -> str:
    """What it has that is beyond us, if anything. `operations` are the redefined ones."""
    for what in operations:
        rules = (x for x in stated if isinstance(x, h.Definition) and symbol(x.named) in symbols(statement))
        if any(map(_REDEFINITIONS[what][1], (x for tree in (statement, *rules) for x in subtrees(tree)))):
            return what
    if _captures_a_letter(statement, stated):
        return "a name for a term that depends on the letter of the sum or integral around it"
    has_subgradients |= any(isinstance(x.says, t.OpaqueProp) and _GRADIENT_AS_MEMBER.search(x.says.tex) for x in stated)
    if has_subgradients and _is_at_a_kink(statement, stated):
        return "what may be any subgradient at a minimizer"
    return ""


def _captures_a_letter(statement: Prop, stated: Sequence[Hypothesis]) -> bool:
    """With `d = x_{k+1} − x_k`, the d of `Σ_k ‖d‖²` may stay, or move along."""
    bodies: list[tuple[Var, Expr]] = [(x.var, x.body) for x in found(t.Big, statement)]
    means = ((y, x.body) for x in found(t.Expect, statement) for y in x.given if isinstance(y, t.AllBut))
    bodies += ((over.draw, body) for over, body in means if is_integrated_over(over.draw))
    series = (x for x in found(t.Uninterpreted, statement) if x.what == t.SERIES)
    bodies += ((part, x) for x in series for part in x.parts[:1] if isinstance(part, Var))
    names = [x for x in stated if isinstance(x, h.Definition) and not x.forall] if bodies else []
    return any(x.named in free(body) and _has_letter(x.value, var) for var, body in bodies for x in names)


def _has_letter(term: Expr, letter: Var) -> bool:
    name = letter.name.partition("^")[0] if is_integrated_over(letter) else letter.name
    return (name, 0) in symbols(term)


def _is_at_a_kink(statement: Prop, stated: Sequence[Hypothesis]) -> bool:
    """Anywhere else, what convexity says of a gradient holds of every subgradient."""
    granted = (x for y in stated if not y.implicit for x in presuppositions.granted(y))
    smooth = {symbol(fn) for fn, kind in granted if kind == "differentiable"}
    optima = {(symbol(x.fn), symbol(x.point)) for x in stated if isinstance(x, h.Minimizer)}
    slopes = (x for x in found(t.Grad, statement) if isinstance(x.arg, Var) and symbol(x.fn) not in smooth)
    return any((symbol(x.fn), symbol(x.arg)) in optima for x in slopes)  # type: ignore[arg-type]
