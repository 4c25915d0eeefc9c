"""TOML. Headers, dotted keys and inline tables all become the same nested tables."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.data import ARRAY, MOST_DEPTH, string_kind, too_deep
from guardlint.syntax.grammar import Grammar
from guardlint.syntax.language import Context, Language
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node, Reading

if TYPE_CHECKING:
    import tree_sitter as ts

# The role of the keys that lead to an entry or a table, where a pattern writes them.
_PLACE = "?table"
_PATTERN_SUFFIX = ".toml-pattern"
# A string that is never closed matches too, or each quote in it would start the search again.
_STRING_OR_COMMENT = (
    rb'"""(?s:[^\\]|\\.?)*?(?:"{3,5}|\Z)|"(?:[^"\\\n]|\\.)*+"?'
    rb"|'''(?s:.)*?(?:'{3,5}|\Z)|'[^'\n]*+'?|#[^\n]*"
)


class _Table(Node):
    """A table, or an array of tables. It grows with each header or dotted key that names it."""

    __slots__ = ("by_key", "members")

    def __init__(self, source: Source, kind: str, start: int, end: int) -> None:
        super().__init__(source, kind, start, end)
        self.members: list[Node] = []
        self.by_key: dict[str, Node] = {}
        self._children = self.members

    def add(self, node: Node) -> Node:
        node.parent = self
        self.members.append(node)
        if node.kind == t.PAIR:
            self.by_key[node.children[0].value] = node.children[1]
        return node


class _Document(Node):
    """A table's parts may lie apart, so a place is looked up among the lines and not from the top."""

    __slots__ = ("lines",)
    lines: list[Node]

    def near(self, offset: int) -> Sequence[Node]:
        index = bisect_right(self.lines, offset, key=lambda node: node.start)
        return self.lines[max(index - 1, 0) : index]


def _parse(source: Source) -> Node:
    raw = _GRAMMAR.parse(source).raw
    top = _Table(source, t.OBJECT, 0, len(source.data))
    lines: list[Node] = []
    _read(raw, top, top, lines)
    if source.path.endswith(_PATTERN_SUFFIX) and top.members and not raw.has_error:
        top_node = _as_pattern(top, lines)
    else:
        top_node = top
    statement = Node(source, t.STATEMENT, top_node.start, top_node.end, children=[top_node])
    root = _Document(source, "documents", 0, len(source.data), children=[statement])
    root.raw, root.lines = raw, lines
    return root


def _read(raw: ts.Node, table: _Table, top: _Table, lines: list[Node]) -> None:
    source = table.source
    for child in _GRAMMAR.named(raw):
        if child.type == "pair" and not child.has_error:
            lines.append(_entry(table, child, 0))
        elif child.type in ("table", "table_array_element") and not child.children[1].has_error:
            opened = _header(top, child)
            lines.append(Node(source, "header", child.start_byte, child.children[2].end_byte))
            lines[-1].parent = opened
            _read(child, opened, top, lines)
        elif not child.type.endswith("key"):
            lines.append(table.add(Node(source, t.ERROR, *child.byte_range, role=t.OPTIONAL)))


def _header(top: _Table, raw: ts.Node) -> _Table:
    *outer, key = _keys(top.source, raw.children[1])
    span = raw.start_byte, raw.children[2].end_byte
    # In a pattern, `[[a]]` stands for any one of those tables.
    if raw.type == "table" or top.source.path.endswith(_PATTERN_SUFFIX):
        return _opened(top, [*outer, key], *span)
    holder = _opened(top, outer, *span)
    array = holder.by_key.get(key.value)
    if not (isinstance(array, _Table) and array.kind == ARRAY):
        array = _Table(top.source, ARRAY, *span)
        holder.add(Node(top.source, t.PAIR, *span, "", t.OPTIONAL, (key, array)))
    table = _Table(top.source, t.OBJECT, *span)
    _grow(array.add(table))
    return table


def _opened(table: _Table, keys: Sequence[Node], start: int, end: int) -> _Table:
    """Return the table that some keys lead to, and make those that are not there yet."""
    if len(keys) > MOST_DEPTH:
        raise too_deep()
    for key in keys:
        inner = table.by_key.get(key.value)
        if isinstance(inner, _Table) and inner.kind == ARRAY:
            inner = inner.members[-1]
        if not isinstance(inner, _Table):
            inner = _Table(table.source, t.OBJECT, start, end)
            _grow(table.add(Node(table.source, t.PAIR, start, end, "", t.OPTIONAL, (key, inner))))
        table = inner
    return table


def _entry(table: _Table, raw: ts.Node, depth: int) -> Node:
    source, parts = table.source, _GRAMMAR.named(raw)
    *outer, key = _keys(source, parts[0])
    value = _value(source, parts[1], depth + len(outer))
    holder = _opened(table, outer, raw.start_byte, value.end)
    entry = Node(source, t.PAIR, key.start, value.end, "", t.OPTIONAL, (key, value))
    _grow(holder.add(entry))
    return entry


def _grow(node: Node) -> None:
    for outer in node.ancestors():
        outer.end = max(outer.end, node.end)


def _keys(source: Source, raw: ts.Node) -> list[Node]:
    keys: list[Node] = []
    while raw.type == "dotted_key":
        raw, last = raw.named_children[0], raw.named_children[-1]
        keys.append(_key(source, last))
    return [_key(source, raw), *reversed(keys)]


def _key(source: Source, raw: ts.Node) -> Node:
    start, end = raw.byte_range
    text = source.text(start, end)
    if (start + 1, end - 1) in source.holes:
        start, end = start + 1, end - 1  # the key `"$NAME"` is the hole `$NAME`
    return Node(source, t.LABEL, start, end, text if raw.type == "bare_key" else _string(text))


def _value(source: Source, raw: ts.Node, depth: int) -> Node:
    if depth >= MOST_DEPTH:
        raise too_deep()
    if raw.type == "array":
        items = [_value(source, item, depth + 1) for item in _GRAMMAR.named(raw)]
        return Node(source, ARRAY, *raw.byte_range, children=items)
    if raw.type == "inline_table":
        table = _Table(source, t.OBJECT, *raw.byte_range)
        for entry in _GRAMMAR.named(raw):
            _entry(table, entry, depth + 1)
        return table
    text = source.text(*raw.byte_range)
    if raw.type == "string":
        return Node(source, string_kind(value := _string(text)), *raw.byte_range, value)
    if raw.type in ("integer", "float"):
        return Node(source, t.NUMBER, *raw.byte_range, number(text.removeprefix("+")))
    return Node(source, t.CONSTANT, *raw.byte_range, text)


def _string(text: str) -> str:
    is_long = text.startswith(text[0] * 3) and len(text) >= 6
    content = verbatim(text[3:-3]).removeprefix("\n") if is_long else text[1:-1]
    if text[0] == "'":
        return content
    return unescape(re.sub(r"(\\\\)|\\[ \t]*\n\s*", r"\1", content))


def _as_pattern(top: _Table, lines: list[Node]) -> Node:
    """Return the one entry or table that a pattern is about, with the keys that lead to it."""
    node: Node = top
    keys: list[Node] = []
    while len(node.children) == 1 and node.kind == t.OBJECT:
        entry = node.children[0]
        if entry in lines:
            is_dots = "..." in top.source.holes.get((entry.start, entry.end), "")
            node = node if is_dots else entry
            break
        keys.append(entry.children[0])
        node = entry.children[1]
    place = [_place(node, keys)] if keys else []
    return Node(top.source, node.kind, 0, lines[-1].end, children=[*node.children, *place])


def _place(node: Node, keys: Sequence[Node]) -> Node:
    place = Reading(node, t.LIST, "", keys, _PLACE)
    place.start, place.end = keys[0].start - 1, keys[-1].end
    return place


def _placed(node: Node) -> Iterator[Node]:
    """Read an entry or a table with each ending of the keys that lead to it."""
    keys = [each.children[0] for each in node.ancestors() if each.kind == t.PAIR][::-1]
    if keys:
        places = [_place(node, keys[start:]) for start in range(len(keys))]
        yield Reading(node, node.kind, "", [*node.children, *places])


def _one_line(data: bytes, root: ts.Node) -> bytes:
    """Since TOML 1.1 an inline table may span lines, and end with a comma."""
    text, opened = bytearray(data), [b""]
    for found in re.finditer(rb"%b|[][{}\n]|,(?=(?:\s|#[^\n]*)*\})" % _STRING_OR_COMMENT, data):
        if found[0] in b"[{":
            opened.append(found[0])
        elif found[0] in b"]}":
            del opened[max(len(opened) - 1, 1) :]
        elif opened[-1] == b"{" and found[0][:1] in b"#\n,":
            text[found.start() : found.end()] = b" " * len(found[0])
    return bytes(text)


def _comments(source: Source) -> list[tuple[int, int]]:
    found = re.finditer(_STRING_OR_COMMENT, source.data)
    return [(at.start(), at.end() - at[0].endswith(b"\r")) for at in found if at[0][:1] == b"#"]


def _stand_in(before: str, after: str) -> str:
    """Only a string can be a key as well as a value."""
    return "{}" if before[-1:] in ("'", '"') and after[:1] == before[-1:] else '"{}"'


_GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_toml:language",
    shapes={},
    # The grammar rejects a string that holds a byte of another encoding.
    respell=lambda data: re.sub(rb"[\x80-\xff]", b"_", data),
    repair=_one_line,
)

TOML = Language(
    name="toml",
    suffixes=(".toml",),
    filenames=("Pipfile",),
    parse=_parse,
    is_data=True,
    has_directives=False,
    tests=TESTS_BY_FOLDER,
    measures=None,
    idioms=None,
    manifests=(),
    embedded=(),
    comments=_comments,
    readings={t.PAIR: _placed, t.OBJECT: _placed},
    contexts=(Context(suffix=_PATTERN_SUFFIX), Context("a = ")),
    fillers=("{}", '"{}"', "{} = 0"),
    stand_in=_stand_in,
    whole_values=True,
    anchored=False,
)

LANGUAGES = (TOML,)
