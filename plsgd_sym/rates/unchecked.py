"""The conditions that the values of a training configuration were not tested against."""

from collections.abc import Collection, Iterator, Sequence

from plsgd_sym.rates.algebra import name_of
from plsgd_sym.rates.evaluation import Check, Unchecked
from plsgd_sym.rates.setting import Setting, is_only_a_sign, setting_of
from plsgd_sym.result import Result
from plsgd_sym.source.document import Formula
from plsgd_sym.terms.hypotheses import Assumption, Hypothesis, Property
from plsgd_sym.terms.tree import OpaqueProp, Rel, Var
from plsgd_sym.terms.walk import Symbol, free, symbol, symbols


def undecided(checks: Sequence[Check], settings: Collection[Setting], given: Collection[Symbol]) -> Iterator[Unchecked]:
    """Not the mere sign of a constant without a value, which says nothing about the configuration."""
    for check in (check for check in checks if check.holds is None):
        setting = next(setting for setting in settings if check.source in setting.context)
        condition = setting.unfolded(check.condition, frozenset(given))
        is_unstated = check.source.implicit or isinstance(check.source, Property)
        if is_only_a_sign(condition) or (is_unstated and symbols(condition).isdisjoint(given)):
            continue
        bound = {*given, *map(symbol, check.source.forall)}
        missing = sorted({name_of(var) for var in free(condition) if isinstance(var, Var) and symbol(var) not in bound})
        why = f"there is no value for {', '.join(missing)}; give one with --set or --key"
        yield Unchecked((check.condition,), check.source.span, why if missing else "it could not be decided")


def untestable(settings: Collection[Setting], step_size: Var | None) -> Iterator[Unchecked]:
    found = {x: None for setting in settings for x in setting.context if _is_beyond_numbers(x, setting, step_size)}
    for hypothesis in found:
        assert isinstance(hypothesis, Assumption)
        yield Unchecked((hypothesis.statement,), hypothesis.span, "it is not arithmetic in the parameters alone")


def _is_beyond_numbers(hypothesis: Hypothesis, setting: Setting, step_size: Var | None) -> bool:
    """A limit on the step size such as `γ ≤ 1/‖A‖`; but not a recursion, which has the run on both its sides."""
    if not isinstance(hypothesis, Assumption) or hypothesis.implicit or hypothesis in setting.conditions:
        return False
    statement = hypothesis.statement
    if isinstance(statement, OpaqueProp):
        return True
    if not step_size or symbol(step_size) not in symbols(statement):
        return False
    parameters = {symbol(var) for var in setting.parameters}
    return not isinstance(statement, Rel) or any(symbols(x) <= parameters for x in (statement.left, statement.right))


def unseen(result: Result) -> Iterator[Unchecked]:
    """Where the document may hold a condition that is not among those tested."""
    reading = result.reading
    if any(hypothesis.guessed for hypothesis in reading.hypotheses):
        why = "they were guessed from the prose; `plsgd init` writes them down for you to confirm"
        yield Unchecked(("the hypotheses",), None, why)
    hidden = [(p.span, p.message) for p in reading.document.problems if p.code in ("missing-include", "include-cycle")]
    hidden += ((x.span, x.fault) for x in reading.document.items if isinstance(x, Formula) and x.is_lost)
    for span, why in hidden:
        yield Unchecked(("text that was not read",), span, why)


def out_of_force(result: Result, settings: Collection[Setting]) -> Iterator[Unchecked]:
    """Conditions are tested as they hold for a claim, and these hold for none."""
    in_force = {x for setting in settings for x in setting.conditions}
    for condition in setting_of(result.reading.hypotheses).conditions:
        if condition not in in_force and not condition.implicit and not condition.guessed:
            yield Unchecked((condition.statement,), condition.span, "no claim that is checked stands under it")
