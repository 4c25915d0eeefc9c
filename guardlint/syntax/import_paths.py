"""Imports that name paths, alone or as a tree: `use a::{b, c::d as e}`.

Such an IMPORT has an item for each path. An item holds the labels that are written in it, and its
value is the path before them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding, DottedPath
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node, Reading

ITEM_ROLE = "?item"
_ITEM = "imported"
ALIAS_ROLE = "?alias"


def segments(source: Source, start: int, end: int) -> list[Node]:
    """Return a label for each name, or `*`, of the path in a span."""
    found = re.compile(rb"/\*.*?\*/|//[^\n]*|\br#|([\w$\x80-\xff]+|\*)").finditer(
        source.data, start, end
    )
    spans = (each.span() for each in found if each[1])
    return [Node(source, t.LABEL, *span, source.text(*span)) for span in spans]


def item(prefix: Sequence[Node], own: Sequence[Node], alias: Sequence[Node] = ()) -> Node:
    for name in alias:
        name.role = ALIAS_ROLE
    parts = sorted([*own, *alias], key=lambda part: part.start)
    value = ".".join(segment.value for segment in prefix)
    return Node(own[0].source, _ITEM, parts[0].start, parts[-1].end, value, ITEM_ROLE, parts)


def items(statement: Node) -> list[Node]:
    return [child for child in statement.children if child.role == ITEM_ROLE]


def path_of(imported: Node) -> DottedPath:
    """Return an item's whole path. `a::{self}` names `a`."""
    path = (*filter(None, imported.value.split(".")), *(s.value for s in imported.operands))
    return path[:-1] if len(path) > 1 and path[-1] == "self" else path


def endings(path: DottedPath) -> tuple[DottedPath, ...]:
    """`a.b.c` is also `b.c` and `c`."""
    return tuple(path[start:] for start in range(len(path)))


def imported_name(leaf: Node, *, needs_alias: bool = False) -> Binding | None:
    """Return what a leaf of an IMPORT binds."""
    statement = leaf.enclosing(t.IMPORT)
    if statement is None or leaf.parent is None:
        return None
    if leaf.role == t.SHARED_ROLE:
        path = tuple(leaf.value.split("."))
        name = path[-1]
    elif leaf.parent.kind == _ITEM and leaf is _name(leaf.parent):
        path, name = path_of(leaf.parent), leaf.value
    else:
        return None
    if name in ("*", "_", "self") or (needs_alias and leaf.role != ALIAS_ROLE):
        return None
    return Binding(name, statement.enclosing(t.BLOCK), "import", paths=endings(path))


def _name(imported: Node) -> Node:
    return imported.part(ALIAS_ROLE) or imported.children[-1]


def with_parents(statement: Node) -> Iterator[Node]:
    """`a::b::c` also imports from `a` and `a::b`, wherever the braces stand."""
    parts = [child for child in statement.children if child.role != ITEM_ROLE]
    for each in items(statement):
        own, path = each.operands, path_of(each)
        before = each.value.split(".") if each.value else []
        labels = [*(Reading(each, t.LABEL, name) for name in before), *own][: len(path)]
        alias = [child for child in each.children if child.role == ALIAS_ROLE]
        for end in range(1, len(path) + 1):
            rest = alias if end == len(path) else []
            for start in range(end):
                prefix = ".".join(path[:start])
                parts.append(Reading(each, _ITEM, prefix, labels[start:end] + rest, ITEM_ROLE))
    yield Reading(statement, t.IMPORT, statement.value, parts)
