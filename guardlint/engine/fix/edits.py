"""Give a match the edits that its rule's `fix` asks for."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.engine.fix.fill import rewrite
from guardlint.engine.fix.guard import FixGuard
from guardlint.engine.fix.imports import import_changes, with_removals
from guardlint.engine.fix.placing import Change, code_of, in_order
from guardlint.engine.fix.template import compiled
from guardlint.engine.rule import Query, Template
from guardlint.model import Edit, Fix, GuardlintError
from guardlint.patterns.compile import CAPTURE
from guardlint.patterns.match import Match
from guardlint.patterns.pattern import HOLE, Pattern
from guardlint.syntax.source import Source


def fix_for(template: Template, query: Query, match: Match) -> Fix | None:
    """Return the fix, or None where the template cannot say it for this spelling of the mistake."""
    source = match.node.source
    if any(node.is_copy for node in (match.node, *match.captures.values())):
        return None
    changes = _changes(template, query, match)
    if changes and all(change.data == source.data[change.start : change.end] for change in changes):
        return None
    added = import_changes(template.imports, match.node) if changes else None
    if not changes or added is None:
        return None
    tidied = with_removals(source, [*added, *changes])
    if source.host:
        from guardlint.engine.fix.hosts import in_file, in_section

        changes = in_file(match.node, in_order(changes))
        if changes is None or (added and not source.is_section):
            return None
        if (added := in_section(source, added)) is None:
            return None
        tidied = in_section(source, tidied) or []
    edits = _edits(source.file, [*added, *changes])
    if tidied:
        return Fix(_edits(source.file, tidied), template.safe, keeping_imports=edits)
    return Fix(edits, template.safe)


def _changes(template: Template, query: Query, match: Match) -> list[Change] | None:
    pattern = query.pattern
    if query.kind == "check" and _is_code(template.text, match):
        pattern = Pattern(HOLE, "$_")
    if pattern is not None:
        return rewrite(pattern, query.text, template.text, match, imported=bool(template.imports))
    captures = {name: code_of(node) for name, node in match.captures.items()}
    text = re.sub(CAPTURE, lambda name: captures.get(name[0], ""), template.text)
    changes, source = [Change(match.start, match.end, text)], match.node.source
    if source.language is None or not source.language.contexts:
        return changes
    return (
        changes if FixGuard(source.root.holding(match.start, match.end)).allows(changes) else None
    )


def _is_code(template: str, match: Match) -> bool:
    """Say whether a coded rule's match and its template are both whole nodes."""
    node, language = match.node, match.node.source.language
    if language is None or node.parent is None or (node.start, node.end) != match[:2]:
        return False
    try:
        return all(hole.text in match.captures for hole in compiled(template, language).code_holes)
    except GuardlintError:
        return False


def _edits(file: Source, changes: Sequence[Change]) -> tuple[Edit, ...]:
    def edit(start: int, end: int, text: str) -> Edit:
        text = text.replace("\r\n", "\n").replace("\n", file.newline)
        return Edit(*file.position(start), *file.position(end), text, start, end)

    # Two insertions at one place are one edit, or their order would be the reader's to choose.
    joined: list[Change] = []
    for change in in_order(changes):
        if joined and joined[-1].start == change.start == change.end:
            change = change._replace(text=joined.pop().text + change.text)
        joined.append(change)
    return tuple(edit(*change[:3]) for change in joined)
