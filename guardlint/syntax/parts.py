"""Build the parts of the shared tree that several languages' tables have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node, Reading

if TYPE_CHECKING:
    import tree_sitter as ts

ARGUMENTS_ROLE = "?arguments"
KEYWORD_KIND = "keyword"


def around(kind: str, nodes: Sequence[Node], role: str = "", value: str = "") -> Node:
    """Return a new node that spans and holds these."""
    for node in nodes:
        if node.role == role:
            node.role = ""
    return Node(nodes[0].source, kind, nodes[0].start, nodes[-1].end, value, role, nodes)


def string_of(source: Source, raw: ts.Node, parts: Sequence[Node]) -> Node:
    """Return a string if all its parts are text, and else a template."""
    span = raw.start_byte, raw.end_byte
    if all(part.kind == t.TEXT for part in parts):
        node = Node(source, t.STRING, *span, "".join(part.value for part in parts))
    else:
        node = Node(source, t.TEMPLATE, *span, children=parts)
    node.raw = raw
    return node


def assignment(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """A maker for grammars that have one type for `a = b` and for `a += b`."""
    operator = raw.child_by_field_name("operator")
    plain = operator is not None and operator.type == "="
    return Lazy(grammar, source, raw, Shape(t.ASSIGN) if plain else Shape("update", None))


def as_block(node: Node) -> Node:
    """Put a lone statement in a block, so that braces make no difference."""
    return node if node.kind == t.BLOCK else around(t.BLOCK, [node], node.role)


def as_body(node: Node) -> Node:
    """Turn a function's body into a block: an expression becomes its `return`."""
    return node if node.kind == t.BLOCK else around(t.BLOCK, [around(t.RETURN, [node])])


def with_blocks(node: Node, children: list[Node]) -> list[Node]:
    """Finish an `if` or a loop: its bodies are blocks, and its test has no parentheses of its own."""
    parts = [as_block(child) if child.role in ("body", "?else") else child for child in children]
    return [part.children[0] if part.role == "test" and _is_group(part) else part for part in parts]


def _is_group(node: Node) -> bool:
    return node.kind == t.GROUP and len(node.children) == 1


def with_prefix(node: Node, children: list[Node]) -> list[Node]:
    """Tell `++a` from `a++`."""
    for child in children:
        child.role = "after" if child.start > node.start else "before"
    return children


def labelled(node: Node) -> Node:
    """Mark an identifier as one that refers to no variable."""
    if node.kind == t.NAME:
        node.kind = t.LABEL
    return node


def with_label(place: int | str) -> Callable[[Node, list[Node]], list[Node]]:
    """Return a finish that makes a label of the child at an index, or of those with a role."""

    def finish(node: Node, children: list[Node]) -> list[Node]:
        for index, child in enumerate(children):
            if place in (index, index - len(children), child.role):
                labelled(child)
        return children

    return finish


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


def one_or(shape: Shape) -> Callable[[Grammar, Source, ts.Node], Node]:
    """Return a maker for a type that is only its child where it has just one."""

    def make(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
        parts = grammar.named(raw)
        if len(parts) == 1:
            return grammar.lower(source, parts[0])
        return Lazy(grammar, source, raw, shape)

    return make


def attribute(opener: str, roles: Mapping[str, str]) -> Callable[[Grammar, Source, ts.Node], Node]:
    """Return a maker for attributes. One that is alone in its brackets spans them, as `[A]` does."""
    shape = Shape(t.DECORATOR, roles=roles)

    def make(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
        node = Lazy(grammar, source, raw, shape)
        before, after = raw.prev_sibling, raw.next_sibling
        if before and after and (before.type, after.type) == (opener, "]"):
            node.start, node.end = before.start_byte, after.end_byte
        return node

    return make


def with_parameters(node: Node, children: list[Node]) -> list[Node]:
    """Finish a list of parameters, in which a bare name is a parameter too."""
    return [c if c.kind == t.PARAMETER else around(t.PARAMETER, [c]) for c in children]


def in_any_order(node: Node, children: list[Node]) -> list[Node]:
    """Finish a mapping: a pattern may give any of its entries, in any order."""
    for child in children:
        child.role = t.OPTIONAL
    return children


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
