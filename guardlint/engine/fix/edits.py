"""Give a match the edits that its rule's `fix` asks for."""

from __future__ import annotations

from guardlint.engine.fix.fill import rewrite, substituted
from guardlint.engine.fix.placing import Change
from guardlint.engine.rule import Query, Template
from guardlint.model import Edit, Fix
from guardlint.patterns.match import Match
from guardlint.syntax.source import Source


def fix_for(template: Template, query: Query, match: Match) -> Fix | None:
    """Return the fix, or None where the template cannot say it for this spelling of the mistake."""
    source = match.node.source
    changes: list[Change] | None
    if any(node.is_copy for node in (match.node, *match.captures.values())):
        return None
    if query.pattern is None:
        changes = [Change(match.start, match.end, substituted(template.text, match.captures))]
    else:
        changes = rewrite(query.pattern, template.text, match, imported=bool(template.imports))
    if changes and template.imports:
        from guardlint.engine.fix.imports import import_changes

        added = import_changes(template.imports, match.node)
        changes = None if added is None else [*added, *changes]
    edits = [_edit(source, change) for change in sorted(changes or ())]
    if not edits or None in edits:
        return None
    return Fix(tuple(filter(None, edits)), template.safe)


def _edit(source: Source, change: Change) -> Edit | None:
    start, end = source.in_file(change.start, change.end)
    file = source.file
    # In a host's string, only text that needs no escaping can be changed in place.
    if not _is_verbatim(source) and (
        file.data[start:end] != source.data[change.start : change.end]
        or any(mark in change.text for mark in "\"'`\\\n$#{}")
        or ": " in change.text
    ):
        return None
    text = change.text.replace("\r\n", "\n").replace("\n", file.newline)
    return Edit(*file.position(start), *file.position(end), text, start, end)


def _is_verbatim(source: Source) -> bool:
    """Say whether a source is a file, or a section that stands in its file just as it is."""
    if source.host is None:
        return True
    start, end = source.in_file(0, len(source.data))
    return source.is_section and source.file.data[start:end] == source.data
