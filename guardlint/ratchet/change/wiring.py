"""Find the hooks and CI steps that ran guardlint at the base, and no longer can fail."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from guardlint.project.files import Files, Revision, WorkTree
from guardlint.project.git import top_level
from guardlint.project.project import Project
from guardlint.ratchet.change.difference import Loosening

# Where guardlint is run from. A call may move between the files of one place.
_PLACES = {
    "workflow": r"\.github/(?:workflows/[^/]+|actions/.+/action)\.ya?ml|\.gitlab-ci\.yml|\.gitlab/.+\.ya?ml"
    r"|\.circleci/config\.yml|azure-pipelines\.yml|bitbucket-pipelines\.yml|Jenkinsfile",
    "git hook": r"\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|(?:.+/)?(?:pre-commit|pre-push)",
    "Claude Code hook": r"\.claude/settings\.json",
    "Cursor hook": r"\.cursor/hooks\.json",
    "Codex hook": r"\.codex/hooks\.json",
    "Gemini hook": r"\.gemini/settings\.json",
}
_CALL = r"guardlint\S*\s+(check|gate|test|hook)\b([^\n]*)"
_LAX = r"--allow-weakening|--select\b|--diff\b|--help\b|\|\|\s*(?:true|:|exit 0|echo)(?!\w)|&\s*$"
_STRICT = r"--base\b|--fail-on[ =]\w+"
# Keys whose value can keep the calls below them from running or from failing.
_SWITCHES = frozenset(
    {
        "if",
        "continue-on-error",
        "allow_failure",
        "when",
        "skip",
        "disableAllHooks",
        "allow-weakening",
    }
)
_TRIGGERS = ("pull_request", "pull_request_target", "push", "merge_group")
# Keys that hold a program, and those that name a packaged one.
_SCRIPTS = frozenset({"run", "command", "entry", "script", "before_script", "after_script"})
_PACKAGES = frozenset({"uses", "id"})


class _Call(NamedTuple):
    path: str
    command: str
    # What makes it stricter, such as an event that it runs on, and what makes it laxer.
    strict: frozenset[str]
    lax: frozenset[str]

    def covers(self, other: _Call) -> bool:
        does = self.command == other.command or (self.command, other.command) in _INCLUDES
        return does and self.strict >= other.strict and self.lax <= other.lax


_INCLUDES = frozenset({("gate", "check"), ("gate", "test"), ("packaged", "check")})


def unwired(project: Project, base: Revision) -> Iterator[Loosening]:
    yield from _unwired(project.files, base, "")
    top = top_level(project.root)
    if top and top != project.root:
        files = project.files
        now = Revision(top, files.commit) if isinstance(files, Revision) else WorkTree(top)
        yield from _unwired(
            now, Revision(top, base.commit), os.path.relpath(top, project.root) + "/"
        )


def _unwired(now: Files, base: Files, prefix: str) -> Iterator[Loosening]:
    for place, pattern in _PLACES.items():
        is_here = re.compile(pattern).fullmatch
        before = [call for name in filter(is_here, base.names) for call in _calls(base, name)]
        names = filter(is_here, now.names) if before else ()
        after = [call for name in names for call in _calls(now, name)]
        lost = {old.path: old for old in before if not any(new.covers(old) for new in after)}
        for path, old in lost.items():
            alike = [new for new in after if (new.path, new.command) == (path, old.command)]
            what = "was removed"
            if alike:
                closest = max(alike, key=lambda new: len(new.strict & old.strict))
                changes = [f"gained `{each}`" for each in sorted(closest.lax - old.lax)]
                changes += [f"lost `{each}`" for each in sorted(old.strict - closest.strict)]
                what = ", and ".join(changes)
            yield Loosening(prefix + path, 1, f"guardlint's {place} {what}")


def _calls(files: Files, name: str) -> Iterator[_Call]:
    try:
        text = files.read(name).decode("utf-8-sig", "replace")
    except OSError:
        return
    if "guardlint" not in text:
        return
    if not name.endswith((".json", ".yml", ".yaml")):
        yield from _in_script(
            text, _Call(name, "", frozenset({name.rpartition("/")[2]}), frozenset())
        )
        return
    document = _document(name, text)
    if isinstance(document, dict):
        # YAML reads the key `on` as true.
        on = document.get("on", document.get(True)) or ()
        triggers = {each for each in _TRIGGERS if each in ([on] if isinstance(on, str) else on)}
        yield from _in_data(document, "", _Call(name, "", frozenset(triggers), frozenset()), set())


def _document(name: str, text: str) -> Any:
    """A file that its tool cannot read runs nothing."""
    import yaml

    class Loader(yaml.SafeLoader):
        """Takes GitLab's `!reference`, and any other tag, for nothing."""

    Loader.add_constructor(None, lambda loader, node: None)
    try:
        return json.loads(text) if name.endswith(".json") else yaml.load(text, Loader)
    except (ValueError, RecursionError, yaml.YAMLError):
        return None


def _in_data(value: Any, key: object, around: _Call, seen: set[int]) -> Iterator[_Call]:
    """`seen` keeps YAML's aliases from multiplying the work."""
    if isinstance(value, str):
        if key in _SCRIPTS:
            yield from _in_script(value, around)
        elif (
            key in _PACKAGES
            and "guardlint" in value
            and (key == "uses" or "pre-commit" in around.path)
        ):
            yield around._replace(command="packaged")
    elif isinstance(value, dict | list) and id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, list):
            for item in value:
                yield from _in_data(item, key, around, seen)
            return
        around = _within(value, around)
        for inner, item in value.items():
            # An agent's hooks are listed by event, and lefthook's by git's hook.
            is_event = key == "hooks" or inner in ("pre-commit", "pre-push")
            named = (
                {inner} if is_event and isinstance(item, dict | list) and inner != "args" else set()
            )
            named = set() if "pre-commit-config" in around.path else named
            yield from _in_data(item, inner, around._replace(strict=around.strict | named), seen)


def _within(mapping: Mapping[Any, Any], around: _Call) -> _Call:
    inputs = mapping.get("with")
    settings = {**mapping, **(inputs if isinstance(inputs, dict) else {})}
    lax = {
        f"{key}: {str(value).lower()}"
        for key, value in settings.items()
        if key in _SWITCHES and isinstance(value, str | bool) and _is_lax(key, str(value).lower())
    }
    if settings.get("stages") == ["manual"]:
        lax.add("stages: [manual]")
    arguments = settings.get("args")
    for argument in arguments if isinstance(arguments, list) else [arguments]:
        lax.update(re.findall(_LAX, argument) if isinstance(argument, str) else ())
    matcher = mapping.get("matcher")
    tools = matcher.split("|") if isinstance(matcher, str) else ()
    return around._replace(strict=around.strict.union(tools), lax=around.lax | lax)


def _is_lax(key: str, value: str) -> bool:
    if key in ("if", "when"):
        return not re.fullmatch(r"[\s${}]*(?:true|always|on_success|!\s*cancelled)[()\s}]*", value)
    return value != "false"


def _in_script(script: str, around: _Call) -> Iterator[_Call]:
    lax = set(around.lax)
    for line in script.replace("\\\n", " ").split("\n"):
        if re.fullmatch(r"exit(?: 0)?\s*", line):
            lax.add("exit 0")
        code = re.sub(r"(?:^|\s)#.*|^\s*(?:echo|printf|:)\s[^|;&]*", "", line)
        for part in re.split(r"(?=guardlint\S*\s+(?:check|gate|test|hook)\b)", code):
            if found := re.match(_CALL, part):
                strict = around.strict.union(
                    x.replace("=", " ") for x in re.findall(_STRICT, found[2])
                )
                yield _Call(
                    around.path, found[1], strict, frozenset(lax.union(re.findall(_LAX, found[2])))
                )
