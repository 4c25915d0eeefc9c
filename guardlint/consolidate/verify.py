"""Run the examples and the repository's check under the merged playbook, and compare."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from guardlint.consolidate.building import broken_examples
from guardlint.consolidate.proposal import Merge, overlap
from guardlint.consolidate.sightings import sightings
from guardlint.consolidate.writing import with_merges
from guardlint.lessons.examples import ExampleRunner
from guardlint.model import SEVERITIES, Finding, Problem, Report
from guardlint.project.project import Project
from guardlint.system.workers import Failure, in_workers


def differences(
    project: Project,
    merges: Sequence[Merge],
    check: Callable[[Project], Report],
    widened: Collection[str] = (),
) -> list[Problem]:
    """Return all that the merges would change for the worse. `widened` lessons may flag more."""
    after = with_merges(project, merges)
    after.validate()
    home = {name: merge.lesson.id for merge in merges for name in merge.replaces}
    found = list(_examples(project, merges))

    # Lost findings are looked for without suppressions: any old id now silences a merged finding.
    merged = set(home.values())
    old = sightings(project, (guard for guard in project.guards() if guard.lesson in home))
    new = sightings(after, (guard for guard in after.guards() if guard.lesson in merged))
    for finding in _unmatched(_renamed(old.findings, home), new.findings, no_lower=True):
        found.append(_at(finding, f"`{finding.lesson}` would no longer flag this as it does"))

    before, now = check(project), check(after)
    fresh = [
        *_unmatched(new.findings, _renamed(old.findings, home)),
        *_unmatched(now.findings, _renamed(before.findings, home)),
    ]
    for finding in dict.fromkeys(fresh):
        if finding.lesson not in widened:
            found.append(_at(finding, f"`{finding.lesson}` would be new here ({finding.message})"))
    # A folder with a playbook and no code has nothing to compare, and nothing to lose.
    unchecked = (each for each in (*before.problems, *now.problems) if each.path)
    return list(dict.fromkeys([*found, *unchecked]))


def _examples(project: Project, merges: Sequence[Merge]) -> Iterator[Problem]:
    runner = ExampleRunner(project.registry.languages, project.registry.coded)
    lessons = {lesson.id: lesson for lesson in project.playbook}

    def broken(merge: Merge) -> list[str]:
        members = [lessons[name] for name in sorted(merge.replaces)]
        return [
            f"the {each.kind.title()} example `{each.code.strip()}` would fail"
            for each in broken_examples(merge.lesson, members, runner)
        ]

    results = in_workers(broken, merges, 0, 12 * project.settings.seconds)
    for merge, causes in sorted(results, key=lambda result: result[0].lesson.id):
        for cause in [causes.cause] if isinstance(causes, Failure) else causes:
            yield Problem(merge.lesson.path, f"{cause}.")


def _renamed(findings: Iterable[Finding], home: Mapping[str, str]) -> list[Finding]:
    return [each._replace(lesson=home.get(each.lesson, each.lesson)) for each in findings]


def _unmatched(
    findings: Iterable[Finding], others: Iterable[Finding], no_lower: bool = False
) -> Iterator[Finding]:
    """Yield the findings that overlap none of the same lesson's among the others."""
    by_line: dict[tuple[str, str, int], list[Finding]] = {}
    for other in others:
        for line in range(other.line, other.end_line + 1):
            by_line.setdefault((other.lesson, other.path, line), []).append(other)
    for finding in findings:
        lines = range(finding.line, finding.end_line + 1)
        near = (x for line in lines for x in by_line.get((finding.lesson, finding.path, line), ()))
        severities = (
            SEVERITIES[: SEVERITIES.index(finding.severity) + 1] if no_lower else SEVERITIES
        )
        if not any(overlap(finding, other) and other.severity in severities for other in near):
            yield finding


def _at(finding: Finding, cause: str) -> Problem:
    return Problem(f"{finding.path}:{finding.line}", f"{cause}.")
