"""Sort today's findings and entries by whether the change brought them in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from guardlint.model import Finding, Report, Silenced
from guardlint.ratchet.baseline.file import Entry, entry_for
from guardlint.ratchet.baseline.survey import survey
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.change.raising import as_new
from guardlint.ratchet.leftovers import leftovers
from guardlint.ratchet.pairing import lessons_to_compare, pair
from guardlint.tuples import NamedTuple


class BroughtIn(NamedTuple):
    # The check of the files that the change can have affected.
    report: Report
    # Those of its findings that are new, each with its severity in new code, and that are frozen.
    fresh: list[Finding]
    frozen: list[Finding]
    silenced: list[Silenced]
    stale: list[Entry]
    # Entries that neither the base's baseline nor its code accounts for.
    grown: list[Entry]


def brought_in(
    change: Difference, entries: Sequence[Entry] = (), old_entries: Sequence[Entry] = ()
) -> BroughtIn:
    """Compare today's findings and baseline with the base's."""
    edited = {
        each.path for each in (*_beyond(entries, old_entries), *_beyond(old_entries, entries))
    }
    skipped = change.unaffected - edited
    entries, old_entries = (
        [entry for entry in side if entry.amount is None and entry.path not in skipped]
        for side in (entries, old_entries)
    )
    report = _report_now(change, skipped)
    if entries or old_entries:
        then = change.then.scan_files(change.jobs_then.keys() - skipped)
    else:
        then = _report_then(
            change, [*report.findings, *(s.finding for s in report.silenced)], skipped
        )
    found = survey(change.now, report, entries)
    # Entries that were already stale at the base.
    spare = pair(old_entries, then.findings, change.then.project).stale

    # What the baseline holds is paired first, so that a copy cannot hide behind its original.
    frozen = [finding for _, finding in found.held]
    with_frozen = change.pair(then.findings, frozen)
    fresh = change.pair(with_frozen.stale, found.fresh).fresh
    holders = {id(finding): entry for entry, finding in found.held}
    unaccounted = pair(spare, with_frozen.fresh, change.now.project).fresh
    grown = [holders[id(finding)] for finding in unaccounted]
    known = [*old_entries, *_beyond(map(entry_for, then.findings), old_entries)]
    grown += _beyond([*found.stale, *found.unseen], _beyond(known, holders.values()))
    return BroughtIn(
        report,
        as_new(fresh, change.earlier),
        frozen,
        _newly_silenced(change, then.silenced, report.silenced),
        _beyond(found.stale, spare),
        grown,
    )


def with_new_code(change: Difference, report: Report) -> Report:
    """Return a whole check's report, with what the change brought in at its severity in new code."""
    skipped = change.unaffected
    now = [each for each in (*report.baselined, *report.findings) if each.path not in skipped]
    then = _report_then(change, now, skipped)
    fresh = change.pair(then.findings, now).fresh
    raised = dict(zip(map(id, fresh), as_new(fresh, change.earlier), strict=True))
    findings = (raised.get(id(each)) or each._replace(new_code=None) for each in report.findings)
    return report._replace(findings=tuple(findings))


def _report_now(change: Difference, skipped: set[str]) -> Report:
    if not change.jobs_now:
        return change.now.scan()  # which says that there is nothing to check
    report = change.now.scan_files(change.jobs_now.keys() - skipped)
    problems = dict.fromkeys((*change.problems, *report.problems))
    return report._replace(problems=tuple(problems))


def _report_then(change: Difference, now: Sequence[Finding], skipped: set[str]) -> Report:
    """Check the base's files, as far as what they held can pair with these findings."""
    if not now:
        return Report(0, ())
    run = change.then
    if select := lessons_to_compare(run.project, now):
        run = run._replace(checker=run.project.checker(select))
    return run.scan_files(change.jobs_then.keys() - skipped)


def _newly_silenced(
    change: Difference, before: Sequence[Silenced], after: Sequence[Silenced]
) -> list[Silenced]:
    paired = change.pair([each.finding for each in before], [each.finding for each in after])
    fresh = set(map(id, paired.fresh))
    return [each for each in after if id(each.finding) in fresh]


def _beyond(entries: Iterable[Entry], others: Iterable[Entry]) -> list[Entry]:
    return leftovers(entries, others, lambda entry: entry.key)
