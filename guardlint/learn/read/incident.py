"""An incident: code before a fix and after it, read from a commit or from the work tree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from guardlint.learn.trial import in_isolation
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded
from guardlint.syntax.embedding import all_sections
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source
from guardlint.system import git
from guardlint.system.files import Files, Revision
from guardlint.system.git import Edited

_TRAILER = (
    r"(?im)^(?:(?:[\w-]+-by|change-id):.*|\(cherry picked from .*|-{3,}$)\n?|<!--[\s\S]*?-->"
    r"|^\W*this is a backport(?:.+\n?)*"
)


class Pair(NamedTuple):
    """One file, or one example, before the fix and after it."""

    path: str
    language: Language | None
    before: bytes
    after: bytes
    # Where these are only the code of a component or a notebook: the suffix that selects its
    # grammar, and the file's line for each line of `before`.
    suffix: str = ""
    lines: tuple[int, ...] = ()

    def sources(self) -> tuple[Source, Source]:
        path = self.path + self.suffix
        return Source(path, self.before, self.language), Source(path, self.after, self.language)

    def line_in_file(self, line: int) -> int:
        return self.lines[min(line, len(self.lines)) - 1] if self.lines else line


class Incident(NamedTuple):
    pairs: Sequence[Pair] = ()
    title: str = ""
    story: str = ""
    commit: str = ""
    # The pairs are the user's own examples: all of each "before" is bad, and no "after" is.
    examples: bool = False
    # Other languages that the examples may be in, where nothing says which is meant.
    also: tuple[str, ...] = ()
    # The words of the source files that the fix deleted.
    deleted: frozenset[str] = frozenset()
    # Further commits that fixed the same mistake.
    agreeing: tuple[str, ...] = ()


def from_commit(project: Project, ref: str, paths: Sequence[str]) -> Incident:
    """Compare a commit with its first parent, which for a merge gives all that it brought in."""
    commit = git.commit_of(project.root, ref)
    if not (parent := git.parent_of(project.root, commit)):
        raise GuardlintError(
            f"`{ref}` is the first commit, so there is no code before it to learn from.\n"
            "Name the commit that fixed the mistake, or give `--bad` and `--good`."
        )
    if not _edited(project, [parent, commit], paths):
        where = f" under {', '.join(paths)}" if paths else ""
        raise GuardlintError(f"`{ref}` changes no file{where}. Name the commit of the fix.")
    return of_commit(project, commit, parent, paths)


def of_commit(project: Project, commit: str, parent: str, paths: Sequence[str]) -> Incident:
    edited = _edited(project, [parent, commit], paths)
    revisions = Revision(project.root, parent), Revision(project.root, commit)
    gone = [old for old, new in edited if not new and revisions[0].is_file(old)]
    gone = [name for name in gone if is_code(project.registry.languages.of_path(name))]
    revisions[0].preload(gone)
    deleted = frozenset(
        re.findall(r"\w+", b" ".join(map(revisions[0].read, gone)).decode("latin-1"))
    )
    pairs = list(_pairs(project, edited, *revisions))
    return described(project, commit)._replace(pairs=pairs, deleted=deleted)


def from_work_tree(project: Project, paths: Sequence[str]) -> Incident:
    """Compare the work tree, staged or not, with HEAD. Outside git there is no fix to see."""
    if not (head := git.commit_or_nothing(project.root, "HEAD")):
        return Incident()
    edited = _edited(project, [head], paths)
    return Incident(list(_pairs(project, edited, Revision(project.root, head), project.files)))


def described(project: Project, commit: str) -> Incident:
    """Return a commit's title and story, without its code."""
    # A forge breaks a long subject off, and goes on with it in the body.
    message = re.sub(r"\A(.*)…(?: \(#\d+\))?\n\s*…", r"\1", git.message_of(project.root, commit))
    title, _, story = message.partition("\n")
    if title.startswith("Merge pull request") and story.strip():
        title, _, story = story.strip().partition("\n")
    return Incident((), title.strip(), re.sub(_TRAILER, "", story).strip(), commit)


def is_code(language: Language | None) -> bool:
    """Say whether this is a programming language, and no data or prose."""
    return language is not None and language.measures is not None


def _edited(project: Project, commits: Sequence[str], paths: Sequence[str]) -> list[Edited]:
    def is_wanted(name: str) -> bool:
        return any(path in (".", name) or name.startswith(f"{path}/") for path in paths or ["."])

    return [each for each in git.edited_files(project.root, *commits) if any(map(is_wanted, each))]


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
            language = languages.of_path(new) or languages.of_shebang(two)
            yield only_its_code(project, Pair(new, language, one, two))


def only_its_code(project: Project, pair: Pair) -> Pair:
    """Narrow a component or a notebook to its code, unless the fix changed only what is around that."""
    embedded = pair.language.embedded if pair.language else ()
    inner = [each.language for each in embedded if each.is_section]

    def read() -> tuple[str, Pair] | None:
        old, new = (all_sections(each, inner) for each in pair.sources())
        after = new.data if new else b""
        if (
            not (old and old.language and (new or not pair.after))
            or old.data.split() == after.split()
        ):
            return None
        language = (new and new.language) or old.language
        lines = tuple(map(old.line_in_file, old.line_starts))
        return language.name, Pair(pair.path, None, old.data, after, language.suffixes[0], lines)

    # A file that cannot be read so is compared by its lines.
    with suppress(GuardlintError):
        if inner and (found := in_isolation(project, read)):
            return found[1]._replace(language=project.registry.languages.named(found[0]))
    return pair
