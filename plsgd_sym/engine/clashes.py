"""Mends formulas that mix vectors and scalars. They have no tree, so each guess is tried on the text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from plsgd_sym.engine import judging, tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.safety import GUESSED, rival
from plsgd_sym.engine.step import Step
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.repair.clashes import clash_edits
from plsgd_sym.repair.rereading import Rereader
from plsgd_sym.result import Edit, Finding, Fix
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.printer import latex
from plsgd_sym.terms.walk import subtrees


def mend_sort_clashes(board: Board, rereader: Rereader) -> list[Finding]:
    findings: dict[object, Finding] = {}
    for step, name, edits in islice(_guesses(board), tuning.GUESSES_FOR_CLASHES):
        with board.guarding(step):
            if finding := _tried(board, rereader, step, name, edits):
                first = findings.setdefault(step.claim.problem, finding)
                if first.fix and finding.fix and finding.fix.after != first.fix.after:
                    doubt = rival(finding.fix.description)
                    findings[step.claim.problem] = replace(first, fix=replace(first.fix, doubt=doubt))
    return list(findings.values())


def _guesses(board: Board) -> Iterator[tuple[Step, str, tuple[Edit, ...]]]:
    seen = set()
    for step in board.steps:
        problem = step.claim.problem
        if problem and problem.code == "sort-clash" and problem not in seen and not step.set_aside:
            seen.add(problem)
            trees = [*step.context, *(other.statement for other in board.library.neighbours(step, 8))]
            applied = (n.fn for tree in trees for n in subtrees(tree) if isinstance(n, t.Apply | t.Grad | t.Inf))
            declared = (n for x in step.context for n in subtrees(x) if isinstance(n, t.Fn) and not n.index)
            names = [name for name, _ in Counter(map(latex, [*applied, *declared])).most_common(2)]
            guesses = sorted(clash_edits(step.claim.span, names), key=lambda guess: not _is_at(step, guess[1][0]))
            yield from ((step, name, edits) for name, edits in guesses[: tuning.GUESSES_FOR_ONE_CLASH])


def _is_at(step: Step, edit: Edit) -> bool:
    problem = step.claim.problem
    return problem is not None and problem.span.start - 8 <= edit.span.start <= problem.span.end


def _tried(board: Board, rereader: Rereader, step: Step, name: str, edits: tuple[Edit, ...]) -> Finding | None:
    reading, problem = rereader.after(edits), step.claim.problem
    if not reading or not problem or (claim := reading.claims[step.position]).role != "claim":
        return None
    for statement in claim.readings:
        if board.refuter.fails_quickly(statement, claim.context):
            continue
        proof = judging.prove(statement, claim.context, board.library.lemmas(step), claim.hints, Effort.DIRECT)
        if isinstance(proof, Proved):
            dropped = "∇" if name == r"\nabla" else t.Fn(name)
            fix = Fix(("put in the missing ", dropped), edits, after=statement, proof=proof)
            fix = replace(fix, doubt=GUESSED) if not claim.is_pinned else fix
            label = (dropped, " is missing")
            return Finding(problem.code, "error", (problem.message,), problem.span, label, step.claim, fix=fix)
    return None
