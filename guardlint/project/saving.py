"""Name and write the files of a project's playbook. No lesson is overwritten by a new one."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from itertools import count

from guardlint.lessons.lesson import Lesson
from guardlint.lessons.read import ID
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.syntax.source import BOM
from guardlint.system.writes import write_file

_MOST_ID_CHARACTERS = 100


def path_of(project: Project, name: str) -> str:
    return f"{project.settings.playbook}/{name}.md"


def free_id(project: Project, wanted: str, taken: Collection[str] = ()) -> str:
    """Return this id, with a number if a lesson or a file has it, or if it is `taken`."""
    used = {name.lower() for name in ("readme", *project.ids, *taken)}
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name.lower() not in used and not _exists(project, name))


def refuse_taken(project: Project, name: str) -> None:
    """A built-in lesson's id is not taken: a project may put its own lesson in that place."""
    if not re.fullmatch(ID, name) or len(name) > _MOST_ID_CHARACTERS or name.lower() == "readme":
        cause = f"`{name}` cannot be an id. Use a few words with hyphens between them."
        raise GuardlintError(cause)
    own = (each for each in project.lessons if each.origin in ("project", "core"))
    paths = [each.path for each in own if name.lower() in map(str.lower, (each.id, *each.aliases))]
    if paths or _exists(project, name):
        cause = f"there is already a lesson `{name}`, and it stays as it is. Choose another `--id`."
        raise GuardlintError(cause, paths[0] if paths else path_of(project, name))


def save(project: Project, lesson: Lesson) -> None:
    # Someone may have taken the name while a question was open.
    refuse_taken(project, lesson.id)
    write_file(project.root / lesson.path, lesson.text.encode(errors="replace"))


def rewrite(project: Project, lesson: Lesson) -> None:
    write_file(project.root / lesson.path, saved_like(project.files.read(lesson.path), lesson))


def saved_like(old: bytes, lesson: Lesson) -> bytes:
    """Return a lesson's text with the BOM and the line ends of an earlier file."""
    newline = "\r\n" if old.partition(b"\n")[0].endswith(b"\r") else "\n"
    text = lesson.text.replace("\n", newline).encode(errors="surrogateescape")
    return BOM * old.startswith(BOM) + text


def _exists(project: Project, name: str) -> bool:
    return os.path.lexists(project.root / path_of(project, name))
