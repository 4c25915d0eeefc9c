"""Record, lower or add to the baseline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from guardlint.model import Finding, GuardlintError, Problem
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.baseline.file import Baseline, Entry, entry_for, read_baseline, render
from guardlint.ratchet.baseline.survey import survey
from guardlint.ratchet.environment import refuse_thresholds
from guardlint.ratchet.metrics.record import record
from guardlint.ratchet.metrics.settings import read_metrics
from guardlint.ratchet.run import Run
from guardlint.scan.scan import Progress
from guardlint.syntax.source import BOM
from guardlint.system.writes import alone_in, write_file
from guardlint.tuples import NamedTuple


class Update(NamedTuple):
    """What a run did to the baseline, in entries."""

    entries: int
    added: int = 0
    removed: int = 0
    # Metrics' entries that have another value.
    changed: int = 0
    # The number of findings that the baseline does not hold, by lesson.
    outside: Mapping[str, int] = {}
    problems: Sequence[Problem] = ()
    written: bool = False


def update(
    project: Project,
    accepted: Sequence[str] = (),
    jobs: int = 0,
    progress: Progress | None = None,
    *,
    only_lower: bool = False,
) -> Update:
    """Lower the baseline, and take in the `accepted` lessons' findings. A first run with none takes all."""
    refuse_thresholds()
    # Two runs at once would each write what they read, and one's work would be lost.
    with alone_in(project.root):
        return _update(project, accepted, jobs, progress, only_lower)


def _update(
    project: Project,
    accepted: Sequence[str],
    jobs: int,
    progress: Progress | None,
    only_lower: bool,
) -> Update:
    old = read_baseline(project.files, conflicted=True)
    everything = old is None and not accepted
    old = old or Baseline()
    run = Run(project, project.checker(), (), jobs, progress)
    wanted = _in_force(run, accepted)
    report = run.scan()
    if any(not problem.path for problem in report.problems):
        return Update(len(old.entries), problems=report.problems)
    held, fresh, _, unseen = survey(run, report, old.entries)
    taken = [finding for finding in fresh if everything or finding.lesson in wanted]
    entries = _recorded(old.entries, [*(finding for _, finding in held), *taken])
    # A lesson that is off may come back, and one that is deleted will not.
    entries += [entry for entry in unseen if entry.lesson in project.ids]
    metrics = record(run, old, wanted, first_recordings=not (accepted or only_lower))
    entries += metrics.entries
    added = len(taken) + len(metrics.added)
    outside = [] if everything else [each.lesson for each in fresh if each.lesson not in wanted]
    return Update(
        len(entries),
        added,
        removed=max(len(old.entries) + added - len(entries), 0),
        changed=len(metrics.changed),
        outside=dict(sorted(Counter(outside + metrics.outside).items())),
        problems=list({each.path: each for each in (*metrics.problems, *report.problems)}.values()),
        written=_write(project, Baseline(tuple(entries), frozenset(metrics.metrics))),
    )


def _in_force(run: Run, names: Iterable[str]) -> set[str]:
    keys = {metric.key: metric.lesson for metric in read_metrics(run.project.settings)}
    ids = {run.project.lesson(keys.get(name, name)).id for name in names}
    for name in sorted(ids - {guard.lesson for guard in run.checker.guards}):
        cause = f"`{name}` is off or has no rule, so it has no findings to accept."
        raise GuardlintError(f"{cause} Add it to `enable` in the settings.")
    return ids


def _recorded(old: Iterable[Entry], findings: Iterable[Finding]) -> list[Entry]:
    """Return the findings' entries. A line that is still true stays as it is."""
    before: dict[tuple[str, ...], list[Entry]] = {}
    for entry in old:
        before.setdefault(entry.key, []).append(entry)
    now: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        now.setdefault((finding.path, finding.lesson, finding.identity), []).append(finding)
    entries = []
    for key, alike in now.items():
        known = before.get(key, [])
        if len(known) == len(alike):
            entries += known
        elif len(known) > 1 or len(alike) > 1:
            # Two branches that each fix another of these must not write the same file.
            entries += [entry_for(each)._replace(mark=str(each.line)) for each in alike]
        else:
            entries.append(entry_for(alike[0]))
    return entries


def _write(project: Project, baseline: Baseline) -> bool:
    files = project.files
    old = files.read(BASELINE_FILE) if files.is_file(BASELINE_FILE) else b""
    data = render(baseline).encode()
    if old.partition(b"\n")[0].endswith(b"\r"):
        data = data.replace(b"\n", b"\r\n")
    if old.startswith(BOM):
        data = BOM + data
    if data != old:
        write_file(project.root / BASELINE_FILE, data)
    return data != old
