"""Edits that put in, or take out, a whole term or an operator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.repair import terms as parts
from plsgd_sym.repair import tuning
from plsgd_sym.repair.changes import Change, Site, SlipKind, sites
from plsgd_sym.repair.fingerprint import up_to_sign
from plsgd_sym.repair.places import is_index, is_term, is_whole_sum
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, relation, terms
from plsgd_sym.terms.tree import Expr, Var
from plsgd_sym.terms.walk import free, is_vector, size, subtrees


def operators(site: Site, vocabulary: Lexicon) -> Iterator[Change]:
    """A gradient, a function's name or a projection that was dropped, or written where it does not belong."""
    node = site.node
    match node:
        case t.Grad() | t.Proj() | t.Prox() | t.MapApply():
            yield site.becomes(node.arg, SlipKind.OPERATOR, 1.5)
        case t.Operation("transpose", (matrix,)):
            yield site.becomes(matrix, SlipKind.SYMBOL, 1.3)
        case Var(sort=t.Sort.MATRIX) if not isinstance(site.parent, t.Operation):
            yield site.becomes(t.transposed(node), SlipKind.SYMBOL, 1.3)
            if t.Pow(node, -t.ONE) in vocabulary.occurrences:
                yield site.becomes(t.Pow(node, -t.ONE), SlipKind.EXPONENT, 1.2)
        case t.Mul(matrix, vector) if matrix.sort is t.Sort.MATRIX and is_vector(vector):
            yield site.becomes(vector, SlipKind.OPERATOR, 1.5)
        case Var() if is_vector(node) and not isinstance(site.parent, t.Apply | t.Grad):
            for fn in vocabulary.functions[:2]:
                yield site.becomes(t.Grad(fn, node), SlipKind.OPERATOR, 1.45)
        case t.Apply():
            yield site.becomes(t.Inf(node.fn), SlipKind.SYMBOL, 1.6)
        case t.Inf():
            for point in vocabulary.points[:4]:
                yield site.becomes(t.Apply(node.fn, point), SlipKind.SYMBOL, 1.6)
    match node:
        case t.Norm(t.Sub(t.Apply(f, a), t.Apply(g, b))):
            for new in (t.Sub(a, b), t.Sub(t.Grad(f, a), t.Grad(g, b))):
                yield site.becomes(replace(node, arg=new, span=None), SlipKind.OPERATOR, 1.3)
        case t.Norm(t.Apply(f, a)):
            yield site.becomes(replace(node, arg=t.Grad(f, a), span=None), SlipKind.OPERATOR, 1.2)
        case t.Sub(t.Grad(_, a), t.Grad(_, b)):
            yield site.becomes(t.Sub(a, b), SlipKind.OPERATOR, 1.5)
        case t.Sub(Var() as a, Var() as b) if is_vector(node):
            for fn in vocabulary.functions[:2]:
                yield site.becomes(t.Sub(t.Grad(fn, a), t.Grad(fn, b)), SlipKind.OPERATOR, 1.6)
        case t.Operation("least eigenvalue" | "largest eigenvalue" as name, operands):
            other = t.Operation("least eigenvalue" if name == "largest eigenvalue" else "largest eigenvalue", operands)
            yield site.becomes(other, SlipKind.SYMBOL, 1.2)
        case t.Operation("weighted norm", (vector, weight)):
            is_inverse = isinstance(weight, t.Pow) and weight.exponent == -t.ONE
            inverse = weight.base if isinstance(weight, t.Pow) and is_inverse else t.Pow(weight, -t.ONE)
            yield site.becomes(replace(node, args=(vector, inverse), span=None), SlipKind.EXPONENT, 1.2)
        case t.Apply(t.Fn(index=(second,)) as fn, first) if is_vector(first) and is_vector(second):
            swapped = t.Apply(replace(fn, index=(first,), span=None), second)
            yield Change(SlipKind.EXCHANGE, 1.1, ((site.path, swapped),), first, second)
        case t.Call("min" | "max"):
            yield site.becomes(t.Call("max" if node.name == "min" else "min", node.args), SlipKind.SYMBOL, 1.2)
        case t.Big("min" | "max"):
            yield site.becomes(replace(node, op="max" if node.op == "min" else "min", span=None), SlipKind.SYMBOL, 1.2)


def other_terms(site: Site, vocabulary: Lexicon) -> Iterator[Change]:
    """A term too many, or a term or coefficient in place of which a neighbour's belongs."""
    node = site.node
    if not isinstance(node, Expr) or is_index(site):
        return
    if isinstance(node, t.Add | t.Sub):
        yield site.becomes(node.left, SlipKind.EXTRA_TERM, 1.25 if isinstance(node.right, t.Num) else 1.9)
        if not parts.is_sum(node.left):
            rest = node.right if isinstance(node, t.Add) else t.Neg(node.right)
            yield site.becomes(rest, SlipKind.EXTRA_TERM, 2.0)
    if not is_term(site):
        return
    _, rest = parts.coefficient_and_rest(node)
    if rest != t.ONE:
        for rank, other in enumerate(vocabulary.coefficients):
            new = parts.product([other, *factors(rest)])
            yield site.becomes(new, SlipKind.FACTOR, 1.9 + rank * tuning.FURTHER)
    if isinstance(site.parent, t.Rel) or not any(isinstance(a, t.Norm | t.Inner | t.Apply) for a in site.ancestors):
        alike = [term for term in vocabulary.terms if is_vector(term) == is_vector(node)]
        for rank, other in enumerate(alike[: tuning.MOST_TERMS]):
            yield site.becomes(other, SlipKind.TERM, 2.3 + rank * tuning.FURTHER)


def expectations(places: Sequence[Site], vocabulary: Lexicon) -> Iterator[Change]:
    written = [site for site in places if isinstance(site.node, t.Expect)]
    bare = [site for site in places if _may_be_averaged(site)]
    quantities = [site for site in bare if _is_outermost_quantity(site)]
    for rank, given in enumerate(vocabulary.conditions):
        cost = 1.0 + 5 * rank * tuning.FURTHER
        for site in bare:
            assert isinstance(site.node, Expr)
            # Authors average whole terms and brackets, seldom one side of an inner product.
            place = 0.1 * isinstance(site.parent, t.Inner | t.Norm | t.Pow) - 0.02 * parts.is_sum(site.node)
            yield site.becomes(t.Expect(site.node, given), SlipKind.EXPECTATION, cost + place)
        groups = [quantities, *([s for s in quantities if s.path[0] == side] for side in (0, 1))]
        for group in (group for group in groups if len(group) > 1):
            puts = tuple((s.path, t.Expect(s.node, given)) for s in group if isinstance(s.node, Expr))
            yield Change(SlipKind.EXPECTATION, cost + 0.6, puts, group[0].node, puts[0][1])
        for group in [*([site] for site in written), written]:
            others = [(s, s.node) for s in group if isinstance(s.node, t.Expect) and s.node.given != given]
            if puts := tuple((site.path, t.Expect(node.body, given)) for site, node in others):
                yield Change(SlipKind.CONDITIONING, cost + 0.2 * len(puts), puts[::-1], others[0][1], puts[0][1])
    for site in written:
        assert isinstance(site.node, t.Expect)
        yield site.becomes(site.node.body, SlipKind.OPERATOR, 1.6)


def _may_be_averaged(site: Site) -> bool:
    node = site.node
    if not isinstance(node, Expr) or is_index(site) or any(isinstance(n, t.Expect) for n in subtrees(node)):
        return False
    if any(isinstance(above, t.Expect | t.Apply | t.Grad) for above in site.ancestors):
        return False
    if not any(named.index for named in free(node)):
        return False
    if isinstance(node, t.Add | t.Sub):
        return is_whole_sum(site)
    return not isinstance(node, t.Mul | t.Div | t.Neg)


def _is_outermost_quantity(site: Site) -> bool:
    linear = t.Add | t.Sub | t.Neg | t.Mul | t.Div | t.Big | t.Prop
    if isinstance(site.node, linear) or parts.is_coefficient(site.node):
        return False
    return all(isinstance(above, linear) for above in site.ancestors)


def missing_terms(places: Sequence[Site], vocabulary: Lexicon, leftover: Expr | None) -> Iterator[Change]:
    rel = relation(places[0].node)
    sides = [[_quantity(term) for term in terms(side)] for side in ((rel.left, rel.right) if rel else ())]
    alone = {side[0] for side in sides if len(side) == 1}
    for site in places:
        node = site.node
        if not isinstance(node, Expr) or is_index(site):
            continue
        is_side = isinstance(site.parent, t.Rel)
        if isinstance(node, t.Apply) and is_whole_sum(site):
            yield _with_term(site, t.Sub, t.Inf(node.fn), 1.1)
        if isinstance(site.parent, t.Mul | t.Pow) and site.path[-1] == 0 and parts.is_coefficient(node):
            for build, cost in ((t.Sub, 1.4), (t.Add, 1.8)):
                yield site.becomes(build(t.ONE, node), SlipKind.MISSING_TERM, cost)
        is_bracket = not parts.is_coefficient(node) and isinstance(site.parent, t.Norm | t.Inner | t.Expect | t.Big)
        is_lone = isinstance(node, t.Apply) and isinstance(site.parent, t.Mul)
        if not (is_whole_sum(site) and (is_side or is_bracket or is_lone or parts.is_sum(node))):
            continue
        # Terms are dropped from the end of the right side far more often than from anywhere else.
        cost = 1.5 if is_side and site.path[-1] == 1 else 1.9 if is_side else 1.7
        present = {*map(_quantity, terms(node)), *(alone if is_side else ())}
        for term, extra in _terms_for(node, is_side, vocabulary, leftover):
            # More of what is there already is another factor, or a way to cancel the other side.
            extra += 1.2 * (_quantity(term) in present)
            yield _with_term(site, t.Add, term, cost + extra)
            yield _with_term(site, t.Sub, term, cost + extra)


def _outside_indices(term: Expr) -> list[t.Node]:
    return [site.node for site in sites(term) if not is_index(site)]


def _quantity(term: Expr) -> int:
    rest = parts.coefficient_and_rest(term)[1]
    if isinstance(rest, t.Expect):
        return _quantity(rest.body)
    return up_to_sign(term if rest == t.ONE else rest)


def _terms_for(total: Expr, is_side: bool, vocabulary: Lexicon, leftover: Expr | None) -> Iterator[tuple[Expr, float]]:
    alike = [term for term in vocabulary.terms if is_vector(term) == is_vector(total)]
    if parts.is_coefficient(total) and not is_side:
        alike = [t.ONE, *(term for term in alike if parts.is_coefficient(term))]
    for rank, term in enumerate(alike[: tuning.MOST_TERMS if is_side else tuning.MOST_TERMS // 2]):
        yield term, rank * tuning.FURTHER
    if not is_vector(total) and not parts.is_coefficient(total):
        yield from ((term, 0.2) for term in vocabulary.textbook_terms)
    if not is_side or is_vector(total):
        return
    if leftover is not None and size(leftover) <= tuning.LARGEST_LEFTOVER:
        for term in terms(leftover):
            if not any(parts.is_sum(node) and parts.is_coefficient(node) for node in _outside_indices(term)):
                yield term, 0.5
    for i, quantity in enumerate(vocabulary.quantities):
        for j, coefficient in enumerate(vocabulary.coefficients):
            yield parts.product([coefficient, quantity]), 0.5 + (i + j) * tuning.FURTHER


def _with_term(site: Site, build: type[t.Add | t.Sub], term: Expr, cost: float) -> Change:
    node = site.node
    assert isinstance(node, Expr)
    is_zero = node == t.ZERO or isinstance(node, t.ZeroVector)
    new = (term if build is t.Add else t.Neg(term)) if is_zero else build(node, term)
    return site.becomes(new, SlipKind.MISSING_TERM, cost)
