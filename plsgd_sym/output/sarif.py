"""SARIF 2.1.0, for code scanning and editors."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from plsgd_sym.output.alerts import HEADLINES, Alert, alerts
from plsgd_sym.output.data import Data
from plsgd_sym.output.safe import visible
from plsgd_sym.result import Fix, Result
from plsgd_sym.source.edit import as_stored
from plsgd_sym.syntax.printer import plain
from plsgd_sym.syntax.span import Span
from plsgd_sym.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def log(entries: Sequence[Data], errors: Sequence[tuple[str, str]]) -> Data:
    rules = [_rule(code) for code in sorted({entry["ruleId"] for entry in entries})]
    notifications = [
        {
            "level": "error",
            "message": _message(visible(message)),
            "locations": [{"physicalLocation": {"artifactLocation": _artifact(path)}}],
        }
        for path, message in errors
    ]
    run = {
        "tool": {"driver": {"name": "plsgd", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": list(entries),
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def results(result: Result) -> list[Data]:
    return [_result(alert) for alert in alerts(result)]


def _rule(code: str) -> Data:
    from plsgd_sym.codes import CODES

    if code not in CODES:
        return {"id": code, "shortDescription": {"text": HEADLINES.get(code, code)}}
    entry = CODES[code]
    return {
        "id": code,
        "shortDescription": _message(entry.title),
        "fullDescription": _message(entry.explanation),
        "help": _message(f"{entry.explanation}\n\n`plsgd explain {code}` has a wrong and a right example."),
    }


def _result(alert: Alert) -> Data:
    entry: Data = {
        "ruleId": alert.code,
        "level": alert.severity,
        "message": _message(alert.message),
        "locations": [_location(alert.span)],
    }
    if alert.related:
        entry["relatedLocations"] = [
            {"id": number, **_location(span), "message": _message("this step holds after the fix")}
            for number, span in enumerate(alert.related)
        ]
    if alert.fix and alert.fix.edits:
        entry["fixes"] = [_fix(alert.fix)]
    return entry


def _message(text: str) -> Data:
    """In a message `{1}` would be a placeholder and `[text](target)` a link; mathematics has both shapes."""
    text = text.replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"\[([^\[\]]*)\](?=\()", r"\\[\1\\]", text)}


def _fix(fix: Fix) -> Data:
    by_file = defaultdict(list)
    for edit in sorted(fix.edits, key=lambda edit: (edit.span.start, edit.span.end)):
        replacement = {"deletedRegion": _region(edit.span), "insertedContent": {"text": as_stored(edit)}}
        by_file[edit.span.file.path].append(replacement)
    return {
        "description": _message(visible(plain(fix.description))),
        "artifactChanges": [
            {"artifactLocation": _artifact(path), "replacements": replacements}
            for path, replacements in by_file.items()
        ],
    }


def _location(span: Span) -> Data:
    return {"physicalLocation": {"artifactLocation": _artifact(span.file.path), "region": _region(span)}}


def _artifact(path: str) -> Data:
    whole = Path(path).resolve()
    if whole.is_relative_to(Path.cwd()):
        return {"uri": quote(os.fsencode(whole.relative_to(Path.cwd()).as_posix()))}
    return {"uri": whole.as_uri()}


def _region(span: Span) -> Data:
    line, column = span.file.position(span.end)
    return {"startLine": span.line, "startColumn": span.column, "endLine": line, "endColumn": column}
