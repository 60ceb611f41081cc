"""Collects the facts that may bear on a goal, under each of its expectations and sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product

from plsgd_sym.kernel import ProofStep, Rejected, Scalar, oriented
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_numeric
from plsgd_sym.prover.evident import chance, functions
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.evident.scope import conclusion
from plsgd_sym.prover.facts import (
    classes,
    elementary,
    estimates,
    instances,
    matrices,
    moments,
    products,
    quadratics,
    series,
)
from plsgd_sym.prover.facts import fact as making
from plsgd_sym.prover.facts.fact import Fact
from plsgd_sym.prover.facts.vectors import (
    adjoint_squares,
    batches_of_draws,
    inner_products,
    shown_squares,
    split_gradients,
    variances,
    young,
    young_at_a_difference,
)
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.polynomials import of_monomial
from plsgd_sym.prover.state import Failed, Search, aside
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, is_about_parameters, ordered
from plsgd_sym.terms.hypotheses import Assumption, Hypothesis, unguarded
from plsgd_sym.terms.tree import Big, Expr, Given, Node, Rel, Sort, Var
from plsgd_sym.terms.walk import free, is_vector, kinds, subtrees, term_at


@dataclass(frozen=True)
class Breadth:
    """How far from the goal to look."""

    lemmas: int = 0
    # That a value is at least the infimum, which authors never mention.
    floors: bool = False
    classes: bool = False
    # Also at the points of the nearest lemmas, and with more squares.
    wide: bool = False
    # Gradients at every point, and points that the document does not name.
    invented: bool = False
    # Also the sums of facts over the steps from 0 to this one.
    summed: Expr | None = None
    # Of the inequalities, only those between numbers: no other can show an equation.
    equations: bool = False
    # Only the premises and what is assumed of numbers, and nothing under a sum.
    lean: bool = False


def conditions(search: Search, frame: SearchFrame) -> list[Fact]:
    """What is assumed with no quantifier."""

    def make() -> list[Fact]:
        found = [*instances.local_assumptions(search, frame), *instances.fixed_hypotheses(search, frame)]
        found += list(elementary.below_each(search, frame, found))
        found += list(elementary.without_roots(search, frame, found))
        return [*found, *elementary.integer_gaps(search, frame, found), *classes.between_constants(search, frame)]

    return search.once((frame, "conditions"), make)


def gather(
    search: Search,
    frame: SearchFrame,
    goal: Rel,
    breadth: Breadth,
    extra: Sequence[Fact] = (),
    around: Sequence[Node] = (),
) -> list[Fact]:
    breadth = replace(breadth, lemmas=min(breadth.lemmas, len(frame.scope.premises)))
    key = frame, goal.left, goal.right, breadth, *extra, *around
    return list(search.once(key, lambda: _gathered(search, frame, goal, breadth, extra, around)))


def _gathered(
    search: Search, frame: SearchFrame, goal: Rel, breadth: Breadth, extra: Sequence[Fact], around: Sequence[Node]
) -> list[Fact]:
    trees: list[Node] = [goal, *around, *(fact.statement for fact in extra)]
    trees += [x for x, _ in frame.assumed if isinstance(x, Rel) and not _is_plain(x)]
    with suppress(Rejected):
        # Logarithms and exponentials are split up in normal form.
        atoms = sorted(frame.scalar(goal.left - goal.right).atoms)
        trees += [x.tree for x in atoms if isinstance(x.tree, t.Call) and x.tree.name in ("log", "exp")]
    trees += _fixed_points(frame, goal)
    trees += (
        moments.bounded_estimates(Survey(frame, [goal])) if frame.scope.means and t.Expect not in kinds(goal) else ()
    )
    if breadth.summed:
        var = frame.unused(Var("j", Sort.NATURAL), *trees)
        body = sum(series.like_the_start(Survey(frame, [goal]), t.ZERO, [var, var + 1]), t.ZERO + 0)
        trees.append(Big("sum", var, t.ZERO, breadth.summed, body))
    return making.distinct(_at_site(search, Survey(frame, trees), breadth, [*conditions(search, frame), *extra], (), 0))


def _fixed_points(frame: SearchFrame, goal: Rel) -> Iterator[Expr]:
    """The proximal steps or projections that, by a lemma or a hypothesis, give a point of the goal."""
    for _, lemma in (
        unguarded(x.says) for x in (*frame.scope.premises, *frame.scope.relations) if x.says and not x.forall
    ):
        if isinstance(lemma, Rel) and lemma.op == "=" and isinstance(lemma.right, t.Prox | t.Proj):
            yield from [lemma.right] * (lemma.left in subtrees(goal))


def _is_plain(condition: Rel) -> bool:
    """Whether it only bounds some parameters, and so brings no new point, index or function."""
    return not any(
        isinstance(x, t.Fn | Big | t.Call) or is_vector(x) or getattr(x, "index", ()) for x in subtrees(condition)
    )


def _at_site(
    search: Search, survey: Survey, breadth: Breadth, found: list[Fact], outer: Sequence[Given], depth: int
) -> list[Fact]:
    frame = survey.frame
    hints = [frame.expand(x) for x in search.hints]
    survey.add(hints)
    survey.slack = 3 if breadth.invented else 0
    is_wanted = _may_show_an_equation if breadth.equations else _any
    theorems = list(filter(is_wanted, list(frame.scope.premises)[: breadth.lemmas]))
    if breadth.wide:
        nearby = instances.lemmas(search, survey, theorems[:2], ())
        survey.add([fact.statement for fact in nearby if _shares_atoms(survey, fact)][:3])
        survey.add([fact.statement for fact in found if fact.kind == "hypothesis" and _shares_atoms(survey, fact)])
    found += (swaps := list(series.steps_outside(search, survey)))
    survey.add(x.statement for x in swaps)
    found += list(series.mixed(search, survey))
    survey.add(products.last_factors(survey) if search.is_within("induction") else ())
    found += () if breadth.equations else list(products.below_exponentials(search, survey))
    found += (estimated := [] if breadth.equations else list(estimates.of_sums(search, survey)))
    if survey.ranges and not breadth.lean:
        bounds = (
            []
            if breadth.equations
            else [*series.cauchy_schwarz(search, survey), *series.averaged_norms(search, survey)]
        )
        exchanges = list(series.exchanged(search, survey))
        survey.add(series.cut_down(survey) if breadth.classes and not depth else ())
        survey.add(x.statement for x in (*exchanges, *bounds * breadth.wide))
        found += [*exchanges, *bounds, *series.displacements(search, survey), *series.martingales(search, survey)]
        found += [*series.under_one_mean(search, survey), *series.last_images(search, survey)]
        found += () if breadth.equations else series.extended(search, frame, survey.ranges, survey.ranges)
    if breadth.classes:
        for big in [x for x in survey.ranges if not series.is_over_family(x)]:
            survey.add(series.like_the_start(survey, big.low, [big.high + 1]))
    if (breadth.classes or breadth.floors) and not depth:
        assumed = [x for x in frame.scope.relations if isinstance(x, Assumption) and x.forall and not x.implicit]
        survey.add(series.ends_of_telescopes(survey, (theorems or assumed)[: tuning.LEMMAS_TELESCOPED]))
    invented = [*hints, *(_invented_points(survey) if breadth.invented else ())]
    points = list(dict.fromkeys([*survey.arguments, *_optima(survey), *survey.variables, *invented]))
    stated = filter(is_wanted, filter(is_about_parameters if breadth.lean else _any, frame.scope.relations))
    found += instances.quantified_hypotheses(search, survey, stated, points + _lengths(survey) * breadth.wide)
    if breadth.wide and not survey.ranges and any(functions.family_of(frame, fn) for fn in survey.gradients):
        # What is assumed of the terms of a mean, on average, may bound the mean.
        survey.add([x.statement for x in found if x.kind == "hypothesis" and Big in kinds(x.statement)][:2])
    elif breadth.wide and survey.ranges and not depth:
        survey.add([x.statement for x in found if x.kind == "hypothesis" and _bounds_a_sum_by(x, survey)][:2])
    found += instances.lemmas(
        search, survey, theorems, points if breadth.classes or breadth.wide else list(survey.arguments)
    )
    if breadth.classes:
        axioms = list(classes.Classes(search, survey, invented, breadth.invented).facts())
        survey.add(fact.statement for fact in axioms if _is_about_sums(fact))
        found += axioms
    survey.add([*_in_lines(survey, found), *elementary.powers_of_e(survey), *elementary.roots_in_bounds(survey, found)])
    if not breadth.equations and not search.is_within("horizon"):
        found += list(elementary.rates_at_horizons(search, survey, found))
    found += elementary.numbers(search, survey)
    if breadth.lean:
        found += list(elementary.between_lengths(search, survey, found))
        lemmas = [x for x in making.distinct(found) if x.kind == "lemma" or x in estimated]
        found += [x for given in survey.givens for y in lemmas for x in making.averaged(search, frame, y, given)]
        if survey.ranges and not depth and not breadth.equations:
            found += (sums := list(_sums(search, survey, breadth, list(survey.givens), depth)))
            outside = dict.fromkeys(x.given for x in survey.of_type(t.Expect) if Big in kinds(x.body))
            plain = [x for x in making.distinct(sums) if t.Expect not in kinds(x.statement)]
            found += [x for given in outside for y in plain for x in making.averaged(search, frame, y, given)]
            found += series.identities(search, survey, found)
        return found
    found += list(matrices.facts(search, survey, found))
    found += [*elementary.solved_squares(search, survey, found), *elementary.squared_roots(search, survey, found)]
    if breadth.equations:
        found = [x for x in found if x.op == "=" or (x.is_numeric and not depth)]
    else:
        found += list(classes.floors(search, survey, found)) if breadth.classes or breadth.floors else ()
        found += series.single_terms(search, survey)
        found += variances(search, survey)
        found += moments.between_moments(search, survey)
        found += shown_squares(search, survey, breadth.wide)
        found += elementary.vanishing_roots(search, survey)
        found += list(elementary.larger_roots(search, survey, found))
        found += () if depth else list(quadratics.solved(search, survey, found))
        found += young(search, survey)
        found += list(split_gradients(search, survey) if depth else young_at_a_difference(search, survey, found))
        found += list(adjoint_squares(search, survey, found))
        found += elementary.norms(search, survey, list(found))
        found += elementary.other_norms(search, survey, list(found))
    found += inner_products(search, survey, found)
    givens = list(dict.fromkeys([*outer, *survey.givens]))
    found += batches_of_draws(search, survey, givens)
    if depth < tuning.SUM_DEPTH.most:
        found += (sums := list(_sums(search, survey, breadth, givens, depth)))
        found += inner_products(search, survey, sums)
    elif survey.ranges:
        search.cuts[tuning.SUM_DEPTH] = None
    lifted = [x for x in making.distinct(found) if x.op == "=" or not breadth.equations] if givens else []
    found += [x for given in givens for fact in lifted for x in making.averaged(search, frame, fact, given)]
    found += (
        series.identities(search, survey, found) if survey.ranges else list(series.last_terms(search, frame, found))
    )
    return found


def _in_lines(survey: Survey, facts: Sequence[Fact]) -> list[Expr]:
    """The rates of the nearest lines, for a rate of the goal; and their weighted sums, for its minimum."""
    has_exponential = any(x.name == "exp" for x in survey.of_type(t.Call))
    exponents = {x.exponent for x in survey.of_type(t.Pow) if free(x.exponent) and is_about_parameters(x)}
    least = [x for x in survey.ranges if x.op == "min"]
    if not has_exponential and not exponents and not least:
        return []
    lines = [survey.frame.expand(x.statement) for x in facts if x.kind in ("lemma", "hypothesis")]
    parts = [x for line in lines for x in subtrees(line) if isinstance(x, t.Pow | Big) and free(x) <= free(line)]
    powers = (x for x in parts if isinstance(x, t.Pow) and free(x.exponent) and is_about_parameters(x))
    rates = (x for x in powers if has_exponential or x.exponent in exponents)
    sums = (x for x in parts if isinstance(x, Big) and x.op == "sum" and isinstance(x.body, t.Mul))
    weighted = (x for x in sums if any(term_at(y, x.var) == factors(x.body)[-1] for y in least))
    return list(dict.fromkeys([*rates, *weighted]))[: tuning.BOUNDS_MET]


def _may_show_an_equation(stated: Hypothesis) -> bool:
    return getattr(conclusion(stated), "op", "") == "=" or is_about_parameters(stated)


def _any(stated: Hypothesis) -> bool:
    return True


def _is_about_sums(fact: Fact) -> bool:
    return any(
        isinstance(node, t.Apply) and any(isinstance(x, Big) for x in subtrees(node))
        for node in subtrees(fact.statement.left)
    ) and isinstance(fact.statement.right, Big)


def _shares_atoms(survey: Survey, fact: Fact) -> bool:
    goal = survey.trees[0]
    if not isinstance(fact.value, Scalar) or not isinstance(goal, Expr | Rel):
        return False
    value = survey.frame.value(oriented(goal)[0] if isinstance(goal, Rel) else goal)
    return isinstance(value, Scalar) and any(not is_numeric(base) for base in value.atoms & fact.value.atoms)


def _bounds_a_sum_by(fact: Fact, survey: Survey) -> bool:
    """By constants that the goal has."""
    small, large = ordered(fact.statement) or (t.ZERO, t.ZERO)
    return Big in kinds(small) and bool(free(large)) and all(x in survey.nodes and not x.index for x in free(large))


def _optima(survey: Survey) -> list[Expr]:
    minimizers = (x for x in survey.frame.scope.minimizers if not x.forall)
    return [x.point for x in minimizers if x.point in survey.nodes or x.fn in survey.nodes]


def _lengths(survey: Survey) -> list[Expr]:
    images = [x for x in survey.of_type(t.Mul) if x.left.sort is Sort.MATRIX]
    return [x for x in (*(norm.arg for norm in survey.of_type(t.Norm)), *images) if is_vector(x) and images]


def _invented_points(survey: Survey) -> Iterator[Expr]:
    """Gradient steps whose length is one over a constant of a quantified hypothesis."""
    for assumption in survey.frame.scope.relations:
        if any(map(is_vector, assumption.forall)):
            constants = [x for x in sorted(free(assumption), key=repr) if isinstance(x, Var) and x.sort is Sort.REAL]
            for fn, points in survey.gradients.items():
                for c in (c for c in constants if fn in free(assumption) and survey.frame.holds(Rel(">", c, t.ZERO))):
                    yield from (x - t.Grad(fn, x) / c for x in points)
                    for x, y in combinations(points, 2):
                        change = (t.Grad(fn, x) - t.Grad(fn, y)) / c
                        yield from (x - change, y + change)


def _sums(search: Search, survey: Survey, breadth: Breadth, givens: Sequence[Given], depth: int) -> Iterator[Fact]:
    frame = survey.frame
    draws = [chance.range_of(frame, x) for fn in survey.functions for x in fn.index if isinstance(x, Var)]
    by_range: dict[tuple[Expr, Expr], list[Big]] = {}
    for big in [*survey.ranges, *_families(survey)]:
        first, last = (frame.scalar(x) for x in (big.low, big.high))
        # A draw from the family stands for each member, and its facts are averaged anyway.
        drawn = givens and big.op == "sum" and series.is_over_family(big) and (big.low, big.high) in draws
        if (last - first).constant is None and big.op != "prod" and not drawn:
            by_range.setdefault((first.tree, last.tree), []).append(big)
    for (low, high), bigs in search.first(tuning.RANGES, by_range.items()):
        var = frame.unused(bigs[0].var, *survey.trees, *(x for given in givens for x in given))
        with suppress(Failed, Rejected):
            inside = frame.within(var, low, high)
            site = Survey(inside, [term_at(big, var) for big in bigs], var)
            site.add(_anchors(survey, site))
            if breadth.wide and not all(map(series.is_over_family, bigs)):
                site.add(series.like_the_start(survey, low, [var, var + 1]))
            found = [x for big in bigs if big.op != "sum" for x in _extremum(search, inside, big, var)]
            found += () if breadth.equations else series.extended(search, inside, site.ranges, survey.ranges)
            found += () if breadth.equations else series.steps_of_roots(search, site)
            found += () if breadth.equations or depth else estimates.last_is_least(search, survey, site, high)
            key = inside, tuple(site.trees), replace(breadth, invented=False), tuple(givens), depth, len(found)
            found = search.once(key, partial(_at_site, search, site, key[2], found, givens, depth + 1))
            weights = [t.ONE] if breadth.lean else search.first(tuning.WEIGHTS, _weights(frame, survey, var, low, high))
            found = [x for x in found if x.kind == "lemma"] if breadth.lean else found
            bounds = (x for x in found if x.is_numeric and len(x.scalar.terms) > 1 and var in free(x.statement))
            sizes = _sizes([term_at(big, var) for big in bigs if big.op == "sum" and not is_vector(big)], var)
            for fact, size in search.first(tuning.PAIRED, product(making.distinct(bounds), sizes)) if sizes else ():
                for weighted in making.scaled(search, inside, fact, size):
                    yield from making.summed(search, frame, weighted, var, low, high)
            # As each worker's steps add up to its displacement.
            equations = (x for x in found if is_vector(x.value.tree) and x.op == "=" and var in free(x.statement))
            is_of_vectors = site.ranges or ((depth or search.direction) and is_vector(bigs[0]))
            for fact in making.distinct(equations) if is_of_vectors else ():
                yield from making.summed(search, frame, fact, var, low, high)
            for fact in making.distinct(x for x in found if isinstance(x.value, Scalar) and var in free(x.statement)):
                for weight in weights:
                    for weighted in making.scaled(search, inside, fact, weight):
                        yield from making.summed(search, frame, weighted, var, low, high)


def _anchors(outside: Survey, site: Survey) -> list[Expr]:
    """A gradient outside a sum, or that of the mean, at a point from which the terms of the sum measure a distance."""
    lengths = (x.arg for x in site.of_type(t.Norm) if isinstance(x.arg, t.Sub))
    ends = {end for x in lengths for end in (x.left, x.right)}
    means = [fn for fn in outside.gradients if functions.family_of(outside.frame, fn)]
    pairs = ((fn, other) for fn in site.gradients for other in (fn, *means[: bool(fn.index)]))
    return [
        t.Grad(y, x) for fn, other in pairs for x in outside.gradients.get(other, ()) if x in ends for y in (fn, other)
    ]


def _extremum(search: Search, inside: SearchFrame, big: Big, var: Var) -> Iterator[Fact]:
    """It bounds each term; a minimum that is not negative does so after squaring too."""
    words, term = (big, " bounds each term"), term_at(big, var)
    yield from making.ruled(search, inside, "axiom", words, "extremum_of_range", big, var)
    if big.op == "min":
        squared = Rel("<=", big * big, term * term)

        def proof() -> ProofStep:
            _, gap = search.by(inside, "extremum_of_range", big, var)
            _, floor = search.by(
                inside, "termwise", "min", big.var, big.low, big.high, Rel(">=", big.body, t.ZERO), effort=Effort.DIRECT
            )
            return aside(
                Rel(">=", big, t.ZERO), floor, ProofStep("power_of_larger_base", (big, term, t.TWO), (None, gap, None))
            )

        yield from (
            replace(x, surcharge=tuning.SQUARED_MINIMUM)
            for x in making.stated(search, inside, squared, proof, "axiom", words)
        )


def _families(survey: Survey) -> Iterator[Big]:
    """For a sum over a family in the goal, its members at each point of the goal."""
    for big in survey.ranges:
        for member in dict.fromkeys(x.fn for x in subtrees(big.body) if isinstance(x, t.Apply | t.Grad | t.Inf)):
            if member.index == (big.var,):
                points = [x for x in [*survey.arguments, *_optima(survey)] if big.var not in free(x)]
                yield from (replace(big, body=t.Apply(member, x)) for x in points)
                sloped = (x for x in points if any(x in taken for taken in survey.gradients.values()))
                is_sloped = any(isinstance(x, t.Grad) and x.fn == member for x in subtrees(big.body))
                yield from (replace(big, op="sum", body=t.Grad(member, x)) for x in sloped if is_sloped)


def _sizes(terms: Sequence[Expr], var: Var) -> list[Expr]:
    """The squares and norms that are weighted in them, for which a bound on the weights is then a bound on the sum."""
    weighted = (x[-1] for term in terms if len(x := factors(term)) > 1 and any(var in free(y) for y in x[:-1]))
    cores = ((x, x.body if isinstance(x, t.Expect) else x) for x in weighted if not is_about_parameters(x))
    return [x for x, core in cores if isinstance(core, t.Norm) or (isinstance(core, t.Pow) and core.exponent == t.TWO)]


def _weights(frame: SearchFrame, survey: Survey, var: Var, low: Expr, high: Expr) -> list[Expr]:
    """1, and the numbers that weight the terms of the goal's sums over this range."""
    found: dict[Expr, None] = {t.ONE: None}
    inside = frame.within(var, low, high)
    for big in survey.ranges:
        if big.op == "sum" and frame.same(big.low, low) and frame.same(big.high, high):
            value = inside.folded.value(term := term_at(big, var))
            weights = (
                x.left if isinstance(x, t.Div) and var not in free(x.right) else x for x in factors(term) if x != term
            )
            found |= dict.fromkeys(x for x in weights if isinstance(x, t.Sub) and is_about_parameters(x))
            for part in [value] if isinstance(value, Scalar) else value.parts.values():
                below = Scalar(
                    Scalar.of(1).terms, {f: e for f, e in part.below.items() if var in free(Scalar(dict(f)).tree)}
                )
                for monomial in sorted(part.terms):
                    varying = tuple(x for x in monomial if is_numeric(x[0]) and var in free(x[0].tree))
                    found[(of_monomial(varying) * below).tree] = None
    return list(found)
