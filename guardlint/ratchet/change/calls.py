"""Read how a workflow, a hook or an agent's settings run guardlint."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from guardlint.ratchet.change.tools.commands import commands
from guardlint.system.commented_json import without_comments
from guardlint.system.files import Files
from guardlint.tuples import NamedTuple

# The command of a call through the action or through pre-commit's hook.
PACKAGED = "packaged"
# Stands for a workflow that is named after guardlint.
NAMED = "named"

_CALL = r"guardlint\S*\s+(check|gate|test|hook)\b"
_INDIRECT = r"\b(?:make|just|p?npm|yarn|bun)\b|\.sh\b|(?<![\w.])\./\w"
_SCRIPT_FILE = re.compile(r"package\.json|\.?[^.]+|.+\.(?:ba)?sh").fullmatch
_IN_A_SCRIPT: WeakKeyDictionary[Files, bool] = WeakKeyDictionary()
_MOST_BYTES = 1_000_000
_LAX_WORDS = (
    r"--allow-weakening|--select[ =]\S+|--diff\b|--help\b| -h\b|--stdin-filename"
    r"|--base[ =]['\"]?(?:HEAD|@)(?:[~^]0)?(?![^\s'\"])"
    # What follows the call and stands in for its exit status.
    r"|\|\|\s*(?:exit 0|(?!exit\b|false\b)[\w:/]+(?![\w:/=]))|;\s*(?:true|:|exit 0)(?!\w)|&\s*$"
)
# An agent's hook blocks nothing if it fails, so any word around the call can blunt it, but for these:
# the usual ways to start guardlint, and the notice that answers in its place.
_AGENT_CALL = r"(.*?guardlint\S*)\s+hook\s+(?!pre-push\b)(\S+)(.*)"
_LAUNCHER = (
    r"""(?:PATH="\$PATH(?::\$\(git rev-parse --show-toplevel\))?"[^\s;&|]+ +)?"""
    r"(?:(?:uv|poetry|pdm|pipx|pipenv) run |uvx |python3? -m |(?:\./)?\.?venv/bin/)?guardlint"
)
_NOTICE = (
    r"--exit-zero(?: \|\| echo '\{"
    r"""(?:"(?:type|message|systemMessage|additional_context)": "[^"'\\]*"(?:, )?)*\}')?"""
)
_STRICT_WORDS = r"--base\b|--fail-on[ =](?:warning|note)"
_OPTIONS = r"--(?:base|format|output|select|fail-on|jobs|commit)[ =]+\S+|(?<!\S)-\S*"
# Keys that hold a program.
_SCRIPTS = frozenset({"run", "command", "entry", "script", "before_script", "after_script", "bash"})
# Keys that can keep the calls below them from running or failing, with their harmless values.
_SWITCHES = {
    **dict.fromkeys(["if", "when"], r"[\s${}]*(?:true|always|on_success|!\s*cancelled)[()\s}]*"),
    **dict.fromkeys(["continue-on-error", "allow_failure", "skip", "disableAllHooks"], "false"),
    "async": "false",
    "type": "command",
    "loop_limit": r"|[3-9]|\d\d+",
    **dict.fromkeys(["exclude", "files", "glob", "paths", "paths-ignore", "branches-ignore"], ""),
    "working-directory": r"\./?",
    "stages": r".*(?:commit|push).*",
    "base": r"(?!head$).*",
}
_TRIGGERS = ("pull_request", "pull_request_target", "push", "merge_group")


class Call(NamedTuple):
    path: str
    command: str = ""
    # What makes it stricter, such as an event that it runs on, and what makes it laxer.
    strict: frozenset[str] = frozenset()
    lax: frozenset[str] = frozenset()
    # The time that an agent gives the hook, in that agent's unit; None where the settings name none.
    timeout: float | None = None
    # In place of a command: a line that may reach guardlint through a target or a script.
    line: str = ""

    def plus(self, strict: Iterable[str] = (), lax: Iterable[str] = ()) -> Call:
        return self._replace(strict=self.strict.union(strict), lax=self.lax.union(lax))


def calls(files: Files, name: str) -> Iterator[Call]:
    for call in _written(files, name):
        if not call.line:
            yield call
            continue
        for command in commands(files, call.line):
            around = call._replace(line="").plus(lax=(x.strip("`") for x in command.excuses))
            yield from (
                each for each in _in_script(" ".join(command.words), around) if not each.line
            )


def _written(files: Files, name: str) -> Iterator[Call]:
    try:
        text = files.read(name).decode("utf-8-sig", "replace")
    except OSError:  # its calls then count as removed
        return
    if "guardlint" in name.rpartition("/")[2]:
        # It may run guardlint through a program that is not followed.
        yield Call(name, NAMED)
    if "guardlint" not in text and not (re.search(_INDIRECT, text) and _is_in_a_script(files)):
        return
    if not name.endswith((".json", ".jsonc", ".toml", ".yml", ".yaml")):
        yield from _in_script(text, Call(name).plus([name.rpartition("/")[2]]))
    elif isinstance(document := _document(name, text), dict):
        around = _triggered(document, Call(name)).plus(lax=_hooks_off(document))
        yield from _in_data(document, "", around, set())


def _is_in_a_script(files: Files) -> bool:
    """Say whether following a line can lead to guardlint. Parsing every workflow is slow."""
    if files not in _IN_A_SCRIPT:
        names = [name for name in files.names if _SCRIPT_FILE(name.rpartition("/")[2])]
        files.preload(names)
        _IN_A_SCRIPT[files] = any(_mentions(files, name) for name in names)
    return _IN_A_SCRIPT[files]


def _mentions(files: Files, name: str) -> bool:
    try:
        return b"guardlint" in files.read(name, _MOST_BYTES)
    except OSError:  # a call through it then counts as removed
        return False


def _document(name: str, text: str) -> Any:
    """Parse a file. None if it does not parse, since its tool then runs nothing either."""
    import yaml

    try:
        if name.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        if name.endswith((".json", ".jsonc")):
            return json.loads(without_comments(text))
        # This loader builds only text, lists and mappings, whatever the tags.
        return yaml.load(text, yaml.BaseLoader)
    except (ValueError, RecursionError, yaml.YAMLError):
        return None


def _hooks_off(settings: Mapping[str, Any]) -> Iterator[str]:
    """Gemini switches hooks off beside them, and not around them."""
    own = settings.get("hooksConfig")
    if isinstance(own, dict) and own.get("enabled") is False:
        yield "enabled: false"
    if isinstance(own, dict) and "guardlint" in _text(own.get("disabled")):
        yield "disabled"


def _triggered(workflow: Mapping[str, Any], call: Call) -> Call:
    """Add a workflow's events, and their filters, to a call."""
    on = workflow.get("on") or ()
    for trigger in _TRIGGERS:
        if trigger in (on if isinstance(on, dict | list) else [on]):
            filters = on[trigger] if isinstance(on, dict) else None
            filters = filters if isinstance(filters, dict) else {}
            call = call.plus([trigger], _switches(filters))
            if branches := _text(filters.get("branches")).split():
                only = f"{trigger} branches"
                call = call.plus([f"{only}: {name}" for name in branches], [only])
    return call


def _in_data(value: Any, key: str, around: Call, seen: set[int]) -> Iterator[Call]:
    """Yield the calls below a value. `seen` keeps YAML's aliases from multiplying the work."""
    if isinstance(value, str) and key in _SCRIPTS:
        yield from _in_script(value, around)
    if not isinstance(value, dict | list) or id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, list):
        for item in value:
            yield from _in_data(item, key, around, seen)
        return
    around = _within(value, around)
    if isinstance(limit := value.get("timeoutSec", value.get("timeout")), int | float):
        around = around._replace(timeout=limit)
    if key == "hooks" and "id" in value:
        yield from _pre_commit_hook(value, around)
    elif "guardlint" in _text(value.get("uses")):
        yield around._replace(command=PACKAGED)
    for inner, item in value.items():
        if key == "scripts" and str(inner).startswith("guardlint") and isinstance(item, dict):
            yield _within(item, around)._replace(command="hook")  # lefthook's
        # An agent's hooks are listed by event, and lefthook's by git's hook.
        is_event = (key == "hooks" and "id" not in value) or inner in ("pre-commit", "pre-push")
        event = [inner] if is_event and isinstance(item, dict | list) and inner != "args" else []
        yield from _in_data(item, inner, around.plus(event), seen)


def _pre_commit_hook(hook: Mapping[str, Any], around: Call) -> Iterator[Call]:
    if "entry" not in hook and (
        "repo: guardlint" in around.strict or "guardlint" in _text(hook["id"])
    ):
        yield around._replace(command=PACKAGED)


def _within(mapping: Mapping[str, Any], around: Call) -> Call:
    """Add what a job, a step or a hook sets to the calls inside it."""
    inputs = mapping.get("with")
    settings = {**mapping, **(inputs if isinstance(inputs, dict) else {})}
    arguments = f"{_text(settings.get('args'))} --fail-on {_text(settings.get('fail-on'))}"
    if (matcher := _text(settings.get("matcher"))) not in ("", "*", ".*"):
        around = around.plus([f"matcher: {tool}" for tool in matcher.split("|")], ["matcher"])
    strict = ["repo: guardlint"] if "guardlint" in _text(settings.get("repo")) else []
    return _with_arguments(around.plus(strict, _switches(settings)), arguments)


def _switches(mapping: Mapping[str, Any]) -> Iterator[str]:
    for key in _SWITCHES.keys() & mapping.keys():
        if not re.fullmatch(_SWITCHES[key], value := _text(mapping[key]).lower()):
            yield f"{key}: {value}"


def _text(value: Any) -> str:
    items = value if isinstance(value, list) else [value]
    return " ".join(str(item) for item in items if isinstance(item, str | bool))


def _in_script(script: str, around: Call) -> Iterator[Call]:
    for line in script.replace("\r\n", "\n").replace("\\\n", " ").split("\n"):
        if re.fullmatch(r"exit(?: 0)?\s*|\s*set \+e\s*", line):
            around = around.plus(lax=[line.strip()])
        code = re.sub(r"(?:^|\s)#.*|^\s*(?:echo|printf|:)\s[^|;&]*", "", line)
        if found := re.fullmatch(_AGENT_CALL, code):
            yield _agent_call(around, *map(str.strip, found.groups()))
            continue
        start, *parts = re.split(_CALL, code)
        if not parts and re.search(_INDIRECT, code):
            yield around._replace(line=code)
        lax = re.findall(r"(?:true|:)\s*\|\||false\s*&&|^\s*!(?=\s)", start)
        # A pipeline has the status of its last command.
        lax += re.findall(r"(?<!\|)\|\s*\w+", "".join(parts)) if "pipefail" not in script else []
        for command, arguments in zip(parts[::2], parts[1::2], strict=True):
            call = _with_arguments(around._replace(command=command).plus(lax=lax), arguments)
            yield call.plus(lax=_paths(arguments) if command == "check" else ())


def _agent_call(around: Call, launcher: str, agent: str, rest: str) -> Call:
    rest = re.sub(rf"^{_NOTICE}|2>\s*[^\s;&|]+", "", rest).strip()
    lax = ["" if re.fullmatch(_LAUNCHER, launcher) else launcher, rest]
    return around._replace(command="hook").plus([f"hook {agent}"], filter(None, lax))


def _with_arguments(call: Call, arguments: str) -> Call:
    strict = (word.replace("=", " ") for word in re.findall(_STRICT_WORDS, arguments))
    return call.plus(strict, re.findall(_LAX_WORDS, arguments))


def _paths(arguments: str) -> list[str]:
    """Return the paths given to `check`, which make it laxer than a check of the whole project."""
    own = re.split(r"[|;&)]|\d?>", re.sub(r"\$\{\{.*?\}\}|\$\([^)]*\)", "$X", arguments))[0]
    paths = [
        word
        for word in re.sub(_OPTIONS, "", own).split()
        if word.strip("./\"'") and "$" not in word
    ]
    return [" ".join(paths)] if paths else []
