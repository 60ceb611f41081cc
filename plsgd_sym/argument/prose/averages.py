"""Expectations as authors mean them: a plain one may be conditional, and one over ξ speaks of every sample ξ_k."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation.directives.samples import at_sample, generic_samples
from plsgd_sym.notation.elisions import has_hidden_draw
from plsgd_sym.notation.scripts import is_half_step
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_general
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Expr, Fn, N, Node, Prop, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, kinds, map_children, plus, replaced, shifted, symbol

_CALLED_TOTAL = re.compile(
    r"§ (?:is|be|denotes?|stands for) the (?:total|full|unconditional) expectation|"
    r"where the expectation is (?:taken )?over (?:the (?:whole|entire)|all)(?![^.,]*\b(?:current|this)\b)"
)


def are_called_total(readings: Iterable[SentenceReading]) -> bool:
    """The text says that its plain expectations are given nothing."""
    passages = (x.passage for x in readings if x.spots and x.passage.part in ("text", "assumption"))
    return any(_CALLED_TOTAL.search(x.sentence.text) for x in passages)


def step_meant(chain: Sequence[Prop], iterates: Collection[Symbol]) -> Expr | None:
    """The step whose past a plain expectation is given: its terms stand outside, and nothing older is averaged."""
    outside = [x for tree in chain for x in _outside(tree) if x in free(tree) and free(x.index[0]) <= free(tree)]
    steps = {form for x in outside if x.sort is Sort.VECTOR and (form := shifted(x.index[0]))}
    if len({letter for letter, _ in steps}) != 1:
        return None
    letter, shift = max(steps, key=lambda form: form[1])
    known = {*iterates, *map(symbol, outside)}
    means = [x for x in found(t.Expect, *chain) if not x.given]
    is_fresh = all(any(_is_after(x, letter, shift, known) for x in free(mean)) for mean in means)
    return plus(letter, shift) if letter and means and is_fresh else None


def step_of_noise(statement: Prop, iterates: Collection[Symbol]) -> Expr | None:
    """The one step whose noise its plain expectations are of, as in `E‖g_k‖² ≤ G²`."""
    means = [x for x in found(t.Expect, statement) if not x.given]
    noise = [[x for x in free(mean) if _is_noise(x, iterates) and x in free(statement)] for mean in means]
    steps = {x.index[0] for terms in noise for x in terms}
    if not means or not all(noise) or len(steps) != 1 or not (form := shifted(step := steps.pop())):
        return None
    is_early = all(
        not (own := shifted(x.index[0])) or own[0] != form[0] or own[1] <= form[1] for x in free(statement) if x.index
    )
    return step if is_early and free(step) <= free(statement) else None


def _is_noise(term: Var | Fn, iterates: Collection[Symbol]) -> bool:
    return isinstance(term, Var) and is_general(term) and term.sort is not Sort.REAL and symbol(term) not in iterates


def _is_after(term: Var | Fn, letter: Var | None, shift: int, known: Collection[Symbol]) -> bool:
    form = shifted(term.index[0]) if term.index and isinstance(term, Var) else None
    return bool(form and form[0] == letter and (form[1] > shift or (form[1] == shift and _is_noise(term, known))))


def _outside(node: Node) -> Iterator[Var]:
    if isinstance(node, Var) and node.index and free(node.index[0]):
        yield node
    for child in () if isinstance(node, t.Expect) else children(node):
        yield from _outside(child)


def given_past(node: N, step: Expr) -> N:
    """The spans are kept, so that an edit can still be placed."""
    if t.Expect not in kinds(node):
        return node
    rebuilt = replace(map_children(node, lambda child: given_past(child, step)), span=node.span)
    return replace(rebuilt, given=(t.Past(step),)) if isinstance(rebuilt, t.Expect) and not rebuilt.given else rebuilt


def at_each_sample(stated: Hypothesis, survey: Census) -> Iterator[Hypothesis]:
    """From what is said of the mean over a sample ξ, the same for each ξ_k given the past."""
    for generic in generic_samples(stated):
        for sample in _samples_for(generic, survey):
            yield from at_sample(stated, generic, sample, is_alone=len(survey.samples) <= 1)
            if len(survey.samples) <= 1 and _has_other_noise(stated, survey):
                yield from at_sample(stated, generic, sample, is_alone=False)


def _has_other_noise(stated: Hypothesis, survey: Census) -> bool:
    """It is about a random map, and the text also averages a vector that has no formula."""
    if not any(map(has_hidden_draw, found(Fn, stated))):
        return False
    averaged = (x.body for x in found(t.Expect, *survey.trees) if isinstance(x.body, Var) and x.body.index)
    return any(symbol(x) not in survey.defined for x in averaged)


def samples_of(stated: Hypothesis) -> Iterator[Hypothesis]:
    """The ξ of its means is one more draw, or else the function would have to be random."""
    for generic in (x for x in generic_samples(stated) if x not in stated.forall and x.sort is not Sort.NATURAL):
        yield h.Assumption((), t.Drawn(generic, t.ZERO), guessed=True, span=stated.span)


def _samples_for(generic: Var, survey: Census) -> list[Var]:
    terms = (
        survey.terms[key] for key in survey.samples if key[0] == generic.name or is_half_step(key[0], generic.name)
    )
    return [x for x in terms if isinstance(x, Var) and letters_of(x)]


def over_samples(stated: Hypothesis, survey: Census) -> Hypothesis:
    """The letter for any sample has the sort of the samples that are drawn."""
    for generic in stated.forall:
        sample = next(iter(_samples_for(generic, survey)), None)
        if (
            isinstance(sample, Var)
            and sample.sort is not generic.sort
            and any(fn.separators for fn in found(Fn, stated))
        ):
            stated = replace(replaced(stated, generic, Var(generic.name, sample.sort)), span=stated.span)
    return stated
