"""The worker processes of one project. There is one, and another whenever all are stuck."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from guardlint.lsp.opening import Opened
from guardlint.model import GuardlintError
from guardlint.system.processes import spawn

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Seconds without any answer after which a waiting question gets a worker of its own.
_PATIENCE = 0.5
_MOST_SECONDS_TO_OPEN = 60
_MOST_IDLE = 2
_MOST_WORKERS = 6
_LOST = (EOFError, OSError)
_running: set[_Worker] = set()


def stop_workers() -> None:
    """End every worker. One that is stuck would not see its server go."""
    for worker in list(_running):
        worker.stop()


class Pool:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._trusted = False
        self._stamp: object = None
        # The workers that have the project open as it is now, or are opening it.
        self._current: set[_Worker] = set()
        self._idle: asyncio.Queue[_Worker] = asyncio.Queue()
        self._starting: asyncio.Task[None] | None = None
        self._answers = 0

    def keep_up(self, stamp: object, trusted: bool) -> None:
        """Start afresh if the project has changed: a process cannot unload a plugin."""
        if (stamp, trusted) != (self._stamp, self._trusted):
            self._stamp, self._trusted = stamp, trusted
            self.close()

    def close(self) -> None:
        """Stop the workers; a busy one stops when it has answered."""
        self._current.clear()
        if self._starting:
            self._starting.cancel()
            self._starting = None
        while not self._idle.empty():
            self._idle.get_nowait().stop()

    async def ask(
        self,
        function: Callable[Concatenate[Opened, Arguments], Result],
        *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Result:
        """Call a function on the open project. Cancelling this ends the worker and its forks."""
        # A worker may have died while it was idle, so one loss says nothing of the question.
        for _attempt in range(2):
            worker, answered = await self._take(), False
            try:
                result: Result
                result, error = await worker.exchange((function, arguments))
                answered = True
            except _LOST:
                continue
            finally:
                self._give_back(worker, answered)
            if error:
                raise GuardlintError(error)
            return result
        raise GuardlintError("its worker crashed or hung. `guardlint check` may name the cause.")

    async def _take(self) -> _Worker:
        stuck = False
        while True:
            if not self._current or (stuck and len(self._current) < _MOST_WORKERS):
                self._start()
            answers = self._answers
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE):
                    return await self._idle.get()
            stuck = answers == self._answers

    def _start(self) -> None:
        """Open the project in a further worker, which outlives the question that called for it."""
        if self._starting is None or self._starting.done():
            self._current.add(worker := _Worker())
            self._starting = asyncio.create_task(self._open(worker))
            self._starting.add_done_callback(
                lambda task: worker.stop() if task.cancelled() else None
            )

    async def _open(self, worker: _Worker) -> None:
        try:
            async with asyncio.timeout(_MOST_SECONDS_TO_OPEN):
                await worker.exchange((self.root, self._trusted))
        except _LOST:
            worker.stop()  # whoever takes it learns of the loss
        self._answers += 1
        self._idle.put_nowait(worker)

    def _give_back(self, worker: _Worker, answered: bool) -> None:
        if answered:
            self._answers += 1
        if answered and worker in self._current and self._idle.qsize() < _MOST_IDLE:
            self._idle.put_nowait(worker)
        else:
            self._current.discard(worker)
            worker.stop()


class _Worker:
    """A fresh interpreter, not a fork: the server has threads, and much that a worker need not."""

    def __init__(self) -> None:
        self._process = spawn("guardlint.lsp.worker")
        _running.add(self)

    async def exchange(self, question: object) -> Any:
        if self not in _running:  # its descriptor may be another's by now
            raise EOFError
        channel = self._process.channel
        channel.send(question)
        while True:
            await _readable(channel.incoming)
            if answers := channel.read():
                return answers[0]

    def stop(self) -> None:
        if self in _running:
            _running.remove(self)
            self._process.kill()


async def _readable(descriptor: int) -> None:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)
