"""Build the node of a string literal from its content and the expressions that stand in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.literals import verbatim
from guardlint.syntax.outline import Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

# An interpolation's span, with its brackets, and the code in it.
Inserted = tuple[Span, Sequence[Node]]


class Quoted(Node):
    """A string that knows where its content is written."""

    __slots__ = ("contents",)
    contents: Sequence[Span]


def literal(
    source: Source,
    raw: ts.Node,
    content: Span,
    decode: Callable[[str], str],
    inserted: Sequence[Inserted] = (),
    *,
    template: bool = False,
) -> Node:
    """Return a string, or a template where code is inserted or `template` is set."""
    node: Node
    if inserted or template:
        parts: list[Node] = []
        at = content[0]
        for (start, end), code in (*inserted, ((content[1], content[1]), ())):
            if at < start:
                parts.append(Node(source, t.TEXT, at, start, decode(source.text(at, start))))
            parts += code
            at = end
        node = Node(source, t.TEMPLATE, *raw.byte_range, children=parts)
    else:
        node = Quoted(source, t.STRING, *raw.byte_range, decode(source.text(*content)))
        node.contents = [content]
    node.raw = raw
    return node


def contents(string: Node) -> Sequence[Span]:
    """The `Strings.contents` of a language whose strings `literal` makes."""
    return string.contents if isinstance(string, Quoted) else [(string.start, string.end)]


def dedented(
    source: Source, lines: Span, margin: int | None, decode: Callable[[str], str]
) -> tuple[Span, Callable[[str], str]]:
    """Return the content and the decoder of whole lines that lose a margin; None: the least they have."""
    text = source.data[lines[0] : lines[1]]
    if margin is None:
        margin = min(map(len, re.findall(rb"(?m)^[ \t]*(?=\S)", text)), default=0)
    first = min(margin, len(text) - len(text.lstrip(b" \t")))
    indent = rf"\n[ \t]{{0,{margin}}}"
    return (lines[0] + first, lines[1]), lambda part: decode(re.sub(indent, "\n", verbatim(part)))
