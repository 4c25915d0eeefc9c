"""Decide which entry stands for which finding."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import product
from operator import attrgetter
from typing import NamedTuple, TypeVar

from guardlint.engine.identity import PARTIAL
from guardlint.model import Finding
from guardlint.ratchet.baseline import Entry, is_cut
from guardlint.system.files import Files

# Positions in a list, by lesson and by the key of one way of pairing.
_Groups = dict[tuple[str, Hashable], list[int]]
_Item = TypeVar("_Item", Entry, Finding)


class Pairing(NamedTuple):
    held: list[tuple[Entry, Finding]]
    # Findings that no entry stands for, and entries that stand for no finding.
    fresh: list[Finding]
    stale: list[Entry]


class _Way(NamedTuple):
    """One way in which an entry can stand for a finding: they have one key."""

    # Of a path and an identity.
    key: Callable[[str, str], Hashable]
    allows: Callable[[Entry], bool] = lambda entry: True


def pair(
    entries: Sequence[Entry],
    findings: Sequence[Finding],
    files: Files,
    unsure: Collection[str] = (),
) -> Pairing:
    """Pair entries with findings, in the order given. An entry of an `unsure` file cannot move."""
    aliases = {name for finding in findings for name in finding.aliases}
    result = Pairing([], list(findings), list(entries)) if aliases else _in_place(entries, findings)
    for way in _ways(files, unsure, aliases):
        if result.fresh and result.stale:
            held, fresh, stale = _pair_by(way, result.stale, result.fresh)
            result = Pairing(result.held + held, fresh, _not_absorbed(stale, held))
    return _with_survivors(result) if result.fresh and result.stale else result


def code_of(identity: str) -> str:
    """Return the digest in an identity, which is `DIGEST:FUNCTION`."""
    return identity.partition(":")[0]


def owner_of(identity: str) -> str:
    """Return the function's name in an identity; empty outside any function."""
    return identity.partition(":")[2]


def names_owner(files: Files, entry: Entry) -> bool:
    """Say whether an entry's file still spells the name of its function."""
    name = r"\W+".join(map(re.escape, owner_of(entry.identity).split("-")))
    try:
        return bool(re.search(rf"\b{name}\b", files.read(entry.path).decode(errors="replace")))
    except OSError:
        return False


def _in_place(entries: Sequence[Entry], findings: Sequence[Finding]) -> Pairing:
    """Pair the first entry of each place with its first finding: most of a baseline, and quickly."""
    place = attrgetter("path", "lesson", "identity")
    first = dict(zip(map(place, reversed(entries)), reversed(range(len(entries))), strict=True))
    left: list[Entry | None] = list(entries)
    result = Pairing([], [], [])
    for finding in findings:
        if (index := first.pop(place(finding), None)) is None:
            result.fresh.append(finding)
        else:
            result.held.append((entries[index], finding))
            left[index] = None
    return result._replace(stale=list(filter(None, left)))


def _ways(files: Files, unsure: Collection[str], aliases: Collection[str]) -> Iterator[_Way]:
    """Yield the ways to pair, strictest first: in place, moved, in a renamed function, by an alias."""

    def may_have_moved(entry: Entry) -> bool:
        """Code outside any function moves only with its file: else a swap would pass as a move."""
        stays = not owner_of(entry.identity) and files.is_file(entry.path)
        return not stays and entry.path not in unsure

    def owner_was_renamed(entry: Entry) -> bool:
        return bool(owner_of(entry.identity)) and not names_owner(files, entry)

    def span_may_differ(entry: Entry) -> bool:
        """Which part of a long statement counts depends on where the lesson points."""
        return entry.identity.startswith(PARTIAL) and entry.lesson in aliases

    yield _Way(lambda path, identity: (path, identity))
    yield _Way(lambda path, identity: identity, may_have_moved)
    yield _Way(lambda path, identity: (path, code_of(identity)), owner_was_renamed)
    yield _Way(_roughly, span_may_differ)


def _roughly(path: str, identity: str) -> Hashable:
    return path, identity.startswith(PARTIAL), owner_of(identity)


def _not_absorbed(entries: list[Entry], held: list[tuple[Entry, Finding]]) -> list[Entry]:
    """Drop entries that a merge made redundant: two lessons' parts of one long statement."""
    absorbed = {
        (name, _roughly(finding.path, finding.identity))
        for entry, finding in held
        if finding.identity.startswith(PARTIAL)
        for name in finding.aliases
        if name != entry.lesson
    }
    return [e for e in entries if (e.lesson, _roughly(e.path, e.identity)) not in absorbed]


def _with_survivors(left: Pairing) -> Pairing:
    """Pair the findings left in a statement that was edited to fix one of its other findings."""
    before, held = _by_statement(left.stale), []
    for place, statements in _by_statement(left.fresh).items():
        for findings, entries in product(statements.values(), before.get(place, {}).values()):
            for finding in list(findings) if len(findings) < len(entries) else ():
                if entry := next((each for each in entries if _quotes(each, finding)), None):
                    held.append((entry, finding))
                    entries.remove(entry)
                    findings.remove(finding)
    paired = {id(each) for both in held for each in both}
    return Pairing(
        left.held + held,
        [finding for finding in left.fresh if id(finding) not in paired],
        [entry for entry in left.stale if id(entry) not in paired],
    )


def _by_statement(items: Iterable[_Item]) -> dict[tuple[str, str], dict[str, list[_Item]]]:
    """Group by file and function, then by statement. A function's long statements count as one."""
    groups: dict[tuple[str, str], dict[str, list[_Item]]] = {}
    for each in items:
        statement = PARTIAL if each.identity.startswith(PARTIAL) else code_of(each.identity)
        place = groups.setdefault((each.path, owner_of(each.identity)), {})
        place.setdefault(statement, []).append(each)
    return groups


def _quotes(entry: Entry, finding: Finding) -> bool:
    """Say whether an entry is of a finding's lesson, and its line may have held the flagged code."""
    if entry.lesson not in (finding.lesson, *finding.aliases):
        return False
    width = finding.end_column - finding.column if finding.line == finding.end_line else None
    flagged, quoted = (re.sub(r"\W", "", x) for x in (_flagged(finding)[:width], entry.excerpt))
    return flagged in quoted or is_cut(entry)


def _pair_by(way: _Way, entries: list[Entry], findings: list[Finding]) -> Pairing:
    groups, pools = _grouped(way, entries, findings)
    holders: dict[int, int] = {}
    used: set[int] = set()
    for (lesson, key), group in groups.items():
        aliases = dict.fromkeys(name for index in group for name in findings[index].aliases)
        for name in (lesson, *aliases):
            if pool := pools.get((name, key)):
                takers = _takers(name, group, findings, holders) if aliases else group
                for entry_index, index in zip(pool, takers, strict=False):
                    holders.setdefault(index, entry_index)
                    used.add(entry_index)
    return Pairing(
        [(entries[holder], findings[index]) for index, holder in holders.items()],
        [finding for index, finding in enumerate(findings) if index not in holders],
        [entry for index, entry in enumerate(entries) if index not in used],
    )


def _grouped(way: _Way, entries: list[Entry], findings: list[Finding]) -> tuple[_Groups, _Groups]:
    """Return the findings, and the entries that may hold one of them, by lesson and key."""
    groups: _Groups = {}
    for index, finding in enumerate(findings):
        key = way.key(finding.path, finding.identity)
        groups.setdefault((finding.lesson, key), []).append(index)
    keys = {key for _, key in groups}
    pools: _Groups = {}
    for index, entry in enumerate(entries):
        if (key := way.key(entry.path, entry.identity)) in keys and way.allows(entry):
            pools.setdefault((entry.lesson, key), []).append(index)
    return groups, pools


def _takers(
    name: str, group: list[int], findings: list[Finding], held: Collection[int]
) -> list[int]:
    """Order the findings that answer to an id.

    Where two lessons that flagged one place were merged, both entries go to that one finding, so
    that the spare cannot cover a copy of it.
    """
    covered = {_flagged(findings[index]) for index in group if index in held}
    answering = [i for i in group if name == findings[i].lesson or name in findings[i].aliases]
    return sorted(answering, key=lambda i: (_flagged(findings[i]) in covered, i not in held))


def _flagged(finding: Finding) -> str:
    return finding.snippet[max(finding.column - finding.snippet_column, 0) :].strip()
