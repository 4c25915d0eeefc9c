"""What a fix must know of a language to write into it. The defaults suit most languages."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

_WRITING = r"assign|update|^(?:inc|dec)_statement|^for_in$|^range$"
_TOKENS = (b"--", b"++", b"<-", b"&&", b"&^", b"/*")
_VALUES = frozenset({t.CALL, t.NEW, t.BINARY, t.TEMPLATE, t.FUNCTION, "await", *t.LITERALS})


def is_invalid(node: Node) -> bool:
    """Say whether a grammar takes this node, though its language does not."""
    operands = node.operands
    if not operands:
        return False
    first = operands[0]
    if re.search(_WRITING, node.kind) or node.value in ("++", "--", "delete", "out", "ref"):
        return not is_place(first)
    if node.kind == "await" and (function := node.enclosing(t.FUNCTION)):
        return "async" not in node.source.text(function.start, function.children[-1].start)
    # At the start of a statement or of an arrow's body, these open a block or a declaration.
    if node.kind == t.STATEMENT or (node.kind == t.RETURN and node.start == first.start):
        opening = rb"\{|(?:function|class)\b" if node.kind == t.STATEMENT else rb"\{"
        return re.compile(opening).match(node.source.data, node.start) is not None
    # A parser here may see two operators where the language's own sees one, as in `a<-b`.
    if (
        node.kind == t.UNARY
        and node.source.data[max(node.start - 1, 0) : node.start + 1] in _TOKENS
    ):
        return True
    if node.kind == t.MEMBER:
        return first.kind == t.NUMBER and first.text.isdigit()
    return node.kind == t.BINARY and _needs_parentheses(node, operands)


def _needs_parentheses(node: Node, operands: Sequence[Node]) -> bool:
    if node.value == "**" and operands[0].kind in (t.UNARY, "await"):
        return True
    operators = {node.value, *(each.value for each in operands if each.kind == t.BINARY)}
    mixes = "??" in operators and not operators.isdisjoint({"&&", "||"})
    return mixes or any(each.kind == t.ASSIGN for each in operands)


def is_place(node: Node) -> bool:
    """Say whether code can be written to, as a variable can and a call cannot."""
    node = node.bare()
    if node.kind == t.LIST or node.kind.endswith("_pattern"):
        return all(map(is_place, node.operands))
    is_value = node.kind in _VALUES or (node.kind == t.UNARY and node.value != "*")
    return not is_value and not is_optional_chain(node)


def is_optional_chain(node: Node) -> bool:
    """Say whether a `?.` lets this code, and any member or call after it, be passed over."""
    while node.kind in (t.MEMBER, t.INDEX, t.CALL, t.WRAPPER) and node.children:
        if node.part("?chain"):
            return True
        node = node.children[0]
    return False


class Editing(NamedTuple):
    # Pairs of brackets that keep code one node where it would fall apart. They are tried in turn.
    brackets: tuple[tuple[str, str], ...] = (("(", ")"),)
    # A node's children as they are written, where the tree sorts them by what they mean.
    parts: Callable[[Node], Sequence[Node]] = lambda node: node.children
    # Whether the language refuses a node that its grammar takes.
    is_invalid: Callable[[Node], bool] = is_invalid
    # Its entries are `key: value`, as in YAML and JSON. A template then takes the style of its place.
    has_styles: bool = False
