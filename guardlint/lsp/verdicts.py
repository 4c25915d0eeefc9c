"""What a worker says of one document: the check's findings, or what is wrong with a lesson."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from guardlint.engine import suppressions
from guardlint.engine.checker import UNPARSED
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.read import read_lesson
from guardlint.lsp.opening import Fault, HeldBack, Opened
from guardlint.model import Finding, GuardlintError
from guardlint.project.playbook import is_lesson_file, refuse_clashes
from guardlint.project.project import Project
from guardlint.project.proofs import prove
from guardlint.project.workers import Failure, isolated
from guardlint.ratchet.verdict import judge
from guardlint.syntax.source import BOM


class Card(NamedTuple):
    """A lesson with no rules and one good example, in the document's language if it has one."""

    lesson: Lesson
    file: Path


class Verdict(NamedTuple):
    name: str
    findings: Sequence[Finding] = ()
    baselined: Sequence[Finding] = ()
    faults: Sequence[Fault] = ()
    # Warnings about a lesson, and other files that the check could not read.
    doubts: Sequence[Fault] = ()
    cards: Mapping[str, Card] = {}
    held_back: HeldBack = HeldBack()


def verdict(opened: Opened, name: str, data: bytes) -> Verdict:
    project, faults = opened.project, [opened.fault] if opened.fault else []
    empty = Verdict(name, faults=faults, held_back=opened.held_back)
    if project is None:
        return empty
    if is_lesson_file(name, project.settings.playbook):
        return _of_lesson(project, empty, data)
    try:
        report = judge(project.with_unsaved(name, data), [name])
    except GuardlintError as error:
        return empty._replace(faults=list(dict.fromkeys([*faults, Fault.of(error)])))
    findings, baselined = (
        [each for each in group if each.path == name and _is_certain(opened, project, each, data)]
        for group in (report.findings, report.baselined)
    )
    problems = [Fault(problem.message, problem.path) for problem in report.problems]
    named = {finding.lesson for finding in findings + baselined}
    return empty._replace(
        findings=findings,
        baselined=baselined,
        faults=faults + [each for each in problems if each.path == name],
        doubts=[each for each in problems if each.path != name],
        cards={each.id: _card(project, each, name) for each in project.lessons if each.id in named},
    )


def _is_certain(opened: Opened, project: Project, finding: Finding, data: bytes) -> bool:
    if finding.lesson == UNPARSED:
        # Code is half-typed until it is saved.
        return _is_saved(project, finding.path, data)
    if finding.lesson == suppressions.BAD and (opened.held_back.plugins or opened.fault):
        # The lesson that it names may be one that was left out.
        return "there is no lesson" not in finding.message
    return True


def _is_saved(project: Project, name: str, data: bytes) -> bool:
    try:
        saved = project.files.read(name).decode(errors="replace").encode()
    except OSError:
        return False
    return saved.removeprefix(BOM).splitlines() == data.removeprefix(BOM).splitlines()


def _card(project: Project, lesson: Lesson, document: str) -> Card:
    owner, _, path = lesson.path.partition(":")
    folders = [("guardlint", project.registry.shipped), *project.registry.packs]
    files = (folder.parent / path for name, folder in folders if name == owner)
    file = next(filter(Path.is_file, files), project.root / lesson.path)
    languages = project.registry.languages
    good = [example for example in lesson.examples if example.kind == "good"]
    good.sort(key=lambda each: languages.named(each.language) is not languages.of_path(document))
    return Card(lesson._replace(rules=(), text="", examples=tuple(good[:1])), file)


def _of_lesson(project: Project, empty: Verdict, data: bytes) -> Verdict:
    """The buffer replaces the file, so what is wrong with the file on the disk is beside the point."""
    name = empty.name
    read = isolated(lambda: _read(project, name, data), project.settings.seconds)
    if isinstance(read, Failure):
        return empty._replace(faults=[Fault(f"{read.cause}.", name, 1)])
    if isinstance(read, Lesson):
        [proof] = prove(project, [read])
        return empty._replace(
            faults=list(_at_lines(name, proof.failures)),
            doubts=list(_at_lines(name, proof.warnings)),
        )
    if name in empty.held_back.lessons:
        note = "It may need a plugin, and those are held back until you trust the project."
        return empty._replace(faults=[], doubts=[read._replace(message=f"{read.message} {note}")])
    return empty._replace(faults=[read])


def _read(project: Project, name: str, data: bytes) -> Lesson | Fault:
    try:
        lesson = read_lesson(
            data.decode(), name, project.registry.languages, project.registry.coded
        )
        refuse_clashes([*(each for each in project.playbook if each.path != name), lesson])
    except GuardlintError as error:
        return Fault(error.cause, error.path, error.line or 1)
    return lesson


def _at_lines(name: str, failures: Sequence[tuple[int, str]]) -> Iterator[Fault]:
    return (Fault(message, name, line) for line, message in failures)
