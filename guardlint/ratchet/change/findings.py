"""Sort today's findings and entries by whether the change brought them in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from guardlint.model import Finding, Report
from guardlint.ratchet.baseline import Entry, entry_for
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.leftovers import leftovers
from guardlint.ratchet.pairing import pair
from guardlint.ratchet.survey import Survey


class BroughtIn(NamedTuple):
    fresh: list[Finding]
    stale: list[Entry]
    # Entries that neither the base's baseline nor its code accounts for.
    grown: list[Entry]


def brought_in(
    change: Difference, report: Report, found: Survey, old_entries: Sequence[Entry] = ()
) -> BroughtIn:
    """Compare today's findings with the base's. `found` pairs `report` with today's baseline."""
    files = change.now.project.files
    before = _findings_then(change, report)
    # The base's findings, as the entries that would freeze them.
    had = list(map(entry_for, before))
    old_entries = [entry for entry in old_entries if entry.amount is None]
    # Entries that were already stale at the base.
    spare = pair(old_entries, before, change.then.project.files).stale
    # What the baseline holds is paired first, so that a copy cannot hide behind its original.
    frozen = pair(had, [finding for _, finding in found.held], files)
    fresh = pair(frozen.stale, _unchanged_first(change, found.fresh), files).fresh
    holders = {id(finding): entry for entry, finding in found.held}
    grown = [holders[id(finding)] for finding in pair(spare, frozen.fresh, files).fresh]
    known = [*old_entries, *_beyond(had, old_entries)]
    grown += _beyond([*found.stale, *found.unseen], _beyond(known, holders.values()))
    return BroughtIn(fresh, _beyond(found.stale, spare), grown)


def _findings_then(change: Difference, report: Report) -> list[Finding]:
    """Return the base's findings under today's rules. A file that is the same is not checked again."""
    same = {name for name in change.same if change.jobs_now[name] == change.jobs_then[name]}
    again = change.then.scan_files(change.jobs_then.keys() - same)
    return [*again.findings, *(finding for finding in report.findings if finding.path in same)]


def _beyond(entries: Iterable[Entry], others: Iterable[Entry]) -> list[Entry]:
    return leftovers(entries, others, lambda entry: (entry.path, entry.lesson, entry.identity))


def _unchanged_first(change: Difference, findings: list[Finding]) -> list[Finding]:
    """Put last, among identical findings, those whose next lines changed: they are the new ones."""
    alike = Counter((finding.path, finding.lesson, finding.identity) for finding in findings)
    paths = {path for (path, _, _), number in alike.items() if number > 1}
    old: dict[str, set[tuple[bytes, ...]]] = {}
    new: dict[str, list[tuple[bytes, ...]]] = {}
    for path in paths.intersection(change.jobs_then).difference(change.same):
        old[path] = set(_neighbours(change.then.project.files.read(path)))
        new[path] = _neighbours(change.now.project.files.read(path))
    return sorted(
        findings, key=lambda f: f.path in old and new[f.path][f.line - 1] not in old[f.path]
    )


def _neighbours(data: bytes) -> list[tuple[bytes, ...]]:
    lines = [b"", *map(bytes.strip, data.splitlines()), b""]
    return [tuple(lines[number : number + 2]) for number in range(len(lines))]
