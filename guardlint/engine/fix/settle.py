"""Apply a file's fixes until they settle."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from guardlint.engine.checker import Outcome
from guardlint.engine.fix.guard import faults, repeats
from guardlint.engine.fix.hosts import in_section
from guardlint.engine.fix.imports import removals
from guardlint.engine.fix.placing import changed
from guardlint.engine.fix.skeleton import parts
from guardlint.model import Edit, Finding
from guardlint.syntax.embedding import with_sections
from guardlint.syntax.source import Source, words

_MOST_PASSES = 30
_START = attrgetter("start")


class Settled(NamedTuple):
    # The fixed content, without any BOM.
    data: bytes
    applied: int = 0
    # Why some fixes were not applied.
    refusals: tuple[str, ...] = ()


def settle(source: Source, check: Callable[[bytes], Outcome], unsafe: bool = False) -> Settled:
    """Fix, check and fix again. Lessons whose fixes never end are left out."""
    refused: dict[str, str] = {}
    while True:
        result, culprits = _passes(source, check, unsafe, refused)
        if not culprits:
            refusals = tuple(dict.fromkeys(refused.values()))
            return Settled(_tidied(source, result.data), result.applied, refusals)
        refused.update(culprits)


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    pieces, at = [], 0
    for edit in sorted(set(edits), key=lambda edit: (edit.start, edit.end, edit.text)):
        pieces += [data[at : edit.start], edit.text.encode(errors="surrogateescape")]
        at = edit.end
    return b"".join([*pieces, data[at:]])


def compatible(findings: Iterable[Finding]) -> list[Finding]:
    """Return findings whose fixes do not touch, earliest first; the rest wait for the next pass."""
    chosen: list[Finding] = []
    taken: set[Edit] = set()
    busy: set[int] = set()
    for finding in findings:
        # Two fixes may ask for the very same edit, such as an import.
        edits = [edit for edit in _edits(finding) if edit not in taken]
        # Touching edits count as overlapping: together they can form a new token.
        offsets = {offset for edit in edits for offset in range(edit.start, edit.end + 1)}
        if edits and busy.isdisjoint(offsets):
            chosen.append(finding)
            taken.update(edits)
            busy |= offsets
    return chosen


def _passes(
    source: Source, check: Callable[[bytes], Outcome], unsafe: bool, refused: dict[str, str]
) -> tuple[Settled, dict[str, str]]:
    """Return the settled content, or else the lessons at fault."""
    data, applied = source.data, 0
    history: dict[bytes, int] = {}
    rounds: list[set[str]] = []
    while True:
        fixable = (f for f in check(data).findings if f.fix and (unsafe or f.fix.safe))
        wanted = compatible(finding for finding in fixable if finding.lesson not in refused)
        chosen = _harmless(Source(source.path, data, source.language), [], wanted)
        if not chosen:
            return Settled(data, applied), {}
        history[data] = len(rounds)
        rounds.append({finding.lesson for finding in chosen})
        data, applied = _applied(data, chosen), applied + len(chosen)
        if data in history:
            circle = set().union(*rounds[history[data] :])
            return Settled(data), _blame(circle, "would be undone again and again")
        if len(rounds) >= _MOST_PASSES or len(data) > 20 * len(source.data) + 10_000:
            return Settled(data), _blame(set().union(*rounds[-3:]), "would never settle")


def _harmless(before: Source, kept: list[Finding], more: list[Finding]) -> list[Finding]:
    """Add to `kept` those of `more` that do no harm together, halving to find the others."""
    if len(kept + more) < 2 or not _clash(before, kept + more):
        return kept + more
    if len(more) == 1:
        return kept
    half = len(more) // 2
    return _harmless(before, _harmless(before, kept, more[:half]), more[half:])


def _edits(finding: Finding) -> Sequence[Edit]:
    """Only when all fixes are made is it known which imports are still used."""
    return (finding.fix.keeping_imports or finding.fix.edits) if finding.fix else ()


def _applied(data: bytes, findings: Sequence[Finding]) -> bytes:
    return apply_edits(data, (edit for finding in findings for edit in _edits(finding)))


def _clash(before: Source, findings: Sequence[Finding]) -> bool:
    """Each fix is right alone. Together they may still empty a body, or give two entries one key."""
    after = Source(before.path, _applied(before.data, findings), before.language)
    edits = sorted({edit for finding in findings for edit in _edits(finding)}, key=_START)
    grown = accumulate(len(e.text.encode(errors="replace")) - e.end + e.start for e in edits)
    starts = [edit.start for edit in edits]
    moved = [start + more for start, more in zip(starts, [0, *grown], strict=False)]
    now = _faults(after, moved)
    return now > 0 and now > _faults(before, starts)


def _faults(file: Source, places: Sequence[int]) -> int:
    count = 0
    for source in with_sections(file):
        leaves = (source.root.at(source.from_file(place)) for place in places)
        around = {node for leaf in leaves for node in (leaf, *leaf.ancestors())}
        count += faults(source) + sum(repeats(parts(node)) for node in around)
    return count


def _tidied(source: Source, data: bytes) -> bytes:
    """Remove the imports that the fixes have left unused."""
    if data == source.data:
        return data
    fixed = Source(source.path, data, source.language)
    changes = []
    for before, after in zip(with_sections(source), with_sections(fixed), strict=False):
        if after.language and after.language.idioms:
            lines = set(before.data.splitlines()) - set(after.data.splitlines())
            gone = {word for line in lines for word in words(line)}
            unused = removals(before, after, gone)
            changes += (in_section(after, unused) or []) if after.host else unused
    return changed(
        data, (c._replace(text=re.sub(r"\r?\n", source.newline, c.text)) for c in changes)
    )


def _blame(lessons: set[str], fault: str) -> dict[str, str]:
    names = " and ".join(f"`{name}`" for name in sorted(lessons))
    return dict.fromkeys(
        lessons, f"the fix of {names} {fault}, so it was not applied. Correct the fix."
    )
