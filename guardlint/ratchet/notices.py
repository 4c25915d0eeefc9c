"""Report what the ratchet sees as ordinary findings of guardlint's own lessons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from guardlint.engine.identity import digest, fingerprint
from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding, Report, Severity, in_order
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.baseline.file import Entry
from guardlint.ratchet.pairing.owners import owner_of

STALE = "stale-baseline"
WEAKENED = "guardrail-weakened"
DODGED = "check-dodged"
WAIVED = "waiver-added"


def notice(
    lesson: Lesson, path: str, line: int, detail: str, severity: Severity | None = None
) -> Finding:
    """Return a finding about a line as a whole."""
    return Finding(
        lesson.id,
        severity or lesson.severity,
        path,
        line,
        1,
        line,
        1,
        message=f"{lesson.title}: {detail}",
        instruction=lesson.instruction,
        identity=digest(detail.encode(errors="backslashreplace"), 6),
    )


def stale_notice(project: Project, entry: Entry, severity: Severity, change: str = "") -> Finding:
    """Report a stale entry with its lesson's severity, so that it fails when its finding would."""
    owner = owner_of(entry.identity)
    place = f"`{owner}` in {entry.path}" if owner else entry.path
    place = "the project" if place == "." else place
    detail = (
        f"`{entry.lesson}` in {place} {change or 'is fixed or gone'}. Run `guardlint baseline`."
    )
    return notice(project.lesson(STALE), BASELINE_FILE, entry.line, detail, severity)


def with_findings(project: Project, report: Report, findings: Iterable[Finding]) -> Report:
    """Return the report with these findings, each with a fingerprint and a described lesson."""
    seen: Counter[tuple[str, str, str]] = Counter()

    def named(finding: Finding) -> Finding:
        seen[key := (finding.lesson, finding.path, finding.identity)] += 1
        return finding._replace(fingerprint=fingerprint(*key, seen[key]))

    ordered = tuple(each if each.fingerprint else named(each) for each in in_order(findings))
    held = tuple(each if each.fingerprint else named(each) for each in report.baselined)
    missing = {lesson for lesson, _, _ in seen} - {lesson.id for lesson in report.lessons}
    lessons = [*report.lessons, *(project.lesson(name).summary() for name in missing)]
    return report._replace(
        findings=ordered, baselined=held, lessons=tuple(sorted(lessons, key=lambda x: x.id))
    )
