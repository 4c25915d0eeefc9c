"""How JavaScript and TypeScript bind names, and their other spellings of members and imports."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.languages.javascript.modules import dotted, other_names
from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding, DottedPath, Names, Types
from guardlint.syntax.meaning import string_value, views
from guardlint.syntax.scopes import bindings
from guardlint.syntax.tree import Implied, Node, Reading

DESTRUCTURED = "destructured"  # key, target, "?default"
SPECIFIER = "specifier"  # the exported name, "?alias"

_SCOPES = (t.BLOCK, t.FUNCTION, t.HANDLER, "for", "for_in")
_PATTERNS = frozenset({"object_pattern", "array_pattern", "rest_pattern", *t.TRANSPARENT})
_GLOBAL_OBJECTS = ("window", "globalThis", "self", "global")
_WRITES = frozenset({"augmented_assignment_expression", "update_expression"})


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL):
        return None
    if parent.kind in (t.IMPORT, SPECIFIER, "namespace_import"):
        return _imported(leaf, parent)
    if leaf.role == t.NAME_ROLE:
        return _defined(leaf, parent)
    if leaf.kind == t.LABEL:
        return None
    target = leaf
    while parent and not target.role.endswith("type") and _is_target(target, parent):
        target, parent = parent, parent.parent
    if parent is None:
        return None
    if target.role == "?binding":
        return Binding(leaf.value, parent, "parameter")
    if parent.kind in _WRITES and target is parent.children[0]:
        return Binding(leaf.value, None)
    if parent.kind not in (t.ASSIGN, t.PARAMETER, "for_in") or target is not parent.operands[0]:
        return None
    if parent.kind == t.PARAMETER:
        return Binding(leaf.value, parent.parent and parent.parent.parent, "parameter")
    if parent.kind == "for_in":
        return Binding(leaf.value, parent if parent.part("?modifier") else None)
    return _assigned(leaf, parent)


def _may_bind(data: bytes, start: int, end: int) -> bool:
    before, after = data[max(start - 40, 0) : start], data[end : end + 1]
    if after in (b"(", b"<"):
        return before.rstrip(b" *\t\r\n").endswith((b"function", b"class", b"/", b"++", b"--"))
    if after in (b".", b'"', b"'", b"`", b"[") or before.endswith((b"new ", b'"', b"'", b"`")):
        return False
    return not before.endswith(b".") or before.endswith(b"...")


def _is_target(node: Node, parent: Node) -> bool:
    if parent.kind == DESTRUCTURED:
        return node is parent.operands[-1]
    if parent.kind == "assignment_pattern":
        return node is parent.children[0]
    return parent.kind in _PATTERNS


def _assigned(leaf: Node, assign: Node) -> Binding:
    declaration = assign.parent
    if declaration is None or declaration.kind != "declaration":
        return Binding(leaf.value, None)
    scope = declaration.enclosing(*([t.FUNCTION] if declaration.value == "var" else _SCOPES))
    value = None
    if leaf.parent is assign and len(assign.operands) == 2:
        value = assign.operands[1]
    elif leaf.parent and leaf.parent.kind == DESTRUCTURED:
        value = leaf.parent
    return Binding(leaf.value, scope or leaf.source.root, value=value)


def _defined(name: Node, definition: Node) -> Binding | None:
    form = definition.raw.type
    if form == "method_definition" or name.start < definition.start:
        return None
    scope = definition.enclosing(t.BLOCK) if form.endswith("declaration") else definition
    return Binding(name.value, scope, value=definition)


def _imported(leaf: Node, parent: Node) -> Binding | None:
    statement = leaf.enclosing(t.IMPORT)
    module = statement and statement.part("")
    if module is None or (parent.kind == SPECIFIER and leaf is not parent.children[-1]):
        return None
    paths = dotted(module.value, leaf.source)
    if parent.kind == SPECIFIER and (exported := parent.operands[0].value) != "default":
        paths = (*((*path, exported) for path in paths), (exported,))
    return Binding(leaf.value, leaf.source.root, "import", paths=paths)


def _loaded_module(node: Node) -> str | None:
    if node.kind != t.CALL or len(node.operands) != 2:
        return None
    callee, arguments = node.operands
    if callee.kind != t.NAME or callee.value not in ("require", "import") or not arguments.children:
        return None
    module = arguments.children[0].bare()
    return module.value if module.kind == t.STRING else None


def _loads(node: Node) -> tuple[DottedPath, ...]:
    if node.kind == "await" and node.children:
        node = node.children[0].bare()
    module = _loaded_module(node)
    return dotted(module, node.source) if module else ()


def _subscript(node: Node) -> Iterator[Node]:
    """`a["b"]` is `a.b`."""
    if len(node.operands) == 2 and (name := string_value(node.operands[1])) is not None:
        member = Reading(node, t.MEMBER, "", (*node.children[:-1], _key(node.operands[1], name)))
        yield member
        yield from _global(member)


def _global(member: Node) -> Iterator[Node]:
    """`window.a` is `a`."""
    owner = member.children[0].bare()
    if owner.kind == t.NAME and owner.value in _GLOBAL_OBJECTS and not bindings(owner):
        yield Reading(member, t.NAME, member.children[-1].value)


def _destructured(node: Node) -> Iterator[Node]:
    """`const { b } = a` reads `a.b`. With no `a` in sight, the braces stand for the object."""
    key, owner = node.children[0], node.parent
    name = key.value if key.kind == t.LABEL else key.children and string_value(key.children[0])
    if owner is None or not isinstance(name, str):
        return
    if (holder := owner.parent) and holder.kind == DESTRUCTURED:
        owner = next(_destructured(holder), owner)
    elif holder and holder.kind == t.ASSIGN and len(holder.operands) == 2:
        owner = holder.operands[1]
    yield (member := Reading(node, t.MEMBER, "", (owner, _key(key, name))))
    if node.operands[-1].value != name:
        yield from _global(member)


def _key(node: Node, name: str) -> Node:
    return node if node.kind == t.LABEL else Reading(node, t.LABEL, name)


def _required(node: Node) -> Iterator[Node]:
    """`const { a } = require("m")` is `import { a } from "m"`."""
    if module := _loaded_module(node):
        holder = next(
            (n for n in node.ancestors() if n.kind not in ("await", *t.TRANSPARENT)), node
        )
        names = list(_taken(holder.operands[0])) if holder.kind == t.ASSIGN else []
        is_used = holder.kind != t.STATEMENT
        yield from _imports_of(node, module, names or ([_everything(node)] if is_used else []))


def _everything(node: Node) -> Node:
    """`export * from "m"` and `require("m").a` take from a module, as `import * as m` does."""
    return Reading(node, t.TOKEN, "*", role="?imported")


def _taken(target: Node) -> Iterator[Node]:
    if target.kind == t.NAME:
        yield Reading(target, t.NAME, target.value, role="?imported")
    elif target.kind == "object_pattern":
        for entry in target.children:
            yield Reading(entry, SPECIFIER, "", entry.children[:1], "?imported")


def _reexported(node: Node) -> Iterator[Node]:
    if module := node.part("from"):
        entries = (entry for entry in node.walk() if entry.kind == "export_specifier")
        labels = (Reading(entry, t.LABEL, entry.operands[0].value) for entry in entries)
        names = [Reading(label, SPECIFIER, "", [label], "?imported") for label in labels]
        yield from _imports_of(node, module.value, names or [_everything(node)])


def _imports_of(node: Node, module: str, names: Sequence[Node]) -> Iterator[Node]:
    written = Reading(node, t.STRING, module.removeprefix("node:"))
    yield (statement := Reading(node, t.IMPORT, "", (*names, written)))
    yield from _import(statement)


def _import(node: Node) -> Iterator[Node]:
    """`import "a/b.js"` also imports `a/b`, and from `a`."""
    if module := node.part(""):
        for name in other_names(module.value, node.source):
            other = Implied(module, t.STRING, name)
            yield Reading(node, t.IMPORT, "", [other if c is module else c for c in node.children])


def _cast(node: Node) -> Iterator[Node]:
    """`<T>a` is `a as T`."""
    kinds = None if node.value else node.part("type")
    if kinds and kinds.text == "<const>":
        yield Reading(node, t.WRAPPER, "as const", node.children[-1:])
    elif kinds and len(kinds.children) == 1:
        kind = Reading(kinds, t.GROUP, "", kinds.children, "type")
        kind.start, kind.end = kinds.children[0].start, kinds.children[0].end
        yield Reading(node, t.WRAPPER, "as", [node.children[-1], kind])


def _bare_attribute(node: Node) -> Iterator[Node]:
    """`<A b={true}>` is `<A b>`."""
    value = node.children[-1]
    if any(view.kind == t.CONSTANT and view.value == "true" for view in views(value)):
        yield Reading(node, node.kind, "", node.children[:1])


def _as_template(string: Node) -> Iterator[Node]:
    """A template with no expression is still one."""
    if string.source.data[string.start] == ord("`"):
        yield Reading(string, t.TEMPLATE, "", [Reading(string, t.TEXT, string.value)])


def _as_loop(loop: Node) -> Iterator[Node]:
    """`for (...)` is any `for`."""
    yield Reading(loop, "for", "for", loop.children)


def _with_binding(handler: Node) -> Iterator[Node]:
    """As in Semgrep, `catch ($E)` also matches a `catch` that binds nothing."""
    if handler.part("?binding") is None:
        nothing = Reading(handler, t.NAME, role="?binding")
        nothing.end = nothing.start
        yield Reading(handler, t.HANDLER, handler.value, [nothing, *handler.children])


NAMES = Names(
    binding=_binding,
    scopes=lambda node: (a for a in node.ancestors() if a.kind in _SCOPES or a.parent is None),
    may_bind=_may_bind,
    loads=_loads,
    types=Types(
        literals={
            "string": "string",
            "integer": "number",
            "fraction": "number",
            "boolean": "boolean",
        },
        untyped=("any", "unknown", "never", "const"),
        definitions=(t.CLASS, "interface", "type_alias_declaration"),
        records=("object_type",),
        destructurings=("object_pattern",),
        holders=("parenthesized_type", "type_arguments"),
        wrappers=("Readonly", "NonNullable"),
        futures=("Promise", "PromiseLike"),
        field_modifiers=("private", "protected", "public", "readonly"),
        getters=("get",),
    ),
)
READINGS = {
    t.STRING: _as_template,
    t.HANDLER: _with_binding,
    "for_in": _as_loop,
    t.INDEX: _subscript,
    DESTRUCTURED: _destructured,
    t.MEMBER: _global,
    t.IMPORT: _import,
    t.WRAPPER: _cast,
    "jsx_attribute": _bare_attribute,
    t.CALL: _required,
    "export": _reexported,
}
