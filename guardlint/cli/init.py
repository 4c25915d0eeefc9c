"""`guardlint init`."""

from __future__ import annotations

import argparse
from pathlib import Path

from guardlint.cli.terminal import add_format, print_json
from guardlint.project.project import open_project
from guardlint.project.starter import write_starter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    written = write_starter(open_project(Path.cwd()))
    if arguments.format == "json":
        print_json(written=written)
        return 0
    print(
        "".join(f"Wrote {name}\n" for name in written) or "Already set up; nothing changed.\n",
        end="",
    )
    print("Next: `guardlint check`.")
    return 0
