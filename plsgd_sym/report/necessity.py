"""Why each hypothesis? Drops them from each theorem in turn, and looks for a counterexample."""

from dataclasses import dataclass

from plsgd_sym.models.refute import Refuter
from plsgd_sym.reading.claims import Claim
from plsgd_sym.report.catalogue import Catalogue
from plsgd_sym.report.derivation import block_name
from plsgd_sym.report.gallery import Gallery
from plsgd_sym.report.inline import Display, Marked, Ref, Rich
from plsgd_sym.report.view import HypothesisView, TheoremView, Trial
from plsgd_sym.result import Result
from plsgd_sym.search.outcome import Proved
from plsgd_sym.syntax import hypotheses as h
from plsgd_sym.syntax.hypotheses import Context, Hypothesis
from plsgd_sym.syntax.phrases import describe
from plsgd_sym.syntax.tree import ZERO, Num, Rel

# The work budget of one report: searches for a counterexample, and theorems shown.
SEARCHES = 24
THEOREMS = 8
RESULTS = ("theorem", "lemma", "corollary", "proposition", "claim", "fact")
# Definitions and draws say what the theorem is about, so they stay.
DROPPABLE = h.Property | h.Assumption | h.Minimizer | h.Subgradient


@dataclass(frozen=True)
class Statement:
    claim: Claim
    proof: Proved
    corrected: bool


def theorems(catalogue: Catalogue, gallery: Gallery) -> tuple[TheoremView, ...]:
    trials = _Trials(catalogue, gallery)
    views = (trials.of(statement) for statement in _statements(catalogue.result)[:THEOREMS])
    return tuple(view for view in views if view.trials)


def without(context: Context, dropped: Hypothesis) -> Context:
    """A class's constant stays positive: a counterexample with L = −1 would teach nothing."""
    kept = tuple(hypothesis for hypothesis in context if hypothesis != dropped)
    if isinstance(dropped, h.Property) and dropped.constant and not isinstance(dropped.constant, Num):
        return (*kept, h.Assumption((), Rel(">", dropped.constant, ZERO), implicit=True))
    return kept


def _statements(result: Result) -> list[Statement]:
    """What the document sets as theorems; where it sets none, the proved step that rests on the most."""
    proved = {c.claim: Statement(c.claim, c.proof, False) for c in result.claims if c.proof and c.verdict == "proved"}
    for finding in result.findings:
        if finding.claim and finding.fix and finding.fix.proof:
            proved.setdefault(finding.claim, Statement(finding.claim, finding.fix.proof, True))
    ordered = [proved[c.claim] for c in result.claims if c.claim in proved]
    if stated := [s for s in ordered if s.claim.block and s.claim.block.kind in RESULTS]:
        return stated
    return [max(ordered, key=_weight)] if ordered else []


def _weight(statement: Statement) -> tuple[int, int]:
    seen, stack = set[int](), [statement.proof.theorem]
    while stack:
        if id(theorem := stack.pop()) not in seen:
            seen.add(id(theorem))
            stack.extend(theorem.lemmas)
    return len(statement.proof.theorem.hypotheses), len(seen)


class _Trials:
    def __init__(self, catalogue: Catalogue, gallery: Gallery) -> None:
        self._catalogue = catalogue
        self._gallery = gallery
        self._refuter = Refuter()
        self._searches_left = SEARCHES

    def of(self, statement: Statement) -> TheoremView:
        claim, theorem = statement.claim, statement.proof.theorem
        # A fix may have added a hypothesis.
        context = tuple(dict.fromkeys((*claim.context, *theorem.hypotheses)))
        droppable = [stated for stated in context if isinstance(stated, DROPPABLE) and not stated.implicit]
        name = block_name(claim.block) if claim.block and claim.block.kind in RESULTS else "The main result"
        title: Rich = (f"{name}, step ", self._catalogue.steps[claim], " as corrected" * statement.corrected)
        trials = tuple(self._trial(statement, context, stated) for stated in droppable)
        return TheoremView(title, Display(Marked(theorem.statement)), trials)

    def _trial(self, statement: Statement, context: Context, dropped: Hypothesis) -> Trial:
        theorem = statement.proof.theorem
        view = self._catalogue.hypothesis(dropped) or HypothesisView(Ref("", "added"), describe(dropped))
        if dropped not in theorem.hypotheses:
            return Trial(view, "not used", ("The proof does not use it.",))
        if not self._searches_left:
            return Trial(view, "not tried", ("The proof uses it. No search was left in this report’s budget.",))
        self._searches_left -= 1
        if found := self._refuter.refute(theorem.statement, without(context, dropped)):
            return Trial(view, "needed", ("Without it the statement is false.",), self._gallery.witness(found))
        return Trial(view, "none found", ("The proof uses it, but no counterexample was found without it.",))
