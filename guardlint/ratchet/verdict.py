"""The one verdict that the command line, the editor, the hooks and programs all give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from guardlint.model import Report, in_order
from guardlint.project.project import Project
from guardlint.project.scan import Progress
from guardlint.ratchet.baseline import Baseline, read_baseline
from guardlint.ratchet.environment import refuse_thresholds
from guardlint.ratchet.metrics.settings import METRIC_LESSONS
from guardlint.ratchet.notices import stale_notice, with_findings
from guardlint.ratchet.survey import Run, survey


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
    refuse_thresholds()
    run = Run(project, project.checker(select), tuple(paths), jobs, progress)
    if base:
        from guardlint.ratchet.change.verdict import judge_change

        return judge_change(run, base, allow_weakening)
    baseline = read_baseline(project.files)
    report = _under(baseline, run) if baseline else run.scan()
    if "metrics" in project.settings.table.data or METRIC_LESSONS.intersection(select):
        from guardlint.ratchet.metrics.standing import standings
        from guardlint.ratchet.metrics.verdict import with_metrics

        return with_metrics(project, report, standings(run, baseline or Baseline()))
    return report


def _under(baseline: Baseline, run: Run) -> Report:
    report = run.scan()
    held, fresh, stale, _ = survey(run, report, baseline.entries)
    severities = run.severities()
    notices = [stale_notice(run.project, entry, severities[entry.lesson]) for entry in stale]
    report = replace(report, baselined=in_order(finding for _, finding in held))
    return with_findings(run.project, report, fresh + notices)
