"""What the hooks remember of one conversation."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.engine.identity import digest
from guardlint.gate.base import Since
from guardlint.model import GuardlintError
from guardlint.system import state
from guardlint.system.git import commit_or_nothing, last_shared, top_level

_KEPT_SECONDS = 30 * 24 * 3600
# An agent that was killed never stops.
_LONGEST_TURN = 12 * 3600


class Conversation(NamedTuple):
    # The commit at which it began: in a repository with no remote, later ones are the agent's.
    # Empty where there was no commit yet, and None where it is not known.
    start: str | None = None
    # Stops in a row that were sent back, and whether the next one was let through.
    blocks: int = 0
    released: bool = False
    # The `loop_count` with which Cursor's next stop should come.
    next_loop: int = 0
    # Digests of the weakenings that the agent has been told to undo.
    weakenings: tuple[str, ...] = ()
    # What is pushed after this is still judged. A stop that finds nothing wrong clears it.
    since: Since | None = None
    # The work tree, while the agent is at work in it: from its first command until it may stop.
    working_in: str = ""


def note_start(folder: Path, conversation: str) -> None:
    """Remember where the repository stands, before the agent's command can commit or push."""
    with suppress(GuardlintError, OSError):  # without it, only a remote tells what is new
        if top := top_level(folder):
            path = record_of(folder, conversation)
            known = recall(path) if path.exists() else Conversation(commit_or_nothing(top, "HEAD"))
            if not known.working_in:
                remember(path, known._replace(since=known.since or _now(top), working_in=str(top)))


def _now(folder: Path) -> Since:
    head = commit_or_nothing(folder, "HEAD")
    return Since(int(time.time()), head and last_shared(folder, head, "--remotes"))


def at_work(folder: Path) -> Conversation:
    """Return the newest conversation whose agent is at work here, or else a blank one."""
    top = str(top_level(folder))
    with suppress(GuardlintError, OSError):
        records = (state.state_folder(folder) / "conversations").glob("*.json")
        for changed, path in sorted(
            ((each.stat().st_mtime, each) for each in records), reverse=True
        ):
            if changed > time.time() - _LONGEST_TURN and (known := recall(path)).working_in == top:
                return known
    return Conversation()


def record_of(folder: Path, conversation: str) -> Path:
    key = ascii((conversation, top_level(folder))).encode()
    return state.state_folder(folder) / "conversations" / f"{digest(key, 16)}.json"


def recall(path: Path) -> Conversation:
    """A record that cannot be read starts the count again, which lets nothing through."""
    try:
        return state.load(path, _decode) or Conversation()
    except (GuardlintError, OSError):
        return Conversation()


def remember(path: Path, conversation: Conversation) -> None:
    is_new = not path.exists()
    state.store(path, **conversation._asdict())
    if not is_new:
        return
    for other in path.parent.glob("*.json"):
        with suppress(OSError):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()


def _decode(fields: dict[str, Any]) -> Conversation:
    return Conversation(
        fields["start"] and str(fields["start"]),
        int(fields["blocks"]),
        bool(fields["released"]),
        int(fields["next_loop"]),
        tuple(fields["weakenings"]),
        Since(int(since[0]), str(since[1])) if (since := fields.get("since")) else None,
        str(fields.get("working_in", "")),
    )
