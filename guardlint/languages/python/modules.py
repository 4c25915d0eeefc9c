"""Name the modules that a Python import brings in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.syntax.source import Source

_RELATIVE = rb"from[ \t]*\."


def absolute(module: str, source: Source) -> list[str]:
    """Return the full names that a relative module may have; none for any other module.

    Any folder above the outermost package may be on the search path, so each gives a name.
    """
    name = module.lstrip(".")
    *folders, _ = source.path.split("/")
    depth = len(folders) + 1 - (len(module) - len(name))
    if name == module or depth < 1:
        return []
    parts = [*folders[:depth], *filter(None, [name])]
    starts = range(min(depth, source.file.package_depth or depth))
    return [".".join(parts[start:]) for start in reversed(starts)]


def folder_words(source: Source) -> list[bytes]:
    """Return the words that a relative import in this source can stand for."""
    return source.path.encode(errors="replace").split(b"/")[:-1]


def relative_imports(source: Source, word: bytes) -> Iterator[int]:
    """Yield an offset in each relative import that can stand for a word."""
    if word in folder_words(source):
        yield from (found.end() - 1 for found in re.finditer(_RELATIVE, source.data))
