"""Undeclared symbols, and the declared ones that may have been meant."""

from collections.abc import Sequence
from itertools import islice, product

from plsgd_sym.repair import tuning
from plsgd_sym.repair.changes import Change, SlipKind, sites
from plsgd_sym.repair.fingerprint import up_to_sign
from plsgd_sym.repair.places import is_index
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms.tree import Expr, Fn, N, Node, Var
from plsgd_sym.terms.walk import Symbol, size, subtrees, symbol, symbols


def renamings(subject: Node, undeclared: frozenset[Symbol], vocabulary: Lexicon) -> list[tuple[Change, ...]]:
    """Each way to put a declared symbol for every undeclared one, wherever it occurs."""
    if len(undeclared) > tuning.MOST_UNDECLARED:
        return []
    choices = [_replacements(subject, stray, vocabulary) for stray in sorted(undeclared & symbols(subject))]
    return list(islice(product(*choices), tuning.MOST_RENAMINGS)) if choices else []


def _replacements(subject: Node, stray: Symbol, vocabulary: Lexicon) -> list[Change]:
    places = [s for s in sites(subject) if isinstance(s.node, Var | Fn) and symbol(s.node) == stray]
    if not places:
        return []
    first = places[0].node
    others: Sequence[Var | Fn]
    if isinstance(first, Fn):
        others = vocabulary.functions
    elif any(map(is_index, places)):
        others = vocabulary.naturals
    else:
        others = [*vocabulary.scalars, *(v for v in vocabulary.naturals if not v.index)]
    found = []
    for rank, other in enumerate(dict.fromkeys(o for o in others if symbol(o) != stray)):
        puts = tuple((site.path, _in_place_of(site.node, other)) for site in places)
        is_same_letter = other.name == stray[0]
        kind = SlipKind.INDEX if is_same_letter else SlipKind.SYMBOL
        found.append(Change(kind, 0.8 - 0.3 * is_same_letter + 0.01 * rank, puts, first, puts[0][1]))
    return found


def _in_place_of(stray: Node, other: Var | Fn) -> Var | Fn:
    assert isinstance(stray, Var | Fn)
    if not other.index or len(other.index) != len(stray.index):
        return other
    if isinstance(other, Fn):
        return Fn(other.name, stray.index, style=other.style)
    return Var(other.name, other.sort, stray.index, style=other.style)


def renamed(subject: N, renaming: Sequence[Change]) -> N:
    for change in renaming:
        subject = change.apply(subject)
    return subject


def best_match(subject: Node, renaming: Sequence[Change], vocabulary: Lexicon) -> int:
    """The size of the largest part of the formula that the renaming makes equal to something written nearby."""
    before = set(subtrees(subject))
    changed = (node for node in subtrees(renamed(subject, renaming)) if isinstance(node, Expr) and node not in before)
    sizes = [size(node) for node in changed if up_to_sign(node) in vocabulary.familiar]
    return max((found for found in sizes if found >= tuning.TELLING_SIZE), default=0)
