"""Findings that are not about a false claim."""

from collections.abc import Iterator

from plsgd_sym.argument.claims import Claim
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.step import Step
from plsgd_sym.notation.brackets import has_unpaired_bracket
from plsgd_sym.repair.changes import differences
from plsgd_sym.result import Finding
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.texts import listed


def remarks(board: Board) -> list[Finding]:
    named = {finding.claim for finding in board.findings}
    return [
        *problems(board, {finding.claim for finding in board.findings if finding.fix}),
        *_ambiguities(board),
        *(_side_condition(step) for step in board.steps if _lacks_side_condition(step) and step.claim not in named),
        *_unused_hypotheses(board),
    ]


def problems(board: Board, mended: set[Claim | None]) -> Iterator[Finding]:
    """What went wrong in reading. Both links beside a faulty side have the same problem, which is told once."""
    claims = [step.claim for step in board.steps if step.claim.problem]
    seen = {claim.problem for claim in claims if claim in mended}
    general = (*board.reading.document.problems, *board.reading.problems)
    # A formula that is never closed is a problem of the document already.
    told = {(problem.message, problem.span.file.path, problem.span.start) for problem in general}
    claims = [
        c for c in claims if c.problem and (c.problem.message, c.sign.file.path, c.formula.span.start) not in told
    ]
    for problem, claim in [*((c.problem, c) for c in claims), *((problem, None) for problem in general)]:
        if problem and problem not in seen:
            seen.add(problem)
            severity = problem.severity if not claim else "error" if _is_certain(claim, board) else "warning"
            yield Finding(problem.code, severity, (problem.message,), problem.span, claim=claim)


def _is_certain(claim: Claim, board: Board) -> bool:
    """Whether what stopped the reading is wrong in any notation."""
    assert claim.problem
    is_error = claim.problem.severity == "error"
    if claim.problem.code == "unbalanced":
        return is_error and has_unpaired_bracket(claim.formula.tex.text)
    return claim.problem.code == "sort-clash" and (board.reading.is_strict or is_error)


def _ambiguities(board: Board) -> Iterator[Finding]:
    """Once for each formula. Without directives only where a proof rests on the reading, since a paper has dozens."""
    for step in (step for step in board.steps if step is step.siblings[0]):
        links = (x for x in step.siblings if x.proof or (x.claim.is_pinned and x.is_checked and not x.refuted))
        if chosen := next((link for link in links if len(set(link.claim.readings)) > 1), None):
            yield Finding(
                "ambiguous-notation",
                "note",
                ("this formula can be read in more than one way",),
                _ambiguous_part(chosen).span or chosen.claim.span,
                ("read as ", _ambiguous_part(chosen)),
                chosen.claim,
                help=("it is judged as ", chosen.statement, "; brackets or \\frac would leave no doubt"),
            )


def _ambiguous_part(step: Step) -> t.Node:
    other = next(reading for reading in step.claim.readings if reading != step.statement)
    return differences(step.statement, other)[0][0]


def _lacks_side_condition(step: Step) -> bool:
    stuck = step.stuck
    return (
        step.verdict == "open"
        and step.claim.is_pinned
        and not step.excuse
        and stuck is not None
        and stuck.cause == "side condition"
    )


def _side_condition(step: Step) -> Finding:
    assert step.stuck
    needs = listed([(need,) for need in step.stuck.needs])
    return Finding(
        "side-condition",
        "warning",
        ("this claim may be undefined",),
        step.span,
        step.stuck.why,
        step.claim,
        help=("if ", *needs, " is meant to hold, assume it") if needs else (),
    )


def _unused_hypotheses(board: Board) -> Iterator[Finding]:
    """Only where every claim in a hypothesis's scope is proved is it certain that none needs it."""
    if not board.reading.is_strict:
        return
    in_force: set[h.Hypothesis] = set()
    needed: set[h.Hypothesis] = set()
    for step in board.steps:
        if step.proof:
            in_force.update(step.context)
            needed.update(step.proof.theorem.hypotheses)
        elif step.claim.role != "assumed":
            needed.update(step.context or board.reading.hypotheses)
    for hypothesis in dict.fromkeys(board.reading.hypotheses):
        if hypothesis in in_force and hypothesis not in needed and hypothesis.span and _is_substantial(hypothesis):
            yield Finding(
                "unused-hypothesis",
                "note",
                ("no claim needs the hypothesis that ", *describe(hypothesis)),
                hypothesis.span,
                help=("every claim in its scope is proved without it",),
            )


def _is_substantial(hypothesis: h.Hypothesis) -> bool:
    """Nobody wants to hear that a constant need not be positive, or that a definition is not unfolded."""
    if hypothesis.implicit:
        return False
    if isinstance(hypothesis, h.Assumption):
        statement = hypothesis.statement
        return not (isinstance(statement, t.Rel) and {statement.left, statement.right} & {t.ZERO, t.ONE})
    return isinstance(hypothesis, h.Property) and hypothesis.kind not in ("bounded below", "differentiable")
