"""Say which code the next statement of a pattern can reach."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from guardlint.syntax import tree as t
from guardlint.syntax.source import SourceCache
from guardlint.syntax.tree import Node

# Statements still to be matched, as a linked list: `...` can step into one without copying.
Rest: TypeAlias = "tuple[Node, Rest] | None"
# Each earlier statement that starts a match passes the same statements again.
_AT_ANY_TIME: SourceCache[Node, list[Node]] = SourceCache()


def in_reach(node: Node, follows: bool, leads: bool) -> list[Node]:
    """Return the children in which a statement of a pattern may be found.

    In the shell's `a && b` and `a | b`, `a` runs between `b` and the statement before.
    """
    parts = [child for child in node.children if child.kind != t.BLOCK]
    if len(parts) > 1 and parts[0].kind == t.STATEMENT:
        parts = parts[:1] if follows else parts
        if leads and node.value == "&&":
            parts = [part for part in parts if part is node.children[-1]]
    return parts


def is_compound(statement: Node) -> bool:
    """A case of a switch is compound, and so is the switch."""
    return any(
        child.kind == t.BLOCK or (child.kind == "case" and is_compound(child))
        for child in statement.bare().children
    )


def inner(statement: Node) -> list[Node]:
    """Return the parts of a compound statement. A callback's statements run at another time."""
    statement = statement.bare()
    if statement.kind == t.BLOCK:
        return list(statement.children)
    parts = (c.children if c.kind == t.BLOCK else (c,) for c in statement.children)
    return [node for part in parts for node in part] if is_compound(statement) else []


def inner_at_any_time(statement: Node) -> list[Node]:
    """As `inner`, but with the statements of callbacks too."""
    known = _AT_ANY_TIME.of(statement.source)
    if statement not in known:
        known[statement] = inner(statement) or _in_callbacks(statement)
    return known[statement]


def _in_callbacks(statement: Node) -> list[Node]:
    parts: list[Node] = []
    stack = [statement]
    while stack:
        node = stack.pop()
        if node.kind == t.BLOCK:
            parts += node.children
        else:
            stack.extend(reversed(node.children))
    return parts


def linked(nodes: Sequence[Node], rest: Rest) -> Rest:
    for node in reversed(nodes):
        rest = (node, rest)
    return rest
