"""Read the text that an expression of a programming language builds from literals."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.fragment import PLACEHOLDER, Fragment
from guardlint.syntax.language import Span
from guardlint.syntax.meaning import definition, is_joined
from guardlint.syntax.strings import Strings
from guardlint.syntax.tree import Node

TEXTS = (t.STRING, t.TEMPLATE)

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
    while is_joined(node):
        if node.operands[-1].bare().kind in TEXTS:
            return True
        node = _unwrapped(node.operands[0])
    return node.kind in TEXTS or bool(_pieces(node))


def whole_text(literal: Node) -> Node:
    """Return the largest expression that joins this literal with other text."""
    node = literal
    while parent := node.parent:
        call = parent.enclosing(t.CALL) if parent.kind in strings_of(parent).lists else None
        if node.kind == t.TEXT or parent.kind == t.GROUP or is_joined(parent):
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
    strings = strings_of(node)
    if node.kind in strings.spreads or node.kind in strings.around_lists:
        return items(node.children[-1], depth - 1)
    if is_joined(node):
        sides = [items(side, depth - 1) for side in node.operands]
        both = zip(sides, node.operands, strict=True)
        return [i for found, side in both for i in found or [side]] if any(sides) else None
    if node.kind == t.CALL and called(node) in strings.list_makers:
        node = node.children[-1]
    elif node.kind not in strings.lists:
        return None
    spread = (
        (item.kind in strings.spreads and items(item, depth - 1)) or [item]
        for item in node.operands
    )
    return [item for each in spread for item in each]


def called(call: Node) -> str:
    """Return the last name of what is called."""
    callee = call.operands[0].bare()
    return callee.children[-1].value if callee.kind == t.MEMBER else callee.value


def strings_of(node: Node) -> Strings:
    return node.source.language.strings if node.source.language else Strings()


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
    callee, name, strings = call.operands[0].bare(), called(call), strings_of(call)
    if callee.kind == t.MEMBER and name in strings.keeping_methods:
        owner = callee.children[0]
        if (definition(owner) or owner).bare().kind in (*TEXTS, t.BINARY, t.CALL):
            return owner
    return (
        next(iter(call.children[-1].operands), None) if name in strings.keeping_functions else None
    )


def _pieces(node: Node) -> Sequence[Node | bytes]:
    if node.kind == t.TEMPLATE or is_joined(node):
        return node.operands
    callee = node.operands[0].bare() if node.kind == t.CALL else node
    if callee is node or callee.kind != t.MEMBER or called(node) != "join":
        return ()
    # `" ".join(parts)` and `parts.join(" ")`.
    sides = [callee.children[0].bare(), *(each.bare() for each in node.children[-1].operands)]
    if len(sides) != 2:
        return ()
    lists = strings_of(node).lists
    separator, parts = sorted(sides, key=lambda side: side.kind in lists)
    if separator.kind != t.STRING or parts.kind not in lists:
        return ()
    between = separator.value.encode(errors="replace")
    return [piece for item in parts.operands for piece in (between, item)][1:]


def _add_literal(fragment: Fragment, node: Node) -> None:
    data = node.source.data
    spans = [(node.start, node.end)] if node.kind == t.TEXT else strings_of(node).contents(node)
    backslashes = sum(data.count(b"\\", *span) for span in spans)
    fragment.decoded(node.value, spans, escapes=backslashes != node.value.count("\\"))


def _with_braces(node: Node) -> Span:
    """Return the span of a part, with the `${` and `}` that put it in a template."""
    data, start, end = node.source.data, node.start, node.end
    if node.parent and node.parent.kind == t.TEMPLATE and data[start - 1 : start] == b"{":
        return start - 1 - (data[start - 2 : start - 1] == b"$"), data.find(b"}", end) + 1 or end
    return start, end
