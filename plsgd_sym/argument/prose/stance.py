"""Whether a sentence asserts a formula, supposes it, or only speaks of it.

Structure decides first: a block of assumptions supposes, and a result concludes. Cue words mark the clauses within a
sentence. Where they are missing or in another language, a formula is a claim, and what uses it is conditional on it.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from plsgd_sym.argument.prose.outline import Passage
from plsgd_sym.argument.prose.sentences import FORMULA, Spot


class Mood(Enum):
    # With no cue, and after "hence" or "we get".
    STATED = auto()
    CLAIMED = auto()
    # "Since A": a claim that is given as a reason.
    RECALLED = auto()
    # "We will show A": a claim whose proof is still to come.
    ANNOUNCED = auto()
    # "Assume A", "let A".
    SUPPOSED = auto()
    # "If A".
    CONDITION = auto()
    # "Choosing A", "where A" and "for A" suppose only a name, a value or a range.
    CHOSEN = auto()
    GLOSSED = auto()
    RANGE = auto()
    # "To guarantee A", "until A".
    GOAL = auto()
    # "We call f smooth if A".
    TERMINOLOGY = auto()


_CUES = {
    "neutral": r"tak(?:e|ing) (?:\w+ ){0,2}(?:expectations?|sums?|squares?|roots?|limits?|norms?|logarithms?|average)|"
    r"(?:if|when)(?= \()|if and only if|(?:as|even) if|(?:if|when) (?:we|you|one)\b(?! (?:assume|suppose))|"
    r"let us(?! (?:assume|suppose|define|denote))|"
    r"let's(?! (?:assume|suppose|define|denote))|with respect to|for (?:example|instance|simplicity|the)|"
    r"by (?:the )?(?:assumptions?|definition)|"
    r"(?:with|for) (?:this|that) choice(?: of \w+)?(?=,)|(?:step|level|sub|"
    r"data) ?set|(?:the|a|convex|feasible) set|(?<=in )(?:the|this|our) setting(?! §)",
    "announced": r"(?:we|to|will|shall|now|us)(?: (?:first|next|then|also|finally))? (?:show|prove|claim|"
    r"establish)|докажем|покажем",
    "goal": r"(?:want|wish|need|like(?= to)|aim|goal|suffices|(?<!small )(?<!large )enough|remains)\b|"
    r"to (?:guarantee|ensure|achieve)|"
    r"(?:^\s*|order )to (?:get|obtain|find|have|make|reach)|until|bis(?= §)|jusqu\w*|(?<!, )while(?= §)|"
    r"tests?|checks?|accepts|requir\w+|чтобы|хотим|"
    r"достаточно(?! больш| мал)|пока",
    "terminology": r"(?:is|are) (?:called|said|one (?:with|such that))|we (?:say|call(?! § the\b(?!.*\b(?:if|"
    r"when)\b)))|"
    r"называется|называют|будем говорить|говорят",
    "under": r"under the (?:assumption|condition)s? that",
    "naming": r"defined(?! (?:by|as|via|through)\W+§)|^\s*(?:compute|put)|denoting|defining",
    "supposed": r"assum(?:e|ed|es)|suppose|let|define[sd]?|denotes?|"
    r"^\s*throughout(?=[^§]{0,40}§)(?! (?:the|this|our) (?:proof|argument))|we (?:set|put|call)|(?<=by § )we mean|"
    r"(?:method|algorithm|it|and|then) (?:then )?"
    r"(?:sets|computes|updates)|"
    r"^\s*(?:update|set)|^\W*input\b|input(?=:)|initiali[sz]e\b|пусть|"
    r"предполож(?!ени\w+\b(?!,? что|:))\w+|допустим|положим|обознач\w+|"
    r"определ(?:им|яется)|введем|soit|supposons|sei|seien|sea|sia|设|假设",
    "condition": r"if|unless|when(?:ever)?|provided|as long as|assuming|supposing|in the case|case (?:\d\w?|[ivx]{1,3}|"
    r"[a-d])\b|если|когда|"
    r"при условии|в случае|случай \w{1,3}\b",
    "recalling": r"(?:together|along|combined|combining(?: \w+)?) with",
    "rewriting": r"(?:can|may) (?:re)?write(?=\s+§)",
    "chosen": r"choos\w+|chose|choice|pick\w*|tak(?:e|ing)|set(?:ting)?|put(?:ting)?|letting|fix\w*(?![\w-]| point)|"
    r"given|consider\w*|"
    r"substitut\w+|speciali[sz]\w+|plug\w*|select\w*|^\s*(?:from now on|henceforth|in what follows|in the sequel)|"
    r"us(?:e|ing)(?= (?:a |the )?(?:\w+ )?(?:step|learning))|"
    r"writ(?:e|ing)|introduc\w+|выб[еи]р\w+|возьм\w+|взяв|подстав\w+|рассмотрим|"
    r"зафиксируем|полагая",
    "glossed": r"where|here|in which|где|здесь|wobei|ou(?= §)|其中",
    "inferring": r"for which(?= \S+ (?:reads|becomes|gives|yields))",
    "range": r"for|with|at|(?:step[- ]?size|learning rate)s?(?= §)|для|при|с шагом",
    "consequence": r", so that",
    "such": r"such that|so that|(?<=small enough )that|(?<=large enough )that|s\.t\.|so as to|так(?:ой|ая|ое|ие|им|"
    r"ого)?,? что(?:бы)?",
    "satisfying": r"satisf\w+|obey\w*|holds?|i\.e\.|that is|meaning|namely|as follows|удовлетвор\w+|выполн\w+|"
    r"то есть|т\.е\.",
    "inferred": r"then|hence|thus|therefore|consequently|(?:which|this|that) (?:implies|gives|yields|shows|means)|"
    r"(?:which|this|that) (?:already|also|in turn|\w+ly) (?:implies|gives|yields|shows|means|guarantees|ensures)|"
    r"it follows|тогда|то|следовательно|поэтому|значит|откуда|отсюда|alors|donc|dann",
    "claimed": r"to (?:get|obtain|find|see|conclude|deduce|arrive)|"
    r"so|(?:we|one|you)(?: \w+)? (?:have|has|gets?|obtains?|see|finds?|arrive|conclude|deduce|know)|gives?|"
    r"yields?|impl\w+|leads?|shows?|becomes?|note|notice|observe|guarantees|получ\w+|имеем|заметим|дает|верно",
    "recalled": r"since|because|using|used?|uses|recall\w*|due to|follows?|fact|thanks to|^\s*by|, by|так как|"
    r"поскольку|"
    r"использ\w+|в силу|учит\w+",
    "verb": r"is|are|be|has|have|являет\w+",
    "and": r"and|и",
}
_EVENT = re.compile(
    "|".join(rf"(?P<{name}>(?:(?<!\w)|(?=,))(?:{words})(?!\w))" for name, words in _CUES.items())
    + rf"|(?P<clause>;|,(?= (?:the|we|it|there|one)\b))|(?P<comma>,)|(?P<stop>\.(?=\s*{FORMULA}))|"
    r"(?P<opening>\()|(?P<closing>\))|"
    rf"(?P<formula>{FORMULA})"
)
_CLAUSES = {"condition": Mood.CONDITION, "chosen": Mood.CHOSEN, "glossed": Mood.GLOSSED, "range": Mood.RANGE}
_OBSERVES = re.compile(r"(?:note|notice|observe|заметим)\b")
_MAIN = {"announced": Mood.ANNOUNCED, "goal": Mood.GOAL, "claimed": Mood.CLAIMED, "rewriting": Mood.CLAIMED}
_MAIN |= dict.fromkeys(("recalled", "recalling"), Mood.RECALLED)
_ASSERTED = (Mood.STATED, Mood.CLAIMED, Mood.RECALLED, Mood.ANNOUNCED)
_HEDGE = re.compile(
    r"\b(?:(?P<existence>for some|there (?:exists?|is|are) (?:an? |some )?(?:\w+ ){0,2}§|at least one|"
    r"существует|найдется|для некотор\w+)|(?P<size>sufficiently|(?:large|small) enough|eventually|"
    r"for (?:all )?(?:large|small)|достаточно (?:больш|мал)\w+)|(?P<chance>with (?:high )?probability|с вероятностью)|"
    r"(?P<approximation>approximately|roughly|heuristic\w*|up to (?:a )?constant)|"
    r"(?P<denial>not (?:true|hold|imply|have|the case)|cannot|false|fails?|contradiction|mistake|wrong\w*|incorrect\w*|"
    r"whether(?! or not)|неверно)|"
    r"(?P<equivalence>if and only if|iff|(?:precisely|exactly) (?:for|when|if)|тогда и только)|(?P<contrast>instead|"
    r"whereas|unlike)|"
    r"(?P<solution>solves|characteristic equation|(?:derivative|gradient) (?:equal )?to zero|"
    r"balanc\w+ the|condition (?:is|reads)(?= §)|solv(?:e|ing) for|(?:solutions?|roots?) (?:of|"
    r"to)|уравнением|из уравнения)|"
    r"(?P<alternative>either(?! (?:case|way))|^\W*or|либо))(?!\w)"
)
_HEDGES = {
    "existence": "its sentence says only that something exists",
    "size": "its sentence limits it to large or small values",
    "chance": "its sentence gives it a probability",
    "approximation": "its sentence calls it approximate",
    "denial": "its sentence may deny it",
    "equivalence": "its sentence states an equivalence",
    "alternative": "its sentence gives it as one of several cases",
    "solution": "its sentence gives it as an equation to solve",
    "contrast": "its sentence speaks of another setting",
}
_REASON = re.compile(r"[:;]|\b(?:so|hence|thus|therefore|since|because|we (?:have|get|obtain))\b")
_OPENS_LIST = re.compile(r"(?:following|conditions|assumptions|holds?|следующ\w+)[\w ]{0,30}:")
_NAMES_ASSUMPTIONS = re.compile(
    r"\b(?:following|these|two|three|four|следующ\w+) (?:\w+ ){0,2}(?:assumptions|hypotheses|"
    r"предположени\w+)[^§,]*[:.]\s*$"
)
# Inline, between a comma and a last item.
_LISTED = re.compile(r", §(?: for (?:all|every|each|any) §)?,? (?:§,? )*(?:and|и)\b")
_POINTS_AHEAD = re.compile(r"following|as follows|below|следующ")
# "f is smooth if A" defines a word, where nothing is concluded after it.
_NAMING = re.compile(r"\b(?:is|are)\b[^,;]*[a-z] (?:if|iff|when(?:ever)?)\b(?!.*\bthen\b)")


_DEFINING = re.compile(r"[^\s,][\s,]+(?:if|iff|when(?:ever)?|если)\b(?!.*\b(?:then|то)\b)")


class Form(Enum):
    """What a formula is like."""

    # It has no relation sign.
    TERM = auto()
    # It names something, or is about parameters or a membership.
    SIMPLE = auto()
    RELATION = auto()


@dataclass(frozen=True)
class _State:
    main: Mood
    clause: Mood | None = None
    # The clause has not yet said what it supposes, so a display can be that.
    is_waiting: bool = False
    is_after_comma: bool = False
    # After "such that", a clause supposes any relation.
    is_strong: bool = False
    # The cue that supposes: a participle only names, and "under" leads up to a main clause.
    cue: str = ""
    # Where the clause began.
    start: int = 0


class Stance:
    """Of one sentence."""

    def __init__(self, passage: Passage, forms: Mapping[int, Form], continues_list: bool) -> None:
        """`forms` are by offset. `continues_list`: it is an item of a list that "assume" introduced."""
        self.text, self._forms, self._is_in_text = passage.sentence.text, forms, passage.part == "text"
        self._is_fixed = passage.part in ("assumption", "algorithm", "definition") or continues_list
        naming = _DEFINING if passage.part == "definition" else _NAMING
        is_naming = passage.part in ("definition", "text") and bool(naming.search(self.text))
        is_naming &= passage.part == "definition" or any(form is Form.RELATION for form in forms.values())
        opening = Mood.TERMINOLOGY if is_naming else Mood.SUPPOSED if self._is_fixed else Mood.STATED
        self._offsets, self._states = [0], [_State(opening, is_waiting=self._is_fixed)]
        self._last = max((offset for offset, form in forms.items() if form is not Form.TERM), default=-1)
        interrupted: list[tuple[int, _State]] = []
        for event in _EVENT.finditer(self.text):
            state = self._after(self._states[-1], event.lastgroup or "", event.start())
            if event.lastgroup == "opening":
                interrupted.append((event.start(), state))
            elif event.lastgroup == "closing" and interrupted:
                # A remark leaves the sentence as it was, unless it opens a condition.
                start, before = interrupted.pop()
                state = state if FORMULA in self.text[start : event.start()] and state.clause else before
            self._states.append(state)
            self._offsets.append(event.end())

    def _after(self, state: _State, event: str, at: int) -> _State:
        is_cue = event in ("supposed", "naming", "under")
        if event == "terminology" or (state.main is Mood.TERMINOLOGY and (is_cue or event in ("condition", "claimed"))):
            return _State(Mood.TERMINOLOGY)
        if is_cue and state.main is Mood.RECALLED and self.text.startswith("assumed", at):
            # "Since f is assumed to be smooth" recalls that.
            return state
        if is_cue:
            # In "let x be defined so that A", the first cue still governs.
            cue = state.cue if event == "naming" and state.main is Mood.SUPPOSED and not state.is_after_comma else event
            return _State(Mood.SUPPOSED, is_waiting=True, cue=cue, start=at)
        if event in _CLAUSES:
            if event == "range" and state.clause and not state.is_after_comma:
                return state
            return _State(state.main, _CLAUSES[event], state.is_waiting or event != "range", cue=state.cue, start=at)
        if event == "consequence":
            return replace(state, is_after_comma=True) if self._is_fixed else _State(Mood.CLAIMED)
        if event in ("inferred", "inferring") or (
            event in _MAIN and not self._is_fixed and not self._is_supposing(state, event, at)
        ):
            return _State(_MAIN.get(event, Mood.CLAIMED))
        is_supposing = state.clause is Mood.CONDITION or state.main is Mood.SUPPOSED
        match event:
            case "satisfying" if state.cue == "under" and state.is_after_comma and not self._is_fixed:
                return _State(Mood.CLAIMED)
            case "such" if is_supposing or state.clause:
                clause = None if state.main is Mood.SUPPOSED else state.clause
                return replace(state, clause=clause, is_waiting=True, is_after_comma=False, is_strong=True)
            case "satisfying" if state.clause and self._says_what_is_satisfied(state, at):
                return self._after(state, "such", at)
            case "satisfying" if is_supposing:
                clause = state.clause if state.clause is Mood.CONDITION else None
                is_open = not (clause and state.is_after_comma) or self.text.startswith(("i.e", "that is"), at)
                return replace(state, clause=clause, is_waiting=is_open, is_after_comma=not is_open)
            case "satisfying":
                return _State(state.main)
            case "clause" if not self._is_fixed and not (state.main is Mood.SUPPOSED and state.is_waiting):
                return _State(Mood.CLAIMED if state.main is Mood.SUPPOSED else state.main)
            case "stop" if not self._is_fixed and not _POINTS_AHEAD.search(self.text, state.start, at):
                return _State(Mood.STATED) if self._has_supposed(state, at) else state
            case "comma" | "clause" if state.clause is Mood.RANGE and state.main is Mood.SUPPOSED and state.is_waiting:
                return replace(state, clause=None)
            case "comma" | "clause":
                return replace(state, is_after_comma=True)
            case "and" if state.is_after_comma and self._has_trailing_range(state, at):
                return _State(state.main)
            case "and":
                return replace(state, is_after_comma=False, is_waiting=is_supposing or bool(state.clause))
            case "verb" if not self._is_fixed and not re.match(
                r"\w+ (?:\w+ ){0,4}?(?:by|as|via)\b|\w+ §", self.text[at:]
            ):
                return replace(state, is_waiting=False)
            case "formula" if self._forms.get(at) is not Form.TERM and state.clause is not Mood.RANGE:
                is_listed = state.main is Mood.SUPPOSED and bool(_OPENS_LIST.search(self.text, state.start, at))
                return replace(state, is_waiting=self._is_fixed or is_listed)
        return state

    def _has_trailing_range(self, state: _State, at: int) -> bool:
        """In "A for each k, and B", B is claimed as A is."""
        is_a_range = state.clause is Mood.RANGE and bool(FOR_ALL.match(self.text, state.start))
        follows_a_claim = self._forms.get(self.text.rfind(FORMULA, 0, state.start), Form.TERM) is not Form.TERM
        is_single = self.text.count(FORMULA, state.start, at) == 1 and not FOR_ALL.match(self.text, at)
        return is_a_range and follows_a_claim and is_single and is_asserted(state.main)

    def _says_what_is_satisfied(self, state: _State, at: int) -> bool:
        """As "with q satisfying A" does, and "where q satisfies A"."""
        is_glossed = (
            state.clause is Mood.GLOSSED and self._is_in_text and self.text[state.start : at].count(FORMULA) == 1
        )
        is_of_a_number = is_glossed and self._forms.get(self.text.find(FORMULA, at)) is Form.SIMPLE
        return self.text.startswith("satisf" if is_of_a_number else "satisfying", at)

    def _has_supposed(self, state: _State, at: int) -> bool:
        """Then a display after the full stop is not what the sentence supposes."""
        is_open = state.main is Mood.SUPPOSED or state.clause is not None
        has_said = any(x < at and form is not Form.TERM for x, form in self._forms.items())
        return is_open and (has_said or state.clause is Mood.GLOSSED)

    def _is_supposing(self, state: _State, event: str, at: int) -> bool:
        """As in "assume that we have A"."""
        is_first = state.is_waiting and not any(
            state.start < x < at and form is not Form.TERM and state.clause is None for x, form in self._forms.items()
        )
        is_supposed = event == "claimed" and state.main is Mood.SUPPOSED and not _OBSERVES.match(self.text, at)
        return is_first and is_supposed

    def _at(self, offset: int) -> _State:
        return self._states[bisect_right(self._offsets, offset) - 1]

    def of_words(self, offset: int) -> Mood:
        state = self._at(offset)
        is_supposed = state.main in (Mood.SUPPOSED, Mood.TERMINOLOGY) and state.clause is not Mood.CONDITION
        return state.main if is_supposed or not state.clause else state.clause

    def of(self, spot: Spot) -> Mood:
        state, is_simple = self._at(spot.offset), self._forms[spot.offset] is Form.SIMPLE
        is_conclusion = state.is_after_comma and (not is_simple or spot.offset == self._last)
        is_conclusion &= bool(state.clause) or not _LISTED.match(self.text, max(spot.offset - 2, 0))
        if state.clause:
            fits = is_simple or state.is_strong or state.clause is Mood.CONDITION
            is_near = state.is_waiting or not spot.stands_alone
            is_listed = is_simple and state.clause in (Mood.GLOSSED, Mood.CHOSEN) and not spot.stands_alone
            if fits and is_near and (not is_conclusion or is_listed):
                return state.main if state.main in (Mood.GOAL, Mood.TERMINOLOGY) and not is_simple else state.clause
        if state.main is not Mood.SUPPOSED or self._is_fixed:
            return state.main
        if state.cue == "naming" and not is_simple and not state.is_strong:
            return Mood.STATED
        is_said = state.is_waiting if spot.stands_alone else state.is_waiting or is_simple or not is_conclusion
        return Mood.SUPPOSED if is_said and state.clause is not Mood.CONDITION else Mood.CLAIMED

    def is_put_outright(self, spot: Spot) -> bool:
        """After "assume", "if" or "such that", and not merely after "choice", "with" or "where"."""
        return self._at(spot.offset).is_strong or self.of(spot) not in (Mood.CHOSEN, Mood.RANGE, Mood.GLOSSED)

    def follows_with(self, spot: Spot) -> bool:
        state = self._at(spot.offset)
        return state.clause is Mood.RANGE and self.text.startswith("with", state.start)

    def is_universal(self, spot: Spot) -> bool:
        """It follows "for all"."""
        state = self._at(spot.offset)
        return state.clause is Mood.RANGE and bool(FOR_ALL.match(self.text, state.start))

    @property
    def has_for_all(self) -> bool:
        return bool(FOR_ALL.search(self.text))

    @property
    def opens_list(self) -> bool:
        is_opened = self.text.rstrip().endswith(":") or bool(_OPENS_LIST.search(self.text)) or "following" in self.text
        is_named = self._is_in_text and bool(_NAMES_ASSUMPTIONS.search(self.text))
        return is_named or (self._states[-1].main is Mood.SUPPOSED and is_opened)

    def conditions(self) -> list[tuple[int, int]]:
        """Where its "if" clauses start and end."""
        ends = {x.start: end for x, end in zip(self._states, [*self._offsets[1:], len(self.text)], strict=True)
                if x.clause is Mood.CONDITION and not x.is_after_comma}  # fmt: skip
        return list(ends.items())

    def hedge(self, spot: Spot) -> str:
        """Why the formula may not be asserted as it stands."""
        if self.text.rstrip().endswith("?"):
            return "its sentence is a question"
        stop = re.compile(r"[^;§]{0,40}").match(self.text, spot.offset + 1)
        for found in _HEDGE.finditer(self.text, 0, stop.end() if stop else spot.offset):
            kind = found.lastgroup or ""
            if kind not in _HEDGE_ENDS or not _HEDGE_ENDS[kind].search(self.text, found.end(), spot.offset):
                return _HEDGES[kind]
        return ""


FOR_ALL = re.compile(r"(?:for|and(?= all §)) (?:all|every|each|any|arbitrary)\b|(?:для|при) (?:всех|люб\w+|кажд\w+)")


def is_asserted(mood: Mood) -> bool:
    return mood in _ASSERTED


# A denial is over once its reason begins, and a chance once something is inferred from it. What is supposed to exist is
# at hand in the conclusion.
_HEDGE_ENDS = {
    "denial": _REASON,
    "contrast": _REASON,
    "chance": re.compile(r"\b(?:so|hence|whence|thus|therefore|поэтому|следовательно)\b(?! that)"),
    "existence": re.compile(r"\b(?:then|тогда)\b"),
    "size": re.compile(r"§.*\b(?:since|because)\b"),
}
