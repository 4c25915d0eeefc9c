"""How Go binds names, and the other ways in which an import or a call can be read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding, DottedPath, Names, Types
from guardlint.syntax.meaning import dotted_names
from guardlint.syntax.scopes import bindings
from guardlint.syntax.tree import Implied, Node, Reading

_SCOPES = (t.BLOCK, t.FUNCTION, "if", "for", "switch", "case")
_BEFORE_BINDINGS = (b"var", b"const", b"func", b"import", b"if", b"for", b"switch", b"case")
_DECLARING = frozenset({"short_var_declaration", "var_spec", "const_spec"})


def without_types(call: Node) -> Iterator[Node]:
    """`f[T](x)` is a call of `f`, unless `T` is plainly a value."""
    callee, *rest = call.children
    if callee.kind == t.INDEX:
        function, first, *_ = callee.children
        if first.kind not in (*t.LITERALS, t.BINARY, t.CALL) and not _is_variable(first):
            yield Reading(call, t.CALL, "", [function, *rest])


def _is_variable(node: Node) -> bool:
    return node.kind == t.NAME and any(not each.paths for each in bindings(node))


def _package(path: str) -> str:
    """Return the name that a package usually has: `math/rand/v2` is `rand`."""
    last = re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").removesuffix(".go")


def _scope(node: Node) -> Node:
    return node.enclosing(*_SCOPES) or node.source.root


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL, t.STRING):
        return None
    if parent.kind == t.IMPORT:
        package = _package(parent.children[-1].value)
        name = parent.children[0].value if len(parent.children) == 2 else package
        # A package that is imported only for its effect has no name.
        paths = () if name == "_" else ((package,),)
        return Binding(name, leaf.source.root, "import", paths=paths)
    if leaf.role == t.NAME_ROLE and parent.raw.type == "function_declaration":
        return Binding(leaf.value, leaf.source.root, value=parent)
    if leaf.kind != t.NAME:
        return None
    if parent.kind == t.PARAMETER and leaf.role == "name":
        return Binding(leaf.value, parent.parent and parent.parent.parent, "parameter")
    return _variable(leaf, parent if parent.kind == t.LIST else leaf)


def _variable(leaf: Node, target: Node) -> Binding | None:
    """Return the binding of a name that is, or is a part of, the target of a statement."""
    holder = target.parent
    if holder is None:
        return None
    if holder.kind == "switch":
        is_alias = holder.raw.child_by_field_name("alias") and target is holder.operands[0]
        return Binding(leaf.value, holder, since=holder.operands[1].end) if is_alias else None
    if target is not holder.children[0]:
        return None
    if holder.kind == t.ASSIGN and holder.raw.type in _DECLARING:
        scope = _scope(holder)
        since = holder.end if scope.parent else 0
        return Binding(leaf.value, scope, value=_value(leaf, holder), since=since)
    if holder.kind in ("range", "receive_statement") and len(holder.children) == 2:
        declares = b":=" in leaf.source.data[target.end : holder.children[1].start]
        return Binding(leaf.value, _scope(holder) if declares else None, since=holder.end)
    written = holder.kind in (t.ASSIGN, "update", "inc_statement", "dec_statement")
    # Whoever is given a variable's address can write to it.
    lent = holder.kind == t.UNARY and holder.value == "&"
    return Binding(leaf.value, None) if written or lent else None


def _may_bind(data: bytes, start: int, end: int) -> bool:
    if data[end : end + 1] == b"(":
        return data.endswith(b"func ", 0, start)
    # In an import's path, a dot may follow the package's name: `yaml.v3`.
    if data[end : end + 1] == b"." and not data.endswith((b"/", b'"', b"go-"), 0, start):
        return False
    # After any other word, or after `]`, stands a type, a value, or the prose of a comment.
    before = data[max(start - 8, 0) : start]
    if before.endswith(b" ") and before[-2:-1].isalnum():
        return before[:-1].endswith(_BEFORE_BINDINGS)
    return not before.endswith(b"]")


def _value(name: Node, declaration: Node) -> Node | None:
    if len(declaration.operands) != 2:
        return None
    targets, values = declaration.operands
    if targets is name:
        return values
    paired = values.kind == t.LIST and len(values.children) == len(targets.children)
    return values.children[targets.children.index(name)] if paired else None


def _wildcards(node: Node) -> Iterator[DottedPath]:
    if node.children and node.children[0].value == ".":
        yield (_package(node.children[-1].value),)


def parents(node: Node) -> Iterator[Node]:
    """`import "a/b"` also imports from `a`."""
    path = node.children[-1]
    for slash in re.finditer("/", path.value):
        parent = Implied(path, t.STRING, path.value[: slash.start()])
        yield Reading(node, t.IMPORT, "", [*node.children[:-1], parent])


def _parameter_type(name: Node, parent: Node) -> Node | None:
    is_single = parent.kind == t.PARAMETER and parent.value != "..."
    return parent.part("") if is_single else None


def _stated_type(node: Node) -> Node | None:
    """`Pool{}`, `&Pool{}`, `x.(Pool)`, `new(Pool)` and `make([]Pool, 0)` spell their types out."""
    if node.kind == t.UNARY and node.value == "&":
        node = node.children[0].bare()
    if node.kind == "composite_literal":
        return node.children[0]
    if node.kind == "type_assertion_expression":
        return node.part("type")
    if node.kind == t.CALL and node.children[0].text in ("new", "make"):
        return next(iter(node.children[-1].children), None)
    return None


def _formats(call: Node) -> bool:
    callee = call.children[0]
    return callee.text.endswith("Sprintf") and "fmt.Sprintf" in dotted_names(callee)


NAMES = Names(
    _binding,
    lambda node: (a for a in node.ancestors() if a.kind in _SCOPES or a.parent is None),
    may_bind=_may_bind,
    wildcards=_wildcards,
    wildcard_mark=rb'\.[ \t]*["`](?=[\w./~-]+["`])',
    formats=_formats,
    types=Types(
        literals={
            "string": "string",
            "integer": "int",
            "fraction": "float64",
            "boolean": "bool",
        },
        untyped=("any", "interface{}"),
        selves=(),
        definitions=("type_spec",),
        records=("struct_type",),
        annotation=_parameter_type,
        stated=_stated_type,
    ),
)
