"""Run rules that have no lesson yet on a repository."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from guardlint.engine.checker import Checker
from guardlint.engine.rule import ANY_LANGUAGE, Guard, Rule
from guardlint.engine.scope import inline_tests, is_test_file
from guardlint.learn.judge.ranking import MOST_LEFT
from guardlint.learn.read.incident import Incident
from guardlint.learn.trial import in_isolation
from guardlint.learn.values import Theory
from guardlint.model import Finding, Problem
from guardlint.project.project import Project
from guardlint.scan.discovery import targets
from guardlint.scan.scan import Progress, scan
from guardlint.syntax.source import Source

_FIRST_FILES = 60


def surveyed(
    project: Project,
    theories: Sequence[Theory],
    incident: Incident,
    progress: Progress | None,
    unread: set[str],
) -> list[Theory]:
    """Return the theories with the hits that the fix left, but none that fires everywhere.

    The files that could not be checked are added to `unread`.
    """
    alive = {each.compiled.yaml: each for each in theories if each.compiled}
    given_up: dict[str, Theory] = {}
    first = [pair.path for pair in incident.pairs if project.files.is_file(pair.path)]
    waiting = first + _files_for(project, theories, set(first)) if alive else []
    size, total = len(first) + _FIRST_FILES, len(waiting)
    # Most of the time goes to rules with many hits, and a few files give those away.
    while waiting and alive:
        names, waiting, size = waiting[:size], waiting[size:], size * 4
        found, problems = hits_of(project, (each.compiled for each in alive.values()), names)
        unread.update(problem.path for problem in problems)
        for key, each in list(alive.items()):
            left = each.left | {(hit.path, hit.line, hit.column) for hit in found[key]}
            alive[key] = each._replace(left=left)
            # It may yet be kept to source or to tests, and lose some of them.
            if len(left) > 2 * MOST_LEFT + 2 * len(each.drafts):
                given_up[key] = alive.pop(key)
        if progress:
            progress(total - len(waiting), total)
    # The user calls an example a mistake, however often the project makes it.
    kept = alive | given_up if incident.examples else alive
    own = ((each, kept.get(each.compiled.yaml)) for each in theories if each.compiled)
    return [each._replace(left=done.left) for each, done in own if done]


def hits_of(
    project: Project, rules: Iterable[Rule | None], paths: Sequence[str] = ()
) -> tuple[Mapping[str, list[Finding]], list[Problem]]:
    """Return each rule's findings, by its text, and the files that could not be checked."""
    texts = {_name(rule): rule for rule in rules if rule}
    guards = [Guard(name, "", "", "note", rule) for name, rule in texts.items()]
    languages, settings = project.registry.languages, project.settings
    checker = Checker(guards, languages, {}, most_bytes=settings.most_bytes, tests=settings.tests)
    report = scan(project.without_cache(), paths, checker=checker)
    found: dict[str, list[Finding]] = {rule.yaml: [] for rule in texts.values()}
    for finding in report.findings:
        found[texts[finding.lesson].yaml].append(finding)
    return found, [problem for problem in report.problems if problem.path]


def test_finder(project: Project) -> Callable[[str, int], bool]:
    """Return what says whether a line of a file is in a test. Some languages keep them in source."""

    def read(source: Source) -> list[range]:
        return [range(source.line(a), source.line(b) + 1) for a, b in inline_tests(source)]

    @cache
    def tests_in(path: str) -> list[range]:
        language = project.registry.languages.of_path(path)
        if is_test_file(project.settings.tests, path, language):
            return [range(sys.maxsize)]
        if not (language and language.tests.inline and project.files.is_file(path)):
            return []
        return in_isolation(project, lambda: read(Source(path, project.files.read(path), language)))

    return lambda path, line: any(line in lines for lines in tests_in(path))


def _files_for(project: Project, theories: Sequence[Theory], done: set[str]) -> list[str]:
    """Return the files that may hold code in the theories' languages."""
    names = {name for each in theories for name in each.languages}
    return [
        path
        for path, language in targets(project)
        if path not in done
        if ANY_LANGUAGE in names or (language and (language.name in names or language.embedded))
    ]


def _name(rule: Rule) -> str:
    """Name a rule for a problem in the scan to quote."""
    return " ".join(rule.yaml.split())
