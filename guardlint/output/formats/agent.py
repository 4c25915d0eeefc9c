"""Findings for a coding agent: each instruction once, and each place with its line of code."""

from __future__ import annotations

from collections.abc import Iterable

from guardlint.model import SEVERITIES, Finding, Report
from guardlint.output.formats.text import summary
from guardlint.output.plain import inert, lines, one_line
from guardlint.output.views import related_lines


def render(report: Report) -> str:
    return inert("".join(f"{group}\n" for group in groups(report.findings))) + summary(report)


def groups(findings: Iterable[Finding]) -> list[str]:
    """Return a paragraph for each lesson and instruction, errors first."""
    grouped: dict[tuple[int, str, str], list[Finding]] = {}
    for finding in findings:
        key = SEVERITIES.index(finding.severity), finding.lesson, finding.instruction
        grouped.setdefault(key, []).append(finding)
    return [_paragraph(grouped[key]) for key in sorted(grouped, key=lambda key: key[:2])]


def _paragraph(findings: list[Finding]) -> str:
    first = findings[0]
    rows = [
        f"{first.severity} {first.lesson}: {lines(first.message, '  ')}",
        f"fix: {lines(first.instruction, '  ')}",
    ]
    for finding in findings:
        place = f"{finding.path}:{finding.line}:{finding.column}"
        # A finding about a setting or a whole file has no code.
        code = finding.snippet.strip()
        message = finding.message if finding.message != first.message else ""
        what = f"{code}  ({message})" if code and message else code or message
        rows.append(one_line(f"  {place}: {what}" if what else f"  {place}"))
        rows += (f"    {row}" for row in related_lines(finding))
    return "\n".join(rows) + "\n"
