"""The symbols and terms that the author may have meant: those of the claim, its neighbours and its hypotheses."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import permutations
from typing import TypeVar

from plsgd_sym.repair import terms as parts
from plsgd_sym.repair import tuning
from plsgd_sym.repair.changes import sites
from plsgd_sym.repair.fingerprint import fingerprint, up_to_sign
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, is_about_parameters, relation, terms
from plsgd_sym.terms.tree import Expr, Fn, Node, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, is_vector, subtrees, symbol, symbols, variables

T = TypeVar("T", bound=Node)
E = TypeVar("E", bound=Expr)


class Lexicon:
    """Every list has the nearest first."""

    def __init__(
        self,
        subject: Node,
        neighbours: Sequence[Node],
        context: h.Context,
        undeclared: frozenset[Symbol] = frozenset(),
        are_all_meant: bool = False,
    ) -> None:
        """`are_all_meant`: a symbol of the neighbours needs no hypothesis to be in scope."""
        self.subject = subject
        self.context = context
        self.stated = [x for x in reversed(context) if not x.implicit]
        self.neighbours = neighbours
        self.declared = frozenset(symbol(n) for x in self.stated for n in subtrees(x) if isinstance(n, Var | Fn))
        self._own = symbols(subject).union(*map(symbols, neighbours if are_all_meant else ())) - undeclared
        self._sorts = {symbol(n): n.sort for tree in (*context, subject) for n in subtrees(tree) if isinstance(n, Var)}
        everything = (node for tree in (subject, *neighbours, *self.stated) for node in subtrees(tree))
        self._nodes = dict.fromkeys(filter(self._is_in_scope, dict.fromkeys(everything)))
        # A variable that only a neighbour's sum binds must not come loose here, nor a step enter a claim about none.
        fixed = frozenset(v for x in context for v in variables(x))
        nearby = {v for tree in (subject, *neighbours) for v in variables(tree)}
        has_step = any(v.sort is Sort.NATURAL for v in set(variables(subject)) - fixed)
        self.variables = fixed | {v for v in nearby if has_step or v.sort is not Sort.NATURAL}

    def _is_in_scope(self, node: Node) -> bool:
        for named in free(node):
            key = symbol(named)
            if isinstance(named, Var) and self._sorts.get(key, named.sort) is not named.sort:
                return False
            needs_declaring = isinstance(named, Fn) or named.sort is Sort.REAL
            if needs_declaring and key not in self.declared and key not in self._own:
                return False
        return not isinstance(node, t.Opaque)

    @cached_property
    def occurrences(self) -> Counter[Node]:
        """The side that two links share is written once."""
        nodes = (node for tree in (self.subject, *self.neighbours, *self.stated) for node in subtrees(tree))
        return Counter({node.span or id(node): node for node in nodes}.values())

    def _having(self, kind: type[T], test: Callable[[T], bool] = lambda _: True) -> list[T]:
        return [node for node in self._nodes if isinstance(node, kind) and test(node)]

    @cached_property
    def scalars(self) -> list[Var]:
        return self._having(Var, lambda v: v.sort is Sort.REAL)[: tuning.MOST_SYMBOLS]

    @cached_property
    def naturals(self) -> list[Var]:
        return self._having(Var, lambda v: v.sort is Sort.NATURAL)[: tuning.MOST_SYMBOLS]

    @cached_property
    def counts(self) -> frozenset[Node]:
        """The letters that say how many terms the claim's own sums have."""
        return frozenset(x for big in subtrees(self.subject) if isinstance(big, t.Big) for x in free(big.high))

    @cached_property
    def brackets(self) -> list[t.Add | t.Sub]:
        """Sums of parameters that stand as a factor or a divisor, or at the head of one."""
        products: list[t.Mul | t.Div] = [*self._having(t.Mul), *self._having(t.Div)]
        operands = (x for whole in products for x in (whole.left, whole.right) if isinstance(x, t.Add | t.Sub))
        sums = (x for whole in operands for x in (whole, whole.left) if isinstance(x, t.Add | t.Sub))
        return _distinct(x for x in sums if is_about_parameters(x))[: tuning.MOST_BRACKETS]

    @cached_property
    def points(self) -> list[Var]:
        return self._having(Var, lambda v: v.sort is Sort.VECTOR)[: tuning.MOST_SYMBOLS]

    @cached_property
    def matrices(self) -> list[Var]:
        return self._having(Var, lambda v: v.sort is Sort.MATRIX)[: tuning.MOST_SYMBOLS]

    @cached_property
    def gradients(self) -> list[t.Grad]:
        return self._having(t.Grad)[: tuning.MOST_SYMBOLS]

    @cached_property
    def functions(self) -> list[Fn]:
        real = {n.fn for n in self._nodes if isinstance(n, t.Apply | t.Grad | t.Inf | t.Prox | h.Property)}
        return self._having(Fn, real.__contains__)[: tuning.MOST_SYMBOLS]

    @cached_property
    def conditions(self) -> list[t.Given]:
        """What an expectation may be given; empty if nothing is random."""
        seen = [expectation.given for expectation in self._having(t.Expect)]
        if not seen and not any(isinstance(x, h.Uniform | h.Random) for x in self.context):
            return []
        steps = [(t.Past(v),) for v in variables(self.subject) if v.sort is Sort.NATURAL]
        return list(dict.fromkeys([*seen, *steps, ()]))[:4]

    @cached_property
    def terms(self) -> list[Expr]:
        """Whole terms of sums and sides, without their signs."""
        found: list[Expr] = []
        for node in self._nodes:
            if isinstance(node, t.Add | t.Sub | t.Rel):
                found += [*terms(node.left), *terms(node.right)]
            elif isinstance(node, h.Definition):
                found += terms(node.value)
        return _distinct(term for term in found if not isinstance(term, t.Num) and not parts.is_natural(term))

    @cached_property
    def quantities(self) -> list[Expr]:
        """What a scalar term may be a multiple of."""
        rests = [parts.coefficient_and_rest(term)[1] for term in self.terms if not is_vector(term)]
        vectors = [s.node for s in sites(self.subject) if isinstance(s.node, Expr) and isinstance(s.parent, t.Inner)]
        squares = [t.Pow(t.Norm(parts.coefficient_and_rest(v)[1]), t.TWO) for v in vectors]
        return _distinct([*squares, *(rest for rest in rests if rest != t.ONE)])[: tuning.MOST_COEFFICIENTS]

    @cached_property
    def coefficients(self) -> list[Expr]:
        found = [parts.coefficient_and_rest(term)[0] for term in self.terms]
        found = [part for whole in found for part in (whole, parts.product(factors(whole)[:-1]))]
        return _distinct([t.ONE, t.Div(t.ONE, t.TWO), *found])[: tuning.MOST_COEFFICIENTS]

    @cached_property
    def textbook_terms(self) -> list[Expr]:
        """The linear and quadratic terms that go with two values of one function."""
        values = list(dict.fromkeys(node for node in subtrees(self.subject) if isinstance(node, t.Apply)))[:3]
        constants = [x.constant for x in self.stated if isinstance(x, h.Property) and x.constant]
        found: list[Expr] = []
        for a, b in permutations(values, 2):
            if a.fn == b.fn:
                step = t.Sub(a.arg, b.arg)
                found.append(t.Inner(t.Grad(b.fn, b.arg), step))
                found += [t.Mul(t.Div(constant, t.TWO), t.Pow(t.Norm(step), t.TWO)) for constant in constants]
        return _distinct(found)

    @cached_property
    def familiar(self) -> frozenset[int]:
        """Fingerprints of all that is written nearby."""
        own = relation(self.subject)
        trees: list[Node] = [*self.stated]
        for neighbour in self.neighbours:
            rel = relation(neighbour)
            # A side that two links share is written only once.
            sides = [side for side in (rel.left, rel.right) if not _is_side_of(side, own)] if rel else [neighbour]
            trees += sides
        return frozenset(up_to_sign(node) for tree in trees for node in subtrees(tree) if isinstance(node, Expr))


def _is_side_of(side: Expr, rel: t.Rel | None) -> bool:
    return rel is not None and any(side == own and side.span == own.span for own in (rel.left, rel.right))


def _distinct(exprs: Iterable[E]) -> list[E]:
    found: dict[int, E] = {}
    for expr in exprs:
        found.setdefault(fingerprint(expr), expr)
    return list(found.values())
