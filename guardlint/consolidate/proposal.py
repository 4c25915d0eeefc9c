"""What a plan consists of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding

Kind = Literal[
    "duplicate", "subsumed", "scope", "family", "widening", "overlap", "conflict", "dead"
]
_MOST_NAMED = 5


class Merge(NamedTuple):
    """A lesson, and the ids of the playbook's files that it takes the place of."""

    lesson: Lesson
    replaces: frozenset[str]


class Place(NamedTuple):
    path: str
    line: int


class Proposal(NamedTuple):
    kind: Kind
    lessons: tuple[str, ...]
    # True for all code; otherwise it was observed in this repository and the examples.
    proved: bool
    reason: str
    # None where there is only something to report.
    merge: Merge | None = None
    # Whether `--apply` carries it out without being told its id.
    automatic: bool = False
    places: tuple[Place, ...] = ()
    id: str = ""

    @property
    def action(self) -> Literal["apply", "offer", "report"]:
        return "apply" if self.automatic else "offer" if self.merge else "report"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Return "a, b and c", with a count in the place of the end of a long list."""
    if len(words) > _MOST_NAMED:
        words = [*words[: _MOST_NAMED - 1], f"{len(words) - _MOST_NAMED + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def named(lessons: Iterable[Lesson]) -> str:
    return listed([f"`{lesson.id}`" for lesson in lessons])


def places_of(findings: Iterable[Finding]) -> tuple[Place, ...]:
    return tuple(sorted({Place(finding.path, finding.line) for finding in findings}))


def overlap(one: Finding, other: Finding) -> bool:
    """Say whether two findings share some code."""
    (start, end), (other_start, other_end) = (
        ((each.line, each.column), (each.end_line, each.end_column)) for each in (one, other)
    )
    shared = start == other_start or (start < other_end and other_start < end)
    return shared and one.path == other.path
