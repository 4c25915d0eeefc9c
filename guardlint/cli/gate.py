"""`guardlint gate`, and the same for git's pre-push hook."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from guardlint.agents.conversation import at_work
from guardlint.cli.base_flags import add_base_flags, comparison_from
from guardlint.cli.terminal import add_format, painter, print_json, print_problems
from guardlint.gate.base import work_base
from guardlint.gate.commit import judge_commit
from guardlint.gate.describe import commit_object, commit_text, verdict_object, verdict_text
from guardlint.gate.push import pushes
from guardlint.gate.run import require_verifiers, run_gate
from guardlint.gate.verifiers import Result, verify
from guardlint.model import GuardlintError
from guardlint.output.plain import one_line
from guardlint.project.gate_settings import Verifier
from guardlint.project.project import open_project
from guardlint.project.settings import find_root
from guardlint.verdict import Comparison

# One line, since it comes with every push.
_NO_VERIFIER = "no verifier is configured, so no tests ran. `guardlint gate` says how to add one."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--base", metavar="REF", default="", help="judge only what the change since REF brought in")
    add_base_flags(parser)
    add("--commit", metavar="REF", help="judge this commit in a temporary checkout")
    add("--retry", action="store_true", help="with --commit: use a refused commit's one re-run")
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.commit is not None:
        return _run_on_commit(arguments)
    if arguments.retry:
        raise GuardlintError("`--retry` re-runs a refused commit. Name it with `--commit REF`.")
    project = open_project(Path.cwd())
    require_verifiers(project)

    def announced(verifier: Verifier) -> Result:
        _announce(verifier.name)
        return verify(verifier, project.root)

    comparison = comparison_from(arguments)
    if not comparison.base:
        # Agents are told that a green gate means done, so it calls new what their stop hook does.
        known = at_work(project.root)
        comparison = comparison._replace(
            new_since=work_base(project.root, known.start, known.since)
        )
    verdict = run_gate(project, comparison, run=announced)
    print_problems(verdict.report.problems)
    if arguments.format == "json":
        print_json(**verdict_object(verdict))
    else:
        sys.stdout.write(verdict_text(verdict, painter()))
    return verdict.exit_code()


def before_push(remote: str, rows: str) -> int:
    """Judge each pushed commit. A weakening is printed and left to CI, where a person can allow it."""
    root, status = find_root(Path.cwd()), 0
    for commit, base in pushes(root, remote, rows):
        judged = judge_commit(
            root,
            commit,
            Comparison(base, is_guessed=True, allow_weakening=bool(base)),
            verifiers_required=False,
            announce=_announce,
        )
        proofs, report, _ = judged.verdict
        # Notes, or a branch of built pages: refusing those would leave only `--no-verify`.
        if judged.lacks_verifiers and not (report.files_checked or report.findings or proofs):
            print(f"Commit {commit} has no source file, lesson or verifier, and is not judged.")
            continue
        if report.findings:
            from guardlint.project.hook_log import record

            # A first push shows all the old warnings too.
            record(root, "push", [f for f in report.findings if base or f.severity == "error"])
        print_problems(report.problems)
        if judged.lacks_verifiers:
            print(f"guardlint: {_NO_VERIFIER}", file=sys.stderr)
        print(commit_text(judged, painter()), end="", flush=True)
        status = max(status, judged.verdict.exit_code())
    return status


def _run_on_commit(arguments: argparse.Namespace) -> int:
    judged = judge_commit(
        find_root(Path.cwd()),
        arguments.commit,
        comparison_from(arguments),
        retry=arguments.retry,
        announce=_announce,
    )
    print_problems(judged.verdict.report.problems)
    if arguments.format == "json":
        print_json(**commit_object(judged))
    else:
        sys.stdout.write(commit_text(judged, painter()))
    return judged.verdict.exit_code()


def _announce(name: str) -> None:
    print(f"Running {one_line(name)}", file=sys.stderr, flush=True)
