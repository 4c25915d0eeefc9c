"""Prove lessons on their examples, in workers, since an example can crash a parser too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from guardlint.lessons.examples import ExampleFault, ExampleRunner
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.respell import escapes
from guardlint.project.project import Project
from guardlint.system.workers import Failure, in_workers


class Proof(NamedTuple):
    lesson: Lesson
    failures: Sequence[ExampleFault]
    warnings: Sequence[ExampleFault] = ()


def prove(project: Project, lessons: Sequence[Lesson], *, respell: bool = False) -> list[Proof]:
    """Return a proof for each lesson, by id. `respell` also warns of spellings that escape."""
    runner = ExampleRunner(project.registry.languages, project.registry.coded)

    def judge(lesson: Lesson) -> tuple[list[ExampleFault], list[ExampleFault]]:
        # Only its author can act on a warning, so a shipped lesson gets none.
        own = respell and lesson.origin == "project"
        return runner.failures(lesson), escapes(runner, lesson) if own else []

    proofs = []
    for lesson, result in in_workers(judge, lessons, 0, 3 * project.settings.seconds):
        if isinstance(result, Failure):
            proofs.append(Proof(lesson, [ExampleFault(1, f"an example failed: {result.cause}.")]))
        else:
            proofs.append(Proof(lesson, *result))
    return sorted(proofs, key=lambda proof: proof.lesson.id)
