"""Start a child process, exchange values with it, and end it. The scan and the editor both do."""

from __future__ import annotations

import os
import signal
import sys

# The same functions as in `pickle`, whose import was measured to add 2 ms to every check.
from _pickle import dumps, loads
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

_LENGTH_BYTES = 4
_MOST_READ = 1 << 16


class Channel:
    """One end of a line that carries pickled values, each after its length."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self._received = bytearray()

    def send(self, value: object) -> None:
        """Raises ConnectionError if the other end has gone."""
        data = dumps(value)
        unsent = memoryview(len(data).to_bytes(_LENGTH_BYTES) + data)
        while unsent:
            unsent = unsent[os.write(self.outgoing, unsent) :]

    def __iter__(self) -> Iterator[Any]:
        """Wait for each value, until the other end has gone."""
        with suppress(EOFError):
            while True:
                yield from self.read()

    def read(self) -> list[Any]:
        """Wait for some bytes, and return the values that they complete. Raises EOFError."""
        data, received = os.read(self.incoming, _MOST_READ), self._received
        if not data:
            raise EOFError
        received.extend(data)
        values = []
        while len(received) >= (end := _LENGTH_BYTES + int.from_bytes(received[:_LENGTH_BYTES])):
            values.append(loads(received[_LENGTH_BYTES:end]))
            del received[:end]
        return values

    def close(self) -> None:
        for descriptor in {self.incoming, self.outgoing}:
            os.close(descriptor)


class Child:
    def __init__(self, pid: int, channel: Channel, leads_group: bool = False) -> None:
        self.channel = channel
        self._pid, self._leads_group = pid, leads_group

    def kill(self) -> None:
        """End it now, and with it the group of processes that it leads."""
        kill_all([self])

    def send_kill(self) -> None:
        kill = os.killpg if self._leads_group else os.kill
        with suppress(ProcessLookupError, PermissionError):  # it has ended
            kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        """Wait for it to end, and return the signal that ended it, or 0."""
        self.channel.close()
        status = os.waitpid(self._pid, 0)[1]
        return os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0


def kill_all(children: Sequence[Child]) -> None:
    """End them side by side, since each takes milliseconds to give its memory back."""
    for child in children:
        child.send_kill()
    for child in children:
        child.wait()


def fork(serve: Callable[[Channel], None], siblings: Iterable[Child] = ()) -> Child:
    """Run a function in a copy of this process. It gives up the lines to its `siblings`."""
    (child_reads, parent_writes), (parent_reads, child_writes) = os.pipe(), os.pipe()
    ours, theirs = Channel(parent_reads, parent_writes), Channel(child_reads, child_writes)
    # Ctrl-C must not reach a child before it has given up the parent's handlers.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        if (pid := os.fork()) == 0:
            try:
                _leave_parent([ours, *(each.channel for each in siblings)])
                serve(theirs)
            finally:
                os._exit(0)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    theirs.close()
    return Child(pid, ours)


def spawn(module: str) -> Child:
    """Run a module in a fresh interpreter, where it calls `channel_to_parent`."""
    import socket

    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.set_inheritable(True)
        # -P keeps the current folder, which may be an untrusted project's, off the import path.
        command = [sys.executable, "-P", "-m", module, str(theirs.fileno())]
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, 2, 1),
        ]
        pid = os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setpgroup=0)
        descriptor = ours.detach()
    return Child(pid, Channel(descriptor, descriptor), leads_group=True)


def channel_to_parent() -> Channel:
    descriptor = int(sys.argv[1])
    return Channel(descriptor, descriptor)


def _leave_parent(channels: Iterable[Channel]) -> None:
    for channel in channels:
        channel.close()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGPROF):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    # What a plugin prints must not land in the report or in a protocol's stream.
    os.dup2(2, 1)
    sys.stdout = sys.stderr = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115
