"""Identities between sums: telescoping, and moving their limits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations, permutations, product
from typing import Literal

from plsgd_sym.kernel import ProofStep, Rejected, Scalar, Vector, linear_factors, with_factor
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident import functions
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts.fact import Fact, ruled, stated, tentative
from plsgd_sym.prover.state import Search, combination
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, found, is_counter, terms
from plsgd_sym.terms.hypotheses import Assumption
from plsgd_sym.terms.progressions import ratio_of
from plsgd_sym.terms.tree import Big, Expr, Rel, Var
from plsgd_sym.terms.walk import (
    children,
    free,
    is_integer,
    is_scalar,
    is_vector,
    kinds,
    map_children,
    plus,
    shifted,
    substitute,
    subtrees,
    symbol,
    symbols,
    term_at,
)

_JENSEN = ("Jensen's inequality",)


def sums_in(value: Scalar) -> Iterator[Big]:
    """Its ranges of numbers; a sum of vectors counts with the vector that it multiplies."""
    for tree in (base.tree for base in sorted(value.atoms)):
        if isinstance(tree, Big):
            yield tree
        for big, other in ((tree.left, tree.right), (tree.right, tree.left)) if isinstance(tree, t.Inner) else ():
            if isinstance(big, Big) and big.var not in free(other):
                yield replace(big, body=t.Inner(big.body, other))


def is_over_family(big: Big) -> bool:
    """Whether its variable picks a member of a family or a batch, and not a step, so that nothing telescopes."""
    terms = [x for x in free(big.body) if big.var in free(x)]
    is_stepped = any(big.var in free(i) and i != big.var for x in terms for i in x.index if is_integer(i))
    return not is_stepped and any(big.var in x.index[not isinstance(x, t.Fn) :] for x in terms)


def ends_of_telescopes(survey: Survey, lemmas: Sequence[Assumption]) -> Iterator[Expr]:
    """What a lemma has at two steps in a row, after the last step of a sum in the goal."""
    lasts = [x.high + 1 for x in survey.ranges if x.op == "sum" and not is_over_family(x)][:1]
    for lemma, last in product(lemmas, lasts):
        sizes = dict.fromkeys([*found(t.Apply, said := survey.frame.expand(lemma.statement)), *found(t.Norm, said)])
        for step in (x for x in lemma.forall if x.sort is t.Sort.NATURAL):
            paired = (x for x in sizes if step in free(x) and substitute(x, {step: step + 1}) in sizes)
            yield from (substitute(x, {step: last}) for x in paired if free(x).isdisjoint(set(lemma.forall) - {step}))


def like_the_start(survey: Survey, first: Expr, steps: Sequence[Expr]) -> list[Expr]:
    """The goal's terms of the first step, at other steps: telescoping brings them in, and authors drop them."""
    found: list[Expr] = []
    for term in (*survey.of_type(t.Apply), *survey.of_type(t.Norm)) if isinstance(first, t.Num) else ():
        starts = [v.index[0] for v in free(term) if isinstance(v, t.Var) and v.index and is_vector(v)]
        gaps = [survey.frame.scalar(start - first).constant for start in starts]
        if gaps and all(gap is not None and abs(gap) <= 1 for gap in gaps):
            moved = (_shifted(survey.frame.root, term, step - first) for step in steps)
            found += [t.squared_norm(x.arg) if isinstance(x, t.Norm) else x for x in moved]
    return found


def _shifted(frame: SearchFrame, node: t.N, by: Expr) -> t.N:
    if isinstance(node, t.Var) and node.index and is_vector(node):
        return replace(node, index=(frame.scalar(node.index[0] + by).tree, *node.index[1:]))
    return map_children(node, lambda child: _shifted(frame, child, by))


def _identity(search: Search, frame: SearchFrame, words: str, rule: str, *args: object) -> Iterator[Fact]:
    for fact in ruled(search, frame, "algebra", (words,), rule, *args):
        with suppress(Rejected):
            if frame.is_defined(fact.statement):
                yield fact


def steps_outside(search: Search, survey: Survey) -> Iterator[Fact]:
    """Bounds are summed over the steps last, so a sum over them is brought out of one over a family."""
    for big in (x for x in survey.ranges if x.op == "sum" and is_over_family(x)):
        if isinstance(big.body, Big) and not is_over_family(big.body):
            yield from _identity(search, survey.frame, "the sums are exchanged", "swap_sums", big)


def mixed(search: Search, survey: Survey) -> Iterator[Fact]:
    """A sum of weighted means, taken by the columns of the weights, where those have a known total."""
    frame = survey.frame
    for big in survey.ranges if frame.scope.totals else ():
        with suppress(Rejected):
            value = frame.value(big)
            for nested in sums_in(value) if isinstance(value, Scalar) else (x.tree for x in sorted(value.parts)):
                is_nested = isinstance(nested, Big) and isinstance(nested.body, Big)
                if is_nested and not symbols(nested).isdisjoint(frame.scope.totals):
                    yield from _identity(search, frame, "the sums are exchanged", "swap_sums", nested)


def under_one_mean(search: Search, survey: Survey) -> Iterator[Fact]:
    """In normal form, `Σ_j E⟨a_j, Σ_k a_k⟩` is a double sum and `E‖Σ_k a_k‖²` is not. This ties the two."""
    frame = survey.frame
    for big in (_with_its_mean_between(x) for x in survey.ranges if x.op == "sum" and is_scalar(x)):
        with suppress(Rejected):
            sums = sums_in(frame.scalar(big)) if isinstance(big.body, t.Expect) else ()
            if any(isinstance(x.body, Big) and frame.same(x.high, x.body.high) for x in sums):
                yield from _identity(search, frame, "the mean of a sum", "sum_into_expectation", big)


def _with_its_mean_between(outer: Big) -> Big:
    """`Σ_j Σ_k E[a]` as `Σ_j E[Σ_k a]`."""
    match outer.body:
        case Big(op="sum", body=t.Expect() as mean) as inner if inner.high == outer.high:
            return replace(outer, body=replace(mean, body=replace(inner, body=mean.body)))
    return outer


def nested_sums(survey: Survey, limit: Literal["low", "high"] = "high") -> Iterator[Big]:
    """Each sum whose limit is the variable of one around it, as a sum of sums with all factors inside."""
    for big in (x for x in survey.ranges if x.op == "sum" and Big in kinds(x.body)):
        for term in terms(big.body):
            for inner, others in linear_factors(term):
                is_nested = isinstance(inner, Big) and inner.op == "sum" and big.var in free(getattr(inner, limit))
                if is_nested and isinstance(inner, Big) and not any(inner.var in free(x) for x in others):
                    yield replace(big, body=replace(inner, body=with_factor(term, inner, inner.body)))


def exchanged(search: Search, survey: Survey) -> Iterator[Fact]:
    """Each sum over a triangle, with its two variables in the other order."""
    for whole in nested_sums(survey):
        yield from _identity(search, survey.frame, "the sums are exchanged", "swap_triangle", whole)


def extended(search: Search, frame: SearchFrame, sums: Sequence[Big], others: Sequence[Big]) -> Iterator[Fact]:
    """A sum of terms that are not negative is at most one of the `others` that has these terms and more."""
    for short, long in product(sums, others):
        var = frame.unused(short.var, short, long)
        is_alike = short.op == long.op == "sum" and is_scalar(short) and term_at(short, var) == term_at(long, var)
        ends = (Rel("<=", long.low, short.low), Rel("<=", short.high, long.high))
        if is_alike and (short.low, short.high) != (long.low, long.high) and all(map(frame.holds, ends)):
            whole = replace(long, var=var, body=term_at(long, var))
            proof = partial(by_dropping_terms, search, frame, short, whole)
            yield from stated(search, frame, Rel("<=", short, whole), proof, "axiom", ("no term is negative",))


def cut_down(survey: Survey) -> list[Big]:
    """A sum of squares over the range of a shorter sum of the goal, whose terms it may bound."""
    frame, sums = survey.frame, [x for x in survey.ranges if x.op == "sum" and t.Norm in kinds(x.body) and is_scalar(x)]
    pairs = (
        (x, y) for x, y in permutations(sums, 2) if x.low == y.low and frame.scalar(y.high - x.high).constant is None
    )
    return [replace(long, high=short.high) for short, long in pairs if frame.holds(Rel("<=", short.high, long.high))][
        :1
    ]


def by_dropping_terms(search: Search, frame: SearchFrame, short: Big, long: Big) -> ProofStep:
    steps = [(long, short.high), (replace(long, high=short.high), short.low - 1)]
    uses = [search.by(frame, "split_range", *args) for args in steps]
    for low, high in ((long.low, short.low - 1), (short.high + 1, long.high)):
        uses.append(search.by(frame, "termwise", "sum", long.var, low, high, Rel("<=", t.ZERO, long.body)))
    return combination(Rel("<=", short, long), [(t.ONE, x, step, None) for x, step in uses if isinstance(x, Rel)])


def displacements(search: Search, survey: Survey) -> Iterator[Fact]:
    """Where the goal has a sum of vectors, and a sequence at both its ends: that is the sum of its steps."""
    frame, points = survey.frame, [x for x in survey.variables if isinstance(x, Var) and x.index]
    for big in (x for x in survey.ranges if is_vector(x)):
        var = frame.unused(big.var, *survey.trees)
        for last, place in ((x, place) for x in points for place, i in enumerate(x.index) if is_integer(i)):
            shift = frame.scalar(last.index[place] - big.high - 1).constant
            has_start = len(frame.scope.equations.get(symbol(last), ())) > 1 and len(last.index) > 1
            # A round may end where the next one starts.
            shift = 0 if place and frame.same(last.index[place], big.low) else shift
            if shift in (0, -1) and (
                place or has_start or any(x != last and symbol(x) == symbol(last) for x in points)
            ):
                index = (*last.index[:place], plus(var, int(shift or 0)), *last.index[place + 1 :])
                steps = replace(big, var=var, body=replace(last, index=index))
                yield from _identity(search, frame, "the steps add up", "telescope", steps)


def cauchy_schwarz(search: Search, survey: Survey) -> Iterator[Fact]:
    """For each sum that is squared. Its coefficients are weights, or one of the two factors, or part of the other."""
    squares = (x.arg for x in survey.of_type(t.Norm)), (x.base for x in survey.of_type(t.Pow) if x.exponent == t.TWO)
    squared = {x for trees in squares for tree in trees for x in _summands(tree)}
    has_root = any(x.name == "sqrt" and Big in kinds(x) for x in survey.of_type(t.Call))
    sums = (x for x in survey.ranges if x.op == "sum" and (x in squared or has_root))
    for big in search.first(tuning.RANGES, sums):
        ways: list[tuple[Expr, Expr, Expr]] = [(t.ONE, t.ONE, big.body)]
        if isinstance(body := big.body, t.Mul | t.Inner) and all(big.var in free(x) for x in children(body)):
            ways += [(t.ONE, body.left, body.right)] * (body.left.sort is not t.Sort.MATRIX)
            ways += [(body.left, t.ONE, body.right)] * is_scalar(body.left)
        for weight, u, v in ways:
            args = replace(big, body=weight), u, v
            yield from tentative(search, survey.frame, "axiom", ("Cauchy-Schwarz",), "cauchy_schwarz_for_sums", *args)


def averaged_norms(search: Search, survey: Survey) -> Iterator[Fact]:
    """Where the goal has a sum of norms, or of their squares, and the norm of a sum over the same range."""
    frame, plain = survey.frame, [x.arg for x in survey.of_type(t.Norm) if is_vector(x.arg)]
    sums = (x for x in survey.ranges if x.op == "sum" and t.Norm in kinds(x.body))
    for big in search.first(tuning.RANGES, sums):
        *weights, last = factors(big.body)
        last = last.body if isinstance(last, t.Expect) else last
        norm, weight = last.base if isinstance(last, t.Pow) else last, reduce(t.Mul, weights, t.ONE + 0)
        if not isinstance(norm, t.Norm) or not is_vector(norm.arg) or big.var not in free(norm):
            continue
        with suppress(Rejected):
            whole = frame.vector(replace(big, body=weight * norm.arg))
            if any(_is_a_multiple(whole, frame.vector(x)) for x in plain):
                terms = [(weight, norm.arg)]
            else:
                terms = [(t.ONE, x) for vector in plain if (x := _as_term(frame, vector, big))]
            for weight, term in terms:
                if last == norm:
                    args = big.var, big.low, big.high, weight * term
                    yield from ruled(search, frame, "axiom", ("the triangle inequality",), "triangle_for_sums", *args)
                else:
                    parts = replace(big, body=weight), t.ONE, term
                    yield from tentative(search, frame, "axiom", _JENSEN, "cauchy_schwarz_for_sums", *parts)


def _as_term(frame: SearchFrame, vector: Expr, big: Big) -> Expr | None:
    """Of a sum over this range that is a multiple of the vector, which has such a sum and something else in it."""
    parts, count = frame.vector(vector).parts, frame.scalar(big.high - big.low + 1)
    if len(parts) < 2 or big.var in free(vector) or not frame.has_sign(count, ">"):
        return None
    terms, scale = [], None
    for base, c in sorted(parts.items()):
        tree = base.tree
        family = functions.family_of(frame, tree.fn) if isinstance(tree, t.Grad) else None
        if isinstance(tree, t.Grad) and family and isinstance(member := term_at(family, big.var), t.Apply):
            tree, c = replace(family, var=big.var, body=t.Grad(member.fn, tree.arg)), c / frame.scalar(family.high)
        is_alike = isinstance(tree, Big) and frame.same(tree.low, big.low) and frame.same(tree.high, big.high)
        if is_alike and isinstance(tree, Big) and tree.op == "sum":
            terms.append((c, term_at(tree, big.var)))
            scale = scale or (c if all(x > 0 for x in c.terms.values()) else -c)
        else:
            terms.append((c / count, base.tree))
    return reduce(t.Add, ((c / scale).tree * x for c, x in terms)) if scale else None


def _is_a_multiple(u: Vector, v: Vector) -> bool:
    first = min(u.parts, default=None)
    return first in v.parts and u.parts.keys() == v.parts.keys() and not u - v * (u.parts[first] / v.parts[first])


def martingales(search: Search, survey: Survey) -> Iterator[Fact]:
    """The mean square of a sum of noise over the steps."""
    frame = survey.frame
    for mean in survey.of_type(t.Expect):
        squared = (x for norm in subtrees(mean) if isinstance(norm, t.Norm) for x in _summands(norm.arg))
        for big in (x for x in squared if isinstance(x, Big) and x in survey.ranges and not frame.known(x)):
            steps = {shifted(x.index[0]) for x in free(big.body) if isinstance(x, Var) and x.index}
            if lags := [form[1] for form in steps if form and form[0] == big.var]:
                words = ("the noise of different steps is orthogonal",)
                yield from ruled(search, frame, "axiom", words, "orthogonal_increments", big, max(lags), mean.given)


def steps_of_roots(search: Search, site: Survey) -> Iterator[Fact]:
    """Within a sum: an increase over the root of the new value is at most twice that of the roots."""
    frame, var = site.frame, site.running
    for root in (x for x in site.of_type(t.Call) if x.name == "sqrt" and var and var in free(x)):
        assert var
        before = substitute(root, {var: var - 1})
        increase, splits = root.args[0] - before.args[0], _last_terms_under(search, frame, root, var)
        rise = (
            frame.scalar(reduce(t.Sub, (x.statement.left - x.statement.right for x in splits), increase)).tree
            if splits
            else increase
        )
        statement = Rel("<=", rise / root, t.TWO * (root - before))
        if frame.is_defined(statement):
            proof = partial(_by_concavity, statement, root, before, splits)
            made = stated(search, frame, statement, proof, "axiom", ("the root is concave",))
            yield from (replace(x, telescopes=True) for x in made)


def _last_terms_under(search: Search, frame: SearchFrame, root: t.Call, var: Var) -> list[Fact]:
    running = (x for x in terms(root.args[0]) if isinstance(x, Big) and x.op == "sum" and var in free(x.high))
    words = "a term is split off the sum"
    return [y for x in running for y in _identity(search, frame, words, "split_range", x, x.high - 1)]


def _by_concavity(statement: Rel, root: Expr, before: Expr, splits: Sequence[Fact]) -> ProofStep:
    square = t.ONE / root, Rel(">=", t.squared_norm(root - before), t.ZERO), ProofStep("square", (root - before,)), None
    return combination(statement, [square, *((t.ONE / root, x.statement, x.proof(), None) for x in splits)])


def _summands(expr: t.Node) -> list[t.Node]:
    is_linear = isinstance(expr, t.Add | t.Sub | t.Neg | t.Mul | t.Div)
    return [x for child in children(expr) for x in _summands(child)] if is_linear else [expr]


def identities(search: Search, survey: Survey, facts: Sequence[Fact]) -> list[Fact]:
    frame = survey.frame
    ends = {(big.low, big.high) for big in survey.ranges}
    # Different counts from 1 are different families; any other two ranges may be cut to fit.
    are_alike = len(ends) == 1 or all(low == t.ONE and isinstance(high, t.Var) for low, high in ends)
    if are_alike and all(x.op == "sum" and is_over_family(x) and not isinstance(x.body, Big) for x in survey.ranges):
        return []
    statements = [
        *survey.trees,
        *(x.statement for x in facts if _may_telescope(x) and any(map(_is_range, subtrees(x.statement)))),
    ]
    for big in (x for x in survey.ranges if x.op != "prod" and not is_over_family(x)):
        var = frame.unused(big.var, *survey.trees)
        for term in like_the_start(survey, big.low, [var]):
            statements += [
                Big("sum", var, big.low, big.high, x) for x in (term, t.Expect(term))[: 1 + (() in survey.givens)]
            ]
    found: list[Fact] = []
    flat = search.first(tuning.SUMS, dict.fromkeys(big for x in statements for big in _folded_sums(search, frame, x)))
    # Weights such as k come with a fact that is multiplied by them.
    weighted = (x for fact in facts if isinstance(fact.value, Scalar) for x in sums_in(fact.value) if _degree(x))
    for big in dict.fromkeys([*flat, *weighted]):
        if big.op == "sum" and not is_over_family(big):
            found += _identity(search, frame, "the sum telescopes", "telescope", big)
            for power in (x for x in factors(big.body) if big.var in factors(big.body) and ratio_of(x, big.var)):
                found += _identity(search, frame, "the sum telescopes", "telescope", replace(big, body=power))
            for degree in range(2, _degree(big) + 2):
                higher = replace(big, body=t.Pow(big.var, t.number(degree)))
                found += _identity(search, frame, "the sum of the first powers", "telescope", higher)
            if isinstance(big.body, Big) and big.body.op == "sum" and not is_over_family(big.body):
                found += _identity(search, frame, "the sums are exchanged", "swap_sums", big)
            if big.var in free(big.body) and free(big.high) & free(big.body):
                found += (turned := list(_identity(search, frame, "the sum is read backwards", "reverse_range", big)))
                flat_turned = (y for x in turned for y in _folded_sums(search, frame, x.statement.right))
                found += (x for other in flat_turned for x in _renumbered(search, frame, other, 0))
            found += _renumbered(search, frame, big, 1)
    found += _aligned(search, frame, survey.ranges)
    values = [x for fact in (*facts, *found) if isinstance(x := fact.value, Scalar)]
    relations = [x for x in survey.trees if isinstance(x, Rel) and not is_vector(x.left)]
    values += [frame.scalar(x.left - x.right) for x in relations]
    pending = list(dict.fromkeys(big for value in values for big in sums_in(value)))
    limits = list(dict.fromkeys((big.low, big.high) for big in pending))
    seen = set(pending)
    while pending and len(seen) < 3 * tuning.SUMS.most:
        big = pending.pop(0)
        for middle in _cuts(frame, big, limits):
            for fact in _identity(search, frame, "a term is split off the sum", "split_range", big, middle):
                found.append(fact)
                new = [x for x in sums_in(fact.value) if x not in seen] if isinstance(fact.value, Scalar) else []
                seen.update(new)
                pending += new
    return found


def last_terms(search: Search, frame: SearchFrame, facts: Sequence[Fact]) -> Iterator[Fact]:
    """Where an equation for a running sum is at hand at two steps in a row."""
    equations = (x.scalar for x in facts if x.op == "=" and x.kind != "algebra" and isinstance(x.value, Scalar))
    sums = search.first(tuning.SUMS, dict.fromkeys(big for x in equations for big in sums_in(x)))
    for longer, shorter in permutations(sums, 2):
        if replace(longer, high=shorter.high) == shorter and frame.scalar(longer.high - shorter.high).constant == 1:
            yield from _identity(search, frame, "a term is split off the sum", "split_range", longer, shorter.high)


def last_images(search: Search, survey: Survey) -> Iterator[Fact]:
    """A step of an induction splits the last term off a sum of vectors under matrices that change along it."""
    for big in (x for x in survey.ranges if x.op == "sum" and is_vector(x) and search.is_within("induction")):
        if any(x.sort is t.Sort.MATRIX and big.var in free(x) for x in found(t.Pow, big.body)):
            yield from _identity(search, survey.frame, "a term is split off the sum", "split_range", big, big.high - 1)


def _renumbered(search: Search, frame: SearchFrame, big: Big, telescoped: int) -> Iterator[Fact]:
    """From its variable plus some steps to the variable itself, if they are more than telescoping takes care of."""
    indices = (x.index[0] for x in free(big.body) if isinstance(x, Var) and x.index and big.var in free(x.index[0]))
    shifts = [frame.scalar(x - big.var).constant for x in indices]
    if shifts and None not in shifts and abs(by := max(x or 0 for x in shifts)) > telescoped:
        yield from _identity(search, frame, "the index is shifted", "shift_range", big, t.number(-int(by)))


def _aligned(search: Search, frame: SearchFrame, ranges: Sequence[Big]) -> Iterator[Fact]:
    """Of two sums with as many terms, whose limits are a letter apart: the one, moved onto the range of the other."""
    for big, other in search.first(tuning.PAIRED, combinations((x for x in ranges if x.op == "sum"), 2)):
        gap = frame.scalar(big.low - other.low)
        if gap.constant is None and gap == frame.scalar(big.high - other.high):
            yield from _identity(search, frame, "the index is shifted", "shift_range", big, gap.tree)


def _may_telescope(fact: Fact) -> bool:
    return fact.telescopes or fact.kind in ("lemma", "hypothesis")


def _degree(big: Big) -> int:
    """Of a term that is a small power of its index, and else 0."""
    powers = (big.var, t.Pow(big.var, t.TWO), big.var * big.var, t.Pow(big.var, t.number(3)))
    return dict(zip(powers, (1, 2, 2, 3), strict=True)).get(big.body, 0)


def _is_range(node: t.Node) -> bool:
    return isinstance(node, Big)


def _folded_sums(search: Search, frame: SearchFrame, node: t.Node) -> list[Big]:
    search.spend(1)
    found: list[Big] = []
    sides = (node.left, node.right) if isinstance(node, Rel) else (node,) if isinstance(node, Expr) else ()
    for side in sides:
        with suppress(Rejected):
            value = frame.folded.value(side)
            found += (
                sums_in(value)
                if isinstance(value, Scalar)
                else [x.tree for x in value.parts if isinstance(x.tree, Big)]
            )
    return found


def _cuts(frame: SearchFrame, big: Big, limits: Iterable[tuple[Expr, Expr]]) -> list[Expr]:
    cuts = []
    for low, high in limits:
        shorter, later = (frame.scalar(x).constant for x in (big.high - high, low - big.low))
        if shorter is not None and later is not None:
            cuts += [high] * (0 < shorter < 4) + [frame.scalar(low - 1).tree] * (0 < later < 4)
        elif later == 0 and frame.holds(Rel(">=", big.high, high)):
            cuts.append(high)
    return list(dict.fromkeys(cuts))


def single_terms(search: Search, survey: Survey) -> Iterator[Fact]:
    frame = survey.frame
    indices = [x for role, found in survey.indices.items() if isinstance(role, tuple) for x in found]
    fact = partial(tentative, search, frame, "axiom")
    for big in survey.ranges:
        members = [x for x in free(survey.trees[0]) if isinstance(x, Var) and is_counter(x)]
        for index in dict.fromkeys([*indices, *sorted(members, key=repr), big.low, big.high]):
            if big.op == "prod" or (big.op == "sum" and (is_vector(big) or term_at(big, index) not in survey.nodes)):
                continue
            if frame.holds(Rel(">=", index, big.low)) and frame.holds(Rel("<=", index, big.high)):
                if big.op == "sum":
                    yield from fact(("no term of the sum is negative",), "term_of_sum", big, index)
                else:
                    yield from fact((big, " bounds each term"), "extremum_of_range", big, index)
