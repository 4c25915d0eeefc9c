"""Read an incident from a commit or from the work tree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from guardlint.learn.trial import in_isolation
from guardlint.learn.values import Incident, Pair
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded
from guardlint.syntax.embedding import all_sections
from guardlint.syntax.language import Language
from guardlint.syntax.source import words
from guardlint.system import git
from guardlint.system.files import Files, Revision
from guardlint.system.git import Edited

# What a commit's message has that tells nothing of the mistake: trailers, and a pull request's form.
_BOILERPLATE = (
    r"(?im)^(?:[\w-]+-by:.*|\w+(?:-\w+)+: \S+$|\(cherry picked from .*|-{3,}$|[-*] \[[ x]\].*)\n?"
    r"|^\W*this is a backport(?:.+\n?)*|<!--[\s\S]*?-->"
)


def from_commit(
    project: Project, ref: str, paths: Sequence[str], *, may_be_empty: bool = False
) -> Incident:
    """Compare a commit with its first parent, which for a merge gives all that it brought in."""
    commit = git.commit_of(project.root, ref)
    if not (parent := git.parent_of(project.root, commit)):
        raise GuardlintError(
            f"`{ref}` is the first commit, so there is no code before it to learn from.\n"
            "Name the commit that fixed the mistake, or give `--bad` and `--good`."
        )
    edited = _edited(project, [parent, commit], paths)
    if not (edited or may_be_empty):
        where = f" under {', '.join(paths)}" if paths else ""
        raise GuardlintError(f"`{ref}` changes no file{where}. Name the commit of the fix.")
    old, new = Revision(project.root, parent), Revision(project.root, commit)
    pairs, deleted = list(_pairs(project, edited, old, new)), deleted_words(project, edited, old)
    return described(project, commit)._replace(pairs=pairs, deleted=deleted)


def deleted_words(project: Project, edited: list[Edited], before: Files) -> frozenset[str]:
    gone = [name for name, after in edited if not after and before.is_file(name)]
    gone = [name for name in gone if is_code(project.registry.languages.of_path(name))]
    before.preload(gone)
    return frozenset(word.decode("latin-1") for name in gone for word in words(before.read(name)))


def from_work_tree(project: Project, paths: Sequence[str]) -> Incident:
    """Compare the work tree, staged or not, with HEAD. Outside git there is no fix to see."""
    if not (head := git.commit_or_nothing(project.root, "HEAD")):
        return Incident()
    edited = _edited(project, [head], paths)
    return Incident(list(_pairs(project, edited, Revision(project.root, head), project.files)))


def described(project: Project, commit: str) -> Incident:
    """Return a commit's title and story, without its code."""
    title, story = git.told_by(project.root, commit)
    return Incident((), title, re.sub(_BOILERPLATE, "", story).strip(), commit)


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
        is_whole = new or not pair.after
        if not (old and old.language and is_whole) or old.data.split() == after.split():
            return None
        language = (new and new.language) or old.language
        lines = tuple(map(old.line_in_file, old.line_starts))
        return language.name, Pair(pair.path, None, old.data, after, language.suffixes[0], lines)

    # A file that cannot be read so is compared by its lines.
    with suppress(GuardlintError):
        if inner and (found := in_isolation(project, read)):
            return found[1]._replace(language=project.registry.languages.named(found[0]))
    return pair
