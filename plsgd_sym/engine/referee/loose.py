"""The single edits after which a line may follow with something to spare. Only the prover can tell, so they are few."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import log2
from typing import TYPE_CHECKING

from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.echoes import Echoes
from plsgd_sym.engine.referee.edits import EditSearch, Exact
from plsgd_sym.engine.referee.plausibility import is_plausible, needs_a_witness, takes_the_other_extreme, takes_the_twin
from plsgd_sym.engine.step import Step
from plsgd_sym.repair import mutants
from plsgd_sym.repair.changes import Change, SlipKind
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.ranking import is_degenerate
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation, terms
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.tree import Prop
from plsgd_sym.terms.walk import kinds, size

if TYPE_CHECKING:
    from plsgd_sym.refuter.refute import Refuter


def loose_edits(
    step: Step, search: EditSearch, echoes: Echoes, refuter: Refuter, is_built_on: bool
) -> Iterator[Change]:
    """The likeliest first. An edit needs an echo in the text, or else instances and a later line to bear it out."""
    edits = list(islice(_edits(step, search, echoes, is_built_on), tuning.LOOSE_EDITS_SIFTED))
    context = _telling_context(search, refuter) if edits else None
    doubtful = []
    for change, edited, gain in edits:
        if context is not None and not refuter.fails_quickly(edited, context):
            yield change
        elif gain:
            # The instances may lack a line that it follows from.
            doubtful.append(change)
    yield from doubtful


def _edits(step: Step, search: EditSearch, echoes: Echoes, is_built_on: bool) -> Iterator[tuple[Change, Prop, int]]:
    written, seen = step.statement, {fingerprint(step.statement)}
    if not (rel := relation(written)):
        return
    vocabulary = Lexicon(written, search.neighbours, search.question.context, are_all_meant=True)
    suspects = [*(() if step.claim.continues else terms(rel.left)), *terms(rel.right)]
    changes = mutants.within(written, suspects, vocabulary, tuning.COSTLIEST_ECHO)
    usual = {id(x) for x in changes if takes_the_other_extreme(step, x) or takes_the_twin(step, x)}
    gains = [(x, tuning.MOST_INSERTED if id(x) in usual else echoes.gain(x)) for x in changes]
    for change, gain in sorted(gains, key=lambda x: x[0].cost - tuning.ECHO_WORTH * log2(1 + x[1])):
        edit = Exact(change, 1, 0)
        if not gain and (not is_built_on or change.kind is SlipKind.RELATION):
            continue
        edited = mutants.applied(change, written, vocabulary)
        if not edited or not (new := relation(edited)) or (step.claim.continues and new.left != rel.left):
            continue
        if not gain and needs_a_witness(step, written, edit):
            continue
        if not -tuning.MOST_REMOVED <= size(edited) - size(written) <= tuning.MOST_INSERTED:
            continue
        if fingerprint(edited) not in seen and not is_degenerate(written, edited) and is_plausible(step, written, edit):
            seen.add(fingerprint(edited))
            yield change, edited, gain


def _telling_context(search: EditSearch, refuter: Refuter) -> Context | None:
    """Hypotheses on whose instances the line fails as it is written."""
    question = search.question
    contexts = dict.fromkeys([(*question.context, *question.premises[:3]), question.context])
    readable = (x for x in contexts if not any(t.Uninterpreted in kinds(y) for y in (question.statement, *x)))
    return next((x for x in readable if refuter.fails_quickly(question.statement, x)), None)
