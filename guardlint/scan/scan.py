"""Check a project's files against the rules in force. The ratchet is not applied here."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from guardlint.engine.checker import Checker, Outcome, overrun
from guardlint.engine.identity import digest
from guardlint.model import Finding, LessonSummary, Problem, Report, Silenced, Unread, in_order
from guardlint.project.project import Project
from guardlint.project.settings import SETTINGS_FILE
from guardlint.scan.discovery import Target, is_excluded, shut_folders, targets
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source
from guardlint.system.files import Files, WorkTree
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.system.workers import Failure

# Told the number of files done, and of all.
Progress = Callable[[int, int], None]
# A file this large is not even searched for words.
_MOST_READ = 100_000_000
_CLEAN = Outcome()


class Job(NamedTuple):
    name: str
    language: Language | None
    # The guards that apply to the file.
    numbers: tuple[int, ...]
    # Where it is read from, if not from the project's files. Its outcome is then not to be cached.
    files: Files | None = None

    @property
    def counts(self) -> bool:
        """guardlint's own settings are checked too, but are no sign that the project was."""
        return self.language is not None and self.name != SETTINGS_FILE

    def source(self, files: Files, data: bytes) -> Source:
        source = Source(self.name, data, self.language)
        source.package_depth = package_depth(files, self)
        return source


class Checked(NamedTuple):
    outcome: Outcome
    # A digest of what was read; empty if the outcome is not to be cached.
    content: str = ""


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
    work, problems = plan(project, checker, paths, jobs=jobs)
    findings: list[Finding] = []
    silenced: list[Silenced] = []
    results = list(outcomes_of(project, checker, work, jobs, progress))
    minified = [Unread(job.name, "minified") for job, outcome in results if outcome.is_minified]
    foreign = [Unread(job.name, "foreign") for job, outcome in results if outcome.is_foreign]
    outcomes = [outcome for _, outcome in results]
    if has_joined := any(outcome.candidates for outcome in outcomes):
        from guardlint.scan.elsewhere import decided

        outcomes = decided(project, checker, outcomes, jobs)
    for outcome in outcomes:
        findings += outcome.findings
        problems += outcome.problems
        silenced += outcome.silenced
    if all(job.name == SETTINGS_FILE for job in work) and _expects_files(project, paths):
        remedy = "Run guardlint in a project's folder, and look at `exclude` and .gitignore."
        problems.append(Problem("", f"no source file was found, so nothing was checked. {remedy}"))
    return Report(
        files_checked=sum(job.counts for job in work) - len(foreign),
        findings=in_order(findings),
        problems=tuple(sorted(problems, key=lambda problem: (problem.path, problem.message))),
        lessons=_summaries(project, checker, findings),
        silenced=tuple(sorted(silenced, key=lambda each: (each.finding.path, each.line))),
        unread=tuple(sorted(minified + foreign)),
        has_joined=has_joined,
        read=project.files.read,
    )


def plan(
    project: Project,
    checker: Checker,
    paths: Sequence[str],
    settle: Callable[[Sequence[Target]], Collection[str]] = lambda chosen: (),
    jobs: int = 0,
) -> tuple[list[Job], list[Problem]]:
    """Return the files to check with their guards, and what went wrong in choosing those.

    The files that `settle` names are listed without guards, and are not read.
    """
    chosen = targets(project, paths)
    settled = settle(chosen)
    open_ones = [each for each in chosen if each.name not in settled]
    # A scope may ask what a file imports.
    project.files.preload(name for name, language in open_ones if language)
    numbers, problems = _applicable(project, checker, open_ones, jobs)
    every = (Job(name, language, numbers.get(name, ())) for name, language in chosen)
    work = [job for job in every if job.language or job.numbers]
    project.files.preload(job.name for job in work if job.name not in settled)
    shut = [failed(name, "the folder cannot be read") for name in shut_folders(project, paths)]
    return work, [*problems.values(), *shut]


def _applicable(
    project: Project, checker: Checker, chosen: Sequence[Target], jobs: int
) -> tuple[dict[str, tuple[int, ...]], dict[str, Problem]]:
    """Return each file's guards, and the problems of the manifests that their scopes asked."""
    facts = project.facts()

    def ask(batch: Sequence[Target]) -> tuple[dict[str, tuple[int, ...]], dict[str, Problem]]:
        return {each.name: checker.applicable(*each, facts) for each in batch}, facts.problems

    # Only a question about a dependency reads the file, so only that is worth sharing out.
    # The check of one file is spared even the import.
    facts_asked = (fact for guard in checker.guards for fact in guard.facts())
    if len(chosen) < 2 or not any(fact.name.endswith("dependency") for fact in facts_asked):
        return ask(chosen)
    from guardlint.system.workers import in_batches

    numbers: dict[str, tuple[int, ...]] = {}
    problems: dict[str, Problem] = {}
    for some_numbers, some_problems in in_batches(ask, chosen, jobs):
        numbers |= some_numbers
        problems |= some_problems
    return numbers, problems


def failed(name: str, cause: str) -> Problem:
    return Problem(
        name,
        f"{cause}, so it was not checked. Add it to `exclude` in the settings if it must stay.",
    )


def _expects_files(project: Project, paths: Sequence[str]) -> bool:
    """A hook may name any file, but a whole project or a folder with no source is a mistake."""
    folders = (path for path in paths if (project.root / path).is_dir())
    return not paths or any(path == "." or not is_excluded(project, f"{path}/") for path in folders)


def outcomes_of(
    project: Project,
    checker: Checker,
    work: list[Job],
    jobs: int,
    progress: Progress | None = None,
    *,
    kept_as: str = "",
) -> Iterator[tuple[Job, Outcome]]:
    """Check each file, or take its outcome from the cache. Under `kept_as`, even a few are kept."""
    if not (project.cache.pays_for(len(work)) or (kept_as and project.cache.folder)):
        for job, checked in _counted(_checked(project, checker, work, jobs), len(work), progress):
            yield job, checked.outcome
        return
    from guardlint.scan.file_cache import FileCache

    stored = FileCache(project, Outcome, "results", kept_as, rules_digest(project, checker))
    guards = {numbers: digest(repr(numbers).encode()) for numbers in {job.numbers for job in work}}
    todo = []
    for job in work:
        if job.name in stored:
            stamp = _digest_now(project.files, job) + guards[job.numbers]
            if outcome := stored.get(job.name, stamp):
                yield job, outcome
                continue
        todo.append(job)
    fresh = _checked(project, checker, todo, jobs, cached=True)
    for job, (outcome, content) in _counted(fresh, len(todo), progress):
        if content and not outcome.problems:
            stored.put(job.name, content + guards[job.numbers], outcome)
        yield job, outcome
    stored.save()


def _counted(
    results: Iterator[tuple[Job, Checked]], total: int, progress: Progress | None
) -> Iterator[tuple[Job, Checked]]:
    for done, result in enumerate(results, 1):
        yield result
        if progress:
            progress(done, total)


def _checked(
    project: Project, checker: Checker, todo: list[Job], jobs: int, cached: bool = False
) -> Iterator[tuple[Job, Checked]]:
    """Check files in workers: first with short limits, and again where those were too short."""
    if not todo:
        return
    from guardlint.scan.retries import give_up, with_retries
    from guardlint.system.workers import Failure, in_workers

    files, seconds = project.files, project.settings.seconds
    if isinstance(files, WorkTree) and len(todo) > 1:
        # Large files go first, so that no worker is left with one at the end.
        root, sizes = os.path.join(files.root, ""), files.sizes
        todo = sorted(todo, key=lambda job: -(sizes.get(job.name) or _size(root + job.name)))
    for job in {job.language and job.language.name: job for job in todo}.values():
        checker.prepare(job.language, job.numbers)
    first_try = partial(_check, files, checker, cached=cached, short_limits=True)
    # Whether a file gets a retry depends on the other files, so its result is not cached.
    retry = partial(_check, files, checker, cached=False, short_limits=False)
    with closing(in_workers(lambda job: _packed(first_try(job)), todo, jobs, seconds)) as sent:
        results = ((job, _unpacked(result)) for job, result in sent)
        for job, result in with_retries(results, retry, seconds):
            if isinstance(result, Failure):
                give_up(files, job.name, result)
                result = _not_checked(job, result.cause)
            elif endless := overrun(result.outcome.problems):
                cause = f"the lesson `{min(endless)}` backtracks without end on it"
                give_up(files, job.name, Failure(cause, "timeout"))
            yield job, result


def _packed(checked: Checked) -> Checked | str:
    """Most files have nothing to report, and their digest alone is far quicker to send."""
    return checked if any(checked.outcome) else checked.content


def _unpacked(sent: Checked | str | Failure) -> Checked | Failure:
    return Checked(_CLEAN, sent) if isinstance(sent, str) else sent


def _check(files: Files, checker: Checker, job: Job, cached: bool, short_limits: bool) -> Checked:
    files = job.files or files
    try:
        data = files.read(job.name, _MOST_READ)
    except OSError as error:
        return _not_checked(job, f"it cannot be read ({error.strerror})")
    if len(data) >= _MOST_READ and (job.language or b"\0" not in data[:8000]):
        return _not_checked(job, f"it has over {_MOST_READ // 10**6} MB")
    source = job.source(files, data)
    source.short_limits = short_limits
    content = _stamp(data, source.package_depth) if cached else ""
    return Checked(checker.check(source, job.numbers), content)


def _not_checked(job: Job, cause: str) -> Checked:
    return Checked(Outcome(problems=[failed(job.name, cause)]))


def package_depth(files: Files, job: Job) -> int:
    """Count the folders down to the outermost package around a file; 0 if there is none."""
    mark = job.language.package_mark if job.language else ""
    return _depths(files.is_file)(job.name.rpartition("/")[0], mark) if mark else 0


@lru_cache(maxsize=1)
def _depths(is_file: Callable[[str], bool]) -> Callable[[str, str], int]:
    """Keep the answers for the latest `Files`: all files of a folder have the same."""

    @cache
    def depth(folder: str, mark: str) -> int:
        if not folder:
            return 0
        if outer := depth(folder.rpartition("/")[0], mark):
            return outer
        return folder.count("/") + 1 if is_file(f"{folder}/{mark}") else 0

    return depth


def _stamp(data: bytes, depth: int) -> str:
    return f"{digest(data, 16)}{depth}"


def _digest_now(files: Files, job: Job) -> str:
    try:
        return _stamp(files.read(job.name, _MOST_READ), package_depth(files, job))
    except OSError:
        return ""


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0


def rules_digest(project: Project, checker: Checker) -> str:
    """Return a cache's key for all that a file's outcome depends on, besides the file."""
    rules = checker.guards, sorted(checker.known), sorted(checker.selected), checker.most_bytes
    return digest(
        ascii((rules, sorted(checker.built_in), checker.tests, project.settings.seconds)).encode(),
        16,
    )


def _summaries(
    project: Project, checker: Checker, findings: Sequence[Finding]
) -> tuple[LessonSummary, ...]:
    lessons = {lesson.id: lesson for lesson in project.lessons}
    ruled = {guard.lesson for guard in checker.guards if guard.rule.queries}
    ran = sorted((ruled | {finding.lesson for finding in findings}) & project.ids)
    return tuple((lessons.get(name) or project.lesson(name)).summary() for name in ran)
