"""`guardlint lessons`."""

from __future__ import annotations

import argparse
from pathlib import Path

from guardlint.cli.terminal import add_format, painter, print_json
from guardlint.lessons.describe import lesson_object
from guardlint.output.plain import counted, one_line
from guardlint.project.project import open_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    lessons = [lesson for lesson in open_project(Path.cwd()).lessons if lesson.origin != "core"]
    if arguments.format == "json":
        print_json(lessons=list(map(lesson_object, lessons)))
        return 0
    paint = painter()
    width = max((len(lesson.id) for lesson in lessons), default=0)
    for lesson in lessons:
        state = "off" if not lesson.enabled else lesson.severity if lesson.rules else "advice"
        name = paint(lesson.id.ljust(width), "bold" if lesson.enabled else "dim")
        print(f"{name}  {state:<7}  {lesson.origin:<7}  {one_line(lesson.title)}")
    on = sum(lesson.enabled for lesson in lessons)
    print(f"\n{counted(len(lessons), 'lesson')}, {on} on. `guardlint explain ID` shows one.")
    return 0
