"""Read Ruff's `banned-api`, with the files in which it is ignored."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from guardlint.importers.documents import below, documents, mapping, origin_of, text, texts
from guardlint.importers.globs import folder_in, from_folder
from guardlint.importers.values import Draft, DraftRule, Find, Keys, Read, Test, Unsayable, attempt
from guardlint.model import GuardlintError
from guardlint.project.project import Project

TOOL = "Ruff"
FILES = r"pyproject\.toml|\.?ruff\.toml"
_SELECTORS = {"ALL", "TID", "TID2", "TID25", "TID251", "banned-api"}


def read(path: Path, project: Project) -> Iterator[Read]:
    layers = _layers(path, [])
    bans = mapping(_setting(layers, "flake8-tidy-imports", "banned-api"), "banned-api")
    for name, ban in bans.items():
        yield attempt(name, _draft, name, ban, layers, path, project.root)


def _layers(path: Path, seen: list[Path]) -> list[Keys]:
    """Return a file's settings, and then those of each file that it extends."""
    if path in seen:
        raise GuardlintError("its `extend` leads back to it. Correct that.", os.path.relpath(path))
    [document] = documents(path)
    keys = mapping(below(document, "tool", "ruff") if "tool" in document else document, "ruff")
    # Older settings have the linter's keys at the top.
    own = [mapping(keys.get("lint"), "lint"), keys]
    if "extend" not in keys:
        return own
    return own + _layers((path.parent / text(keys["extend"], "extend")).resolve(), [*seen, path])


def _setting(layers: list[Keys], *keys: str) -> Any:
    return next((found for each in layers if (found := below(each, *keys)) is not None), None)


def _draft(name: str, ban: Any, layers: list[Keys], path: Path, root: Path) -> Draft:
    if not re.fullmatch(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*", name):
        raise Unsayable(f"`{name}` is not the dotted name of a module or a member")
    module, _, member = name.rpartition(".")
    finds = [Find("match", f"import {name}")]
    if module:
        # Ruff flags the import of a name and not its uses, and no local of the module's name.
        imported = Test("one-of", [module], "$MODULE"), Test("origin", ["import"], "$MODULE")
        finds.append(Find("match", f"$MODULE.{member}", imported))
    folder = folder_in(root, path.parent)
    paths, exclude = _scope(layers, folder)
    return Draft(
        name,
        TOOL,
        origin_of(path, root),
        [DraftRule(("python",), finds, paths or ([f"/{folder}"] if folder else []), exclude)],
        text(mapping(ban, name).get("msg", ""), "msg"),
        title=f"`{name}` is banned",
        name=f"no {name}",
        samples=(f"from {module} import {member}" if module else f"import {name}",),
    )


def _scope(layers: list[Keys], folder: str) -> tuple[list[str], list[str]]:
    tables = [_setting(layers, "per-file-ignores")]
    tables += [each.get("extend-per-file-ignores") for each in layers]
    ignored = [
        glob
        for table in tables
        for glob, codes in mapping(table, "per-file-ignores").items()
        if _SELECTORS & set(texts(codes, "per-file-ignores"))
    ]
    only = [glob[1:] for glob in ignored if glob.startswith("!")]
    if only[1:]:
        raise Unsayable("several negated globs in `per-file-ignores` cannot be said")
    ignored = [glob for glob in ignored if not glob.startswith("!")]
    for key in ("exclude", "extend-exclude"):
        # `exclude` under `lint` adds to the one at the top.
        chosen = (
            layers if key != "exclude" else [{key: _setting(layers[n::2], key)} for n in (0, 1)]
        )
        ignored += [glob for each in chosen for glob in texts(each.get(key), key)]
    paths, exclude = (
        from_folder(globs, folder, names_anywhere=True, star_crosses=True)
        for globs in (only, ignored)
    )
    return paths, exclude
