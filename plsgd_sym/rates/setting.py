"""What a context says about its parameters: the scalars that stay the same on every run."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from plsgd_sym.rates.algebra import is_arithmetic
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.tree import Expr, N, Node, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, is_vector, map_children, substitute, subtrees, symbol, symbols

# Abbreviations that refer to each other can grow exponentially; longer ones stay folded.
LONGEST_UNFOLDING = 20_000


@lru_cache(maxsize=256)
def _setting(context: Context, _places: tuple[object, ...]) -> "Setting":
    return Setting(context)


def setting_of(context: Context) -> "Setting":
    # Hypotheses are equal wherever they stand, but a setting hands out its own, with their places.
    return _setting(context, tuple(hypothesis.span for hypothesis in context))


def relation_of(hypothesis: Hypothesis) -> Rel:
    """What a condition or a definition says."""
    if isinstance(hypothesis, h.Definition):
        return Rel("=", hypothesis.target, hypothesis.value)
    assert isinstance(hypothesis, h.Assumption) and isinstance(hypothesis.statement, Rel)
    return hypothesis.statement


def is_only_a_sign(relation: Rel) -> bool:
    """`γ > 0`, as opposed to a limit such as `γ ≤ 1/L`."""
    sides = ordered(relation)
    return sides is not None and sides[0] == t.ZERO and isinstance(sides[1], Var)


class Setting:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.definitions: dict[Symbol, list[h.Definition]] = {}
        for known in context:
            if isinstance(known, h.Definition) and isinstance(known.target, Var):
                self.definitions.setdefault(symbol(known.target), []).append(known)
        self.random = {symbol(x.draw) for x in context if isinstance(x, h.Uniform)}
        self.random |= {symbol(x.symbol) for x in context if isinstance(x, h.Random)}

    @cached_property
    def abbreviations(self) -> dict[Symbol, tuple[tuple[Var, ...], Expr]]:
        """Symbols that one formula gives outright, not by a recurrence: their indices, and that formula."""
        found = {}
        for name, [definition, *others] in self.definitions.items():
            assert isinstance(definition.target, Var)
            indices = tuple(var for var in definition.target.index if isinstance(var, Var) and var in definition.forall)
            if not others and indices == definition.target.index and name not in symbols(definition.value):
                found[name] = indices, definition.value
        return found

    def unfolded(self, node: N, keep: frozenset[Symbol] = frozenset()) -> N:
        """With its abbreviations written out, except those in `keep`."""
        if isinstance(node, Var) and (name := symbol(node)) in self.abbreviations and name not in keep:
            indices, formula = self.abbreviations[name]
            value = self.unfolded(substitute(formula, dict(zip(indices, node.index, strict=True))), keep | {name})
            return value if len(value.key) <= LONGEST_UNFOLDING else node  # type: ignore[return-value]
        return map_children(node, lambda child: self.unfolded(child, keep))

    def is_fixed(self, node: Node, _within: frozenset[Symbol] = frozenset()) -> bool:
        """Whether it is arithmetic in parameters, indices and schedules such as `γ_k`."""
        if not isinstance(node, Var):
            is_formula = is_arithmetic(node) or isinstance(node, Rel)
            return is_formula and all(self.is_fixed(child, _within) for child in children(node))
        name = symbol(node)
        if node.sort is Sort.VECTOR or name in self.random:
            return False
        if not node.index or name in _within:
            return True
        if name in self.definitions:
            return all(self.is_fixed(definition.value, _within | {name}) for definition in self.definitions[name])
        return any(name in symbols(update.value) for update in self._updates)

    @cached_property
    def conditions(self) -> tuple[h.Assumption, ...]:
        stated = (x for x in self.context if isinstance(x, h.Assumption) and isinstance(x.statement, Rel))
        return tuple(x for x in stated if self.is_fixed(x.statement))

    @cached_property
    def formulas(self) -> tuple[h.Definition, ...]:
        """The definitions of parameters by other parameters, such as `κ = L/μ`."""
        defined = (self.definitions[name][0] for name in self.abbreviations)
        return tuple(definition for definition in defined if self.is_fixed(relation_of(definition)))

    @cached_property
    def class_constants(self) -> tuple[h.Property, ...]:
        classes = (x for x in self.context if isinstance(x, h.Property))
        return tuple(x for x in classes if x.constant and free(x.constant) and self.is_fixed(x.constant))

    @cached_property
    def parameters(self) -> tuple[Var, ...]:
        found: dict[Symbol, Var] = {}
        for known in self.context:
            occurring = free(known)
            for var in subtrees(known):
                if isinstance(var, Var) and var in occurring and self.is_fixed(var):
                    found.setdefault(symbol(var), var)
        return tuple(found.values())

    @cached_property
    def step_size(self) -> Var | None:
        """The parameter that scales a direction in an update, by preference a gradient."""
        constants = frozenset().union(*(symbols(x.constant) for x in self.class_constants if x.constant))
        doubts: dict[Var, tuple[bool, bool]] = {}
        for scalar, vector in self._scalings():
            for var in subtrees(scalar):
                if (
                    isinstance(var, Var)
                    and var.sort is Sort.REAL
                    and self.is_fixed(var)
                    and symbol(var) not in constants
                ):
                    doubt = not self._is_direction(vector), scalar != var
                    # A weight that the method computes, as in a momentum term, is not for the user to choose.
                    if not all(doubt) and not (any(doubt) and symbol(var) in self.definitions):
                        doubts[var] = min(doubt, doubts.get(var, doubt))
        return min(doubts, key=doubts.__getitem__, default=None)

    @cached_property
    def _updates(self) -> list[h.Definition]:
        return [x for definitions in self.definitions.values() for x in definitions if is_vector(x.target)]

    def _scalings(self) -> Iterator[tuple[Expr, Expr]]:
        for node in (node for update in self._updates for node in subtrees(update.value)):
            if isinstance(node, t.Mul) and is_vector(node.right):
                yield node.left, node.right
            elif isinstance(node, t.Prox):
                yield node.step, node

    def _is_direction(self, vector: Expr) -> bool:
        oracles = self.random | {symbol(x.vector) for x in self.context if isinstance(x, h.Subgradient)}
        vector = self.unfolded(vector)
        is_computed = any(isinstance(node, t.Grad | t.MapApply | t.Prox) for node in subtrees(vector))
        is_computed |= any(isinstance(x, Var) and x.sort is t.Sort.MATRIX for x in free(vector))
        return is_computed or bool(oracles & symbols(vector))
