"""Read an agent's payload as one kind of event."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.agents.dialects import DIALECTS, Dialect, Moment
from guardlint.model import GuardlintError

_TOOLS = {
    "edit": {"Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch", "write_file", "replace"},
    "shell": {"Bash", "PowerShell", "Shell", "shell", "run_shell_command"},
}
_PATH_KEYS = ("file_path", "notebook_path", "path", "target_file")
_PATCHED = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$")


class Event(NamedTuple):
    dialect: Dialect
    name: str
    moment: Moment
    # Where the agent works. Only Cursor names more than one folder.
    folders: tuple[Path, ...]
    conversation: str
    files: tuple[Path, ...] = ()
    command: str = ""
    # Whether a stop hook has already sent the agent back in this turn.
    continued: bool = False
    # Cursor's own count of such follow-ups, in the whole conversation.
    loop_count: int | None = None


def read_event(agent: str, data: bytes) -> Event | None:
    """Return None for an event that needs no answer. Raises an error for one that is not understood."""
    payload = _payload(data)
    name, dialect = _text(payload, "hook_event_name"), DIALECTS[agent]
    if agent == "claude" and DIALECTS["cursor"].moment(name):
        dialect = DIALECTS["cursor"]  # it runs Claude Code's hooks too
    moment = dialect.moment(name)
    if moment is None:
        known = ", ".join(hook.event for hook in dialect.hooks.values())
        raise GuardlintError(f"the event `{name}` is none of those that it answers ({known}).")
    ids = (payload.get("conversation_id") or payload.get("session_id"), payload.get("agent_id"))
    conversation = f"{agent} {ids[0]} {ids[1] if name == 'SubagentStop' else ''}"
    event = Event(dialect, name, moment, _folders(payload), conversation)
    if moment == "stop":
        return _stop(event, payload)
    return _tool_use(event, payload)


def _payload(data: bytes) -> Mapping[str, Any]:
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise GuardlintError(f"stdin is not JSON ({error}).") from None
    if not isinstance(payload, dict):
        raise GuardlintError("stdin is not a JSON object.")
    return payload


def _tool_use(event: Event, payload: Mapping[str, Any]) -> Event | None:
    """Add the command or the edited files. Other tools need no answer."""
    if "tool_name" in payload and _text(payload, "tool_name") not in _TOOLS[event.moment]:
        return None
    given = payload.get("tool_input", payload)
    if not isinstance(given, dict):
        raise GuardlintError("`tool_input` is not a JSON object.")
    if event.moment == "shell":
        return event._replace(command=_command(given))
    key = next((key for key in _PATH_KEYS if key in given), "")
    names = [_text(given, key)] if key else _patched(given)
    return event._replace(files=tuple(event.folders[0] / name for name in names))


def _patched(given: Mapping[str, Any]) -> list[str]:
    """Codex gives no path, only the patch."""
    names = _PATCHED.findall(_command(given)) if "command" in given else []
    if not names:
        raise GuardlintError("the event names no file, under `file_path` or in a patch.")
    return names


def _stop(event: Event, payload: Mapping[str, Any]) -> Event | None:
    if payload.get("status") in ("aborted", "error"):
        return None  # the agent is not claiming to be done
    count = payload.get("loop_count")
    return event._replace(
        continued=bool(payload.get("stop_hook_active")),
        loop_count=count if isinstance(count, int) else None,
    )


def _folders(payload: Mapping[str, Any]) -> tuple[Path, ...]:
    """An event's own `cwd` follows the agent into a work tree, as the hook's folder may not."""
    roots = payload.get("workspace_roots")
    given = [payload.get("cwd"), *(roots if isinstance(roots, list) else ())]
    named = [Path(each) for each in given if each and isinstance(each, str)] or [Path.cwd()]
    found = [folder.resolve() for folder in named if folder.is_dir()]
    if not found:
        raise GuardlintError(f"the event names the folder {named[0]}, which does not exist.")
    return tuple(dict.fromkeys(found))


def _command(given: Mapping[str, Any]) -> str:
    words = given.get("command")
    return shlex.join(map(str, words)) if isinstance(words, list) else _text(given, "command")


def _text(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    if not isinstance(value, str):
        raise GuardlintError(f"the event has no text under `{key}`.")
    return value
