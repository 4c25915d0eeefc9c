"""Find files that a change took out of the lessons' reach without touching a lesson."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename, dirname

from guardlint.engine.checker import Outcome
from guardlint.engine.rule import Guard
from guardlint.engine.scope import in_globs
from guardlint.project.project import Project
from guardlint.project.settings import SETTINGS_FILE
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.scan.discovery import is_excluded
from guardlint.scan.scan import Job
from guardlint.system.workers import Failure, in_workers


def escaped_files(change: Difference, base: Project) -> Iterator[Loosening]:
    yield from _unchecked(change, base)
    yield from _out_of_scope(change)
    yield from _nested_settings(change)


def _nested_settings(change: Difference) -> Iterator[Loosening]:
    """Report settings added to or removed from a subfolder, which change the rules of a run there."""
    now, then = change.now.project.files, change.then.project.files
    for name in sorted(set(now.names).symmetric_difference(then.names)):
        if (
            basename(name) == SETTINGS_FILE
            and name != SETTINGS_FILE
            and any(map(change.jobs_now.get, then.under(dirname(name))))
        ):
            what = "added" if now.is_file(name) else "removed"
            yield Loosening(
                name, 1, f"settings were {what}, so a run in this folder has other rules"
            )


def _unchecked(change: Difference, base: Project) -> Iterator[Loosening]:
    """Report files that were checked at the base, still exist, and are no longer checked."""
    now = change.now.project
    listed = set(now.files.names)
    for old, job in change.jobs_then.items():
        new = change.renamed.get(old, old)
        if not job.language or new in change.jobs_now or is_excluded(base, old):
            continue
        if new != old and in_globs(now.settings.exclude, new):
            yield Loosening(new, 1, f"an exclusion was added: {old} was moved to an excluded path")
        elif new not in listed and now.files.is_file(new):
            yield Loosening(new, 1, "an exclusion was added: it is now git-ignored, or a link")
    if now.settings.playbook != base.settings.playbook:
        for name in base.files.under(now.settings.playbook):
            if is_excluded(now, name) and not is_excluded(base, name):
                yield Loosening(name, 1, "an exclusion was added: it now counts as a lesson")


def _out_of_scope(change: Difference) -> Iterator[Loosening]:
    """Report a rename or a dropped dependency, but only where it hides a finding."""
    project, checker = change.now.project, change.now.checker
    work = list(_lost_guards(change))
    project.files.preload(job.name for job in work)

    def hidden(job: Job) -> Outcome:
        source = job.source(project.files, project.files.read(job.name))
        return checker.check(source, job.numbers)

    lessons = {checker.guards[number].lesson for job in work for number in job.numbers}
    outcomes: dict[str, Outcome] = {}
    for job, found in in_workers(hidden, work, change.now.jobs, project.settings.seconds):
        if isinstance(found, Failure):
            yield Loosening(job.name, 1, f"some lessons no longer apply to it, and {found.cause}")
        else:
            outcomes[job.name] = found
    checked = list(outcomes.values())
    if any(outcome.candidates for outcome in checked):
        from guardlint.scan.elsewhere import decided

        checked = decided(project, checker, checked, change.now.jobs)
    for name, outcome in zip(outcomes, checked, strict=False):
        cause = "a changed dependency" if name in change.jobs_now else "its new first line"
        cause = "its new path" if name in change.renamed.values() else cause
        for lesson, line in {f.lesson: f.line for f in reversed(outcome.findings)}.items():
            if lesson in lessons:
                detail = f"the lesson `{lesson}` would flag this, but {cause} takes it out of scope"
                yield Loosening(name, line, detail)


def _lost_guards(change: Difference) -> Iterator[Job]:
    """Yield each file with the guards that applied to it at the base, and no longer do."""
    project, checker = change.now.project, change.now.checker
    listed = set(project.files.names)
    dropped: set[int] = set()
    for old, job in change.jobs_then.items():
        new = change.renamed.get(old, old)
        after = change.jobs_now.get(new)
        if after is None and (new not in listed or is_excluded(project, new)):
            continue
        if after is None or after.numbers != job.numbers:
            lost = set(job.numbers).difference(after.numbers if after else ())
            if numbers := tuple(n for n in sorted(lost) if _can_be_dodged(checker.guards[n])):
                dropped.update(numbers if new == old else ())
                yield Job(new, job.language, numbers)
    then = change.then.project
    facts = then.facts()
    added = change.jobs_now.keys() - change.jobs_then.keys() - set(change.renamed.values())
    for job in map(change.jobs_now.__getitem__, sorted(added) if dropped else ()):
        lost = dropped.intersection(checker.applicable(job.name, job.language, facts))
        if lost := lost.difference(job.numbers):
            yield job._replace(numbers=tuple(sorted(lost)))


def _can_be_dodged(guard: Guard) -> bool:
    """Say whether leaving a rule's scope hides a mistake. If it asks for a file, adding that is the fix."""
    scope = guard.rule.scope
    wants_a_file = scope.companion or any(fact.name == "no-file" for fact in scope.when)
    return bool(guard.rule.queries) and not wants_a_file
