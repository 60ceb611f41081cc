"""Which of the lines that do not follow are doubted, and which are refuted outright.

Without directives a hypothesis may have been missed, so a failure alone says nothing. What speaks is an edit that makes
the line follow, where no missing fact would do the same.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from plsgd_sym.argument.prose.unread import speaks_of_equality, speaks_of_orthogonality
from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee import indices, signals
from plsgd_sym.engine.referee.echoes import Echoes
from plsgd_sym.engine.referee.edits import EditSearch, Exact
from plsgd_sym.engine.referee.guesses import fitted, hunch
from plsgd_sym.engine.referee.loose import loose_edits
from plsgd_sym.engine.referee.omissions import omitted
from plsgd_sym.engine.referee.plausibility import (
    is_odd_one_out,
    is_plausible,
    may_be_a_variant,
    may_define,
    needs_a_witness,
    points_along,
    replaces_the_objective,
    says_nothing_new,
    takes_the_other_extreme,
    undoes_a_premise,
)
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.engine.referee.settling import Followed, Referee
from plsgd_sym.engine.referee.trials import Trial, Trials
from plsgd_sym.engine.slip import Rewrite, Slip
from plsgd_sym.engine.step import Step
from plsgd_sym.prover.outcome import Reason, Use
from plsgd_sym.refuter.counterexample import Counterexample
from plsgd_sym.repair.changes import Change, SlipKind, direction, sites
from plsgd_sym.repair.search import carried_on
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_opaque, is_plain_point, relation
from plsgd_sym.terms.hypotheses import Assumption, unguarded
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Prop
from plsgd_sym.terms.walk import children, free, is_scalar, kinds, size, symbols
from plsgd_sym.theory import integrals
from plsgd_sym.theory.norms import SIGN


class Doubts:
    def __init__(self, referee: Referee) -> None:
        self.referee, self.board = referee, referee.board
        self.slips: list[Slip] = []
        self.trials = Trials(referee)
        # The next link of a doubted one, as it reads with the edited side.
        self._carried: dict[Step, Prop] = {}
        # For a line that followed from a doubted one, the kind of slip that it has likely copied.
        self._copied: dict[Step, SlipKind] = {}

    def raise_all(self) -> None:
        pending = deque(step for step in self.referee.inquiries if self._is_suspect(step))
        self.board.rehearse(self._slip_in, [step for step in pending if self._is_telling(step)])
        while pending:
            step = pending.popleft()
            with self.board.guarding(step):
                if self._is_suspect(step) and (slip := self._slip_in(step)):
                    self.slips.append(slip)
                    pending.extendleft(reversed(list(self._after(slip, step))))
        self.referee.settle()
        self.slips += signals.copies(self.board, self.slips)

    def _is_suspect(self, step: Step) -> bool:
        is_excused = step.excuse or step.claim.caveat or step in self.referee.followed
        return step.verdict == "open" and not is_excused and not step.mended and not step.is_doubted

    @staticmethod
    def _is_telling(step: Step) -> bool:
        """A short bound on parameters, even in a display, is more often a condition than a claim."""
        is_condition = is_about_parameters(step.statement) and bool(direction(step.statement))
        return (step.claim.is_prominent and not is_condition) or size(step.statement) >= tuning.DISTINCTIVE_SIZE

    def _is_worth_guessing(self, step: Step) -> bool:
        """Where the displays on both sides are beyond the prover too, so are its edits."""
        shown = (x for x in self.referee.lines.around(step) if x.claim.is_prominent and x.claim.role == "claim")
        beside = sorted((x for x in shown if x is not step), key=lambda x: abs(x.position - step.position))[:2]
        is_isolated = len(beside) == 2 and all(x.verdict == "open" and not x.mended for x in beside)
        return step.claim.is_prominent and self._is_telling(step) and not is_isolated

    def _search(self, step: Step, statement: Prop) -> EditSearch:
        question = self.referee.inquiries[step].question
        near = (x.statement for x in self.board.library.neighbours(step, tuning.NEIGHBOURS))
        examples = (*(x.statement for x in question.premises[:3]), *(x for x in near if not is_opaque(x)))
        previous = next(self.board.preceding_links(step), None)
        is_borne_out = previous is not None and bool(
            previous.proof or previous.mended_proof or previous in self.referee.followed
        )
        return EditSearch(replace(question, statement=statement), examples, "left" if is_borne_out else None)

    def _slip_in(self, step: Step) -> Slip | None:
        if change := signals.correction(step):
            return self._adopted(step, step.statement, Trial(change, change.apply(step.statement), None))
        if not (raised := self._suspicion(step)):
            return None
        others = (x for x in step.claim.readings if x != step.statement)
        return None if any(self.trials.follows(step, x, _briefly) for x in others) else raised()

    def _suspicion(self, step: Step) -> Callable[[], Slip | None] | None:
        """How to raise the doubt that there is. Nothing is noted until then."""
        for written in dict.fromkeys([self._carried.get(step, step.statement), step.statement]):
            if self._is_telling(step) and (best := self._best_edit(step, written)):
                return partial(self._unless_explained, step, written, best)
        if self._is_worth_guessing(step) and (loose := self._best_loose_edit(step)):
            return partial(self._unless_explained, step, step.statement, loose)
        if not step.claim.is_prominent:
            return None
        adopted = partial(self._adopted, step, step.statement)
        if (bound := self._as_a_bound(step)) and not _counts_signs(bound):
            return partial(adopted, bound)
        if change := self._out_of_line(step):
            after, following = change.apply(step.statement), next(self.board.following_links(step), None)
            carried = (
                following and self._is_suspect(following) and carried_on(step.statement, after, following.statement)
            )
            link = (following, carried) if following and carried else None
            return partial(adopted, Trial(change, after, None, link))
        change = self._misprint(step)
        return partial(adopted, Trial(change, change.apply(step.statement), None)) if change else None

    def _unless_explained(self, step: Step, written: Prop, trial: Trial) -> Slip | None:
        """By a hypothesis that goes without saying, such as the sign of the factor that the edit changes."""
        is_idle = trial.change.kind is SlipKind.INDEX and undoes_a_premise(step, written, trial.statement)
        if not trial.is_witnessed and (is_idle or self._only_loosens(step, written, trial)):
            return None
        if not trial.is_witnessed and (
            _forgoes_orthogonality(step, trial) or _counts_signs(trial) or replaces_the_objective(step, trial.change)
        ):
            return None
        old = trial.change.old
        factors = [old] if isinstance(old, t.Sub) and is_about_parameters(old) and direction(written) else []
        signs = [Assumption((), t.Rel(">=", x, t.ZERO), guessed=True) for x in factors if is_scalar(x)]
        step.borrows = (
            () if trial.is_witnessed else omitted(self.referee, step, [*signs, *self._beyond_its_region(step)])
        )
        return None if step.borrows else self._adopted(step, written, trial)

    def _beyond_its_region(self, step: Step) -> Iterator[Assumption]:
        """Its likeliest premise, at points that the text may have placed only in words."""
        for premise in self.referee.inquiries[step].question.premises[:1]:
            guards, conclusion = unguarded(premise.statement)
            if any(is_plain_point(x) and x in premise.forall for guard in guards for x in free(guard)):
                yield replace(premise, statement=conclusion, guessed=True)

    def _only_loosens(self, step: Step, written: Prop, trial: Trial) -> bool:
        """The bound holds without the term whose sign is turned, so any bound on that term would do as well."""
        before, after = relation(written), relation(trial.statement)
        if trial.change.kind not in (SlipKind.SIGN, SlipKind.ORDER) or not (before and after and direction(written)):
            return False
        halfway = t.Rel(before.op, before.left + after.left, before.right + after.right)
        change = next(x for x in sites(written) if x.node is before).becomes(halfway, trial.change.kind, 1)
        return self.trials.follows(step, change.apply(written), _briefly) is not None

    def _misprint(self, step: Step) -> Change | None:
        around = self.referee.lines.around(step)
        change = signals.lost_gradient(step, around) or signals.lost_square(step) or signals.unmatched_term(step)
        return change or indices.two_steps(step, around, self.board.steps)

    def _as_a_bound(self, step: Step) -> Trial | None:
        """An equation of which one half follows, by an inequality that the text has just shown or assumes."""
        rel = relation(step.statement)
        if not rel or rel.op != "=" or not is_scalar(rel.left) or not (change := self._weakening(step, rel)):
            return None
        followed = self.trials.follows(step, weaker := change.apply(step.statement), hunch)
        uses = _uses(followed.proof.reason) if followed and _rests_on_its_argument(step, followed) else []
        bounds = (
            x for x in uses if x.kind != "square" and direction(x.statement) and not is_about_parameters(x.statement)
        )
        return Trial(change, weaker, followed) if any(x.kind != "algebra" for x in bounds) else None

    @staticmethod
    def _weakening(step: Step, rel: t.Rel) -> Change | None:
        site = next(x for x in sites(step.statement) if x.node is rel)
        changes = (site.becomes(t.Rel(op, rel.left, rel.right), SlipKind.RELATION, 1) for op in ("<=", ">="))
        is_bound = t.ZERO not in (rel.left, rel.right) and not is_about_parameters(rel) and not may_define(step, rel)
        return next((x for x in changes if is_bound and points_along(step, x.apply(step.statement))), None)

    def _out_of_line(self, step: Step) -> Change | None:
        """An edit that no proof bears out, but the lines on both sides do."""
        following = next(self.board.following_links(step), None)
        if following and (following.proof or following in self.referee.followed):
            return None
        chain = [*reversed(list(self.board.preceding_links(step))), step, *self.board.following_links(step)]
        around = [x for x in self.referee.lines.around(step) if x not in chain]
        shown = [x for x in sorted((*around, *chain), key=lambda x: x.position) if x.claim.is_prominent]
        place = shown.index(step) if step in shown else 0
        before, after = (
            [side for x in lines if (rel := relation(x.current)) for side in (rel.left, rel.right)]
            for lines in (shown[max(place - 1, 0) : place], shown[place + 1 : place + 2])
        )
        flickering = signals.flicker(step, before, after[1:] if following else after, following is not None)
        return flickering or signals.clash_of_units(step, chain, around)

    def _exact_edits(self, search: EditSearch) -> list[Exact]:
        """An answer from another process, or for an equal line, speaks of another copy of the tree."""
        edits = self.board.checker.result(search)
        return [replace(x, change=x.change.within(search.question.statement)) for x in edits]

    def _best_edit(self, step: Step, written: Prop) -> Trial | None:
        edits = [x for x in self._exact_edits(self._search(step, written)) if is_plausible(step, written, x)]
        edits = [x for x in edits if not self._brings_back_a_slip(step, x.change)]
        # An inline formula was tried with less effort than its edits get.
        if edits and not step.claim.is_prominent and self.trials.follows(step, written):
            return None
        if len(edits) > tuning.EDITS_PROVED:
            echoes = self._echoes(step, written)
            edits[1:] = sorted(edits[1:], key=lambda x: not echoes.gain(x.change))
        edits.sort(key=lambda x: x.change.kind is not self._copied.get(step))
        trials = []
        for edit in edits[: tuning.EDITS_PROVED]:
            if trial := self._tried(step, written, edit):
                trials.append(trial)
                if trial.is_witnessed:
                    return trial
        return next(
            (x for x in trials[:-1] if not self._only_loosens(step, written, x)), trials[-1] if trials else None
        )

    def _brings_back_a_slip(self, step: Step, change: Change) -> bool:
        """It puts in a letter that an earlier link has by mistake."""
        earlier = (x for x in self.board.preceding_links(step) if x.mended)
        mistaken = {name for x in earlier for name in symbols(x.statement) - symbols(x.current)}
        return not mistaken.isdisjoint(symbols(change.new) - symbols(change.old))

    def _echoes(self, step: Step, written: Prop) -> Echoes:
        question, unit = self.referee.inquiries[step].question, self.referee.lines.results_and_neighbours(step)
        stated = (x for x in (*question.premises, *question.context) if not x.implicit)
        elsewhere = [*(x.statement for x in unit if x is not step), *stated]
        return Echoes(step, written, elsewhere, may_revert=self.trials.is_built_on(step))

    def _loose_edits(self, step: Step) -> list[Change]:
        search, echoes = self._search(step, step.statement), self._echoes(step, step.statement)
        edits = loose_edits(step, search, echoes, self.board.refuter, self.trials.is_built_on(step))
        tight = islice(self._tightening_the_next(step), tuning.EDITS_PROVED)
        return [*tight, *islice(edits, tuning.LOOSE_EDITS_PROVED)]

    def _tightening_the_next(self, step: Step) -> Iterator[Change]:
        """Edits of its right side with which the next link, that follows as written, has nothing to spare."""
        following = self.trials.next_link_if_followed(step)
        if not following or not direction(following.statement):
            return
        search = replace(self._search(following, following.statement), kept="right")
        for edit in self._exact_edits(search):
            change = edit.change.carried_back(following.statement, step.statement)
            is_fit = is_plausible(following, following.statement, edit)
            if change and is_fit and is_plausible(step, step.statement, replace(edit, change=change)):
                yield change

    def _best_loose_edit(self, step: Step) -> Trial | None:
        """With something to spare, an edit may merely weaken the line. So what follows from it must still do so."""
        for change in self._loose_edits(step):
            trial = self.trials.of(step, step.statement, change, hunch)
            if trial and (trial.link or self._is_borne_out(step, trial)):
                return trial
        return None

    def _is_borne_out(self, step: Step, trial: Trial) -> bool:
        """Where nothing follows from a bound, to make an identity of it is no mend."""
        change, uses = trial.change, _uses(trial.followed.proof.reason) if trial.followed else []
        is_bound = takes_the_other_extreme(step, change) or any(direction(x.statement) for x in uses)
        is_identity = bool(direction(step.statement)) and not is_bound
        is_variant = may_be_a_variant(step) and symbols(change.old) != symbols(change.new)
        if says_nothing_new(step, step.statement, trial):
            return False
        if (is_identity or is_variant) and not self.trials.is_built_on(step):
            return False
        return not self.trials.is_missed_later(step, trial.statement)

    def _tried(self, step: Step, written: Prop, edit: Exact) -> Trial | None:
        posed = hunch if edit.misfits else partial(fitted, depth=edit.depth)
        trial = self.trials.of(step, written, edit.change, posed)
        # Any line can be turned round to agree with one that is itself wrong or misread.
        if trial and trial.followed and edit.change.kind is SlipKind.RELATION:
            return trial if _rests_on_no_open_line(trial.followed) else None
        if trial and not trial.link and says_nothing_new(step, written, trial):
            return replace(trial, is_needed_later=True) if self.trials.is_needed_later(step, trial.statement) else None
        is_copy = edit.change.kind is self._copied.get(step)
        if not trial or trial.link or is_copy or not needs_a_witness(step, written, edit):
            return trial
        if self.trials.is_needed_later(step, trial.statement):
            return replace(trial, is_needed_later=True)
        if any(link.position < step.position for link, _ in self.trials.sharing_a_side(step, written, trial.statement)):
            return None
        is_echoed = not may_be_a_variant(step) and self._echoes(step, written).gain(edit.change) > 0
        is_restated = may_be_a_variant(step) and edit.change.old is getattr(relation(written), "left", None)
        is_telling = is_echoed or is_odd_one_out(written, edit) or (self.trials.is_built_on(step) and not is_restated)
        return trial if is_telling and not self.trials.is_missed_later(step, trial.statement) else None

    def _adopted(self, step: Step, written: Prop, trial: Trial) -> Slip:
        proof = trial.followed.proof if trial.followed else None
        slip = Slip(step, [Rewrite(step, written, trial.statement, (trial.change,))], proof=proof)
        step.mended, step.mended_proof, step.is_doubted = trial.statement, proof, True
        if trial.link:
            link, link.mended = trial.link[0], trial.link[1]
            slip.consequences.append(link)
        slip.counterexample = self._refutation(step) if trial.link and proof and written == step.statement else None
        step.counterexample, step.refuted = slip.counterexample, slip.counterexample is not None
        slip.is_doubt = not step.refuted
        return slip

    def _after(self, slip: Slip, step: Step) -> Iterator[Step]:
        """Asks again for the lines that use the mended one. Those that no longer follow have copied its slip."""
        following = next(self.board.following_links(step), None)
        for rewrite in slip.rewrites:
            assert isinstance(rewrite.before, Prop) and isinstance(rewrite.after, Prop)
            if following and (carried := carried_on(rewrite.before, rewrite.after, following.statement)):
                self._carried[following] = carried
        # Each that rests on it must be asked; of those that were merely offered it, a few.
        resting = self.trials.dependents(step)
        others = (x for x in self.trials.users[step] if x not in resting and not x.proof and not x.mended)
        users = dict.fromkeys([*resting, *islice(others, tuning.USERS_ASKED_AGAIN)])
        for user in (x for x in users if not x.proof and not x.mended and not x.is_doubted):
            was_followed = user in self.referee.followed
            self.referee.follow([user])
            self.referee.settle([user])
            if was_followed and user not in self.referee.followed:
                self._copied.update((user, x.changes[0].kind) for x in slip.rewrites)
                yield user

    def _refutation(self, step: Step) -> Counterexample | None:
        """Under all the lines that the step may rest on."""
        asked = self.referee.inquiries[step]
        question, about = asked.question, symbols(step.statement)
        trees = (step.statement, *question.context, *question.premises)
        if any(t.Uninterpreted in kinds(x) or integrals.presupposed_by(x) for x in trees):
            return None
        lines = (x for x in question.premises if x not in asked.lines or not all(y.proof for y in asked.lines[x].links))
        return self.board.refuter.refute(step.statement, (*question.context, *(x for x in lines if symbols(x) & about)))


def _briefly(question: Question) -> Question:
    return question.briefly(tuning.EDIT_ALLOWANCE)


def _uses(reason: Reason) -> list[Use]:
    return [*reason.uses, *(x for part in reason.parts for x in _uses(part))]


def _forgoes_orthogonality(step: Step, trial: Trial) -> bool:
    """The edit makes room for the cross terms of a squared sum, which vanish for noise, or by words nearby."""
    rel, used = relation(step.statement), trial.followed.proof.theorem.hypotheses if trial.followed else ()
    is_of_a_sum = rel is not None and any(t.Big in kinds(x) for x in found(t.Norm, rel.left))
    means = (x for stated in used if (x := relation(stated.says)) and x.op == "=" and isinstance(x.left, t.Expect))
    is_of_noise = rel is not None and any(map(_is_centred, found(t.Expect, rel.left)))
    is_said = is_of_noise or speaks_of_orthogonality(step.claim.passage)
    return is_of_a_sum and bool(direction(step.statement)) and not any(means) and is_said


def _counts_signs(trial: Trial) -> bool:
    """It makes a bound of an equation that holds if no entry of a sign is zero, as authors take for granted."""
    used = trial.followed.proof.theorem.hypotheses if trial.followed else ()
    return trial.change.kind is SlipKind.RELATION and any(
        x.forall and SIGN in free(x) and direction(x.says) for x in used if x.says
    )


def _is_centred(mean: t.Expect) -> bool:
    """It has the norm of a sum of sampled gradients, each less something."""
    terms = (x.body for norm in found(t.Norm, mean) for x in found(t.Big, norm))
    return any(
        isinstance(x, t.Sub) and isinstance(x.left, t.Grad) and any(map(index_letters, x.left.fn.index)) for x in terms
    )


def _rests_on_no_open_line(followed: Followed) -> bool:
    return all(link.verdict != "open" for line in followed.lines for link in line.links)


def _rests_on_its_argument(step: Step, followed: Followed) -> bool:
    """Each open line behind it is a display of the same proof, and was not written as one half of the equation."""
    unproved = [link for line in followed.lines for link in line.links if link.verdict == "open"]
    if not all(x.is_argued and x.position < step.position and _share_a_unit(x, step) for x in unproved):
        return False
    halves = (children(x.statement) for x in unproved)
    is_halved = any(set(x) == set(children(step.statement)) for x in halves)
    return not unproved or not (is_halved or speaks_of_equality(step.claim.passage))


def _share_a_unit(one: Step, other: Step) -> bool:
    ours, theirs = one.claim.passage, other.claim.passage
    return ours is not None and theirs is not None and ours.unit is theirs.unit
