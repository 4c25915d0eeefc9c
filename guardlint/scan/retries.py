"""Pay a time limit once in a run: not in each file for a rule, nor in each pass for a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from guardlint.engine.checker import Outcome, overrun
from guardlint.system.files import Files
from guardlint.system.workers import Failure, in_workers

# A file's job, which starts with its name.
Item = TypeVar("Item", bound=tuple[Any, ...])
Result = TypeVar("Result")
# The digest of a file, and its outcome.
Checked = tuple[str, Outcome]


def with_retries(
    hasty: Iterable[tuple[Item, Checked | Failure]],
    patient: Callable[[Item], Checked],
    seconds: float,
) -> Iterator[tuple[Item, Checked | Failure]]:
    """Pass on the results of hasty checks, and check again where a lesson ran short.

    A lesson that runs past the full limits gets no further retry. The order is fixed, so that the
    result does not depend on the number of workers.
    """
    short = []
    for item, result in hasty:
        if isinstance(result, Failure) or not overrun(result[1].problems):
            yield item, result
        else:
            short.append((item, result))
    endless: set[str] = set()

    def again(attempt: tuple[Item, Checked]) -> Checked:
        item, first = attempt
        last = first if overrun(first[1].problems) <= endless else patient(item)
        endless.update(overrun(last[1].problems))
        return last

    short.sort(key=lambda attempt: attempt[0][0])
    for (item, first), result in in_workers(again, short, 1, seconds):
        kept = first if isinstance(result, Failure) else result
        # The worker that replaces a dead one starts from this process's set.
        endless.update(overrun(kept[1].problems))
        yield item, kept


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
        if name in files.fatal:
            yield item, Failure(files.fatal[name])
        else:
            fresh.append(item)
    for item, result in in_workers(function, fresh, jobs, seconds):
        if isinstance(result, Failure):
            files, name = file_of(item)
            files.fatal[name] = result.cause
        yield item, result
