"""SARIF 2.1.0, within what GitHub code scanning accepts."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import quote

import sarif_om as om

from guardlint.model import Edit, Finding, LessonSummary, Place, Report, in_order
from guardlint.output.line_hashes import line_hashes
from guardlint.output.plain import unicode
from guardlint.output.unread import unread_text
from guardlint.output.views import worst_first
from guardlint.version import __version__

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_BASE = "SRCROOT"
# GitHub refuses a file with more results or rules than this, or one that is larger when gzipped.
_MOST_ITEMS, _MOST_GZIPPED = 25_000, 10_000_000
_MOST_NAME, _MOST_DESCRIPTION, _MOST_TAGS = 255, 1024, 10


def render(report: Report) -> str:
    return within_limits(report)[0]


def within_limits(report: Report) -> tuple[str, str]:
    """Return the log, and the note that it holds if the least severe findings had to be cut."""
    ranked, most = worst_first(report.findings), _MOST_ITEMS
    while True:
        note = ""
        if len(ranked) > most:
            note = (
                f"The SARIF log holds the {most:,} most severe of {len(ranked):,} findings, "
                f"to stay within GitHub's limits; {len(ranked) - most:,} were left out. "
                "`--format json` gives all."
            )
        text = _log(report._replace(findings=in_order(ranked[:most])), note)
        size = len(text) if len(text) <= _MOST_GZIPPED else len(gzip.compress(text.encode(), 6))
        if size <= _MOST_GZIPPED or not most:
            return text, note
        most = min(most, len(ranked)) * _MOST_GZIPPED * 9 // (size * 10)


def _log(report: Report, note: str) -> str:
    rules = {lesson.id: _rule(lesson) for lesson in report.lessons}
    for finding in report.findings:
        if finding.lesson not in rules:
            rules[finding.lesson] = _rule_of(finding)
    if len(rules) > _MOST_ITEMS:
        rules = {finding.lesson: rules[finding.lesson] for finding in report.findings}
    numbers = {name: number for number, name in enumerate(rules)}
    notifications = [
        om.Notification(
            level="error",
            message=_message(problem.message),
            locations=[_location(problem.path)] if problem.path else None,
        )
        for problem in report.problems
    ]
    notifications += (om.Notification(level="note", message=_message(x)) for x in report.remarks)
    if note:
        notifications.append(om.Notification(level="warning", message=_message(note)))
    if report.unread:
        unread = _message(unread_text(report.unread))
        notifications.append(om.Notification(level="note", message=unread))
    driver = om.ToolComponent(
        name="guardlint", semantic_version=__version__, rules=list(rules.values())
    )
    run = om.Run(
        tool=om.Tool(driver=driver),
        column_kind="unicodeCodePoints",
        newline_sequences=["\r\n", "\n", "\r"],
        original_uri_base_ids={
            _BASE: om.ArtifactLocation(
                description=_message("The top of the repository, or else of the project.")
            )
        },
        invocations=[
            om.Invocation(
                execution_successful=not report.problems, tool_execution_notifications=notifications
            )
        ],
        results=[
            _result(finding, numbers[finding.lesson], line_hash)
            for finding, line_hash in _with_line_hashes(report, report.findings)
        ],
    )
    log = om.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=[run])
    return json.dumps(log, default=_properties) + "\n"


def _rule(lesson: LessonSummary) -> Any:
    story = lesson.story or lesson.title
    return om.ReportingDescriptor(
        id=lesson.id,
        name=lesson.id[:_MOST_NAME],
        deprecated_ids=list(dict.fromkeys(lesson.aliases)) or None,
        short_description=om.MultiformatMessageString(text=_cut(lesson.title)),
        full_description=om.MultiformatMessageString(text=_cut(story)),
        help=om.MultiformatMessageString(
            text=f"{story}\n\nFix: {lesson.instruction}",
            markdown=f"{story}\n\n**Fix:** {lesson.instruction}",
        ),
        default_configuration=om.ReportingConfiguration(level=lesson.severity),
        properties={"tags": list(dict.fromkeys(lesson.tags))[:_MOST_TAGS]},
    )


def _rule_of(finding: Finding) -> Any:
    """Describe a finding whose lesson is gone. Its text may quote the user's."""
    about = finding.lesson, finding.message, "", finding.instruction, finding.severity
    rule = _rule(LessonSummary(*about))
    rule.help.markdown = None
    return rule


def _result(finding: Finding, number: int, line_hash: str) -> Any:
    fixes = None
    if finding.fix:
        replacements = [
            om.Replacement(
                deleted_region=_region(edit), inserted_content=om.ArtifactContent(text=edit.text)
            )
            for edit in finding.fix.edits
        ]
        change = om.ArtifactChange(
            artifact_location=_artifact(finding.path), replacements=replacements
        )
        fixes = [om.Fix(description=_message(finding.instruction), artifact_changes=[change])]
    return om.Result(
        rule_id=finding.lesson,
        rule_index=number,
        level=finding.severity,
        message=_message(f"{finding.message}\nFix: {finding.instruction}"),
        locations=[_location(finding.path, _region(finding))],
        related_locations=[_related(*each) for each in enumerate(finding.related, 1)] or None,
        partial_fingerprints={
            "guardlint/v1": finding.fingerprint,
            "primaryLocationLineHash": line_hash,
        },
        fixes=fixes,
    )


def _with_line_hashes(report: Report, findings: Sequence[Finding]) -> Iterator[tuple[Finding, str]]:
    for path, group in groupby(findings, key=lambda finding: finding.path):
        of_file = list(group)
        try:
            data = report.read(path)
        except OSError:  # a finding about a file that is gone
            data = b""
        hashes = line_hashes(data, {finding.line for finding in of_file})
        yield from ((f, hashes.get(f.line, f"{f.fingerprint[:16]}:1")) for f in of_file)


def _location(path: str, region: Any = None) -> Any:
    return om.Location(
        physical_location=om.PhysicalLocation(artifact_location=_artifact(path), region=region)
    )


def _related(number: int, place: Place) -> Any:
    location = _location(place.path, _region(place))
    location.id, location.message = number, _message("The other place.")
    return location


def _artifact(path: str) -> Any:
    return om.ArtifactLocation(uri=quote(path, errors="surrogateescape"), uri_base_id=_BASE)


def _region(span: Finding | Edit | Place) -> Any:
    return om.Region(
        start_line=span.line,
        start_column=span.column,
        end_line=span.end_line,
        end_column=span.end_column,
    )


def _message(text: str) -> Any:
    """In a message, braces make a placeholder and `[text](target)` a link."""
    return om.Message(text=re.sub(r"[{}]", r"\g<0>\g<0>", unicode(text)).replace("](", "] ("))


def _cut(text: str) -> str:
    return text if len(text) <= _MOST_DESCRIPTION else text[: _MOST_DESCRIPTION - 1] + "…"


def _properties(value: Any) -> dict[str, Any]:
    """Return what was set on one of sarif-om's objects. A level is written even if it is the default."""
    return {
        key: item
        for name, key, default in _fields(value.__class__)
        if (item := getattr(value, name)) is not None and (item != default or key == "level")
    }


@cache
def _fields(kind: Any) -> list[tuple[str, str, Any]]:
    fields = []
    for field in kind.__attrs_attrs__:
        default = field.default.factory() if hasattr(field.default, "factory") else field.default
        fields.append((field.name, field.metadata["schema_property_name"], default))
    return fields
