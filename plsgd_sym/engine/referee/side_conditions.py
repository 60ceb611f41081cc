"""Side conditions that come in with other lines. That an author wrote a root does not show that it exists."""

from collections.abc import Iterable

from plsgd_sym.argument.implicit import presupposed
from plsgd_sym.engine.checker import Checker
from plsgd_sym.engine.referee.questions import Question
from plsgd_sym.engine.relevance import relevant
from plsgd_sym.engine.step import Step
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.terms.habits import found, is_counter, is_integrated_over, relation
from plsgd_sym.terms.hypotheses import Assumption, Context, Definition, Hypothesis
from plsgd_sym.terms.tree import Var
from plsgd_sym.terms.walk import of_one_sort


def unsettled(checker: Checker, step: Step, used: Iterable[Hypothesis]) -> Context:
    """Those among the hypotheses of a proof that the step does not presuppose itself, and that do not follow there."""
    foreign = [x for x in dict.fromkeys(used) if _is_a_side_condition(x) and x not in step.context]
    if not foreign:
        return ()
    # A name that the claim does not use is no part of it.
    used_names = relevant(step.context, [step.statement])
    context = tuple(x for x in step.context if not isinstance(x, Definition) or x.named.index or x in used_names)
    own = {y for x in context for y in presupposed(x)}
    return tuple(
        x for x in foreign if x not in own and not _follows(checker, x, relevant(context, [x, step.statement]))
    )


def _is_a_side_condition(stated: Hypothesis) -> bool:
    """The laws of norms and integrals are implicit too. They speak of any point, or of a variable of integration."""
    is_relation = isinstance(stated, Assumption) and relation(stated.statement) is not None
    is_law = not all(map(is_counter, stated.forall)) or any(map(is_integrated_over, found(Var, stated)))
    return stated.implicit and is_relation and not is_law


def _follows(checker: Checker, condition: Hypothesis, in_force: Context) -> bool:
    assert condition.closed
    context = tuple(of_one_sort([condition], in_force))
    return isinstance(checker.result(Question(condition.closed, context, effort=Effort.DIRECT).briefly()), Proved)
