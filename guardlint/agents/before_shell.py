"""Deny a shell command that a `bash` lesson flags as an error in new code."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from guardlint.agents.conversation import note_start
from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.fitting import findings_part, fitted, text_part
from guardlint.engine.checker import UNPARSED, Checker, Outcome
from guardlint.engine.rule import Guard, Rule
from guardlint.model import GuardlintError, Problem
from guardlint.output.plain import lines
from guardlint.project.project import Project, default_project, open_project
from guardlint.project.settings import find_root
from guardlint.syntax.source import Source
from guardlint.system.cache import open_cache
from guardlint.system.files import WorkTree
from guardlint.system.workers import Failure, isolated

_LANGUAGE = "bash"
# A command is checked as a script of this name in the project's root.
_SCRIPT = "command.sh"
_NOTICE_BYTES = 1500


def before_shell(event: Event) -> Answer:
    folder = event.folders[0]
    note_start(folder, event.conversation)
    faults = []
    try:
        project = open_project(folder)
    except GuardlintError as error:
        # Denying every command would keep the agent from mending the playbook.
        project = _with_defaults(folder)
        faults.append(f"guardlint checked this command with its built-in lessons only: {error}")
    found, problems, *_ = _check(project, event.command)
    flagged = [each._replace(path="command") for each in found if each.lesson != UNPARSED]
    causes = [problem.message for problem in problems]
    if found and not flagged:
        causes.append("part of it does not parse.")
    faults += [f"guardlint could not check all of this command: {cause}" for cause in causes]
    notice = text_part(lines("\n".join(faults)), "guardlint check")(_NOTICE_BYTES)
    if not flagged:
        return Answer(to_person=notice)
    from guardlint.project.hook_log import record

    record(project.root, "shell", flagged)
    parts = findings_part(flagged, f"guardlint explain {flagged[0].lesson}")
    heading = "guardlint denied this command, and no part of it ran."
    return Answer(fitted([heading, parts], event.dialect.most_bytes - 2 * _NOTICE_BYTES), notice)


def _check(project: Project, command: str) -> Outcome:
    """A command is no file: it has no baseline, and a checker that knows no ids reads no suppression."""
    languages = project.registry.languages
    guards = [*_guards(project), Guard(UNPARSED, "", "", "error", Rule({}))]
    checker = Checker(guards, languages, project.registry.coded)
    source = Source(_SCRIPT, f"{command}\n".encode(errors="replace"), languages.named(_LANGUAGE))
    facts = project.facts()
    numbers = checker.applicable(source.path, source.language, facts)
    outcome = isolated(lambda: checker.check(source, numbers), project.settings.seconds)
    if isinstance(outcome, Failure):
        return Outcome(problems=[Problem("", f"{outcome.cause}.")])
    return outcome


def _guards(project: Project) -> Iterator[Guard]:
    """Exclusions, and the paths in the settings, speak of files, so they spare no command.

    A rule whose own `paths` name certain scripts is about those scripts, and stays out.
    """
    for guard in project.guards():
        rule = guard.rule
        queries = tuple(each for each in rule.queries.get(_LANGUAGE, ()) if each.kind != "file")
        # A command is no place in the project, and no change to it.
        if queries and not (rule.joins or rule.on_change) and guard.in_new_code == "error":
            rule = Rule({_LANGUAGE: queries}, rule.scope._replace(exclude=()))
            yield guard._replace(rule=rule, narrowed=(), severity="error")


def _with_defaults(folder: Path) -> Project:
    with suppress(GuardlintError):
        folder = find_root(folder)
    return default_project(folder, WorkTree(folder), open_cache())
