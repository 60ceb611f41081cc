"""From a result to the view that every format shows."""

from pathlib import PurePath
from typing import Literal

from plsgd_sym.rates.derive import derive
from plsgd_sym.rates.model import Constants
from plsgd_sym.rates.steps import steps_of
from plsgd_sym.rates.wording import BEST, RateWording
from plsgd_sym.render.reports.catalogue import Catalogue
from plsgd_sym.render.reports.derivation import Derivation
from plsgd_sym.render.reports.findings import Findings
from plsgd_sym.render.reports.gallery import Gallery
from plsgd_sym.render.reports.illustrations import illustrations
from plsgd_sym.render.reports.inline import Rich, joined, sentence
from plsgd_sym.render.reports.necessity import theorems
from plsgd_sym.render.reports.opaque import with_formulas
from plsgd_sym.render.reports.optima import optimum_views
from plsgd_sym.render.reports.outlook import questions, standings
from plsgd_sym.render.reports.reliance import Reliance
from plsgd_sym.render.reports.view import ConstantView, ReportView
from plsgd_sym.render.words import VERDICTS, by_severity, plural, severities
from plsgd_sym.result import Result
from plsgd_sym.source.document import Begin
from plsgd_sym.version import __version__


def build(result: Result) -> ReportView:
    constants = derive(result)
    reliance, gallery = Reliance(constants), Gallery()
    catalogue = Catalogue(result, constants.conditions)
    findings = Findings(catalogue, gallery)
    status, verdict = _verdict(result)
    file = PurePath(result.path).name
    return ReportView(
        title=catalogue.title or file,
        heading=with_formulas(catalogue.title) or file,
        file=file,
        version=__version__,
        status=status,
        verdict=verdict,
        summary=_summary(result),
        findings=tuple(findings.views),
        scopes=catalogue.scopes,
        passages=Derivation(catalogue, findings, reliance, gallery).passages(),
        constants=_constants(constants, catalogue),
        theorems=theorems(catalogue, reliance, gallery),
        illustrations=illustrations(constants, catalogue, gallery),
        conventions=tuple(map(sentence, result.conventions)),
        pictures=tuple(gallery.pictures),
        optima=optimum_views(catalogue),
        standings=standings(catalogue),
        questions=questions(catalogue),
    )


def _constants(constants: Constants, catalogue: Catalogue) -> tuple[tuple[str, tuple[ConstantView, ...]], ...]:
    items = catalogue.result.reading.document.items
    numbers = {item.span: catalogue.numbered(item) for item in items if isinstance(item, Begin)}
    blocks = filter(None, (step.block for step in steps_of(catalogue.result, mended=False)))
    printed = {block.name: numbers[block.span] or block.name for block in blocks}
    return tuple(
        (
            heading,
            tuple(ConstantView(sentence(headline), tuple(map(sentence, details))) for headline, *details in entries),
        )
        for heading, entries in RateWording(constants, printed).sections()
        # These have a section of their own, with their proofs.
        if heading != BEST
    )


def _verdict(result: Result) -> tuple[Literal["holds", "fails", "undecided"], str]:
    counts = result.counts
    if result.exit_status() == 0:
        return "holds", "Every checked step is proved." if counts["skipped"] else "Every step is proved."
    if counts["refuted"]:
        return "fails", "The derivation does not hold as written."
    if result.exit_status() == 1:
        return "fails", "The text has errors, though no step was refuted."
    if counts["conditional"] + counts["open"] + counts["unread"]:
        return "undecided", "No error was found, but not every step is proved."
    if not counts["proved"]:
        return "undecided", "Nothing was checked."
    if any(finding.code == "missing-include" for finding in result.findings):
        return "undecided", "The steps that were read are proved, but a file of the document is missing."
    if result.rests_on_guesses:
        return "undecided", "Every step is proved, under guessed hypotheses."
    return "undecided", "Every step is proved, but a warning remains."


def _summary(result: Result) -> Rich:
    counts = result.counts
    if not counts:
        return ("The document has no formula with a relation sign.",)
    tally = joined(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    if len(counts) == 1 and counts.total() > 1:
        tally = (f"all {next(iter(counts))}",)
    text: Rich = (f"The text makes {plural(counts.total(), 'claim')}: ", *tally, ".")
    if found := by_severity(severities(result)):
        text += (" The check found ", *joined(found), ".")
    if fixed := sum(1 for finding in result.findings if finding.fix and finding.fix.proof):
        which = f"{fixed} of them" if fixed < len(result.findings) else "each" if fixed > 1 else "it"
        text += (f" For {which} a change is shown under which the step is proved.",)
    if any(hypothesis.guessed for hypothesis in result.reading.hypotheses):
        text += (
            " Hypotheses marked “guessed” were drafted from the prose, and the verdicts are only as good as they.",
        )
    return text
