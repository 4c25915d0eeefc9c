"""Add import statements in the way that suits most languages."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Replacement
from guardlint.syntax.source import Source


def after_imports(statements: Sequence[str], source: Source) -> list[Replacement]:
    """Insert after the imports, package clause and directives that open the file."""
    last = None
    for node in source.root.children:
        directive = node.kind == t.STATEMENT and node.children[0].kind == t.STRING
        if not (directive or node.kind.startswith(("import", "package"))):
            break
        last = node
    if last is None:
        # A shebang, and comments that direct the compiler, work only at the top.
        directives = re.match(rb"(?:(?:#!|///|// ?@).*\n)*", source.data)
        at = directives.end() if directives else 0
        return [(at, at, "".join(f"{statement}\n" for statement in statements))]
    line = source.line(last.start + len(source.data[last.start : last.end].rstrip()) - 1)
    at = source.line_span(line)[1]
    gap = "\n" if last.kind.startswith("package") else ""
    return [(at, at, gap + "".join(f"\n{statement}" for statement in statements))]
