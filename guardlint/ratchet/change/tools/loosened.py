"""Find what a change loosened in the settings of type checkers, linters and test runners."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from posixpath import basename, dirname

from guardlint.ratchet.change.difference import Difference, Loosening, is_same
from guardlint.ratchet.change.tools.settings import (
    Setting,
    files_of,
    is_about_paths,
    matches,
    settings_in,
)
from guardlint.syntax.tools import Tool
from guardlint.system.files import Revision

_LEVELS = {
    **dict.fromkeys(["false", "off", "none", "no", "normal"], 0),
    **dict.fromkeys(["warn", "warning", "info", "information", "basic"], 1),
    **dict.fromkeys(["true", "yes", "on", "error", "standard", "skip"], 2),
    **dict.fromkeys(["strict", "recommended", "all"], 3),
}


def edited_files(change: Difference, tool: Tool) -> list[str]:
    """Name the tool's files that were edited, added or deleted in a folder that both sides have."""
    now, then = change.now.project.files, change.then.project.files
    assert isinstance(then, Revision)
    names = sorted({*files_of(tool, now), *files_of(tool, then)})
    edited = (name for name in names if not is_same(name, now, then))

    def has_folder(name: str) -> bool:
        start = f"{dirname(name)}/".lstrip("/")
        return all(any(each.startswith(start) for each in side.names) for side in (now, then))

    return list(filter(has_folder, edited))


def loosened_settings(change: Difference, tool: Tool, edited: list[str]) -> Iterator[Loosening]:
    """`edited` holds the tool's `edited_files`."""
    if not edited:
        return
    now, then = change.now.project, change.then.project
    before, after = (settings_in(tool, side, files_of(tool, side.files)) for side in (then, now))
    for names in _runs(tool, edited, change):
        old, new = _in_force(tool, names, before, after, change)
        # A second file for the tool is a further run, and a first one takes it on.
        if not old and not (tool.is_one_run and _is_at_top(names)):
            continue
        inherited = [each for each in after if each.path not in names and _inherits(new, each)]
        found = list(looser(tool, old, new, inherited))
        if tool.kind != "test runner":
            # The files may have gone to a new run of the tool.
            known = {each.path for each in before}
            heirs = [each for each in after if each.path not in known and each.path not in names]
            found += _dropped_files(change, tool, old, new, heirs)
        for setting, what in found:
            detail = f"the {tool.kind}'s settings were loosened: {what}"
            yield Loosening(setting.path, setting.line(now.files), detail)


def looser(
    tool: Tool, old: Sequence[Setting], new: Sequence[Setting], inherited: Sequence[Setting] = ()
) -> Iterator[tuple[Setting, str]]:
    """Yield each key or option that makes a tool laxer than it was, with what became of it."""
    was, now = _by_key(old), _by_key([*new, *inherited])
    rescoped = _rescoped(was, now)
    for key, values in _by_key(new).items():
        if key not in rescoped:
            yield from _set_looser(tool, was.get(key, []), values)
    is_strict = _level(now.get("strict") or now.get("--strict") or [])
    for values in was.values():
        if values[0].is_a(tool.strict) and not (is_strict and values[0].is_a(tool.implied)):
            yield from ((each, f"{each} was removed") for each in _lost(tool, values, now)[:1])


def _set_looser(
    tool: Tool, old: list[Setting], new: list[Setting]
) -> Iterator[tuple[Setting, str]]:
    """Compare the values of one key, which the base may lack."""
    first, level, earlier = new[0], _level(new), _level(old)
    is_lax, is_strict = first.is_a(tool.lax), first.is_a(tool.strict)
    if level is not None and earlier is not None:
        if (is_lax and level > earlier) or (is_strict and level < earlier):
            yield first, f"`{first.key}` went from {old[0].value} to {first.value}"
    elif is_lax and level != 0 and not _is_number(new):
        known = {each.value for each in old}
        added = [each for each in new if each.value not in known]
        # What follows an option that takes no value is a path.
        if added and not (first.key.startswith("-") and "true" in (*known, first.value) and old):
            yield added[0], f"{added[0]} was added"
    elif is_strict and level == 0:
        yield first, f"{first} was added"


def _lost(tool: Tool, old: list[Setting], now: dict[str, list[Setting]]) -> list[Setting]:
    """Return those values of a strict key that are gone."""
    key, level = old[0].key, _level(old)
    if level is not None or key.startswith("-"):
        return old if level != 0 and key not in now and "[" not in key else []
    kept = tuple(each.value for values in now.values() for each in values if each.is_a(tool.strict))
    # `E` selects `E501` too.
    return [] if "ALL" in kept else [each for each in old if not each.value.startswith(kept)]


def _rescoped(was: Collection[str], now: Collection[str]) -> set[str]:
    """Return the new keys that only stand under another name for their files or modules."""

    def bare(key: str) -> str:
        return re.sub(r"\[.*\]", "[]", key)

    gone = Counter(bare(key) for key in was if key not in now)
    added = Counter(bare(key) for key in now if key not in was)
    return {key for key in now if key not in was and added[bare(key)] <= gone[bare(key)]}


def _runs(tool: Tool, edited: Sequence[str], change: Difference) -> list[list[str]]:
    """Group the files to compare as one. Settings may move to another file of their folder."""
    folders: dict[str, list[str]] = {}
    for name in edited:
        folders.setdefault(dirname(name), []).append(name)
    files = change.now.project.files
    return [
        run
        for names in folders.values()
        for run in (
            [names]
            if tool.is_one_run or not all(map(files.is_file, names))
            else [[n] for n in names]
        )
    ]


def _in_force(
    tool: Tool,
    names: Sequence[str],
    before: Sequence[Setting],
    after: Sequence[Setting],
    change: Difference,
) -> tuple[list[Setting], list[Setting]]:
    """Return one run's old and new settings. A new file may hide all the others of its folder."""
    added = (name for name in names if not change.then.project.files.is_file(name))
    if alone := next((n for n in added if re.fullmatch(tool.read_alone, basename(n))), None):
        hidden = [each for each in before if dirname(each.path) == dirname(alone)]
        return hidden, [each for each in after if each.path == alone]
    old, new = ([each for each in side if each.path in names] for side in (before, after))
    return old, new


def _is_at_top(names: Sequence[str]) -> bool:
    return "/" not in names[0]


def _inherits(own: Sequence[Setting], other: Setting) -> bool:
    """Say whether settings may take this one from another file, by naming one that they extend."""
    extends = any(each.key.rpartition(".")[2] in ("extends", "extend") for each in own)
    return extends and all(each.key != other.key for each in own)


def _dropped_files(
    change: Difference,
    tool: Tool,
    old: Sequence[Setting],
    new: Sequence[Setting],
    heirs: Sequence[Setting],
) -> Iterator[tuple[Setting, str]]:
    """Yield each setting that keeps the tool from a file that it read, and that is still there."""
    keys = f"{tool.leaves_out}|{tool.takes_in}".strip("|")
    was, now = ([each for each in side if is_about_paths(tool, each, keys)] for side in (old, new))
    if {each[1:] for each in was} == {each[1:] for each in now}:
        return
    found: dict[Setting, str] = {}
    for name, job in change.jobs_now.items():
        is_its_own = job.language and tool in job.language.tests.tools
        was_read = is_its_own and name in change.jobs_then and not leaving_out(tool, was, name)
        setting = leaving_out(tool, now, name) if was_read else None
        if setting and not any(x.is_a(tool.takes_in) and matches(tool, x, name) for x in heirs):
            found.setdefault(setting, f"{setting} leaves out {name}")
    yield from found.items()


def leaving_out(tool: Tool, settings: Sequence[Setting], path: str) -> Setting | None:
    """Return the setting that keeps one run of a tool from a file, if any does."""
    own = [each for each in settings if path.startswith(f"{dirname(each.path)}/".lstrip("/"))]
    for each in own:
        if is_about_paths(tool, each, tool.leaves_out) and matches(tool, each, path):
            return each
    taken = [each for each in own if is_about_paths(tool, each, tool.takes_in)]
    lists = [taken] if taken and tool.lists_add_up else _by_key(taken).values()
    missed = (each for each in lists if not any(matches(tool, x, path) for x in each))
    return next((each[0] for each in missed), None)


def _by_key(settings: Sequence[Setting]) -> dict[str, list[Setting]]:
    found: dict[str, list[Setting]] = {}
    for each in settings:
        found.setdefault(each.key, []).append(each)
    return found


def _is_number(values: Sequence[Setting]) -> bool:
    return re.fullmatch(r"\d+(?:\.\d+)?", values[0].value) is not None


def _level(values: Sequence[Setting]) -> float | None:
    """Return how far a key is turned up; None for a list of names. Options may follow a level."""
    if not values:
        return None
    return float(values[0].value) if _is_number(values) else _LEVELS.get(values[0].value.lower())
