"""Read something from both states of the files that a change touched."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from guardlint.model import Problem
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.run import Run
from guardlint.scan.retries import unless_fatal
from guardlint.scan.scan import Job, failed
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure

Item = TypeVar("Item")


def read_sides(
    change: Difference, read: Callable[[Source, Job], Iterable[Item]]
) -> tuple[list[Item], list[Item], list[Problem]]:
    """Return what `read` finds in the changed source files before and after, and any problems."""
    sides = (change.then, change.changed_then), (change.now, change.changed_now)
    work = [(run, job) for run, jobs in sides for job in jobs if job.language]

    def one(item: tuple[Run, Job]) -> list[Item]:
        run, job = item
        return list(read(Source(job.name, run.project.files.read(job.name), job.language), job))

    before: list[Item] = []
    after: list[Item] = []
    problems = []
    jobs, seconds = change.now.jobs, change.now.project.settings.seconds
    results = unless_fatal(one, work, lambda w: (w[0].project.files, w[1].name), jobs, seconds)
    for (run, job), found in sorted(results, key=lambda result: result[0][1].name):
        if not isinstance(found, Failure):
            (after if run is change.now else before).extend(found)
        elif run is change.now:
            problems.append(failed(job.name, found.cause))
    return before, after, problems
