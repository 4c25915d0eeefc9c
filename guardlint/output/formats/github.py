"""Annotations for GitHub Actions. Errors come first, since a step shows only ten of a kind."""

from __future__ import annotations

from guardlint.model import Finding, Report
from guardlint.output.formats.text import totals
from guardlint.output.plain import lines, one_line
from guardlint.output.unread import unread_text
from guardlint.output.views import related_lines, worst_first

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    problems = (no_verdict(problem.message, problem.path) for problem in report.problems)
    rows = [*problems, *map(_annotation, worst_first(report.findings))]
    if report.unread:
        rows.append(_command("notice", unread_text(report.unread), title="guardlint"))
    return "".join(rows) + totals(report)


def no_verdict(cause: str, path: str = "", line: int = 0) -> str:
    """Return the annotation for something that could not be checked."""
    message = f"{one_line(path)}: {cause}" if path else cause
    return _command("error", message, file=path, line=line, title="guardlint could not check")


def _annotation(finding: Finding) -> str:
    # The log shows the message alone, and GitHub drops columns that span lines.
    place = f"{one_line(finding.path)}:{finding.line}:{finding.column}"
    columns = {"col": finding.column, "endColumn": finding.end_column}
    return _command(
        _COMMANDS[finding.severity],
        "\n".join(
            [f"{place}: {finding.message}", *related_lines(finding), f"Fix: {finding.instruction}"]
        ),
        file=finding.path,
        line=finding.line,
        endLine=finding.end_line,
        **(columns if finding.line == finding.end_line else {}),
        title=finding.lesson,
    )


def _command(name: str, message: str, **properties: str | int) -> str:
    written = ",".join(
        f"{key}={one_line(str(value).translate(_IN_PROPERTY))}"
        for key, value in properties.items()
        if value
    )
    return f"::{name} {written}::{lines(message).translate(_IN_MESSAGE)}\n"
