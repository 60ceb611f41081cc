"""Whether an edit gives a line a form that the text has elsewhere: a slip is typed once, the right form many times."""

from collections.abc import Iterator, Sequence
from functools import cache

from plsgd_sym.engine import tuning
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.changes import Change, Path, SlipKind
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.terms import coefficient_and_rest, is_sum, signed_terms
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation, terms
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Expr, Node, Prop
from plsgd_sym.terms.walk import children, size, subtrees

_UNTELLING = (SlipKind.RELATION, SlipKind.EXPECTATION, SlipKind.CONDITIONING, SlipKind.EXTRA_TERM)


class Echoes:
    def __init__(self, step: Step, written: Prop, elsewhere: Sequence[Node], may_revert: bool) -> None:
        """`may_revert`: an edit may also bring back what its left side has."""
        self._written, self._aspects_as_written = written, cache(_aspects)
        own = _sides(step.statement)
        # A side that two links share is written once.
        shared = {(x, x.span) for x in own}
        sides = [side for x in elsewhere for side in _sides(x) if (side, side.span) not in shared]
        self._familiar = frozenset[int]().union(*map(_forms, (*sides, *own[:may_revert])))

    def gain(self, change: Change) -> int:
        """The size of the largest familiar part around the edit, if none that reaches as far out was there before."""
        if change.kind in _UNTELLING:
            return 0
        path = change.puts[0][0]
        with t.drafting():
            pairs = list(zip(_around(self._written, path), _around(change.apply(self._written), path), strict=False))
        for old, new in pairs:
            for before, after in zip(self._aspects_as_written(old), _aspects(new), strict=True):
                if (form := fingerprint(before)) == fingerprint(after):
                    continue
                if form in self._familiar or isinstance(before, t.Num):
                    return 0
                if fingerprint(after) in self._familiar:
                    return size(after) if size(after) >= tuning.ECHO_SIZE else 0
        return 0


def _around(root: Node, path: Path) -> Iterator[Expr]:
    """From the outside in."""
    for place in path:
        root = children(root)[place]
        if isinstance(root, Expr):
            yield root


def _aspects(part: Expr) -> tuple[Expr, Expr, Expr]:
    """Itself, its last term with its sign, and its coefficient."""
    with t.drafting():
        return part, [*signed_terms(part)][-1], part if is_sum(part) else coefficient_and_rest(part)[0]


def _sides(node: Node) -> list[Expr]:
    rel = relation(getattr(node, "says", node))
    return [rel.left, rel.right] if rel else []


@kept
def _forms(side: Expr) -> frozenset[int]:
    return frozenset(map(fingerprint, _parts(side)))


def _parts(side: Expr) -> Iterator[Expr]:
    """Its subterms; and of each term of a sum, the term with its sign, the coefficient and the rest."""
    for part in (x for x in subtrees(side) if isinstance(x, Expr)):
        yield part
        if part is side or isinstance(part, t.Add | t.Sub):
            yield from signed_terms(part)
            yield from (half for term in terms(part) for half in coefficient_and_rest(term))
