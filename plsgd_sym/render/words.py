"""What every format says about a result, in plain text."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from typing import get_args

from plsgd_sym.refuter.counterexample import Counterexample
from plsgd_sym.result import ClaimResult, Finding, Result, Verdict
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.phrases import clauses, describe, directive
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.span import Span

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
UNDECIDED: dict[str, str] = {
    "conditional": "this step holds if an open one does",
    "open": "this step is neither proved nor refuted",
    "unread": "this formula could not be read",
}


def place(span: Span) -> str:
    return f"{span.file.path}:{span.line}:{span.column}"


def places(spans: Iterable[Span], near: Span) -> str:
    """Names the file only where it is not that of `near`."""
    return ", ".join(f"{s.line}:{s.column}" if s.file.path == near.file.path else place(s) for s in spans)


def line(span: Span, near: Span) -> str:
    return f"line {span.line}" if span.file.path == near.file.path else f"{PurePath(span.file.path).name}:{span.line}"


def hypothesis(stated: Hypothesis) -> str:
    return plain(describe(stated))


def hypotheses(used: Context) -> list[str]:
    return [plain(words) for words, _ in clauses(used)]


def listed(stated: Hypothesis, result: Result) -> str:
    """A hypothesis after its line, with the file unless it is the document itself."""
    if not (span := stated.span):
        return hypothesis(stated)
    where = "line " if span.file.path == result.reading.document.file.path else f"{span.file.path}:"
    return f"{where}{span.line}: {hypothesis(stated)}"


def instance(counterexample: Counterexample) -> list[str]:
    """The givens, and last the values of both sides."""
    return [*map(plain, counterexample.givens), plain(counterexample.outcome)]


def notes(finding: Finding) -> list[tuple[str, list[str]]]:
    """What follows a finding's headline: titles, each with its items."""
    found = []
    if finding.counterexample:
        found.append(("counterexample", instance(finding.counterexample)))
    if finding.help:
        found.append(("help", [plain(finding.help)]))
    if finding.consequences:
        steps = "the step" if len(finding.consequences) == 1 else "the steps"
        where = places((claim.sign for claim in finding.consequences), finding.span)
        found.append(("also mends", [f"{steps} at {where}"]))
    if finding.fix:
        found.append((finding.fix.kind, [plain(finding.fix.description)]))
        if finding.fix.doubt:
            found.append(("not applied", [plain(finding.fix.doubt)]))
        if finding.fix.hypothesis and (needed := directive(finding.fix.hypothesis)) not in plain(finding.help):
            found.append(("assume", [f"plsgd: {needed}"]))
    return found


def undecided(result: Result) -> list[ClaimResult]:
    """The conditional, open and unread claims that no error or warning speaks for."""
    findings = [finding for finding in result.findings if finding.severity != "note"]
    explained = {claim for finding in findings for claim in (finding.claim, *finding.consequences)}
    return [step for step in result.claims if step.verdict in UNDECIDED and step.claim not in explained]


def statement(step: ClaimResult) -> str:
    return plain(step.statement) if step.statement else " ".join(step.tex.split())


def why(step: ClaimResult) -> str:
    if step.why:
        return plain(step.why)
    if step.claim.problem:
        return step.claim.problem.message
    if step.verdict == "conditional":
        return f"it uses {places((claim.sign for claim in step.depends_on), step.claim.sign)}"
    return ""


def culprit(step: ClaimResult) -> Span:
    """What to point at in an undecided claim."""
    return step.claim.problem.span if step.claim.problem else step.claim.sign


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def severities(result: Result) -> Counter[str]:
    return Counter(finding.severity for finding in result.findings)


def by_severity(findings: Counter[str]) -> list[str]:
    """`1 error`, `2 notes`."""
    return [plural(findings[s], s) for s in ("error", "warning", "note") if findings[s]]


def summary(result: Result) -> str:
    counted = tally(result.counts, severities(result))
    if not result.only:
        return counted
    others = plural(len(result.reading.claims) - len(result.claims), "other claim")
    return f"{counted}; only {result.only} and what it needs, {others} not checked"


def tally(counts: Counter[Verdict], findings: Counter[str]) -> str:
    """`12 claims: 9 proved, 1 refuted, 2 skipped; 1 error`."""
    if not counts:
        text = "no claims found"
    else:
        shown = (verdict for verdict in VERDICTS if counts[verdict] or verdict in ("proved", "skipped"))
        text = f"{plural(counts.total(), 'claim')}: " + ", ".join(f"{counts[v]} {v}" for v in shown)
    found = ", ".join(by_severity(findings))
    return f"{text}; {found}" if found else text


def guesses(result: Result) -> list[Hypothesis]:
    """The hypotheses that were read from the text, and that a proof or a counterexample rests on."""
    proofs = (proof for step in result.claims for proof in (step.proof, step.mended_proof) if proof)
    used = {x for proof in proofs for x in proof.theorem.hypotheses}
    used.update(x for step in result.claims if step.counterexample for x in step.claim.context)
    stated = (*result.reading.hypotheses, *(x for step in result.claims for x in step.claim.context if not x.implicit))
    guessed = (x for x in dict.fromkeys(x for x in stated if x.guessed) if x in used)
    return sorted(guessed, key=lambda x: (x.span.file.path, x.span.start) if x.span else ("", 0))
