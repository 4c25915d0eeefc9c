"""Run a lesson on history, from git's objects: on the commit it came from, or on each since one."""

from __future__ import annotations

import gc
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint.engine.checker import UNPARSED
from guardlint.learn.read.incident import described
from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding, GuardlintError, Problem, Report, in_order
from guardlint.project.project import Project
from guardlint.ratchet.change.on_change import changes_since
from guardlint.ratchet.pairing import pair
from guardlint.ratchet.pairing.lines import Earlier
from guardlint.ratchet.survey import Run
from guardlint.scan.discovery import is_excluded
from guardlint.scan.elsewhere import dependents
from guardlint.scan.scan import Progress, scan
from guardlint.system.files import Revision
from guardlint.system.git import Edited, commit_of, commits_since, edited_files, parent_of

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
    history = _History(project, lesson)
    refs = list(_refs(lesson))
    if not refs:
        raise GuardlintError(
            "the lesson names no commit as its `source`. "
            "Add `source: COMMIT` to its front matter, or use `--since REF`.",
            lesson.path,
            1,
        )
    steps = []
    for ref in refs:
        commit = commit_of(project.root, ref)
        if not (parent := parent_of(project.root, commit)):
            cause = f"`{ref}` is the first commit, so it fixed nothing. Correct `source`."
            raise GuardlintError(cause, lesson.path, 1)
        steps.append(history.step(commit, [parent]))
    return steps


def replay_since(
    project: Project, lesson: Lesson, ref: str, progress: Progress | None = None
) -> list[Step]:
    """Return a step for each commit from a ref to HEAD, oldest first."""
    history, commits = _History(project, lesson), commits_since(project.root, ref)
    steps = []
    for done, (commit, parents) in enumerate(commits.items(), 1):
        steps.append(history.step(commit, parents)._replace(fixed=(), remaining=()))
        # A command seldom collects, and the files of each commit are held by cycles.
        gc.collect(1)
        if progress:
            progress(done, len(commits))
    return steps


def _refs(lesson: Lesson) -> Iterator[str]:
    for source in lesson.sources:
        if found := re.search(_COMMIT, source):
            yield found[1]
        elif re.fullmatch(r"[\w./~^-]+", source):
            yield source


class _History:
    """Today's lesson, on the files of other commits."""

    def __init__(self, project: Project, lesson: Lesson) -> None:
        if not lesson.rules:
            raise GuardlintError("the lesson is advice, so it has no rule to replay.", lesson.path)
        self.project = project.without_cache()
        self.id = lesson.id
        self.checker = self.project.checker([lesson.id])

    def step(self, commit: str, parents: Sequence[str]) -> Step:
        """Compare a commit with its parents. A merge brings in only what none of them had."""
        first, *others = (self._against(commit, parent) for parent in parents or [""])
        introduced = [f for f in first.introduced if all(f in other.introduced for other in others)]
        return first._replace(introduced=introduced)

    def _against(self, commit: str, parent: str) -> Step:
        root = self.project.root
        if parent:
            edited = edited_files(root, parent, commit)
        else:
            edited = [Edited("", name) for name in Revision(root, commit).names]
        now = self.project.with_files(Revision(root, commit))
        changes = Report(0, ())
        if parent and any(guard.rule.on_change for guard in self.checker.guards):
            changes = changes_since(Run(now, self.checker), Revision(root, parent))
        if parent:
            edited += self._tied(now, Revision(root, parent), edited)
        before, problems = self._findings(parent, [each.old for each in edited])
        after, more = self._findings(commit, [each.new for each in edited])
        earlier = Earlier(Revision(root, parent), {old: new for old, new in edited if old and new})
        held, introduced, fixed = pair(before, after, now, earlier=earlier)
        remaining = in_order(finding for _, finding in held)
        title = described(self.project, commit).title
        return Step(
            commit,
            title,
            fixed,
            [*introduced, *changes.findings],
            remaining,
            [*problems, *more, *changes.problems],
        )

    def _tied(self, now: Project, parent: Revision, edited: Sequence[Edited]) -> list[Edited]:
        """Return the untouched files whose verdict a rule on several files ties to the edited ones."""
        if not any(guard.rule.joins for guard in self.checker.guards):
            return []
        names = {name for each in edited for name in each if name}
        tied = dependents(now, now.with_files(parent), self.checker, names)
        return [Edited(name, name) for name in sorted(tied - names)]

    def _findings(self, commit: str, names: Sequence[str]) -> tuple[list[Finding], list[Problem]]:
        files = Revision(self.project.root, commit)
        names = [n for n in names if n and files.is_file(n) and not is_excluded(self.project, n)]
        if not names:
            return [], []
        report = scan(self.project.with_files(files), names, checker=self.checker)
        problems = [each for each in report.problems if each.path or each.affects]
        unread = [f for f in report.findings if f.lesson == UNPARSED]
        problems += (Problem(f.path, f"line {f.line} did not parse.") for f in unread)
        found = [finding for finding in report.findings if finding.lesson == self.id]
        return found, [Problem(p.path, f"in {commit[:12]}, {p.message}") for p in problems]
