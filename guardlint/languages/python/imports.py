"""Add imports to a Python file, merged with those that it has, and remove unused ones."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Replacement
from guardlint.syntax.imports import mentions, without_imports
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# Modules that are imported for what that does, even where a name of theirs is used too.
_ACTIVE = frozenset({"readline", "rlcompleter", "site", "signals", "receivers", "monkey"})


def add_imports(statements: Sequence[str], source: Source) -> list[Replacement] | None:
    import libcst
    from libcst.codemod import CodemodContext
    from libcst.codemod.visitors import AddImportsVisitor, GatherImportsVisitor

    wanted = GatherImportsVisitor(CodemodContext())
    libcst.parse_module("\n".join(statements)).visit(wanted)
    # Only the file's head is given to libcst, which is slow and refuses any code that is broken.
    body = (node for node in source.root.children[1:] if node.kind != t.IMPORT)
    first = next(iter(source.root.children), None)
    opens = first and (first.kind == t.IMPORT or first.text.lstrip("rRuU")[:1] in "'\"")
    code = next(body, None) if opens else first
    end = source.line_starts[source.line(code.start) - 1] if code else len(source.data)
    # Latin-1 makes each byte one character, so that an index is an offset.
    head = source.data[:end].decode("latin-1")
    # The statement keeps the comments before it with the code that they belong to.
    tail = "pass" + source.newline
    try:
        module = libcst.parse_module(head + tail)
    except libcst.ParserSyntaxError:
        return None
    visitor = AddImportsVisitor(CodemodContext(), list(wanted.symbol_mapping.values()))
    new = visitor.transform_module(module).code.removesuffix(tail)
    same = _common(head, new)
    rest = _common(head[same:][::-1], new[same:][::-1])
    text = new[same : len(new) - rest].encode("latin-1", "replace").decode(errors="surrogateescape")
    return [(same, len(head) - rest, text)] if new != head else []


def remove_imports(names: Sequence[Node]) -> list[Replacement]:
    return without_imports([name for name in names if not _is_needed(name)])


def _is_needed(name: Node) -> bool:
    """Say whether an import does more than give this file a name."""
    statement = name.statement()
    # A package's imports are its interface, and `a as a` is how any other module exports one.
    aliased = name.parent.children[0] if name.parent and name.role else None
    if name.source.path.endswith("__init__.py") or (aliased and aliased.value == name.value):
        return True
    # The code may have used `a`, and `import a.b` be there for what loading `a.b` does.
    if "." in name.value and name.value.partition(".")[0] not in sys.stdlib_module_names:
        return True
    # In a `try`, it tests whether the module is there.
    if statement.enclosing("try") or (aliased or name).value.rpartition(".")[2] in _ACTIVE:
        return True
    return any(each.kind != t.LABEL for each in mentions(name))


def _common(one: str, other: str) -> int:
    """Return the length of the start that two texts share."""
    size = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    return min(len(one), len(other)) if size is None else size
