"""Make a lesson of a candidate, and prove the very text that will be written."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.values import Candidate, Incident
from guardlint.learn.write.naming import id_for, story_of, title_for
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Example, Lesson
from guardlint.lessons.read import read_lesson
from guardlint.lessons.write import as_prose, fence_of, lesson_text, to_yaml
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.project.saving import path_of, refuse_taken
from guardlint.subsume.guards import covers
from guardlint.syntax.source import Source


class Words(NamedTuple):
    """What the user chose to call things. The incident gives what is empty."""

    id: str = ""
    title: str = ""
    instruction: str = ""


def author(
    project: Project, incident: Incident, candidate: Candidate | None, words: Words
) -> Lesson:
    """Return the lesson as it reads back from its text, proved. With no candidate it is advice."""
    title = words.title.strip() or title_for(incident, candidate, words.instruction)
    if not title:
        raise GuardlintError("the advice says nothing yet. Give `--title` and `--instruction`.")
    name = words.id or id_for(project, title)
    refuse_taken(project, name)
    lesson = Lesson(
        name,
        title,
        as_prose(story_of(incident, title)),
        as_prose(words.instruction or (candidate.instruction if candidate else "")),
        (Rule({}, yaml=to_yaml(candidate.keys)),) if candidate else (),
        candidate.examples if candidate else _advice_examples(incident),
        "warning" if candidate and not candidate.is_sure else "error",
        sources=(incident.commit, *incident.agreeing) if incident.commit else (),
    )
    return _proved(project, lesson_text(lesson), path_of(project, name))


def covering(project: Project, candidate: Candidate) -> list[Lesson]:
    """Return the lessons in force that already flag this mistake.

    That is so where the prover shows it for all code, and also where a lesson tells the examples
    apart in the file that they came from.
    """
    languages, checker, facts = project.registry.languages, project.checker(), project.facts()
    narrow = Lesson("", "", severity="note").guard(candidate.rule)

    def flagging(example: Example) -> set[str]:
        source = trial.example_source(example, languages)
        if project.files.is_file(path := candidate.explained[0].path):
            source = Source(path, source.data, source.language)
        found = checker.check(source, checker.applicable(source.path, source.language, facts))
        return {finding.lesson for finding in found.findings}

    def names() -> set[str]:
        bad = [flagging(each) for each in candidate.examples if each.kind == "bad"]
        good = [flagging(each) for each in candidate.examples if each.kind == "good"]
        wide = {name: [x for x in checker.guards if x.lesson == name] for name in bad[0]}
        proved = {name for name, guards in wide.items() if covers(guards, narrow, languages)}
        return proved | set.intersection(*bad).difference(*good)

    found = trial.in_isolation(project, names)
    return [lesson for lesson in project.lessons if lesson.id in found and lesson.rules]


def with_examples(project: Project, lesson: Lesson, examples: Sequence[Example]) -> Lesson:
    """Return a lesson with the examples that it lacks at the end of its text, proved."""
    known = {(each.kind, each.code.strip()) for each in lesson.examples}
    new = {(each.kind, each.code.strip()): each for each in examples if each.kind != "fixed"}
    added = (
        f"\n## {x.kind.title()}\n{fence_of(x)}\n" for key, x in new.items() if key not in known
    )
    text = lesson.text.replace("\r\n", "\n").removesuffix("\n")
    return _proved(project, f"{text}\n{''.join(added)}", lesson.path)


def _proved(project: Project, text: str, path: str) -> Lesson:
    languages, coded = project.registry.languages, project.registry.coded

    def prove() -> Lesson:
        lesson = read_lesson(text, path, languages, coded)
        for failure in ExampleRunner(languages, coded).failures(lesson):
            raise GuardlintError(f"nothing was written, because {failure.message}")
        return lesson

    return trial.in_isolation(project, prove)


def _advice_examples(incident: Incident) -> tuple[Example, ...]:
    found = (
        Example(kind, data.decode(errors="replace"), pair.language.name if pair.language else "")
        for pair in (incident.pairs if incident.examples else ())
        for kind, data in (("bad", pair.before), ("good", pair.after))
        if data
    )
    return tuple({(each.kind, each.code): each for each in found}.values())
