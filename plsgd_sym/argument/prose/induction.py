"""The hypothesis of an induction, where a proof only points to it: "suppose that (3) holds for some k"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.extents import END_OF_INDUCTION
from plsgd_sym.argument.prose.quantifiers import INDUCTION
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.stance import Mood
from plsgd_sym.argument.prose.standing import Reach, Supposition
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import up_to
from plsgd_sym.terms.habits import is_opaque
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Prop, Var
from plsgd_sym.terms.walk import free, plus, shifted, substitute, symbol, symbols

ANNOUNCES_INDUCTION = re.compile(
    rf"{INDUCTION.pattern}|\b(?:assume|suppose|if) (?:that )?(?:it|the (?:claim|bound|statement))"
    r"(?: holds| is true)? (?:for some |up to |(?:at|for) §,? then)"
)
_SUPPOSING = re.compile(
    r"\b(?:suppose|assum(?:e|ing)|if|пусть|предположим)\b[^.]{0,80}?\b(?:holds?|true|valid|верн\w+|выполн\w+|"
    r"(?:claim|bounds?|statement|result|them|it) (?:for|at|up to))\b|induct\w+ (?:hypothes[ie]s|assumption|step)|"
    r"предположени\w+ индукции"
)
_EARLIER_TOO = re.compile(r"\b(?:up to|through|(?:for|at) (?:all|every)|previous|earlier|для всех)\b")


def hypotheses(text: Suppositions) -> Iterator[Supposition]:
    for unit in dict.fromkeys(
        x.passage.unit for x in text.readings if ANNOUNCES_INDUCTION.search(x.passage.sentence.text)
    ):
        own = [text.readings[x.number] for x in unit.passages]
        for place, reading in enumerate(own):
            if cue := _cue(reading, any(ANNOUNCES_INDUCTION.search(x.passage.sentence.text) for x in own[: place + 1])):
                if not any(index_letters(x.hypothesis) for x in text.of_sentence(reading)):
                    yield from _supposed(text, own[:place], own[place:], cue)
                break


def _cue(reading: SentenceReading, is_announced: bool) -> re.Match[str] | None:
    """Before an induction is announced, the sentence must name a step."""
    steps = (x.value for x in reading.spots.values())
    is_of_a_step = any(isinstance(x, Var) and not x.index and x.name in "ijklnst" for x in steps)
    is_in_proof = reading.passage.part != "statement" and "assumption" not in reading.passage.sentence.text[:40]
    return _SUPPOSING.search(reading.passage.sentence.text) if is_in_proof and (is_announced or is_of_a_step) else None


def _supposed(
    text: Suppositions,
    before: Sequence[SentenceReading],
    rest: Sequence[SentenceReading],
    cue: re.Match[str],
) -> Iterator[Supposition]:
    passage = rest[0].passage
    cites = [label for label in passage.cites if label in passage.sentence.text[cue.start() : cue.end() + 20]]
    targets = [x for x in _targets(text, before, cites) if index_letters(x)]
    later = [x.readings[0] for reading in rest for x in _claims(reading) if x.readings]
    if not targets or not (found := _step(targets, later)):
        return
    letter, step = found
    span = passage.sentence.span(*cue.span())
    end = next((x for x in rest if END_OF_INDUCTION.search(x.passage.sentence.text)), rest[-1])
    for target in (x for x in targets if letter in free(x)):
        if _EARLIER_TOO.search(passage.sentence.text, cue.start()):
            general = up_to(target, letter, step)
            stated = h.Assumption((general.var,), general.body)
        else:
            stated = h.Assumption((), substitute(target, {letter: step}))
        stated = replace(stated, span=span, guessed=True)
        yield Supposition(stated, passage, Reach.LOCAL, end.passage.number, cue.start())


def _claims(reading: SentenceReading) -> list[Claim]:
    return [claim for spot in reading.asserted for claim in reading.spots[spot].claims.values()]


def _targets(text: Suppositions, before: Sequence[SentenceReading], cites: Sequence[str]) -> list[Prop]:
    """What it cites, or else what the proof has announced, or else what the result states."""
    claims = [(reading, x) for reading in before for x in _claims(reading) if x.readings and x.role == "claim"]
    cited = [x for _, x in claims if set(map(str.lower, x.formula.labels)) & set(cites)]
    announced = [x for _, x in claims if x in text.attitudes and text.attitudes[x].mood is Mood.ANNOUNCED]
    stated = [x for reading, x in claims if reading.passage.part == "statement"]
    said = (x for reading in before if reading.passage.part == "statement" for x in text.of_sentence(reading))
    regions = [x.hypothesis.says for x in said if x.is_inferred and x.limit and not cited and not announced]
    targets = (*(x.readings[0] for x in cited or announced or stated), *filter(None, regions))
    return [x for x in targets if not is_opaque(x)]


def _step(targets: Sequence[Prop], later: Sequence[Prop]) -> tuple[Var, t.Expr] | None:
    """The letter of the targets, and the step before the furthest one that the later lines reach."""
    about = frozenset().union(*map(symbols, targets))

    def furthest(trees: Sequence[Prop], letter: Var | None) -> tuple[int, Var] | None:
        terms = (x for tree in trees for x in free(tree) if symbol(x) in about and free(x) <= free(tree))
        forms = (form for x in terms for form in map(shifted, x.index) if form)
        found = [(shift, var) for var, shift in forms if var and letter in (None, var)]
        return max(found, key=lambda pair: (pair[0], pair[1].name), default=None)

    reached = furthest(later, None)
    own = reached and (furthest(targets, reached[1]) or furthest(targets, None))
    return (own[1], plus(reached[1], min(reached[0] - own[0], 1) - 1)) if reached and own else None
