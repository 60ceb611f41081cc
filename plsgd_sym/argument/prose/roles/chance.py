"""What words say is drawn, unbiased, independent or known."""

import re
from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.roles.rules import (
    ANY,
    AT_MOST,
    Limited,
    as_in_claims,
    function_meant,
    part_at,
    rule,
    subjects_at,
    symbol_at,
    terms_named,
    value_at,
)
from plsgd_sym.argument.prose.sentences import CORRELATED
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation import binders, expectations
from plsgd_sym.notation.elisions import has_hidden_draw
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind, Unreadable, walk
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Fn, Rel, Sort, Var
from plsgd_sym.terms.walk import free, symbol

# Any other word may make it unbiased for another function, at another point, or only nearly.
_UNBIASED = re.compile(
    r"(?<!of an )(?:unbiased|несмещ\w+)(?:,? (?:an?|the|its|of|for|stochastic|noisy|random|mini-?batch|single-sample|"
    r"true|full|exact|gradient|estimat(?:e|or)s?|approximation|oracle|sample|objective|loss|function|cost|evaluated|"
    r"computed|taken|queried|Ⓕ|оценк\w+|стохастическ\w+|градиент\w*|функции|(?P<target>[ⒼⓋ])|"
    r"(?:at|в точке) (?:the (?:[a-z]+ ){1,2})?(?P<point>Ⓥ)|at the current (?:iterate|point))(?![\w-]))*"
    r"(?=\W*$|\s*[.;:(]|,(?! (?:not|but|\w+ed (?:at|in))\b)| (?:and|given|conditional\w*|conditioned|whose|such|"
    r"satisf\w+|that|i\.e|in the sense|so|where|и|с)\b| with (?:[\w-]+ ){0,3}(?:variance|moment|mean|norm|noise|"
    r"respect)| with [ⒻⒼⓈⓋⓍ]| for (?:all|every|each|any|[ⒻⒼⓈⓋⓍ])| (?:computed|obtained|based|drawn) (?:on|from|by|"
    r"using|"
    r"with)\b)"
)
# As "the sign of an" and "obtained by clipping an" are.
_MADE_FROM = re.compile(r"\b(?:of|by|from|to|(?!being|assuming)\w+ing) (?:(?!is |are |and )\w+ )*$")
_VARIANCE = r"(?:(?!coordinate|component|entr[yi]|relative|normali)[^ⒻⓋ]){0,60}?"
_SPREAD = r"expected squared (?:distance|deviation) from (?:that|its|the) mean"
_WHOLE_BOUND = (
    rf"(?:is )?{AT_MOST} (?P<value>Ⓢ)(?! (?:per|times|plus|(?:in|for) (?:each|every) (?:coord|comp|entr|dir)))"
)
_ACROSS_STEPS = re.compile(
    r" (?:across|over|between|among|in|for) (?:\w+ )?(?:iterations?|time|steps?|rounds?)\b"
    r"(?!,? (?:and|as well)|, \w+,? and)"
)


@rule(
    rf"(?P<subject>[ⓈⓍ])[^ⒻⓋⓈⓍ]{{0,40}}(?:uniform|равномерн)[^ⒻⓋⓈⓍ]{{0,40}}?(?:from|on|over|in|из) (?P<values>{ANY})",
    rf"(?P<subject>[ⓈⓍ]) (?:from|in|из) (?P<values>{ANY})[^ⒻⓋⓈⓍ]{{0,30}}(?:uniform|равномерн)",
    r"(?P<subject>[ⓈⓍ])[^ⒻⓋⓈⓍ]{0,30}(?:uniform|равномерн)",
)
def _uniform(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    subject, values = reading.at(match.start("subject")), part_at(reading, match, "values")
    draw = _listed_draws(subject, survey) if subject.listed else symbol_at(reading, match, survey)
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


@rule(
    r"(?P<subject>Ⓥ)[^ⒻⓋ.]{0,40}\b(?P<word>unbiased|несмещ)"
    rf"(?:{_VARIANCE}variance {_WHOLE_BOUND})?"
)
def _unbiased(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis | Limited]:
    estimate, bound = symbol_at(reading, match, survey), value_at(reading, match)
    if not estimate or len(estimate.index) != 1 or symbol(estimate) in survey.defined:
        return
    phrase = _UNBIASED.match(reading.marked, match.start("word"))
    point = (phrase and symbol_at(reading, phrase, survey, "point")) or survey.iterate_for(estimate)
    if not point or not (fn := function_meant(reading, match, point, survey)) or fn.index:
        return
    letters, past, slope = tuple(index_letters(estimate)), (t.Past(estimate.index[0]),), t.Grad(fn, point)
    said = [Rel("=", t.Expect(estimate, past), slope)]
    said += [Rel("<=", t.Expect(t.squared_norm(estimate - slope), past), bound)] if bound else []
    named = phrase and part_at(reading, phrase, "target")
    target = named.mention.expr if named and named.mention else None
    is_plain = phrase and point.index == estimate.index
    is_plain = is_plain and not _MADE_FROM.search(reading.marked, match.start(), match.start("word"))
    is_plain = is_plain and (not isinstance(target, t.Grad) or _is_spelt_like(target, slope))
    yield from (h.Assumption(letters, x) if is_plain else Limited(h.Assumption(letters, x)) for x in said)


def _is_spelt_like(gradient: t.Grad, other: t.Grad) -> bool:
    """Or it is taken at any point. Indices may have other letters, but not other shifts."""
    match gradient.arg, other.arg:
        case Var(index=index) as point, Var() as iterate if all(isinstance(x, Var) for x in index):
            return gradient.fn.name == other.fn.name and (not index or symbol(point) == symbol(iterate))
    return False


@rule(r"(?P<fn>[ⒻⓈⓍ]) (?:is|be|are) (?:an? )?(?:\w+ (?:and )?)?unbiased", r"unbiased (?:\w+ ){1,2}(?P<fn>[ⒻⓈⓍ])")
def _unbiased_map(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    head, point = reading.at(match.start("fn")).head, Var("x", Sort.VECTOR)
    maps = (x for x in survey.terms.values() if isinstance(x, Fn) and has_hidden_draw(x))
    for fn in (x for x in maps if head and x.name == head[0].value and not getattr(x.index[-1], "index", ())):
        said = Rel("=", t.Expect(t.MapApply(fn, point)), point)
        yield h.Assumption((*(x for x in index_letters(said) if x != fn.index[-1]), point), said)


@rule(
    r"(?P<subject>Ⓥ)(?:[^ⒻⓋⓍ.]{0,50}(?:,|and))? ha(?:s|ve) (?:(?P<zero>zero mean|mean zero)|"
    r"(?:conditional )?means? (?P<mean>[ⓋⒼ]))"
    rf"(?:{_VARIANCE}(?:variances?|{_SPREAD}|(?(zero)second moment|(?!))) {_WHOLE_BOUND})?",
    r"(?P<subject>Ⓥ) are independent,? with (?:(?P<zero>zero means?|mean zero)|(?:conditional )?means? (?P<mean>[ⓋⒼ]))"
    rf"(?:{_VARIANCE}variances? {_WHOLE_BOUND})?",
)
def _moments(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    noise, bound = symbol_at(reading, match, survey), value_at(reading, match)
    mean = t.ZeroVector() if match["zero"] else value_at(reading, match, "mean")
    if noise and mean and noise.index and not t.unlike(noise, mean) and _is_put(noise, reading, survey):
        letters, past = tuple(index_letters(noise)), (t.Past(noise.index[0]),)
        # With a round, a worker and a local step, more is drawn after the past of the round.
        averaged = t.Expect(mean, past) if len(noise.index) > 2 and not match["zero"] else mean
        yield h.Assumption(letters, Rel("=", t.Expect(noise, past), averaged))
        if bound:
            spread = t.squared_norm(noise if match["zero"] else noise - mean)
            yield h.Assumption(letters, Rel("<=", t.Expect(spread, past), bound))


@rule(
    r"(?P<subjects>[ⓋⓈⓍ]) (?:is|be|are|forms?) (?:an? martingale[- ]difference|(?:mutually )?(?:independent|"
    r"i\.?i\.?d\.?),? "
    r"(?:and )?(?:zero[- ]mean|mean[- ]zero|cent(?:e?red)))"
)
def _martingale_differences(
    reading: SentenceReading, match: re.Match[str], survey: Census
) -> Iterator[Hypothesis | Limited]:
    """The words leave open what the past of a term is, and what else depends on it."""
    for part in subjects_at(reading, match):
        match terms_named(part):
            case [atom]:
                noise = survey.terms.get(resolve(atom, part.scope.vocabulary, {}).symbol)
                steps = letters_of(noise) if isinstance(noise, Var) and noise.sort is not Sort.MATRIX else None
                if isinstance(noise, Var) and steps and len(steps) == 1 and _is_put(noise, reading, survey):
                    zero = t.ZeroVector() if noise.sort is Sort.VECTOR else t.ZERO
                    yield Limited(h.Assumption(steps, Rel("=", t.Expect(noise, (t.Past(steps[0]),)), zero)))


def _is_put(term: Var, reading: SentenceReading, survey: Census) -> bool:
    """What is said of a term that a formula gives follows from that formula, unless it is an assumption."""
    return symbol(term) not in survey.defined or reading.passage.part == "assumption"


@rule(r"(?P<subject>Ⓥ)[^ⒻⓋ.]{0,50}\b(?:independent|независим)\w*\b(?! (?:of|coordinates|entries|components))")
def _independent(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """Across its second index, given the past."""
    term = symbol_at(reading, match, survey)
    if _ACROSS_STEPS.match(reading.marked, match.end()) or CORRELATED.search(reading.marked):
        return
    if term and (letters := letters_of(term)) and len(letters) == 2 and _is_put(term, reading, survey):
        yield h.Assumption(letters[:1], t.Independent(letters[1], term, (t.Past(letters[0]),)))


@rule(
    r"(?P<subjects>[ⓋⓈⓍ](?:(?:,|,? and)(?: the)? [ⓋⓈⓍ])*) (?:is|be|are) (?:all |both )?"
    rf"(?:(?P<field>{ANY})[- ]+measurable|measurable (?:with respect to|w\.r\.t\.?) (?P<other>{ANY}))",
    may_be_argued=True,
)
def _measurable(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    field = reading.at(match.start("field" if match["field"] else "other"))
    past = expectations.past_named(field.parser(), field.head)
    terms = filter(None, (as_in_claims(part, survey) for part in subjects_at(reading, match)))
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


@rule(
    r"(?P<subject>[ⓈⓋ]) (?:is|be|are) (?:an? )?(?:random|stochastic)\b",
    r"(?P<subject>Ⓢ) (?:is|be) (?:computed|estimated|built) from (?:the \w+ )?[ⓈⓋ]",
    r"(?P<subject>Ⓥ) (?:be|is|denotes?) the (?:empirical risk minimi[sz]er|limit\b|[a-z ]+ in hindsight)",
    r"(?P<subject>[ⓈⓋ]) (?:\w+ )?depends? on the (?:\w+ )?(?:sample|draw|noise|(?:mini-?)?batch|stochastic gradient)",
    r"(?P<subject>Ⓥ) (?:be|is|denotes?) the (?:output|result) of (?:an?|the) (?:inner|local|sub)",
    r"(?P<subject>Ⓢ) (?:be|is|denotes?) (?:an? (?:\w+ )?stopping time|the (?:first|last) (?:time|step|iteration)\b|"
    r"the (?:index of the )?(?:largest|smallest|best) [^.,]*(?:iterates|stochastic|noise))",
    r"(?:adaptive|adagrad|stochastic polyak) (?:step[- ]?size|learning rate)s? (?P<subject>Ⓢ)",
    r"(?P<subject>Ⓢ) (?:is|be|are|denotes?|follows?|its|the|as|to|by|with|from|using|according) (?:[a-z]+ ){0,4}"
    r"(?:adaptive|adagrad|stochastic polyak) (?:step[- ]?size|learning rate)",
    r"(?:random (?:variable|vector)s?|случайн\w+ (?:величин|вектор)\w*) (?P<subject>[ⓈⓋ])",
)
def _random(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """It takes away what would otherwise be presupposed, and says nothing of when the symbol is known."""
    term = symbol_at(reading, match, survey)
    is_open = term and symbol(term) not in survey.defined and symbol(term) not in survey.samples
    if term and is_open and (letters := letters_of(term)) is not None:
        yield h.Random(letters, term, implicit=term.sort is not Sort.VECTOR or not letters)


@rule(r"(?P<subject>Ⓥ) (?:be|is|denotes?) (?:an?|the) [a-z -]+ (?P<source>[ⒻⒼ])")
def _made_from_a_draw(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    """A point that words describe by way of a sampled function is not known before that sample."""
    point, source = symbol_at(reading, match, survey), reading.at(match.start("source"))
    letters = (resolve(x, source.scope.vocabulary, {}) for x in walk(source.head) if x.kind is Kind.NAME)
    is_sampled = any(x.symbol in survey.samples and x.index for x in letters)
    if point and is_sampled and survey.taken_at.get(symbol(point)) and symbol(point) not in survey.defined:
        yield h.Random(letters_of(point) or (), point, implicit=True)


@rule(r"(?P<subject>Ⓥ) (?:is|be) (?:deterministic|fixed|non-?random)(?=\W*$|,| and)")
def _sure_start(reading: SentenceReading, match: re.Match[str], survey: Census) -> Iterator[Hypothesis]:
    start = symbol_at(reading, match, survey)
    if start and start.index and not free(start.index[0]) and len(start.index) == 1:
        yield h.Assumption((), t.Known(start))
