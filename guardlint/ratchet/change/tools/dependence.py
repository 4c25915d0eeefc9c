"""Sort what a change loosened in other tools by whether a verifier depends on it."""

from __future__ import annotations

from guardlint.model import GuardlintError
from guardlint.project.gate_settings import Verifier, read_gate
from guardlint.project.project import Project
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.tools.commands import commands
from guardlint.ratchet.change.tools.loosened import loosened_settings
from guardlint.ratchet.change.tools.scripts import is_run_by, loosened_scripts
from guardlint.ratchet.change.tools.settings import tools_of


def loosened_tools(change: Difference, base: Project) -> tuple[list[Loosening], list[Loosening]]:
    """Return what was loosened behind the base's verifiers, and what was loosened elsewhere."""
    tools, verifiers = tools_of(change), _verifiers(base)
    behind = [
        found
        for each in verifiers
        for found in loosened_scripts(change, tools, each.name, each.command)
    ]
    elsewhere: list[Loosening] = []
    run = [x for each in verifiers for x in commands(change.then.project.files, each.command)]
    for tool in tools:
        is_behind = any(is_run_by(tool, command) for command in run)
        (behind if is_behind else elsewhere).extend(loosened_settings(change, tool))
    return list(dict.fromkeys(behind)), list(dict.fromkeys(elsewhere))


def _verifiers(base: Project) -> tuple[Verifier, ...]:
    try:
        return read_gate(base.settings.table).verifiers
    except GuardlintError:
        return ()  # the change may be what mends those settings
