"""Pay a time limit once in a run: not in each file for a rule, nor in each pass for a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from guardlint.engine.checker import overrun
from guardlint.system.files import Files
from guardlint.system.workers import Failure, in_workers

if TYPE_CHECKING:
    from guardlint.scan.scan import Checked, Job

Item = TypeVar("Item")
Result = TypeVar("Result")


def with_retries(
    first_tries: Iterable[tuple[Job, Checked | Failure]],
    retry: Callable[[Job], Checked],
    seconds: float,
) -> Iterator[tuple[Job, Checked | Failure]]:
    """Pass on the results of checks with short limits, and retry where a lesson ran past them.

    A lesson that runs past the full limits gets no further retry. The order is fixed, so that the
    result does not depend on the number of workers.
    """
    cut_short = []
    for job, result in first_tries:
        if isinstance(result, Failure) or not overrun(result.outcome.problems):
            yield job, result
        else:
            cut_short.append((job, result))
    endless: set[str] = set()

    def again(attempt: tuple[Job, Checked]) -> Checked:
        job, first = attempt
        last = first if overrun(first.outcome.problems) <= endless else retry(job)
        endless.update(overrun(last.outcome.problems))
        return last

    cut_short.sort(key=lambda attempt: attempt[0].name)
    for (job, first), result in in_workers(again, cut_short, 1, seconds):
        kept = first if isinstance(result, Failure) else result
        # The worker that replaces a dead one starts from this process's set.
        endless.update(overrun(kept.outcome.problems))
        yield job, kept


def give_up(files: Files, name: str, failure: Failure) -> None:
    """Have `unless_fatal` answer with this failure for a file, for as long as `files` is in use."""
    _given_up().setdefault(files, {})[name] = failure


def unless_fatal(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    file_of: Callable[[Item], tuple[Files, str]],
    jobs: int,
    seconds: float,
) -> Iterator[tuple[Item, Result | Failure]]:
    """As `in_workers`, but a file that has already cost a worker fails at once."""
    fresh = []
    for item in items:
        files, name = file_of(item)
        if failure := _given_up().get(files, {}).get(name):
            yield item, failure
        else:
            fresh.append(item)
    for item, result in in_workers(function, fresh, jobs, seconds):
        if isinstance(result, Failure):
            give_up(*file_of(item), result)
        yield item, result


@cache
def _given_up() -> MutableMapping[Files, dict[str, Failure]]:
    """For each state of a project, the files that have cost a worker or a time limit."""
    from weakref import WeakKeyDictionary

    return WeakKeyDictionary()
