"""Find a project's root, and read its settings."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from posixpath import normpath
from typing import Any, cast

from guardlint.model import SEVERITIES, GuardlintError, Severity
from guardlint.project.table import Table, read_toml
from guardlint.system.cache import NO_CACHE, Cache
from guardlint.system.files import Files, WorkTree, read_text
from guardlint.system.git import top_level
from guardlint.tuples import NamedTuple
from guardlint.version import __version__

SETTINGS_FILE = "guardlint.toml"
BASELINE_FILE = "guardlint-baseline.txt"
FORMAT_VERSION = 1
KEYS = (
    *("builtin", "enable", "disable", "exclude", "plugins", "playbook", "tests", "limits"),
    *("lessons", "metrics", "gate", "hook-log", "required-version", "version"),
)
LIMIT_KEYS = ("megabytes", "seconds")
LESSON_KEYS = ("severity", "new-code", "paths", "exclude", "options")
# Finding the root and reading the settings both look into pyproject.toml, more than once.
_read_toml = lru_cache(maxsize=4)(read_toml)


class LessonSettings(NamedTuple):
    severity: Severity | None = None
    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    options: Mapping[str, Any] = {}
    new_code: Severity | None = None


class Settings(NamedTuple):
    builtin: bool = True
    enable: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    playbook: str = "playbook"
    # Globs of further test files; one that starts with `!` takes files out.
    tests: tuple[str, ...] = ()
    lessons: Mapping[str, LessonSettings] = {}
    megabytes: float = 5
    seconds: float = 10
    hook_log: bool = True
    # Everything as it was written. The ratchet reads `metrics` from it, and the gate `gate`.
    table: Table = Table()

    @property
    def most_bytes(self) -> int:
        return int(self.megabytes * 1e6)


def find_root(start: Path) -> Path:
    """Return the nearest folder with settings, or else the repository, or else one with a playbook."""
    start = start.resolve()
    top = top_level(start)
    folders = [
        folder for folder in (start, *start.parents) if top is None or folder.is_relative_to(top)
    ]
    for folder in folders:
        if _settings_file(WorkTree(folder)):
            return folder
    return top or next((folder for folder in folders if any(folder.glob("playbook/*.md"))), start)


def read_settings(files: Files, cache: Cache = NO_CACHE) -> Settings:
    name = _settings_file(files)
    if not name:
        return Settings()
    if name == SETTINGS_FILE:
        table = _through_cache(read_text(files, name), name, cache)
        if _has_section(files):
            cause = f"the settings are also in {SETTINGS_FILE}. Keep them in one of the two files."
            raise GuardlintError(cause, "pyproject.toml")
    else:
        table = _read_toml(read_text(files, name), name).table("tool").table("guardlint")
    _check_versions(table)
    table.only(KEYS)
    if "gate" in table.data:
        from guardlint.project.gate_settings import read_gate

        read_gate(table)  # so that every command refuses a misspelt key
    limits, lessons = table.table("limits").only(LIMIT_KEYS), table.table("lessons")
    return Settings(
        builtin=table.flag("builtin", True),
        enable=table.texts("enable"),
        disable=table.texts("disable"),
        exclude=table.globs("exclude"),
        plugins=table.texts("plugins"),
        playbook=_playbook(table),
        tests=table.globs("tests"),
        lessons={name: _lesson(lessons.table(name)) for name in lessons.data},
        megabytes=limits.number("megabytes", Settings().megabytes),
        seconds=limits.number("seconds", Settings().seconds),
        hook_log=table.flag("hook-log", True),
        table=table,
    )


def _through_cache(text: str, name: str, cache: Cache) -> Table:
    """Parse a text that the cache has not seen. Its values are checked anew on every run.

    This spares importing the TOML reader, which is a fifteenth of the check of one file.
    """
    if data := cache.load("settings", text):
        return Table(data, (), name, text)
    table = _read_toml(text, name)
    if table.data:
        # JSON takes no date, and no number or nesting beyond Python's limits.
        with suppress(TypeError, ValueError, RecursionError):
            cache.store(dict(table.data), "settings", text)
    return table


def _settings_file(files: Files) -> str:
    if files.is_file(SETTINGS_FILE):
        return SETTINGS_FILE
    return "pyproject.toml" if _has_section(files) else ""


def _has_section(files: Files) -> bool:
    name = "pyproject.toml"
    if not files.is_file(name):
        return False
    # What is wrong with a file that holds no settings is none of guardlint's business.
    with suppress(OSError):
        if b"guardlint" not in files.read(name).replace(b"\0", b""):
            return False
    tool = _read_toml(read_text(files, name), name).data.get("tool")
    return isinstance(tool, dict) and "guardlint" in tool


def _check_versions(table: Table) -> None:
    """These come first: a newer guardlint's settings may have keys that this one lacks."""
    if required := table.text("required-version").strip():
        from packaging.specifiers import InvalidSpecifier, SpecifierSet

        try:
            allowed = SpecifierSet(f"=={required}" if re.match(r"\d", required) else required)
        except InvalidSpecifier:
            cause = f'`{required}` is not a version. Write, for example, "0.2.0" or ">=0.2,<0.3".'
            raise table.error("required-version", cause) from None
        if __version__ not in allowed:
            cause = f"`required-version` asks for guardlint {required}, and this is {__version__}."
            raise table.error(
                "required-version", f"{cause} Install that version, or change the setting."
            )
    if (version := table.number("version", FORMAT_VERSION)) != FORMAT_VERSION:
        cause = f"the settings have format version {version}, and this guardlint reads"
        raise table.error("version", f"{cause} version {FORMAT_VERSION}. Upgrade guardlint.")


def _playbook(table: Table) -> str:
    folder = normpath(table.text("playbook", Settings().playbook))
    if folder == "." or folder.startswith("/"):
        cause = "`playbook` must name a folder of its own, relative to the project root."
        raise table.error("playbook", cause)
    return folder


def _lesson(table: Table) -> LessonSettings:
    table.only(LESSON_KEYS)
    options = table.table("options")
    for name, value in options.data.items():
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str | int | float) for item in items):
            raise options.error(name, f"`{name}` must be text, a number, or a list of those.")
    if table.data.get("paths") == []:
        raise table.error("paths", "`paths` is empty. List at least one, or use `disable`.")
    severity, new_code = (
        cast("Severity | None", table.choice(key, SEVERITIES) or None)
        for key in ("severity", "new-code")
    )
    paths, exclude = table.globs("paths"), table.globs("exclude")
    return LessonSettings(severity, paths, exclude, options.data, new_code or severity)
