"""What the hooks remember of one conversation."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.engine.identity import digest
from guardlint.gate import state
from guardlint.model import GuardlintError
from guardlint.system.git import commit_or_nothing, top_level

_KEPT_SECONDS = 30 * 24 * 3600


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


def note_start(folder: Path, conversation: str) -> None:
    """Remember the present commit, before the agent's first command can make another."""
    with suppress(GuardlintError, OSError):  # without it, only a remote tells what is new
        if top_level(folder) and not (path := record_of(folder, conversation)).exists():
            remember(path, Conversation(commit_or_nothing(folder, "HEAD")))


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
    )
