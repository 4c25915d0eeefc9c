"""Ask the consolidator for its plan."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.consolidate.plan import make_plan
from guardlint.consolidate.proposal import Proposal
from guardlint.consolidate.sightings import sightings_in
from guardlint.engine.checker import Checker
from guardlint.engine.identity import digest
from guardlint.model import Problem, Report
from guardlint.project.project import Project
from guardlint.report.values import Planned
from guardlint.scan.scan import plan, rules_digest
from guardlint.system.codec import codec_for


def planned(
    project: Project, checker: Checker, report: Report
) -> tuple[list[Planned], Sequence[Problem]]:
    """Return the proposals. They are cached for as long as the lessons and what they find stay."""
    if not project.playbook:
        return [], ()
    seen = sightings_in(report._replace(problems=()), checker, plan(project, checker, ())[0])
    facts = (
        rules_digest(project, checker),
        [(lesson.path, lesson.text) for lesson in project.playbook],
        project.settings.table.document,
        project.files.names,
        [(each.fingerprint, each.line, each.column, each.end_line) for each in seen.findings],
        sorted(map(sorted, seen.together)),
    )
    stamp, codec = digest(ascii(facts).encode(), 16), codec_for(list[Planned])
    key = "plan", str(project.root)
    if stamp in (stored := project.cache.load(*key)):
        return codec.decode(stored[stamp]), ()
    proposals, problems = make_plan(project, seen=seen)
    found = list(map(_planned, proposals))
    if not problems:
        project.cache.store({stamp: codec.encode(found)}, *key)
    return found, problems


def _planned(proposal: Proposal) -> Planned:
    return Planned(proposal.id, proposal.action, proposal.proved, proposal.lessons, proposal.reason)
