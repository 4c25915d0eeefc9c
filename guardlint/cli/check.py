"""`guardlint check`."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from guardlint.cli.terminal import count, painter, print_problems, progress_bar, project_for
from guardlint.model import SEVERITIES, GuardlintError, Report, suggestion
from guardlint.output.formats import text
from guardlint.output.plain import one_line
from guardlint.project.discovery import is_excluded
from guardlint.project.project import Project
from guardlint.project.writes import write_file
from guardlint.ratchet.verdict import judge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders; default: the whole project")
    add(
        "--format",
        type=str.lower,
        default="text",
        help="text, json, agent, sarif, github or gitlab",
    )
    add("--output", metavar="FILE", help="write the report here instead of to stdout")
    add("--select", action="append", metavar="ID[,ID]", help="only these lessons, on or off")
    add(
        "--fail-on",
        type=str.lower,
        choices=SEVERITIES,
        default="error",
        help="the lowest severity that fails",
    )
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--unsafe-fixes", action="store_true", help="apply the other fixes too")
    add("--diff", action="store_true", help="show the fixes, and write nothing")
    add(
        "--base", metavar="REF", default="", help="report only what the change since REF brought in"
    )
    add(
        "--allow-weakening", action="store_true", help="with --base: make weakened guardrails notes"
    )
    add("--stdin-filename", metavar="PATH", help="check stdin as if it were this file")
    add(
        "--jobs", type=count, default=0, metavar="N", help="worker processes; default: one per core"
    )
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def run(arguments: argparse.Namespace) -> int:
    project, paths = _open(arguments)
    if arguments.format not in project.registry.formats:
        remedy = suggestion(arguments.format, project.registry.formats)
        raise GuardlintError(f"there is no format `{arguments.format}`. {remedy}")
    select = [
        name.strip() for ids in arguments.select or () for name in ids.split(",") if name.strip()
    ]
    if arguments.select and not select:
        raise GuardlintError("`--select` names no lesson. Give it ids from `guardlint lessons`.")

    def verdict(project: Project) -> Report:
        with progress_bar() as progress:
            return judge(
                project,
                paths,
                select=select,
                base=arguments.base,
                allow_weakening=arguments.allow_weakening,
                jobs=arguments.jobs,
                progress=progress,
            )

    report = verdict(project)
    printed = False
    if arguments.fix or arguments.unsafe_fixes or arguments.diff:
        from guardlint.cli.fixing import fix

        changed, problems, printed = fix(project, report, select, arguments)
        report = verdict(changed) if changed else report
        report = replace(report, problems=(*report.problems, *problems))
    print_problems(report.problems)
    _say_what_was_left(project, paths)
    if arguments.output or not printed:
        _write(project, report, arguments)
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


def _say_what_was_left(project: Project, paths: list[str]) -> None:
    for path in paths:
        if is_excluded(project, path):
            print(f"{one_line(path)}: not checked, as it is excluded or a lesson.", file=sys.stderr)


def _write(project: Project, report: Report, arguments: argparse.Namespace) -> None:
    if arguments.format == "text" and not arguments.output:
        rendered = text.render(report, painter())
    else:
        rendered = project.registry.formats[arguments.format](report)
    if arguments.output in (None, "-"):
        sys.stdout.write(rendered)
        return
    path, data = Path(arguments.output), rendered.encode(errors="backslashreplace")
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe cannot be replaced
    else:
        write_file(path, data)
    sys.stderr.write(text.summary(report))
