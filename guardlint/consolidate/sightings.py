"""What each rule finds in the repository today, whatever is suppressed or in the baseline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from guardlint.consolidate.proposal import overlap
from guardlint.engine.checker import Checker
from guardlint.engine.rule import Guard
from guardlint.model import Finding, Problem, Report, in_order
from guardlint.project.project import Project
from guardlint.scan.scan import Job, plan, scan


class Sightings(NamedTuple):
    findings: Sequence[Finding]
    # Each distinct set of lessons that apply to one file.
    together: Sequence[frozenset[str]]
    problems: Sequence[Problem]


def sightings(project: Project, guards: Iterable[Guard] | None = None) -> Sightings:
    """Run the rules in force, or only these."""
    guards = [
        each for each in (project.guards() if guards is None else guards) if each.rule.queries
    ]
    # A checker that knows no ids reads no suppressions.
    checker = Checker(
        guards,
        project.registry.languages,
        project.registry.coded,
        most_bytes=project.settings.most_bytes,
    )
    jobs, _ = plan(project, checker, ())
    if not jobs or not guards:
        return Sightings((), (), ())
    return sightings_in(scan(project, checker=checker), checker, jobs)


def sightings_in(report: Report, checker: Checker, jobs: Iterable[Job]) -> Sightings:
    """Return the sightings of a scan that has been made."""
    ruled = {guard.lesson for guard in checker.guards if guard.rule.queries}
    findings = (*report.findings, *(each.finding for each in report.silenced))
    numbers = dict.fromkeys(job.numbers for job in jobs)
    together = [frozenset(checker.guards[n].lesson for n in each) & ruled for each in numbers]
    return Sightings(in_order(f for f in findings if f.lesson in ruled), together, report.problems)


def overlapping(findings: Iterable[Finding]) -> Iterator[tuple[Finding, Finding]]:
    """Yield each two findings that share some code. They must come in a report's order."""
    still_open: list[Finding] = []
    for finding in findings:
        still_open = [earlier for earlier in still_open if overlap(earlier, finding)]
        yield from ((earlier, finding) for earlier in still_open)
        still_open.append(finding)


def shadowing(findings: Sequence[Finding]) -> dict[str, set[str]]:
    """Return for each lesson with findings the others that flag some code of every one."""
    beside: dict[Finding, set[str]] = {finding: set() for finding in findings}
    for one, other in overlapping(findings):
        beside[one].add(other.lesson)
        beside[other].add(one.lesson)
    found: dict[str, set[str]] = {}
    for finding, lessons in beside.items():
        found[finding.lesson] = found.get(finding.lesson, lessons) & lessons - {finding.lesson}
    return found
