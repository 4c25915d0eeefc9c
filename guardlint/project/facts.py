"""Answer what a rule's scope asks about the project."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from posixpath import dirname, join
from typing import Any

from guardlint.engine.scope import in_globs
from guardlint.model import GuardlintError, Problem
from guardlint.project.settings import Settings
from guardlint.project.table import read_toml
from guardlint.syntax.language import Languages, is_test
from guardlint.system.files import Files, read_text

_NODE_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_WORKSPACE_FILES = ("pnpm-workspace.yaml", "lerna.json", "rush.json")


class ProjectFacts:
    def __init__(self, files: Files, settings: Settings, languages: Languages) -> None:
        self.files = files
        self.settings = settings
        self.languages = languages
        # Manifests that could not be read. Rules run as if there were none.
        self.problems: dict[str, Problem] = {}
        self._packages: dict[tuple[str, tuple[str, ...]], frozenset[str] | None] = {}
        # Each of a file's rules asks in turn.
        self.is_test = lru_cache(1)(self._is_test)

    def _is_test(self, path: str) -> bool:
        for glob in reversed(self.settings.tests):
            if in_globs((glob.removeprefix("!"),), path):
                return not glob.startswith("!")
        return is_test(path, self.languages.of_path(path))

    def has_file(self, glob: str) -> bool:
        if "*" not in glob:
            return self.files.is_file(glob)
        # Brackets are letters here: they come from the names of real files.
        glob = glob.replace("[", "[[]")
        base = glob.rpartition("/")[2]
        names = self.files.names if "*" in base else self._by_base.get(base.replace("[[]", "["), ())
        return any(fnmatchcase(n, glob) or fnmatchcase(n, glob.replace("**/", "")) for n in names)

    def depends_on(self, path: str, package: str) -> bool | None:
        language = self.languages.of_path(path)
        manifests = _BY_LANGUAGE.get(language.family or language.name) if language else None
        packages = self._nearest(dirname(path), manifests or tuple(_READERS))
        if packages is None:
            return None
        wanted = _normal(package)
        if "*" in wanted:
            return any(fnmatchcase(name, wanted) for name in packages)
        return wanted in packages

    @cached_property
    def _by_base(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.files.names:
            found.setdefault(name.rpartition("/")[2], []).append(name)
        return found

    def _nearest(self, folder: str, manifests: tuple[str, ...]) -> frozenset[str] | None:
        if (folder, manifests) not in self._packages:
            present = [name for name in manifests if self.files.is_file(join(folder, name))]
            try:
                packages = self._listed(folder, present) if present else None
            except GuardlintError as error:
                self.problems[error.path] = Problem(error.path, error.cause)
                packages = None
            if not present and folder:
                packages = self._nearest(dirname(folder), manifests)
            self._packages[folder, manifests] = packages
        return self._packages[folder, manifests]

    def _listed(self, folder: str, manifests: list[str]) -> frozenset[str]:
        paths = [join(folder, name) for name in manifests]
        if "package.json" in manifests:
            paths += self._workspace_roots(folder)
        readers = ((_READERS[path.rpartition("/")[2]], path) for path in paths)
        return frozenset(
            _normal(name)
            for read, path in readers
            for name in read(read_text(self.files, path), path)
        )

    def _workspace_roots(self, folder: str) -> Iterator[str]:
        while folder:
            folder = dirname(folder)
            if self.files.is_file(path := join(folder, "package.json")) and (
                any(self.files.is_file(join(folder, name)) for name in _WORKSPACE_FILES)
                or "workspaces" in _json_object(read_text(self.files, path), path)
            ):
                yield path


def _normal(package: str) -> str:
    return package.lower().replace("_", "-")


def _json_object(text: str, path: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"it is not valid JSON ({error}), so its dependencies are unknown. Correct it."
        raise GuardlintError(cause, path) from None
    return data if isinstance(data, dict) else {}


def _node(text: str, path: str) -> list[str]:
    sections = map(_json_object(text, path).get, _NODE_SECTIONS)
    return [name for section in sections if isinstance(section, dict) for name in section]


def _requirements(text: str, path: str) -> list[str]:
    return re.findall(r"(?m)^\s*(\w[\w.-]*)", text)


def _pyproject(text: str, path: str) -> list[str]:
    """Read every table or list whose key speaks of dependencies: PEP 621's, Poetry's and the rest."""
    found: list[str] = []
    stack: list[tuple[Any, bool]] = [(read_toml(text, path).data, False)]
    while stack:
        value, listed = stack.pop()
        if isinstance(value, dict):
            found += value if listed else ()
            stack += [(item, listed or "dependenc" in key) for key, item in value.items()]
        elif listed and isinstance(value, list):
            found += _requirements("\n".join(item for item in value if isinstance(item, str)), path)
    return found


def _go(text: str, path: str) -> list[str]:
    return re.findall(r"(?m)^\s*(?:require\s+)?(\S+)\s+v\d", text)


def _maven(text: str, path: str) -> list[str]:
    pairs = re.findall(r"<groupId>\s*(\S+?)\s*</groupId>\s*<artifactId>\s*(\S+?)\s*<", text)
    return [name for group, artifact in pairs for name in (artifact, f"{group}:{artifact}")]


def _gradle(text: str, path: str) -> list[str]:
    pairs = re.findall(r"[\"']([\w.-]+):([\w.-]+)[:\"']", text)
    return [name for group, artifact in pairs for name in (artifact, f"{group}:{artifact}")]


_READERS: dict[str, Callable[[str, str], list[str]]] = {
    "package.json": _node,
    "pyproject.toml": _pyproject,
    "requirements.txt": _requirements,
    "go.mod": _go,
    "pom.xml": _maven,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
}
_BY_LANGUAGE = {
    "javascript": ("package.json",),
    "python": ("pyproject.toml", "requirements.txt"),
    "go": ("go.mod",),
    **dict.fromkeys(["java", "kotlin"], ("pom.xml", "build.gradle", "build.gradle.kts")),
}
