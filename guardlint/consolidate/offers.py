"""Offer the changes that take a person's judgement, and are made only when named."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from guardlint.consolidate import merge
from guardlint.consolidate.changes import with_merges
from guardlint.consolidate.families import families, is_family
from guardlint.consolidate.merges import Merger, compatible, mergeable
from guardlint.consolidate.proposal import Merge, Proposal, named, places_of
from guardlint.consolidate.prose import flat
from guardlint.consolidate.sightings import Sightings, shadowing, sightings
from guardlint.lessons.examples import Prover
from guardlint.lessons.lesson import Lesson
from guardlint.model import SEVERITIES, Finding, GuardlintError
from guardlint.output.plain import counted
from guardlint.project.project import Project
from guardlint.project.workers import Failure, in_workers


def offers(
    project: Project, merges: Sequence[Merge], merger: Merger, seen: Sightings
) -> Iterator[Proposal]:
    """Each offer builds on the playbook as the proved merges leave it."""
    after = with_merges(project, merges)
    replaces = {lesson.id: frozenset([lesson.id]) for lesson in after.playbook}
    replaces |= {each.lesson.id: each.replaces for each in merges}
    groups = mergeable(after.playbook, project.settings)
    yield from _widenings(after, [each for group in groups for each in group], replaces, merger)
    yield from _unlike_families(groups, replaces, merger)
    yield from _observed_folds(project, groups, replaces, merger, seen)


def _widenings(
    project: Project,
    lessons: Sequence[Lesson],
    replaces: Mapping[str, frozenset[str]],
    merger: Merger,
) -> Iterator[Proposal]:
    made = (merge.widened(lesson, merger.prover) for lesson in filter(is_family, lessons))
    wider = {lesson.id: (lesson, pattern) for lesson, pattern in filter(None, made)}
    if not wider:
        return
    trial = with_merges(project, [Merge(each, frozenset([each.id])) for each, _ in wider.values()])
    found: dict[str, list[Finding]] = {}
    for finding in sightings(trial, (g for g in trial.guards() if g.lesson in wider)).findings:
        # A finding of one of the listed patterns answers to that pattern's alias.
        if finding.aliases == wider[finding.lesson][0].shared_aliases():
            found.setdefault(finding.lesson, []).append(finding)
    for name, (lesson, pattern) in sorted(wider.items()):
        places = places_of(found.get(name, ()))
        reason = (
            f"`{flat(pattern)}` covers every pattern of `{name}`, and would newly flag "
            f"{counted(len(places), 'place')} in this repository."
        )
        change = Merge(lesson, replaces[name])
        yield Proposal("widening", (name,), False, reason, change, places=places)


def _unlike_families(
    groups: Sequence[Sequence[Lesson]], replaces: Mapping[str, frozenset[str]], merger: Merger
) -> Iterator[Proposal]:
    taken = set(merger.taken)
    for group in groups:
        for severity in SEVERITIES:
            free = (x for x in group if x.severity == severity and x.id not in merger.pinned)
            for members in families(sorted(free, key=lambda x: x.id), loosely=False):
                if len({flat(member.instruction) for member in members}) == 1:
                    continue  # an example holds it back, and that is reported
                with suppress(GuardlintError):  # too long for one lesson
                    lesson = merge.family(members, taken, merger.prover)
                    taken.add(lesson.id)
                    reason = (
                        f"{named(members)} differ in one word, so a list flags the same code, "
                        "but each finding would then carry all their instructions."
                    )
                    change = Merge(lesson, frozenset().union(*(replaces[x.id] for x in members)))
                    if all(compatible(lesson, member) for member in members):
                        yield Proposal("family", tuple(x.id for x in members), True, reason, change)


def _observed_folds(
    project: Project,
    groups: Sequence[Sequence[Lesson]],
    replaces: Mapping[str, frozenset[str]],
    merger: Merger,
    seen: Sightings,
) -> Iterator[Proposal]:
    """Offer to fold a lesson of which another flags every finding here, and every example."""
    home = {old: new for new, each in replaces.items() for old in each}
    placed = {lesson.id: (n, lesson) for n, group in enumerate(groups) for lesson in group}
    findings = [replace(each, lesson=home.get(each.lesson, "")) for each in seen.findings]
    pairs = [
        (placed[wide][1], placed[narrow][1])
        for narrow, others in sorted(shadowing(findings).items())
        if narrow in placed and narrow not in merger.pinned
        for wide in sorted(others & placed.keys())
        if placed[wide][0] == placed[narrow][0]
    ]
    seconds = project.settings.seconds
    results = in_workers(lambda pair: _fold(*pair, merger.prover), pairs, 0, seconds)
    for (wide, narrow), lesson in sorted(results, key=lambda each: [x.id for x in each[0]]):
        if lesson and not isinstance(lesson, Failure):
            places = places_of(each for each in findings if each.lesson == narrow.id)
            reason = (
                f"`{wide.id}` flags the examples of `{narrow.id}` and its "
                f"{counted(len(places), 'place')} in this repository, but other code may differ."
            )
            change = Merge(lesson, replaces[wide.id] | replaces[narrow.id])
            yield Proposal("subsumed", (wide.id, narrow.id), False, reason, change, places=places)


def _fold(wide: Lesson, narrow: Lesson, prover: Prover) -> Lesson | None:
    lower = SEVERITIES.index(wide.severity) > SEVERITIES.index(narrow.severity)
    if lower or not compatible(wide, narrow):
        return None
    lesson = merge.folded(wide, [narrow], prover)
    return None if merge.broken_examples(lesson, (wide, narrow), prover) else lesson
