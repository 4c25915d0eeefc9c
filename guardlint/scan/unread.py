"""Name what a run did not read, so that its verdict is not taken to cover that."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from guardlint.languages._others import SOURCE_SUFFIXES
from guardlint.model import Problem, Report, Unread
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded, language_of, prefixes
from guardlint.syntax.language import suffix_of
from guardlint.system.files import WorkTree
from guardlint.system.git import changed_files


def with_unread(
    project: Project,
    report: Report,
    paths: Sequence[str],
    base: Callable[[], str] | None = None,
) -> Report:
    """Add what was not read to a report. Given a `base` commit, only what differs from it counts."""
    starts = prefixes(paths)
    found = [each for each in report.unread if f"{each.path}/".startswith(starts)]
    others = _unread(project, paths)
    problems: list[Problem] = []
    if base and others:
        changed = {name.rstrip("/") for name in changed_files(project.root, base())}
        others = [each for each in others if each.is_named or each.path in changed]
        cause = "the change edits it, but the sparse checkout leaves it out, so it was not checked."
        problems = [
            Problem(each.path, f"{cause} Add it with `git sparse-checkout add`.")
            for each in others
            if each.reason == "sparse" and language_of(project, each.path)
        ]
    return report._replace(
        unread=tuple(sorted([*found, *others])), problems=(*report.problems, *problems)
    )


def _unread(project: Project, paths: Sequence[str]) -> list[Unread]:
    """Return what no language reads at or below these paths. What is excluded is left out."""
    files = project.files
    named = {path for path in paths if files.is_file(path)}
    found = [Unread(n, "language", is_named=True) for n in named if not language_of(project, n)]
    if folders := [path for path in paths or ["."] if path not in named]:
        starts = prefixes(folders)
        found += (
            each
            for each in _in_project(project)
            if f"{each.path}/".startswith(starts) and each.path not in paths
        )

    def is_wanted(each: Unread) -> bool:
        return not is_excluded(
            project, f"{each.path}/" if each.reason == "repository" else each.path
        )

    return sorted(filter(is_wanted, found))


def _in_project(project: Project) -> Iterator[Unread]:
    files, languages = project.files, project.registry.languages
    suffixes = frozenset(SOURCE_SUFFIXES.split())
    for name in files.names:
        if suffix_of(name) in suffixes and not languages.of_path(name):
            yield Unread(name, "language")
    for name in files.absent:
        if suffix_of(name) in suffixes or languages.of_path(name):
            yield Unread(name, "sparse")
    if not isinstance(files, WorkTree):
        return
    for name in files.repositories:
        # A submodule that holds the lessons has been read.
        if not f"{name}/".startswith(f"{project.settings.playbook}/"):
            yield Unread(name, "repository")
