"""Find the merge base, and open the project as it was there."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from posixpath import normpath

from guardlint.model import GuardlintError
from guardlint.project.playbook import lesson_files
from guardlint.project.project import Project, load_project
from guardlint.project.settings import BASELINE_FILE, SETTINGS_FILE, Settings, read_settings
from guardlint.system.files import Files, Revision
from guardlint.system.git import (
    commit_of,
    common_ancestor,
    is_shallow,
    top_level,
)
from guardlint.system.links import files_at
from guardlint.system.remotes import deepening


def merge_base(project: Project, ref: str) -> str:
    root = project.root
    try:
        if found := common_ancestor(root, commit_of(root, ref), *_heads(project)):
            return found
        cause = f"`{ref}` shares no history with this branch."
        raise GuardlintError(f"{cause} Name the branch that it will be merged into.")
    except GuardlintError:
        if not is_shallow(root):
            raise
    cause = f"the clone is shallow, and lacks the history back to `{ref}`."
    remedy = f"Run `{deepening(root, ref)}` (in GitHub Actions, set `fetch-depth: 0`)."
    raise GuardlintError(f"{cause} {remedy}")


def open_base(project: Project, commit: str) -> tuple[Project, Settings]:
    """Return the base with its own rules, and its settings as they were written.

    Plugins always come from the work tree, so one that the change dropped is not run.
    """
    settings = read_settings(_BaseFiles(project.root, commit))
    kept = tuple(name for name in project.settings.plugins if name in settings.plugins)
    files = _BaseFiles(project.root, commit, settings.playbook, project.files.absent)
    cache = project.cache.folder is not None
    return load_project(
        project.root, files, cache=cache, settings=settings._replace(plugins=kept)
    ), settings


def is_set_up(files: Files, settings: Settings) -> bool:
    """Say whether a project has settings, a playbook or a baseline."""
    has_lessons = lesson_files(files, settings.playbook)
    return bool(settings.table.path or has_lessons or files.is_file(BASELINE_FILE))


def outer_settings(root: Path, commit: str) -> Path | None:
    """Return the folder above the project whose settings governed it at the base, if any did."""
    top = top_level(root) or root
    above = (folder for folder in root.parents if folder.is_relative_to(top))
    return next(
        (each for each in above if read_settings(_BaseFiles(each, commit)).table.path), None
    )


class _BaseFiles(Revision):
    """The base's files, with its settings and its lessons wherever they lie.

    Those may be behind a link, in a submodule, or above the root, where several projects share them.
    """

    def __init__(
        self, root: Path, commit: str, playbook: str = "", absent: Collection[str] = ()
    ) -> None:
        super().__init__(root, commit, absent)
        self._playbook = playbook

    @cached_property
    def _guardrails(self) -> dict[str, bytes]:
        top = top_level(self.root) or self.root
        folder = self.root.relative_to(top).as_posix()
        found: dict[str, bytes] = {}
        for name in (SETTINGS_FILE, self._playbook):
            if name and name not in self.blobs:
                contents = files_at(top, self.commit, normpath(f"{folder}/{name}"), ".md")
                found |= {name + rest: data for rest, data in contents.items()}
        return found

    def under(self, folder: str, *, links: bool = False) -> list[str]:
        names = {*self.blobs, *self._guardrails}
        return sorted(name for name in names if name.startswith(f"{folder}/"))

    def is_file(self, name: str) -> bool:
        return name in self.blobs or name in self._guardrails

    def read(self, name: str, limit: int = -1) -> bytes:
        """Drop `required-version`: the base of a change that upgrades guardlint asks for the old one."""
        if name in self.blobs or name not in self._guardrails:
            data = super().read(name, limit)
        else:
            data = self._guardrails[name][: limit if limit >= 0 else None]
        if name in (SETTINGS_FILE, "pyproject.toml"):
            return re.sub(rb"(?m)^(\xef\xbb\xbf)?[ \t]*[\"']?required-version\b.*", b"", data)
        return data


def _heads(project: Project) -> list[str]:
    if isinstance(project.files, Revision):
        return [project.files.commit]
    try:
        # In the middle of a merge, the work tree already holds the other side's commits.
        return ["HEAD", commit_of(project.root, "MERGE_HEAD")]
    except GuardlintError:
        return [commit_of(project.root, "HEAD")]
