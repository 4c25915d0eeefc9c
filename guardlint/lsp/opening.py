"""Open a project for an editor: without its plugins until it is trusted, and with what loads."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError
from guardlint.project.playbook import lesson_files, load_lessons
from guardlint.project.plugins import load_plugins
from guardlint.project.project import Project, load_project
from guardlint.project.settings import Settings, read_settings
from guardlint.system.cache import NO_CACHE
from guardlint.system.files import WorkTree


class Fault(NamedTuple):
    """Why a verdict is missing or incomplete."""

    message: str
    path: str = ""
    line: int = 0

    @classmethod
    def of(cls, error: GuardlintError) -> Fault:
        return cls(error.cause, error.path, error.line)


class HeldBack(NamedTuple):
    plugins: tuple[str, ...] = ()
    # The files of the lessons that do not load without them.
    lessons: tuple[str, ...] = ()


class Opened(NamedTuple):
    # None where not even the settings could be read.
    project: Project | None
    # What `guardlint check` would stop at.
    fault: Fault | None = None
    held_back: HeldBack = HeldBack()


def open_for_editor(root: Path, trusted: bool) -> Opened:
    files = WorkTree(root)
    try:
        settings = read_settings(files)
        held = () if trusted else settings.plugins
        settings = settings._replace(plugins=()) if held else settings
        try:
            return Opened(load_project(root, files, settings=settings), None, HeldBack(held))
        except GuardlintError as error:
            # A lesson that is being written must not take the others' findings away.
            project = _with_what_loads(root, settings)
            if not held:
                return Opened(project, Fault.of(error))
            missing = {*lesson_files(files, settings.playbook)} - {x.path for x in project.playbook}
            return Opened(project, None, HeldBack(held, tuple(sorted(missing))))
    except GuardlintError as error:
        return Opened(None, Fault.of(error))


def _with_what_loads(root: Path, settings: Settings) -> Project:
    """The settings are not validated: they may name the lessons that are left out."""
    files, registry = WorkTree(root), load_plugins(settings.plugins, root)

    def loading() -> Iterator[Lesson]:
        for name in lesson_files(files, settings.playbook):
            try:
                yield from load_lessons(files, [name], registry, NO_CACHE, "")
            except GuardlintError:
                continue

    return Project(root, files, settings, registry, tuple(loading()), NO_CACHE)
