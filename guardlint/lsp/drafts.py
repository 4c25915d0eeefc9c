"""Start a lesson from selected code."""

from __future__ import annotations

import re
from pathlib import Path
from textwrap import dedent

from guardlint.engine.rule import ANY_LANGUAGE, Rule
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Example, Lesson
from guardlint.lessons.read import read_lesson
from guardlint.lessons.write import lesson_text, to_yaml
from guardlint.lsp.opening import Opened
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.project.saving import free_id, path_of
from guardlint.scan.discovery import language_of
from guardlint.system.workers import isolated
from guardlint.system.writes import write_file

_MOST_CHARACTERS = 5000
_STORY = (
    "TODO: tell what happened. In the rule, put `$X` and `...` for the parts that may differ.\n"
    "Add a `## Good` example, and take `severity` out when the lesson should fail a check."
)


def write_draft(opened: Opened, name: str, selection: str) -> Path:
    """Write a lesson that loads and flags the selection, and return its file."""
    project = opened.project
    if project is None:
        raise GuardlintError("the settings cannot be read. Correct them first.")
    code = dedent(re.sub(r"\r\n?", "\n", selection)).strip()
    if not 0 < len(code) <= _MOST_CHARACTERS:
        raise GuardlintError(f"select the mistake alone, in up to {_MOST_CHARACTERS:,} characters.")
    language = language_of(project, name)
    spoken = language.name if language else ANY_LANGUAGE
    wanted = "-".join(["no", *re.findall(r"[a-z]{2,20}", code.lower())[:3]])
    path = path_of(project, free_id(project, wanted))
    drafts = [
        _draft(code, spoken, rule)
        # A selection that is not whole code can still be found as text.
        for rule in ({"match": code}, {"text": r"\s+".join(map(re.escape, code.split()))})
    ]
    for text in drafts:
        if isolated(lambda text=text: _flags_its_example(project, text, path)) is True:  # type: ignore[misc]
            write_file(project.root / path, text.encode(errors="replace"))
            return project.root / path
    raise GuardlintError("no rule can be made of this selection. Select a whole statement.")


def _draft(code: str, language: str, rule: dict[str, str]) -> str:
    return lesson_text(
        Lesson(
            id="",
            title="TODO: say what goes wrong",
            story=_STORY,
            instruction="TODO: say what to write instead.",
            rules=(Rule({}, yaml=to_yaml({"languages": [language], **rule})),),
            examples=(Example("bad", code, "" if language == ANY_LANGUAGE else language),),
            severity="warning",
        )
    )


def _flags_its_example(project: Project, text: str, path: str) -> bool:
    languages, coded = project.registry.languages, project.registry.coded
    try:
        lesson = read_lesson(text, path, languages, coded)
    except GuardlintError:
        return False
    found = ExampleRunner(languages, coded).run(lesson, lesson.examples[0]).findings
    return any(finding.lesson == lesson.id for finding in found)
