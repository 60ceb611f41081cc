"""What the text assumes, as a context file for the author to review."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plsgd_sym.argument import tuning
from plsgd_sym.argument.claims import Claim, Reading
from plsgd_sym.argument.prose.reach import topics
from plsgd_sym.notation.elisions import draw_of, elided, has_hidden_draw
from plsgd_sym.source.context import occurrences
from plsgd_sym.source.document import Begin, Formula
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_opaque
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import describe, directive
from plsgd_sym.terms.printer import latex, plain
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.walk import symbols
from plsgd_sym.theory.coordinates import orthonormal

_ANCHOR_LENGTHS = (24, 40, 70, 120, 200)
_HEADER = """\
# Hypotheses for {name}, read from its text by `plsgd init`.
# `plsgd check` takes every line as true, so compare each with the words quoted above it.
# Once they are complete, delete the line `draft`: from then on a counterexample under them is an error.
draft
"""


@dataclass(frozen=True)
class _Line:
    stated: Hypothesis
    # Empty at the top of the document, and None where no directive could say how far it reaches.
    anchor: str | None
    words: str

    @property
    def text(self) -> str:
        return f"{self.anchor}{_printable(self.words)}"


def context_file(reading: Reading, reread: Callable[[str], Reading]) -> str:
    """`reading` is without directives; `reread` reads the document with a context file of that text."""
    anchors = _Anchors(reading)
    in_force = list(_in_force(reading))
    words = _directives([stated for stated, _ in in_force])
    lines = list(dict.fromkeys(_Line(x, anchors.of(x, claims), words[x]) for x, claims in in_force))
    texts = list(dict.fromkeys(line.text for line in lines if line.anchor is not None))
    trial = reread("".join(f"{text}\n" for text in ("draft", *texts)))
    read_back = {
        (x.span.line, _unordered(x)) for x in trial.hypotheses if x.span and x.span.file.path.endswith(".plsgd")
    }
    numbers = {text: number for number, text in enumerate(texts, 2)}
    kept = {x.text: x for x in reversed(lines) if (numbers.get(x.text), _unordered(x.stated)) in read_back}
    # One directive may state several hypotheses.
    said = {stated for number, stated in read_back if texts[number - 2] in kept}
    rows = [_HEADER.format(name=_quoted(Path(reading.document.file.path).name))]
    for line in (kept[text] for text in texts if text in kept):
        rows += [f"# {_source(line.stated.span, reading)}", line.text]
    if others := [x for x in lines if x.anchor is None or _unordered(x.stated) not in said]:
        rows += ["", "# These hold only in parts of the text, or have no directive. They are read from the text."]
        rows += [f"# {_place(x.stated.span, reading)}: {_quoted(plain(describe(x.stated)))}" for x in others]
    return "\n".join(rows if lines else [*rows, "# No hypothesis was found."]) + "\n"


def _unordered(stated: Hypothesis) -> Hypothesis:
    """The order of its quantifiers says nothing."""
    return replace(stated, forall=tuple(sorted(stated.forall, key=repr)))


def _directives(hypotheses: Sequence[Hypothesis]) -> dict[Hypothesis, str]:
    """What a random map or a basis stands for is written by its name."""
    words = {x: directive(elided(x)) for x in hypotheses}
    for fn in (x for x in found(t.Fn, *hypotheses) if has_hidden_draw(x)):
        for stated in hypotheses:
            if isinstance(stated.says, t.Drawn) and stated.says.draw.name == draw_of(fn.name):
                kind = "an independent random map" if len(stated.says.draw.index) > 1 else "a random map"
                members = tuple(t.Var("ijl"[n % 3], t.Sort.NATURAL) for n in range(len(fn.index) - 1))
                words[stated] = f"let ${latex(t.Fn(fn.name, members, style=fn.style))}$ be {kind}"
    for stated in hypotheses:
        match stated.says:
            case t.Rel("=", t.Big(high=dimension, body=t.Mul(_, t.Var() as e))):
                parts = orthonormal(e.name, dimension)
                space = rf"\mathbb{{R}}^{{{latex(dimension)}}}"
                words |= dict.fromkeys(
                    parts * (stated in parts), f"let ${latex(e)}$ be the standard basis of ${space}$"
                )
    return words


def _in_force(reading: Reading) -> Iterator[tuple[Hypothesis, list[Claim]]]:
    """Each hypothesis that reaches beyond its sentence, with the claims that it is in force at."""
    reached: dict[tuple[Hypothesis, Span | None], list[Claim]] = {}
    for claim in (x for x in reading.claims if x.role == "claim"):
        for stated in (x for x in claim.context if x.guessed and not x.implicit and x not in claim.local):
            reached.setdefault((stated, stated.span), []).append(claim)
    files = list(dict.fromkeys(item.span.file.path for item in reading.document.items))
    order = sorted(reached, key=lambda key: (files.index(key[1].file.path), key[1].start) if key[1] else (-1, 0))
    yield from ((stated, reached[stated, span]) for stated, span in order)


class _Anchors:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._files = list({item.span.file.path: item.span.file for item in reading.document.items}.values())
        self._claims = [x for x in reading.claims if x.role == "claim" and x.readings and x.passage]

    def of(self, stated: Hypothesis, claims: Sequence[Claim]) -> str | None:
        """A directive holds to the end of its theorem's proof, or of the document. The text must say as much."""
        if is_opaque(stated):
            return None
        about = [x for x in self._claims if not topics(stated).isdisjoint(symbols(x.readings[0]))]
        if all(stated in x.context for x in about):
            units = {x.passage.unit for x in claims if x.passage}
            begin = next(iter(units)).begin if len(units) == 1 else None
            return self._in_block(begin) if begin and self._is_stated_in(stated, claims[0]) else ""
        first = claims[0].passage
        assert first
        if first.unit.begin and self._is_stated_in(stated, claims[0]):
            own = (x for x in about if x.passage and x.passage.unit is first.unit)
            return self._in_block(first.unit.begin) if all(stated in x.context for x in own) else None
        later = (x for x in about if x.passage and x.passage.number >= first.number)
        is_lasting = first.part == "text" and not first.unit.kind and all(stated in x.context for x in later)
        return self._before(claims[0].formula) if is_lasting else None

    @staticmethod
    def _is_stated_in(stated: Hypothesis, claim: Claim) -> bool:
        sentences = (x.sentence for x in claim.passage.unit.part("statement")) if claim.passage else ()
        spans = [x.span(0, len(x.text)) for x in sentences]
        at = stated.span
        return at is not None and any(x.file is at.file and x.start <= at.start <= x.end for x in spans)

    def _in_block(self, begin: Begin) -> str | None:
        if _is_plain_label(begin.label):
            return f"at {begin.label}: "
        first = self._reading.outline.units[begin.span].passages[0].sentence
        return self._at_words(first.span(len(first.text) - len(first.text.lstrip()), len(first.text)))

    def _before(self, formula: Formula) -> str | None:
        label = next(filter(_is_plain_label, formula.labels), "")
        return f"at {label}: " if label else self._at_words(formula.span)

    def _at_words(self, span: Span) -> str | None:
        """As few as stand nowhere else."""
        words = _printable(span.file.text[span.start : span.start + 2 * _ANCHOR_LENGTHS[-1]])
        words = words.partition('"')[0].partition(" #")[0]
        options = (words[:length].strip() for length in _ANCHOR_LENGTHS)
        return next((f'at "{x}": ' for x in options if x and len(occurrences(x, self._files)) == 1), None)


def _is_plain_label(label: str) -> bool:
    return bool(label) and not label[0].isdigit() and label.isprintable() and " " not in label and '"' not in label


def _place(span: Span | None, reading: Reading) -> str:
    if not span:
        return "the text"
    is_main = span.file.path == reading.document.file.path
    return f"line {span.line}" + ("" if is_main else f" of {_quoted(Path(span.file.path).name)}")


def _source(span: Span | None, reading: Reading) -> str:
    return f"{_place(span, reading)}: {_quoted(span.text)}" if span else "implied by the notation"


def _printable(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _quoted(text: str) -> str:
    words = _printable(text)
    return words if len(words) <= tuning.LONGEST_QUOTE else words[: tuning.LONGEST_QUOTE - 1] + "…"
