"""Report what no merge can settle: lessons that overlap, contradict each other or do nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from guardlint.consolidate.candidates import Candidates
from guardlint.consolidate.crosscheck import Flag, by_lesson
from guardlint.consolidate.merger import mergeable
from guardlint.consolidate.proposal import Merge, Place, Proposal, listed, places_of
from guardlint.consolidate.sightings import Sightings, overlapping, shadowing
from guardlint.engine.rule import Guard, Rule
from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding, is_lower
from guardlint.output.plain import counted
from guardlint.project.project import Project
from guardlint.subsume.guards import covers
from guardlint.subsume.queries import never_matches
from guardlint.subsume.scopes import is_empty
from guardlint.syntax.language import Languages


def overlaps(project: Project, merges: Sequence[Merge], seen: Sightings) -> Iterator[Proposal]:
    """Yield the pairs that flag the same code here, or would anywhere, and that no merge joins."""
    home = {name: merge.lesson.id for merge in merges for name in merge.replaces}
    own = {lesson.id for lesson in project.playbook}
    shared: dict[tuple[str, str], list[Finding]] = {}
    for one, other in overlapping(seen.findings):
        # A finding that spans a whole function does not flag the same code as each one inside it.
        if one.line == other.line or other.end_line >= one.end_line:
            first, second = sorted((one.lesson, other.lesson))
            shared.setdefault((first, second), []).append(other)
    proved = dict(_covered(project, home))
    for pair in sorted({*shared, *proved}):
        first, second = pair
        if home.get(first, first) != home.get(second, second) and own.intersection(pair):
            places = places_of(shared.get(pair, ()))
            here = f"`{first}` and `{second}` flag the same code in {counted(len(places), 'place')}"
            reason = proved.get(pair) or f"{here} of this repository."
            yield Proposal("overlap", pair, pair in proved, reason, places=places)


def conflicts(project: Project, flags: Mapping[str, Sequence[Flag]]) -> Iterator[Proposal]:
    """Yield the pairs of which one recommends code that the other flags."""
    for lesson in project.playbook:
        advice = (flag for flag in flags.get(lesson.id, ()) if flag.code != "bad")
        for other, group in groupby(advice, key=lambda flag: flag.by):
            found = list(group)
            what = "a Good example" if found[0].code == "good" else "what comes out of the fix"
            places = tuple(Place(lesson.path, flag.example.line) for flag in found)
            reason = f"`{other}` flags {what} of `{lesson.id}`."
            yield Proposal("conflict", (lesson.id, other), False, reason, places=places)


def dead(
    project: Project, flags: Mapping[str, Sequence[Flag]], seen: Sightings
) -> Iterator[Proposal]:
    """Yield the lessons that can never match, apply to no file, or repeat a built-in one."""
    guards = by_lesson(project.guards())
    applied = frozenset().union(*seen.together)
    shipped = Candidates([x for x in project.lessons if x.origin != "project" and x.id in guards])
    built_in = {lesson.id for lesson in shipped.lessons}
    shadows = shadowing(seen.findings)
    for lesson in (lesson for lesson in project.playbook if lesson.id in guards):
        if never := list(_dead_rules(lesson)):
            yield from never
        elif repeat := _proved_repeat(lesson, shipped, guards, project.registry.languages):
            yield repeat
        elif lesson.id not in applied:
            reason = f"No file of this repository is in the languages and scope of `{lesson.id}`."
            yield Proposal("dead", (lesson.id,), False, reason)
        else:
            shadowed_by = built_in.intersection(shadows.get(lesson.id, built_in))
            if repeat := _observed_repeat(lesson, shadowed_by, flags.get(lesson.id, ()), seen):
                yield repeat


def _dead_rules(lesson: Lesson) -> Iterator[Proposal]:
    for rule in lesson.rules:
        if cause := _why_never(rule):
            reason = f"The rule at {lesson.path}:{rule.line} can never match: {cause}."
            yield Proposal("dead", (lesson.id,), True, reason)


def _proved_repeat(
    lesson: Lesson, shipped: Candidates, guards: Mapping[str, Sequence[Guard]], languages: Languages
) -> Proposal | None:
    """Report a lesson that built-in ones cover, whatever the code."""
    wider = [each.id for each in shipped.wider(lesson)]
    theirs = [guard for name in wider for guard in guards[name]]
    if not theirs or not all(covers(theirs, guard, languages) for guard in guards[lesson.id]):
        return None
    names = listed([f"`{name}`" for name in wider])
    reason = f"Whatever the code, the built-in {names} flags all that `{lesson.id}` can."
    return Proposal("dead", (lesson.id, *wider), True, reason)


def _observed_repeat(
    lesson: Lesson, shadowed_by: set[str], flags: Sequence[Flag], seen: Sightings
) -> Proposal | None:
    """Report a lesson if one that shadows it also flags its examples and runs on all its files."""
    alike = shadowed_by.intersection(
        (flag.by for flag in flags if flag.code == "bad"),
        *(lessons for lessons in seen.together if lesson.id in lessons),
    )
    if not alike:
        return None
    name = min(alike)
    tried = "Bad examples" if any(each.kind == "bad" for each in lesson.examples) else "patterns"
    what = f"the {tried} of `{lesson.id}`, and all that it finds in this repository"
    return Proposal("dead", (lesson.id, name), False, f"The built-in `{name}` flags {what}.")


def _covered(project: Project, home: dict[str, str]) -> Iterator[tuple[tuple[str, str], str]]:
    """Yield the pairs of which one covers some of the other, with why they are not merged."""
    guards = by_lesson(project.guards())
    lessons = [lesson for lesson in project.playbook if lesson.id in guards]
    groups = mergeable(lessons, project.settings)
    treatment = {lesson.id: number for number, group in enumerate(groups) for lesson in group}
    candidates = Candidates(lessons)
    for narrow in lessons:
        for wide in candidates.wider(narrow):
            if home.get(wide.id, wide.id) == home.get(narrow.id, narrow.id):
                continue
            each = [
                covers(guards[wide.id], part, project.registry.languages)
                for part in _parts(guards[narrow.id])
            ]
            alike = treatment.get(wide.id, -1) == treatment.get(narrow.id, -2)
            if any(each) and (obstacle := _obstacle(wide, narrow, alike, all(each))):
                first, second = sorted((wide.id, narrow.id))
                what = f"`{narrow.id}`" if all(each) else f"a pattern of `{narrow.id}`"
                yield (first, second), f"`{wide.id}` flags all that {what} can, but {obstacle}."


def _parts(guards: Sequence[Guard]) -> Iterator[Guard]:
    """Yield a guard for each query, at the lowest severity."""
    for guard in guards:
        for language, queries in guard.rule.queries.items():
            for query in queries:
                rule = guard.rule._replace(queries={language: (query,)})
                yield guard._replace(rule=rule, severity="note", new_code="note")


def _obstacle(wide: Lesson, narrow: Lesson, alike: bool, whole: bool) -> str:
    if not alike:
        return "the settings treat them differently"
    if is_lower(wide.severity, narrow.severity):
        return f"only as a {wide.severity}"
    if is_lower(wide.in_new_code, narrow.in_new_code):
        return f"in new code only as a {wide.in_new_code}"
    return "" if whole else "not the rest of that lesson"


def _why_never(rule: Rule) -> str:
    if is_empty(rule.scope):
        return "`exclude` takes out all of its paths"
    every = (query for queries in rule.queries.values() for query in queries)
    return "its conditions rule out every match" if all(map(never_matches, every)) else ""
