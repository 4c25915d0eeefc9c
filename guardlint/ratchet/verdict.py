"""The one verdict that the command line, the editor, the hooks and programs all give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from guardlint.model import Report, in_order
from guardlint.project.project import Project
from guardlint.project.scan import Progress
from guardlint.ratchet.baseline import read_baseline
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
    run = Run(project, project.checker(select), tuple(paths), jobs, progress)
    baseline = read_baseline(project.files)
    report = run.scan()
    if baseline is None:
        return report
    held, fresh, stale, _ = survey(run, report, baseline.entries)
    severities = run.severities()
    notices = [stale_notice(project, entry, severities[entry.lesson]) for entry in stale]
    report = replace(report, baselined=in_order(finding for _, finding in held))
    return with_findings(project, report, fresh + notices)
