"""The gate's three steps."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from guardlint.engine.scope import in_globs
from guardlint.gate.proposals import propose_verifiers, verifiers_toml
from guardlint.gate.verifiers import Result, verify
from guardlint.model import GuardlintError, Problem, Report
from guardlint.project.gate_settings import Verifier, read_gate
from guardlint.project.project import Project
from guardlint.project.settings import SETTINGS_FILE
from guardlint.ratchet.change.base import merge_base
from guardlint.ratchet.metrics.freshness import outdated, stamps
from guardlint.ratchet.metrics.settings import read_metrics
from guardlint.ratchet.notices import with_findings
from guardlint.scan.proofs import Proof, prove
from guardlint.system.git import changed_files
from guardlint.verdict import Comparison, judge

# Told the name of each verifier as it starts.
Announce = Callable[[str], None]


class GateVerdict(NamedTuple):
    proofs: Sequence[Proof]
    report: Report
    results: Sequence[Result]

    def exit_code(self) -> int:
        failed = any(proof.failures for proof in self.proofs) or any(
            result.status == "failed" for result in self.results
        )
        return max(self.report.exit_code(), int(failed))


def run_gate(
    project: Project,
    comparison: Comparison,
    *,
    run: Callable[[Verifier], Result] | None = None,
    always: Collection[str] = (),
    gather_reports: Callable[[], Sequence[Problem]] = lambda: (),
) -> GateVerdict:
    """Take every step, even after one has failed, so that one run names all there is to mend.

    The verifiers named in `always` run whatever has changed. `gather_reports` supplies the reports
    that no verifier wrote, and returns what is wrong with those.
    """
    verifiers = read_gate(project.settings.table).verifiers
    # The built-in lessons are proved before each release, and a project could not mend them.
    own = [lesson for lesson in project.lessons if lesson.origin in ("project", "plugin")]
    proofs = prove(project, own)
    base, new_since = comparison.base, comparison.new_since

    def check() -> Report:
        report = judge(project, comparison=comparison)
        return _with_change(project, report, new_since) if new_since else report

    # A verifier is what writes the reports that metrics read, so then the check comes last.
    report = None if metric_reports(project) else check()
    narrowed = base and any(verifier.paths for verifier in verifiers)
    changed = changed_files(project.root, merge_base(project, base)) if narrowed else None
    run = run or (lambda verifier: verify(verifier, project.root))
    before = stamps(project, metric_reports(project))
    # Any verifier may be the one that writes a report.
    if changed is not None and (None in before.values() or outdated(project, before)):
        changed = None
    results = [
        run(verifier)
        if verifier.name in always or is_due(verifier, changed)
        else Result(verifier.name, verifier.command, "skipped", "none of its paths changed")
        for verifier in verifiers
    ]
    stale = {each.path: each for each in (*outdated(project, before), *gather_reports())}
    report = report or check()
    problems = (*(each for each in report.problems if each.path not in stale), *stale.values())
    return GateVerdict(proofs, report._replace(problems=problems), results)


def _with_change(project: Project, whole: Report, base: str) -> Report:
    """Add what only a comparison shows. As at a push, a weakening is a note, which a person decides."""
    if not changed_files(project.root, base):
        return whole
    change = judge(project, comparison=Comparison(base, is_guessed=True, allow_weakening=True))
    known = {(each.lesson, each.path, each.line) for each in whole.findings}
    added = [each for each in change.findings if (each.lesson, each.path, each.line) not in known]
    added = [each._replace(fingerprint="") for each in added]
    return with_findings(project, whole, [*whole.findings, *added])


def metric_reports(project: Project) -> list[str]:
    return [path for metric in read_metrics(project.settings) for path in metric.reports]


def is_due(verifier: Verifier, changed: Sequence[str] | None) -> bool:
    """Say whether a verifier must run. `changed` is None with no base, and then all must."""
    if changed is None or not verifier.paths:
        return True
    return any(in_globs(verifier.paths, name) for name in changed)


def missing_verifiers(project: Project) -> str:
    """Say how to add a verifier; empty where the settings list some, or say that there are none."""
    if read_gate(project.settings.table).configured:
        return ""
    file = project.settings.table.path or SETTINGS_FILE
    table = "gate" if file == SETTINGS_FILE else "tool.guardlint.gate"
    return (
        f"no verifier is configured, so nothing runs the project's own tests. Add to {file}:\n\n"
        f"{verifiers_toml(propose_verifiers(project.files), file)}\n"
        f"To have none, write `verify = []` under `[{table}]`."
    )


def require_verifiers(project: Project) -> None:
    if cause := missing_verifiers(project):
        raise GuardlintError(cause)
