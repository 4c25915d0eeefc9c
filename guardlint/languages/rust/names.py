"""How Rust binds names, and the other ways in which a path can be read."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.languages.rust.grammar import PATH
from guardlint.syntax import tree as t
from guardlint.syntax.import_paths import ALIAS_ROLE, endings, imported_name, items, path_of
from guardlint.syntax.language import Binding, DottedPath, Names, Types
from guardlint.syntax.tree import Node, Reading

_SCOPES = (t.BLOCK, t.FUNCTION, "if", "while", "for", "case")


def unqualified(path: Node) -> Iterator[Node]:
    """What a module holds is also known by its own name: `std::fs::File` is `File`."""
    if path.value == PATH and len(path.children) == 2:
        owner, name = path.children
        module = owner.children[-1] if owner.kind == t.MEMBER else owner
        is_type = module.kind not in (t.NAME, t.LABEL) or module.raw.type == "primitive_type"
        if not is_type and module.value[:1].islower():
            yield Reading(path, t.NAME, name.value)


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL):
        return None
    if leaf.role == t.NAME_ROLE:
        return _defined(leaf, parent)
    if leaf.kind == t.LABEL:
        return _imported(leaf)
    target = leaf
    while target.parent and target.parent.kind.endswith("_pattern") and target.role != "type":
        target = target.parent
    holder = target.parent
    if holder is None or holder.operands[:1] != [target]:
        return None
    return _matched(leaf, target, holder)


def _matched(leaf: Node, target: Node, holder: Node) -> Binding | None:
    """Return what a name binds in the pattern that opens a `let`, a parameter, a loop or an arm."""
    if holder.kind == t.ASSIGN and (word := holder.part("?declares")):
        is_fixed = target is leaf and not any(c.value == "mut" for c in holder.children[:3])
        value = holder.operands[1] if is_fixed and len(holder.operands) == 2 else None
        since = holder.end if word.value == "let" else 0
        return Binding(leaf.value, holder.enclosing(t.BLOCK), value=value, since=since)
    if holder.kind in (t.ASSIGN, "update"):
        return Binding(leaf.value, None)
    if leaf.value[:1].isupper():
        return None  # a constant or a variant that the pattern tests for
    if holder.kind == t.PARAMETER:
        return Binding(leaf.value, holder.enclosing(t.FUNCTION), "parameter")
    if holder.kind == "let":
        return Binding(leaf.value, holder.enclosing(*_SCOPES), since=holder.end)
    if holder.kind == "for":
        return Binding(leaf.value, holder, since=holder.children[-1].start)
    return Binding(leaf.value, holder) if holder.kind == "case" else None


def _imported(leaf: Node) -> Binding | None:
    """After `use a::b`, the path of `use b::c` is `a::b::c`."""
    binding = imported_name(leaf)
    if binding is None or binding.scope is None:
        return binding
    head, *rest = binding.paths[0]
    if not rest or head == binding.name:
        return binding
    for statement in (each for each in binding.scope.children if each.kind == t.IMPORT):
        for other in items(statement):
            alias, path = other.part(ALIAS_ROLE), path_of(other)
            if (alias.value if alias else path[-1]) == head:
                return binding._replace(paths=(*binding.paths[:1], *endings((*path, *rest))))
    return binding


def _defined(name: Node, definition: Node) -> Binding | None:
    body = definition.parent
    owner = body.parent if body else None
    if owner and owner.kind == t.CLASS and owner.value != "mod":
        return None  # a method is reached through its type
    return Binding(name.value, body, value=definition if definition.kind == t.FUNCTION else None)


def _wildcards(statement: Node) -> Iterator[DottedPath]:
    for path in map(path_of, items(statement)):
        if path[-1] == "*" and path[:-1] != ("super",):
            yield from endings(path[:-1])


def _formats(call: Node) -> bool:
    return call.value == "!" and call.children[0].text.endswith(("format", "format_args", "concat"))


def _constructed(node: Node) -> Node | None:
    """By convention, `Pool::new()` and `Pool::default()` give a `Pool`."""
    callee = node.children[0].bare() if node.kind == t.CALL else node
    if callee is node or callee.kind != t.MEMBER or callee.value != PATH:
        return None
    return callee.children[0] if callee.children[-1].value in ("new", "default") else None


NAMES = Names(
    _binding,
    lambda node: (each for each in node.ancestors() if each.kind in _SCOPES),
    wildcards=_wildcards,
    wildcard_mark=rb"[:{,]\s*\*(?=\s*[;,}])",
    formats=_formats,
    separator=PATH,
    types=Types(
        literals={"string": "str", "boolean": "bool"},
        untyped=("_", "Self"),
        inferred=("_",),
        selves=("self",),
        holders=("reference_type",),
        annotation=lambda name, parent: parent.children[-1] if parent.kind == "field" else None,
        stated=_constructed,
    ),
)
