"""What the parser may know about symbols: what directives say, and how the rest of the document uses them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum

from plsgd_sym.notation.places import Places
from plsgd_sym.notation.tokens import Scripted
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import is_bold
from plsgd_sym.terms.tree import Expr, IndexStyle, Sort
from plsgd_sym.terms.walk import Symbol, symbol
from plsgd_sym.theory.coordinates import BASIS

# A sort in which naturals count as reals, or None if it is not known.
Shape = Sort | None
SHAPES = {sort: sort for sort in Sort} | {Sort.NATURAL: Sort.REAL}


class Role(Enum):
    NATURAL = "a natural number"
    REAL = "a real"
    VECTOR = "a vector"
    MATRIX = "a linear map"
    FUNCTION = "a function"
    MAP = "a map"
    MATRIX_MAP = "a map to matrices"
    SET = "a set"

    @property
    def shape(self) -> Sort:
        """Of the symbol, or of its values."""
        return _ARRAYS.get(self, Sort.REAL)


_ARRAYS = {Role.VECTOR: Sort.VECTOR, Role.MAP: Sort.VECTOR, Role.MATRIX: Sort.MATRIX, Role.MATRIX_MAP: Sort.MATRIX}
SORTS = {Role.NATURAL: Sort.NATURAL, Role.REAL: Sort.REAL, Role.VECTOR: Sort.VECTOR, Role.MATRIX: Sort.MATRIX}
ROLES = {sort: role for role, sort in SORTS.items()}
CALLABLE = (Role.FUNCTION, Role.MAP, Role.MATRIX_MAP)
CALLED_ROLES = {role.shape: role for role in CALLABLE}


def key_of(term: t.Uninterpreted) -> Symbol:
    """Terms that are written alike have one sort, as if they were one symbol."""
    return term.template, -1


def product_shape(left: Shape, right: Shape) -> Shape:
    if left is Sort.VECTOR or right is Sort.VECTOR:
        return None if left in t.ARRAYS and right in t.ARRAYS and left is not Sort.MATRIX else Sort.VECTOR
    if right is Sort.MATRIX:
        return right
    return left if right is Sort.REAL else None


@dataclass
class Usage:
    """Habits of the whole document. They settle what is otherwise open, and never make a formula wrong."""

    # Under a gradient, an infimum or a prox.
    functions: set[Symbol] = field(default_factory=set)
    # Before a bracket with one symbol in it.
    called: set[Symbol] = field(default_factory=set)
    # In arithmetic with no bracket after it.
    bare: set[Symbol] = field(default_factory=set)
    vectors: set[Symbol] = field(default_factory=set)
    scalars: set[Symbol] = field(default_factory=set)
    # Said to be in R, and so of either sign.
    any_real: set[Symbol] = field(default_factory=set)
    # Capitals with two lower indices that count no steps, as `W_{ij}` beside a matrix W.
    entries: set[Symbol] = field(default_factory=set)
    # Bold letters that the document also puts under a norm: these are vectors wherever they stand.
    bold: set[Symbol] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    # The templates of uninterpreted terms that may be matrices.
    matrix_terms: set[str] = field(default_factory=set)
    # Capitals that are read as vectors, whatever the text calls them.
    flattened: set[str] = field(default_factory=set)
    # Names whose superscript is an index.
    raised: set[str] = field(default_factory=set)
    # Letters that count steps, as in `x_{k+1}`.
    steps: set[str] = field(default_factory=set)
    # Those of them that count within a round.
    inner_steps: set[str] = field(default_factory=set)
    # For a sequence with several indices: where it has such a letter, unless that is first.
    step_at: dict[Symbol, int] = field(default_factory=dict)
    # Letters that stand in a subscript, and those that are the whole of one.
    indices: set[Symbol] = field(default_factory=set)
    lone_indices: set[str] = field(default_factory=set)
    # Those of them that only tell one constant from another.
    labels: set[str] = field(default_factory=set)
    # Letters that only ever stand as a whole superscript. Above a point, they tell one from another.
    upper_labels: set[str] = field(default_factory=set)
    # The letters that have another above them somewhere, other than the T of a transpose.
    below_a_letter: set[str] = field(default_factory=set)
    # For each function, the sequences that it is applied to; and those functions written `∇f_k` with no argument.
    arguments: dict[str, Counter[tuple[str, IndexStyle]]] = field(default_factory=dict)
    abbreviated: set[str] = field(default_factory=set)
    # Letters that act on what follows them, as in `V[X]` and `Δa_k = …`.
    operators: set[str] = field(default_factory=set)
    plain_expectation: bool = False
    # The letters of `R^d`, with how often each occurs.
    dimensions: Counter[str] = field(default_factory=Counter)
    # The capitals that words call nonlinear, monotone or nonexpansive operators.
    nonlinear: set[Symbol] = field(default_factory=set)
    # Letters that have a letter in a subscript somewhere. To any other, `C_1` is a name of its own.
    indexed: set[str] = field(default_factory=set)
    # For a letter that is summed over: the sum sign with its commonest limits.
    ranges: dict[str, Scripted] = field(default_factory=dict)
    # For an index: one letter that stands for all which index the same sequences, and so have as many values.
    counts: dict[str, str] = field(default_factory=dict)
    # Functions of one real number.
    of_reals: set[Symbol] = field(default_factory=set)
    # Letters that pick a function or stand as its sample, as in `f_{i_k}` and `F(x; ξ)`.
    samples: set[Symbol] = field(default_factory=set)
    # Letters that something is a member of, or is projected onto.
    sets: set[Symbol] = field(default_factory=set)
    # Those of them over which something is minimised.
    feasible: set[Symbol] = field(default_factory=set)
    # For a function: the sentences that pose a problem with it, each with whether that is just to minimise it.
    problems: dict[str, dict[int, bool]] = field(default_factory=dict)
    # The functions whose optimum is that of another problem: a maximum, a sum, or one with constraints.
    not_minimised: set[str] = field(default_factory=set)
    # Sets that the words call convex.
    convex_sets: set[Symbol] = field(default_factory=set)
    # Those that the words take from their usual meaning: an `f^*` that is no infimum, an I that is no identity.
    redefined: set[Symbol] = field(default_factory=set)
    # "row" or "column", where the text says that a matrix has that rank in full.
    full_ranks: set[str] = field(default_factory=set)
    maps: set[Symbol] = field(default_factory=set)
    # Sets of points that a formula defines: that formula's places, the name, and the right side.
    regions: dict[Symbol, tuple[Places, Scripted, list[Scripted]]] = field(default_factory=dict)
    # Draws that are written without their step, as in "pick i at random".
    drawn_each_step: set[Symbol] = field(default_factory=set)
    # Sequences whose first term is drawn at random, with the index of that term.
    random_starts: dict[Symbol, int] = field(default_factory=dict)
    # Sets that a sum runs over, each with the letter that the sum is divided by; and those that are independent draws.
    summed_over: dict[str, str] = field(default_factory=dict)
    batches: dict[str, str] = field(default_factory=dict)
    # Maps whose value at a fixed point is averaged, each with how many indices tell one from another.
    random_maps: dict[str, int] = field(default_factory=dict)
    # How many steps ahead of its draw the argument of such a map is.
    map_leads: dict[str, int] = field(default_factory=dict)
    speaks_of_independence: bool = False
    draws_without_replacement: bool = False
    # Random maps of which a directive says that each worker has its own draw.
    drawn_apart: set[str] = field(default_factory=set)
    # The letters that are bounded as no count is, and the suprema, of which only that they bound is stated.
    magnitudes: set[str] = field(default_factory=set)
    suprema: set[Symbol] = field(default_factory=set)
    # What the sorts of all formulas, taken together, show.
    shapes: dict[Symbol, Sort] = field(default_factory=dict)
    naturals: set[Symbol] = field(default_factory=set)
    # For a letter that an expectation draws, or "" or "," where one or several only name a law: the first such law.
    laws: dict[str, str] = field(default_factory=dict)
    # The letters with a subscript that an expectation is taken over.
    averaged_in_steps: set[str] = field(default_factory=set)
    # The calligraphic letters that an expectation is given at a step.
    fields: Counter[str] = field(default_factory=Counter)
    # The coins of "with probability p": for each, its p and the term that it defines.
    coins: dict[str, tuple[object, Symbol | None]] = field(default_factory=dict)
    # 1 if the text's F_k has the draw of step k in it.
    filtration_lead: int = 0
    # It defines E_k as the expectation given that F_k.
    has_means_of_fields: bool = False

    @property
    def iterates(self) -> set[str]:
        """The sequences that a function is applied to."""
        return {name for taken in self.arguments.values() for name, _ in taken}


@dataclass
class Vocabulary:
    usage: Usage
    roles: dict[Symbol, Role] = field(default_factory=dict)
    # Symbols whose role a directive states in words, so that no use can change it.
    declared: set[Symbol] = field(default_factory=set)
    # What directives use as a variable, or call, even if they do not show its sort.
    variables: set[Symbol] = field(default_factory=set)
    callables: set[Symbol] = field(default_factory=set)
    # The shape of a function's first argument, where that is no vector.
    parameters: dict[Symbol, Sort] = field(default_factory=dict)
    styles: dict[Symbol, IndexStyle] = field(default_factory=dict)
    draws: set[Symbol] = field(default_factory=set)
    # The shapes that earlier formulas showed.
    shown: dict[Symbol, Sort] = field(default_factory=dict)
    # The text has said that plain bars are any norm.
    has_general_norm: bool = False
    # The letter of the standard basis.
    basis: str = BASIS
    # No directive pins the sorts down, so `x²` and `xy` of points are read as in one dimension.
    is_loose: bool = False

    def copy(self) -> "Vocabulary":
        own = ("roles", "declared", "variables", "callables", "parameters", "styles", "draws")
        return replace(self, **{name: getattr(self, name).copy() for name in own})

    def is_function(self, named: Symbol) -> bool:
        role = self.roles.get(named)
        return role in CALLABLE if role else named in self.usage.functions

    def is_a_count(self, letter: str) -> bool:
        """It is declared so, or sums run up to it."""
        limits = ([x.value for x in total.sup or ()] for total in self.usage.ranges.values())
        return ((letter, 0) in self.declared and self.roles.get((letter, 0)) is Role.NATURAL) or [letter] in limits

    def takes(self, function: Symbol) -> Shape:
        if (
            function not in self.parameters
            and (function[0].rstrip("'"), function[1]) in self.usage.of_reals - self.usage.functions
        ):
            return Sort.REAL
        return self.parameters.get(function) or (Sort.VECTOR if self.is_function(function) else None)

    def leans(self, named: Symbol) -> Shape:
        """The best guess at a symbol's shape, if there is any evidence."""
        if role := self.roles.get(named):
            return role.shape
        if named in self.usage.entries:
            return Sort.REAL
        if named[0] in self.usage.matrix_terms:
            return Sort.MATRIX
        if named in self.usage.shapes:
            return self.usage.shapes[named]
        if named in self.shown:
            # One formula about a real x says little in a document whose x is a vector.
            return None if self.shown[named] is Sort.REAL and named in self.usage.vectors else self.shown[named]
        if named in self.usage.vectors or named in self.usage.maps or is_bold(named[0]):
            return Sort.VECTOR
        return Sort.REAL if named in self.usage.scalars or named in self.usage.functions else None

    def looks(self, expr: Expr) -> Shape:
        """The same guess for an expression whose sorts are not yet settled."""
        match expr:
            case t.Var(sort=Sort.REAL):
                return self.leans(symbol(expr))
            case t.Add(left, right) | t.Sub(left, right) | t.Cases(_, left, right):
                shapes = self.looks(right), self.looks(left)
                return Sort.MATRIX if Sort.MATRIX in shapes else shapes[0] or shapes[1]
            case t.Mul():
                sides = self.looks(expr.left), self.looks(expr.right)
                return Sort.VECTOR if Sort.VECTOR in sides else product_shape(*sides)
            case t.Div(inner) | t.Neg(inner) | t.Expect(inner) | t.Big("sum", body=inner):
                return self.looks(inner)
            case t.Pow():
                return Sort.MATRIX if self.looks(expr.base) is Sort.MATRIX else Sort.REAL
            case t.Apply():
                return self.leans(symbol(expr.fn))
            case t.Uninterpreted(sort=Sort.REAL):
                return self.leans(key_of(expr))
            case t.Opaque():
                return None
        return SHAPES[expr.sort]
