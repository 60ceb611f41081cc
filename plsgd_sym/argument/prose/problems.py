"""The problems that a text poses. Where one is more than to minimise a function, `x^*` and `f^*` are not its least."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from plsgd_sym.argument.prose.outline import Outline, Passage
from plsgd_sym.argument.prose.sentences import Sentence
from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.lexer import lex
from plsgd_sym.notation.tokens import Kind, Scripted, split, walk
from plsgd_sym.notation.vocabulary import Usage
from plsgd_sym.terms.names import core, is_capital

_OPERATORS = ("min", "inf", "max", "a supremum", "an optimisation problem")
_MAY_POSE = re.compile(r"min|max|inf|sup")
_SUBJECT_TO = re.compile(
    r"\bs\.\s?t\b|subject\W+to|\b(?:under|with) (?!no\b)(?:[\w-]+ ){0,2}constraints?\b|при (?:ограничени|услови)|"
    r"\\(?:min|max).*such\W+that"
)
_ADDS_A_CONSTRAINT = re.compile(r"\W*(?:here,? )?(?:the \w+|§) (?:is|are) (?:subject|constrained|restricted) to\b")
_MINIMISE = r"\b(?:minimi[sz](?:es?|ing)|минимизир\w+) "
_MAXIMISED = re.compile(
    r"\b(?:maximi[sz](?:es?|ing)|максимизир\w+) (?:(?!and\b|by\b|the minim)[\w§-]+ ){0,4}?(§)(?!-)|"
    r"(§) (?:be|is|denotes?) (?:(?!neg|no|minus)[\w-]+ ){0,3}?(?:dual function|concave|return|reward|utility|payoff|"
    r"(?:log-)?likelihood)\b|\b(?:dual function|profit|reward|utility|payoff) (§)|(§) (?:is|"
    r"be) (?:to be )?maximi[sz]ed|"
    r"\bwith the (?:highest|largest|greatest) (?:\w+ )?(§)"
)
_ASCENT = re.compile(r"\bgradient ascent\b|градиентн\w+ подъем")
# Over a set that has no letter, or one that is only described.
_OVER = re.compile(
    rf"{_MINIMISE}[^.;]{{0,60}}?(§) (?:among|on(?= the | an? | all )|over|на) (?!(?:[\w-]+ ){{0,3}}(?:network|graph|"
    rf"data|"
    r"пространств|сети)|(?:the |an? )?(?:(?:whole|entire|euclidean|hilbert|real|vector|parameter) )*space\b(?! of)|"
    r"(?:(?!and\b|by\b|with\b|space of)[\w§-]+,? ){0,5}§(?!-))"
)
_OVER_A_SET = re.compile(
    rf"\bwe {_MINIMISE}[^.;]{{0,60}}?(§) over an? (?!(?:[\w-]+ ){{0,3}}(?:network|graph|data|"
    rf"space))(?:[\w-]+,? ){{1,4}}(§)"
)
_A_SUM = re.compile(rf"{_MINIMISE}the sum of (?:[\w-]+ ){{0,3}}(§) and")
_STARRED = re.compile(r"[_^]\s*\{?\s*(?:\*|\\star|\\ast)")
_CALLED_OPTIMAL = re.compile(r"minimi[sz]er|minimum")


def note_problems(outline: Outline, cuts: Mapping[int, Cut], usage: Usage) -> None:
    """An optimum is that of the problem posed last before it is first named."""
    for passage in (x for x in outline.passages if x.sentence.spots and x.part not in ("proof", "algorithm")):
        sentence = passage.sentence
        formulas = [cuts[id(spot.formula)] for spot in sentence.spots]
        is_constrained = bool(_SUBJECT_TO.search(sentence.text + "".join(x.places.text for x in formulas)))
        for problems in (x for x in usage.problems.values() if passage.number - 1 in x):
            problems[passage.number - 1] &= not _ADDS_A_CONSTRAINT.match(sentence.text)
        written = (y for x in formulas if not x.fault and _MAY_POSE.search(x.places.text) for y in _posed(x, usage))
        for name, is_plain in (*written, *((x, False) for x in _posed_in_words(sentence, cuts, is_constrained))):
            usage.problems.setdefault(name, {})[passage.number] = is_plain and not is_constrained
    starred = (x for x in outline.passages for y in x.sentence.spots if _STARRED.search(y.formula.tex.text))
    first = next(starred, None)
    for name, problems in usage.problems.items():
        is_alone = is_minimised_alone(name, first, usage) if first else None
        if is_alone is None:
            is_alone = any(problems.values()) or bool(first and _CALLED_OPTIMAL.search(first.sentence.text))
        usage.not_minimised.update([name] * (not is_alone))


def is_minimised_alone(name: str, passage: Passage, usage: Usage) -> bool | None:
    """In the last problem up to there that has this function, if any. A "solution" may also precede its problem."""
    posed, ahead = usage.problems.get(name, {}), not _CALLED_OPTIMAL.search(passage.sentence.text)
    return posed.get(max((x for x in posed if x <= passage.number), default=passage.number + ahead))


def _posed(cut: Cut, usage: Usage) -> Iterator[tuple[str, bool]]:
    """Each function that is a term of the objective, with whether it is minimised alone and over a known set."""
    atoms = [x for x in lex(cut.places.text) if x.kind is not Kind.GAP]
    place = next((n for n, x in enumerate(atoms) if x.is_(Kind.WORD, *_OPERATORS)), None)
    if place is None:
        return
    operator, before, after = atoms[place], atoms[:place], atoms[place + 1 :]
    is_arrow = bool(before) and before[-1].is_(Kind.RELATION, "to")
    names_an_optimum = (
        len(before) > 1 and before[1].kind is Kind.RELATION and "*" in (x.value for x in walk(before[:1]))
    )
    objective, rest = _cut_at_separator(before if is_arrow else after)
    is_of_a_step = any(x.value in usage.steps for x in walk([operator, *objective]) if x.kind is Kind.NAME)
    is_a_bound = rest is not None and rest.is_(Kind.RELATION, "<=", ">=", "<", ">") and not is_arrow
    if (before and not is_arrow and not names_an_optimum) or is_of_a_step or (is_a_bound and operator.value == "max"):
        return
    is_least = operator.value in ("min", "inf") or "maxim" not in cut.places.text
    is_least &= operator.value not in ("max", "a supremum") and (
        rest is None or rest.kind not in (Kind.COLON, Kind.BAR)
    )
    calls = [x for x, following in pairwise(objective) if x.kind is Kind.NAME and following.is_(Kind.OPEN, "(")]
    variables = {x.value for x in operator.sub or [] if x.kind is Kind.NAME}
    arguments = {id(x): objective[place + 2 : place + 4] for place, x in enumerate(objective)}
    terms = [x for x in calls if not x.sub and not _is_differentiated(x, objective)]
    terms = [x for x in terms if not operator.sub or not _starts_at_a_fixed_point(arguments[id(x)], variables)]
    is_alone = len(calls) == 1 and all(x.kind in (Kind.NAME, Kind.OPEN, Kind.CLOSE, Kind.COMMA) for x in objective)
    is_alone &= not any(x.kind is y.kind is Kind.NAME for x, y in pairwise(objective))
    yield from ((x.value, is_least and is_alone and _is_known(operator.sub or [])) for x in terms)


def _starts_at_a_fixed_point(argument: Sequence[Scripted], variables: set[str]) -> bool:
    """As that of a line search or a local model does, which varies something else."""
    kinds = [x.kind for x in argument]
    return kinds[:1] == [Kind.NAME] and kinds[1:] != [Kind.NAME] and argument[0].value not in variables


def _cut_at_separator(atoms: Sequence[Scripted]) -> tuple[Sequence[Scripted], Scripted | None]:
    """What stands before the first sign or word, and that sign."""
    depths = accumulate((x.kind is Kind.OPEN) - (x.kind is Kind.CLOSE) for x in atoms)
    for place, (atom, depth) in enumerate(zip(atoms, depths, strict=True)):
        is_between_items = atom.kind in (Kind.COMMA, Kind.PERIOD) and not depth
        is_such_that = atom.is_(Kind.BAR, "|") and depth > 0 and any(x.kind is Kind.RELATION for x in atoms[place:])
        if is_between_items or is_such_that or atom.kind in _SEPARATORS:
            return atoms[:place], atom
    return atoms, None


_SEPARATORS = (Kind.RELATION, Kind.COLON, Kind.ROW, Kind.COMMENT, Kind.AND, Kind.GUARD, Kind.HEDGE)


def _is_differentiated(call: Scripted, atoms: Sequence[Scripted]) -> bool:
    return bool(call.primes) or any(
        x.kind is Kind.WORD and y is call and x.value == "nabla" for x, y in pairwise(atoms)
    )


def _is_known(domain: Sequence[Scripted]) -> bool:
    """It is the whole space, or a set with a plain capital for its name."""
    match split(domain, Kind.RELATION):
        case [_]:
            return True
        case [_, [region]] if domain[-2].value == "in":
            is_named = is_capital(region.value) and not region.has_scripts
            return is_named or is_space(region) or (core(region.value) == "R" and not region.sub)
    return False


def _posed_in_words(sentence: Sentence, cuts: Mapping[int, Cut], is_constrained: bool) -> Iterator[str]:
    sides = {spot.offset: [x.atoms for y in cuts[id(spot.formula)].chains for x in y.sides] for spot in sentence.spots}
    matches = (x for pattern in (_MAXIMISED, _OVER, _A_SUM) for x in pattern.finditer(sentence.text))
    offsets = [x.start(x.lastindex or 1) for x in matches]
    if is_constrained and (verb := re.search(rf"{_MINIMISE}(?:[^§]|§-){{0,40}}(§)(?!-)", sentence.text)):
        offsets.append(verb.start(1))
    for match in _OVER_A_SET.finditer(sentence.text):
        offsets += [match.start(1)] * any(x and not is_space(x[0]) for x in sides[match.start(2)][:1])
    yield from (x.value for at in offsets for atoms in sides[at][:1] for x in atoms[:1] if x.kind is Kind.NAME)
    for atoms in (x for own in sides.values() for x in own) if _ASCENT.search(sentence.text) else ():
        yield from (y.value for x, y in pairwise(atoms) if x.is_(Kind.WORD, "nabla") and y.kind is Kind.NAME)
