"""Tell which findings of a few files are new since a commit, without comparing the whole project."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from guardlint.model import Finding, Report, in_order
from guardlint.project.project import Project
from guardlint.ratchet.change.raising import as_new
from guardlint.ratchet.pairing import pair
from guardlint.ratchet.pairing.lines import Earlier
from guardlint.ratchet.pairing.owners import owner_of, spells
from guardlint.system.files import Revision, WorkTree
from guardlint.system.git import changed_files, differing_files

# Gives the findings of some files of a project.
Check = Callable[[Project, Sequence[str]], Sequence[Finding]]


def new_findings(
    project: Project, report: Report, commit: str, check: Check
) -> tuple[Finding, ...]:
    """Return those of a report's findings that `check --base` would call new, as it gives them."""
    base = Revision(project.root, commit)
    names = {finding.path for finding in report.findings}
    compared = _compared(project, report, base)
    earlier = Earlier(base)
    fresh = _fresh(project, report.findings, names, earlier, check, compared)
    if fresh and (others := set(differing_files(project.root, commit)) - names):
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
            left = _fresh(
                project, findings, {*names, *sources, *earlier.renamed}, earlier, check, compared
            )
            fresh = [finding for finding in left if finding.path in names]
    return in_order(as_new(fresh, earlier))


def _compared(project: Project, report: Report, base: Revision) -> dict[str, bytes]:
    """Return what each changed file held that a rule on several files looks into, if anything."""
    checker = project.checker()
    joining = {guard.lesson for guard in checker.guards if guard.rule.joins}
    if joining.isdisjoint(finding.lesson for finding in report.findings):
        return {}
    from guardlint.scan.elsewhere import side_files

    names = side_files(project, checker, changed_files(project.root, base.commit))
    base.preload(names)
    return {name: base.read(name) if base.is_file(name) else b"" for name in names}


def _fresh(
    project: Project,
    findings: Sequence[Finding],
    names: set[str],
    earlier: Earlier,
    check: Check,
    compared: Mapping[str, bytes],
) -> list[Finding]:
    """Set the findings against those that these files had, with only `compared` put back beside them."""
    kept = [name for name in names if earlier.files.is_file(name)]
    earlier.files.preload(kept)
    old = {**compared, **{name: earlier.files.read(name) for name in kept}}
    before = project.with_files(WorkTree(project.root, old))
    return pair(_checked(before, set(kept), check), findings, project, earlier=earlier).fresh


def _checked(project: Project, names: set[str], check: Check) -> Sequence[Finding]:
    there = sorted(filter(project.files.is_file, names))
    return check(project, there) if there else ()
