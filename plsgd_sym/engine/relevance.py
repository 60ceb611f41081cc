"""The hypotheses that can bear on some statements. With fewer of them a search fails sooner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from plsgd_sym.argument.prose.reach import topics
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_opaque, is_plain_point, relation, subjects, terms
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.tree import Node
from plsgd_sym.terms.walk import Symbol, free, is_abbreviation, is_scalar, kinds, of_one_sort, symbol, symbols


def relevant(context: Context, trees: Sequence[Node]) -> Context:
    """With the definitions of all their symbols."""
    reached = set(frozenset[Symbol]().union(*map(symbols, trees)))
    has_infimum = any(t.Inf in kinds(tree) for tree in trees)
    pending, chosen = [x for x in context if not is_opaque(x)], set[Hypothesis]()
    reached.update(_spoken_of(pending, reached))
    while bearing := [x for x in pending if _bears(x, reached, has_infimum)]:
        chosen.update(bearing)
        reached.update(*map(symbols, bearing))
        pending = [x for x in pending if x not in chosen]
    return tuple(x for x in dict.fromkeys(context) if x in chosen)


def potentials(context: Sequence[Hypothesis], at_hand: Set[Symbol]) -> Iterator[Symbol]:
    """Names for sums of numbers, of which one term is about a sequence at hand."""
    for stated in (x for x in _names_of_sums(context) if x.named.index and is_scalar(x.value)):
        measured = ({symbol(y) for y in free(x) if y.index and not is_about_parameters(y)} for x in terms(stated.value))
        if any(x and x <= at_hand for x in measured):
            yield symbol(stated.named)


def _spoken_of(context: Sequence[Hypothesis], reached: set[Symbol]) -> Iterator[Symbol]:
    """Names for sums of sequences, some of them at hand, of which something is assumed."""
    assumed = {name for x in context if isinstance(x, h.Assumption) and not x.implicit for name in topics(x)}
    yield from assumed.intersection(potentials(context, reached))
    for stated in (x for x in _names_of_sums(context) if symbol(x.named) in assumed):
        sequences = {name for name in symbols(stated.value) if name[1]}
        is_at_hand = sequences <= reached if is_scalar(stated.value) else not sequences.isdisjoint(reached)
        if sequences and is_at_hand:
            yield symbol(stated.named)


def _names_of_sums(context: Sequence[Hypothesis]) -> Iterator[h.Definition]:
    names = (x for x in context if isinstance(x, h.Definition) and isinstance(x.value, t.Add | t.Sub))
    return filter(is_abbreviation, names)


def ties_left_out(in_force: Context, chosen: Context, trees: Sequence[Node]) -> Context:
    """Those that were not chosen and may make a symbol random, where an expectation makes that matter."""
    if not any(t.Expect in kinds(x) for x in (*trees, *chosen)):
        return ()
    others = (x for x in in_force if x not in chosen and not x.implicit and not is_opaque(x))
    varying = (x for x in others if not is_about_parameters(x) or any(y.index for y in free(x)))
    return tuple(of_one_sort([*trees, *chosen], varying))


def connected(context: Context, trees: Sequence[Node]) -> Context:
    """Without the conditions on parameters that no chain of shared symbols ties to the statements or to the rest."""
    numeric = (x for x in context if isinstance(x, h.Assumption) and is_about_parameters(x) and subjects(x))
    conditions = set[Hypothesis](numeric)
    about: dict[Symbol, list[Hypothesis]] = defaultdict(list)
    for stated in conditions:
        for name in symbols(stated):
            about[name].append(stated)
    pending = [name for x in (*trees, *(x for x in context if x not in conditions)) for name in symbols(x)]
    while pending:
        for stated in (x for x in about.pop(pending.pop(), ()) if x in conditions):
            conditions.remove(stated)
            pending += symbols(stated)
    return tuple(x for x in context if x not in conditions) if conditions else context


def _bears(stated: Hypothesis, reached: set[Symbol], has_infimum: bool) -> bool:
    if isinstance(stated, h.Minimizer) and has_infimum and symbol(stated.fn) in reached:
        return True
    if isinstance(said := stated.says, t.Known):
        return not isinstance(said.subject, t.Var | t.Fn) or symbol(said.subject) in reached
    if stated.implicit and t.OtherNorm in kinds(stated) and not subjects(stated):
        return True
    if reached.isdisjoint(topics(stated) or subjects(stated)):
        return False
    if not isinstance(stated, h.Assumption):
        return True
    if is_about_parameters(stated):
        return _bounds_what_is_reached(stated, reached)
    missing = [x for x in free(stated) if symbol(x) in topics(stated) and symbol(x) not in reached]
    points = [x for x in missing if isinstance(x, t.Var) and (x.index or x.sort is not t.Sort.MATRIX)]
    # The centre of a ball need not stand in a claim about a point in it.
    if len(points) == 1 and any(is_plain_point(x) and symbol(x) in reached for x in free(stated)):
        return True
    is_of_others = any(is_plain_point(x) or _is_averaged_over(x, stated) for x in points)
    return not is_of_others and len({*map(symbol, points)}) <= (not kinds(stated).isdisjoint((t.Expect, t.Big)))


def _is_averaged_over(letter: t.Var, stated: Hypothesis) -> bool:
    """As the ξ of an oracle is, which stands for any sample."""
    return not letter.index and any(letter in fn.index for fn in found(t.Fn, stated))


def _bounds_what_is_reached(condition: h.Assumption, reached: set[Symbol]) -> bool:
    """A constant that it merely shares, as a step size shares L, does not bring in a condition."""
    own, rel = subjects(condition), relation(condition.statement)
    if own <= reached or not rel:
        return True
    sequences = {name for name in own if name[1]}
    is_side = any(
        subjects(side) and subjects(side) <= reached for side in (rel.left, rel.right) if isinstance(side, t.Var)
    )
    is_shared = not condition.implicit and (is_side or len(own & reached) > 1)
    return is_shared and (not sequences or not sequences.isdisjoint(reached))
