"""Write a filled template as YAML or JSON, in the style and at the indentation of its new place."""

from __future__ import annotations

import json
import re

from guardlint.engine.fix.placing import Inexpressible, code_of, indentation, line_start
from guardlint.patterns.captures import CONTENT
from guardlint.syntax import tree as t
from guardlint.syntax.data import ARRAY
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node, Reading

# Text that is no string unless it has quotes.
_TYPED = (
    r"(?i)|~|null|true|false|yes|no|on|off|[-+]?(?:[\d._:-]+(?:e[-+]?\d+)?|0[xo]\w+|\.inf|\.nan)"
)
_NEEDS_QUOTES = r"""^(?:[\s!&*|>%@`'"#,\[\]{}]|[-?:]\s)|:\s|\s#|[\s:]$"""


def written(tree: Node, place: Node, collection: Node | None) -> str:
    """Return the text that goes at `place`, which is or will be in `collection`."""
    writer = _Writer(place, is_flow=collection is not None and not is_block(collection))
    text = writer.text(tree)
    return indented(text, margin(place)) if "\n" in text else text


def is_block(node: Node) -> bool:
    """Say whether this is a collection whose entries are told by their indentation."""
    return node.kind in (t.OBJECT, ARRAY) and node.source.data[node.start] not in b"[{"


def margin(node: Node) -> str:
    """Return the indentation that the later lines of a node are measured from."""
    entry = node if node.kind == t.PAIR or is_block(node) else node.parent or node
    if is_block(entry) or (entry.kind == t.PAIR and entry.parent and is_block(entry.parent)):
        start = entry.start
        if entry.kind == ARRAY:
            start = node.source.data.find(b"-", start)
        return " " * (start - line_start(node.source, start))
    return indentation(node.source, node.start)


def indented(text: str, by: str) -> str:
    return re.sub(r"\n(?!\n)", f"\n{by}", text)


def quote_of(node: Node) -> str:
    first = node.source.text(node.start, node.start + 1)
    return first if first in ("'", '"') and not node.children and node.start < node.end else ""


def is_typed(text: str) -> bool:
    return re.fullmatch(_TYPED, text) is not None


def quoted(value: str, quote: str) -> str:
    if quote == "'" and "\n" not in value:
        return "'{}'".format(value.replace("'", "''"))
    return json.dumps(value, ensure_ascii=False)


class _Writer:
    """Each method gives text whose later lines are indented as if the first began a line."""

    def __init__(self, place: Node, is_flow: bool) -> None:
        self.place, self.is_flow = place, is_flow

    def text(self, node: Node) -> str:
        if node.kind == CONTENT:
            return self.scalar(node.value, "")
        if not isinstance(node, Reading) and not (self.is_flow and is_block(node)):
            return _as_written(node)
        if node.kind == t.PAIR:
            return self.pair(*node.children)
        if node.kind in (t.OBJECT, ARRAY):
            return self.collection(node)
        stands = node.source.text(node.start, node.end)
        if not any(node.start <= start < node.end for start, _ in node.source.holes):
            return self.block_scalar(node) if stands[:1] in "|>" else stands
        if stands[:1] in "|>":
            return self.block_scalar(node)
        if "\n" in node.value.strip("\n") or (node.value.endswith("\n") and not quote_of(node)):
            raise Inexpressible  # it is not known to which of the lines the template adds
        return self.scalar(node.value, quote_of(node) or quote_of(self.place))

    def scalar(self, value: str, quote: str) -> str:
        is_odd = re.search(_NEEDS_QUOTES, value) or (
            self.is_flow and re.search(r"[,\[\]{}]", value)
        )
        return quoted(value, quote) if quote or is_odd else value

    def block_scalar(self, node: Node) -> str:
        if self.is_flow:
            return quoted(node.value, '"')
        header = "|-" if node.source.data.startswith((b"|-", b">-"), node.start) else "|"
        return indented(f"{header}\n{node.value.rstrip(chr(10))}", _step(self.place.source))

    def pair(self, key: Node, value: Node | None = None) -> str:
        text = self.text(value) if value else ""
        if value and is_block(value) and value.children and not self.is_flow:
            return self.text(key) + indented(f":\n{text}", _step(self.place.source))
        return f"{self.text(key)}: {text}".rstrip(" ")

    def collection(self, node: Node) -> str:
        if is_block(node) and node.children and not self.is_flow:
            entries = map(self.text, node.children)
            return "\n".join(f"- {indented(e, '  ')}" if node.kind == ARRAY else e for e in entries)
        items = list(map(_Writer(self.place, is_flow=True).text, node.children))
        opening, closing = "[]" if node.kind == ARRAY else "{}"
        if items and "\n" in code_of(node) and not is_block(node):
            lines = indented("\n" + ",\n".join(items), _step(self.place.source))
            return f"{opening}{lines}\n{closing}"
        return opening + ", ".join(items) + closing


def _as_written(node: Node) -> str:
    text = code_of(node)
    return text.replace(f"\n{margin(node)}", "\n") if "\n" in text else text


@per_source
def _step(source: Source) -> str:
    """Return by how much the file indents one level."""
    found = re.search(
        rb"(?m)^[^\s#-].*[:{\[][ \t]*\r?\n(\t| {2,8})[^\s#-]|\A[{\[]\r?\n([ \t]+)", source.data
    )
    return (found[1] or found[2]).decode() if found else "  "
