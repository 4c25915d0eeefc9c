"""Measure each function's length and cyclomatic complexity."""

from __future__ import annotations

import re
from bisect import bisect_left

from guardlint.engine.identity import owner_of
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Measures
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node


class Function:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.complexity = 1

    @property
    def name(self) -> str:
        """Its own name, or that of the function or test that it lies in."""
        return owner_of(self.node)

    @property
    def line(self) -> int:
        return self.node.source.line_in_file(self._start)

    @property
    def _start(self) -> int:
        """Where it starts, after any decorators."""
        decorated = any(child.kind == t.DECORATOR for child in self.node.children)
        name = self.node.part(t.NAME_ROLE) if decorated else None
        return (name or self.node).start

    @property
    def lines(self) -> int:
        source = self.node.source
        return code_lines(source, source.line_span(source.line(self._start))[0], self.node.end)


def functions(file: Source, measures: Measures, longer_than: int | None = None) -> list[Function]:
    """Return at least the functions that have a branch, or those that span more lines than given."""
    offsets = []
    if not longer_than:
        offsets = [found.start() for found in re.finditer(measures.branch_words, file.data)]

    def matters(node: Node) -> bool:
        if longer_than:
            return file.line(node.end - 1) - file.line(node.start) >= longer_than
        if node.kind in measures.wordless_branches:
            return True
        index = bisect_left(offsets, node.start)
        return index < len(offsets) and offsets[index] < node.end

    found: list[Function] = []
    stack: list[tuple[Node, Function | None]] = [(file.root, None)]
    while stack:
        node, function = stack.pop()
        if node.kind == t.FUNCTION:
            found.append(function := Function(node))
        elif function and node.kind in measures.branches and measures.branches[node.kind](node):
            function.complexity += 1
        stack += [(child, function) for child in reversed(node.children) if matters(child)]
    return found


def code_lines(file: Source, start: int, end: int) -> int:
    """Count the lines of a span that hold more than comments and blanks."""
    return sum(1 for line in file.uncommented[start:end].splitlines() if line.strip())


def most_complexity(code: bytes, measures: Measures) -> int:
    """Return a bound on the complexity of code that did not parse."""
    return 1 + len(re.findall(measures.branch_words, code))
