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
    """Fix, check and fix again. Lessons whose fixes break the parse or never end are left out."""
    refused: dict[str, str] = {}
    while True:
        data, applied, culprits = _passes(source, check, unsafe, refused)
        if not culprits:
            return Settled(data, applied, tuple(dict.fromkeys(refused.values())))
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
) -> tuple[bytes, int, dict[str, str]]:
    """Return the settled content and the number of fixes, or else the lessons at fault."""
    data, applied = source.data, 0
    history: dict[bytes, int] = {}
    rounds: list[set[str]] = []
    while True:
        fixable = (f for f in check(data).findings if f.fix and (unsafe or f.fix.safe))
        chosen = compatible(finding for finding in fixable if finding.lesson not in refused)
        if not chosen:
            return data, applied, {}
        history[data] = len(rounds)
        rounds.append({finding.lesson for finding in chosen})
        fixed = _applied(data, chosen)
        if _faults(source, fixed) > (before := _faults(source, data)):
            alone = {name: [f for f in chosen if f.lesson == name] for name in rounds[-1]}
            breaking = {
                n for n, own in alone.items() if _faults(source, _applied(data, own)) > before
            }
            return data, 0, _blame(breaking or rounds[-1], "would break the parse")
        if fixed in history:
            circle = set().union(*rounds[history[fixed] :])
            return data, 0, _blame(circle, "would be undone again and again")
        if len(rounds) >= _MOST_PASSES or len(fixed) > 20 * len(source.data) + 10_000:
            return data, 0, _blame(set().union(*rounds[-3:]), "would never settle")
        data, applied = fixed, applied + len(chosen)


def _applied(data: bytes, findings: Sequence[Finding]) -> bytes:
    return apply_edits(data, (edit for f in findings if f.fix for edit in f.fix.edits))


def _faults(source: Source, data: bytes) -> int:
    root = Source(source.path, data, source.language).root
    if hasattr(root.raw, "has_error"):
        return len(errors(root.raw)) + sum(map(_is_hollow, root.walk()))
    return sum(node.kind == t.ERROR for node in root.walk())


def _is_hollow(node: t.Node) -> bool:
    """A grammar may take a body with neither braces nor a statement, which no language does."""
    body = node.kind == t.BLOCK and node.parent is not None and node.raw is not None
    return body and not node.children and not node.text.startswith("{")


def _blame(lessons: set[str], fault: str) -> dict[str, str]:
    names = " and ".join(f"`{name}`" for name in sorted(lessons))
    return dict.fromkeys(
        lessons, f"the fix of {names} {fault}, so it was not applied. Correct the fix."
    )
