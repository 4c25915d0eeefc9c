"""`guardlint add-lesson --since`: offer the lessons that a history gives."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from guardlint.cli import lesson_dialogue as dialogue
from guardlint.cli import lesson_output as output
from guardlint.cli.terminal import print_json, progress_bar
from guardlint.learn.mining import Mined, mine
from guardlint.learn.write import authoring, naming
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError
from guardlint.output.plain import counted, lines, one_line
from guardlint.project.project import Project
from guardlint.project.saving import save


def run(project: Project, paths: Sequence[str], flags: argparse.Namespace) -> int:
    with progress_bar() as progress:
        history = mine(project, flags.since, paths, progress)
    notes = list(history.notes)
    offers = list(_offers(project, history.found, notes))
    output.show_notes(notes)
    if flags.candidate and flags.candidate > len(offers) > 0:
        raise output.no_such_candidate(flags.candidate, len(offers))
    chosen = offers[flags.candidate - 1 : flags.candidate] if flags.candidate else offers
    decided = bool(flags.yes or flags.candidate)
    written = [lesson for _, lesson in chosen if decided and not flags.dry_run]
    for lesson in written:
        save(project, lesson)
    if flags.format == "json":
        print_json(
            written=bool(written),
            commits_checked=history.commits_checked,
            candidates=[
                output.candidate_fields(rank, mined.candidate)
                | {"commits": lesson.sources, "lesson": output.lesson_fields(lesson)}
                for rank, (mined, lesson) in enumerate(offers, 1)
            ],
        )
    else:
        commits = counted(history.commits_checked, "commit")
        print(f"{counted(len(offers), 'new lesson')} in {commits}.")
        _offer(project, offers, written, flags)
    return 0 if written or (offers and flags.dry_run) else 1


def _offer(
    project: Project,
    offers: Sequence[tuple[Mined, Lesson]],
    written: list[Lesson],
    flags: argparse.Namespace,
) -> None:
    """Show the lessons. On a terminal ask about each, and add those that are taken to `written`."""
    asks = dialogue.has_terminal() and not (written or flags.dry_run)
    with suppress(dialogue.Quit):
        for rank, (mined, lesson) in enumerate(offers, 1):
            _show(rank, mined, lesson, whole=flags.dry_run)
            if asks and dialogue.confirm("Write it?", True):
                save(project, lesson)
                written.append(lesson)
    for lesson in written:
        print(f"Wrote {one_line(lesson.path)}.")
    if written:
        print("Next: read them over, fix or freeze what `guardlint check` finds, and commit them.")
    elif offers and not (asks or flags.dry_run):
        sys.stdout.flush()  # in a log, this must come after the lessons
        output.show_notes(["nothing was written. Add `--yes` for all, or `--candidate N` for one."])


def _offers(
    project: Project, found: Sequence[Mined], notes: list[str]
) -> Iterator[tuple[Mined, Lesson]]:
    """Yield the lessons that the project does not have yet, each with an id of its own."""
    taken: list[str] = []
    for each in found:
        commit = each.incident.commit[:12]
        try:
            if covering := authoring.covering(project, each.candidate):
                notes.append(f"the lesson `{covering[0].id}` already covers the fix {commit}.")
                continue
            taken.append(naming.id_for(project, each.candidate.title, taken))
            yield each, authoring.author(project, *each, authoring.Words(taken[-1]))
        except GuardlintError as error:
            notes.append(f"{commit} was set aside: {error}")


def _show(rank: int, mined: Mined, lesson: Lesson, *, whole: bool) -> None:
    print()
    output.show_candidate(rank, mined.candidate)
    times = counted(len(lesson.sources), "commit")
    print(f"   Fixed in {times}, as in {lesson.sources[0][:12]} {one_line(mined.incident.title)}")
    if whole:
        print(f"\n{one_line(lesson.path)} would be:\n\n{lines(lesson.text)}", end="")
