"""The code actions at a place in a document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsprotocol import types

from guardlint.lsp.documents import Document
from guardlint.lsp.pool import Pool
from guardlint.lsp.present import diagnostic, findings_at
from guardlint.lsp.remedies import all_fixed, silenced_versions
from guardlint.model import Finding

QUICK_FIX, FIX_ALL, REFACTOR = "quickfix", "source.fixAll.guardlint", "refactor"
OPEN_LESSON, START_LESSON, TRUST = (
    "guardlint.openLesson",
    "guardlint.startLesson",
    "guardlint.trust",
)
TRUST_TITLE = "Trust this project, and load its guardlint plugins"
# Each finding's remedies are tried, and a longer menu is of no use.
_MOST_FINDINGS = 8


async def code_actions(
    document: Document, pool: Pool, place: types.Range, only: Sequence[str] | None
) -> list[types.CodeAction]:
    def wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{each}.") or not each for each in only)

    # The document may be edited while a worker is asked.
    document = replace(document)
    name, data, diagnosis = document.name, document.text.data, document.diagnosis
    # In a terminal editor the cursor is often at the start of the line.
    whole_lines = types.Range(
        types.Position(place.start.line, 0), document.text.line_range(place.end.line + 1).end
    )
    here = (findings_at(document, place) or findings_at(document, whole_lines))[:_MOST_FINDINGS]
    actions: list[types.CodeAction] = []
    if here and wanted(QUICK_FIX):
        found = await pool.ask(silenced_versions, name, data, here)
        for finding, suppressed in zip(here, found, strict=True):
            actions += _for_finding(document, finding, suppressed)
    fixable = any(finding.fix and finding.fix.safe for finding in diagnosis.findings)
    if fixable and wanted(FIX_ALL):
        actions += await _fix_all(document, pool)
    if place.start != place.end and wanted(REFACTOR):
        title = "Start a lesson from the selection"
        actions.append(_command(title, REFACTOR, START_LESSON, document.uri, place))
    if diagnosis.held_back.plugins and wanted(QUICK_FIX) and place.start.line == 0:
        actions.append(_command(TRUST_TITLE, QUICK_FIX, TRUST, document.uri))
    return actions


async def _fix_all(document: Document, pool: Pool) -> list[types.CodeAction]:
    data, diagnosis = document.text.data, document.diagnosis
    fixed = await pool.ask(all_fixed, document.name, data, diagnosis.findings, diagnosis.baselined)
    if fixed == data:
        return []
    edit = _edit(document, [document.text.edit_to(fixed)])
    return [types.CodeAction("Fix all safe guardlint findings", FIX_ALL, edit=edit)]


def _for_finding(
    document: Document, finding: Finding, suppressed: bytes | None
) -> Iterator[types.CodeAction]:
    about = [diagnostic(document, finding, finding in document.diagnosis.baselined)]
    if finding.fix:
        edits = [types.TextEdit(document.text.range(edit), edit.text) for edit in finding.fix.edits]
        caution = "" if finding.fix.safe else " (unsafe: review the result)"
        title = f"Fix {finding.lesson}{caution}"
        yield types.CodeAction(
            title, QUICK_FIX, about, is_preferred=finding.fix.safe, edit=_edit(document, edits)
        )
    if suppressed:
        edit = _edit(document, [document.text.edit_to(suppressed)])
        title = f"Suppress {finding.lesson} here, with a reason"
        yield types.CodeAction(title, QUICK_FIX, about, edit=edit)
    if finding.lesson in document.diagnosis.cards:
        title = f"Open the lesson {finding.lesson}"
        yield _command(title, QUICK_FIX, OPEN_LESSON, document.uri, finding.lesson)


def _edit(document: Document, edits: list[types.TextEdit]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(changes={document.uri: edits})


def _command(title: str, kind: str, command: str, *arguments: object) -> types.CodeAction:
    return types.CodeAction(title, kind, command=types.Command(title, command, arguments=arguments))
