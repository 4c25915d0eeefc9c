"""Run every lesson on the examples of the others."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from guardlint.consolidate.sightings import Sightings
from guardlint.engine.checker import Checker
from guardlint.engine.rule import Guard, Scope
from guardlint.engine.scope import Facts, applies
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Example, Lesson
from guardlint.model import Problem
from guardlint.patterns.compile import CAPTURE
from guardlint.project.facts import ProjectFacts
from guardlint.project.project import Project
from guardlint.subsume.scopes import covered
from guardlint.system.workers import Failure, in_workers


class Flag(NamedTuple):
    """Another lesson's finding in an example, or in what a fix makes of a Bad one."""

    by: str
    # "bad" is given once, to a lesson that flags all the Bad examples.
    code: Literal["good", "bad", "fix"]
    example: Example


def crosscheck(
    project: Project, runner: ExampleRunner, seen: Sightings
) -> tuple[dict[str, list[Flag]], list[Problem]]:
    """Return what flags each of the project's lessons, where both could apply to one file."""
    guards = by_lesson(project.guards())
    # Scopes are asked afterwards, so that one index of the rules serves every example.
    unscoped = [
        guard._replace(rule=guard.rule._replace(scope=Scope()), narrowed=())
        for each in guards.values()
        for guard in each
        if not _is_about_the_file(guard)
    ]
    checker = Checker(unscoped, runner.languages, runner.coded)
    facts = ProjectFacts(project.files, project.settings, runner.languages)
    lessons = [lesson for lesson in project.playbook if lesson.id in guards]
    work = partial(_flags, checker=checker, runner=runner, facts=facts)
    results = in_workers(work, lessons, 0, 3 * project.settings.seconds)
    found, problems = {}, []
    for lesson, flags in sorted(results, key=lambda result: result[0].id):
        if isinstance(flags, Failure):
            cause = f"an example could not be checked: {flags.cause}. Run `guardlint test`."
            problems.append(Problem(lesson.path, cause))
        else:
            found[lesson.id] = [f for f in flags if _may_meet(lesson, f, guards, seen, facts)]
    return found, problems


def by_lesson(guards: Iterable[Guard]) -> dict[str, list[Guard]]:
    found: dict[str, list[Guard]] = {}
    for guard in guards:
        if guard.rule.queries:
            found.setdefault(guard.lesson, []).append(guard)
    return found


def _flags(lesson: Lesson, checker: Checker, runner: ExampleRunner, facts: Facts) -> list[Flag]:
    def flagging(example: Example, data: bytes | None = None) -> set[str]:
        source = runner.source(lesson, example, data)
        outcome = checker.check(source, checker.applicable(source.path, source.language, facts))
        return {finding.lesson for finding in outcome.findings} - {lesson.id}

    good, bad = ([each for each in lesson.examples if each.kind == k] for k in ("good", "bad"))
    bad = bad or list(_made_up_examples(lesson, runner))
    found = [Flag(name, "good", example) for example in good for name in flagging(example)]
    before = [flagging(example) for example in bad]
    found += [Flag(name, "bad", bad[0]) for name in set.intersection(*before or [set()])]
    for example, names in zip(bad, before, strict=True):
        if any(rule.fix for rule in lesson.rules):
            after = flagging(example, runner.fixed(lesson, example).data)
            found += [Flag(name, "fix", example) for name in after - names]
    return sorted(found, key=lambda flag: (flag.by, flag.example.line))


def _made_up_examples(lesson: Lesson, runner: ExampleRunner) -> Iterator[Example]:
    """Yield stand-ins for Bad examples: each pattern, with a name in each of its holes."""

    def name(hole: re.Match[str]) -> str:
        return hole[0].strip("$._").lower() or "x"

    for rule in lesson.rules:
        spelt = {q.text: key for key, each in rule.queries.items() for q in each if q.pattern}
        for text, language in spelt.items():
            example = Example("bad", re.sub(rf"{CAPTURE}|\.\.\.", name, text), language, rule.line)
            if any(each.lesson == lesson.id for each in runner.run(lesson, example).findings):
                yield example


def _may_meet(
    lesson: Lesson, flag: Flag, guards: Mapping[str, Sequence[Guard]], seen: Sightings, facts: Facts
) -> bool:
    """Say whether the lesson and the one that flagged its example could apply to one file."""
    if flag.example.path:
        return any(applies(guard, flag.example.path, facts) for guard in guards[flag.by])
    own, theirs = (
        [(guard.rule.scope, *guard.narrowed) for guard in guards[name]]
        for name in (lesson.id, flag.by)
    )
    here = any({lesson.id, flag.by} <= lessons for lessons in seen.together)
    return here or any(covered(theirs, x) for x in own) or any(covered(own, x) for x in theirs)


def _is_about_the_file(guard: Guard) -> bool:
    """Say whether a rule judges a whole file. An example is a fragment, and would fail it."""
    every = (query for queries in guard.rule.queries.values() for query in queries)
    return any(query.kind in ("file", "change") for query in every)
