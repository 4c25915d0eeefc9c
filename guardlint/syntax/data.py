"""What the trees of YAML and JSON share."""

from __future__ import annotations

import re
from collections.abc import Iterable

from guardlint.model import PastLimitError
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

ARRAY = "array"
MOST_DEPTH = 200
# What Helm, Jinja, ERB, envsubst, Kustomize and CI systems fill in later.
_PLACEHOLDER = (
    r"\$?\{\{(?:(?!\{\{).)*?\}\}|\{%[^%]*%\}|<%[^%]*%>"
    r"|\$\{[^{}]*\}|\$\([\w.-]+\)|\$[A-Z_][A-Z0-9_]*\b"
)


class Aliased(Node):
    """A copy of `original` that stands where an alias brings it in."""

    __slots__ = ("original",)
    is_copy = True

    def __init__(self, original: Node, start: int, end: int) -> None:
        super().__init__(original.source, original.kind, start, end, original.value, original.role)
        self.original: Node = original.original if isinstance(original, Aliased) else original

    @property
    def text(self) -> str:
        return self.original.text

    def adopt(self, children: list[Aliased]) -> None:
        self._children = children
        for child in children:
            child.parent = self


def documents(source: Source, values: Iterable[Node]) -> Node:
    """Return the root. It is no BLOCK, or a comment above a document would silence all of it."""
    each = [Node(source, t.STATEMENT, value.start, value.end, children=[value]) for value in values]
    return Node(source, "documents", 0, len(source.data), children=each)


def pair(key: Node, value: Node) -> Node:
    start = key.start
    if key.kind in (t.STRING, t.UNKNOWN):
        key.kind = t.LABEL
    if (start + 1, key.end - 1) in key.source.holes and key.kind == t.LABEL:
        # In a pattern, the key `"$NAME"` is the hole `$NAME`.
        key.start, key.end = start + 1, key.end - 1
    return Node(key.source, t.PAIR, start, value.end, "", t.OPTIONAL, (key, value))


def string_kind(value: str) -> str:
    """One word with a placeholder in it is unknown. A script or a sentence is still text."""
    if "$" not in value and "{" not in value and "<%" not in value:
        return t.STRING
    rest, placeholders = re.subn(_PLACEHOLDER, "_", value, flags=re.DOTALL)
    return t.UNKNOWN if placeholders and len(rest.split()) == 1 else t.STRING


def too_deep() -> PastLimitError:
    return PastLimitError(f"it is nested over {MOST_DEPTH} levels deep")
