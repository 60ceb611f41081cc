"""Words that take back part of what a sentence supposes: a denial, an alternative, a limit."""

import re
from collections.abc import Iterator
from functools import lru_cache

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.occurrences import NUMBER, POINT
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.notation.adjuncts import HARMLESS_ADVERBS, Limit, limit_from
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_counter, is_plain_point
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.walk import symbols

_ONE_OF = re.compile(r"\b(?:one|either|any|some) of (?:the following|these|[§, ]*$)|одно из")
_CLAUSE_END = re.compile(r";|\b(?:then|тогда)\b|, (?:and|where|but|while|и|где)\b|(?<=§) and (?:all|we|our)\b")
_DENIED = re.compile(
    r"(?:\b(?:(?:not (?:true|the case)|false|never the case) that|not have|unless|неверно,? что)|"
    r"(?:\b(?:not|never|no longer|without|no need to|не)|n't) (?:\w+ ){0,2}?(?:assum|suppos|requir|предпол|треб)\w+"
    r",?(?: that| что)?) $"
)
_DENIED_AFTER = re.compile(r" (?:does not hold|fails|is (?:false|violated|not (?:assumed|required|needed))|не выполн)")
# Not those that compare, or that deny only the next word.
_NEGATION = (
    r"(?:\b(?:not|no|none|never|neither|nor|cannot|не|ни)|n't)\b(?! (?:only|exceed|\w+ than|necessarily \w+,|"
    r"(?:be )?(?:convex|smooth|differentiable)|больше|меньше|превосходит|обязательно))(?![^()]*\))"
)
_NEGATED = re.compile(
    rf"{_NEGATION}|\b(?:non[- ]?|не|anti-?|skew[- ]|a)"
    r"(?=uniform|symmetric|independent|positive|random|stochastic|равномерн)"
)
# These reach over their whole clause, wherever they stand in it.
_WEAKENING = re.compile(
    r"\b(?:near|nearly|around|outside|except|locally|eventually|asymptotically|approximately|roughly|"
    r"typically|usually|"
    r"often|sometimes|neighbou?rhood|vicinity|subsequence|(?:on|under|given) (?:the|this|that|an?) (?:\w+ )?event|"
    r"high probability|probability (?:at least|greater|no less)|(?:after|once|during) the|"
    r"for (?:all )?(?:sufficiently )?large|(?:on|after|beyond|"
    r"within) which|resp(?=\.)|локально|окрестност\w+)\b"
)
_OPENS_WITH_IF = re.compile(r"\W*(?:if|when|если)\b")
_ILLUSTRATING = re.compile(
    r"\b(?:for (?:example|instance)|e\.g|typical\w*|in practice|(?:common|default|popular|textbook) \w+|например)\b"
)
_ILLUSTRATED = re.compile(r"(?:,? and §)* (?:in|for) (?:practice|(?:all |our |the )+experiments|the [\w -]+ case)\b")
_ASIDE = re.compile(r", (?:which|as)\b|\bwritten\b")
# A negation reaches no further than these.
_RESTATING = re.compile(r"[§:]|\b(?:i\.e|that is|namely|and|but|is given|such that)\b")
_ELSEWHERE = re.compile(
    r"(?<!as in the )(?<!as in )\b(?:(?:prior|previous|earlier|existing|other|classical|usual|traditional|most|"
    r"many) (?:\w+ )?"
    r"(?:works?|analys[ie]s|results?|authors|papers|proofs)|literature|experiments?)\b(?!.*\bwe (?:assume|suppose)\b|"
    r".*, we\b)"
)
# In "let T be the first step at which A", A describes T.
_DESCRIBING = re.compile(r"\blet ([ⓈⓍ]) (?:be|denote) the\b(?!.*\b(?:and|where|assume|suppose)\b)")
_CUE = re.compile(
    r"\b(?:assum(?:e|es|ed|ing)|suppos(?:e|es|ed|ing)|requires?|пусть|предполож\w+|допустим)\b(?:,? (?:that|что)\b)?"
)
# What comes before the cue, where it is the author who supposes, and does so in earnest.
_IN_EARNEST = re.compile(
    r"(?:^|[,;:(-]|\w\)|\d\.|[ⒻⒼⓈⓋⓍ]|\b(?:and|but|so|then|hence|thus|if|by|we|i|it|let us|let's|is|are|generality|"
    r"simplicity|contradiction|contrary|usual|follows|paper|section|step|hypothesis|induction|(?:our|this) \w+|"
    r"[а-я]+))\s*"
    r"(?:(?:will|shall|do|may|can|must|also|now|first|next|then|further\w*|moreover|again|still|only|just|here|"
    rf"henceforth|instead|merely|be|have|inductively|(?:need|have|continue|going) to|{HARMLESS_ADVERBS})\s+)*$"
)
# It is the opposite that holds, or either, or what is known to be false.
_NOT_SUPPOSED = re.compile(
    r"\b(?:unless(?! otherwise| \w+ (?:otherwise|differently))|whether|were(?! \w+ed\b)|would)\b[^,;]*$|"
    r"\b(?:instead of|rather than|вместо)\b(?![^,;]*\bwe\b)[^,;:§]*$"
)
# A rule after such an opening is for some steps, or for one variant of the method.
_ON_OCCASION = re.compile(
    r"\W*(?:(?:at|on|in|during|for) (?:the )?(?!each|every|all|any|subsequent|later)[a-z-]+ (?:steps|iterations|"
    r"rounds)|"
    r"every Ⓢ (?:\w+ )?(?:steps|iterations)|during (?!each|every|the|(?:local )?training|round|step|iteration|epoch|"
    r"a\b)|"
    r"in the (?!general)[a-z-]+ case,|after (?:an?|each|every) (?:(?:un)?successful|accepted|rejected|failed)|"
    r"(?:at|in|during|for|over) the (?:first|last|initial) (?:Ⓢ|few|phase|stage)|initially|ideally)"
)
# The rule is that of one branch.
_A_BRANCH = re.compile(
    r"(?<!unless )(?<!stated )(?<!specified )(?<!noted )\b(?:otherwise|else|иначе|в противном случае)\b|"
    r"\b(?:up)?on (?:heads|tails|success|failure|acceptance|rejection)\b|\b(?:each|every|any) time (?!steps?\b)[a-z]|"
    r"\bskip|(?:\bwith probability|\bw\.p\.|с вероятностью) Ⓢ"
)
_AMENDED = re.compile(
    r",? and (?:then (?:we )?[a-z]+|(?:we )?(?!(?:send|broadcast|store|return|output|call|denote|use)s?\b)[a-z]+) "
    r"(?:it|the result)\b"
)
_ADVERSATIVE = re.compile(
    r"\b(?:however|instead(?! of)|in place(?! of)|too (?:restrictive|strong)|однако|слишком)\b|"
    r"^\W*(?:this|it) is (?:meant|understood)\b"
)
_SPARES_ANOTHER = re.compile(r"(?:\b(?:not?|never)|n't) (?:\w+ )?(?:assum|requir|need|know)|\bunknown\b")
_SOLVED_ROUGHLY = re.compile(r"\b(?:inner solver|inexactly|(?:approximately|roughly) (?:solv|minimi)\w+|приближенно)\b")
_SEARCHED_FROM = re.compile(r",? (?:and|и) [^§.;]{0,60}\b(?:until|while|пока)\b")
_ON_CONDITION = re.compile(r" (?:if|when(?:ever)?|если|когда) §")
_SOME_MEMBERS = re.compile(
    r"\b(?:each|every|all) (?:(?!local|individual|single|of |the )[a-z-]+ (?:worker|client|node|agent|device)|"
    r"(?:worker|client|node|agent|device) Ⓢ (?:that|who|which)\b)"
)
_DENIED_CUE = re.compile(r"(?:\bnot|n't|\bnever) $")
_NAMES = re.compile(r"\b(?:set|define|write|denote|put)\b")
_OR = r",? (?:or|или|либо) (?!equivalently|in other words|more generally|rather|simply|что то же)"
_ALTERNATIVE_AFTER = re.compile(rf"(?:§|(?:§-)?[\w-]+(?: (?:convex|smooth)\b)?){_OR}")
_ALTERNATIVE_BEFORE = re.compile(rf"(?:§|convex|smooth|lipschitz){_OR}(?:that |if |else |§ is )?$")


def is_denied(reading: SentenceReading, offset: int) -> bool:
    """Of the formula there."""
    text = reading.passage.sentence.text
    return bool(_DENIED.search(text, 0, offset) or _DENIED_AFTER.match(text, offset + 1))


def is_negated(marked: str, start: int, end: int) -> bool:
    """Of the words in this stretch, or of the first by its prefix."""
    opening = marked.rfind(" ", 0, start) + 1
    return any(x.start() < end for x in _NEGATED.finditer(marked, opening))


def limit_on(stated: h.Hypothesis, reading: SentenceReading, start: int, end: int) -> Limit:
    """Of what that stretch of the sentence states."""
    text, marked = reading.passage.sentence.text, _marked_for_adjuncts(reading)
    opening, closing = clause_at(text, start)
    cue, is_rule = [*_CUE.finditer(text, 0, start)][-1:], isinstance(stated, h.Definition)
    # In "we do not assume A, and set B", the name is given in earnest.
    is_apart = text.startswith(";", opening) or (is_rule and bool(_NAMES.search(text, opening, start)))
    cue = [x for x in cue if x.start() >= opening or not is_apart or not _DENIED_CUE.search(text, 0, x.start())]
    if not all(_is_in_earnest(reading, x.start()) for x in cue) or (not is_rule and _is_one_of_several(text, start)):
        return Limit.WORDS
    if _ELSEWHERE.search(text, 0, start) and (not is_rule or is_about_parameters(stated)):
        return Limit.WORDS
    latest = max([opening, *(x.end() for x in (*cue, *_RESTATING.finditer(text, 0, start)))])
    if latest < start and is_negated(marked, latest + 1, start):
        return Limit.WORDS
    if _NOT_SUPPOSED.search(text, opening, start) or _is_for_some(stated, reading, start, end):
        return Limit.WORDS
    if is_about_parameters(stated) and _is_an_illustration(reading, opening, start, end):
        return Limit.WORDS
    if is_rule and is_about_parameters(stated) and _SEARCHED_FROM.match(text, end):
        return Limit.WORDS
    if isinstance(stated, h.Minimizer | h.Definition) and _SOLVED_ROUGHLY.search(text, 0, start):
        return Limit.WORDS
    if _is_timeless(stated):
        is_one_case = is_rule and reading.passage.part == "text" and _ON_CONDITION.match(text, end)
        return Limit.WORDS if is_one_case else Limit.NONE
    closing = next((x.start() for x in _ASIDE.finditer(text, end, closing)), closing)
    weakening = _WEAKENING.finditer(marked, end if is_rule else opening, closing)
    # The centre of a ball is no limit on what is said of that ball.
    if any(x[0] != "around" or not start < x.start() < end for x in weakening) or _describes_another(
        stated, reading, start
    ):
        return Limit.WORDS
    has_points = isinstance(stated, h.Property) or any(map(is_plain_point, found(t.Var, stated)))
    leading = [limit_from(marked[:start], x.end(), not has_points) for x in cue]
    # The opening of a sentence is about the method where a rule follows, and covers the conclusion too in a result.
    is_general = not is_rule and (has_points or bool(index_letters(stated.says or stated)))
    if is_general and reading.passage.part not in ("algorithm", "statement") and not _OPENS_WITH_IF.match(text):
        fronted = marked[: max([text.rfind(",", 0, start) + 1, *(x.start() for x in cue)])]
        leading.append(limit_from(fronted, 0, not has_points))
    if Limit.WORDS in leading:
        return Limit.WORDS
    return limit_from(marked, end, not has_points, "words" if end > start + 1 else "a formula")


def _is_for_some(stated: h.Hypothesis, reading: SentenceReading, start: int, end: int) -> bool:
    """Of what is said of every term of a sequence: it is meant only for some steps or members, or is then amended."""
    if not index_letters(stated.says or stated) or reading.passage.part not in ("text", "assumption"):
        return False
    is_rule, marked = isinstance(stated, h.Definition), _marked_for_adjuncts(reading)
    if not isinstance(stated, h.Property) and any(x <= start for x in _ends_of_worded_conditions(reading)):
        return True
    is_amended = _ON_OCCASION.match(marked, 0, start) or _AMENDED.match(marked, end) or _A_BRANCH.search(marked)
    members = _SOME_MEMBERS.search(marked, 0, start)
    # A rule for the sampled clients is as a rule also used for the others, as what they would have done.
    return bool(is_amended if is_rule else members) or bool(members and "Ⓢ" in members[0])


def _ends_of_worded_conditions(reading: SentenceReading) -> Iterator[int]:
    """Of "if" clauses with no relation and no function in them, of which nothing is read."""
    for start, end in reading.stance.conditions():
        parts = (x for spot, x in reading.spots.items() if start <= spot.offset < end)
        yield from [end] * (not any(x.links or x.functions for x in parts))


def _is_an_illustration(reading: SentenceReading, opening: int, start: int, end: int) -> bool:
    """Of a value or a bound. An example holds for what its own sentence concludes."""
    text = reading.passage.sentence.text
    is_worked = any(x.offset > start for x in reading.asserted) and not text.startswith(")", end)
    return not is_worked and bool(_ILLUSTRATING.search(text, opening, start) or _ILLUSTRATED.match(text, end))


def _describes_another(stated: h.Hypothesis, reading: SentenceReading, start: int) -> bool:
    described = _DESCRIBING.search(reading.marked[:start]) if isinstance(stated, h.Assumption) else None
    named = reading.at(described.start(1)).subjects if described and not is_about_parameters(stated) else []
    return bool(named) and all(not key[1] and key not in symbols(stated) for key in named)


def _is_timeless(stated: h.Hypothesis) -> bool:
    """It names one term or bounds a constant, which no place or time can limit."""
    if isinstance(stated, h.Definition):
        return isinstance(stated.target, t.Var) and not stated.target.index
    return is_about_parameters(stated) and not any(x.index for x in found(t.Var, stated))


def _is_in_earnest(reading: SentenceReading, cue: int) -> bool:
    sentence = reading.passage.sentence
    # A citation leaves no word, so a sentence that it opens begins in lower case.
    is_opening = not sentence.text[:cue].strip() and not sentence.starts_item
    is_cited = is_opening and sentence.span(cue, cue + 1).text.islower()
    return not is_cited and bool(_IN_EARNEST.search(reading.marked, max(cue - tuning.LEAD_IN, 0), cue))


@lru_cache(maxsize=4)
def _marked_for_adjuncts(reading: SentenceReading) -> str:
    """A probability of 1 is spelt out, and what follows "at" is a point unless it is a step."""
    letters = list(reading.marked)
    for spot, x in reading.spots.items():
        if x.value == t.ONE and reading.marked.endswith(("probability ", "w.p. ", "вероятностью "), 0, spot.offset):
            letters[spot.offset] = "1"
        elif reading.marked.endswith(" at ", 0, spot.offset):
            is_step = any(name in x.scope.vocabulary.usage.steps for name, _ in x.subjects)
            letters[spot.offset] = NUMBER if is_step or is_counter(x.value or t.ZERO) else POINT
    return "".join(letters)


def _is_one_of_several(text: str, at: int) -> bool:
    return bool(
        _ALTERNATIVE_AFTER.match(text, at) or _ALTERNATIVE_BEFORE.search(text, 0, at) or _ONE_OF.search(text, 0, at)
    )


def clause_at(text: str, offset: int) -> tuple[int, int]:
    ends = [0, *(x.start() for x in _CLAUSE_END.finditer(text)), len(text)]
    return max(x for x in ends if x <= offset), min((x for x in ends if x > offset), default=len(text))


def takes_back(following: SentenceReading) -> bool:
    """Of the sentence after a supposition: in words alone, it says that things are otherwise."""
    text = following.passage.sentence.text
    is_worded = not following.passage.sentence.starts_paragraph and not any(x.links for x in following.spots.values())
    return is_worded and bool(_ADVERSATIVE.search(text)) and not _SPARES_ANOTHER.search(text)


def limits_its_items(header: SentenceReading) -> bool:
    """As "with probability 1 − δ, the following hold:" does."""
    marked = _marked_for_adjuncts(header)
    starts = (0, *(x.end() for x in _CUE.finditer(marked)))
    is_limited = any(limit_from(marked, x, is_of_steps=True) is Limit.WORDS for x in starts) or bool(
        _WEAKENING.search(marked)
    )
    return bool(_ONE_OF.search(header.passage.sentence.text)) or (is_limited and marked.rstrip().endswith(":"))
