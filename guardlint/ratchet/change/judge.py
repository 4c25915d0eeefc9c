"""Give the verdict on a change: what it brought in, and what it loosened."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from guardlint.engine.checker import SWITCHED_OFF
from guardlint.engine.scope import in_globs
from guardlint.model import Finding, GuardlintError, Problem, Report, Silenced, in_order, is_lower
from guardlint.project.plugins import load_plugins
from guardlint.project.project import Project
from guardlint.project.settings import FILE as SETTINGS
from guardlint.project.settings import Settings
from guardlint.ratchet.baseline import FILE, Baseline, Entry, read_baseline
from guardlint.ratchet.change.base import is_set_up, merge_base, open_base, outer_settings
from guardlint.ratchet.change.difference import Difference, Loosening, difference
from guardlint.ratchet.change.dodges import SKIPPED, dodges
from guardlint.ratchet.change.escapes import escaped_files
from guardlint.ratchet.change.findings import BroughtIn, brought_in
from guardlint.ratchet.change.guardrails import loosened_guardrails
from guardlint.ratchet.change.ignored import newly_ignored
from guardlint.ratchet.change.metrics import metrics_brought_in
from guardlint.ratchet.change.nested import new_repositories
from guardlint.ratchet.change.suite.verdict import changed_tests
from guardlint.ratchet.change.tools.judge import loosened_tools
from guardlint.ratchet.change.waivers import silenced_errors, waivers
from guardlint.ratchet.change.wiring import lost_calls
from guardlint.ratchet.metrics.findings import with_metrics
from guardlint.ratchet.metrics.settings import read_metrics
from guardlint.ratchet.metrics.standing import within
from guardlint.ratchet.notices import DODGED, WAIVED, WEAKENED, notice, stale_notice
from guardlint.ratchet.survey import Run
from guardlint.system.files import Files, Revision

_ON_SKIPS = ("skipped-test", "focused-test")


def judge_change(
    run: Run, ref: str, allow_weakening: bool, waived_changes: Sequence[Silenced] = ()
) -> Report:
    """Judge the run's paths against a base. Weakenings are looked for in the whole change.

    `waived_changes` is what new comments silence of the lessons that have `change`.
    """
    project = run.project
    read_metrics(project.settings)  # a mistake here is the change's, and not the base's
    files = Revision(project.root, merge_base(project, ref), project.files.absent)
    baseline = read_baseline(project.files) or Baseline()
    base, old, weakened = _open(project, files)
    whole = run._replace(paths=(".", *run.paths))
    change = difference(whole, files)
    new = brought_in(change, baseline.entries, old.entries)
    report = _report(run, change, new)
    standings, grown = metrics_brought_in(whole, change, base, baseline, old)
    if run.checker.selected:
        whole = whole._replace(checker=project.checker())
        change = difference(whole, files)
        new = brought_in(change, baseline.entries, old.entries)
        grown = metrics_brought_in(whole, change, base, baseline, old)[1]
    findings = list(report.findings)
    new = new._replace(silenced=[*new.silenced, *waived_changes])
    # A file that already costs the run its verdict may be huge, and its tests would look deleted.
    legible = change._replace(same=change.same | {problem.path for problem in report.problems})

    dodged, problems = dodges(legible)
    tests = changed_tests(legible)
    behind_verifiers, elsewhere = loosened_tools(legible, base)
    said = _reported_skips(findings, new.silenced)
    dodged = [each for each in dodged if each.detail != SKIPPED or each[:2] not in said]
    off = (each for each in tests.switched_off if each[:2] not in said)
    findings += _notices(base, SWITCHED_OFF, _covered(run, off), allowed=False)
    if not weakened and _adopts(project, base):
        problems += _add_defaults(findings, run, files)
    else:
        weakened += silenced_errors(new.silenced, new.report.silenced)
        weakened += _growth([*new.grown, *grown])
        weakened += [*escaped_files(change, base), *newly_ignored(change)]
        weakened += [*behind_verifiers, *new_repositories(project, files)]
    weakened += lost_calls(project, files)
    findings += _notices(base, WEAKENED, weakened, allow_weakening)
    findings += _notices(
        base, DODGED, _covered(run, dodged, tests.lessened, elsewhere), allow_weakening
    )
    waived = _covered(run, waivers(new.silenced), tests.waived)
    findings += _notices(base, WAIVED, waived, allow_weakening)
    report = _with_problems(run, report, problems)._replace(findings=tuple(findings))
    return with_metrics(project, report, (within(run, each) for each in standings))


def _covered(run: Run, *found: Iterable[Loosening]) -> list[Loosening]:
    return [each for group in found for each in group if run.covers(each.path)]


def _reported_skips(found: Sequence[Finding], silenced: Sequence[Silenced]) -> set[tuple[str, int]]:
    """Return where a lesson has stopped a skip or a focus, or has its reason. Neither is said twice."""
    stopped = [each for each in found if each.severity == "error"]
    stopped += (each.finding for each in silenced)
    return {(each.path, each.line) for each in stopped if each.lesson in _ON_SKIPS}


def _with_problems(run: Run, report: Report, problems: Sequence[Problem]) -> Report:
    """Add the problems of those files that have none yet."""
    unsaid = {each.path: each for each in problems if run.covers(each.path)}
    for problem in report.problems:
        unsaid.pop(problem.path, None)
    return report._replace(problems=(*report.problems, *unsaid.values()))


def _report(run: Run, change: Difference, new: BroughtIn) -> Report:
    """Return what the change brought into the run's files."""
    report = new.report
    severities = run.severities()
    stale = [entry for entry in new.stale if run.covers(entry.path)]
    jobs = change.jobs_now
    return report._replace(
        files_checked=sum(job.counts for name, job in jobs.items() if run.covers(name)),
        findings=(
            *(finding for finding in new.fresh if run.covers(finding.path)),
            *(stale_notice(run.project, entry, severities[entry.lesson]) for entry in stale),
        ),
        problems=tuple(
            each
            for each in report.problems
            if each.path not in jobs or any(map(run.covers, (each.path, *each.affects)))
        ),
        is_change=True,
        silenced=tuple(each for each in new.silenced if run.covers(each.finding.path)),
        baselined=in_order(finding for finding in new.frozen if run.covers(finding.path)),
    )


def _open(project: Project, files: Revision) -> tuple[Project, Baseline, list[Loosening]]:
    """Return the base, its baseline, and what the change loosened in settings and playbook."""
    path = project.settings.table.path or SETTINGS
    try:
        base, written = open_base(project, files.commit)
        old = read_baseline(files, conflicted=True) or Baseline()
        if _adopts(project, base):
            # A folder of an existing project cannot adopt guardlint afresh.
            replaced = outer_settings(project.root, files.commit) and files.names
            detail = "settings were added, so a run in this folder has other rules"
            return base, old, [Loosening(path, 1, detail)] if replaced else []
        return base, old, list(loosened_guardrails(project, base, written))
    except GuardlintError as error:
        # Exit 2 would leave no way to merge the change that repairs the base.
        detail = f"the base's own set-up does not load, so nothing shows that it is kept ({error})"
        return _with_defaults(project, files), Baseline(), [Loosening(path, 1, detail)]


def _adopts(project: Project, base: Project) -> bool:
    """Say whether this change is the one that sets guardlint up."""
    return is_set_up(project.files, project.settings) and not is_set_up(base.files, base.settings)


def _with_defaults(project: Project, files: Files) -> Project:
    return Project(project.root, files, Settings(), load_plugins(), (), project.cache)


def _add_defaults(findings: list[Finding], run: Run, files: Revision) -> list[Problem]:
    """Add what an adopting change brings in under the defaults, where no error is suppressed or frozen."""
    defaults = _with_defaults(run.project, run.project.files)
    selected = run.checker.selected
    checker = copy(defaults.checker())
    checker.known = run.project.ids
    whole = run._replace(project=defaults, checker=checker, paths=(".", *run.paths))
    new = brought_in(difference(whole, files))
    by_place = {(f.lesson, f.path, f.line, f.column): index for index, f in enumerate(findings)}
    errors = [each.finding for each in new.silenced if each.finding.severity == "error"]
    for finding in (*new.fresh, *errors):
        if not run.covers(finding.path) or (selected and finding.lesson not in selected):
            continue
        index = by_place.get((finding.lesson, finding.path, finding.line, finding.column))
        if index is None:
            findings.append(finding._replace(fingerprint=""))
        elif is_lower(findings[index].severity, finding.severity):
            findings[index] = findings[index]._replace(severity=finding.severity)
    return list(new.report.problems)


def _growth(entries: Sequence[Entry]) -> Iterator[Loosening]:
    for entry in entries:
        what = f"`{entry.lesson}` in {entry.path}" if entry.path != "." else f"`{entry.lesson}`"
        change = "grew by an entry" if entry.amount is None else "allows more"
        yield Loosening(FILE, entry.line or 1, f"the baseline {change} for {what}")


def _notices(
    base: Project, name: str, found: Iterable[Loosening], allowed: bool
) -> Iterator[Finding]:
    """Turn loosenings into findings of one lesson, under the base's settings and not the change's."""
    lesson = base.lesson(name)
    settings = base.settings.lessons.get(name)
    for path, line, detail in sorted(found) if lesson.enabled else ():
        outside = settings and settings.paths and not in_globs(settings.paths, path)
        if not (outside or (settings and in_globs(settings.exclude, path))):
            yield notice(lesson, path, line, detail, "note" if allowed else None)
