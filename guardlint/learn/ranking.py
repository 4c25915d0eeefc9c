"""Rank the candidates by what one scan of the repository finds.

A good rule has other hits, and is supported by places that already use the fixed form. One with far
more hits than that support explains is too wide, unless it is kept to the part of the project that
it came from.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from glob import escape
from math import log2
from typing import Any, NamedTuple

from guardlint.engine.checker import Checker
from guardlint.engine.rule import Guard, Rule
from guardlint.learn.candidate import Candidate
from guardlint.learn.incident import is_under
from guardlint.model import Finding, Problem
from guardlint.project.facts import ProjectFacts
from guardlint.project.project import Project
from guardlint.scan.scan import Progress, scan

_MOST_SCANNED = 36
# So many hits need no support to be believed.
_BELIEVABLE = 14
# Company counts up to this many hits.
_ENOUGH_COMPANY = 12
_MOST_SUPPORT = 60
# Below these a rule says more about one place than about a mistake.
_LEAST_MERIT = -1.35
_LEAST_MERIT_IN_COMPANY = -0.9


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
    guards = {rule.yaml: Guard(_name(rule), "", "", "note", rule) for rule in rules}
    most_bytes = project.settings.most_bytes
    checker = Checker([*guards.values()], project.registry.languages, {}, most_bytes=most_bytes)
    report = scan(project.without_cache(), checker=checker, progress=progress)
    found: dict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        found[finding.lesson].append(finding)
    facts = ProjectFacts(project.files, project.settings, project.registry.languages)
    scored: list[Candidate] = []
    for each in chosen:
        hits = found[_name(each.rule)]
        uses = found[_name(each.fixed_form)] if each.fixed_form else []
        # The fixed form may be a part of the mistake, as `close()` is of `defer close()`.
        flagged = {(hit.path, hit.line) for hit in hits}
        support = [use for use in uses if (use.path, use.line) not in flagged]
        whole = each._replace(hits=tuple(hits), support=len(support))
        scored += [whole] if given else [whole, *_scoped(whole, support, facts)]
    honest = [each for each in scored if given or _is_honest(each)]
    problems = [problem for problem in report.problems if problem.path]
    return Ranking(sorted(honest, key=_score, reverse=True), problems)


def _name(rule: Rule) -> str:
    """Name a rule that has no lesson yet, for a problem in the scan to quote."""
    return " ".join(rule.yaml.split("\n")[1:]).strip() + f" in {', '.join(rule.queries)}"


def _score(candidate: Candidate) -> float:
    return _merit(candidate) - candidate.doubt


def _merit(candidate: Candidate) -> float:
    """Weigh hits and support against cost. The first hit counts most, so width alone gains little."""
    hits, support = len(candidate.hits), max(0, candidate.support - candidate.explains)
    company = 0.6 * bool(hits) + 0.25 * log2(1 + min(hits, _ENOUGH_COMPANY))
    convention = 0.3 * support / (support + hits + 1)
    believed = _BELIEVABLE + 2 * candidate.explains + min(support / 4, _MOST_SUPPORT)
    flood = 0.9 * log2(max(1, hits / believed))
    return company + convention + log2(candidate.explains) - flood - candidate.cost


def _is_honest(candidate: Candidate) -> bool:
    return _merit(candidate) >= (_LEAST_MERIT_IN_COMPANY if candidate.hits else _LEAST_MERIT)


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
        # A folder that holds most of the hits is no boundary of the mistake.
        if len(hits) in seen or (place != "." and 2 * len(hits) > len(whole.hits)):
            continue
        seen.add(len(hits))
        scope: Mapping[str, Any] = kind
        cost = 0.2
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
