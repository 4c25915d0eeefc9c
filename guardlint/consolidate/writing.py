"""Carry merges out: in memory, as a diff, and on the disk."""

from __future__ import annotations

import os
from collections.abc import Sequence

from guardlint.consolidate.proposal import Merge
from guardlint.model import GuardlintError
from guardlint.output.diff import unified_diff
from guardlint.project.project import Project
from guardlint.project.saving import saved_like
from guardlint.system.files import read_text
from guardlint.system.writes import write_file


def with_merges(project: Project, merges: Sequence[Merge]) -> Project:
    """Return the project as it would be after these merges."""
    gone = {name for merge in merges for name in merge.replaces}
    kept = [lesson for lesson in project.playbook if lesson.id not in gone]
    lessons = sorted([*kept, *(merge.lesson for merge in merges)], key=lambda each: each.path)
    return project.with_playbook(lessons)


def file_changes(project: Project, merges: Sequence[Merge]) -> dict[str, bytes | None]:
    """Return each file's new content, or None for one that goes. Those come last."""
    paths = {lesson.id: lesson.path for lesson in project.playbook}
    written: dict[str, bytes | None] = {}
    for lesson, replaces in merges:
        old = project.files.read(paths[lesson.id if lesson.id in paths else min(replaces)])
        written[lesson.path] = saved_like(old, lesson)
    gone = sorted(paths[name] for merge in merges for name in merge.replaces)
    return written | {path: None for path in gone if path not in written}


def diff(project: Project, merges: Sequence[Merge]) -> bytes:
    files = project.files
    return b"".join(
        unified_diff(path, files.read(path) if files.is_file(path) else None, data)
        for path, data in file_changes(project, merges).items()
    )


def write(project: Project, merges: Sequence[Merge]) -> None:
    """Write every merged lesson before deleting any, so that an interrupted run loses none."""
    changes = file_changes(project, merges)
    texts = {lesson.path: lesson.text for lesson in project.playbook}
    for path in changes:
        if _text(project, path) != texts.get(path):
            cause = "it changed while the plan was made, so nothing was written. Run this again."
            raise GuardlintError(cause, path)
    root = project.root.resolve()
    changed = {root / path: path for path in changes}
    for path in texts:
        target = changed.get((root / path).resolve(), path)
        if target != path and changes.get(path, b"") is not None:
            cause = f"it is a link to {target}, so nothing was written. Delete the link."
            raise GuardlintError(cause, path)
    for path, data in changes.items():
        if data is None:
            (project.root / path).unlink()
        else:
            write_file(project.root / path, data)


def _text(project: Project, path: str) -> str | None:
    if not os.path.lexists(project.root / path):
        return None
    text = read_text(project.files, path).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
