"""Run a function on many items in forked workers, so that a crash or a hang costs one item.

Parsers crash and hang in C, where nothing can be caught. Each worker sets a timer whose signal
ends it, so even a worker whose parent was killed does not live on.
"""

import gc
import os
import select
import signal
import sys

# `pickle` gives these same functions, after defining its slow ones.
from _pickle import dumps, loads
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn, TypeVar

from guardlint.model import GuardlintError
from guardlint.syntax.tree import DEEPEST

Item = TypeVar("Item")
Result = TypeVar("Result")

# As `jobs`, for code that already runs in a worker: start no other. No user would pass it.
HERE = -sys.maxsize
# Items that a worker holds at once, so that it never waits for the parent.
_AHEAD = 4
# The limit is on processor time, which load does not change. This catches code that only waits.
_WALL_FACTOR = 12


class Failure(NamedTuple):
    """The worker died, or the function raised, on this item."""

    cause: str


class _Worker(NamedTuple):
    pid: int
    tasks: int
    results: int
    pending: deque[int]
    received: bytearray


def in_workers(
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int = 0, seconds: float = 10
) -> Generator[tuple[Item, Result | Failure], None, None]:
    """Yield each item with its result, in any order. Workers inherit the items; results are pickled."""
    if jobs == HERE:
        yield from ((item, function(item)) for item in items)
        return
    queue = deque(range(len(items)))
    count = min(jobs if jobs > 0 else _cores(), len(items))
    workers: dict[int, _Worker] = {}
    poller = select.poll()
    try:
        while queue or any(worker.pending for worker in workers.values()):
            while queue and len(workers) < count:
                worker = _start(lambda index: function(items[index]), seconds, workers)
                workers[worker.results] = worker
                poller.register(worker.results, select.POLLIN)
                _feed(worker, queue, 1)
            for worker in workers.values():
                _feed(worker, queue, _AHEAD)
            for descriptor, _ in poller.poll():
                worker = workers[descriptor]
                if data := os.read(descriptor, 1 << 20):
                    worker.received.extend(data)
                    yield from (
                        (items[worker.pending.popleft()], r) for r in _results(worker.received)
                    )
                    continue
                poller.unregister(descriptor)
                status = _stop(workers.pop(descriptor))
                if worker.pending:
                    yield items[worker.pending.popleft()], Failure(_cause(status, seconds))
                    queue.extendleft(reversed(worker.pending))
    finally:
        for worker in workers.values():
            os.kill(worker.pid, signal.SIGKILL)
            _stop(worker)


def isolated(function: Callable[[], Result], seconds: float = 10) -> Result | Failure:
    """Call one function in a worker."""
    [(_, result)] = in_workers(lambda _: function(), [None], 1, seconds)
    return result


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _feed(worker: _Worker, queue: deque[int], most: int) -> None:
    while queue and len(worker.pending) < most:
        worker.pending.append(queue.popleft())
        with suppress(BrokenPipeError):  # its death is seen on the other pipe
            os.write(worker.tasks, worker.pending[-1].to_bytes(4))


def _results(received: bytearray) -> Iterator[Any]:
    while len(received) >= 4 and len(received) >= (end := 4 + int.from_bytes(received[:4])):
        result = loads(received[4:end])
        del received[:end]
        yield result


def _start(run: Callable[[int], object], seconds: float, others: dict[int, _Worker]) -> _Worker:
    task_read, task_write = os.pipe()
    result_read, result_write = os.pipe()
    # Ctrl-C must not reach a child before it has given up the parent's handlers.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        if (pid := os.fork()) == 0:
            inherited = (end for other in others.values() for end in (other.tasks, other.results))
            for descriptor in (task_write, result_read, *inherited):
                os.close(descriptor)
            _serve(run, seconds, task_read, result_write)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    os.close(task_read)
    os.close(result_write)
    return _Worker(pid, task_write, result_read, deque(), bytearray())


def _serve(run: Callable[[int], object], seconds: float, tasks: int, results: int) -> NoReturn:
    try:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGPROF):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        # What a plugin prints must not land in the report or in a protocol's stream.
        os.dup2(2, 1)
        sys.stdout = sys.stderr = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115
        sys.setrecursionlimit(DEEPEST)
        # One collection after each item frees its tree; any more would only walk live nodes.
        gc.freeze()
        gc.disable()
        with open(results, "wb") as output:
            while index := os.read(tasks, 4):
                signal.setitimer(signal.ITIMER_PROF, seconds)
                signal.setitimer(signal.ITIMER_REAL, seconds * _WALL_FACTOR)
                try:
                    result = run(int.from_bytes(index))
                except GuardlintError as error:
                    result = Failure(error.cause.partition(". ")[0].rstrip("."))
                except RecursionError:
                    result = Failure("its code is nested too deeply")
                except Exception as error:
                    result = Failure(f"guardlint failed on it with {type(error).__name__}: {error}")
                signal.setitimer(signal.ITIMER_PROF, 0)
                signal.setitimer(signal.ITIMER_REAL, 0)
                data = dumps(result)
                output.write(len(data).to_bytes(4) + data)
                output.flush()
                gc.collect(0)
    finally:
        os._exit(0)


def _stop(worker: _Worker) -> int:
    os.close(worker.tasks)
    os.close(worker.results)
    return os.waitpid(worker.pid, 0)[1]


def _cause(status: int, seconds: float) -> str:
    number = os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0
    if number in (signal.SIGPROF, signal.SIGALRM):
        return f"checking it took over {seconds:g} seconds (`seconds` under `[limits]`)"
    return f"the parser crashed on it ({signal.strsignal(number) if number else 'it exited'})"
