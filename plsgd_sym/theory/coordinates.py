"""Coordinates, as inner products with the standard basis."""

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import spell, word_label
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Rel, Sort, Var
from plsgd_sym.terms.walk import fresh, symbols

# For a document that gives the basis no letter.
BASIS = spell("e", 0, word_label("basis"))


def basis_vector(name: str, index: Expr) -> Var:
    return Var(name, Sort.VECTOR, (index,))


def orthonormal(name: str, dimension: Expr) -> list[h.Hypothesis]:
    """Past the dimension, the terms are any unit vectors."""
    i, j = (fresh(Var(letter, Sort.NATURAL), symbols(dimension)) for letter in "ij")
    v, e = Var("v", Sort.VECTOR), basis_vector(name, j)
    ranges = [bound for x in (i, j) for bound in (Rel(">=", x, ONE), Rel("<=", x, dimension))]
    apart = h.implication([Rel("!=", i, j), *ranges], Rel("=", t.Inner(basis_vector(name, i), e), ZERO))
    return [
        h.Assumption((j,), Rel("=", t.Inner(e, e), ONE)),
        h.Assumption((i, j), apart),
        h.Assumption((v,), Rel("=", t.Big("sum", j, ONE, dimension, t.Inner(v, e) * e), v)),
        h.Assumption((v,), Rel("=", t.Big("sum", j, ONE, dimension, t.Pow(t.Inner(v, e), t.TWO)), t.squared_norm(v))),
        h.Assumption((j,), t.Known(e)),
    ]
