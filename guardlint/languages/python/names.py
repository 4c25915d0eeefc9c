"""How Python binds names."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.languages.python.modules import absolute
from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding, DottedPath, Names, Types
from guardlint.syntax.tree import Node

IMPORTED = "imported"  # one name of an import: LABEL, "?alias"
_COMPREHENSIONS = (
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
)
_SCOPES = (t.FUNCTION, t.CLASS, *_COMPREHENSIONS)
_TARGETS = frozenset({t.LIST, t.GROUP, "array", "list_splat_pattern", "dictionary_splat_pattern"})
_BINDERS = frozenset({t.ASSIGN, t.PARAMETER, "augmented_assignment", "for", "for_in_clause"})
_CAPTURING = frozenset({"case_pattern", "keyword_pattern", "splat_pattern", "union_pattern"})
_BEFORE_USES = tuple(b""".|% | raise | except | return | if | in |"|'|{""".split(b"|"))


def _scopes(node: Node) -> Iterator[Node]:
    """A definition's header belongs to the scope around it; a class's names reach no method."""
    innermost = True
    for parent in node.ancestors():
        in_body = node.kind == t.BLOCK or parent.kind in _COMPREHENSIONS
        if parent.parent is None:
            yield parent
        elif parent.kind in _SCOPES and (in_body or node.kind == t.PARAMETERS):
            if innermost or parent.kind != t.CLASS:
                yield parent
            innermost = False
        node = parent


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL):
        return None
    if parent.kind in (t.IMPORT, IMPORTED):
        return _imported(leaf, parent)
    if leaf.role == t.NAME_ROLE:
        return Binding(leaf.value, next(_scopes(parent)), value=parent)
    if leaf.kind == t.LABEL:
        return None
    if parent.kind in ("global_statement", "nonlocal_statement"):
        outer = list(_scopes(leaf))[1:] or [leaf.source.root]
        return Binding(leaf.value, outer[-1 if parent.kind == "global_statement" else 0])
    return _variable(leaf, parent)


def _variable(leaf: Node, parent: Node) -> Binding | None:
    if _is_captured(leaf, parent):
        return Binding(leaf.value, next(_scopes(leaf)))
    target = leaf
    while parent.kind in _TARGETS and parent.parent:
        target, parent = parent, parent.parent
    if target.role == "?binding" or parent.kind == "delete_statement":
        return Binding(leaf.value, next(_scopes(leaf)))
    if parent.kind not in _BINDERS or target is not parent.operands[0]:
        return None
    if parent.kind == t.PARAMETER:
        return Binding(leaf.value, next(_scopes(leaf)), "parameter")
    value = parent.operands[-1] if parent.kind == t.ASSIGN and target is leaf else None
    # A `:=` in a comprehension binds its name outside.
    scopes = (s for s in _scopes(leaf) if parent.kind != t.ASSIGN or s.kind not in _COMPREHENSIONS)
    return Binding(leaf.value, next(scopes), value=None if value is leaf else value)


def _is_captured(name: Node, parent: Node) -> bool:
    """Say whether a `case` binds this name."""
    if parent.kind == "as_pattern":
        return parent.children[0].kind == "case_pattern"
    return parent.kind in _CAPTURING and name.value != "_"


def _may_bind(data: bytes, start: int, end: int) -> bool:
    after = data[end : end + 1]
    if after not in (b".", b"(", b"[") and not data.endswith(_BEFORE_USES, 0, start):
        return True
    before = data[data.rfind(b"\n", 0, start) + 1 : start]
    walrus = data[end : end + 80].lstrip().startswith(b":=")
    return walrus or b"import" in before or before.rstrip().endswith((b"def", b"class"))


def _imported(leaf: Node, parent: Node) -> Binding | None:
    statement = parent if parent.kind == t.IMPORT else parent.parent
    if statement is None or leaf is not parent.children[-1]:
        return None
    name, scope = parent.children[0].value, next(_scopes(statement))
    if parent.role == "?imported":
        paths = (*((*module, name) for module in _modules(statement)), (name,))
        return Binding(leaf.value, scope, "import", paths=paths)
    # `import a.b` binds `a`; `import a.b as c` binds `c` to `a.b`.
    bound = leaf.value.partition(".")[0]
    return Binding(bound, scope, "import", paths=(_dotted(name if leaf.role else bound),))


def _dotted(module: str) -> DottedPath:
    # A relative module gets a first part that no pattern can spell: `.time` is not `time`.
    return (*["."] * module.startswith("."), *filter(None, module.split(".")))


def _modules(statement: Node) -> list[DottedPath]:
    """Return the paths of the module after `from`."""
    module = statement.children[0].value
    return [_dotted(each) for each in (module, *absolute(module, statement.source))]


def _wildcards(node: Node) -> Iterator[DottedPath]:
    if node.children and node.children[-1].text == "*":
        yield from _modules(node)


def _formats(call: Node) -> bool:
    callee = call.children[0].bare()
    if callee.kind != t.MEMBER or callee.children[-1].value != "format":
        return False
    return callee.children[0].bare().kind == t.STRING


NAMES = Names(
    _binding,
    _scopes,
    may_bind=_may_bind,
    wildcards=_wildcards,
    wildcard_mark=rb"import[\s\\]*\*",
    formats=_formats,
    types=Types(
        literals={"string": "str", "integer": "int", "fraction": "float", "boolean": "bool"},
        untyped=("Any", "object", "Union", "Self"),
        inferred=("Final",),
        selves=("self", "cls"),
        calls_construct=True,
        wrappers=("Optional", "Annotated", "Final", "ClassVar"),
        futures=("Awaitable", "Future", "Task"),
        getters=("@property", "@cached_property", "@functools.cached_property"),
    ),
)
