"""Measure each function's length and cyclomatic complexity."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from guardlint.engine.identity import owner_of
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# Every branch holds one of these, so code that has none is not even turned into nodes.
_BRANCH_WORDS = rb"\b(?:if|elif|for|while|until|case|when|catch|except|and|or)\b|&&|\|\||\?|->"
_BRANCHES = frozenset(
    {
        *("if", "elif", "if_clause", "conditional_expression", "ternary_expression", t.HANDLER),
        *("for", "for_in", "for_in_clause", "while", "do", "do_while_statement"),
    }
)
# Kinds that branch only sometimes. A default arm adds no path.
_BRANCHES_IF: Mapping[str, Callable[[Node], bool]] = {
    t.BINARY: lambda node: node.value in ("&&", "||", "and", "or", "??", "?:"),
    "case": lambda node: node.value == "case" and not node.part("?case_item"),
    "switch_label": lambda node: node.value.startswith("case"),
    "when_entry": lambda node: not node.value.startswith("else"),
    "case_clause": lambda node: node.children[0].text != "_",
    "case_item": lambda node: node.children[0].text != "*",
}


@dataclass
class Function:
    node: Node
    complexity: int = 1

    @property
    def name(self) -> str:
        """Its own name, or that of the function or test that it lies in."""
        return owner_of(self.node)

    @property
    def line(self) -> int:
        """Where it starts, after any decorators."""
        decorated = any(child.kind == t.DECORATOR for child in self.node.children)
        name = self.node.part(t.NAME_ROLE) if decorated else None
        return self.node.source.line((name or self.node).start)

    @property
    def lines(self) -> int:
        file = self.node.source
        return code_lines(file, file.line_span(self.line)[0], self.node.end)


def functions(file: Source, longer_than: int | None = None) -> list[Function]:
    """Return at least the functions that have a branch, or those that span more lines than given."""
    offsets = (
        [] if longer_than else [found.start() for found in re.finditer(_BRANCH_WORDS, file.data)]
    )

    def matters(node: Node) -> bool:
        if longer_than:
            return file.line(node.end - 1) - file.line(node.start) >= longer_than
        index = bisect_left(offsets, node.start)
        return node.kind == "case_item" or (index < len(offsets) and offsets[index] < node.end)

    found: list[Function] = []
    stack: list[tuple[Node, Function | None]] = [(file.root, None)]
    while stack:
        node, function = stack.pop()
        if node.kind == t.FUNCTION:
            found.append(function := Function(node))
        elif function and _is_branch(node):
            function.complexity += 1
        stack += [(child, function) for child in reversed(node.children) if matters(child)]
    return found


def code_lines(file: Source, start: int, end: int) -> int:
    """Count the lines of a span that hold more than comments and blanks."""
    return sum(1 for line in file.uncommented[start:end].splitlines() if line.strip())


def most_complexity(code: bytes) -> int:
    """Return a bound on the complexity of code that did not parse."""
    return 1 + len(re.findall(_BRANCH_WORDS, code))


def _is_branch(node: Node) -> bool:
    return node.kind in _BRANCHES or (node.kind in _BRANCHES_IF and _BRANCHES_IF[node.kind](node))
