"""Facts of linear algebra for a goal: squares, variances, and equations between vectors as numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, permutations, product

from plsgd_sym.kernel import Scalar, Value, Vector, oriented
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident import chance, functions
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts import elementary
from plsgd_sym.prover.facts import fact as making
from plsgd_sym.prover.facts.fact import Fact
from plsgd_sym.prover.solvers import squares
from plsgd_sym.prover.state import Search
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import habits
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Big, Expr, Given, Rel, Sort, Var
from plsgd_sym.terms.walk import children, free, is_vector, kinds, replaced, subtrees, symbols, term_at

_SQUARE = ("a square is not negative",)


def shown_squares(search: Search, survey: Survey, in_pairs: bool) -> Iterator[Fact]:
    frame = survey.frame
    shown = [x.arg for x in survey.of_type(t.Norm)] + [
        x for inner in survey.of_type(t.Inner) for x in (inner.left, inner.right)
    ]
    vectors = list({frame.value(x).tree: x for x in reversed(shown) if x.sort in t.ARRAYS}.values())[::-1]
    trees = [
        *vectors,
        *(x.base for x in survey.of_type(t.Pow) if x.exponent == t.TWO and not isinstance(x.base, t.Norm | Var)),
    ]
    if in_pairs:
        pairs = combinations(search.first(tuning.PAIRED_VECTORS, vectors), 2)
        trees += [x for u, v in pairs if u.sort is v.sort for x in (u - v, u + v)]
        trees += [t.Norm(u) - t.Norm(v) for u, v in combinations(elementary.unsquared(survey)[:4], 2)]
    roots = search.first(tuning.PAIRED, (x for x in survey.of_type(t.Call) if x.name == "sqrt"))
    trees += [u - v for u, v in combinations(roots, 2) if symbols(u) & symbols(v)]
    # Two proximal steps differ by less than their arguments, and this is what is left over.
    steps = [x - x.arg for x in survey.of_type(t.Prox, t.Proj) if isinstance(x, t.Prox | t.Proj)]
    trees += [u - v for u, v in search.first(tuning.PAIRED, combinations(steps, 2))]
    for tree in trees:
        yield from making.ruled(search, frame, "square", _SQUARE, "square", tree)


def split_gradients(search: Search, survey: Survey) -> Iterator[Fact]:
    """A member's gradient at its own point, as that of the mean at a common point and the two differences between."""
    frame = survey.frame
    for member, mean in permutations(survey.gradients, 2):
        own, common = list(survey.gradients[member]), survey.gradients[mean]
        if (
            member.index
            and functions.family_of(frame, mean)
            and len(own) == 2
            and (own[0] in common) != (own[1] in common)
        ):
            local, shared = own[::-1] if own[0] in common else own
            slopes = t.Grad(member, local), t.Grad(member, shared), t.Grad(mean, shared)
            for u, v in combinations((slopes[0] - slopes[1], slopes[1] - slopes[2], slopes[2]), 2):
                yield from making.ruled(search, frame, "square", _SQUARE, "square", u - v)
            yield from making.ruled(search, frame, "square", _SQUARE, "square", slopes[0] - slopes[1] - slopes[1])


def young(search: Search, survey: Survey) -> Iterator[Fact]:
    """Where one squared norm of the goal is that of a combination of two others: the square that is left over.

    Completing squares would find it too, but not once matrices have moved to one side of each inner product.
    """
    frame, goal = survey.frame, survey.trees[0]
    squares_shown = [x for x in survey.of_type(t.Pow) if isinstance(x.base, t.Norm) and x.exponent == t.TWO]
    shown = search.first(tuning.PAIRED, (x for x in squares_shown if x in subtrees(goal)))
    if (
        not isinstance(goal, Rel)
        or goal.op == "="
        or not any(x.sort is Sort.MATRIX for x in survey.of_type(Var, t.MapApply))
    ):
        return
    weights = {x: _weight_of(frame, oriented(goal)[0], x, shown) for x in shown}
    arrays = {x: frame.value(children(x.base)[0]) for x in shown}  # type: ignore[arg-type]
    for whole, (u, v) in product(shown, combinations(shown, 2)):
        scales = _combination(arrays[whole], arrays[u], arrays[v]) if whole not in (u, v) and weights[whole] else None
        if scales and all(scales):
            ratio = (weights[u] / weights[whole] + scales[0] * scales[0]) / (scales[0] * scales[1])
            vector = ratio.tree * arrays[u].tree + arrays[v].tree
            yield from (
                making.ruled(search, frame, "square", _SQUARE, "square", vector) if frame.is_defined(vector) else ()
            )


def young_at_a_difference(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    """From `a‖u‖²` to `b‖v‖²` of the goal, where a fact has the square of their difference: `‖u − (b/a) v‖²`."""
    frame, goal = survey.frame, survey.trees[0]
    squared = (x for x in survey.of_type(t.Pow) if isinstance(x.base, t.Norm) and x.exponent == t.TWO)
    shown = search.first(tuning.PAIRED, (x for x in squared if Big in kinds(x) and x in subtrees(goal)))
    if not isinstance(goal, Rel) or goal.op == "=" or len(shown) < 2:
        return
    lines = (x.statement for x in known if x.kind in ("hypothesis", "lemma"))
    lengths = (
        x.arg for line in lines for x in habits.found(t.Norm, line) if is_vector(x.arg) and free(x) <= free(line)
    )
    bounded = {frame.vector(x).tree for x in lengths}
    for first, second in permutations(shown, 2):
        u, v = (children(x.base)[0] for x in (first, second))
        if isinstance(u, Expr) and isinstance(v, Expr) and is_vector(u - v) and frame.vector(u - v).tree in bounded:
            a, b = (_weight_of(frame, oriented(goal)[0], x, shown) for x in (first, second))
            yield from making.ruled(search, frame, "square", _SQUARE, "square", a.tree * u + b.tree * v)


def _weight_of(frame: SearchFrame, total: Expr, term: Expr, terms: Sequence[Expr]) -> Scalar:
    with_one, with_none = (
        reduce(lambda x, y: replaced(x, y, one if y == term else t.ZERO), terms, total) for one in (t.ONE, t.ZERO)
    )
    return frame.scalar(with_one - with_none)


def _combination(whole: Value, u: Value, v: Value) -> tuple[Scalar, Scalar] | None:
    """The multiples of u and v that add up to the whole, if each has an atom that the other lacks."""
    if not isinstance(whole, Vector) or not isinstance(u, Vector) or not isinstance(v, Vector):
        return None
    own = [min(a.parts.keys() - b.parts.keys(), default=None) for a, b in ((u, v), (v, u))]
    if not own[0] or not own[1] or not {own[0], own[1]} <= whole.parts.keys():
        return None
    first, second = whole.parts[own[0]] / u.parts[own[0]], whole.parts[own[1]] / v.parts[own[1]]
    return None if whole - u * first - v * second else (first, second)


def adjoint_squares(search: Search, survey: Survey, facts: Sequence[Fact]) -> Iterator[Fact]:
    """A bound on a matrix, taken at `Aᵀw`, bounds its transpose at w."""
    for fact in facts:
        match fact.statement:
            case Rel("<=", t.Pow(t.Norm(image)), t.Mul(c, t.Pow(t.Norm(t.Mul(matrix, w))))) if (
                matrix.sort is Sort.MATRIX
            ):
                yield from making.ruled(search, survey.frame, "square", _SQUARE, "square", image - c * w)


def variances(search: Search, survey: Survey) -> Iterator[Fact]:
    """Where the goal has the square of a mean of numbers: it is at most the mean of the squares."""
    frame, goal = survey.frame, survey.trees[0]
    value = frame.value(goal.left - goal.right) if isinstance(goal, Rel) else None
    squared = {base for m in value.terms for base, e in m if e == 2} if isinstance(value, Scalar) else set()
    for mean in (base.tree for base in sorted(squared)):
        if isinstance(mean, Big) and mean.op == "sum":
            var = frame.unused(Var("j", Sort.NATURAL), goal)
            mean = replace(mean, var=var, body=term_at(mean, var))
        if isinstance(mean, t.Expect) or (isinstance(mean, Big) and mean.op == "sum"):
            yield from squares.square(search, frame, [mean], squares.centred(frame, [mean], mean.body))


def _vector_atoms(facts: Sequence[Fact], survey: Survey) -> list[Expr]:
    found: dict[Expr, None] = {}
    for node in survey.nodes:
        if isinstance(node, Expr) and node.sort in t.ARRAYS:
            found.update(dict.fromkeys(base.tree for base in survey.frame.vector(node).parts))
    for fact in facts:
        if isinstance(fact.value, Vector):
            found.update(dict.fromkeys(base.tree for base in fact.value.parts))
    return list(found)


def _along(direction: Var, atoms: Sequence[Expr]) -> list[Expr]:
    """It, and its images under the adjoints of the matrices at hand. No product with another vector could cancel."""
    matrices = (x.left for x in atoms if isinstance(x, t.Mul) and x.sort is direction.sort is Sort.VECTOR)
    images = (t.transposed(x) * direction for x in matrices if not isinstance(x, t.Pow))
    return list(dict.fromkeys([*(x for x in atoms if direction in free(x)), *images])) * (direction in atoms)


def inner_products(search: Search, survey: Survey, facts: Sequence[Fact]) -> list[Fact]:
    """Each equation between vectors that bears on the goal, times each vector there."""
    equations = [fact for fact in facts if isinstance(fact.value, Vector) and fact.op == "="]
    if not equations:
        return []
    present = {x for tree in _vector_atoms((), survey) for x in subtrees(tree) if getattr(x, "sort", None) in t.ARRAYS}
    relevant = [x for x in making.distinct(equations) if not present.isdisjoint(subtrees(x.value.tree))]
    relevant, found = search.first(tuning.VECTOR_EQUATIONS, relevant), list[Fact]()
    has_trace = any(
        x.sort is Sort.MATRIX for node in survey.of_type(t.Norm, t.Inner) for x in children(node) if isinstance(x, Expr)
    )
    for sort in (Sort.VECTOR, Sort.MATRIX)[: 1 + (has_trace)]:
        own = [x for x in relevant if x.value.tree.sort is sort]
        atoms = _vector_atoms(own, survey) if own else []
        partners = _along(search.direction, atoms) if search.direction else atoms
        arrays = search.first(tuning.VECTORS_PER_EQUATION, (x for x in partners if x.sort is sort))
        found += (x for fact in own for other in arrays for x in making.dotted(search, survey.frame, fact, other))
    return found


def batches_of_draws(search: Search, survey: Survey, givens: Sequence[Given]) -> Iterator[Fact]:
    """The variance of a sum of independent terms."""
    frame = survey.frame
    sums = [base.tree for x in survey.ranges if is_vector(x) for base in frame.vector(x).parts] if givens else []
    batches = [x for x in dict.fromkeys(sums) if isinstance(x, Big) and not frame.known(x)]
    for first in batches:
        var = frame.unused(Var("b", Sort.NATURAL), *batches)
        sources = (x for x in sorted(free(term_at(first, var)), key=repr) if isinstance(x, Var) and var in x.index)
        for stated in (law for source in sources for law in chance.independences(frame, var, source)):
            batch = replace(first, var=stated.var, body=term_at(first, stated.var))
            for law in dict.fromkeys([stated, *(replace(stated, given=given) for given in givens)]):
                for other in (x for x in batches if (x.low, x.high) == (first.low, first.high)):
                    words, args = ("the terms of the sum are independent",), (law, batch, term_at(other, law.var))
                    yield from making.ruled(search, frame, "axiom", words, "independent_terms", *args)
