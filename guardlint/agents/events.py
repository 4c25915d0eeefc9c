"""Read an agent's payload as one kind of event."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from guardlint.agents.dialects import DIALECTS, Dialect, Moment
from guardlint.model import GuardlintError
from guardlint.tuples import NamedTuple

_TOOLS = {
    "edit": {
        *("Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch", "write_file", "replace"),
        *("create", "edit", "str_replace_editor", "create_file", "insert_edit_into_file"),
        *("replace_string_in_file", "multi_replace_string_in_file", "editFiles"),
    },
    "shell": {
        *("Bash", "PowerShell", "Monitor", "Shell", "shell", "run_shell_command"),
        *("bash", "powershell", "run_in_terminal"),
    },
}
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path", "target_file")
# Copilot's other names for an event's fields.
_SPELLINGS = {
    "hookEventName": "hook_event_name",
    "sessionId": "session_id",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
}
# Under its own names for events, it sends none. The first of these fields tells which it is.
_EVENT_BY_FIELD = {"toolResult": "PostToolUse", "toolName": "PreToolUse", "stopReason": "Stop"}
_PATCHED = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$")


class Event(NamedTuple):
    # Who sent it, which need not be the agent whose settings name the hook.
    sender: str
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
    # Whether the agent stops only to wait for work in the background.
    is_waiting: bool = False

    @property
    def dialect(self) -> Dialect:
        return DIALECTS[self.sender]


def sender_of(agent: str, data: bytes) -> str:
    """Return who sent an event. Cursor and Copilot run Claude Code's hooks too."""
    try:
        payload = _payload(data) if agent == "claude" else {}
    except GuardlintError:
        return agent
    if DIALECTS["cursor"].moment(str(payload.get("hook_event_name"))):
        return "cursor"
    return "copilot" if "timestamp" in payload else agent


def read_event(agent: str, data: bytes) -> Event | None:
    """Return None for an event that needs no answer. Raises an error for one that is not understood."""
    payload = _payload(data)
    sender = sender_of(agent, data)
    name, dialect = _text(payload, "hook_event_name"), DIALECTS[sender]
    moment = dialect.moment(name)
    if moment is None:
        known = ", ".join(hook.event for hook in dialect.hooks.values())
        raise GuardlintError(f"the event `{name}` is none of those that it answers ({known}).")
    ids = (payload.get("conversation_id") or payload.get("session_id"), payload.get("agent_id"))
    conversation = f"{agent} {ids[0]} {ids[1] if name == 'SubagentStop' else ''}"
    event = Event(sender, name, moment, _folders(payload), conversation)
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
    respelt = {ours: payload[theirs] for theirs, ours in _SPELLINGS.items() if theirs in payload}
    named = [("hook_event_name", name) for key, name in _EVENT_BY_FIELD.items() if key in payload]
    return {**dict(named[:1]), **respelt, **payload}


def _tool_use(event: Event, payload: Mapping[str, Any]) -> Event | None:
    """Add the command or the edited files. Other tools need no answer."""
    if "tool_name" in payload and _text(payload, "tool_name") not in _TOOLS[event.moment]:
        return None
    given = payload.get("tool_input", payload)
    if isinstance(given, str):  # Copilot's may be JSON as text, or a bare patch
        given = _payload(given.encode()) if given.startswith("{") else {"command": given}
    if not isinstance(given, Mapping):
        raise GuardlintError("`tool_input` is not a JSON object.")
    if event.moment == "shell":
        # A monitor may watch an address, and then runs nothing.
        is_idle = payload.get("tool_name") == "Monitor" and "command" not in given
        return None if is_idle else event._replace(command=_command(given))
    names = _edited(given)
    if not names:
        raise GuardlintError("the event names no file, under `file_path` or in a patch.")
    return event._replace(files=tuple(event.folders[0] / name for name in names))


def _edited(given: Mapping[str, Any]) -> list[str]:
    """Return the files that a tool's input names: by a path, in a list of edits, or in a patch."""
    if key := next((key for key in _PATH_KEYS if key in given), ""):
        return [_text(given, key)]
    listed = given.get("replacements") or given.get("files")
    if isinstance(listed, list):
        edits = (each if isinstance(each, dict) else {"path": each} for each in listed)
        return [name for each in edits for name in _edited(each)]
    patch = _command(given) if "command" in given else given.get("input") or given.get("patch")
    return _PATCHED.findall(str(patch))


def _stop(event: Event, payload: Mapping[str, Any]) -> Event | None:
    if payload.get("status") in ("aborted", "error"):
        return None  # the agent is not claiming to be done
    count = payload.get("loop_count")
    return event._replace(
        continued=bool(payload.get("stop_hook_active")),
        loop_count=count if isinstance(count, int) else None,
        is_waiting=bool(payload.get("background_tasks")),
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
