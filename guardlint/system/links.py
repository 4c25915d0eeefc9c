"""Read a commit's files as a checkout would show them: through symbolic links and submodules."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from posixpath import dirname, join, normpath

from guardlint.model import GuardlintError
from guardlint.system.files import WorkTree
from guardlint.system.git import (
    LINK_MODE,
    SUBMODULE_MODE,
    missing_content,
    read_objects,
    tree_entries,
)

_MOST_LINKS = 8


def files_at(top: Path, commit: str, path: str, suffix: str = "") -> dict[str, bytes]:
    """Return the content of each file with a suffix at or below a path from the repository's top.

    Each is named by what follows the path, so the path itself is the empty name.
    """
    return dict(_files(top, commit, path, suffix, ()))


def _files(
    top: Path, commit: str, path: str, suffix: str, trail: tuple[str, ...]
) -> Iterator[tuple[str, bytes]]:
    """`trail` holds the paths whose links led here."""
    if path in trail or len(trail) > _MOST_LINKS:
        return
    entries = {} if path.startswith(("../", "/")) or path == ".." else _entries(top, commit, path)
    if not entries and trail:
        # A link to what git does not track, such as an installed package, has no earlier state.
        yield from _on_disk(top / path, suffix)
    plain = {}
    for name, (mode, object_id) in entries.items():
        # What is left of the path below a link, or of the name below the path.
        rest, below = path[len(name) :].lstrip("/"), name[len(path) :] if path else f"/{name}"
        if mode == LINK_MODE:
            target = os.fsdecode(next(read_objects(top, [object_id])) or b"")
            target = normpath(join(dirname(name), target, rest))
            inner = _files(top, commit, "" if target == "." else target, suffix, (*trail, path))
        elif mode == SUBMODULE_MODE:
            inner = _in_submodule(top / name, object_id, rest, suffix)
        else:
            if not rest and (not below or below.lower().endswith(suffix)):
                plain[below] = object_id
            continue
        yield from ((below + each, data) for each, data in inner)
    contents = read_objects(top, list(plain.values())) if plain else ()
    for name, data in zip(plain, contents, strict=True):
        if data is None:
            raise missing_content(path + name)
        yield name, data


def _entries(top: Path, commit: str, path: str) -> dict[str, tuple[str, str]]:
    """Return the mode and the object id of what lies at or below a path, or on the way to it."""
    first = path.partition("/")[0] or "."
    return {
        name: (mode, object_id)
        for name, mode, object_id in tree_entries(top, "-r", commit, "--", first)
        if not path or f"{name}/".startswith(f"{path}/") or path.startswith(f"{name}/")
    }


def _in_submodule(folder: Path, commit: str, path: str, suffix: str) -> Iterator[tuple[str, bytes]]:
    if not (folder / ".git").exists() or next(read_objects(folder, [commit])) is None:
        cause = f"the submodule `{folder.name}` is gone, or lacks its earlier commit {commit[:10]}."
        raise GuardlintError(f"{cause} Run `git fetch` in it, with its whole history.")
    return _files(folder, commit, path, suffix, ())


def _on_disk(path: Path, suffix: str) -> Iterator[tuple[str, bytes]]:
    path = path.resolve()
    files = WorkTree(path.parent)
    below = [name for name in files.under(path.name, links=True) if name.lower().endswith(suffix)]
    for name in filter(files.is_file, [path.name, *below]):
        yield name.removeprefix(path.name), files.read(name)
