"""Read the lessons of another playbook: in a folder, or in a git repository."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from guardlint.importers.documents import origin_of
from guardlint.importers.values import Draft, Read
from guardlint.model import GuardlintError
from guardlint.project.playbook import is_lesson_file, lesson_files
from guardlint.project.project import Project
from guardlint.project.settings import read_settings
from guardlint.system.files import Files, Revision, WorkTree, read_text
from guardlint.system.git import GitError, commit_of
from guardlint.system.remotes import fetch_alone

TOOL = "guardlint"
# A URL, the short form of one for ssh, or a repository's folder; and then any `@REF`.
_REPOSITORY = re.compile(
    r"(?P<url>(?:(?:https?|ssh|git|file)://[^/]*/|\w[\w.-]*@\w[\w.-]*:)[^@]+|[^@:-][^@:]*(?:\.git/?|(?=@)))"
    r"(?:@(?P<ref>\w[\w./+-]*))?"
)
_SECTION = r"(?im)^##[ \t]+(?:rules?|fix)\s*$"


def is_repository(source: str) -> bool:
    return _REPOSITORY.fullmatch(source) is not None


def read_folder(folder: Path, project: Project) -> list[Read]:
    if folder in (project.root, project.root / project.settings.playbook):
        return []
    origin = origin_of(folder, project.root)
    found = _playbook(WorkTree(folder), origin) or _loose(WorkTree(folder), origin)
    return [
        GuardlintError(each.cause, f"{origin}/{each.path}", each.line)
        if isinstance(each, GuardlintError)
        else each
        for each in found
    ]


def read_repository(source: str) -> list[Read]:
    """Fetch one commit and check nothing out, so that no hook or filter can run."""
    found = _REPOSITORY.fullmatch(source)
    assert found
    url = found["url"] if ":" in found["url"] else str(Path(found["url"]).resolve())
    # What may be a token has no place in a lesson, or in a message.
    origin = (
        re.sub(r"(?<=://)[^/@]*@", "", found["url"]) if url.startswith("http") else found["url"]
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            fetch_alone(folder, url, found["ref"] or "HEAD")
        except GitError as error:
            cause = f"{error.cause.replace(url, origin)}\nCheck the URL, and any `@REF` after it."
            raise GuardlintError(cause, origin) from None
        commit = commit_of(folder, "FETCH_HEAD")
        files = Revision(folder, commit, ())
        lessons = _playbook(files, origin) or _loose(files, origin)
    return [
        each._replace(links=[f"{origin}@{commit}"]) if isinstance(each, Draft) else each
        for each in lessons
    ]


def _playbook(files: Files, origin: str) -> list[Read]:
    return list(_drafts(files, lesson_files(files, read_settings(files).playbook), origin))


def _loose(files: Files, origin: str) -> list[Read]:
    """A folder is itself a playbook if one of its pages has a lesson's sections."""
    pages = [name for name in files.names if is_lesson_file(f"./{name}", ".")]
    found = list(_drafts(files, pages, origin))
    has_lesson = any(isinstance(each, Draft) and re.search(_SECTION, each.text) for each in found)
    return found if has_lesson else []


def _drafts(files: Files, names: list[str], origin: str) -> Iterator[Read]:
    files.preload(names)
    for name in names:
        try:
            text = read_text(files, name)
        except GuardlintError as error:
            yield error
            continue
        stem = name.rpartition("/")[2][: -len(".md")]
        yield Draft(stem, TOOL, origin, text=text or "\n", links=[f"{origin}/{name}"])
