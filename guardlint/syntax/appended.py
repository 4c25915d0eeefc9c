"""Follow a text that a function builds in several statements: `a = "x"`, then `a += "y"`."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.syntax import tree as t
from guardlint.syntax.fragment import Fragment
from guardlint.syntax.host_strings import called, strings_of, text_of
from guardlint.syntax.meaning import is_joined
from guardlint.syntax.tree import Node

# What adds to a builder of strings, in lower case.
_WRITERS = ("append", "write", "writestring")


def added_after(text: Node) -> Iterator[Node]:
    """Yield what the same function may go on to add to the variable that is given this text."""
    name = _holder(text)
    if name is None:
        return
    function = name.enclosing(t.FUNCTION) or name.source.root
    for use in _uses(name, name.start, function.end):
        added = [piece for piece in _added(use) if piece.start >= text.end]
        if not added and use.start > text.end and _assigned(use):
            return
        yield from added


def built_before(name: Node) -> list[Node]:
    """Return the last value that its function gave a name, and what it may have added by here."""
    pieces: list[Node] = []
    function = name.enclosing(t.FUNCTION) or name.source.root
    for use in _uses(name, function.start, name.start):
        if added := _added(use):
            pieces += added if pieces else ()
        elif value := _assigned(use):
            pieces = [value]
    return pieces


def with_added(fragment: Fragment, pieces: list[Node]) -> Fragment:
    for piece in pieces:
        if is_item(piece):
            # The items of a list are joined with some blank.
            fragment.separate(b" ")
        fragment.extend(text_of(piece))
    return fragment


def is_item(piece: Node) -> bool:
    """Say whether a piece is added by a call, and so may be one of several texts in a list."""
    return piece.parent is not None and piece.parent.kind == t.ARGUMENTS


def _holder(text: Node) -> Node | None:
    """Return the variable in `a = text`, `a = [text]`, `a = Builder(text)` or `a.append(text)`."""
    parent, call = text.parent, text.parent and text.parent.parent
    if parent and call and parent.kind == t.ARGUMENTS:
        owner = call
        while _adds(owner):
            owner = owner.children[0].children[0]
        if owner.kind == t.NAME:
            return owner
        parent = call.parent if "Builder" in call.operands[0].text else None
    elif parent and parent.kind in strings_of(text).lists and len(parent.children) == 1:
        parent = parent.parent
    if parent and (parent.kind == t.ASSIGN or _is_update(parent)):
        return parent.operands[0] if parent.operands[0].kind == t.NAME else None
    return None


def _uses(name: Node, start: int, end: int) -> Iterator[Node]:
    source, function = name.source, name.enclosing(t.FUNCTION)
    nodes = map(source.root.at, source.occurrences(name.value.encode(), start, end))
    return (n for n in nodes if n.kind == t.NAME and n.enclosing(t.FUNCTION) is function)


def _assigned(name: Node) -> Node | None:
    parent = name.parent
    operands = parent.operands if parent and parent.kind == t.ASSIGN else []
    return operands[1] if len(operands) == 2 and operands[0] is name else None


def _added(name: Node) -> list[Node]:
    """Return the pieces of `a += b`, `a = a + b + c` or `a.append(b).append(c)`."""
    parent = name.parent
    if parent and _is_update(parent) and parent.children[0] is name:
        return [parent.children[-1]]
    pieces: list[Node] = []
    if value := _assigned(name):
        while is_joined(value):
            value, last = value.operands
            pieces.insert(0, last)
        return pieces if value.kind == t.NAME and value.value == name.value else []
    while parent and parent.parent and parent is parent.parent.children[0] and _adds(parent.parent):
        pieces += parent.parent.children[-1].operands[:1]
        parent = parent.parent.parent
    return pieces


def _is_update(node: Node) -> bool:
    return node.value in ("+=", ".=")


def _adds(call: Node) -> bool:
    if call.kind != t.CALL or call.children[0].kind != t.MEMBER:
        return False
    return called(call).lower() in (*map(str.lower, strings_of(call).adders), *_WRITERS)
