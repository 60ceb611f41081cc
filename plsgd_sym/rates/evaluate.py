"""Tests given values against a document's conditions, and computes its constants at them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from plsgd_sym.errors import InputError
from plsgd_sym.rates.algebra import name_of
from plsgd_sym.rates.evaluation import Check, Evaluation, Figure, Range, Unchecked
from plsgd_sym.rates.given import Given, Value, parse_number
from plsgd_sym.rates.model import Constants
from plsgd_sym.rates.optima import value_at
from plsgd_sym.rates.planning import Guarantee, guarantees, plans
from plsgd_sym.rates.setting import Setting, setting_of
from plsgd_sym.rates.signs import subject_of
from plsgd_sym.rates.steps import RateStep, faulty_directives, steps_of
from plsgd_sym.rates.target import rounded_up
from plsgd_sym.rates.unchecked import out_of_force, undecided, unseen, untestable
from plsgd_sym.rates.valuation import Constraint, Valuation
from plsgd_sym.result import Result
from plsgd_sym.terms.tree import ZERO, Rel, Sort, Var, number
from plsgd_sym.terms.walk import Symbol, free, symbol

Numbers = Mapping[Symbol, Fraction]


def evaluate(
    result: Result, constants: Constants, given: Given, *, target: str | None = None, theorem: str | None = None
) -> Evaluation:
    if (given != Given() or target is not None) and (problems := faulty_directives(result)):
        span = problems[0].span
        raise InputError(f"{span.file.path}:{span.line}:{span.column}: values cannot be tested: {problems[0].message}")
    steps = steps_of(result, mended=True)
    offered = list(guarantees(constants))
    known = {name_of(term.tree): term.tree for term in constants.parameters}
    known |= {name_of(var): var for guarantee in offered for var in guarantee.starts.values()}
    indices = {name_of(guarantee.source.index): guarantee.source.index for guarantee in offered}
    if theorem is not None:
        theorem = _theorem_named(theorem, steps)
        steps = [step for step in steps if theorem in step.theorems]
        offered = [guarantee for guarantee in offered if theorem in guarantee.source.theorems]
    stepping = next((step.setting for step in reversed(steps) if step.setting.step_size), None)
    step_size = stepping.step_size if stepping else None
    step_name = name_of(step_size) if step_size else None
    # An index has a value only by `--set`: the `n` of a configuration means something else.
    runs = given.runs(list(known), step_name, typed_only=[name for name in indices if name not in known])
    if given.files and stepping and step_name and step_name not in runs[0] and not _has_schedule(stepping):
        raise given.missing_step_size(step_name)
    if not runs[0] and target is None:
        return Evaluation(theorem=theorem, best=tuple(value_at(x.sought, {}) for x in constants.best))

    settings = _settings(steps)
    known = indices | known
    evaluations = []
    for run in runs:
        values = tuple((known[name], value) for name, value in run.items())
        evaluation = _evaluation(constants, steps, settings, offered, values, target)
        unchecked: list[Unchecked] = []
        if given.files:
            unchecked += undecided(evaluation.checks, settings, {symbol(var) for var, _ in values})
            unchecked += *untestable(settings, step_size), *unseen(result)
            unchecked += out_of_force(result, settings) if theorem is None else ()
            if not evaluation.checks and not unchecked:
                unchecked.append(Unchecked(("the values",), None, "the document sets no condition on its parameters"))
        evaluations.append(replace(evaluation, theorem=theorem, unchecked=tuple(unchecked)))
    return min(evaluations, key=lambda evaluation: (1, 3, 0).index(evaluation.exit_status))


def _has_schedule(setting: Setting) -> bool:
    """With `γ_k = c/(k + 2)` a configuration holds `c`, and no step size."""
    assert setting.step_size
    indices, formula = setting.abbreviations.get(symbol(setting.step_size), ((), ZERO))
    return not free(formula).isdisjoint(indices)


def _evaluation(
    constants: Constants,
    steps: Sequence[RateStep],
    settings: Mapping[Setting, tuple[str, ...]],
    offered: Sequence[Guarantee],
    values: tuple[tuple[Var, Value], ...],
    target: str | None,
) -> Evaluation:
    for var, value in values:
        if var.sort is Sort.NATURAL and (value.number < 0 or value.number.denominator > 1):
            raise InputError(f"{name_of(var)} is a natural number, so it cannot be {value.number} ({value.origin})")
    numbers = {symbol(var): value.number for var, value in values}
    unknowns = {x.symbol.tree for x in constants.best}
    ranges = tuple(x for x in _ranges(settings, numbers) if x.parameter not in unknowns)
    best = tuple(value_at(x.sought, numbers) for x in constants.best)
    evaluation = Evaluation(values, tuple(_checks(settings, numbers)), ranges, best=best)
    accuracy = None if target is None else parse_number(target, "--target")
    if accuracy is not None and accuracy <= 0:
        raise InputError("--target must be positive")
    offered = [guarantee for guarantee in offered if Valuation(guarantee.setting, numbers).violates_nothing()]
    figures = tuple(_figures(constants, offered, {step.result for step in steps}, numbers))
    if accuracy is None or not (offered or evaluation.is_admissible):
        return replace(evaluation, figures=figures)
    return replace(evaluation, figures=figures, plans=plans(offered, numbers, accuracy))


def _theorem_named(typed: str, steps: Sequence[RateStep]) -> str:
    blocks = dict.fromkeys(step.block for step in steps if step.block)
    wanted = typed.strip().casefold()
    # The number in a title counts for more than the one that we give.
    for block in sorted(blocks, key=lambda block: block.name.casefold() != wanted):
        if wanted in map(str.casefold, block.aliases):
            return block.name
    known = f"the known ones are {', '.join(block.name for block in blocks)}" if blocks else "the document marks none"
    raise InputError(f"there is no theorem {typed}; {known}")


def _settings(steps: Sequence[RateStep]) -> dict[Setting, tuple[str, ...]]:
    """The largest sets of conditions that are in force together, each with the theorems that set it apart."""
    groups: dict[frozenset[object], list[RateStep]] = {}
    for step in steps:
        setting = step.setting
        constants = (x.constant for x in setting.class_constants)
        groups.setdefault(frozenset([*setting.conditions, *setting.formulas, *constants]), []).append(step)
    largest = [members for group, members in groups.items() if not any(group < other for other in groups)]
    return {
        members[-1].setting: tuple(dict.fromkeys(x for step in members for x in step.theorems if len(largest) > 1))
        for members in largest
    }


def _checks(settings: Mapping[Setting, tuple[str, ...]], numbers: Numbers) -> list[Check]:
    found: dict[tuple[Rel, bool | None], Check] = {}
    for setting, theorems in settings.items():
        valuation = Valuation(setting, numbers)
        for constraint in valuation.constraints:
            relation, holds = constraint.relation, valuation.holds(constraint)
            if earlier := found.get((relation, holds)):
                found[relation, holds] = replace(earlier, theorems=tuple(dict.fromkeys(earlier.theorems + theorems)))
            else:
                admissible = _remedy(constraint, valuation) if holds is False else None
                found[relation, holds] = Check(relation, constraint.source, holds, theorems, admissible)
    return list(found.values())


def _remedy(constraint: Constraint, valuation: Valuation) -> Range | None:
    """The range of the parameter to change."""
    subject = subject_of(valuation.written_out(constraint.relation), valuation.setting.context)
    return _range(subject, valuation.without(subject)) if subject else None


def _ranges(settings: Mapping[Setting, tuple[str, ...]], numbers: Numbers) -> list[Range]:
    found: dict[object, Range] = {}
    for setting, theorems in settings.items():
        valuation = Valuation(setting, numbers)
        for var in setting.parameters:
            if symbol(var) not in numbers:
                allowed = _range(var, valuation)
                anything = [[Rel(">=", var, ZERO)] if var.sort is Sort.NATURAL else []]
                if allowed.provided or allowed.pieces != anything:
                    key = var, repr(allowed.pieces), tuple(allowed.provided)
                    found[key] = replace(allowed, theorems=(found[key].theorems if key in found else ()) + theorems)
    return list(found.values())


def _range(var: Var, valuation: Valuation) -> Range:
    if symbol(var) in valuation.derived:
        value = valuation.tree(var)
        return Range(var, [[Rel("=", var, value)]] if value else [])
    allowed, others = valuation.admissible(var)
    provided = []
    for constraint in others:
        left, right = (valuation.tree(side) for side in (constraint.relation.left, constraint.relation.right))
        provided.append(Rel(constraint.relation.op, left, right) if left and right else constraint.relation)
    return Range(var, valuation.described(allowed, var), provided)


def _figures(
    constants: Constants, offered: Sequence[Guarantee], claims: set[object], numbers: Numbers
) -> Iterator[Figure]:
    """Only where the values meet the hypotheses, and only those that come out as numbers."""
    for recursion in constants.recursions:
        valuation = Valuation(setting_of(recursion.context), numbers)
        if recursion.claim not in claims or not valuation.violates_nothing():
            continue
        if factor := valuation.number(recursion.factor.tree):
            yield Figure("factor", recursion.claim, factor)
            contracts = valuation.of(factor) < 1
            if contracts and recursion.floor and (floor := valuation.number(recursion.floor.tree)):
                yield Figure("floor", recursion.claim, floor)
    for guarantee in offered:
        index = guarantee.source.index
        if symbol(index) in numbers and not guarantee.provided:
            valuation = Valuation(guarantee.setting, numbers).without(index)
            value = valuation.of(guarantee.value)
            is_known = valuation.algebra.unknowns(value) == [index]
            if is_known and (top := rounded_up(value, int(numbers[symbol(index)]))) is not None:
                yield Figure("bound", guarantee.source.claim, number(top))
