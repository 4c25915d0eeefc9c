"""Sort what a change loosened in other tools by whether a verifier depends on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from guardlint.model import GuardlintError, Problem
from guardlint.project.gate_settings import Verifier, read_gate
from guardlint.project.project import Project
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.tools.commands import commands
from guardlint.ratchet.change.tools.loosened import edited_files, loosened_settings
from guardlint.ratchet.change.tools.scripts import is_run_by, loosened_scripts
from guardlint.ratchet.change.tools.settings import tools_of
from guardlint.scan.discovery import is_excluded
from guardlint.scan.scan import failed
from guardlint.tuples import NamedTuple


class ToolChanges(NamedTuple):
    # What was loosened behind the base's verifiers, and what was loosened elsewhere.
    behind_verifiers: list[Loosening]
    elsewhere: list[Loosening]
    problems: list[Problem]


def loosened_tools(change: Difference, base: Project) -> ToolChanges:
    tools, verifiers = tools_of(change), _verifiers(base)
    behind = [
        found
        for each in verifiers
        for found in loosened_scripts(change, tools, each.name, each.command)
    ]
    elsewhere: list[Loosening] = []
    problems: list[Problem] = []
    run = [x for each in verifiers for x in commands(change.then.project.files, each.command)]
    for tool in tools:
        is_behind = any(is_run_by(tool, command) for command in run)
        edited = edited_files(change, tool)
        problems += _unreadable(change.now.project, edited)
        (behind if is_behind else elsewhere).extend(loosened_settings(change, tool, edited))
    return ToolChanges(list(dict.fromkeys(behind)), list(dict.fromkeys(elsewhere)), problems)


def _unreadable(project: Project, names: Iterable[str]) -> Iterator[Problem]:
    """No rule may apply to a tool's settings, so the check itself need not have named them."""
    for name in names:
        if project.files.is_file(name) and not is_excluded(project, name):
            try:
                project.files.read(name, 1)
            except OSError as error:
                yield failed(name, f"it cannot be read ({error.strerror})")


def _verifiers(base: Project) -> tuple[Verifier, ...]:
    try:
        return read_gate(base.settings.table).verifiers
    except GuardlintError:
        return ()  # the change may be what mends those settings
