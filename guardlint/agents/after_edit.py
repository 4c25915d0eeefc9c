"""Tell an agent what is newly wrong in the files that it has just written."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.fitting import Part, findings_part, fitted, text_part
from guardlint.gate.changes import commit_or_nothing
from guardlint.model import GuardlintError
from guardlint.output.plain import counted, lines
from guardlint.project.git import top_level
from guardlint.project.project import open_project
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
    """New means neither in the baseline nor in the last commit."""
    project = open_project(root)
    names = sorted({project.name_of(file) for file in files})
    report = judge(project, names)
    # Most edits are clean, and need no look at git.
    base = commit_or_nothing(root, "HEAD") if report.findings else ""
    if base:
        report = judge(project, names, base=base)
    named = shlex.join(names) if len(shlex.join(names)) < _LONGEST_COMMAND else "."
    command = f"guardlint check {'--base HEAD ' * bool(base)}--format agent {named}"
    parts: list[str | Part] = []
    if report.findings:
        found = counted(len(report.findings), "new finding")
        parts += [
            f"guardlint has {found} after this edit.",
            findings_part(report.findings, command),
        ]
    if report.problems:
        causes = "\n".join(f"{each.path}: {each.message}" for each in report.problems)
        parts.append(text_part(f"guardlint could not check everything:\n{lines(causes)}", command))
    return parts
