"""Let a rule that backtracks without end cost its full limit once in a run, and not once a file.

Every file is first checked in haste. Those on which a lesson ran short are checked again with the
full limits, in a fixed order, so that the result does not depend on the number of workers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from guardlint.engine.checker import overrun
from guardlint.model import Problem
from guardlint.project.workers import Failure, in_workers

# A file's job, which starts with its name.
Item = TypeVar("Item", bound=tuple[Any, ...])
# The digest of a file, its findings and its problems.
Checked = tuple[str, list[list[Any]], Sequence[Problem]]


def with_retries(
    hasty: Iterable[tuple[Item, Checked | Failure]],
    patient: Callable[[Item], Checked],
    seconds: float,
) -> Iterator[tuple[Item, Checked | Failure]]:
    """Pass results on. A lesson that runs past the full limits gets no further retry."""
    short = []
    for item, result in hasty:
        if isinstance(result, Failure) or not overrun(result[2]):
            yield item, result
        else:
            short.append((item, result))
    endless: set[str] = set()

    def again(attempt: tuple[Item, Checked]) -> Checked:
        item, first = attempt
        last = first if overrun(first[2]) <= endless else patient(item)
        endless.update(overrun(last[2]))
        return last

    short.sort(key=lambda attempt: attempt[0][0])
    for (item, first), result in in_workers(again, short, 1, seconds):
        kept = first if isinstance(result, Failure) else result
        # The worker that replaces a dead one starts from this process's set.
        endless.update(overrun(kept[2]))
        yield item, kept
