"""An edit tried out: whether the line then follows, and what the lines around it make of that."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.engine.referee.settling import Followed, Referee
from plsgd_sym.engine.step import Step
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.repair.changes import Change
from plsgd_sym.repair.search import carried_back, carried_on
from plsgd_sym.terms.tree import Prop

# Says how much work a question is worth.
Posing = Callable[[Question], Question]


@dataclass(frozen=True)
class Trial:
    change: Change
    statement: Prop
    followed: Followed | None
    # The link that shares the edited side, as it then reads, if it fails as written and follows so.
    link: tuple[Step, Prop] | None = None
    # A later line follows only from the edited form.
    is_needed_later: bool = False

    @property
    def is_witnessed(self) -> bool:
        return self.link is not None or self.is_needed_later


class Trials:
    def __init__(self, referee: Referee) -> None:
        self.referee, self.board = referee, referee.board
        # For each step, those that were offered it as one of their likeliest premises.
        self.users: dict[Step, list[Step]] = defaultdict(list)
        for user, asked in referee.inquiries.items():
            for line in (asked.lines[x] for x in asked.question.premises if x in asked.lines):
                for link in line.links:
                    self.users[link].append(user)

    def follows(self, step: Step, statement: Prop, posed: Posing = lambda question: question) -> Followed | None:
        if not (asked := self.referee.inquiries.get(step)):
            return None
        question = replace(asked.question, statement=statement, effort=max(asked.question.effort, Effort.DIRECT))
        outcome = self.referee.ask(replace(asked, question=posed(question)))
        return outcome if isinstance(outcome, Followed) else None

    def of(self, step: Step, written: Prop, change: Change, posed: Posing) -> Trial | None:
        statement = change.apply(written)
        if not (followed := self.follows(step, statement, posed)) or self.referee.absurd(step, followed):
            return None
        trial = Trial(change.within(written), statement, followed)
        for link, carried in self.sharing_a_side(step, written, statement):
            holds = self.follows(link, carried) is not None
            was_followed = link in self.referee.followed or bool(link.proof or link.mended_proof)
            if link.position < step.position and was_followed and not holds:
                return None
            trial = replace(trial, link=(link, carried)) if holds and not was_followed else trial
        return trial

    def sharing_a_side(self, step: Step, written: Prop, statement: Prop) -> Iterator[tuple[Step, Prop]]:
        previous = self.board.steps[step.position - 1] if step.claim.continues and step.position else None
        if previous and previous.claim.readings and (back := carried_back(written, statement, previous.current)):
            yield previous, back
        following = next(self.board.following_links(step), None)
        if following and (on := carried_on(written, statement, following.statement)):
            yield following, on

    def is_needed_later(self, step: Step, statement: Prop) -> bool:
        users = [
            x for x in self.users[step] if x not in self.referee.followed and not x.proof and x not in step.siblings
        ]
        return any(self._follow_from(step, statement, users))

    def is_built_on(self, step: Step) -> bool:
        """Some line follows from the very side that an edit would change."""
        is_last = next(self.board.following_links(step), None) is None
        return bool(self.dependents(step) if is_last else self.next_link_if_followed(step))

    def is_missed_later(self, step: Step, statement: Prop) -> bool:
        """Whether a later line follows from the step as it is written, and not from this statement."""
        following = self.next_link_if_followed(step)
        carried = following and carried_on(step.statement, statement, following.statement)
        if following and carried and not self.follows(following, carried):
            return True
        return not all(self._follow_from(step, statement, self.dependents(step)))

    def next_link_if_followed(self, step: Step) -> Step | None:
        following = next(self.board.following_links(step), None)
        return following if following and following in self.referee.followed else None

    def dependents(self, step: Step) -> list[Step]:
        """The lines of other formulas that follow from it."""
        followed = ((x, self.referee.followed[x]) for x in self.users[step] if x in self.referee.followed)
        return [x for x, how in followed if any(step in line.links for line in how.lines) and x not in step.siblings]

    def _follow_from(self, step: Step, statement: Prop, users: Sequence[Step]) -> Iterator[bool]:
        step.mended = statement
        try:
            inquiries = [self.referee.inquiry(user) for user in list(dict.fromkeys(users))[: tuning.WITNESSES]]
        finally:
            step.mended = None
        return (isinstance(self.referee.ask(asked), Followed) for asked in inquiries)
