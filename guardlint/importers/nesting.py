"""Find the other settings of a tool in a project. The nearest ones govern a file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from guardlint.importers.globs import folder_in
from guardlint.project.project import Project


def files_named(project: Project, names: str) -> Iterator[tuple[str, Path]]:
    """Yield each file whose name fits a regular expression, after what its globs start with."""
    for name in sorted(project.files.names):
        if re.fullmatch(names, name.rpartition("/")[2]):
            path = project.root / name
            yield folder_in(project.root, path.parent), path


def is_below(folder: str, top: str) -> bool:
    return folder != top and folder.startswith(top)


def outermost(folders: Iterable[str]) -> list[str]:
    """Return globs for some folders, without those that lie in another."""
    found: list[str] = []
    for folder in sorted(set(folders)):
        if not (found and folder.startswith(found[-1])):
            found.append(folder)
    return [f"/{folder}" for folder in found]
