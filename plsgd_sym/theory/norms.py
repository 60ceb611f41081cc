"""How the norms of a vector compare, and the vector of its signs. Golub and Van Loan, Matrix Computations, §2.2."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import ONE, Expr, Fn, Node, Rel, Sort, Var

SIGN = Fn(r"\mathrm{sign}")
UNKNOWN = "a norm that is not known"
_X = Var("x", Sort.VECTOR)
# From the smallest to the largest. Each is at most √d times the one before.
_NORMS: dict[str, Expr] = {"∞": t.OtherNorm("∞", _X), "2": t.Norm(_X), "1": t.OtherNorm("1", _X)}


def comparisons(kinds: Collection[str], dimension: Expr) -> Iterator[h.Hypothesis]:
    for (low, small), (high, large) in combinations(_NORMS.items(), 2):
        if low in kinds and high in kinds:
            factor = t.Call("sqrt", (dimension,)) if "2" in (low, high) else dimension
            for said in (Rel("<=", small, large), Rel("<=", large, factor * small)):
                yield h.Assumption((_X,), said, implicit=True)


def of_signs(dimension: Expr) -> Iterator[h.Hypothesis]:
    """Whatever the sign of 0 is taken to be."""
    signs = t.MapApply(SIGN, _X)
    yield h.Assumption((_X,), Rel("=", t.Inner(_X, signs), _NORMS["1"]))
    yield h.Assumption((_X,), Rel("<=", t.OtherNorm("∞", signs), ONE))
    yield h.Assumption((_X,), Rel("<=", t.squared_norm(signs), dimension))


@kept
def presupposed_by(tree: Node) -> list[h.Hypothesis]:
    """Of a norm that has no theory here, only that it is not negative; and that a Hessian is symmetric."""
    unknown = (x for x in found(t.Uninterpreted, tree) if x.template.startswith(r"\|") and x.sort is Sort.REAL)
    sizes = dict.fromkeys(x for x in unknown if x.template.count(r"\|") == 2 and x.what == UNKNOWN)
    signs = [h.Assumption(tuple(index_letters(x)), Rel(">=", x, t.ZERO), implicit=True) for x in sizes]
    has_spectrum = any(x.name.endswith("eigenvalue") for x in found(t.Operation, tree))
    hessians = (x for x in found(t.Jacobian, tree) if has_spectrum and x.of_gradient and x.arg.sort is Sort.VECTOR)
    own = dict.fromkeys(replace(x, arg=_X, span=None) for x in hessians)
    mirrored = (h.Assumption((*index_letters(x), _X), t.symmetric(x), implicit=True) for x in own)
    return [*signs, *mirrored]
