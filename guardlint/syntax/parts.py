"""Parts of the shared tree that several grammars have no node for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.scopes import bindings
from guardlint.syntax.tree import Node, Reading

ARGUMENTS_ROLE = "?arguments"
KEYWORD_KIND = "keyword"


def taken(children: list[Node], role: str) -> list[Node]:
    """Remove the children that have a role from the list, and return them without it."""
    found = [child for child in children if child.role == role]
    children[:] = [child for child in children if child.role != role]
    for child in found:
        child.role = ""
    return found


def in_order(nodes: Sequence[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: (node.start, node.end))


def empty(kind: str, after: Node, role: str = "") -> Node:
    """Return a list that the code leaves out, such as the arguments of a call that has none."""
    return Node(after.source, kind, after.end, after.end, role=role)


def as_statement(expression: Node) -> Node:
    expression.role = ""
    span = expression.start, expression.end
    return Node(expression.source, t.STATEMENT, *span, children=[expression])


def with_named_arguments(node: Node, children: list[Node]) -> list[Node]:
    """Finish a list of arguments, any of which may be given with its parameter's name."""
    for child in children:
        if child.kind == KEYWORD_KIND:
            child.role = t.NAMED
    return children


def with_no_arguments(decorator: Node) -> Iterator[Node]:
    """The attribute `A` is also `A()`."""
    if decorator.part(ARGUMENTS_ROLE) is None:
        arguments = Reading(decorator, t.ARGUMENTS, role=ARGUMENTS_ROLE)
        yield Reading(decorator, t.DECORATOR, decorator.value, [*decorator.children, arguments])


def as_call(name: Node) -> Iterator[Node]:
    """Read a name that is not already being called as a call with no arguments."""
    parent = name.parent
    if not (parent and parent.kind == t.CALL):
        callee = Reading(name, t.NAME, name.value)
        yield Reading(name, t.CALL, "", [callee, empty(t.ARGUMENTS, name)])


def own_constant(member: Node) -> Iterator[Node]:
    """Yield the literal that the class around a member such as `self::A` gives that name."""
    found = bindings(member.children[-1])
    if len(found) == 1 and (value := found[0].value) and value.bare().kind in t.LITERALS:
        scope = found[0].scope
        if scope and scope.parent and scope.parent is member.enclosing(t.CLASS):
            yield value
