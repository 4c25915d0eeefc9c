"""Prove lessons on their examples, in workers, since an example can crash a parser too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from guardlint.lessons.examples import Failure, Prover
from guardlint.lessons.lesson import Lesson
from guardlint.project import workers
from guardlint.project.project import Project


class Proof(NamedTuple):
    lesson: Lesson
    failures: Sequence[Failure]
    warnings: Sequence[Failure] = ()


def prove(project: Project, lessons: Sequence[Lesson]) -> list[Proof]:
    """Return a proof for each lesson, by id."""
    prover = Prover(project.registry.languages, project.registry.coded)
    proofs = []
    for lesson, result in workers.in_workers(
        prover.failures, lessons, 0, 3 * project.settings.seconds
    ):
        if isinstance(result, workers.Failure):
            proofs.append(Proof(lesson, [Failure(1, f"an example failed: {result.cause}.")]))
        else:
            proofs.append(Proof(lesson, result))
    return sorted(proofs, key=lambda proof: proof.lesson.id)
