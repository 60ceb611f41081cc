"""Writes down what is random, and from which step it is known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from plsgd_sym.argument import tuning
from plsgd_sym.argument.dependence import (
    Named,
    Source,
    gap_between,
    is_a_rule,
    lead_of,
    means_in,
    patterns_in,
    points_in,
    sources_of,
    subject_of,
)
from plsgd_sym.argument.randomness import Randomness
from plsgd_sym.notation.elisions import has_hidden_draw
from plsgd_sym.terms import habits
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.tree import Expr, Fn, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, plus, symbol


def with_timing(context: Context, statements: Sequence[Prop], others: Sequence[Prop]) -> Context:
    named = {symbol(x): x for tree in (*others, *statements) for x in patterns_in(tree)}
    points = frozenset[Symbol]().union(*map(points_in, (*others, *statements)))
    means = tuple(dict.fromkeys(x for tree in statements for x in means_in(tree)))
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
        x for y in context for x in means_in(y) if isinstance(x.body, Var) and symbol(x.body) == symbol(stated.symbol)
    )
    return any(isinstance(y, t.Past) and gap_between(y.step, x.body.index[0]) == -1 for x in means for y in x.given)  # type: ignore[attr-defined]


def _as_mere_draw(uniform: Hypothesis) -> list[Hypothesis]:
    assert isinstance(uniform, h.Uniform)
    forall, draw, span = uniform.forall, uniform.draw, uniform.span
    ends = (Rel(">=", draw, uniform.low), Rel("<=", draw, uniform.high))
    return [h.Random(forall, draw, implicit=True, span=span), *(h.Assumption(forall, x, implicit=True) for x in ends)]


class _Timing(Randomness):
    """From which step each random sequence is known."""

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
                    gap = gap_between(step, term.index[0]) if step else None
                    if gap is None or lag is None or gap + lag > tuning.LONGEST_LAG:
                        del lags[name]
                    else:
                        lags[name] = max(lags[name], gap + lag)
            if lags == before:
                return lags

    def hypotheses(self) -> Iterator[Hypothesis]:
        random = {name for name, term in self.named.items() if self.is_random([term])}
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
            for name in self._at_step(sources_of(x.arg), own.index[0])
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
        is_tied = any(draw in self.reach(terms) for terms in said)
        sequences = (term for name, term in self.named.items() if name[1] and isinstance(term, Var))
        return not is_tied and not any(draw in self.reach([term]) for term in sequences)

    def _known_in_time(self, term: Named, lag: int) -> Iterator[Hypothesis]:
        name, (k, *others) = symbol(term), term.index
        # The terms before the first that a rule gives are chosen before any draw.
        starts = [_start(x) for x in self.context if (own := subject_of(x)) and symbol(own) == name and is_a_rule(x)]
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


def _implicit(known: t.Known) -> Hypothesis:
    assert isinstance(known.subject, Var | Fn)
    letters = (x for index in known.subject.index for x in free(index) if isinstance(x, Var))
    return h.Assumption(tuple(letters), known, implicit=True)


def _start(hypothesis: Hypothesis) -> int:
    """No term of a lower index is given by it, since some index in it would be negative."""
    subject = subject_of(hypothesis)
    assert subject
    lowest = min([0, *(lead_of(x) for x in free(hypothesis) if x.index and free(x.index[0]))])
    ranges = (x for x in getattr(hypothesis, "where", ()) if isinstance(x, Rel) and x.op == ">=")
    firsts = (int(x.right.value) for x in ranges if isinstance(x.right, t.Num) and x.left in free(subject.index[0]))
    return max(lead_of(subject) + max([-lowest, *firsts]), 0)
