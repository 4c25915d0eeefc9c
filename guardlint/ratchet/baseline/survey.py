"""Set a run's findings against the baseline, looking at as few other files as the verdict allows."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from guardlint.engine.checker import UNPARSED
from guardlint.model import Finding, Report, in_order
from guardlint.project.project import Project
from guardlint.ratchet.baseline.file import Baseline, Entry
from guardlint.ratchet.notices import stale_notice, with_findings
from guardlint.ratchet.pairing import Pairing, pair
from guardlint.ratchet.pairing.owners import owner_of, spells
from guardlint.ratchet.run import Run
from guardlint.scan.discovery import is_excluded, language_of
from guardlint.syntax.source import Source
from guardlint.tuples import NamedTuple

# Past these, searching files for names saves nothing over checking them.
_MOST_WORDS = 20
_MOST_BYTES = 1_000_000


class Survey(NamedTuple):
    held: list[tuple[Entry, Finding]]
    fresh: list[Finding]
    stale: list[Entry]
    # Entries whose lesson did not run, or whose file could not be checked.
    unseen: list[Entry]


def under_baseline(run: Run, baseline: Baseline) -> Report:
    """Return a run's report without what the baseline holds, and with its stale entries."""
    report = run.scan()
    held, fresh, stale, _ = survey(run, report, baseline.entries)
    severities = run.severities()
    notices = [stale_notice(run.project, entry, severities[entry.lesson]) for entry in stale]
    report = report._replace(baselined=in_order(finding for _, finding in held))
    return with_findings(run.project, report, fresh + notices)


def survey(run: Run, report: Report, entries: Sequence[Entry]) -> Survey:
    """Pair the run's findings with entries. Only those that it looked for can be stale."""
    entries = [entry for entry in entries if entry.amount is None]
    reports = [report]
    result = (_paired if run.is_whole else _paired_in_part)(run, entries, reports)
    looked_for = run.severities()
    unsure = _unsure(reports, result.fresh) | _reshaped(run, result) | left_out(run, result.stale)
    found = Survey(result.held, result.fresh, [], [])
    for entry in result.stale:
        seen = entry.lesson in looked_for and entry.path not in unsure and "" not in unsure
        (found.stale if seen else found.unseen).append(entry)
    return found


def left_out(run: Run, entries: Iterable[Entry]) -> set[str]:
    """Return the entries' files that a sparse checkout lacks. Nothing is known of those."""
    files = run.project.files
    paths = {entry.path for entry in entries}
    return {path for path in paths if not files.is_file(path) and path in files.absent}


def _paired(run: Run, entries: Sequence[Entry], reports: Sequence[Report]) -> Pairing[Entry]:
    findings = in_order(finding for report in reports for finding in report.findings)
    return pair(entries, findings, run.project, unsure=_unsure(reports) | left_out(run, entries))


def _paired_in_part(run: Run, entries: Sequence[Entry], reports: list[Report]) -> Pairing[Entry]:
    """Widen the run until it holds all that could change its verdict, and add to `reports`."""
    project = run.project
    seen = {path for path in {entry.path for entry in entries} if run.covers(path)}
    seen = {path for path in seen if not is_excluded(project, path)}

    def widened(paths: Collection[str]) -> Pairing[Entry]:
        more = {path for path in paths if path not in seen and not run.covers(path)}
        seen.update(more)
        reports.append(run.scan_files(more.intersection(project.files.names) if more else ()))
        return _paired(run, [entry for entry in entries if entry.path in seen], reports)

    result = widened(())
    # What is not where its entry says may have come from any file that has such an entry.
    doubtful = _displaced(result)
    if not doubtful:
        return result
    owners = set(map(owner_of, doubtful)) - {""}

    def may_have_left(entry: Entry) -> bool:
        owner = owner_of(entry.identity)
        return owner in owners and not spells(project.files, entry.path, owner)

    result = widened({e.path for e in entries if e.identity in doubtful or may_have_left(e)})
    # An entry that has left its place may be claimed from any file.
    if wanted := {
        each for each in _vacated(run, result) if each in doubtful or owner_of(each) in owners
    }:
        result = widened(_may_hold(project, wanted))
    return _covered_by(run, result)


def _vacated(run: Run, result: Pairing[Entry]) -> set[str]:
    """Return the identities of the entries that the run looked for, and did not find in place."""
    looked_for = run.severities()
    left = [*result.stale, *(entry for entry, _ in _moved(result))]
    return {entry.identity for entry in left if entry.lesson in looked_for}


def _covered_by(run: Run, result: Pairing[Entry]) -> Pairing[Entry]:
    """Leave out what lies in files that were only read to settle the verdict."""
    return Pairing(
        [(entry, finding) for entry, finding in result.held if run.covers(finding.path)],
        [finding for finding in result.fresh if run.covers(finding.path)],
        [entry for entry in result.stale if run.covers(entry.path)],
    )


def _displaced(result: Pairing[Entry]) -> set[str]:
    """Return the identities that are not exactly where the baseline has them."""
    found = {entry.identity for entry in result.stale} | {f.identity for f in result.fresh}
    return found.union(*((entry.identity, finding.identity) for entry, finding in _moved(result)))


def _moved(result: Pairing[Entry]) -> list[tuple[Entry, Finding]]:
    return [(e, f) for e, f in result.held if (e.path, e.identity) != (f.path, f.identity)]


def _may_hold(project: Project, identities: Collection[str]) -> list[str]:
    """Return the files that could hold one of these. A file must spell a function's name."""
    names = [name for name in project.files.names if not is_excluded(project, name)]
    words = {max(owner_of(each).split("-"), key=len).encode() for each in identities}
    if b"" in words or len(words) > _MOST_WORDS:
        return names

    def spells_one(name: str) -> bool:
        try:
            data = project.files.read(name, _MOST_BYTES)
        except OSError:
            return False
        return len(data) == _MOST_BYTES or any(word in data for word in words)

    project.files.preload(names)
    return list(filter(spells_one, names))


def _reshaped(run: Run, result: Pairing[Entry]) -> set[str]:
    """Return the files in which a syntax error may have made a frozen finding look new."""
    fresh = {(f.path, name) for f in result.fresh for name in (f.lesson, *f.aliases)}
    paths = sorted({entry.path for entry in result.stale if (entry.path, entry.lesson) in fresh})
    if not paths:
        return set()
    from guardlint.patterns.compile import is_sound
    from guardlint.system.workers import in_workers

    project = run.project

    def parses(path: str) -> bool:
        return is_sound(Source(path, project.files.read(path), language_of(project, path)))

    results = in_workers(parses, paths, run.jobs, project.settings.seconds)
    return {path for path, sound in results if sound is not True}


def _unsure(reports: Iterable[Report], fresh: Iterable[Finding] = ()) -> set[str]:
    """Return the files in which a finding could be hidden."""
    problems = (problem for report in reports for problem in report.problems)
    unchecked = {path for each in problems for path in (each.path, *each.affects)}
    return unchecked | {finding.path for finding in fresh if finding.lesson == UNPARSED}
