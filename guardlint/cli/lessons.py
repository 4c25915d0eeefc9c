"""`guardlint lessons`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from guardlint.agents.reading import briefing, lessons_for
from guardlint.cli.terminal import add_format, painter, print_json, print_problems, project_for
from guardlint.lessons.describe import lesson_object, severity_text
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError, Problem
from guardlint.output.plain import counted, one_line
from guardlint.scan.idle_scopes import idle_scopes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--for", dest="path", metavar="PATH", help="only those that apply to this file or folder"
    )
    add_format(parser, "agent")


def run(arguments: argparse.Namespace) -> int:
    project, paths = project_for([arguments.path] if arguments.path else [])
    lessons = [lesson for lesson in project.lessons if lesson.origin != "core"]
    if paths:
        if arguments.path.endswith("/") and not project.files.under(paths[0]):
            cause = "this folder holds no file yet. Name the file that you will write."
            raise GuardlintError(cause, arguments.path)
        lessons = lessons_for(project, paths[0])
    if arguments.format == "agent":
        sys.stdout.write(briefing([each for each in lessons if paths or each.enabled], *paths))
    elif arguments.format == "json":
        print_json(lessons=list(map(lesson_object, lessons)))
    else:
        _print_table(lessons)
    if not paths:
        idle = idle_scopes(project, lessons)
        print_problems(Problem(f"{each.path}:{each.line}", each.message) for each in idle)
    return 0


def _print_table(lessons: Sequence[Lesson]) -> None:
    paint = painter()
    width = max((len(lesson.id) for lesson in lessons), default=0)
    state_width = max((len(_state(lesson)) for lesson in lessons), default=0)
    for lesson in lessons:
        name = paint(lesson.id.ljust(width), "bold" if lesson.enabled else "dim")
        state = _state(lesson).ljust(max(state_width, len("warning")))
        print(f"{name}  {state}  {lesson.origin:<7}  {one_line(lesson.title)}")
    on = sum(lesson.enabled for lesson in lessons)
    print(f"\n{counted(len(lessons), 'lesson')}, {on} on. `guardlint explain ID` shows one.")


def _state(lesson: Lesson) -> str:
    if not lesson.enabled:
        return "off"
    return severity_text(lesson) if lesson.rules else "advice"
