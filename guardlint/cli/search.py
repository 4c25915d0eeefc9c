"""`guardlint search`."""

from __future__ import annotations

import argparse
import sys

from guardlint.cli.terminal import add_format, painter, print_problems, progress_bar, project_for
from guardlint.output.formats import json
from guardlint.output.plain import counted, one_line
from guardlint.scan.search import SEARCH, search


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pattern", metavar="PATTERN", help="code with holes, in single quotes: '$X.rowCount'")
    add("paths", nargs="*", metavar="PATH", help="files or folders; default: the whole project")
    add(
        "--language",
        "--lang",
        "-l",
        action="append",
        metavar="NAME",
        help="default: each in which it parses",
    )
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    project, paths = project_for(arguments.paths)
    names = [name for given in arguments.language or () for name in given.split(",")]
    with progress_bar() as progress:
        report = search(project, arguments.pattern, names, paths, progress)
    print_problems(report.problems)
    if arguments.format == "json":
        sys.stdout.write(json.render(report))
    else:
        paint = painter()
        for finding in report.findings:
            place = paint(f"{one_line(finding.path)}:{finding.line}:{finding.column}", "bold")
            note = (
                "" if finding.lesson == SEARCH else "  (does not parse, so it may or may not match)"
            )
            print(f"{place}: {one_line(finding.snippet.strip())}{note}")
        found = sum(finding.lesson == SEARCH for finding in report.findings)
        print(
            f"{counted(found, 'hit')} in {counted(report.files_checked, 'file')}.", file=sys.stderr
        )
    return 2 if report.problems else 0
