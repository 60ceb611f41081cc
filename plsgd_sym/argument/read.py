"""Reads a document in order: directives change the scope, and formulas become claims under it."""

from dataclasses import dataclass, field, replace
from typing import cast

from plsgd_sym.argument import assertions
from plsgd_sym.argument.agreement import agree_on_sorts
from plsgd_sym.argument.assertions import Place
from plsgd_sym.argument.brace_labels import with_named_marks
from plsgd_sym.argument.claims import Claim, Reading
from plsgd_sym.argument.displays import unfolded
from plsgd_sym.argument.idioms import respelt
from plsgd_sym.argument.prose.declarations import note_declarations
from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.outline import Outline
from plsgd_sym.argument.prose.problems import note_problems
from plsgd_sym.argument.prose.reals import Reals
from plsgd_sym.argument.prose.sampling import note_sampling
from plsgd_sym.argument.prose.text import ProseReader
from plsgd_sym.argument.timed import with_indices, with_rounds
from plsgd_sym.cancellation import checkpoint
from plsgd_sym.notation.directives import definitions, perform, samples
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.grammar import DirectiveSentence, nearest, sentence
from plsgd_sym.notation.directives.subjects import Faulty
from plsgd_sym.notation.formulas import Cut, cut
from plsgd_sym.notation.relations import Link, links
from plsgd_sym.notation.scope import Drafted, ParsingScope
from plsgd_sym.notation.tokens import Unreadable
from plsgd_sym.notation.usage.survey import survey
from plsgd_sym.notation.vocabulary import Role, Vocabulary
from plsgd_sym.source.blocks import ASIDES, LASTING
from plsgd_sym.source.document import Begin, Directive, Document, End, Formula, Heading, SourceProblem
from plsgd_sym.source.edit import tex_of
from plsgd_sym.source.garbled import Garbled
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.span import Span


def read(document: Document) -> Reading:
    with t.drafting():
        indexed = with_rounds(with_indices(with_named_marks(respelt(document.items))))
        return _read(replace(document, items=tuple(unfolded(indexed))))


def _read(document: Document) -> Reading:
    cuts = {id(item): cut(item.tex, item.environment) for item in document.items if isinstance(item, Formula)}
    said = {id(item): sentence(item) for item in document.items if isinstance(item, Directive)}
    formulas = [*cuts.values(), *(formula for x in said.values() for formula in x.formulas)]
    subjects = [atom for x in said.values() for atom in x.subjects()]
    usage = survey((chain for formula in formulas for chain in formula.chains), subjects)
    vocabulary, outline = Vocabulary(usage, dict.fromkeys(sorted(usage.bold), Role.VECTOR)), Outline(document)
    note_declarations(outline, cuts, vocabulary)
    note_problems(outline, cuts, usage)
    forms = {x.form for x in said.values()} - {"macros"}
    is_strict = bool(forms) and "draft" not in forms
    vocabulary.is_loose = not is_strict
    if is_strict:
        usage.random_maps.clear()
    else:
        note_sampling(outline, cuts, vocabulary)
    samples.note_random_maps(said.values(), usage)
    reader, reals = _Reader(ParsingScope(vocabulary), is_strict, document.is_latex), Reals(outline, cuts)
    for item in document.items:
        checkpoint()
        if isinstance(item, Directive):
            reader.obey(said[id(item)])
        elif isinstance(item, Formula):
            passage, block = outline.of_formula.get(id(item)), reader.blocks[-1] if reader.blocks else None
            reader.take(Place(item, cuts[id(item)], block, reals.at(passage, cuts[id(item)])))
            if passage:
                passage.regions = frozenset(span for span, _ in reader.regions)
        elif isinstance(item, Begin | End | Heading):
            reader.follow(item)
    reader.finish()
    if not is_strict:
        agree_on_sorts(reader.occurrences.values(), usage)
    occurrences = reader.occurrences
    claims = [claim for x in occurrences.values() for claim in x.all_claims]
    prose = ProseReader(outline, occurrences, bool(forms), is_strict)
    claims = prose.completed(claims)
    hypotheses = [entry.seen or entry.draft for entry in reader.entries]
    from_text = {id(x): x for claim in claims if not claim.is_pinned for x in claim.context if not x.implicit}
    hypotheses += dict.fromkeys(x for x in from_text.values() if x not in hypotheses) if not is_strict else ()
    mentions = prose.mentioned([x.mention for x in occurrences.values() if x.mention], claims)
    return Reading(
        document,
        tuple(claims),
        mentions,
        tuple(hypotheses),
        tuple(reader.problems),
        outline,
        is_strict,
        "draft" in forms,
        tuple(reader.sought),
    )


@dataclass
class _Reader:
    scope: ParsingScope
    is_strict: bool
    is_latex: bool
    # The scopes around this one, each with whether a theorem opened it.
    outer: list[tuple[ParsingScope, bool]] = field(default_factory=list)
    blocks: list[Begin] = field(default_factory=list)
    is_skipping: bool = False
    # The open `begin` and `skip` directives, which also bound what the text supposes.
    regions: list[tuple[Span, str]] = field(default_factory=list)
    # An `assume next`, `let next` or `skip next` that waits for its formula.
    waiting: DirectiveSentence | None = None
    occurrences: dict[int, Occurrence] = field(default_factory=dict)
    entries: dict[Drafted, None] = field(default_factory=dict)
    problems: list[SourceProblem] = field(default_factory=list)
    # What the statement of the latest Markdown theorem assumes.
    of_theorem: set[Drafted] = field(default_factory=set)
    sought: list[tuple[Directive, h.Context, bool]] = field(default_factory=list)

    def follow(self, item: Begin | End | Heading) -> None:
        if isinstance(item, Heading):
            self.scope.indexing = set()
        elif isinstance(item, Begin):
            if self.of_theorem and _is_result(item) and item.kind != "corollary" and not self.blocks:
                self.scope = self.scope.copy()
                self.scope.drop(self.of_theorem.__contains__)
                self.of_theorem = set()
            self.blocks.append(item)
            if item.opens_scope:
                self._open(by_theorem=True)
        else:
            del self.blocks[-1:]
            if item.closes_scope and any(by_theorem for _, by_theorem in self.outer):
                by_theorem = False
                while not by_theorem:
                    self.scope, by_theorem = self.outer.pop()

    def _open(self, by_theorem: bool) -> None:
        self.outer.append((self.scope, by_theorem))
        self.scope = self.scope.copy()

    def obey(self, said: DirectiveSentence) -> None:
        directive = said.directive
        if said.form == "next":
            self.finish()
            self.waiting = said
        elif said.form == "region":
            self._region(said)
        elif not said.form:
            suggestion = nearest(said)
            advice = ", with its formulas between dollar signs" * ("$" in suggestion and not said.formulas)
            self._report(directive, f"this is not a directive; the nearest is `{suggestion}`{advice}")
            self._stand_in(directive, directive.span)
        elif said.form not in ("macros", "draft"):
            stating = self._stating(directive)
            try:
                perform.state(stating, said)
            except Faulty as fault:
                self._report(directive, fault.problem)
                if said.form != "try":
                    self._stand_in(directive, directive.span)
            else:
                self._adopt(stating)
                if said.form == "find":
                    self.sought.append((directive, tuple(x.draft for x in stating.stated), bool(said.word("least"))))

    def _region(self, said: DirectiveSentence) -> None:
        verb = said.word("verb")
        if verb in ("begin", "skip"):
            self.regions.append((said.directive.span, verb))
        elif closed := [x for x in self.regions if x[1] == ("begin" if verb == "end" else "skip")]:
            self.regions.remove(closed[-1])
        match verb:
            case "begin":
                self._open(by_theorem=False)
            case "end" if opened := [n for n, (_, by_theorem) in enumerate(self.outer) if not by_theorem]:
                # A theorem that began inside it stays open, with nothing of its own in force.
                self.scope, theorems = self.outer[opened[-1]][0], len(self.outer) - opened[-1] - 1
                del self.outer[opened[-1] :]
                for _ in range(theorems):
                    self._open(by_theorem=True)
            case "end":
                self._report(said.directive, "this `end` has no `begin`")
            case "resume" if not self.is_skipping:
                self._report(said.directive, "this `resume` has no `skip`")
            case _:
                self.is_skipping = verb == "skip"

    def finish(self) -> None:
        if said := self.waiting:
            self._report(
                said.directive, f"`{said.outline}` is not followed by a formula with a relation sign of its own"
            )

    def _stating(self, directive: Directive) -> Stating:
        """On a copy of the scope, so that a faulty directive leaves no trace."""
        return Stating(self.scope.copy(), directive.span, guessed=False)

    def _adopt(self, stating: Stating) -> None:
        if not self.is_latex and self.blocks and _is_result(self.blocks[-1]):
            new = (x for x in stating.stated if x not in self.scope.entries)
            self.of_theorem |= {x for x in new if not isinstance(x.draft, h.Declaration)}
        self.scope = stating.scope
        self.entries |= dict.fromkeys(stating.stated)

    def _report(self, directive: Directive, what: str | SourceProblem) -> None:
        self.problems.append(
            SourceProblem("bad-directive", "error", what, directive.span) if isinstance(what, str) else what
        )

    def _stand_in(self, directive: Directive, span: Span) -> None:
        """No counterexample is believed while a written hypothesis is missing."""
        unread = t.OpaqueProp(" ".join(tex_of(span).split()), "a hypothesis that could not be read")
        self.scope.add(h.Assumption((), unread, span=directive.span))

    def take(self, place: Place) -> None:
        occurrence = self.occurrences[id(place.formula)] = Occurrence(place, self.scope)
        if (formula := place.formula).is_lost:
            # Not even `skip` covers it, since what it hides may be the `resume`.
            problem = SourceProblem("unread", "warning", formula.fault, formula.span)
            occurrence.refusal = Claim(
                formula, formula.span, formula.span, "unread", block=place.block, problem=problem
            )
            return
        fault = place.cut.fault
        if formula.fault and not isinstance(fault, Garbled):
            fault = Unreadable(formula.fault, 0, len(formula.tex.text))
        if fault:
            occurrence.refusal = self._refusal(place, fault)
            return
        is_supposed = self.waiting is not None and self.waiting.word("verb") != "skip"
        claimed = place.claimed(self.scope, is_supposed)
        said = self.waiting if self.waiting and _is_next(place, claimed) else None
        if said:
            self.waiting = None
        host = self.occurrences.get(id(formula.host))
        is_in_skipped = host is not None and any(claim.role == "skipped" for claim in host.all_claims)
        if said.word("verb") == "skip" if said else self.is_skipping or is_in_skipped:
            occurrence.claims = {link: place.claim(link, "skipped") for link in claimed}
            occurrence.is_skipped = True
        elif claimed or said:
            assumed = self._assumed(place, said) if said else self._defined_in_passing(place, claimed)
            occurrence.scope = self.scope
            occurrence.read(claimed, assumed)
        else:
            occurrence.mention = assertions.mention(place, self.scope)

    def _refusal(self, place: Place, fault: Unreadable) -> Claim | None:
        formula, sign = place.formula, place.cut.first_sign()
        if not sign and formula.tex.text and not formula.display and not isinstance(fault, Garbled):
            return None
        said, self.waiting = self.waiting, None
        is_skipped = self.is_skipping or (said is not None and said.word("verb") == "skip")
        at = place.cut.places.around(*sign) if sign else formula.span
        if is_skipped:
            return Claim(formula, at, formula.span, "skipped", block=place.block)
        if said:
            self._stand_in(said.directive, at)
        whole = SourceProblem("unread", "warning", fault.message, formula.span)
        problem = place.cut.problem(fault) if formula.tex.text else whole
        return Claim(formula, at, formula.span, "unread", block=place.block, problem=problem)

    def _assumed(self, place: Place, said: DirectiveSentence) -> set[Link]:
        """States the formula's links, and returns those that are no longer claims."""
        verb, directive = cast(perform.Verb, said.word("verb")), said.directive
        assumed = set()
        for chain in (chain for chain in place.cut.chains if not chain.is_premise):
            chosen = links(chain)
            if verb == "let":
                # In `0 < ρ = μ/L < 1` one link defines, and the others are still to be checked.
                defining = [link for link in chosen if definitions.oriented(link)]
                chosen = defining or chosen
            for link in chosen:
                stating = self._stating(directive)
                if problem := _stated(stating, place.cut, link, verb):
                    if problem.code not in ("unbalanced", "unread"):
                        self._report(directive, problem)
                    self._stand_in(directive, place.cut.places.around(link.left.start, link.right.end))
                else:
                    self._adopt(stating)
                assumed.add(link)
        return assumed

    def _defined_in_passing(self, place: Place, claimed: list[Link]) -> set[Link]:
        """`:=` defines a symbol that no directive mentions."""
        assumed = set()
        for link in claimed if self.is_strict and not place.formula.host else ():
            definition = definitions.oriented(link) if link.sign.value in (":=", "=:") else None
            if definition and definitions.is_new(definition, self.scope):
                span = place.cut.places.around(link.left.start, link.right.end)
                stating = Stating(self.scope.copy(), span, guessed=False)
                problem = _stated(stating, place.cut, link, "let")
                if not problem and all(isinstance(entry.draft, h.Definition) for entry in stating.stated):
                    self._adopt(stating)
                    assumed.add(link)
        return assumed


def _is_result(block: Begin) -> bool:
    return block.kind not in (*LASTING, *ASIDES, "proof")


def _is_next(place: Place, claimed: list[Link]) -> bool:
    """A `next` passes over the `x ∈ R^d` and `k → ∞` of the prose before its formula."""
    if place.formula.display:
        return any(chain.signs for chain in place.cut.chains)
    return any(link.sign.value != "to" for link in claimed)


def _stated(stating: Stating, formula: Cut, link: Link, verb: perform.Verb) -> SourceProblem | None:
    try:
        perform.state_link(stating, formula, link, verb)
    except Faulty as fault:
        return fault.problem
    except Unreadable as fault:
        return formula.problem(fault)
    return None
