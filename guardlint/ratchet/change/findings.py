"""Sort today's findings and entries by whether the change brought them in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from guardlint.model import Finding, Report, Silenced
from guardlint.ratchet.baseline import Entry, entry_for
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.leftovers import leftovers
from guardlint.ratchet.pairing import pair
from guardlint.ratchet.survey import Survey


class BroughtIn(NamedTuple):
    # Each with its severity in new code.
    fresh: list[Finding]
    silenced: list[Silenced]
    stale: list[Entry]
    # Entries that neither the base's baseline nor its code accounts for.
    grown: list[Entry]


def brought_in(
    change: Difference, report: Report, found: Survey, old_entries: Sequence[Entry] = ()
) -> BroughtIn:
    """Compare today's findings with the base's. `found` pairs `report` with today's baseline."""
    project, then = change.now.project, report_then(change, report)
    old_entries = [entry for entry in old_entries if entry.amount is None]
    # Entries that were already stale at the base.
    spare = pair(old_entries, then.findings, change.then.project).stale

    # What the baseline holds is paired first, so that a copy cannot hide behind its original.
    frozen = change.pair(then.findings, [finding for _, finding in found.held])
    fresh = change.pair(frozen.stale, found.fresh).fresh
    holders = {id(finding): entry for entry, finding in found.held}
    grown = [holders[id(finding)] for finding in pair(spare, frozen.fresh, project).fresh]
    known = [*old_entries, *_beyond(map(entry_for, then.findings), old_entries)]
    grown += _beyond([*found.stale, *found.unseen], _beyond(known, holders.values()))
    return BroughtIn(
        [finding.as_new() for finding in fresh],
        _newly_silenced(change, then.silenced, report.silenced),
        _beyond(found.stale, spare),
        grown,
    )


def report_then(change: Difference, report: Report) -> Report:
    """Return the base's findings under today's rules. A file that is the same is not checked again."""
    same = {name for name in change.same if change.jobs_now[name] == change.jobs_then[name]}
    again = change.then.scan_files(change.jobs_then.keys() - same)
    return again._replace(
        findings=(*again.findings, *(each for each in report.findings if each.path in same)),
        silenced=(*again.silenced, *(s for s in report.silenced if s.finding.path in same)),
    )


def _newly_silenced(
    change: Difference, before: Sequence[Silenced], after: Sequence[Silenced]
) -> list[Silenced]:
    paired = change.pair([each.finding for each in before], [each.finding for each in after])
    fresh = set(map(id, paired.fresh))
    return [each for each in after if id(each.finding) in fresh]


def _beyond(entries: Iterable[Entry], others: Iterable[Entry]) -> list[Entry]:
    return leftovers(entries, others, lambda entry: (entry.path, entry.lesson, entry.identity))
