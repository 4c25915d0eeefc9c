"""What the commands share: opening the project, colour, progress, and printing."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from guardlint.model import GuardlintError, Problem
from guardlint.output.plain import lines, one_line
from guardlint.project.project import Project, open_project
from guardlint.project.settings import find_root
from guardlint.scan.scan import Progress

if TYPE_CHECKING:
    from guardlint.output.formats.text import Paint

_QUIET_SECONDS = 1.0


def add_format(parser: argparse.ArgumentParser, *others: str) -> None:
    choices = ("text", "json", *others)
    parser.add_argument(
        "--format", type=str.lower, choices=choices, default="text", help="default: text"
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=count, default=0, metavar="N", help="worker processes; default: one per core"
    )


def add_no_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def lesson_ids(flag: str, lists: Sequence[str] | None) -> list[str]:
    """Return the ids in all uses of a flag that takes them with commas between."""
    ids = [name.strip() for each in lists or () for name in each.split(",") if name.strip()]
    if lists and not ids:
        raise GuardlintError(f"`{flag}` names no lesson. Give it ids from `guardlint lessons`.")
    return ids


def count(text: str) -> int:
    """An argument type."""
    if not text.isdecimal() or not 0 < int(text) <= 256:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from 1 to 256")
    return int(text)


def project_for(paths: Sequence[str], *, cache: bool = True) -> tuple[Project, list[str]]:
    """Open the project of this folder, or that of paths outside it, and name the paths in it."""
    start = Path.cwd()
    places = [
        Path(os.path.realpath(p) if os.path.isdir(p) else os.path.realpath(Path(p).parent))
        for p in paths
    ]
    if places and not any(place.is_relative_to(find_root(start)) for place in places):
        start = Path(os.path.commonpath(places))
    project = open_project(start, cache=cache)
    return project, [project.name_of(Path(path)) for path in paths]


def print_json(**fields: Any) -> None:
    print(json.dumps({"version": 1, **fields}, indent=2))


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        print(
            f"{one_line(problem.path) or 'guardlint'}: {lines(problem.message, '  ')}",
            file=sys.stderr,
        )


def painter() -> Paint:
    """Return what styles text for stdout. rich is imported only for a terminal."""
    if not sys.stdout.isatty():
        return lambda text, style: text
    from rich.console import COLOR_SYSTEMS, Console
    from rich.style import Style

    console = Console()
    system = None if console.no_color else COLOR_SYSTEMS.get(console.color_system or "")
    return lambda text, style: Style.parse(style).render(text, color_system=system)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Show a bar on a terminal, once a run has taken a second."""
    if not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _QUIET_SECONDS
    bar = None

    def report(done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        due = time.monotonic() + 0.1
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress as Bar

            # No refreshing thread: workers may still be forked.
            bar = stack.enter_context(
                Bar(console=Console(stderr=True), transient=True, auto_refresh=False)
            )
            bar.add_task("Checking")
        bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)

    with ExitStack() as stack:
        yield report
