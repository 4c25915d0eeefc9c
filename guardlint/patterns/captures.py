"""Bind a pattern's holes to code. A hole that stands twice must be given the same code."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from guardlint.patterns.pattern import ANONYMOUS, HOLE, Pattern, essence
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Implied, Node, Reading

SEQUENCE = "sequence"  # the kind of what `$...ARGS` captures
CONTENT = "content"  # the kind of what `"$X"` captures

Captures: TypeAlias = Mapping[str, Node]
_WORDS = frozenset({t.NAME, t.LABEL, CONTENT})


def sequence(nodes: Sequence[Node], parent: Node) -> Node:
    """Return one node for several, as `$...ARGS` captures them."""
    nodes = sorted(nodes, key=lambda node: node.start)
    whole = Reading(parent, SEQUENCE, "", nodes)
    whole.start, whole.end = (nodes[0].start, nodes[-1].end) if nodes else (parent.end, parent.end)
    return whole


def fill(hole: Pattern, node: Node, captures: Captures) -> Iterable[Captures]:
    if isinstance(node, Implied):
        return ()
    if hole.kind == HOLE:
        return bind(hole.value, node, captures)
    return bind(hole.value, _content(node), captures) if node.kind == t.STRING else ()


def bind(name: str, node: Node, captures: Captures) -> Sequence[Captures]:
    if name in ANONYMOUS:
        return (captures,)
    if name not in captures:
        return ({**captures, name: node},)
    return (captures,) if _same(captures[name].bare(), node.bare()) else ()


def _same(one: Node, other: Node) -> bool:
    if one.kind in _WORDS or other.kind in _WORDS:
        return one.kind in _WORDS and other.kind in _WORDS and one.value == other.value
    return essence(one) == essence(other)


def _content(string: Node) -> Node:
    return stretch(string, string.value, CONTENT)


def stretch(whole: Node, value: str, kind: str = t.LABEL) -> Node:
    """Return a node for a text in a leaf, with the text's own span if it is spelt there."""
    part = Reading(whole, kind, value)
    at = whole.source.data.find(value.encode(), whole.start, whole.end)
    if at >= 0:
        part.start, part.end = at, at + len(value.encode())
    return part
