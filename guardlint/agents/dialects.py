"""What each coding agent calls its events, and how it wants to be answered."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal

from guardlint.tuples import NamedTuple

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
    # The seconds that a hook gets where its settings name none.
    usual_seconds: int = 600
    # What a hook's entry has besides its command and its timeout, and what the stop's has too.
    handler: Mapping[str, Any] = {"type": "command"}
    stop_handler: Mapping[str, Any] = {}
    # Whether its settings may hold comments.
    has_comments: bool = False
    # Whether it denies a command whenever the hook's exit code is not 0.
    fails_closed: bool = False
    # What a reply with nothing but a message for the person needs besides, for that to be shown.
    notice: Callable[[str], dict[str, Any]] = lambda text: {}
    # What the person should know once the hooks are written.
    advice: str = ""

    def moment(self, event: str) -> Moment | None:
        own = {hook.event: moment for moment, hook in self.hooks.items()}
        return {**own, **self.also}.get(event)

    def to_person(self, text: str) -> dict[str, Any]:
        return self.render("stop", "", Answer(to_person=text))

    def render(self, moment: Moment, event: str, answer: Answer) -> dict[str, Any]:
        fields = self.reply(moment, event, answer.to_agent) if answer.to_agent else {}
        if answer.to_person and self.person_key:
            fields = {
                **(fields or self.notice(answer.to_person)),
                self.person_key: answer.to_person,
            }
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


def _copilot(moment: Moment, event: str, text: str) -> dict[str, Any]:
    """Its CLI reads these fields at the top, and VS Code one level down."""
    reply = _claude(moment, event, text)
    fields = dict(reply.get("hookSpecificOutput", reply))
    fields.pop("hookEventName", None)
    return {**fields, "hookSpecificOutput": {"hookEventName": event, **fields}}


_ONLY_HERE = (
    "{} loads no project hooks when it is started in a sub-folder, so start it in this one. "
    "The push hook and CI hold wherever it starts."
)
_CLAUDE = Dialect(
    ".claude/settings.json",
    {
        "edit": Hook("PostToolUse", "Edit|Write|MultiEdit"),
        "shell": Hook("PreToolUse", "Bash|Monitor"),
        "stop": Hook("Stop"),
    },
    _claude,
    also={"SubagentStop": "stop"},
    instructions_file="CLAUDE.md",
    advice=_ONLY_HERE.format("Claude Code"),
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
        usual_seconds=60,
        handler={},
        # It counts follow-ups over a whole conversation, and by default stops at five.
        stop_handler={"loop_limit": 100},
    ),
    "codex": _CLAUDE._replace(
        settings_file=".codex/hooks.json",
        hooks={
            "edit": Hook("PostToolUse", "Edit|Write"),
            "shell": Hook("PreToolUse", "Bash"),
            "stop": Hook("Stop"),
        },
        # Its cap is about 2,500 tokens, and paths and code take few bytes for each.
        most_bytes=6000,
        instructions_file="",
        advice="Codex skips a new or changed hook until you trust it: run `/hooks` there.",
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
        usual_seconds=60,
        has_comments=True,
        advice=_ONLY_HERE.format("Gemini CLI"),
    ),
    "copilot": Dialect(
        ".github/hooks/guardlint.json",
        {
            "edit": Hook("PostToolUse", "Edit|Write"),
            "shell": Hook("PreToolUse", "Bash"),
            "stop": Hook("Stop"),
        },
        _copilot,
        also={"SubagentStop": "stop"},
        flat=True,
        usual_seconds=30,
        fails_closed=True,
        notice=lambda text: {"type": "progress", "message": text},
        advice="Copilot's CLI runs these hooks only in a folder that you have told it to trust.",
    ),
}
