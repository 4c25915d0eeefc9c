"""Say what to do about the figures. Nothing here ever advises removing a lesson."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from guardlint.consolidate.proposal import listed
from guardlint.output.plain import counted
from guardlint.report.costs import Cost
from guardlint.report.values import Advice, Figures, History, Planned
from guardlint.scan.idle_scopes import IdleScope

# Fewer waivers or fixes than this are no pattern.
_LEAST_EVIDENCE = 3
_LEAST_GROWTH = 10
_LEAST_COMMITS = 10
_MACHINERY_SHARE = 1 / 3


def advise(
    lessons: Sequence[Figures],
    history: History | None,
    idle: Sequence[IdleScope],
    plan: Sequence[Planned],
    cost: Cost | None,
) -> list[Advice]:
    """Return the advice. A lesson that checks nothing comes first."""
    about_lessons = (ask(each) for ask in (_narrow, _raise, _growing) for each in lessons)
    return [
        *map(_scope, idle),
        *filter(None, about_lessons),
        *_merges(plan),
        *([_costly(cost)] if cost else []),
        *_machinery(history),
    ]


def _scope(idle: IdleScope) -> Advice:
    seen = f"A scope of `{idle.lesson}` matches nothing."
    return Advice("scope", (idle.lesson,), seen, f"`{idle.path}:{idle.line}`: {idle.message}")


def _narrow(figures: Figures) -> Advice | None:
    """A plain comment that a lesson takes as an excuse is what it asks for, so that is no sign."""
    lesson = figures.lesson
    waivers = sum(each.is_suppression for each in figures.waivers)
    others = figures.standing + figures.suppressed - waivers + _mended(figures)
    if waivers < _LEAST_EVIDENCE or waivers <= others:
        return None
    seen = f"`{lesson.id}` is mostly waived: {waivers} of its {waivers + others} findings."
    if lesson.origin == "project":
        command = shlex.join(["guardlint", "add-lesson", "--narrow", lesson.id])
        step = f"Narrow it: `{command}` takes the waived places as Good examples."
    else:
        step = (
            f"Narrow it, with `exclude` or `paths` under `[lessons.{lesson.id}]` in the settings."
        )
    return Advice("narrow", (lesson.id,), seen, step)


def _raise(figures: Figures) -> Advice | None:
    lesson, mended = figures.lesson, _mended(figures)
    is_left = figures.standing or figures.suppressed or figures.waived
    # Without the commits' fixes, a catch that no longer stands may as well have been committed.
    is_unknown = "fixed" in figures.unknown
    if lesson.severity == "error" or is_left or is_unknown or mended < _LEAST_EVIDENCE:
        return None
    seen = f"The {lesson.severity} `{lesson.id}` is always fixed: {mended} times, and never waived."
    return Advice("raise", (lesson.id,), seen, f"Raise it: {_setting(figures, 'severity')}")


def _growing(figures: Figures) -> Advice | None:
    lesson, trend = figures.lesson, figures.trend or [0]
    is_stopped = "error" in (lesson.in_new_code, *(rule.new_code for rule in lesson.rules))
    if is_stopped or trend[-1] - trend[0] < max(_LEAST_GROWTH, trend[0] / 4):
        return None
    seen = f"`{lesson.id}` has grown from {trend[0]} to {trend[-1]}, and stops no change."
    step = f"If its findings are right, stop new ones: {_setting(figures, 'new-code')}"
    return Advice("growing", (lesson.id,), seen, step)


def _mended(figures: Figures) -> int:
    """Count the findings that were fixed, in a commit or before one. A catch may be either."""
    return max(figures.fixed, figures.caught - figures.suppressed - figures.standing)


def _setting(figures: Figures, key: str) -> str:
    lesson = figures.lesson
    if lesson.origin == "project" and not figures.is_configured:
        return f"set `{key}: error` in `{lesson.path}`."
    return f'set `{key} = "error"` under `[lessons.{lesson.id}]` in the settings.'


def _merges(plan: Sequence[Planned]) -> Iterator[Advice]:
    for each in plan:
        names = listed([f"`{name}`" for name in each.lessons])
        command = shlex.join(["guardlint", "consolidate", "--apply", each.id])
        if each.action == "apply":
            seen = f"{names} can be merged, with proof that nothing is lost."
            yield Advice("merge", each.lessons, seen, f"Run `{command}`.")
        elif each.action == "offer":
            step = f"`guardlint consolidate` says what that changes, and `{command}` does it."
            yield Advice("merge", each.lessons, f"{names} could be merged.", step)


def _costly(cost: Cost) -> Advice:
    seen = (
        f"`{cost.lesson}` costs about {round(cost.share, 1):.0%} of a check without the cache, "
        f"or {cost.seconds:.1f} s of processor time."
    )
    step = "Give it `paths`, or a rule with a rare word, so that it reads fewer files."
    return Advice("cost", (cost.lesson,), seen, step)


def _machinery(history: History | None) -> Iterator[Advice]:
    if history and history.changing >= _LEAST_COMMITS:
        share = history.guardrail_share
        if share >= _MACHINERY_SHARE:
            seen = (
                f"{share:.0%} of {counted(history.changing, 'commit')} touched only the guardrails."
            )
            step = (
                "The machinery may be becoming the product. Add a lesson only for a real mistake."
            )
            yield Advice("machinery", (), seen, step)
