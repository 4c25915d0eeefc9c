"""`guardlint consolidate`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.cli.terminal import add_format, painter, print_json, print_problems
from guardlint.consolidate import writing
from guardlint.consolidate.plan import make_plan, outcome
from guardlint.consolidate.proposal import Merge, Proposal
from guardlint.consolidate.verify import differences
from guardlint.model import Problem
from guardlint.output.formats.json import problem_fields
from guardlint.output.plain import counted, one_line
from guardlint.project.project import Project, open_project
from guardlint.verdict import judge

_MOST_PLACES = 5
_ABORTED = (
    "the merged playbook cannot be shown to give the same verdict, so nothing was changed. "
    "Settle the above, or name the other merges after --apply."
)


class _Result(NamedTuple):
    shown: Sequence[Proposal]
    chosen: Sequence[Proposal]
    # The playbook's size without and with the chosen merges.
    before: dict[str, int]
    after: dict[str, int]
    applied: bool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--apply",
        nargs="*",
        action="extend",
        metavar="ID",
        help="carry out every proved merge, or only the proposals with these ids",
    )
    mode.add_argument("--check", action="store_true", help="exit 1 while a proved merge is pending")
    parser.add_argument(
        "--diff", action="store_true", help="show what --apply would write, and write nothing"
    )
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    project = open_project(Path.cwd())
    ids = [name for each in arguments.apply or () for name in each.split(",") if name]
    writes = arguments.apply is not None and not arguments.diff
    acting = arguments.check or arguments.diff or writes
    plan = make_plan(project, proved_only=acting and not ids)
    chosen = plan.chosen(ids)
    merges = outcome(chosen)
    problems = list(plan.problems)
    patch = writing.diff(project, merges) if arguments.diff else None
    applied = False
    if writes and merges and not problems:
        problems = _apply(project, chosen, merges)
        applied = not problems
    result = _Result(
        shown=chosen if ids else plan.proposals,
        chosen=chosen,
        before=_size(project),
        after=_size(writing.with_merges(project, merges)),
        applied=applied,
    )
    if arguments.format == "json":
        _print_as_json(result, problems, patch)
    elif patch is not None:
        sys.stdout.buffer.write(patch)
    elif not (writes and problems):
        _print_as_text(result)
    print_problems(problems)
    return 2 if problems else int(arguments.check and bool(merges))


def _apply(project: Project, chosen: Sequence[Proposal], merges: Sequence[Merge]) -> list[Problem]:
    """Write the merges, or else return why they may change the verdict."""
    widened = [name for each in chosen if each.kind == "widening" for name in each.lessons]
    if found := differences(project, merges, judge, widened):
        return [*found, Problem("", _ABORTED)]
    writing.write(project, merges)
    return []


def _size(project: Project) -> dict[str, int]:
    lessons = project.playbook
    return {"lessons": len(lessons), "rules": sum(len(lesson.rules) for lesson in lessons)}


def _print_as_json(result: _Result, problems: Sequence[Problem], patch: bytes | None) -> None:
    print_json(
        before=result.before,
        after=result.after,
        applied=result.applied,
        proposals=[_fields(proposal) for proposal in result.shown],
        problems=problem_fields(problems),
        **({} if patch is None else {"diff": patch.decode(errors="replace")}),
    )


def _fields(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": proposal.id,
        "kind": proposal.kind,
        "basis": "proved" if proposal.proved else "observed",
        "action": proposal.action,
        "lessons": proposal.lessons,
        "into": proposal.merge.lesson.id if proposal.merge else None,
        "reason": proposal.reason,
        "places": [place._asdict() for place in proposal.places],
    }


def _print_as_text(result: _Result) -> None:
    shown, ids = result.shown, {proposal.id for proposal in result.chosen}
    offers = [each for each in shown if each.merge and each.id not in ids]
    _print_group("Merges", [each for each in shown if each.id in ids])
    _print_group("Offers, made only by `--apply ID`", offers)
    _print_group("Reports", [each for each in shown if not each.merge])
    print(_summary(result))


def _print_group(heading: str, proposals: Sequence[Proposal]) -> None:
    if not proposals:
        return
    paint = painter()
    print(paint(heading, "bold"))
    for each in proposals:
        basis = paint("proved", "green") if each.proved else paint("observed", "yellow")
        print(f"  {one_line(each.id)}\n    {basis}: {one_line(each.reason)}")
        for path, line in each.places[:_MOST_PLACES]:
            print(f"    {one_line(path)}:{line}")
        if len(each.places) > _MOST_PLACES:
            print(f"    and {len(each.places) - _MOST_PLACES} more, which --format json lists")
    print()


def _summary(result: _Result) -> str:
    old, new = (
        f"{counted(size['lessons'], 'lesson')} and {counted(size['rules'], 'rule')}"
        for size in (result.before, result.after)
    )
    if not result.chosen:
        return f"{old}: no proved merge is pending."
    if result.applied:
        return f"{old} became {new}."
    return f"{old} would become {new}. Run `guardlint consolidate --apply`."
