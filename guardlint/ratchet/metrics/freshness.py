"""Find the reports that may be older than the code, on which a gate must not give a verdict."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from guardlint.model import Problem
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded
from guardlint.system.git import changed_files, commit_or_nothing, last_writer, top_level

# Changes whenever a file is written; None if it is missing.
Stamp = tuple[int, int] | None


def stamps(project: Project, reports: Iterable[str]) -> dict[str, Stamp]:
    return {name: _stamp(project.root / name) for name in reports}


def outdated(project: Project, before: Mapping[str, Stamp]) -> list[Problem]:
    """Return a problem for each report that was there before, and that no verifier wrote anew."""
    problems = []
    for report, stamp in before.items():
        if stamp and stamp == _stamp(project.root / report):
            problems += older_than_code(project, project.root, report)
    return problems


def older_than_code(project: Project, root: Path, report: str, commit: str = "") -> list[Problem]:
    """Judge a report in the work tree at `root`, for the code there or else for a commit's."""
    changed = changed_files(root, commit) if commit else []
    if committed := _last_commit(root, report):
        # A checkout gives every file a new time, so only the history can tell.
        changed += changed_files(root, committed)
    else:
        written = (root / report).stat().st_mtime_ns
        changed += [name for name in project.files.names if _modified(root / name) > written]
    code = next((name for name in changed if _is_code(project, name)), None)
    if code is None:
        return []
    cause = (
        f"this report may be older than the code, as {code} has changed, so it gives no verdict."
    )
    return [Problem(report, f"{cause} Have a verifier under `[gate]` write it.")]


def _last_commit(root: Path, report: str) -> str:
    """Return the commit that wrote a report; empty if git does not have it as it is now."""
    top = top_level(root)
    path = (root / report).resolve()
    if not (top and path.is_relative_to(top) and commit_or_nothing(root, "HEAD")):
        return ""
    return last_writer(root, path)


def _is_code(project: Project, name: str) -> bool:
    language = project.registry.languages.of_path(name)
    return bool(language and language.measures) and not is_excluded(project, name)


def _stamp(path: Path) -> Stamp:
    try:
        about = os.stat(path)
    except OSError:
        return None
    return about.st_ino, about.st_ctime_ns


def _modified(path: Path) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
