"""Turn the metrics' standings into findings."""

from __future__ import annotations

from collections.abc import Iterable

from guardlint.model import Finding, Report, in_order
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.baseline.file import Entry, amount_text
from guardlint.ratchet.metrics.measure import PROJECT, Measure
from guardlint.ratchet.metrics.settings import COVERAGE, DUPLICATED
from guardlint.ratchet.metrics.standing import Standing
from guardlint.ratchet.notices import notice, stale_notice, with_findings


def with_metrics(project: Project, report: Report, standings: Iterable[Standing]) -> Report:
    findings, baselined, problems = (
        list(report.findings),
        list(report.baselined),
        list(report.problems),
    )
    for standing in standings:
        severity = standing.guard.severity
        said = {problem.path for problem in problems}
        problems += [problem for problem in standing.problems if problem.path not in said]
        findings += [stale_notice(project, entry, severity) for entry in standing.stale]
        for measure, entry in standing.measures:
            recorded = entry.amount if entry else None
            finding = _finding(project, standing, measure, entry)
            if standing.is_worse(measure.amount, recorded):
                findings.append(finding)
            # Counts are whole, so any fall shows; coverage may wander within one point.
            elif entry and recorded is not None and round(abs(measure.amount - recorded), 2) >= 1:
                change = f"went from {amount_text(recorded)} to {amount_text(measure.amount)}"
                findings.append(stale_notice(project, entry, severity, change))
            elif standing.metric.lesson != COVERAGE:
                baselined.append(finding)
    problems.sort(key=lambda problem: (problem.path, problem.message))
    report = report._replace(problems=tuple(problems), baselined=in_order(baselined))
    return with_findings(project, report, findings)


def _finding(
    project: Project, standing: Standing, measure: Measure, entry: Entry | None
) -> Finding:
    metric = standing.metric
    recorded = amount_text(entry.amount or 0) if entry else ""
    path, line = measure.path, measure.line
    if metric.lesson == COVERAGE:
        bound = (
            f"the floor is {recorded}%" if entry else "`guardlint baseline` has recorded no floor"
        )
        path, line = (BASELINE_FILE, entry.line) if entry else (PROJECT, 1)
    elif entry:
        bound = f"the baseline allows {recorded}"
    elif metric.reports:
        bound = "the baseline allows none"
    else:
        bound = f"the limit is {metric.limit}" + (" in a row" if metric.key == DUPLICATED else "")
    if path == PROJECT:
        path, line = (
            project.settings.table.path,
            project.settings.table.table("metrics").line(metric.key),
        )
    value, _, quoted = measure.detail.partition("\n")
    detail = f"{value}, and {bound}\n{quoted}".rstrip()
    finding = notice(project.lesson(metric.lesson), path, line, detail, standing.guard.severity)
    return finding._replace(identity=f"{metric.key}:{measure.identity}")
