"""A report as code hosts want it: the worst first, and with paths from the repository's top."""

from __future__ import annotations

from collections.abc import Iterable
from posixpath import normpath

from guardlint.engine.identity import digest
from guardlint.model import SEVERITIES, Finding, Report
from guardlint.output.plain import one_line


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def from_top(report: Report, folder: str) -> Report:
    """Return the report of a project that lies in this folder of its repository."""
    if folder == ".":
        return report
    names = {normpath(f"{folder}/{finding.path}"): finding.path for finding in report.findings}
    return report._replace(
        findings=tuple(
            finding._replace(
                path=normpath(f"{folder}/{finding.path}"),
                related=tuple(
                    each._replace(path=normpath(f"{folder}/{each.path}"))
                    for each in finding.related
                ),
                # Two projects of one repository may hold the same mistake under the same name.
                fingerprint=digest(ascii((folder, finding.fingerprint)).encode(), 16),
            )
            for finding in report.findings
        ),
        problems=tuple(
            problem._replace(path=problem.path and normpath(f"{folder}/{problem.path}"))
            for problem in report.problems
        ),
        unread=tuple(each._replace(path=f"{folder}/{each.path}") for each in report.unread),
        read=lambda path: report.read(names[path]),
    )


def related_lines(finding: Finding) -> list[str]:
    """Return a line for each other place that a finding points to."""
    return [
        one_line(f"see also {each.path}:{each.line}:{each.column}: {each.snippet.strip()}")
        for each in finding.related
    ]
