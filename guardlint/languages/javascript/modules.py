"""Name the module that a JavaScript import brings in, in each way that a pattern may."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname, join, normpath

from guardlint.syntax.language import DottedPath
from guardlint.syntax.source import Source, words

_OWN = (".", "@/", "~/", "#", "/")
# A path that starts with a dot, and with it a place where the module is named.
_RELATIVE = rb"""(?:from|import|require)[\s(]*["'`]\."""


def dotted(module: str, source: Source) -> tuple[DottedPath, ...]:
    """`node:fs/promises` is `fs.promises`, and a project's own `../lib/db/index.js` is `db`."""
    if module.startswith(_OWN):
        path = _stem(_from_root(module, source) or module)
        return ((path.rpartition("/")[2],),)
    return (tuple(re.sub(r"^node:|^@|\.[cm]?[jt]sx?$", "", module).split("/")),)


def other_names(module: str, source: Source) -> Iterator[str]:
    """Yield the module without its suffix, its path in the project, and what it is a part of."""
    names = [_stem(module), *_parents(module)]
    if path := _from_root(module, source):
        # One word alone is the name of a package.
        names += [name for name in (path, _stem(path), *_parents(path)) if "/" in name]
    return (name for name in dict.fromkeys(names) if name != module)


def folder_words(source: Source) -> list[bytes]:
    """Return the words that a relative import in this source can stand for."""
    return words(source.path.rpartition("/")[0].encode(errors="replace"))


def relative_imports(source: Source, word: bytes) -> Iterator[int]:
    """Yield an offset in each relative import that can stand for a word."""
    if word in folder_words(source):
        yield from (found.end() - 1 for found in re.finditer(_RELATIVE, source.data))


def _stem(module: str) -> str:
    # A package's own name may end in `.js`.
    return re.sub(r"(?:/index)?(?:\.[cm]?[jt]sx?)?/?$", "", module) if "/" in module else module


def _parents(module: str) -> list[str]:
    parents = (module[: slash.start()] for slash in re.finditer("/", module))
    return [parent for parent in parents if parent.strip("./@~#")]


def _from_root(module: str, source: Source) -> str:
    return normpath(join(dirname(source.path), module)) if module.startswith(".") else ""
