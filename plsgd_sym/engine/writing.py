"""Turns mended trees into edits of the source, and keeps only those that read back as what was proved."""

from collections.abc import Sequence

from plsgd_sym.argument.claims import Reading
from plsgd_sym.engine import tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.slip import Slip
from plsgd_sym.engine.step import Step
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.rereading import Rereader, keep_lines
from plsgd_sym.repair.spelling import Speller
from plsgd_sym.result import Edit
from plsgd_sym.terms.tree import Node, Prop

Written = dict[Slip, tuple[Edit, ...]]


def write_edits(board: Board, rereader: Rereader, slips: Sequence[Slip]) -> None:
    """All edits are read back together, as they will be applied: first in the author's spelling, then plainly."""
    waiting = [slip for slip in slips if slip.rewrites and not slip.breaks]
    written: Written = {}
    for plainly in (False, True):
        drafts = [(slip, edits) for slip in waiting if slip not in written and (edits := _edits(board, slip, plainly))]
        written |= _confirmed(board, rereader, written, drafts)
    for slip, edits in written.items():
        slip.edits = edits


def _confirmed(
    board: Board, rereader: Rereader, written: Written, drafts: list[tuple[Slip, tuple[Edit, ...]]]
) -> Written:
    if not drafts:
        return {}
    if reading := rereader.after([edit for edits in (written | dict(drafts)).values() for edit in edits]):
        return {slip: edits for slip, edits in drafts if _reads_back(board, slip, reading)}
    if len(drafts) == 1:
        return {}
    # One of them disturbs the document; halve them to find which.
    first = _confirmed(board, rereader, written, drafts[: len(drafts) // 2])
    return first | _confirmed(board, rereader, written | first, drafts[len(drafts) // 2 :])


def _edits(board: Board, slip: Slip, plainly: bool) -> tuple[Edit, ...]:
    examples: list[Node] = [slip.rewrites[0].before]
    if isinstance(slip.subject, Step):
        examples += [other.statement for other in board.library.neighbours(slip.subject, tuning.SPELLING_EXAMPLES)]
    else:
        examples += [change.new for change in slip.rewrites[0].changes]
    speller = Speller(examples, plainly)
    found: list[Edit] = []
    for rewrite in slip.rewrites:
        edits = speller.edits(rewrite.before, rewrite.after, rewrite.step.claim.sign if rewrite.step else None)
        if edits is None or not keep_lines(edits):
            return ()
        found += edits
    return tuple(found)


def _reads_back(board: Board, slip: Slip, reading: Reading) -> bool:
    if not isinstance(slip.subject, Step):
        wanted = fingerprint(slip.rewrites[0].after)
        return any(fingerprint(mention.expr) == wanted for mention in reading.mentions)
    touched = [link for rewrite in slip.rewrites if rewrite.step for link in rewrite.step.siblings]
    if slip.is_doubt:
        # A link that shares the edited side changes with it. A suggestion promises nothing of that link.
        touched = [link for link in touched if link.mended]
    return all(
        any(_says(board, slip, link, statement) for statement in reading.claims[link.position].readings)
        for link in dict.fromkeys(touched)
        if link.claim.readings
    )


def _says(board: Board, slip: Slip, step: Step, statement: Prop) -> bool:
    """Whether the text now says what was proved. It may group its terms otherwise, and is then proved again."""
    if fingerprint(statement) != fingerprint(step.current):
        return False
    if step.mended is None or (statement == step.mended and step.mended_proof):
        return True
    if not step.mended_proof and not step.proof:
        return True
    outcome = board.attempt(
        step,
        statement,
        Effort.DIRECT,
        adding=(slip.hypothesis,) if slip.hypothesis else (),
        first=[step.mended_proof.theorem] if step.mended_proof else [],
    )
    return isinstance(outcome, Proved)
