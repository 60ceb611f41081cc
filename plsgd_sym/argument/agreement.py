"""Where no directive gives a symbol its sort, the formulas of a document settle it between them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from plsgd_sym.argument import assertions, tuning
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.notation.vocabulary import SHAPES, Usage
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, ordered
from plsgd_sym.terms.tree import Node, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, is_integer, symbol


def agree_on_sorts(occurrences: Collection[Occurrence], usage: Usage) -> None:
    """Reads again each formula that, by itself, gave a symbol another sort than most do. That may show more."""
    for _ in range(tuning.SORT_ROUNDS):
        if not _agree(occurrences, usage):
            break


def _agree(occurrences: Collection[Occurrence], usage: Usage) -> bool:
    """Whether a further symbol turned out to be no number."""
    arrays = {named for named, shape in usage.shapes.items() if shape is not Sort.REAL}
    votes: dict[Symbol, Counter[Sort]] = defaultdict(Counter)
    counting: set[Symbol] = set()
    for readings in (x.readings for x in occurrences if x.readings):
        for named, shape in readings.shown.items():
            votes[named][shape] += 1
        counting |= {named for named in readings.sorts.naturals if readings.sorts.sort(named) is Sort.NATURAL}
    usage.shapes = _presumed_vectors(occurrences) | {
        named: counts.most_common(1)[0][0] for named, counts in votes.items()
    }
    fractional = {key for x in occurrences for tree in _trees(x) for key in _fractional(tree)}
    usage.naturals = {named for named in counting - fractional if usage.shapes.get(named, Sort.REAL) is Sort.REAL}
    if arrays and arrays == {named for named, shape in usage.shapes.items() if shape is not Sort.REAL}:
        return False
    for occurrence in occurrences:
        has_clash = occurrence.readings is not None and bool(occurrence.readings.clashing)
        if has_clash or any(_disagrees(x, usage) for tree in _trees(occurrence) for x in _terms(tree)):
            occurrence.scope.indexing -= fractional
            if occurrence.mention:
                occurrence.mention = assertions.mention(occurrence.place, occurrence.scope)
            else:
                occurrence.read(list(occurrence.claims))
    return any(shape is not Sort.REAL for shape in usage.shapes.values())


def _presumed_vectors(occurrences: Collection[Occurrence]) -> dict[Symbol, Sort]:
    """A number is what a symbol is taken for last, so one formula with a reason to take it for a vector decides."""
    settled = (x.readings.sorts for x in occurrences if x.readings and not x.readings.clashing)
    vectors = (
        named
        for sorts in settled
        for named, shape in sorts.shapes.items()
        if shape is Sort.VECTOR and named not in sorts.vocabulary.usage.scalars and named[1] > 0
    )
    return dict.fromkeys(vectors, Sort.VECTOR)


def _terms(tree: Node) -> Iterator[Var | t.Apply | t.MapApply]:
    yield from (x for x in free(tree) if isinstance(x, Var))
    yield from found(t.Apply, tree)
    yield from found(t.MapApply, tree)


def _trees(occurrence: Occurrence) -> list[Node]:
    mentioned = [occurrence.mention.expr] if occurrence.mention else []
    return [*mentioned, *(tree for claim in occurrence.claims.values() for tree in claim.readings[:1])]


def _disagrees(term: Var | t.Apply | t.MapApply, usage: Usage) -> bool:
    if not isinstance(term, Var):
        return usage.shapes.get(symbol(term.fn), term.sort) is not term.sort
    is_other_shape = usage.shapes.get(symbol(term), SHAPES[term.sort]) is not SHAPES[term.sort]
    return is_other_shape or (term.sort is Sort.REAL and symbol(term) in usage.naturals)


def _fractional(tree: Node) -> set[Symbol]:
    """Letters that are somewhere at most 1, or at most a fraction, and so do not count wherever they stand."""
    rels = (x for x in found(t.Rel, tree) if is_about_parameters(x))
    bounds = (ordered(x) or (x.left, x.right) for x in rels if x.op != "=" or isinstance(x.right, t.Div))
    small = (
        x
        for x, bound in bounds
        if bound == t.ONE or (isinstance(bound, t.Div) and not is_integer(bound) and isinstance(bound.left, t.Num))
    )
    return {symbol(x) for x in small if isinstance(x, Var)}
