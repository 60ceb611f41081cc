"""What words say that a symbol is: a minimizer, a subgradient, a draw, a name, a bounded step size."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from plsgd_sym.argument.prose.extents import Reach, Supposition, as_fallback
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.qualifiers import is_negated
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.stance import Mood, is_asserted
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation import binders, calls, expectations
from plsgd_sym.notation.adjuncts import Limit
from plsgd_sym.notation.directives.spaces import jacobian, symmetric
from plsgd_sym.notation.elisions import has_hidden_draw
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.relations import letters
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, split, walk
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import count_between, found, is_about_parameters
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.names import spell, word_label
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Expr, Fn, Rel, Sort, Var
from plsgd_sym.terms.walk import children, free, fresh, is_scalar, symbol, symbols

Rule = Callable[[SentenceReading, re.Match[str], Census], Iterator[Hypothesis]]
_RULES: list[tuple[re.Pattern[str], Rule]] = []
_ANY = "[ⒻⒼⓈⓋⓍ]"
_IS = r"(?: (?:is|be|are|denotes?|as|to be|for|является|есть)|,| -+)"
_MINIMIZER = (
    r"(?:(?:an?|the|its|any|some|one of|unique|global|optimal) )*(?:minimi[sz]ers?|minimum point|point of minimum|"
    r"(?<=optimal )point|solutions?\b(?! (?:of|to) (?!the problem))|optimum|точка минимума|решение)"
)
_ABOUT = rf"(?: (?:of|for|функции) (?P<fn>Ⓕ))?(?: (?:over|on|in|на) (?:the |a )?(?:[a-z-]+,? ){{0,4}}(?P<over>{_ANY}))?"


_LIES_IN = re.compile(rf",? (?:that|which|and) (?:lies|is|belongs) (?:in|to) {_ANY}")
_OF_SOMETHING_ELSE = re.compile(
    r" (?:subject to|of (?!(?:the |this |our )?(?:(?:[\w-]+,? ){0,3}Ⓕ|\(|it\b|problem|objective|function|loss|cost|"
    r"optimi)))"
)
_ACROSS_STEPS = re.compile(
    r" (?:across|over|between|among|in|for) (?:\w+ )?(?:iterations?|time|steps?|rounds?)\b"
    r"(?!,? (?:and|as well)|, \w+,? and)"
)
_CORRELATED = re.compile(r"\b(?:correlated|dependent|коррелир|зависим)")
_OBJECTIVE = Fn(spell("F", 0, word_label("whole")))


def _rule(*patterns: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.extend((re.compile(pattern), rule) for pattern in patterns)
        return rule

    return register


def roles(text: Suppositions, survey: Census) -> Iterator[Supposition]:
    for reading in (x for x in text.readings if x.spots):
        for pattern, rule in _RULES:
            for match in (x for x in pattern.finditer(reading.marked) if not is_negated(reading.marked, *x.span())):
                mood, span = reading.stance.of_words(match.end() - 1), reading.passage.sentence.span(*match.span())
                said = list(rule(reading, match, survey))
                # That there is a minimizer is a claim, but the sentence that says so names it.
                is_brought_in = any(isinstance(x, h.Minimizer) and survey.is_new(x.point, reading) for x in said)
                for stated in said:
                    if isinstance(stated, h.Random):
                        yield Supposition(replace(stated, span=span), reading.passage, Reach.LASTING, introduces=True)
                    elif _is_argued(stated, rule, reading, mood, survey):
                        yield as_fallback(
                            Supposition(replace(stated, span=span, guessed=True), reading.passage, Reach.LOCAL)
                        )
                    elif mood is Mood.STATED or is_brought_in or not (is_asserted(mood) or mood is Mood.GOAL):
                        stated = replace(stated, span=span, guessed=True)
                        is_name = isinstance(stated, h.Definition) and not is_about_parameters(stated)
                        placed = text.extents.placed(stated, reading, mood, *match.span(), is_name)
                        is_of_another = isinstance(stated, h.Minimizer | h.Subgradient) and bool(
                            _OF_SOMETHING_ELSE.match(reading.marked, match.end())
                            or _is_of_another_subject(reading, match, stated.fn)
                        )
                        yield replace(placed, introduces=is_name, limit=Limit.WORDS if is_of_another else placed.limit)


def _is_argued(stated: Hypothesis, rule: Rule, reading: SentenceReading, mood: Mood, survey: Census) -> bool:
    """A sign, a trend or a timing that is given as a reason, or follows from a formula, has to be shown."""
    if rule not in (_called_signed, _monotone, _measurable):
        return False
    is_claimed = is_asserted(mood) and (mood is not Mood.STATED or reading.passage.part == "proof")
    return is_claimed or (mood is not Mood.SUPPOSED and not survey.defined.isdisjoint(symbols(stated)))


def _is_of_another_subject(reading: SentenceReading, match: re.Match[str], fn: Fn) -> bool:
    """In "let F be the risk, and w its minimizer", whatever else is taken at w."""
    before = [x for spot, x in reading.spots.items() if spot.offset < match.start()]
    letters = {atom.value for x in before for atom in walk(x.head)}
    return " its " in match[0] and bool(before) and fn.name not in letters and fn != _OBJECTIVE


def _part(reading: SentenceReading, match: re.Match[str], group: str) -> Occurrence | None:
    return reading.at(match.start(group)) if match.groupdict().get(group) else None


def _symbol(reading: SentenceReading, match: re.Match[str], survey: Census, group: str = "subject") -> Var | None:
    part = _part(reading, match, group)
    return _as_in_claims(part, survey) if part else None


def _as_in_claims(part: Occurrence, survey: Census) -> Var | None:
    """The symbol that it names, with the sort that it has there."""
    known = survey.terms.get(symbol(part.value)) if isinstance(part.value, Var) else None
    if not isinstance(part.value, Var) or not isinstance(known, Var):
        return None
    return replace(part.value, sort=known.sort)


def _value(reading: SentenceReading, match: re.Match[str], group: str = "value") -> Expr | None:
    part = _part(reading, match, group)
    return part.value if part else None


def _function(reading: SentenceReading, match: re.Match[str], point: Expr, survey: Census) -> Fn | None:
    if part := _part(reading, match, "fn"):
        return part.functions[0]
    taken = [fn for fn, _ in survey.taken_at[symbol(point)].most_common()] if isinstance(point, Var) else []
    return next(iter([*(fn for fn in taken if not fn.index), *survey.objectives_near(reading)]), None)


@_rule(
    rf"(?P<subject>[ⓋⓈ]){_IS} {_MINIMIZER}{_ABOUT}",
    rf"(?:denote by|call) (?P<subject>[ⓋⓈ]) {_MINIMIZER}{_ABOUT}",
    r"minimum(?: value)?(?: [ⓈⓍ])?,? (?:which is |is )?attained at (?:some |a point )?(?P<subject>[ⓋⓈ])",
    r"(?P<fn>Ⓕ) attains its minimum at (?:some |a point )?(?P<subject>[ⓋⓈ])",
    rf"(?<!local )\bminimi[sz]er (?P<subject>[ⓋⓈ]){_ABOUT}",
    r"\b(?:unique|optimal) solution,? (?P<subject>[ⓋⓈ])(?! (?:of|to|for)\b)",
    rf"(?P<subject>[ⓋⓈ]) minimi[sz]es? (?:(?P<fn>Ⓕ)|it)(?: (?:over|on) (?P<over>{_ANY}))?",
)
def _minimizer(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    point, over = _symbol(reading, match, survey), _part(reading, match, "over")
    if not point or point.sort is not Sort.VECTOR or not (fn := _function(reading, match, point, survey)):
        return
    chains = over.place.cut.chains if over else []
    atoms = chains[0].sides[-1].atoms if chains else []
    region = calls.set_named(Parser(over.place.cut.places, over.scope.vocabulary), atoms) if over else None
    is_whole = len(atoms) == 1 and binders.is_space(atoms[0])
    if inside := _LIES_IN.match(reading.marked, match.end()):
        holder = reading.at(inside.end() - 1)
        held = calls.set_named(Parser(holder.place.cut.places, holder.scope.vocabulary), holder.head)
        yield from [h.Assumption((), t.Member(point, held))] if held else ()
    is_global = bool(inside) and "global" in reading.marked[: match.end()]
    is_named = bool(match.groupdict().get("fn"))
    if not over and not is_named and (terms := survey.proximal - {fn}):
        # What is minimised has the function of the proximal step in it too.
        whole = survey.sum_of(fn)
        x, fn, smooth = Var("x", Sort.VECTOR), whole or _OBJECTIVE, fn
        if not whole:
            total = sum((t.Apply(term, x) for term in sorted(terms, key=repr)), t.Apply(smooth, x))
            yield h.Definition((x,), t.Apply(fn, x), total)
    if not over and not is_named and not is_global:
        posed = (Fn(name) for name, count in sorted(survey.vocabulary.usage.feasible) if not count)
        region = next(iter([*survey.projected_onto, *posed]), None)
    if (region or is_whole or not over) and set(index_letters(fn)) <= set(index_letters(point)):
        yield h.Minimizer(tuple(index_letters(point)), point, fn, region)


@_rule(rf"(?P<subject>Ⓥ){_IS} (?:an?y? |the )?(?:subgradient|субградиент)(?: of (?P<fn>Ⓕ))?(?: at (?P<value>Ⓥ))?")
def _subgradient(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    slope = _symbol(reading, match, survey)
    at = _value(reading, match) or (slope and survey.iterate_for(slope))
    if slope and at and (fn := _function(reading, match, at, survey)):
        yield h.Subgradient(tuple(index_letters(slope)), slope, fn, at)


@_rule(
    rf"(?P<subject>[ⓈⓍ])[^ⒻⓋⓈⓍ]{{0,40}}(?:uniform|равномерн)[^ⒻⓋⓈⓍ]{{0,40}}?(?:from|on|over|in|из) (?P<values>{_ANY})",
    rf"(?P<subject>[ⓈⓍ]) (?:from|in|из) (?P<values>{_ANY})[^ⒻⓋⓈⓍ]{{0,30}}(?:uniform|равномерн)",
    r"(?P<subject>[ⓈⓍ])[^ⒻⓋⓈⓍ]{0,30}(?:uniform|равномерн)",
)
def _uniform(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    subject, values = reading.at(match.start("subject")), _part(reading, match, "values")
    draw = _listed_draws(subject, survey) if subject.listed else _symbol(reading, match, survey)
    if isinstance(subject.value, Var) and symbol(subject.value) in survey.vocabulary.usage.drawn_each_step:
        stepped = survey.terms.get((subject.value.name, len(subject.value.index) + 1))
        draw = stepped if isinstance(stepped, Var) and symbol(stepped) in survey.pickers else draw
    part = values or (subject if subject.links else None)
    if not draw or draw.sort is not Sort.NATURAL or not part or (letters := letters_of(draw)) is None:
        return
    if len(letters) > 1 and survey.vocabulary.usage.draws_without_replacement:
        return
    if "without replacement" in reading.marked:
        yield h.Random(letters, draw, implicit=True)
        return
    try:
        cut = part.place.cut
        ends = binders.values(Parser(cut.places, part.scope.vocabulary), cut.chains[-1].sides[-1].atoms)
    except (Unreadable, IndexError):
        return
    if ends and ends[1]:
        yield h.Uniform(letters, draw, *(survey.resorted(end) for end in (ends[0], ends[1])))


def _listed_draws(listed: Occurrence, survey: Census) -> Var | None:
    """Of `i_1, …, i_b`, with the step that the text may leave out."""
    name, count = resolve(listed.listed[0], listed.scope.vocabulary, {}).symbol
    draw = survey.terms.get((name, count + 1)) or survey.terms.get((name, count))
    return draw if isinstance(draw, Var) else None


@_rule(
    rf"(?:write|use) (?P<subject>[ⓈⓋ]) (?:for|to denote) (?:[a-z-]+ ){{0,4}}(?P<value>{_ANY})(?! *[a-z]+ {_ANY})",
    rf"denote by (?P<subject>[ⓈⓋ]) (?:the )?(?:[a-z-]+ ){{0,2}}(?<!of )(?<!at )(?P<value>{_ANY})(?! *[a-z]+ {_ANY})",
)
def _name(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    name, value = _symbol(reading, match, survey), _value(reading, match)
    is_term = value is not None and not isinstance(value, Var) and " of " not in match[0]
    if name and value and is_term and not t.unlike(name, value) and (letters := letters_of(name)) is not None:
        yield h.Definition(letters, name, value)


@_rule(rf"(?P<subject>[ⓋⓈ]){_IS} (?:the|their) (?:mean|average) of (?:the )?(?:[a-z]+ )?(?P<value>{_ANY})")
def _mean(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    name, ends = _symbol(reading, match, survey), reading.at(match.start("value")).listed_terms
    if not name or not ends or (letters := letters_of(name)) is None or symbol(name) in survey.defined:
        return
    first, last = (survey.resorted(survey.as_in_claims(x)) for x in ends)
    known = survey.terms.get(symbol(ends[1]))
    places = [n for n, (a, b) in enumerate(zip(children(first), children(last), strict=True)) if a != b]
    if isinstance(known, Var) and isinstance(first, Var) and isinstance(last, Var) and len(places) == 1:
        low, high, [place] = first.index[places[0]], last.index[places[0]], places
        letter = fresh(Var("j", Sort.NATURAL), symbols(last) | symbols(name))
        term = replace(last, sort=known.sort, index=(*last.index[:place], letter, *last.index[place + 1 :]))
        if not t.unlike(name, term):
            yield h.Definition(letters, name, t.Big("sum", letter, low, high, term) / count_between(low, high))


@_rule(r"let (?P<subject>Ⓥ) be (?P<value>Ⓥ)(?! *[a-z]+ Ⓥ)")
def _next_term(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    name, value = _symbol(reading, match, survey), _value(reading, match)
    if name and value and not isinstance(value, Var) and not t.unlike(name, value) and name not in free(value):
        yield h.Definition(tuple(index_letters(name)), name, value)


_ORDERS: dict[str, t.Op] = {
    r"at most|no (?:larger|greater|more) than|not exceed\w*|не (?:больше|превосходит)": "<=",
    r"(?:smaller|less|lower) than|below|меньше": "<",
    r"at least|no (?:smaller|less) than|не меньше": ">=",
    r"(?:larger|greater) than|больше": ">",
}


@_rule(rf"(?P<subject>Ⓢ) (?:(?:is|be|positive|and|does) )*(?P<order>{'|'.join(_ORDERS)}) (?P<value>Ⓢ)")
def _bound(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    subject, value = _symbol(reading, match, survey), _value(reading, match)
    op = next(op for words, op in _ORDERS.items() if re.fullmatch(words, match["order"]))
    if subject and value:
        yield h.Assumption(tuple(index_letters(subject)), Rel(op, subject, value))


@_rule(
    rf"(?:step[- ]?size|learning rate) (?:(?:is|be|positive|and) )*(?:(?P<order>{'|'.join(_ORDERS)})|of) (?P<value>Ⓢ)"
)
def _step_size(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    step, value = survey.step_size_before(reading), _value(reading, match)
    if step and value and symbol(step) not in symbols(value) and not isinstance(value, Var):
        op = next((op for words, op in _ORDERS.items() if re.fullmatch(words, match["order"] or "")), None)
        yield h.Assumption((), Rel(op, step, value)) if op else h.Definition((), step, value)


@_rule(rf"(?P<subject>Ⓢ){_IS} (?:an? )(?:upper )?bound (?:on|for) (?P<value>[ⓈⓍ])")
def _upper_bound(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    bound, value = _symbol(reading, match, survey), _value(reading, match)
    if bound and value and is_scalar(value):
        yield h.Assumption(tuple(index_letters(value)), Rel("<=", value, bound))


@_rule(
    rf"(?P<over>{_ANY})[^.]{{0,60}}?\b(?:with|of|has|have) (?:\w+ ){{0,2}}diameter "
    r"(?:at most |bounded by )?(?P<value>Ⓢ)",
    rf"(?P<value>Ⓢ){_IS} (?:an? upper bound on )?the diameter of (?P<over>{_ANY})",
    rf"(?P<over>{_ANY}),? whose diameter is (?:at most |bounded by )?(?P<value>Ⓢ)",
    rf"diameter of (?P<over>{_ANY}) (?:is |be )?(?:at most |bounded by |by )(?P<value>Ⓢ)",
)
def _diameter(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    over = reading.at(match.start("over"))
    yield from _within(over, over.head, _value(reading, match), survey)


@_rule(r"(?P<subject>[ⓈⓍ])")
def _diameter_by_formula(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """`diam(C) ≤ D`, or D as the largest `‖x − y‖` over the set."""
    formula = reading.at(match.start())
    for link in (x for x in formula.links if x.sign.value in ("=", "<=", ">=", *DEFINING)):
        pairs = [(link.left, link.right)] * (link.sign.value != ">=") + [(link.right, link.left)] * (
            link.sign.value != "<="
        )
        for size, bound in ((x, y) for x, y in pairs if len(x.atoms) == 2 and len(letters(y.atoms)) == 1):
            head, argument = size.atoms
            under = split(head.sub or [], Kind.RELATION)
            is_largest = head.value in ("max", "a supremum") and len(under) == 2 and len(letters(under[0])) == 2
            is_largest = is_largest and argument.is_(Kind.GROUP, "‖") and not argument.has_scripts
            is_largest = is_largest and {x.value for x in argument.body} == {"-", *(x.value for x in letters(under[0]))}
            if is_largest or (head.value == "a diameter" and argument.kind is Kind.GROUP):
                named = resolve(bound.atoms[0], formula.scope.vocabulary, {})
                value = None if named.index or named.power else Var(named.name, Sort.REAL)
                yield from _within(formula, under[1] if is_largest else argument.body, value, survey)


def _within(owner: Occurrence, atoms: list[Scripted], bound: Expr | None, survey: Census) -> Iterator[Hypothesis]:
    region = calls.set_named(Parser(owner.place.cut.places, owner.scope.vocabulary), atoms)
    x, y = Var("x", Sort.VECTOR), Var("y", Sort.VECTOR)
    distance = t.OtherNorm("any", x - y) if survey.vocabulary.has_general_norm else t.Norm(x - y)
    if region and bound:
        yield h.Assumption(
            (x, y), h.implication([t.Member(x, region), t.Member(y, region)], Rel("<=", distance, bound))
        )


@_rule(
    r"(?P<fn>Ⓕ)(?=(?:[^.]{0,80}?|[^.Ⓕ]*?)"
    r"(?<!approximate )(?<!estimated )\bjacobian(?: matrix)?(?: is)?(?: denoted)?(?: by)? (?P<value>[ⒻⓍ]))",
    r"(?P<fn>Ⓕ)(?=[^.Ⓕ]*(?P<value>[ⒻⓍ]) (?:be|is|denotes?) its jacobian)",
    r"\bjacobian(?: matrix)? (?P<value>[ⒻⓍ]) of (?P<fn>[ⒻⓋⓈⓍ])",
    r"(?P<value>[ⒻⓍ])(?=[^.]{0,20}\bjacobian(?: matrix)? of (?P<fn>Ⓕ))",
)
def _jacobian(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    named = reading.at(match.start("value")).functions
    for fn in (fn for fn in reading.at(match.start("fn")).functions if named and symbol(fn) in survey.maps):
        yield from jacobian(named[0], fn)


@_rule(
    r"(?P<fn>Ⓕ)[^ⒻⓍ.]{0,40}(?:bounded (?:from )?below|lower[- ]bounded) by (?P<value>[ⓈⓍ])(?! (?:on|over|in|near) )",
    rf"(?P<value>[ⓈⓍ]){_IS} (?:an?y?|some) (?:\w+ )?lower bound (?:on|for|of) (?P<fn>Ⓕ)(?! (?:on|over|in|near) )",
)
def _floor(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    fn, value, point = reading.at(match.start("fn")).functions[0], _value(reading, match), Var("x", Sort.VECTOR)
    if value and is_scalar(value) and not isinstance(value, t.Inf):
        yield h.Assumption((*index_letters(fn), point), Rel(">=", t.Apply(fn, point), value))


_KIND_OF_MATRIX = (
    r"(?P<kind>(?:symmetric|positive[- ](?:semi-?)?definite)(?:,? (?:and )?(?:symmetric|positive[- ]"
    r"(?:semi-?)?definite))?)"
)


@_rule(
    r"(?P<subjects>[ⓍⓈⓋ](?:(?:,|,? and) [ⓍⓈⓋ])*(?= be| are)|[ⓍⓈⓋⒻ])"
    rf" (?:is|be|are) (?:an? )?(?:\w+ )?{_KIND_OF_MATRIX}",
    r"(?P<subjects>[ⓍⓈⓋ]) (?:is|be) (?:an? )?(?P<kind>diagonal)(?: matrix)?(?=\s*(?:[,.;:]|$)| (?:and|with) )",
    rf"{_KIND_OF_MATRIX} (?:\w+ )?(?P<subjects>[ⓍⓈⓋ](?:(?<=matrices .),? and [ⓍⓈⓋ])?)",
)
def _symmetric(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    start, end = match.span("subjects")
    for part in (x for spot, x in reading.spots.items() if start <= spot.offset < end):
        listed = (survey.terms.get(key) for key in part.subjects[1:] if not key[1])
        for matrix in (_as_in_claims(part, survey), *listed):
            if isinstance(matrix, Var) and matrix.sort is Sort.MATRIX and (letters := letters_of(matrix)) is not None:
                yield from symmetric(letters, matrix, match["kind"])
        calls = (x for x in found(t.MapApply, *survey.trees) if x.sort is Sort.MATRIX and x.fn in part.functions)
        if call := next(calls, None):
            point = fresh(Var("x", call.arg.sort), symbols(call.fn))
            yield from symmetric((*index_letters(call.fn), point), replace(call, arg=point), match["kind"])


@_rule(
    r"(?:zero|root) (?P<subject>Ⓥ) of (?:[a-z]+ ){0,3}(?P<fn>Ⓕ)",
    r"(?P<subject>Ⓥ) (?:is|be) (?:the|a) (?:unique )?(?:zero|root) of (?:[a-z]+ ){0,3}(?P<fn>Ⓕ)",
)
def _zero(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    point, fn = _symbol(reading, match, survey), reading.at(match.start("fn")).functions[0]
    if point and symbol(fn) in survey.maps:
        yield h.Assumption((), Rel("=", t.MapApply(fn, point), t.ZeroVector()))


@_rule(
    r"\b(?:start\w*|initiali[sz]\w+) (?:from|at|with) (?:the same|a common) (?:\w+ ){1,2}(?P<subject>Ⓥ)",
    r"\b(?:all|each|every) (?:the )?\w+ (?:starts?|(?:is|are) initiali[sz]ed) (?:from|at|with) (?P<subject>[ⓋⓈ])",
)
def _common_start(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    start = _symbol(reading, match, survey)
    own = start and survey.terms.get((start.name, 2))
    if start and len(start.index) == 1 and isinstance(own, Var) and isinstance(worker := own.index[1], Var):
        yield h.Definition((worker,), replace(own, index=(*start.index, worker)), start)


@_rule(r"\b(?P<sign>positive|non-?negative) (?:[a-z-]+ ){0,2}(?P<subject>[ⓈⓍ])")
def _signed(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    occurrence = reading.at(match.start("subject"))
    first = resolve(occurrence.head[0], occurrence.scope.vocabulary, {}) if occurrence.head else None
    term = survey.terms.get(first.symbol) if first and not occurrence.links and not first.power else None
    is_listed = len(occurrence.head) == 1 or any(x.value == "dots" for x in occurrence.head)
    if isinstance(term, Var) and is_listed and is_scalar(term) and symbol(term) not in survey.defined:
        yield h.Assumption(letters_of(term) or (), Rel(">" if match["sign"] == "positive" else ">=", term, t.ZERO))


_TREND = r"(?:monotonically |strictly )?(?P<trend>(?:non-? ?)?(?:in|de)creasing|(?:не)?(?:убыва|возраста)\w+)"
_SEQUENCE = (
    r"(?:(?:positive|non-?negative|sequences?|of|step[- ]?sizes?|learning rates?|weights|numbers|reals),? ){1,5}"
)
# An adjective says all that there is to say, if only this follows it.
_IN_FULL = (
    r"(?=\s*(?:[,.;:]|$)| (?:and (?!then|after|later)|with|such|numbers?|constants?|reals?|scalars?|parameters?|step|"
    r"learning|sequences?|weights?))"
)
_GOVERNED = re.compile(r"\b(?<!sequence )(?:of|between|to|by|in|on|from|over|than) (?:the |an? )?(?:\w+ )?$")
_ARE = r"(?P<subjects>[ⓈⓍ](?:(?:,|,? and) [ⓈⓍ])*) (?:is|be|are) (?:an? |all |both )?"


def _subjects(reading: SentenceReading, match: re.Match[str]) -> Iterator[Occurrence]:
    """In "the inverse of η is positive", η is none."""
    start, end = match.span("subjects")
    if start > match.start() or not _GOVERNED.search(reading.marked, 0, start):
        yield from (x for spot, x in reading.spots.items() if start <= spot.offset < end)


def _numbers_named(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Var]:
    """By `α_k`, `α_k, β_k` or `(γ_t)_{t ≥ 1}`."""
    for part in _subjects(reading, match):
        is_enclosed = len(part.head) == 1 and part.head[0].is_(Kind.GROUP, "(", "{")
        for atom in letters(part.head[0].body if is_enclosed else part.head):
            named = resolve(atom, part.scope.vocabulary, {})
            term = None if named.power else survey.terms.get(named.symbol)
            is_general = all(len(x) == 1 and x[0].kind is Kind.NAME for x in named.index)
            if isinstance(term, Var) and term.sort is Sort.REAL and is_general:
                yield from [term] * (letters_of(term) is not None)


@_rule(rf"{_ARE}(?:strictly |[\w-]*creasing,? (?:and )?)?(?P<sign>positive|non-?negative){_IN_FULL}")
def _called_signed(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    for term in _numbers_named(reading, match, survey):
        yield h.Assumption(letters_of(term) or (), Rel(">" if match["sign"] == "positive" else ">=", term, t.ZERO))


@_rule(
    rf"{_ARE}(?:(?:positive|non-?negative),? (?:and )?)?{_TREND}{_IN_FULL}",
    rf"\b(?:an?|any|the|with|uses?|positive,?) {_TREND},? {_SEQUENCE}(?P<subjects>[ⓈⓍ])",
    r"(?P<subjects>[ⓈⓍ]) (?=не )(?P<trend>не (?:убыва|возраста)\w+)",
)
def _monotone(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    falls = bool(re.search("decr|убыв", match["trend"])) != match["trend"].startswith(("non", "не"))
    for term in (x for x in _numbers_named(reading, match, survey) if len(x.index) == 1):
        later = replace(term, index=(term.index[0] + 1,))
        yield h.Assumption(letters_of(term) or (), Rel("<=" if falls else ">=", later, term))


@_rule(r"(?P<subject>[ⓈⓍ]),? (?:that |which |and )?(?:sum|add)(?:s|ming|ing)? (?:up )?to (?:one|1|(?P<value>Ⓢ))")
def _sum_to_one(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    weight = _symbol(reading, match, survey)
    letters = letters_of(weight) if weight and _value(reading, match) in (None, t.ONE) else None
    if weight and letters and (ends := survey.ranges.get(symbol(letters[-1]))) and is_scalar(weight):
        yield h.Assumption(letters[:-1], Rel("=", t.Big("sum", letters[-1], *ends, weight), t.ONE))


@_rule(r"(?P<fn>Ⓕ) (?:is|be|are) (?:an? |\w+ and )?(?:non-?negative|неотрицател)")
def _nonnegative(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    fn, point = reading.at(match.start("fn")).functions[0], Var("x", Sort.VECTOR)
    yield h.Assumption((*index_letters(fn), point), Rel(">=", t.Apply(fn, point), t.ZERO))


@_rule(r"(?P<subject>Ⓥ)[^ⒻⓋ.]{0,40}\b(?:unbiased|несмещ)(?:[^ⒻⓋ]{0,60}?variance (?:at most|bounded by) (?P<value>Ⓢ))?")
def _unbiased(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    estimate, bound = _symbol(reading, match, survey), _value(reading, match)
    point = estimate and survey.iterate_for(estimate)
    if (
        not estimate
        or not point
        or symbol(estimate) in survey.defined
        or not (fn := _function(reading, match, point, survey))
    ):
        return
    if len(estimate.index) == 1 and not fn.index:
        letters, past, slope = tuple(index_letters(estimate)), (t.Past(estimate.index[0]),), t.Grad(fn, point)
        yield h.Assumption(letters, Rel("=", t.Expect(estimate, past), slope))
        if bound:
            yield h.Assumption(letters, Rel("<=", t.Expect(t.squared_norm(estimate - slope), past), bound))


@_rule(r"(?P<fn>[ⒻⓈⓍ]) (?:is|be|are) (?:an? )?(?:\w+ (?:and )?)?unbiased", r"unbiased (?:\w+ ){1,2}(?P<fn>[ⒻⓈⓍ])")
def _unbiased_map(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    head, point = reading.at(match.start("fn")).head, Var("x", Sort.VECTOR)
    maps = (x for x in survey.terms.values() if isinstance(x, Fn) and has_hidden_draw(x))
    for fn in (x for x in maps if head and x.name == head[0].value and not getattr(x.index[-1], "index", ())):
        said = Rel("=", t.Expect(t.MapApply(fn, point)), point)
        yield h.Assumption((*(x for x in index_letters(said) if x != fn.index[-1]), point), said)


@_rule(
    r"(?P<subject>Ⓥ)(?:[^ⒻⓋⓍ.]{0,50}(?:,|and))? ha(?:s|ve) (?:(?P<zero>zero mean|mean zero)|"
    r"(?:conditional )?mean (?P<mean>[ⓋⒼ]))"
    r"(?:[^ⒻⓋ]{0,40}?(?:variance|(?(zero)second moment|(?!))) (?:at most|bounded by) (?P<value>Ⓢ))?"
)
def _moments(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    noise, bound = _symbol(reading, match, survey), _value(reading, match)
    mean = t.ZeroVector() if match["zero"] else _value(reading, match, "mean")
    if noise and mean and noise.index and not t.unlike(noise, mean) and _is_put(noise, reading, survey):
        letters, past = tuple(index_letters(noise)), (t.Past(noise.index[0]),)
        # With a round, a worker and a local step, more is drawn after the past of the round.
        averaged = t.Expect(mean, past) if len(noise.index) > 2 and not match["zero"] else mean
        yield h.Assumption(letters, Rel("=", t.Expect(noise, past), averaged))
        if bound:
            spread = t.squared_norm(noise if match["zero"] else noise - mean)
            yield h.Assumption(letters, Rel("<=", t.Expect(spread, past), bound))


def _is_put(term: Var, reading: SentenceReading, survey: Census) -> bool:
    """What is said of a term that a formula gives follows from that formula, unless it is an assumption."""
    return symbol(term) not in survey.defined or reading.passage.part == "assumption"


@_rule(r"(?P<subject>Ⓥ)[^ⒻⓋ.]{0,50}\b(?:independent|независим)\w*(?! of)")
def _independent(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """Across its second index, given the past."""
    term = _symbol(reading, match, survey)
    if _ACROSS_STEPS.match(reading.marked, match.end()) or _CORRELATED.search(reading.marked):
        return
    if term and (letters := letters_of(term)) and len(letters) == 2 and _is_put(term, reading, survey):
        yield h.Assumption(letters[:1], t.Independent(letters[1], term, (t.Past(letters[0]),)))


@_rule(
    r"(?P<subjects>[ⓋⓈⓍ](?:(?:,|,? and)(?: the)? [ⓋⓈⓍ])*) (?:is|be|are) (?:all |both )?"
    rf"(?:(?P<field>{_ANY})[- ]+measurable|measurable (?:with respect to|w\.r\.t\.?) (?P<other>{_ANY}))"
)
def _measurable(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    field = reading.at(match.start("field" if match["field"] else "other"))
    past = expectations.past_named(Parser(field.place.cut.places, field.scope.vocabulary), field.head)
    terms = filter(None, (_as_in_claims(part, survey) for part in _subjects(reading, match)))
    for term in (x for x in terms if x.index and symbol(x) not in survey.defined):
        if not past:
            # It depends on something, which may be more than the past.
            yield h.Random(letters_of(term) or (), term, implicit=True)
        else:
            known = t.Known(
                replace(term, index=tuple(map(survey.resorted, term.index))), (t.Past(survey.resorted(past.step)),)
            )
            yield from [h.Assumption(tuple(index_letters(known)), known)] * (
                free(known.given[0]) <= free(known.subject)
            )


@_rule(
    r"(?P<subject>[ⓈⓋ]) (?:is|be|are) (?:an? )?(?:random|stochastic)\b",
    r"(?P<subject>[ⓈⓋ]) (?:\w+ )?depends? on the (?:\w+ )?(?:sample|draw|noise|(?:mini-?)?batch|stochastic gradient)",
    r"(?P<subject>Ⓥ) (?:be|is|denotes?) the (?:output|result) of (?:an?|the) (?:inner|local|sub)",
    r"(?:adaptive|adagrad|stochastic polyak) (?:step[- ]?size|learning rate)s? (?P<subject>Ⓢ)",
    r"(?P<subject>Ⓢ) (?:[a-z]+ ){1,4}(?:adaptive|adagrad|stochastic polyak) (?:step[- ]?size|learning rate)",
    r"(?:random (?:variable|vector)s?|случайн\w+ (?:величин|вектор)\w*) (?P<subject>[ⓈⓋ])",
)
def _random(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """It takes away what would otherwise be presupposed, and says nothing of when the symbol is known."""
    term = _symbol(reading, match, survey)
    is_open = term and symbol(term) not in survey.defined and symbol(term) not in survey.samples
    if term and is_open and (letters := letters_of(term)) is not None:
        yield h.Random(letters, term, implicit=term.sort is not Sort.VECTOR or not letters)
