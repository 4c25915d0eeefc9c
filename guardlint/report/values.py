"""What a report holds. Every format renders an `Overview`, and asks the project nothing."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from guardlint.lessons.lesson import Lesson
from guardlint.model import Finding

COUNTS = ("standing", "suppressed", "introduced", "fixed", "caught")


class Waiver(NamedTuple):
    """The comment that silences one finding."""

    path: str
    line: int
    reason: str
    # False for a plain comment that the lesson takes as an excuse.
    is_suppression: bool
    # The day on which its line was last changed, and the days since. None where that is not known.
    date: str | None = None
    days: int | None = None


class Figures(NamedTuple):
    """All that is known of one lesson's use."""

    lesson: Lesson
    findings: Sequence[Finding] = ()
    # The fingerprints of the findings that the baseline holds.
    frozen: Collection[str] = ()
    waivers: Sequence[Waiver] = ()
    introduced: int = 0
    fixed: int = 0
    # Findings that commits took out by waiving them. They are not among the fixed.
    waived: int = 0
    caught: int = 0
    # The counts that cannot be known, and so are 0.
    unknown: Collection[str] = ()
    # Its standing findings at even steps through the history. The last is today's.
    trend: Sequence[int] = ()
    # Whether the settings have a table for it, which wins over its own file.
    is_configured: bool = False

    @property
    def standing(self) -> int:
        return len(self.findings)

    @property
    def suppressed(self) -> int:
        return len(self.waivers)

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in COUNTS}

    @property
    def status(self) -> Literal["active", "quiet", "advice"]:
        if not self.lesson.rules:
            return "advice"
        return "active" if self.waived or any(self.counts.values()) else "quiet"


class Point(NamedTuple):
    """The standing findings at one commit of the mainline, or, with no commit, in the work tree."""

    commit: str
    date: str
    standing: int


class History(NamedTuple):
    commits: int
    first_date: str
    last_date: str
    # The commits that changed the project, merges aside, and those that changed only guardrails.
    changing: int
    guardrail_only: int
    # The oldest first.
    debt: Sequence[Point]

    @property
    def guardrail_share(self) -> float:
        return self.guardrail_only / self.changing if self.changing else 0


class Planned(NamedTuple):
    """One proposal of the consolidator."""

    id: str
    action: Literal["apply", "offer", "report"]
    is_proved: bool
    lessons: tuple[str, ...]
    reason: str


class Advice(NamedTuple):
    kind: Literal["narrow", "raise", "growing", "scope", "merge", "cost", "machinery"]
    lessons: tuple[str, ...]
    # What was seen, and what to do about it. Code spans are their only markup.
    seen: str
    step: str


class Overview(NamedTuple):
    project: str
    files_checked: int
    # The busiest first.
    lessons: Sequence[Figures]
    history: History | None
    # Standing findings by folder, the most first.
    folders: Mapping[str, int]
    plan: Sequence[Planned]
    advice: Sequence[Advice]
    # The counts that are known for no lesson, and a sentence for each thing that the report lacks.
    unknown: Collection[str]
    missing: Sequence[str]

    @property
    def counts(self) -> dict[str, int]:
        return {name: sum(getattr(each, name) for each in self.lessons) for name in COUNTS}

    @property
    def frozen(self) -> int:
        return sum(len(each.frozen) for each in self.lessons)

    def with_status(self, status: str) -> list[Figures]:
        return [each for each in self.lessons if each.status == status]
