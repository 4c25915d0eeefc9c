"""`guardlint check --fix`, `--unsafe-fixes` and `--diff`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace

from guardlint.cli.terminal import print_problems
from guardlint.model import Problem, Report
from guardlint.output.diff import unified_diff
from guardlint.output.plain import counted, lines
from guardlint.project.autofix import fixed_files, write_fixed
from guardlint.project.files import WorkTree
from guardlint.project.project import Project


def fix(
    project: Project, report: Report, select: Sequence[str], arguments: argparse.Namespace
) -> tuple[Project | None, list[Problem], bool]:
    """Return the project to check again if it changed, any problems, and whether stdout was used."""
    files = fixed_files(
        project, report, select=select, unsafe=arguments.unsafe_fixes, jobs=arguments.jobs
    )
    print_problems(Problem(file.name, refusal) for file in files for refusal in file.refusals)
    files = [file for file in files if file.after != file.before]
    if arguments.diff:
        if arguments.format == "text":
            print_diff(b"".join(unified_diff(file.name, file.before, file.after) for file in files))
        waiting = sum(
            1 for f in report.findings if f.fix and not (f.fix.safe or arguments.unsafe_fixes)
        )
        more = f" `--unsafe-fixes` would show {waiting} more." if waiting else ""
        print(f"{counted(len(files), 'file')} would change.{more}", file=sys.stderr)
        return None, [], arguments.format == "text"
    if isinstance(project.files, WorkTree) and project.files.unsaved:
        [(name, data)] = project.files.unsaved.items()
        data = files[0].after if files else data
        sys.stdout.buffer.write(data)
        return project.with_unsaved(name, data), [], True
    failures = {file.name: problem for file in files if (problem := write_fixed(project, file))}
    if written := [file for file in files if file.name not in failures]:
        total = sum(file.applied for file in written)
        print(
            f"Fixed {counted(total, 'finding')} in {counted(len(written), 'file')}.",
            file=sys.stderr,
        )
    return (
        replace(project, files=WorkTree(project.root)) if written else None,
        [*failures.values()],
        False,
    )


def print_diff(diff: bytes) -> None:
    """A pipe gets the exact bytes, for `git apply`; a terminal gets no control characters."""
    if sys.stdout.isatty():
        sys.stdout.write(lines(diff.decode(errors="replace").replace("\r\n", "\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(diff)
