"""Compare the marks, such as suppressions and skips, in the files that a change touched."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from guardlint.model import Problem
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.pairing import owner_of
from guardlint.ratchet.survey import Run
from guardlint.scan.retries import unless_fatal
from guardlint.scan.scan import Job, failed
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure

Item = TypeVar("Item")


class Mark(NamedTuple):
    path: str
    line: int
    kind: str
    # Of the code that it stands on.
    identity: str
    # How much it lets through.
    reach: int = 1
    # With the file and the function, this recognises it after its code was edited.
    words: str = ""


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


def new_marks(
    change: Difference, before: Sequence[Mark], after: Sequence[Mark]
) -> list[tuple[Mark, bool]]:
    """Return the marks that were added or widened, each with whether it was there before."""
    before = [mark._replace(path=change.renamed.get(mark.path, mark.path)) for mark in before]
    keys: list[Callable[[Mark], Hashable]] = [
        lambda mark: (mark.path, mark.identity, mark.reach),
        lambda mark: mark.identity,
        lambda mark: (mark.path, mark.identity.partition(":")[0]),
        lambda mark: (mark.path, owner_of(mark.identity), mark.words),
    ]
    widened = []
    for key in keys:
        pools: dict[Hashable, list[Mark]] = {}
        for mark in before:
            pools.setdefault((mark.kind, key(mark)), []).append(mark)
        unpaired = []
        for mark in after:
            if not (pool := pools.get((mark.kind, key(mark)))):
                unpaired.append(mark)
            elif pool.pop().reach < mark.reach:
                widened.append(mark)
        before, after = [mark for pool in pools.values() for mark in pool], unpaired
    return [*((mark, False) for mark in after), *((mark, True) for mark in widened)]
