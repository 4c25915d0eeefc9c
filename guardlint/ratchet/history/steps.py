"""Compare commits with their parents, in the files that they changed."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from guardlint.engine.checker import UNPARSED, Checker, Outcome
from guardlint.engine.scope import applies
from guardlint.model import Finding, Problem, Report, in_order
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.change.on_change import changes_since
from guardlint.ratchet.history.merges import own_doing
from guardlint.ratchet.history.states import Contents, State
from guardlint.ratchet.history.ties import tied_files
from guardlint.ratchet.history.versions import Version, Versions, share_of
from guardlint.ratchet.pairing import pair
from guardlint.ratchet.pairing.lines import Earlier
from guardlint.ratchet.run import Run
from guardlint.scan.elsewhere import decided
from guardlint.scan.scan import Progress
from guardlint.system.git import Edited, EditedBlob, common_ancestor, differences

# Workers are started once for so many commits, whose findings are all held at once.
_COMMITS_AT_ONCE = 40


class Commit(NamedTuple):
    id: str
    parents: Sequence[str]
    is_mainline: bool = True


class Step(NamedTuple):
    """What one commit did to the unsuppressed findings."""

    commit: str
    # What it brought in and took out. A merge has only what no commit of its branches has.
    introduced: Sequence[Finding]
    fixed: Sequence[Finding]
    # Not fixed, but answered by a comment.
    waived: Sequence[Finding]
    # The rest are against the first parent. Findings that stay, in the files that differ.
    remaining: Sequence[Finding]
    # How many more findings each lesson has.
    growth: Mapping[str, int]
    differences: Sequence[EditedBlob]
    problems: Sequence[Problem]
    # Where code that a rule must see did not parse.
    unparsed: Sequence[Finding]


class _TwoStates(NamedTuple):
    then: State
    now: State
    differences: Sequence[EditedBlob]
    # The files whose findings may differ.
    files: Sequence[Edited]

    def versions(self) -> Iterator[Version]:
        yield from ((self.then, old) for old, _ in self.files if old)
        yield from ((self.now, new) for _, new in self.files if new)


class _Parent(NamedTuple):
    to_commit: _TwoStates
    # For a merge: the branch's own work, in the files that the merge did not take as they were.
    from_base: _TwoStates


class _Side(NamedTuple):
    """What one state has in the compared files."""

    findings: Sequence[Finding]
    silenced: Sequence[Finding]
    problems: Sequence[Problem]
    unparsed: Sequence[Finding]


def steps(
    project: Project, checker: Checker, commits: Sequence[Commit], progress: Progress | None = None
) -> Iterator[Step]:
    """Yield each commit's step, in flat memory. It is quickest with the newest commit first."""
    history = _History(project, checker, commits)
    for start in range(0, len(commits), _COMMITS_AT_ONCE):
        batch = commits[start : start + _COMMITS_AT_ONCE]
        yield from history.steps(batch, share_of(progress, start, len(batch), len(commits)))
        # A command seldom collects by itself, and what a state's scopes asked is in cycles.
        gc.collect(1)


def with_mainline(parents: Mapping[str, Sequence[str]]) -> list[Commit]:
    """Return commits that are given with their parents, the newest first, and mark the mainline."""
    commits, next_on_line = [], next(iter(parents), "")
    for commit, own in parents.items():
        commits.append(Commit(commit, own, commit == next_on_line))
        if own and commit == next_on_line:
            next_on_line = own[0]
    return commits


class _History:
    def __init__(self, project: Project, checker: Checker, commits: Sequence[Commit]) -> None:
        self.project = project
        self.checker = checker
        # guardlint's own lessons, which have no queries, say nothing about the code's mistakes.
        self.ruled = {guard.lesson for guard in checker.guards if guard.rule.queries}
        self.contents = Contents(project.root)
        self.versions = Versions(project, checker, self.contents)
        # The commits that are still to come, and the states of those that a child has given.
        self.waiting = {commit.id for commit in commits}
        self.states: dict[str, State] = {}

    def steps(self, commits: Sequence[Commit], progress: Progress | None) -> Iterator[Step]:
        bases, found = _differences(self.project.root, commits)
        compared = [self._compared(each, bases.get(each.id, ""), found) for each in commits]
        every = (one for parents in compared for parent in parents for one in parent)
        wanted = (version for one in every for version in one.versions())
        outcomes = self.versions.outcomes(wanted, progress)
        for commit, parents in zip(commits, compared, strict=True):
            made = [self._step(each.to_commit, outcomes) for each in parents]
            step = made[0]
            if len(made) > 1:
                step = _merged(made, [self._step(each.from_base, outcomes) for each in parents])
            # A branch is judged as a whole: a later commit on it may be what such a lesson asks for.
            if commit.is_mainline and commit.parents:
                changes = self._changes(parents[0].to_commit)
                step = step._replace(
                    introduced=[*step.introduced, *changes.findings],
                    problems=[*step.problems, *changes.problems],
                )
            yield step

    def _compared(
        self, commit: Commit, base: str, found: Mapping[tuple[str, str], Sequence[EditedBlob]]
    ) -> list[_Parent]:
        now = self.states.pop(commit.id, None) or State(commit.id, self.contents)
        self.waiting.discard(commit.id)
        parents: list[_Parent] = []
        for parent in commit.parents or [""]:
            differing = found[parent, commit.id]
            then = self.states.get(parent) or now.parent(parent, differing)
            if parent in self.waiting:
                self.states[parent] = then
            files = self._files(then, now, differing)
            on_branch = found[base, parent] if base else ()
            reworked = _touching([Edited(old, new) for old, new, _ in on_branch], files)
            start = then.parent(base, on_branch) if reworked else then
            if parents:
                # Elsewhere the merge only takes over what the first parent's branch did.
                files = _touching(files, [*parents[0].to_commit.files, *reworked])
            from_base = _TwoStates(start, then, on_branch, reworked)
            parents.append(_Parent(_TwoStates(then, now, differing, files), from_base))
        return parents

    def _files(self, then: State, now: State, differing: Sequence[EditedBlob]) -> list[Edited]:
        files = [Edited(old, new) for old, new, _ in differing]
        states = self.project.with_files(now), self.project.with_files(then)
        tied = tied_files(*states, self.checker, _names(files)) if then.commit else ()
        files += [Edited(name, name) for name in sorted(tied)]
        # The baseline quotes flagged code.
        return [each for each in files if BASELINE_FILE not in each]

    def _step(self, comparison: _TwoStates, outcomes: Mapping[Version, Outcome]) -> Step:
        then, now, differing, files = comparison
        before = self._side(then, [old for old, _ in files], outcomes)
        after = self._side(now, [new for _, new in files], outcomes)
        renamed = {old: new for old, new in files if old and new}
        project, earlier = self.project.with_files(now), Earlier(then, renamed)
        held, introduced, gone = pair(
            before.findings, after.findings, project, earlier=earlier, any_move=True
        )
        waived: list[Finding] = []
        if gone and after.silenced:
            answered = pair(before.silenced, after.silenced, project, earlier=earlier).fresh
            pairs, _, gone = pair(gone, answered, project, earlier=earlier, any_move=True)
            waived = [old for old, _ in pairs]
        growth = Counter(finding.lesson for finding in after.findings)
        growth.subtract(finding.lesson for finding in before.findings)
        unsure = _unsure(before, after, renamed)
        return Step(
            now.commit,
            introduced=[finding for finding in introduced if finding.path not in unsure],
            fixed=[finding for finding in gone if finding.path not in unsure],
            waived=waived,
            remaining=in_order(finding for _, finding in held),
            growth={lesson: count for lesson, count in growth.items() if count},
            differences=differing,
            problems=[*before.problems, *after.problems],
            unparsed=[*before.unparsed, *after.unparsed],
        )

    def _side(
        self, state: State, names: Sequence[str], outcomes: Mapping[Version, Outcome]
    ) -> _Side:
        found = [outcomes[state, name] for name in names if (state, name) in outcomes]
        if any(outcome.candidates for outcome in found):
            found = decided(self.project.with_files(state), self.checker, found)
        findings = in_order(finding for outcome in found for finding in outcome.findings)
        return _Side(
            [finding for finding in findings if finding.lesson in self.ruled],
            in_order(each.finding for outcome in found for each in outcome.silenced),
            [problem for outcome in found for problem in outcome.problems],
            [finding for finding in findings if finding.lesson == UNPARSED],
        )

    def _changes(self, comparison: _TwoStates) -> Report:
        """Run the lessons that have `change`."""
        guards = [guard for guard in self.checker.guards if guard.rule.on_change]
        if not guards:
            return Report(0, ())
        for state, name in comparison.versions():
            facts = self.project.with_files(state).facts()
            if any(applies(guard, name, facts) for guard in guards):
                run = Run(self.project.with_files(comparison.now), self.checker)
                return changes_since(run, comparison.then)
        return Report(0, ())


def _differences(
    root: Path, commits: Sequence[Commit]
) -> tuple[dict[str, str], dict[tuple[str, str], list[EditedBlob]]]:
    """Return each merge's base, and what differs between each two commits that are compared."""
    merges = [each for each in commits if len(each.parents) > 1]
    bases = {each.id: common_ancestor(root, *each.parents) for each in merges}
    pairs = [(parent, each.id) for each in commits for parent in each.parents or [""]]
    pairs += [(bases[x.id], parent) for x in merges if bases[x.id] for parent in x.parents]
    return bases, dict(zip(pairs, differences(root, pairs), strict=True))


def _merged(made: Sequence[Step], branches: Sequence[Step]) -> Step:
    """Return a merge's step, given those from each parent, and from the base to each parent."""
    brought, mended = [x.introduced for x in branches], [x.fixed for x in branches]
    return made[0]._replace(
        introduced=own_doing([each.introduced for each in made], mended),
        fixed=own_doing([each.fixed for each in made], brought),
        waived=own_doing([each.waived for each in made], brought),
        problems=[problem for each in (*made, *branches) for problem in each.problems],
    )


def _touching(files: Sequence[Edited], others: Sequence[Edited]) -> list[Edited]:
    names = _names(others)
    return [each for each in files if not names.isdisjoint(each)]


def _names(files: Sequence[Edited]) -> set[str]:
    return {name for each in files for name in each if name}


def _unsure(before: _Side, after: _Side, renamed: Mapping[str, str]) -> set[str]:
    """Return the files in which one state may hide a finding that the other shows."""
    problems = (*before.problems, *after.problems)
    unsure = {path for problem in problems for path in (problem.path, *problem.affects)}
    was_broken = {renamed.get(finding.path) for finding in before.unparsed}
    is_broken = {finding.path for finding in after.unparsed}
    for old, new in renamed.items():
        if (new in was_broken) != (new in is_broken) or old in unsure or new in unsure:
            unsure |= {old, new}
    return unsure
