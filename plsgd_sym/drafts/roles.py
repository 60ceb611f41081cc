"""What words and set notation say of symbols: minimisers, subgradients, bounds, ranges and names for terms."""

import re
from collections.abc import Iterator
from dataclasses import replace

from plsgd_sym.drafts.formulas import Spot
from plsgd_sym.drafts.guess import Guess, Reach, reach_of
from plsgd_sym.drafts.moods import Mood, cue_at
from plsgd_sym.drafts.sentences import Sentence
from plsgd_sym.drafts.statements import assumption, definition, is_update
from plsgd_sym.drafts.survey import Survey
from plsgd_sym.drafts.terms import found, is_general, is_opaque, is_optimum, is_plain_point, of_sort, shifted
from plsgd_sym.syntax import hypotheses as h
from plsgd_sym.syntax import tree as t
from plsgd_sym.syntax.phrases import index_letters
from plsgd_sym.syntax.tree import Expr, Fn, Op, Rel, Sort, Var
from plsgd_sym.syntax.walk import is_vector, symbol

_POINT, _SCALAR, _FUNCTION, _TERM, _ANY = r"⟦v\d+⟧", r"⟦[sb]\d+⟧", r"⟦f\d+⟧", r"⟦[sv]\d+⟧", r"⟦\w+⟧"
_MINIMIZER = r"(?:minimi[sz]ers?|minimi[sz]es|global (?:minimum|optimum)|optimal (?:point|solution)|minimiseur)"
_OF = rf"(?:(?: of| de)?(?: the function)? (?P<fn>{_FUNCTION}))?(?: (?:over|on|in) (?P<set>{_ANY}))?"
_MINIMIZERS = [
    re.compile(rf"(?P<point>{_POINT}),? (?:(?:is|be|denotes?|an?|the|any|its|unique|global|to) )*{_MINIMIZER}{_OF}"),
    re.compile(rf"(?:{_MINIMIZER}|attains its minimum at(?: a point)?){_OF},? (?:by |is )?(?P<point>{_POINT})"),
]
_SUBGRADIENTS = [
    re.compile(
        rf"(?P<vector>{_POINT}) (?:is|be|denotes) \w+ subgradient(?: of (?P<fn>{_FUNCTION}))? at (?P<point>{_POINT})"
    ),
    re.compile(rf"subgradient (?P<vector>{_POINT})(?: of (?P<fn>{_FUNCTION}))? at (?P<point>{_POINT})"),
]
_COMPARISONS: dict[str, Op] = {
    r"(?:smaller|less|lower) than or equal to|(?:no|not) (?:larger|greater|more|bigger) than|at most|not exceed(?:ing)?|"
    r"(?:upper[- ])?bounded (?:(?:from )?above )?by": "<=",
    r"(?:larger|greater) than or equal to|(?:no|not) (?:smaller|less) than|at least": ">=",
    r"(?:smaller|less|lower) than|below": "<",
    r"(?:larger|greater|bigger) than": ">",
}
_STEP = r"(?:step(?:[- ]?(?:size|length))?|learning rate)"
_COMPARED = re.compile(
    rf"(?:(?P<left>⟦[sbvd]\d+⟧)|{_STEP}) (?:(?:is|be|are|being|chosen|taken|to|strictly|that|which|does|uniformly) +)*"
    rf"(?:{'|'.join(f'({words})' for words in _COMPARISONS)}) +(?:(?:some|a|the|constant) +)*(?P<right>{_SCALAR})"
)
_BOUND_ON = re.compile(
    rf"(?P<right>{_SCALAR}) (?:is|be|denotes?) \w+ (?:upper )?bound (?:on|for|of)[^⟦,]{{0,30}}(?P<left>{_SCALAR})"
)
_STEP_IS = re.compile(rf"{_STEP} (?:(?:is|of|be|equal|to|set) )*(?P<right>⟦s\d+⟧)(?!-)")
_POSITIVE = re.compile(
    rf"(?<!non-)\bpositive (?:[a-z]+ ){{0,2}}({_SCALAR})|({_SCALAR}) (?:is|be) (?:a |strictly )?positive\b(?![- ](?:semi|def))"
)
_LABEL = r"(?:the(?: (?!of|at|from|between|bound|in|on)[a-z-]+){1,3},? )?"
_NAMINGS = [
    re.compile(rf"(?P<name>{_TERM}),? (?:for|to be|be|denotes?|as|namely|stand for) {_LABEL}(?P<term>{_TERM})(?!-)"),
    re.compile(rf"(?:call|denote by) (?P<name>{_TERM}) {_LABEL}(?P<term>{_TERM})"),
    re.compile(
        rf"(?P<term>{_TERM}),? (?:and call it|denoted(?: by)?|which we (?:call|denote(?: by)?)) (?P<name>{_TERM})"
    ),
]
_MOVE = re.compile(rf"\b(?:moves?|moving|steps?|go(?:es)?) to (?P<term>{_POINT})")
_AVERAGE = re.compile(
    rf"(?=(?P<name>{_POINT})(?:[a-z ,]{{0,30}}?(?:average|mean))?( of)[a-z ]{{0,20}}(?P<terms>{_POINT}))"
)
_FAMILY_MEAN = re.compile(
    rf"(?P<fn>{_FUNCTION}) (?:is|be) the (?:average|mean) of (?P<count>{_SCALAR})(?:[^⟦.]|⟦s\d+⟧-){{0,60}}(?P<member>{_FUNCTION})"
)


def role_guesses(survey: Survey, steps: list[Guess]) -> Iterator[Guess]:
    """`steps` are the update rules, which tell what "the step size" is."""
    sets = {symbol(node.onto): node.onto for node in found(t.Proj, *(link.statement for link in survey.links))}
    for sentence in survey.sentences:
        reader = _Reader(sentence, survey, sets, steps)
        for spot in sentence.spots.values():
            yield from reader.notation(spot)
        if sentence.spots:
            yield from (*reader.minimizers(), *reader.subgradients(), *reader.bounds(), *reader.namings())


class _Reader:
    def __init__(self, sentence: Sentence, survey: Survey, sets: dict[tuple[str, int], Fn], steps: list[Guess]) -> None:
        self.sentence, self.survey, self.sets, self.steps = sentence, survey, sets, steps

    def _guess(self, stated: h.Hypothesis | None, subject: Var | Fn | None, start: int, end: int) -> Iterator[Guess]:
        cue = cue_at(self.sentence, start)
        if stated and (cue.mood is not Mood.DERIVED or isinstance(stated, h.Definition)):
            origin, reach = self.sentence.span(start, end), reach_of(self.sentence, cue)
            yield Guess(stated, origin, self.sentence, reach, subject, is_recalled=cue.mood is Mood.RECALLED)

    def _value(self, word: str | None) -> Expr | None:
        value = self.sentence.spot(word).value if word else None
        return value if value and not is_opaque(value) else None

    def _function(self, word: str | None) -> Fn | None:
        return self.sentence.spot(word).function if word else None

    def _set(self, name: Expr | None) -> Fn | None:
        return self.sets.get(symbol(name)) if isinstance(name, Var) else None

    def notation(self, spot: Spot) -> Iterator[Guess]:
        start = self.sentence.offset_of(spot)
        subjects = [self.survey.symbols.sorted(part) for part in spot.parts.get("subject", ())]
        target = spot.part("object")
        for subject in (each for each in subjects if isinstance(each, Var)):
            point = replace(subject, sort=Sort.VECTOR)
            if spot.notation == "argmin" and isinstance(target, t.Apply) and not subject.index:
                stated = h.Minimizer((), point, target.fn, self._set(spot.part("set")))
                yield from self._guess(stated, point, start, start + 1)
            elif spot.notation == "subgradient" and isinstance(target, t.Apply):
                yield from self._guess(
                    h.Subgradient(tuple(index_letters(point)), point, target.fn, target.arg), point, start, start + 1
                )
            elif spot.notation == "assignment" and target:
                yield from self._guess(definition(subject, target), subject, start, start + 1)
            elif spot.notation == "interval" and subject.sort is Sort.REAL:
                for rel in _ends(spot, subject):
                    yield from self._guess(assumption(rel, [], fixed=False), subject, start, start + 1)
            elif spot.notation == "member" and (region := self._set(spot.part("set"))) and not is_general(point):
                is_quantified = re.search(r"(?:all|every|any|each) (?:point )?$", self.sentence.text[:start])
                for guess in self._guess(h.Assumption((), t.Member(point, region)), point, start, start + 1):
                    yield guess if is_quantified or not is_plain_point(point) else replace(guess, reach=Reach.LASTING)

    def minimizers(self) -> Iterator[Guess]:
        for match in (match for pattern in _MINIMIZERS for match in pattern.finditer(self.sentence.text)):
            point, fn = self._value(match["point"]), self._function(match["fn"])
            # A starred point is a minimiser by convention, which also finds its function and its constraint.
            if not isinstance(point, Var) or point.index or (is_optimum(point) and not match["set"] and not fn):
                continue
            if "local" not in self.sentence.text and (fn := fn or self.survey.objective(self.sentence)):
                region = self._set(self._value(match["set"]))
                yield from self._guess(h.Minimizer((), point, fn, region), point, *match.span())

    def subgradients(self) -> Iterator[Guess]:
        for match in (match for pattern in _SUBGRADIENTS for match in pattern.finditer(self.sentence.text)):
            vector, point = self._value(match["vector"]), self._value(match["point"])
            fn = self._function(match["fn"]) or self.survey.objective(self.sentence)
            if isinstance(vector, Var) and point and fn:
                yield from self._guess(
                    h.Subgradient(tuple(index_letters(vector)), vector, fn, point), vector, *match.span()
                )

    def bounds(self) -> Iterator[Guess]:
        text = self.sentence.text
        for match in _COMPARED.finditer(text):
            op = next(op for op, words in zip(_COMPARISONS.values(), match.groups()[1:], strict=False) if words)
            left = self._value(match["left"]) if match["left"] else self._step_size()
            if left and is_vector(left):
                left = t.Norm(left) if "norm" in text[: match.start()] else None
            yield from self._compared(op, left, match)
        for match in _BOUND_ON.finditer(text):
            yield from self._compared("<=", self._value(match["left"]), match)
        for match in _STEP_IS.finditer(text):
            value, step = self._value(match["right"]), self._step_size()
            if (
                step
                and value
                and not isinstance(value, Var)
                and cue_at(self.sentence, match.start()).mood is not Mood.DERIVED
            ):
                yield from self._guess(definition(step, value), step, *match.span())
        for match in _POSITIVE.finditer(text):
            if isinstance(value := self._value(match[1] or match[2]), Var) and value.sort is Sort.REAL:
                yield from self._guess(assumption(Rel(">", value, t.ZERO), [], fixed=False), value, *match.span())

    def _compared(self, op: Op, left: Expr | None, match: re.Match[str]) -> Iterator[Guess]:
        right = self._value(match["right"])
        mood = cue_at(self.sentence, match.start()).mood
        if not left or not right or mood is Mood.WANTED:
            return
        # What is said in passing of a compound term is a step of the argument.
        if isinstance(left, Var) or mood is Mood.ASSUMED or (match.re is _BOUND_ON and isinstance(right, Var)):
            points = [point for point in of_sort(Sort.VECTOR, left) if is_plain_point(point)]
            stated = assumption(Rel(op, left, right), points, fixed=False)
            yield from self._guess(stated, left if isinstance(left, Var) else None, *match.span())

    def _step_size(self) -> Var | None:
        earlier = [rule for rule in self.steps if rule.sentence.number <= self.sentence.number]
        rule = (earlier[-1:] or self.steps[:1] or [None])[0]
        scalars = of_sort(Sort.REAL, rule.hypothesis) if rule else []
        return scalars[0] if len(scalars) == 1 else None

    def namings(self) -> Iterator[Guess]:
        text = self.sentence.text
        for match in (match for pattern in _NAMINGS for match in pattern.finditer(text)):
            name, term = self._value(match["name"]), self._value(match["term"])
            if isinstance(name, Var) and term and not isinstance(term, Var | t.Num) and not is_plain_point(name):
                name = replace(name, sort=Sort.VECTOR) if is_vector(term) else name
                yield from self._guess(definition(name, term), name, *match.span())
        for match in _MOVE.finditer(text):
            term = self._value(match["term"])
            last = next((var for var in of_sort(Sort.VECTOR, term) if is_general(var)), None) if term else None
            if term and last and (place := shifted(last.index[0])) and place[1] == 0:
                following = replace(last, index=(place[0] + 1,), span=None)
                yield from self._guess(
                    definition(following, term) if is_update(following, term) else None, following, *match.span()
                )
        yield from self._means()

    def _means(self) -> Iterator[Guess]:
        text = self.sentence.text
        for match in _AVERAGE.finditer(text):
            name, terms = self._value(match["name"]), self.sentence.spot(match["terms"])
            start, end = terms.value, terms.part("object")
            is_mean = re.search(
                r"(?<!weighted )(?:average|mean)", text[max(match.start() - 10, 0) : match.start("terms")]
            )
            if (
                is_mean
                and isinstance(name, Var)
                and isinstance(start, Var)
                and isinstance(end, Var)
                and start.index
                and end.index
            ):
                low, high, step = start.index[0], end.index[0], Var("j", Sort.NATURAL)
                if low in (t.ZERO, t.ONE) and step not in found(Var, high):
                    count = high if low == t.ONE else high + 1
                    mean = t.ONE / count * t.Big("sum", step, low, high, replace(start, index=(step,)))
                    yield from self._guess(definition(name, mean), name, match.start(), match.end("terms"))
        for match in _FAMILY_MEAN.finditer(text):
            fn, count, member = (
                self._function(match["fn"]),
                self._value(match["count"]),
                self._function(match["member"]),
            )
            if (
                fn
                and isinstance(count, Var)
                and member
                and len(member.index) == 1
                and isinstance(index := member.index[0], Var)
            ):
                point, count = Var("x", Sort.VECTOR), replace(count, sort=Sort.NATURAL)
                mean = t.ONE / count * t.Big("sum", index, t.ONE, count, t.Apply(member, point))
                yield from self._guess(definition(t.Apply(fn, point), mean), fn, *match.span())


def _ends(spot: Spot, subject: Var) -> Iterator[Rel]:
    low, high = spot.part("low"), spot.part("high")
    if low and not is_opaque(low):
        yield Rel("<=" if spot.texts["open"] == "[" else "<", low, subject)
    if high and not is_opaque(high):
        yield Rel("<=" if spot.texts["close"] == "]" else "<", subject, high)
