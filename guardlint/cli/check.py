"""`guardlint check`."""

from __future__ import annotations

import argparse
import sys

from guardlint.cli import reports
from guardlint.cli.base_flags import add_base_flags, comparison_from
from guardlint.cli.reports import Destination
from guardlint.cli.terminal import (
    add_jobs,
    add_no_cache,
    lesson_ids,
    progress_bar,
    project_for,
)
from guardlint.model import SEVERITIES, GuardlintError, Problem, Report
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded
from guardlint.verdict import judge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders; default: the whole project")
    add(
        "--format",
        type=str.lower,
        default="text",
        help="text (the default), json, agent, sarif, github or gitlab",
    )
    add("--output", metavar="FILE", help="write the report here instead of to stdout")
    add(
        "--also",
        action="append",
        type=_destination,
        default=[],
        metavar="FORMAT=FILE",
        help="write the same report in a further format",
    )
    add(
        "--select",
        action="append",
        metavar="ID[,ID]",
        help="only these lessons, even if they are off",
    )
    add(
        "--fail-on",
        type=str.lower,
        choices=SEVERITIES,
        default="error",
        help="the lowest severity that fails; default: error",
    )
    add("--all", action="store_true", help="in text, list every warning and note")
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--unsafe-fixes", action="store_true", help="apply the safe fixes and the unsafe ones")
    add("--diff", action="store_true", help="show the fixes, and write nothing")
    add(
        "--base", metavar="REF", default="", help="report only what the change since REF brought in"
    )
    add_base_flags(parser)
    add("--stdin-filename", metavar="PATH", help="check stdin as if it were this file")
    add_jobs(parser)
    add_no_cache(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        return _check(arguments)
    except GuardlintError as error:
        if arguments.format != "github":
            raise
        if not arguments.output:
            reports.annotate_error(error)
        reports.say([Problem("", line) for line in str(error).split("\n")], arguments.format)
        return 2


def _check(arguments: argparse.Namespace) -> int:
    project, paths = _open(arguments)
    destinations = [Destination(arguments.format, arguments.output), *arguments.also]
    # What can fail the run is never folded away.
    fold = not arguments.all and arguments.fail_on == "error"
    destinations = [each._replace(fold=fold) for each in destinations]
    reports.refuse_wrong(project, destinations)
    select = lesson_ids("--select", arguments.select)

    def verdict(project: Project) -> Report:
        with progress_bar() as progress:
            return judge(
                project,
                paths,
                select=select,
                comparison=comparison_from(arguments),
                jobs=arguments.jobs,
                progress=progress,
            )

    report = verdict(project)
    printed = False
    if arguments.fix or arguments.unsafe_fixes or arguments.diff:
        from guardlint.cli.fixing import fix, lower_baseline

        changed, problems, printed = fix(project, report, select, arguments)
        report = verdict(changed) if changed else report
        if (
            not printed
            and not arguments.diff
            and lower_baseline(changed or project, report, arguments.jobs)
        ):
            report = verdict(changed or project)
        report = report._replace(problems=(*report.problems, *problems))
    excluded = [path for path in paths if is_excluded(project, path)]
    left = [Problem(path, "not checked, as it is excluded or a lesson.") for path in excluded]
    reports.say([*report.problems, *left], arguments.format)
    reports.deliver(project, report, [each for each in destinations if each.file or not printed])
    return report.exit_code(arguments.fail_on)


def _open(arguments: argparse.Namespace) -> tuple[Project, list[str]]:
    name, paths = arguments.stdin_filename, arguments.paths
    if name is None:
        if "-" in paths:
            raise GuardlintError("stdin needs a name. Add `--stdin-filename PATH`.")
        return project_for(paths, cache=not arguments.no_cache)
    if set(paths) - {"-", name}:
        raise GuardlintError("`--stdin-filename` checks stdin alone. Leave the paths out.")
    project, paths = project_for([name], cache=not arguments.no_cache)
    return project.with_unsaved(paths[0], sys.stdin.buffer.read()), paths


def _destination(text: str) -> Destination:
    name, _, file = text.partition("=")
    if file in ("", "-"):
        raise argparse.ArgumentTypeError(f"`{text}` names no file. Write, say, sarif=out.sarif")
    return Destination(name.lower(), file)
