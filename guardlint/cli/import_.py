"""`guardlint import`."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections import Counter
from pathlib import Path

from guardlint.cli.terminal import add_format, painter, print_json, print_problems, progress_bar
from guardlint.engine.checker import UNPARSED
from guardlint.importers.run import Outcome, import_sources
from guardlint.importers.sources import Found, discover
from guardlint.output.plain import counted, lines, one_line
from guardlint.project.project import open_project
from guardlint.project.settings import find_root
from guardlint.system.writes import alone_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="rules of Semgrep or ast-grep; settings of ESLint, Oxlint, Ruff, golangci-lint or clippy; "
        "another playbook's folder or git URL[@REF]. With none, list what the project has",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would come in, and write nothing"
    )
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.sources:
        _list(discover(open_project(Path.cwd())), arguments.format)
        return 0
    with alone_in(find_root(Path.cwd())), progress_bar() as progress:
        project = open_project(Path.cwd())
        outcome = import_sources(
            project, arguments.sources, dry_run=arguments.dry_run, progress=progress
        )
    for error in outcome.errors:
        print(lines(str(error)), file=sys.stderr)
    print_problems(outcome.problems)
    if arguments.format == "json":
        print_json(
            imported=[
                {"source_id": each.source_id, "lesson": each.lesson.id} for each in outcome.imported
            ],
            skipped=[each._asdict() for each in outcome.skipped],
        )
        for remark in _remarks(outcome):
            print(remark, file=sys.stderr)
    else:
        _print(outcome, arguments.dry_run)
    return 2 if outcome.errors else int(bool(outcome.skipped))


def _list(found: list[Found], form: str) -> None:
    if form == "json":
        print_json(imported=[], skipped=[], found=[each._asdict() for each in found])
        return
    for source, tool, rules, obstacle in found:
        print(one_line(f"{source} ({tool}): {obstacle or counted(rules, 'rule')}"))
    if ready := [each.source for each in found if each.rules]:
        print(f"\nNothing was written. Next: guardlint import {one_line(shlex.join(ready))}")
    elif not found:
        print(
            "The project has no rules of another tool. `guardlint import --help` lists the sources."
        )


def _print(outcome: Outcome, dry_run: bool) -> None:
    paint = painter()
    imported, skipped = outcome.imported, outcome.skipped
    for each in imported:
        found = f": {counted(each.findings, 'finding')}" if each.findings else ""
        print(f"{paint(f'{each.state:<9}', 'green')} {each.lesson.path}{found}")
    for name, reason in skipped:
        print(f"{paint('skipped  ', 'yellow')} {one_line(name)}: {one_line(reason)}.")
    if remarks := _remarks(outcome):
        print("", *remarks, sep="\n")
    states = Counter(each.state for each in imported)
    detail = ", ".join(f"{count} {state}" for state, count in states.items())
    detail = f" ({detail})" if states.keys() - {"new"} else ""
    verb = "would be imported" if dry_run else "imported"
    unread = f", {counted(len(outcome.errors), 'file')} not read" if outcome.errors else ""
    print(f"\n{counted(len(imported), 'rule')} {verb}{detail}, {len(skipped)} skipped{unread}.")
    if not imported:
        return
    findings = sum(each.findings for each in imported)
    print(f"The lessons have {counted(findings, 'finding')} today.")
    if outcome.unparsed:
        print(
            f"They cannot look at {counted(outcome.unparsed, 'line')}, which `check` reports as {UNPARSED}."
        )
    if outcome.silenced:
        comments = counted(outcome.silenced, "comment")
        print(f"guardlint does not read the {comments} on them such as `nosemgrep` and `noqa`.")
    if dry_run:
        print("Nothing was written. Next: run this again without `--dry-run`.")
    elif findings or outcome.unparsed:
        names = [each.lesson.id for each in imported if each.findings]
        names += [UNPARSED] if outcome.unparsed else []
        print("Next: see them with `guardlint check`, then fix them or freeze them:")
        print(f"  guardlint baseline --accept {','.join(names)}")
    else:
        print("Next: run `guardlint test`, and commit the playbook.")


def _remarks(outcome: Outcome) -> list[str]:
    found = []
    for each in outcome.imported:
        found += [f"{each.lesson.path}: {one_line(note)}." for note in each.notes]
        if each.lacks:
            kinds = " and a ".join(kind.title() for kind in each.lacks)
            found.append(
                f"{each.lesson.path} needs a {kinds} example before `test` and `gate` pass."
            )
    gone = "is no longer in its source. Delete it, or keep it as your own."
    return found + [f"{one_line(path)} {gone}" for path in outcome.orphans]
