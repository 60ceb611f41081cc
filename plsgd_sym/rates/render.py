"""Constants as text, Markdown and JSON."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from plsgd_sym.rates.algebra import name_of, to_sympy
from plsgd_sym.rates.evaluation import Evaluation, Range, TargetPlan
from plsgd_sym.rates.model import BestStep, Bound, Constants, Optimum, Recursion, Term, Tightening
from plsgd_sym.rates.wording import RateWording
from plsgd_sym.result import ClaimResult
from plsgd_sym.terms.printer import latex, plain
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Node, Text

NOTHING_FOUND = "no condition on parameters, linear recursion or explicit bound was found"


def constants_text(constants: Constants, evaluation: Evaluation | None = None) -> str:
    wording = RateWording(constants)
    evaluation = evaluation or Evaluation()
    sections = [*wording.sections(evaluation.theorem), *wording.evaluated(evaluation)]
    lines = [constants.path if sections else f"{constants.path}: {NOTHING_FOUND}"]
    for heading, entries in sections:
        lines += ["", heading]
        for headline, *details in entries:
            lines += [f"  {plain(headline)}", *(f"      {plain(detail)}" for detail in details)]
    return "\n".join(lines)


def constants_markdown(constants: Constants) -> str:
    def marked(text: Text) -> str:
        return "".join(re.sub(r"([^\w\s,.])", r"\\\1", x) if isinstance(x, str) else f"${latex(x)}$" for x in text)

    lines = []
    for heading, entries in RateWording(constants).sections():
        lines += ["", f"**{heading}**", ""]
        for headline, *details in entries:
            lines += [f"- {marked(headline)}", *(f"  - {marked(detail)}" for detail in details)]
    return "\n".join(lines).strip() or NOTHING_FOUND


def constants_json(constants: Constants, evaluation: Evaluation | None = None) -> dict[str, Any]:
    theorem = evaluation and evaluation.theorem
    data: dict[str, Any] = {
        "path": constants.path,
        "parameters": [name_of(term.tree) for term in constants.parameters],
        "step_size": constants.step_size and name_of(constants.step_size.tree),
        "notes": [plain(note) for note in constants.notes],
        "conditions": [
            {
                **_place(x.hypothesis.span),
                "theorems": list(x.theorems),
                "condition": _term(x.statement),
                "used_by": _places(x.used_by),
                "needed_by": _places(x.needed_by),
                "used_directly_by": _places(x.used_directly_by),
                "weakest": list(map(_term, x.weakest)),
                "restated_by": _places(x.restated_by),
            }
            for x in constants.conditions
            if not theorem or theorem in x.theorems
        ],
        "recursions": [
            {
                **_origin(x),
                "as_written": x.as_written,
                "potential": _formula(x.potential),
                "factor": _term(x.factor),
                "offset": _term(x.offset),
                "valid_when": list(map(_term, x.valid_when)),
                "contracts_when": None if x.contracts_when is None else list(map(_term, x.contracts_when)),
                "floor": _term(x.floor),
                "best_step": x.best_step and _best_step(x.best_step),
            }
            for x in constants.recursions
            if not theorem or theorem in x.theorems
        ],
        "bounds": [
            {
                **_origin(x),
                "as_written": x.as_written,
                "index": name_of(x.index),
                "quantity": _formula(x.quantity),
                "value": _term(x.value),
                "rate": _term(x.rate),
                "floor": _term(x.floor),
                "best_step": x.best_step and _best_step(x.best_step),
            }
            for x in constants.bounds
            if not theorem or theorem in x.theorems
        ],
        "best": [
            _optimum(x, value)
            for x, value in zip_longest(constants.best, evaluation.best if evaluation else ())
            if not theorem or theorem in x.theorems
        ],
    }
    if constants.tightenings is not None:
        data["tightenings"] = [_tightening(x) for x in constants.tightenings if not theorem or theorem in x.theorems]
    return data | (_evaluation(evaluation) if evaluation else {})


def _best_step(best: BestStep) -> dict[str, Any]:
    return {
        "symbol": name_of(best.step.tree),
        "formula": _term(best.formula),
        "value": _term(best.value),
        "provided": list(map(_term, best.provided)),
    }


def _tightening(tightening: Tightening) -> dict[str, Any]:
    return {
        **_origin(tightening),
        "statement": _formula(tightening.statement),
        "improvements": [
            {
                "kind": x.kind,
                "change": plain(x.change),
                "statement": _formula(x.statement),
                "conditions": None if x.conditions is None else list(map(_term, x.conditions)),
                "rate": _term(x.rate),
                "floor": _term(x.floor),
                "attained": bool(x.attained),
            }
            for x in tightening.improvements
        ],
        "remarks": list(map(plain, tightening.remarks)),
    }


def _optimum(optimum: Optimum, value: Node | None) -> dict[str, Any]:
    sought = optimum.sought
    return {
        **_place(sought.claim.sign),
        "theorems": list(optimum.theorems),
        "symbol": name_of(optimum.symbol.tree),
        "sense": "least" if sought.question.is_least else "greatest",
        "formula": _term(optimum.formula),
        "attained": optimum.attained,
        "value": value and _exact(value),
        "regimes": [
            {
                "conditions": list(map(_formula, x.conditions)),
                "formula": _formula(x.formula),
                "worst_case": list(map(plain, x.worst_case)) or None,
            }
            for x in (sought.best.regimes if sought.best else ())
        ],
        "why": plain(sought.why) or None,
    }


def _evaluation(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "values": {name_of(var): {"value": str(x.number), "origin": x.origin} for var, x in evaluation.values},
        "admissible": None if evaluation.is_admissible and evaluation.unchecked else evaluation.is_admissible,
        "checks": [
            {
                **_place(x.source.span),
                "theorems": list(x.theorems),
                "condition": _formula(x.condition),
                "holds": x.holds,
                "range": x.admissible and _range(x.admissible),
            }
            for x in evaluation.checks
        ],
        "unchecked": [{**_place(x.span), "what": plain(x.what), "why": x.why} for x in evaluation.unchecked],
        "ranges": list(map(_range, evaluation.ranges)),
        "figures": [
            {**_place(x.claim.claim.sign), "name": x.name, "value": _exact(x.value)} for x in evaluation.figures
        ],
        "targets": list(map(_plan, evaluation.plans)),
    }


def _range(allowed: Range) -> dict[str, Any]:
    return {
        "parameter": name_of(allowed.parameter),
        "theorems": list(allowed.theorems),
        "any_of": [[{"relation": x.op, "limit": _exact(x.right)} for x in piece] for piece in allowed.pieces],
        "provided": list(map(_formula, allowed.provided)),
    }


def _plan(plan: TargetPlan) -> dict[str, Any]:
    return {
        **_origin(plan),
        "accuracy": str(plan.accuracy),
        "quantity": _formula(plan.quantity),
        "iterations": plan.iterations,
        "step_size": plan.step_size and _exact(plan.step_size.right),
        "forbidding_floor": plan.floor and _exact(plan.floor),
        "starts": {name: _exact(start.right) for start, name, _ in plan.starts},
    }


def _place(span: Span | None) -> dict[str, Any]:
    return {"path": span and span.file.path, "line": span and span.line, "column": span and span.column}


def _origin(item: Recursion | Bound | Tightening | TargetPlan) -> dict[str, Any]:
    return {**_place(item.claim.claim.sign), "theorems": list(item.theorems)}


def _places(claims: Sequence[ClaimResult]) -> list[dict[str, Any]]:
    return [_place(claim.claim.sign) for claim in claims]


def _exact(value: Node) -> str:
    return str(to_sympy(value))


def _formula(tree: Node) -> dict[str, str]:
    return {"text": plain(tree), "tex": latex(tree), "sympy": _exact(tree)}


def _term(term: Term[Node] | None) -> dict[str, str] | None:
    return _formula(term.tree) if term else None
