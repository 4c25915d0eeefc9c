"""A process that keeps one project open, and answers the server's questions one at a time."""

from __future__ import annotations

import gc
import time
from contextlib import suppress

from guardlint.lsp.diagnosis import Diagnosis
from guardlint.lsp.opening import Opened, open_for_editor
from guardlint.model import GuardlintError
from guardlint.scan.scan import plan
from guardlint.system.processes import Channel, channel_to_parent

_MOST_SECONDS_TO_REPEAT = 2.0


def answer(server: Channel) -> None:
    """Open the project, then reply to each `(function, arguments)` with a result and an error's text."""
    questions = iter(server)
    root, trusted = next(questions)
    opened = open_for_editor(root, trusted)
    server.send(None)
    warmed: set[tuple[str, frozenset[str]]] = set()
    for function, arguments in questions:
        started = time.monotonic()
        try:
            result = function(opened, *arguments)
        except (GuardlintError, OSError) as error:
            server.send((None, str(error)))
            continue
        server.send((result, ""))
        quick = time.monotonic() - started < _MOST_SECONDS_TO_REPEAT
        if isinstance(result, Diagnosis) and quick and not result.faults:
            kind = result.name, frozenset(result.cards)
            if kind not in warmed:
                warmed.add(kind)
                with suppress(GuardlintError):  # a lesson file is judged even in a broken project
                    _warm(opened, *arguments[:2])


def _warm(opened: Opened, name: str, data: bytes) -> None:
    """Repeat here a check that a fork has survived, so that later forks start with what it loads."""
    if opened.project:
        project = opened.project.with_unsaved(name, data)
        checker = project.checker()
        for job in plan(project, checker, [name])[0]:
            checker.check(job.source(project.files, data), job.numbers)
        gc.collect()


if __name__ == "__main__":
    with suppress(StopIteration, ConnectionError):  # the server has gone
        answer(channel_to_parent())
