"""The hypotheses and premises of one goal, sorted by what they are about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Assumption, Context, Definition, Hypothesis, unguarded
from plsgd_sym.terms.lazy import kept, lazy
from plsgd_sym.terms.tree import Expr, N, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, is_abbreviation, is_scalar, kinds, symbol, symbols, written_out

_WORDS = t.Mul | t.Operation | t.Inner


@dataclass(frozen=True)
class Equation:
    """One that a normal form can apply from left to right: a definition, or an assumed equality."""

    source: Hypothesis
    target: Expr
    value: Expr
    # The source has the target on its right.
    is_turned: bool = False

    @property
    def running(self) -> int:
        """Which index a recurrence counts by: the inner step of a method with two loops is not the first."""
        if not isinstance(target := self.target, Var):
            return 0
        earlier = (x for x in free(self.value) if symbol(x) == symbol(target) and x.index[0] == target.index[0])
        return min((n for x in earlier for n, i in enumerate(x.index) if i != target.index[n]), default=0)


class Scope:
    def __init__(self, hypotheses: Context, premises: Sequence[Assumption] = ()) -> None:
        """`premises` are earlier lines, the most relevant first."""
        self.hypotheses = tuple(dict.fromkeys(hypotheses))
        self.premises = {x: rank for rank, x in enumerate(dict.fromkeys(premises)) if x not in self.hypotheses}
        self.context = (*self.hypotheses, *self.premises)
        self.symbols = frozenset[Symbol]().union(*map(symbols, self.context))
        self._stating: dict[tuple[type[Prop], Symbol], list[Hypothesis]] = defaultdict(list)
        for x in self.context:
            if about := _subject(x):
                self._stating[about].append(x)
        # What the search has taken the length of, where a matrix acts: multiplied out, its square shows no sign.
        self.images: dict[Expr, None] = {}
        self._expansions: dict[t.Node, t.Node] = {}
        self._reach: dict[Symbol, frozenset[Symbol]] = {}

    def stating(self, kind: type[Prop], named: Var | t.Fn) -> Sequence[Hypothesis]:
        """Those that conclude in a statement of this kind about this symbol."""
        return self._stating.get((kind, symbol(named)), ())

    @lazy
    def relations(self) -> list[Hypothesis]:
        """The hypotheses that conclude in a relation or a membership."""
        return [x for x in self.hypotheses if isinstance(conclusion(x), Rel | t.Member)]

    @lazy
    def saying(self) -> dict[Prop, Hypothesis]:
        return {x.says: x for x in self.context if x.says and not x.forall}

    @lazy
    def numbers(self) -> frozenset[Symbol]:
        return frozenset(symbol(x) for stated in self.context for x in free(stated) if is_scalar(x) and not x.index)

    @lazy
    def minimizers(self) -> list[h.Minimizer]:
        return [x for x in self.hypotheses if isinstance(x, h.Minimizer)]

    @lazy
    def properties(self) -> list[h.Property]:
        return [x for x in self.hypotheses if isinstance(x, h.Property)]

    @lazy
    def abbreviations(self) -> dict[Symbol, Definition]:
        """Definitions that hold at every index and are not recursive. Each stands after those that it mentions."""
        found: dict[Symbol, Definition] = {}
        for name, equations in self.equations.items():
            first, *others = [x for x in equations if not isinstance(x.target, _WORDS)] or equations
            source = first.source
            if isinstance(source, Definition) and not others and is_abbreviation(source) and _is_total(source):
                is_circular = name in self.reach(symbols(source.value))
                if not is_circular and (isinstance(source.target, Var) or _is_mere_shorthand(source, self.context)):
                    found[name] = source
        return dict(sorted(found.items(), key=lambda item: len(self.reach([item[0]]))))

    def expand(self, node: N) -> N:
        """With the abbreviations written out."""
        if self.abbreviations.keys().isdisjoint(symbols(node)):
            return node
        if node not in self._expansions:
            expansion = node
            for definition in reversed(self.abbreviations.values()):
                expansion = written_out(expansion, definition)
            self._expansions[node] = expansion
        return self._expansions[node]  # type: ignore[return-value]

    def reach(self, names: Iterable[Symbol]) -> frozenset[Symbol]:
        """These symbols, and all that unfolding them can bring in."""
        for name in (names := list(names)):
            if name not in self._reach:
                found, pending = {name}, [name]
                while pending:
                    values = (equation.value for equation in self.equations.get(pending.pop(), ()))
                    pending += (new := frozenset[Symbol]().union(*map(symbols, values)) - found)
                    found |= new
                self._reach[name] = frozenset(found)
        return frozenset[Symbol]().union(*(self._reach[name] for name in names))

    @lazy
    def equations(self) -> dict[Symbol, list[Equation]]:
        return _rewriting(self.hypotheses, {})

    @lazy
    def means(self) -> dict[Symbol, list[Equation]]:
        """Equations for the expectation of one term, as that an estimate is unbiased."""
        found: dict[Symbol, list[Equation]] = defaultdict(list)
        for stated in self.context:
            match conclusion(stated):
                case Rel("=", t.Expect(Var() | t.MapApply() | t.Grad() as term) as mean, value) if named := head(term):
                    found[symbol(named)] += [Equation(stated, mean, value)] * (t.Expect not in kinds(value))
        return found

    @lazy
    def totals(self) -> dict[Symbol, list[tuple[Hypothesis, t.Big]]]:
        """Equations that give a number for the sum of a row or a column of weights."""
        found: dict[Symbol, list[tuple[Hypothesis, t.Big]]] = defaultdict(list)
        for stated in self.hypotheses:
            match conclusion(stated):
                case Rel("=", t.Big("sum", body=Var(index=(_, _)) as weight) as total, t.Num()):
                    found[symbol(weight)].append((stated, total))
        return found

    @lazy
    def equations_with_premises(self) -> dict[Symbol, list[Equation]]:
        """An earlier line goes before a definition: it is what the author works with."""
        found = _rewriting(self.premises, self.equations)
        return {name: [*found.get(name, ()), *self.equations.get(name, ())] for name in (*found, *self.equations)}


@kept
def conclusion(hypothesis: Hypothesis) -> Prop | None:
    return hypothesis.says and unguarded(hypothesis.says)[1]


@kept
def _subject(hypothesis: Hypothesis) -> tuple[type[Prop], Symbol] | None:
    match said := conclusion(hypothesis):
        case t.InClass(named) | t.Minimizes(_, named) | t.Supports(_, named) | t.Drawn(named):
            return type(said), symbol(named)
        case t.Known(Var() | t.Fn() as named) | t.Independent(_, Var() as named):
            return type(said), symbol(named)
    return None


def _is_total(definition: Definition) -> bool:
    """`d_k = x_k − x_{k−1}` says nothing at 0."""
    indices = (i for term in free(definition.value) for i in term.index if free(i) & set(definition.forall))
    return all(i.sort is not Sort.REAL or isinstance(i, Var) for i in indices)


def _is_mere_shorthand(definition: Definition, context: Context) -> bool:
    """A function of several arguments, or of a number, that nothing else is stated of."""
    target, name = definition.target, symbol(definition.named)
    is_shorthand = not isinstance(target, Var) and (target.fn.separators or target.arg.sort in t.SCALARS)
    return bool(is_shorthand) and not any(
        (about := _subject(x)) and about[1] == name and not x.implicit for x in context
    )


def head(target: Expr) -> Var | t.Fn | None:
    """The symbol under which equations for a term are filed."""
    match target:
        case Var():
            return target
        case t.Apply() | t.MapApply() | t.Grad():
            return target.fn
        case t.Operation("transpose", (matrix,)) | t.Inner(Var() as matrix, Var()):
            return head(matrix)
        case t.Mul(left, right) if left.sort is Sort.MATRIX and not isinstance(left, t.Mul) and head(right):
            return None if isinstance(right, t.Mul) else head(left)
    return None


@kept
def _oriented(source: Hypothesis) -> Equation | None:
    if isinstance(source, Definition):
        return Equation(source, source.target, source.value)
    said = conclusion(source)
    if not isinstance(said, Rel) or said.op != "=":
        return None
    options = [Equation(source, said.left, said.right)]
    if said.left.sort is Sort.MATRIX and isinstance(said.left, Var):
        # `A = Aᵀ` and `J = JW` shorten a word from right to left.
        options.insert(0, Equation(source, said.right, said.left, is_turned=True))
        options = options[not (head(said.right) and said.left in free(said.right)) :]
    target = options[0].target
    is_plain = isinstance(target, Var) and target not in source.forall
    is_word = isinstance(target, _WORDS) and head(target) and all(x.sort is Sort.NATURAL for x in source.forall)
    return options[0] if is_plain or is_word else None


def _rewriting(sources: Iterable[Hypothesis], known: dict[Symbol, list[Equation]]) -> dict[Symbol, list[Equation]]:
    found: dict[Symbol, list[Equation]] = {}

    def brings_back(named: Var | t.Fn, value: Expr, depth: int = 0) -> bool:
        """As an implicit step does."""
        others = (
            x
            for term in free(value)
            for table in (found, known)
            for x in table.get(symbol(term), ())
            if x.target == term or head(x.target) == term
        )
        return (
            named in free(value)
            or depth > len(found) + len(known)
            or any(brings_back(named, x.value, depth + 1) for x in others if not isinstance(x.target, _WORDS))
        )

    for source in sources:
        if not (equation := _oriented(source)) or not (named := head(equation.target)):
            continue
        if isinstance(equation.target, _WORDS) or not brings_back(named, equation.value):
            found.setdefault(symbol(named), []).append(equation)
    return found
