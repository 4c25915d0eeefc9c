"""Say whether a file's project has a package, by the file's imports and its language's manifests."""

from __future__ import annotations

import fnmatch
import json
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from posixpath import basename, dirname, join, normpath
from typing import Any

from guardlint.engine.scope import in_globs
from guardlint.model import GuardlintError, Problem
from guardlint.project.table import read_toml
from guardlint.syntax.language import Languages, is_test
from guardlint.syntax.manifests import ANYTHING, Listing, Manifest
from guardlint.system.files import Files, read_text
from guardlint.tuples import NamedTuple

_Manifests = tuple[Manifest, ...]
# A manifest's path, and its kind.
_Place = tuple[str, Manifest]
_UNKNOWN = Listing(possible=ANYTHING)
_TEMPLATE = r"\{\{|\{%|<%"
_LONGEST_IMPORT = 2000
_MOST_SEARCHED = 5_000_000


class _Known(NamedTuple):
    """What the manifests say of one folder's code. Names are as `normal` spells them."""

    present: frozenset[str]
    # Names or globs. Only what is in neither set is absent.
    possible: frozenset[str]


class _Level(NamedTuple):
    """A folder's manifests, taken together."""

    folder: str
    places: list[_Place]
    is_complete: bool
    is_project: bool
    is_workspace: bool


class Dependencies:
    def __init__(self, files: Files, languages: Languages, exclude: tuple[str, ...]) -> None:
        self._files = files
        self._exclude = exclude
        self._languages = languages
        # Manifests that could not be read, by path. Any package may be in one.
        self.problems: dict[str, Problem] = {}
        self._faults: dict[str, Problem] = {}
        self._listed = cache(self._ask_manifests)
        self._known = cache(self._gather)
        self._in_folder = cache(self._find)
        self._members = cache(self._find_below)
        self._listing = cache(self._read)
        self._import_lines = cache(self._ways_to_import)
        # Each of a file's rules asks in turn.
        self._place = lru_cache(1)(self._place_of)
        self._code = lru_cache(1)(self._read_code)
        self._is_imported = lru_cache(16)(self._search_code)

    def has(self, path: str, packages: tuple[str, ...]) -> bool | None:
        """Return True on evidence that one of these is there, False that none is, and else None."""
        folder, language = self._place(path)
        listed = self._listed(folder, language, packages)
        if listed or not language:
            return listed
        return self._is_imported(path, language, packages) or listed

    def lists(self, path: str, packages: tuple[str, ...]) -> bool | None:
        """As `has`, whatever the file itself imports."""
        return self._listed(*self._place(path), packages)

    @cached_property
    def projects(self) -> list[tuple[str, str]]:
        """The name and the folder of each project, in any language."""
        places = self._members("", self._every_manifest)
        return [(self._listing(*place).name, dirname(place[0])) for place in places]

    def _place_of(self, path: str) -> tuple[str, str]:
        """Return a file's folder, and the name of its language if that has packages of its own."""
        language = self._languages.of_path(path)
        return path.rpartition("/")[0], language.name if language and language.manifests else ""

    def _search_code(self, path: str, language: str, packages: tuple[str, ...]) -> bool:
        code = self._code(path)
        for word, expressions in self._import_lines(language, packages).items():
            rows = _lines_with(code, word) if word in code else ()
            if any(re.match(expression, row) for row in rows for expression in expressions):
                return True
        return False

    def _ways_to_import(self, language: str, packages: tuple[str, ...]) -> dict[bytes, list[bytes]]:
        """Return the import lines' expressions, under as few words to search for as will do."""
        ways = {each.imports for each in self._manifests_of(language)}
        lines = {line for imports in ways for package in packages for line in imports(package)}
        words = sorted({line.word for line in lines}, key=len)
        found: dict[bytes, list[bytes]] = {}
        for word, expression in lines:
            found.setdefault(next(each for each in words if each in word), []).append(expression)
        return found

    def _ask_manifests(self, folder: str, language: str, packages: tuple[str, ...]) -> bool | None:
        if folder and not self._in_folder(folder, self._manifests_of(language)):
            return self._listed(dirname(folder), language, packages)
        present, possible = self._known(folder, language)
        wanted = list(map(normal, packages))
        if any(_fits(present, name) for name in wanted):
            return True
        globs = [each for each in possible if "*" in each]
        may_be = (_fits(possible, n) or any(fnmatchcase(n, each) for each in globs) for n in wanted)
        return None if any(may_be) else False

    def _manifests_of(self, name: str) -> _Manifests:
        language = self._languages.named(name) if name else None
        return language.manifests if language else self._every_manifest

    @cached_property
    def _every_manifest(self) -> _Manifests:
        languages = self._languages.all.values()
        return tuple(dict.fromkeys(each for language in languages for each in language.manifests))

    def _gather(self, start: str, language: str) -> _Known:
        """A folder's project is the first above it that states some dependencies in full."""
        manifests = self._manifests_of(language)
        levels = list(self._levels(start, manifests, may_stand_alone=bool(language)))
        project = next((each.folder for each in levels if each.is_project), "")
        workspaces = [each.folder for each in levels if each.is_workspace]
        own: list[_Place] = []
        near: list[_Place] = []
        for level in levels:
            # What lies above a project is often within its reach, but nothing says that it is used.
            is_own = level.is_workspace or len(level.folder) >= len(project)
            (own if is_own else near).extend(level.places)
        self.problems.update({p: self._faults[p] for p, _ in own if p in self._faults})
        # A workspace's own scripts, and files such as SQL, serve the projects below them.
        if not language or start in workspaces:
            near += self._members(project, manifests)
        members = self._members(workspaces[-1], manifests) if workspaces else ()
        return _known(
            list(self._reached(own, members, manifests)),
            list(self._reached(near, (), manifests)),
            any(each.is_complete for each in levels),
        )

    def _levels(self, start: str, manifests: _Manifests, may_stand_alone: bool) -> Iterator[_Level]:
        """Yield a folder and each above it, as far as packages can come from."""
        for folder in _upward(start):
            places = self._in_folder(folder, manifests)
            listings = [self._listing(*place) for place in places]
            yield _Level(
                folder,
                places,
                is_complete=any(each.is_complete for each in listings),
                is_project=any(each.is_complete and each.packages for each in listings),
                is_workspace=any(each.is_workspace for each in listings),
            )
            if may_stand_alone and any(each.stands_alone for each in listings):
                return

    def _reached(
        self, places: Iterable[_Place], members: Iterable[_Place], manifests: _Manifests
    ) -> Iterator[Listing]:
        """Yield these manifests' listings, and those of the files and local projects that they name."""
        folders = {normal(self._listing(*each).name): dirname(each[0]) for each in members}
        waiting, seen = list(places), set()
        while waiting:
            path, manifest = waiting.pop()
            if path in seen:
                continue
            seen.add(path)
            yield (listing := self._listing(path, manifest))
            local = [folders[name] for name in map(normal, listing.packages) if name in folders]
            for name in (*local, *(join(dirname(path), each) for each in listing.includes)):
                found = self._included(normpath(name), manifest, manifests)
                waiting += found
                if not found:
                    yield _UNKNOWN

    def _included(self, name: str, by: Manifest, manifests: _Manifests) -> list[_Place]:
        if name.startswith(("..", "/")):
            return []
        if not self._files.is_file(name):
            return self._in_folder("" if name == "." else name, manifests)
        return [(name, next(each for each in (by, *manifests) if each.form == "text"))]

    def _find(self, folder: str, manifests: _Manifests) -> list[_Place]:
        """Return a folder's manifests, each with the first kind that fits it."""
        found: dict[str, Manifest] = {}
        entries = self._files.entries(folder)
        beside = _by_lower_case(entries)
        for manifest in manifests:
            inner, _, glob = manifest.name.rpartition("/")
            if inner and inner not in entries:
                continue
            names = _by_lower_case(self._files.entries(join(folder, inner))) if inner else beside
            for name in _fitting(names, glob.lower()):
                if self._files.is_file(path := join(folder, inner, name)):
                    found.setdefault(path, manifest)
        return sorted(found.items(), key=lambda place: place[0])

    def _find_below(self, top: str, manifests: _Manifests) -> list[_Place]:
        endings = tuple({each.name.lower().rpartition("*")[2] for each in manifests} - {""})
        below = join(top, "")
        names = [
            n for n in self._files.names if n.startswith(below) and n.lower().endswith(endings)
        ]
        folders = sorted(set(map(dirname, names)))
        places = [place for folder in folders for place in self._in_folder(folder, manifests)]
        self._files.preload(path for path, _ in places)
        return places

    def _read(self, path: str, manifest: Manifest) -> Listing:
        text = ""
        try:
            text = read_text(self._files, path)
            if manifest.form == "toml":
                return manifest.read(read_toml(text, path).data)
            return manifest.read(_json_object(text, path) if manifest.form == "json" else text)
        except GuardlintError as error:
            # A template, or a test's input, is not meant to be valid.
            is_meant = re.search(_TEMPLATE, text) or is_test(path, None)
            if not (is_meant or in_globs(self._exclude, path)):
                self._faults[path] = Problem(error.path, error.cause)
            return _UNKNOWN

    def _read_code(self, path: str) -> bytes:
        try:
            return self._files.read(path, _MOST_SEARCHED)
        except OSError:  # it is yet to be written, or its check will name the cause
            return b""


def is_manifest(path: str, languages: Languages) -> bool:
    path = path.lower()
    kinds = (
        each.name.lower() for language in languages.all.values() for each in language.manifests
    )
    return any(fnmatchcase(path if "/" in kind else basename(path), kind) for kind in kinds)


def normal(package: str) -> str:
    return package.lower().replace("_", "-").replace(".", "-")


def _known(used: list[Listing], near: list[Listing], is_complete: bool) -> _Known:
    possible = [name for each in (*used, *near) for name in each.possible]
    possible += [name for each in near for name in each.packages]
    return _Known(
        frozenset(normal(name) for each in used for name in each.packages),
        frozenset(map(normal, possible if is_complete else ANYTHING)),
    )


def _fits(names: frozenset[str], glob: str) -> bool:
    return any(fnmatchcase(name, glob) for name in names) if "*" in glob else glob in names


def _by_lower_case(names: Iterable[str]) -> dict[str, str]:
    """On macOS and Windows, a tool finds its manifest in any letter case."""
    return {name.lower(): name for name in sorted(names)}


def _fitting(names: dict[str, str], glob: str) -> list[str]:
    if "*" not in glob:
        return [names[glob]] if glob in names else []
    return [names[lower] for lower in fnmatch.filter(names, glob)]


def _lines_with(code: bytes, word: bytes) -> Iterator[bytes]:
    """Yield the lines that hold a word, but for those too long to be an import."""
    at = code.find(word)
    while at >= 0:
        start, end = code.rfind(b"\n", 0, at) + 1, code.find(b"\n", at)
        end = len(code) if end < 0 else end
        if end - start <= _LONGEST_IMPORT:
            yield code[start:end]
        at = code.find(word, end + 1)


def _upward(folder: str) -> Iterator[str]:
    yield folder
    while folder:
        yield (folder := dirname(folder))


def _json_object(text: str, path: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"it is not valid JSON ({error}), so its dependencies are unknown. Correct it."
        raise GuardlintError(cause, path) from None
    return data if isinstance(data, dict) else {}
