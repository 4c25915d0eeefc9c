"""Turn other tools' globs into gitignore-style ones from the project's root."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from guardlint.importers.values import Unsayable

_MOST_CHOICES = 200


def folder_in(root: Path, folder: Path) -> str:
    """Return what the globs of a file in this folder start with. One from outside speaks of the root."""
    inside = folder != root and folder.is_relative_to(root)
    return f"{folder.relative_to(root).as_posix()}/" if inside else ""


def from_folder(
    globs: Iterable[str], folder: str, *, names_anywhere: bool, star_crosses: bool = False
) -> list[str]:
    """`names_anywhere`: a glob with no slash fits at any depth. `star_crosses`: `*` also fits `/`."""
    found = []
    for glob in (each for given in globs for each in without_braces(given)):
        if re.search(r"[?*+@!]\(", glob) or glob.startswith(("!", "../")):
            raise Unsayable(f"the glob `{glob}` has no gitignore-style form")
        is_name = "/" not in glob.rstrip("/")
        glob = glob.removeprefix("./").removeprefix("/")
        if is_name and names_anywhere:
            glob = f"**/{glob}"
        elif star_crosses:
            glob = re.sub(r"(?<![^/])(?<!\*\*/)\*(?!\*)(?=.)", "**/*", glob)
        glob = folder + glob
        is_anchored = "/" in glob.rstrip("/")
        found.append(re.sub(r"^\*\*/(?=[^/]+$)", "", glob) if is_anchored else f"/{glob}")
    return list(dict.fromkeys(found))


def without_braces(glob: str) -> list[str]:
    found = [glob]
    while choice := re.search(r"\{([^{}]*,[^{}]*)\}", " ".join(found)):
        parts = choice[1].split(",")
        found = list(dict.fromkeys(each.replace(choice[0], x, 1) for each in found for x in parts))
        if len(found) > _MOST_CHOICES:
            raise Unsayable(f"the glob `{glob}` has over {_MOST_CHOICES} choices")
    return found
