"""Run rules that have no lesson yet on a repository."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from guardlint.engine.checker import Checker
from guardlint.engine.rule import ANY_LANGUAGE, Guard, Rule
from guardlint.engine.scope import inline_tests, is_test_file
from guardlint.learn.judge.ranking import MOST_LEFT
from guardlint.learn.trial import Study, in_isolation, source_of
from guardlint.learn.values import Theory
from guardlint.model import Finding
from guardlint.output.plain import one_line
from guardlint.project.project import Project
from guardlint.scan.discovery import targets
from guardlint.scan.scan import scan
from guardlint.syntax.source import Source

_FIRST_FILES = 60


def surveyed(study: Study, theories: Sequence[Theory], *, whole: bool = False) -> list[Theory]:
    """Return the theories with the hits that the fix left. Unless `whole`, give up on floods."""
    waiting, edited = _paths(study, theories), study.incident.pairs
    rules = {each.compiled.yaml: each.compiled for each in theories if each.compiled}
    left: dict[str, set[tuple[str, int, int]]] = {text: set() for text in rules}
    size, total = len(edited) + _FIRST_FILES, len(waiting)
    # Most of the time goes to rules with many hits, and a few files give those away.
    while waiting and rules:
        paths, waiting, size = waiting[:size], waiting[size:], size * 4
        for text, found in hits_of(study, rules.values(), paths).items():
            left[text].update((hit.path, hit.line, hit.column) for hit in found)
            # It may yet be kept to source or to tests, and lose half of them.
            if len(left[text]) > 2 * MOST_LEFT + 2 * len(edited) and not whole:
                del rules[text]
        if study.progress:
            study.progress(total - len(waiting), total)
    # The user calls an example a mistake, however often the project makes it.
    kept = left if study.incident.examples else rules
    own = ((each, each.compiled.yaml) for each in theories if each.compiled)
    return [each._replace(left=frozenset(left[text])) for each, text in own if text in kept]


def hits_of(
    study: Study, rules: Iterable[Rule | None], paths: Sequence[str] = ()
) -> Mapping[str, list[Finding]]:
    """Return each rule's findings by its text, which also names it in a problem."""
    named = {" ".join(rule.yaml.split()): rule for rule in rules if rule}
    guards = [Guard(name, "", "", "note", rule) for name, rule in named.items()]
    limits = study.project.settings
    checker = Checker(guards, study.languages, {}, most_bytes=limits.most_bytes, tests=limits.tests)
    report = scan(study.project.without_cache(), paths, checker=checker)
    study.notes.extend(f"{one_line(x.path)}: {x.message}" for x in report.problems if x.path)
    return {x.yaml: [f for f in report.findings if f.lesson == name] for name, x in named.items()}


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
        return in_isolation(project, lambda: read(source_of(project, path)))

    return lambda path, line: any(line in lines for lines in tests_in(path))


def _paths(study: Study, theories: Sequence[Theory]) -> list[str]:
    """Return the files that may hold code in the theories' languages, the edited ones first."""
    names = {name for each in theories for name in each.languages}
    edited = {pair.path for pair in study.incident.pairs}
    found = (
        path
        for path, language in targets(study.project)
        if ANY_LANGUAGE in names or (language and (language.name in names or language.embedded))
    )
    return sorted(found, key=lambda path: path not in edited)
