"""Noise within a round. The kernel's time has one index, so what a second one implies is stated as hypotheses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plsgd_sym.argument.prose.outline import Outline
from plsgd_sym.argument.prose.qualifiers import clause_at, is_negated
from plsgd_sym.argument.prose.sentences import CORRELATED
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.tree import Expr, Prop, Rel, Var
from plsgd_sym.terms.walk import fresh, is_abbreviation, substitute, symbol, symbols, written_out

_WORKERS = r"(?:workers|clients|nodes|agents|devices|machines)"
_ACROSS_WORKERS = re.compile(
    rf"independent\w*(?: of \w+ \w+)? (?:across|between|among|over|for|on) (?:\w+ ){{0,2}}{_WORKERS}|"
    rf"{_WORKERS} (?:are independent|\w+ independently)"
)
_GIVEN_THE_STEPS_BEFORE = re.compile(r"given the past|conditional|independent|martingale|unbiased|независим|несмещ")
_DEPENDENT = re.compile(rf"{CORRELATED.pattern}|\bre-?us(?:e|es|ed|ing)\b|same (?:mini-?)?batch")


def orthogonal_noise(stated: Sequence[Supposition], outline: Outline, survey: Census) -> Iterator[Supposition]:
    """Where each local step has noise of mean zero, the mean square of its sum is the sum of the mean squares."""
    for source in stated:
        if not (centred := _centred(source.hypothesis, survey)):
            continue
        number = source.passage.number
        words = [x.sentence.text for x in outline.passages[max(number - 1, 0) : number + 2]]
        # A mean that is random is conditional, whatever the notation.
        is_conditional = centred[0] != centred[1] or _is_given_its_step(source, centred[0], survey)
        if any(map(_DEPENDENT.search, words)) or not (is_conditional or _affirm(words, _GIVEN_THE_STEPS_BEFORE)):
            continue
        near = [x for x in stated if 0 <= x.passage.number - number <= 1]
        said = [replace(source, hypothesis=x) for x in _of_sums(*centred, _affirm(words, _ACROSS_WORKERS), survey)]
        for made in (*said, *_by_its_formula(centred[0], [*near, *said], stated)):
            yield replace(made, hypothesis=replace(made.hypothesis, span=source.hypothesis.span, guessed=True))


def _affirm(sentences: Sequence[str], words: re.Pattern[str]) -> bool:
    found = ((x, match) for x in sentences for match in words.finditer(x))
    return any(not is_negated(x, clause_at(x, match.start())[0] + 1, match.end()) for x, match in found)


def _is_given_its_step(source: Supposition, noise: Var, survey: Census) -> bool:
    """The mean is written with a subscript or a bar that has the letter of the local step."""
    steps = [x.name for x in letters_of(noise) or () if x.name in survey.vocabulary.usage.inner_steps]
    written = source.hypothesis.span.text if source.hypothesis.span else ""
    return any(re.search(rf"(?:\\mid|\||\\vert|E\}}?_)[^=\[(]*\b{re.escape(x)}\b", written) for x in steps)


def _by_its_formula(noise: Var, said: Sequence[Supposition], stated: Sequence[Supposition]) -> Iterator[Supposition]:
    """A line may have the noise without its name."""
    names = (x.hypothesis for x in stated if isinstance(x.hypothesis, h.Definition))
    for name in (x for x in names if symbol(x.named) == symbol(noise) and is_abbreviation(x)):
        about = (x for x in said if isinstance(x.hypothesis, h.Assumption) and symbol(noise) in symbols(x.hypothesis))
        yield from (replace(x, hypothesis=written_out(x.hypothesis, name)) for x in about)


def _centred(stated: h.Hypothesis, survey: Census) -> tuple[Var, Expr] | None:
    """The term whose mean it gives at each round, worker and local step; and that term less its mean."""
    match stated.says:
        case Rel("=", t.Expect(Var(sort=t.Sort.VECTOR) as term), mean) if len(letters := letters_of(term) or ()) == 3:
            inner = [x for x in letters[1:] if x.name in survey.vocabulary.usage.inner_steps]
            mean = mean.body if isinstance(mean, t.Expect) else mean
            if len(inner) == 1 and set(letters) == set(stated.forall) and not any(found(t.Expect, mean)):
                return term, term if mean in (t.ZERO, t.ZeroVector()) else term - mean
    return None


def _of_sums(term: Var, noise: Expr, are_independent: bool, survey: Census) -> Iterator[h.Assumption]:
    turn, *others = letters = letters_of(term) or ()
    step, worker = sorted(others, key=lambda x: x.name not in survey.vocabulary.usage.inner_steps)
    earlier, past = fresh(Var("j", t.Sort.NATURAL), symbols(noise)), (t.Past(turn),)
    each = substitute(noise, {step: earlier})
    total = t.Big("sum", earlier, t.ZERO, step - 1, each)
    squares = replace(total, body=t.Expect(t.squared_norm(each), past))

    def equation(total: Expr, squares: Expr) -> Prop:
        return Rel("=", t.Expect(t.squared_norm(total), past), squares)

    yield h.Assumption(letters, equation(total, squares))
    if are_independent and (ends := survey.ranges.get(symbol(worker))):
        yield h.Assumption((turn, step), equation(*(t.Big("sum", worker, *ends, x) for x in (total, squares))))
