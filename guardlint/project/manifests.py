"""Find the packages that a file may depend on, in the manifests that its language names."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname, join
from typing import Any

from guardlint.model import GuardlintError, Problem
from guardlint.project.table import read_toml
from guardlint.syntax.conventions import Manifest
from guardlint.syntax.language import Languages
from guardlint.system.files import Files, read_text

_Manifests = tuple[Manifest, ...]


class Dependencies:
    def __init__(self, files: Files, languages: Languages) -> None:
        self._files = files
        self._languages = languages
        # Manifests that could not be read, by path. Rules run as if there were none.
        self.problems: dict[str, Problem] = {}
        self._packages: dict[tuple[str, _Manifests], frozenset[str] | None] = {}

    def of(self, path: str) -> frozenset[str] | None:
        """Return the packages of the nearest manifests, as `normal` spells them; None if unknown."""
        language = self._languages.of_path(path)
        own = language.manifests if language else ()
        return self._nearest(dirname(path), own or self._every_manifest)

    @cached_property
    def _every_manifest(self) -> _Manifests:
        languages = self._languages.all.values()
        return tuple(dict.fromkeys(each for language in languages for each in language.manifests))

    def _nearest(self, folder: str, manifests: _Manifests) -> frozenset[str] | None:
        if (folder, manifests) not in self._packages:
            packages = None
            present = [each for each in manifests if self._files.is_file(join(folder, each.name))]
            if present:
                packages = self._listed(folder, present)
            elif folder:
                packages = self._nearest(dirname(folder), manifests)
            self._packages[folder, manifests] = packages
        return self._packages[folder, manifests]

    def _listed(self, folder: str, manifests: list[Manifest]) -> frozenset[str] | None:
        names: list[str] = []
        try:
            for manifest in manifests:
                for content in (*self._workspaces(folder, manifest), self._read(folder, manifest)):
                    names += manifest.packages(content)
        except GuardlintError as error:
            self.problems[error.path] = Problem(error.path, error.cause)
            return None
        return frozenset(map(normal, names))

    def _workspaces(self, folder: str, manifest: Manifest) -> Iterator[Any]:
        """Yield the content of each such manifest further up that governs this folder too."""

        def is_beside(name: str) -> bool:
            return self._files.is_file(join(folder, name))

        while folder and manifest.is_workspace:
            folder = dirname(folder)
            if is_beside(manifest.name):
                content = self._read(folder, manifest)
                if manifest.is_workspace(content, is_beside):
                    yield content

    def _read(self, folder: str, manifest: Manifest) -> Any:
        path = join(folder, manifest.name)
        text = read_text(self._files, path)
        if manifest.form == "toml":
            return read_toml(text, path).data
        return _json_object(text, path) if manifest.form == "json" else text


def normal(package: str) -> str:
    return package.lower().replace("_", "-")


def _json_object(text: str, path: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"it is not valid JSON ({error}), so its dependencies are unknown. Correct it."
        raise GuardlintError(cause, path) from None
    return data if isinstance(data, dict) else {}
