"""Tell an agent what is newly wrong in the files that it has just written."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.fitting import Part, findings_part, fitted, text_part
from guardlint.agents.projects import command_from, root_of, seen_from
from guardlint.engine.rule import Rule
from guardlint.engine.scope import in_globs
from guardlint.model import Finding, GuardlintError, Problem, Report
from guardlint.output.plain import counted, lines, one_line
from guardlint.project.project import Project, load_project
from guardlint.ratchet.metrics.settings import COVERAGE, DUPLICATED, REPORTED
from guardlint.system.files import Revision, WorkTree
from guardlint.system.git import commit_or_nothing
from guardlint.system.workers import Failure, in_one_worker
from guardlint.verdict import judge

_WRAPPING_BYTES = 400
_LONGEST_NAMES = 200
_SECONDS_IN_ONE_WORKER = 2
# A report is older than the edit, and a search for copies reads the whole project.
_LEFT_FOR_STOP = (REPORTED, COVERAGE, DUPLICATED)


def after_edit(event: Event) -> Answer:
    room = event.dialect.most_bytes - _WRAPPING_BYTES
    by_root: dict[Path, list[Path]] = {}
    try:
        for file in filter(os.path.isfile, event.files):
            roots = (root_of(file, folder) for folder in event.folders)
            if root := next(filter(None, roots), None):
                by_root.setdefault(root, []).append(file)
        home = event.folders[0]
        parts = [part for root, files in by_root.items() for part in _news(root, files, home)]
    except GuardlintError as error:
        cause = text_part(lines(str(error)), "guardlint check")
        message = fitted(["guardlint could not check this edit.", cause], room // 2)
        return Answer(message, message)
    return Answer(fitted(parts, room))


def _news(root: Path, files: Sequence[Path], home: Path) -> list[str | Part]:
    project = load_project(root, WorkTree(root))
    if "metrics" in project.settings.table.data:
        project = project.with_disabled(_LEFT_FOR_STOP)
    names = sorted({project.name_of(file) for file in files})
    # One worker loads the grammar for both the edit and the last commit. If it fails, a worker for
    # each file tells which one is the cause.
    seconds = min(_SECONDS_IN_ONE_WORKER, project.settings.seconds)
    result = in_one_worker(lambda: _checked(project, names), seconds)
    new, problems = _checked(project, names) if isinstance(result, Failure) else result
    found = [seen_from(home, root, finding) for finding in new]
    named = names if len(" ".join(names)) < _LONGEST_NAMES else []
    command = command_from(home, root, "check", "--format", "agent", *named)
    parts: list[str | Part] = []
    if found:
        from guardlint.project.hook_log import record

        record(root, "edit", new)
        heading = f"guardlint has {counted(len(found), 'new finding')} after this edit."
        parts += [heading, findings_part(found, command)]
    if problems:
        causes = "\n".join(f"{one_line(each.path)}: {each.message}" for each in problems)
        parts.append(text_part(f"guardlint could not check everything:\n{lines(causes)}", command))
    return parts


def _checked(project: Project, names: Sequence[str]) -> tuple[Sequence[Finding], Sequence[Problem]]:
    """Return the files' problems, and the findings that they did not have in the last commit.

    A check against a base would compare the whole project, which is too slow after every edit.
    """
    report = _with_dependents(project, names, judge(project, names))
    if not (report.findings and (head := commit_or_nothing(project.root, "HEAD"))):
        return report.findings, report.problems
    from guardlint.ratchet.change.edit import new_findings
    from guardlint.ratchet.pairing import lessons_to_compare

    select = lessons_to_compare(project, report.findings)

    def check(state: Project, paths: Sequence[str]) -> Sequence[Finding]:
        return judge(state, paths, select=select).findings

    return new_findings(project, report, head, check), report.problems


def _with_dependents(project: Project, names: Sequence[str], report: Report) -> Report:
    """Add what rules on several files find in the files whose verdict this edit bears on."""
    checker = project.checker()
    legible = set(names) - {problem.path for problem in report.problems}
    # A lookup may miss what the edit has removed, of which the report shows nothing.
    matters = report.has_joined or any(_looks_into(guard.rule, legible) for guard in checker.guards)
    if not (matters and (head := commit_or_nothing(project.root, "HEAD"))):
        return report
    from guardlint.scan.elsewhere import dependents

    then = project.with_files(Revision(project.root, head))
    others = sorted(dependents(project, then, checker, legible) - set(names))
    if not others:
        return report
    joining = {guard.lesson for guard in checker.guards if guard.rule.joins}
    more = judge(project, others)
    needed = (each for each in more.problems if each.affects and each not in report.problems)
    return report._replace(
        findings=(*report.findings, *(each for each in more.findings if each.lesson in joining)),
        problems=(*report.problems, *needed),
    )


def _looks_into(rule: Rule, names: Collection[str]) -> bool:
    """Say whether the `paths` of a rule's lookups let in one of these files."""
    if not rule.has_lookups:
        return False
    conditions = (c for each in rule.queries.values() for query in each for c in query.conditions)
    globs = (lookup.scope.paths for condition in conditions for lookup in condition.lookups)
    return any(not paths or in_globs(paths, name) for paths in globs for name in names)
