"""Gather all that is known of the lessons' use into one value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from posixpath import dirname

from guardlint.engine.checker import UNPARSED
from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding, GuardlintError, Problem, Report
from guardlint.output.plain import counted, one_line
from guardlint.output.unread import unread_text
from guardlint.project.hook_log import read_log
from guardlint.project.project import Project
from guardlint.ratchet.baseline.file import read_baseline
from guardlint.ratchet.baseline.survey import survey
from guardlint.ratchet.change.on_change import changes_report
from guardlint.ratchet.run import Run
from guardlint.report.advice import advise
from guardlint.report.costs import costliest
from guardlint.report.past import Past, read_past, uncommitted_growth
from guardlint.report.playbook import planned
from guardlint.report.values import Figures, History, Overview, Point
from guardlint.report.waivers import dated_waivers
from guardlint.scan.idle_scopes import idle_scopes
from guardlint.scan.scan import Progress
from guardlint.scan.unread import with_unread
from guardlint.system.git import commit_of, top_level

_TREND_POINTS = 24
_MOST_PROBLEMS = 5
_DEEPEST_FOLDER = 4


def gather(project: Project, since: str, progress: Progress | None) -> Overview:
    """Report on the lessons in force, with the history after the ref `since`, or else the latest."""
    if since:
        commit_of(project.root, since)  # a wrong ref is refused before the long work
    run = Run(project, project.checker(), progress=progress)
    ruled = {guard.lesson for guard in run.checker.guards if guard.rule.queries}
    lessons = [
        each
        for each in project.lessons
        if each.id in ruled or (each.enabled and each.origin != "core" and not each.rules)
    ]
    report = with_unread(project, run.scan(), ())
    has_changes = any(guard.rule.on_change for guard in run.checker.guards)
    changes = changes_report(run) if has_changes else Report(0, ())
    past = read_past(project, run.checker, since, progress)
    standing = [each for each in report.findings if each.lesson in ruled]
    growths = _growths(run, past, standing)
    caught, no_log = _caught(project, lessons)
    unknown = [*([] if past.commits else ["introduced", "fixed"]), *(["caught"] if no_log else [])]
    figures = _with_past(_standing_figures(run, lessons, report, changes), past, growths, standing)
    figures = [
        each._replace(caught=caught[each.lesson.id], unknown=_unknown(each.lesson, unknown))
        for each in figures
    ]
    figures.sort(key=lambda each: (-sum(each.counts.values()), each.lesson.id))
    history = _history(past, growths, len(standing))
    plan, failed = planned(project, run.checker, report)
    idle, cost = idle_scopes(project, lessons), costliest(project, run.checker)
    missing = [*past.missing, *no_log, *_gaps(project, figures, report), *changes.remarks]
    return Overview(
        project.root.name,
        report.files_checked,
        figures,
        history,
        _folders([finding for each in figures for finding in each.findings]),
        plan,
        advise(figures, history, idle, plan, cost),
        unknown,
        [*missing, *_problems([*report.problems, *changes.problems, *failed])],
    )


def _standing_figures(
    run: Run, lessons: Sequence[Lesson], report: Report, changes: Report
) -> list[Figures]:
    """Return what the work tree alone says of each lesson."""
    project = run.project
    findings: dict[str, list[Finding]] = {}
    for finding in (*report.findings, *changes.findings):
        findings.setdefault(finding.lesson, []).append(finding)
    baseline = read_baseline(project.files)
    frozen: dict[str, set[str]] = {}
    for _, finding in survey(run, report, baseline.entries).held if baseline else ():
        frozen.setdefault(finding.lesson, set()).add(finding.fingerprint)
    waivers = dated_waivers(project, [*report.silenced, *changes.silenced], run.progress)
    return [
        Figures(
            lesson,
            findings.get(lesson.id, ()),
            frozen.get(lesson.id, ()),
            waivers.get(lesson.id, ()),
            is_configured=not project.settings.lessons.keys().isdisjoint(_names(lesson)),
        )
        for lesson in lessons
    ]


def _growths(run: Run, past: Past, standing: Sequence[Finding]) -> list[Mapping[str, int]]:
    """Return the growth from each state of the mainline to the next, from the work tree back."""
    if not past.commits:
        return []
    line = [each.tally.growth for each in past.commits if each.commit.is_mainline]
    # The first commit of all has no state before it.
    line = line if past.start else line[:-1]
    return [uncommitted_growth(run.project, run.checker, standing), *line]


def _with_past(
    figures: Sequence[Figures],
    past: Past,
    growths: Sequence[Mapping[str, int]],
    standing: Sequence[Finding],
) -> list[Figures]:
    done = past.counts()
    counts = Counter(finding.lesson for finding in standing)
    if growths and not any(growths[0].values()):
        growths = growths[1:]  # the work tree is as its commit
    steps = _TREND_POINTS - 1
    kept = {round(step * len(growths) / steps) for step in range(1, steps + 1)}
    states = [counts.copy()] if past.commits else []
    for back, growth in enumerate(growths, 1):
        counts.subtract(growth)
        if back in kept:
            states.append(counts.copy())
    return [
        each._replace(
            introduced=done["introduced", each.lesson.id],
            fixed=done["fixed", each.lesson.id],
            waived=done["waived", each.lesson.id],
            trend=[max(state[each.lesson.id], 0) for state in reversed(states)],
        )
        for each in figures
    ]


def _history(past: Past, growths: Sequence[Mapping[str, int]], standing: int) -> History | None:
    if not past.commits:
        return None
    states = [(each.commit.id, each.date) for each in past.commits if each.commit.is_mainline]
    states += [past.start] if past.start else []
    debt = [Point("", "", standing)]
    for (commit, date), growth in zip(states, growths, strict=True):
        standing -= sum(growth.values())
        debt.append(Point(commit, date, max(standing, 0)))
    if debt[0].standing == debt[1].standing:
        del debt[0]
    changing = [
        each.tally
        for each in past.commits
        if each.tally.changes_project and len(each.commit.parents) < 2
    ]
    dates = sorted(each.date for each in past.commits)
    only = sum(tally.is_guardrail_only for tally in changing)
    return History(len(past.commits), dates[0], dates[-1], len(changing), only, debt[::-1])


def _summed(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for each in counts:
        total.update(each)
    return total


def _caught(project: Project, lessons: Sequence[Lesson]) -> tuple[Counter[str], list[str]]:
    """Count the log's entries by lesson, or else say why they cannot be counted."""
    if top_level(project.root) is None:
        return Counter(), ["Outside git the hooks keep no log, so what they caught is not known."]
    if not project.settings.hook_log:
        return Counter(), ["`hook-log` is off, so what the hooks caught is not known."]
    try:
        entries = read_log(project.root)
    except GuardlintError as error:
        return Counter(), [f"The hooks' log was not read. `{one_line(error.path)}`: {error.cause}"]
    ids = {alias: lesson.id for lesson in lessons for alias in lesson.aliases}
    return Counter(ids.get(entry.lesson, entry.lesson) for entry in entries), []


def _unknown(lesson: Lesson, of_all: Sequence[str]) -> Sequence[str]:
    """What is wrong with a change is part of history, and no later commit takes it out."""
    if lesson.rules and all(rule.on_change for rule in lesson.rules) and "fixed" not in of_all:
        return [*of_all, "fixed"]
    return of_all


def _names(lesson: Lesson) -> tuple[str, ...]:
    return lesson.id, *lesson.aliases


def _folders(findings: Sequence[Finding]) -> dict[str, int]:
    """Group the findings by folder, just deeply enough that none holds over half of them."""
    folders = Counter(dirname(finding.path) for finding in findings)
    counts: Counter[str] = Counter()
    for depth in range(1, _DEEPEST_FOLDER + 1):
        counts = _summed({"/".join(x.split("/")[:depth]) or ".": n} for x, n in folders.items())
        if max(counts.values(), default=0) <= len(findings) / 2:
            break
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _gaps(project: Project, figures: Sequence[Figures], report: Report) -> Iterator[str]:
    if not figures:
        yield "No lesson is on, so nothing was checked. `guardlint add-lesson` writes one."
    elif not project.playbook:
        yield "The playbook is empty, so these are the lessons that come with guardlint."
    if undated := sum(waiver.days is None for each in figures for waiver in each.waivers):
        yield f"git cannot tell the age of {counted(undated, 'waiver')}."
    if unparsed := {each.path for each in report.findings if each.lesson == UNPARSED}:
        yield (
            f"Code did not parse in {counted(len(unparsed), 'file')}, and may hide findings. "
            "`guardlint check` shows where."
        )
    if report.unread:
        yield unread_text(report.unread)


def _problems(problems: Sequence[Problem]) -> Iterator[str]:
    for path, message, *_ in problems[:_MOST_PROBLEMS]:
        yield f"`{one_line(path)}`: {message}" if path else message[:1].upper() + message[1:]
    if more := len(problems[_MOST_PROBLEMS:]):
        yield f"`guardlint check` names {counted(more, 'more problem')}."
