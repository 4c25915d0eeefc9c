"""`guardlint explain`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from guardlint.cli.terminal import add_format, print_json
from guardlint.lessons.describe import lesson_in_full, lesson_markdown
from guardlint.output.plain import lines
from guardlint.project.project import open_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a lesson's id, or a former one")
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    lesson = open_project(Path.cwd()).lesson(arguments.id)
    if arguments.format == "json":
        print_json(**lesson_in_full(lesson))
    elif sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(lines(lesson_markdown(lesson)), hyperlinks=False))
    else:
        sys.stdout.write(lines(lesson_markdown(lesson)))
    return 0
