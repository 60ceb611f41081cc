"""What is known of matrices, at the vectors that they act on in a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations, product
from typing import TypeGuard

from plsgd_sym.kernel import RULES, ProofStep, Rejected, Scalar, Vector, oriented
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_numeric
from plsgd_sym.prover.facts import fact as making
from plsgd_sym.prover.facts.fact import Fact, derived, ruled
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.polynomials import rows
from plsgd_sym.prover.state import Search, combination
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import inverted
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.tree import ONE, Expr, Norm, Rel, Sort, Var
from plsgd_sym.terms.walk import free, is_vector, kinds, subtrees, symbols


def facts(search: Search, survey: Survey, known: Sequence[Fact]) -> Iterator[Fact]:
    nodes = [*survey.nodes, *(x for fact in known if fact.kind == "lemma" for x in subtrees(fact.statement))]
    if any(getattr(x, "sort", None) is Sort.MATRIX for x in nodes):
        with suppress(Rejected):
            yield from _Matrices(search, survey, making.distinct(known)).facts()


class _Matrices:
    def __init__(self, search: Search, survey: Survey, known: Sequence[Fact]) -> None:
        self.search, self.survey, self.frame, self.known = search, survey, survey.frame, known
        about = [x for x in known if isinstance(x.value, Vector) and x.value.sort is Sort.MATRIX]
        self.orders, self.equations = [x for x in about if x.op != "="], [x for x in about if x.op == "="]
        scalar = (x.statement for x in known if isinstance(x.value, Scalar) and x.kind != "algebra")
        nearby = (x for tree in scalar for x in subtrees(tree) if free(x) <= free(tree))
        self.nodes = list(dict.fromkeys([*survey.nodes, *nearby]))
        shown = {x for x in self.nodes if isinstance(x, t.MapApply | t.Jacobian)}
        self.orders = [x for x in self.orders if self._is_at(x.statement, shown) and not inverted(x.statement)]
        self.inverses = [x for x in self.nodes if isinstance(x, t.Pow) and x.sort is Sort.MATRIX and self._inverts(x)]

    def _is_at(self, order: Rel, shown: set[t.MapApply | t.Jacobian]) -> bool:
        """A bound on a Hessian, or the like, matters only at a point where that is taken."""
        own = [x for x in subtrees(order) if isinstance(x, t.MapApply | t.Jacobian) and x.sort is Sort.MATRIX]
        return not own or any(x.fn == y.fn or self.frame.same(x.arg, y.arg) for x in own for y in shown)

    def _inverts(self, power: t.Pow) -> bool:
        return self.frame.scalar(power.exponent).constant == -1

    def facts(self) -> Iterator[Fact]:
        for order in self.orders:
            for x in self._vectors_for(order.value.tree):
                yield from self._form(order, x)
        for lower, upper in permutations(self.orders, 2):
            yield from self._product_of(lower, upper)
        for order in self.orders:
            yield from self._completed(order)
        for equation in (*self.equations, *self._cancellations()):
            yield from (y for x in self._operands(equation.value.tree) for y in self._applied(equation, x))
        for node in self.nodes:
            if isinstance(node, t.Operation) and node.name.endswith("eigenvalue"):
                words, is_upper = (node, " bounds the quadratic form"), node.name.startswith("largest")
                for x in self._vectors_for(node.args[0]):
                    yield from ruled(
                        self.search, self.frame, "axiom", words, "eigenvalue_bound", node.args[0], x, is_upper
                    )
            elif isinstance(node, t.OtherNorm) and node.kind == "op":
                yield from self._operator_norm(node)
        yield from self._triangles()
        yield from self._traces()
        yield from self._in_weighted_norms()
        yield from self._between_sizes()
        yield from self._products_of_norms()

    def _cancellations(self) -> Iterator[Fact]:
        """The normal form multiplies a sum of matrices out, and then no longer sees it beside its inverse."""
        for inverse in (x for x in self.inverses if len(self.frame.vector(x.base).parts) > 1):
            for exponents in ((-ONE, ONE), (ONE, -ONE)):
                words = (inverse, " is the inverse of ", inverse.base)
                yield from ruled(self.search, self.frame, "algebra", words, "matrix_powers", inverse.base, *exponents)

    def _traces(self) -> Iterator[Fact]:
        """Of the product of two matrices: an order carries over to it, and a mean can be taken outside."""
        frame, goal = self.frame, self.survey.trees[0]
        value = frame.value(goal.left - goal.right) if isinstance(goal, Rel) else None
        atoms = (x.tree for x in sorted(value.atoms)) if isinstance(value, Scalar) else ()
        for trace in (x for x in atoms if isinstance(x, t.Inner) and x.left.sort is Sort.MATRIX):
            for one, weights in ((trace.left, trace.right), (trace.right, trace.left)):
                if isinstance(one, t.Expect):
                    args = replace(one, body=t.Inner(one.body, weights)), one.body, one.given
                    yield from ruled(self.search, frame, "algebra", ("the trace is linear",), "tower", *args)
                for order in (x for x in self.orders if one in self._parts(x)):
                    statement = Rel(">=", t.Inner(oriented(order.statement)[0], weights), t.ZERO)
                    yield from derived(self.search, frame, order, statement, partial(self._by_trace, order, weights))

    def _by_trace(self, order: Fact, weights: Expr) -> ProofStep:
        others = RULES["trace_form"](self.frame, order.statement, weights).premises[1:]
        steps = (self.search.solve(self.frame, x, Effort.DIRECT).step for x in others)
        return ProofStep("trace_form", (order.statement, weights), (order.proof(), *steps))

    def _in_weighted_norms(self) -> Iterator[Fact]:
        """Where the goal has two of them that are not squared."""
        squared = {x.base for x in self.survey.of_type(t.Pow)}
        sizes = [x for x in self.survey.of_type(t.Operation) if x.name == "weighted norm"]
        factors = {y for x in self.survey.of_type(t.Mul) for y in (x.left, x.right)}
        sizes = self.search.first(tuning.PAIRED, (x for x in sizes if x in factors or x not in squared))
        for (u, first), (v, matrix) in permutations((x.args for x in sizes), 2):
            is_dual = first in self.inverses and isinstance(first, t.Pow) and first.base == matrix
            for side in (v, -v) if is_dual or first == matrix else ():
                words = ("Cauchy–Schwarz in the norm of ", matrix)
                args = "weighted_cauchy_schwarz", matrix, u, side, is_dual
                yield from ruled(self.search, self.frame, "axiom", words, *args)

    def _products_of_norms(self) -> Iterator[Fact]:
        """Where the goal multiplies operator norms: a matrix of the goal as one such product, or as a sum of two."""
        frame, words = self.frame, ("the norm of a product is at most the product of the norms",)
        sized = self.search.first(tuning.PAIRED, filter(_is_operator_norm, self.survey.nodes))
        has_product = any(all(t.OtherNorm in kinds(y) for y in (x.left, x.right)) for x in self.survey.of_type(t.Mul))
        ways: dict[Expr, tuple[object, ...]] = {}
        for u, v in permutations(sized, 2) if has_product else ():
            for turns in product((False, True), repeat=2):
                a, b = (t.transposed(x.arg) if turn else x.arg for x, turn in zip((u, v), turns, strict=True))
                ways |= {frame.vector(x).tree: (u.arg, v.arg, *turns) for x in (a * b, -(a * b))}
        for whole in (frame.vector(x.arg).tree for x in sized if ways):
            if whole in ways:
                yield from ruled(self.search, frame, "axiom", words, "norm_of_product", *ways[whole])
            for part in (x for x in ways if frame.vector(whole - x).tree in ways):
                rest = frame.vector(whole - part).tree
                steps = [ProofStep("norm_of_product", ways[x]) for x in (part, rest)]
                steps.append(ProofStep("triangle_in_norm", ("op", part, rest)))
                said = [x for step in steps if isinstance(x := RULES[step.rule](frame, *step.args).conclusion, Rel)]
                bound = Rel("<=", said[2].left, said[0].right + said[1].right)
                proof = partial(combination, bound, [(ONE, *pair, None) for pair in zip(said, steps, strict=True)])
                yield from making.stated(self.search, frame, bound, proof, "axiom", words)

    def _between_sizes(self) -> Iterator[Fact]:
        axiom = partial(ruled, self.search, self.frame, "axiom")
        eigenvalues = (x for x in self.nodes if isinstance(x, t.Operation) and x.name.endswith("eigenvalue"))
        for one, other in permutations(self.search.first(tuning.PAIRED, eigenvalues), 2):
            yield from axiom(("Weyl's inequality",), "weyl", one, other.args[0]) if one.name == other.name else ()
            match one.args[0], other.args[0]:
                case t.Mul(a, b), t.Mul(c, d) if one.name == other.name == "least eigenvalue":
                    is_wide = _is_transpose(b)
                    args = (a, c, True) if is_wide else (b, d, False)
                    yield from axiom(("Weyl's inequality for singular values",), "weyl_for_singular_values", *args)
        sized = (x.arg for x in self.nodes if isinstance(x, Norm) and x.arg.sort is Sort.MATRIX)
        for matrix in sized if any(map(_is_operator_norm, self.nodes)) else ():
            yield from axiom(("the operator norm is at most that of Frobenius",), "frobenius_bound", matrix)

    def _triangles(self) -> Iterator[Fact]:
        """Between operator norms, and between the images that the goal's products of two norms bound."""
        axiom = partial(ruled, self.search, self.frame, "axiom", ("the triangle inequality",))
        sized = self.search.first(tuning.PAIRED, (x for x in self.nodes if _is_operator_norm(x)))
        for u, v in combinations(sized, 2):
            yield from (x for side in (v.arg, -v.arg) for x in axiom("triangle_in_norm", "op", u.arg, side))
        products = [x for x in self.survey.of_type(t.Mul) if _is_operator_norm(x.left) and isinstance(x.right, Norm)]
        for turn in (lambda x: x, t.transposed) if len(products) == 2 else ():
            u, v = (turn(x.left.arg) * x.right.arg for x in products)  # type: ignore[attr-defined]
            yield from (x for side in (v, -v) for x in axiom("triangle", u, side))

    def _names(self, matrix: Expr) -> frozenset[Expr]:
        parts = (x for base in self.frame.vector(matrix).parts for x in subtrees(base.tree))
        return frozenset(x for x in parts if isinstance(x, Var | t.MapApply | t.Jacobian) and x.sort is Sort.MATRIX)

    def _operands(self, matrix: Expr) -> list[Expr]:
        """What the goal applies this matrix, or one that is made of the same, to."""
        own, operands = self._names(matrix), list[Expr]()
        for node in self.nodes:
            match node:
                case t.Mul(acting, x) | t.Operation("weighted norm", (x, acting)) if acting.sort is Sort.MATRIX:
                    is_acted_on = x.sort in t.ARRAYS and not own.isdisjoint(self._names(acting))
                    operands += _tails(acting, x) if is_acted_on else ()
        return self._distinct(operands)

    def _vectors_for(self, matrix: Expr) -> list[Expr]:
        operands = [x for x in self._operands(matrix) if is_vector(x)]
        lengths = (x.arg for x in self.survey.of_type(Norm) if is_vector(x.arg))
        acting = (x for x in (*self.inverses, *sorted(self._names(matrix), key=repr)) if symbols(x) & symbols(matrix))
        return self._distinct([*operands, *lengths, *(a * x for a in acting for x in operands[:2])])

    def _distinct(self, arrays: Sequence[Expr]) -> list[Expr]:
        values = {self.frame.value(x).tree: x for x in reversed(arrays)}
        return self.search.first(tuning.OPERANDS, reversed(values.values()))

    def _form(self, order: Fact, x: Expr) -> list[Fact]:
        args = order.statement, x

        def make() -> list[Fact]:
            statement = RULES["quadratic_form"](self.frame, *args).conclusion
            return derived(
                self.search, self.frame, order, statement, lambda: ProofStep("quadratic_form", args, (order.proof(),))
            )

        return self.search.once((self.frame, "form", order, x), make)

    def _product_of(self, lower: Fact, upper: Fact) -> Iterator[Fact]:
        """Between two bounds, as `(H − μ)(L − H) ⪰ 0`."""
        if self._names(lower.value.tree) & self._names(upper.value.tree) and len(self._parts(upper)) > 1:
            for x in self._vectors_for(upper.value.tree)[: tuning.OPERANDS_BETWEEN_BOUNDS]:
                for image in (upper.value.tree * x, *(a * (upper.value.tree * x) for a in self.inverses[:1])):
                    yield from self._form(lower, image)
                    yield from ruled(self.search, self.frame, "square", ("a square is not negative",), "square", image)

    def _parts(self, order: Fact) -> list[Expr]:
        return [base.tree for base in self.frame.vector(order.value.tree).parts]

    def _completed(self, order: Fact) -> Iterator[Fact]:
        """In the norm of a positive matrix: the square that takes a vector out of the goal, or out of one fact."""
        matrix, goal = order.value.tree, self.survey.trees[0]
        inverse = next((x for x in self.inverses if x.base == matrix), None)
        values = [self.frame.value(goal.left - goal.right)] if isinstance(goal, Rel) else []
        values += (
            x.value
            for x in self.known
            if x.op != "=" and x.kind != "square" and symbols(matrix) <= symbols(x.statement)
        )
        for value in (x for x in values if isinstance(x, Scalar) and len(self._parts(order)) == 1):
            coefficients = rows(value, {base for base in value.atoms if is_numeric(base)})
            entries = {row[0][0].tree: c for row, c in coefficients.items() if len(row) == 1 and row[0][1] == 1}
            pivots = (x for x in entries if isinstance(x, t.Inner) and x.right == matrix * x.left)
            for pivot in list(pivots)[:1]:
                vector = pivot.left
                for entry, c in entries.items():
                    if entry != pivot and (other := _partner(entry, pivot.left, matrix, inverse)):
                        vector += (c / (entries[pivot] + entries[pivot])).tree * other
                yield from self._form(order, vector) if self.frame.is_defined(vector) else ()

    def _applied(self, equation: Fact, x: Expr) -> list[Fact]:
        hole = self.frame.unused(Var("M", Sort.MATRIX), equation.statement, x)
        args = hole * x, hole, equation.statement.left, equation.statement.right
        statement = RULES["congruence"](self.frame, *args).conclusion
        return derived(
            self.search, self.frame, equation, statement, lambda: ProofStep("congruence", args, (equation.proof(),))
        )

    def _operator_norm(self, norm: t.OtherNorm) -> Iterator[Fact]:
        bounds = [x for x in self.known if x.op != "=" and (ordered(x.statement) or [None])[0] == norm]
        beside = (x.right.arg for x in self.survey.of_type(t.Mul) if x.left == norm and isinstance(x.right, Norm))
        for x in self._distinct([*beside, *self._operands(norm.arg)]):
            for transposed in (False, True)[: 1 + any(_is_transpose(node) for node in self.nodes)]:
                args, words = (norm.arg, transposed, x), ("the operator norm of ", norm.arg)
                for fact in ruled(self.search, self.frame, "axiom", words, "operator_norm", *args):
                    yield from [fact] * (norm in self.survey.nodes)
                    for bound in bounds:
                        statement = Rel("<=", fact.statement.left, _larger_side(bound) * Norm(x))
                        proof = partial(_bounded, statement, fact, bound, Norm(x))
                        yield from derived(self.search, self.frame, bound, statement, proof)
                acting = t.transposed(norm.arg) if transposed else norm.arg
                yield from self._squared(norm, bounds, t.Mul(acting, x), True, transposed)
        squared = (x.base.arg for x in self.survey.of_type(t.Pow) if isinstance(x.base, Norm) and is_vector(x.base.arg))
        formed = {x.left for x in self.survey.of_type(t.Inner)}
        for x, matrix in product(self._distinct([x for x in squared if x in formed]), (norm.arg, -norm.arg)):
            for fact in ruled(
                self.search, self.frame, "axiom", ("the operator norm of ", norm.arg), "form_bound", matrix, x
            ):
                yield from [fact] * (norm in self.survey.nodes)
                for bound in bounds:
                    statement = Rel("<=", fact.statement.left, _larger_side(bound) * t.squared_norm(x))
                    proof = partial(_bounded, statement, fact, bound, t.squared_norm(x))
                    yield from derived(self.search, self.frame, bound, statement, proof)
        own = self._names(norm.arg)
        products = (x for x in self.survey.of_type(t.Mul) if x.left.sort is x.right.sort is Sort.MATRIX)
        for head in self._distinct([x.left for x in products if own & self._names(x.right)]):
            yield from self._squared(norm, bounds, t.Mul(head, norm.arg), False, False)

    def _squared(
        self, norm: t.OtherNorm, bounds: Sequence[Fact], image: t.Mul, on_the_left: bool, transposed: bool
    ) -> Iterator[Fact]:
        words, square = ("the operator norm of ", norm.arg), t.Pow(norm, t.TWO)
        other = image.right if on_the_left else image.left
        args = image, on_the_left, transposed
        for fact in ruled(self.search, self.frame, "axiom", words, "squared_operator_norm", *args):
            yield from [fact] * (square in self.nodes)
            for bound in bounds:
                statement = Rel("<=", fact.statement.left, t.Pow(_larger_side(bound), t.TWO) * t.squared_norm(other))
                proof = partial(_squares_bounded, statement, fact, bound, norm, other)
                yield from derived(self.search, self.frame, bound, statement, proof)


def _larger_side(bound: Fact) -> Expr:
    return (ordered(bound.statement) or (ONE, ONE))[1]


def _squares_bounded(statement: Rel, image: Fact, bound: Fact, norm: Expr, other: Expr) -> ProofStep:
    large = _larger_side(bound)
    squares = Rel("<=", t.Pow(norm, t.TWO), t.Pow(large, t.TWO))
    step = ProofStep("power_of_larger_base", (norm, large, t.TWO), (None, bound.proof(), None))
    scaled = t.squared_norm(other), squares, step, ProofStep("square", (other,))
    return combination(statement, [(ONE, image.statement, image.proof(), None), scaled])


def _tails(acting: Expr, x: Expr) -> list[Expr]:
    """In `ABx`, B acts on x and A on `Bx`."""
    is_word = isinstance(acting, t.Mul) and acting.left.sort is acting.right.sort
    return [x, *(_tails(acting.left, acting.right * x) if is_word and isinstance(acting, t.Mul) else ())]


def _is_operator_norm(node: t.Node) -> TypeGuard[t.OtherNorm]:
    return isinstance(node, t.OtherNorm) and node.kind == "op"


def _is_transpose(node: t.Node) -> bool:
    return isinstance(node, t.Operation) and node.name == "transpose"


def _bounded(statement: Rel, image: Fact, bound: Fact, size: Expr) -> ProofStep:
    return combination(
        statement, [(ONE, image.statement, image.proof(), None), (size, bound.statement, bound.proof(), None)]
    )


def _partner(entry: Expr, vector: Expr, matrix: Expr, inverse: Expr | None) -> Expr | None:
    """The w for which the entry is `⟨vector, matrix w⟩`."""
    match entry:
        case t.Inner(a, t.Mul(acting, b)) if acting == matrix and vector in (a, b):
            return b if a == vector else a
        case t.Inner(a, b) if inverse and vector in (a, b) and a != b and t.Mul not in map(type, (a, b)):
            return inverse * (b if a == vector else a)
    return None
