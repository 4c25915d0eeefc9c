"""Find a pattern by the punctuation that some part of it is always written with, such as `.(`."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.patterns.pattern import Pattern
from guardlint.syntax.language import Language
from guardlint.syntax.mask import compiled
from guardlint.syntax.reader import CODE, EITHER, TEXT, reader_of
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.surface import CHILDLESS, Mark

_HITS: SourceCache[bytes, list[int]] = SourceCache()


def marks_in(
    part: Pattern, language: Language, parent: str = ""
) -> Iterator[tuple[Pattern, bytes]]:
    """Yield each part that has a mark, outermost first, with that mark's expression."""
    marks = language.surface.marks if language.surface else ()
    yield from ((part, mark.expression) for mark in marks if _applies(mark, part, parent))
    # Of a node that borrows, only the last part is sure to be written in it.
    for child in part.children[-1:] if part.kind in language.borrowers else part.children:
        yield from marks_in(child, language, part.kind)


def _applies(mark: Mark, part: Pattern, parent: str) -> bool:
    roles = [child.role for child in part.children] or [CHILDLESS]
    return (
        mark.kind == part.kind
        and mark.value in (None, part.value)
        and mark.first in (None, roles[0])
        and mark.last in (None, roles[-1])
        and (not mark.parents or parent in mark.parents)
    )


def mark_hits(expression: bytes, source: Source) -> list[int]:
    """Return where a mark stands, be that in code, a string or a comment."""
    known = _HITS.of(source)
    if expression not in known:
        known[expression] = [found.start() for found in compiled(expression).finditer(source.data)]
    return known[expression]


def mark_places(expression: bytes, source: Source) -> Iterator[int]:
    """Yield the hits of a mark that may be code."""
    for at in mark_hits(expression, source):
        reader = reader_of(source)
        place = reader.place(at)
        # The mask has blanks for a comment between two tokens, so a second look sees past it.
        is_code = place == CODE and compiled(expression).match(reader.code, at)
        opens_string = place == TEXT and reader.mask.quoted_at(at)[0] == at
        if is_code or opens_string or place == EITHER:
            yield at
