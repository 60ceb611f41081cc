"""Whether a formula defines a symbol, assumes something, or does neither and so is a claim."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from plsgd_sym.argument import tuning
from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.introductions import Introductions
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.sentences import Spot
from plsgd_sym.argument.prose.stance import Mood, is_asserted
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.notation.directives import definitions, laws, perform
from plsgd_sym.notation.relations import Link
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import Kind
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_counter,
    is_general,
    is_plain_point,
    is_recursive,
    relation,
    subjects,
)
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Fn, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, kinds, subtrees, symbol, symbols

_RESTATES = re.compile(
    r"\b(?:(?:re)?writ\w+|reads?|obeys?|equivalent\w*|in other words|notation|перепис\w+|эквивалентн\w+)\b"
)
# A sentence that opens with what is done to earlier formulas.
_CALCULATES = re.compile(
    r"\W*(?:by )?(?:(?:summ|add|subtract|combin|unroll|rearrang|expand|telescop|substitut|plugg|insert|multiply|divid|"
    r"averag|simplify|collect)ing|taking the (?:difference|average|mean|sum)|суммируя|складывая|подставляя|вычитая)\b"
)
_POSES_AN_EQUATION = re.compile(
    r"\b(?:find|solve)\b[^§]*\b(?:fixed point|solution of|eigenvalue problem|point where)[^§]*§"
)
_REQUIRES = re.compile(r"(?:(?!\bto \w+ |\bwould\b).)*?\bwe (?:(?:only|merely|also|further) )?(?:require|ask)\b")
_ONE_CASE = re.compile(r"\b(?:(?:suppose|assume) (?:first|next|now|instead)|consider an? (?:step|iteration|round))\b")
_EXISTS = re.compile(r"\b(?:there (?:exists?|is|are)|provides?|yields?|gives?|существует|найдется)\b")
# What holds when an algorithm ends need not hold at each step.
_ENDS = re.compile(r"\b(?:until|output|return|stop|terminate|break|exit)\b")
_IN_CONSEQUENCE = re.compile(
    r"(?:\b(?:in particular|as a (?:consequence|result)|clearly|obviously|в частности)|§,? or equivalently),? $"
)
# Words that are read as hypotheses themselves.
_HAS_CONSEQUENCES = re.compile(r"smooth|convex|lipschitz|diameter|\bpl\b|ojasiewicz|гладк|выпукл|липшиц")
_SUBJECT = re.compile(
    r"(?:,? with [a-z -]*§| (?:of|in|from) [a-z ]*\([^()]*\))?,? (?:satisf|obey|is|are|ha[sv]|achiev|converg|"
    r"удовлетвор)"
)


class Verbs:
    """Is told of the text in order, since a formula for a symbol defines it only while that symbol is new."""

    def __init__(self, of_sentence: Callable[[SentenceReading], Sequence[Supposition]]) -> None:
        self.of_sentence = of_sentence
        self.seen: set[Symbol] = set()
        # Before the sentence at hand.
        self._seen_before: set[Symbol] = set()
        self._seen_at_any_step: set[Symbol] = set()
        self.defined: set[Symbol] = set()
        # Those of them of which more than a first term is given.
        self._ruled: set[Symbol] = set()
        # Those that abbreviate a term at their own step, each with its section.
        self._abbreviations: set[tuple[Symbol, int]] = set()
        # Those of them that are no recurrences. A recurrence for one of these is derived.
        self._names: set[tuple[Symbol, int]] = set()
        # Those that an earlier sentence has in any formula.
        self.mentioned: set[Symbol] = set()
        self._introductions = Introductions(self._seen_before, self.defined)

    def begin(self, reading: SentenceReading) -> None:
        self._seen_before.update(self.seen if reading.spots and len(self.seen) > len(self._seen_before) else ())

    def note(self, stated: Sequence[Hypothesis], link: Link, reading: SentenceReading) -> None:
        named = [x.named for x in stated if isinstance(x, h.Definition)]
        self.defined.update(map(symbol, named))
        self._ruled.update(symbol(x) for x in named if not _is_a_first_term(x))
        self._abbreviations.update((symbol(x), reading.passage.section) for x in named if _is_at_its_step(x))
        names = (x.named for x in stated if isinstance(x, h.Definition) and not is_recursive(x))
        self._names.update(
            (symbol(x), reading.passage.section) for x in names if _is_at_its_step(x) and not _is_a_first_term(x)
        )
        # What a later formula of this sentence says of it is a claim.
        self._seen_at_any_step.update(symbol(x) for x in named if link.sign.value in DEFINING and is_general(x))

    def see(self, occurrence: Occurrence, reading: SentenceReading) -> None:
        terms = [term for x in occurrence.claims.values() for tree in x.readings[:1] for term in free(tree)]
        self.seen.update(map(symbol, terms))
        self._introductions.explained.update(map(symbol, terms if len(terms) > 1 else ()))
        self._seen_at_any_step.update(symbol(x) for x in terms if is_general(x) or reading.passage.part != "text")

    def end(self, reading: SentenceReading) -> None:
        self.mentioned.update(*(x.symbols for x in reading.spots.values()))
        self._introductions.described.update(*(x.subjects for x in reading.spots.values() if not x.links))
        equations = (x for x in reading.spots.values() if any(map(definitions.oriented, x.links)))
        self._introductions.equated.update(*(x.subjects for x in equations))
        trees = (tree for x in reading.spots.values() for claim in x.claims.values() for tree in claim.readings[:1])
        self._introductions.averaged.update(*map(symbols, found(t.Expect, *trees)))

    def is_a_consequence(self, reading: SentenceReading, spot: Spot) -> bool:
        """ "In particular" may also spell out what only words have assumed, or bring in a constant of its own."""
        occurrence, text = reading.spots[spot], reading.passage.sentence.text
        if reading.moods[spot] is not Mood.SUPPOSED or not _IN_CONSEQUENCE.search(text, 0, spot.offset):
            return False
        opens = len(_IN_CONSEQUENCE.sub("", text[: spot.offset]).split()) < 3
        opens &= reading.before is not None and spot is next(iter(reading.spots))
        source = reading.before if opens and reading.before else reading
        said = source.passage.sentence.text[: None if opens else spot.offset]
        relations = (x for other, x in source.spots.items() if other.offset < len(said) and x.claims)
        if not _HAS_CONSEQUENCES.search(said) and all(len(x.symbols) < 2 for x in relations):
            return False
        trees = [tree for claim in occurrence.claims.values() for tree in claim.readings[:1]]
        earlier = self.mentioned.union(*(x.symbols for other, x in reading.spots.items() if other.offset < spot.offset))
        numbers = {symbol(x) for tree in trees for x in free(tree) if isinstance(x, Var) and x.sort is Sort.REAL}
        return bool(numbers) and numbers <= earlier and not any(x.sign.value in DEFINING for x in occurrence.links)

    def of(self, reading: SentenceReading, spot: Spot, link: Link, claim: Claim | None) -> perform.Verb | None:
        mood, part = reading.moods[spot], reading.passage.part
        if claim and claim.role != "claim" and not (link.chain.is_gloss and claim.role == "assumed"):
            return None
        subject = _subject(link, claim)
        is_aside = reading.is_comment and not (subject and subject.index and not is_general(subject))
        if claim and mood is not Mood.CLAIMED and part != "proof" and self._is_objective(reading.spots[spot], link):
            return "let"
        is_aim = mood is Mood.GOAL and link.sign.value not in DEFINING
        if is_aim and claim and isinstance(subject, Fn) and self._defines(subject, claim, reading, mood):
            return "let"
        if is_aim and claim and _is_required(claim, reading, spot):
            return "assume"
        if is_aim or (part == "algorithm" and (mood is Mood.CONDITION or is_aside)):
            return None
        if part == "algorithm" and not subject and _ENDS.search(reading.passage.sentence.text, 0, spot.offset):
            return None
        if laws.outcome(link) and part in ("text", "algorithm", "assumption"):
            return "assume"
        if subject and _is_spoken_for(subject, reading.spots[spot]) and not is_plain_point(subject):
            return (
                "assume"
                if not is_asserted(mood)
                and is_about_parameters(subject)
                and mood is not Mood.GLOSSED
                and not _is_defined_by_directive(subject, reading.spots[spot])
                else None
            )
        if subject and (link.sign.value in DEFINING or link.chain.is_gloss):
            is_known = spot.formula.host is not None and symbol(subject) in self.seen - self.defined
            return None if is_known else "let"
        if not claim and link.sign.value == "=":
            return None
        if not claim or link.sign.value == "sim":
            is_drawn = claim is not None and bool(
                symbols(claim.readings[0]) & reading.spots[spot].scope.vocabulary.draws
            )
            return None if is_drawn or (spot.stands_alone and mood is Mood.CLAIMED) else "assume"
        # "at", "for" and "substitute" bring in a value, and do not say more of a sequence which has its rule.
        is_ruled = isinstance(subject, Var) and subject.sort is Sort.VECTOR and symbol(subject) in self._ruled
        is_shown = mood in (Mood.RANGE, Mood.CHOSEN) and (spot.stands_alone or is_ruled)
        is_shown &= part == "proof" or self._is_calculated(claim, reading)
        if is_asserted(mood) or (is_shown and subject and is_general(subject) and symbol(subject) in self.defined):
            if subject and link.number == 0 and self._defines(subject, claim, reading, mood):
                return "let"
            return "assume" if self._introductions.is_one(claim, reading, spot) else None
        if part == "proof" and spot.stands_alone and _EXISTS.search(reading.passage.sentence.text, 0, spot.offset):
            # That there is such a thing has to be shown.
            return None
        if (
            part == "proof"
            and spot.stands_alone
            and not reading.stance.is_put_outright(spot)
            and not _bounds_a_letter(link)
        ):
            # "By the choice of the step size" leads up to a calculation.
            return None
        if part == "proof" and reading.stance.follows_with(spot) and self._is_of_a_defined_term(claim):
            return None
        signs = [sign.value for sign in link.chain.signs]
        is_new_name = subject is not None and not subject.index and symbol(subject) not in self.seen
        if subject and (link.number == 0 or (is_new_name and is_about_parameters(claim.readings[0]))):
            is_a_case = part == "proof" and bool(_ONE_CASE.search(reading.passage.sentence.text, 0, spot.offset))
            return "assume" if (mood is Mood.CONDITION or is_a_case) and subject.index else "let"
        is_derived = (link.number > 0 and signs[0] == "=") or any(sign in DEFINING for sign in signs)
        is_derived &= not calls_symmetric(reading.spots[spot], link) and not _gives_a_common_value(link)
        # In a block of assumptions, `λ := … > 0` assumes the sign.
        is_derived &= part != "assumption" or link.sign.value in ("=", *DEFINING) or len(signs) > 2
        is_of_a_name = mood is Mood.GLOSSED and bool(subjects(claim.readings[0]) & self.defined)
        # "Where the last step is A" gives a reason, not a condition.
        sides = (len(link.left.atoms), len(link.right.atoms))
        is_of_a_name |= mood is Mood.GLOSSED and part == "proof" and min(sides) > 1
        return None if is_derived or is_of_a_name or len(signs) > tuning.LONGEST_SUPPOSED_CHAIN else "assume"

    def _is_calculated(self, claim: Claim, reading: SentenceReading) -> bool:
        """From earlier formulas, so it has no parameter that they lack."""
        numbers = {symbol(x) for x in found(Var, *claim.readings[:1]) if x.sort is Sort.REAL}
        return (
            claim.formula.display
            and numbers <= self.mentioned
            and bool(_CALCULATES.match(reading.passage.sentence.text))
        )

    def _is_of_a_defined_term(self, claim: Claim) -> bool:
        """As the reason in "telescoping, with `R_T ≥ 0`" is."""
        rel = relation(claim.readings[0])
        return (
            rel is not None and isinstance(rel.left, Var) and bool(rel.left.index) and symbol(rel.left) in self._ruled
        )

    def _is_objective(self, occurrence: Occurrence, link: Link) -> bool:
        """As `f = (1/n) Σ f_i` is, which reads as no claim since its functions have no arguments."""
        defining, vocabulary = definitions.oriented(link), occurrence.scope.vocabulary
        if not defining or len(defining.left.atoms) != 1:
            return False
        named = resolve(defining.left.atoms[0], vocabulary, {}).symbol
        return vocabulary.is_function(named) and named not in self.defined

    def _defines(self, subject: Var | Fn, claim: Claim, reading: SentenceReading, mood: Mood) -> bool:
        """With no cue, an equation defines a symbol at its first use, and running text may give a new update rule."""
        rel, part = relation(claim.readings[0]), reading.passage.part
        assert rel
        is_recurrence = symbol(subject) in symbols(rel.right)
        # "Then x̄ = … satisfies" names the subject of what follows.
        is_a_method = (
            is_recurrence and subject.sort is Sort.VECTOR and symbol(subject) not in self._ruled
            if isinstance(subject, Var)
            else False
        )
        is_apposition = not claim.formula.display and (is_a_method or symbol(subject) not in self.seen)
        is_apposition &= any(
            x.formula is claim.formula and _SUBJECT.match(reading.passage.sentence.text, x.offset + 1)
            for x in reading.spots
        )
        if is_apposition and is_a_method:
            return True
        if (part == "statement" and not is_apposition) or is_counter(subject) or subject in free(rel.right):
            return False
        is_calculated = self._is_calculated(claim, reading)
        if is_calculated and is_recurrence and symbol(subject) in self.mentioned:
            return False
        if isinstance(subject, Fn):
            is_mean = any(fn.index for fn in found(Fn, rel.right)) or t.Expect in map(type, [rel.right])
            if not is_mean and t.Big not in kinds(rel) and _POSES_AN_EQUATION.search(reading.passage.sentence.text):
                return False
            is_new = symbol(subject) not in (self.defined if is_mean and part == "text" else self.seen)
            return (
                is_new
                and not is_recurrence
                and all(map(is_plain_point, free(rel.left) - {subject} - set(index_letters(subject))))
            )
        if symbol(subject) not in (self._seen_at_any_step if is_general(subject) else self.seen):
            return True
        if is_about_parameters(rel) and not subject.index:
            # With no cue at all, as in another language, a parameter is being given its value.
            is_bare = mood is Mood.STATED and part == "text" and not claim.formula.display
            return is_bare and symbol(subject) not in self.defined and len(reading.spots) == 1
        is_update = (
            subject.sort in t.ARRAYS
            and is_general(subject)
            and any(x.sort is subject.sort and is_general(x) for x in found(Var, rel.right))
        )
        is_restated = is_calculated or claim.formula.cites or _RESTATES.search(reading.passage.sentence.text)
        is_fresh = symbol(subject) not in self._ruled or (mood is Mood.STATED and not is_restated)
        is_fresh &= not any(symbol(subject) == _named_by(x) for x in self.of_sentence(reading))
        is_fresh &= (symbol(subject), reading.passage.section) not in self._abbreviations or _is_at_its_step(subject)
        is_fresh &= not is_recurrence or (symbol(subject), reading.passage.section) not in self._names
        return is_update and part == "text" and is_fresh and (is_recurrence or symbol(subject) not in self._ruled)


def _subject(link: Link, claim: Claim | None) -> Var | Fn | None:
    """What the link would define."""
    rel = relation(claim.readings[0]) if claim and claim.readings else None
    if not rel or not definitions.oriented(link):
        return None
    side = definitions.rooted(
        replace(rel, left=rel.right, right=rel.left) if link.sign.value == "=:" else rel, link
    ).left
    return side if isinstance(side, Var) else side.fn if isinstance(side, t.Apply | t.MapApply) else None


def _bounds_a_letter(link: Link) -> bool:
    """Or defines something."""
    sides = ([x for x in side.atoms if x.kind is not Kind.NUMBER] for side in link.chain.sides)
    return any([x.kind for x in atoms] == [Kind.NAME] for atoms in sides) or bool(
        definitions.oriented(Link(link.chain, 0))
    )


def _gives_a_common_value(link: Link) -> bool:
    """As `E[u] = E[v] = 0` does, whose first link defines nothing."""
    *sides, last = link.chain.sides
    is_a_number = [x.kind for x in last.atoms] == [Kind.NUMBER]
    heads = {x.atoms[0].value if x.atoms else "" for x in sides}
    are_equations = all(x.value == "=" for x in link.chain.signs)
    return is_a_number and are_equations and len(heads) == 1 and not definitions.oriented(Link(link.chain, 0))


def calls_symmetric(occurrence: Occurrence, link: Link) -> bool:
    """Its chain begins with `A = Aᵀ`, which defines nothing."""
    first = occurrence.claims.get(Link(link.chain, 0))
    rel = relation(first.readings[0]) if first and first.readings else None
    return rel is not None and rel.left.sort is Sort.MATRIX and rel == t.Rel("=", rel.left, t.transposed(rel.left))


def _is_spoken_for(subject: Var | Fn, occurrence: Occurrence) -> bool:
    """Directives say what it is, so an equation for it is checked against them."""
    stated = (entry for entry in occurrence.scope.entries if not isinstance(entry.draft, h.Declaration))
    return any(symbol(subject) in entry.symbols for entry in stated) and (
        _is_defined_by_directive(subject, occurrence) or is_about_parameters(subject)
    )


def _is_defined_by_directive(subject: Var | Fn, occurrence: Occurrence) -> bool:
    stated = (entry.draft for entry in occurrence.scope.entries)
    return any(isinstance(x, h.Definition) and symbol(x.named) == symbol(subject) for x in stated)


def _named_by(supposition: Supposition) -> Symbol | None:
    stated = supposition.hypothesis
    return symbol(stated.named) if isinstance(stated, h.Definition) and not _is_a_first_term(stated.named) else None


def _is_a_first_term(term: Var | Fn) -> bool:
    return any(isinstance(x, t.Num) for x in term.index)


def _is_at_its_step(term: Var | Fn) -> bool:
    return bool(term.index) and isinstance(term.index[0], Var)


def _is_required(claim: Claim, reading: SentenceReading, spot: Spot) -> bool:
    """What running text requires of a function at all points is no goal, but an assumption."""
    is_asked = reading.passage.part == "text" and _REQUIRES.match(reading.passage.sentence.text, 0, spot.offset)
    calls = (x for y in claim.readings[:1] for x in subtrees(y) if isinstance(x, t.Apply | t.Grad | t.MapApply))
    return bool(is_asked) and reading.stance.has_for_all and any(is_plain_point(x.arg) for x in calls)
