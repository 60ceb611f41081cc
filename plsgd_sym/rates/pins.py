"""What the lock file pins of each theorem. It is all read off the text, so no change in the prover can alter it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from plsgd_sym.rates import shapes
from plsgd_sym.rates.steps import Block, RateStep, steps_of
from plsgd_sym.result import Result
from plsgd_sym.terms.habits import is_opaque
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.phrases import directive
from plsgd_sym.terms.printer import latex
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Expr, Prop, Rel

# The constants that only spell out a part of the statement.
OF_THE_STATEMENT = ("rate", "floor")


@dataclass(frozen=True)
class Pin:
    """In the language of documents, which later releases go on reading: directives, and formulas in TeX."""

    name: str
    hypotheses: tuple[str, ...]
    statements: tuple[str, ...]
    constants: Mapping[str, str]
    # Where it stands in the document, and where each of its texts does; empty for a pin from the lock file.
    span: Span | None = field(default=None, compare=False)
    places: Mapping[str, Span] = field(default_factory=dict, compare=False)


def pins(result: Result) -> list[Pin]:
    by_block: dict[Block | None, list[RateStep]] = {}
    for step in steps_of(result, mended=False):
        by_block.setdefault(step.block, []).append(step)
    found = []
    for block, steps in by_block.items():
        if block and (stated := [step for step in steps if step.is_stated]):
            found.append(_pin(block.name, block.span, [(step.statement, step) for step in stated], steps))
    # What no theorem states is pinned if it is a bound, or else the recursion or the claim that the text ends with.
    loose = [step for steps in by_block.values() if not any(x.is_stated for x in steps) for step in steps]
    results: list[tuple[Prop, RateStep]] = [(Rel("<=", x.quantity, x.value), x.links[-1]) for x in shapes.bounds(loose)]
    if not results:
        results = [(_statement(shape), shape.links[-1]) for shape in shapes.recursions(loose)[-1:]]
    if not results and not found:
        results = [(step.statement, step) for step in loose[-1:]]
    for count, (statement, step) in enumerate(results, 1):
        alike = [other for other in loose if other.setting.conditions == step.setting.conditions]
        found.append(_pin(f"Result {count}", step.result.claim.sign, [(statement, step)], alike))
    return found


def _statement(shape: shapes.RecursionShape) -> Rel:
    return Rel("<=", shape.following, shape.factor * shape.potential + shape.offset)


def _spelt(statement: Prop, step: RateStep) -> str:
    """Mathematics that is beyond us stays as the author typed it."""
    return " ".join(step.result.tex.split()) if is_opaque(statement) else latex(statement)


def _pin(name: str, span: Span, stated: Sequence[tuple[Prop, RateStep]], steps: Sequence[RateStep]) -> Pin:
    context: Context = tuple(dict.fromkeys(x for _, step in stated for x in step.context if not x.implicit))
    hypotheses = {directive(hypothesis): hypothesis.span or span for hypothesis in context}
    statements = {_spelt(statement, step): step.result.claim.sign for statement, step in stated}
    constants: dict[str, tuple[Expr | None, RateStep]] = {}
    for bound in shapes.bounds([step for _, step in stated])[-1:]:
        constants |= {"rate": (bound.rate, bound.links[-1]), "floor": (bound.floor, bound.links[-1])}
    for recursion in shapes.recursions(steps)[-1:]:
        step = recursion.links[-1]
        # The proof may have abbreviations of its own, which the theorem's hypotheses do not explain.
        shared = frozenset(stated[-1][1].setting.abbreviations)
        constants["factor"] = step.setting.unfolded(recursion.factor, shared), step
        constants["offset"] = step.setting.unfolded(recursion.offset, shared), step
    places = {key: step.result.claim.sign for key, (_, step) in constants.items()}
    texts = {key: latex(value) for key, (value, _) in constants.items() if value}
    return Pin(name, tuple(hypotheses), tuple(statements), texts, span, hypotheses | statements | places)
