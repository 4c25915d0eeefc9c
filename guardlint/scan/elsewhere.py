"""Gather what rules on several files need from the rest of the project, and join it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from guardlint.engine.checker import Checker, Outcome
from guardlint.engine.join import Gathered, asked, gathered, joined
from guardlint.engine.scope import applies, in_globs
from guardlint.engine.sides import Collector, Side
from guardlint.model import Problem
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.scan.discovery import is_excluded, language_of, shut_folders
from guardlint.scan.scan import Job, failed, outcomes_of
from guardlint.syntax.language import suffix_of


def decided(
    project: Project, checker: Checker, outcomes: Sequence[Outcome], jobs: int = 0
) -> list[Outcome]:
    """Return the outcomes with their candidates decided. Only the sides that they ask are read."""
    collector = Collector(checker)
    # A file that was named need not be one that git lists.
    asking = (each.candidates[0].finding.path for each in outcomes if each.candidates)
    names = {*project.files.names, *asking}
    sides = _gather(project, collector, asked(outcomes), names, jobs)
    for folder in shut_folders(project):
        for each in sides.values():
            if _may_reach(each.side, folder):
                each.unread.append(failed(folder, "the folder cannot be read"))
    lookups = collector.numbers(name for name, each in sides.items() if not each.side.coded)
    for job in _jobs(project, collector, lookups, project.files.absent):
        cause = "the sparse checkout leaves it out. Add it with `git sparse-checkout add`."
        for number in lookups.intersection(job.numbers):
            sides[collector.sides[number].name].unparsed.append(Problem(job.name, cause))
    *found, needed = joined(outcomes, sides)
    # A file that no rule could read is named once.
    said = {(each.path, each.message.partition(", but ")[2]) for each in needed.problems}
    return [
        *(
            each._replace(problems=[p for p in each.problems if (p.path, p.message) not in said])
            for each in found
        ),
        needed,
    ]


def dependents(
    now: Project, then: Project, checker: Checker, changed: Collection[str], jobs: int = 0
) -> set[str]:
    """Return the files whose verdict may differ between two states, since these other files do."""
    collector = Collector(checker)
    looked_at = [side.name for side in collector.sides if not side.asks]
    before, after = (_gather(each, collector, looked_at, changed, jobs) for each in (then, now))
    touched = dict(_differences(before, after))
    askers = {
        side.name: touched[side.asks or side.name]
        for side in collector.sides
        if (side.asks or side.coded) and (side.asks or side.name) in touched
    }
    if not askers:
        return set()
    return {
        mention.place.path
        for name, side in _gather(now, collector, askers, now.files.names, jobs).items()
        for mention in side.mentions
        if (keys := askers[name]) is None or not keys.isdisjoint(mention.claim.keys)
    }


def side_files(project: Project, checker: Checker, names: Iterable[str]) -> list[str]:
    """Return those of these files that a rule on several files may look into."""
    collector = Collector(checker)
    looked_at = collector.numbers(side.name for side in collector.sides if not side.asks)
    return [job.name for job in _jobs(project, collector, looked_at, names)]


def _differences(
    before: Mapping[str, Gathered], after: Mapping[str, Gathered]
) -> Iterator[tuple[str, set[str] | None]]:
    """Yield each side that differs, with the values that do; None where any may matter."""
    for name, side in after.items():
        old, new = _values(before[name]), _values(side)
        is_unsure = any(each.unread or each.unparsed for each in (before[name], side))
        if is_unsure or (old != new and side.side.coded):
            yield name, None
        elif differing := set(old) ^ set(new):
            yield name, {key for _, key in differing}


def _values(side: Gathered) -> list[tuple[str, str]]:
    mentions = sorted(side.mentions, key=lambda mention: mention.place)
    return [(each.place.path, key) for each in mentions for key in each.claim.keys]


def _gather(
    project: Project, collector: Collector, sides: Iterable[str], names: Iterable[str], jobs: int
) -> dict[str, Gathered]:
    wanted = collector.numbers(sides)
    work = list(_jobs(project, collector, wanted, filter(project.files.is_file, names)))
    project.files.preload(job.name for job in work)
    # One large catalogue is worth keeping, so the number of files does not decide.
    key = " ".join(side.name for side in collector.sides)
    found = outcomes_of(project, collector, work, jobs, kept_as=key) if work else ()
    return gathered(
        (collector.sides[number] for number in sorted(wanted)),
        (
            (job.name, [collector.sides[n].name for n in job.numbers if n in wanted], outcome)
            for job, outcome in sorted(found, key=lambda result: result[0].name)
        ),
    )


def _jobs(
    project: Project, collector: Collector, wanted: set[int], names: Iterable[str]
) -> Iterator[Job]:
    """Yield the files of the wanted sides. Each gets all its sides, so that one result serves all runs."""
    facts = project.facts()
    guards = [collector.guards[number] for number in wanted]
    # The baseline quotes flagged code.
    kept = sorted(
        n for n in names if n != BASELINE_FILE and any(applies(g, n, facts) for g in guards)
    )
    project.files.preload(name for name in kept if not suffix_of(name))
    for name in kept:
        language = language_of(project, name)
        numbers = collector.applicable(name, language, facts)
        if numbers and is_excluded(project, name):
            numbers = tuple(n for n in numbers if _names(collector.sides[n], name))
        if not wanted.isdisjoint(numbers):
            yield Job(name, language, numbers)


def _names(side: Side, path: str) -> bool:
    """A catalogue or a generated file may be excluded from checks, and still be looked into."""
    plain = tuple(glob for glob in side.guard.rule.scope.paths if not re.search(r"[*?!]", glob))
    return not (side.coded or side.asks) and in_globs(plain, path)


def _may_reach(side: Side, folder: str) -> bool:
    """Say whether a side's paths can select something in a folder."""
    for glob in side.guard.rule.scope.paths or ("*",):
        head = re.split(r"[*?\[\\]", glob.removeprefix("./").lstrip("/"))[0]
        if "/" not in glob.rstrip("/") or head.startswith(folder) or folder.startswith(head):
            return True
    return False
