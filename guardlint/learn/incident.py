"""An incident: code before a fix and after it, read from a commit or from the work tree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source
from guardlint.system.files import Files, Revision
from guardlint.system.git import commit_of, git, split_names, top_level

_TRAILER = r"(?im)^(?:[\w-]+-by|change-id):.*\n?"


class Pair(NamedTuple):
    """One file, or one example, before the fix and after it."""

    path: str
    language: Language | None
    before: bytes
    after: bytes

    def sources(self) -> tuple[Source, Source]:
        old, new = (Source(self.path, data, self.language) for data in (self.before, self.after))
        return old, new


class Incident(NamedTuple):
    pairs: Sequence[Pair] = ()
    title: str = ""
    story: str = ""
    commit: str = ""
    # The pairs are the user's own examples: all of each "before" is bad, and no "after" is.
    examples: bool = False
    # Other languages that the examples may be in, where nothing says which is meant.
    also: tuple[str, ...] = ()


class Edited(NamedTuple):
    """A file's name before a change and after it. One is empty if it was added or deleted."""

    old: str
    new: str


def from_commit(project: Project, ref: str, paths: Sequence[str]) -> Incident:
    """Compare a commit with its first parent, which for a merge gives all that it brought in."""
    commit = commit_of(project.root, ref)
    parent = parent_of(project, commit)
    if parent is None:
        raise GuardlintError(
            f"`{ref}` is the first commit, so there is no code before it to learn from.\n"
            "Name the commit that fixed the mistake, or give `--bad` and `--good`."
        )
    edited = edited_files(project, [parent, commit], paths)
    if not edited:
        where = f" under {', '.join(paths)}" if paths else ""
        raise GuardlintError(f"`{ref}` changes no file{where}. Name the commit of the fix.")
    revisions = Revision(project.root, parent), Revision(project.root, commit)
    return described(project, commit)._replace(pairs=list(_pairs(project, edited, *revisions)))


def from_work_tree(project: Project, paths: Sequence[str]) -> Incident:
    """Compare the work tree, staged or not, with HEAD. Outside git there is no fix to see."""
    if top_level(project.root) is None or not git(project.root, "rev-list", "-n1", "--all"):
        return Incident()
    head = commit_of(project.root, "HEAD")
    edited = edited_files(project, [head], paths)
    return Incident(list(_pairs(project, edited, Revision(project.root, head), project.files)))


def described(project: Project, commit: str) -> Incident:
    """Return a commit's title and story, without its code."""
    message = git(project.root, "log", "-1", "--no-show-signature", "--format=%B", commit, "--")
    title, _, story = message.decode(errors="replace").strip().partition("\n")
    if title.startswith("Merge pull request") and story.strip():
        title, _, story = story.strip().partition("\n")
    return Incident((), title.strip(), re.sub(_TRAILER, "", story).strip(), commit)


def parent_of(project: Project, commit: str) -> str | None:
    """Return a commit's first parent; None for a root commit."""
    # The commit's own text names its parent even where a shallow clone hides it.
    header = git(project.root, "cat-file", "commit", commit).partition(b"\n\n")[0]
    named = re.search(rb"(?m)^parent (\w+)$", header)
    if named is None:
        return None
    if git(project.root, "cat-file", "--batch-check", stdin=named[1]).endswith(b"missing\n"):
        raise GuardlintError(
            f"the parent of {commit[:12]} is not in this shallow clone.\n"
            "Run `git fetch --deepen=1`, or `git fetch --unshallow` for all history."
        )
    return named[1].decode()


def edited_files(project: Project, commits: Sequence[str], paths: Sequence[str]) -> list[Edited]:
    """Return what differs between two commits, or between one and the work tree."""
    options = "--name-status", "-z", "--find-renames", "--relative", "--no-ext-diff"
    fields = iter(split_names(git(project.root, "diff", *options, *commits, "--")))
    found = []
    for status in fields:
        old = next(fields)
        new = next(fields) if status[0] in "RC" else old
        found.append(Edited("" if status == "A" else old, "" if status == "D" else new))
    return [each for each in found if not paths or any(is_under(name, paths) for name in each)]


def is_under(name: str, paths: Sequence[str]) -> bool:
    return any(path in (".", name) or name.startswith(f"{path}/") for path in paths)


def _pairs(project: Project, edited: list[Edited], before: Files, after: Files) -> Iterator[Pair]:
    """Yield the text files that exist on both sides and differ."""
    kept = [
        (old, new)
        for old, new in edited
        if before.is_file(old) and after.is_file(new) and not is_excluded(project, new)
    ]
    before.preload(old for old, _ in kept)
    after.preload(new for _, new in kept)
    languages, most = project.registry.languages, project.settings.most_bytes
    for old, new in kept:
        one, two = before.read(old, most), after.read(new, most)
        if one != two and all(len(data) < most and b"\0" not in data[:8000] for data in (one, two)):
            yield Pair(new, languages.of_path(new) or languages.of_shebang(two), one, two)
