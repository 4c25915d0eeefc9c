"""The report's summary, for a job's page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from guardlint.output.markdown import literal, prose
from guardlint.output.plain import counted
from guardlint.report.formats import words
from guardlint.report.values import COUNTS, Overview

# A job's page has a limit of size, and the page in HTML has everything.
_MOST_ROWS = 50


def render(overview: Overview) -> str:
    extent = words.extent(overview)
    if overview.history and overview.history.changing:
        extent += f" {words.guardrail_share(overview.history)}"
    blocks = [f"## guardlint report: {literal(overview.project)}", extent, *_table(overview)]
    if quiet := overview.with_status("quiet"):
        blocks.append(f"**Quiet: {counted(len(quiet), 'lesson')}.** {words.QUIET}")
    if overview.lessons:
        advice = [f"{each.seen} {each.step}" for each in overview.advice]
        blocks += ["### What to do", _items(advice) or words.NO_ADVICE]
    if overview.missing:
        blocks += ["### What is missing", _items(list(overview.missing))]
    return "\n\n".join(blocks) + "\n"


def _table(overview: Overview) -> Iterator[str]:
    if not (active := overview.with_status("active")):
        return
    debt = [point.standing for point in overview.history.debt] if overview.history else []
    rows = [
        _row(["Lesson", *map(str.capitalize, COUNTS), "Trend"]),
        _row(["---", *["---:"] * len(COUNTS), "---"]),
    ]
    for each in active[:_MOST_ROWS]:
        trend = f"{words.sparkline(each.trend)} {words.change(each.trend)}"
        rows.append(_row([literal(each.lesson.id), *words.cells(each), trend]))
    trend = f"{words.sparkline(debt)} {words.change(debt)}"
    yield "\n".join([*rows, _row(["**All**", *words.cells(overview), trend])])
    if more := len(active[_MOST_ROWS:]):
        yield f"The table leaves out {counted(more, 'less busy lesson')}."


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cell.strip() for cell in cells)} |"


def _items(sentences: list[str]) -> str:
    items = [f"- {prose(each)}" for each in sentences[:_MOST_ROWS]]
    more = len(sentences[_MOST_ROWS:])
    return "\n".join([*items, f"- And {more} more."] if more else items)
