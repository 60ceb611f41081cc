"""Standard estimates of sums, which authors make in one step. Each is proved only if it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from plsgd_sym.kernel import RULES, ProofStep, Rejected, linear_factors, with_factor
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts import series
from plsgd_sym.prover.facts.derived import squared
from plsgd_sym.prover.facts.elementary import unsquared
from plsgd_sym.prover.facts.fact import Fact, stated
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.state import Failed, Search, combination, introduced
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, is_about_parameters, ordered, relation, subjects
from plsgd_sym.terms.hypotheses import Assumption
from plsgd_sym.terms.progressions import ratio_of
from plsgd_sym.terms.tree import ONE, ZERO, Big, Expr, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import free, is_scalar, is_vector, plus, substitute, term_at

Shown = tuple[Prop, ProofStep | None]


def of_sums(search: Search, survey: Survey) -> Iterator[Fact]:
    frame = survey.frame
    for nested in filter(is_scalar, series.nested_sums(survey)):
        with suppress(Failed, Rejected):
            yield from _fading(search, frame, nested)
        with suppress(Failed, Rejected):
            yield from _windows(search, frame, nested)
    for nested in filter(is_scalar, series.nested_sums(survey, "low")):
        with suppress(Failed, Rejected):
            for rows in _geometric_rows(search, frame, nested):
                yield rows
                bound = list(series.sums_in(frame.scalar(rows.statement.right)))
                yield from series.extended(search, frame, bound, survey.ranges)
    for big in survey.ranges:
        with suppress(Failed, Rejected):
            yield from _path_length(search, survey, big)
        with suppress(Failed, Rejected):
            yield from _squared_fading(search, frame, big)
        with suppress(Failed, Rejected):
            yield from _distance_covered(search, survey, big)
        with suppress(Failed, Rejected):
            yield from _square_of_double_sum(search, survey, big)
        with suppress(Failed, Rejected):
            yield from _by_parts(search, frame, big)


def _chained(goal: Rel, links: Sequence[Shown]) -> ProofStep:
    """Each link has on its left what the one before has on its right."""
    rels = ((x, step) for x, step in links if isinstance(x, Rel))
    return combination(goal, [(-ONE if x.op == "=" and goal.op != "=" else ONE, x, step, None) for x, step in rels])


def _fading(search: Search, frame: SearchFrame, triangle: Big) -> Iterator[Fact]:
    """In `Σ_t Σ_{s ≤ t} β^{t−s} a_s`, the weights of each a_s add up to at most 1/(1 − β)."""
    swapped = getattr(RULES["swap_triangle"](frame, triangle).conclusion, "right")  # noqa: B009
    for rows in _geometric_rows(search, frame, swapped):
        statement = Rel("<=", triangle, rows.statement.right)

        def proof(statement: Rel = statement, rows: Fact = rows) -> ProofStep:
            return _chained(statement, [search.by(frame, "swap_triangle", triangle), (rows.statement, rows.proof())])

        yield from stated(search, frame, statement, proof, "axiom", ("the sums are exchanged, and ", *rows.words))


def _geometric_rows(search: Search, frame: SearchFrame, outer: Big) -> Iterator[Fact]:
    """The same, with the sum over t inside."""
    row = outer.body
    if not isinstance(row, Big) or not (ratio := ratio_of(row.body, row.var)) or not frame.holds(Rel("<", ratio, ONE)):
        return
    each = Rel("<=", row, term_at(row, row.low) / (ONE - ratio))

    def proof() -> ProofStep:
        return search.by(frame, "termwise", "sum", outer.var, outer.low, outer.high, each, effort=Effort.DIRECT)[1]

    statement = Rel("<=", outer, replace(outer, body=each.right))
    yield from stated(search, frame, statement, proof, "axiom", ("the weights are geometric",))


def _squared_fading(search: Search, frame: SearchFrame, outer: Big) -> Iterator[Fact]:
    """In `Σ_t ‖Σ_{s ≤ t} β^{t−s} a_s‖²`, Jensen's inequality takes the square inside, and the weights then fade."""
    term = outer.body.body if isinstance(outer.body, t.Expect) else outer.body
    base = term.base if isinstance(term, t.Pow) and term.exponent == t.TWO and outer.op == "sum" else None
    inner = base.arg if isinstance(base, t.Norm) else base
    if not isinstance(inner, Big) or inner.op != "sum" or outer.var not in free(inner.high):
        return
    *weights, size = factors(inner.body)
    weight = reduce(t.Mul, weights) if weights and all(map(is_about_parameters, weights)) else ONE
    if not (ratio := ratio_of(weight, outer.var)) or outer.var in free(size):
        return
    total = frame.scalar(substitute(weight, {inner.var: inner.high}) / (ONE - ratio)).tree
    squares = replace(inner, body=weight * (t.squared_norm(size) if is_vector(size) else t.Pow(size, t.TWO)))
    each = Rel("<=", term, total * squares)
    for fading in _fading(search, frame, replace(outer, body=squares)):
        statement = Rel("<=", replace(outer, body=term), total * fading.statement.right)

        def proof(statement: Rel = statement, fading: Fact = fading) -> ProofStep:
            inside, of_inside = search.by(
                frame, "termwise", "sum", outer.var, outer.low, outer.high, each, effort=Effort.DIRECT
            )
            assert isinstance(inside, Rel)
            return combination(
                statement, [(ONE, inside, of_inside, None), (total, fading.statement, fading.proof(), None)]
            )

        yield from stated(search, frame, statement, proof, "axiom", ("Jensen's inequality, and ", *fading.words))


def _windows(search: Search, frame: SearchFrame, outer: Big) -> Iterator[Fact]:
    """In `Σ_t Σ_{s = t − τ}^{t − 1} a_s`, each a_s is counted at most τ times."""
    inner, step = outer.body, outer.var
    assert isinstance(inner, Big)
    behind, width = (frame.scalar(x).tree for x in (step - inner.low, inner.high - inner.low))
    if step in free(inner.body) | free(behind) | free(width):
        return
    whole = replace(inner, low=outer.low - behind, high=outer.high - behind + width)
    statement = Rel("<=", outer, (width + 1) * whole)

    def proof() -> ProofStep:
        place = frame.unused(Var("j", Sort.NATURAL), statement)
        window = replace(inner, var=place, body=term_at(inner, place))
        row = Big("sum", place, ZERO, width, term_at(inner, place + inner.low))
        moved = search.by(frame.within(step, outer.low, outer.high), "shift_range", window, inner.low)
        aligned = _termwise(search, frame, outer, Rel("=", inner, row), [moved])
        column, inside = replace(outer, body=row.body), frame.within(place, ZERO, width)
        shifted = search.by(inside, "shift_range", column, behind - place)
        part = replace(whole, low=outer.low - behind + place, high=outer.high - behind + place)
        dropped = Rel("<=", part, whole), series.by_dropping_terms(search, inside, part, whole)
        bounded = _termwise(search, frame, row, Rel("<=", column, whole), [shifted, dropped])
        return _chained(statement, [aligned, search.by(frame, "swap_sums", replace(outer, body=row)), bounded])

    yield from stated(search, frame, statement, proof, "axiom", ("each term is counted at most ", width + 1, " times"))


def _termwise(search: Search, frame: SearchFrame, over: Big, each: Rel, links: Sequence[Shown]) -> Shown:
    args = "sum", over.var, over.low, over.high, each
    step = search.sealed(frame.within(over.var, over.low, over.high), each, _chained(each, links))
    return RULES["termwise"](frame, *args).conclusion, ProofStep("termwise", args, (introduced(step, 3),))


def _path_length(search: Search, survey: Survey, big: Big) -> Iterator[Fact]:
    """For a sum of squared steps `‖x_{t+1} − x_t‖²`: the square of the whole way is at most their number times that."""
    match big:
        case Big("sum", var, body=t.Pow(t.Norm(t.Sub(a, b)), t.TWO)) if is_vector(a) and var in free(a):
            frame = survey.frame
        case _:
            return
    for point in (x for x, y in ((a, b), (b, a)) if frame.folded.same(substitute(x, {var: var + 1}), y)):
        points, step = replace(big, body=point), point - substitute(point, {var: var + 1})
        way = term_at(points, big.low) - term_at(points, big.high + 1)
        if _is_measured(survey, way):
            statement = Rel("<=", t.squared_norm(way), (big.high - big.low + 1) * big)
            bound = partial(search.by, frame, "cauchy_schwarz_for_sums", replace(points, body=ONE), ONE, step)
            proof = partial(_by_its_steps, search, frame, statement, points, t.squared_norm, bound)
            yield from stated(search, frame, statement, proof, "axiom", ("the steps add up, and Cauchy-Schwarz",))


def _distance_covered(search: Search, survey: Survey, big: Big) -> Iterator[Fact]:
    """For a sum over the steps, beside the distance between its ends: that is at most the lengths of the steps."""
    frame = survey.frame
    for way in (x for x in unsquared(survey) if isinstance(x, t.Sub) and big.op == "sum" and is_scalar(big)):
        for last in (x for x in (way.left, way.right) if isinstance(x, Var) and is_vector(x) and len(x.index) == 1):
            points = replace(big, body=replace(last, index=(big.var,)))
            whole = term_at(points, big.low) - term_at(points, big.high + 1)
            if frame.same(last.index[0], big.high + 1) and _is_measured(survey, whole):
                step = points.body - term_at(points, big.var + 1)
                statement = Rel("<=", t.Norm(whole), replace(big, body=t.Norm(step)))
                bound = partial(search.by, frame, "triangle_for_sums", big.var, big.low, big.high, step)
                proof = partial(_by_its_steps, search, frame, statement, points, t.Norm, bound)
                yield from stated(search, frame, statement, proof, "axiom", ("the triangle inequality, step by step",))


def _is_measured(survey: Survey, vector: Expr) -> bool:
    norms = (x.arg for x in survey.of_type(t.Norm) if is_vector(x.arg))
    return any(survey.frame.same(x, y) for x in norms for y in (vector, -vector))


def _by_its_steps(
    search: Search,
    frame: SearchFrame,
    statement: Rel,
    points: Big,
    size: Callable[[Expr], Expr],
    bound: Callable[[], Shown],
) -> ProofStep:
    total, of_total = search.by(frame, "telescope", points)
    assert isinstance(total, Rel)
    hole = frame.unused(Var("x", Sort.VECTOR), statement)
    args = size(hole), hole, total.right, total.left
    turned = ProofStep("symmetry", (total.right, total.left), (of_total,))
    measured = RULES["congruence"](frame, *args).conclusion, ProofStep("congruence", args, (turned,))
    return _chained(statement, [measured, bound()])


def _square_of_double_sum(search: Search, survey: Survey, outer: Big) -> Iterator[Fact]:
    """For squared norms summed over workers and steps, beside the norm of such a sum: Jensen's inequality, twice."""
    frame, inner = survey.frame, outer.body
    if not isinstance(inner, Big) or {outer.op, inner.op} != {"sum"} or outer.var in free(inner.low + inner.high):
        return
    term = inner.body.body if isinstance(inner.body, t.Expect) else inner.body
    if not (
        isinstance(term, t.Pow)
        and isinstance(term.base, t.Norm)
        and term.exponent == t.TWO
        and is_vector(term.base.arg)
    ):
        return
    row = replace(inner, body=term.base.arg)
    whole = replace(outer, body=row)
    sums = {x for x in frame.vector(whole).parts if isinstance(x.tree, Big) and isinstance(x.tree.body, Big)}
    if not any(is_vector(x.arg) and not sums.isdisjoint(frame.vector(x.arg).parts) for x in survey.of_type(t.Norm)):
        return
    counts = [x.high - x.low + 1 for x in (outer, inner)]
    statement = Rel("<=", t.squared_norm(whole), counts[0] * counts[1] * replace(outer, body=replace(inner, body=term)))

    def proof() -> ProofStep:
        inside = frame.within(outer.var, outer.low, outer.high)
        of_row = search.by(inside, "cauchy_schwarz_for_sums", replace(inner, body=ONE), ONE, row.body)
        each = Rel("<=", t.squared_norm(row), counts[1] * replace(inner, body=term))
        rows, of_rows = _termwise(search, frame, outer, each, [of_row])
        first, of_first = search.by(frame, "cauchy_schwarz_for_sums", replace(outer, body=ONE), ONE, row)
        assert isinstance(rows, Rel) and isinstance(first, Rel)
        return combination(statement, [(ONE, first, of_first, None), (counts[0], rows, of_rows, None)])

    yield from stated(search, frame, statement, proof, "axiom", ("Jensen's inequality",))


def _by_parts(search: Search, frame: SearchFrame, big: Big) -> Iterator[Fact]:
    """`Σ w_t (a_t − a_{t+1}) ≤ w_T (B − a_{T+1})`, where the weights rise and a hypothesis bounds each a_t by B."""
    var = big.var
    for drop, _ in linear_factors(big.body) if big.op == "sum" and is_scalar(big) and isinstance(big.high, Var) else ():
        if not isinstance(drop, t.Sub) or not frame.folded.same(substitute(drop.left, {var: var + 1}), drop.right):
            continue
        weight = with_factor(big.body, drop, ONE)
        for bound in _bounds_on(frame, drop.left) if var in free(weight) and is_about_parameters(weight) else ():
            last = substitute(weight * (bound - drop.right), {var: big.high})
            statement = Rel("<=", big, last)
            proof = partial(_by_induction, search, frame, statement)
            yield from stated(search, frame, statement, proof, "axiom", ("summation by parts",))


def _bounds_on(frame: SearchFrame, size: Expr) -> Iterator[Expr]:
    """The constants that hypotheses put above it, or above its root, at every step."""
    root = size.base if isinstance(size, t.Pow) and size.exponent == t.TWO else None
    for said in (x for y in frame.scope.relations if y.forall and (x := relation(y.says)) and x.op != "="):
        small, large = ordered(said) or (ZERO, ZERO)
        if is_about_parameters(large) and not any(x.index for x in free(large)) and subjects(small) == subjects(size):
            yield from [large] * (type(small) is type(size)) + [t.Pow(large, t.TWO)] * (type(small) is type(root))


def last_is_least(search: Search, outside: Survey, site: Survey, last: Expr) -> Iterator[Fact]:
    """Within a sum over the steps: what a line says never grows is, at the end, at most what it is in this term."""
    inside, step = site.frame, site.running
    said = dict.fromkeys([*inside.scope.premises, *(x for x in inside.scope.relations if not is_about_parameters(x))])
    for premise in (x for x in said if [y.sort for y in x.forall] == [Sort.NATURAL]):
        later, now = ordered(rel) or (ZERO, ZERO) if (rel := relation(premise.says)) else (ZERO, ZERO)
        [letter], now = premise.forall, inside.expand(now)
        if step and letter in free(now) and inside.expand(later) == substitute(now, {letter: plus(letter, 1)}):
            ends = (substitute(now, {letter: plus(last, shift)}) for shift in (0, 1))
            for statement in (Rel("<=", x, substitute(now, {letter: step})) for x in ends if x in outside.nodes):
                proof = partial(_by_induction, search, inside, statement)
                is_a_line = isinstance(premise, Assumption) and premise in inside.scope.premises
                words = (", step after step",) if is_a_line else (rel or ONE, ", step after step")
                for fact in stated(search, inside, statement, proof, "lemma" if is_a_line else "hypothesis", words):
                    yield (
                        fact := replace(fact, premise=premise)
                        if isinstance(premise, Assumption) and is_a_line
                        else fact
                    )
                    yield from squared(search, inside, fact, outside.trees[0])


def _by_induction(search: Search, frame: SearchFrame, statement: Rel) -> ProofStep | None:
    return search.solve(frame, statement, Effort.FULL).step
