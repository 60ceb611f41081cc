"""A result at a glance: how each theorem stands, and the few questions whose answers would settle most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from plsgd_sym.argument.claims import Claim
from plsgd_sym.argument.prose.outline import Unit
from plsgd_sym.render import words
from plsgd_sym.result import ClaimResult, Finding, Result
from plsgd_sym.source.document import Begin
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Text

MOST_QUESTIONS = 5
_MOST_LINES = 5
# A theorem that waits for an answer counts as much as this many steps.
_THEOREM_WEIGHT = 3

Status = Literal["proved", "conditional", "open", "warning", "error"]


@dataclass(frozen=True)
class Standing:
    """Of one theorem, lemma or the like."""

    name: str
    status: Status
    text: Text
    block: Begin
    # The first claim of its statement.
    conclusion: Claim

    @property
    def span(self) -> Span:
        return self.block.span


@dataclass(frozen=True)
class Query:
    # The claim asked about, or the first that the hypothesis asked about would settle.
    claim: Claim
    text: Text
    # How many other claims wait for the answer.
    waiting: int
    # The claim asked about, unless it is about a hypothesis.
    step: ClaimResult | None = None

    @property
    def span(self) -> Span:
        return self.claim.sign


def standings(result: Result) -> list[Standing]:
    outcomes = {step.claim: step for step in result.claims}
    own: dict[Unit, list[ClaimResult]] = defaultdict(list)
    for step in result.claims:
        if step.claim.passage and step.claim.passage.unit.is_result and step.verdict not in ("assumed", "skipped"):
            own[step.claim.passage.unit].append(step)
    accusing = [x for x in result.findings if x.is_accusation]
    hits = {claim: x for x in reversed(accusing) for claim in (x.claim, *x.consequences) if claim}
    return [
        Standing(_name(unit), *_standing(unit.begin.span, steps, outcomes, hits), unit.begin, conclusions[0].claim)
        for unit, steps in own.items()
        if unit.begin and (conclusions := _conclusions(steps))
    ]


def _conclusions(steps: Iterable[ClaimResult]) -> list[ClaimResult]:
    return [step for step in steps if _is_conclusion(step.claim)]


def _is_conclusion(claim: Claim) -> bool:
    return claim.passage is not None and claim.passage.part == "statement" and claim.role in ("claim", "unread")


def _standing(
    span: Span, steps: Sequence[ClaimResult], outcomes: dict[Claim, ClaimResult], hits: dict[Claim, Finding]
) -> tuple[Status, Text]:
    conclusions = _conclusions(steps)
    roots = dict.fromkeys(x for step in conclusions if step.verdict != "proved" for x in step.rests_on or [step.claim])
    borrowed = dict.fromkeys(x for step in conclusions for x in step.borrows)
    behind = (x for step in steps for x in (step.claim, *step.rests_on))
    findings = sorted(dict.fromkeys(hits[x] for x in behind if x in hits), key=lambda x: x.severity != "error")
    if not roots:
        slips = ("; but see ", *_lines((x.span for x in findings), span)) if findings else ()
        return "proved", ("proved", *slips)
    if findings:
        is_error = findings[0].severity == "error"
        what = "hit by the error on " if is_error else "in doubt, because of "
        return "error" if is_error else "warning", (what, *_lines([findings[0].span], span))
    if any(step.verdict != "conditional" for step in conclusions):
        proof = [step for step in steps if step not in conclusions]
        followed = sum(step.verdict in ("proved", "conditional") for step in proof)
        counted = f"; {followed} of the {len(proof)} steps of its proof follow" if proof else ", and has no proof here"
        return "open", (f"open{counted}",)
    lines = _lines((x.sign for x in roots if outcomes[x].verdict != "conditional"), span)
    needs = listed([describe(x) for x in list(borrowed)[:2]])
    rest = (*lines, *(", and on " if lines and needs else "",), *needs) if lines or needs else ("conditions not shown",)
    return "conditional", ("rests on ", *rest)


def _name(unit: Unit) -> str:
    assert unit.begin
    title, kind = " ".join(unit.begin.title.split())[:50], unit.kind.capitalize()
    if title.lower().startswith(unit.kind):
        return title
    return f"{kind} {unit.begin.label}" if unit.begin.label else f"{kind} ({title})" if title else kind


def _lines(spans: Iterable[Span], near: Span) -> Text:
    places = list(dict.fromkeys(words.line(span, near) for span in spans))
    more = [f"{len(places) - _MOST_LINES} more"] * (len(places) > _MOST_LINES)
    return listed([(place,) for place in (*places[:_MOST_LINES], *more)]) if places else ()


def queries(result: Result) -> list[Query]:
    """In the order of how much they would settle."""
    weights: Counter[Claim | Hypothesis] = Counter()
    waiting: Counter[Claim | Hypothesis] = Counter()
    for step in result.claims:
        needs: list[Claim | Hypothesis] = [*step.rests_on, *step.borrows]
        waiting.update(needs)
        for need in needs:
            weights[need] += (_THEOREM_WEIGHT if _is_conclusion(step.claim) else 1) * 12 // len(needs) + 1
    ranked = sorted(_queries(result, waiting), key=lambda pair: -weights[pair[0]] - _own_weight(pair[1]))
    return [query for _, query in ranked]


def _own_weight(query: Query) -> int:
    claim = query.step.claim if query.step else None
    return 0 if not claim else 4 * claim.is_prominent + 4 * _is_conclusion(claim) - 4 * bool(claim.caveat)


def _queries(result: Result, waiting: Counter[Claim | Hypothesis]) -> Iterator[tuple[Claim | Hypothesis, Query]]:
    for step in (step for step in words.undecided(result) if step.verdict == "open" and not step.borrows):
        if not step.mended_proof:
            yield step.claim, Query(step.claim, ("why does this hold?",), waiting[step.claim], step)
    first = {x: step for step in reversed(result.claims) for x in step.borrows}
    for stated, step in reversed(first.items()):
        yield stated, Query(step.claim, ("is it assumed here that ", *describe(stated), "?"), waiting[stated] - 1)
