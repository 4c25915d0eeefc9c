"""Answer one event of a coding agent."""

from __future__ import annotations

from pathlib import Path

from guardlint.agents.dialects import DIALECTS, Answer
from guardlint.agents.events import Event


def answer(agent: str, event: Event) -> Answer:
    """Each moment is imported on its own, since the agent waits after every edit and command."""
    if event.dialect is not DIALECTS[agent] and _has_own_hook(event):
        return Answer()
    if event.moment == "edit":
        from guardlint.agents.after_edit import after_edit

        return after_edit(event)
    if event.moment == "shell":
        from guardlint.agents.before_shell import before_shell

        return before_shell(event)
    from guardlint.agents.at_stop import at_stop

    return at_stop(event)


def _has_own_hook(event: Event) -> bool:
    """Cursor runs Claude Code's hooks as well as its own, and one answer is enough."""
    files = (Path(folder, event.dialect.settings_file) for folder in event.folders)
    return any(file.is_file() and b"guardlint hook cursor" in file.read_bytes() for file in files)
