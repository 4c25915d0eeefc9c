"""What each coding agent calls its events, and how it wants to be answered."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

Moment = Literal["edit", "shell", "stop"]


class Answer(NamedTuple):
    """An empty answer is silence. No answer allows anything: that would skip the user's prompt."""

    # Before a command this denies it, and at a stop it sends the agent back.
    to_agent: str = ""
    to_person: str = ""


class Hook(NamedTuple):
    event: str
    # The tools that `init` registers the hook for.
    matcher: str = ""


class Dialect(NamedTuple):
    settings_file: str
    hooks: Mapping[Moment, Hook]
    # Gives the JSON that carries a text to the agent, from the moment and the event's name.
    reply: Callable[[Moment, str, str], dict[str, Any]]
    # Events that are understood, though `init` registers no hook for them.
    also: Mapping[str, Moment] = {}
    # The key of a message to the person; empty where the agent shows none.
    person_key: str = "systemMessage"
    # The whole answer, as JSON, stays under this.
    most_bytes: int = 9500
    timeout_units_per_second: int = 1
    # Whether a hook's command stands in the event's list itself, with no group around it.
    flat: bool = False
    # The file that the agent reads in place of AGENTS.md.
    instructions_file: str = ""

    def moment(self, event: str) -> Moment | None:
        own = {hook.event: moment for moment, hook in self.hooks.items()}
        return {**own, **self.also}.get(event)

    def render(self, moment: Moment, event: str, answer: Answer) -> dict[str, Any]:
        fields = self.reply(moment, event, answer.to_agent) if answer.to_agent else {}
        if answer.to_person and self.person_key:
            fields[self.person_key] = answer.to_person
        return fields


def _claude(moment: Moment, event: str, text: str) -> dict[str, Any]:
    if moment == "stop":
        return {"decision": "block", "reason": text}
    denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
    fields = denial if moment == "shell" else {"additionalContext": text}
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _gemini(moment: Moment, event: str, text: str) -> dict[str, Any]:
    return (
        _claude(moment, event, text) if moment == "edit" else {"decision": "deny", "reason": text}
    )


def _cursor(moment: Moment, event: str, text: str) -> dict[str, Any]:
    if moment == "shell":
        shown = text.partition("\n")[0]
        return {"permission": "deny", "user_message": shown, "agent_message": text}
    return {"additional_context" if moment == "edit" else "followup_message": text}


_CLAUDE = Dialect(
    ".claude/settings.json",
    {
        "edit": Hook("PostToolUse", "Edit|Write|MultiEdit"),
        "shell": Hook("PreToolUse", "Bash"),
        "stop": Hook("Stop"),
    },
    _claude,
    also={"SubagentStop": "stop"},
    instructions_file="CLAUDE.md",
)
DIALECTS = {
    "claude": _CLAUDE,
    "cursor": Dialect(
        ".cursor/hooks.json",
        {
            "edit": Hook("postToolUse", "Write"),
            "shell": Hook("beforeShellExecution"),
            "stop": Hook("stop"),
        },
        _cursor,
        also={"afterFileEdit": "edit", "preToolUse": "shell", "subagentStop": "stop"},
        person_key="",
        flat=True,
    ),
    "codex": _CLAUDE._replace(
        settings_file=".codex/hooks.json",
        hooks={**_CLAUDE.hooks, "edit": Hook("PostToolUse", "Edit|Write")},
        # Its cap is about 2,500 tokens, and paths and code take few bytes for each.
        most_bytes=6000,
        instructions_file="",
    ),
    "gemini": Dialect(
        ".gemini/settings.json",
        {
            "edit": Hook("AfterTool", "write_file|replace"),
            "shell": Hook("BeforeTool", "run_shell_command"),
            "stop": Hook("AfterAgent"),
        },
        _gemini,
        timeout_units_per_second=1000,
        instructions_file="GEMINI.md",
    ),
}
