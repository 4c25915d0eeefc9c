"""The Markdown page of a GitHub job: every lesson that was broken, with its instruction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.model import Finding, Report
from guardlint.output.formats.text import summary
from guardlint.output.markdown import labelled, literal, prose
from guardlint.output.plain import counted
from guardlint.output.views import worst_first

# GitHub drops a summary of over 1 MiB. Places give way before any lesson does.
_MOST_BYTES = 1_000_000
_PLACES_PER_LESSON = (50, 5, 1)
_MOST_CHARACTERS = 2000
# These pass, so only a person who reads them can object: waivers, deleted tests and their kin.
_FOR_THE_REVIEWER = ("waiver-added", "check-dodged")


def job_summary(report: Report) -> str:
    lessons: dict[str, list[Finding]] = {}
    for finding in worst_first(report.findings):
        lessons.setdefault(finding.lesson, []).append(finding)
    for most in _PLACES_PER_LESSON:
        parts = [
            "## guardlint",
            *map(prose, summary(report).splitlines()),
            *_problems(report, most),
        ]
        sections = {name: "\n\n".join(_lesson(found, most)) for name, found in lessons.items()}
        to_review = [sections.pop(name) for name in _FOR_THE_REVIEWER if name in sections]
        parts += sections.values()
        if to_review:
            parts += ["## For the reviewer", *to_review]
        if len((page := "\n\n".join(parts) + "\n").encode()) <= _MOST_BYTES:
            return page
    whole = page.encode()[:_MOST_BYTES].rpartition(b"\n\n### ")[0].decode()
    return f"{whole}\n\nThe other lessons do not fit on this page. The log lists every finding.\n"


def _problems(report: Report, most: int) -> Iterator[str]:
    if report.problems:
        yield "### Not checked"
        rows = [
            f"- In {literal(problem.path) or 'the project'}: {prose(_cut(problem.message))}"
            for problem in report.problems[:most]
        ]
        yield _listed(rows, len(report.problems))


def _lesson(findings: Sequence[Finding], most: int) -> Iterator[str]:
    first = findings[0]
    yield f"### {literal(first.lesson)}: {counted(len(findings), first.severity)}"
    yield labelled("Mistake", _cut(first.message))
    yield labelled("Fix", _cut(first.instruction))
    yield _listed([_place(finding, first) for finding in findings[:most]], len(findings))


def _place(finding: Finding, first: Finding) -> str:
    """Messages may name captures, so a place repeats what differs from the first."""
    row = f"- At {literal(finding.path)}:{finding.line}:{finding.column}"
    if finding.message != first.message:
        row += f" — {prose(_cut(finding.message))}"
    if finding.instruction != first.instruction:
        row += f" — **Fix:** {prose(_cut(finding.instruction))}"
    return row


def _listed(rows: list[str], total: int) -> str:
    if more := total - len(rows):
        rows = [*rows, f"- and {more} more, in the log"]
    return "\n".join(rows)


def _cut(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
