"""Take the rules of some sources to lessons in the playbook."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from guardlint.engine.checker import UNPARSED
from guardlint.importers.ast_grep import CONFIGS
from guardlint.importers.proving import Proved, Prover
from guardlint.importers.record import Record
from guardlint.importers.sources import SILENCERS, read_source
from guardlint.importers.values import Draft, Skip, Unsayable
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding, GuardlintError, Problem
from guardlint.project.project import Project
from guardlint.scan.scan import Progress, scan
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure, in_workers

Item = TypeVar("Item")
_MOST_PLACES_TRIED = 3


class Imported(NamedTuple):
    source_id: str
    lesson: Lesson
    # "new", "updated" or "unchanged".
    state: str
    findings: int
    # The kinds of example that it still needs.
    lacks: Sequence[str]
    notes: Sequence[str]


class Outcome(NamedTuple):
    imported: list[Imported]
    skipped: list[Skip]
    errors: list[GuardlintError]
    # How many of the findings have a comment that silenced them in the other tool.
    silenced: int
    # The places where the new lessons could not look, because the code does not parse.
    unparsed: int
    # The files that the new lessons could not check.
    problems: Sequence[Problem]
    # The paths of lessons whose rule its source no longer has.
    orphans: list[str]


def import_sources(
    project: Project, sources: Sequence[str], *, dry_run: bool, progress: Progress | None = None
) -> Outcome:
    record = Record(project)
    read = [each for source in dict.fromkeys(sources) for each in read_source(source, project)]
    # Two sources may overlap, as a folder and a file in it do.
    drafts = list({repr(each): each for each in read if isinstance(each, Draft)}.values())
    skipped = [each for each in read if isinstance(each, Skip)]
    errors = [each for each in read if isinstance(each, GuardlintError)]
    orphans = [] if errors else _orphans(record, sources, drafts, skipped)
    placed, earlier = _placed(record, drafts, skipped)
    prover = Prover(ExampleRunner(project.registry.languages, project.registry.coded))
    proved = []
    for each in _each(
        project, lambda x: prover.proved(*x), placed, [x[0] for x in placed], skipped
    ):
        try:
            record.claim_aliases(each.lesson)
            proved.append(each)
        except Unsayable as cause:
            skipped.append(Skip(each.draft.source_id, str(cause)))
    findings, problems = _findings(project, [each.lesson for each in proved], progress)

    def complete(each: Proved) -> Proved:
        before = earlier[each.lesson.path]
        places = _places(project, findings[each.lesson.id])
        return prover.completed(each, before.examples if before else (), places)

    proved = _each(project, complete, proved, [each.draft for each in proved], skipped)
    if not dry_run:
        record.write([(each.draft, each.lesson) for each in proved])
    imported = [
        _imported(each, earlier[each.lesson.path], findings[each.lesson.id]) for each in proved
    ]
    silenced = _silenced(project, proved, findings)
    skipped = [_with_earlier(record, each, proved) for each in skipped]
    return Outcome(imported, skipped, errors, silenced, len(findings[UNPARSED]), problems, orphans)


def _placed(
    record: Record, drafts: list[Draft], skipped: list[Skip]
) -> tuple[list[tuple[Draft, str]], dict[str, Lesson | None]]:
    """Return each draft with its path, and by path the lesson that an earlier run left there."""
    placed, earlier = [], {}
    for draft in drafts:
        try:
            path, lesson = record.place(draft)
        except Unsayable as cause:
            skipped.append(Skip(draft.source_id, str(cause)))
        else:
            placed.append((draft, path))
            earlier[path] = lesson
    return placed, earlier


def _each(
    project: Project,
    step: Callable[[Item], Proved],
    items: Sequence[Item],
    drafts: Sequence[Draft],
    skipped: list[Skip],
) -> list[Proved]:
    """Take a step in workers, since a pattern or a test can crash a parser. Failures are skips."""

    def attempt(number: int) -> Proved | str:
        try:
            return step(items[number])
        except Unsayable as cause:
            return str(cause)

    found = []
    results = dict(in_workers(attempt, range(len(items)), 0, 3 * project.settings.seconds))
    for number, draft in enumerate(drafts):
        if isinstance(result := results[number], Proved):
            found.append(result)
        else:
            cause = result.cause if isinstance(result, Failure) else result
            skipped.append(Skip(draft.source_id, cause))
    return found


def _findings(
    project: Project, lessons: list[Lesson], progress: Progress | None
) -> tuple[dict[str, list[Finding]], Sequence[Problem]]:
    found: dict[str, list[Finding]] = {each.id: [] for each in lessons}
    found[UNPARSED] = []
    chosen = [each.id for each in lessons if each.enabled and each.rules]
    if not chosen:
        return found, ()
    kept = [each for each in project.playbook if each.id not in found]
    report = scan(project.with_playbook([*kept, *lessons]), select=chosen, progress=progress)
    for finding in report.findings:
        if finding.lesson in found:
            found[finding.lesson].append(finding)
    # That there is no code to check yet is no fault of an import.
    return found, [problem for problem in report.problems if problem.path]


def _places(project: Project, findings: list[Finding]) -> Iterator[tuple[Source, int]]:
    """Yield some findings' files and lines, those with the least code first."""
    for each in sorted(findings, key=lambda each: each.end_line - each.line)[:_MOST_PLACES_TRIED]:
        language = project.registry.languages.of_path(each.path)
        yield Source(each.path, project.files.read(each.path), language), each.line


def _imported(proved: Proved, earlier: Lesson | None, findings: list[Finding]) -> Imported:
    draft, lesson = proved
    state = "new" if earlier is None else "unchanged" if earlier.text == lesson.text else "updated"
    return Imported(draft.source_id, lesson, state, len(findings), proved.lacks, draft.notes)


def _silenced(project: Project, proved: list[Proved], findings: dict[str, list[Finding]]) -> int:
    """Count the comments of each rule's own tool, on its findings' lines and those above."""
    lines = cache(lambda path: project.files.read(path).splitlines())
    comments = set()
    for draft, lesson in proved:
        for each in findings[lesson.id] if draft.tool in SILENCERS else ():
            for number in range(max(each.line - 2, 0), min(each.line, len(lines(each.path)))):
                if re.search(SILENCERS[draft.tool], lines(each.path)[number]):
                    comments.add((each.path, number))
    return len(comments)


def _with_earlier(record: Record, skip: Skip, proved: list[Proved]) -> Skip:
    """A rule may have changed into one that cannot be said. Its old lesson still runs."""
    names = {name for name, each in record.entries.items() if each.source_id == skip.source_id}
    names -= {each.lesson.id for each in proved}
    for lesson in record.project.playbook:
        if lesson.id in names and lesson.path not in skip.reason:
            return skip._replace(reason=f"{skip.reason}. {lesson.path} stays as it was imported")
    return skip


def _orphans(
    record: Record, sources: Sequence[str], drafts: list[Draft], skipped: list[Skip]
) -> list[str]:
    """Return the lessons whose rule is gone from its file, or whose file is gone from its folder."""
    root = record.project.root
    paths = {Path(os.path.realpath(source)) for source in sources}
    # The rules of an ast-grep project lie below its settings.
    paths |= {each.parent for each in paths if each.name in CONFIGS}
    origins = {each.origin for each in drafts}
    present = {each.source_id for each in drafts} | {each.source_id for each in skipped}
    entries = record.entries.items()
    for _, entry in entries:
        file = (root / entry.origin).resolve()
        is_gone = ":" not in entry.origin and not file.exists()
        if is_gone and paths & set(file.parents):
            origins.add(entry.origin)
    gone = {
        name for name, each in entries if each.origin in origins and each.source_id not in present
    }
    return [each.path for each in record.project.playbook if each.id in gone]
