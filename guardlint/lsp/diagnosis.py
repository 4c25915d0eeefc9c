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
from guardlint.lsp.others import Ties, with_others
from guardlint.model import Finding, GuardlintError, Report
from guardlint.project.playbook import is_lesson_file, refuse_clashes
from guardlint.project.project import Project
from guardlint.ratchet.notices import STALE
from guardlint.scan.proofs import prove
from guardlint.syntax.source import BOM, Source
from guardlint.system.workers import Failure, isolated
from guardlint.verdict import judge


class Card(NamedTuple):
    """A lesson with no rules and one good example, in the document's language if it has one."""

    lesson: Lesson
    file: Path


class Diagnosis(NamedTuple):
    name: str
    findings: Sequence[Finding] = ()
    baselined: Sequence[Finding] = ()
    faults: Sequence[Fault] = ()
    # Warnings about a lesson, and other files that the check could not read.
    doubts: Sequence[Fault] = ()
    cards: Mapping[str, Card] = {}
    held_back: HeldBack = HeldBack()
    ties: Ties = Ties()


def diagnose(opened: Opened, name: str, data: bytes, unsaved: Mapping[str, bytes]) -> Diagnosis:
    """`unsaved` holds the project's other buffers that differ from the disk."""
    project, faults = opened.project, [opened.fault] if opened.fault else []
    empty = Diagnosis(name, faults=faults, held_back=opened.held_back)
    if project is None:
        return empty
    if is_lesson_file(name, project.settings.playbook):
        return _of_lesson(project, empty, data)
    try:
        edited, ties = with_others(project.with_unsaved(name, data), name, unsaved)
        report = judge(edited, [name])
    except GuardlintError as error:
        return empty._replace(faults=list(dict.fromkeys([*faults, Fault.of(error)])))
    findings, baselined = _to_show(project, report, name, data)
    if opened.held_back.plugins or opened.fault:
        # A lesson that did not load may well exist.
        source = Source(name, data, None)
        findings = [each for each in findings if _suppressed_ids(each, source) <= project.ids]
    problems = [Fault(problem.message, problem.path) for problem in report.problems]
    return empty._replace(
        findings=findings,
        baselined=baselined,
        faults=faults + [each for each in problems if each.path == name],
        doubts=[each for each in problems if each.path != name],
        cards=_cards(project, findings + baselined, name),
        ties=ties,
    )


def is_same_text(saved: bytes, buffer: bytes) -> bool:
    """An editor may drop a file's BOM and convert its line ends."""
    return saved.removeprefix(BOM).splitlines() == buffer.removeprefix(BOM).splitlines()


def _to_show(
    project: Project, report: Report, name: str, data: bytes
) -> tuple[list[Finding], list[Finding]]:
    """Return the document's new findings and its baselined ones, less those that must wait."""
    hidden = _unsettled(project, report, name, data)
    return (
        [each for each in _shown_in(name, report.findings) if each.lesson not in hidden],
        [each for each in _shown_in(name, report.baselined) if each.lesson not in hidden],
    )


def _shown_in(name: str, findings: Sequence[Finding]) -> Iterator[Finding]:
    """A fixed finding's entry fails the check from the baseline, a file that nobody has open."""
    for finding in findings:
        if finding.path == name:
            yield finding
        elif finding.lesson == STALE:
            yield finding._replace(path=name, line=1, end_line=1)


def _unsettled(project: Project, report: Report, name: str, data: bytes) -> set[str]:
    """Return the lessons that must wait, since code is half-typed until it is saved."""
    found = {finding.lesson for finding in (*report.findings, *report.baselined)}
    if found.isdisjoint({UNPARSED, STALE}) or _is_saved(project, name, data):
        return set()
    # A suppression only seems unused while the code under it does not parse.
    return {UNPARSED, STALE, suppressions.UNUSED} if UNPARSED in found else {STALE}


def _suppressed_ids(finding: Finding, source: Source) -> set[str]:
    """Return the ids in the comment that a `bad-suppression` points at; none for other findings."""
    if finding.lesson != suppressions.BAD:
        return set()
    lines = source.data[source.line_starts[finding.line - 1] :].splitlines()
    directive = lines[0].decode(errors="replace")[finding.column - 1 :]
    return set(suppressions.listed_ids(directive))


def _is_saved(project: Project, name: str, data: bytes) -> bool:
    try:
        saved = project.files.read(name).decode(errors="replace").encode()
    except OSError:
        return False
    return is_same_text(saved, data)


def _cards(project: Project, findings: Sequence[Finding], document: str) -> dict[str, Card]:
    named = {finding.lesson for finding in findings}
    return {each.id: _card(project, each, document) for each in project.lessons if each.id in named}


def _card(project: Project, lesson: Lesson, document: str) -> Card:
    owner, _, path = lesson.path.partition(":")
    folders = [("guardlint", project.registry.shipped), *project.registry.packs]
    files = (folder.parent / path for name, folder in folders if name == owner)
    file = next(filter(Path.is_file, files), project.root / lesson.path)
    languages = project.registry.languages
    good = [example for example in lesson.examples if example.kind == "good"]
    good.sort(key=lambda each: languages.named(each.language) is not languages.of_path(document))
    return Card(lesson._replace(rules=(), text="", examples=tuple(good[:1])), file)


def _of_lesson(project: Project, empty: Diagnosis, data: bytes) -> Diagnosis:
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
        project.with_playbook([lesson]).lesson(lesson.id)  # refuses one of guardlint's own ids
    except GuardlintError as error:
        return Fault(error.cause, error.path, error.line or 1)
    return lesson


def _at_lines(name: str, failures: Sequence[tuple[int, str]]) -> Iterator[Fault]:
    return (Fault(message, name, line) for line, message in failures)
