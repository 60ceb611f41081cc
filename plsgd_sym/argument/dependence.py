"""What the value of a term depends on."""

from __future__ import annotations

from dataclasses import replace

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Expr, Fn, Node, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, shifted, substitute, subtrees, symbol

Named = Var | Fn
Source = Var | Fn | t.Past
_LETTERS = "kijl"
# An index that cannot be compared with any other.
UNORDERED = Var("", Sort.NATURAL)


def _pattern(term: Named) -> Named:
    """With a letter for each index."""
    letters = (Var(_LETTERS[n % 4] + "'" * (n // 4), Sort.NATURAL) for n in range(len(term.index)))
    index = (
        x if old.sort in t.SCALARS else replace(x, sort=old.sort) for x, old in zip(letters, term.index, strict=True)
    )
    if isinstance(term, Fn):
        index = (replace(x, sort=Sort.REAL) if _is_real(old) else x for x, old in zip(index, term.index, strict=True))
    return replace(term, index=tuple(index), span=None)


def _is_real(index: Expr) -> bool:
    return any(isinstance(x, Var) and x.sort is Sort.REAL for x in free(index))


@kept
def patterns_in(tree: Node) -> list[Named]:
    return [_pattern(x) for x in sorted(free(tree), key=repr)]


@kept
def points_in(tree: Node) -> frozenset[Symbol]:
    calls = (x for x in subtrees(tree) if isinstance(x, t.Apply | t.Grad | t.MapApply))
    return frozenset(symbol(x.arg) for x in calls if isinstance(x.arg, Var))


@kept
def means_in(tree: Node) -> list[t.Expect]:
    """Its expectations, with their bound variables as numerals where they are no indices."""
    inside = free(tree)
    found = [x for x in subtrees(tree) if isinstance(x, t.Expect)]
    bound = {x: t.zero_like(x) for mean in found for x in free(mean) - inside if isinstance(x, Var) and not x.index}
    drawn = {x.draw for mean in found for x in subtrees(mean) if isinstance(x, t.AllBut)}
    values = {var: zero for var, zero in bound.items() if var.sort is not Sort.NATURAL and var not in drawn}
    return [substitute(x, values) for x in found]


@kept
def sources_of(node: Node) -> list[Source]:
    """The symbols and pasts on which a value depends. The variable of a sum stands at its upper limit."""
    match node:
        case t.Expect():
            kept_fixed = sources_of(node.body) if any(isinstance(x, t.AllBut) for x in node.given) else []
            averaged = [x.draw for x in node.given if isinstance(x, t.AllBut)]
            given = (x for item in node.given if not isinstance(item, t.AllBut) for x in sources_of(item))
            return [*(x for x in kept_fixed if x not in averaged), *given]
        case t.Past():
            return [node]
        case t.Opaque():
            # It hides its symbols, any of which may be random.
            return [t.Past(UNORDERED)]
        case t.Big(_, var, low, high, body):
            inside = [x for x in sources_of(body) if x != var]
            return [
                *sources_of(low + high),
                *(substitute(x, {var: high if _rises(x, var) else UNORDERED}) for x in inside),
            ]
    below = [x for child in children(node) for x in sources_of(child) if x not in _bound(node)]
    return [node, *below] if isinstance(node, Var | Fn) else below


def _bound(node: Node) -> tuple[Var, ...]:
    return (
        node.forall if isinstance(node, Hypothesis) else (node.var,) if isinstance(node, t.Forall | t.InfOver) else ()
    )


def _rises(source: Source, var: Var) -> bool:
    step = source.step if isinstance(source, t.Past) else source.index[0] if source.index else None
    return step is not None and (form := shifted(step)) is not None and form[0] == var


def subject_of(hypothesis: Hypothesis) -> Named | None:
    match hypothesis:
        case h.Definition():
            return hypothesis.named
        case h.Minimizer(point=named) | h.Subgradient(vector=named):
            return named
    return None


def is_a_rule(hypothesis: Hypothesis) -> bool:
    """It gives a rule, and not a first term."""
    subject = subject_of(hypothesis)
    return subject is not None and (not subject.index or bool(free(subject.index[0])))


@kept
def dependences(hypothesis: Hypothesis) -> list[tuple[Named, Source]]:
    subject = subject_of(hypothesis)
    return [(subject, x) for x in sources_of(hypothesis) if x != subject] if subject else []


def gap_between(later: Expr, earlier: Expr) -> int | None:
    """A bound on their difference."""
    a, b = shifted(later), shifted(earlier)
    if a and b and (a[0] == b[0] or a[0] is None) and a[0] != UNORDERED:
        return a[1] - b[1]
    is_delayed = isinstance(later, t.Sub) and later.right.sort is Sort.NATURAL
    return gap_between(later.left, earlier) if is_delayed and isinstance(later, t.Sub) else None


def lead_of(term: Named) -> int:
    return form[1] if term.index and (form := shifted(term.index[0])) else 0
