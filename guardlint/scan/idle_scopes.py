"""Find the scopes that match no file, so that their lesson passes without looking."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from guardlint.engine.rule import ANY_LANGUAGE, Rule
from guardlint.engine.scope import applies, in_globs
from guardlint.lessons.lesson import Lesson
from guardlint.project.facts import ProjectFacts
from guardlint.project.project import Project
from guardlint.scan.discovery import Target, targets
from guardlint.syntax.embedding import guests

# Files, by the languages whose rules can read them.
_ByLanguages = dict[frozenset[str], list[str]]


class IdleScope(NamedTuple):
    lesson: str
    # Where the scope is written.
    path: str
    line: int
    message: str


def idle_scopes(project: Project, lessons: Sequence[Lesson]) -> list[IdleScope]:
    """Look at the project's own lessons, and at the `paths` that its settings give any lesson."""
    configured = project.settings.lessons
    wanted = [
        lesson
        for lesson in lessons
        if lesson.enabled
        and (lesson.origin == "project" or configured.keys() & {lesson.id, *lesson.aliases})
    ]
    if not wanted:
        return []
    every = targets(project)
    files = _by_languages(every)
    names = [*(each.name for each in every), *project.files.absent]
    facts = project.facts()
    found = []
    for lesson in wanted:
        for name in sorted(configured.keys() & {lesson.id, *lesson.aliases}):
            table = project.settings.table.table("lessons").table(name)
            for message in _unmatched(configured[name].paths, names):
                found.append(IdleScope(lesson.id, table.path, table.line("paths"), message))
        if lesson.origin != "project":
            continue
        for rule in lesson.rules:
            if _forbids_new_files(rule):
                continue
            messages = list(_unmatched(rule.scope.paths, names))
            if not messages and not project.files.absent and _is_idle(lesson, rule, files, facts):
                keys = "`languages`, `paths`, `exclude`, `files` and `when`"
                messages = [f"this rule applies to no file. Look at its {keys}."]
            found += [IdleScope(lesson.id, lesson.path, rule.line, each) for each in messages]
    return found


def _by_languages(files: Sequence[Target]) -> _ByLanguages:
    found: _ByLanguages = {}
    for language, group in groupby(files, key=lambda file: file.language):
        held = (each.name for each in (language, *guests(language)) if each)
        found.setdefault(frozenset({ANY_LANGUAGE, *held}), []).extend(file.name for file in group)
    return found


def _forbids_new_files(rule: Rule) -> bool:
    """Such a rule's scope is meant to stay empty."""
    queries = [query for each in rule.queries.values() for query in each]
    return rule.on_change and any(each.text == "added" and not each.conditions for each in queries)


def _unmatched(globs: tuple[str, ...], names: Sequence[str]) -> Iterator[str]:
    for glob in globs:
        if not glob.startswith("!") and not any(in_globs((glob,), name) for name in names):
            yield f"`{glob}` in `paths` matches no file that is checked. Correct it, or remove it."


def _is_idle(lesson: Lesson, rule: Rule, files: _ByLanguages, facts: ProjectFacts) -> bool:
    """Say whether a scope leaves out every file that the rule could read."""
    # A rule that asks for a missing file is meant to apply to none.
    when = tuple(fact for fact in rule.scope.when if not fact.name.startswith("no-"))
    scope = rule.scope._replace(when=when, companion=())
    guard = lesson.guard(rule._replace(scope=scope))
    readable = [
        name for held, names in files.items() if not held.isdisjoint(rule.queries) for name in names
    ]
    return bool(readable or scope.paths) and not any(applies(guard, n, facts) for n in readable)
