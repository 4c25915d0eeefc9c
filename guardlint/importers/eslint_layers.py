"""Flatten the settings of ESLint or Oxlint into layers, and say for which files each one holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.importers.documents import below, documents, listed, mapping, texts
from guardlint.importers.globs import folder_in, from_folder
from guardlint.importers.nesting import files_named, is_below, outermost
from guardlint.importers.values import Keys, Unsayable
from guardlint.model import GuardlintError, Severity
from guardlint.project.project import Project

FILES = r"\.(?:es|ox)lintrc(?:\.(?:jsonc?|ya?ml))?|package\.json"
SCRIPTS = r"(?:eslint\.config|oxlint\.config|\.eslintrc)\.[cm]?[jt]s"
_SEVERITIES: dict[str, Severity] = {"2": "error", "error": "error", "deny": "error"}
_SEVERITIES |= {"1": "warning", "warn": "warning"}
_MOST_EXTENDED = 50


class Settings(NamedTuple):
    # What its globs start with.
    folder: str
    # A later one overrules an earlier one. Those with `files` are overrides.
    layers: list[Keys]
    # What it extends, or has below it, that is not data.
    unread: list[str]
    # Whether the rules of the settings above it hold in its folder.
    inherits: bool
    nested: list[Settings]

    def severity(self, key: str, index: int) -> Severity | None:
        """Return the severity of a layer's options; None if they hold nowhere."""
        level = listed(self.layers[index]["rules"][key])[:1]
        for later in self.layers[index + 1 :]:
            if "files" not in later and (setting := listed(below(later, "rules", key))):
                level = [] if setting[1:] else setting
                if not level:
                    break
        return _SEVERITIES.get(str(level[0]).lower()) if level else None

    def scope(self, key: str, index: int) -> tuple[list[str], list[str]]:
        """Return the globs of the files for which a layer's options hold, and of the exceptions."""
        layer = self.layers[index]
        paths = self._globs(layer, "files") or ([f"/{self.folder}"] if self.folder else [])
        exclude = self._globs(layer, "excludedFiles") + self._globs(layer, "excludeFiles")
        exclude += self._left_out(key, index + 1)
        exclude += (glob for each in self.nested for glob in each._left_out(key, 0))
        return paths, exclude + self.overruled(key)

    def overruled(self, key: str) -> list[str]:
        """Return the folders below whose own settings decide on a rule."""
        return outermost(
            each.folder
            for each in self.nested
            if not each.inherits or any("files" not in x and _replaces(x, key) for x in each.layers)
        )

    def _left_out(self, key: str, start: int) -> list[str]:
        found = [glob for each in self.layers for glob in self._globs(each, "ignorePatterns")]
        for later in self.layers[start:]:
            if "files" in later and _replaces(later, key):
                if later.get("excludedFiles") or later.get("excludeFiles"):
                    raise Unsayable("an override of it with `excludedFiles` cannot be said")
                found += self._globs(later, "files")
        return found

    def _globs(self, layer: Keys, key: str) -> list[str]:
        return from_folder(texts(layer.get(key), key), self.folder, names_anywhere=True)


def settings_of(path: Path, project: Project) -> Settings:
    if not re.fullmatch(FILES, path.name):
        # What `--print-config` wrote may be saved anywhere.
        return _read(path, "")
    own = _read(path, folder_in(project.root, path.parent))
    is_oxlint = "oxlint" in path.name
    for folder, file in files_named(project, f"{FILES}|{SCRIPTS}"):
        if not is_below(folder, own.folder) or ("oxlint" in file.name) != is_oxlint:
            continue
        if re.fullmatch(SCRIPTS, file.name):
            own.unread.append(folder + file.name)
            continue
        # A broken file, as among a test's data, governs nothing.
        with suppress(GuardlintError, Unsayable):
            own.nested.append(_read(file, folder))
    return own


def _replaces(layer: Keys, key: str) -> bool:
    """A later layer replaces a rule's options, unless it gives only another severity."""
    setting = listed(below(layer, "rules", key))
    return bool(setting[1:] or (setting and str(setting[0]).lower() not in _SEVERITIES))


def _read(path: Path, folder: str) -> Settings:
    unread: list[str] = []
    seen = [path]

    def layers(file: Path) -> Iterator[Keys]:
        keys: Any = next(iter(documents(file)), {})
        keys = mapping(keys.get("eslintConfig") if file.name == "package.json" else keys, "eslint")
        for name in texts(keys.get("extends"), "extends"):
            other = (file.parent / name).resolve()
            if re.search(r"\.[cm]?[jt]s$", name) or not other.is_file():
                unread.extend([] if name.startswith("eslint:") else [name])
            elif other not in seen and len(seen) < _MOST_EXTENDED:
                seen.append(other)
                # Settings above this folder have lessons of their own, which hold here too.
                yield from () if is_above(other) else layers(other)
        yield keys
        yield from (mapping(each, "overrides") for each in listed(keys.get("overrides")))

    def is_above(file: Path) -> bool:
        is_found = re.fullmatch(FILES, file.name) and file.parent in path.parent.parents
        return bool(folder and is_found)

    found = list(layers(path))
    stands_alone = "oxlint" in path.name or any(str(x.get("root")).lower() == "true" for x in found)
    return Settings(folder, found, unread, not stands_alone or any(map(is_above, seen)), [])
