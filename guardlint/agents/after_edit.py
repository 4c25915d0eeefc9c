"""Tell an agent what is newly wrong in the files that it has just written."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from operator import eq
from pathlib import Path

from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.fitting import Part, findings_part, fitted, text_part
from guardlint.model import Finding, GuardlintError, in_order
from guardlint.output.plain import counted, lines
from guardlint.project.git import GitError, git, top_level
from guardlint.project.project import Project, open_project
from guardlint.project.settings import find_root
from guardlint.ratchet.verdict import judge

_WRAPPING_BYTES = 400
_LONGEST_COMMAND = 200


def after_edit(event: Event) -> Answer:
    room = event.dialect.most_bytes - _WRAPPING_BYTES
    by_root: dict[Path, list[Path]] = {}
    try:
        for file in event.files:
            if file.is_file() and (root := _root_of(file, event.folders)):
                by_root.setdefault(root, []).append(file)
        parts = [part for root, files in by_root.items() for part in _news(root, files)]
    except GuardlintError as error:
        cause = text_part(lines(str(error)), "guardlint check")
        message = fitted(["guardlint could not check this edit.", cause], room // 2)
        return Answer(message, message)
    return Answer(fitted(parts, room))


def _root_of(file: Path, folders: Sequence[Path]) -> Path | None:
    """Return the project that `guardlint check FILE` would use; None for a file elsewhere."""
    place = file.parent.resolve()
    for folder in folders:
        root, own = find_root(folder), find_root(place)
        if place.is_relative_to(root) and top_level(place) == top_level(root):
            # The top of a repository of several projects may have no settings of its own.
            return root if own == root or open_project(root).settings.table.path else own
        if place.is_relative_to(top_level(folder) or folder):
            return own
    return None


def _news(root: Path, files: Sequence[Path]) -> list[str | Part]:
    project = open_project(root)
    names = sorted({project.name_of(file) for file in files})
    report = judge(project, names)
    found = _not_yet_committed(project, report.findings, names)
    named = shlex.join(names) if len(shlex.join(names)) < _LONGEST_COMMAND else "."
    command = f"guardlint check --format agent {named}"
    parts: list[str | Part] = []
    if found:
        heading = f"guardlint has {counted(len(found), 'new finding')} after this edit."
        parts += [heading, findings_part(found, command)]
    if report.problems:
        causes = "\n".join(f"{each.path}: {each.message}" for each in report.problems)
        parts.append(text_part(f"guardlint could not check everything:\n{lines(causes)}", command))
    return parts


def _not_yet_committed(
    project: Project, findings: Sequence[Finding], names: Sequence[str]
) -> Sequence[Finding]:
    """Leave out what the same files have in the last commit.

    A check against a base would compare the whole project, which is too slow after every edit.
    """
    committed, before = {}, project
    for name in names if findings and top_level(project.root) else ():
        with suppress(GitError):  # the file is new, or there is no commit yet
            committed[name] = git(project.root, "cat-file", "blob", f"HEAD:./{name}")
            before = before.with_unsaved(name, committed[name])
    if not committed:
        return findings
    old = Counter(map(_likeness, judge(before, list(committed)).findings))
    edited = {
        name: _edited_lines(data, project.files.read(name)) for name, data in committed.items()
    }
    new = []
    # Of several that are alike, those outside the edited lines are the old ones.
    for finding in sorted(findings, key=lambda each: each.line in edited.get(each.path, ())):
        old[_likeness(finding)] -= 1
        if old[_likeness(finding)] < 0:
            new.append(finding)
    return in_order(new)


def _likeness(finding: Finding) -> tuple[str, ...]:
    return finding.lesson, finding.path, finding.identity or finding.message


def _edited_lines(old: bytes, new: bytes) -> range:
    """Return the lines from the first that differs to the last."""
    before, after = old.splitlines(), new.splitlines()
    head = sum(takewhile(bool, map(eq, before, after)))
    tail = sum(takewhile(bool, map(eq, reversed(before[head:]), reversed(after[head:]))))
    return range(head + 1, len(after) - tail + 1)
