"""A diagnosis as diagnostics, and a lesson as a hover."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from guardlint.lsp.documents import Document
from guardlint.lsp.opening import Fault
from guardlint.lsp.text import Text
from guardlint.model import Finding, Place
from guardlint.output.markdown import fenced, labelled, literal, prose
from guardlint.output.plain import lines

SOURCE = "guardlint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def diagnostics(document: Document) -> list[types.Diagnostic]:
    diagnosis = document.diagnosis
    return [
        *(_of_fault(document, each, types.DiagnosticSeverity.Error) for each in diagnosis.faults),
        *(_of_fault(document, each, types.DiagnosticSeverity.Warning) for each in diagnosis.doubts),
        *(diagnostic(document, finding) for finding in diagnosis.findings),
        *(diagnostic(document, finding, baselined=True) for finding in diagnosis.baselined),
    ]


def diagnostic(document: Document, finding: Finding, baselined: bool = False) -> types.Diagnostic:
    card = document.diagnosis.cards.get(finding.lesson)
    note = " (in the baseline)" if baselined else _in_new_code(finding)
    return types.Diagnostic(
        range=document.text.range(finding),
        message=lines(f"{finding.message}{note}\nFix: {finding.instruction}"),
        severity=types.DiagnosticSeverity.Hint if baselined else _SEVERITIES[finding.severity],
        code=finding.lesson,
        code_description=types.CodeDescription(card.file.as_uri()) if card else None,
        source=SOURCE,
        related_information=[_related(document, each) for each in finding.related] or None,
    )


def _related(document: Document, place: Place) -> types.DiagnosticRelatedInformation:
    """The other file need not be open, so the client's units are counted in the place's snippet."""
    snippet, skipped = Text(place.snippet, document.text.encoding), place.snippet_column - 1

    def position(line: int, column: int) -> types.Position:
        if line != place.line:
            return types.Position(line - 1, column - 1)
        return types.Position(line - 1, skipped + snippet.position(1, column - skipped).character)

    span = types.Range(
        position(place.line, place.column), position(place.end_line, place.end_column)
    )
    location = types.Location((document.project.root / place.path).as_uri(), span)
    return types.DiagnosticRelatedInformation(location, "the other place")


def findings_at(document: Document, place: types.Range) -> list[Finding]:
    """Return the findings that touch a range, the innermost first."""
    touching = [
        finding
        for finding in (*document.diagnosis.findings, *document.diagnosis.baselined)
        if finding.line <= place.end.line + 1 and place.start.line < finding.end_line
        if (span := document.text.range(finding)).start <= place.end and place.start <= span.end
    ]
    return sorted(touching, key=lambda f: (f.end_line - f.line, f.end_column - f.column))


def hover(document: Document, position: types.Position) -> types.Hover | None:
    findings = findings_at(document, types.Range(position, position))
    if not findings:
        return None
    by_lesson = {finding.lesson: finding for finding in reversed(findings)}
    pages = ("\n\n".join(_page(document, finding)) for finding in reversed(by_lesson.values()))
    content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(pages))
    return types.Hover(content, document.text.range(findings[0]))


def _page(document: Document, finding: Finding) -> Iterator[str]:
    card = document.diagnosis.cards.get(finding.lesson)
    yield f"**{literal(finding.lesson)}**: {prose(finding.message)}{_in_new_code(finding)}"
    if card and card.lesson.story:
        yield card.lesson.story
    yield labelled("Fix", finding.instruction)
    if card:
        for example in card.lesson.examples:
            yield f"**Good:**\n\n{fenced(example.code, example.language)}"


def _in_new_code(finding: Finding) -> str:
    """The editor compares with no commit, so it can only say what a hook or `--base` would do."""
    return " (would fail as new code)" if finding.new_code == "error" else ""


def _of_fault(
    document: Document, fault: Fault, severity: types.DiagnosticSeverity
) -> types.Diagnostic:
    """A fault of another file is shown on the first line, since no squiggle would mean all is well."""
    own = fault.path == document.name
    found = types.Diagnostic(
        range=document.text.line_range(fault.line if own else 1),
        message=lines(fault.message),
        severity=severity,
        source=SOURCE,
    )
    if not (own and fault.line):
        place = "" if own else ":".join(str(part) for part in (fault.path, fault.line) if part)
        parts = ("guardlint has no full verdict on this file", place, fault.message)
        found.message = lines(": ".join(filter(None, parts)))
    if fault.path and not own:
        start = types.Position(max(fault.line - 1, 0), 0)
        cause = types.Location(
            (document.project.root / fault.path).as_uri(), types.Range(start, start)
        )
        found.related_information = [types.DiagnosticRelatedInformation(cause, "the cause")]
    return found
