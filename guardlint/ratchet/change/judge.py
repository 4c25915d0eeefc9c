"""Give the verdict on a change: what it brought in, and what it loosened."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from guardlint.engine.checker import SWITCHED_OFF
from guardlint.engine.scope import in_globs
from guardlint.model import Finding, GuardlintError, Problem, Report, Silenced, in_order, is_lower
from guardlint.project.project import Project, default_project
from guardlint.project.settings import BASELINE_FILE, SETTINGS_FILE
from guardlint.ratchet.baseline.file import Baseline, Entry, read_baseline
from guardlint.ratchet.change.base import is_set_up, merge_base, open_base, outer_settings
from guardlint.ratchet.change.difference import Difference, Loosening, difference
from guardlint.ratchet.change.dodges import SKIPPED, dodges
from guardlint.ratchet.change.escapes import escaped_files
from guardlint.ratchet.change.findings import BroughtIn, brought_in
from guardlint.ratchet.change.guardrails import loosened_guardrails
from guardlint.ratchet.change.ignored import newly_ignored
from guardlint.ratchet.change.metrics import metrics_brought_in
from guardlint.ratchet.change.nested import new_repositories
from guardlint.ratchet.change.suite.reasons import changed_tests
from guardlint.ratchet.change.tools.dependence import loosened_tools
from guardlint.ratchet.change.waivers import silenced_errors, waivers
from guardlint.ratchet.change.wiring import lost_calls
from guardlint.ratchet.metrics.findings import with_metrics
from guardlint.ratchet.metrics.settings import read_metrics
from guardlint.ratchet.metrics.standing import Standing, within
from guardlint.ratchet.notices import DODGED, WAIVED, WEAKENED, notice, stale_notice
from guardlint.ratchet.run import Run
from guardlint.system.files import Revision
from guardlint.tuples import NamedTuple

_ON_SKIPS = ("skipped-test", "focused-test")


class _Base(NamedTuple):
    """The project at the merge base, under its own settings."""

    project: Project
    files: Revision
    baseline: Baseline
    # What the change loosened in the settings and the playbook.
    loosened: list[Loosening]


class _Compared(NamedTuple):
    """The whole project set against the base, under one choice of lessons."""

    change: Difference
    new: BroughtIn
    standings: list[Standing]
    # The baseline's entries, of findings and of metrics, that the base does not account for.
    grown: list[Entry]


class _Loosened(NamedTuple):
    """What a change did to its tests, its tools and its code to get past a check."""

    switched_off: list[Loosening]
    dodged: list[Loosening]
    waived: list[Loosening]
    behind_verifiers: list[Loosening]
    problems: list[Problem]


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
    base = _open(project, files)
    compared = _compare(run, base, baseline)
    report = _report(run, compared.change, compared.new)
    standings = [within(run, each) for each in compared.standings]
    if run.checker.selected:
        # Selecting lessons must not hide a weakening of the others.
        compared = _compare(run._replace(checker=project.checker()), base, baseline)
    silenced = [*compared.new.silenced, *waived_changes]
    loosened = _loosened(run, base, compared.change, report, silenced)

    findings = [*report.findings, *_notices(base, SWITCHED_OFF, loosened.switched_off)]
    problems = loosened.problems
    if not base.loosened and _adopts(project, base.project):
        findings, more = _with_default_findings(run, files, findings)
        weakened, problems = [], problems + more
    else:
        weakened = [*_weakenings(project, base, compared, silenced), *loosened.behind_verifiers]
    weakened += lost_calls(project, files)
    findings += _notices(base, WEAKENED, weakened, allow_weakening)
    findings += _notices(base, DODGED, loosened.dodged, allow_weakening)
    findings += _notices(base, WAIVED, loosened.waived, allow_weakening)
    report = _with_problems(report, problems)._replace(findings=tuple(findings))
    return with_metrics(project, report, standings)


def _compare(run: Run, base: _Base, baseline: Baseline) -> _Compared:
    whole = run._replace(paths=(".", *run.paths))
    change = difference(whole, base.files)
    new = brought_in(change, baseline.entries, base.baseline.entries)
    standings, grown = metrics_brought_in(whole, change, base.project, baseline, base.baseline)
    return _Compared(change, new, standings, [*new.grown, *grown])


def _loosened(
    run: Run, base: _Base, change: Difference, report: Report, silenced: Sequence[Silenced]
) -> _Loosened:
    """From outside the run's paths, only what may lie behind a verifier is kept."""
    # A file that already costs the run its verdict may be huge, and its tests would look deleted.
    legible = change._replace(same=change.same | {problem.path for problem in report.problems})
    dodged, problems = dodges(legible)
    tests = changed_tests(legible)
    tools = loosened_tools(legible, base.project)
    said = _reported_skips(report.findings, silenced)
    off = [each for each in tests.switched_off if (each.path, each.line) not in said]
    dodged = [
        each for each in dodged if each.detail != SKIPPED or (each.path, each.line) not in said
    ]
    return _Loosened(
        switched_off=_covered(run, off),
        dodged=_covered(run, dodged, tests.lessened, tools.elsewhere),
        waived=_covered(run, waivers(silenced), tests.waived),
        behind_verifiers=tools.behind_verifiers,
        problems=[*(each for each in problems if run.covers(each.path)), *tools.problems],
    )


def _weakenings(
    project: Project, base: _Base, compared: _Compared, silenced: Sequence[Silenced]
) -> Iterator[Loosening]:
    """Yield each way in which guardlint itself now holds the project to less."""
    yield from base.loosened
    yield from silenced_errors(silenced, compared.new.report.silenced)
    yield from _growth(compared.grown)
    yield from escaped_files(compared.change, base.project)
    yield from newly_ignored(compared.change)
    yield from new_repositories(project, base.files)


def _covered(run: Run, *found: Iterable[Loosening]) -> list[Loosening]:
    return [each for group in found for each in group if run.covers(each.path)]


def _reported_skips(found: Sequence[Finding], silenced: Sequence[Silenced]) -> set[tuple[str, int]]:
    """Return where a lesson has stopped a skip or a focus, or has its reason. Neither is said twice."""
    stopped = [each for each in found if each.severity == "error"]
    stopped += (each.finding for each in silenced)
    return {(each.path, each.line) for each in stopped if each.lesson in _ON_SKIPS}


def _with_problems(report: Report, problems: Sequence[Problem]) -> Report:
    """Add the problems of those files that have none yet."""
    unsaid = {each.path: each for each in problems}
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


def _open(project: Project, files: Revision) -> _Base:
    path = project.settings.table.path or SETTINGS_FILE
    try:
        base, written = open_base(project, files.commit)
        old = read_baseline(files, conflicted=True) or Baseline()
        if _adopts(project, base):
            # A folder of an existing project cannot adopt guardlint afresh.
            replaced = outer_settings(project.root, files.commit) and files.names
            detail = "settings were added, so a run in this folder has other rules"
            return _Base(base, files, old, [Loosening(path, 1, detail)] if replaced else [])
        return _Base(base, files, old, list(loosened_guardrails(project, base, written)))
    except GuardlintError as error:
        # Exit 2 would leave no way to merge the change that repairs the base.
        detail = f"the base's own set-up does not load, so nothing shows that it is kept ({error})"
        return _Base(
            default_project(project.root, files, project.cache),
            files,
            Baseline(),
            [Loosening(path, 1, detail)],
        )


def _adopts(project: Project, base: Project) -> bool:
    """Say whether this change is the one that sets guardlint up."""
    return is_set_up(project.files, project.settings) and not is_set_up(base.files, base.settings)


def _with_default_findings(
    run: Run, files: Revision, found: Sequence[Finding]
) -> tuple[list[Finding], list[Problem]]:
    """Add what an adopting change brings in under the defaults, where no error is suppressed or frozen."""
    defaults = default_project(run.project.root, run.project.files, run.project.cache)
    selected = run.checker.selected
    checker = copy(defaults.checker())
    checker.known = run.project.ids
    whole = run._replace(project=defaults, checker=checker, paths=(".", *run.paths))
    new = brought_in(difference(whole, files))
    findings = list(found)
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
    return findings, [each for each in new.report.problems if run.covers(each.path)]


def _growth(entries: Sequence[Entry]) -> Iterator[Loosening]:
    for entry in entries:
        what = f"`{entry.lesson}` in {entry.path}" if entry.path != "." else f"`{entry.lesson}`"
        change = "grew by an entry" if entry.amount is None else "allows more"
        yield Loosening(BASELINE_FILE, entry.line or 1, f"the baseline {change} for {what}")


def _notices(
    base: _Base, name: str, found: Iterable[Loosening], allowed: bool = False
) -> Iterator[Finding]:
    """Turn loosenings into findings of one lesson, under the base's settings and not the change's."""
    lesson = base.project.lesson(name)
    settings = base.project.settings.lessons.get(name)
    if not lesson.enabled:
        return
    for path, line, detail in sorted(found):
        outside = settings and settings.paths and not in_globs(settings.paths, path)
        if not (outside or (settings and in_globs(settings.exclude, path))):
            yield notice(lesson, path, line, detail, "note" if allowed else None)
