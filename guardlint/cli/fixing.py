"""`guardlint check --fix`, `--unsafe-fixes` and `--diff`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from typing import NamedTuple

from guardlint.cli.terminal import print_problems
from guardlint.model import Problem, Report
from guardlint.output.diff import unified_diff
from guardlint.output.plain import counted, lines
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.ratchet.baseline.update import update
from guardlint.ratchet.notices import STALE
from guardlint.scan.autofix import FixedFile, fixed_files, write_fixed
from guardlint.system.files import WorkTree


class Fixed(NamedTuple):
    # The project to check again, if anything changed.
    project: Project | None = None
    problems: Sequence[Problem] = ()
    # Whether stdout was used, so that the report must stay off it.
    printed: bool = False


def fix(
    project: Project, report: Report, select: Sequence[str], arguments: argparse.Namespace
) -> Fixed:
    unsafe = arguments.unsafe_fixes
    files = fixed_files(project, report, select=select, unsafe=unsafe, jobs=arguments.jobs)
    print_problems(Problem(file.name, refusal) for file in files for refusal in file.refusals)
    files = [file for file in files if file.after != file.before]
    if arguments.diff:
        waiting = sum(1 for f in report.findings if f.fix and not (f.fix.safe or unsafe))
        return _show(files, waiting, arguments.format == "text")
    if isinstance(project.files, WorkTree) and project.files.unsaved:
        [(name, data)] = project.files.unsaved.items()
        data = files[0].after if files else data
        sys.stdout.buffer.write(data)
        return Fixed(project.with_unsaved(name, data), printed=True)
    return _write(project, files)


def lower_baseline(project: Project, report: Report, jobs: int) -> bool:
    """Take out of the baseline what the report calls stale, and say whether there was any."""
    if not any(finding.lesson == STALE for finding in report.findings):
        return False
    result = update(project, jobs=jobs, only_lower=True)
    if result.written:
        left = f"{result.entries} {'entry' if result.entries == 1 else 'entries'}"
        print(f"Lowered {BASELINE_FILE} to {left}. Commit it.", file=sys.stderr)
    return result.written


def _show(files: Sequence[FixedFile], waiting: int, as_diff: bool) -> Fixed:
    if as_diff:
        print_diff(b"".join(unified_diff(file.name, file.before, file.after) for file in files))
    more = f" `--unsafe-fixes` would show {waiting} more." if waiting else ""
    print(f"{counted(len(files), 'file')} would change.{more}", file=sys.stderr)
    return Fixed(printed=as_diff)


def _write(project: Project, files: Sequence[FixedFile]) -> Fixed:
    failures = {file.name: problem for file in files if (problem := write_fixed(project, file))}
    written = [file for file in files if file.name not in failures]
    if not written:
        return Fixed(problems=[*failures.values()])
    total = counted(sum(file.applied for file in written), "finding")
    print(f"Fixed {total} in {counted(len(written), 'file')}.", file=sys.stderr)
    return Fixed(project.with_files(WorkTree(project.root)), [*failures.values()])


def print_diff(diff: bytes) -> None:
    """A pipe gets the exact bytes, for `git apply`; a terminal gets no control characters."""
    if sys.stdout.isatty():
        sys.stdout.write(lines(diff.decode(errors="replace").replace("\r\n", "\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(diff)
