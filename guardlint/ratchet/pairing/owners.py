"""Read the function's name in an identity, and tell what has become of that function."""

import re
from collections.abc import Collection

from guardlint.engine import identity
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of
from guardlint.syntax.source import Source
from guardlint.system.files import Files


def code_of(name: str) -> str:
    """Return the digest in an identity, which is `DIGEST:FUNCTION`."""
    return name.rpartition(":")[0] or name


def owner_of(name: str) -> str:
    """Return the function's name in an identity; empty outside any function."""
    return name.rpartition(":")[2] if ":" in name else ""


def is_gone(project: Project, path: str, owner: str) -> bool:
    """Say whether a function was renamed, moved or deleted. Its name may live on, as in a call."""
    if not owner:
        return False
    if not spells(project.files, path, owner):
        return True
    from guardlint.patterns.compile import is_sound
    from guardlint.system.workers import isolated

    def lacks_it() -> bool:
        file = Source(path, project.files.read(path), language_of(project, path))
        named = (file.root.at(at) for at in file.occurrences(owner.partition("-")[0].encode()))
        return is_sound(file) and owner not in map(identity.owner_of, named)

    return isolated(lacks_it, project.settings.seconds) is True


def callees(project: Project, path: str, names: Collection[str]) -> dict[str, list[str]]:
    """Return, for each function of a file, those of these other functions that its code names."""
    if not names:
        return {}
    from guardlint.system.workers import isolated

    def read() -> dict[str, list[str]]:
        file = Source(path, project.files.read(path), language_of(project, path))
        found: dict[str, list[str]] = {}
        for name in sorted(names):
            uses = (file.root.at(at) for at in file.occurrences(name.encode()))
            for caller in {identity.owner_of(use) for use in uses if use.value == name} - {name}:
                found.setdefault(caller, []).append(name)
        return found

    found = isolated(read, project.settings.seconds)
    return found if isinstance(found, dict) else {}


def spells(files: Files, path: str, owner: str) -> bool:
    """Say whether a file holds the name of a function."""
    name = r"\W+".join(map(re.escape, owner.split("-")))
    try:
        return bool(re.search(rf"\b{name}\b", files.read(path).decode(errors="replace")))
    except OSError:
        return False
