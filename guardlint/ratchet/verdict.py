"""The one verdict that the command line, the editor, the hooks and programs all give."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.model import Report
from guardlint.project.project import Project
from guardlint.project.scan import Progress, scan


def judge(
    project: Project,
    paths: Sequence[str] = (),
    *,
    select: Sequence[str] = (),
    base: str = "",
    allow_weakening: bool = False,
    jobs: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Check these paths from the project's root, or the whole project, under the ratchet."""
    return scan(project, paths, select=select, jobs=jobs, progress=progress)
