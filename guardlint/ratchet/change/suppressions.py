"""Find the suppressions that a change added, or made to cover more."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from functools import partial

from guardlint.engine.checker import Checker
from guardlint.engine.suppressions import Suppression, suppressions
from guardlint.model import Finding, Problem
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.marks import Mark, new_marks, read_sides
from guardlint.scan.scan import Job
from guardlint.syntax.source import Source, find_all


def added_suppressions(change: Difference) -> tuple[list[Loosening], list[Problem]]:
    project = change.now.project
    owners = {alias: lesson.id for lesson in project.lessons for alias in lesson.aliases}
    before, after, problems = read_sides(change, partial(_marks, change.now.checker, owners))
    found = [
        Loosening(
            mark.path,
            mark.line,
            f"a suppression of `{mark.kind}` " + ("now covers more" if old else "was added"),
        )
        for mark, old in new_marks(change, before, after)
    ]
    return found, problems


def without_suppressions(checker: Checker) -> Checker:
    """Return a copy that ignores suppressions, as a checker that knows no ids does."""
    unsuppressed = copy(checker)
    unsuppressed.known = ()
    return unsuppressed


def _marks(checker: Checker, owners: dict[str, str], file: Source, job: Job) -> Iterator[Mark]:
    """Yield a mark for each lesson that each suppression names, with what it silences."""
    directives = [each for each in _directives(checker, file) if not each.fault(checker.known)]
    if not directives:
        return
    shown = set(map(_place, checker.check(file, job.numbers).findings))
    silenced: dict[tuple[Suppression, str], list[Finding]] = {
        (each, owners.get(name, name)): [] for each in directives for name in each.ids
    }
    for finding in without_suppressions(checker).check(file, job.numbers).findings:
        naming = [key for key in silenced if key[1] == finding.lesson]
        if naming and _place(finding) not in shown:
            silenced[min(naming, key=partial(_distance, finding))].append(finding)
    for (directive, lesson), findings in silenced.items():
        identity = findings[0].identity if findings else ""
        yield Mark(file.path, directive.line, lesson, identity, len(findings), directive.reason)


def _directives(checker: Checker, file: Source) -> list[Suppression]:
    offsets = list(find_all(file.lowered, b"guardlint"))
    if not offsets or file.language is None or b"ignore" not in file.lowered:
        return []
    guests = [each for each in checker.languages.all.values() if file.language.name in each.hosts]
    return suppressions(file, [part for guest in guests for part in guest.fragments(file, offsets)])


def _place(finding: Finding) -> tuple[object, ...]:
    return finding.lesson, finding.line, finding.column, finding.end_line, finding.end_column


def _distance(finding: Finding, key: tuple[Suppression, str]) -> int:
    directive = key[0]
    line = directive.line if directive.trailing else directive.next_line
    return min(abs(line - finding.line), abs(line - finding.end_line))
