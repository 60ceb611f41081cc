"""The conventions of notation that a reading relies on, as sentences for a report."""

from collections.abc import Collection, Iterable

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Node, Sort, Text
from plsgd_sym.terms.walk import subtrees

_F, _X, _K = t.Fn("f"), t.Var("x", Sort.VECTOR), t.Var("k", Sort.NATURAL)
_XK, _Y = t.Var("x", Sort.VECTOR, (_K,)), t.Var("Y", Sort.REAL)

_SENTENCES: dict[str, Text] = {
    "starred": (t.Inf(_F, starred=True), " is ", t.Inf(_F), " unless it is defined otherwise."),
    "past": (t.Expect(_Y, (t.Past(_K),)), " conditions on everything drawn before step ", _K, "."),
    "given": (
        t.Expect(_Y, (_XK,)),
        " is linear and monotone, pulls out functions of ",
        _XK,
        " and averages to ",
        t.Expect(_Y),
        ".",
    ),
    "bare expectation": ("An expectation without brackets takes the whole product after it, with its powers.",),
    "over a draw": ("An expectation over a draw holds fixed all that is independent of it.",),
    "over a step": ("An expectation over the sample of a step is conditional on the steps before it.",),
    "over everything": ("An expectation whose subscript is neither a step nor a sample averages over everything.",),
    "usual range": ("A sum with no limits has those that its letter has elsewhere, and finitely many terms.",),
    "attained": ("A minimum over the whole space is taken to exist, and is read as the infimum.",),
    "exp": ("An undeclared e with an exponent is the exponential function.",),
    "log": ("Logarithms are natural.",),
    "prime": ("A prime on a function is its gradient.",),
    "singular value": (
        "σ_min(A) is the root of λ_min(AᵀA), but of λ_min(AAᵀ) for a matrix that is given as a function.",
    ),
    "at iterate": ("A function or gradient with an index and no argument is taken at that iterate.",),
    "sample": ("A function's second argument, a sample, picks a member of a family.",),
    "undefined macro": ("An undefined macro that has a subscript and acts on nothing is a symbol of that name.",),
    "one dimension": ("The square of a point is that of its length, and a product of two is their inner product.",),
    "coordinate": ("A coordinate or a partial derivative is the inner product with a vector of the standard basis.",),
    "batch": ("A sum over a batch that is drawn with replacement has one term for each draw.",),
    "dots": ("Dots in a sum, a minimum or a maximum stand for the terms between, in steps of one.",),
    "from zero": ("An index with only an upper limit starts at 0.",),
}


def relied_on(tree: Iterable[Node], noted: Collection[str]) -> tuple[Text, ...]:
    keys = set(noted)
    for node in (node for reading in tree for node in subtrees(reading)):
        if isinstance(node, t.Inf) and node.starred:
            keys.add("starred")
        elif isinstance(node, t.Expect) and node.given and not isinstance(node.given[0], t.AllBut):
            keys.add("past" if isinstance(node.given[0], t.Past) else "given")
    return tuple(sentence for key, sentence in _SENTENCES.items() if key in keys)
