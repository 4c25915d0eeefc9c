"""Plan an agent's hooks and instructions, beside what its files already hold."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from typing import Any

from guardlint.agents.dialects import DIALECTS, Answer, Dialect, Hook, Moment
from guardlint.agents.handlers import handlers_in
from guardlint.install.launcher import launcher
from guardlint.install.plan import Plan, after
from guardlint.model import GuardlintError
from guardlint.project.gate_settings import Verifier
from guardlint.system.git import top_level

_SECONDS = 60
# The stop's limit is the verifiers' own and time for the check, and at least this.
_STOP_SECONDS = 3600
_CHECK_SECONDS = 600
# A longer timer overflows in Node, and fires at once.
_MOST_SECONDS = 2_000_000
_UNCHECKED = "guardlint is missing, too old or failing on this machine, so this was not checked."
_BEGIN, _END = "<!-- guardlint:begin -->", "<!-- guardlint:end -->"
_INSTRUCTIONS = f"""\
{_BEGIN}
## guardlint

- Before you write a file, read its lessons: `guardlint lessons --for PATH --format agent`.
- The work is done when `guardlint gate` exits 0. Each finding says how to fix it.
- Fix the code, not the check. If a suppression, an exclusion or another change to the checks is
  needed, tell the user why.
{_END}"""


def plan_agent(plan: Plan, agent: str, verifiers: Sequence[Verifier]) -> None:
    dialect = DIALECTS[agent]
    path = plan.root / dialect.settings_file
    settings = plan.read_json(path, comments=dialect.has_comments)
    if dialect.flat:
        settings.setdefault("version", 1)
    hooks = settings.setdefault("hooks", {})
    call = f"{launcher(top_level(plan.root) or plan.root, shared=True)} hook {agent}"
    for moment, hook in dialect.hooks.items():
        entries = hooks.setdefault(hook.event, []) if isinstance(hooks, dict) else None
        if not isinstance(entries, list):
            cause = f"`hooks` must be an object with a list under `{hook.event}`. Correct it."
            raise GuardlintError(cause, plan.name(path))
        timeout = _seconds(moment, verifiers) * dialect.timeout_units_per_second
        if not any(handlers_in(entries, agent)):
            entries.append(_entry(dialect, moment, hook, {"command": call, "timeout": timeout}))
        for entry, handler in handlers_in(entries, agent):
            if str(handler.get("command")).endswith(f" hook {agent}"):
                handler["command"] += _if_it_fails(dialect, moment)
            if moment == "stop":
                _lengthen(handler, timeout)
            if set(str(entry.get("matcher")).split("|")) < set(hook.matcher.split("|")):
                _widen(entry, hook)
    plan.write_json(path, settings)
    if path in plan.texts and dialect.advice:
        plan.notes.append(dialect.advice)
    if path in plan.texts and call.lstrip("'").startswith("/"):
        plan.notes.append(
            f"guardlint is not on the PATH, so {plan.name(path)} holds its path on this machine."
        )
    _plan_instructions(plan, dialect)


def _seconds(moment: Moment, verifiers: Sequence[Verifier]) -> int:
    if moment != "stop":
        return _SECONDS
    own = math.ceil(sum(each.timeout * each.repeat for each in verifiers))
    return min(max(_STOP_SECONDS, own + _CHECK_SECONDS), _MOST_SECONDS)


def _if_it_fails(dialect: Dialect, moment: Moment) -> str:
    """Return what follows the call, for where guardlint is missing or dies.

    Gemini and Copilot would take either for a denial. No test of the exit status suits every shell,
    so the two get one notice, and a crash is never silent.
    """
    reply = dialect.to_person(_UNCHECKED)
    if not reply and moment == "edit":  # the one moment at which a text to the agent blocks nothing
        told = Answer(f"{_UNCHECKED} Tell the user.")
        reply = dialect.render(moment, dialect.hooks[moment].event, told)
    return f" --exit-zero || echo '{json.dumps(reply)}'"


def _lengthen(handler: dict[str, Any], timeout: int) -> None:
    key = "timeoutSec" if "timeoutSec" in handler else "timeout"
    if not isinstance(handler.get(key), int | float) or handler[key] < timeout:
        handler[key] = timeout


def _widen(entry: dict[str, Any], hook: Hook) -> None:
    """The matcher of a group also chooses the tools of any other hook in it."""
    if len(entry.get("hooks", ())) <= 1:
        entry["matcher"] = hook.matcher


def _entry(dialect: Dialect, moment: Moment, hook: Hook, own: dict[str, Any]) -> dict[str, Any]:
    handler = {**dialect.handler, **own, **(dialect.stop_handler if moment == "stop" else {})}
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return {**handler, **matcher} if dialect.flat else {**matcher, "hooks": [handler]}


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
