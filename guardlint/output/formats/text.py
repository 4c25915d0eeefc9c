"""Findings for a person to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from unicodedata import combining, east_asian_width

from guardlint.model import SEVERITIES, Finding, Report, Severity
from guardlint.output.plain import counted, inert, lines, one_line
from guardlint.output.unread import unread_text
from guardlint.output.views import related_lines

# Gives a text in one of rich's styles.
Paint = Callable[[str, str], str]
_MOST_PLACES = 3
_OF_OTHER_LESSONS = ("unparsed-code", "unused-suppression")
_COLOURS = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}


def render(report: Report, paint: Paint = lambda text, style: text, *, fold: bool = True) -> str:
    """Give each lesson's findings, errors first, then a table of the lessons and the next step."""
    table = _table(report.findings, paint) + _next_step(report)
    return inert(findings_text(report.findings, paint, fold=fold) + table) + summary(report)


def findings_text(findings: Sequence[Finding], paint: Paint, *, fold: bool = True) -> str:
    """Give each instruction once. Past a few places, what is no error is only counted."""
    paragraphs = []
    for (severity, lesson), alike in _by_lesson(findings).items():
        # A waiver is there to be read, and a ratchet's notices each say something else.
        whole = not fold or severity == "error" or not alike[0].snippet
        shown = alike if whole or len(alike) <= _MOST_PLACES + 1 else alike[:_MOST_PLACES]
        said: set[str] = set()
        for finding in shown:
            paragraphs.append(_finding_text(finding, paint, finding.instruction not in said))
            said.add(finding.instruction)
        if more := len(alike) - len(shown):
            # What guardlint's own lessons find depends on all the rules that run.
            only = "" if lesson in _OF_OTHER_LESSONS else f" --select {lesson}"
            command = f"guardlint check{only} --all"
            paragraphs.append(paint(f"… and {more} more; `{command}` shows them.", "dim") + "\n")
    return "".join(f"{paragraph}\n" for paragraph in paragraphs)


def _by_lesson(findings: Iterable[Finding]) -> dict[tuple[Severity, str], list[Finding]]:
    groups: dict[tuple[Severity, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.lesson)):
        groups.setdefault((finding.severity, finding.lesson), []).append(finding)
    return groups


def _finding_text(finding: Finding, paint: Paint, with_instruction: bool) -> str:
    colour = _COLOURS[finding.severity]
    place = f"{one_line(finding.path)}:{finding.line}:{finding.column}"
    rows = [
        f"{paint(place, 'bold')} {paint(finding.severity, colour)} {finding.lesson}",
        f"  {lines(finding.message, '  ')}",
        *(f"  {row}" for row in quoted(finding, paint, colour)),
        *(f"  {row}" for row in related_lines(finding)),
    ]
    if with_instruction:
        rows.append(f"  {paint('fix:', 'bold green')} {lines(finding.instruction, '       ')}")
    return "\n".join(rows) + "\n"


def _table(findings: Sequence[Finding], paint: Paint) -> str:
    """Count the findings by lesson, unless they are few enough to take in at a glance."""
    if len(findings) <= _MOST_PLACES:
        return ""
    groups = _by_lesson(findings)
    width = max(len(lesson) for _, lesson in groups)
    rows = []
    for (severity, lesson), alike in groups.items():
        files = counted(len({finding.path for finding in alike}), "file")
        level = paint(severity.ljust(len("warning")), _COLOURS[severity])
        stops = ", an error in new code" if any(map(_would_fail, alike)) else ""
        rows.append(f"{len(alike):>5}  {level}  {lesson.ljust(width)}  in {files}{stops}\n")
    return "".join(rows) + "\n"


def _next_step(report: Report) -> str:
    if len(report.findings) <= _MOST_PLACES:
        return ""
    errors = [finding for finding in report.findings if finding.severity == "error"]
    if errors and (report.is_change or report.baselined):
        return "Next: fix the errors.\n"
    if errors:
        return "Next: fix the errors, or freeze what is old with `guardlint baseline`.\n"
    if report.is_change:
        return (
            "Next: nothing here fails the change; `guardlint explain ID` tells a lesson's story.\n"
        )
    return "Next: old code needs no change. The hooks, and `check --base main`, stop what is new.\n"


def _would_fail(finding: Finding) -> bool:
    return finding.new_code == "error"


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
    """Return the line that sums a run up, below the one that says what it did not read."""
    unread = inert(unread_text(report.unread))
    return f"{unread}\n{totals(report)}" if unread else totals(report)


def totals(report: Report) -> str:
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
    if failing := sum(map(_would_fail, report.findings)):
        text += f"; {failing} would fail as new code"
    remarks = "".join(f"{inert(one_line(remark))}\n" for remark in report.remarks)
    return remarks + (f"{text}. Fixable: {', '.join(offers)}.\n" if offers else f"{text}.\n")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
