"""Check a project's files against the rules in force. The ratchet is not applied here."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from guardlint.engine.checker import Checker, Outcome, overrun
from guardlint.engine.identity import digest
from guardlint.model import Finding, LessonSummary, Problem, Report, Silenced, in_order
from guardlint.project.codec import decode_finding
from guardlint.project.facts import ProjectFacts
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded, shut_folders, targets
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source
from guardlint.system.files import Files, WorkTree

# Told the number of files done, and of all.
Progress = Callable[[int, int], None]
# For fewer files, loading the whole project's results costs more than checking them.
_FEWEST_CACHED = 8
# A file this large is not even searched for words.
_MOST_READ = 100_000_000


class Job(NamedTuple):
    name: str
    language: Language | None
    # The guards that apply to the file.
    numbers: tuple[int, ...]


def scan(
    project: Project,
    paths: Sequence[str] = (),
    *,
    select: Sequence[str] = (),
    jobs: int = 0,
    progress: Progress | None = None,
    checker: Checker | None = None,
) -> Report:
    """Check paths from the project's root, or all of it. `checker` stands in for the lessons."""
    checker = checker or project.checker(select)
    work, problems = plan(project, checker, paths)
    findings: list[Finding] = []
    silenced: list[Silenced] = []
    for outcome in _outcomes(project, checker, work, jobs, progress):
        findings += outcome.findings
        problems += outcome.problems
        silenced += outcome.silenced
    if not work and _expects_files(project, paths):
        remedy = "Run guardlint in a project's folder, and look at `exclude` and .gitignore."
        problems.append(Problem("", f"no source file was found, so nothing was checked. {remedy}"))
    return Report(
        files_checked=sum(job.language is not None for job in work),
        findings=in_order(findings),
        problems=tuple(sorted(problems, key=lambda problem: (problem.path, problem.message))),
        lessons=_summaries(project, checker, findings),
        silenced=tuple(sorted(silenced, key=lambda each: (each.finding.path, each.line))),
        read=project.files.read,
    )


def plan(
    project: Project, checker: Checker, paths: Sequence[str]
) -> tuple[list[Job], list[Problem]]:
    """Return the files to check with their guards, and what went wrong in choosing those."""
    facts = ProjectFacts(project.files, project.settings, project.registry.languages)
    every = (Job(*each, checker.applicable(*each, facts)) for each in targets(project, paths))
    work = [job for job in every if job.language or job.numbers]
    project.files.preload(job.name for job in work)
    shut = [failed(name, "the folder cannot be read") for name in shut_folders(project, paths)]
    return work, [*facts.problems.values(), *shut]


def failed(name: str, cause: str) -> Problem:
    return Problem(
        name,
        f"{cause}, so it was not checked. Add it to `exclude` in the settings if it must stay.",
    )


def _expects_files(project: Project, paths: Sequence[str]) -> bool:
    """A hook may name any file, but a whole project or a folder with no source is a mistake."""
    folders = (path for path in paths if (project.root / path).is_dir())
    return not paths or any(path == "." or not is_excluded(project, f"{path}/") for path in folders)


def _outcomes(
    project: Project, checker: Checker, work: list[Job], jobs: int, progress: Progress | None
) -> Iterator[Outcome]:
    files = project.files
    cached = project.cache.folder is not None and len(work) >= _FEWEST_CACHED
    key = _cache_key(project, checker) if cached else ()
    stored = project.cache.load(*key) if cached else {}
    stamps = {numbers: digest(repr(numbers).encode()) for numbers in {job.numbers for job in work}}
    todo = []
    for job in work:
        entry = stored.get(job.name)
        if entry and entry[:2] == [_digest_now(files, job.name), stamps[job.numbers]]:
            silenced = [Silenced(decode_finding(row[0]), *row[1:]) for row in entry[3]]
            yield Outcome(list(map(decode_finding, entry[2])), (), silenced)
        else:
            todo.append(job)
    fresh = _checked(project, checker, todo, jobs, cached) if todo else ()
    for done, (job, content, outcome) in enumerate(fresh, 1):
        if content and not outcome.problems:
            stored[job.name] = [content, stamps[job.numbers], outcome.findings, outcome.silenced]
        yield outcome
        if progress:
            progress(done, len(todo))
    if cached and todo:
        project.cache.store({name: e for name, e in stored.items() if files.is_file(name)}, *key)


def _checked(
    project: Project, checker: Checker, todo: list[Job], jobs: int, cached: bool
) -> Iterator[tuple[Job, str, Outcome]]:
    """Check files in workers. Each result that may be cached has the digest of what was read."""
    from guardlint.scan.retries import with_retries
    from guardlint.system.workers import Failure, in_workers

    files, seconds = project.files, project.settings.seconds
    if isinstance(files, WorkTree) and len(todo) > 1:
        # Large files go first, so that no worker is left with one at the end.
        todo.sort(key=lambda job: -_size(os.path.join(files.root, job.name)))
    hasty = partial(_check, files, checker, cached=cached, hasty=True)
    # Whether a file gets a retry depends on the other files, so its result is not cached.
    patient = partial(_check, files, checker, cached=False, hasty=False)
    with closing(in_workers(hasty, todo, jobs, seconds)) as results:
        for job, result in with_retries(results, patient, seconds):
            if isinstance(result, Failure):
                files.fatal[job.name] = result.cause
                result = "", Outcome(problems=[failed(job.name, result.cause)])
            content, outcome = result
            if endless := overrun(outcome.problems):
                files.fatal[job.name] = f"the lesson `{min(endless)}` backtracks without end on it"
            yield job, content, outcome


def _check(
    files: Files, checker: Checker, job: Job, cached: bool, hasty: bool
) -> tuple[str, Outcome]:
    """Return the digest of what was read, and the outcome."""
    try:
        data = files.read(job.name, _MOST_READ)
    except OSError as error:
        return "", Outcome(problems=[failed(job.name, f"it cannot be read ({error.strerror})")])
    if len(data) >= _MOST_READ and (job.language or b"\0" not in data[:8000]):
        return "", Outcome(problems=[failed(job.name, f"it has over {_MOST_READ // 10**6} MB")])
    source = Source(job.name, data, job.language)
    source.hasty = hasty
    return digest(data, 16) if cached else "", checker.check(source, job.numbers)


def _digest_now(files: Files, name: str) -> str:
    try:
        return digest(files.read(name, _MOST_READ), 16)
    except OSError:
        return ""


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0


def _cache_key(project: Project, checker: Checker) -> tuple[str, ...]:
    rules = checker.guards, sorted(checker.known), sorted(checker.selected), checker.most_bytes
    return (
        "results",
        str(project.root),
        type(project.files).__name__,
        str(project.settings.seconds),
        digest(ascii(rules).encode(), 16),
    )


def _summaries(
    project: Project, checker: Checker, findings: Sequence[Finding]
) -> tuple[LessonSummary, ...]:
    lessons = {lesson.id: lesson for lesson in project.lessons}
    ruled = {guard.lesson for guard in checker.guards if guard.rule.queries}
    ran = sorted((ruled | {finding.lesson for finding in findings}) & project.ids)
    return tuple((lessons.get(name) or project.lesson(name)).summary() for name in ran)
