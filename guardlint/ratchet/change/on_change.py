"""Run the lessons that have `change`, which judge what happened to a file since a base."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.engine.changes import Changed, judge_changed
from guardlint.engine.checker import Outcome
from guardlint.engine.rule import UNLESS_CHANGED
from guardlint.engine.scope import applies, in_globs
from guardlint.model import GuardlintError, Report
from guardlint.project.project import Project
from guardlint.ratchet.change.base import merge_base
from guardlint.ratchet.change.difference import is_same
from guardlint.ratchet.notices import with_findings
from guardlint.ratchet.run import Run
from guardlint.scan.discovery import is_excluded, language_of
from guardlint.scan.scan import Job, failed
from guardlint.system.files import Revision
from guardlint.system.git import changed_files, common_ancestor, top_level
from guardlint.system.remotes import default_branch
from guardlint.system.workers import Failure, in_workers


def changes_report(run: Run, base: str = "", fallback: str = "") -> Report:
    """Judge the change since `base` or, with none, since the default branch was left.

    `fallback` is a commit at which the work began. It counts where no remote has a default branch.
    """
    project = run.project
    guards = [guard for guard in run.checker.guards if guard.rule.on_change]
    if not run.is_whole and all(map(project.files.is_file, run.paths)):
        facts = project.facts()
        if not any(applies(guard, path, facts) for guard in guards for path in run.paths):
            return Report(0, ())
    try:
        commit = merge_base(project, base) if base else _default_base(project, fallback)
    except GuardlintError as error:
        if base:
            raise
        lessons = sorted({guard.lesson for guard in guards})
        cause = f"did not apply, as it needs a base to compare with: {error.cause}"
        return Report(0, (), remarks=tuple(f"The lesson `{name}` {cause}" for name in lessons))
    return changes_since(run, Revision(project.root, commit, project.files.absent))


def changes_since(run: Run, base: Revision) -> Report:
    """Return the findings on the run's files that were added, edited or deleted since a commit."""
    files = run.project.files
    work = list(_changed(run, base))
    written = _written(run, base) if work else []
    base.preload(job.name for _, job in work)
    files.preload(job.name for _, job in work)

    def check(item: tuple[str, Job]) -> Outcome:
        kind, job = item
        try:
            data = (base if kind == "deleted" else files).read(job.name)
        except OSError as error:
            return Outcome(problems=[failed(job.name, f"it cannot be read ({error.strerror})")])
        before = base.read(job.name) if kind == "edited" else b""
        changed = Changed(kind, job.source(files, data), before)
        return judge_changed(run.checker, job.numbers, changed, written)

    results = in_workers(check, work, run.jobs, run.project.settings.seconds)
    outcomes = [
        Outcome(problems=[failed(job.name, found.cause)]) if isinstance(found, Failure) else found
        for (_, job), found in sorted(results, key=lambda result: result[0][1].name)
    ]
    return Report(
        0,
        tuple(finding.as_new() for each in outcomes for finding in each.findings),
        tuple(problem for each in outcomes for problem in each.problems),
        silenced=tuple(
            one._replace(finding=one.finding.as_new()) for each in outcomes for one in each.silenced
        ),
    )


def allowed(project: Project, changes: Report, by_a_person: bool) -> Report:
    """Make notes of the findings. With no person's word, only of those that no comment can answer."""

    def takes_comment(name: str) -> bool:
        language = language_of(project, name) if project.files.is_file(name) else None
        return language is not None and (language.has_directives or not language.is_data)

    findings = (
        each._replace(severity="note") if by_a_person or not takes_comment(each.path) else each
        for each in changes.findings
    )
    return changes._replace(findings=tuple(findings))


def with_changes(project: Project, report: Report, changes: Report) -> Report:
    """Add one report to another."""
    named = {problem.path for problem in report.problems}
    report = report._replace(
        problems=(*report.problems, *(p for p in changes.problems if p.path not in named)),
        silenced=(*report.silenced, *changes.silenced),
        remarks=(*report.remarks, *changes.remarks),
    )
    return with_findings(project, report, [*report.findings, *changes.findings])


def _changed(run: Run, base: Revision) -> Iterator[tuple[str, Job]]:
    """Yield what happened to each file that such a lesson applies to. A deleted one is seen as it was."""
    now, checker = run.project, run.checker
    then = now.with_files(base)
    guards = [guard for guard in checker.guards if guard.rule.on_change]
    facts = {each: each.facts() for each in (now, then)}
    named = filter(now.files.is_file, run.paths)
    absent, touched = set(now.files.absent), _absent_and_changed(now, base)
    names = {*now.files.names, *base.names, *named} - absent | touched
    for name in sorted(filter(run.covers, names)):
        state = now if now.files.is_file(name) or name in absent else then
        if not any(applies(guard, name, facts[state]) for guard in guards):
            continue
        kind = "deleted" if state is then else "edited" if base.is_file(name) else "added"
        if is_excluded(now, name) or (kind == "edited" and is_same(name, now.files, base)):
            continue
        language = language_of(state, name)
        every = checker.applicable(name, language, facts[state])
        if numbers := tuple(number for number in every if checker.guards[number].rule.on_change):
            yield kind, Job(name, language, numbers)


def _written(run: Run, base: Revision) -> list[str]:
    """Return the files under any `unless-changed` that were added or edited, checked or not."""
    rules = (guard.rule for guard in run.checker.guards if guard.rule.on_change)
    queries = (query for rule in rules for each in rule.queries.values() for query in each)
    globs = {c.operands for query in queries for c in query.conditions if c.test == UNLESS_CHANGED}
    files = run.project.files
    every = (*files.names, *sorted(_absent_and_changed(run.project, base)))
    names = (name for name in every if any(in_globs(each, name) for each in globs))
    return [name for name in names if not (base.is_file(name) and is_same(name, files, base))]


def _absent_and_changed(project: Project, base: Revision) -> set[str]:
    """What a sparse checkout leaves out is not deleted, and only git knows whether it changed."""
    absent = set(project.files.absent)
    return absent and absent.intersection(changed_files(project.root, base.commit))


def _default_base(project: Project, fallback: str) -> str:
    """What is pushed but not merged may still be edited, so the last push is no such base."""
    root = project.root
    if top_level(root) is None:
        raise GuardlintError("this folder is in no git repository.")
    branch = default_branch(root)
    if fallback and not branch.startswith("refs/remotes/"):
        # The work may have been committed to the default branch itself.
        return (branch and common_ancestor(root, branch, fallback)) or fallback
    if not branch:
        raise GuardlintError("no default branch was found. Name a base with `--base REF`.")
    return merge_base(project, branch)
