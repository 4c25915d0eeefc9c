"""Add imports to a JavaScript or TypeScript file in its own module system, and remove unused ones."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Replacement
from guardlint.syntax.imports import after_imports, mentions, without_imports
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_IMPORT = r"""import\s+(?:(?:\*\s*as\s+)?([\w$]+|\{[^{}]*\})\s*from\s*)?(["'][^"']+["'])(;?)"""
# Modules that are loaded for what that does, even where a name of theirs is used too.
_ACTIVE = (
    r"""\.(?:css|scss|sass|less)["']|\b(?:polyfills?|shims?|register|setup|init|instrument\w*"""
    r"""|reflect-metadata|auto)(?:\.\w+)?["']"""
)


def add_imports(statements: Sequence[str], source: Source) -> list[Replacement] | None:
    if not _is_commonjs(source):
        return after_imports(statements, source)
    required = [_as_require(statement) for statement in statements]
    return None if None in required else after_imports(list(filter(None, required)), source)


def _is_commonjs(source: Source) -> bool:
    if source.path.endswith(".cjs"):
        return True
    if not source.path.endswith(".js") or re.search(
        rb"(?m)^(?:import[\s{*]|export\b)", source.data
    ):
        return False
    return (
        re.search(rb"\brequire\(|\bmodule\.exports\b|\bexports\.\w+ *=", source.uncommented)
        is not None
    )


def _as_require(statement: str) -> str | None:
    if not statement.startswith("import"):
        return statement
    if not (found := re.fullmatch(_IMPORT, statement.strip())):
        return None
    names, module, end = found.groups()
    target = "const {} = ".format(re.sub(r"\s+as\s+", ": ", names)) if names else ""
    return f"{target}require({module}){end}"


def remove_imports(names: Sequence[Node]) -> list[Replacement]:
    replacements = []
    for start, end, text in without_imports([name for name in names if not _is_needed(name)]):
        source = names[0].source
        gone = [] if text else [n for n in source.root.children if start <= n.start < end]
        text += "".join(f"{_bare(node)}\n" for node in gone if re.search(_ACTIVE, node.text))
        replacements.append((start, end, text))
    return replacements


def _is_needed(name: Node) -> bool:
    # JSX may be compiled into calls of these.
    if name.value in ("React", "h", "Fragment", "jsx") and re.search(rb"/>|</", name.source.data):
        return True
    statement = name.statement()
    if statement.kind == t.WRAPPER or (statement.kind != t.IMPORT and len(statement.children) > 1):
        return True  # exported, or declared together with something else
    return any(each.kind != t.LABEL for each in mentions(name))


def _bare(statement: Node) -> str:
    """Return the statement that loads the same module and binds nothing."""
    module = next(node for node in statement.walk() if node.kind == t.STRING)
    if statement.kind == t.IMPORT:
        return f"import {statement.source.text(module.start, statement.end)}"
    return f"require({module.text});"
