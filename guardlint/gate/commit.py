"""Judge one commit, and hold it to its first refusal.

The lessons and the check give the same answer every time. Only a verifier can pass by luck, so a
refusal stores the verifiers' results, and those are not run on that commit again.
"""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.engine.identity import digest
from guardlint.gate.dependencies import borrow, installed_dependencies, own_code_first
from guardlint.gate.run import (
    Announce,
    GateVerdict,
    metric_reports,
    require_verifiers,
    run_gate,
)
from guardlint.gate.verifiers import Result, verify
from guardlint.model import GuardlintError, Problem
from guardlint.project.gate_settings import Verifier, read_gate
from guardlint.project.project import Project, load_project
from guardlint.ratchet.metrics.freshness import older_than_code
from guardlint.system import state
from guardlint.system.files import WorkTree
from guardlint.system.git import commit_of, top_level
from guardlint.system.worktrees import checkout
from guardlint.system.writes import write_file
from guardlint.verdict import Comparison

_SETUP_SECONDS = 1800


class Attempt(NamedTuple):
    # The host's load average over a minute when the attempt began, and its number of cores.
    load: float
    cores: int
    results: dict[str, Result]


class CommitVerdict(NamedTuple):
    commit: str
    verdict: GateVerdict
    # Empty for a commit that was never refused. A second attempt is the retry.
    attempts: list[Attempt]
    # Whether the last attempt was made by an earlier run.
    stored: bool
    borrowed: list[str]
    # The commit's settings have no `verify`, not even an empty one.
    lacks_verifiers: bool


def judge_commit(
    root: Path,
    ref: str,
    comparison: Comparison,
    *,
    retry: bool = False,
    verifiers_required: bool = True,
    announce: Announce = lambda name: None,
) -> CommitVerdict:
    """Run the gate of the project at `root` as it is in a commit, settings and lessons included."""
    commit = commit_of(root, ref)
    # In the checkout, a name such as HEAD~1 would mean another commit.
    comparison = comparison._replace(base=comparison.base and commit_of(root, comparison.base))
    top = top_level(root) or root
    below = root.relative_to(top)
    name = f"{commit}-{digest(os.fsencode(below))}" if below.parts else commit
    record = state.state_folder(root) / "refusals" / f"{name}.json"
    attempts = state.load(record, _decode) or []
    stored = len(attempts) > (1 if retry else 0)
    if not stored:
        attempts.append(Attempt(round(os.getloadavg()[0], 2), os.cpu_count() or 1, {}))
    with checkout(top, commit) as folder:
        if not (folder / below).is_dir():
            raise GuardlintError(f"the commit {commit} has no folder `{below}`. Name another.")
        project = load_project(folder / below, WorkTree(folder / below), cache=False)
        if verifiers_required:
            require_verifiers(project)
        runner = _Runner(project, top, folder, record, attempts, announce)
        verdict = runner.gate(comparison)
        lacks_verifiers = not read_gate(project.settings.table).configured
    kept = attempts if record.exists() else []
    return CommitVerdict(commit, verdict, kept, stored, runner.borrowed, lacks_verifiers)


class _Runner:
    """Runs each verifier at most once in an attempt, in a checkout that it prepares on demand."""

    def __init__(
        self,
        project: Project,
        top: Path,
        folder: Path,
        record: Path,
        attempts: list[Attempt],
        announce: Announce,
    ) -> None:
        self.project, self.top, self.folder = project, top, folder
        self.record, self.attempts, self.announce = record, attempts, announce
        self.borrowed: list[str] = []

    def gate(self, comparison: Comparison) -> GateVerdict:
        results = (result for attempt in self.attempts for result in attempt.results.values())
        verdict = run_gate(
            self.project,
            comparison,
            run=self._run,
            # Another base must not skip a verifier that has failed on this commit.
            always={result.name for result in results if result.status == "failed"},
            gather_reports=self._gather_reports,
        )
        if verdict.exit_code() == 1 or self.record.exists():
            self._save()
        return verdict

    def _run(self, verifier: Verifier) -> Result:
        """Return a verifier's stored result, or else run it."""
        results = self.attempts[-1].results
        if verifier.name not in results:
            variables = self._variables
            self.announce(verifier.name)
            results[verifier.name] = verify(verifier, self.project.root, variables)
            # At once, so that interrupting the gate does not undo a failure.
            if results[verifier.name].status == "failed":
                self._save()
        return results[verifier.name]

    def _gather_reports(self) -> list[Problem]:
        """Supply the metrics' reports that no verifier wrote: the stored ones, or the work tree's."""
        problems = []
        root = self.top / self.project.root.relative_to(self.folder)
        for report, kept in self._reports().items():
            name = os.path.relpath(report, self.folder)
            if report.exists():
                continue
            if kept.is_file():
                write_file(report, kept.read_bytes())
            elif (self.top / name).is_file():
                written = os.path.relpath(report, self.project.root)
                stale = older_than_code(self.project, root, written, commit_of(self.folder, "HEAD"))
                problems += stale
                if not stale:
                    write_file(report, (self.top / name).read_bytes())
                    self.borrowed.append(name)
        return problems

    def _reports(self) -> dict[Path, Path]:
        """Return each report in the checkout, and where a refusal keeps its copy."""
        kept = self.record.with_suffix(f".{len(self.attempts)}.reports")
        paths = ((self.project.root / name).resolve() for name in metric_reports(self.project))
        return {
            p: kept / p.relative_to(self.folder) for p in paths if p.is_relative_to(self.folder)
        }

    def _save(self) -> None:
        state.store(self.record, attempts=list(map(attempt_object, self.attempts)))
        for report, kept in self._reports().items():
            if report.is_file():
                write_file(kept, report.read_bytes())

    @cached_property
    def _variables(self) -> dict[str, str]:
        """Put the dependencies in place, and return what the verifiers' environment needs."""
        root, settings = self.project.root, read_gate(self.project.settings.table)
        names = [str(root.relative_to(self.folder) / name) for name in settings.borrow]
        if not settings.setup:
            names += installed_dependencies(self.top)
        self.borrowed = borrow(names, self.top, self.folder)
        if not settings.setup:
            return own_code_first(root)
        self.announce("setup")
        result = verify(Verifier("setup", settings.setup, _SETUP_SECONDS), root)
        if result.status == "failed":
            raise GuardlintError(
                f"the set-up command `{settings.setup}` failed ({result.cause}), so there is no "
                f"verdict. Mend it, or `setup` under `[gate]`, and ask again.\n{result.output}"
            )
        return {}


def attempt_object(attempt: Attempt) -> dict[str, Any]:
    results = [result._asdict() for result in attempt.results.values()]
    return {"load": attempt.load, "cores": attempt.cores, "verifiers": results}


def _decode(fields: dict[str, Any]) -> list[Attempt]:
    return [
        Attempt(each["load"], each["cores"], {r["name"]: Result(**r) for r in each["verifiers"]})
        for each in fields["attempts"]
    ]
