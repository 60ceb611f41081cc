"""Writes down what is random, and from which step it is known.

A symbol is called not random only if nothing ties it to a draw, and no expectation would be pointless without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from plsgd_sym.argument import tuning
from plsgd_sym.notation.elisions import has_hidden_draw
from plsgd_sym.notation.letters import ONES
from plsgd_sym.notation.usage import SAMPLE_LETTERS
from plsgd_sym.terms import habits
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Context, Hypothesis, unguarded
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.names import core
from plsgd_sym.terms.tree import Expr, Fn, Node, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, plus, shifted, size, substitute, subtrees, symbol, symbols

Named = Var | Fn
Source = Var | Fn | t.Past
_LETTERS = "kijl"
# An index that cannot be compared with any other.
_UNORDERED = Var("", Sort.NATURAL)


def with_timing(context: Context, statements: Sequence[Prop], others: Sequence[Prop]) -> Context:
    named = {symbol(x): x for tree in (*others, *statements) for x in _named(tree)}
    points = frozenset[Symbol]().union(*map(_points, (*others, *statements)))
    means = tuple(dict.fromkeys(x for tree in statements for x in _means(tree)))
    patterns = tuple(x for _, x in sorted(named.items()))
    # Equal trees may be spelt differently, so the cache goes by identity and spelling.
    spelling = *map(id, context), *((x.style, getattr(x, "step_at", 0)) for x in patterns)
    return _with_timing(context, patterns, points, means, spelling)


@lru_cache(maxsize=512)
def _with_timing(
    context: Context, named: tuple[Named, ...], points: frozenset[Symbol], means: tuple[t.Expect, ...], spelling: object
) -> Context:
    context = tuple(x for x in context if not _is_drawn_earlier(x, context))
    timing = _Timing(context, named, points, means)
    if dependent := timing.dependent_draws():
        weakened = (y for x in context for y in (_as_mere_draw(x) if x in dependent else [x]))
        return _with_timing(tuple(weakened), named, points, means, spelling)
    return *context, *timing.hypotheses()


def _is_drawn_earlier(stated: Hypothesis, context: Context) -> bool:
    """It is called random, and `E_{k−1}` averages over its term k: so that mean says when it is drawn."""
    if not isinstance(stated, h.Random) or not stated.symbol.index:
        return False
    means = (
        x for y in context for x in _means(y) if isinstance(x.body, Var) and symbol(x.body) == symbol(stated.symbol)
    )
    return any(isinstance(y, t.Past) and _gap(y.step, x.body.index[0]) == -1 for x in means for y in x.given)  # type: ignore[attr-defined]


def _as_mere_draw(uniform: Hypothesis) -> list[Hypothesis]:
    assert isinstance(uniform, h.Uniform)
    forall, draw, span = uniform.forall, uniform.draw, uniform.span
    ends = (Rel(">=", draw, uniform.low), Rel("<=", draw, uniform.high))
    return [h.Random(forall, draw, implicit=True, span=span), *(h.Assumption(forall, x, implicit=True) for x in ends)]


class _Timing:
    def __init__(self, context: Context, named: Sequence[Named], points: frozenset[Symbol], means: Sequence[t.Expect]):
        self.context, self.means = context, means
        self.named = {symbol(x): x for x in named} | {symbol(x): x for tree in context for x in _named(tree)}
        self.points = points.union(*map(_points, context))
        self.mentioned = frozenset[Symbol]().union(*map(symbols, context))
        steps = (x.step for tree in (*context, *means) for x in _sources(tree) if isinstance(x, t.Past))
        self.counters = frozenset[Symbol]().union(*map(symbols, steps))
        self.declared = {symbol(x.symbol) for x in context if isinstance(x, h.Declaration)}
        # Pairs of a term and what it is made from.
        self.made_from = [pair for x in context for pair in _made_from(x)]
        self.uniform = {symbol(x.says.draw) for x in context if isinstance(x.says, t.Drawn)}
        # The least lag of each source of randomness, or None if nothing is known of it.
        self.sources: dict[Symbol, int | None] = {name: 1 if name[1] else None for name in self.uniform}
        draws = (x for x in context if isinstance(x, h.Random))
        self.sources |= {symbol(x.symbol): 1 if x.symbol.index and not x.implicit else None for x in draws}
        self.drawn = frozenset(self.sources)
        early = (x.says for x in context if isinstance(x.says, t.Known) and x.says.given == (h.START,))
        self.random_starts = {symbol(x.subject) for x in early if isinstance(x.subject, Var)}
        self.sources |= {name: 0 if name[1] else None for name in self.random_starts}
        self.given = {symbol(x) for stated in context if (x := _subject(stated)) and _is_general(stated)}
        self.given |= self.sources.keys()
        steady = (x.says.subject for x in context if isinstance(x.says, t.Known) and not x.says.given and x.forall)
        self.given |= {symbol(x) for x in steady if isinstance(x, Var) and all(map(free, x.index))}
        self.given |= _common_starts(context)
        self.sources |= {name: lag for name, lag in _stated_lags(context) if name not in self.given}
        self.noise: list[Symbol] = []
        stated = [mean for x in context for mean in _means(x)]
        # To name a mean, as `r_k = E[f(x_k)]` does, says of nothing more that it is noise.
        naming = {mean for x in context if isinstance(_subject(x), Var) for mean in _means(x) if not mean.given}
        for mean in sorted(stated, key=lambda x: (x in naming, size(x))):
            if mean not in naming or not self._is_random(_sources(mean.body)):
                self._explain(mean, is_stated=True)
        self._tie()
        for mean in sorted(means, key=lambda x: (not x.given, size(x))):
            self._explain(mean, is_stated=False)
        # An event is random too. It comes last, since what a mean is given does not explain why that mean is taken.
        events = {symbol(x) for mean in (*stated, *means) for x in _events(mean)} & self.named.keys()
        self.sources |= dict.fromkeys(sorted(events - self.given - self.sources.keys()))
        if self.sources:
            self._add_iterates()
        self._tie()
        self._tie_under_means()

    # ---- What is random ----

    def _reach(self, terms: Iterable[Source]) -> set[Symbol | None]:
        """Their symbols, and those that they are made from. None stands for a past."""
        found: set[Symbol | None] = {None if isinstance(x, t.Past) else symbol(x) for x in terms}
        while new := {_key(source) for term, source in self.made_from if symbol(term) in found} - found:
            found |= new
        return found

    def _is_random(self, terms: Iterable[Source]) -> bool:
        return any(name is None or name in self.sources for name in self._reach(terms))

    def _open(self, terms: Iterable[Source]) -> list[Named]:
        names = (self.named.keys() - self.given - self.counters) & self._reach(terms)
        return [self.named[name] for name in sorted(names)]

    def _explain(self, mean: t.Expect, is_stated: bool) -> None:
        """Something under an expectation is random."""
        inside = _sources(mean.body)
        candidates = self._open(inside)
        steps = [x.step for x in mean.given if isinstance(x, t.Past)]
        drawn = [x.draw for x in mean.given if isinstance(x, t.AllBut)]
        # A sequence of vectors that is no iterate is likely to be noise, whatever else is random.
        chosen = [x for x in candidates if _is_array_sequence(x) and symbol(x) not in self.points | self.declared]
        chosen = [x for x in chosen if is_stated or symbol(x) not in self.mentioned]
        # So is a sequence of numbers that is added to what is averaged.
        added = _summands(mean.body) if is_stated else set()
        chosen += [
            x for x in candidates if symbol(x) in added and isinstance(x, Var) and x.index and x.sort is Sort.REAL
        ]
        chosen = [x for x in (*chosen, *drawn) if symbol(x) not in self.sources and symbol(x) not in self.given]
        if not chosen and not self._is_random(inside):
            fixed = set[Symbol]() if is_stated else self.declared | self._parameters
            loose = [x for x in candidates if symbol(x) not in fixed or x.index]
            # A sample at which a map is taken explains the mean, and the map need not.
            taken_at = (y for x in inside if isinstance(x, Fn) for y in x.index if isinstance(y, Var))
            samples = {symbol(x) for x in taken_at if core(x.name) in SAMPLE_LETTERS}
            chosen = [x for x in loose if symbol(x) in samples] or _likeliest(loose)
        for term in chosen:
            # Where draws are at hand, a total mean of an iterate is one over those before it.
            is_iterate = not mean.given and bool(self.drawn) and len(term.index) == 1 and symbol(term) in self.points
            unstated = 0 if is_iterate else None
            self.sources[symbol(term)] = self._lag_under(term, inside, steps) if is_stated else unstated
            self.noise += [symbol(term)] * (is_stated and isinstance(term, Var))

    @property
    def _parameters(self) -> set[Symbol]:
        """Of which more is said than a sign."""
        return {name for x in self.context if not _is_sign(x) for name in symbols(x)}

    def _lag_under(self, term: Named, inside: list[Source], steps: list[Expr]) -> int | None:
        """What `E_k` averages over is drawn at step k."""
        own = [x for x in inside if not isinstance(x, t.Past) and symbol(x) == symbol(term) and x.index]
        if not steps or not own:
            return 1 if len(term.index) == 1 else None
        gaps = [_gap(steps[0], x.index[0]) for x in own]
        # A term that is two steps ahead may be drawn at either.
        return None if any(x is None or x < -1 for x in gaps) else min(x + 1 for x in gaps if x is not None)

    def _add_iterates(self) -> None:
        """Where there is chance, a sequence of points that no rule gives is taken to depend on the past."""
        for name, term in self.named.items():
            if _is_array_sequence(term) and name not in self.given and name not in self.sources:
                is_introduced = name in self.mentioned or name in self.points
                self.sources[name] = 0 if is_introduced and name[1] == 1 else None

    def _tie(self) -> None:
        """A relation with a random term in it makes its open symbols random too, but for a mere upper bound."""
        pending = [x for x in self.context if isinstance(x, h.Assumption) and isinstance(_core(x), Rel)]
        while tied := [(x, found) for x in pending if (found := self._tied_by(x))]:
            for stated, targets in tied:
                pending.remove(stated)
                self._make_from(targets, _sources(stated))

    def _tie_under_means(self) -> None:
        """Of a sequence that a hypothesis only averages, nothing is known before the terms that it is compared with."""
        for stated in (x for x in self.context if isinstance(x, h.Assumption) and not x.implicit):
            averaged = [x for mean in _means(stated) for x in _sources(mean.body) if not isinstance(x, t.Past)]
            targets = {symbol(x) for x in averaged if isinstance(x, Var) and x.index and self._is_random([x])}
            terms = [*averaged, *(x for x in _sources(stated) if not isinstance(x, t.Past))]
            for name in sorted(targets - self.given - self.points):
                self._make_from([self.named[name]], [x for x in terms if symbol(x) != name], averaged)

    def _make_from(self, targets: Sequence[Named], inside: Sequence[Source], among: Sequence[Source] = ()) -> None:
        for term in targets:
            own = [x for x in among or inside if not isinstance(x, t.Past) and symbol(x) == symbol(term)]
            latest = max(own, key=_lead, default=replace(term, index=(_UNORDERED,) * len(term.index)))
            self.made_from += [(latest, x) for x in inside if x != latest]

    def _tied_by(self, stated: h.Assumption) -> list[Named]:
        relation, inside = _core(stated), _sources(stated)
        assert isinstance(relation, Rel)
        terms = [x for x in inside if not isinstance(x, t.Past)]
        if not self._is_random(inside):
            return []
        candidates = self._open(terms)
        if relation.op != "=" or _means(stated):
            # A bound on what is made from noise, or a mean, does not say when that noise is drawn.
            candidates = [x for x in candidates if symbol(x) not in self.noise or symbol(x) in map(symbol, terms)]
        if relation.op != "=":
            large = relation.right if relation.op[0] == "<" else relation.left
            small = symbols(relation.left if large is relation.right else relation.right)
            # What is subtracted from a bound on a draw is bounded by that draw, as the step of a line search is.
            lowering = t.Div | t.Sub | t.Neg if not _means(stated) and not small.isdisjoint(self.drawn) else t.Div
            small = small.union(*(symbols(children(x)[-1]) for x in subtrees(large) if isinstance(x, lowering)))
            # Of a point, an inequality asks for no more than that it depends on the past.
            tied = [x for x in candidates if _is_array_sequence(x) and symbol(x) not in self.points]
            return tied * self._is_random(terms) + [
                x for x in candidates if x.index and isinstance(x, Var) and x.sort in t.SCALARS and symbol(x) in small
            ]
        if any(var.sort is Sort.NATURAL for var in stated.forall):
            candidates = [x for x in candidates if x.index]
        draws = [self.named[name] for name in map(symbol, terms) if name in self.sources and name not in self.uniform]
        is_averaged = bool(_means(stated)) and not any(symbol(x) in self.noise for x in terms)
        if is_averaged or any(symbol(x) in self.uniform for x in terms):
            # A draw is there to take up the chance, so no function has to, unless the equation gives its values.
            given = set() if is_averaged else self._valued(relation)
            candidates = [x for x in candidates if isinstance(x, Var) or symbol(x) in given]
        # What the equation can be solved for is random. Failing that, something else must take up the chance.
        solved = [x for x in candidates if symbol(x) in _summands(relation.left - relation.right)]
        steady = [x for x in candidates if not self._is_random([x])]
        others = [] if set(solved) & set(steady) or is_averaged else _likeliest(steady)
        return list(dict.fromkeys([*solved, *others, *_likeliest(candidates), *(() if is_averaged else draws)]))

    def _valued(self, equation: Rel) -> set[Symbol]:
        """The functions that it takes only at arguments which are not random."""
        calls = [x for x in subtrees(equation) if isinstance(x, t.Apply | t.MapApply | t.Grad)]
        chancy = {symbol(x.fn) for x in calls if self._is_random(y for y in _sources(x) if y != x.fn)}
        return _summands(equation.left - equation.right) - chancy

    def dependent_draws(self) -> list[Hypothesis]:
        """Uniform draws whose range is random, or that a hypothesis compares with each other."""
        found: list[Hypothesis] = []
        about_draws = [x for x in self.context if isinstance(x, h.Assumption) and not x.implicit and not _means(x)]
        for x in (x for x in self.context if isinstance(x, h.Uniform)):
            is_compared = any(symbol(x.draw) in symbols(y) and self._compares_draws(y) for y in about_draws)
            found += [x] * (is_compared or self._is_random(_sources(x.low + x.high)))
        return found

    def _compares_draws(self, stated: h.Assumption) -> bool:
        terms = [x for x in free(_core(stated)) if self._is_random([x])]
        is_plain = all(isinstance(x, Var) and x.sort in t.SCALARS for x in free(_core(stated)))
        return is_plain and len(terms) > 1 and all(symbol(x) in self.given for x in terms)

    # ---- When it is known ----

    def _lags(self, random: set[Symbol]) -> dict[Symbol, int]:
        """The least lags that every definition respects, for the random sequences that have one."""
        floors = {name: self.sources.get(name, -1) for name in random if name[1]}
        lags = {name: lag for name, lag in floors.items() if lag is not None}
        while True:
            before = dict(lags)
            for term, source in self.made_from:
                if (name := symbol(term)) in lags and (isinstance(source, t.Past) or symbol(source) in random):
                    step = source.step if isinstance(source, t.Past) else source.index[0] if source.index else None
                    lag = 0 if isinstance(source, t.Past) else lags.get(symbol(source))
                    gap = _gap(step, term.index[0]) if step else None
                    if gap is None or lag is None or gap + lag > tuning.LONGEST_LAG:
                        del lags[name]
                    else:
                        lags[name] = max(lags[name], gap + lag)
            if lags == before:
                return lags

    def hypotheses(self) -> Iterator[Hypothesis]:
        random = {name for name, term in self.named.items() if self._is_random([term])}
        lags = self._lags(random)
        for name, term in self.named.items():
            if name not in random:
                yield _implicit(t.Known(term))
            elif (lag := lags.get(name)) is not None and term.index[0].sort is Sort.NATURAL:
                yield from self._known_in_time(term, lag)
        for x in self.context:
            if isinstance(x, h.Uniform) and not x.draw.index and self._is_apart(symbol(x.draw)):
                step = Var(r"\imath", Sort.NATURAL)
                yield h.Assumption((step,), t.Drawn(x.draw, step, h.equal_chances(x.low, x.high)), implicit=True)
        yield from self._inputs_of_random_maps()
        if random and not self.random_starts:
            yield h.Assumption((), h.SURE_START, implicit=True)

    def _inputs_of_random_maps(self) -> Iterator[Hypothesis]:
        """Noise that goes into a compressor is there before the compressor draws."""
        calls = (x for x in habits.found(t.MapApply, *self.context, *self.means) if has_hidden_draw(x.fn))
        noises = [x for name, x in self.named.items() if self.sources.get(name) == 1 and name not in self.uniform]
        inputs = {
            (name, symbol(own))
            for x in calls
            if isinstance(own := x.fn.index[-1], Var) and own.index
            for name in self._at_step(_sources(x.arg), own.index[0])
        }
        for noise, draw in product(noises, sorted(self.uniform)):
            is_input = isinstance(noise, Var) and (symbol(noise), draw) in inputs and not self._may_follow(noise, draw)
            if is_input and isinstance(drawn := self.named[draw], Var) and 0 < len(drawn.index) <= len(noise.index):
                alike = replace(drawn, index=noise.index[: len(drawn.index)])
                yield _implicit(t.Known(noise, (t.AllBut(alike),)))

    def _at_step(self, terms: Iterable[Source], step: Expr) -> set[Symbol]:
        """Those of the terms that belong to this step, and what they are made from within it."""
        names = {symbol(x) for x in terms if isinstance(x, Var) and x.index[:1] == (step,)}
        pairs = [(x, y) for x, y in self.made_from if isinstance(y, Var) and y.index and y.index[:1] == x.index[:1]]
        while new := {symbol(source) for term, source in pairs if symbol(term) in names} - names:
            names |= new
        return names

    def _may_follow(self, noise: Named, draw: Symbol) -> bool:
        """A hypothesis speaks of it, and of what that draw makes in the same step."""
        for stated in (x for x in self.context if isinstance(x, h.Assumption) and not x.implicit):
            terms = habits.found(Var, stated)
            steps = (x.index[0] for x in terms if symbol(x) == symbol(noise))
            if any(draw in self._at_step(terms, step) for step in steps):
                return True
        return False

    def _is_apart(self, draw: Symbol) -> bool:
        """Whether the past has no part of a single draw in it: nothing ties the draw to a term of a sequence."""
        others = (x for x in self.context if not isinstance(x, h.Definition) and not isinstance(x.says, t.Known))
        said = (free(x) for x in others if any(symbol(y)[1] and isinstance(y, Var) for y in free(x)))
        is_tied = any(draw in self._reach(terms) for terms in said)
        sequences = (term for name, term in self.named.items() if name[1] and isinstance(term, Var))
        return not is_tied and not any(draw in self._reach([term]) for term in sequences)

    def _known_in_time(self, term: Named, lag: int) -> Iterator[Hypothesis]:
        name, (k, *others) = symbol(term), term.index
        # The terms before the first that a rule gives are chosen before any draw.
        starts = [_start(x) for x in self.context if (own := _subject(x)) and symbol(own) == name and _is_general(x)]
        first = 0 if name in self.sources else min([*starts, tuning.LONGEST_LAG])
        first = first if starts else 0
        ahead = 1 if lag < 0 or (lag == 0 and name in self.noise) else 0
        yield _implicit(t.Known(replace(term, index=(plus(k, ahead), *others)), (t.Past(plus(k, lag + ahead)),)))
        if lag < 0:
            yield _implicit(t.Known(term, (t.Past(k),)))
        for step in range(first):
            start = replace(term, index=(t.number(step), *others))
            is_given = any(symbol(x) == name and x.index[0] == start.index[0] for x, _ in self.made_from)
            if not is_given and (step + lag or ahead):
                yield _implicit(t.Known(start, (h.START,) * bool(self.random_starts)))
        if name in self.noise and lag == 1 and isinstance(term, Var) and term.sort is not Sort.MATRIX:
            yield h.Random(tuple(x for x in term.index if isinstance(x, Var)), term, implicit=True)


def _stated_lags(context: Context) -> Iterator[tuple[Symbol, int | None]]:
    """Of the sequences that are said to be known only after their own step."""
    for said in (x.says for x in context):
        match said:
            case t.Known(Var(index=(step, *_)) as term, (t.Past(known),)) if known != h.START.step and free(step):
                if (lag := _gap(known, step)) is None or lag > 0:
                    yield symbol(term), lag


def _common_starts(context: Context) -> set[Symbol]:
    """As x_0 is in `x_0^i = x_0`: it is chosen before any draw."""
    firsts = [x for x in context if _subject(x) and not _is_general(x)]
    starts = {symbol(x) for stated in firsts for x in free(stated) if x.index and not free(x.index[0])}
    later = (x for stated in context for x in free(stated) if x.index and free(x.index[0]))
    return starts - set(map(symbol, later))


def _implicit(known: t.Known) -> Hypothesis:
    assert isinstance(known.subject, Var | Fn)
    letters = (x for index in known.subject.index for x in free(index) if isinstance(x, Var))
    return h.Assumption(tuple(letters), known, implicit=True)


def _events(mean: t.Expect) -> Iterator[Var]:
    """The letters that it is given, or that name an indicator under it."""
    unknown = [x for x in subtrees(mean) if isinstance(x, t.Uninterpreted)]
    events = (x for x in unknown if x in mean.given or x.what == ONES or any(map(_is_indicator, x.parts)))
    named = (*mean.given, *(part for x in events for part in x.parts))
    return (x for x in named if isinstance(x, Var) and x.sort is Sort.REAL)


def _is_indicator(part: Node) -> bool:
    return getattr(part, "name", "") == r"\mathbb{I}"


def _likeliest(candidates: list[Named]) -> list[Named]:
    """Vectors of a sequence before its step sizes, and those before what has no index."""
    tiers: tuple[list[Named], ...] = (
        [x for x in candidates if _is_array_sequence(x)],
        [x for x in candidates if x.index],
        [x for x in candidates if isinstance(x, Var) and x.sort is not Sort.NATURAL],
        candidates,
    )
    return next(filter(None, tiers), [])


def _summands(expr: Node) -> set[Symbol]:
    """The symbols that are terms of it, or whose values are, but for numeric factors."""
    match expr:
        case t.Add() | t.Sub() | t.Neg():
            return {name for child in children(expr) for name in _summands(child)}
        case t.Mul(t.Num(), term) | t.Div(term, t.Num()):
            return _summands(term)
        case t.Apply(named) | t.MapApply(named) | (Var() as named):
            return {symbol(named)}
    return set()


def _is_array_sequence(term: Named) -> bool:
    return isinstance(term, Var) and bool(term.index) and term.sort in t.ARRAYS


def _key(source: Source) -> Symbol | None:
    return None if isinstance(source, t.Past) else symbol(source)


def _core(stated: h.Assumption) -> Prop:
    return unguarded(stated.statement)[1]


def _is_sign(hypothesis: Hypothesis) -> bool:
    said = hypothesis.says
    return isinstance(said, Rel) and t.ZERO in (said.left, said.right) and len(free(said)) == 1


def _pattern(term: Named) -> Named:
    """With a letter for each index."""
    letters = (Var(_LETTERS[n % 4] + "'" * (n // 4), Sort.NATURAL) for n in range(len(term.index)))
    index = (
        x if old.sort in t.SCALARS else replace(x, sort=old.sort) for x, old in zip(letters, term.index, strict=True)
    )
    if isinstance(term, Fn):
        index = (replace(x, sort=Sort.REAL) if _is_real(old) else x for x, old in zip(index, term.index, strict=True))
    return replace(term, index=tuple(index), span=None)


def _is_real(index: Expr) -> bool:
    return any(isinstance(x, Var) and x.sort is Sort.REAL for x in free(index))


@kept
def _named(tree: Node) -> list[Named]:
    return [_pattern(x) for x in sorted(free(tree), key=repr)]


@kept
def _points(tree: Node) -> frozenset[Symbol]:
    calls = (x for x in subtrees(tree) if isinstance(x, t.Apply | t.Grad | t.MapApply))
    return frozenset(symbol(x.arg) for x in calls if isinstance(x.arg, Var))


@kept
def _means(tree: Node) -> list[t.Expect]:
    """Its expectations, with their bound variables as numerals where they are no indices."""
    inside = free(tree)
    found = [x for x in subtrees(tree) if isinstance(x, t.Expect)]
    bound = {x: t.zero_like(x) for mean in found for x in free(mean) - inside if isinstance(x, Var) and not x.index}
    drawn = {x.draw for mean in found for x in subtrees(mean) if isinstance(x, t.AllBut)}
    values = {var: zero for var, zero in bound.items() if var.sort is not Sort.NATURAL and var not in drawn}
    return [substitute(x, values) for x in found]


@kept
def _sources(node: Node) -> list[Source]:
    """The symbols and pasts on which a value depends. The variable of a sum stands at its upper limit."""
    match node:
        case t.Expect():
            kept_fixed = _sources(node.body) if any(isinstance(x, t.AllBut) for x in node.given) else []
            averaged = [x.draw for x in node.given if isinstance(x, t.AllBut)]
            given = (x for item in node.given if not isinstance(item, t.AllBut) for x in _sources(item))
            return [*(x for x in kept_fixed if x not in averaged), *given]
        case t.Past():
            return [node]
        case t.Opaque():
            # It hides its symbols, any of which may be random.
            return [t.Past(_UNORDERED)]
        case t.Big(_, var, low, high, body):
            inside = [x for x in _sources(body) if x != var]
            return [
                *_sources(low + high),
                *(substitute(x, {var: high if _rises(x, var) else _UNORDERED}) for x in inside),
            ]
    below = [x for child in children(node) for x in _sources(child) if x not in _bound(node)]
    return [node, *below] if isinstance(node, Var | Fn) else below


def _bound(node: Node) -> tuple[Var, ...]:
    return (
        node.forall if isinstance(node, Hypothesis) else (node.var,) if isinstance(node, t.Forall | t.InfOver) else ()
    )


def _rises(source: Source, var: Var) -> bool:
    step = source.step if isinstance(source, t.Past) else source.index[0] if source.index else None
    return step is not None and (form := shifted(step)) is not None and form[0] == var


def _subject(hypothesis: Hypothesis) -> Named | None:
    match hypothesis:
        case h.Definition():
            return hypothesis.named
        case h.Minimizer(point=named) | h.Subgradient(vector=named):
            return named
    return None


def _is_general(hypothesis: Hypothesis) -> bool:
    """It gives a rule, and not a first term."""
    subject = _subject(hypothesis)
    return subject is not None and (not subject.index or bool(free(subject.index[0])))


@kept
def _made_from(hypothesis: Hypothesis) -> list[tuple[Named, Source]]:
    subject = _subject(hypothesis)
    return [(subject, x) for x in _sources(hypothesis) if x != subject] if subject else []


def _gap(later: Expr, earlier: Expr) -> int | None:
    """A bound on their difference."""
    a, b = shifted(later), shifted(earlier)
    if a and b and (a[0] == b[0] or a[0] is None) and a[0] != _UNORDERED:
        return a[1] - b[1]
    is_delayed = isinstance(later, t.Sub) and later.right.sort is Sort.NATURAL
    return _gap(later.left, earlier) if is_delayed and isinstance(later, t.Sub) else None


def _lead(term: Named) -> int:
    return form[1] if term.index and (form := shifted(term.index[0])) else 0


def _start(hypothesis: Hypothesis) -> int:
    """No term of a lower index is given by it, since some index in it would be negative."""
    subject = _subject(hypothesis)
    assert subject
    lowest = min([0, *(_lead(x) for x in free(hypothesis) if x.index and free(x.index[0]))])
    ranges = (x for x in getattr(hypothesis, "where", ()) if isinstance(x, Rel) and x.op == ">=")
    firsts = (int(x.right.value) for x in ranges if isinstance(x.right, t.Num) and x.left in free(subject.index[0]))
    return max(_lead(subject) + max([-lowest, *firsts]), 0)
