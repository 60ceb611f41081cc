"""What the formulas of a whole document show about its symbols."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.notation.vocabulary import Usage, Vocabulary
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_optimum, is_update_rule
from plsgd_sym.terms.hypotheses import Definition, Hypothesis, Minimizer
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Expr, Fn, N, Node, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, kinds, map_children, shifted, subtrees, symbol, symbols


class Census:
    def __init__(self, readings: Sequence[SentenceReading], stated: Sequence[Supposition]) -> None:
        self._trees = [
            [tree for x in reading.spots.values() for claim in x.claims.values() for tree in claim.readings[:1]]
            for reading in readings
        ]
        # One term of each symbol, with a letter for each index where there is such a term.
        self.terms: dict[Symbol, Var | Fn] = {}
        self.first: dict[Symbol, tuple[int, Span | None]] = {}
        # For a point: the functions that are taken at it.
        self.taken_at: dict[Symbol, Counter[Fn]] = defaultdict(Counter)
        # Sequences that pick a function or are its sample, with that function.
        self.samples: dict[Symbol, Fn] = {}
        # Those that pick a member of a family of points, as the clients of a round do.
        self.pickers: set[Symbol] = set()
        self.ranges: dict[Symbol, tuple[Expr, Expr]] = {}
        self.starts: dict[Symbol, set[int]] = defaultdict(set)
        self.projected_onto: dict[Fn, None] = {}
        self.inverted: set[Symbol] = set()
        self.proximal: set[Fn] = set()
        self.maps: set[Symbol] = set()
        self.kinds: set[type[Node]] = set()
        # The functions that stand in a sentence with that word.
        called = (x for x in readings if "jacobian" in x.passage.sentence.text)
        self.jacobians = {fn for x in called for y in x.spots.values() for fn in y.functions}
        self.vocabulary = next((x.scope.vocabulary for y in readings for x in y.spots.values()), Vocabulary(Usage()))
        self.trees = [tree for trees in self._trees for tree in trees]
        definitions = (x.hypothesis for x in stated if isinstance(x.hypothesis, Definition))
        self.defined = {symbol(x.named) for x in definitions if x.forall or not x.named.index}
        self.defined |= {symbol(x.point) for x in found(Minimizer, *(x.hypothesis for x in stated)) if x.forall}
        self._sums = [x for x in stated if _adds_functions(x.hypothesis)]
        self._rules = [x for x in stated if is_update_rule(x.hypothesis)]
        for number, trees in enumerate(self._trees):
            for node in (node for tree in trees for node in subtrees(tree)):
                self._note(node, number)
        for x in stated:
            for node in found(Fn, x.hypothesis):
                if not isinstance(self.terms.get(symbol(node)), Fn):
                    self.terms[symbol(node)] = _at_letters(node)
                self.first.setdefault(symbol(node), (x.passage.number, x.hypothesis.span))
            for term in (y for y in found(Var, x.hypothesis) if y.index and isinstance(y.index[0], t.Num)):
                self._note(term, x.passage.number)

    def _note(self, node: Node, number: int) -> None:
        self.kinds.add(type(node))
        match node:
            case Var() | Fn():
                self.first.setdefault(key := symbol(node), (number, node.span))
                if key not in self.terms or not _has_letters(self.terms[key]):
                    self.terms[key] = _at_letters(node)
                if node.index and isinstance(node.index[0], t.Num):
                    self.starts[key].add(int(node.index[0].value))
                for index in node.index if isinstance(node, Fn) else ():
                    if isinstance(index, Var) and index.index and index_letters(index) and self._is_sample(index):
                        self.samples.setdefault(symbol(index), node)  # type: ignore[arg-type]
                draws = (x for x in node.index if isinstance(x, Var) and x.index and index_letters(x))
                self.pickers.update(symbol(x) for x in draws if x.sort is Sort.NATURAL)
            case t.Apply(fn, Var() as point) | t.Grad(fn, Var() as point):
                self.taken_at[symbol(point)][fn] += 1 + 2 * (isinstance(node, t.Apply) and is_optimum(point))
            case t.MapApply():
                self.maps.add(symbol(node.fn))
            case t.Prox() if not node.fn.index:
                self.proximal.add(replace(node.fn, span=None))
            case t.Pow(Var(sort=Sort.MATRIX) as matrix, t.Neg(t.ONE)):
                self.inverted.add(symbol(matrix))
            case t.Proj():
                self.projected_onto[node.onto] = None
            case t.Big("sum", var, low, high, body):
                self.ranges.setdefault(symbol(var), (low, high))
                for member in (x for x in free(body) if isinstance(x, Fn) and x.index == (var,)):
                    self.ranges.setdefault(symbol(member), (low, high))

    def _is_sample(self, argument: Var) -> bool:
        """Unlike the second point of a divergence."""
        return argument.sort is Sort.NATURAL or symbol(argument) not in self.vocabulary.usage.vectors

    def sum_of(self, fn: Fn, sentence: int, present: Collection[Symbol] = ()) -> Fn | None:
        """A sum with this function in it, or this one if it is a sum: one that is defined by then, or is at hand."""
        defined = ((x.hypothesis, x.passage.number) for x in self._sums if isinstance(x.hypothesis, Definition))
        sums = [x for x, at in defined if at <= sentence + tuning.SENTENCES_AHEAD or symbol(x.named) in present]
        wholes = (x.named for x in sums if fn in free(x.value)), (x.named for x in sums if x.named == fn)
        return next((x for own in wholes for x in own if isinstance(x, Fn)), None)

    def as_called(self, fn: Fn) -> Fn:
        """With its sample, if no formula has it without one."""
        sampled = self.terms.get((fn.name, len(fn.index) + 1)) if symbol(fn) not in self.terms else None
        return sampled if isinstance(sampled, Fn) and sampled.separators else fn

    def is_new(self, var: Var, reading: SentenceReading) -> bool:
        """No earlier relation has it."""
        return self.first.get(symbol(var), (reading.passage.number,))[0] >= reading.passage.number

    def iterate_for(self, direction: Var) -> Var | None:
        """The term, at the same index, of the sequence at which functions are mostly taken."""
        alike = (key for key in self.taken_at if key[1] == len(direction.index) and key != symbol(direction))
        key = max(alike, key=lambda key: self.taken_at[key].total(), default=None)
        term = self.terms.get(key) if key else None
        return replace(term, index=direction.index) if isinstance(term, Var) and term.sort is Sort.VECTOR else None

    def step_size_before(self, reading: SentenceReading) -> Var | None:
        """The one parameter of the latest update rule."""
        rules = [x.hypothesis for x in self._rules if x.passage.number <= reading.passage.number + 1]
        reals = [x for x in free(rules[-1]) if isinstance(x, Var) and x.sort is Sort.REAL] if rules else []
        return reals[0] if len(reals) == 1 and not reals[0].index else None

    def as_in_claims(self, node: N) -> N:
        """A draft, with the sorts that its symbols have in the claims."""
        node = map_children(node, self.as_in_claims)
        known = self.terms.get(symbol(node)) if isinstance(node, Var) and node.sort is Sort.REAL else None
        return replace(node, sort=known.sort) if isinstance(known, Var) else node  # type: ignore[call-arg]

    @cached_property
    def starting_at_one(self) -> set[Symbol]:
        """Iterates whose first term is numbered 1. No rule gives that one."""
        from_zero = (big.body for big in found(t.Big, *self.trees) if big.low == t.ZERO)
        numbered = {
            key for key, starts in self.starts.items() if min(starts, default=0) == 1 and self.taken_at.get(key)
        }
        return numbered.difference(*map(symbols, from_zero))

    def resorted(self, count: Expr) -> Expr:
        """With its letters as naturals."""
        return replace(count, sort=Sort.NATURAL) if isinstance(count, Var) else map_children(count, self.resorted)

    def functions_in(self, reading: SentenceReading) -> list[Fn]:
        return _commonest(self._trees[reading.passage.number])

    def _near(self, reading: SentenceReading) -> list[Fn]:
        number = reading.passage.number
        return _commonest(
            [tree for trees in self._trees[max(number - 2, 0) : number + tuning.SENTENCES_AHEAD] for tree in trees]
        )

    def objectives_near(self, reading: SentenceReading) -> list[Fn]:
        return sorted(self._near(reading), key=lambda fn: bool(fn.index))

    def families_near(self, reading: SentenceReading) -> list[Fn]:
        return [fn for fn in self._near(reading) if fn.index]


def _adds_functions(stated: Hypothesis) -> bool:
    if not isinstance(stated, Definition) or not isinstance(stated.target, t.Apply) or stated.named.index:
        return False
    calls = list(found(t.Apply, stated.value))
    is_pointwise = bool(calls) and all(x.arg == stated.target.arg for x in calls)
    return isinstance(stated.value, t.Add) and is_pointwise and t.Grad not in kinds(stated.value)


def _commonest(trees: Sequence[Node]) -> list[Fn]:
    calls = (x.fn for tree in trees for x in subtrees(tree) if isinstance(x, t.Apply | t.Grad))
    return [fn for fn, _ in Counter(calls).most_common()]


def _has_letters(term: Var | Fn) -> bool:
    return len(set(term.index)) == len(term.index) and all(isinstance(x, Var) and not x.index for x in term.index)


def _at_letters(term: Var | Fn) -> Var | Fn:
    """`g_{k+1}` as `g_k`."""
    forms = [(shifted(x), x) for x in term.index]
    return replace(term, index=tuple(form[0] if form and form[0] else x for form, x in forms), span=None)


def letters_of(term: Var | Fn) -> tuple[Var, ...] | None:
    """Its indices, if they are distinct letters."""
    letters = tuple(x for x in term.index if isinstance(x, Var) and x.sort is Sort.NATURAL)
    return letters if _has_letters(term) and len(letters) == len(term.index) else None
