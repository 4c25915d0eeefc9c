"""Run a verifier, and leave nothing of it running."""

from __future__ import annotations

import math
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from guardlint.project.gate_settings import Verifier
from guardlint.system.git import environment

_OUT_OF_TIME = "the hook's time ran out first; `guardlint init --agent` gives it enough"
_KEPT_BYTES = 64_000
_SHOWN_LINES = 50
_SHOWN_WIDTH = 400
_POLL_SECONDS = 0.02
_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|\(B)")
# The inner shell waits on a pipe that only guardlint holds, and ends the group when it closes.
# So the verifier dies with guardlint even where an agent's timeout kills that outright.
_WATCHED = 'exec 3<&0 </dev/null; ( (read _ <&3; kill -s KILL 0) & ); exec /bin/sh -c "$1" 3<&-'


class Result(NamedTuple):
    name: str
    command: str
    status: Literal["passed", "failed", "skipped"]
    # Why it failed or was skipped, and the end of a failure's output.
    cause: str = ""
    output: str = ""


def verify(
    verifier: Verifier, folder: Path, variables: Mapping[str, str] = {}, until: float = math.inf
) -> Result:
    """Run a verifier as often as it asks, up to its first failure or the monotonic time `until`."""
    for number in range(1, verifier.repeat + 1):
        cause, output = _run(verifier, folder, {**environment(), **variables}, until)
        if cause:
            which = f" on run {number} of {verifier.repeat}" if verifier.repeat > 1 else ""
            return Result(verifier.name, verifier.command, "failed", cause + which, _end(output))
    return Result(verifier.name, verifier.command, "passed")


def _run(
    verifier: Verifier, folder: Path, variables: Mapping[str, str], until: float
) -> tuple[str, bytes]:
    """Return why one run failed, or nothing, and the last of what it printed."""
    deadline = min(time.monotonic() + verifier.timeout, until)
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHED, "sh", verifier.command],
        cwd=folder,
        env=variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout is not None
        pipe, output = process.stdout.fileno(), b""
        try:
            # The end of the output is no sign: a child left in the background holds the pipe open.
            while (status := process.poll()) is None and time.monotonic() < deadline:
                output = output[-_KEPT_BYTES:] + _read(pipe, _POLL_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        output += _read(pipe, 0)
    if status is None and deadline == until:
        return _OUT_OF_TIME, output
    if status is None:
        return f"timed out after {verifier.timeout:g} s", output
    if status < 0:
        return f"ended by signal {-status}", output
    return f"exit status {status}" if status else "", output


def _read(pipe: int, seconds: float) -> bytes:
    return os.read(pipe, 1 << 20) if select.select([pipe], [], [], seconds)[0] else b""


def _end(output: bytes) -> str:
    """Return the last lines as a terminal would leave them: no colour, no overwritten progress."""
    text = _ESCAPES.sub("", output.decode(errors="replace"))
    rows = [row.rstrip().rpartition("\r")[2] for row in text.split("\n") if row.strip()]
    half = _SHOWN_WIDTH // 2
    shown = [
        row if len(row) <= _SHOWN_WIDTH else f"{row[:half]} … {row[-half:]}"
        for row in rows[-_SHOWN_LINES:]
    ]
    if len(rows) > _SHOWN_LINES:
        shown.insert(0, "(earlier output left out)")
    return "\n".join(shown)
