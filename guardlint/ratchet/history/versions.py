"""Check each version of a file once, however many commits hold it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from guardlint.engine.checker import Checker, Outcome
from guardlint.project.project import Project
from guardlint.ratchet.history.states import Contents, State
from guardlint.scan.discovery import language_of
from guardlint.scan.scan import Job, Progress, outcomes_of, package_depth, plan
from guardlint.syntax.language import suffix_of

Version = tuple[State, str]
# All that a file's outcome depends on: its name, its blob, its guards and its package.
_Key = tuple[str, str, tuple[int, ...], int]

# These two bound the memory: the files that are read at once, and the files and findings kept.
_MOST_READ = 500
_MOST_KEPT = 30_000


def share_of(progress: Progress | None, start: int, size: int, whole: int) -> Progress | None:
    """Return what shows the progress of one stretch of some work as that of the whole."""
    return progress and (lambda done, total: progress(start * total + size * done, whole * total))


class Versions:
    def __init__(self, project: Project, checker: Checker, contents: Contents) -> None:
        self._project = project.without_cache()
        self._checker = checker
        self._contents = contents
        # The last used comes last.
        self._known: dict[_Key, Outcome] = {}
        # Most files have the same guards, and their keys share one tuple.
        self._numbers: dict[tuple[int, ...], tuple[int, ...]] = {}

    def outcomes(
        self, versions: Iterable[Version], progress: Progress | None
    ) -> dict[Version, Outcome]:
        """Return the outcome of each of these that a rule applies to."""
        self._forget_oldest()
        wanted = sorted(set(versions), key=lambda each: (each[0].commit, each[1]))
        found: dict[Version, Outcome] = {}
        for start in range(0, len(wanted), _MOST_READ):
            some = wanted[start : start + _MOST_READ]
            found |= self._checked(some, share_of(progress, start, len(some), len(wanted)))
        return found

    def _checked(
        self, versions: Sequence[Version], progress: Progress | None
    ) -> dict[Version, Outcome]:
        project = self._project
        self._contents.by_id.clear()
        self._contents.load(
            (state, name)
            for state, name in versions
            if not suffix_of(name) or language_of(project, name)
        )
        keys: dict[Version, _Key] = {}
        todo: dict[_Key, Job] = {}
        for state, group in groupby(versions, key=lambda each: each[0]):
            # What is wrong with a past commit's manifests only lets more rules apply.
            work, _ = plan(project.with_files(state), self._checker, [name for _, name in group])
            for job in work:
                numbers = self._numbers.setdefault(job.numbers, job.numbers)
                key = job.name, state.blobs[job.name], numbers, package_depth(state, job)
                keys[state, job.name] = key
                if key in self._known:
                    self._known[key] = self._known.pop(key)
                else:
                    todo[key] = job._replace(files=state)
        key_of = {(job.files, job.name): key for key, job in todo.items()}
        for job, outcome in outcomes_of(project, self._checker, list(todo.values()), 0, progress):
            self._known[key_of[job.files, job.name]] = outcome
        return {version: self._known[key] for version, key in keys.items()}

    def _forget_oldest(self) -> None:
        room = _MOST_KEPT
        for key, outcome in reversed(list(self._known.items())):
            room -= 1 + len(outcome.findings) + len(outcome.silenced) + len(outcome.candidates)
            if room < 0:
                del self._known[key]
