"""The other files that a document's verdict depends on, under a rule on several files."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from posixpath import dirname
from typing import NamedTuple

from guardlint.engine.checker import Checker
from guardlint.engine.literals import needs_of
from guardlint.engine.rule import Guard
from guardlint.lsp.projects import status
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of
from guardlint.scan.elsewhere import side_files
from guardlint.syntax.source import Source
from guardlint.system.files import WorkTree

# More files than this are not looked at each second. A save, or the client's own watcher, still counts.
_MOST_WATCHED = 5000


class Ties(NamedTuple):
    # Whether other files may bear on the document's verdict, and it on theirs.
    asks: bool = False
    is_asked: bool = False
    # Those other files and the folders, each with its status on the disk before the check.
    watched: tuple[tuple[str, tuple[int, ...]], ...] = ()

    def are_outdated(self, root: Path) -> bool:
        return any(status(f"{root}/{name}") != was for name, was in self.watched)


def with_others(project: Project, name: str, unsaved: Mapping[str, bytes]) -> tuple[Project, Ties]:
    """Return the project with the other buffers that this document may be compared with."""
    checker, language = project.checker(), language_of(project, name)
    facts = project.facts()
    guards = (checker.guards[number] for number in checker.applicable(name, language, facts))
    file = Source(name, project.files.read(name), language)
    asks = any(_may_ask(guard, file, checker) for guard in guards if guard.rule.joins)
    if not (asks or any(guard.rule.has_lookups for guard in checker.guards)):
        return project, Ties()
    names = set(side_files(project, checker, {*project.files.names, *unsaved} if asks else [name]))
    if not asks:
        return project, Ties(is_asked=name in names)
    if buffers := {other: data for other, data in unsaved.items() if other in names}:
        buffers[name] = project.files.read(name)
        project = project.with_files(WorkTree(project.root, buffers))
    # A new file shows in its folder's status.
    folders = sorted(set(map(dirname, project.files.names)))
    paths = [*sorted(names - {name}), *folders]
    watched = tuple((each, status(f"{project.root}/{each}")) for each in paths[:_MOST_WATCHED])
    return project, Ties(True, name in names, watched)


def _may_ask(guard: Guard, file: Source, checker: Checker) -> bool:
    """A coded rule takes no interest in a file that lacks its literals."""
    queries = (query for each in guard.rule.queries.values() for query in each)
    return any(needs_of(query, checker.coded).has_texts(file) for query in queries)
