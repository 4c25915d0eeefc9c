"""Run a function on many items in forked workers, so that a crash or a hang costs one item.

Parsers crash and hang in C, where nothing can be caught. Each worker sets a timer whose signal
ends it, so even a worker whose parent was killed does not live on.
"""

from __future__ import annotations

import gc
import os
import re
import select
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Literal, TypeVar

from guardlint.model import GuardlintError, PastLimitError
from guardlint.syntax.tree import DEEPEST
from guardlint.system.processes import Channel, Child, fork, kill_all
from guardlint.tuples import NamedTuple

Item = TypeVar("Item")
Result = TypeVar("Result")

# Items that a worker holds at once, so that it never waits for the parent.
_AHEAD = 4
# While many are left it holds more, and the parent pauses, rather than wake for each result.
_MOST_AHEAD = 256
_PAUSE_SECONDS = 0.008
# The limit is on processor time, which load does not change. This catches code that only waits.
_WALL_FACTOR = 12
_MOST_EXPRESSIONS = 4096
# For fewer items of some 30 microseconds each, starting the workers costs more than they save.
_FEWEST_SHARED = 1000
_BATCH = 100
# Whether this process is a worker that has called `work_alone`.
_works_alone = False


class Failure(NamedTuple):
    """The worker died, or the function raised, on this item."""

    # A clause about the item, with no full stop.
    cause: str
    kind: Literal["timeout", "crash", "error"] = "error"


class _Worker(NamedTuple):
    process: Child
    # The numbers of the items that it was sent and has not answered.
    pending: deque[int]


def in_workers(
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int = 0, seconds: float = 10
) -> Generator[tuple[Item, Result | Failure], None, None]:
    """Yield each item with its result, in any order. Workers inherit the items; results are pickled.

    With no number of `jobs`, there is a worker for each core, or none under `in_one_worker`.
    """
    if jobs <= 0 and _works_alone:
        yield from ((item, function(item)) for item in items)
        return
    serve = partial(_serve, lambda number: function(items[number]), seconds)
    queue = deque(range(len(items)))
    count = min(jobs if jobs > 0 else cores(), len(items))
    workers: dict[int, _Worker] = {}
    poller = select.poll()
    try:
        while queue or any(worker.pending for worker in workers.values()):
            while queue and len(workers) < count:
                process = fork(serve, [each.process for each in workers.values()])
                workers[process.channel.incoming] = worker = _Worker(process, deque())
                poller.register(process.channel.incoming, select.POLLIN)
                _deal([worker], queue, 1)
            _deal(workers.values(), queue, min(_AHEAD + len(queue) // (8 * count), _MOST_AHEAD))
            if all(len(worker.pending) > _MOST_AHEAD // 4 for worker in workers.values()):
                time.sleep(_PAUSE_SECONDS)
            for descriptor, _ in poller.poll():
                process, pending = workers[descriptor]
                try:
                    results = process.channel.read()
                except EOFError:
                    poller.unregister(descriptor)
                    del workers[descriptor]
                    failure = _death(process.wait(), seconds)
                    if pending:
                        yield items[pending.popleft()], failure
                        queue.extendleft(reversed(pending))
                else:
                    yield from ((items[pending.popleft()], result) for result in results)
    finally:
        kill_all([worker.process for worker in workers.values()])


def in_batches(
    function: Callable[[Sequence[Item]], Result], items: Sequence[Item], jobs: int = 0
) -> list[Result]:
    """Call a function on batches of items, in workers where the items are many.

    The results are in order. A batch that fails there is done again here, where it raises its error,
    so the function must not run a parser that can crash or hang.
    """
    if len(items) < _FEWEST_SHARED or (jobs if jobs > 0 else cores()) == 1:
        return [function(items)]
    batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
    depth = sys.getrecursionlimit()

    def as_here(number: int) -> Result:
        # A worker may recurse deeper, and would read a manifest that a small project is refused for.
        sys.setrecursionlimit(depth)
        return function(batches[number])

    done = dict(in_workers(as_here, range(len(batches)), jobs))
    return [
        function(batch) if isinstance(result := done[number], Failure) else result
        for number, batch in enumerate(batches)
    ]


def isolated(function: Callable[[], Result], seconds: float = 10) -> Result | Failure:
    """Call one function in a worker."""
    [(_, result)] = in_workers(lambda _: function(), [None], 1, seconds)
    return result


def in_one_worker(function: Callable[[], Result], seconds: float) -> Result | Failure:
    """As `isolated`, but the worker also does what the function would share out among the cores.

    Several small checks then load a grammar once. The price is that they fail together.
    """

    def alone() -> Result:
        work_alone()
        return function()

    return isolated(alone, seconds)


def work_alone() -> None:
    """From now on, let this worker itself do what it would share out among the cores."""
    global _works_alone
    _works_alone = True


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _deal(workers: Collection[_Worker], queue: deque[int], most: int) -> None:
    """Fill the workers up in turns, so that no one of them gets a run of the largest items."""
    shares: list[list[int]] = [[] for _ in workers]
    for held in range(min((len(each.pending) for each in workers), default=most), most):
        for worker, share in zip(workers, shares, strict=True):
            if queue and len(worker.pending) <= held:
                share.append(queue.popleft())
    for worker, share in zip(workers, shares, strict=True):
        if share:
            worker.pending.extend(share)
            with suppress(BrokenPipeError):  # its death is seen on the other pipe
                worker.process.channel.send(share)


def _serve(run: Callable[[int], object], seconds: float, parent: Channel) -> None:
    sys.setrecursionlimit(DEEPEST)
    # One collection after each item frees its tree; any more would only walk live nodes.
    gc.freeze()
    gc.disable()
    # Rules make an expression for many a name, and 512 of those would push out every large one.
    # On a Python whose `re` has no such limit, this sets a name that nothing reads.
    re._MAXCACHE = _MOST_EXPRESSIONS  # type: ignore[attr-defined]
    for number in chain.from_iterable(parent):
        _set_timers(seconds)
        try:
            result = run(number)
        except PastLimitError as error:
            result = Failure(error.clause)
        except GuardlintError as error:
            result = Failure(error.cause.rstrip("."))
        except RecursionError:
            result = Failure("its code is nested too deeply")
        except Exception as error:
            result = Failure(f"guardlint failed on it with {type(error).__name__}: {error}")
        _set_timers(0)
        parent.send(result)
        gc.collect(0)


def _set_timers(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * _WALL_FACTOR)


def _death(by_signal: int, seconds: float) -> Failure:
    if by_signal in (signal.SIGPROF, signal.SIGALRM):
        cause = f"checking it took over {seconds:g} seconds (`seconds` under `[limits]`)"
        return Failure(cause, "timeout")
    how = signal.strsignal(by_signal) if by_signal else "it exited"
    return Failure(f"the parser crashed on it ({how})", "crash")
