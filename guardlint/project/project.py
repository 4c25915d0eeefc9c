"""A project: its files, settings, plugins and lessons, and the rules that are in force."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from guardlint.engine.checker import Checker
from guardlint.engine.rule import Guard, Rule, Scope
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError, suggestion
from guardlint.project.checkout import refuse_partial
from guardlint.project.facts import ProjectFacts
from guardlint.project.playbook import lesson_files, load_lessons, refuse_clashes
from guardlint.project.plugins import Registry, load_plugins
from guardlint.project.settings import Settings, find_root, read_settings
from guardlint.syntax.language import Language
from guardlint.system.cache import NO_CACHE, Cache, open_cache
from guardlint.system.files import Files, WorkTree

_Configurable = TypeVar("_Configurable", Lesson, Guard)


class Project:
    """Nothing changes a project: the `with_` methods give another."""

    def __init__(
        self,
        root: Path,
        files: Files,
        settings: Settings,
        registry: Registry,
        playbook: tuple[Lesson, ...],
        cache: Cache,
    ) -> None:
        self.root = root
        self.files = files
        self.settings = settings
        self.registry = registry
        # The project's own lessons, as they are written.
        self.playbook = playbook
        self.cache = cache

    @cached_property
    def lessons(self) -> tuple[Lesson, ...]:
        """Every lesson that is on or can be turned on, by id, with the settings applied."""
        wanted = self._shipped if self.settings.builtin else self.settings.enable
        found = {lesson.id: lesson for lesson in self._load_shipped(["core/*", *wanted])}
        for plugin, folder in self.registry.packs:
            files = WorkTree(folder.parent)
            pack = self._load(files, lesson_files(files, folder.name), str(folder))
            found |= {
                each.id: each._replace(origin="plugin", path=f"{plugin}:{each.path}")
                for each in pack
            }
        for lesson in self.playbook:
            for name in (lesson.id, *lesson.aliases):
                if name in found and found[name].origin == "core":
                    raise GuardlintError(
                        f"`{name}` is one of guardlint's own ids. Choose another.", lesson.path, 1
                    )
        found |= {lesson.id: lesson for lesson in self.playbook}
        return tuple(self._configured(found[name]) for name in sorted(found))

    @cached_property
    def ids(self) -> frozenset[str]:
        """Every id and alias that a suppression or a setting may name."""
        names = (name for lesson in self.lessons for name in (lesson.id, *lesson.aliases))
        return frozenset({*names, *self._shipped})

    def lesson(self, name: str) -> Lesson:
        """Return the lesson with this id or alias, on or off."""
        found = [each for each in self.lessons if name == each.id]
        found += [each for each in self.lessons if name in each.aliases]
        if not found and name in self._shipped:
            found = [self._configured(lesson) for lesson in self._load_shipped([name])]
        if not found:
            raise GuardlintError(f"there is no lesson `{name}`. {self._remedy(name)}")
        return found[0]

    def language(self, name: str) -> Language:
        """Return the language that the user means by this name."""
        known = self.registry.languages
        if language := known.named(name):
            return language
        raise GuardlintError(f"there is no language `{name}`. {suggestion(name, known.all)}")

    def guards(self, select: Sequence[str] = ()) -> list[Guard]:
        """Return the rules in force, or only the selected lessons', whether on or off."""
        chosen = {lesson.id: lesson for lesson in map(self.lesson, select)}
        lessons = chosen.values() if select else self.lessons
        guards = [guard for lesson in lessons for guard in self._guards(lesson, select)]
        for lesson in self.lessons:
            if lesson.origin == "core" and (lesson.enabled or lesson.id in select):
                guards.append(self._narrowed(lesson.guard(Rule({}))))
        return guards

    def checker(self, select: Sequence[str] = ()) -> Checker:
        if tuple(select) not in self._checkers:
            self._checkers[tuple(select)] = Checker(
                self.guards(select),
                self.registry.languages,
                self.registry.coded,
                self.ids,
                selected=select,
                built_in=self._built_in(select),
                most_bytes=self.settings.most_bytes,
                tests=self.settings.tests,
            )
        return self._checkers[tuple(select)]

    def facts(self) -> ProjectFacts:
        """Return what answers the scopes' questions. Each gathers its own `problems`."""
        return ProjectFacts(self.files, self.settings, self.registry.languages)

    def with_unsaved(self, name: str, data: bytes) -> Project:
        """Return this project with other content in one file of its work tree."""
        unsaved = self.files.unsaved if isinstance(self.files, WorkTree) else {}
        return self.with_files(WorkTree(self.root, {**unsaved, name: data}))

    def with_files(self, files: Files) -> Project:
        """Return this project's rules on other files."""
        project = Project(self.root, files, self.settings, self.registry, self.playbook, self.cache)
        # An editor asks at every keystroke, and the rules do not depend on the files.
        kept = ("lessons", "ids", "_shipped", "_checkers")
        vars(project).update({name: getattr(self, name) for name in kept})
        return project

    def with_playbook(self, lessons: Iterable[Lesson]) -> Project:
        """Return this project with other lessons of its own."""
        return Project(self.root, self.files, self.settings, self.registry, (*lessons,), self.cache)

    def with_disabled(self, ids: Iterable[str]) -> Project:
        """Return this project with some more lessons off."""
        settings = self.settings._replace(disable=(*self.settings.disable, *ids))
        return Project(self.root, self.files, settings, self.registry, self.playbook, self.cache)

    def without_cache(self) -> Project:
        project = self.with_files(self.files)
        project.cache = NO_CACHE
        return project

    def name_of(self, path: Path) -> str:
        """Return a path's name from the root; `.` for the root. A link keeps its own name."""
        real = Path(os.path.realpath(path))
        for form in (
            Path(os.path.realpath(path.parent), path.name),
            Path(os.path.abspath(path)),
            real,
        ):
            if path.name != ".." and not path.is_dir() and form.is_relative_to(self.root):
                return form.relative_to(self.root).as_posix()
        if real.is_relative_to(self.root):
            return real.relative_to(self.root).as_posix()
        raise GuardlintError("it is outside this project. Check it in a run of its own.", str(path))

    def validate(self) -> None:
        """Refuse settings that name a lesson or an option that does not exist, or a wrong value."""
        refuse_clashes(self.playbook)
        settings, table = self.settings, self.settings.table
        for key, names in (("enable", settings.enable), ("disable", settings.disable)):
            for name in names:
                if name not in self.ids:
                    raise table.error(
                        key, f"`{key}` names no lesson `{name}`. {self._remedy(name)}"
                    )
                if name in settings.enable and name in settings.disable:
                    raise table.error(key, f"`{name}` is in both `enable` and `disable`. Keep one.")
        for name, each in settings.lessons.items():
            if name not in self.ids:
                raise table.table("lessons").error(
                    name, f"there is no lesson `{name}`. {self._remedy(name)}"
                )
            if each.options:
                self._validate_options(name)

    def _validate_options(self, name: str) -> None:
        from guardlint.lessons.operands import option_faults

        lesson = self.lesson(name)
        table = self.settings.table.table("lessons").table(name).table("options")
        for option in table.data:
            if option not in lesson.options:
                cause = f"`{name}` has no option `{option}`. {suggestion(option, lesson.options)}"
                raise table.error(option, cause)
        for option, cause in option_faults(lesson, table.data):
            raise table.error(option, cause)

    def _built_in(self, select: Sequence[str]) -> set[str]:
        lessons = (*self.lessons, *map(self.lesson, select))
        return {lesson.id for lesson in lessons if lesson.origin == "builtin"}

    @cached_property
    def _checkers(self) -> dict[tuple[str, ...], Checker]:
        return {}

    @cached_property
    def _shipped(self) -> dict[str, str]:
        """The file of each built-in lesson, by id."""
        folder = self.registry.shipped
        names = lesson_files(WorkTree(folder.parent), folder.name)
        return {name.rpartition("/")[2][:-3]: name for name in names}

    def _load_shipped(self, ids: Iterable[str]) -> Iterator[Lesson]:
        wanted = set(ids)
        core = f"{self.registry.shipped.name}/core/"
        names = [
            name
            for key, name in self._shipped.items()
            if key in wanted or ("core/*" in wanted and name.startswith(core))
        ]
        for lesson in self._load(WorkTree(self.registry.shipped.parent), names, " ".join(names)):
            origin = "core" if lesson.path.startswith(core) else "builtin"
            on = origin == "core" or (lesson.enabled and self.settings.builtin)
            yield lesson._replace(origin=origin, path=f"guardlint:{lesson.path}", enabled=on)

    def _load(self, files: Files, names: Sequence[str], key: str) -> list[Lesson]:
        return load_lessons(files, names, self.registry, self.cache, key)

    def _configured(self, lesson: Lesson) -> Lesson:
        """Apply the settings under a lesson's id, and under aliases that stand for all of it."""
        names = (*lesson.shared_aliases(), lesson.id)
        if (on := self._is_on(names, lesson.enabled)) != lesson.enabled:
            lesson = lesson._replace(enabled=on)
        return self._overridden(lesson, names)

    def _guards(self, lesson: Lesson, select: Sequence[str]) -> Iterator[Guard]:
        for guard in lesson.guards():
            own = [alias for alias in guard.aliases if alias not in lesson.shared_aliases()]
            if (
                {guard.lesson, *guard.aliases} & set(select)
                if select
                else self._is_on(own, lesson.enabled)
            ):
                yield self._narrowed(self._overridden(guard, own))

    def _is_on(self, names: Sequence[str], default: bool) -> bool:
        if any(name in self.settings.disable for name in names):
            return False
        return default or any(name in self.settings.enable for name in names)

    def _overridden(self, item: _Configurable, names: Sequence[str]) -> _Configurable:
        for each in filter(None, map(self.settings.lessons.get, names)):
            known = {name: value for name, value in each.options.items() if name in item.options}
            item = item._replace(
                severity=each.severity or item.severity,
                new_code=each.new_code or item.new_code,
                options={**item.options, **known},
            )
            if each.new_code and isinstance(item, Lesson):
                item = item._replace(rules=tuple(r._replace(new_code=None) for r in item.rules))
        return item

    def _narrowed(self, guard: Guard) -> Guard:
        if not self.settings.lessons:
            return guard
        found = filter(None, map(self.settings.lessons.get, (guard.lesson, *guard.aliases)))
        scopes = dict.fromkeys(Scope(each.paths, each.exclude) for each in found)
        return guard._replace(narrowed=tuple(scope for scope in scopes if scope != Scope()))

    def _remedy(self, name: str) -> str:
        remedy = suggestion(name, self.ids)
        return remedy if remedy.startswith("Did") else "`guardlint lessons` lists them."


def default_project(root: Path, files: Files, cache: Cache) -> Project:
    """Return a project with the built-in lessons alone, whatever its files say."""
    return Project(root, files, Settings(), load_plugins(), (), cache)


def open_project(start: Path, *, cache: bool = True) -> Project:
    """Open the project that holds a folder."""
    root = find_root(start)
    return load_project(root, WorkTree(root), cache=cache)


def load_project(
    root: Path, files: Files, *, cache: bool = True, settings: Settings | None = None
) -> Project:
    """Read settings and lessons from these files, which may be a commit's."""
    if settings is None:
        settings = read_settings(files, open_cache() if cache else NO_CACHE)
    registry = load_plugins(settings.plugins, root) if settings.plugins else load_plugins()
    store = open_cache(registry.version) if cache else NO_CACHE
    names = lesson_files(files, settings.playbook)
    if isinstance(files, WorkTree):
        refuse_partial(files, settings.playbook)
    on_disk = isinstance(files, WorkTree) and "playbook" in settings.table.data
    if on_disk and not (root / settings.playbook).is_dir():
        cause = f"there is no folder `{settings.playbook}`. Create it, or correct `playbook`."
        raise settings.table.error("playbook", cause)
    playbook = load_lessons(files, names, registry, store, f"{root} {type(files).__name__}")
    project = Project(root, files, settings, registry, tuple(playbook), store)
    project.validate()
    return project
