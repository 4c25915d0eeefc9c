"""Sort the metrics' measures and entries by whether the change brought them in."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.engine.identity import WHOLE_FILE
from guardlint.project.project import Project
from guardlint.ratchet.baseline.file import Baseline, Entry
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.metrics.measure import Measure, measure
from guardlint.ratchet.metrics.settings import COVERAGE
from guardlint.ratchet.metrics.standing import Standing, entries_of, matched, standings
from guardlint.ratchet.run import Run


def metrics_brought_in(
    now: Run, change: Difference, base: Project, baseline: Baseline, old: Baseline
) -> tuple[list[Standing], list[Entry]]:
    """Return the standings without what the base's code already had, and the entries that grew."""
    configured = base.settings.table.table("metrics").data
    then = change.then
    found, grown = [], []
    for standing in standings(now, baseline):
        metric = standing.metric
        recorded = entries_of(old, metric)
        if metric.lesson == COVERAGE:
            floor = max((entry.amount or 0 for entry in entries_of(baseline, metric)), default=0)
            grown += [entry for entry in recorded if floor < (entry.amount or 0)]
        elif metric.reports:
            # No tool runs on the base, so only its baseline tells what it had.
            grown += _grown(change, standing, [recorded]) if metric.key in configured else []
        elif standing.measures or standing.stale or standing.unseen:
            before = measure(then, metric, standing.guard).found
            had = [Entry(each.path, metric.key, each.identity, each.amount) for each in before]
            grown += _grown(change, standing, [recorded, had])
            standing = _without_old(
                change, standing, had, matched(before, recorded, then.project)[1]
            )
        problems = [each for each in standing.problems if each.path not in change.same]
        found.append(standing._replace(problems=problems))
    return found, grown


def _grown(
    change: Difference, standing: Standing, allowances: Sequence[Sequence[Entry]]
) -> list[Entry]:
    """Return the entries that are larger than any allowance for the same thing."""
    placed = [(each.path, each.identity, entry) for each, entry in standing.measures if entry]
    placed += [(entry.path, entry.identity, entry) for entry in (*standing.stale, *standing.unseen)]
    claims = [
        Measure(change.renamed.get(path, path), identity, entry.amount or 0, number, "")
        for number, (path, identity, entry) in enumerate(placed)
    ]
    allowed = {
        claim.line
        for entries in allowances
        for claim, entry in _since_base(change, claims, entries)
        if entry and not standing.is_worse(claim.amount, entry.amount)
    }
    return [entry for number, (_, _, entry) in enumerate(placed) if number not in allowed]


def _since_base(
    change: Difference, measures: Sequence[Measure], entries: Sequence[Entry]
) -> list[tuple[Measure, Entry | None]]:
    """Pair measures with the base's entries. A file's entry follows a rename, and nothing else."""
    entries = [each._replace(path=change.renamed.get(each.path, each.path)) for each in entries]
    fixed = {entry.path for entry in entries if entry.identity == WHOLE_FILE}
    return matched(measures, entries, change.now.project, fixed)[0]


def _without_old(
    change: Difference, standing: Standing, had: list[Entry], spare: list[Entry]
) -> Standing:
    """Leave out the failures and stale entries that the base already had."""
    before = dict(_since_base(change, [each for each, _ in standing.measures], had))

    def is_old(each: Measure, entry: Entry | None) -> bool:
        was = before[each]
        failing = standing.is_worse(each.amount, entry.amount if entry else None)
        return failing and not standing.is_worse(each.amount, was.amount if was else None)

    was_stale = {(entry.key, entry.amount) for entry in spare}
    return standing._replace(
        measures=[each for each in standing.measures if not is_old(*each)],
        stale=[entry for entry in standing.stale if (entry.key, entry.amount) not in was_stale],
    )
