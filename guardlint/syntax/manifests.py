"""What a language says of its packages: the files that list them, and how code imports one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any, Literal

from guardlint.tuples import NamedTuple

# For `Listing.possible`, where some dependencies cannot be read from the file.
ANYTHING = ("*",)


class Listing(NamedTuple):
    """What one manifest says."""

    packages: Iterable[str] = ()
    # Whether a project states its dependencies here. Only then is what it lacks absent.
    is_complete: bool = False
    # Names or globs of packages that it offers or may bring in, with no sign that they are used.
    possible: Iterable[str] = ()
    # Files and project folders whose packages count too, by their paths from this file.
    includes: Iterable[str] = ()
    # The name by which the other projects of its workspace depend on it.
    name: str = ""
    # Whether its packages are those of the projects below it too.
    is_workspace: bool = False
    # Whether no package of a folder above can reach its code.
    stands_alone: bool = False


class ImportLine(NamedTuple):
    # Text that the line holds. Most files lack it, and then cost one quick search.
    word: bytes
    # A regular expression for the line, from its start.
    expression: bytes


class Manifest(NamedTuple):
    """A kind of file that speaks of a project's dependencies."""

    # Its path from the project's folder. The last part may be a glob.
    name: str
    # How it is decoded for `read`.
    form: Literal["text", "json", "toml"]
    read: Callable[[Any], Listing]
    # The lines by which code may import a package, given its name or a glob.
    imports: Callable[[str], Iterable[ImportLine]]


def import_line(name: str, line: bytes) -> ImportLine:
    """Put a module's name, or a glob, in the place of `%b` in a regular expression."""
    parts = name.encode().split(b"*")
    return ImportLine(max(parts, key=len), line % rb"[\w./@-]*".join(map(re.escape, parts)))


def table_at(data: Any, *keys: str) -> dict[str, Any]:
    """Return a table below some keys; empty where it is missing, or is something else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}
