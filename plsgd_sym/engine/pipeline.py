"""The pipeline: from a document to verdicts and findings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MappingProxyType

from plsgd_sym.argument.read import read
from plsgd_sym.cancellation import cancellable
from plsgd_sym.engine import tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.checker import Checker
from plsgd_sym.engine.proofreading.proofreader import misprints
from plsgd_sym.engine.proving import decide, prove
from plsgd_sym.engine.referee.doubts import Doubts
from plsgd_sym.engine.referee.omissions import note_omissions
from plsgd_sym.engine.referee.settling import Referee
from plsgd_sym.engine.remarks import remarks
from plsgd_sym.engine.results import result_of
from plsgd_sym.engine.screening import screen
from plsgd_sym.engine.selection import Selection
from plsgd_sym.engine.slip import Slip
from plsgd_sym.engine.slips import Slips
from plsgd_sym.engine.step import Step
from plsgd_sym.engine.unknowns import Unknowns
from plsgd_sym.options import Options
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.repair.rereading import Rereader
from plsgd_sym.repair.terms import has_rate
from plsgd_sym.result import Finding, Result
from plsgd_sym.source.load import load

_DEFAULTS = Options()


def check_document(
    path: Path,
    options: Options = _DEFAULTS,
    *,
    overrides: Mapping[str, str] = MappingProxyType({}),
    repair: bool = True,
    progress: Callable[[int, int], None] | None = None,
    checker: Checker | None = None,
    only: str = "",
) -> Result:
    """Checks one document. `overrides` stand in for the texts of files; without `repair` no fix is looked for.

    `only` is the label of the one theorem or formula to check, with what it needs.
    """
    checker = checker or Checker()
    with cancellable(checker.cancelled):
        source = Rereader(path, options, overrides, read(load(path, options, overrides)))
        begin = partial(Examination, source, checker, repair, progress)
        if only:
            return _check_only(Selection(source.reading, only), begin)
        examination = begin()
        examination.decide(examination.board.steps)
        examination.doubt()
        return examination.result(examination.board.steps, examination.findings())


class Examination:
    """One pass over a reading. A claim that `decide` is not given counts as open, and no judge is asked about it."""

    def __init__(
        self, source: Rereader, checker: Checker, repair: bool, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self.path = str(source.path)
        self.board = Board(source.reading, checker, progress)
        self.slips, self.referee = Slips(self.board, source, repair), Referee(self.board)
        self.unknowns = Unknowns(self.board)
        self.doubted: list[Slip] = []
        # For steps that are being typed, which are more often false than true: the refuter goes first, and no step
        # gets a second look.
        self.is_hasty = False
        for step in self.board.steps:
            step.set_aside = True

    def decide(self, steps: Sequence[Step], on_verdict: Callable[[Sequence[Step]], None] = lambda steps: None) -> None:
        """`on_verdict` is given steps as soon as they are proved or refuted."""
        board, referee, chosen = self.board, self.referee, set(steps)
        for step in steps:
            step.set_aside = False
        screen(board, steps)
        self.unknowns.settle(chosen)
        referee.follow([step for step in steps if step.is_checked and not step.claim.is_pinned])
        referee.settle()
        on_verdict([step for step in steps if step.proof])
        for done, step in enumerate((x for x in board.outline.in_working_order() if x in chosen), 1):
            with board.guarding(step):
                if step.claim.role == "supposed":
                    prove(board, step, Effort.DIRECT)
                elif step.is_checked and step.claim.is_pinned:
                    decide(board, step, self.is_hasty or self.slips.have_occurred)
                    _excuse(referee, step)
                    self.slips.explain(step)
            if step.claim.is_pinned and (step.proof or step.refuted):
                on_verdict([step])
            board.progress(done, len(steps))
        _retry_open_claims(board)
        undecided = (step for step in steps if step.is_checked and step.verdict == "open" and not step.mended_proof)
        referee.follow([step for step in undecided if step not in referee.inquiries])
        referee.settle()
        if not self.is_hasty:
            referee.look_again()

    def doubt(self) -> None:
        doubts = Doubts(self.referee)
        doubts.raise_all()
        self.doubted = doubts.slips

    def findings(self) -> list[Finding]:
        """With their fixes written, which takes further readings of the document."""
        note_omissions(self.referee)
        self.board.findings += self.slips.findings(self.doubted)
        with self.board.guarding():
            self.board.findings += list(misprints(self.board))
        self.board.findings += remarks(self.board)
        return self.board.findings

    def result(self, steps: Sequence[Step], findings: Iterable[Finding]) -> Result:
        return replace(result_of(self.board, self.path, steps, findings), best=self.unknowns.found(steps))


def _check_only(selection: Selection, begin: Callable[[], Examination]) -> Result:
    """Widens the check until it has all that the selected claims turn out to rest on."""
    examination, checked = begin(), set[int]()
    is_doubted = False
    while (new := selection.to_check(examination.referee) - checked) or not is_doubted:
        # Under directives a proof is offered what was proved before it, so the order counts. Doubts come last.
        if is_doubted or (checked and any(examination.board.steps[position].claim.is_pinned for position in new)):
            examination, new = begin(), new | checked
        if is_doubted := not new:
            examination.doubt()
        else:
            examination.decide([examination.board.steps[position] for position in sorted(new)])
            checked |= new
    steps = [examination.board.steps[position] for position in sorted(selection.needed(examination.referee))]
    findings = selection.concerning(steps, examination.findings())
    return replace(examination.result(steps, findings), only=selection.label)


def _excuse(referee: Referee, step: Step) -> None:
    """A counterexample is not held against a claim that the text hedges, or that follows from a line left open."""
    if not step.counterexample:
        return
    step.excuse = step.claim.caveat
    if not step.excuse and any(
        link.verdict == "open"
        for lines in referee.lines.offered_to(step)
        for x in lines
        for link in x.links
        if link.position < step.position
    ):
        referee.follow([step])
        lines = referee.followed[step].lines if step in referee.followed else ()
        is_proof_of = partial(referee.board.outline.announces, step=step)
        if lines and not any(link.refuted or link.mended or is_proof_of(link) for x in lines for link in x.links):
            step.excuse = ("it follows from lines that are open",)
        else:
            referee.followed.pop(step, None)


def _retry_open_claims(board: Board) -> None:
    """A claim may rest on later ones. The checker does not repeat a question whose lemmas have not changed."""
    for _ in range(tuning.RETRIES):
        progressed = False
        for step in board.outline.in_working_order():
            if step.is_pending and step.claim.is_pinned and not step.excuse:
                with board.guarding(step):
                    effort = Effort.FULL if has_rate(step.statement) else Effort.DIRECT
                    progressed |= prove(board, step, effort, later=True)
        if not progressed:
            return
