"""Choose the files of a run."""

from __future__ import annotations

import errno
import os
from collections.abc import Sequence

from guardlint.engine.scope import in_globs
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.syntax.language import Language, suffix_of
from guardlint.system.files import WorkTree
from guardlint.tuples import NamedTuple

# How reading fails where a name is no file: nothing, a folder, a pipe, a socket or a loop of links.
_NO_FILE = (
    errno.ENOENT,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.EINVAL,
    errno.ENXIO,
    errno.EOPNOTSUPP,
    errno.ELOOP,
    errno.ENAMETOOLONG,
)


class Target(NamedTuple):
    name: str
    language: Language | None


def targets(project: Project, paths: Sequence[str] = ()) -> list[Target]:
    """Return the files at or below these paths, or all. A file that is named need not be git's."""
    files = project.files
    names: set[str] = set()
    for path in paths or ["."]:
        if path == ".":
            names.update(files.names)
        elif files.is_file(path):
            names.add(path)
        elif below := [name for name in files.names if name.startswith(f"{path}/")]:
            names.update(below)
        elif not isinstance(files, WorkTree) or not os.path.lexists(project.root / path):
            raise GuardlintError("there is no such file or folder. Check the path.", path)
        elif f"{path}/" not in files.shut:
            names.update(files.under(path) if (project.root / path).is_dir() else [path])
    kept = [name for name in sorted(names) if not is_excluded(project, name)]
    files.preload(name for name in kept if not suffix_of(name))
    return [Target(name, language_of(project, name)) for name in kept]


def shut_folders(project: Project, paths: Sequence[str] = ()) -> list[str]:
    """Return the folders at or below these paths that `targets` could not look into."""
    shut = project.files.shut if isinstance(project.files, WorkTree) else ()
    starts = prefixes(paths)
    return sorted(n for n in shut if n.startswith(starts) and not is_excluded(project, n))


def prefixes(paths: Sequence[str]) -> tuple[str, ...]:
    """Return how the names below these paths start. No paths stand for the whole project."""
    return tuple("" if path == "." else f"{path}/" for path in paths or ["."])


def is_excluded(project: Project, name: str) -> bool:
    settings = project.settings
    in_playbook = name.startswith(f"{settings.playbook}/") and suffix_of(name) == ".md"
    return in_playbook or in_globs(settings.exclude, name)


def language_of(project: Project, name: str) -> Language | None:
    languages = project.registry.languages
    language = languages.of_path(name)
    if language or suffix_of(name):
        return language
    try:
        # A script in UTF-16 must be known as one, so that its check can say what is wrong.
        head = project.files.read(name, 200).replace(b"\0", b"").lstrip(b"\xff\xfe")
        return languages.of_shebang(head)
    except OSError as error:
        if error.errno in _NO_FILE:
            return None
        # It may be a script, and its check will name the cause.
        return languages.of_shebang(b"#!/bin/sh\n")
