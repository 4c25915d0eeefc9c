"""Tell an agent what is newly wrong in the files that it has just written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from operator import eq
from pathlib import Path

from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.fitting import Part, findings_part, fitted, text_part
from guardlint.agents.projects import command_from, root_of, seen_from
from guardlint.model import Finding, GuardlintError, in_order
from guardlint.output.plain import counted, lines
from guardlint.project.files import WorkTree
from guardlint.project.git import GitError, git, top_level
from guardlint.project.project import Project, load_project
from guardlint.ratchet.metrics.settings import COVERAGE, DUPLICATED, REPORTED
from guardlint.ratchet.verdict import judge

_WRAPPING_BYTES = 400
_LONGEST_NAMES = 200
# A report is older than the edit, and a search for copies reads the whole project.
_LEFT_FOR_STOP = (REPORTED, COVERAGE, DUPLICATED)


def after_edit(event: Event) -> Answer:
    room = event.dialect.most_bytes - _WRAPPING_BYTES
    by_root: dict[Path, list[Path]] = {}
    try:
        for file in filter(Path.is_file, event.files):
            roots = (root_of(file, folder) for folder in event.folders)
            if root := next(filter(None, roots), None):
                by_root.setdefault(root, []).append(file)
        home = event.folders[0]
        parts = [part for root, files in by_root.items() for part in _news(root, files, home)]
    except GuardlintError as error:
        cause = text_part(lines(str(error)), "guardlint check")
        message = fitted(["guardlint could not check this edit.", cause], room // 2)
        return Answer(message, message)
    return Answer(fitted(parts, room))


def _news(root: Path, files: Sequence[Path], home: Path) -> list[str | Part]:
    project = load_project(root, WorkTree(root))
    if "metrics" in project.settings.table.data:
        off = (*project.settings.disable, *_LEFT_FOR_STOP)
        project = replace(project, settings=project.settings._replace(disable=off))
    names = sorted({project.name_of(file) for file in files})
    report = judge(project, names)
    found = [seen_from(home, root, f) for f in _not_yet_committed(project, report.findings, names)]
    named = names if len(" ".join(names)) < _LONGEST_NAMES else []
    command = command_from(home, root, "check", "--format", "agent", *named)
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
    flagged = {finding.path for finding in findings}.intersection(names)
    for name in sorted(flagged) if top_level(project.root) else ():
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
