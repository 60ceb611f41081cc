"""Numbers for the steps, findings and hypotheses of a result, so that the parts of a report can cite each other."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from plsgd_sym.reading.claims import Claim
from plsgd_sym.report.inline import Ref, line_range
from plsgd_sym.report.view import HypothesisView, Place, Scope
from plsgd_sym.result import Result
from plsgd_sym.source.document import Directive
from plsgd_sym.syntax.hypotheses import Declaration, Hypothesis
from plsgd_sym.syntax.phrases import describe
from plsgd_sym.syntax.span import Span


class Catalogue:
    def __init__(self, result: Result) -> None:
        self.result = result
        self._document = result.reading.document
        shown = [outcome.claim for outcome in result.claims if outcome.verdict != "skipped"]
        self.steps = {claim: Ref(f"step-{n}", f"({n})") for n, claim in enumerate(shown, 1)}
        self._guesses = [item for item in self._document.items if isinstance(item, Directive) and item.guessed_from]
        # A hypothesis is known by its place too: two theorems may each assume the same thing.
        self._hypotheses: dict[tuple[Hypothesis, Span | None], HypothesisView] = {}
        self.scopes = self._scopes([claim for claim in shown if claim.context])

    def place(self, first: Span, last: Span | None = None) -> Place:
        file = "" if first.file.path == self._document.file.path else PurePath(first.file.path).name
        if last and last.file.path != first.file.path:
            return Place(f"from line {first.line}", file)
        return Place(line_range(first.line, (last or first).line), file)

    def hypothesis(self, hypothesis: Hypothesis) -> HypothesisView | None:
        return self._hypotheses.get((hypothesis, hypothesis.span))

    def hypotheses_of(self, claim: Claim, used: Iterable[Hypothesis]) -> tuple[Ref, ...]:
        wanted = set(used)
        found = {self.hypothesis(hypothesis) for hypothesis in claim.context if hypothesis in wanted}
        return in_order(view.ref for view in found if view)

    def steps_of(self, claims: Iterable[Claim]) -> tuple[Ref, ...]:
        return in_order({self.steps[claim] for claim in claims if claim in self.steps})

    def _scopes(self, claims: list[Claim]) -> tuple[Scope, ...]:
        reach: dict[tuple[Hypothesis, Span | None], list[Claim]] = {}
        for claim in claims:
            for hypothesis in filter(_worth_stating, claim.context):
                reach.setdefault((hypothesis, hypothesis.span), [claim, claim])[1] = claim
        groups = defaultdict(list)
        for key, (first, last) in reach.items():
            groups[first, last].append(key)
        scopes = []
        for (first, last), keys in groups.items():
            for key in keys:
                n = len(self._hypotheses) + 1
                ref = Ref(f"hypothesis-{n}", f"H{n}")
                self._hypotheses[key] = HypothesisView(ref, describe(key[0]), self._guessed_from(key[0]))
            everywhere = self.steps[first].label == "(1)" and self.steps[last].label == f"({len(self.steps)})"
            where = Place("throughout") if everywhere else self.place(first.sign, last.sign)
            scopes.append(Scope(where, tuple(self._hypotheses[key] for key in keys)))
        return tuple(scopes)

    def _guessed_from(self, hypothesis: Hypothesis) -> str:
        if not hypothesis.guessed:
            return ""
        sources = (guess.guessed_from for guess in self._guesses if guess.span == hypothesis.span)
        span = next(sources, hypothesis.span)
        return str(self.place(span)) if span else "the prose"


def in_order(refs: Iterable[Ref]) -> tuple[Ref, ...]:
    return tuple(sorted(refs, key=lambda ref: (len(ref.anchor), ref.anchor)))


def _worth_stating(hypothesis: Hypothesis) -> bool:
    """Sorts show in the formulas, and what notation presupposes is among the conventions."""
    if isinstance(hypothesis, Declaration):
        return hypothesis.kind in ("linear map", "closed convex set")
    return not hypothesis.implicit
