"""Find the settings of test runners, type checkers and linters, and match paths against them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from posixpath import basename, dirname, normpath, splitext
from weakref import WeakKeyDictionary

from guardlint.project.project import Project
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.change.tools.formats import NOTHING, UNKNOWN, entries
from guardlint.syntax.tools import Tool
from guardlint.system.files import Files
from guardlint.tuples import NamedTuple

_MOST_BYTES = 1_000_000
_MOST_SPELLINGS = 200
# Every tool asks for its files, on both sides of a change.
_PATHS_BY_NAME: WeakKeyDictionary[Files, dict[str, list[str]]] = WeakKeyDictionary()


class Setting(NamedTuple):
    """One value of a key, or of an option. A list gives one for each of its items."""

    path: str
    key: str
    value: str

    def is_a(self, keys: str) -> bool:
        """Say whether one of a tool's expressions for keys names this one."""
        return bool(keys and re.search(rf"(?:^|\.)(?:{keys})$", self.key))

    def line(self, files: Files) -> int:
        """Return the line that holds the value after the key, or else the key."""
        try:
            text = files.read(self.path).decode(errors="replace")
        except OSError:
            return 1
        last = re.escape(self.key.rpartition(".")[2])
        key = re.search(rf"(?<![\w-]){last}(?![\w-])", text)
        at = key.start() if key else 0
        return text.count("\n", 0, max(at, text.find(self.value, at))) + 1

    def __str__(self) -> str:
        return f"`{self.key}: {self.value}`"


def tools_of(change: Difference) -> list[Tool]:
    """Return the tools of the languages that the base is written in."""
    languages = {
        job.language.name: job.language for job in change.jobs_then.values() if job.language
    }
    tools = {
        each.command: each for name in sorted(languages) for each in languages[name].tests.tools
    }
    return list(tools.values())


def files_of(tool: Tool, files: Files) -> list[str]:
    if not tool.files:
        return []
    is_own, paths = re.compile("|".join(tool.files)).fullmatch, _by_name(files)
    found = [path for name in filter(is_own, paths) for path in paths[name]]
    if tool.extends:
        files.preload(found)
        for path in found:  # grows by the files that these build on
            extended = (
                each for name in _extended(tool, files, path) for each in paths.get(name, ())
            )
            found += [each for each in extended if each not in found]
    return sorted(found)


def _extended(tool: Tool, files: Files, path: str) -> list[str]:
    """Name the files that one builds on. A name will do, since its folder may be a package's."""
    try:
        stems = re.findall(tool.extends, files.read(path, _MOST_BYTES))
    except OSError:  # `loosened_tools` names it
        return []
    return [stem.decode(errors="replace") + splitext(path)[1] for stem in dict.fromkeys(stems)]


def _by_name(files: Files) -> dict[str, list[str]]:
    if files not in _PATHS_BY_NAME:
        paths = _PATHS_BY_NAME[files] = {}
        for path in files.names:
            paths.setdefault(path.rpartition("/")[2], []).append(path)
    return _PATHS_BY_NAME[files]


def settings_in(tool: Tool, project: Project, names: Sequence[str]) -> list[Setting]:
    project.files.preload(names)
    return [setting for name in names for setting in _read(tool, project, name)]


def _read(tool: Tool, project: Project, name: str) -> Iterator[Setting]:
    try:
        data = project.files.read(name, _MOST_BYTES)
    except OSError:  # `loosened_tools` names it
        return
    parts = (part for names, part in tool.files.items() if re.fullmatch(names, basename(name)))
    # A file that another extends may have any name.
    part = next(parts, next(iter(tool.files.values())))
    words = []
    for path, value in entries(name, data, project.registry.languages):
        if own := re.fullmatch(rf"(?:(?:{part})\.{'|' * bool(re.fullmatch(part, ''))})(.+)", path):
            setting = Setting(name, own[1], value)
            if setting.is_a(tool.arguments):
                with suppress(ValueError):
                    words += shlex.split(value) if value.lstrip().startswith("-") else [value]
            elif value not in (NOTHING, UNKNOWN) or setting.is_a(tool.takes_in):
                yield setting
    yield from options(name, words)


def options(path: str, words: Sequence[str]) -> Iterator[Setting]:
    """Read the options among a command's words. One that no value follows is on."""
    for word, following in zip(words, [*words[1:], "-"], strict=False):
        if word.startswith("-") and word != "--":
            key, has_value, value = word.partition("=")
            following = "true" if following.startswith("-") else following
            yield Setting(path, key, value if has_value else following)


def is_about_paths(tool: Tool, setting: Setting, keys: str) -> bool:
    return setting.is_a(keys) and not (
        tool.unrelated and setting.is_a(rf"(?:{tool.unrelated})\..*")
    )


def matches(tool: Tool, setting: Setting, path: str) -> bool:
    """Say whether a glob or an expression names a file, or a folder above it."""
    folder = dirname(setting.path)
    if folder and not path.startswith(f"{folder}/"):
        return False
    below, pattern = path.removeprefix(f"{folder}/"), setting.value.replace("<rootDir>/", "")
    if pattern in (NOTHING, UNKNOWN):
        return pattern == UNKNOWN
    is_literal = len(pattern) > 2 and pattern[0] == pattern[-1] == "/"
    if is_literal or setting.is_a(tool.expressions):
        expression = pattern[1:-1] if is_literal and not setting.is_a(tool.expressions) else pattern
        try:
            return any(re.search(expression, each) for each in (below, f"/{below}"))
        except re.error:
            return False
    return any(_in_glob(normpath(glob), below) for glob in _spellings(pattern))


def _in_glob(glob: str, path: str) -> bool:
    if glob in (".", "<rootDir>"):
        return True
    globs = {glob, glob.replace("**/", ""), *([f"*/{glob}"] if "/" not in glob else [])}
    return any(fnmatchcase(path, each) or fnmatchcase(path, f"{each}/*") for each in globs)


def _spellings(glob: str) -> list[str]:
    """Write out the choices of `{a,b}`, `@(a|b)` and `?(a|b)`."""
    done: list[str] = []
    waiting = [glob]
    while waiting and len(done) + len(waiting) < _MOST_SPELLINGS:
        each = waiting.pop()
        if choice := re.search(r"\{([^{}]*)\}|([?*+@]?)\(([^()]*)\)", each):
            words = re.split(r"[,|]", choice[1] or choice[3] or "")
            words += [""] if choice[2] in ("?", "*") else []
            waiting += [each[: choice.start()] + word + each[choice.end() :] for word in words]
        else:
            done.append(each)
    return done
