"""Answer what a rule's scope asks about the project."""

from __future__ import annotations

from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from guardlint.engine.scope import is_test_file
from guardlint.model import Problem
from guardlint.project.settings import Settings
from guardlint.syntax.language import Languages
from guardlint.system.files import Files

if TYPE_CHECKING:
    from guardlint.project.manifests import Dependencies


class ProjectFacts:
    def __init__(self, files: Files, settings: Settings, languages: Languages) -> None:
        self.files = files
        self.settings = settings
        self.languages = languages
        self.problems: dict[str, Problem] = {}
        # Each of a file's rules asks in turn.
        self.is_test = lru_cache(1)(self._is_test)

    def _is_test(self, path: str) -> bool:
        return is_test_file(self.settings.tests, path, self.languages.of_path(path))

    def has_file(self, glob: str) -> bool:
        """A folder counts too, and so does what a sparse checkout leaves out."""
        glob = glob.removeprefix("./").rstrip("/")
        if "*" not in glob:
            if self.files.is_file(glob) or self.files.entries(glob):
                return True
            return bool(self.files.absent) and glob in self._paths
        # Brackets are letters here: they come from the names of real files.
        glob = glob.replace("[", "[[]")
        base = glob.rpartition("/")[2]
        names = self._paths if "*" in base else self._by_base.get(base.replace("[[]", "["), ())
        return any(fnmatchcase(n, glob) or fnmatchcase(n, glob.replace("**/", "")) for n in names)

    def depends_on(self, path: str, *packages: str) -> bool | None:
        return self._dependencies.has(path, packages)

    def lists(self, path: str, packages: tuple[str, ...]) -> bool | None:
        """As `depends_on`, from the manifests alone."""
        return self._dependencies.lists(path, packages)

    @cached_property
    def _dependencies(self) -> Dependencies:
        from guardlint.project.manifests import Dependencies

        dependencies = Dependencies(self.files, self.languages, self.settings.exclude)
        self.problems = dependencies.problems
        return dependencies

    @cached_property
    def _paths(self) -> set[str]:
        """Every file and folder."""
        found: set[str] = set()
        for name in (*self.files.names, *self.files.absent):
            while name and name not in found:
                found.add(name)
                name = name.rpartition("/")[0]
        return found

    @cached_property
    def _by_base(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self._paths:
            found.setdefault(name.rpartition("/")[2], []).append(name)
        return found
