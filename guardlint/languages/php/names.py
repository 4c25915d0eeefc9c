"""How PHP binds names, and the other ways in which a name can be read."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.languages.php.grammar import NAMESPACE, STATIC
from guardlint.syntax import tree as t
from guardlint.syntax.import_paths import ITEM_ROLE, imported_name, items, path_of
from guardlint.syntax.language import Binding, DottedPath, Names, Types
from guardlint.syntax.parts import as_call, own_constant
from guardlint.syntax.tree import Node, Reading

_TARGETS = ("array", t.PAIR, "by_ref")


def unqualified(member: Node) -> Iterator[Node]:
    """The class `App\\Models\\User` is also known as `User`."""
    name = member.children[-1].value
    if member.value == NAMESPACE and name[:1].isupper():
        yield Reading(member, t.NAME, name)


def ignores_case(word: Node) -> bool:
    """The names of functions, methods, classes and namespaces do. Variables and constants do not."""
    parent = word.parent
    if word.value.startswith("$") or word.kind not in (t.NAME, t.LABEL):
        return False
    # With no parent, it is a part of the path that a name stands for.
    if parent is None or word.role in ("?type", "?base", t.NAME_ROLE):
        return True
    if parent.kind == t.MEMBER:
        is_called = parent.parent is not None and parent.parent.kind == t.CALL
        return is_called or parent.value == NAMESPACE or word is parent.children[0]
    is_tested = parent.value == "instanceof"
    return is_tested or parent.kind in (t.NEW, t.DECORATOR) or parent.role == ITEM_ROLE


def bare_call(name: Node) -> Iterator[Node]:
    """`die;` is `die();`."""
    if name.value in ("die", "exit"):
        yield from as_call(name)


def constant(member: Node) -> Iterator[Node]:
    if member.value == STATIC and member.children[0].value in ("self", "static"):
        yield from own_constant(member)


def _scopes(name: Node) -> Iterator[Node]:
    """A variable belongs to its function, and a closure may use those around it."""
    is_variable = name.value.startswith("$")
    for node in name.ancestors():
        if not is_variable:
            if node.kind == t.BLOCK:
                yield node
        elif node.kind == t.FUNCTION or node.parent is None:
            yield node
            if node.part(t.NAME_ROLE):
                return


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL):
        return None
    if leaf.kind == t.LABEL:
        return _imported(leaf)
    if not leaf.value.startswith("$"):
        is_constant = parent.kind == t.ASSIGN and parent.role and leaf is parent.children[0]
        scope = parent.enclosing(t.BLOCK)
        return Binding(leaf.value, scope, value=parent.children[-1]) if is_constant else None
    return _variable(leaf, parent)


def _variable(leaf: Node, parent: Node) -> Binding | None:
    function = leaf.enclosing(t.FUNCTION) or leaf.source.root
    if parent.kind == "by_ref" and parent.parent and parent.parent.role == "?uses":
        # After `use (&$a)`, a closure may write to the variable around it.
        return Binding(leaf.value, function.enclosing(t.FUNCTION) or leaf.source.root)
    if parent.kind == t.PARAMETER or leaf.role == "?binding":
        return Binding(leaf.value, function, "parameter")
    target = leaf
    while target.parent and target.parent.kind in _TARGETS:
        target = target.parent
    holder = target.parent or parent
    if holder.kind in (t.ASSIGN, "update") and target is holder.children[0] and not holder.role:
        is_plain = holder.kind == t.ASSIGN and target is leaf
        return Binding(leaf.value, function, value=holder.children[-1] if is_plain else None)
    is_looped = holder.value == "foreach" and target is not holder.children[0]
    is_shared = parent.kind in ("by_ref", "global_declaration", "static_variable_declaration")
    return Binding(leaf.value, function) if is_looped or is_shared else None


def _imported(leaf: Node) -> Binding | None:
    statement = leaf.enclosing(t.IMPORT)
    binding = imported_name(leaf) if statement and not statement.value else None
    if binding and statement and statement.text.split()[1:2] == ["function"]:
        # A call has its function's name in lower case.
        own = (binding.paths[-1][0].lower(),)
        return binding._replace(name=binding.name.lower(), paths=(*binding.paths[:-1], own))
    return binding


def _wildcards(statement: Node) -> Iterator[DottedPath]:
    return map(path_of, items(statement) if statement.value else ())


def _formats(call: Node) -> bool:
    return call.children[0].kind == t.NAME and call.children[0].value == "sprintf"


NAMES = Names(
    _binding,
    _scopes,
    wildcards=_wildcards,
    wildcard_mark=rb"\bnamespace\s+\w",
    formats=_formats,
    separator=NAMESPACE,
    types=Types(
        literals={"string": "string", "integer": "int", "fraction": "float", "boolean": "bool"},
        untyped=("mixed", "object", "self", "static"),
        selves=("$this",),
        come_first=True,
        holders=("optional_type",),
        field_modifiers=("private", "protected", "public", "readonly"),
        field_prefix="$",
    ),
)
