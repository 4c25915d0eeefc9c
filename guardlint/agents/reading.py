"""The lessons that an agent should read before it writes a file."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.engine.scope import in_globs
from guardlint.lessons.lesson import Lesson
from guardlint.model import SEVERITIES
from guardlint.output.plain import counted, lines, one_line
from guardlint.project.project import Project
from guardlint.scan.discovery import is_excluded, language_of


def lessons_for(project: Project, path: str) -> list[Lesson]:
    """Return the lessons in force on a file, which need not exist yet, or on a folder's files."""
    names = [path]
    if (project.root / path).is_dir():
        names = [name for name in project.files.names if path == "." or name.startswith(f"{path}/")]
    names = [name for name in names if not is_excluded(project, name)]
    checker = project.checker()
    facts = project.facts()
    numbers = {
        n for name in names for n in checker.applicable(name, language_of(project, name), facts)
    }
    ids = {checker.guards[number].lesson for number in numbers}
    return [
        lesson
        for lesson in project.lessons
        if lesson.origin != "core"
        and (lesson.id in ids or any(_advises(project, lesson, name) for name in names))
    ]


def briefing(lessons: Sequence[Lesson], path: str = "") -> str:
    """Return each lesson's mistake and instruction, errors first. Advice has no rule to speak for it,
    so its story is given too.
    """
    ordered = sorted(lessons, key=lambda each: (not each.rules, SEVERITIES.index(each.in_new_code)))
    paragraphs = []
    for lesson in ordered:
        kind = lesson.in_new_code if lesson.rules else "advice"
        rows = [f"{kind} {lesson.id}: {one_line(lesson.title)}"]
        if lesson.story and not lesson.rules:
            rows.append(f"why: {lines(lesson.story, '  ')}")
        if lesson.instruction:
            rows.append(f"fix: {lines(lesson.instruction, '  ')}")
        paragraphs.append("\n".join(rows))
    total = counted(len(lessons), "lesson")
    if path:
        total += f" for {one_line(path)}"
    more = " `guardlint explain ID` gives a lesson's story and examples." if lessons else ""
    return "\n\n".join([*paragraphs, f"{total}.{more}\n"])


def _advises(project: Project, lesson: Lesson, name: str) -> bool:
    """Advice has no rule and so no scope, but the settings can give it paths."""
    scopes = filter(None, map(project.settings.lessons.get, (lesson.id, *lesson.aliases)))
    return (
        lesson.enabled
        and not lesson.rules
        and all(
            (not each.paths or in_globs(each.paths, name)) and not in_globs(each.exclude, name)
            for each in scopes
        )
    )
