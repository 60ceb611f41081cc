"""Classes of functions, named in words or shown by their defining inequalities."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from plsgd_sym.argument.prose.geometries import geometry_after, guards_of, in_geometry
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.shapes import shape_of
from plsgd_sym.argument.prose.stance import Mood, is_asserted
from plsgd_sym.argument.prose.standing import Reach, Supposition, as_fallback
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.notation.adjuncts import HARMLESS_ADVERBS, Limit
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, ordered, relation
from plsgd_sym.terms.hypotheses import Property
from plsgd_sym.terms.tree import Expr, Fn, Node, Var
from plsgd_sym.terms.walk import Symbol, free, kinds, symbol
from plsgd_sym.theory.classes import CLASSES
from plsgd_sym.theory.geometry import Geometry

_CONVEX = r"(?:convex(?:ity|[eao]?s?)|konvex\w{0,2}|convess[aoie]|выпукл\w*\b(?! вверх)|볼록|凸)"
# Beyond the wording of directives.
_WORDS = {
    "strongly convex": rf"(?:strong(?:ly)?|fortemente?|stark|fuertemente|сильн\w+|[强強강])[- ]*{_CONVEX}",
    "smooth": r"(?:gradient|smoothly)[- ]+lipschitz|(?:(?:lipschitz|strongly)[- ]+)?smooth(?:ness)?|"
    r"glatt\w{0,2}|lisse|liscia|suave|гладк\w*|光滑|平滑",
    "Lipschitz": r"lipschitz\w*|липшиц\w*",
    "PL": r"(?:polyak[- ]*(?:and )?)lojasiewicz|(?<![a-z])p-?l|поляка[- ]+лоясиевича",
    "convex": _CONVEX,
    "bounded below": r"bounded (?:from )?below|lower[- ]bounded|ограничен\w* снизу",
}
_KINDS = sorted((kind for kind in CLASSES if kind != "differentiable"), key=lambda kind: kind == "convex")
_CLASS = re.compile("|".join(f"({_WORDS.get(kind) or CLASSES[kind].wording})(?![a-z])" for kind in _KINDS))
_CONSTANT_BEFORE = re.compile(r"(Ⓢ)[- ]*(?:relatively[- ]*)?$")
_CONSTANT_AFTER = re.compile(
    r"(?:(?: continuous)? (?:on|over) (?:the set )?Ⓢ)?"
    r"[^Ⓢ;]{0,50}?\b(?:constante?s?|konstante|parameters?|modulus|coefficient|with|констант\w+|параметр\w+)\b"
    r"(?: (?:is|of|by|some|a)\b| [ⒻⒼ])*[ :]*(Ⓢ)"
)
_CONSTANT_NAMED = re.compile(r"(Ⓢ) (?:is|be|denotes?|as) (?:the|a|its) $")
_SUBJECT_AFTER = re.compile(
    r"(?:[-, Ⓢ]|\b(?:and|function(?:al)?s?|objectives?|loss(?:es)?|costs?|penalty|regulari[sz]er|term|"
    r"continuous(?:ly)?|"
    r"differentiable|twice|smooth|strongly|convex|lipschitz|closed|proper|gradients?|constant|parameter|of|"
    r"функци\w+)\b)*?"
    r"([ⒻⒼ])(?! (?:is|be)\b)"
)
_SUBJECTS_BEFORE = re.compile(r"(?:[ⒻⒼ](?:,| and|, and| и) )*[ⒻⒼ]")
_OTHER_SUBJECT = re.compile(r"(?:[ⓈⓋⓍ]|\b(?:set|domain|hessian|problem)) (?:is|be|are)\b(?!.*\bfunction)")
_NO_FUNCTION = re.compile(
    r"(?:[, ]|and|closed|compact|open|bounded|non-?empty|замкнут\w+)*(?:sets?|subsets?|domains?|combinations?|"
    r"hull|cones?|"
    r"conjugates?|optimi|analysis|program|region|constraint|feasible|body|case|setting|problem|hessian|множеств|集)"
)
_DENIAL = re.compile(
    r"(?:\b(?:not|never|neither|nor|without(?! loss)|no longer|except|drop|dropping|dispense with|in place of|"
    r"instead of|"
    r"rather than|вместо|nicht|pas|не)\b|"
    r"n't)(?! only)"
    r"(?:(?!\bbut\b)[^,;)ⓈⓍⓋ]){0,30}$|"
    r"(?:\bnon[- ]?|\bне|[非비])$"
)
_WEAKER = re.compile(
    r"(?:(?:quasi|pseudo|semi|star|weakly|locally|log|piecewise|coordinate-?wise|block|restricted|point|almost|nearly|"
    r"approximately|essentially|geodesically|Ⓧ-)[- ]*(?:Ⓢ[- ]*)?|(?<!no)[a-z](?<!non))$|"
    r"\b(?:(?:difference|product|composition|ratio|minimum) of|sum of an?) [^Ⓕ,;]*$"
)
# Any other word in front may name a weaker class.
_PLAIN = (
    r"(?:an?|the|and|are|is|be|also|both|each|all|any|some|still|again|now|given|fixed|just|only|itself|general|"
    r"two|three|assumed|moreover|further|lsc|separable|arbitrary|deterministic|unknown|with|has|"
    r"have|of|for|closed|proper|(?:semi-?)?continuous|differentiable|twice|finite|valued|non-?\w+|positive|bounded|"
    rf"coercive|quadratic|linear|convex|smooth|lipschitz|gradients?|monotone|satisf\w+|obeys?|{HARMLESS_ADVERBS})"
)
_MODIFIED = re.compile(rf"\b(?:is|are|be|an?|the|has|have|and) (?:[a-z]+[- ])??(?!{_PLAIN}[- ]$)[a-z]+[- ]$")
# The subject is a noun that need not be the function last named.
_OF_A_NOUN = re.compile(
    r"\b(?:the|its|their|whose) (?:[\w-]+ ){0,2}(?!(?:function(?:al)?|objective|loss|cost|risk|gradient|derivative|"
    r"summand|"
    r"component|term|mean|average|sum|which|that|to|them|it)(?:e?s)? )[a-z]{2,} (?:is|are|be) (?:an? )?$"
)
# It is said of something that the function has or is part of, or of only some members of a family.
_OF_A_PART = re.compile(
    r"(?<![a-z])(?!(?:gradients?|derivatives?|each|all|both|every|any) )[a-zⒻ]+ of (?:the )?(?:\w+s )?Ⓕ (?:is|are|"
    r"be) (?:an? )?(?:[\wⓈ-]+,? and )?$|"
    r"\b(?:max|supre)\w+ of (?:[a-z]+ ){0,2}$|\b(?:guess|estimate|approximation) (?:for|of) (?:the|its) $|"
    r"\b(?:model|surrogate|approximation|envelope|conjugate) of Ⓕ,? which (?:is|are) (?:[\wⓈ-]+,? and )?$|"
    r"\b(?:at least one|some|one)(?: of the)? Ⓕ (?:is|are|be) $"
)
_HAVING = re.compile(r"Ⓕ[^ⒻⒼ]*\b(?:with|has|having|admits) (?:an? )?$")
_OTHER_NOUN = re.compile(r" (?!and\b|continuous|gradient|derivative|constant|parameter|modulus|on\b|in\b)[a-z]+")
_COMBINED = re.compile(r"(?: function)? (?:composed|plus|minus|times|multiplied)\b")
_THE_LOSS = re.compile(r"(?<!assume that )\bthe loss is $")
_ANY_SUCH = re.compile(r"\ban? (?:[\w-]+,? ){0,2}$")
# "A function is smooth if …"
_EXPLAINS = re.compile(r"^\W*an? [\w -]*function\b[^,]* is [^,]*$|\bcalls?\b")
_RELATIVE = re.compile(r"relative(?:ly)?[- ]*(?:Ⓢ[- ]*)?$")
_SUMMANDS = re.compile(
    r"\b(?:(?:mean|average|sum) of (?!Ⓕ)|(?:each|all) of (?:them|which)|(?:each|every|all|the) (?:summand|"
    r"component))[^ⒻⓍ;]*$"
)
_CONVEX_TERMS = re.compile(r"[ⒻⓈⓍ](?: and [ⒻⓈⓍ])? (?:is|are|be) (?:both )?convex")
_GRADIENT = r"(?:gradients?|derivative|градиент\w*|梯度)"
_NOUN = re.compile(r"\b(?:function|objective|loss|cost|функци)")
# Not within a remark of several sentences.
_AS_REASON = re.compile(
    r"(?<!strong )(?<!strong-)(?<!non-)(?<![a-z])(?:convexity|выпуклост\w+)\b(?![^()]*[.;][^()]*;\))(?: of (Ⓕ))?"
)
_ALSO_NAMED = {"smooth": "descent lemma|quadratic upper bound", "convex": "subgradient", "PL": "ojasiewicz"}
# What a constant measures. One class follows from another with the same measure, as PL does from strong convexity.
_MEASURES = {"strongly convex": "PL"}
Placed = tuple[Supposition, Geometry]


def classes(text: Suppositions, survey: Census) -> list[Supposition]:
    worded: list[Placed] = []
    explained: set[Expr | None] = set()
    for reading in text.readings:
        worded += (found := list(_worded(text, reading, survey, explained)))
        explained.update(getattr(x.hypothesis, "constant", None) for x, _ in found)
    shaped = list(_shaped(text, [x for x, _ in worded]))
    # Authors differ by a factor in what they call the constant, and in what they call Lipschitz. Formulas settle it.
    own = {
        (_family(stated.kind), letter): stated
        for letter, (x, _) in shaped
        if isinstance(stated := x.hypothesis, Property)
    }
    every = [*((_as_shown(x, own), geometry) for x, geometry in worded), *(x for _, x in shaped)]
    return [y for x, geometry in every for y in in_geometry(x, geometry, survey)]


@lru_cache(maxsize=256)
def classes_named(words: str) -> frozenset[str]:
    named = {
        _KINDS[(match.lastindex or 1) - 1]
        for match in _CLASS.finditer(words)
        if not words.endswith("non-", 0, match.start())
    }
    return frozenset(named | {kind for kind, pattern in _ALSO_NAMED.items() if re.search(pattern, words)})


def _family(kind: str) -> str:
    return "smooth" if kind == "Lipschitz" else kind


def _as_shown(supposition: Supposition, own: dict[tuple[str, Var | None], Property]) -> Supposition:
    stated = supposition.hypothesis
    assert isinstance(stated, Property)
    shown = own.get((_family(stated.kind), stated.constant)) if isinstance(stated.constant, Var) else None
    return (
        replace(supposition, hypothesis=replace(stated, kind=shown.kind, constant=shown.constant))
        if shown
        else supposition
    )


def _worded(
    text: Suppositions, reading: SentenceReading, survey: Census, explained: set[Expr | None]
) -> Iterator[Placed]:
    sentence = reading.passage.sentence
    for match in _CLASS.finditer(reading.marked) if _CLASS.search(sentence.text) else ():
        yield from _mentioned(text, reading, match, survey, explained)
    yield from _differences(text, reading)
    remarks = " ".join(spot.formula.tex.text.lower() for spot in reading.asserted)
    used = _AS_REASON.search(reading.marked) or _AS_REASON.search(remarks)
    if used and reading.asserted and not _DENIAL.search(used.string[: used.start()]):
        named = reading.at(used.start(1)).functions if used[1] else survey.functions_in(reading)[:1]
        for fn in (fn for fn in named if symbol(fn) not in survey.defined or (t.Big in survey.kinds and not fn.index)):
            stated = replace(of_family(fn, "convex", None), span=reading.asserted[0].formula.span)
            # A result must state its own hypotheses.
            reach = Reach.LOCAL if reading.passage.unit.is_result else Reach.LASTING
            yield Supposition(stated, reading.passage, reach, -1, lingers=True, is_inferred=True), Geometry()


def _differences(text: Suppositions, reading: SentenceReading) -> Iterator[Placed]:
    """That `Lh − f` is convex says that f is L-smooth relative to h, and `f − μh` that it is strongly convex so."""
    for match in _CONVEX_TERMS.finditer(reading.marked):
        mood = reading.stance.of_words(match.end() - 1)
        for spot in (x for x in reading.spots if match.start() <= x.offset < match.end() and not is_asserted(mood)):
            if found := reading.spots[spot].difference_of_functions:
                fn, kind, constant, reference = found
                stated = replace(of_family(fn, kind, constant), span=spot.formula.span)
                yield (
                    text.extents.placed(stated, reading, mood, spot.offset, match.end()),
                    Geometry(reference=reference),
                )


def _mentioned(
    text: Suppositions, reading: SentenceReading, match: re.Match[str], survey: Census, explained: set[Expr | None]
) -> Iterator[Placed]:
    kind, marked = _KINDS[(match.lastindex or 1) - 1], reading.marked
    before, after = marked[: match.start()], marked[match.end() :]
    if (_NO_FUNCTION.match(after) and kind in ("convex", "Lipschitz")) or _WEAKER.search(before):
        return
    constant, start, end = _constant(reading, match) if CLASSES[kind].constant else (None, *match.span())
    geometry = geometry_after(reading, match.end(), survey) if kind != "bounded below" else Geometry()
    if (constant and t.Uninterpreted in kinds(constant)) or (_RELATIVE.search(before) and not geometry.reference):
        return
    is_denied = bool(_DENIAL.search(marked[:start]))
    subjects, is_gradient = _subjects(reading, before, after)
    if subjects is None or (CLASSES[kind].constant and not constant and not is_denied):
        return
    if _SUMMANDS.search(before) and not any(fn.index for fn in subjects):
        subjects = survey.families_near(reading)[:1] or subjects
    if kind == "Lipschitz" and (is_gradient or re.match(rf"[- ]*(?:continu\w*\s*)?{_GRADIENT}", after)):
        kind = "smooth"
    mood, part = reading.stance.of_words(start), reading.passage.part
    is_opening = part == "statement" and mood is Mood.STATED and not reading.asserted
    is_put = not is_asserted(mood) or is_opening
    is_of_a_function = (constant or is_put) and _NOUN.search(marked[max(start - 60, 0) : end + 40])
    if not subjects and (is_of_a_function or (is_denied and match[0].endswith("ity"))):
        subjects = survey.objectives_near(reading)[:1]
    is_concluded = mood in (Mood.CLAIMED, Mood.ANNOUNCED, Mood.GOAL) or (match[0].endswith("ity") and not constant)
    # A sentence that brings a constant in says what it is, whatever its mood.
    introduces = isinstance(constant, Var) and survey.is_new(constant, reading) and constant not in explained
    is_fallback = is_concluded and not is_denied and not introduces
    if is_fallback and (mood is not Mood.CLAIMED or not constant or geometry != Geometry()):
        return
    for fn in map(survey.as_called, subjects):
        if CLASSES[kind].of == "function" or symbol(fn) in survey.maps:
            stated = replace(of_family(fn, kind, constant), span=reading.passage.sentence.span(start, end))
            is_supposed = is_denied or (is_opening and not reading.concludes_in_words)
            placed = text.extents.placed(stated, reading, Mood.SUPPOSED if is_supposed else mood, start, end)
            if is_denied or mood is Mood.TERMINOLOGY or _EXPLAINS.search(before):
                placed = replace(placed, limit=Limit.NONE)
            elif _may_be_of_another(marked, start, match.end(), symbol(fn) in survey.defined and not geometry.inside):
                placed = replace(placed, limit=Limit.WORDS)
            is_generic = mood is Mood.RECALLED and bool(_ANY_SUCH.search(marked, 0, start))
            is_recalled = not is_put and not is_denied and (reading.passage.unit.is_result or is_generic)
            # Of a function that has a formula, a class that is only stated or recalled is a claim.
            is_claimed = symbol(fn) in survey.defined and not introduces and not is_denied
            is_claimed &= is_asserted(mood) and (not is_opening or reading.concludes_in_words)
            if (is_recalled and not introduces) or is_fallback or is_claimed:
                placed = replace(placed, reach=Reach.LOCAL, end=-1, is_fallback=is_fallback or is_claimed)
            yield (
                replace(
                    placed, is_denied=is_denied, lingers=bool(constant) or is_recalled or is_claimed or placed.lingers
                ),
                geometry,
            )


def _may_be_of_another(marked: str, start: int, end: int, has_a_formula: bool) -> bool:
    """The words around its name make it another class, or that of something else than the function."""
    is_had = (
        _HAVING.search(marked, 0, start) and _OTHER_NOUN.match(marked, end) and not _SUBJECT_AFTER.match(marked, end)
    )
    before = (_MODIFIED, _OF_A_NOUN, _OF_A_PART, *[_THE_LOSS] * has_a_formula)
    return bool(is_had or _COMBINED.match(marked, end)) or any(x.search(marked, 0, start) for x in before)


def _constant(reading: SentenceReading, match: re.Match[str]) -> tuple[Expr | None, int, int]:
    """The constant, and the stretch of the sentence that names both it and the class."""
    text = reading.marked
    following = _CLASS.search(text, match.end())
    # "Lipschitz continuous with Lipschitz constant L" is settled by its second word.
    stop = following.start() if following else len(text)
    found = _CONSTANT_BEFORE.search(text, 0, match.start()) or _CONSTANT_AFTER.match(text, match.end(), stop)
    if not found and re.match(r" (?:constant|parameter|modulus)", text[match.end() :]):
        found = _CONSTANT_NAMED.search(text, 0, match.start())
    if not found:
        return None, *match.span()
    return reading.at(found.start(1)).value, min(found.start(1), match.start()), max(found.end(1), match.end())


def _subjects(reading: SentenceReading, before: str, after: str) -> tuple[list[Fn] | None, bool]:
    """The functions spoken of, and whether it is their gradients that are. None if something else is."""
    following, preceding = _SUBJECT_AFTER.match(after), [*_SUBJECTS_BEFORE.finditer(before)][-1:]
    between = before[preceding[0].end() :] if preceding else before
    if preceding and re.search(r"\b(?:domain|hessian|sets?|epigraph) of $", before[: preceding[0].start()]):
        return None, False
    is_predicate = re.search(r"\b(?:is|be|are|has|have)\b[^ⓍⓋ]*$", between) and " of " not in between
    if following and not (preceding and is_predicate):
        offsets, words = [len(reading.marked) - len(after) + following.start(1)], after[: following.start(1)]
    elif _OTHER_SUBJECT.search(between) and not re.search(r"\b(?:gradients?|it|function)\b[^ⓍⓋ]*$", between):
        return None, False
    else:
        offsets = [at for found in preceding for at in range(*found.span()) if before[at] in "ⒻⒼ"]
        words = before[max(preceding[0].start() - 25, 0) :] if preceding else before
        words = re.split(r"\band\b(?! [ⒻⒼ])", words)[-1]
    is_gradient = bool(re.search(_GRADIENT, words)) or any(reading.marked[at] == "Ⓖ" for at in offsets)
    return [fn for at in offsets for fn in reading.at(at).functions], is_gradient


def _shaped(text: Suppositions, worded: list[Supposition]) -> Iterator[tuple[Var | None, Placed]]:
    """An inequality counts where it is supposed, or where nothing else says what its constant is."""
    stated = (x.hypothesis for x in worded)
    measured = ((x.constant, _MEASURES.get(x.kind, x.kind)) for x in stated if isinstance(x, Property) and x.constant)
    explained: set[tuple[Node | None, str]] = {(y, kind) for x, kind in measured for y in (x, *free(x))}
    convex = {x.hypothesis.fn for x in worded if isinstance(x.hypothesis, Property) and "convex" in x.hypothesis.kind}
    named: set[Symbol] = set()
    for reading in text.readings:
        for spot, occurrence in reading.spots.items():
            for claim in (x for x in occurrence.claims.values() if x.readings and x in text.attitudes):
                rel, mood = relation(claim.readings[0]), reading.moods[spot]
                for (fn, kind, letter, factor, is_generic), measure in _shapes(rel) if rel else ():
                    meaning = letter, _MEASURES.get(kind, kind)
                    is_put = is_generic and not is_asserted(mood) and mood is not Mood.GOAL
                    # What is concluded about a constant that the text already has does not say what that constant is.
                    is_derived = letter is not None and mood is Mood.CLAIMED and symbol(letter) in named
                    # Some authors call a function Lipschitz and mean its gradient.
                    is_loose = is_derived and kind == "smooth" and (letter, "Lipschitz") in explained
                    is_first = letter is not None and meaning not in explained and reading.passage.part == "text"
                    is_first &= is_loose or not is_derived
                    if is_put or (is_first and is_generic):
                        known = replace(of_family(fn, kind, letter and _scaled(factor, letter)), span=claim.span)
                        placed = text.extents.placed(known, reading, mood, spot.offset, spot.offset + 1)
                        beside = [x.hypothesis for x in text.of_sentence(reading)]
                        is_one_sided = kind == "smooth" and t.Jacobian in kinds(claim.readings[0]) and fn not in convex
                        inside = guards_of(claim.readings[0], beside)
                        geometry = replace(measure, inside=inside, is_one_sided=is_one_sided)
                        placed = replace(placed, lingers=letter is not None)
                        yield (None, (as_fallback(placed), geometry)) if is_loose else (letter, (placed, geometry))
                        explained.add(meaning)
                        convex.update([fn] * ("convex" in kind))
            named |= occurrence.symbols


def _shapes(rel: t.Rel) -> Iterator[tuple[tuple[Fn, str, Var | None, Fraction, bool], Geometry]]:
    """Each with the norm in which it holds. A bound on the Hessian gives the class by Taylor's theorem."""
    for kind, (hessian, bound) in zip(
        ("smooth", "strongly convex"), (x := ordered(rel) or (rel, rel), x[::-1]), strict=True
    ):
        match hessian, bound:
            case t.Jacobian(fn, True), t.Mul(Var() as letter, t.Identity() | Var(index=()) as matrix):
                if is_about_parameters(letter):
                    yield (
                        (fn, kind, letter, Fraction(1), True),
                        Geometry(weights=matrix if isinstance(matrix, Var) else None),
                    )
    if shape := shape_of(rel):
        yield (shape.fn, shape.kind, shape.letter, shape.factor, shape.is_generic), Geometry(shape.norm)


def _scaled(factor: Fraction, letter: Var) -> Expr:
    above = letter if factor.numerator == 1 else t.number(factor.numerator) * letter
    return above if factor.denominator == 1 else above / factor.denominator


def of_family(fn: Fn, kind: str, constant: Expr | None) -> Property:
    """Of the whole family, where a draw picks the member."""
    index = tuple(Var(x.name, x.sort) if isinstance(x, Var) else x for x in fn.index)
    letters = tuple(dict.fromkeys(x for x in index if isinstance(x, Var)))
    return Property(letters, replace(fn, index=index), kind, constant, guessed=True)
