"""Work out all that can be done, and said, about a project's overlapping lessons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from guardlint.consolidate.crosscheck import crosscheck
from guardlint.consolidate.merger import Merger, clusters, mergeable
from guardlint.consolidate.offers import offers
from guardlint.consolidate.proposal import Merge, Proposal, named
from guardlint.consolidate.reports import conflicts, dead, overlaps
from guardlint.consolidate.sightings import Sightings, sightings
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError, Problem, suggestion
from guardlint.project.project import Project
from guardlint.system.workers import Failure, in_workers


class Plan(NamedTuple):
    proposals: Sequence[Proposal]
    # What could not be looked at, so that the plan may lack something.
    problems: Sequence[Problem] = ()

    def chosen(self, ids: Sequence[str] = ()) -> list[Proposal]:
        """Return the proposals with these ids, or else those that need no one's consent."""
        by_id = {proposal.id: proposal for proposal in self.proposals}
        for name in ids:
            if name not in by_id:
                remedy = suggestion(name, by_id) or "`guardlint consolidate` lists them."
                raise GuardlintError(f"there is no proposal `{name}`. {remedy}")
            if by_id[name].merge is None:
                raise GuardlintError(f"`{name}` is only a report. Edit the lessons by hand.")
        return [each for each in self.proposals if (each.id in ids if ids else each.automatic)]


def make_plan(
    project: Project, *, proved_only: bool = False, seen: Sightings | None = None
) -> Plan:
    """Return all proposals. With `proved_only`, only the merges, which need no file of the repository.

    A caller that has checked the repository gives what it has `seen`.
    """
    runner = ExampleRunner(project.registry.languages, project.registry.coded)
    pinned = project.with_playbook([]).ids
    merger = Merger(project.settings, runner, {*map(str.lower, project.ids)}, pinned)
    proposals, problems = _merges(project, merger)
    if not proved_only:
        merges = outcome(each for each in proposals if each.automatic)
        seen = seen or sightings(project)
        flags, failed = crosscheck(project, runner, seen)
        told = {frozenset(each.lessons) for each in proposals if each.kind == "conflict"}
        proposals += offers(project, merges, merger, seen)
        proposals += overlaps(project, merges, seen)
        proposals += [x for x in conflicts(project, flags) if frozenset(x.lessons) not in told]
        proposals += dead(project, flags, seen)
        problems += [*seen.problems, *failed]
    return Plan(list(_with_ids(proposals)), problems)


def outcome(proposals: Iterable[Proposal]) -> list[Merge]:
    """Return the lessons that proposals come to. One that builds on another takes its place."""
    latest: dict[str, Proposal] = {}
    for proposal in proposals:
        assert proposal.merge
        for name in proposal.merge.replaces:
            earlier = latest.get(name)
            if earlier and not earlier.automatic:
                cause = f"`{earlier.id}` and `{proposal.id}` both change `{name}`."
                raise GuardlintError(f"{cause} Apply one, and then look at the plan again.")
            latest[name] = proposal
    merges = {each.merge.lesson.id: each.merge for each in latest.values() if each.merge}
    return [merges[name] for name in sorted(merges)]


def _merges(project: Project, merger: Merger) -> tuple[list[Proposal], list[Problem]]:
    groups = mergeable(project.playbook, project.settings)
    work = [cluster for group in groups for cluster in clusters(group)]
    results = in_workers(merger.run, work, 0, 12 * project.settings.seconds)
    proposals: list[Proposal] = []
    problems = []
    taken = set(merger.taken)
    for cluster, result in sorted(results, key=lambda pair: pair[0][0].id):
        if not isinstance(result, Failure) and _new_ids(cluster, result) & taken:
            # Two clusters chose one name for their families.
            merger.taken = taken
            [(_, result)] = in_workers(merger.run, [cluster], 1, 12 * project.settings.seconds)
        if isinstance(result, Failure):
            cause = f"{named(cluster)} could not be compared: {result.cause}."
            problems.append(Problem(cluster[0].path, f"{cause} Run `guardlint test` on them."))
        else:
            taken |= _new_ids(cluster, result)
            proposals += result
    merger.taken = taken
    return proposals, problems


def _new_ids(cluster: Sequence[Lesson], proposals: Iterable[Proposal]) -> set[str]:
    return {each.merge.lesson.id for each in proposals if each.merge} - {x.id for x in cluster}


def _with_ids(proposals: Iterable[Proposal]) -> Iterator[Proposal]:
    """Name each proposal after its lessons, so that its id holds while other lessons come and go."""
    seen: Counter[str] = Counter()
    for proposal in proposals:
        merged = proposal.merge and proposal.proved and [proposal.merge.lesson.id]
        widened = proposal.kind == "widening" and proposal.lessons
        name = f"{proposal.kind}:{'+'.join(merged or widened or proposal.lessons)}"
        seen[name] += 1
        yield proposal._replace(id=name if seen[name] == 1 else f"{name}:{seen[name]}")
