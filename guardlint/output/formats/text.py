"""Findings for a person to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from unicodedata import combining, east_asian_width

from guardlint.model import SEVERITIES, Finding, Report
from guardlint.output.plain import counted, inert, lines, one_line

# Gives a text in one of rich's styles.
Paint = Callable[[str, str], str]
_COLOURS = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}


def render(report: Report, paint: Paint = lambda text, style: text) -> str:
    findings = "".join(f"{finding_text(finding, paint)}\n" for finding in report.findings)
    return inert(findings) + summary(report)


def finding_text(finding: Finding, paint: Paint = lambda text, style: text) -> str:
    colour = _COLOURS[finding.severity]
    place = f"{one_line(finding.path)}:{finding.line}:{finding.column}"
    rows = [
        f"{paint(place, 'bold')} {paint(finding.severity, colour)} {finding.lesson}",
        f"  {lines(finding.message, '  ')}",
        *(f"  {row}" for row in quoted(finding, paint, colour)),
        f"  {paint('fix:', 'bold green')} {lines(finding.instruction, '       ')}",
    ]
    return "\n".join(rows) + "\n"


def quoted(finding: Finding, paint: Paint, colour: str) -> list[str]:
    """Return the finding's line of code, and a line that underlines the mistake."""
    snippet = finding.snippet
    if not snippet.strip():
        return []
    start = max(finding.column - finding.snippet_column, 0)
    end = finding.end_column - finding.snippet_column if finding.end_line == finding.line else None
    before, marked, whole = (
        one_line(part).replace("\t", "    ")
        for part in (snippet[:start], snippet[start:end], snippet)
    )
    gutter = str(finding.line)
    carets = " " * _width(before) + paint("^" * max(_width(marked.rstrip()), 1), colour)
    return [
        f"{paint(f'{gutter} │', 'dim')} {whole.rstrip()}",
        f"{paint(' ' * len(gutter) + ' │', 'dim')} {carets}",
    ]


def summary(report: Report) -> str:
    counts = Counter(finding.severity for finding in report.findings)
    found = ", ".join(counted(counts[level], level) for level in SEVERITIES if counts[level])
    text = f"{found or 'No findings'} in {counted(report.files_checked, 'file')}"
    if report.baselined:
        text += f"; {len(report.baselined)} in the baseline"
    if report.problems:
        text += f", but {counted(len(report.problems), 'problem')} left the check incomplete"
    fixes = Counter(finding.fix.safe for finding in report.findings if finding.fix)
    flags = {True: "--fix", False: "--unsafe-fixes"}
    offers = [f"{fixes[safe]} with `{flag}`" for safe, flag in flags.items() if fixes[safe]]
    return f"{text}. Fixable: {', '.join(offers)}.\n" if offers else f"{text}.\n"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
