"""Find a lesson that takes much of a check's time, by timing a sample of the files."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint.engine.checker import Checker
from guardlint.engine.identity import digest
from guardlint.engine.tasks import Task
from guardlint.project.project import Project
from guardlint.scan.scan import Job, plan, rules_digest
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure, in_workers

_SAMPLE = 120
# A lesson is costly from this share of a check without the cache, and these seconds of it.
_LEAST_SHARE = 0.3
_LEAST_SECONDS = 0.5


class Cost(NamedTuple):
    """What a check of the whole project would save without a lesson, in processor time."""

    lesson: str
    share: float
    seconds: float


class _Timed(NamedTuple):
    seconds: float
    by_lesson: dict[str, float]


def costliest(project: Project, checker: Checker) -> Cost | None:
    """Return the lesson that costs most, if it is costly. It is timed once for a set of rules."""
    if len({guard.lesson for guard in checker.guards if guard.rule.queries}) < 2:
        return None
    names = sorted(project.files.names, key=lambda name: digest(os.fsencode(name)))
    # A project that has doubled is timed again.
    key = "cost", str(project.root), rules_digest(project, checker), str(len(names).bit_length())
    if not (stored := project.cache.load(*key)):
        place = {name: number for number, name in enumerate(names)}
        work = sorted(plan(project, checker, ())[0], key=lambda job: place[job.name])
        stored = {"cost": _measured(project, checker, work)}
        project.cache.store(stored, *key)
    return Cost(*stored["cost"]) if stored["cost"] else None


def _measured(project: Project, checker: Checker, work: Sequence[Job]) -> Cost | None:
    sample = work[:_SAMPLE]
    first = _times(project, checker, sample)
    spent: dict[str, float] = {}
    for timed in first.values():
        for lesson, seconds in timed.by_lesson.items():
            spent[lesson] = spent.get(lesson, 0) + seconds
    if not spent:
        return None
    lesson, scale = max(spent, key=spent.__getitem__), len(work) / len(sample)
    total = sum(timed.seconds for timed in first.values())
    least = max(_LEAST_SHARE * total, _LEAST_SECONDS / scale)
    if spent[lesson] < least:
        return None
    # The first lesson to look at a file pays for parsing it, which another may need as well.
    others = [
        job._replace(numbers=tuple(n for n in job.numbers if checker.guards[n].lesson != lesson))
        for job in sample
        if job.name in first and lesson in first[job.name].by_lesson
    ]
    second = _times(project, checker, others)
    saved = sum(first[name].seconds - timed.seconds for name, timed in second.items())
    return Cost(lesson, saved / total, saved * scale) if saved >= least else None


def _times(project: Project, checker: Checker, work: Sequence[Job]) -> dict[str, _Timed]:
    """A file that cannot be checked is left out: the check itself names it."""
    stopwatch = _Stopwatch(checker)
    warm: set[tuple[str, str]] = set()

    def timed(job: Job) -> _Timed:
        data = project.files.read(job.name, checker.most_bytes)
        result = stopwatch.timed(job.source(project.files, data), job.numbers)
        # Loading a grammar or a coded rule is paid once in a run, and not for each file.
        ran = {(job.language.name if job.language else "", x) for x in ("", *result.by_lesson)}
        if ran <= warm:
            return result
        warm.update(ran)
        return stopwatch.timed(job.source(project.files, data), job.numbers)

    results = in_workers(timed, work, 1, project.settings.seconds)
    return {job.name: result for job, result in results if not isinstance(result, Failure)}


class _Stopwatch(Checker):
    """A checker that times each lesson."""

    def __init__(self, checker: Checker) -> None:
        vars(self).update(vars(checker))
        self._spent: dict[str, float] = {}

    def timed(self, source: Source, numbers: tuple[int, ...]) -> _Timed:
        self._spent, start = {}, time.thread_time()
        self.check(source, numbers)
        return _Timed(time.thread_time() - start, self._spent)

    def _tasks(self, source: Source, numbers: tuple[int, ...]) -> Iterator[Task]:
        for task in super()._tasks(source, numbers):
            start, lesson = time.thread_time(), task.guard.lesson
            yield task
            self._spent[lesson] = self._spent.get(lesson, 0) + time.thread_time() - start
