"""Tell which findings of a few files are new since a commit, without comparing the whole project."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from guardlint.model import Finding, Report, in_order
from guardlint.project.project import Project
from guardlint.ratchet.pairing import pair
from guardlint.ratchet.pairing.lines import Earlier
from guardlint.ratchet.pairing.owners import owner_of, spells
from guardlint.system.files import Revision, WorkTree
from guardlint.system.git import changed_files

# Gives the findings of some files of a project.
Check = Callable[[Project, Sequence[str]], Sequence[Finding]]


def new_findings(
    project: Project, report: Report, commit: str, check: Check
) -> tuple[Finding, ...]:
    """Return those of a report's findings that `check --base` would call new, as it gives them."""
    base = Revision(project.root, commit)
    names = {finding.path for finding in report.findings}
    fresh = _fresh(project, report.findings, names, Earlier(base), check)
    if fresh and (others := set(changed_files(project.root, commit)) - names):
        # Code can only have come from a file that was deleted, or that held its function.
        owners = {owner_of(finding.identity) for finding in fresh} - {""}
        base.preload(others)
        gone = sorted(name for name in others if not project.files.is_file(name))
        sources = {name for name in others if any(spells(base, name, each) for each in owners)}
        if sources or gone:
            from guardlint.ratchet.change.difference import renames

            added = sorted(name for name in names if not base.is_file(name))
            earlier = Earlier(base, renames(gone, base, added, project.files))
            findings = (*_checked(project, sources, check), *report.findings)
            left = _fresh(project, findings, {*names, *sources, *earlier.renamed}, earlier, check)
            fresh = [finding for finding in left if finding.path in names]
    return in_order(finding.as_new() for finding in fresh)


def _fresh(
    project: Project, findings: Sequence[Finding], names: set[str], earlier: Earlier, check: Check
) -> list[Finding]:
    """Set the findings against those that these files had, with the rest of the project as it is."""
    kept = [name for name in names if earlier.files.is_file(name)]
    earlier.files.preload(kept)
    before = project.with_files(WorkTree(project.root, {n: earlier.files.read(n) for n in kept}))
    return pair(_checked(before, set(kept), check), findings, project, earlier=earlier).fresh


def _checked(project: Project, names: set[str], check: Check) -> Sequence[Finding]:
    there = sorted(filter(project.files.is_file, names))
    return check(project, there) if there else ()
