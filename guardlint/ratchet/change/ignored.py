"""Find new files with errors that a change hid behind a new line of a .gitignore."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePosixPath
from posixpath import dirname

from guardlint.engine.scope import in_globs
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.system.files import Files, WorkTree
from guardlint.system.git import untracked

# Ignoring what tools install or write is honest, whatever it holds. So is ignoring a dot-folder.
_PRODUCTS = (
    *(".*/", "node_modules/", "vendor/", "site-packages/", "venv/", "__pycache__/", "*.min.js"),
    *("dist/", "build/", "out/", "target/", "coverage/", "htmlcov/", "generated/", "tmp/"),
)
# The globs of each .gitignore above a file, by its folder.
_Ignores = dict[PurePosixPath, tuple[str, ...]]


def newly_ignored(change: Difference) -> Iterator[Loosening]:
    files, base = change.now.project.files, change.then.project.files
    hidden = dict(_hidden(files, base)) if isinstance(files, WorkTree) else {}
    errors = [f for f in change.now.scan_files(hidden).findings if f.as_new().severity == "error"]
    for source, finding in {hidden[each.path]: each for each in reversed(errors)}.items():
        detail = f"it now hides {finding.path}, which `{finding.lesson}` would flag"
        yield Loosening(source, 1, f"an exclusion was added: {detail}")


def _hidden(files: WorkTree, base: Files) -> Iterator[tuple[str, str]]:
    """Yield each new file that the base would not have ignored, with the .gitignore that does."""
    products = (f"--exclude={glob}" for glob in _PRODUCTS)
    others = untracked(files.root, *products)
    ignored = set(others).difference(files.names, base.names)
    for folder, names in groupby(sorted(ignored, key=dirname), dirname):
        above = PurePosixPath(folder, ".gitignore").parents
        now, then = _ignores(files, above), _ignores(base, above)
        if now == then:
            continue
        for name in names:
            if files.is_file(name) and not _source(then, name) and (source := _source(now, name)):
                yield name, source


def _ignores(files: Files, folders: Iterable[PurePosixPath]) -> _Ignores:
    found = {}
    for folder in folders:
        if files.is_file(name := str(folder / ".gitignore")):
            lines = map(str.strip, files.read(name).decode("utf-8-sig", "replace").splitlines())
            found[folder] = tuple(x for x in lines if x.strip("!") and not x.endswith("\\"))
    return found


def _source(ignores: _Ignores, name: str) -> str:
    for folder, globs in ignores.items():
        if in_globs(globs, str(PurePosixPath(name).relative_to(folder))):
            return str(folder / ".gitignore")
    return ""
