"""Read a shell word, however it is quoted.

A word of plain text is a STRING, one that is a lone expansion is that expansion, and any other is
a TEMPLATE.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from guardlint.languages.bash.grammar import TEMPLATED
from guardlint.syntax import tree as t
from guardlint.syntax.literals import unescape, verbatim
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

SUBSTITUTION = "substitution"
EXPANSION = "expansion"  # one with an operator, as `${name:-default}`; the value is its text
HOLE = "hole"  # only in a pattern; the value is the hole as it was written

_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_EXPANSIONS = ("simple_expansion", "expansion", "arithmetic_expansion", *_SUBSTITUTIONS)
_SPECIAL = frozenset({*_EXPANSIONS, "raw_string", "ansi_c_string", "string"})
_BARE_ESCAPE = r"\\\n|\\(.)"
_QUOTED_ESCAPE = r"\\\n|\\([\"\\$`])"


class Words:
    """Makes nodes of `source` from the grammar's tree of `script`, which is it or a part of it."""

    def __init__(self, source: Source, script: Source, block: Callable[[ts.Node], Node]) -> None:
        self.source = source
        self.script = script
        self.block = block

    def node(
        self, kind: str, start: int, end: int, value: str = "", children: Sequence[Node] = ()
    ) -> Node:
        end = min(end, len(self.script.data))
        start = min(start, end)
        if self.script is not self.source:
            first = self.script.offsets[min(start, len(self.script.offsets) - 1)]
            start, end = first, self.script.ends[end - 1] if end > start else first
        return Node(self.source, kind, start, end, value, "", children)

    def grouped(self, raws: Sequence[ts.Node]) -> list[list[ts.Node]]:
        """Return the parts of each word. The grammar splits some that the shell does not."""
        groups: list[list[ts.Node]] = []
        for raw in raws:
            gap = self.script.data[groups[-1][-1].end_byte : raw.start_byte] if groups else b" "
            if gap in (b"", b"\\\n", b"\\\r\n"):
                groups[-1].append(raw)
            else:
                groups.append([raw])
        return groups

    def word(self, *raws: ts.Node) -> Node:
        pieces: list[Node] = []
        parts = (part for raw in raws for part in _parts(raw))
        for special, group in groupby(parts, lambda part: part.type in _SPECIAL):
            run = list(group)
            if special:
                pieces += (piece for part in run for piece in self._pieces(part))
            else:
                pieces += self._text(run[0].start_byte, run[-1].end_byte, _bare)
        span = self.node(t.TEXT, raws[0].start_byte, raws[-1].end_byte)
        return joined(self.source, span.start, span.end, pieces)

    def substitutions(self, raw: ts.Node) -> list[Node]:
        """Return the outermost command substitutions in something that is otherwise only text."""
        found, stack = [], raw.named_children[::-1]
        while stack:
            if (part := stack.pop()).type in _SUBSTITUTIONS:
                found.append(self._expansion(part))
            else:
                stack += part.named_children[::-1]
        return found

    def _pieces(self, raw: ts.Node) -> Iterator[Node]:
        start, end = raw.start_byte, raw.end_byte
        if raw.type in _EXPANSIONS:
            yield self._expansion(raw)
        elif raw.type == "raw_string":
            yield from self._text(start + 1, end - 1, verbatim)
        elif raw.type == "ansi_c_string":
            yield from self._text(start + 2, end - 1, unescape)
        else:
            at = start + 1
            for child in raw.named_children:
                if child.type in _EXPANSIONS:
                    yield from self._text(at, self._start(child), _quoted)
                    yield self._expansion(child)
                    at = child.end_byte
            yield from self._text(at, end - 1, _quoted)

    def _start(self, raw: ts.Node) -> int:
        """In a string, the grammar gives an expansion the blanks before it."""
        text = self.script.data[raw.start_byte : raw.end_byte]
        return raw.end_byte - len(text.lstrip())

    def _text(self, start: int, end: int, decode: Callable[[str], str]) -> Iterator[Node]:
        cuts = [(*span, HOLE, hole) for span, hole in self.script.holes.items()]
        if self.script.data.find(b"${{", start, end) >= 0:
            templated = re.compile(TEMPLATED.encode()).finditer(self.script.data, start, end)
            cuts += [(*found.span(), t.UNKNOWN, "") for found in templated]
        if decode is _bare and self.script.data.find(b"$", start, end) >= 0:
            # The grammar takes `$b` in `$a/$b/c` for text.
            names = re.compile(rb"(?<!\\)\$([A-Za-z_]\w*|\d)").finditer(
                self.script.data, start, end
            )
            cuts += [(*found.span(), t.NAME, found[1].decode()) for found in names]
        for first, last, kind, value in sorted(cuts):
            if start <= first and last <= end:
                yield self.node(t.TEXT, start, first, decode(self.script.text(start, first)))
                yield self.node(kind, first, last, value)
                start = last
        yield self.node(t.TEXT, start, end, decode(self.script.text(start, end)))

    def _expansion(self, raw: ts.Node) -> Node:
        span = self._start(raw), raw.end_byte
        text = self.script.text(*span) if raw.type not in _SUBSTITUTIONS else ""
        if not text:
            opener = raw.children[0].type
            opener = "$(" if opener.endswith("`") else opener
            return self.node(SUBSTITUTION, *span, opener, [self.block(raw)])
        if text.startswith("${{"):
            return self.node(t.UNKNOWN, *span)
        if name := re.fullmatch(r"\$(\w+|.)|\$\{(\w+|.)(?:\[[@*]\])?\}", text):
            return self.node(t.NAME, *span, name[1] or name[2])
        return self.node(EXPANSION, *span, text, self.substitutions(raw))


def joined(source: Source, start: int, end: int, pieces: Sequence[Node]) -> Node:
    """Return the word that these pieces make."""
    parts: list[Node] = []
    for is_text, group in groupby(pieces, lambda piece: piece.kind == t.TEXT):
        run = list(group)
        if not is_text:
            parts += run
        elif text := "".join(piece.value for piece in run):
            parts.append(Node(source, t.TEXT, run[0].start, run[-1].end, text))
    if all(part.kind == t.TEXT for part in parts):
        return Node(source, t.STRING, start, end, "".join(part.value for part in parts))
    if len(parts) > 1:
        return Node(source, t.TEMPLATE, start, end, "", "", parts)
    only = parts[0]
    if only.kind != HOLE:
        only.start, only.end = start, end
    elif only.value == "..." and start < only.start:
        return Node(source, t.STRING, start, end, only.text)
    else:
        return Node(source, t.GROUP, start, end, "", "", parts) if start < only.start else only
    return only


def pieces(word: Node) -> list[Node]:
    if word.kind == t.STRING:
        return [Node(word.source, t.TEXT, word.start, word.end, word.value)]
    return list(word.children) if word.kind == t.TEMPLATE else [word]


def prefix(word: Node) -> str:
    """Return the plain text that a word starts with."""
    first = word.children[0] if word.kind == t.TEMPLATE else word
    return first.value if first.kind in (t.STRING, t.TEXT) else ""


def offset(word: Node, count: int) -> int:
    """Return where a word's text stands after its first few characters, which are ASCII."""
    at, data = word.start, word.source.data
    while count and at < word.end:
        count -= data[at] not in b"\"'\\\r\n"
        at += 1
    return at


def tail(word: Node, count: int) -> Node:
    """Return a word without the first characters of its prefix."""
    first, *rest = pieces(word)
    start = offset(word, count)
    text = Node(word.source, t.TEXT, start, first.end, first.value[count:])
    return joined(word.source, start, word.end, [text, *map(copied, rest)])


def copied(node: Node, role: str = "") -> Node:
    """Return a node that can stand in another reading of its command."""
    children = node.children
    return Node(node.source, node.kind, node.start, node.end, node.value, role, children)


def is_ellipsis(word: Node) -> bool:
    return word.kind == HOLE and "..." in word.value


def _parts(raw: ts.Node) -> list[ts.Node]:
    if raw.type == "translated_string":
        return raw.named_children
    joins = raw.type in ("command_name", "concatenation")
    return [part for child in raw.children for part in _parts(child)] if joins else [raw]


def _bare(text: str) -> str:
    return re.sub(_BARE_ESCAPE, r"\1", verbatim(text)) if "\\" in text else text


def _quoted(text: str) -> str:
    return re.sub(_QUOTED_ESCAPE, r"\1", verbatim(text))
