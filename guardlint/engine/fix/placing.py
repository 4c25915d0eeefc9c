"""A change to a source, with what it must do to the tree, and how its text fits the lines around it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

COMMA_LISTS = frozenset({t.ARGUMENTS, t.PARAMETERS, t.OBJECT, "array", "dictionary", "elements"})


class Change(NamedTuple):
    start: int
    end: int
    text: str
    # The node whose children change. None: the text is not known to be code.
    parent: Node | None = None
    # The children that the new text must make, in the place of those that the old text made.
    wanted: Sequence[Node] = ()
    # The value that the parent must then have, if that changes.
    value: str | None = None
    # The brackets that were put around the text to keep it one node.
    brackets: tuple[str, str] = ("", "")

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="surrogateescape")


class Inexpressible(Exception):
    """The code is spelt in a way that the template cannot say."""


def in_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (change.start, change.end))


def changed(data: bytes, changes: Iterable[Change]) -> bytes:
    pieces, at = [], 0
    for change in in_order(changes):
        pieces += [data[at : change.start], change.data]
        at = change.end
    return b"".join([*pieces, data[at:]])


def with_changes(source: Source, changes: Iterable[Change]) -> Source:
    """Return a source as these changes would leave it, apart from any host."""
    after = Source(source.path, changed(source.data, changes), source.language)
    after.is_section = source.is_section
    return after


def moved(offset: int, changes: Iterable[Change]) -> int:
    """Return where a byte that no change touches lies after them."""
    earlier = (change for change in changes if change.end <= offset)
    return offset + sum(len(change.data) - (change.end - change.start) for change in earlier)


def code_of(node: Node) -> str:
    """Return a node's text with its stray bytes kept, and with plain line ends."""
    text = node.source.data[node.start : node.end].decode(errors="surrogateescape")
    return text.replace("\r\n", "\n")


def line_start(source: Source, offset: int) -> int:
    return source.line_starts[source.line(offset) - 1]


def indentation(source: Source, offset: int) -> str:
    blanks = re.compile(rb"[ \t]*").match(source.data, line_start(source, offset))
    return blanks[0].decode() if blanks else ""


def starts_line(source: Source, offset: int) -> bool:
    return line_start(source, offset) + len(indentation(source, offset)) >= offset


def reindented(text: str, value: Node | None, before: str) -> str:
    """Move the later lines of captured statements by as much as their first line moves."""
    if value is None or "\n" not in text or before.rpartition("\n")[2].strip():
        return text
    old, new = indentation(value.source, value.start), before.rpartition("\n")[2]
    if not starts_line(value.source, value.start):
        return text
    return re.sub(rf"\n{old}(?=[ \t]*\S)", f"\n{new}", text)


def spaced(text: str, source: Source, start: int, end: int) -> str:
    """Keep new text from running into a word beside it, as after the `return` of `return!a`."""

    def is_word(offset: int) -> bool:
        return offset >= 0 and re.match(rb"\w", source.data[offset : offset + 1]) is not None

    if is_word(start - 1) and not is_word(start) and re.match(r"[\w$]", text):
        text = f" {text}"
    if is_word(end) and not is_word(end - 1) and re.search(r"[\w$]\Z", text):
        text = f"{text} "
    return text


def deletion(source: Source, start: int, end: int, parent: Node) -> Change:
    """Remove a span, with its lines if nothing else is on them."""
    rest = re.compile(rb"[ \t;]*(?:\r\n?|\n|\Z)").match(source.data, end)
    if rest and starts_line(source, start):
        start, end = line_start(source, start), rest.end()
    return Change(start, end, "", parent)


def keep_comments(source: Source, start: int, end: int, used: Sequence[Node] = ()) -> None:
    """Refuse to replace a span that holds a comment, unless that moves with a capture."""
    for first, last in source.comments_in(start, end):
        if not any(node.start <= first and last <= node.end for node in used):
            raise Inexpressible
