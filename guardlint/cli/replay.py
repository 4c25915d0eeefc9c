"""`guardlint replay`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from guardlint.cli.terminal import add_format, painter, print_json, print_problems, progress_bar
from guardlint.model import Finding
from guardlint.output.formats.json import problem_fields
from guardlint.output.plain import counted, one_line
from guardlint.project.project import open_project
from guardlint.ratchet.history.replay import Step, replay_since, replay_sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the lesson's id")
    parser.add_argument(
        "--since", metavar="REF", help="show each later commit that brought the mistake in"
    )
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    project = open_project(Path.cwd())
    lesson = project.lesson(arguments.id)
    if arguments.since is None:
        steps = shown = replay_sources(project, lesson)
        passed = all(step.is_cure for step in steps)
    else:
        with progress_bar() as progress:
            steps = replay_since(project, lesson, arguments.since, progress)
        shown, passed = [step for step in steps if step.introduced], True
    problems = [problem for step in steps for problem in step.problems]
    print_problems(problems)
    if arguments.format == "json":
        print_json(
            lesson=lesson.id,
            passed=passed and not problems,
            commits_checked=len(steps),
            commits=[_as_json(step) for step in shown],
            problems=problem_fields(problems),
        )
    elif arguments.since is None:
        for step in steps:
            _print_source(step)
    else:
        for step in shown:
            _print_commit(step)
            _print_findings(step.introduced)
        print(f"{len(shown)} of {counted(len(steps), 'commit')} brought the mistake in.")
    return 2 if problems else int(not passed)


def _print_source(step: Step) -> None:
    _print_commit(step)
    if not step.fixed:
        print("The lesson would not have stopped the incident: it flags nothing that this fixed.")
    else:
        print("The lesson would have stopped the incident. Before the fix it flags:")
        _print_findings(step.fixed)
    if step.introduced:
        print("The fix does not pass. It brings in:")
        _print_findings(step.introduced)
    elif step.fixed:
        print("The fix passes.")
    if step.remaining:
        print("Flagged both before and after, in the files that it changed:")
        _print_findings(step.remaining)


def _print_commit(step: Step) -> None:
    print(f"{painter()(step.commit[:12], 'bold')} {one_line(step.title)}")


def _print_findings(findings: Sequence[Finding]) -> None:
    for each in findings:
        print(f"  {one_line(each.path)}:{each.line}  {one_line(each.snippet.strip())}")


def _as_json(step: Step) -> dict[str, Any]:
    lists = {"fixed": step.fixed, "introduced": step.introduced, "remaining": step.remaining}
    places = {
        name: [{"path": f.path, "line": f.line, "column": f.column} for f in findings]
        for name, findings in lists.items()
    }
    return {"commit": step.commit, "title": step.title, **places}
