"""From a result to the text of its script."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import PurePath
from string import Template

from plsgd_sym.kernel import OutOfBudget, Rejected, Theorem
from plsgd_sym.render.reports.catalogue import Catalogue
from plsgd_sym.render.script import bundle
from plsgd_sym.render.script.code import Python, Unsupported
from plsgd_sym.render.script.hypotheses import Hypotheses
from plsgd_sym.render.script.layout import Comment, Line, ScriptCall, With, Words, compiled, laid_out
from plsgd_sym.render.script.lemmas import Lemmas
from plsgd_sym.render.script.places import steps_in
from plsgd_sym.render.script.transcript import Transcript
from plsgd_sym.resources import folder
from plsgd_sym.result import ClaimResult, Result
from plsgd_sym.source.document import Begin, Formula, Heading
from plsgd_sym.terms.phrases import in_words
from plsgd_sym.terms.printer import plain
from plsgd_sym.version import __version__

_NO_PROOF = {
    "refuted": "refuted",
    "open": "neither proved nor refuted",
    "unread": "not read",
    "conditional": "proved only from steps that are open",
}


@dataclass(frozen=True)
class _Entry:
    # The number that the reports give it.
    number: int
    outcome: ClaimResult
    theorem: Theorem | None
    # It is a failed claim as a fix has changed it, which a later proof cites.
    is_mended: bool = False

    @property
    def label(self) -> str:
        return repr(f"{self.number} as fixed") if self.is_mended else str(self.number)


def script(result: Result) -> str:
    catalogue, python = Catalogue(result), Python()
    entries = _in_order(_entries(result, catalogue))
    hypotheses = Hypotheses(catalogue, python)
    titles = _titles(result)
    stated: dict[Theorem, str] = {}
    body: list[Line] = []
    title = ""
    for entry in entries:
        if title != (title := titles.get(entry.outcome.claim.formula, title)):
            body += ["", Comment(f"---- {title} ----")]
        body += ["", *_step(entry, catalogue, python, hypotheses, stated)]
    assumed = hypotheses.lines()
    lines = [Comment("---- Letters ----"), *python.letters.declarations(), *assumed, *body]
    heading = Comment(" ".join(filter(None, [f"{PurePath(result.path).name}:", catalogue.title])).rstrip(":"))
    template = Template((folder("templates") / "script.py.txt").read_text(encoding="utf-8"))
    return template.substitute(
        version=__version__,
        heading="\n".join(laid_out([heading], 0)),
        derivation="\n".join(laid_out(lines if entries else [Comment("The document makes no claim."), "pass"])),
        checker=bundle.text(),
    )


def _entries(result: Result, catalogue: Catalogue) -> list[_Entry]:
    entries, mended = [], {}
    for outcome in result.claims:
        if outcome.verdict == "proved" or outcome.verdict in _NO_PROOF:
            number = catalogue.steps[outcome.claim].number
            proof = outcome.proof if outcome.verdict == "proved" else None
            entries.append(_Entry(number, outcome, proof.theorem if proof else None))
            if outcome.mended_proof:
                mended[outcome.mended_proof.theorem] = _Entry(number, outcome, outcome.mended_proof.theorem, True)
    known = {entry.theorem: entry for entry in entries if entry.theorem}
    for entry in entries:
        for cited in _cited_by(entry.theorem, known | mended) if entry.theorem else ():
            if cited not in known and cited in mended:
                entries.append(known.setdefault(cited, mended[cited]))
    return entries


def _cited_by(theorem: Theorem, steps: dict[Theorem, _Entry]) -> Iterator[Theorem]:
    for step in (x for proof in (theorem.proof, *theorem.notes.steps.values()) for x in steps_in(proof)):
        if step.rule == "lemma":
            yield from [step.args[0]] if step.args[0] in steps else _cited_by(step.args[0], steps)


def _in_order(entries: list[_Entry]) -> list[_Entry]:
    """That of the document, except that a step waits for those that it cites, as a theorem does for its proof."""
    entries = sorted(entries, key=lambda entry: (entry.number, entry.is_mended))
    first = {entry.theorem: place for place, entry in reversed(list(enumerate(entries))) if entry.theorem}
    steps = {theorem: entries[place] for theorem, place in first.items()}
    waits = [{first[x] for x in _cited_by(e.theorem, steps) if x in first} if e.theorem else set() for e in entries]
    sorter = TopologicalSorter(dict(enumerate(waits)))
    sorter.prepare()
    ordered, ready = [], set[int]()
    while sorter.is_active():
        ready.update(sorter.get_ready())
        ready.remove(earliest := min(ready))
        ordered.append(entries[earliest])
        sorter.done(earliest)
    return ordered


def _titles(result: Result) -> dict[Formula, str]:
    """For each formula, the last heading or theorem before it."""
    titles, title = {}, ""
    for item in result.reading.document.items:
        if isinstance(item, Heading):
            title = item.title
        elif isinstance(item, Begin) and item.kind != "proof":
            title = item.kind.capitalize() + (f": {item.title}" if item.title else "")
        elif isinstance(item, Formula) and title:
            titles[item] = title
    return titles


def _step(
    entry: _Entry, catalogue: Catalogue, python: Python, hypotheses: Hypotheses, stated: dict[Theorem, str]
) -> list[Line]:
    """Adds it to the steps that are `stated`, if its claim can be."""
    claim, theorem = entry.outcome.claim, entry.theorem
    where = Words(str(catalogue.place(claim.sign)))
    if not theorem:
        return [ScriptCall("", "unproved", [entry.label, where, Words(_NO_PROOF[entry.outcome.verdict])])]
    opening = ScriptCall("", "step", [entry.label, where])
    lines: list[Line] = []
    lemmas = Lemmas(entry.label, where, claim, python, hypotheses, stated)
    try:
        assuming = ScriptCall("", "step", [entry.label, where, *hypotheses.under(claim, theorem)])
        lines = compiled(assuming, [ScriptCall("goal", "claim", [python(theorem.statement)])])
        opening = assuming
        lines = compiled(opening, [*lines, *Transcript(theorem, python, lemmas.citable).lines()])
    except Unsupported as error:
        lines = [*lines, ScriptCall("", "not_checked", [Words(str(error))])]
    except (Rejected, OutOfBudget):
        lines = [*lines, ScriptCall("", "not_checked", [Words("its certificate could not be read again")])]
    except (SyntaxError, RecursionError, MemoryError, ValueError):
        lines = [*lines, ScriptCall("", "not_checked", [Words("it is too large or too deeply nested for Python")])]
    if len(lines) > 1:
        stated.setdefault(theorem, entry.label)
    comments = [Comment(plain(in_words(theorem.statement)))]
    proof = entry.outcome.mended_proof if entry.is_mended else entry.outcome.proof
    # Other reasons show in the lines themselves.
    if proof and not theorem.proof and not proof.reason.uses and proof.reason.words != ("algebra",):
        comments.append(Comment(f"It uses: {plain(proof.reason.words)}"))
    return [*lemmas.lines, *comments, With(opening, lines)]
