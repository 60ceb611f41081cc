"""The structure of an argument: which sentences state a result, which prove it, and what each cites."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.sentences import Sentence, in_sentences
from plsgd_sym.source.blocks import ASIDES, LASTING, kind_of_title
from plsgd_sym.source.document import Begin, Document, End, Formula, Heading
from plsgd_sym.terms.span import Span

Part = Literal["text", "statement", "proof", "assumption", "definition", "algorithm"]
_PARTS: dict[str, Part] = {"assumption": "assumption", "algorithm": "algorithm"}
_REFERENCE = re.compile(r"\(([^()]{1,200})\)(\s*(?:-+|to|through)\s*(?=\())?")
_NUMBERED = re.compile(r"\b([^\W\d]{5,})\.? ?(\d[\d.]*\d|\d)")
_ABBREVIATED = re.compile(r"\b([a-z]{2,6})\. ?(?=\d)")
_RUN = re.compile(r"(\d(?:[\d.]*\d)?)(?: ?(?:-+|to|through) ?(\d(?:[\d.]*\d)?))?")
_SEVERAL = re.compile(r"\b([a-z]{5,})s +(\d(?:[\d.]|(?:,? +and|,| ?-+| to| through) *\d)*)")
# A block that is only a word in bold.
_RUN_IN = re.compile(r"\s*([^\W\d]{4,})(?: (?:of|to|for) \w+)?(?: ?[a-z]?[\d.]*\d)?(?: ?\([^()]*\))? ?(?:[.:]|\s*$)")
SETTING = re.compile(r"(?<!convex )(?<!smooth )setting|set-?up|assumptions?|preliminar|notation|постановк")
_DIGRESSION = re.compile(
    r"(?:related|prior|previous|future) work|literature|motivation|experiment|numerical|simulation|empirical|"
    r"discussion|conclusions?$|обзор|эксперимент|заключение"
)
_NARRATIVE = re.compile(rf"introduction|contributions|введение|{_DIGRESSION.pattern}")
# The label of an item, such as (A1).
_HYPOTHESIS = re.compile(r"[\s*+-]*\(?([ah]\.?\d)(\)?[.:]|\)| \([\w -]+\)[.:])? ")
_CITES_A_LABEL = re.compile(r"\b(?:by|under|from|using|combining) \(?[ah]\.?\d\b")
_DRAWS_FROM_IT = re.compile(
    r"\b(?:gives|yields|implies|consequence|it follows|(?:under|by|from) (?:this|the|these) (?:assum|cond|hyp))"
)
_GOES_ON_ASSUMING = re.compile(
    r"\b(?:assum|suppos|moreover|further|also|in addition|there (?:is|are|exists?)|such that|that is|i\.e|namely|"
    r"предпол|кроме того|существу|то есть)|^\W*(?:for (?:all|every|each|any)|§\W*$)"
)


@dataclass(eq=False)
class Unit:
    """A result with its proof, or the running text of a section."""

    section: int
    kind: str = ""
    begin: Begin | None = None
    # The unit in whose proof it stands, and the result before it.
    parent: Unit | None = None
    previous: Unit | None = None
    passages: list[Passage] = field(default_factory=list)

    @property
    def is_result(self) -> bool:
        return bool(self.kind) and self.kind not in ASIDES

    def part(self, part: Part) -> list[Passage]:
        return [passage for passage in self.passages if passage.part == part]


@dataclass(eq=False)
class Passage:
    """A sentence where it stands."""

    number: int
    sentence: Sentence
    unit: Unit
    part: Part
    section: int
    heading: str
    # The innermost block, and the labels that the sentence refers to.
    block: Begin | None
    cites: tuple[str, ...] = ()
    # The `begin` and `skip` directives that it stands under.
    regions: frozenset[Span] = frozenset()
    # The label of the hypothesis that it is part of, such as "a1".
    item: str = ""
    # Its section, and those of which that is a subsection.
    sections: tuple[int, ...] = ()
    # If it is running text that tells of methods or experiments: the section that does so.
    narrative: int | None = None

    @property
    def is_digression(self) -> bool:
        """Unlike an introduction, it does not pose the problem."""
        return self.narrative is not None and bool(_DIGRESSION.search(self.heading)) and "introd" not in self.heading


class Outline:
    def __init__(self, document: Document) -> None:
        self.passages: list[Passage] = []
        self.of_formula: dict[int, Passage] = {}
        # By label, and by a name such as "lemma 2", in lower case.
        self.blocks: dict[str, Begin] = {}
        self.units: dict[Span, Unit] = {}
        self._section, self._heading = 0, ""
        # The open section of each level.
        self._levels = {-2: 0}
        # Of those, the ones whose titles say whether they tell a story or set the scene.
        self._is_narrative: dict[int, bool] = {}
        self._assumptions = 0
        self._running: tuple[Unit, Part, Begin | None] = (Unit(0), "text", None)
        self._text = self._running[0]
        self._open: list[tuple[Unit, Part, Begin | None]] = []
        self._latest: Unit | None = None
        self._is_run_in, self._item = False, ""
        self._resumed: tuple[Unit, Part, Begin | None] | None = None
        for item in in_sentences(document.items):
            self._meet(item)
        labels = {x.lower() for item in document.items if isinstance(item, Formula) for x in item.labels}
        for passage in self.passages:
            passage.cites = self._cited(passage.sentence.text, labels)

    def _meet(self, item: Sentence | Begin | End | Heading) -> None:
        match item:
            case Sentence():
                if item.starts_paragraph and not self._open:
                    self._follow_run_in(item)
                if not self._open and self._cites_its_own_block(item):
                    self._running = self._resumed or (self._text, "text", None)
                self._follow_label(item)
                unit, part, block = self._open[-1] if self._open else self._running
                part = "assumption" if self._item and part == "text" else part
                passage = Passage(len(self.passages), item, unit, part, self._section, self._heading, block)
                passage.item, passage.sections = self._item, tuple(self._levels.values())
                passage.narrative = self._narrative() if part == "text" else None
                self.passages.append(passage)
                unit.passages.append(passage)
                self.of_formula |= {id(spot.formula): passage for spot in item.spots}
            case Begin():
                self._open.append(self._opened(item))
            case End():
                del self._open[-1:]
                if item.kind == "proof" and not self._open:
                    self._running = self._text, "text", None
            case Heading() if kind_of_title(item.title) == "proof" and (proved := self._named_in(item.title)):
                self._running, self._is_run_in = (proved, "proof", None), False
            case Heading() if item.level < 4 or self._running[1] != "proof":
                self._section, self._heading = self._section + 1, item.title.lower()
                self._levels = {n: x for n, x in self._levels.items() if n < item.level} | {item.level: self._section}
                if SETTING.search(self._heading) or _NARRATIVE.search(self._heading):
                    self._is_narrative[self._section] = not SETTING.search(self._heading)
                self._text = Unit(self._section)
                self._running = self._text, "text", None

    def _follow_label(self, sentence: Sentence) -> None:
        """An assumption that only a label or a word opens ends with its paragraph, or where that draws a conclusion."""
        label = _HYPOTHESIS.match(sentence.text)
        if label and (label[2] or sentence.starts_item):
            self._item = label[1]
        elif sentence.starts_paragraph:
            self._item = ""
        elif not self._open and self._leaves_its_assumption(sentence):
            self._item = ""
            self._running = (
                self._resumed or (self._text, "text", None) if self._running[1] == "assumption" else self._running
            )

    def _leaves_its_assumption(self, sentence: Sentence) -> bool:
        own = takewhile(
            lambda x: x.part == "assumption" and x.item == self._item, reversed(self.passages[-tuning.OPTIONS :])
        )
        goes_on = _GOES_ON_ASSUMING.search(sentence.text) and not _DRAWS_FROM_IT.search(sentence.text)
        is_displayed = any(x.stands_alone for x in sentence.spots) and not goes_on
        return (is_displayed or bool(_CITES_A_LABEL.search(sentence.text))) and any(x.sentence.spots for x in own)

    def _narrative(self) -> int | None:
        titled = [x for x in self._levels.values() if x in self._is_narrative]
        return titled[-1] if titled and self._is_narrative[titled[-1]] else None

    def _opened(self, begin: Begin) -> tuple[Unit, Part, Begin | None]:
        around, part, _ = self._open[-1] if self._open else self._running
        titled = [" ".join(found) for found in _NUMBERED.findall(begin.title[:30])[:1]]
        # Where nothing says how they are numbered, assumptions count from 1.
        self._assumptions += begin.kind == "assumption"
        number = begin.number or (str(self._assumptions) if begin.kind == "assumption" and not titled else "")
        for name in (begin.label, *titled, number and f"{begin.kind} {number}"):
            if name and begin.kind != "proof":
                self.blocks.setdefault(name.lower(), begin)
        if begin.kind in LASTING:
            return around if self._open else self._text, _PARTS.get(begin.kind, "definition"), begin
        if begin.kind == "proof":
            proved = begin.proves and self.units.get(begin.proves)
            unit = proved or self._named_in(begin.title, or_latest=False) or (around if around.kind else None)
            # With no result to prove, it proves what the running text has said.
            return unit or self._text, "proof", begin
        parent = around if self._open and part == "proof" else None
        unit = self.units[begin.span] = Unit(self._section, begin.kind, begin, parent, self._latest)
        self._latest = unit if unit.is_result else self._latest
        return unit, "statement" if unit.is_result else "text", begin

    def _named_in(self, title: str, or_latest: bool = True) -> Unit | None:
        blocks = (self.blocks[name] for name in self._cited(title.lower(), set()))
        named = next((self.units[block.span] for block in blocks if block.span in self.units), None)
        is_waiting = or_latest and self._latest is not None and not self._latest.part("proof")
        return named or (self._latest if is_waiting else None)

    def _follow_run_in(self, sentence: Sentence) -> None:
        found = _RUN_IN.match(sentence.text)
        if found and (kind := kind_of_title(found[1])) == "proof" and (unit := self._named_in(found[0])):
            self._running, self._is_run_in = (unit, "proof", None), True
        elif found and kind and kind != "proof":
            # A lemma within a proof that a heading opened is followed by more of that proof.
            self._resumed = self._running if self._running[1] == "proof" and not self._is_run_in else None
            self._running = self._opened(Begin(kind, sentence.span(*found.span()), found[0].strip(" .:")))
        elif self._running[2] and self._has_concluded():
            self._running = self._resumed or (self._text, "text", None)
        elif self._running[1] == "proof" and self._is_run_in and self._has_left_the_argument():
            self._running = self._text, "text", None

    def _cites_its_own_block(self, sentence: Sentence) -> bool:
        """A block that only a word opens is over where it is used."""
        block = self._running[2]
        if not block or not self.passages or self.passages[-1].block is not block or sentence.starts_paragraph:
            return False
        return any(self.blocks.get(" ".join(name)) is block for name in _NUMBERED.findall(sentence.text))

    def _has_concluded(self) -> bool:
        """A statement that only a word opens ends with a display, or with a paragraph that draws a conclusion."""
        last = self.passages[-1].sentence
        return any(spot.stands_alone for spot in last.spots) or bool(last.spots and re.search(r"then|if\b", last.text))

    def _has_left_the_argument(self) -> bool:
        """A proof that only a word opens ends after a long paragraph with no formula."""
        length = 0
        for sentence in (passage.sentence for passage in reversed(self.passages)):
            length += len(sentence.text)
            if sentence.spots or sentence.starts_paragraph:
                return not sentence.spots and length > tuning.DIGRESSION
        return False

    def _cited(self, text: str, labels: set[str]) -> tuple[str, ...]:
        found: list[str] = []
        is_range = False
        for reference in _REFERENCE.finditer(text):
            # A label may have commas of its own.
            whole = (reference[1], reference[1].replace(", ", ","))
            named = [x for x in (*whole, *map(str.strip, reference[1].split(","))) if x in labels or x in self.blocks]
            if is_range and named and found and {named[0], found[-1]} <= self.blocks.keys():
                order = list(self.blocks)
                found += order[order.index(found[-1]) : order.index(named[0])][:20]
            found, is_range = found + named, bool(reference[2])
        text = _ABBREVIATED.sub(self._spelt_out, text)
        numbered = [*(" ".join(name) for name in _NUMBERED.findall(text)), *self._several(text)]
        return tuple(dict.fromkeys([*found, *(name for name in numbered if name in self.blocks)]))

    def _spelt_out(self, short: re.Match[str]) -> str:
        """As "asm." is, if only one kind of block has those letters in that order."""
        letters, plural = (short[1][:-1], "s") if short[1].endswith("s") and len(short[1]) > 3 else (short[1], "")
        kinds = {x.kind for x in self.blocks.values() if re.match(".*".join(letters), x.kind)}
        return f"{kinds.pop()}{plural} " if len(kinds) == 1 else short[0]

    def _several(self, text: str) -> Iterator[str]:
        """The names in "Assumptions 1, 2 and 4-6"."""
        for kind, numbers in _SEVERAL.findall(text):
            own = [name for name in self.blocks if name.startswith(f"{kind} ")]
            for first, last in _RUN.findall(numbers):
                ends = [own.index(name) for x in (first, last) if (name := f"{kind} {x}") in own]
                yield from own[ends[0] : ends[-1] + 1] if ends else ()
