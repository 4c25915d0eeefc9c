"""What the gate and the hooks remember between runs: small JSON files under git's own directory."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from guardlint.model import GuardlintError
from guardlint.system.git import own_path, top_level
from guardlint.system.writes import write_file

FORMAT_VERSION = 1
Value = TypeVar("Value")


def state_folder(folder: Path) -> Path:
    """Return the folder that all of a repository's work trees share; outside one, the user's."""
    if (top := top_level(folder)) is None:
        home = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        return Path(home, "guardlint")
    if (top / ".git").is_dir():  # an agent waits for this before every command
        return (top / ".git/guardlint").resolve()
    return (own_path(folder, "--git-common-dir") / "guardlint").resolve()


def load(path: Path, decode: Callable[[dict[str, Any]], Value]) -> Value | None:
    """Return a stored value, or None if there is none. A damaged one is an error, not a clean slate."""
    try:
        fields = dict(json.loads(path.read_bytes()))
        if (version := fields.pop("version")) == FORMAT_VERSION:
            return decode(fields)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError):
        raise GuardlintError(
            "this record is damaged. Delete it to start anew.", str(path)
        ) from None
    cause = f"it has format version {version}, and this guardlint reads version {FORMAT_VERSION}."
    raise GuardlintError(f"{cause} Upgrade guardlint.", str(path))


def store(path: Path, **fields: Any) -> None:
    write_file(path, json.dumps({"version": FORMAT_VERSION, **fields}, indent=2).encode() + b"\n")
