"""Give a composite literal the type that Go lets it leave out."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.syntax import tree as t
from guardlint.syntax.tree import Implied, Node, Reading

LITERAL = "composite_literal"
_COLLECTIONS = ("slice_type", "array_type", "implicit_length_array_type", "map_type")
_DECLARED_TYPES = ("type_spec", "type_alias")


def typed(elements: Node) -> Iterator[Node]:
    """In `[]*T{{a}}`, the `{a}` is `T{a}` and `&T{a}`."""
    if kind := _elided_type(elements):
        is_pointer = kind.kind == t.UNARY
        parts = [kind.children[0] if is_pointer else kind, elements]
        yield Reading(elements, LITERAL, "", parts)
        if is_pointer:
            # `&$X` asks for an `&` that is written.
            yield Reading(elements, t.UNARY, "&", [Implied(elements, LITERAL, "", parts)])


def _elided_type(elements: Node) -> Node | None:
    entry = elements.parent if elements.parent and elements.parent.kind == t.PAIR else elements
    outer = entry.parent
    if outer is None or outer.kind != "elements" or outer.parent is None:
        return None
    kind = outer.parent.children[0] if outer.parent.kind == LITERAL else _elided_type(outer)
    if kind is None or (kind := _underlying(kind)).kind not in _COLLECTIONS:
        return None
    is_key = entry is not elements and elements is entry.children[0]
    return kind.children[0 if is_key else -1]


def elided_under(leaf: Node) -> Iterator[Node]:
    """Yield the literals whose unwritten type may be the one that holds this name."""
    kind = leaf
    while kind.parent and kind.parent.kind in (t.MEMBER, t.UNARY, t.WRAPPER, *_COLLECTIONS):
        kind = kind.parent
    if kind.kind not in _COLLECTIONS or kind.parent is None:
        return
    is_named = kind.parent.kind in _DECLARED_TYPES
    for use in _same_names(kind.parent.children[0]) if is_named else [kind]:
        literal = use.enclosing(LITERAL)
        if literal and use.end <= literal.children[0].end:
            yield from (node for node in literal.walk() if node.kind == "elements")


def _underlying(kind: Node) -> Node:
    """Return what the file declares a type to be, as in `type Routes []Route`."""
    if kind.kind != t.NAME:
        return kind
    for name in _same_names(kind):
        if name.parent and name.parent.kind in _DECLARED_TYPES and name is name.parent.children[0]:
            return name.parent.children[-1]
    return kind


def _same_names(name: Node) -> Iterator[Node]:
    return map(name.source.root.at, name.source.occurrences(name.value.encode()))
