"""Turns the state of the board into the result that every output is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from plsgd_sym.engine.board import Board
from plsgd_sym.engine.conventions import relied_on
from plsgd_sym.engine.step import Step, place
from plsgd_sym.prover.outcome import Stuck
from plsgd_sym.result import ClaimResult, Finding, Result
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Text, Uninterpreted

_MOST_NAMED = 6


def result_of(board: Board, path: str, steps: Sequence[Step], findings: Iterable[Finding]) -> Result:
    files = list(dict.fromkeys([board.reading.document.file.path, *(s.claim.sign.file.path for s in board.steps)]))

    def position(finding: Finding) -> tuple[int, str, int]:
        file = finding.span.file.path
        return files.index(file) if file in files else -1, file, finding.span.start

    claims, findings = claim_results(board, steps), tuple(sorted(findings, key=position))
    reading = replace(board.reading, claims=tuple(step.claim for step in board.steps))
    return Result(path, reading, claims, findings, relied_on(steps), tuple(board.crashes))


def claim_results(board: Board, steps: Iterable[Step]) -> tuple[ClaimResult, ...]:
    by_theorem = {id(step.proof.theorem): step for step in reversed(board.steps) if step.proof}
    return tuple(_claim_result(step, by_theorem) for step in steps)


def _claim_result(step: Step, by_theorem: dict[int, Step]) -> ClaimResult:
    verdict = step.verdict
    proof = step.proof or (step.conditional if verdict == "conditional" else None)
    used = set(step.premises if proof else ())
    lemmas = [proof.theorem, *proof.lemmas] if proof else []
    used |= {by_theorem[id(lemma)] for lemma in lemmas if id(lemma) in by_theorem} - {step}
    return ClaimResult(
        step.claim,
        verdict,
        step.statement if step.claim.readings else None,
        proof,
        step.counterexample if verdict == "refuted" else None,
        _why(step),
        tuple(other.claim for other in sorted(used, key=lambda other: other.position)),
        step.mended_proof,
        tuple(other.claim for other in step.waits_for) if verdict == "conditional" else (),
        step.borrows if verdict in ("conditional", "open") else (),
    )


def _why(step: Step) -> Text:
    if step.verdict == "unread" and step.claim.problem:
        return (step.claim.problem.message,)
    if step.verdict == "conditional":
        return _rests_on(step)
    if step.verdict != "open":
        return ()
    if step.excuse:
        return step.excuse
    if step.borrows:
        return ("it would follow if ", *listed([describe(x) for x in step.borrows]), ", which is not assumed here")
    if step.claim.caveat and not step.claim.is_pinned:
        return ("it was not shown, and ", *step.claim.caveat)
    if unknown := next((x.what for x in found(Uninterpreted, step.statement) if x.what), ""):
        return (f"it involves {unknown}, which plsgd can cancel but knows nothing else of",)
    return _stuck(step.stuck) if step.stuck else ("no proof was found",)


def _rests_on(step: Step) -> Text:
    def places(steps: Iterable[Step]) -> Text:
        return listed([(text,) for text in list(dict.fromkeys(place(other, step) for other in steps))[:_MOST_NAMED]])

    direct = ("it follows from ", *places(step.premises)) if step.premises else ("it follows",)
    if step.borrows:
        return (
            *direct,
            " if ",
            *listed([describe(x) for x in step.borrows[:_MOST_NAMED]]),
            ", which is not assumed here",
        )
    if not step.waits_for:
        return (*direct, ", under conditions that were not shown to hold here")
    if set(step.waits_for) == set(step.premises):
        return (*direct, ", still open")
    return (*direct, ", and so rests on ", *places(step.waits_for))


def _stuck(stuck: Stuck) -> Text:
    why = stuck.why or ("no proof was found",)
    if stuck.leftover is not None:
        why += ("; what is left to show is that ", stuck.leftover, " is not negative")
    if stuck.needs:
        why += ("; it would help to know that ", *listed([(need,) for need in stuck.needs], " or "))
    elif stuck.cause in ("no proof", "budget"):
        why += ("; a line in between, or a `try` directive with the point to use, may close it",)
    return why
