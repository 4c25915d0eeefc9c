"""How C# binds names, and the other ways in which a name can be read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from guardlint.languages.csharp.grammar import GRAMMAR, IMPLICIT
from guardlint.syntax import tree as t
from guardlint.syntax.import_paths import ALIAS_ROLE, imported_name, items, path_of
from guardlint.syntax.language import Binding, DottedPath, Names, Types
from guardlint.syntax.parts import own_constant
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node, Reading

_SCOPES = (t.BLOCK, t.FUNCTION, t.HANDLER, t.CLASS, "for", "using")
_KEYWORDS = {
    "string": "String",
    "object": "Object",
    "int": "Int32",
    "long": "Int64",
    "bool": "Boolean",
}
_SAME_TYPES = _KEYWORDS | {name: keyword for keyword, name in _KEYWORDS.items()}
_KNOWN_ROOTS = ("System", "Microsoft", "Newtonsoft", "Xunit", "NUnit", "Serilog", "Azure", "Amazon")


def other_names(name: Node) -> Iterator[Node]:
    """`String` is `string`, and the attribute `FactAttribute` is `Fact`."""
    if other := _SAME_TYPES.get(name.value):
        yield Reading(name, t.NAME, other)
    elif name.parent and name.parent.kind == t.DECORATOR and name.value.endswith("Attribute"):
        yield Reading(name, t.NAME, name.value.removesuffix("Attribute"))


@per_source
def implied_words(source: Source) -> dict[bytes, bytes]:
    """Return each word that `other_names` may give, with the word that stands for it."""
    types = {a.encode(): b.encode() for a, b in _SAME_TYPES.items() if source.has_word(b.encode())}
    stems = re.findall(rb"\b(\w+)Attribute\b", source.data) if b"Attribute" in source.data else ()
    return types | {stem: stem + b"Attribute" for stem in stems}


def implied_at(source: Source, word: bytes) -> Iterable[int]:
    written = implied_words(source).get(word)
    return source.occurrences(written) if written else ()


def unqualified(member: Node) -> Iterator[Node]:
    """`System.Text.Encoding` is `Encoding`, and `this.Save` is `Save`."""
    head, name = member.children[0], member.children[-1]
    if head.kind == t.NAME and head.value == "this":
        yield Reading(member, t.NAME, name.value)
        return
    while head.kind == t.MEMBER:
        head = head.children[0]
    parent = member.parent
    if head.kind != t.NAME or (parent and parent.kind == t.CALL):
        return
    # Where only a type can stand, all that is before its name says where it is defined.
    is_type = member.raw is not None and member.raw.type == "qualified_name"
    if is_type or head.text.startswith("global::") or head.value in _roots(member.source):
        yield Reading(member, t.NAME, name.value)


def short_or_full(name: Node) -> Iterator[Node]:
    """The short name comes first, since a pattern is normalised into it."""
    yield Reading(name, t.NAME, name.children[-1].value)
    yield Reading(name, t.MEMBER, "", name.children)


def full_name(leaf: Node) -> Iterator[Node]:
    if leaf.parent and leaf.parent.kind == IMPLICIT:
        yield leaf.parent


def with_declared_type(new: Node) -> Iterator[Node]:
    """`A a = new()` is `A a = new A()`."""
    holder = new.parent
    if new.children and new.children[0].kind == t.ARGUMENTS and holder:
        declaration = holder.parent if holder.kind == t.ASSIGN else holder
        if declaration is None or declaration.kind not in ("declaration", "property", "using"):
            return
        if declared := declaration.part("?type"):
            yield Reading(new, t.NEW, new.value, [_without_role(declared), *new.children])


def _without_role(node: Node) -> Node:
    copy = GRAMMAR.lower(node.source, node.raw)
    copy.parent = node.parent
    return copy


def made_with(leaf: Node) -> Iterator[Node]:
    """Yield each `new()` that takes its type from the declaration in which this leaf names one."""
    node = leaf
    while node.role != "?type" and node.parent and node.parent.kind != t.BLOCK:
        node = node.parent
    if node.role != "?type" or node.parent is None:
        return
    for sibling in node.parent.children:
        values = sibling.children[1:] if sibling.kind == t.ASSIGN else [sibling]
        yield from (value for value in values if value.kind == t.NEW)


def constant(member: Node) -> Iterator[Node]:
    """`this.Kind` and `Own.Kind` have the value that the class gives `Kind`."""
    holder = member.enclosing(t.CLASS)
    name = holder.part(t.NAME_ROLE) if holder else None
    if name and member.children[0].value in ("this", name.value):
        yield from own_constant(member)


@per_source
def _roots(source: Source) -> frozenset[str]:
    """Return the names that are known to start a namespace."""
    found = re.findall(
        rb"(?m)^[ \t]*(?:global\s+)?(?:using|namespace)\s+(\w+)\s*[.;{]", source.data
    )
    return frozenset({*_KNOWN_ROOTS, *(name.decode() for name in found)})


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL):
        return None
    if leaf.role == t.NAME_ROLE:
        if parent.raw.type in ("constructor_declaration", "destructor_declaration"):
            return None
        value = parent if parent.kind == t.FUNCTION else None
        return Binding(leaf.value, parent.enclosing(t.BLOCK), value=value)
    if leaf.kind == t.LABEL:
        if parent.kind == t.MEMBER and parent.children[0].value == "this" and _is_written(parent):
            return Binding(leaf.value, None, "field")
        return imported_name(leaf, needs_alias=True)
    return _variable(leaf, parent)


def _variable(leaf: Node, parent: Node) -> Binding | None:
    if leaf.role in ("?binding", "variable"):
        return Binding(leaf.value, parent, "parameter" if leaf.role == "?binding" else "local")
    if parent.kind == t.PARAMETER and not leaf.role:
        return Binding(leaf.value, parent.enclosing(t.FUNCTION, t.CLASS), "parameter")
    if leaf.role == "name" and parent.kind.startswith(("declaration_", "parenthesized_", "tuple_")):
        return Binding(leaf.value, parent.enclosing(*_SCOPES))
    if parent.kind == t.ASSIGN and parent.raw.type == "variable_declarator":
        if leaf is not parent.children[0]:
            return None
        is_known = len(parent.children) == 2 and not _is_open_field(parent)
        value = parent.children[1] if is_known else None
        return Binding(leaf.value, parent.enclosing(*_SCOPES), value=value)
    return Binding(leaf.value, None) if _is_written(leaf) else None


def _is_open_field(declarator: Node) -> bool:
    """Say whether other files may write to what this declares."""
    parts = declarator.parent.children if declarator.parent else ()
    modifiers = {part.value for part in parts if part.role == "?modifier"}
    is_seen = not modifiers.isdisjoint(("public", "internal", "protected"))
    return is_seen and modifiers.isdisjoint(("const", "readonly"))


def _is_written(node: Node) -> bool:
    parent = node.parent
    if parent is None or (parent.parent and parent.parent.kind == t.OBJECT):
        return False
    if parent.kind == t.WRAPPER:
        return parent.value in ("ref", "out")
    return parent.kind in (t.ASSIGN, "update") and node is parent.children[0]


def _wildcards(statement: Node) -> Iterator[DottedPath]:
    for imported in items(statement):
        if imported.part(ALIAS_ROLE) is None:
            yield (path := path_of(imported))
            if any(child.value == "static" for child in statement.children):
                yield path[-1:]


def _formats(call: Node) -> bool:
    return call.children[0].text in ("string.Format", "String.Format")


NAMES = Names(
    _binding,
    lambda node: (each for each in node.ancestors() if each.kind in _SCOPES),
    wildcards=_wildcards,
    wildcard_mark=rb"\b(?:using(?:\s+static)?|namespace)\s+(?:global::)?\w",
    formats=_formats,
    types=Types(
        literals={"string": "string", "integer": "int", "fraction": "double", "boolean": "bool"},
        untyped=("var", "dynamic"),
        inferred=("var",),
        come_first=True,
        holders=("nullable_type",),
        futures=("Task", "ValueTask"),
    ),
)
