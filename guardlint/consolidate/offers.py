"""Offer the changes that take a person's judgement, and are made only when named."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from guardlint.consolidate import building
from guardlint.consolidate.candidates import Candidates
from guardlint.consolidate.families import families, is_family
from guardlint.consolidate.merger import Merger, compatible, grouped, mergeable, wording
from guardlint.consolidate.proposal import Merge, Proposal, named, places_of
from guardlint.consolidate.prose import flat
from guardlint.consolidate.sightings import Sightings, shadowing, sightings
from guardlint.consolidate.writing import with_merges
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Lesson
from guardlint.model import SEVERITIES, Finding, GuardlintError
from guardlint.output.plain import counted
from guardlint.project.project import Project
from guardlint.system.workers import Failure, in_workers

# More than these are hardly one mistake, unless their patterns and instructions both say so.
_MOST_MEMBERS = 10
_RAISED = "each finding would then have the highest of their severities"


def offers(
    project: Project, merges: Sequence[Merge], merger: Merger, seen: Sightings
) -> Iterator[Proposal]:
    """Yield the offers, each of which builds on the playbook as the proved merges leave it."""
    after = with_merges(project, merges)
    replaces = {lesson.id: frozenset([lesson.id]) for lesson in after.playbook}
    replaces |= {each.lesson.id: each.replaces for each in merges}
    groups = mergeable(after.playbook, project.settings)
    yield from _widenings(after, [each for group in groups for each in group], replaces, merger)
    yield from _doubtful_families(groups, replaces, merger)
    yield from _raised_scopes(groups, replaces, merger)
    yield from _observed_folds(project, groups, replaces, merger, seen)


def _widenings(
    project: Project,
    lessons: Sequence[Lesson],
    replaces: Mapping[str, frozenset[str]],
    merger: Merger,
) -> Iterator[Proposal]:
    """Offer one pattern with a hole for a family's list, with the places that it would add."""
    widen = partial(building.widened, runner=merger.runner)
    made = in_workers(widen, list(filter(is_family, lessons)), 0, 12 * project.settings.seconds)
    wider = {old.id: new for old, new in made if new and not isinstance(new, Failure)}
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


def _doubtful_families(
    groups: Sequence[Sequence[Lesson]], replaces: Mapping[str, frozenset[str]], merger: Merger
) -> Iterator[Proposal]:
    """Offer the families that differ in instruction or severity, or share no word."""
    taken = set(merger.taken)
    for members, doubt in (each for group in groups for each in _near_families(group, merger)):
        with suppress(GuardlintError):  # too long for one lesson
            lesson = building.family(members, taken, merger.runner)
            taken.add(lesson.id)
            reason = f"{named(members)} differ in one word, so a list flags the same code, but"
            change = Merge(lesson, frozenset().union(*(replaces[each.id] for each in members)))
            if all(compatible(lesson, member) for member in members):
                ids = tuple(member.id for member in members)
                yield Proposal("family", ids, True, f"{reason} {doubt}.", change)


def _near_families(lessons: Sequence[Lesson], merger: Merger) -> Iterator[tuple[list[Lesson], str]]:
    """Yield the groups that just miss being a family, each with what it misses."""
    free = sorted((x for x in lessons if x.id not in merger.pinned), key=lambda each: each.id)
    for group in grouped(free, lambda lesson: lesson.severity):
        for members in families(group):
            if len(members) <= _MOST_MEMBERS and len(set(map(wording, members))) > 1:
                yield members, "each finding would then carry all their instructions"
    for group in grouped(free, wording):
        for members in families(group, shared_words=0):
            if len(members) <= _MOST_MEMBERS and not families(members):
                yield members, "only their instruction says that they are related"
    for group in grouped(free, lambda lesson: wording(lesson)[0]):
        if len({lesson.severity for lesson in group}) > 1:
            for members in families(group, by_owner=True):
                if len({member.severity for member in members}) > 1:
                    yield members, _RAISED


def _raised_scopes(
    groups: Sequence[Sequence[Lesson]], replaces: Mapping[str, frozenset[str]], merger: Merger
) -> Iterator[Proposal]:
    """Offer the scope merges that only severity holds back."""
    for lessons in (each for each in groups if len({x.severity for x in each}) > 1):
        candidates = Candidates(lessons)
        pairs = ((high, low) for low in lessons for high in candidates.wider(low))
        for high, low in pairs:
            raised = SEVERITIES.index(high.severity) < SEVERITIES.index(low.severity)
            free = raised and low.id not in merger.pinned and compatible(high, low)
            if free and building.same_rules(high, low, merger.runner):
                with suppress(GuardlintError):  # too long for one lesson
                    lesson = building.united([high, low], merger.runner)
                    change = Merge(lesson, replaces[high.id] | replaces[low.id])
                    reason = f"{named([high, low])} look for the same code, but {_RAISED}."
                    yield Proposal("scope", (high.id, low.id), True, reason, change)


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
    findings = [each._replace(lesson=home.get(each.lesson, "")) for each in seen.findings]
    pairs = [
        (placed[wide][1], placed[narrow][1])
        for narrow, others in sorted(shadowing(findings).items())
        if narrow in placed and narrow not in merger.pinned
        for wide in sorted(others & placed.keys())
        if placed[wide][0] == placed[narrow][0]
    ]
    seconds = project.settings.seconds
    results = in_workers(lambda pair: _fold(*pair, merger.runner), pairs, 0, seconds)
    for (wide, narrow), lesson in sorted(results, key=lambda each: [x.id for x in each[0]]):
        if lesson and not isinstance(lesson, Failure):
            places = places_of(each for each in findings if each.lesson == narrow.id)
            reason = (
                f"`{wide.id}` flags the examples of `{narrow.id}` and its "
                f"{counted(len(places), 'place')} in this repository, but other code may differ."
            )
            change = Merge(lesson, replaces[wide.id] | replaces[narrow.id])
            yield Proposal("subsumed", (wide.id, narrow.id), False, reason, change, places=places)


def _fold(wide: Lesson, narrow: Lesson, runner: ExampleRunner) -> Lesson | None:
    lower = SEVERITIES.index(wide.severity) > SEVERITIES.index(narrow.severity)
    if lower or not compatible(wide, narrow):
        return None
    lesson = building.folded(wide, [narrow], runner)
    return None if building.broken_examples(lesson, (wide, narrow), runner) else lesson
