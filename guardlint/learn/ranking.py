"""Let the repository rank the candidates, in one scan.

A good rule has company. Places that already use the fixed form support it. One that fires far more
often than that has lost the point, unless it is kept to the part of the project that it came from.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from glob import escape
from math import log2
from typing import Any, NamedTuple

from guardlint.engine.checker import Checker
from guardlint.engine.rule import Guard
from guardlint.learn.candidate import Candidate
from guardlint.learn.incident import is_under
from guardlint.model import Finding, Problem
from guardlint.project.cache import Cache
from guardlint.project.facts import ProjectFacts
from guardlint.project.project import Project
from guardlint.project.scan import Progress, scan

_MOST_SCANNED = 36
# So many hits need no support to be believed.
_BELIEVABLE = 14
# Company counts up to this many hits.
_ENOUGH_COMPANY = 40
# Below this score a rule says more about one place than about a mistake.
_HONEST = -1.75


class Ranking(NamedTuple):
    candidates: list[Candidate]
    problems: Sequence[Problem]


def rank(
    project: Project, candidates: Sequence[Candidate], progress: Progress | None, *, given: bool
) -> Ranking:
    """Return the honest candidates with their hits, best first. A `given` rule is left as it is."""
    unique = {each.rule.yaml: each for each in sorted(candidates, key=_score)}
    chosen = sorted(unique.values(), key=_score, reverse=True)[:_MOST_SCANNED]
    rules = [rule for each in chosen for rule in (each.rule, each.fixed_form) if rule]
    guards = {rule.yaml: Guard(rule.yaml, "", "", "note", rule) for rule in rules}
    most_bytes = int(project.settings.megabytes * 1e6)
    checker = Checker([*guards.values()], project.registry.languages, {}, most_bytes=most_bytes)
    report = scan(replace(project, cache=Cache()), checker=checker, progress=progress)
    found: dict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        found[finding.lesson].append(finding)
    facts = ProjectFacts(project.files, project.settings, project.registry.languages)
    scored: list[Candidate] = []
    for each in chosen:
        support = found[each.fixed_form.yaml] if each.fixed_form else []
        whole = each._replace(hits=tuple(found[each.rule.yaml]), support=len(support))
        scored += [whole] if given else [whole, *_scoped(whole, support, facts)]
    honest = [each for each in scored if given or _score(each) >= _HONEST]
    problems = [problem for problem in report.problems if problem.path]
    return Ranking(sorted(honest, key=_score, reverse=True), problems)


def _score(candidate: Candidate) -> float:
    hits, support = len(candidate.hits), max(0, candidate.support - candidate.explains)
    company = 0.5 * bool(hits) + 0.45 * log2(1 + min(hits, _ENOUGH_COMPANY))
    believed = _BELIEVABLE + 2 * candidate.explains + min(support, 60)
    flood = 1.3 * log2(max(1, hits / believed))
    return company + log2(candidate.explains) - flood - candidate.cost


def _scoped(whole: Candidate, support: list[Finding], facts: ProjectFacts) -> Iterator[Candidate]:
    """Yield the rule kept to tests or to source, to each folder above its file, and to that file."""
    if len(whole.hits) <= _BELIEVABLE or not facts.files.is_file(whole.path):
        return
    in_tests = facts.is_test(whole.path)
    kind = {"files": "tests" if in_tests else "source"}
    parts = whole.path.split("/")
    places = [".", *("/".join(parts[:end]) for end in range(1, len(parts) + 1))]
    seen = {len(whole.hits)}
    for place in places:
        hits, uses = (
            [f for f in each if is_under(f.path, [place]) and facts.is_test(f.path) == in_tests]
            for each in (whole.hits, support)
        )
        if len(hits) in seen:
            continue
        seen.add(len(hits))
        scope: Mapping[str, Any] = kind
        cost = 0.3
        if place == whole.path:
            scope, cost = {"paths": [f"/{escape(place)}"]}, 1.0
        elif place != ".":
            scope, cost = {"paths": [f"/{escape(place)}/"], **kind}, 0.7
        yield whole._replace(
            keys={"languages": whole.keys["languages"], **scope, **whole.keys},
            cost=whole.cost + cost,
            hits=tuple(hits),
            support=len(uses),
        )
