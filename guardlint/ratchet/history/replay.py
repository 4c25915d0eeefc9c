"""Run a lesson on history, from git's objects: on the commit it came from, or on each since one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint.engine.checker import Checker
from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding, GuardlintError, Problem
from guardlint.project.project import Project
from guardlint.ratchet.history import steps as history
from guardlint.scan.scan import Progress
from guardlint.system.git import commit_of, commits_since, parent_of, told_by

# A commit's id, alone or in a link to it.
_COMMIT = r"(?:^|/commits?/)([0-9a-fA-F]{7,64})(?:$|[/#?])"


class Step(NamedTuple):
    """What one commit did to a lesson's findings, in the files that it changed."""

    commit: str
    title: str
    # In the parent and no longer in the commit; in the commit and not yet in the parent; in both.
    fixed: Sequence[Finding] = ()
    introduced: Sequence[Finding] = ()
    remaining: Sequence[Finding] = ()
    problems: Sequence[Problem] = ()

    @property
    def is_cure(self) -> bool:
        return bool(self.fixed) and not self.introduced


def replay_sources(project: Project, lesson: Lesson) -> list[Step]:
    """Compare each commit that a lesson names as its source with that commit's parent."""
    checker = _checker(project, lesson)
    refs = list(_refs(lesson))
    if not refs:
        raise GuardlintError(
            "the lesson names no commit as its `source`. "
            "Add `source: COMMIT` to its front matter, or use `--since REF`.",
            lesson.path,
            1,
        )
    commits = []
    for ref in refs:
        commit = commit_of(project.root, ref)
        if not (parent := parent_of(project.root, commit)):
            cause = f"`{ref}` is the first commit, so it fixed nothing. Correct `source`."
            raise GuardlintError(cause, lesson.path, 1)
        commits.append(history.Commit(commit, [parent]))
    return [_titled(project, step) for step in history.steps(project, checker, commits)]


def replay_since(
    project: Project, lesson: Lesson, ref: str, progress: Progress | None = None
) -> list[Step]:
    """Return a step for each commit from a ref to HEAD, oldest first."""
    checker = _checker(project, lesson)
    commits = history.with_mainline(dict(reversed(commits_since(project.root, ref).items())))
    steps = [
        _titled(project, step._replace(fixed=(), waived=(), remaining=()))
        for step in history.steps(project, checker, commits, progress)
    ]
    return steps[::-1]


def _refs(lesson: Lesson) -> Iterator[str]:
    for source in lesson.sources:
        if found := re.search(_COMMIT, source):
            yield found[1]
        elif re.fullmatch(r"[\w./~^-]+", source):
            yield source


def _checker(project: Project, lesson: Lesson) -> Checker:
    if not lesson.rules:
        raise GuardlintError("the lesson is advice, so it has no rule to replay.", lesson.path)
    return project.checker([lesson.id])


def _titled(project: Project, step: history.Step) -> Step:
    unparsed = (Problem(each.path, f"line {each.line} did not parse.") for each in step.unparsed)
    problems = dict.fromkeys(
        Problem(each.path, f"in {step.commit[:12]} or its parent, {each.message}")
        for each in (*step.problems, *unparsed)
    )
    title = told_by(project.root, step.commit)[0]
    gone = [*step.fixed, *step.waived]
    return Step(step.commit, title, gone, step.introduced, step.remaining, list(problems))
