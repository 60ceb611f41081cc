"""The derivation in reading order: each step with its reason, and each finding where it belongs."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from plsgd_sym.output.words import plural
from plsgd_sym.reading.claims import Claim
from plsgd_sym.report.algebra import Algebra
from plsgd_sym.report.catalogue import Catalogue
from plsgd_sym.report.changes import compared, marked_at
from plsgd_sym.report.gallery import Gallery
from plsgd_sym.report.inline import Code, Display, Marked, Ref, Rich, capitalised, joined, sentence
from plsgd_sym.report.view import Argument, Fact, FindingView, Gap, Passage, Step
from plsgd_sym.result import ClaimResult, Finding
from plsgd_sym.search.outcome import Reason, Use
from plsgd_sym.source.document import Begin, End, Heading
from plsgd_sym.syntax.span import Span
from plsgd_sym.syntax.tree import Expr, Node, Prop, Rel

# Characters of source shown for a formula that has no tree.
EXCERPT = 240


class Derivation:
    def __init__(self, catalogue: Catalogue, gallery: Gallery) -> None:
        self._catalogue = catalogue
        self._gallery = gallery
        self._result = result = catalogue.result
        self._algebra = Algebra()
        self._current_file = ""
        self._outcomes = {outcome.claim: outcome for outcome in result.claims}
        self._by_theorem = {id(c.proof.theorem): catalogue.steps[c.claim] for c in result.claims if c.proof}
        self._corrections = {
            id(finding.fix.proof.theorem): catalogue.steps[finding.claim]
            for finding in result.findings
            if finding.fix and finding.fix.proof and finding.claim in catalogue.steps
        }
        self._own: dict[Claim, list[tuple[Finding, FindingView]]] = defaultdict(list)
        self._causes: dict[Claim, list[Ref]] = defaultdict(list)
        self._loose: list[tuple[Span, FindingView]] = []
        self.findings = tuple(self._file(n, finding) for n, finding in enumerate(result.findings, 1))

    def passages(self) -> tuple[Passage, ...]:
        items = self._result.reading.document.items
        places = _Places([item.span for item in items])
        at: dict[int, list[ClaimResult | FindingView]] = defaultdict(list)
        for outcome in self._result.claims:
            at[places.index(outcome.claim.formula.span)].append(outcome)
        for span, view in self._loose:
            at[places.index(span)].append(view)

        passages = []
        heading, blocks = "", list[str]()
        pending: list[ClaimResult | FindingView] = []
        for position, item in enumerate((*items, None)):
            if item is None:
                pending += at[position]
            if pending and (item is None or isinstance(item, Heading | Begin | End)):
                passages.append(Passage(heading, blocks[-1] if blocks else "", self._entries(pending)))
                heading, pending = "", []
            if isinstance(item, Heading) and item.title != self._result.reading.document.title:
                heading = item.title
            elif isinstance(item, Begin):
                blocks.append(block_name(item))
            elif isinstance(item, End) and blocks:
                blocks.pop()
            pending += at[position]
        return tuple(passages)

    def _entries(self, pending: list[ClaimResult | FindingView]) -> tuple[Step | FindingView | Gap, ...]:
        entries: list[Step | FindingView | Gap] = []
        for skipped, run in groupby(pending, key=lambda e: isinstance(e, ClaimResult) and e.verdict == "skipped"):
            if skipped:
                signs = [entry.claim.sign for entry in run if isinstance(entry, ClaimResult)]
                where = self._catalogue.place(signs[0], signs[-1])
                entries.append(Gap(f"{plural(len(signs), 'claim')} skipped, {where}."))
                continue
            for item in run:
                head = _chain_head(entries[-1]) if entries else None
                entry = self._step(item, head) if isinstance(item, ClaimResult) else item
                if entry.place.file != self._current_file:
                    self._current_file = entry.place.file
                    entries.append(Gap(f"In {entry.place.file or PurePath(self._result.path).name}:"))
                entries.append(entry)
        return tuple(entries)

    def _step(self, outcome: ClaimResult, head: Node | None) -> Step:
        claim, proof, catalogue = outcome.claim, outcome.proof, self._catalogue
        own = self._own.get(claim, [])
        tree = _tree(outcome)
        formula = None
        if tree is not None:
            marks = (_before_and_after(tree, finding)[0] for finding, _ in own)
            marked = next((m for m in marks if m.parts or m.signs), Marked(tree))
            formula = Display(marked, head if claim.continues and not own else None)
        shown = any(finding.counterexample for finding, _ in own)
        return Step(
            ref=catalogue.steps[claim],
            place=catalogue.place(claim.sign),
            verdict=outcome.verdict,
            formula=formula,
            source=None if formula else _excerpt(claim.span),
            argument=self._argument(proof.reason) if proof else None,
            algebra=self._algebra.between_the_lines(proof) if proof else (),
            remark=self._remark(outcome),
            hypotheses=catalogue.hypotheses_of(claim, proof.theorem.hypotheses) if proof else (),
            steps=catalogue.steps_of(outcome.depends_on),
            witness=None if shown else self._gallery.witness(outcome.counterexample, draw=claim not in self._causes),
            findings=_without_repeats([view for _, view in own]),
        )

    def _remark(self, outcome: ClaimResult) -> Rich:
        if causes := self._causes.get(outcome.claim):
            return ("It holds once ", *joined(causes), " is mended." if len(causes) == 1 else " are mended.")
        if outcome.verdict == "conditional":
            waits = [claim for claim in outcome.depends_on if self._outcomes[claim].verdict != "proved"]
            if refs := self._catalogue.steps_of(waits):
                return ("It holds if ", *joined(refs), " does." if len(refs) == 1 else " do.")
        return sentence(outcome.why)

    def _argument(self, reason: Reason) -> Argument:
        return Argument(
            sentence(reason.words), tuple(map(self._fact, reason.uses)), tuple(map(self._argument, reason.parts))
        )

    def _fact(self, use: Use) -> Fact:
        words: Rich = use.words
        if use.kind == "lemma":
            name: Rich = ("an intermediate result",)
            if step := self._by_theorem.get(id(use.lemma)):
                name = ("step ", step)
            elif step := self._corrections.get(id(use.lemma)):
                name = ("step ", step, " as corrected")
            words = (*name, " ", *words) if words else name
        return Fact(use.kind, (use.multiplier,), Display(Marked(use.statement)), words)

    def _file(self, n: int, finding: Finding) -> FindingView:
        """The view of a finding, filed under its step if it has one."""
        catalogue, fix = self._catalogue, finding.fix
        claim = finding.claim if finding.claim in catalogue.steps else None
        tree = _tree(self._outcomes[claim]) if claim else self._mention(finding.span)
        before, after = _before_and_after(tree, finding) if tree else (None, None)
        remarks = [sentence(finding.help)] if finding.help else []
        if steps := catalogue.steps_of(finding.consequences):
            remarks.append(("This also mends ", *joined(steps), "."))
        view = FindingView(
            ref=Ref(f"finding-{n}", f"F{n}"),
            severity=finding.severity,
            code=finding.code,
            place=catalogue.place(finding.span),
            headline=capitalised(finding.text),
            alone=claim is None,
            before=Display(before) if before else None,
            source=None if before else _excerpt(finding.span),
            after=Display(after) if after else None,
            fix=fix.description if fix else (),
            remarks=tuple(remarks),
            witness=self._gallery.witness(finding.counterexample),
            argument=self._argument(fix.proof.reason) if fix and fix.proof else None,
        )
        if claim:
            self._own[claim].append((finding, view))
        else:
            self._loose.append((finding.span, view))
        for consequence in finding.consequences:
            self._causes[consequence].append(view.ref)
        return view

    def _mention(self, span: Span) -> Expr | None:
        for mention in self._result.reading.mentions:
            around = mention.formula.span
            if around.file.path == span.file.path and around.start <= span.start < around.end:
                return mention.expr
        return None


def block_name(block: Begin) -> str:
    kind = block.kind.capitalize()
    return f"{kind} ({block.title})" if block.title else kind


class _Places:
    """Finds the item of the document at or just before a place; past the last item if its file has none."""

    def __init__(self, spans: list[Span]) -> None:
        self._end = len(spans)
        self._starts: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for position, span in enumerate(spans):
            self._starts[span.file.path].append((span.start, position))
        for starts in self._starts.values():
            starts.sort()

    def index(self, span: Span) -> int:
        starts = self._starts[span.file.path]
        return starts[max(bisect_right(starts, (span.start, self._end)) - 1, 0)][1] if starts else self._end


def _chain_head(previous: Step | FindingView | Gap) -> Node | None:
    """None where a reader could not find the left side of the next link at a glance."""
    if not isinstance(previous, Step) or previous.formula is None or previous.findings or previous.witness:
        return None
    tree = previous.formula.formula.tree
    return previous.formula.hanging_from or (tree.left if isinstance(tree, Rel) else None)


def _tree(outcome: ClaimResult) -> Prop | None:
    return outcome.statement or next(iter(outcome.claim.readings), None)


def _before_and_after(tree: Node, finding: Finding) -> tuple[Marked, Marked | None]:
    after = finding.fix.after if finding.fix else None
    if after is None or after == tree:
        return marked_at(tree, finding.span.start, finding.span.end), None
    return compared(tree, after)


def _without_repeats(findings: list[FindingView]) -> tuple[FindingView, ...]:
    """Findings of one step may share a counterexample, shown first, and a corrected formula, shown last."""
    views = []
    for position, view in enumerate(findings):
        if view.witness in [earlier.witness for earlier in findings[:position]]:
            view = replace(view, witness=None)
        later = [other.after.formula.tree for other in findings[position + 1 :] if other.after]
        if view.after and view.after.formula.tree in later:
            view = replace(view, after=None, argument=None)
        views.append(view)
    return tuple(views)


def _excerpt(span: Span) -> Code:
    text = " ".join(span.text.split())
    return Code(text if len(text) <= EXCERPT else text[:EXCERPT] + " …")
