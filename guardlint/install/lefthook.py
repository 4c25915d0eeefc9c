"""Add a pre-push command to lefthook's configuration, keeping its comments and layout."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from guardlint.install.plan import Plan, after
from guardlint.model import GuardlintError

_FILES = [
    f"{stem}.{suffix}"
    for suffix in ("yml", "yaml", "toml", "json")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
]
_READERS: dict[str, Callable[[str], Any]] = {".toml": tomllib.loads, ".json": json.loads}
_UNREADABLE = (ValueError, yaml.YAMLError, TypeError, AttributeError)


def config_file(top: Path) -> Path | None:
    return next((top / name for name in _FILES if (top / name).is_file()), None)


def plan_command(plan: Plan, path: Path, name: str, command: str) -> None:
    """Take an edit only if it reads back as the old configuration and the one new command."""
    text, read = plan.read(path), _READERS.get(path.suffix, yaml.safe_load)
    entry = {"run": f"{command} {{1}}", "use_stdin": True}
    with suppress(*_UNREADABLE):
        wanted = read(text) or {}
        hook = wanted["pre-push"] = wanted.get("pre-push") or {}
        commands = hook["commands"] = hook.get("commands") or {}
        if "hook pre-push" in str(commands.get(name)):
            return
        is_free = commands.setdefault(name, entry) is entry
        edited = _edited(text, path.suffix, name, entry, wanted)
        if is_free and read(edited) == wanted:
            plan.write(path, edited)
            plan.notes.append("Run `lefthook install`, so that lefthook runs before a push.")
            return
    raise GuardlintError(
        "it could not be edited without risk, so nothing was changed. Under `pre-push`, "
        f"`commands`, add: {json.dumps({name: entry})}",
        plan.name(path),
    )


def _edited(text: str, suffix: str, name: str, entry: dict[str, Any], wanted: Any) -> str:
    run = json.dumps(entry["run"], ensure_ascii=False)
    if suffix == ".json":
        return json.dumps(wanted, indent=2, ensure_ascii=False) + "\n"
    if suffix == ".toml":
        return after(text, f'[pre-push.commands."{name}"]\nrun = {run}\nuse_stdin = true\n')
    return _with_yaml(text, ["pre-push", "commands", name], [f"run: {run}", "use_stdin: true"])


def _with_yaml(text: str, keys: list[str], fields: list[str]) -> str:
    """Put the keys that are missing right under the deepest one that is there."""
    node, line, indent = yaml.compose(text), None, 0
    while keys and isinstance(node, yaml.MappingNode):
        indent = node.value[0][0].start_mark.column if node.value else indent
        pair = next((pair for pair in node.value if pair[0].value == keys[0]), None)
        if pair is None:
            break
        key, node = pair
        keys, line, indent = keys[1:], key.start_mark.line + 1, indent + 2
    rows = [f"{'  ' * depth}{key}:" for depth, key in enumerate(keys)]
    rows += [f"{'  ' * len(keys)}{each}" for each in fields]
    added = "".join(f"{' ' * indent}{row}\n" for row in rows)
    if line is None:
        return after(text, added)
    old = text.split("\n")
    return "\n".join(old[:line]) + "\n" + added + "\n".join(old[line:])
