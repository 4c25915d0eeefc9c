"""Sum up the baseline: by lesson, by folder, and over git's history."""

from __future__ import annotations

from collections import Counter
from posixpath import dirname

from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.baseline.file import parse, read_baseline
from guardlint.system.git import dated_writers, read_objects
from guardlint.tuples import NamedTuple

_MOST_COMMITS = 12


class Recording(NamedTuple):
    commit: str
    date: str
    entries: int


class Debt(NamedTuple):
    entries: int
    # Entries by name, the most first.
    lessons: dict[str, int]
    folders: dict[str, int]
    # The sum of each metric's recorded values.
    metrics: dict[str, float]
    # The latest commits that changed the baseline, the oldest first.
    trend: list[Recording]


def debt(project: Project) -> Debt:
    baseline = read_baseline(project.files)
    if baseline is None:
        raise GuardlintError("there is no baseline. Run `guardlint baseline` to record one.")
    entries = baseline.entries
    owners = {alias: lesson.id for lesson in project.lessons for alias in lesson.aliases}
    metrics: dict[str, float] = {}
    for entry in entries:
        if entry.amount is not None:
            metrics[entry.lesson] = metrics.get(entry.lesson, 0) + entry.amount
    return Debt(
        len(entries),
        _ranked(Counter(owners.get(entry.lesson, entry.lesson) for entry in entries)),
        _ranked(Counter(dirname(entry.path) or "." for entry in entries)),
        dict(sorted(metrics.items())),
        _trend(project),
    )


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _trend(project: Project) -> list[Recording]:
    commits = dated_writers(project.root, BASELINE_FILE, _MOST_COMMITS)
    if not commits:
        return []
    contents = read_objects(project.root, [f"{commit}:./{BASELINE_FILE}" for commit, _ in commits])
    points = []
    for (commit, date), data in zip(commits, contents, strict=True):
        if data is None:
            continue  # that commit deleted it
        try:
            entries = parse(data.decode("utf-8-sig", "replace")).entries
        except GuardlintError:
            continue  # that commit damaged it
        points.append(Recording(commit, date, len(entries)))
    return points
