"""Work out the metrics' entries for a new baseline."""

from __future__ import annotations

from collections.abc import Collection

from guardlint.model import Problem
from guardlint.ratchet.baseline.file import Baseline, Entry
from guardlint.ratchet.metrics.settings import read_metrics
from guardlint.ratchet.metrics.standing import Standing, entries_of, standings
from guardlint.ratchet.run import Run
from guardlint.tuples import NamedTuple


class Recorded(NamedTuple):
    entries: list[Entry]
    metrics: set[str]
    # The lesson of each measure that was taken in, given another value, or left outside.
    added: list[str]
    changed: list[str]
    outside: list[str]
    problems: list[Problem]


def record(
    run: Run, old: Baseline, accepted: Collection[str], *, first_recordings: bool
) -> Recorded:
    """A metric's first recording takes in what is there, as the baseline's first run does."""
    metrics = read_metrics(run.project.settings)
    result = Recorded([], {each.key for each in metrics} & old.metrics, [], [], [], [])
    found = {standing.metric.key: standing for standing in standings(run, old)}
    for metric in metrics:
        if (standing := found.get(metric.key)) is None:
            result.entries.extend(entries_of(old, metric))  # it is off
            continue
        takes_in = metric.lesson in accepted or (first_recordings and metric.key not in old.metrics)
        if takes_in and standing.complete:
            result.metrics.add(metric.key)
        _add_measures(result, standing, takes_in)
    return result


def _add_measures(result: Recorded, standing: Standing, takes_in: bool) -> None:
    """A measure that got worse keeps its old entry, or has none, unless it is taken in."""
    metric = standing.metric
    result.entries.extend(standing.unseen)
    result.problems.extend(standing.problems)
    for (path, identity, amount, _, _, mark), entry in standing.measures:
        worse = standing.is_worse(amount, entry.amount if entry else None)
        if worse and not takes_in:
            result.outside.append(metric.lesson)
        elif entry is None or entry.amount != amount:
            (result.changed if entry else result.added).append(metric.lesson)
            entry = Entry(path, metric.key, identity, amount, mark)
        if entry:
            result.entries.append(entry._replace(path=path, identity=identity))
