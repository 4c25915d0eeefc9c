"""Apply a file's fixes until they settle."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from guardlint.engine.checker import Outcome
from guardlint.model import Edit, Finding
from guardlint.syntax import tree as t
from guardlint.syntax.grammar import errors
from guardlint.syntax.source import Source

_MOST_PASSES = 30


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
            return result._replace(refusals=(*dict.fromkeys(refused.values()), *result.refusals))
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
        edits = [edit for edit in (finding.fix.edits if finding.fix else ()) if edit not in taken]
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
        chosen = _harmless(source, data, [], wanted, _faults(source, data)) if wanted else []
        if not chosen:
            refusals = (
                f"the fix of `{finding.lesson}` on line {finding.line} would break the parse, "
                "so it was not applied. Make that change by hand."
                for finding in wanted
            )
            return Settled(data, applied, tuple(refusals)), {}
        history[data] = len(rounds)
        rounds.append({finding.lesson for finding in chosen})
        data, applied = _applied(data, chosen), applied + len(chosen)
        if data in history:
            circle = set().union(*rounds[history[data] :])
            return Settled(data), _blame(circle, "would be undone again and again")
        if len(rounds) >= _MOST_PASSES or len(data) > 20 * len(source.data) + 10_000:
            return Settled(data), _blame(set().union(*rounds[-3:]), "would never settle")


def _harmless(
    source: Source, data: bytes, kept: list[Finding], more: list[Finding], faults: int
) -> list[Finding]:
    """Add to `kept` those of `more` that leave the parse no worse, halving to find the others."""
    if _faults(source, _applied(data, kept + more)) <= faults:
        return kept + more
    if len(more) == 1:
        return kept
    half = len(more) // 2
    return _harmless(
        source, data, _harmless(source, data, kept, more[:half], faults), more[half:], faults
    )


def _applied(data: bytes, findings: Sequence[Finding]) -> bytes:
    return apply_edits(data, (edit for f in findings if f.fix for edit in f.fix.edits))


def _faults(source: Source, data: bytes) -> int:
    fixed = Source(source.path, data, source.language)
    further = source.language.faults(fixed) if source.language else 0
    if hasattr(fixed.root.raw, "has_error"):
        return further + len(errors(fixed.root.raw))
    return further + sum(node.kind == t.ERROR for node in fixed.root.walk())


def _blame(lessons: set[str], fault: str) -> dict[str, str]:
    names = " and ".join(f"`{name}`" for name in sorted(lessons))
    return dict.fromkeys(
        lessons, f"the fix of {names} {fault}, so it was not applied. Correct the fix."
    )
