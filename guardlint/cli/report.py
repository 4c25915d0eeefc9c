"""`guardlint report`."""

from __future__ import annotations

import argparse
import sys
from importlib import import_module
from pathlib import Path

from guardlint.cli.reports import refuse_file, write_report
from guardlint.cli.terminal import add_format, add_no_cache, painter, progress_bar
from guardlint.model import GuardlintError
from guardlint.output.plain import one_line
from guardlint.project.project import Project, open_project
from guardlint.report.formats import text
from guardlint.report.gather import gather
from guardlint.report.past import MOST_COMMITS
from guardlint.system.files import WorkTree


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--since",
        metavar="REF",
        help=f"read the commits after REF; default: the last {MOST_COMMITS}",
    )
    add_format(parser, "html", "markdown")
    add("--output", metavar="FILE", default="-", help="write the report there; default: stdout")
    add_no_cache(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.since == "":
        raise GuardlintError("`--since` is empty. Name a commit, a tag or a branch.")
    project, file = open_project(Path.cwd(), cache=not arguments.no_cache), arguments.output
    refuse_file(project, file, "text")
    with progress_bar() as progress:
        overview = gather(_without(project, Path(file)), arguments.since or "", progress)
    if arguments.format == "text" and file == "-":
        rendered = text.render(overview, painter())
    else:
        rendered = import_module(f"guardlint.report.formats.{arguments.format}").render(overview)
    if file == "-":
        sys.stdout.write(rendered)
    else:
        write_report(Path(file), rendered.encode(errors="backslashreplace"))
        print(f"Wrote {one_line(file)}.", file=sys.stderr)
    return 0


def _without(project: Project, file: Path) -> Project:
    """The report that is about to be replaced quotes flagged code, which must not count again."""
    if not (file.is_file() and file.resolve().is_relative_to(project.root)):
        return project
    files, own = WorkTree(project.root), project.name_of(file)
    files.names = [name for name in files.names if name != own]
    return project.with_files(files)
