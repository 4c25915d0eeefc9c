"""The report for a terminal: a table with a trend for each lesson, and then the advice."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from guardlint.output.formats.text import Paint
from guardlint.output.plain import counted, one_line
from guardlint.report.formats import words
from guardlint.report.values import COUNTS, Figures, Overview

_WIDTH = 100
_MOST_NAMED = 40


def render(overview: Overview, paint: Paint = lambda text, style: text) -> str:
    title = paint(f"guardlint report: {one_line(overview.project)}", "bold")
    blocks = [[title, words.extent(overview)], list(_table(overview, paint))]
    if quiet := overview.with_status("quiet"):
        heading = paint(f"Quiet: {counted(len(quiet), 'lesson')}.", "bold")
        blocks.append([f"{heading} {words.QUIET}", _named(quiet)])
    if advice := overview.with_status("advice"):
        blocks.append([paint("Advice with no rule, so with no figures", "bold"), _named(advice)])
    if overview.history and overview.history.changing:
        blocks.append([words.guardrail_share(overview.history)])
    if overview.lessons:
        steps = [f"{_wrapped(x.seen, '  - ')}\n    {one_line(x.step)}" for x in overview.advice]
        blocks.append([paint("What to do", "bold"), *(steps or [f"  {words.NO_ADVICE}"])])
    if overview.missing:
        heading = paint("What is missing", "bold yellow")
        blocks.append([heading, *(_wrapped(each, "  - ") for each in overview.missing)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _table(overview: Overview, paint: Paint) -> Iterator[str]:
    active = overview.with_status("active")
    if not active:
        return
    debt = [point.standing for point in overview.history.debt] if overview.history else []
    width = max(len(name) for name in ("lesson", *(one_line(each.lesson.id) for each in active)))
    trend = "  trend" if debt else ""
    yield paint(f"{'lesson'.ljust(width)}  {'  '.join(COUNTS)}{trend}", "dim")
    for each in active:
        name = one_line(each.lesson.id).ljust(width)
        yield _row(name, words.cells(each), each.trend, paint)
    if len(active) > 1:
        yield _row(paint("all".ljust(width), "bold"), words.cells(overview), debt, paint)


def _row(name: str, cells: Sequence[str], trend: Sequence[int], paint: Paint) -> str:
    row = [name]
    for heading, cell in zip(COUNTS, cells, strict=True):
        padded = cell.rjust(len(heading))
        row.append(paint(padded, "dim") if cell in ("0", words.UNKNOWN) else padded)
    change = words.change(trend)
    if change:
        change = paint(change, "red" if change.startswith("+") else "green")
    return "  ".join([*row, f"{words.sparkline(trend)} {change}"]).rstrip()


def _named(lessons: Sequence[Figures]) -> str:
    names = ", ".join(each.lesson.id for each in lessons[:_MOST_NAMED])
    more = len(lessons[_MOST_NAMED:])
    return _wrapped(f"{names}, and {more} more" if more else names, "  ")


def _wrapped(text: str, start: str) -> str:
    return textwrap.fill(
        one_line(text),
        _WIDTH,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )
