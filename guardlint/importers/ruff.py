"""Read Ruff's `banned-api`, with the files for which it holds."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.importers.documents import below, documents, mapping, origin_of, text, texts
from guardlint.importers.globs import folder_in, from_folder
from guardlint.importers.nesting import files_named, is_below, outermost
from guardlint.importers.values import Draft, DraftRule, Find, Keys, Read, Test, Unsayable, attempt
from guardlint.model import GuardlintError
from guardlint.project.project import Project

TOOL = "Ruff"
FILES = r"pyproject\.toml|\.?ruff\.toml"
# The most specific comes last.
_SELECTORS = ("ALL", "TID", "TID2", "TID25", "TID251", "banned-api")
_BANS = ("flake8-tidy-imports", "banned-api")
# Of several in one folder, the last counts.
_PRECEDENCE = ("pyproject.toml", "ruff.toml", ".ruff.toml")


class _Layer(NamedTuple):
    """One file's settings. Those of a folder are a list: its own, then each that it extends."""

    path: Path
    keys: Keys

    def get(self, *keys: str) -> Any:
        """Older settings have the linter's keys at the top."""
        found = below(self.keys, "lint", *keys)
        return below(self.keys, *keys) if found is None else found


class _Scope(NamedTuple):
    paths: list[str]
    exclude: list[str]


def read(path: Path, project: Project) -> Iterator[Read]:
    """A ban is one lesson, however many folders' settings extend the file that has it."""
    layers = _layers(path, [])
    owner = _first_with(layers, *_BANS)
    if owner is None:
        return
    folders = _folders(project)
    if not any(_first_with(each, *_BANS) == owner for each in folders.values()):
        is_found_by_ruff = re.fullmatch(FILES, path.name)
        folders[folder_in(project.root, path.parent) if is_found_by_ruff else ""] = layers
    for name, ban in mapping(owner.get(*_BANS), "banned-api").items():
        yield attempt(name, _draft, name, ban, owner, folders, project.root)


def _layers(path: Path, seen: list[Path]) -> list[_Layer]:
    if path in seen:
        raise GuardlintError("its `extend` leads back to it. Correct that.", os.path.relpath(path))
    [document] = documents(path)
    is_shared = "tool" in document or path.name == "pyproject.toml"
    keys = below(document, "tool", "ruff") if is_shared else document
    if keys is None:
        return []
    own = _Layer(path, mapping(keys, "ruff"))
    if "extend" not in keys:
        return [own]
    return [own, *_layers((path.parent / text(keys["extend"], "extend")).resolve(), [*seen, path])]


def _folders(project: Project) -> dict[str, list[_Layer]]:
    found = {}
    files = sorted(files_named(project, FILES), key=lambda each: _PRECEDENCE.index(each[1].name))
    for folder, path in files:
        # A broken file, as among a test's data, governs nothing.
        with suppress(GuardlintError, Unsayable):
            if layers := _layers(path, []):
                found[folder] = layers
    return found


def _first_with(layers: list[_Layer], *keys: str) -> _Layer | None:
    return next((each for each in layers if each.get(*keys) is not None), None)


def _draft(
    name: str, ban: Any, owner: _Layer, folders: dict[str, list[_Layer]], root: Path
) -> Draft:
    if not re.fullmatch(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*", name):
        raise Unsayable(f"`{name}` is not the dotted name of a module or a member")
    module, _, member = name.rpartition(".")
    finds = [Find("match", f"import {name}")]
    if module:
        # Ruff flags the import of a name and not its uses, and no local of the module's name.
        imported = Test("one-of", [module], "$MODULE"), Test("origin", ["import"], "$MODULE")
        finds.append(Find("match", f"$MODULE.{member}", imported))
    rules = [DraftRule(("python",), finds, *scope) for scope in _scopes(owner, folders, root)]
    if not rules:
        raise Unsayable("the settings turn TID251 off, so Ruff does not apply this ban")
    return Draft(
        name,
        TOOL,
        origin_of(owner.path, root),
        rules,
        text(mapping(ban, name).get("msg", ""), "msg"),
        title=f"`{name}` is banned",
        name=f"no {name}",
        samples=(f"from {module} import {member}" if module else f"import {name}",),
    )


def _scopes(owner: _Layer, folders: dict[str, list[_Layer]], root: Path) -> Iterator[_Scope]:
    """Yield a scope for each folder where the bans hold otherwise than in the folder around it."""
    own = {
        folder: _scope(layers, root)
        for folder, layers in folders.items()
        if _first_with(layers, *_BANS) == owner and not _is_off(layers, owner)
    }
    for folder, scope in sorted(own.items()):
        around = max((each for each in folders if is_below(folder, each)), key=len, default=None)
        if around is not None and own.get(around) == scope:
            continue
        others = (each for each in folders if is_below(each, folder) and own.get(each) != scope)
        if scope.paths and folder:
            outside = ["*.py", "*.pyi", f"!/{folder}**"]
            yield _Scope(scope.paths, [*outside, *scope.exclude, *outermost(others)])
        else:
            paths = scope.paths or ([f"/{folder}"] if folder else [])
            yield _Scope(paths, [*scope.exclude, *outermost(others)])


def _is_off(layers: list[_Layer], owner: _Layer) -> bool:
    """The file that has the bans is taken to want them, unless it ignores their rule."""
    for layer in layers[: layers.index(owner) + 1]:
        on, off = (
            max((n for n, each in enumerate(_SELECTORS) if each in _codes(layer, key)), default=-1)
            for key in ("select", "ignore")
        )
        if max(on, off) >= 0:
            return off >= on
        if layer.get("select") is not None and layer != owner:
            return True
    return False


def _codes(layer: _Layer, key: str) -> list[str]:
    return texts(layer.get(key), key) + texts(layer.get(f"extend-{key}"), key)


def _scope(layers: list[_Layer], root: Path) -> _Scope:
    ignored = list(_ignored(layers))
    only = [(layer, glob[1:]) for layer, glob in ignored if glob.startswith("!")]
    if only[1:]:
        raise Unsayable("several negated globs in `per-file-ignores` cannot be said")
    ignored = [(layer, glob) for layer, glob in ignored if not glob.startswith("!")]
    return _Scope(_globs(only, root), _globs([*ignored, *_excluded(layers)], root))


def _ignored(layers: list[_Layer]) -> Iterator[tuple[_Layer, str]]:
    for layer in layers:
        for key in ("per-file-ignores", "extend-per-file-ignores"):
            if key.startswith("extend") or layer is _first_with(layers, key):
                for glob, codes in mapping(layer.get(key), key).items():
                    if set(_SELECTORS) & set(texts(codes, key)):
                        yield layer, glob


def _excluded(layers: list[_Layer]) -> Iterator[tuple[_Layer, str]]:
    """`exclude` under `lint` adds to the one at the top."""
    for keys in (("exclude",), ("lint", "exclude"), ("extend-exclude",)):
        having = [each for each in layers if below(each.keys, *keys) is not None]
        for layer in having[:1] if "exclude" in keys else having:
            yield from ((layer, glob) for glob in texts(below(layer.keys, *keys), keys[-1]))


def _globs(written: list[tuple[_Layer, str]], root: Path) -> list[str]:
    """A glob starts at the file that has it, but a name fits in every folder."""
    found = []
    for layer, glob in written:
        folder = folder_in(root, layer.path.parent) if "/" in glob.rstrip("/") else ""
        found += from_folder([glob], folder, names_anywhere=True, star_crosses=True)
    return found
