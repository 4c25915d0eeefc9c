"""`guardlint init`."""

from __future__ import annotations

import argparse
from pathlib import Path

from guardlint.agents.dialects import DIALECTS
from guardlint.cli.terminal import add_format, print_json
from guardlint.gate.run import missing_verifiers
from guardlint.install.agent_hooks import plan_agent
from guardlint.install.ci import PROVIDERS, write_ci
from guardlint.install.git_hook import plan_git_hook
from guardlint.install.plan import Plan
from guardlint.install.skill import plan_skill
from guardlint.install.starter import write_starter
from guardlint.model import GuardlintError
from guardlint.output.plain import lines, one_line
from guardlint.project.gate_settings import read_gate
from guardlint.project.project import Project, open_project
from guardlint.project.settings import SETTINGS_FILE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--agent",
        action="append",
        type=str.lower,
        choices=DIALECTS,
        help="install this coding agent's hooks; repeatable",
    )
    add("--git-hook", action="store_true", help="install the pre-push hook")
    add("--ci", type=str.lower, choices=PROVIDERS, help="write a CI workflow")
    add(
        "--from",
        dest="source",
        metavar="SOURCE",
        help="with --ci: the git URL to install guardlint from",
    )
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.source is not None and not arguments.ci:
        raise GuardlintError(
            "`--from` tells CI where guardlint is. Add `--ci github` or `--ci gitlab`."
        )
    project = open_project(Path.cwd())
    plan = Plan(project.root)
    for agent in dict.fromkeys(arguments.agent or ()):
        plan_agent(plan, agent, read_gate(project.settings.table).verifiers)
        plan_skill(plan, agent)
    if arguments.git_hook:
        plan_git_hook(plan)
    # Everything that can refuse has done so before the first file is written.
    workflows = write_ci(project, arguments.ci, arguments.source) if arguments.ci else []
    written = [*write_starter(project), *plan.apply(), *workflows]
    notes = [*plan.notes, *_about_verifiers(open_project(project.root), SETTINGS_FILE in written)]
    if arguments.format == "json":
        print_json(written=written, notes=notes)
        return 0
    rows = [f"Wrote {one_line(name)}" for name in written] or ["Already set up; nothing changed."]
    print("\n".join([*rows, *map(lines, notes), "Next: `guardlint check`."]))
    return 0


def _about_verifiers(project: Project, just_written: bool) -> list[str]:
    if advice := missing_verifiers(project):
        return [f"For `guardlint gate`: {advice}"]
    if not just_written:
        return []
    verifiers = read_gate(project.settings.table).verifiers
    commands = ", ".join(f"`{each.command}`" for each in verifiers)
    return [f"`guardlint gate` will run {commands}; {SETTINGS_FILE} lists them."]
