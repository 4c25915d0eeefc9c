"""Answer "is this finding new?", for the baseline, `--base`, the hooks, suppressions and history.

`pair` sets what was there before against today's findings, one for one, so a copy or a second
finding is always left over. It takes the strongest evidence first:

1. The same code: in its place, in a function that moved, or in a function that was renamed.
2. The same place in the same function, where both states' files are at hand to follow the diff.
3. Similar code in the same function.
4. The same or similar code in a function that was extracted: its old function now calls that one.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from guardlint.engine.identity import PARTIAL, WHOLE_FILE
from guardlint.model import Finding
from guardlint.project.project import Project
from guardlint.ratchet.baseline.file import Entry
from guardlint.ratchet.pairing import likeness
from guardlint.ratchet.pairing.lines import Earlier, Followed
from guardlint.ratchet.pairing.owners import callees, code_of, is_gone, owner_of, spells

Old = TypeVar("Old", Entry, Finding)
_Either = Entry | Finding
# Positions in a list, by lesson and by the key of one way of pairing.
_Groups = dict[tuple[str, Hashable], list[int]]


class Pairing(NamedTuple, Generic[Old]):
    held: list[tuple[Old, Finding]]
    # Findings that nothing old stands for, and what is old and stands for no finding.
    fresh: list[Finding]
    stale: list[Old]


class _Way(NamedTuple):
    """One way in which something old can stand for a finding: they have one key."""

    # Of a path, an identity and a line.
    key: Callable[[str, str, int], Hashable]
    allows: Callable[[_Either], bool] = lambda old: True
    # Where an old line is now; 0 where that does not count.
    line: Callable[[_Either], int] = lambda old: 0
    # Says how alike two are, or 0, where one key is not enough.
    score: likeness.Score | None = None
    # The identities that something old may have now.
    identities: Callable[[_Either], Collection[str]] = lambda old: [old.identity]


_ANYWHERE = _Way(
    lambda path, identity, line: code_of(identity), lambda old: old.identity != WHOLE_FILE
)


def pair(
    before: Sequence[Old],
    findings: Sequence[Finding],
    project: Project,
    *,
    earlier: Earlier | None = None,
    unsure: Collection[str] = (),
    any_move: bool = False,
) -> Pairing[Old]:
    """Pair a baseline's entries, or an `earlier` state's findings, with the project's findings.

    Where nothing else decides, they pair in the order given. What lies in an `unsure` file, which
    could not be checked, does not move. With `any_move`, the same code pairs wherever it now stands,
    which suits a count; a verdict cannot allow it, since a swap would pass as a move.
    """
    followed = Followed(earlier, project.files)
    aliases = {name for finding in findings for name in finding.aliases}
    result = Pairing([], list(findings), list(before))
    if not (aliases or earlier):
        result = _in_place(before, findings)
    ways = _ways(project, followed, unsure, aliases, findings, lambda: result.fresh)
    for way in chain(ways, [_ANYWHERE] if any_move else []):
        if not (result.fresh and result.stale):
            break
        held, fresh, stale = _pair_by(way, followed, result.stale, result.fresh)
        result = Pairing(result.held + held, fresh, _not_absorbed(stale, held))
    return result


def lessons_to_compare(project: Project, findings: Sequence[Finding]) -> list[str]:
    """Return the only lessons whose earlier findings can pair with these; empty if all must run.

    guardlint's own lessons depend on the rest, and selecting an id turns on aliases that are off.
    """
    fired = {finding.lesson for finding in findings}
    apart = {each.id for each in project.lessons if each.origin != "core" and not each.aliases}
    return sorted(fired) if fired <= apart else []


def _ways(
    project: Project,
    followed: Followed,
    unsure: Collection[str],
    aliases: Collection[str],
    findings: Sequence[Finding],
    unpaired: Callable[[], Sequence[Finding]],
) -> Iterator[_Way]:
    function_is_gone = cache(partial(is_gone, project))

    def may_have_moved(old: _Either) -> bool:
        """Code outside any function moves only with its file: else a swap would pass as a move."""
        stays = not owner_of(old.identity) and project.files.is_file(old.path)
        return not stays and old.path not in unsure

    def left_its_function(old: _Either) -> bool:
        owner = owner_of(old.identity)
        return old.path not in unsure and function_is_gone(followed.path(old.path), owner)

    def span_may_differ(old: _Either) -> bool:
        """Which part of a long statement counts depends on where the lesson points."""
        return old.identity.startswith(PARTIAL) and old.lesson in aliases

    def line_now(old: _Either) -> int:
        return followed.line(old.path, old.line)

    def in_function(path: str, identity: str, line: int) -> Hashable:
        return path, owner_of(identity)

    if followed.earlier and (twins := _twins(findings)):
        # Only the diff tells which of several that are the same is the added one.
        def line_of_twin(old: _Either) -> int:
            return line_now(old) if (followed.path(old.path), old.identity) in twins else 0

        yield _Way(lambda *place: place, line=line_of_twin)
    yield _Way(lambda path, identity, line: (path, identity))
    yield _Way(lambda path, identity, line: identity, may_have_moved)
    yield _Way(lambda path, identity, line: (path, code_of(identity)), left_its_function)
    yield _Way(lambda path, identity, line: _roughly(path, identity), span_may_differ)
    if followed.earlier:
        yield _Way(lambda path, identity, line: (path, owner_of(identity), line), line=line_now)
    yield _Way(in_function, score=likeness.of_edited_code)
    # Its function was also renamed, or also moved to another file.
    renamed_names = likeness.of_code_with_other_names
    yield _Way(lambda path, identity, line: path, left_its_function, score=renamed_names)
    yield _Way(
        lambda path, identity, line: owner_of(identity), left_its_function, score=renamed_names
    )
    extracted = _extracted(project, followed, unsure, unpaired())
    yield _Way(lambda path, identity, line: (path, identity), identities=extracted)
    yield _Way(in_function, identities=extracted, score=renamed_names)


def _extracted(
    project: Project, followed: Followed, unsure: Collection[str], fresh: Sequence[Finding]
) -> Callable[[_Either], list[str]]:
    """Return what gives the identities of old code in the functions that its own now calls.

    In a swap the old function does not call the other one, or that one was there before.
    """
    owners: dict[str, set[str]] = {}
    for finding in fresh:
        if owner := owner_of(finding.identity):
            owners.setdefault(finding.path, set()).add(owner)
    calls_in = cache(lambda path: callees(project, path, owners.get(path, ())))

    def identities(old: _Either) -> list[str]:
        if old.path in unsure or not owner_of(old.identity):
            return []
        called = calls_in(followed.path(old.path)).get(owner_of(old.identity), [])
        if earlier := followed.earlier:
            called = [name for name in called if not spells(earlier.files, old.path, name)]
        return [f"{code_of(old.identity)}:{name}" for name in called]

    return identities


def _in_place(before: Sequence[Old], findings: Sequence[Finding]) -> Pairing[Old]:
    """Pair the first entry of each place with its first finding: most of a baseline, and quickly."""
    place = attrgetter("path", "lesson", "identity")
    first = dict(zip(map(place, reversed(before)), reversed(range(len(before))), strict=True))
    left: list[Old | None] = list(before)
    result: Pairing[Old] = Pairing([], [], [])
    for finding in findings:
        if (index := first.pop(place(finding), None)) is None:
            result.fresh.append(finding)
        else:
            result.held.append((before[index], finding))
            left[index] = None
    return Pairing(result.held, result.fresh, [old for old in left if old is not None])


def _twins(findings: Sequence[Finding]) -> set[tuple[str, str]]:
    """Return each path and identity that several findings share."""
    seen, twins = set(), set()
    for finding in findings:
        place = finding.path, finding.identity
        if place in seen:
            twins.add(place)
        seen.add(place)
    return twins


def _roughly(path: str, identity: str) -> Hashable:
    return path, identity.startswith(PARTIAL), owner_of(identity)


def _not_absorbed(stale: list[Old], held: list[tuple[Old, Finding]]) -> list[Old]:
    """Drop entries that a merge made redundant: two lessons' parts of one long statement."""
    absorbed = {
        (name, _roughly(finding.path, finding.identity))
        for old, finding in held
        if finding.identity.startswith(PARTIAL)
        for name in finding.aliases
        if name != old.lesson
    }
    return [old for old in stale if (old.lesson, _roughly(old.path, old.identity)) not in absorbed]


def _pair_by(
    way: _Way, followed: Followed, before: list[Old], findings: list[Finding]
) -> Pairing[Old]:
    groups, pools = _grouped(way, followed, before, findings)
    holders: dict[int, int] = {}
    used: set[int] = set()
    for (lesson, key), group in groups.items():
        aliases: Collection[str] = dict.fromkeys(
            name for index in group for name in findings[index].aliases
        )
        for name in (lesson, *aliases):
            pool = [index for index in pools.get((name, key), ()) if index not in used]
            if not pool:
                continue
            answering = _answering(name, group, findings, holders) if aliases else group
            chosen: Iterator[tuple[int, int]] = zip(pool, answering, strict=False)
            if way.score:
                olds = {index: before[index].excerpt for index in pool}
                chosen = likeness.best(
                    olds, {i: findings[i] for i in answering}, followed.files, way.score
                )
            for old_index, index in chosen:
                holders.setdefault(index, old_index)
                used.add(old_index)
    return Pairing(
        [(before[holder], findings[index]) for index, holder in holders.items()],
        [finding for index, finding in enumerate(findings) if index not in holders],
        [old for index, old in enumerate(before) if index not in used],
    )


def _grouped(
    way: _Way, followed: Followed, before: Sequence[_Either], findings: list[Finding]
) -> tuple[_Groups, _Groups]:
    """Return the findings, and what is old and may stand for one of them, by lesson and key."""
    groups: _Groups = {}
    for index, finding in enumerate(findings):
        key = way.key(finding.path, finding.identity, finding.line)
        groups.setdefault((finding.lesson, key), []).append(index)
    keys = {key for _, key in groups}
    pools: _Groups = {}
    for index, old in enumerate(before):
        for identity in way.identities(old):
            key = way.key(followed.path(old.path), identity, way.line(old))
            if key in keys and way.allows(old):
                pools.setdefault((old.lesson, key), []).append(index)
    return groups, pools


def _answering(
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
