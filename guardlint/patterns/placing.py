"""Make new text fit the code around it: parentheses, indentation, and whole lines."""

from __future__ import annotations

import re
from typing import NamedTuple

from guardlint.patterns.compile import is_sound
from guardlint.patterns.match import Match
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

COMMA_LISTS = frozenset({t.ARGUMENTS, t.PARAMETERS, t.OBJECT, "array", "dictionary", "elements"})


class Change(NamedTuple):
    start: int
    end: int
    text: str


class Inexpressible(Exception):
    """The code is spelt in a way that the template cannot say."""


def fitted(text: str, parent: Node, start: int, end: int) -> str:
    """Put code in parentheses if, in place of a child of `parent`, it would not stay one node."""
    language = parent.source.language
    if language is None or parent.kind in (t.BLOCK, t.STATEMENT, t.GROUP, t.FUNCTION, t.CLASS):
        return text
    if language.wordwise:
        return text
    data = parent.source.data
    before, after = data[parent.start : start], data[end : parent.end]
    if parent.kind in COMMA_LISTS:
        before, after = b"f(", b")"
    for spelling in (text, f"({text})"):
        if _stays_whole(
            before, spelling.encode(errors="replace"), after, language, parent.source.path
        ):
            return spelling
    return text


def _stays_whole(before: bytes, text: bytes, after: bytes, language: Language, path: str) -> bool:
    for context in (c for c in language.contexts if not c.kind):
        opening = context.before.encode() + before
        source = Source(path, opening + text + after + context.after.encode(), language)
        if is_sound(source):
            span = len(opening), len(opening) + len(text)
            inner = source.root.at(span[0])
            return any((node.start, node.end) == span for node in (inner, *inner.ancestors()))
    return False


def reindented(text: str, value: Node | None, before: str) -> str:
    """Move the later lines of captured statements by as much as their first line moves."""
    if value is None or "\n" not in text or before.rpartition("\n")[2].strip():
        return text
    source = value.source
    old = source.text(source.line_starts[source.line(value.start) - 1], value.start)
    new = before.rpartition("\n")[2]
    if old.strip() or old == new:
        return text
    if any(n.kind in (t.STRING, t.TEMPLATE) and "\n" in n.text for n in value.walk()):
        raise Inexpressible
    return re.sub(rf"\n{old}(?=[ \t]*\S)", f"\n{new}", text)


def deletion(match: Match) -> list[Change] | None:
    """An empty template removes a statement, with its line if nothing else is on it."""
    source, statement = match.node.source, match.node.statement()
    start, end = statement.start, max(statement.end, match.end)
    block = statement.parent
    if start != match.start or end - match.end > 1 or block is None or block.kind != t.BLOCK:
        return None
    if block.start == start and block.parent and len(block.children) == 1:
        return None  # a body without braces cannot be empty
    if any(start <= first < end for first, _ in source.comments):
        return None
    first, last = source.line_span(source.line(start))[0], source.line_span(source.line(end))[1]
    if not source.data[first:start].strip() and not source.data[end:last].strip():
        start, end = first, min(last + len(source.newline), len(source.data))
    return [Change(start, end, "")]
