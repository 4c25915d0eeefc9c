"""How Java and Kotlin bind names, and the other ways in which a name or an annotation can be read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding, DottedPath, Names, Types
from guardlint.syntax.parts import KEYWORD_KIND
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Implied, Node, Reading

_SCOPES = (t.BLOCK, t.FUNCTION, t.HANDLER, t.CLASS, "for", "try", "setter")
# The element that an annotation's unnamed argument is.
VALUE = "value"
_ARRAYS = ("element_value_array_initializer", "collection_literal")
_PATTERNS = ("type_pattern", "record_pattern_component")
_PACKAGE = r"(?:javax?|jakarta|kotlinx?|androidx?|org|com|io|net)(?:\.[a-z_][a-z0-9_]*)+"


def _paths(dotted: str) -> tuple[DottedPath, ...]:
    """`java.lang.Thread.sleep` is also `Thread.sleep` and `sleep`."""
    parts = tuple(dotted.split("."))
    starts = [i for i, part in enumerate(parts) if i in (0, len(parts) - 1) or part[:1].isupper()]
    return tuple(parts[start:] for start in starts)


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL):
        return None
    if parent.kind == t.IMPORT:
        path = parent.operands[0].value
        if parent.part("?star") or leaf is not parent.children[-1]:
            return None
        return Binding(
            leaf.value.rpartition(".")[2], leaf.source.root, "import", paths=_paths(path)
        )
    if leaf.role == t.NAME_ROLE:
        value = parent if parent.kind == t.FUNCTION else None
        return Binding(leaf.value, parent.enclosing(t.BLOCK), value=value)
    if leaf.kind == t.LABEL:
        return None
    if leaf.role == "?variable" or (parent.kind in _PATTERNS and leaf is parent.children[-1]):
        # After `if (!(a instanceof B b)) return;` the name lives on, to the end of the block.
        return Binding(leaf.value, leaf.enclosing(t.BLOCK), since=leaf.start)
    target = parent if parent.kind == t.LIST else leaf
    holder = target.parent or parent
    if target.role == "?binding":
        return Binding(leaf.value, holder, "parameter")
    if target.role == "variable":
        return Binding(leaf.value, holder)
    if holder.kind == t.PARAMETER and target.role == "":
        return Binding(leaf.value, holder.enclosing(t.FUNCTION, t.CLASS), "parameter")
    if holder.kind in (t.ASSIGN, "update") and target is holder.operands[0]:
        return _assigned(leaf, holder)
    return None


def _assigned(leaf: Node, assign: Node) -> Binding:
    if not (assign.part("?declares") or (assign.parent and assign.parent.kind == "declaration")):
        return Binding(leaf.value, None)
    value = assign.operands[1] if leaf.parent is assign and len(assign.operands) == 2 else None
    scope = assign.enclosing(*_SCOPES)
    if _is_field(assign) and _may_be_set_again(leaf, assign):
        value = None
    return Binding(leaf.value, scope, value=value)


def _is_field(assign: Node) -> bool:
    """A Kotlin property at the top of a file is one too, unless the file is a script."""
    holder = assign.parent
    if holder is None or holder.raw is None:
        return False
    if holder.raw.type == "source_file":
        return not assign.source.path.endswith(".kts")
    return holder.raw.type in ("field_declaration", "class_body", "enum_class_body")


def _may_be_set_again(field: Node, assign: Node) -> bool:
    """Any file may write to a field that is not private, and a framework to one with an annotation.

    Its own file does so with `this.a = b` or `x.a++`.
    """
    data, head = field.source.data, assign if assign.part("?declares") else assign.parent or assign
    if re.search(rb"\b(?:final|val)\s", data[head.start : field.start]):
        return False
    is_private = re.search(rb"\bprivate\s", data[head.start : field.start])
    if head.part("?decorator") or not is_private:
        return True
    name = re.escape(field.value.encode())
    write = rb"\.%b\s*(?:\+\+|--|(?:[-+*/%%|&^]|<<|>>>?)?=(?!=))|(?:\+\+|--)[\w.]+\.%b\b"
    return re.search(write % (name, name), data) is not None


def _wildcards(node: Node) -> Iterator[DottedPath]:
    if node.part("?star"):
        paths = _paths(node.operands[0].value)
        yield from (path for path in paths if path is paths[0] or path[0][:1].isupper())


def _formats(call: Node) -> bool:
    callee = call.children[0].bare()
    if callee.kind != t.MEMBER or callee.children[-1].value not in ("format", "formatted"):
        return False
    owner = callee.children[0].bare()
    return owner.kind == t.STRING or owner.value == "String"


def _packages(node: Node) -> Iterator[Node]:
    """`import a.b.C` also imports from `a` and `a.b`."""
    for label in node.operands[:1]:
        for dot in re.finditer(r"\.", label.value):
            prefix, star = label.value[: dot.start()], Reading(label, t.TOKEN, "*", role="?star")
            yield Reading(node, t.IMPORT, "", [Reading(label, t.LABEL, prefix)])
            yield Reading(node, t.IMPORT, "", [Implied(label, t.LABEL, prefix), star])
        if node.part("?star"):
            yield Reading(node, t.IMPORT, "", [Reading(label, t.LABEL, f"{label.value}.*")])


def _members(node: Node) -> Iterator[Node]:
    """`java.lang.Thread` is `Thread`, and `A::b` is `A.b`."""
    if node.value == "::":
        yield Reading(node, t.MEMBER, "", node.children)
    owner, name = node.children[0], node.children[-1]
    if name.value[:1].isupper() and owner.kind == t.MEMBER and re.fullmatch(_PACKAGE, owner.text):
        yield Reading(node, t.NAME, name.value)


def _annotations(node: Node) -> Iterator[Node]:
    """`@A` is `@A()`, and `@A(x)` is `@A(value = x)` and `@A({x})`."""
    *target, body = node.children

    def written(name: Node, arguments: Sequence[Node]) -> Node:
        listed = Reading(body, t.ARGUMENTS, "", arguments)
        if name is body:
            listed.start = listed.end
        return Reading(node, t.DECORATOR, "", [*target, Reading(body, t.CALL, "", [name, listed])])

    if body.kind != t.CALL:
        yield written(body, [])
        return
    name, arguments = body.children[0], body.children[-1].children
    if not arguments:
        yield Reading(node, t.DECORATOR, "", [*target, name])
    for index, argument in enumerate(arguments):
        for other in _elements(argument, is_first=index == 0):
            yield written(name, [*arguments[:index], other, *arguments[index + 1 :]])


def _elements(argument: Node, *, is_first: bool) -> Iterator[Node]:
    """Yield the other ways to write one argument of an annotation."""
    if argument.kind == KEYWORD_KIND:
        key, value = argument.children[0], argument.children[-1]
    elif is_first:
        key, value = Implied(argument, t.LABEL, VALUE), argument
    else:
        return
    values = [value]
    if value.kind not in _ARRAYS:
        values += [Implied(value, kind, "", [value]) for kind in _ARRAYS]
    elif len(value.children) == 1:
        values += value.children
    for each in values:
        yield Reading(argument, KEYWORD_KIND, "", [key, each], t.KEYWORD)
        if key.value == VALUE:
            yield each


def unnamed_values(source: Source, word: bytes) -> Iterator[int]:
    if word == VALUE.encode():
        yield from (each.end() - 1 for each in re.finditer(rb"@[\w.:]+\(", source.data))


READINGS = {t.IMPORT: _packages, t.MEMBER: _members, t.DECORATOR: _annotations}
NAMES = Names(
    _binding,
    lambda node: (a for a in node.ancestors() if a.kind in _SCOPES or a.parent is None),
    wildcards=_wildcards,
    wildcard_mark=rb"\.\s*\*",
    formats=_formats,
)


def _annotation(name: Node, parent: Node) -> Node | None:
    """A resource's type stands where `val` would, and `B... all` is no `B`."""
    if parent.kind == t.PARAMETER and (parent.value == "..." or "vararg " in parent.text):
        return Reading(parent, t.NAME, "Array")
    declares = parent.part("?declares")
    return declares if declares and declares.kind != t.TOKEN else None


TYPES = {
    "java": Types(
        literals={"string": "String", "integer": "int", "fraction": "double", "boolean": "boolean"},
        untyped=("var",),
        inferred=("var",),
        come_first=True,
        annotation=_annotation,
    ),
    "kotlin": Types(
        literals={"string": "String", "integer": "Int", "fraction": "Double", "boolean": "Boolean"},
        untyped=("Any",),
        calls_construct=True,
        holders=("nullable_type",),
        field_modifiers=("val", "var"),
        annotation=_annotation,
    ),
}
