"""Carries out the directives that state something."""

from dataclasses import replace
from typing import Literal

from plsgd_sym.notation.directives import declarations, definitions, optima, ranges, samples
from plsgd_sym.notation.directives.assumptions import Stating, assume
from plsgd_sym.notation.directives.grammar import DirectiveSentence
from plsgd_sym.notation.directives.parts import expression
from plsgd_sym.notation.directives.subjects import Faulty, atoms_of, faulty, symbols_of, unreadable
from plsgd_sym.notation.formulas import Cut, joined
from plsgd_sym.notation.relations import Link, links
from plsgd_sym.notation.statements import IN_WORDS
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, split
from plsgd_sym.source.document import SourceProblem

Verb = Literal["assume", "let"]


def state(stating: Stating, sentence: DirectiveSentence) -> None:
    """Raises `Faulty`, and may then have changed the scope."""
    try:
        _state(stating, sentence)
    except Unreadable as fault:
        raise Faulty(SourceProblem("bad-directive", "error", fault.message, stating.span)) from None


def _state(stating: Stating, sentence: DirectiveSentence) -> None:
    if sentence.form == "try":
        for cut in sentence.within("points"):
            for item in filter(None, split(atoms_of(cut), Kind.COMMA)):
                stating.scope.hints += (expression(stating, cut, item),)
    elif sentence.form in ("assume", "define"):
        stating.every = [
            atom for group in ("before", "after") for cut in sentence.within(group) for atom in _quantified(cut)
        ]
        stating.fixed = [atom for cut in sentence.within("fixed") for atom in symbols_of(cut)]
        conditions = [
            cut
            for group in ("before", "after")
            for cut in sentence.within(group)
            if any(chain.signs for chain in cut.chains)
        ]
        for cut in ranges.attached(sentence.within("formulas")):
            # `for all $x \in C$: $P$` is read as the one formula `P \forall x \in C`.
            cut = joined([cut, *conditions], r" \forall ") if conditions else cut
            if cut.fault:
                raise unreadable(cut, cut.fault)
            if not cut.chains or not any(chain.signs for chain in cut.chains):
                raise faulty(cut, "a formula with a relation sign belongs here")
            stated = ranges.restricted([chain for chain in cut.chains if not chain.is_premise], stating.every)
            for link in (link for chain in stated for link in links(chain)):
                state_link(stating, cut, link, "let" if sentence.form == "define" or link.chain.is_gloss else "assume")
    else:
        declarations.state_sentence(stating, sentence)


def _quantified(cut: Cut) -> list[Scripted]:
    return [] if any(chain.signs for chain in cut.chains) else symbols_of(cut)


def state_link(stating: Stating, cut: Cut, link: Link, verb: Verb) -> None:
    # An equation after "where" is stated too, and so restricts nothing.
    conditions = [other for other in link.chain.conditions if not other.is_gloss]
    hedge = link.chain.hedge or IN_WORDS * link.chain.may_be_limited
    link = Link(replace(link.chain, conditions=conditions, hedge=hedge), link.number)
    if declarations.state_formula(stating, cut, link):
        return
    if (verb == "let" or link.sign.value in (":=", "=:")) and (definition := definitions.oriented(link)):
        definitions.define(stating, cut, definition)
    elif not (stating.guessed and optima.state_bound(stating, cut, link)):
        assume(stating, cut, link)
    if not stating.guessed:
        samples.instantiate(stating)
