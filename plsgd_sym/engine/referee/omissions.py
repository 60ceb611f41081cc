"""Usual hypotheses that the text may have left out, or that were not recognised in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from plsgd_sym.argument.prose.side_conditions import descent
from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.settling import Followed, Referee
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.hypotheses import usually_assumed
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.hypotheses import Assumption, Context, Hypothesis


def omitted(referee: Referee, step: Step, also: Sequence[Hypothesis] = ()) -> Context:
    """Those under which the step would follow as it is written."""
    asked = referee.inquiries[step]
    statement, context = asked.question.statement, asked.question.context
    usual = (*usually_assumed(Lexicon(statement, (), context, are_all_meant=True)), *descent(statement), *also)
    usual += tuple(_independence(context))
    question = replace(asked.question, context=(*context, *usual)).briefly(tuning.FIRST_BUDGET)
    outcome = referee.ask(replace(asked, question=question)) if usual else None
    return tuple(x for x in usual if x in outcome.proof.theorem.hypotheses) if isinstance(outcome, Followed) else ()


def _independence(context: Context) -> Iterator[Hypothesis]:
    """Across the workers, of noise whose mean given the past is stated."""
    for stated in context:
        match relation(stated.says):
            case t.Rel("=", t.Expect(t.Var(index=(t.Var() as step, t.Var() as worker)) as noise, (t.Past(),) as past)):
                yield Assumption((step,), t.Independent(worker, noise, past), guessed=True)


def note_omissions(referee: Referee) -> None:
    """For the open steps that most others wait for."""
    board = referee.board
    waiting = Counter(root for step in board.steps for root in step.waits_for)
    undecided = (x for x in referee.inquiries if x.verdict == "open" and not x.mended and not x.claim.is_pinned)
    steps = sorted(undecided, key=lambda x: (-waiting[x], not x.claim.is_prominent))[: 2 * tuning.QUESTIONS]
    steps = [x for x in steps if not x.stuck or x.stuck.cause != "budget"]
    board.rehearse(partial(omitted, referee), steps)
    for step in steps:
        with board.guarding(step):
            step.borrows = omitted(referee, step)
