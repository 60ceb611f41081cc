"""From what each line follows from, to verdicts: proved once all its premises are, and else conditional on them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from plsgd_sym.argument.implicit import presupposed
from plsgd_sym.argument.prose.optimality import optimality_conditions
from plsgd_sym.argument.prose.outline import Unit
from plsgd_sym.argument.prose.stacks import is_of_a_stack
from plsgd_sym.engine import judging, tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.referee import invariants
from plsgd_sym.engine.referee.chains import Line
from plsgd_sym.engine.referee.collapse import vanishing
from plsgd_sym.engine.referee.factors import taken_positive
from plsgd_sym.engine.referee.inquiries import Inquiry, inquiry
from plsgd_sym.engine.referee.lines import Lines
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.engine.referee.side_conditions import unsettled
from plsgd_sym.engine.relevance import relevant
from plsgd_sym.engine.step import Step, place
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Effort, Proved, Stuck
from plsgd_sym.prover.premises import chained
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.terms.habits import is_about_parameters, is_recursive, is_sign, relation, subjects
from plsgd_sym.terms.hypotheses import Assumption, Context, Definition, Hypothesis, Minimizer, Property
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import ZERO, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, symbol, symbols


@dataclass(frozen=True)
class Followed:
    """A proof that has some lines, and perhaps hypotheses from elsewhere, among its hypotheses."""

    proof: Proved
    lines: tuple[Line, ...]
    elsewhere: Context

    def is_of(self, step: Step) -> bool:
        """A step is asked about as a fix leaves it, which says nothing of the claim as written."""
        return self.proof.theorem.statement == step.statement


class Referee:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.lines = Lines(board.steps, board.reading.outline)
        self.followed: dict[Step, Followed] = {}
        self.inquiries: dict[Step, Inquiry] = {}
        self._summaries: dict[Line, Theorem | None] = {}
        self._tried: set[tuple[Step, Followed]] = set()
        self._tried_alone: set[Step] = set()

    def inquiry(self, step: Step, without: Iterable[Line] = ()) -> Inquiry:
        general, numeric = ([x for x in lines if x not in without] for lines in self.lines.offered_to(step))
        asked = inquiry(step, general, numeric, self.board.classes_named(step))
        shown = dict(self._invariants(step, asked.question))
        posed = asked.question
        context = (*(x for x in posed.context if x not in shown), *shown)
        question = replace(posed, context=context, remarks=posed.remarks.union(shown))
        elsewhere = tuple(x for x in asked.elsewhere if x not in shown)
        return replace(asked, question=question, elsewhere=elsewhere, invariants=shown) if shown else asked

    def _invariants(self, step: Step, question: Question) -> Iterator[tuple[Hypothesis, Theorem]]:
        # A rule in a proof may be that of one case, unless the proof also gives the first term.
        rules = [x for x in step.claim.local if isinstance(x, Definition)]
        own = {symbol(x.named) for x in rules if not is_recursive(x)}
        passing = set(step.claim.local).difference(x for x in rules if symbol(x.named) in own)
        standing = tuple(x for x in step.context if x not in passing and x in question.context)
        for options in invariants.candidates(question.statement, standing):
            for x in options:
                posed = Question(x.statement, invariants.grounds(x, standing), effort=Effort.FULL).briefly()
                if isinstance(outcome := self.board.checker.result(posed), Proved):
                    yield x, outcome.theorem
                    break

    def follow(self, steps: Sequence[Step]) -> None:
        """Each question stands by itself, so all are asked at once."""
        for step in steps:
            with self.board.guarding(step):
                self.inquiries[step] = self.inquiry(step)
        asked = [step for step in steps if step in self.inquiries]
        self.board.prepare([self.inquiries[step].question for step in asked])
        for step in asked:
            with self.board.guarding(step):
                self._note(step, self.inquiries[step])
        self._grant_signs([x for x in asked if x not in self.followed and x.is_checked and x.is_argued])

    def _grant_signs(self, steps: Sequence[Step]) -> None:
        """A line may lack only the sign of a factor. It is then conditional on that."""
        granted: dict[Step, Inquiry] = {}
        for step in steps:
            with self.board.guarding(step):
                asked = self.inquiries[step]
                if signs := tuple(self._unsettled_signs(asked.question)):
                    question = replace(asked.question, context=(*asked.question.context, *signs))
                    elsewhere = (*asked.elsewhere, *signs)
                    granted[step] = replace(
                        asked, question=question.briefly(tuning.EDIT_ALLOWANCE), elsewhere=elsewhere
                    )
        self.board.prepare([x.question for x in granted.values()])
        for step, asked in granted.items():
            with self.board.guarding(step):
                if isinstance(outcome := self.ask(asked), Followed):
                    self.followed[step], self.inquiries[step] = outcome, asked

    def _unsettled_signs(self, question: Question) -> Iterator[Assumption]:
        stated = tuple(x for x in question.context if is_about_parameters(x) or isinstance(x, Property))
        for factor in taken_positive(question.statement):
            either = (Rel(op, factor, ZERO) for op in (">=", "<="))
            asked = (Question(x, relevant(stated, [x]), effort=Effort.ALGEBRA).briefly() for x in either)
            if not any(isinstance(self.board.checker.result(x), Proved) for x in asked):
                yield Assumption((), Rel(">", factor, ZERO), guessed=True, span=factor.span)

    def look_again(self) -> None:
        waiting = Counter(root for step in self.board.steps for root in step.waits_for)
        undecided = (x for x in self.inquiries if x.verdict == "open" and not x.excuse and not x.claim.is_pinned)
        wanted = (x for x in undecided if x.claim.is_prominent or waiting[x])
        steps = sorted((x for x in wanted if not x.is_doubted), key=lambda x: -waiting[x])[: tuning.SECOND_LOOKS]
        spent = sum(x.stuck.work for x in self.inquiries if x.verdict == "open" and x.stuck)
        costs = accumulate(tuning.PATIENCE * x.stuck.work if x.stuck else 0 for x in steps)
        steps = [x for x, cost in zip(steps, costs, strict=True) if spent + cost <= tuning.WORK_ON_OPEN_LINES]
        patient: dict[Step, Inquiry] = {}
        for step in steps:
            with self.board.guarding(step):
                asked = self.inquiry(step)
                patient[step] = replace(
                    asked, question=replace(asked.question, effort=Effort.FULL, patience=tuning.PATIENCE)
                )
        self.board.rehearse(self.ask, list(patient.values()))
        for step, asked in patient.items():
            with self.board.guarding(step):
                if isinstance(outcome := self.ask(asked), Followed):
                    self.followed[step], self.inquiries[step] = outcome, asked
        self.settle()

    def _note(self, step: Step, asked: Inquiry) -> None:
        self.followed.pop(step, None)
        step.conditional, step.borrows = None, ()
        outcome = self.ask(asked)
        if isinstance(outcome, Followed):
            self.followed[step] = outcome
        elif not step.stuck or not step.claim.is_pinned:
            step.stuck = outcome

    def ask(self, asked: Inquiry) -> Followed | Stuck:
        outcome = self.board.checker.result(asked.question)
        if isinstance(outcome, Stuck):
            return outcome
        used = outcome.theorem.hypotheses
        if elsewhere := tuple(x for x in asked.elsewhere if x in used):
            context = tuple(x for x in asked.question.context if x not in asked.elsewhere)
            without = self.ask(replace(asked, question=replace(asked.question, context=context), elsewhere=()))
            if isinstance(without, Followed):
                return without
        if clash := _contradiction(used):
            return Stuck(
                "unsupported", ("what it would follow from cannot all hold: ", *listed([*map(describe, clash)]))
            )
        return Followed(outcome, tuple(dict.fromkeys(asked.lines[x] for x in used if x in asked.lines)), elsewhere)

    def settle(self, steps: Sequence[Step] = ()) -> None:
        """All, or some with their premises. The stack is explicit, since an argument may be thousands of lines long."""
        done: set[Step] = set()
        for root in [step for step in steps or self.board.steps if step in self.followed]:
            path, broken = dict.fromkeys([root]), dict[Step, list[Line]]()
            while path:
                step = next(reversed(path))
                followed = None if step in done or step.proof else self.followed.get(step)
                links = [(line, link) for line in followed.lines for link in line.links] if followed else []
                if circular := [line for line, link in links if link in path]:
                    self._do_without(step, broken.setdefault(step, []), circular, "that rest on it")
                elif waiting := next((link for _, link in links if link not in done), None):
                    path[waiting] = None
                elif followed and (absurd := self.absurd(step, followed)):
                    self._do_without(step, broken.setdefault(step, []), absurd, "that make one of its norms zero")
                else:
                    if followed:
                        with self.board.guarding(step):
                            self._conclude(step, followed)
                    done.add(step)
                    del path[step]

    def absurd(self, step: Step, followed: Followed) -> list[Line]:
        """Those of its unproved premises that prove too much."""
        asked, unproved = self.inquiries[step], [x for x in followed.lines if not all(y.proof for y in x.links)]
        with self.board.guarding(step):
            for question in vanishing(asked.question, followed.proof.theorem.hypotheses) if unproved else ():
                if isinstance(outcome := self.board.checker.result(question), Proved):
                    used = {asked.lines.get(x) for x in outcome.theorem.hypotheses}
                    return [x for x in unproved if x in used]
        return []

    def _do_without(self, step: Step, banned: list[Line], lines: list[Line], why: str) -> None:
        is_last_try = len(banned) >= tuning.PREMISES_BANNED
        banned += lines
        del self.followed[step]
        step.borrows = ()
        step.conditional, step.stuck = None, Stuck("unsupported", (f"it follows only from lines {why}",))
        if not is_last_try:
            with self.board.guarding(step):
                self.inquiries[step] = self.inquiry(step, banned)
                self._note(step, self.inquiries[step])

    def _conclude(self, step: Step, followed: Followed) -> None:
        if not followed.is_of(step):
            step.conditional, step.mended_proof = None, step.mended_proof or self._discharged(step, followed)
            step.stuck = Stuck("unsupported", ("it follows once a slip nearby is mended",))
            return
        links = [link for line in followed.lines for link in line.claimed]
        is_shown = all(self._shown(step, x) for x in followed.elsewhere)
        if is_shown and all(link.proof for link in links) and (step, followed) not in self._tried:
            self._tried.add((step, followed))
            if self._is_discharged(step, followed) or self._is_discharged_anew(step):
                return
        unproved = [link for link in links if not link.proof]
        roots = {root for link in unproved for root in (link.waits_for if link.conditional else ()) or [link]}
        waits_for = tuple(sorted(roots, key=lambda root: root.position))
        # What a proof says in passing, such as an optimality condition, may be known to the prover in another form.
        is_near = len(waits_for) == 1 and not waits_for[0].claim.is_prominent
        is_near = is_near and (step.is_stated or _unit(waits_for[0]) is not _unit(step))
        if is_near and step not in self._tried_alone:
            self._tried_alone.add(step)
            if self._is_discharged_anew(step):
                return
        if twin := next((x for x in waits_for if self._restates(step, x)), None):
            step.conditional = None
            step.stuck = Stuck("unsupported", (f"it restates {place(twin, step)}, which is open",))
            return
        step.conditional, step.premises, step.waits_for = followed.proof, tuple(links), waits_for
        step.borrows = self._lacking(step, followed)

    def _is_discharged(self, step: Step, followed: Followed) -> bool:
        if proof := self._discharged(step, followed):
            step.proof, step.conditional = proof, None
            step.premises = tuple(link for line in followed.lines for link in line.claimed)
        return proof is not None

    def _is_discharged_anew(self, step: Step) -> bool:
        """A line that is proved is offered without the conditions that its proof did not need."""
        before = self.inquiries[step]
        unproved = [line for line in before.lines.values() if not all(link.proof for link in line.links)]
        asked = self.inquiries[step] = self.inquiry(step, unproved)
        followed = self.ask(asked) if asked.question != before.question else None
        links = (link for line in followed.lines for link in line.links) if isinstance(followed, Followed) else ()
        if (
            isinstance(followed, Followed)
            and followed.is_of(step)
            and all(x.proof for x in links)
            and self._is_discharged(step, followed)
        ):
            self.followed[step] = followed
            return True
        self.inquiries[step] = before
        return False

    def _shown(self, step: Step, borrowed: Hypothesis) -> Theorem | None:
        """A class that the text only mentions, or a condition that it only implies, may follow from what it assumes."""
        is_a_condition = isinstance(borrowed, Assumption) and not borrowed.forall and is_about_parameters(borrowed)
        if not (isinstance(borrowed, Property) or is_a_condition) or not borrowed.closed:
            return None
        context = relevant(step.context, [borrowed, *(x for x in step.context if isinstance(x, Definition))])
        question = Question(borrowed.closed, context, effort=Effort.ALGEBRA if is_a_condition else Effort.FULL)
        outcome = self.board.checker.result(question.briefly() if is_a_condition else question)
        return outcome.theorem if isinstance(outcome, Proved) else None

    def _lacking(self, step: Step, followed: Followed) -> Context:
        """What its proof uses, and is not assumed here. Once its premises are proved, what their proofs use too."""
        used, lines = followed.proof.theorem.hypotheses, self.inquiries[step].lines
        proofs = [link.proof for line in followed.lines for link in line.claimed]
        if followed.elsewhere or not all(proofs):
            # To rest on a line is to rest on what it presupposes.
            covered = {y for x in used if x in lines or x in followed.elsewhere for y in presupposed(x)}
            return *followed.elsewhere, *unsettled(self.board.checker, step, (x for x in used if x not in covered))
        theirs = [x for proof in proofs if proof for x in proof.theorem.hypotheses]
        stated = dict.fromkeys(x for x in theirs if not x.implicit and x not in step.context)
        return tuple(stated) or unsettled(self.board.checker, step, (*used, *theirs))

    def _restates(self, step: Step, root: Step) -> bool:
        """To say it twice is no reason for it. Another result may be restated, but not in the proof of its own copy."""
        sides, ours, theirs = _sides(root.statement), step.claim.passage, root.claim.passage
        if root.verdict != "open" or sides != _sides(step.statement) or not ours or not theirs:
            return False
        if set(root.claim.formula.labels) & set(step.claim.formula.cites):
            return False
        own = (x for x in self.lines.results_and_neighbours(step) if x.is_stated and not step.is_stated)
        return not root.is_stated or theirs.unit is ours.unit or any(_sides(x.statement) == sides for x in own)

    def _discharged(self, step: Step, followed: Followed) -> Proved | None:
        proof = self._without_its_lines(step, followed)
        return proof if proof and not unsettled(self.board.checker, step, proof.theorem.hypotheses) else None

    def _without_its_lines(self, step: Step, followed: Followed) -> Proved | None:
        lines, used = self.inquiries[step].lines, followed.proof.theorem.hypotheses
        unspoken = {x: theorem for x, theorem in self.inquiries[step].invariants.items() if x in used}
        if not followed.lines and not followed.elsewhere and not unspoken:
            return followed.proof
        cited = {x: theorem for x in used if x in lines and (theorem := self._theorem(lines[x]))}
        if len(cited) < sum(x in lines for x in used) or not all(self._shown(step, x) for x in followed.elsewhere):
            return None
        cited |= unspoken | {x: theorem for x in followed.elsewhere if (theorem := self._shown(step, x))}
        inherited = (y for x in used if x in lines for y in _of_the_scene(lines[x], cited[x], step))
        theorem = self.board.checker.discharged(followed.proof.theorem, (*step.context, *inherited), cited)
        is_sound = theorem is not None and not _contradiction(theorem.hypotheses)
        return replace(followed.proof, theorem=theorem, cited=cited) if theorem and is_sound else None

    def _theorem(self, line: Line) -> Theorem | None:
        theorems = [link.proof.theorem for link in line.links if link.proof]
        if len(line.links) == 1:
            return theorems[0]
        if line not in self._summaries:
            context = tuple(dict.fromkeys([*line.definition, *(x for theorem in theorems for x in theorem.hypotheses)]))
            self._summaries[line] = chained(line.statement, context, theorems)
        return self._summaries[line]


def _sides(statement: Prop) -> set[int]:
    rel = relation(statement)
    return {fingerprint(rel.left), fingerprint(rel.right)} if rel else {fingerprint(statement)}


def _contradiction(used: Context) -> Context:
    """Among what was read from the text, or is a line of it. One relation by itself is taken to be possible."""
    substantial = [x for x in used if not x.implicit and not is_sign(x)]
    bounds = (x for x in used if is_about_parameters(x) and (x in substantial or subjects(x)))
    needs_a_look = len(substantial) > 1 or not all(map(_is_met_by_positives, bounds))
    return judging.consistency(used).clash if needs_a_look else ()


def _is_met_by_positives(bound: Hypothesis) -> bool:
    match bound.says:
        case Rel(">" | ">=" | "!=", Var(), zero) | Rel("<" | "<=", zero, Var()):
            return zero == ZERO
    return relation(bound.says) is None


def _of_the_scene(line: Line, theorem: Theorem, user: Step) -> Iterator[Hypothesis]:
    """What the user need not name: a minimizer from before that argument, or a sign, a name or a stack in it."""
    named = frozenset[Symbol]().union(*map(symbols, (*user.context, user.statement)))
    for stated in (x for x in theorem.hypotheses if x.guessed):
        foreign = [x for x in free(stated) if symbol(x) not in named]
        if foreign and (
            is_sign(stated)
            or (isinstance(stated, Definition) and not is_recursive(stated) and symbol(stated.named) not in named)
            or (is_of_a_stack(stated) and all(isinstance(x, Var) and x.sort is Sort.MATRIX for x in foreign))
        ):
            yield stated
    yield from optimality_conditions(theorem.hypotheses, user.context)
    start = line.passage.unit.passages[0].sentence.span(0, 1)
    for x in (x for x in theorem.hypotheses if isinstance(x, Minimizer) and x.guessed and x.span):
        is_before = x.span is not None and x.span.file is start.file and x.span.start < start.start
        if is_before and symbol(x.point) not in named:
            yield x


def _unit(step: Step) -> Unit | None:
    return step.claim.passage.unit if step.claim.passage else None
