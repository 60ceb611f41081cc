"""From a checked document to its constants."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy

from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.rates import shapes
from plsgd_sym.rates.algebra import SympyBridge
from plsgd_sym.rates.model import Bound, Condition, Constants, Optimum, Recursion, Term
from plsgd_sym.rates.setting import is_only_a_sign, relation_of, setting_of
from plsgd_sym.rates.signs import Signs, assumed, proof_of, subject_of
from plsgd_sym.rates.step_size import best_step
from plsgd_sym.rates.steps import RateStep, faulty_directives, steps_of
from plsgd_sym.rates.tightening import tightenings
from plsgd_sym.rates.weakening import Changes, Weakener, Weakening, changed, is_remark, rests_on
from plsgd_sym.result import Result
from plsgd_sym.terms.hypotheses import Assumption, Context
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Rel, Text
from plsgd_sym.terms.walk import free, symbol


def derive(result: Result, tighten: bool = False) -> Constants:
    steps = steps_of(result, mended=True)
    weakener = Weakener(steps, Signs(), [x.claim for x in result.best])
    proved = [step for step in steps if step.proof]
    conditions = tuple(_conditions(steps, weakener))
    recursions = tuple(filter(None, (_recursion(shape, weakener) for shape in shapes.recursions(proved))))
    bounds = tuple(filter(None, (_bound(shape, weakener) for shape in shapes.bounds(proved))))
    parameters = {symbol(var): var for step in reversed(steps) for var in reversed(step.setting.parameters)}
    step_size = next((step.setting.step_size for step in reversed(steps) if step.setting.step_size), None)
    constants = Constants(
        result.path,
        tuple(map(Term, sorted(parameters.values(), key=symbol))),
        Term(step_size) if step_size else None,
        conditions,
        recursions,
        bounds,
        tuple(_notes(result, steps, weakener)),
        tuple(Optimum(x, next(s.theorems for s in steps if s.result.claim is x.claim)) for x in result.best),
    )
    return replace(constants, tightenings=tuple(tightenings(steps, constants, weakener))) if tighten else constants


def _conditions(steps: Sequence[RateStep], weakener: Weakener) -> Iterator[Condition]:
    in_force: dict[tuple[Assumption, object], list[RateStep]] = {}
    for step in steps:
        for condition in step.setting.conditions:
            if not condition.implicit and free(condition):
                in_force.setdefault((condition, condition.span), []).append(step)
    for (condition, _), scope in in_force.items():
        using = [step for step in scope if rests_on(step, condition)]
        needing = [step for step in using if weakener.needs(step, condition)]
        goals = [step for step in needing if step.is_stated or not is_remark(step)] or needing
        stated = relation_of(condition)
        weakest = weakener.weakest(condition, goals)
        loosened = () if weakest == (stated,) else (Weakening(condition, weakest),)
        yield Condition(
            condition,
            Term(stated),
            tuple(dict.fromkeys(name for step in scope for name in step.theorems)),
            tuple(step.result for step in needing),
            tuple(step.result for step in needing if weakener.uses_directly(step, condition)),
            tuple(map(Term, weakest)),
            tuple(step.result for step in needing if not weakener.proof(step, loosened)),
            all(step.block and step.block == scope[0].block for step in scope),
            tuple(step.result for step in using),
            bool(using) and all(weakener.is_implied(step, condition) for step in using),
        )


def _joined(statement: Rel, links: Sequence[RateStep], changes: Changes, weakener: Weakener) -> Proved | None:
    """What the links of a chain add up to, in the form that we show."""
    proofs = [link.proof and weakener.proof(link, changes) for link in links]
    lemmas = [proof.theorem for proof in reversed(proofs) if proof]
    if len(lemmas) < len(links):
        return None
    if lemmas[0].statement == statement:
        return proofs[-1]
    context = changed(tuple(dict.fromkeys(known for link in links for known in link.context)), changes)
    return proof_of(statement, context, lemmas, effort=Effort.DIRECT)


def _recursion(shape: shapes.RecursionShape, weakener: Weakener) -> Recursion | None:
    step = shape.links[-1]
    if not all(link.proof for link in shape.links):
        return None
    scaled = shape.factor * shape.potential
    statement = Rel("<=", shape.following, scaled if shape.offset == ZERO else scaled + shape.offset)
    changes: Changes = ()
    for condition in step.setting.conditions:
        stated = relation_of(condition)
        if not is_only_a_sign(stated) and (weakest := weakener.weakest(condition, shape.links, changes)) != (stated,):
            changes += (Weakening(condition, weakest),)
    if not (proof := _joined(statement, shape.links, changes, weakener)):
        changes = ()
        if not (proof := _joined(statement, shape.links, changes, weakener)):
            return None
    context = changed(step.context, changes)
    best = (
        None if shape.index in free(shape.factor) else best_step(shape.factor, (), setting_of(context), weakener.signs)
    )
    contracts_when, floor, proofs = _contraction(shape, context, weakener.signs)
    proofs = (proof, *proofs)
    used = {known for each in proofs for known in each.theorem.hypotheses}
    stated_conditions = (x for x in context if isinstance(x, Assumption) and not x.implicit and x in used)
    valid_when = [x.statement for x in stated_conditions if isinstance(x.statement, Rel)]
    return Recursion(
        step.result,
        statement,
        shape.index,
        shape.potential,
        Term(shape.factor),
        Term(shape.offset),
        step.theorems,
        tuple(Term(relation) for relation in valid_when if step.setting.is_fixed(relation)),
        None if contracts_when is None else tuple(map(Term, contracts_when)),
        Term(floor) if floor else None,
        proofs,
        all(link.as_written for link in shape.links),
        step.context,
        best,
    )


def _contraction(
    shape: shapes.RecursionShape, context: Context, signs: Signs
) -> tuple[tuple[Rel, ...] | None, Expr | None, tuple[Proved, ...]]:
    """What else makes the factor less than 1, the fixed point then, and the proofs of both."""
    contracts = Rel("<", shape.factor, ONE)
    extra: tuple[Rel, ...] = ()
    if not signs.proof(contracts, context):
        extra = (signs.solved(contracts, subject_of(contracts, context), context),)
        if not free(extra[0]):
            return None, None, ()
        context = (*context, *assumed(extra))
    if not (proof := signs.proof(contracts, context)):
        return None, None, ()
    if shape.index in free(shape.factor + shape.offset):
        return extra, None, (proof,)
    algebra = SympyBridge()
    gain = 1 - algebra.of(shape.factor)
    floor = algebra.tidy(sympy.cancel(algebra.of(shape.offset) / gain))
    if is_fixed_point := signs.proof(Rel("=", shape.factor * floor + shape.offset, floor), context):
        return extra, floor, (proof, is_fixed_point)
    return extra, None, (proof,)


def _bound(shape: shapes.BoundShape, weakener: Weakener) -> Bound | None:
    step = shape.links[-1]
    statement = Rel("<=", shape.quantity, shape.value)
    if not _joined(statement, shape.links, (), weakener):
        return None
    decays = shape.rate is None or weakener.signs.proof(Rel("<", shape.rate, ONE), step.context)
    # Between a linear rate and a floor, the best step is no formula in roots.
    objective = shape.value if shape.rate is None else shape.rate if shape.floor == ZERO else None
    starts = shapes.starting_values(objective, shape.index, step.setting) if objective else []
    return Bound(
        step.result,
        statement,
        shape.index,
        shape.quantity,
        Term(shape.value),
        step.theorems,
        Term(shape.rate) if shape.rate else None,
        Term(shape.floor) if decays else None,
        all(link.as_written for link in shape.links),
        shape.lead,
        step.context,
        best_step(objective, starts, step.setting, weakener.signs) if objective else None,
    )


def _notes(result: Result, steps: Sequence[RateStep], weakener: Weakener) -> Iterator[Text]:
    for problem in faulty_directives(result):
        yield (f"a directive on line {problem.span.line} could not be used, so a condition may be missing",)
    if mended := [step for step in steps if step.proof and not step.as_written]:
        count = "1 step fails" if len(mended) == 1 else f"{len(mended)} steps fail"
        yield (f"{count} as written; what follows holds once the fixes of `plsgd check` are made",)
        added = (x for step in mended for x in step.context if x not in step.result.claim.context and not x.implicit)
        for hypothesis in dict.fromkeys(added):
            yield ("the fixes add a hypothesis: ", *describe(hypothesis))
    if unproved := sum(not step.proof for step in steps):
        count = "1 step is" if unproved == 1 else f"{unproved} steps are"
        yield (f"{count} not proved and left out here, so a condition may be needed more than is shown",)
    if any(hypothesis.guessed for hypothesis in result.reading.hypotheses):
        yield ("the hypotheses were guessed from the prose; `plsgd init` writes them down for you to confirm",)
    if not weakener.proofs_left:
        yield ("the budget for proving steps again ran out, so some conditions may be weaker than is shown",)
