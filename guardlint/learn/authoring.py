"""Make a lesson of a candidate, prove the very text, and write it to the playbook."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from guardlint.consolidate.prover import covers
from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.candidate import Candidate
from guardlint.learn.draft import code_span
from guardlint.learn.incident import Incident
from guardlint.learn.snippets import in_isolation
from guardlint.lessons.examples import Prover
from guardlint.lessons.lesson import Example, Lesson
from guardlint.lessons.read import ID, read_lesson
from guardlint.lessons.write import as_prose, fenced, lesson_text, to_yaml
from guardlint.model import GuardlintError
from guardlint.project.facts import ProjectFacts
from guardlint.project.project import Project
from guardlint.project.writes import write_file
from guardlint.syntax.source import Source

_MOST_ID_WORDS = 6
_MOST_ID_CHARACTERS = 100
_MOST_STORY_CHARACTERS = 4000
# What a commit's subject starts and ends with that says nothing of the mistake.
_CONVENTION = (
    r"(?i)^(?:fix|bugfix|hotfix|chore|refactor|perf|feat|test)(?:\([^)]*\))?!?:\s*|\s*\(#\d+\)$"
)
_FILLER = frozenset(
    {"a", "an", "the", "to", "of", "in", "on", "for", "fix", "is", "and", "with", "instead"}
)


_ABSENCES = {
    "not": "instead of",
    "not-inside": "outside",
    **dict.fromkeys(["not-preceded-by", "not-followed-by", "not-has"], "without"),
}


class Words(NamedTuple):
    """What the user chose to call things. The incident gives what is empty."""

    id: str = ""
    title: str = ""
    instruction: str = ""


def author(
    project: Project, incident: Incident, candidate: Candidate | None, words: Words
) -> Lesson:
    """Return the lesson as it reads back from its text, proved. With no candidate it is advice."""
    title = words.title.strip() or title_for(incident, candidate, words)
    if not title:
        raise GuardlintError("the advice says nothing yet. Give `--title` and `--instruction`.")
    name = words.id or free_id(project, title)
    refuse_taken(project, name)
    lesson = Lesson(
        name,
        title,
        as_prose(incident.story[:_MOST_STORY_CHARACTERS]),
        as_prose(words.instruction or (candidate.instruction if candidate else "")),
        (Rule({}, yaml=to_yaml(candidate.keys)),) if candidate else (),
        candidate.examples if candidate else _advice_examples(incident),
        sources=(incident.commit,) if incident.commit else (),
    )
    return _proved(project, lesson_text(lesson), path_of(project, name))


def path_of(project: Project, name: str) -> str:
    return f"{project.settings.playbook}/{name}.md"


def refuse_taken(project: Project, name: str) -> None:
    if not re.fullmatch(ID, name) or len(name) > _MOST_ID_CHARACTERS or name.lower() == "readme":
        raise GuardlintError(
            f"`{name}` cannot be an id. Use a few words with hyphens between them."
        )
    own = (each for each in project.lessons if each.origin in ("project", "core"))
    paths = [each.path for each in own if name.lower() in map(str.lower, (each.id, *each.aliases))]
    if paths or os.path.lexists(project.root / path_of(project, name)):
        cause = f"there is already a lesson `{name}`, and it stays as it is. Choose another `--id`."
        raise GuardlintError(cause, paths[0] if paths else path_of(project, name))


def save(project: Project, lesson: Lesson) -> None:
    # Someone may have taken the name while a question was open.
    refuse_taken(project, lesson.id)
    write_file(project.root / lesson.path, lesson.text.encode(errors="replace"))


def covering(project: Project, candidate: Candidate) -> list[Lesson]:
    """Return the lessons in force that already flag this mistake.

    That is so where the prover shows it for all code, and also where a lesson tells the examples
    apart in the file that they came from.
    """
    languages, checker = project.registry.languages, project.checker()
    facts = ProjectFacts(project.files, project.settings, languages)
    narrow = Lesson("", "", severity="note").guard(candidate.rule)

    def flagging(example: Example) -> set[str]:
        source = trial.example_source(example, languages)
        if project.files.is_file(candidate.path):
            source = Source(candidate.path, source.data, source.language)
        found = checker.check(source, checker.applicable(source.path, source.language, facts))
        return {finding.lesson for finding in found.findings}

    def names() -> set[str]:
        bad = [flagging(each) for each in candidate.examples if each.kind == "bad"]
        good = [flagging(each) for each in candidate.examples if each.kind == "good"]
        proved = {
            name
            for name in bad[0]
            if covers([guard for guard in checker.guards if guard.lesson == name], narrow)
        }
        return proved | set.intersection(*bad).difference(*good)

    found = in_isolation(project, names)
    return [lesson for lesson in project.lessons if lesson.id in found and lesson.rules]


def add_examples(project: Project, lesson: Lesson, examples: Sequence[Example]) -> None:
    """Append examples to a lesson's own file, and leave the rest of it byte for byte."""
    known = {(each.kind, each.code.strip()) for each in lesson.examples}
    added = "".join(
        f"\n## {each.kind.title()}\n{fenced(each.code, each.language)}\n"
        for each in examples
        if each.kind != "fixed" and (each.kind, each.code.strip()) not in known
    )
    data = project.files.read(lesson.path)
    added = "\n" * (not data.endswith(b"\n")) + added
    data += added.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode(errors="replace")
    _proved(project, data.decode(), lesson.path)
    write_file(project.root / lesson.path, data)


def _proved(project: Project, text: str, path: str) -> Lesson:
    languages, coded = project.registry.languages, project.registry.coded

    def prove() -> Lesson:
        lesson = read_lesson(text, path, languages, coded)
        for failure in Prover(languages, coded).failures(lesson):
            raise GuardlintError(f"nothing was written, because {failure.message}")
        return lesson

    return in_isolation(project, prove)


def title_for(incident: Incident, candidate: Candidate | None, words: Words) -> str:
    if subject := re.sub(_CONVENTION, "", incident.title).strip():
        plain = subject.split()[0].isalpha() and subject.split()[0].islower()
        return subject[0].upper() + subject[1:] if plain else subject
    if candidate is None:
        return re.split(r"(?<=[.!?])\s|\n", words.instruction.strip())[0].rstrip(".")
    keys = candidate.keys
    if expression := keys.get("text") or keys.get("where", {}).get("$TEXT", {}).get("regex"):
        text = code_span(re.sub(r"^.*\.\*|\\b|^\^|\$$|\\", "", expression))
        call = keys.get("match", "").partition("(")[0]
        return f"Avoid {text}" + f" in {code_span(call)}" * ("(" in keys.get("match", ""))
    pattern = trial.listed(keys["match"])[0]
    shown = code_span(pattern if isinstance(pattern, str) else trial.listed(pattern["match"])[0])
    for key, joint in _ABSENCES.items():
        if key in keys:
            return f"{shown} {joint} {code_span(trial.listed(keys[key])[0])}"
    return f"Avoid {shown}"


def free_id(project: Project, title: str) -> str:
    plain = unicodedata.normalize("NFKD", re.sub(r"\$[A-Z_0-9]+", "", title)).lower()
    found = re.findall(r"[a-z0-9]{1,30}", plain.encode("ascii", "ignore").decode())
    base = "-".join(
        [word for word in dict.fromkeys(found) if word not in _FILLER][:_MOST_ID_WORDS]
    )[:80].strip("-")
    base = base if base not in ("", "readme") else "lesson"
    taken = {name.lower() for name in project.ids}
    names = (f"{base}-{number}" if number > 1 else base for number in count(1))
    free = (n for n in names if not os.path.lexists(project.root / path_of(project, n)))
    return next(name for name in free if name not in taken)


def _advice_examples(incident: Incident) -> tuple[Example, ...]:
    found = (
        Example(kind, data.decode(errors="replace"), pair.language.name if pair.language else "")
        for pair in (incident.pairs if incident.examples else ())
        for kind, data in (("bad", pair.before), ("good", pair.after))
        if data
    )
    return tuple({(each.kind, each.code): each for each in found}.values())
