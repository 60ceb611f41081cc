"""Finds the cause of each failure, and reports each cause once."""

from plsgd_sym.engine import tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.clashes import mend_sort_clashes
from plsgd_sym.engine.mending import Mender, Supplement
from plsgd_sym.engine.safety import GUESSED, LACKING, UNREFUTED, doubt_about
from plsgd_sym.engine.slip import Rewrite, Slip
from plsgd_sym.engine.step import Step
from plsgd_sym.engine.strays import Strays, is_shown_elsewhere, why_open
from plsgd_sym.engine.writing import write_edits
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.refuter.counterexample import Counterexample
from plsgd_sym.repair.changes import SlipKind
from plsgd_sym.repair.ranking import RankedEdit
from plsgd_sym.repair.renaming import renamed
from plsgd_sym.repair.rereading import Rereader
from plsgd_sym.repair.search import Mend, carried_back, carried_on
from plsgd_sym.result import Finding
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Prop
from plsgd_sym.terms.walk import symbols


class Slips:
    def __init__(self, board: Board, rereader: Rereader, repair: bool) -> None:
        self.board = board
        self.rereader = rereader
        self.repair = repair
        self.strays = Strays(board)
        self.found: list[Slip] = []
        # Links whose left side a fix has changed, with the slip that it mends.
        self.inherited: dict[Step, Slip] = {}
        self.searches_left = tuning.FIX_SEARCHES
        # How each edit was found. Whether it is safe can be told only once the lines after it are checked.
        self._origins: dict[Slip, tuple[Mend, Mender]] = {}

    @property
    def have_occurred(self) -> bool:
        return any(not slip.is_doubt for slip in self.found)

    def explain(self, step: Step) -> None:
        """Called once the judges have seen the claim as written. Only here does a claim become refuted."""
        inherited = self.inherited.get(step)
        if inherited and self._stands_after(inherited, step):
            return
        if step.excuse:
            return
        if step.claim.undeclared & symbols(step.current):
            if step.proof and not inherited:
                self.found += self.strays.slips_in_a_true_claim(step)
            else:
                self._explain_stray(step)
        elif step.counterexample or inherited:
            self._explain_failure(step, inherited)

    def _stands_after(self, slip: Slip, step: Step) -> bool:
        """Whether a link needs no fix of its own once the side that it shares with the one before is mended."""
        mender = Mender(self.board, step, (slip.hypothesis,) if slip.hypothesis else ())
        if mender.undeclared or self.board.refuter.fails_quickly(step.current, mender.context):
            return False
        step.mended_proof = mender.prove(step.current, Effort.DIRECT)
        if not step.mended_proof and self.board.refuter.refute(step.current, mender.context):
            return False
        step.mended_proof = step.mended_proof or mender.prove(step.current, Effort.FULL)
        step.refuted = step.counterexample is not None
        if not step.proof:
            slip.consequences.append(step)
        return True

    def _explain_stray(self, step: Step) -> None:
        mender = Mender(self.board, step)
        mend = None
        if way := self.strays.matching(step.current, step):
            statement = renamed(step.current, way)
            if not self.board.refuter.fails_quickly(statement, step.context):
                proof = mender.prove(statement, Effort.FULL)
                mend = Mend(RankedEdit(way, statement, familiarity=1.0), proof) if proof else None
        # Unless the claim is false for some value of the stray, that may be any number.
        if not mend and step.counterexample and self.strays.may_be_slips(mender.undeclared, step):
            mend = mender.edit() if self._may_search() else None
        # Some declared symbol will make almost any loose bound true.
        if mend and mend.is_convincing:
            step.refuted = step.counterexample is not None
            self._adopt(step, mend, mender)
            slip = self.found[-1]
            is_shown = is_shown_elsewhere((x for rewrite in slip.rewrites for x in rewrite.changes), self.found)
            slip.is_doubt = not (step.refuted or step in self.inherited or is_shown)
        elif step.counterexample:
            step.excuse = why_open(step)

    def _explain_failure(self, step: Step, inherited: Slip | None) -> None:
        lacking = self._lacking(step)
        mender = Mender(self.board, step, tuple(slip.hypothesis for slip in lacking if slip.hypothesis))
        if not step.counterexample:
            assert inherited
            self._carry(inherited, step, mender)
            return
        if lacking and self._falls_with(lacking, step, mender):
            return
        remedy = self._remedy(mender) if self.repair and self._may_search() else None
        step.refuted = True
        if isinstance(remedy, Mend):
            self._adopt(step, remedy, mender)
        elif remedy:
            step.mended_proof = remedy.proof
            shown = self._telling_instance(step, step.current, mender.adding)
            self.found.append(Slip(step, hypothesis=remedy.hypothesis, proof=remedy.proof, counterexample=shown))
        else:
            self.found.append(Slip(step, counterexample=self._telling_instance(step, step.current, mender.adding)))

    def _telling_instance(self, step: Step, faulty: Prop, adding: Context) -> Counterexample | None:
        """One on which the claim fails as written, and would still fail as `faulty`, with all other causes removed."""
        if not step.refuted or (faulty == step.statement and not adding):
            return step.counterexample if step.refuted else None
        return self.board.refuter.refute(step.statement, (*step.context, *adding), and_fails=faulty)

    def _may_search(self) -> bool:
        self.searches_left -= 1
        return self.searches_left >= 0

    def _remedy(self, mender: Mender) -> Mend | Supplement | None:
        counterexample = mender.step.counterexample
        if counterexample and counterexample.undefined:
            return mender.hypothesis() or mender.edit(pairs=False)
        mend = mender.search.obvious()
        if not (mend and mend.candidate.is_tight) and (found := mender.shared_hypothesis() or mender.step_size_bound()):
            return found
        mend = mend or mender.edit()
        if not (mend and mend.is_convincing):
            return mender.hypothesis() or mend
        # A term that is written nowhere near may only be making up for convexity.
        is_invented = mend.candidate.changes[0].kind is SlipKind.MISSING_TERM and not mend.candidate.fits
        return (is_invented and mender.function_class()) or mend

    def _lacking(self, step: Step) -> list[Slip]:
        """Earlier findings of a missing hypothesis that would be in force here too."""
        stated = {x for x in step.context if not x.implicit}
        found = []
        for slip in self.found:
            if slip.hypothesis and slip.proof and not slip.rewrites and isinstance(slip.subject, Step):
                needed = symbols(slip.hypothesis)
                about = {x for x in slip.subject.context if not x.implicit and symbols(x) & needed}
                if slip.hypothesis not in stated and 2 * len(about & stated) > len(about):
                    found.append(slip)
        return found[-3:]

    def _falls_with(self, lacking: list[Slip], step: Step, mender: Mender) -> bool:
        if self.board.refuter.fails_quickly(step.current, mender.context):
            return False
        proof = mender.prove(step.current, Effort.FULL)
        if proof:
            step.refuted, step.mended_proof = True, proof
            used = [slip for slip in lacking if slip.hypothesis in proof.theorem.hypotheses]
            (used or lacking)[0].consequences.append(step)
        elif self.board.refuter.refute(step.current, mender.context):
            return False
        else:
            step.refuted = True
            self.found.append(Slip(step, hypothesis=lacking[0].hypothesis, counterexample=step.counterexample))
        return True

    def _carry(self, slip: Slip, step: Step, mender: Mender) -> None:
        """The link was not false as written, because the slip was copied into its other side."""
        mend = mender.edit(pairs=False) if self._may_search() else None
        if mend:
            self._apply(slip, step, mend)
        else:
            slip.breaks, step.mended = step, None

    def _adopt(self, step: Step, mend: Mend, mender: Mender) -> None:
        extra = _extra_hypotheses(mend.proof, mender)
        may_do_without = extra and not self.board.refuter.fails_quickly(mend.candidate.statement, step.context)
        if may_do_without and (proof := Mender(self.board, step).prove(mend.candidate.statement, Effort.DIRECT)):
            mend, extra = Mend(mend.candidate, proof), ()
        slip = Slip(step, hypothesis=extra[0] if extra else None, proof=mend.proof)
        slip.counterexample = self._telling_instance(step, mend.candidate.but_for_first(step.current), extra)
        self.found.append(slip)
        self._origins[slip] = mend, mender
        self._apply(slip, step, mend)

    def _apply(self, slip: Slip, step: Step, mend: Mend) -> None:
        before, after = step.current, mend.candidate.statement
        slip.rewrites.append(Rewrite(step, before, after, mend.candidate.changes))
        step.mended, step.mended_proof = after, mend.proof
        following = next(self.board.following_links(step), None)
        if following and (carried := carried_on(before, after, following.current)):
            following.mended, self.inherited[following] = carried, slip
        if mend.candidate.edits_previous_link:
            previous = self.board.steps[step.position - 1]
            previous.mended = carried_back(before, after, previous.current)

    def findings(self, doubted: list[Slip]) -> list[Finding]:
        """`doubted` are the slips in claims that no directive pins down, or that no counterexample bears out."""
        slips, is_strict = [*self.found, *doubted], self.board.reading.is_strict
        with self.board.guarding():
            slips += self.strays.slips_in_mentions(self.found) if is_strict else self.strays.echoes(doubted)
            write_edits(self.board, self.rereader, slips)
        for slip in (slip for slip in slips if slip.edits):
            if slip in doubted or slip.is_doubt or not is_strict:
                is_pinned = slip.subject.claim.is_pinned if isinstance(slip.subject, Step) else is_strict
                slip.doubt = UNREFUTED if is_pinned else GUESSED
            elif isinstance(slip.subject, Step) and not slip.subject.counterexample:
                slip.doubt = UNREFUTED
            else:
                slip.doubt = LACKING if slip.hypothesis else ()
            if slip in self._origins and not slip.doubt:
                slip.doubt = ("whether it is safe could not be told",)
                with self.board.guarding():
                    slip.doubt = doubt_about(self.board, slip, *self._origins[slip])
        findings = [slip.finding() for slip in slips]
        if self.repair:
            findings += mend_sort_clashes(self.board, self.rereader)
        if is_strict:
            explained = [subject for slip in slips for subject in (slip.subject, *slip.consequences)]
            findings += self.strays.findings(explained)
        return findings


def _extra_hypotheses(proof: Proved, mender: Mender) -> Context:
    return tuple(x for x in mender.adding if x in proof.theorem.hypotheses)
