"""Add a pre-push script to lefthook's configuration, keeping its comments and layout."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from guardlint.install.plan import Plan, after
from guardlint.model import GuardlintError
from guardlint.system.commented_json import with_value, without_comments

_FILES = [
    f"{stem}.{suffix}"
    for suffix in ("yml", "yaml", "toml", "json", "jsonc")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
]
_READERS: dict[str, Callable[[str], Any]] = {
    ".toml": tomllib.loads,
    ".json": json.loads,
    ".jsonc": lambda text: json.loads(without_comments(text)),
}
_UNREADABLE = (ValueError, yaml.YAMLError, TypeError, AttributeError)


def config_file(top: Path) -> Path | None:
    return next((top / name for name in _FILES if (top / name).is_file()), None)


def plan_script(plan: Plan, path: Path, name: str, command: str) -> None:
    """Add a script, since lefthook skips a command when it sees no changed file in a push.

    An edit is taken only if it reads back as the old configuration with that one change.
    """
    text, read = plan.read(path), _READERS.get(path.suffix, yaml.safe_load)
    script, entry = f"{name}.sh", {"runner": "sh", "use_stdin": True}
    with suppress(*_UNREADABLE):
        wanted = read(text) or {}
        hook = wanted["pre-push"] = wanted.get("pre-push") or {}
        is_listed = script in (hook.get("scripts") or {})
        hook["scripts"] = {script: entry, **(hook.get("scripts") or {})}
        top = path.parent.parent if path.parent.name == ".config" else path.parent
        file = top / wanted.get("source_dir", ".lefthook") / "pre-push" / script
        if is_listed and file.exists():
            return
        # A command that is guardlint's own would judge each push a second time.
        old = (hook.get("commands") or {}).get(name, {})
        if old.keys() == {"run", "use_stdin"} and old["run"].endswith(" hook pre-push {1}"):
            del hook["commands"][name]
            if not hook["commands"]:
                del hook["commands"]
            text = _without_command(text, path.suffix, name, is_last="commands" not in hook)
        edited = text if is_listed else _edited(text, path.suffix, script, wanted)
        if read(edited) == wanted and not file.exists():
            plan.write(path, edited)
            plan.write(file, f'#!/bin/sh\n{command} "$@"\n')
            plan.executable.add(file)
            plan.notes.append("Run `lefthook install`, so that lefthook runs before a push.")
            return
    raise GuardlintError(
        "it could not be edited without risk, so nothing was changed. Under `pre-push`, "
        f"`scripts`, add {json.dumps({script: entry})}, and run this again.",
        plan.name(path),
    )


def _edited(text: str, suffix: str, script: str, wanted: Any) -> str:
    if suffix in (".json", ".jsonc"):
        return with_value(text, wanted, "  ")
    if suffix == ".toml":
        return after(text, f'[pre-push.scripts."{script}"]\nrunner = "sh"\nuse_stdin = true\n')
    return _with_yaml(text, ["pre-push", "scripts", script], ["runner: sh", "use_stdin: true"])


def _without_command(text: str, suffix: str, name: str, *, is_last: bool) -> str:
    """Take out the command's three lines, and in YAML the key above them if nothing else is under it."""
    own = r".*hook pre-push \{1\}.*\n *use_stdin.*\n?"
    if suffix == ".toml":
        return re.sub(rf'(?m)^\[pre-push\.commands\."{name}"\].*\n{own}', "", text)
    above = r" *commands:.*\n" if is_last else ""
    return re.sub(rf"(?m)^{above} *{name}:.*\n{own}", "", text)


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
