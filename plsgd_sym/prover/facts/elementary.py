"""Facts about the powers, roots, exponentials, logarithms, extrema and norms in a goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations, product
from math import e as euler
from math import floor, lcm, log

from plsgd_sym.kernel import RULES, Atom, ProofStep, Rejected, Scalar, oriented
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_numeric
from plsgd_sym.prover.evident import chance, functions
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts.fact import Fact, derived, ruled, scaled, stated, tentative
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.polynomials import by_sign
from plsgd_sym.prover.state import Failed, Search, aside, combination
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, ordered, terms
from plsgd_sym.terms.tree import ONE, ZERO, Call, Expr, Norm, Pow, Rel, Var
from plsgd_sym.terms.walk import children, free, is_integer, is_scalar, is_vector, subtrees
from plsgd_sym.theory.geometry import DUALS


def numbers(search: Search, survey: Survey) -> Iterator[Fact]:
    frame = survey.frame
    fact = partial(tentative, search, frame, "algebra")
    powers = search.first(
        tuning.PAIRED, (x for x in survey.of_type(Pow) if not isinstance(x.exponent, t.Num) and is_scalar(x))
    )
    calls = {
        name: search.first(tuning.PAIRED, (x for x in survey.of_type(Call) if x.name == name))
        for name in ("exp", "log")
    }
    has_root = search.is_within("squaring")
    for power in powers:
        base, exponent = power.base, power.exponent
        yield from _sign_of(search, frame, power, [base])
        is_small, is_large = (frame.holds(Rel(op, base, ONE)) for op in ("<=", ">="))
        for other in dict.fromkeys([ZERO, *(x.exponent for x in powers if x.base == base and x != power)]):
            if is_small or not is_large:
                yield from fact(("powers of ", base, " decrease"), "power_of_small_base", base, exponent, other)
            if is_large or not is_small:
                yield from fact(("powers of ", base, " increase"), "power_of_large_base", base, exponent, other)
        for other in (x.base for x in powers if x.exponent == exponent and x != power):
            # A root of a rate is compared with it by its square.
            for larger in (other, *[Pow(other, t.TWO)] * has_root):
                yield from fact(("a larger base has larger powers",), "power_of_larger_base", base, larger, exponent)
        if calls["exp"]:
            yield from fact((base, " is at most ", Call("exp", (base - 1,))), "power_below_exp", base, exponent)
    for power in search.first(tuning.PAIRED, (x for x in survey.of_type(Pow) if isinstance(x.exponent, t.Div))):
        whole = power.base
        while isinstance(whole, t.Add) and is_scalar(whole):
            yield from fact(("a root is subadditive",), "power_is_subadditive", whole.left, whole.right, power.exponent)
            whole = whole.left
    yield from _of_higher_roots(search, survey)
    if any(not free(x) for x in calls["exp"]):
        yield from _value_of_e(search, frame)
    exponents = [x.args[0] for x in calls["exp"]] + [(x.base - 1) * x.exponent for x in powers if calls["exp"]]
    for x in [*exponents, *(a - b for a, b in combinations(exponents, 2))]:
        for side in (x, -x):
            yield from fact(("exp lies above its tangent",), "exp_above_tangent", side)
    for a, b in permutations([*exponents, ZERO] if exponents else [], 2):
        yield from fact(("exp increases",), "exp_increases", a, b, False)
    logged = [x.args[0] for x in calls["log"]]
    for x in [*logged, *(a / b for a, b in combinations(logged, 2))]:
        for side in (x, ONE / x):
            yield from fact(("log lies below its tangent",), "log_below_tangent", side)
    for a, b in permutations([*logged, ONE] if logged else [], 2):
        yield from fact(("log increases",), "log_increases", a, b, False)
    for extremum in (x for x in survey.of_type(Call) if x.name in ("min", "max")):
        yield from _sign_of(search, frame, extremum, extremum.args)
        for place in range(len(extremum.args)):
            yield from fact((extremum, " bounds its arguments"), "extremum_bounds", extremum, place)
            op: t.Op = "<=" if extremum.name == "min" else ">="
            if all(frame.holds(Rel(op, extremum.args[place], other)) for other in extremum.args):
                yield from fact((extremum, " is ", extremum.args[place]), "extremum_attained", extremum, place)
    as_numbers = {x for node in survey.of_type(Rel, t.Add, t.Sub, t.Mul, t.Div) for x in children(node)}
    for draw in (
        x for x in survey.of_type(Var) if x in as_numbers and x.sort is t.Sort.NATURAL and chance.range_of(frame, x)
    ):
        for upper in (False, True):
            yield from fact(("the range of ", draw), "draw_in_range", chance.drawn(frame, draw), upper)


def rates_at_horizons(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    """`(1 − ρ)^k ≤ 1/a`, where a hypothesis makes ρk at least `log a`; and `(1 + ρ)^k ≤ e`, where ρk is at most 1."""
    frame, bounds = survey.frame, [x.statement for x in known if x.kind == "hypothesis" and x.is_numeric]
    powers = (x for x in survey.of_type(Pow) if free(x.exponent) and is_scalar(x) and is_about_parameters(x))
    for power in search.first(tuning.PAIRED, powers):
        logs = (x for y in bounds if free(power.exponent) <= free(y) for x in found(Call, y) if x.name == "log")
        ceilings: dict[Expr, Expr] = {-x: ONE / x.args[0] for x in search.first(tuning.PAIRED, dict.fromkeys(logs))}
        if free(power.base) and frame.holds(Rel(">=", power.base, ONE)):
            ceilings = {x: Call("exp", (x,)) for x in (ONE, t.TWO)}
        for exponent, ceiling in ceilings.items():
            statement = Rel("<=", power, ceiling)
            with suppress(Failed), search.using("horizon"):
                links = [
                    search.by(frame, "exp_increases", (power.base - 1) * power.exponent, exponent, False),
                    search.by(frame, "power_below_exp", power.base, power.exponent),
                ]
                step = combination(statement, [(ONE, x, proof, None) for x, proof in links if isinstance(x, Rel)])
                words = (power.base, " is at most ", Call("exp", (power.base - 1,)))
                yield from stated(search, frame, statement, partial(copy, step), "axiom", words)
                yield from _value_of_e(search, frame) if not free(ceiling) else ()
                break


def _value_of_e(search: Search, frame: SearchFrame) -> Iterator[Fact]:
    for upper in (False, True):
        yield from ruled(search, frame, "axiom", ("the value of e",), "euler", upper)


def powers_of_e(survey: Survey) -> Iterator[Expr]:
    """Where the goal bounds a power or an exponential by a number: the largest `eⁿ` below that number."""
    goal = survey.trees[0] if survey.trees else None
    value = survey.frame.value(oriented(goal)[0]) if isinstance(goal, Rel) and goal.op != "=" else None
    if isinstance(value, Scalar) and len(value.terms) == 2 and () in value.terms and not value.below:
        [scale] = (c for monomial, c in value.terms.items() if monomial)
        grows = all(isinstance(x.tree, Pow) or getattr(x.tree, "name", "") == "exp" for x in value.atoms)
        if grows and scale < 0 and (bound := -value.terms[()] / scale) >= euler:
            yield Call("exp", (t.number(floor(log(min(bound, 100)))),))


def roots_in_bounds(survey: Survey, known: Sequence[Fact]) -> Iterator[Expr]:
    """A power such as `n^{2/3}` in the conditions on the parameters of a goal that has nothing else."""
    goal = survey.trees[0] if survey.trees else None
    if isinstance(goal, Rel) and is_about_parameters(goal):
        bounds = (x.statement for x in known if x.kind == "hypothesis" and not free(x.statement).isdisjoint(free(goal)))
        yield from (x for x in found(Pow, *bounds) if isinstance(x.exponent, t.Div) and not free(x.exponent))


def _of_higher_roots(search: Search, survey: Survey) -> Iterator[Fact]:
    """The normal form does not relate `T^{1/4}`, `√T` and T. Their logarithms do, as powers of the finest root."""
    frame, powers = survey.frame, survey.of_type(Pow)
    higher = (x for x in powers if not free(x.exponent) and (frame.scalar(x.exponent).constant or 1).denominator > 2)
    for base in dict.fromkeys(x.base for x in higher if is_scalar(x) and frame.holds(Rel(">", x.base, ZERO))):
        roots = (x for x in (*powers, *survey.of_type(Call)) if free(x) and free(x) == free(base))
        atoms = dict.fromkeys([base, *(y.tree for x in roots if is_scalar(x) for y in sorted(frame.scalar(x).atoms))])
        with suppress(Rejected):
            unit = frame.scalar(Call("log", (base,)))
            logs = {x: (frame.scalar(Call("log", (x,))) / unit).constant for x in atoms}
            order = lcm(*(x.denominator for x in logs.values() if x))
            for name in ("power_of_small_base", "power_of_large_base"):
                words = ("a root lies on the same side of 1",)
                yield from tentative(search, frame, "algebra", words, name, base, ONE / order, ZERO)
            for term, share in ((x, y) for x, y in logs.items() if y):
                sides = term, Pow(Pow(base, ONE / order), t.number(share * order))
                proofs = tuple(ProofStep("by_logarithms", (*x, False)) for x in (sides, sides[::-1]))
                proof = partial(search.sealed, frame, Rel("=", *sides), ProofStep("antisymmetry", sides, proofs))
                yield from stated(search, frame, Rel("=", *sides), proof, "algebra", ("the powers of a root",))


def _sign_of(search: Search, frame: SearchFrame, term: Expr, parts: Sequence[Expr]) -> Iterator[Fact]:
    """A power or a minimum is not negative, or is positive, if its base or its arguments are."""

    def proof(statement: Rel) -> ProofStep | None:
        step = None
        for part in (replace(statement, left=part) for part in parts):
            step = aside(part, search.solve(frame, part, Effort.DIRECT).step, step)
        return search.sealed(frame, statement, step)

    for statement in (Rel(">=", term, ZERO), Rel(">", term, ZERO)) if not frame.holds(Rel(">=", term, ZERO)) else ():
        yield from stated(search, frame, statement, partial(proof, statement), "algebra", (term, " is not negative"))


def below_each(search: Search, frame: SearchFrame, facts: Sequence[Fact]) -> Iterator[Fact]:
    """What is assumed to be at most a minimum is at most each of its arguments; and likewise for a maximum."""
    for fact in facts:
        small, large = ordered(fact.statement) or (ZERO, ZERO)
        for extremum, name in ((large, "min"), (small, "max")):
            for place, x in enumerate(extremum.args if isinstance(extremum, Call) and extremum.name == name else ()):
                statement = Rel("<=", small, x) if name == "min" else Rel("<=", x, large)
                proof = partial(_through_extremum, frame, statement, fact, extremum, place)
                yield from derived(search, frame, fact, statement, proof)


def _through_extremum(frame: SearchFrame, statement: Rel, fact: Fact, extremum: Expr, place: int) -> ProofStep:
    bound = RULES["extremum_bounds"](frame, extremum, place).conclusion
    assert isinstance(bound, Rel)
    terms = [
        (ONE, fact.statement, fact.proof(), None),
        (ONE, bound, ProofStep("extremum_bounds", (extremum, place)), None),
    ]
    return combination(statement, terms)


def integer_gaps(search: Search, frame: SearchFrame, facts: Sequence[Fact]) -> Iterator[Fact]:
    for fact in facts:
        if (
            fact.op == ">"
            and fact.kind == "hypothesis"
            and isinstance(fact.value, Scalar)
            and is_integer(fact.value.tree)
        ):
            gap = Rel("<=", ONE, fact.value.tree)
            yield from stated(search, frame, gap, partial(_gap, fact), "hypothesis", fact.words)


def _gap(fact: Fact) -> ProofStep:
    return ProofStep("integer_gap", (ZERO, fact.scalar.tree), (fact.proof(),))


def lengths(value: Scalar) -> list[Expr]:
    """The norms and absolute values that are not squared."""
    return [base.tree for base in sorted(value.atoms) if _is_length(base) and not is_numeric(base)]


def _is_length(base: Atom) -> bool:
    return base.square is not None or isinstance(base.tree, t.OtherNorm)


def unsquared(survey: Survey) -> list[Expr]:
    """What stands between bars that no square undoes."""
    nodes = [node for tree in survey.trees for node in subtrees(tree)]
    squared = Counter(x.base for x in nodes if isinstance(x, Pow) and x.exponent == t.TWO)
    norms = Counter(x for x in nodes if isinstance(x, Norm))
    return list(dict.fromkeys(x.arg for x, count in norms.items() if count > squared[x] and x in survey.nodes))


def _bounded_operands(survey: Survey, known: Sequence[Fact]) -> list[Expr]:
    """Both vectors of an inner product, if hypotheses bound their lengths."""
    stated = (x.statement.left for x in known if x.statement.op == "<=")
    bounded = {x.arg for x in stated if isinstance(x, Norm)}
    return [y for x in survey.of_type(t.Inner) if x.left in bounded and x.right in bounded for y in (x.left, x.right)]


def norms(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    frame, inside = survey.frame, search.first(tuning.PAIRED, unsquared(survey) or _bounded_operands(survey, known))
    axiom = partial(ruled, search, frame, "axiom")
    yield from (x for fact in known if isinstance(fact.value, Scalar) for x in _squared(search, frame, fact))
    sizes = (sides[0] for x in known if x.kind in ("hypothesis", "lemma") and (sides := ordered(x.statement)))
    for size in search.first(tuning.PAIRED, (x for x in sizes if isinstance(x, Norm) and is_scalar(x.arg))):
        yield from (x for one in (ONE, -ONE) for x in axiom(("an absolute value",), "cauchy_schwarz", size.arg, one))
    for inner in survey.of_type(t.Inner):
        if Pow(inner, t.TWO) in survey.nodes:
            yield from axiom(("Cauchy-Schwarz",), "cauchy_schwarz_squared", inner.left, inner.right)
    for x in inside:
        if not is_vector(x):
            yield from (fact for one in (ONE, -ONE) for fact in axiom(("an absolute value",), "cauchy_schwarz", x, one))
        if isinstance(x, t.Inner):
            bound = Norm(x.left) * Norm(x.right)
            step = ProofStep(
                "by_squares", (Norm(x), bound, False), (ProofStep("cauchy_schwarz_squared", (x.left, x.right)), None)
            )
            yield from stated(
                search, frame, Rel("<=", Norm(x), bound), partial(copy, step), "axiom", ("Cauchy-Schwarz",)
            )
        if isinstance(x, t.Grad) and (family := functions.family_of(frame, x.fn)) and isinstance(family.body, t.Apply):
            var = frame.unused(family.var, x)
            x = replace(family, var=var, body=t.Grad(replace(family.body.fn, index=(var,)), x.arg))
        if isinstance(x, t.Expect):
            yield from axiom(("the triangle inequality",), "triangle_for_expectations", x.given, x.body)
        if isinstance(x, t.Mul | t.Div):
            x = x.right if is_vector(x.right) else x.left
        if isinstance(x, t.Big) and x.op == "sum":
            yield from axiom(("the triangle inequality",), "triangle_for_sums", x.var, x.low, x.high, x.body)
        if isinstance(x, t.Add | t.Sub):
            right = x.right if isinstance(x, t.Add) else -x.right
            yield from axiom(("the triangle inequality",), "triangle", x.left, right)
    if not inside:
        return
    vectors = [x for x in inside if is_vector(x)]
    pairs = [*combinations(vectors, 2), *((x.left, x.right) for x in survey.of_type(t.Inner))][: 3 * tuning.PAIRED.most]
    divisors = {x.right for x in survey.of_type(t.Div)}
    for u, v in pairs:
        for side in (v, -v):
            yield from (bounds := axiom(("Cauchy-Schwarz for ", u, " and ", v), "cauchy_schwarz", u, side))
            lengths_below = (x for x in (Norm(u), Norm(v)) if x in divisors)
            yield from (y for x in lengths_below for bound in bounds for y in scaled(search, frame, bound, ONE / x))
    for u, v in permutations(inside, 2):
        for side in (v, -v) if is_vector(u) == is_vector(v) else ():
            # The third side need not be in the goal: a hypothesis may bound it.
            yield from axiom(("the triangle inequality",), "triangle", u + side, -side)
            yield from axiom(("the triangle inequality",), "triangle", u, side)
    rooted = [x for fact in known if isinstance(fact.value, Scalar) for x in _rooted(search, frame, fact)]
    yield from rooted
    linear = [fact for fact in (*known, *rooted) if isinstance(fact.value, Scalar) and _is_in_lengths(fact.value)]
    for fact in linear[: 2 * tuning.PAIRED.most]:
        for x in dict.fromkeys(x for pair in pairs for x in pair):
            yield from scaled(search, frame, fact, Norm(x))


def between_lengths(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    """Each fact squared, or its root where the goal has a norm that is not squared."""
    for fact in (x for x in known if isinstance(x.value, Scalar)):
        yield from (_rooted if unsquared(survey) else _squared)(search, survey.frame, fact)


def larger_roots(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    """Between a root that is known of and one of the goal, which has a bound on part of its argument instead."""
    own = [x for x in survey.of_type(Call) if x.name == "sqrt" and isinstance(x.args[0], t.Add)]
    lemmas = (
        x
        for fact in known
        if fact.kind in ("lemma", "hypothesis")
        for x in found(Call, fact.statement)
        if x.name == "sqrt"
    )
    others = [x for x in dict.fromkeys(lemmas) if isinstance(x.args[0], t.Add) and x not in own] if own else []
    for ours, theirs in search.first(tuning.PAIRED, product(own, others)):
        if not set(terms(ours.args[0])).isdisjoint(terms(theirs.args[0])):
            proof = partial(_proved_by, search, survey.frame, "by_squares", theirs, ours, False)
            yield from stated(search, survey.frame, Rel("<=", theirs, ours), proof, "algebra", ("the root increases",))


def solved_squares(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    """From `a² = b`, that a is the root of b which the goal has."""
    frame, roots = survey.frame, [x for x in survey.of_type(Call) if x.name == "sqrt"]
    for fact in (x for x in known if x.op == "=") if roots else ():
        match fact.statement.left:
            case Pow(base, t.TWO) if is_scalar(base) and frame.holds(Rel(">=", base, ZERO)):
                for root in (x for x in roots if frame.same(x.args[0], fact.statement.right)):
                    for a, b, sign in ((base, root, -ONE), (root, base, ONE)):
                        proof = partial(_by_squares, fact, a, b, sign)
                        yield from derived(search, frame, fact, Rel("<=", a, b), proof)


def squared_roots(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    """From a rule `b_k = √a`, that `b_k² = a`."""
    for fact in (x for x in known if x.op == "=" and isinstance(x.statement.left, Var)):
        if isinstance(root := fact.statement.right, Call) and root.name == "sqrt":
            term = fact.statement.left
            statement = Rel("=", term * term, root * root)
            proof = partial(_times, statement, fact, term + root)
            yield from derived(search, survey.frame, fact, statement, proof)


def _times(statement: Rel, equation: Fact, factor: Expr) -> ProofStep:
    return combination(statement, [(factor, equation.statement, equation.proof(), None)])


def _by_squares(equation: Fact, a: Expr, b: Expr, sign: Expr) -> ProofStep:
    inner = combination(Rel("<=", a * a, b * b), [(sign, equation.statement, equation.proof(), None)])
    return ProofStep("by_squares", (a, b, False), (inner, None))


def vanishing_roots(search: Search, survey: Survey) -> Iterator[Fact]:
    """In the case in which one quantity vanishes, the roots in the goal may do so too."""
    frame, goal = survey.frame, survey.trees[0]
    small = (x.left for x, _ in frame.assumed if isinstance(x, Rel) and x.op == "<=" and x.right == ZERO)
    if isinstance(goal, Rel) and any(lengths(frame.scalar(x)) or isinstance(x, t.Apply | t.Inner) for x in small):
        value = frame.value(goal.left - goal.right)
        for root in lengths(value) if isinstance(value, Scalar) else ():
            proof = partial(_proved_by, search, frame, "by_squares", root, ZERO, False)
            yield from stated(search, frame, Rel("<=", root, ZERO), proof, "axiom", (root, " vanishes too"))


def _proved_by(search: Search, frame: SearchFrame, rule: str, *args: object) -> ProofStep:
    return search.by(frame, rule, *args, effort=Effort.DIRECT)[1]


def other_norms(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    frame, axiom = survey.frame, partial(ruled, search, survey.frame, "axiom")
    nodes = dict.fromkeys([*survey.of_type(t.OtherNorm), *found(t.OtherNorm, *(x.statement for x in known))])
    shown = search.first(tuning.PAIRED, (x for x in nodes if x.kind in DUALS and x in survey.nodes))
    kinds = dict.fromkeys(kind for x in nodes if x.kind in DUALS for kind in (x.kind, DUALS[x.kind]))
    products = [(x.left, x.right, kind) for x in survey.of_type(t.Inner) if is_vector(x.left) for kind in kinds]
    products += [(u.arg, v.arg, u.kind) for u, v in combinations(shown, 2) if v.kind == DUALS[u.kind]]
    for u, v, kind in products[: 3 * tuning.PAIRED.most]:
        yield from (x for side in (v, -v) for x in axiom(("Hölder's inequality",), "hoelder", kind, u, side))
    for u, v in permutations(shown, 2):
        for side in (v.arg, -v.arg) if u.kind == v.kind else ():
            yield from axiom(("the triangle inequality",), "triangle_in_norm", u.kind, u.arg, side)
        whole, part = frame.vector(u.arg), frame.vector(v.arg)
        if u.kind == v.kind and part and part.parts.keys() < whole.parts.keys():
            share = part * (whole.parts[first := min(part.parts)] / part.parts[first])
            yield from axiom(("the triangle inequality",), "triangle_in_norm", u.kind, share.tree, (whole - share).tree)
    for fact in [x for x in known if isinstance(x.value, Scalar) and _is_in_lengths(x.value)][: tuning.PAIRED.most]:
        yield from (x for norm in shown for x in scaled(search, frame, fact, norm))


def _is_in_lengths(value: Scalar) -> bool:
    """The absolute value of a term of a sequence counts too."""
    has_length = bool(lengths(value)) or any(map(_is_a_size, value.atoms))
    return has_length and all(is_numeric(base) or _is_length(base) for base in value.atoms)


def _is_a_size(base: Atom) -> bool:
    square = base.square
    return square is not None and len(square.terms) == 1 and all(e == 2 for m in square.terms for _, e in m)


def _squared(search: Search, frame: SearchFrame, fact: Fact) -> Iterator[Fact]:
    """From `small <= large`, the same between their squares."""
    if _is_in_lengths(fact.scalar) and fact.op != "=":
        yield from _between_squares(search, frame, fact)


def without_roots(search: Search, frame: SearchFrame, facts: Sequence[Fact]) -> Iterator[Fact]:
    """A bound such as `η ≤ √(pb)/δ`, squared. With one root, the parameters' own region does that."""
    for fact in (x for x in facts if x.is_numeric and x.op != "=" and len(x.scalar.terms) == 2):
        if sum(x.square is not None for x in fact.scalar.atoms) > 1:
            yield from _between_squares(search, frame, fact)


def _between_squares(search: Search, frame: SearchFrame, fact: Fact) -> Iterator[Fact]:
    large, small = by_sign(fact.scalar)
    if small and frame.has_sign(small, ">="):
        statement = Rel("<=", (small * small).tree, (large * large).tree)
        twice = (small + small).tree

        def proof() -> ProofStep:
            gap = ProofStep("square", (fact.scalar.tree,))
            terms = [(ONE, Rel(">=", t.squared_norm(fact.scalar.tree), ZERO), gap, None)]
            return combination(statement, [*terms, (twice, fact.statement, fact.proof(), None)])

        for made in stated(search, frame, statement, proof, fact.kind, (*fact.words, ", squared")):
            yield replace(
                made, premise=fact.premise, local=fact.local, surcharge=fact.surcharge + tuning.SQUARED_OR_ROOTED
            )


def _rooted(search: Search, frame: SearchFrame, fact: Fact) -> Iterator[Fact]:
    """From `|u|² <= c |v|²`, the same between the roots."""
    small, large = fact.statement.left, fact.statement.right
    small, large = (large, small) if fact.statement.op in (">", ">=") else (small, large)
    is_square = [isinstance(x, Pow) and isinstance(x.base, Norm) and x.exponent == t.TWO for x in (small, large)]
    if fact.op == "=" or not any(is_square):
        return
    with suppress(Rejected, Failed):
        if all(frame.holds(Rel(">=", x, ZERO)) for x in (small, large)):
            a, b = (_root(frame, x) for x in (small, large))

            def proof() -> ProofStep:
                inner = combination(Rel("<=", a * a, b * b), [(ONE, fact.statement, fact.proof(), None)])
                return ProofStep("by_squares", (a, b, False), (inner, None))

            for made in stated(search, frame, Rel("<=", a, b), proof, fact.kind, fact.words):
                yield replace(
                    made, premise=fact.premise, local=fact.local, surcharge=fact.surcharge + tuning.SQUARED_OR_ROOTED
                )


def _root(frame: SearchFrame, square: Expr) -> Expr:
    match square:
        case Pow(Norm() as length, t.TWO):
            return length
        case t.Mul(scale, Pow(Norm() as length, t.TWO)) if frame.holds(Rel(">=", scale, ZERO)):
            return Call("sqrt", (scale,)) * length
    return frame.scalar(Call("sqrt", (square,))).tree
