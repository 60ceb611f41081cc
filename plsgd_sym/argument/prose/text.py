"""Adds to each claim what the text around it says: its hypotheses, its conditions, and whether it is meant at all."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from plsgd_sym.argument import tuning
from plsgd_sym.argument.assertions import with_least_values
from plsgd_sym.argument.claims import Claim, Mention
from plsgd_sym.argument.implicit import demanded, existence, first_step
from plsgd_sym.argument.prose import alternatives, averages, branches, induction
from plsgd_sym.argument.prose.caveats import caveat
from plsgd_sym.argument.prose.classes import classes, classes_named, of_family
from plsgd_sym.argument.prose.compositions import composed, derivatives
from plsgd_sym.argument.prose.corrections import corrected
from plsgd_sym.argument.prose.customs import Customs, positive_denominators
from plsgd_sym.argument.prose.geometries import least_eigenvalue, solved, symmetry_of_spectra
from plsgd_sym.argument.prose.local_steps import orthogonal_noise
from plsgd_sym.argument.prose.loops import without_ends
from plsgd_sym.argument.prose.obscurities import obscurity, redefined, speaks_of_subgradients
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.optimality import provided_subgradients
from plsgd_sym.argument.prose.oracles import Oracles
from plsgd_sym.argument.prose.outline import Outline, Passage, Unit
from plsgd_sym.argument.prose.outputs import Outputs
from plsgd_sym.argument.prose.reach import InForce, Reaches, topics
from plsgd_sym.argument.prose.roles import roles
from plsgd_sym.argument.prose.sentences import CORRELATED
from plsgd_sym.argument.prose.shuffling import permutations_named, rearranged
from plsgd_sym.argument.prose.side_conditions import contractions, descent
from plsgd_sym.argument.prose.stacks import mixing_weights, stacks
from plsgd_sym.argument.prose.stance import Mood
from plsgd_sym.argument.prose.standing import Reach, Supposition
from plsgd_sym.argument.prose.starts import feasible_starts, started
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.argument.prose.tables import with_tables
from plsgd_sym.argument.prose.terminology import applied_terms
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.notation.directives.recurrences import joined_to_its_start
from plsgd_sym.source.edit import tex_of
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_counter,
    is_general,
    is_sign,
    ordered,
    subjects,
)
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Prop, Sort, Var
from plsgd_sym.terms.walk import (
    Symbol,
    fault,
    free,
    is_abbreviation,
    is_integer,
    kinds,
    of_one_sort,
    shifted,
    symbol,
    symbols,
    written_out,
)
from plsgd_sym.theory.classes import CLASSES

_DESCENT = re.compile(r"decreas|non-?increas|monoton|descent method|убыва|невозраст|монотон|fallend|decroiss")
_RANGE = re.compile(r"\s*[01]\s*(?:\\le\w*|<)\s*[a-z]\s*(?:\\le\w*|<)\s*[A-Za-z](?:\s*-\s*1)?\s*")


class ProseReader:
    """`is_strict`: directives state the hypotheses in full, so a claim about their symbols is judged by them."""

    def __init__(
        self, outline: Outline, occurrences: Mapping[int, Occurrence], has_directives: bool, is_strict: bool
    ) -> None:
        self._outline, self._has_directives, self._is_strict = outline, has_directives, is_strict
        self._text = text = Suppositions(outline, occurrences)
        self._survey = survey = Census(text.readings, text.found)
        self._iterates = {key for key, taken in survey.taken_at.items() if taken}
        self._has_total_means = averages.are_called_total(text.readings)
        rules = started(with_tables(branches.merged(alternatives.joined(text.found, text), text.readings)), survey)
        stated = [
            *rules,
            *derivatives(rules),
            *classes(text, survey),
            *roles(text, survey),
            *applied_terms(text),
            *stacks(text, survey),
            *mixing_weights(text, survey),
            *induction.hypotheses(text),
        ]
        stated = composed([y for x in without_ends(stated, outline, survey) for y in self._as_meant(x)])
        stated += [
            *orthogonal_noise(stated, outline, survey),
            *provided_subgradients(stated, survey),
            *feasible_starts(stated),
        ]
        stated, self._corrected = corrected(stated, survey, {claim.span for claim in text.attitudes})
        self.stated = [x for x in stated if not fault(x.hypothesis) and not self._fixes_the_step(x)]
        self._customs = Customs(text, survey, self.stated)
        self._reaches = Reaches(outline, self.stated, self._customs, Oracles(survey), text.readings)
        self._outputs = Outputs(text.readings, survey)
        self._on_convexity = [x for x in stated if "convex" in getattr(x.hypothesis, "kind", "")]
        self._has_subgradients = speaks_of_subgradients(text.readings)
        self._redefined = redefined(text.readings)
        self._permutations = permutations_named(text.readings)
        self._uses: Counter[Symbol] = Counter()
        self._contexts: dict[tuple[int, ...], Context] = {}

    def _fixes_the_step(self, x: Supposition) -> bool:
        """For good, as the head of a loop seems to."""
        stated, steps = x.hypothesis, self._survey.vocabulary.usage.steps
        is_step = isinstance(stated, h.Definition) and not stated.named.index and stated.named.name in steps
        return is_step and x.reach is Reach.LASTING

    def _as_meant(self, x: Supposition) -> Iterator[Supposition]:
        stated = solved(averages.over_samples(x.hypothesis, self._survey), self._survey)
        if self._has_directives and not x.is_inferred:
            stated = replace(stated, guessed=False)
        step = averages.step_of_noise(stated.says, self._iterates) if stated.says else None
        if step and isinstance(stated, h.Assumption) and x.reach is not Reach.LOCAL:
            conditional = replace(stated, statement=averages.given_past(stated.statement, step))
            if self._has_total_means or CORRELATED.search(x.passage.sentence.text):
                yield replace(x, hypothesis=conditional, limit=Limit.WORDS)
            else:
                stated = conditional
        instances = list(averages.at_each_sample(stated, self._survey))
        if not (instances and isinstance(stated, h.Definition)):
            instances += [stated, *least_eigenvalue(stated, self._survey), *averages.samples_of(stated)]
        yield from (replace(x, hypothesis=instance) for instance in instances)

    def completed(self, claims: Sequence[Claim]) -> list[Claim]:
        self._uses = Counter(key for _, key in {(id(x.formula), key) for x in claims for key in _symbols(x)})
        by_unit: dict[Unit, list[Claim]] = defaultdict(list)
        for claim in claims:
            if passage := self._outline.of_formula.get(id(claim.formula)):
                by_unit[passage.unit].append(claim)
        done: dict[Claim, Claim] = {}
        for own in by_unit.values():
            announced = [x for x in own if self._passage(x).part == "statement"][: tuning.CLAIMS_BEFORE]
            for number, claim in enumerate(own):
                around = (
                    own[-tuning.CLAIMS_BEFORE :]
                    if claim in announced
                    else own[max(number - tuning.CLAIMS_BEFORE, 0) : number + tuning.CLAIMS_AFTER]
                )
                present = frozenset[Symbol]().union(*map(_symbols, (claim, *around, *announced)))
                done[claim] = self._completed(claim, present)
        return self._with_averages([done.get(claim, claim) for claim in claims])

    def _passage(self, claim: Claim) -> Passage:
        return self._outline.of_formula[id(claim.formula)]

    def _completed(self, claim: Claim, present: frozenset[Symbol]) -> Claim:
        passage, attitude = self._passage(claim), self._text.attitudes.get(claim)
        claim = replace(claim, passage=passage)
        if not attitude:
            return claim
        claim = replace(
            claim, is_prominent=attitude.spot.stands_alone, is_announced=attitude.mood in (Mood.ANNOUNCED, Mood.GOAL)
        )
        if claim.role != "claim":
            return claim
        is_source = attitude.is_supposed and claim.span not in self._corrected
        in_force = self._reaches.in_force(passage, attitude.spot.offset, present)
        claim = replace(claim, readings=tuple(with_least_values(x, in_force.firm) for x in claim.readings))
        statement, freed = claim.readings[0], attitude.freed | claim.freed
        written = _without_bounds(claim.context, freed)
        said = self._beside(written, in_force, claim, freed)
        ranged = self._ranged_over(passage, in_force)
        # "For all k ≥ 0" in a proof is not narrowed by the "for k ≥ 1" of its theorem.
        said = [x for x in said if _counter_started_by(x) not in ranged or x in in_force.local]
        is_pinned = self._is_strict and self._is_pinned(claim, said)
        # Under directives, it takes a word or a sign to make a formula a hypothesis.
        is_source &= not (attitude.is_inferred and self._is_strict and (is_pinned or claim.is_prominent))
        if attitude.is_supposed and not is_source:
            said = [x for x in said if x.span != claim.span or claim.span in self._corrected]
        is_remark = attitude.mood is Mood.GOAL or _names_steps(claim, self._survey.vocabulary.usage.steps)
        if is_source or (is_remark and not claim.is_prominent and not is_pinned):
            role = "supposed" if is_pinned else "assumed" if is_source else "skipped"
            return replace(claim, role=role, is_pinned=is_pinned, is_read_from_text=True)  # type: ignore[arg-type]
        if what := obscurity(statement, [*written, *said], self._has_subgradients, self._redefined):
            return replace(claim, readings=(t.OpaqueProp(" ".join(tex_of(claim.span).split()), what, span=claim.span),))
        needed = [x for x in existence(statement, with_reals=not is_pinned) if x not in written]
        needed += () if is_pinned else (x for x in _of_its_abbreviations(statement, said) if x not in needed + said)
        told = {_counter_started_by(x) for x in said if (y := in_force.firm.get(x)) and y.passage.unit is passage.unit}
        spans = dict.fromkeys([*self._first_step(statement), *_ranges_of(said, statement), *self._members(statement)])
        spans |= dict.fromkeys(_with_terms(said, statement))
        starts = (x for x in spans if _counter_started_by(x) not in told - {None})
        needed += (x for x in starts if not is_pinned and x not in needed and x not in said)
        needed += () if is_pinned else (*positive_denominators(statement), *self._customs.between_norms(statement))
        needed += self._outputs.means(statement)
        needed = of_one_sort([statement, *written, *said], (x for x in needed if not fault(x)))
        local = tuple(x for x in in_force.local if x in said)
        granted = (x for x in local if (y := in_force.firm[x]) and y.is_a_range)
        ranges = (*granted, *(x for x in needed if Sort.MATRIX in {getattr(y, "sort", None) for y in free(x)}))
        claim = replace(claim, local=(*local, *needed), ranges=ranges, is_pinned=is_pinned)
        claim = replace(claim, caveat=claim.caveat or caveat(claim, attitude, in_force, self._text.readings))
        if is_pinned:
            weakening = [x for x in said if isinstance(x, h.Random) and x.implicit]
            said = [x for x in said if not x.guessed and x not in weakening]
            printed = tuple(
                x for x, y in in_force.firm.items() if y and y.reach is not Reach.LASTING and is_about_parameters(x)
            )
            return replace(claim, context=self._shared(written, weakening), supposed=(*said, *needed), printed=printed)
        rules = [x for x in said if isinstance(x, h.Definition)]
        said = [joined_to_its_start(x, rules) if isinstance(x, h.Definition) else x for x in said]
        context = self._shared(written, [*said, *needed])
        is_argued = passage.part == "proof" or claim.continues or bool(classes_named(passage.sentence.text))
        usual = self._usual_classes(statement, (*context, *in_force.elsewhere), passage) if is_argued else ()
        told_so = descent(statement) if self._speaks_of_descent(passage) else ()
        customary = [*rearranged(statement, self._permutations)] if is_argued else []
        customary += contractions(statement) if is_argued or (claim.is_prominent and passage.part == "text") else ()
        defined = (y for x in (h.Assumption((), statement, span=claim.span), *context) for y in demanded(x))
        borrowed = dict.fromkeys(
            [*in_force.elsewhere, *usual, *customary, *told_so, *defined, *symmetry_of_spectra(statement, *context)]
        )
        elsewhere = self._beside(context, replace(in_force, firm=borrowed), claim, freed)
        explained = (x for x in context if not x.implicit and in_force.firm.get(x, True) and not is_sign(x))
        strays = claim.undeclared.difference(*map(symbols, explained))
        undeclared = frozenset(x for x in strays if self._is_rare(x) and x not in self._survey.defined)
        return replace(claim, context=context, elsewhere=tuple(elsewhere), undeclared=undeclared)

    def _speaks_of_descent(self, passage: Passage) -> bool:
        near = self._outline.passages[max(passage.number - tuning.SENTENCES_BACK, 0) : passage.number + 2]
        return any(_DESCENT.search(x.sentence.text) for x in near)

    def _ranged_over(self, passage: Passage, in_force: InForce) -> set[t.Expr]:
        """The counters for all of whose values, from some number on, a sentence of a proof makes its claims."""
        if passage.part != "proof" or not self._text.readings[passage.number].stance.has_for_all:
            return set()
        own = (x for x, y in in_force.firm.items() if y and y.passage is passage)
        return {letter for x in own if (letter := _counter_started_by(x))}

    def _usual_classes(self, statement: Prop, stated: Context, passage: Passage) -> Iterator[Hypothesis]:
        """Of a function that a claim compares with its tangent: those that the text speaks of, but not here."""
        classes = [x for x in stated if isinstance(x, h.Property)]
        sloped = {symbol(x.fn) for x in found(t.Grad, statement)}
        is_denied = any(x.is_denied and x.passage.section == passage.section for x in self._on_convexity)
        may_be_convex = not is_denied and any(not x.is_denied for x in self._on_convexity)
        constant = Var(CLASSES["smooth"].constant, Sort.REAL)
        is_unexplained = constant in free(statement) and all(x.constant != constant for x in classes)
        for fn in dict.fromkeys(x.fn for x in found(t.Apply, statement) if symbol(x.fn) in sloped):
            span = self._survey.first[symbol(fn)][1]
            if may_be_convex and not any("convex" in x.kind for x in classes if symbol(x.fn) == symbol(fn)):
                yield replace(of_family(fn, "convex", None), span=span)
            if is_unexplained:
                yield replace(of_family(fn, "smooth", constant), span=span)

    def mentioned(self, mentions: Sequence[Mention], claims: Sequence[Claim]) -> tuple[Mention, ...]:
        """Each under the hypotheses of the claim before it."""
        by_unit: dict[Unit, list[tuple[int, Claim]]] = defaultdict(list)
        for claim in claims:
            if claim.passage and claim.role == "claim":
                by_unit[claim.passage.unit].append((claim.passage.number, claim))
        return tuple(mentions if self._is_strict else (self._mentioned(x, by_unit) for x in mentions))

    def _mentioned(self, mention: Mention, claims: Mapping[Unit, list[tuple[int, Claim]]]) -> Mention:
        passage = self._outline.of_formula.get(id(mention.formula))
        own = claims.get(passage.unit, []) if passage else []
        if not passage or not (before := bisect_right(own, passage.number, key=lambda pair: pair[0])):
            return mention
        near = own[before - 1][1]
        context = (*mention.context, *of_one_sort([mention.expr], near.context))
        explained = (x for x in context if not x.implicit and not is_sign(x))
        undeclared = mention.undeclared.difference(*map(symbols, explained))
        return replace(mention, context=context, undeclared=frozenset(filter(self._is_rare, undeclared)))

    def _is_rare(self, named: Symbol) -> bool:
        return self._uses[named] <= tuning.MOST_SLIPS_OF_ONE_SYMBOL

    def _shared(self, written: Context, added: Sequence[Hypothesis]) -> Context:
        """Equal contexts are one object, since the judges cache on them."""
        context = (*written, *added)
        return self._contexts.setdefault(tuple(map(id, context)), context) if added else written

    def _beside(self, written: Context, in_force: InForce, claim: Claim, freed: frozenset[Symbol]) -> list[Hypothesis]:
        """What the text adds to those hypotheses. It redefines nothing, and gives no symbol another sort."""
        statement, passage, given = claim.readings[0], claim.passage, {_subject(x) for x in written} - {None}
        own = (x for x in in_force.firm if x not in written and _subject(x) not in given and not fault(x))
        # No custom gives a sign to what a directive declares without one.
        declared = {symbol(x.symbol) for x in written if isinstance(x, h.Declaration) and not x.implicit}
        own = (x for x in own if in_force.firm[x] or not is_sign(x) or not subjects(x) <= declared)
        is_own = {x for x, y in in_force.firm.items() if y and y.passage is passage}.__contains__
        kept = (x for x in own if x in in_force.local or is_own(x) or _without_bounds((x,), freed))
        return of_one_sort([statement, *written], kept)

    def _is_pinned(self, claim: Claim, said: Sequence[Hypothesis]) -> bool:
        """Directives speak of all its symbols, but for those that may be slips of the pen."""
        named = frozenset[Symbol]().union(*(symbols(x) for x in claim.context if not x.implicit))
        explained = frozenset[Symbol]().union(
            *(symbols(x) for x in said if not x.guessed and not is_about_parameters(x))
        )
        for term in (x for x in free(claim.readings[0]) if symbol(x) not in named and not is_counter(x)):
            is_meant = symbol(term) in explained or not self._is_rare(symbol(term))
            is_stray = symbol(term) in claim.undeclared or bool(term.index)
            if is_meant and is_stray:
                return False
        return True

    def _members(self, statement: Prop) -> Iterator[Hypothesis]:
        """One member, set against a sum over its family, is one of its terms."""
        for letter in (x for x in index_letters(statement) if x.name not in self._survey.vocabulary.usage.steps):
            own = {(symbol(x), x.index.index(letter)) for x in free(statement) if letter in x.index}
            for big in (x for x in found(t.Big, statement) if x.low == t.ONE and x.high in free(statement)):
                if any((symbol(x), x.index.index(big.var)) in own for x in free(big.body) if big.var in x.index):
                    yield from (_from(letter, 1), h.Assumption((), t.Rel("<=", letter, big.high), implicit=True))
                    break

    def _first_step(self, statement: Prop) -> Iterator[Hypothesis]:
        """Where the iterates start at 1, so does their index."""
        iterates = [x for x in free(statement) if symbol(x) in self._iterates or _is_unrolled(x, statement)]
        starts = [self._survey.starts.get(symbol(x), set()) for x in iterates]
        is_compared = any(x.index and x.index[0] == t.ONE for x in free(statement))
        is_late = is_compared and bool(starts) and all(0 not in own for own in starts)
        defined = (x for x in free(statement) if symbol(x) in self._survey.defined and is_general(x))
        is_late |= any(min(self._survey.starts.get(symbol(x)) or [0]) == 1 for x in defined if is_about_parameters(x))
        if is_late or self._survey.starting_at_one:
            steps = [x for x in index_letters(statement) if is_late or x.name in self._survey.vocabulary.usage.steps]
            terms = (x for x in free(statement) if x.index and 0 not in self._survey.starts.get(symbol(x), ()))
            forms = [form for term in terms if (form := shifted(term.index[0]))]
            yield from (_from(x, 1 - min([0, *(shift for letter, shift in forms if letter == x)])) for x in steps)

    def _with_averages(self, claims: list[Claim]) -> list[Claim]:
        """All links of a chain read a plain expectation alike."""
        chains, number = [], 0
        for claim in claims:
            number += not claim.continues
            chains.append(number)
        found = []
        for _, group in groupby(zip(chains, claims, strict=True), key=lambda pair: pair[0]):
            chain = [claim for _, claim in group]
            trees = [x.readings[0] for x in chain if x.readings and x.role == "claim" and not x.is_pinned]
            has_mean = any(t.Expect in kinds(tree) for tree in trees)
            step = averages.step_meant(trees, self._iterates) if has_mean else None
            found += [_given_past(claim, step) for claim in chain] if step else chain
        return found


@cache
def _from(step: Var, first: int) -> Hypothesis:
    return h.Assumption((), t.Rel(">=", step, t.number(first)), implicit=True)


def _with_terms(said: Sequence[Hypothesis], statement: Prop) -> Iterator[Hypothesis]:
    """A step size that divides by a running sum, and so the method, starts with the first term of that."""
    if first := first_step(said):
        forms = (shifted(x.index[0]) for x in sorted(free(statement), key=repr) if x.index)
        yield from (_from(x[0], first) for x in forms if x and isinstance(x[0], Var) and is_counter(x[0]))


def _is_unrolled(term: Var | t.Fn, statement: Prop) -> bool:
    """It stands beside the first term of its sequence, and beside a sum from the second on."""
    has_sum = any(x.low == t.TWO and term.index[:1] == (x.high,) for x in found(t.Big, statement))
    return has_sum and replace(term, index=(t.ONE, *term.index[1:])) in free(statement)


def _ranges_of(said: Sequence[Hypothesis], statement: Prop) -> Iterator[Hypothesis]:
    """What is assumed for `t ∈ [T]` is all there is, so a claim about such a term at t is about that range."""
    letters = set(index_letters(statement))
    for stated in (x for x in said if isinstance(x, h.Assumption) and not topics(x).isdisjoint(symbols(statement))):
        bounds = [sides for x in h.unguarded(stated.statement)[0] if isinstance(x, t.Rel) and (sides := ordered(x))]
        for letter in (x for x in stated.forall if x in letters and (t.ONE, x) in bounds):
            lasts = (high for low, high in bounds if low == letter and free(high).isdisjoint(stated.forall))
            if last := next(lasts, None):
                yield from (_from(letter, 1), h.Assumption((), t.Rel("<=", letter, last), implicit=True))


def _of_its_abbreviations(statement: Prop, said: Sequence[Hypothesis]) -> Iterator[Hypothesis]:
    """With a step size of γ/t, a claim about step t is about t ≥ 1."""
    rules = (x for x in said if isinstance(x, h.Definition) and is_abbreviation(x))
    for rule in (x for x in rules if isinstance(x.target, Var) and x.target.sort is not Sort.NATURAL):
        terms = (x for x in sorted(free(statement), key=repr) if isinstance(x, Var) and symbol(x) == symbol(rule.named))
        for term in (x for x in terms if x.sort is rule.target.sort and all(map(is_integer, x.index))):
            yield from existence(t.Rel("=", term, written_out(term, rule)), with_reals=False)


def _given_past(claim: Claim, step: t.Expr) -> Claim:
    readings = tuple(averages.given_past(x, step) for x in claim.readings)
    note = ("A plain expectation beside terms of a step is conditional on the past of that step.",)
    return replace(claim, readings=readings, conventions=(*claim.conventions, note))


def _names_steps(claim: Claim, steps: Collection[str]) -> bool:
    """As the `k = 0` of "summing from k = 0" does, `t = 1, …, T` and `1 ≤ t ≤ T`."""
    letter, equals, _ = (x.strip() for x in claim.formula.tex.text.partition("="))
    is_range = _RANGE.fullmatch(claim.formula.tex.text) is not None and all(map(is_counter, free(claim.readings[0])))
    return (is_range or (bool(equals) and letter in steps)) and not claim.formula.host


def _symbols(claim: Claim) -> frozenset[Symbol]:
    return symbols(claim.readings[0]) if claim.readings else frozenset()


def _subject(stated: Hypothesis) -> object:
    match stated:
        case h.Definition():
            return symbol(stated.named), bool(stated.forall)
        case h.Minimizer(point=named) | h.Subgradient(vector=named) | h.Uniform(draw=named) | h.Random(symbol=named):
            return symbol(named), bool(stated.forall)
    return (symbol(stated.says.draw), bool(stated.forall)) if isinstance(stated.says, t.Drawn) else None


def _without_bounds(context: Context, freed: frozenset[Symbol]) -> Context:
    """What is said for all values of a parameter is said without the bounds on it."""

    def bounds(stated: Hypothesis) -> bool:
        if isinstance(stated, h.Definition):
            return symbol(stated.named) in freed
        is_real = any(isinstance(x, Var) and x.sort is Sort.REAL and symbol(x) in freed for x in free(stated))
        is_real |= bool(symbols(stated)) and symbols(stated) <= freed
        return isinstance(stated, h.Assumption) and is_about_parameters(stated) and is_real and not is_sign(stated)

    return tuple(x for x in context if not bounds(x)) if freed and any(map(bounds, context)) else context


def _counter_started_by(stated: Hypothesis) -> t.Expr | None:
    sides = ordered(stated.says) if isinstance(stated.says, t.Rel) else None
    return sides[1] if sides and isinstance(sides[0], t.Num) and is_counter(sides[1]) else None
