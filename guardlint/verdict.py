"""The one verdict that the command line, the editor, the hooks and programs all give."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from guardlint.model import Report, Silenced
from guardlint.project.project import Project, open_project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.environment import refuse_thresholds
from guardlint.scan.scan import Progress, scan
from guardlint.scan.unread import with_unread
from guardlint.system.files import Revision
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.ratchet.run import Run


class Comparison(NamedTuple):
    """What a check compares the project with, besides its baseline."""

    # A ref. Only what the change since then brought in is reported.
    base: str = ""
    # A commit, in place of `base`. All is reported, and what is new has its severity in new code.
    new_since: str = ""
    # No person named `base`, as in a hook. It then gives way to the default branch for the
    # lessons that have `change`.
    is_guessed: bool = False
    allow_weakening: bool = False


NO_COMPARISON = Comparison()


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
    comparison: Comparison = NO_COMPARISON,
    jobs: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Check these paths from the project's root, or the whole project, under the ratchet.

    A hook starts guardlint after every edit, so only the parts that are in use are imported.
    """
    refuse_thresholds()
    checker = project.checker(select)

    def run() -> Run:
        from guardlint.ratchet.run import Run

        return Run(project, checker, tuple(paths), jobs, progress)

    has_change_lessons = any(guard.rule.on_change for guard in checker.guards)
    changes = _by_change_lessons(run(), comparison) if has_change_lessons else Report(0, ())
    measures = _measures(project, select)
    if comparison.base:
        report = _since_base(run(), comparison, changes.silenced)
    elif comparison.new_since or measures or project.files.is_file(BASELINE_FILE):
        report = _under_baseline(run(), comparison.new_since, measures)
    else:
        report = scan(project, paths, select=select, jobs=jobs, progress=progress)
    if has_change_lessons:
        from guardlint.ratchet.change.on_change import with_changes

        report = with_changes(project, report, changes)
    commit = partial(_merge_base, project, comparison.base) if comparison.base else None
    return with_unread(project, report, paths, commit)


def _measures(project: Project, select: Sequence[str]) -> bool:
    """Say whether metrics take part. Their own code refuses a selected one that is not set up."""
    selects_core = any(project.lesson(name).origin == "core" for name in select)
    return selects_core or "metrics" in project.settings.table.data


def _by_change_lessons(run: Run, comparison: Comparison) -> Report:
    from guardlint.ratchet.change.on_change import allowed, changes_report

    named = "" if comparison.is_guessed else comparison.base
    changes = changes_report(run, named, fallback=comparison.base or comparison.new_since)
    if comparison.allow_weakening:
        return allowed(run.project, changes, by_a_person=not comparison.is_guessed)
    return changes


def _since_base(run: Run, comparison: Comparison, waived: Sequence[Silenced]) -> Report:
    from guardlint.ratchet.change.judge import judge_change

    return judge_change(run, comparison.base, comparison.allow_weakening, waived)


def _under_baseline(run: Run, new_since: str, measures: bool) -> Report:
    from guardlint.ratchet.baseline.file import Baseline, read_baseline
    from guardlint.ratchet.baseline.survey import under_baseline

    project = run.project
    baseline = read_baseline(project.files) or Baseline()
    report = under_baseline(run, baseline)
    if new_since and any(each.new_code or each.unless_generated for each in report.findings):
        from guardlint.ratchet.change.difference import difference
        from guardlint.ratchet.change.findings import with_new_code

        before = Revision(project.root, new_since, project.files.absent)
        report = with_new_code(difference(run, before), report)
    if measures:
        from guardlint.ratchet.metrics.findings import with_metrics
        from guardlint.ratchet.metrics.standing import standings

        return with_metrics(project, report, standings(run, baseline))
    return report


def _merge_base(project: Project, ref: str) -> str:
    from guardlint.ratchet.change.base import merge_base

    return merge_base(project, ref)
