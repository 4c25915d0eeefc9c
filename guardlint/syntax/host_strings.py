"""Read the text that an expression of a programming language builds from literals."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.fragment import PLACEHOLDER, Fragment
from guardlint.syntax.language import Span
from guardlint.syntax.meaning import definition
from guardlint.syntax.tree import Node

TEXTS = (t.STRING, t.TEMPLATE)

_LISTS = frozenset({t.LIST, "array", "elements", "array_initializer"})
_AROUND_LISTS = frozenset({"composite_literal", "array_creation_expression"})
_SPREADS = frozenset({"list_splat", "spread_element", "variadic_argument", "spread_expression"})
_LIST_MAKERS = frozenset({"of", "asList", "listOf", "mutableListOf", "arrayOf"})
# Methods that leave the words of their string as they are, and functions that do so to an argument.
_KEEPING_METHODS = frozenset({"format", "formatted", "split", "strip", "trim", "trimIndent"})
_KEEPING_FUNCTIONS = frozenset({"format", "Sprintf", "split", "dedent"})
_OPENER = rb"(?i)[a-z]*(\"\"\"|'''|['\"`])"
_MOST_NAMES = 4


def text_of(node: Node, depth: int = _MOST_NAMES) -> Fragment:
    """Return the text, with a placeholder for each part that is not known."""
    fragment = Fragment(node.source)
    stack: list[Node | bytes] = [node]
    while stack:
        part = stack.pop()
        if isinstance(part, bytes):
            fragment.separate(part)
        elif (part := _unwrapped(part)).kind in (t.STRING, t.TEXT):
            _add_literal(fragment, part)
        elif pieces := _pieces(part):
            stack += reversed(pieces)
        else:
            value = definition(part) if depth else None
            known = text_of(value, depth - 1).data if value and is_text(value) else PLACEHOLDER
            fragment.insert(known, *_with_braces(part))
    return fragment


def is_text(node: Node) -> bool:
    """Say whether an expression is built with a string literal."""
    node = _unwrapped(node)
    while node.kind == t.BINARY and node.value == "+":
        if node.operands[-1].bare().kind in TEXTS:
            return True
        node = _unwrapped(node.operands[0])
    return node.kind in TEXTS or bool(_pieces(node))


def whole_text(literal: Node) -> Node:
    """Return the largest expression that joins this literal with other text."""
    node = literal
    while parent := node.parent:
        call = parent.enclosing(t.CALL) if parent.kind in _LISTS else None
        if node.kind == t.TEXT or parent.kind == t.GROUP or _is_sum(parent):
            node = parent
        elif call and node in _pieces(call):
            node = call
        else:
            break
    return node


def resolved(node: Node) -> Node:
    """Return what a name is bound to, or any other expression as it is."""
    for _ in range(_MOST_NAMES):
        node = _unwrapped(node)
        node = definition(node) or node
    return node


def items(node: Node, depth: int = _MOST_NAMES) -> list[Node] | None:
    """Return the items of a list, with lists that are spread or added to it; None if it is none."""
    node = resolved(node)
    if not depth:
        return None
    if node.kind in _SPREADS or node.kind in _AROUND_LISTS:
        return items(node.children[-1], depth - 1)
    if _is_sum(node):
        sides = [items(side, depth - 1) for side in node.operands]
        both = zip(sides, node.operands, strict=True)
        return [i for found, side in both for i in found or [side]] if any(sides) else None
    if node.kind == t.CALL and called(node) in _LIST_MAKERS:
        node = node.children[-1]
    elif node.kind not in _LISTS:
        return None
    spread = (
        (item.kind in _SPREADS and items(item, depth - 1)) or [item] for item in node.operands
    )
    return [item for each in spread for item in each]


def called(call: Node) -> str:
    """Return the last name of what is called."""
    callee = call.operands[0].bare()
    return callee.children[-1].value if callee.kind == t.MEMBER else callee.value


def _is_sum(node: Node) -> bool:
    return node.kind == t.BINARY and node.value == "+"


def _unwrapped(node: Node) -> Node:
    """Return the string inside calls and operators that only fill it in or tidy it."""
    while True:
        node = node.bare()
        if node.kind == t.BINARY and node.value == "%":
            node = node.operands[0]
        elif node.kind == t.CALL and (kept := _kept(node)):
            node = kept
        else:
            return node


def _kept(call: Node) -> Node | None:
    callee, name = call.operands[0].bare(), called(call)
    if callee.kind == t.MEMBER and name in _KEEPING_METHODS:
        owner = callee.children[0]
        if (definition(owner) or owner).bare().kind in (*TEXTS, t.BINARY, t.CALL):
            return owner
    return next(iter(call.children[-1].operands), None) if name in _KEEPING_FUNCTIONS else None


def _pieces(node: Node) -> Sequence[Node | bytes]:
    if node.kind == t.TEMPLATE or _is_sum(node):
        return node.operands
    callee = node.operands[0].bare() if node.kind == t.CALL else node
    if callee is node or callee.kind != t.MEMBER or called(node) != "join":
        return ()
    # `" ".join(parts)` and `parts.join(" ")`.
    sides = [callee.children[0].bare(), *(each.bare() for each in node.children[-1].operands)]
    if len(sides) != 2:
        return ()
    separator, parts = sorted(sides, key=lambda side: side.kind in _LISTS)
    if separator.kind != t.STRING or parts.kind not in _LISTS:
        return ()
    between = separator.value.encode(errors="replace")
    return [piece for item in parts.operands for piece in (between, item)][1:]


def _add_literal(fragment: Fragment, node: Node) -> None:
    spans, data = _contents(node), node.source.data
    backslashes = sum(data.count(b"\\", *span) for span in spans)
    fragment.decoded(node.value, spans, escapes=backslashes != node.value.count("\\"))


def _contents(node: Node) -> list[Span]:
    """Return where a literal's content is written, without quotes."""
    if node.kind == t.TEXT:
        return [(node.start, node.end)]
    adjacent = node.raw is not None and node.raw.type == "concatenated_string"
    literals = [c.byte_range for c in node.raw.children if c.type == "string"] if adjacent else []
    spans = []
    for start, end in literals or [(node.start, node.end)]:
        opener = re.compile(_OPENER).match(node.source.data, start, end)
        spans.append((opener.end(), end - len(opener[1])) if opener else (start, end))
    return spans


def _with_braces(node: Node) -> Span:
    """Return the span of a part, with the `${` and `}` that put it in a template."""
    data, start, end = node.source.data, node.start, node.end
    if node.parent and node.parent.kind == t.TEMPLATE and data[start - 1 : start] == b"{":
        return start - 1 - (data[start - 2 : start - 1] == b"$"), data.find(b"}", end) + 1 or end
    return start, end
