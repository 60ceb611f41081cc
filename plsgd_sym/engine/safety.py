"""Which edits `plsgd fix` may apply. Any other is only suggested, with the reason given here.

An edit is safe if it rests on no guess, the claim still says what it was there to say, and no other mend fits the
lines on both sides as well.
"""

from itertools import islice

from plsgd_sym.argument.prose.unread import has_an_unread_reason, may_have_an_unread_condition
from plsgd_sym.engine import judging, tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.mending import Mender
from plsgd_sym.engine.slip import Slip
from plsgd_sym.engine.step import Step, place
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.repair.changes import SlipKind, direction
from plsgd_sym.repair.fingerprint import up_to_sign
from plsgd_sym.repair.ranking import RankedEdit
from plsgd_sym.repair.search import Mend
from plsgd_sym.repair.triviality import quantities
from plsgd_sym.repair.wording import wording
from plsgd_sym.terms.habits import relation, terms
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Expect, Expr, Prop, Text
from plsgd_sym.terms.walk import size, subtrees

GUESSED: Text = ("the hypotheses are guessed, so the claim may be right under the author's own",)
UNREFUTED: Text = ("no counterexample was found, so the claim may be right as it stands",)
LACKING: Text = ("it needs a hypothesis that is not in force",)
_UNCONFIRMED: Text = ("it changes what is claimed, and no other line says that this was meant",)
_IN_WORDS: Text = ("the words around it may set a condition that was not read",)


def rival(remedy: Text) -> Text:
    return ("another mend fits as well: ", *remedy)


def doubt_about(board: Board, slip: Slip, mend: Mend, mender: Mender) -> Text:
    """Empty if the edit is safe."""
    step, candidate = mender.step, mend.candidate
    users = _users(board, step, mend.proof.theorem)
    if any(_stands_at(other, step) for other in board.steps if other.siblings is not step.siblings):
        return ("its file is included more than once, and the line may be right there",)
    outline = board.reading.outline
    if not users and not step.claim.continues and may_have_an_unread_condition(outline, step.claim):
        return _IN_WORDS
    if not users and not slip.consequences and has_an_unread_reason(outline, step.claim):
        return _IN_WORDS
    if not mender.undeclared and not _keeps_its_point(board, slip, candidate, mender, users):
        return _UNCONFIRMED
    if repeated := next((user for user in users if _is_its_average(board, step, candidate, user)), None):
        return (f"the claim would then only repeat {place(repeated, step)}",)
    for other in islice(mender.search.rivals(candidate), tuning.FIX_RIVALS):
        proof = mender.prove(other.statement, Effort.DIRECT)
        if proof and all(_follows_too(board, user, mend.proof.theorem, proof.theorem) for user in users[:1]):
            return rival(listed([wording(change).remedy for change in other.changes]))
    if not mender.undeclared and (supplement := mender.step_size_bound() or mender.function_class()):
        return rival(("assume that ", *describe(supplement.hypothesis)))
    return ()


def _stands_at(other: Step, step: Step) -> bool:
    ours, theirs = step.claim.sign, other.claim.sign
    return ours.start == theirs.start and ours.file.path == theirs.file.path and not other.mended


def _users(board: Board, step: Step, theorem: Theorem) -> list[Step]:
    """The claims that, as their author wrote them, are proved from the mended one."""
    others = board.library.neighbours(step, tuning.FIX_WITNESSES)
    return [other for other in others if other.proof and theorem in other.proof.lemmas]


def _is_its_average(board: Board, step: Step, candidate: RankedEdit, later: Step) -> bool:
    """A claim about each draw is not there to say the same as the line that takes its expectation."""
    if later.position < step.position or any(change.kind is not SlipKind.EXPECTATION for change in candidate.changes):
        return False
    if any(isinstance(node, Expect) for node in subtrees(step.statement)):
        return False
    ours, theirs = board.refuter.gaps([candidate.statement, later.statement], later.context)
    return any(ours) and ours == theirs


def _keeps_its_point(board: Board, slip: Slip, candidate: RankedEdit, mender: Mender, users: list[Step]) -> bool:
    step, before = mender.step, mender.statement
    if any(change.kind is SlipKind.RELATION for change in candidate.changes):
        return bool(users) or direction(candidate.statement) == mender.search.case.direction
    if not direction(before):
        # One side of an equation determines the other.
        return True
    if _is_written_elsewhere(board, step, before, candidate.statement):
        return True
    is_result = step in board.outline.proof_end or (step.claim.block is not None and step.claim.block.kind != "proof")
    return not is_result and (bool(users or slip.consequences) or _leads_to_a_true_line(board, step))


def _leads_to_a_true_line(board: Board, step: Step) -> bool:
    """A line in the middle of an argument is there for those after it. If they hold, its edit hides nothing."""
    about = quantities(step.current)
    return any(
        (other.position > step.position and other.claim.block is step.claim.block)
        or board.outline.announces(other, step)
        for other in board.library.neighbours(step, tuning.FIX_WITNESSES)
        if other.proof and about & quantities(other.statement)
    )


def _is_written_elsewhere(board: Board, step: Step, before: Prop, after: Prop) -> bool:
    """Whether each term that the edit changes stands, in its new form, in a line that is right as written."""
    others = board.library.neighbours(step, tuning.FIX_WITNESSES)
    sources = [*step.context, *(other.statement for other in others if other.proof or other.verdict == "assumed")]
    written = {up_to_sign(node) for tree in sources for node in subtrees(tree) if isinstance(node, Expr)}
    new = _terms(after) - _terms(before)
    is_telling = any(size(term) >= tuning.WITNESSED_SIZE for term in new)
    return is_telling and all(up_to_sign(term) in written for term in new)


def _terms(statement: Prop) -> set[Expr]:
    rel = relation(statement)
    return {*terms(rel.left), *terms(rel.right)} if rel else set()


def _follows_too(board: Board, user: Step, chosen: Theorem, other: Theorem) -> bool:
    """Whether a claim that was proved from the chosen edit follows as easily from the other."""
    assert user.proof
    lemmas = user.proof.lemmas

    def follows(edited: Theorem, effort: Effort) -> bool:
        offered = [edited if lemma is chosen else lemma for lemma in lemmas]
        return isinstance(judging.prove(user.statement, user.context, offered, user.claim.hints, effort), Proved)

    return follows(other, Effort.LEMMAS if follows(chosen, Effort.LEMMAS) else Effort.DIRECT)
