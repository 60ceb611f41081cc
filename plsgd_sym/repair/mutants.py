"""Every small edit of a statement. The same edits undo slips and plant them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from plsgd_sym.repair import terms as parts
from plsgd_sym.repair import tuning
from plsgd_sym.repair.changes import Change, Site, SlipKind, sites
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.insertions import expectations, missing_terms, operators, other_terms
from plsgd_sym.repair.places import is_index, is_term, is_whole_sum
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, terms
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Expr, Fn, Node, Op, Prop, Sort, Var
from plsgd_sym.terms.walk import children, fault, free, is_vector, subtrees, symbol, variables

# By what a constant may be off, either way, with the cost of that slip.
RATIOS = {Fraction(2): 1.1, Fraction(4): 1.4, Fraction(3): 1.6, Fraction(3, 2): 1.8, Fraction(8): 1.8}
RELATIONS: dict[Op, dict[Op, float]] = {
    "<=": {">=": 1.3},
    ">=": {"<=": 1.3},
    "<": {"<=": 0.8, ">": 1.3},
    ">": {">=": 0.8, "<": 1.3},
    "=": {"<=": 1.9, ">=": 1.9},
    "!=": {},
}


def mutants(statement: Prop, context: Context, neighbours: Sequence[Prop] = ()) -> list[tuple[Change, Prop]]:
    """Well-sorted statements one slip away, true or false: the likeliest first, and no two equal by algebra."""
    return list(distinct(statement, Lexicon(statement, neighbours, context)))


def distinct(statement: Prop, vocabulary: Lexicon, leftover: Expr | None = None) -> Iterator[tuple[Change, Prop]]:
    seen = {fingerprint(statement)}
    for change in changes(statement, vocabulary, leftover):
        if (mutant := applied(change, statement, vocabulary)) and fingerprint(mutant) not in seen:
            seen.add(fingerprint(mutant))
            yield change, mutant


def applied(change: Change, statement: Prop, vocabulary: Lexicon) -> Prop | None:
    """None if it would be ill-sorted, or would set a bound variable free."""
    with t.drafting():
        mutant = change.apply(statement)
    if fault(mutant) or (isinstance(mutant, t.Distributed) and not isinstance(mutant.draw, Var)):
        return None
    return mutant if vocabulary.variables.issuperset(variables(mutant)) else None


def changes(statement: Prop, vocabulary: Lexicon, leftover: Expr | None = None) -> list[Change]:
    places = sites(statement)
    with t.drafting():
        found = _in_place(places, vocabulary)
        found += _exchanges(places)
        found += expectations(places, vocabulary)
        found += missing_terms(places, vocabulary, leftover)
    return sorted(found, key=lambda change: change.cost)


def within(statement: Prop, suspects: Sequence[Expr], vocabulary: Lexicon, costliest: float) -> list[Change]:
    """The likely changes of some terms, of their signs and of the relation. None adds a term."""
    ours, places = set(map(id, suspects)), sites(statement)

    def is_touched(site: Site) -> bool:
        around = (site.node, *site.ancestors, *(children(site.node) if parts.is_sum(site.node) else ()))
        return isinstance(site.node, t.Rel) or not ours.isdisjoint(map(id, around))

    with t.drafting():
        found = _in_place(list(filter(is_touched, places)), vocabulary) if suspects else []
        found += expectations(places, vocabulary) if suspects else ()
    return sorted((x for x in found if x.cost <= costliest and x.kind is not SlipKind.TERM), key=lambda x: x.cost)


def _in_place(places: Sequence[Site], vocabulary: Lexicon) -> list[Change]:
    kinds = (_signs, _symbols, _indices, _factors, _exponents, _relations, operators, other_terms)
    found = [change for site in places for edits in kinds for change in edits(site, vocabulary)]
    return found + _everywhere(found)


def _signs(site: Site, vocabulary: Lexicon) -> Iterator[Change]:
    node = site.node
    if isinstance(node, t.Add | t.Sub):
        other = t.Sub if isinstance(node, t.Add) else t.Add
        yield site.becomes(other(node.left, node.right), SlipKind.INDEX if is_index(site) else SlipKind.SIGN, 1.0)
    if isinstance(node, t.Sub) and not parts.is_sum(node.left):
        turned = t.Sub(node.right, node.left)
        # A sign before the term does the same, and is the likelier slip unless the author writes this order as often.
        cost = 0.95 if vocabulary.occurrences[turned] >= vocabulary.occurrences[node] else 1.02
        yield site.becomes(turned, SlipKind.ORDER, cost if is_whole_sum(site) else 1.5)
    if isinstance(node, Expr) and is_whole_sum(site) and not is_index(site) and node != t.ZERO:
        if parts.is_sum(node) or isinstance(site.parent, t.Rel | t.Inner):
            yield site.becomes(parts.negated_head(node), SlipKind.SIGN, 1.05)
        if isinstance(node, t.Add | t.Sub) and isinstance(site.parent, t.Rel):
            yield site.becomes(t.Neg(node), SlipKind.SIGN, 1.8)


def _symbols(site: Site, vocabulary: Lexicon) -> Iterator[Change]:
    node = site.node
    others: Sequence[Node] = ()
    if isinstance(node, Fn) and isinstance(site.parent, t.Apply | t.Grad | t.Inf | t.Prox):
        others = [fn for fn in vocabulary.functions if fn.separators == node.separators]
    elif isinstance(node, t.Grad):
        others = [*vocabulary.points, *vocabulary.gradients]
    elif isinstance(node, Var):
        if node.sort is Sort.VECTOR:
            others = vocabulary.points
        elif node.sort is Sort.MATRIX:
            others = vocabulary.matrices
        elif is_index(site):
            others = [v for v in vocabulary.naturals if bool(v.index) == bool(node.index)]
        else:
            others = [*vocabulary.scalars, *(v for v in vocabulary.naturals if not v.index)]
        # Another sequence at the same index.
        others = [*others, *(_at(v, node) for v in others if isinstance(v, Var) and len(v.index) == len(node.index))]
        if node.sort is Sort.VECTOR and not isinstance(site.parent, t.Apply | t.Grad):
            others = [*others, *vocabulary.gradients]
    for rank, other in enumerate(dict.fromkeys(others)):
        if other != node:
            cost = 1.1 if type(other) is type(node) else 1.5
            yield site.becomes(other, _kind_of_swap(site, other), cost + rank * tuning.FURTHER)


def _at(sequence: Var, term: Var) -> Var:
    return sequence if sequence.index == term.index else replace(sequence, index=term.index, span=None)


def _kind_of_swap(site: Site, other: Node) -> SlipKind:
    node = site.node
    if isinstance(node, Var | Fn) and isinstance(other, Var | Fn) and node.name == other.name:
        return SlipKind.INDEX
    return SlipKind.INDEX if isinstance(site.parent, Var | Fn | t.Past) else SlipKind.SYMBOL


def _indices(site: Site, _: Lexicon) -> Iterator[Change]:
    node, parent = site.node, site.parent
    if isinstance(node, Var | Fn) and node.index:
        *rest, last = node.index
        # A running index is off by one far more often than a first term is.
        by_one = 1.3 if isinstance(last, t.Num) else 1.0
        for index, cost in ((parts.shifted(last, 1), by_one), (parts.shifted(last, -1), by_one), (t.ZERO, 1.5)):
            if index is not None and not (isinstance(last, Var) and last.index):
                yield site.becomes(replace(node, index=(*rest, index), span=None), SlipKind.INDEX, cost)
    if not isinstance(node, Expr) or isinstance(parent, Var | Fn) or not is_whole_sum(site):
        return
    is_limit = isinstance(parent, t.Big | t.Distributed | t.Past) and is_index(site)
    counts = any(parts.is_natural(term) and not getattr(term, "index", ()) for term in terms(node))
    if is_limit or counts:
        is_exponent = isinstance(parent, t.Pow) and site.path[-1] == 1
        for by in (1, -1):
            if (new := parts.shifted(node, by)) is not None:
                yield site.becomes(new, SlipKind.EXPONENT if is_exponent else SlipKind.INDEX, 1.1)


def _factors(site: Site, vocabulary: Lexicon) -> Iterator[Change]:
    node = site.node
    if not isinstance(node, Expr) or is_index(site) or node == t.ZERO or isinstance(node, t.ZeroVector):
        return
    if isinstance(node, t.Num) and not (isinstance(site.parent, t.Pow) and site.path[-1] == 1):
        for by in (1, -1):
            if node.value + by > 1 or (node.value + by == 1 and not is_whole_sum(site)):
                yield site.becomes(t.number(node.value + by), SlipKind.FACTOR, 1.5)
    if isinstance(node, t.Mul):
        for dropped, kept in ((node.left, node.right), (node.right, node.left)):
            if parts.is_coefficient(dropped) and not isinstance(dropped, t.Mul | t.Num):
                yield site.becomes(kept, SlipKind.FACTOR, 1.4)
    if isinstance(node, Var) and isinstance(site.parent, t.Mul | t.Div):
        # The `1 +` of a bracket is dropped.
        yield from (
            site.becomes(x, SlipKind.FACTOR, 1.3) for x in vocabulary.brackets if {x.left, x.right} == {node, t.ONE}
        )
    if isinstance(node, t.Div) and not is_vector(node):
        yield site.becomes(node.right if node.left == t.ONE else t.Div(node.right, node.left), SlipKind.FACTOR, 1.4)
        yield site.becomes(node.left, SlipKind.FACTOR, 1.6)
    is_side = isinstance(site.parent, t.Rel) and isinstance(node, t.Add | t.Sub)
    if not (is_term(site) or is_side):
        return
    extra = 0.4 * is_side + 0.3 * (isinstance(node, t.Num) and parts.is_sum(site.parent))
    for ratio, cost in RATIOS.items():
        yield site.becomes(parts.times_number(node, ratio), SlipKind.FACTOR, cost + extra)
        yield site.becomes(parts.times_number(node, 1 / ratio), SlipKind.FACTOR, cost + extra)
    for rank, scalar in enumerate([*vocabulary.scalars, *(v for v in vocabulary.naturals if not v.index)]):
        cost = extra + rank * tuning.FURTHER + (1.4 if scalar.sort is Sort.REAL or scalar in vocabulary.counts else 1.7)
        yield site.becomes(parts.times(node, scalar), SlipKind.FACTOR, cost)
        if scalar not in factors(node):
            yield site.becomes(parts.over(node, scalar), SlipKind.FACTOR, cost + 0.1)
    for rank, bracket in enumerate(x for x in vocabulary.brackets if is_term(site) and x not in factors(node)):
        yield site.becomes(parts.times(node, bracket), SlipKind.FACTOR, extra + 1.7 + rank * tuning.FURTHER)
        yield site.becomes(parts.over(node, bracket), SlipKind.FACTOR, extra + 1.8 + rank * tuning.FURTHER)


def _exponents(site: Site, _: Lexicon) -> Iterator[Change]:
    node, parent = site.node, site.parent
    if not isinstance(node, Expr) or is_vector(node) or is_index(site):
        return
    match node:
        case t.Pow(base, t.Num(value)):
            for by, cost in ((-1, 1.0), (1, 1.3)):
                new = base if value + by == 1 else t.Pow(base, t.number(value + by))
                if value + by > 0:
                    yield site.becomes(new, SlipKind.EXPONENT, cost)
        case t.Pow(base, exponent):
            yield site.becomes(base, SlipKind.EXPONENT, 1.5)
            opposite = exponent.arg if isinstance(exponent, t.Neg) else t.Neg(exponent)
            yield from [site.becomes(t.Pow(base, opposite), SlipKind.EXPONENT, 1.3)] * bool(free(exponent))
            yield site.becomes(t.Pow(base, parts.times_number(exponent, Fraction(2))), SlipKind.EXPONENT, 1.6)
        case t.Call("sqrt", (arg,)):
            yield site.becomes(arg, SlipKind.EXPONENT, 1.2)
    if isinstance(parent, t.Pow) or isinstance(node, t.Num | t.Pow):
        return
    is_bracket = isinstance(node, t.Add | t.Sub | t.Div) and isinstance(parent, t.Mul | t.Div)
    if isinstance(node, Var | t.Norm) or (is_bracket and parts.is_coefficient(node)):
        yield site.becomes(t.Pow(node, t.TWO), SlipKind.EXPONENT, 1.0)
        if not isinstance(node, t.Norm):
            yield site.becomes(t.Call("sqrt", (node,)), SlipKind.EXPONENT, 1.6)
    if is_bracket and parts.is_coefficient(node):
        for step in (v for v in variables(list(site.ancestors)[-1]) if v.sort is Sort.NATURAL):
            yield site.becomes(t.Pow(node, step), SlipKind.EXPONENT, 1.6)


def _relations(site: Site, _: Lexicon) -> Iterator[Change]:
    node = site.node
    if isinstance(node, t.Rel) and not is_vector(node.left):
        for op, cost in RELATIONS[node.op].items():
            yield site.becomes(t.Rel(op, node.left, node.right), SlipKind.RELATION, cost)


def _everywhere(single: Sequence[Change]) -> list[Change]:
    """A slip made at every place where it could be made, or at every such place on one side, is one slip."""
    groups: dict[tuple[object, ...], list[Change]] = defaultdict(list)
    for change in single:
        if change.kind in (SlipKind.SYMBOL, SlipKind.INDEX, SlipKind.EXPONENT, SlipKind.ORDER, SlipKind.OPERATOR):
            groups[change.old, change.new].append(change)
            groups[change.old, change.new, change.puts[0][0][:1]].append(change)
    return [
        replace(group[0], cost=group[0].cost + 0.3, puts=tuple(change.puts[0] for change in group))
        for group in groups.values()
        if len({change.puts[0][0] for change in group}) == len(group) > 1
    ]


def _exchanges(places: Sequence[Site]) -> Iterator[Change]:
    """Two symbols that stand in each other's place, in one term or all over."""
    for whole in places:
        if not (isinstance(whole.node, t.Rel) or is_term(whole)):
            continue
        inside = [s for s in places if s.path[: len(whole.path)] == whole.path and isinstance(s.node, Var)]
        names = list(dict.fromkeys(s.node for s in inside if isinstance(s.node, Var) and not is_index(s)))
        for i, a in enumerate(names):
            for b in names[i + 1 :]:
                if a.sort is b.sort and symbol(a) != symbol(b) and a not in subtrees(b) and b not in subtrees(a):
                    puts = tuple((s.path, b if s.node == a else a) for s in inside if s.node in (a, b))
                    yield Change(SlipKind.EXCHANGE, 1.7, puts, a, b)
