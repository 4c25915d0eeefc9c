"""Plan an agent's hooks and instructions, beside what its files already hold."""

from __future__ import annotations

import re
from typing import Any

from guardlint.agents.dialects import DIALECTS, Dialect, Hook, Moment
from guardlint.install.launcher import launcher
from guardlint.install.plan import Plan, after
from guardlint.model import GuardlintError
from guardlint.system.git import top_level

# A hook that times out blocks nothing, so the stop's limit lies well above a verifier's own.
_SECONDS: dict[Moment, int] = {"edit": 60, "shell": 60, "stop": 3600}
# Cursor counts follow-ups over a whole conversation, and by default stops at five.
_CURSOR_LOOP_LIMIT = 100
_BEGIN, _END = "<!-- guardlint:begin -->", "<!-- guardlint:end -->"
_INSTRUCTIONS = f"""\
{_BEGIN}
## guardlint

- Before you write a file, read its lessons: `guardlint lessons --for PATH --format agent`.
- The work is done when `guardlint gate` exits 0. Each finding says how to fix it.
- Fix the code, not the check. If a suppression, an exclusion or another change to the checks is
  needed, tell the user why.
{_END}"""
_NOTES = {"codex": "Codex skips a new hook until you trust it: run `/hooks` there."}


def plan_agent(plan: Plan, agent: str) -> None:
    dialect = DIALECTS[agent]
    path = plan.root / dialect.settings_file
    settings = plan.read_json(path)
    if dialect.flat:
        settings.setdefault("version", 1)
    hooks = settings.setdefault("hooks", {})
    command = f"{launcher(top_level(plan.root) or plan.root, shared=True)} hook {agent}"
    for moment, hook in dialect.hooks.items():
        entries = hooks.setdefault(hook.event, []) if isinstance(hooks, dict) else None
        if not isinstance(entries, list):
            cause = f"`hooks` must be an object with a list under `{hook.event}`. Correct it."
            raise GuardlintError(cause, plan.name(path))
        if not re.search(rf"guardlint\W+(args\W+)?hook\W+{agent}", str(entries)):
            entries.append(_entry(dialect, moment, hook, command))
    plan.write_json(path, settings)
    if path in plan.texts and agent in _NOTES:
        plan.notes.append(_NOTES[agent])
    if path in plan.texts and command.lstrip("'").startswith("/"):
        plan.notes.append(
            f"guardlint is not on the PATH, so {plan.name(path)} holds its path on this machine."
        )
    _plan_instructions(plan, dialect)


def _entry(dialect: Dialect, moment: Moment, hook: Hook, command: str) -> dict[str, Any]:
    handler = {"command": command, "timeout": _SECONDS[moment] * dialect.timeout_units_per_second}
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    if dialect.flat:
        return {
            **handler,
            **matcher,
            **({"loop_limit": _CURSOR_LOOP_LIMIT} if moment == "stop" else {}),
        }
    return {**matcher, "hooks": [{"type": "command", **handler}]}


def _plan_instructions(plan: Plan, dialect: Dialect) -> None:
    path = plan.root / "AGENTS.md"
    text = plan.read(path)
    start, end = text.find(_BEGIN), text.find(_END)
    if start == end == -1:
        plan.write(path, after(text, f"{_INSTRUCTIONS}\n"))
    elif 0 <= start < end:
        plan.write(path, text[:start] + _INSTRUCTIONS + text[end + len(_END) :])
    else:
        cause = (
            f"guardlint's block needs `{_BEGIN}` and then `{_END}`. Restore or delete the marks."
        )
        raise GuardlintError(cause, plan.name(path))
    own = plan.root / dialect.instructions_file
    is_apart = dialect.instructions_file and own.resolve() != path.resolve()
    if is_apart and not re.search(r"@(\./)?AGENTS\.md", plan.read(own)):
        plan.write(own, after(plan.read(own), "@AGENTS.md\n"))
