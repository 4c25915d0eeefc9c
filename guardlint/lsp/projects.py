"""Find a document's project, and notice when what it is judged by has changed on the disk."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from guardlint.model import GuardlintError
from guardlint.project import settings
from guardlint.project.playbook import lesson_files
from guardlint.system.files import WorkTree
from guardlint.system.git import top_level

# The server must go on looking whatever the disk holds. A path with a NUL raises ValueError.
_UNREADABLE = (GuardlintError, OSError, ValueError)


class ProjectVersion(NamedTuple):
    root: Path
    # Differs once the settings, a lesson, a plugin's file or the baseline has changed.
    stamp: tuple[object, ...]


def project_of(folder: Path, workspace: Iterable[Path]) -> ProjectVersion:
    """Return the project that `guardlint check` would open for a file in this folder."""
    folder = folder.resolve()
    try:
        root = _root(folder, workspace)
    except _UNREADABLE:  # a pyproject.toml that is broken; opening it will say how
        holders = (each for each in folder.parents if os.path.isfile(each / "pyproject.toml"))
        root = folder if os.path.isfile(folder / "pyproject.toml") else next(holders, folder)
    return ProjectVersion(root, _stamp(root))


def _root(folder: Path, workspace: Iterable[Path]) -> Path:
    root = settings.find_root(folder)
    marked = (
        top_level(root)
        or (root / settings.SETTINGS_FILE).is_file()
        or any(root.glob("playbook/*.md"))
    )
    if marked or settings.read_settings(WorkTree(root)).table.path:
        return root
    # With nothing to mark a root, the command is run in the folder that the editor has open.
    return max((each for each in workspace if folder.is_relative_to(each)), default=root)


def _stamp(root: Path) -> tuple[object, ...]:
    names = [settings.SETTINGS_FILE, "pyproject.toml", settings.BASELINE_FILE]
    files = WorkTree(root)
    try:
        found = settings.read_settings(files)
        names += [*found.plugins, *lesson_files(files, found.playbook)]
        playbook = os.path.isdir(root / found.playbook)
    except _UNREADABLE:
        playbook = False
    return playbook, *((name, status(f"{root}/{name}")) for name in names)


def status(path: str) -> tuple[int, ...]:
    """Return what changes whenever a file or a folder's listing does."""
    try:
        about = os.stat(path)
    except (OSError, ValueError):
        return ()
    return about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns
