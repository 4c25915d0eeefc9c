"""The one verdict that the command line, the editor, the hooks and programs all give."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from guardlint.model import Report, Silenced
from guardlint.project.project import Project, open_project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.environment import refuse_thresholds
from guardlint.scan.scan import Progress, scan
from guardlint.scan.unread import with_unread
from guardlint.system.files import Revision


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


def judge(
    project: Project,
    paths: Sequence[str] = (),
    *,
    select: Sequence[str] = (),
    base: str = "",
    allow_weakening: bool = False,
    new_since: str = "",
    base_is_guessed: bool = False,
    jobs: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Check these paths from the project's root, or the whole project, under the ratchet.

    With `base`, only what the change brought in is reported. With `new_since`, a commit, all is
    reported, and what is new has its severity in new code. A guessed base, as a hook's is,
    gives way to the default branch for the lessons that have `change`.

    A hook starts guardlint after every edit, so only the parts that are in use are imported.
    """
    refuse_thresholds()
    checker = project.checker(select)
    verdict = partial(
        _judge, project, paths, select, base, allow_weakening, new_since, jobs, progress
    )
    commit = partial(_merge_base, project, base) if base else None
    if not any(guard.rule.on_change for guard in checker.guards):
        return with_unread(project, verdict(()), paths, commit)
    from guardlint.ratchet.change.on_change import allowed, changes_report, with_changes
    from guardlint.ratchet.survey import Run

    run = Run(project, checker, tuple(paths), jobs)
    changes = changes_report(run, "" if base_is_guessed else base, base or new_since)
    if allow_weakening:
        changes = allowed(project, changes, by_a_person=not base_is_guessed)
    report = with_changes(project, verdict(changes.silenced), changes)
    return with_unread(project, report, paths, commit)


def _merge_base(project: Project, ref: str) -> str:
    from guardlint.ratchet.change.base import merge_base

    return merge_base(project, ref)


def _judge(
    project: Project,
    paths: Sequence[str],
    select: Sequence[str],
    base: str,
    allow_weakening: bool,
    new_since: str,
    jobs: int,
    progress: Progress | None,
    waived_changes: Sequence[Silenced],
) -> Report:
    # Selecting a metric that is not set up is refused by the metrics' own code.
    selects_core = any(project.lesson(name).origin == "core" for name in select)
    measures = "metrics" in project.settings.table.data or selects_core
    if not (base or new_since or measures or project.files.is_file(BASELINE_FILE)):
        return scan(project, paths, select=select, jobs=jobs, progress=progress)
    from guardlint.ratchet.survey import Run

    run = Run(project, project.checker(select), tuple(paths), jobs, progress)
    if base:
        from guardlint.ratchet.change.judge import judge_change

        return judge_change(run, base, allow_weakening, waived_changes)
    from guardlint.ratchet.baseline import Baseline, read_baseline
    from guardlint.ratchet.notices import under_baseline

    baseline = read_baseline(project.files) or Baseline()
    report = under_baseline(run, baseline)
    if new_since and any(finding.new_code for finding in report.findings):
        from guardlint.ratchet.change.difference import difference
        from guardlint.ratchet.change.findings import with_new_code

        before = Revision(project.root, new_since, project.files.absent)
        report = with_new_code(difference(run, before), report)
    if measures:
        from guardlint.ratchet.metrics.findings import with_metrics
        from guardlint.ratchet.metrics.standing import standings

        return with_metrics(project, report, standings(run, baseline))
    return report
