"""Set each metric's measures against its entries in the baseline."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from guardlint.engine.identity import WHOLE_FILE
from guardlint.engine.rule import Guard
from guardlint.model import Finding, GuardlintError, Problem
from guardlint.project.project import Project
from guardlint.ratchet.baseline.file import Baseline, Entry
from guardlint.ratchet.baseline.survey import left_out
from guardlint.ratchet.metrics.measure import ANONYMOUS, PROJECT, Measure, Measured, measure
from guardlint.ratchet.metrics.settings import COVERAGE, METRIC_LESSONS, Metric, read_metrics
from guardlint.ratchet.pairing import pair
from guardlint.ratchet.pairing.owners import owner_of, spells
from guardlint.ratchet.run import Run
from guardlint.system.files import Revision
from guardlint.system.git import last_with, top_level
from guardlint.tuples import NamedTuple


class Standing(NamedTuple):
    """One metric's measures, paired with its entries in the baseline."""

    metric: Metric
    guard: Guard
    # Each measure, with the entry that stands for it.
    measures: list[tuple[Measure, Entry | None]]
    stale: list[Entry]
    # Entries whose file or report could not be read.
    unseen: list[Entry]
    problems: list[Problem]
    complete: bool

    def is_worse(self, amount: float, than: float | None) -> bool:
        if than is None:
            return True
        return amount < than if self.metric.lesson == COVERAGE else amount > than


def standings(run: Run, baseline: Baseline) -> Iterator[Standing]:
    """Yield the standing of each metric that is configured, on, and not left out by `--select`."""
    metrics, selected = read_metrics(run.project.settings), run.checker.selected
    for name in sorted(METRIC_LESSONS.intersection(selected) - {each.lesson for each in metrics}):
        raise GuardlintError(
            f"`{name}` is a metric, and `[metrics]` does not set it up. Add it there."
        )
    guards = {guard.lesson: guard for guard in run.checker.guards}
    for metric in metrics:
        if metric.lesson in guards and (not selected or metric.lesson in selected):
            yield _standing(run, metric, guards[metric.lesson], entries_of(baseline, metric))


def entries_of(baseline: Baseline, metric: Metric) -> list[Entry]:
    return [e for e in baseline.entries if e.amount is not None and e.lesson == metric.key]


def matched(
    measures: Sequence[Measure],
    entries: Sequence[Entry],
    project: Project,
    unsure: Collection[str] = (),
) -> tuple[list[tuple[Measure, Entry | None]], list[Entry]]:
    """Return each measure with its entry, and the entries left over. The largest pair off first."""
    ordered = sorted(measures, key=lambda each: (-each.amount, each.path, each.line))
    name = entries[0].lesson if entries else ""
    findings = [
        Finding(name, "error", each.path, number, 1, number, 1, "", "", identity=each.identity)
        for number, each in enumerate(ordered)
    ]
    result = pair(
        sorted(entries, key=lambda entry: -(entry.amount or 0)), findings, project, unsure=unsure
    )
    holders = {finding.line: entry for entry, finding in result.held}
    return [(each, holders.get(number)) for number, each in enumerate(ordered)], result.stale


def within(run: Run, standing: Standing) -> Standing:
    """Leave out what concerns other files than the run's."""

    def covers(path: str) -> bool:
        return run.covers(path) or (path == PROJECT and standing.metric.lesson == COVERAGE)

    return standing._replace(
        measures=[each for each in standing.measures if covers(each[0].path)],
        stale=[entry for entry in standing.stale if covers(entry.path)],
        problems=[each for each in standing.problems if covers(each.path) or not standing.complete],
    )


def _after_renames(
    project: Project, entries: list[Entry], measures: Sequence[Measure], unsure: Collection[str]
) -> tuple[list[Entry], set[str]]:
    """Move the entry of a file that is gone to the file with its code, where git still has that.

    Also return the paths of the entries that can then pass to no other file.
    """
    recorded = {entry.path for entry in entries if entry.identity == WHOLE_FILE} - {PROJECT}
    gone = sorted(p for p in recorded if p not in unsure and not project.files.is_file(p))
    takers = sorted({each.path for each in measures} - recorded)
    if not (gone and takers and top_level(project.root)):
        return entries, set()
    from guardlint.ratchet.change.difference import renames

    by_commit: dict[str, list[str]] = {}
    for path in gone:
        if commit := last_with(project.root, path):
            by_commit.setdefault(commit, []).append(path)
    renamed: dict[str, str] = {}
    for commit, paths in by_commit.items():
        free = sorted(set(takers).difference(renamed.values()))
        renamed |= renames(paths, Revision(project.root, commit), free, project.files)
    moved = [entry._replace(path=renamed.get(entry.path, entry.path)) for entry in entries]
    return moved, {path for paths in by_commit.values() for path in paths}


def _standing(run: Run, metric: Metric, guard: Guard, entries: list[Entry]) -> Standing:
    def against(entries: list[Entry], measures: Measured) -> Standing:
        unsure = {problem.path for problem in measures.problems} | left_out(run, entries)
        entries, settled = _after_renames(run.project, entries, measures.found, unsure)
        pairs, left = matched(measures.found, entries, run.project, unsure | settled)

        def is_hidden(entry: Entry) -> bool:
            intact, name = measures.damaged.get(entry.path), owner_of(entry.identity)
            touched = intact is not None and name and name not in intact
            return bool(touched) and (
                name == ANONYMOUS or spells(run.project.files, entry.path, name)
            )

        # A function that a syntax error cuts short has not shrunk.
        pairs = [
            (each._replace(amount=max(each.amount, entry.amount or 0)), entry)
            if entry and is_hidden(entry)
            else (each, entry)
            for each, entry in pairs
        ]
        unseen = [e for e in left if e.path in unsure or not measures.complete or is_hidden(e)]
        stale = [entry for entry in left if entry not in unseen] if measures.complete else []
        return Standing(metric, guard, pairs, stale, unseen, measures.problems, measures.complete)

    own = [entry for entry in entries if run.covers(entry.path) or metric.lesson == COVERAGE]
    found = against(own, measure(run, metric, guard))
    in_place = all(
        entry and (entry.path, entry.identity) == (each.path, each.identity)
        for each, entry in found.measures
    )
    if run.is_whole or not entries or (in_place and not found.stale):
        return found
    # Something may have moved, and only the whole project can tell.
    return within(
        run, against(entries, measure(run._replace(paths=(".", *run.paths)), metric, guard))
    )
