"""Classes that a text defines for itself, as in "Q is an ω-compressor if …", and the things that it puts in them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.qualifiers import is_negated
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import is_of_a_part
from plsgd_sym.argument.prose.stance import Mood
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.notation.relations import letters
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind, walk
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters
from plsgd_sym.terms.tree import Fn, N, Var
from plsgd_sym.terms.walk import free, is_scalar, kinds, map_children

# A term with its constants in front.
_TERM = r"(?P<constants>§)-(?P<word>[a-z]+(?:[- ](?:smooth|compressor|convex|lipschitz))?)"
_DEFINED = re.compile(rf"{_TERM}[^§]*(?:§[^§]*){{0,2}}?\b(?:if|when|we mean)\b")
_USED = (
    re.compile(rf"(?P<subjects>§(?:(?:,|,? and) §)*),? (?:is|be|are|to be) (?:an? |any )?(?:[a-z]+ )?{_TERM}"),
    re.compile(rf"\ban? (?:[a-z]+ )?{_TERM} (?:[a-z]+ )?(?P<subjects>§)"),
)


def applied_terms(text: Suppositions) -> Iterator[Supposition]:
    defined: dict[str, tuple[SentenceReading, list[str]]] = {}
    for reading in (x for x in text.readings if x.spots):
        words = reading.passage.sentence.text
        if Mood.TERMINOLOGY in reading.moods.values():
            if match := _DEFINED.search(words):
                defined[match["word"].removesuffix("s")] = reading, _constants(reading, match)
            continue
        for match in (x for pattern in _USED for x in pattern.finditer(words)) if defined else ():
            source, constants = defined.get(match["word"].removesuffix("s"), (None, []))
            own, mood = _constants(reading, match), reading.stance.of_words(match.end() - 1)
            is_put = mood in (Mood.STATED, Mood.SUPPOSED, Mood.GLOSSED, Mood.CONDITION, Mood.CHOSEN, Mood.RANGE)
            is_put &= mood is not Mood.STATED or reading.passage.part != "proof"
            is_put &= not is_negated(words, *match.span()) and not is_of_a_part(reading.marked, match.start())
            if source and own and len(own) == len(constants) and is_put:
                start, end = match.span("subjects")
                for subject in (x for spot, x in reading.spots.items() if start <= spot.offset < end):
                    for stated in _said_of(subject, dict(zip(constants, own, strict=True)), source, text):
                        stated = replace(stated, span=reading.passage.sentence.span(*match.span()))
                        yield text.extents.placed(stated, reading, mood, match.end() - 1, match.end())


def _constants(reading: SentenceReading, match: re.Match[str]) -> list[str]:
    """Of `ω` or `(a, b)`; none unless all are plain letters."""
    part = reading.at(match.start("constants"))
    atoms = part.head[0].body if [x.kind for x in part.head] == [Kind.GROUP] else part.head
    named = [resolve(x, part.scope.vocabulary, {}) for x in letters(atoms)]
    return [] if any(x.index or x.power for x in named) else [x.name for x in named]


def _said_of(
    subject: Occurrence, constants: Mapping[str, str], source: SentenceReading, text: Suppositions
) -> Iterator[h.Hypothesis]:
    said = [x.hypothesis for x in text.of_sentence(source) if isinstance(x.hypothesis, h.Assumption) and not x.limit]
    said = [x for x in said if x.forall and not is_about_parameters(x)]
    functions = {x.name for x in found(Fn, *said)}
    old, new = (
        _letter(x) for x in (next((x for x in source.spots.values() if _letter(x) in functions), None), subject)
    )
    # A random map has its draw in its name, and any other function, point or set may belong to the one defined for.
    others = (y for x in said for y in free(x) if y not in x.forall and y.name != old)
    is_movable = all(t.Expect not in kinds(x) for x in said) and all(
        isinstance(x, Var) and is_scalar(x) for x in others
    )
    if old and new and (old == new or is_movable):
        yield from (_renamed(x, constants, old, new) for x in said)


def _letter(part: Occurrence | None) -> str:
    """Of `f`, `{f_i}` or `f_1, …, f_n`."""
    return next((x.value for x in walk(part.head) if x.kind is Kind.NAME), "") if part else ""


def _renamed(node: N, constants: Mapping[str, str], old: str, new: str) -> N:
    made = map_children(node, lambda child: _renamed(child, constants, old, new))
    if isinstance(made, Var) and not made.index:
        return replace(made, name=constants.get(made.name, made.name))
    return replace(made, name=new) if isinstance(made, Fn) and made.name == old else made
