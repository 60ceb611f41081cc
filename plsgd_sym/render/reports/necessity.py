"""Why each hypothesis? Drops them from each theorem in turn, and looks for a counterexample."""

from collections.abc import Iterator

from plsgd_sym.kernel import Theorem
from plsgd_sym.notation import presuppositions
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.rates.signs import proof_of
from plsgd_sym.rates.steps import RateStep, steps_of
from plsgd_sym.rates.weakening import undefined_without
from plsgd_sym.refuter.counterexample import Counterexample
from plsgd_sym.refuter.refute import Refuter
from plsgd_sym.render.members import within_families
from plsgd_sym.render.reports.catalogue import Catalogue
from plsgd_sym.render.reports.gallery import Gallery
from plsgd_sym.render.reports.inline import Displayed, Marked, Rich, joined
from plsgd_sym.render.reports.reliance import Reliance
from plsgd_sym.render.reports.view import TheoremView, TrialView
from plsgd_sym.result import Result
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms.habits import is_about_parameters
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.tree import ZERO, Drawn, Num, Rel
from plsgd_sym.terms.walk import free, symbol

# The work budget of one report: theorems shown, searches for a counterexample, and those of them that find none,
# which cost by far the most. After that, a search starts only where a stored instance fails.
THEOREMS, SEARCHES, FRUITLESS_SEARCHES = 8, 32, 6


def theorems(catalogue: Catalogue, reliance: Reliance, gallery: Gallery) -> tuple[TheoremView, ...]:
    trials = _Trials(catalogue, reliance, gallery)
    views = (trials.of(step) for step in _statements(catalogue.result)[:THEOREMS])
    return tuple(view for view in views if view.trials)


def without(context: Context, dropped: Hypothesis) -> Context:
    """A class's constant stays positive: a counterexample with L = −1 would teach nothing."""
    kept = tuple(hypothesis for hypothesis in context if hypothesis != dropped)
    if isinstance(dropped, h.Property) and dropped.constant and not isinstance(dropped.constant, Num):
        return (*kept, h.Assumption((), Rel(">", dropped.constant, ZERO), implicit=True))
    return kept


def _is_droppable(stated: Hypothesis) -> bool:
    """Definitions, updates and draws say what the theorem is about, so they stay."""
    if stated.implicit or not free(stated) or isinstance(stated.says, Drawn):
        return False
    is_update = isinstance(stated, h.Minimizer) and bool(stated.forall)
    return isinstance(stated, h.Property | h.Assumption | h.Minimizer | h.Subgradient) and not is_update


def _statements(result: Result) -> list[RateStep]:
    """Theorems before lemmas. In a document with no theorem, the step that rests on the most stands for one."""
    steps = steps_of(result, mended=True)
    with_substance = {step.block for step in steps if step.is_stated and not is_about_parameters(step.statement)}
    proved = [step for step in steps if step.proof and not _restates(step)]
    # Beside a bound, an inequality between parameters is one of its conditions.
    stated = [
        step
        for step in proved
        if step.is_stated and not (step.block in with_substance and is_about_parameters(step.statement))
    ]
    if proved and not any(step.is_stated and _is_theorem(step) for step in steps):
        main = max(proved, key=lambda step: _weight(step.proof.theorem) if step.proof else (0, 0))
        return [main, *(step for step in stated if step is not main)]
    return sorted(stated, key=lambda step: not _is_theorem(step))


def _restates(step: RateStep) -> bool:
    return any(stated.says == step.statement for stated in step.context)


def _is_theorem(step: RateStep) -> bool:
    block = step.result.claim.block
    return block is not None and block.kind == "theorem"


def _weight(theorem: Theorem) -> tuple[int, int]:
    seen, stack = set[Theorem](), [theorem]
    while stack:
        if (lemma := stack.pop()) not in seen:
            seen.add(lemma)
            stack.extend(lemma.lemmas)
    return sum(not stated.implicit for stated in theorem.hypotheses), len(seen)


class _Trials:
    def __init__(self, catalogue: Catalogue, reliance: Reliance, gallery: Gallery) -> None:
        self._catalogue = catalogue
        self._reliance = reliance
        self._gallery = gallery
        self._refuter = Refuter()
        self._searches_left, self._failures_left = SEARCHES, FRUITLESS_SEARCHES

    def of(self, step: RateStep) -> TheoremView:
        claim = step.result.claim
        name = self._catalogue.name_of(claim.block) if claim.block and step.is_stated else ("The main result",)
        title: Rich = (*name, ", step ", self._catalogue.steps[claim], "" if step.as_written else " as fixed")
        return TheoremView(title, Displayed(Marked(step.statement)), tuple(self._trials(step)))

    def _trials(self, step: RateStep) -> Iterator[TrialView]:
        assert step.proof
        used = self._reliance.used(step.result, step.proof)
        droppable = list(filter(_is_droppable, dict.fromkeys(step.context)))
        yield from (self._trial(step, stated) for stated in droppable if stated in used)
        if unused := [self._named(step, stated) for stated in droppable if stated not in used]:
            yield TrialView("not used", ("The proof does not use ", *joined(unused, " or "), "."))

    def _trial(self, step: RateStep, dropped: Hypothesis) -> TrialView:
        name, rest = self._named(step, dropped), without(step.context, dropped)
        if dropped not in self._reliance.needed(step.result) and _follows(dropped, rest):
            return TrialView("not needed", (*name, ". The proof uses it, but it follows from the other hypotheses."))
        if dropped in self._reliance.spared(step.result):
            return TrialView("not needed", (*name, ". The proof uses it, but another was found that does not."))
        if lack := _meaning_lost(step, dropped):
            return TrialView("needed", (*name, ". Without it the statement has no meaning: ", *lack, "."))
        if not self._searches_left or not (self._failures_left or self._refuter.fails_quickly(step.statement, rest)):
            return TrialView("not tried", (*name, ". The proof uses it; this report’s budget of searches is spent."))
        if found := self._search(step, rest):
            return TrialView("needed", (*name, ". Without it the statement is false."), self._gallery.witness(found))
        return TrialView("none found", (*name, ". The proof uses it, but no counterexample was found without it."))

    def _search(self, step: RateStep, context: Context) -> Counterexample | None:
        found = self._refuter.refute(step.statement, within_families(step.statement, context))
        self._searches_left -= 1
        self._failures_left = max(self._failures_left - (found is None), 0)
        return found

    def _named(self, step: RateStep, hypothesis: Hypothesis) -> Rich:
        refs = self._catalogue.hypotheses_of(step.result.claim, [hypothesis])
        return (refs[0], " (", hypothesis, ")") if refs else (hypothesis,)


def _follows(dropped: Hypothesis, rest: Context) -> bool:
    others = tuple(stated for stated in rest if not stated.implicit)
    return dropped.closed is not None and proof_of(dropped.closed, others, effort=Effort.ALGEBRA) is not None


def _meaning_lost(step: RateStep, dropped: Hypothesis) -> Rich:
    """What the statement or the definitions in it could not be written without."""
    if isinstance(dropped, h.Assumption):
        lack = undefined_without(step, dropped)
        return ("its terms, or those that define them, take ", lack.says) if lack and lack.says else ()
    assert step.proof
    definitions = [stated for stated in step.proof.theorem.hypotheses if isinstance(stated, h.Definition)]
    for (fn, kind), term in presuppositions.presupposed([step.statement, *definitions]).items():
        if isinstance(dropped, h.Property) and (symbol(fn), kind) == (symbol(dropped.fn), dropped.kind):
            return ("it speaks of ", term)
    return ()
