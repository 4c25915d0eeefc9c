"""Run the gate on the work that has not been pushed, and sort out what an agent must hear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from guardlint.gate.changes import changed_files, commit_or_nothing, last_shared
from guardlint.gate.describe import failure_text, lesson_failures
from guardlint.gate.run import is_due, missing_verifiers, run_gate
from guardlint.gate.verifiers import verify
from guardlint.model import Finding, GuardlintError
from guardlint.output.plain import lines
from guardlint.project.files import Revision, WorkTree
from guardlint.project.gate_settings import read_gate
from guardlint.project.git import top_level
from guardlint.project.project import Project, open_project
from guardlint.project.settings import find_root, read_settings

_WEAKENED = "guardrail-weakened"
_DODGED = "check-dodged"
_TRUNKS = ("refs/heads/main", "refs/heads/master")


@dataclass
class Review:
    changed: bool = False
    base: str = ""
    # Any error among the findings, and any fault or failure, makes the gate red.
    findings: list[Finding] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    weakenings: list[Finding] = field(default_factory=list)
    # Failures of verifiers as they were before the change edited them.
    hidden_failures: list[str] = field(default_factory=list)
    # For the person alone.
    dodges: list[Finding] = field(default_factory=list)
    advice: str = ""

    def is_red(self) -> bool:
        errors = any(finding.severity == "error" for finding in self.findings)
        return errors or bool(self.faults or self.failures)


def review_work(folders: Sequence[Path], start: str | None) -> Review:
    """Review every project that holds one of the folders. `start` is the conversation's commit."""
    review = Review()
    for root in dict.fromkeys(root for folder in folders for root in _roots(folder)):
        changed = None
        try:
            base = _base(root, start)
            changed = changed_files(root, base) if base else None
            project = open_project(root)
            if changed or (changed is None and project.files.names):
                review.base, review.changed = base, True
                _add_verdict(review, project, changed, folders[0])
        except GuardlintError as error:
            review.changed |= changed != []
            review.faults.append(lines(str(error)))
    return review


def _roots(folder: Path) -> list[Path]:
    """The enclosing projects count too: neither a `cd` nor new settings below may hide a change."""
    top = top_level(folder)
    above = [each for each in (folder, *folder.parents) if top is None or each.is_relative_to(top)]
    return list(filter(_has_settings, above)) or [find_root(folder)]


def _has_settings(folder: Path) -> bool:
    try:
        return bool(read_settings(WorkTree(folder)).table.path)
    except GuardlintError:
        return True  # opening the project reports what is wrong with them


def _base(root: Path, start: str | None) -> str:
    """Return the last commit that was pushed, or else the one at which the work began."""
    head = commit_or_nothing(root, "HEAD")
    if not head:
        return ""
    if pushed := last_shared(root, head, "--remotes"):
        return pushed
    if start == "":
        return ""
    trunk = next((ref for ref in _TRUNKS if commit_or_nothing(root, ref)), "")
    base = head
    for mark in filter(None, (trunk, start and commit_or_nothing(root, start))):
        base = last_shared(root, base, mark) or base
    return base


def _add_verdict(review: Review, project: Project, changed: list[str] | None, home: Path) -> None:
    proofs, report, results = run_gate(project, base=review.base)
    for finding in report.findings:
        if project.root != home:  # the agent reads paths from where it stands
            finding = replace(finding, path=str(project.root / finding.path))
        kinds = {_WEAKENED: review.weakenings, _DODGED: review.dodges}
        kinds.get(finding.lesson, review.findings).append(finding)
    review.faults += lesson_failures(proofs)
    review.faults += [
        lines(f"{each.path or 'guardlint'}: {each.message}") for each in report.problems
    ]
    review.failures += [failure_text(each) for each in results if each.status == "failed"]
    review.hidden_failures += _hidden_failures(project, review.base, changed) if review.base else ()
    review.advice = missing_verifiers(project)


def _hidden_failures(project: Project, base: str, changed: list[str] | None) -> Iterator[str]:
    """Run the base's verifiers that the change has edited or removed."""
    try:
        before = read_gate(read_settings(Revision(project.root, base)).table).verifiers
    except GuardlintError:
        return  # the change may be what mends those settings
    ran = {v.command for v in read_gate(project.settings.table).verifiers if is_due(v, changed)}
    for verifier in before:
        if verifier.command not in ran and is_due(verifier, changed):
            result = verify(verifier, project.root)
            if result.status == "failed":
                yield failure_text(
                    result._replace(cause=f"as it was before the change; {result.cause}")
                )
