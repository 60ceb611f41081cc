"""Which symbols are random.

One is called not random only if nothing ties it to a draw, and no expectation would be pointless without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.dependence import (
    UNORDERED,
    Named,
    Source,
    dependences,
    gap_between,
    is_a_rule,
    lead_of,
    means_in,
    patterns_in,
    points_in,
    sources_of,
    subject_of,
)
from plsgd_sym.notation.letters import ONES
from plsgd_sym.notation.scripts import SAMPLE_LETTERS
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_integrated_over, is_optimum, is_recursive, is_update_rule
from plsgd_sym.terms.hypotheses import Context, Hypothesis, unguarded
from plsgd_sym.terms.names import core
from plsgd_sym.terms.tree import Expr, Fn, Node, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, size, subtrees, symbol, symbols


class Randomness:
    def __init__(self, context: Context, named: Sequence[Named], points: frozenset[Symbol], means: Sequence[t.Expect]):
        self.context, self.means = context, means
        self.named = {symbol(x): x for x in named} | {symbol(x): x for tree in context for x in patterns_in(tree)}
        self.points = points.union(*map(points_in, context))
        self.mentioned = frozenset[Symbol]().union(*map(symbols, context))
        steps = (x.step for tree in (*context, *means) for x in sources_of(tree) if isinstance(x, t.Past))
        self.counters = frozenset[Symbol]().union(*map(symbols, steps))
        self.declared = {symbol(x.symbol) for x in context if isinstance(x, h.Declaration)}
        # Pairs of a term and what it is made from.
        self.made_from = [pair for x in context for pair in dependences(x)]
        self.uniform = {symbol(x.says.draw) for x in context if isinstance(x.says, t.Drawn)}
        # The least lag of each source of randomness, or None if nothing is known of it.
        self.sources: dict[Symbol, int | None] = {name: 1 if name[1] else None for name in self.uniform}
        draws = (x for x in context if isinstance(x, h.Random))
        self.sources |= {symbol(x.symbol): 1 if x.symbol.index and not x.implicit else None for x in draws}
        self.drawn = frozenset(self.sources)
        early = (x.says for x in context if isinstance(x.says, t.Known) and x.says.given == (h.START,))
        self.random_starts = {symbol(x.subject) for x in early if isinstance(x.subject, Var)}
        self.sources |= {name: 0 if name[1] else None for name in self.random_starts}
        self.given = {symbol(x) for stated in context if (x := subject_of(stated)) and is_a_rule(stated)}
        self.given |= self.sources.keys()
        steady = (x.says.subject for x in context if isinstance(x.says, t.Known) and not x.says.given and x.forall)
        self.given |= {symbol(x) for x in steady if isinstance(x, Var) and all(map(free, x.index))}
        self.given |= _common_starts(context)
        self.sources |= {name: lag for name, lag in _stated_lags(context) if name not in self.given}
        self.noise: list[Symbol] = []
        stated = [mean for x in context for mean in means_in(x)]
        # To name a mean, as `r_k = E[f(x_k)]` does, says of nothing more that it is noise.
        naming = {mean for x in context if isinstance(subject_of(x), Var) for mean in means_in(x) if not mean.given}
        for mean in sorted(stated, key=lambda x: (x in naming, size(x))):
            if mean not in naming or not self.is_random(sources_of(mean.body)):
                self._explain(mean, is_stated=True)
        self._tie()
        # What stands beside the variable in one integral is constant in another, too.
        along = frozenset[Symbol]().union(*(symbols(x) for x in means if (var := _variable(x)) and var in free(x.body)))
        for mean in sorted(means, key=lambda x: (not x.given, size(x))):
            if not (_variable(mean) and symbols(mean) <= along):
                self._explain(mean, is_stated=False)
        # An event is random too. It comes last, since what a mean is given does not explain why that mean is taken.
        events = {symbol(x) for mean in (*stated, *means) for x in _events(mean)} & self.named.keys()
        self.sources |= dict.fromkeys(sorted(events - self.given - self.sources.keys()))
        if self.sources:
            self._add_iterates()
        self._tie()
        self._tie_under_means()

    def reach(self, terms: Iterable[Source]) -> set[Symbol | None]:
        """Their symbols, and those that they are made from. None stands for a past."""
        found: set[Symbol | None] = {None if isinstance(x, t.Past) else symbol(x) for x in terms}
        while new := {_key(source) for term, source in self.made_from if symbol(term) in found} - found:
            found |= new
        return found

    def is_random(self, terms: Iterable[Source]) -> bool:
        return any(name is None or name in self.sources for name in self.reach(terms))

    def _open(self, terms: Iterable[Source]) -> list[Named]:
        names = (self.named.keys() - self.given - self.counters) & self.reach(terms)
        return [self.named[name] for name in sorted(names)]

    def _explain(self, mean: t.Expect, is_stated: bool) -> None:
        """Something under an expectation is random."""
        inside = sources_of(mean.body)
        candidates = self._open(inside)
        steps = [x.step for x in mean.given if isinstance(x, t.Past)]
        drawn = [x.draw for x in mean.given if isinstance(x, t.AllBut)]
        # A sequence of vectors that is no iterate is likely to be noise, whatever else is random.
        chosen = [x for x in candidates if _is_array_sequence(x) and symbol(x) not in self.points | self.declared]
        chosen = [x for x in chosen if is_stated or symbol(x) not in self.mentioned]
        # So is a sequence of numbers that is added to what is averaged.
        added = summands(mean.body) if is_stated else set()
        chosen += [
            x for x in candidates if symbol(x) in added and isinstance(x, Var) and x.index and x.sort is Sort.REAL
        ]
        chosen = [x for x in (*chosen, *drawn) if symbol(x) not in self.sources and symbol(x) not in self.given]
        if not chosen and not self.is_random(inside) and not mean.given and self._has_only_constants(candidates):
            starts = self._without_a_start(inside)
            self.random_starts |= starts
            self.sources |= dict.fromkeys(sorted(starts), 0)
        if not chosen and not self.is_random(inside):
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

    def _has_only_constants(self, terms: Iterable[Named]) -> bool:
        """Functions, and single numbers whose sign is stated. Chance is likelier to enter at the start than by them."""
        signed = frozenset[Symbol]().union(*map(symbols, filter(_is_sign, self.context)))
        return all(not x.index and (isinstance(x, Fn) or symbol(x) in signed) for x in terms)

    def _without_a_start(self, terms: Iterable[Source]) -> set[Symbol]:
        """The recurrences among what they are made from, of which no first term is given."""
        stated = [x for x in self.context if isinstance(x, h.Definition) and len(x.named.index) == 1]
        started = {symbol(x.named) for x in stated if not is_a_rule(x)}
        return {symbol(x.named) for x in stated if is_recursive(x) and symbol(x.named) in self.reach(terms)} - started

    @property
    def _parameters(self) -> set[Symbol]:
        """Of which more is said than a sign. A vector or a matrix may be drawn, whatever is said of it."""
        arrays = {name for name, x in self.named.items() if isinstance(x, Var) and x.sort in t.ARRAYS}
        return {name for x in self.context if not _is_sign(x) for name in symbols(x)} - arrays

    def _lag_under(self, term: Named, inside: list[Source], steps: list[Expr]) -> int | None:
        """What `E_k` averages over is drawn at step k."""
        own = [x for x in inside if not isinstance(x, t.Past) and symbol(x) == symbol(term) and x.index]
        if not steps or not own:
            return 1 if len(term.index) == 1 else None
        gaps = [gap_between(steps[0], x.index[0]) for x in own]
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
                self._make_from(targets, sources_of(stated))

    def _tie_under_means(self) -> None:
        """Of a sequence that a hypothesis only averages, nothing is known before the terms that it is compared with."""
        for stated in (x for x in self.context if isinstance(x, h.Assumption) and not x.implicit):
            averaged = [x for mean in means_in(stated) for x in sources_of(mean.body) if not isinstance(x, t.Past)]
            targets = {symbol(x) for x in averaged if isinstance(x, Var) and x.index and self.is_random([x])}
            terms = [*averaged, *(x for x in sources_of(stated) if not isinstance(x, t.Past))]
            for name in sorted(targets - self.given - self.points):
                self._make_from([self.named[name]], [x for x in terms if symbol(x) != name], averaged)

    def _make_from(self, targets: Sequence[Named], inside: Sequence[Source], among: Sequence[Source] = ()) -> None:
        for term in targets:
            own = [x for x in among or inside if not isinstance(x, t.Past) and symbol(x) == symbol(term)]
            latest = max(own, key=lead_of, default=replace(term, index=(UNORDERED,) * len(term.index)))
            self.made_from += [(latest, x) for x in inside if x != latest]

    def _tied_by(self, stated: h.Assumption) -> list[Named]:
        relation, inside = _core(stated), sources_of(stated)
        assert isinstance(relation, Rel)
        terms = [x for x in inside if not isinstance(x, t.Past)]
        if not self.is_random(inside):
            return []
        candidates = self._open(terms)
        if relation.op != "=" or means_in(stated):
            # A bound on what is made from noise, or a mean, does not say when that noise is drawn.
            candidates = [x for x in candidates if symbol(x) not in self.noise or symbol(x) in map(symbol, terms)]
        if relation.op != "=":
            large = relation.right if relation.op[0] == "<" else relation.left
            small = symbols(relation.left if large is relation.right else relation.right)
            # What is subtracted from a bound on a draw is bounded by that draw, as the step of a line search is.
            lowering = t.Div | t.Sub | t.Neg if not means_in(stated) and not small.isdisjoint(self.drawn) else t.Div
            small = small.union(*(symbols(children(x)[-1]) for x in subtrees(large) if isinstance(x, lowering)))
            tied = [x for x in candidates if _is_array_sequence(x) and symbol(x) not in self.points]
            tied += self._placed_by_a_draw(stated, candidates)
            return tied * self.is_random(terms) + [
                x for x in candidates if x.index and isinstance(x, Var) and x.sort in t.SCALARS and symbol(x) in small
            ]
        if any(var.sort is Sort.NATURAL for var in stated.forall):
            candidates = [x for x in candidates if x.index]
        draws = [self.named[name] for name in map(symbol, terms) if name in self.sources and name not in self.uniform]
        is_averaged = bool(means_in(stated)) and not any(symbol(x) in self.noise for x in terms)
        if is_averaged or any(symbol(x) in self.uniform for x in terms):
            # A draw is there to take up the chance, so no function has to, unless the equation gives its values.
            given = set() if is_averaged else self._valued(relation)
            candidates = [x for x in candidates if isinstance(x, Var) or symbol(x) in given]
        # What the equation can be solved for is random. Failing that, something else must take up the chance.
        solved = [x for x in candidates if symbol(x) in summands(relation.left - relation.right)]
        steady = [x for x in candidates if not self.is_random([x])]
        others = [] if set(solved) & set(steady) or is_averaged else _likeliest(steady)
        return list(dict.fromkeys([*solved, *others, *_likeliest(candidates), *(() if is_averaged else draws)]))

    def _placed_by_a_draw(self, stated: h.Assumption, candidates: Sequence[Named]) -> list[Named]:
        """The points that an inequality ties to a draw. Of the method's only iterate, it says nothing new."""
        terms = [x for x in free(stated) if isinstance(x, Var)]
        if means_in(stated) or self.drawn.union(self.noise).isdisjoint(map(symbol, terms)):
            return []
        sequences = {symbol(x) for x in terms if x.index} & self.points
        has_a_method = len(sequences) > 1 or any(map(is_update_rule, self.context))
        vectors = (x for x in candidates if isinstance(x, Var) and x.sort is Sort.VECTOR and not is_optimum(x))
        return [x for x in vectors if not x.index or (has_a_method and symbol(x) in sequences)]

    def _valued(self, equation: Rel) -> set[Symbol]:
        """The functions that it takes only at arguments which are not random."""
        calls = [x for x in subtrees(equation) if isinstance(x, t.Apply | t.MapApply | t.Grad)]
        chancy = {symbol(x.fn) for x in calls if self.is_random(y for y in sources_of(x) if y != x.fn)}
        return summands(equation.left - equation.right) - chancy

    def dependent_draws(self) -> list[Hypothesis]:
        """Uniform draws whose range is random, or that a hypothesis compares with each other."""
        found: list[Hypothesis] = []
        about_draws = [x for x in self.context if isinstance(x, h.Assumption) and not x.implicit and not means_in(x)]
        for x in (x for x in self.context if isinstance(x, h.Uniform)):
            is_compared = any(symbol(x.draw) in symbols(y) and self._compares_draws(y) for y in about_draws)
            found += [x] * (is_compared or self.is_random(sources_of(x.low + x.high)))
        return found

    def _compares_draws(self, stated: h.Assumption) -> bool:
        terms = [x for x in free(_core(stated)) if self.is_random([x])]
        is_plain = all(isinstance(x, Var) and x.sort in t.SCALARS for x in free(_core(stated)))
        return is_plain and len(terms) > 1 and all(symbol(x) in self.given for x in terms)


def _stated_lags(context: Context) -> Iterator[tuple[Symbol, int | None]]:
    """Of the sequences that are said to be known only after their own step."""
    for said in (x.says for x in context):
        match said:
            case t.Known(Var(index=(step, *_)) as term, (t.Past(known),)) if known != h.START.step and free(step):
                if (lag := gap_between(known, step)) is None or lag > 0:
                    yield symbol(term), lag


def _common_starts(context: Context) -> set[Symbol]:
    """As x_0 is in `x_0^i = x_0`: it is chosen before any draw."""
    firsts = [x for x in context if subject_of(x) and not is_a_rule(x)]
    starts = {symbol(x) for stated in firsts for x in free(stated) if x.index and not free(x.index[0])}
    later = (x for stated in context for x in free(stated) if x.index and free(x.index[0]))
    return starts - set(map(symbol, later))


def _variable(mean: t.Expect) -> Var | None:
    """Of an integral."""
    return next((x.draw for x in mean.given if isinstance(x, t.AllBut) and is_integrated_over(x.draw)), None)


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


def summands(expr: Node) -> set[Symbol]:
    """The symbols that are terms of it, or whose values are, but for numeric factors."""
    match expr:
        case t.Add() | t.Sub() | t.Neg():
            return {name for child in children(expr) for name in summands(child)}
        case t.Mul(t.Num(), term) | t.Div(term, t.Num()):
            return summands(term)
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
