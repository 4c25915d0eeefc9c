"""`guardlint baseline`."""

from __future__ import annotations

import argparse
from collections.abc import Mapping

from guardlint.cli.terminal import (
    add_format,
    add_jobs,
    add_no_cache,
    lesson_ids,
    print_json,
    print_problems,
    progress_bar,
    project_for,
)
from guardlint.output.formats.json import problem_fields
from guardlint.output.plain import one_line
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.baseline.debt import Debt, debt
from guardlint.ratchet.baseline.file import amount_text
from guardlint.ratchet.baseline.update import Update, update

_MOST_ROWS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either(
        "--accept", action="append", metavar="ID[,ID]", help="also freeze these lessons' findings"
    )
    either("--show", action="store_true", help="sum up the debt and its trend, and write nothing")
    add_format(parser)
    add_jobs(parser)
    add_no_cache(parser)


def run(arguments: argparse.Namespace) -> int:
    project, _ = project_for([], cache=not arguments.no_cache)
    if arguments.show:
        _show(debt(project), arguments.format)
        return 0
    ids = lesson_ids("--accept", arguments.accept)
    with progress_bar() as progress:
        result = update(project, ids, arguments.jobs, progress)
    print_problems(result.problems)
    _tell(result, arguments.format)
    return 2 if result.problems else 0


def _tell(result: Update, form: str) -> None:
    outside = result.outside
    if form == "json":
        print_json(
            path=BASELINE_FILE,
            entries=result.entries,
            added=result.added,
            removed=result.removed,
            changed=result.changed,
            outside=outside,
            problems=problem_fields(result.problems),
        )
        return
    if result.written:
        change = f"{result.added} added, {result.removed} removed"
        change += f", {result.changed} measured anew" if result.changed else ""
        print(f"{BASELINE_FILE} holds {_entries(result.entries)}: {change}. Commit it.")
    else:
        print(f"{BASELINE_FILE} is unchanged, with {_entries(result.entries)}.")
    if outside:
        listed = ", ".join(f"{one_line(name)} ({number})" for name, number in outside.items())
        print(f"Not taken in, as the baseline only falls: {listed}.")
        print("Fix them, or freeze a new lesson's findings with `guardlint baseline --accept ID`.")


def _show(found: Debt, form: str) -> None:
    if form == "json":
        print_json(**{**found._asdict(), "trend": [point._asdict() for point in found.trend]})
        return
    print(f"{BASELINE_FILE} holds {_entries(found.entries)}.")
    _table("By lesson", found.lessons, len(found.lessons))
    _table("By folder", found.folders, _MOST_ROWS)
    _table("Metrics, summed", found.metrics, len(found.metrics))
    trend = {f"{point.date} {point.commit[:10]}": point.entries for point in found.trend}
    if trend and found.trend[-1].entries != found.entries:
        trend["not committed"] = found.entries
    _table("Trend", trend, len(trend))


def _entries(number: int) -> str:
    return f"{number} {'entry' if number == 1 else 'entries'}"


def _table(heading: str, rows: Mapping[str, float], most: int) -> None:
    if rows:
        print(f"\n{heading}")
    for name, number in list(rows.items())[:most]:
        print(f"{amount_text(number):>8}  {one_line(name)}")
    if len(rows) > most:
        print(f"{'':>8}  and {len(rows) - most} more; `--format json` lists them all")
