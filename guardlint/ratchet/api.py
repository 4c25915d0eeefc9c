"""The check function for programs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from guardlint.model import Report
from guardlint.project.project import open_project
from guardlint.ratchet.verdict import judge


def check(
    paths: Iterable[str | os.PathLike[str]] = (),
    *,
    root: str | os.PathLike[str] = ".",
    select: Iterable[str] = (),
    jobs: int = 0,
    cache: bool = True,
) -> Report:
    """Give the verdict of `guardlint check`, run in the folder `root`.

    Raises `GuardlintError` where a lesson, a setting or a path is wrong.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    project = open_project(Path(root), cache=cache)
    names = [project.name_of(Path(root, path)) for path in given]
    return judge(
        project, names, select=[select] if isinstance(select, str) else list(select), jobs=jobs
    )
