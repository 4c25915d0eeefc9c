"""Run the gate on a conversation's work, and sort out what an agent must hear."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from guardlint.agents.conversation import Conversation
from guardlint.agents.projects import command_from, roots_near, seen_from
from guardlint.gate.base import work_base
from guardlint.gate.describe import failure_text, lesson_failures
from guardlint.gate.run import is_due, missing_verifiers, run_gate
from guardlint.gate.verifiers import Result, verify
from guardlint.model import Finding, GuardlintError, Report
from guardlint.output.plain import lines, one_line
from guardlint.project.gate_settings import Verifier, read_gate
from guardlint.project.project import Project, load_project
from guardlint.project.settings import read_settings
from guardlint.ratchet.notices import DODGED, WAIVED, WEAKENED
from guardlint.system.files import Revision, WorkTree
from guardlint.system.git import changed_files
from guardlint.verdict import Comparison


@dataclass
class Review:
    """One project's change. Warnings fail nothing, so none is kept."""

    # Where the agent stands, and the project.
    home: Path
    root: Path
    base: str = ""
    # Whether a lesson has `change`, for which the base may give way to the default branch.
    judges_changes: bool = False
    changed: bool = False
    # Any of these three makes the gate red.
    findings: list[Finding] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    weakenings: list[Finding] = field(default_factory=list)
    # Failures of verifiers as they were before the change edited them.
    hidden_failures: list[str] = field(default_factory=list)
    # For the person alone.
    waivers: list[Finding] = field(default_factory=list)
    dodges: list[Finding] = field(default_factory=list)
    advice: str = ""

    def is_red(self) -> bool:
        return bool(self.findings or self.faults or self.failures)

    def command(self, *words: str) -> str:
        base = ("--base", self.base[:12]) if self.base else ()
        as_hook = ("--as-hook",) if base and self.judges_changes else ()
        return command_from(self.home, self.root, *words, *base, *as_hook)


def review_work(folders: Sequence[Path], known: Conversation, until: float) -> list[Review]:
    """Review the projects of the agent's folders. No verifier runs past the time `until`."""
    reviews: dict[Path, Review] = {}
    for folder in folders:
        try:
            base = work_base(folder, known.start, known.since)
            roots = roots_near(folder, base)
        except GuardlintError as error:
            reviews[folder] = Review(folders[0], folder, changed=True, faults=[lines(str(error))])
            continue
        for root, apart in roots.items():
            if root not in reviews:
                reviews[root] = Review(folders[0], root, base)
                _fill(reviews[root], apart, until)
    return list(reviews.values())


def _fill(review: Review, apart: Sequence[Path], until: float) -> None:
    """Run the gate if anything changed. The folders that are `apart` get reviews of their own."""
    root, base, changed = review.root, review.base, None
    others = tuple(f"{each.relative_to(root)}/" for each in apart)
    try:
        changed = changed_files(root, base) if base else None
        if changed == [] and not Revision(root, base).names:
            # git ignores the project's whole folder, and so cannot say what changed.
            review.base, base, changed = "", "", None
        project = load_project(root, WorkTree(root))
        names = project.files.names if changed is None else changed
        if all(name.startswith(others) for name in names):
            return
        review.changed = True
        review.judges_changes = any(r.on_change for each in project.lessons for r in each.rules)
        run = partial(verify, folder=root, until=until)
        proofs, report, results = run_gate(project, Comparison(base, is_guessed=True), run=run)
        if base:
            review.hidden_failures += _hidden_failures(project, base, changed, run)
    except GuardlintError as error:
        review.changed = changed != []
        review.faults.append(lines(str(error)))
        return
    review.faults += lesson_failures(proofs)
    _add_report(review, report, others)
    review.failures += [failure_text(each) for each in results if each.status == "failed"]
    review.advice = "" if apart else missing_verifiers(project)


def _add_report(review: Review, report: Report, others: tuple[str, ...]) -> None:
    """Add the report's findings and problems, but for those under the `others` folders."""
    kinds = {WEAKENED: review.weakenings, DODGED: review.dodges, WAIVED: review.waivers}
    for each in report.findings:
        if (each.severity == "error" or each.lesson in kinds) and not each.path.startswith(others):
            finding = seen_from(review.home, review.root, each)
            kinds.get(each.lesson, review.findings).append(finding)
    problems = (each for each in report.problems if not each.path.startswith(others))
    review.faults += [
        lines(f"{one_line(each.path) or 'guardlint'}: {each.message}") for each in problems
    ]


def _hidden_failures(
    project: Project, base: str, changed: list[str] | None, run: Callable[[Verifier], Result]
) -> Iterator[str]:
    """Run the base's verifiers that the change has edited or removed."""
    try:
        before = read_gate(read_settings(Revision(project.root, base)).table).verifiers
    except GuardlintError:
        return  # the change may be what mends those settings
    ran = {v.command for v in read_gate(project.settings.table).verifiers if is_due(v, changed)}
    for verifier in before:
        if verifier.command not in ran and is_due(verifier, changed):
            result = run(verifier)
            if result.status == "failed":
                yield failure_text(
                    result._replace(cause=f"as it was before the change; {result.cause}")
                )
